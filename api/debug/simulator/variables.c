/*
 * Where a variable is, by its DWARF location. With clang's mark of an address space in it, a
 * location no longer says whether it gives the value or its address, so that is decided here from
 * the type and the register. What stays in doubt is optimised out.
 */
#include "api/debug/location_stack.h"
#include "api/debug/simulator/machine.h"
#include "api/debug/source_value.h"

#include <string.h>

enum { REGISTER_BITS = 32 };

typedef struct {
    Machine *machine;
    const Past *past;
    const SourceVariable *variable;
    const SourceScope *function;
    Focus focus;
    const Wave *wave;
    unsigned depth;
    bool is_kernel;
} Frame;

/* A run of a variable's bytes, and the operations that find it. */
typedef struct {
    const LocationOp *ops, *end;
    uint64_t offset, size;
} Piece;

typedef struct {
    Absence absence;
    bool is_address; /* in the lane's scratch */
    uint64_t bits;
} Found;

static const Found optimised_out = {.absence = ABSENT_OPTIMISED_OUT};

static uint32_t read_register(const Frame *frame, unsigned code, unsigned lane)
{
    return frame->focus.frame
               ? past_register(frame->past, frame->focus.wave, frame->depth, code, lane)
               : register_read(frame->wave, code, lane);
}

/* False in a prologue or an epilogue, where the register is still the caller's. */
static bool find_frame_base(const Frame *frame, uint64_t *address)
{
    unsigned code = frame->function->frame_register;
    *address = 0;
    if (frame->is_kernel || code == NO_FRAME_REGISTER)
        return frame->is_kernel;
    uint32_t base = read_register(frame, code, 0);
    uint32_t entry = past_entry_stack_pointer(frame->past, frame->focus.wave, frame->depth);
    *address = private_address(frame->machine, base);
    return code == STACK_POINTER ? base == entry : base >= entry;
}

static bool is_frame_base(const Frame *frame, const LocationOp *op)
{
    return op->code == DW_OP_fbreg ||
           (op->code == DW_OP_bregx && op->first == frame->function->frame_register);
}

/* How much of a register the IR's value took, as what is done to it shows. */
static unsigned width_of(const Piece *piece, const LocationOp *op, unsigned compared_width)
{
    for (; op < piece->end; op++)
        if (op->code == DW_OP_convert || location_compares(op))
            return op->code == DW_OP_convert ? (unsigned)MIN_OF(op->first, 64) : compared_width;
    return (unsigned)MIN_OF(piece->size, 8) * 8;
}

/* LLVM widens some narrow values in their registers, and does not say so. */
static bool fits_register(const Frame *frame, const Piece *piece)
{
    const SourceType *type = frame->variable->type;
    const SourceType *element = type->is_vector ? type->target : type;
    bool has_halves = target_has(&frame->machine->setup->entry->target, FEATURE_16_BIT_INSTS);
    if (element->scalar == SCALAR_BF16 || (element->scalar == SCALAR_F16 && !has_halves))
        return false;
    return piece->size <= DWORD_BYTES && !type->is_passed_by_address &&
           (!type->is_vector || piece->size == element->size || element->size >= DWORD_BYTES ||
            (element->size == 2 && has_halves));
}

/* A struct that is passed or returned in memory has its address in a register. */
static bool is_passed_in_memory(const Frame *frame, const Piece *piece)
{
    const SourceType *type = frame->variable->type;
    return !frame->is_kernel && type->kind == SOURCE_STRUCT && piece->size == type->size &&
           type->size > DWORD_BYTES;
}

static bool load_top(const Frame *frame, unsigned lane, unsigned size, unsigned width,
                     LocationStack *stack)
{
    uint64_t bits = 0;
    if (!stack->count || size > sizeof bits)
        return false;
    uint32_t address = (uint32_t)stack->terms[--stack->count].bits;
    return (past_lanes_that_set(frame->past, frame->focus.wave, address) >> lane & 1) &&
           simulator_read_memory(frame->machine, (Focus){.wave = frame->focus.wave, .lane = lane},
                                 SPACE_SCRATCH, address, &bits, size) &&
           location_push(stack, bits, width);
}

static bool push_register(const Frame *frame, const Piece *piece, const LocationOp *op,
                          unsigned lane, unsigned width, LocationStack *stack)
{
    unsigned code = (unsigned)op->first;
    uint64_t bits = read_register(frame, code, lane) + (op->code == DW_OP_bregx ? op->second : 0);
    bool is_mask = (width == 1 || piece->size == 1) && code < REG_VGPR;
    /* LLVM often gets a value wrong that it works out from several others. */
    return !is_mask && !stack->count &&
           (width <= REGISTER_BITS || is_passed_in_memory(frame, piece)) &&
           location_push(stack, bits, MIN_OF(width, REGISTER_BITS));
}

