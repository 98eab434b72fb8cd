#include "api/debug/interpreter/bindings.h"

#include "api/debug/location_stack.h"
#include "api/debug/source_value.h"

#include <string.h>

/* Some bytes of a variable, as the records of one shape have left them. */
typedef struct {
    const Record *shape;
    uint64_t lanes;
    uint64_t address[WAVE_LANES]; /* for RECORD_ADDRESS */
    Space space;
    SourceValue *held; /* for RECORD_VALUE */
} Piece;

typedef VEC(Piece) Pieces;

static void drop_frames(BoundWave *wave, size_t kept)
{
    while (wave->frames.count > kept) {
        BoundFrame *frame = &VEC_POP(&wave->frames);
        int_map_free(&frame->pieces);
        arena_free(&frame->arena);
    }
}

static void clear_wave(BoundWave *wave)
{
    drop_frames(wave, 0);
    VEC_FREE(&wave->frames);
    int_map_free(&wave->unset);
}

void bindings_forget(Bindings *bindings)
{
    FOR_EACH(wave, &bindings->waves)
        clear_wave(wave);
    VEC_FREE(&bindings->waves);
}

void bindings_free(Bindings *bindings)
{
    bindings_forget(bindings);
    int_map_free(&bindings->records);
    int_map_free(&bindings->read_functions);
    metadata_close(&bindings->metadata);
}

static Space space_of(const IrType *pointer)
{
    return pointer->space == IR_SPACE_LOCAL     ? SPACE_LDS
           : pointer->space == IR_SPACE_PRIVATE ? SPACE_SCRATCH
                                                : SPACE_GLOBAL;
}

static bool global_address(const Machine *machine, const Interp *run, const IrGlobal *global,
                           uint64_t *address)
{
    if (global->space == IR_SPACE_LOCAL)
        return interp_read_value(run, 0, 0, global->address, 0, address);
    const Region *region = memory_named(&machine->setup->device->memory, global->name);
    *address = region ? region->base : 0;
    return region != NULL;
}

typedef struct {
    const Machine *machine;
    const Interp *run;
    unsigned wave, lane;
} Lane;

static bool read_element(const Lane *lane, const RecordOperand *operand, uint32_t index, Term *term)
{
    const IrValue *value = operand->value;
    *term = (Term){operand->bits, operand->width, false};
    if (!value)
        return true;
    const IrType *type = ir_is_vector(value->type) ? value->type->element : value->type;
    term->width = type->bits;
    if (ir_is_aggregate(type) || !type->bits || type->bits > 64)
        return false;
    return value->kind == IR_VALUE_GLOBAL
               ? global_address(lane->machine, lane->run, value->global, &term->bits)
               : interp_read_scalar(lane->run, lane->wave, 0, value, index, lane->lane,
                                    &term->bits);
}

static bool evaluate(const Lane *lane, const Record *record, uint32_t element, Term *result)
{
    LocationStack stack = {.count = 1};
    bool ok = read_element(lane, &record->operand, element, &stack.terms[0]);
    FOR_EACH(op, &record->ops)
        ok = ok && location_apply(&stack, op);
    *result = stack.terms[0];
    result->bits &= low_bits(result->width ? result->width : 64);
    return ok && stack.count == 1;
}

static void bind_value(const Lane *lane, const Record *record, SourceValue *held)
{
    const IrValue *value = record->operand.value;
    bool is_vector = value && ir_is_vector(value->type);
    uint64_t count = is_vector ? value->type->count : 1;
    memset(held->held_absence + held->address[lane->lane] + record->offset, ABSENT_OPTIMISED_OUT,
           record->size);
    if (is_vector && (record->ops.count || value->type->element->bits % 8))
        return;
    Term term;
    for (uint32_t i = 0; i < count; i++) {
        if (!evaluate(lane, record, i, &term))
            continue;
        uint64_t size = divide_up(term.width, 8), offset = i * size;
        if (offset < record->size)
            source_value_put(held, lane->lane, record->offset + offset,
                             MIN_OF(size, record->size - offset), term.bits);
    }
}