/* What the number on the stack is, when the operations do not end by calling it the value. */
static Found interpret(const Frame *frame, const Piece *piece, bool is_marked, bool is_loaded,
                       uint64_t bits)
{
    const SourceType *type = frame->variable->type;
    Found address = {.is_address = true, .bits = (uint32_t)bits};
    /* In a kernel, a register may point at a variable that was moved to the LDS. */
    if (is_loaded || (!is_marked && piece->ops->code == DW_OP_bregx))
        return !frame->is_kernel || is_frame_base(frame, piece->ops) ? address : optimised_out;
    if (is_frame_base(frame, piece->ops)) {
        /* A pointer to a private array has the same location as the array. */
        bool may_be_value = is_marked && frame->function->is_optimised &&
                            type->kind == SOURCE_POINTER && type->space == POINTS_INTO_SCRATCH;
        return may_be_value ? optimised_out : address;
    }
    if (piece->ops->code == DW_OP_bregx && is_passed_in_memory(frame, piece))
        return address;
    return piece->ops->code == DW_OP_constu || fits_register(frame, piece) ? (Found){.bits = bits}
                                                                           : optimised_out;
}

static Found evaluate(const Frame *frame, const Piece *piece, unsigned lane,
                      unsigned compared_width)
{
    LocationStack stack = {0};
    bool is_marked = false, is_loaded = false, ok = true;
    for (const LocationOp *op = piece->ops; ok && op < piece->end; op++) {
        unsigned width = width_of(piece, op, compared_width);
        uint64_t base;
        if (location_is_space_mark(op, piece->end)) {
            is_marked = true;
            op += SPACE_MARK_OPS - 1;
        } else if (op->code == DW_OP_stack_value) {
            bool is_known = stack.count == 1 && piece->size <= sizeof base;
            return is_known ? (Found){.bits = stack.terms[0].bits} : optimised_out;
        } else if (is_frame_base(frame, op)) {
            if (!find_frame_base(frame, &base))
                return (Found){.absence = ABSENT_UNSET};
            ok = location_push(&stack, base + (op->code == DW_OP_fbreg ? op->first : op->second),
                               REGISTER_BITS);
        } else if (op->code == DW_OP_regx || op->code == DW_OP_bregx) {
            ok = push_register(frame, piece, op, lane, width, &stack);
        } else if (op->code == DW_OP_deref && op + 1 + SPACE_MARK_OPS == piece->end &&
                   location_is_space_mark(op + 1, piece->end)) {
            is_loaded = true; /* without the mark, LLVM would have left this out */
        } else if (op->code == DW_OP_deref && op + 1 == piece->end) {
            is_loaded = ok = load_top(frame, lane, DWORD_BYTES, REGISTER_BITS, &stack);
        } else if (op->code == DW_OP_deref || op->code == DW_OP_deref_size) {
            unsigned size =
                op->code == DW_OP_deref ? (unsigned)divide_up(width, 8) : (uint8_t)op->first;
            ok = width <= 8 * size && load_top(frame, lane, size, width, &stack);
        } else {
            ok = location_apply(&stack, op);
        }
    }
    return ok && stack.count == 1
               ? interpret(frame, piece, is_marked, is_loaded, stack.terms[0].bits)
               : optimised_out;
}

/* Nothing says how wide the operands of a comparison are, so it must come out the same for all. */
static Found find_piece(const Frame *frame, const Piece *piece, unsigned lane)
{
    Found found = evaluate(frame, piece, lane, REGISTER_BITS);
    for (unsigned width = 8; !found.absence && width < REGISTER_BITS; width *= 2) {
        Found narrow = evaluate(frame, piece, lane, width);
        if (narrow.absence || narrow.bits != found.bits)
            return optimised_out;
    }
    return found;
}

static void hold_piece(const Frame *frame, const Piece *piece, unsigned lane, Found found,
                       SourceValue *value)
{
    if (!found.absence && !found.is_address)
        source_value_put(value, lane, piece->offset, piece->size, found.bits);
    for (uint64_t i = 0; found.is_address && i < piece->size; i++) {
        LocationStack stack = {.terms = {{.bits = found.bits + i}}, .count = 1};
        if (load_top(frame, lane, 1, 8, &stack))
            source_value_put(value, lane, piece->offset + i, 1, stack.terms[0].bits);
    }
}