/* The piece for a record, whose lanes it takes from all those that it overlaps. */
static Piece *replace_piece(BoundFrame *frame, const Record *record, uint64_t lanes)
{
    IntValue *slot = int_map_at(&frame->pieces, record->variable->number);
    Pieces *pieces = slot->pointer =
        slot->pointer ? slot->pointer : ARENA_NEW(&frame->arena, Pieces, 1);
    const IrValue *value = record->operand.value;
    Space space = record->kind == RECORD_ADDRESS && value ? space_of(value->type) : SPACE_GLOBAL;
    Piece *same = NULL;
    FOR_EACH(piece, pieces) {
        const Record *shape = piece->shape;
        if (shape->offset < record->offset + record->size &&
            record->offset < shape->offset + shape->size)
            piece->lanes &= ~lanes;
        if (shape->offset == record->offset && shape->size == record->size &&
            shape->kind == record->kind && piece->space == space)
            same = piece;
    }
    if (!same)
        VEC_PUSH_IN(&frame->arena, pieces, (Piece){.shape = record, .space = space});
    return same ? same : &VEC_LAST(pieces);
}

static void bind(BoundFrame *frame, const Record *record, Lane lane, uint64_t lanes)
{
    Piece *piece = replace_piece(frame, record, lanes);
    if (record->kind == RECORD_VALUE && !piece->held) {
        piece->held = source_value_new(&frame->arena, record->variable->type, (Focus){0});
        source_value_hold(&frame->arena, piece->held);
    }
    FOR_EACH_BIT(index, lanes) {
        lane.lane = (unsigned)index;
        Term address;
        if (record->kind == RECORD_VALUE && piece->held->held)
            bind_value(&lane, record, piece->held);
        else if (record->kind == RECORD_ADDRESS && evaluate(&lane, record, 0, &address))
            piece->address[index] = address.bits;
        else
            continue;
        piece->lanes |= UINT64_C(1) << index;
    }
}

static BoundFrame *enter_frame(Bindings *bindings, const WaveView *view)
{
    while (bindings->waves.count <= view->index)
        VEC_PUSH(&bindings->waves, (BoundWave){0});
    BoundWave *wave = &bindings->waves.items[view->index];
    if (wave->number != view->number + 1)
        clear_wave(wave);
    wave->number = view->number + 1;
    drop_frames(wave, view->depth + 1);
    while (wave->frames.count <= view->depth)
        VEC_PUSH(&wave->frames, (BoundFrame){0});
    return &VEC_LAST(&wave->frames);
}

void bindings_arrive(Bindings *bindings, const Interp *run, const WaveView *wave)
{
    const IrInst *next = (const IrInst *)(uintptr_t)wave->pc;
    if (!bindings->metadata.info || !next)
        return;
    if (!int_map_at(&bindings->read_functions, (uintptr_t)next->parent->parent)->number++)
        records_read(&bindings->metadata, next->parent->parent, &bindings->records);
    BoundFrame *frame = enter_frame(bindings, wave);
    /* Some instructions, such as phis, take no step. */
    const IrInst *inst = next;
    while (inst->previous && inst->previous != frame->last)
        inst = inst->previous;
    for (; next != frame->last && inst != next->next; inst = inst->next) {
        const IntValue *records = int_map_find(&bindings->records, (uintptr_t)inst);
        if (records)
            FOR_EACH(record, (Records *)records->pointer)
                bind(frame, record, (Lane){bindings->machine, run, wave->index, 0}, wave->active);
    }
}

void bindings_note_step(Bindings *bindings, const Interp *run, const WaveView *before)
{
    const IrInst *inst = (const IrInst *)(uintptr_t)before->pc;
    if (!bindings->metadata.info || !inst)
        return;
    enter_frame(bindings, before)->last = inst->next ? inst : NULL;
    uint64_t address;
    if (inst->op != IR_ALLOCA || !before->active ||
        !interp_read_value(run, before->index, 0, inst, (unsigned)__builtin_ctzll(before->active),
                           &address))
        return;
    for (uint64_t i = 0; i < MIN_OF(inst->subject_type->size, LIMIT_LANE_VALUE_BYTES); i++)
        int_map_at(&bindings->waves.items[before->index].unset, (uint32_t)address + i)->number =
            UINT64_MAX;
}

void bindings_note_store(Bindings *bindings, unsigned wave, unsigned lane, uint64_t address,
                         unsigned size)
{
    for (unsigned i = 0; wave < bindings->waves.count && i < size; i++) {
        IntValue *lanes = int_map_find(&bindings->waves.items[wave].unset, address + i);
        if (lanes)
            lanes->number &= ~(UINT64_C(1) << lane);
    }
}

uint64_t bindings_lanes_that_set(const Bindings *bindings, unsigned wave, uint64_t address)
{
    const IntValue *lanes = wave < bindings->waves.count
                                ? int_map_find(&bindings->waves.items[wave].unset, address)
                                : NULL;
    return lanes ? ~lanes->number : UINT64_MAX;
}

static void locate_static(Bindings *bindings, const Interp *run, const SourceVariable *variable,
                          SourceValue *value)
{
    Metadata *metadata = &bindings->metadata;
    FOR_EACH(global, &metadata->module->globals) {
        const IrMetadata *node = ir_attachment((*global)->attachments, "dbg");
        uint64_t address;
        /* The optimiser may have split the variable, or made a flag of it. */
        if (node && node->kind == IR_MD_SPECIAL && (*global)->kind == IR_GLOBAL_VARIABLE &&
            (*global)->type->size == variable->type->size && !strstr(node->text, "stack_value") &&
            di_child(metadata, node->text, "var") == variable->definition &&
            global_address(bindings->machine, run, *global, &address))
            source_value_place(value, space_of((*global)->address->type), address);
    }
}

static void copy_piece(Machine *machine, const Piece *piece, Arena *arena, SourceValue *value)
{
    SourceValue part =
        piece->held ? *piece->held : *source_value_new(arena, value->type, value->focus);
    SourceType bytes = {.size = piece->shape->size};
    part.type = &bytes;
    part.lane = NO_LANE;
    part.space = piece->space;
    FOR_EACH_BIT(lane, piece->lanes) {
        part.address[lane] =
            piece->held ? part.address[lane] + piece->shape->offset : piece->address[lane];
        part.absence[lane] = PRESENT;
    }
    Contents contents = source_value_read(machine, &part, arena);
    FOR_EACH_BIT(lane, piece->lanes) {
        uint64_t to = value->address[lane] + piece->shape->offset;
        memcpy(value->held + to, contents.bytes + lane * contents.stride, bytes.size);
        memcpy(value->held_absence + to, contents.absence + lane * contents.stride, bytes.size);
    }
}

void bindings_locate(Bindings *bindings, const Interp *run, const SourceVariable *variable,
                     Arena *arena, SourceValue *value)
{
    if (variable->is_static) {
        locate_static(bindings, run, variable, value);
        return;
    }
    uint64_t index = value->focus.wave % machine_group_waves(bindings->machine);
    const BoundWave *wave = index < bindings->waves.count ? &bindings->waves.items[index] : NULL;
    if (!wave || wave->number != value->focus.wave + 1 || value->focus.frame >= wave->frames.count)
        return;
    const IntValue *found = int_map_find(
        &wave->frames.items[wave->frames.count - 1 - value->focus.frame].pieces, variable->number);
    const Pieces *pieces = found ? found->pointer : &(Pieces){0};
    if (!found && !variable->scope->is_optimised)
        memset(value->absence, ABSENT_UNSET, sizeof value->absence);
    const Piece *whole = pieces->count == 1 ? pieces->items : NULL;
    if (whole && whole->shape->kind == RECORD_ADDRESS && whole->shape->size == value->type->size) {
        value->space = whole->space;
        memcpy(value->address, whole->address, sizeof value->address);
        for (unsigned lane = 0; lane < WAVE_LANES; lane++)
            value->absence[lane] = whole->lanes >> lane & 1 ? PRESENT : ABSENT_UNSET;
    } else if (found && source_value_hold(arena, value)) {
        FOR_EACH(piece, pieces)
            if (piece->lanes)
                copy_piece(bindings->machine, piece, arena, value);
    }
}