/* Moves on to the next piece. Bits that are no whole bytes end the list. */
static bool next_piece(const VariableLocation *location, uint64_t whole_size, Piece *piece)
{
    const LocationOp *end = location->ops + location->count;
    if (piece->end == end)
        return false;
    *piece = (Piece){.ops = piece->end ? piece->end + 1 : location->ops,
                     .offset = piece->offset + piece->size};
    for (piece->end = piece->ops; piece->end < end; piece->end++) {
        if (piece->end->code == DW_OP_bit_piece)
            return false;
        if (piece->end->code == DW_OP_piece)
            break;
    }
    piece->size = piece->end < end ? piece->end->first : whole_size;
    return piece->ops < end && piece->size <= whole_size - piece->offset;
}

static void locate_in_frame(const Frame *frame, const VariableLocation *location, Arena *arena,
                            SourceValue *value)
{
    const Past *past = frame->past;
    uint64_t wave = frame->focus.wave, size = value->type->size;
    bool is_fixed = frame->variable->is_throughout && location->ops->code == DW_OP_fbreg;
    uint64_t active =
        frame->focus.frame ? past_exec(past, wave, frame->depth) : wave_exec(frame->wave);
    uint64_t lanes = is_fixed ? low_bits(machine_lanes(frame->machine))
                              : active & past_lanes_at(past, wave, frame->depth, frame->variable,
                                                       location->place);
    for (Piece piece = {0}; next_piece(location, size, &piece);) {
        FOR_EACH_BIT(lane, piece.ops < piece.end ? lanes : 0) {
            Found found = find_piece(frame, &piece, (unsigned)lane);
            if (piece.size == size && !value->held && (found.is_address || found.absence)) {
                value->space = SPACE_SCRATCH;
                value->address[lane] = found.bits;
                value->absence[lane] = (uint8_t)found.absence;
            } else if (value->held || source_value_hold(arena, value)) {
                hold_piece(frame, &piece, (unsigned)lane, found, value);
            }
        }
    }
    FOR_EACH_BIT(lane, is_fixed ? 0 : ~active)
        value->absence[lane] = ABSENT_INACTIVE;
    const LocationOp *op = location->ops, *end = op + location->count;
    bool is_register = op->code == DW_OP_regx ? op + 1 == end
                                              : op->code == DW_OP_bregx && !op->second &&
                                                    op + 1 + SPACE_MARK_OPS == end;
    if (value->held && is_register && !frame->focus.frame)
        value->home = (Home){.kind = HOME_VARIABLE, .at = op->first, .size = DWORD_BYTES};
}

static void locate_static(Machine *machine, const SourceVariable *variable, Arena *arena,
                          SourceValue *value)
{
    const VariableLocation *location = variable_location_at(variable, 0);
    const LocationOp *op = location ? location->ops : NULL, *end = op ? op + location->count : NULL;
    const IntValue *offset = int_map_find(&simulator_of(machine)->lds_offsets, variable->number);
    if (offset) {
        source_value_place(value, SPACE_LDS, offset->number);
    } else if (variable_global_address(machine, variable)) {
        source_value_place(value, SPACE_GLOBAL, variable_global_address(machine, variable));
    } else if (op && op->code == DW_OP_constu && end - op == 2 && op[1].code == DW_OP_stack_value &&
               source_value_hold(arena, value)) {
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            source_value_put(value, lane, 0, value->type->size, op->first);
    }
}

uint64_t variable_global_address(Machine *machine, const SourceVariable *variable)
{
    const VariableLocation *location = variable_location_at(variable, 0);
    if (!location || location->ops->code != DW_OP_addr)
        return 0;
    const LocationOp *op = location->ops, *end = op + location->count;
    const Segment *segment = program_segment_at(machine->setup->module->program, op->first);
    bool is_plain = op + 1 == end || (op + 1 + SPACE_MARK_OPS == end &&
                                      location_is_space_mark(op + 1, end) && op[1].first <= 1);
    return is_plain && segment && !segment->executable ? op->first : 0;
}

void simulator_locate(Machine *machine, const SourceVariable *variable, Arena *arena,
                      SourceValue *value)
{
    Focus focus = value->focus;
    Group *group;
    unsigned index;
    if (variable->is_static) {
        locate_static(machine, variable, arena, value);
        return;
    }
    const VariableLocation *location =
        variable_location_at(variable, simulator_frame_pc(machine, focus.wave, focus.frame));
    if (!location || !replay_find_wave(replay_of(machine), focus.wave, &group, &index))
        return;
    const Call *call = replay_call(replay_of(machine), focus.wave, focus.frame);
    Frame frame = {.machine = machine,
                   .past = &simulator_of(machine)->past,
                   .variable = variable,
                   .function = scope_outermost(variable->scope),
                   .focus = focus,
                   .wave = group->waves[index].wave,
                   .depth = call ? call->depth : 0,
                   .is_kernel = !call && machine->setup->entry->kernel->abi != ABI_SHADER};
    locate_in_frame(&frame, location, arena, value);
}
