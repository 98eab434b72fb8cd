/* Loads, stores and atomics, as accesses of up to eight bytes. */
#include "frontend/interp/decode/promises.h"

static const Rule *const RMW_RULES[IR_RMW_COUNT] = {
    &RULE_EXCHANGE,  &RULE_ADD,       &RULE_SUB,      &RULE_AND,  &RULE_NAND, &RULE_OR,
    &RULE_XOR,       &RULE_SMAX,      &RULE_SMIN,     &RULE_UMAX, &RULE_UMIN, &RULE_UINC_WRAP,
    &RULE_UDEC_WRAP, &RULE_USUB_COND, &RULE_USUB_SAT, &RULE_FADD, &RULE_FSUB, &RULE_MAXNUM,
    &RULE_MINNUM,    &RULE_MAXIMUM,   &RULE_MINIMUM,
};

Location location_of(Decoder *d, Scalar pointer, uint32_t space, uint64_t align)
{
    Location location = {.space = space, .align = MAX_OF(align, 1)};
    if (space == IR_SPACE_BUFFER_FAT) {
        BitReader reader = {.cells = pointer.cells};
        location.based_on = pointer.cells.ids[0];
        location.offset = read_bits(d, &reader, BUFFER_OFFSET_BITS);
        location.resource = read_scalar(d, &reader, INTEGER(RESOURCE_BITS)).cells;
        return location;
    }
    if (space == IR_SPACE_REGION || pointer.width > CELL_BITS)
        refuse_inst(d, "memory in address space %u", space);
    if (space == IR_SPACE_CONSTANT_32BIT) {
        CellId narrow = pointer.cells.ids[0];
        pointer = widen_short_pointer(d, pointer);
        emit_derive(d, pointer.cells.ids[0], narrow, NO_CELL);
        location.space = IR_SPACE_CONSTANT;
    }
    location.pointer = pointer.cells.ids[0];
    return location;
}

static Location resolve_buffer(Decoder *d, const Location *buffer, uint64_t offset, unsigned width)
{
    const CellId place[] = {buffer->index, buffer->offset, buffer->scalar_offset};
    const CellId found[] = {new_cell(d, CELL_BITS), new_cell(d, 1)};
    Operands operands = {
        .out = {arena_copy(d->arena, found, sizeof found), COUNT_OF(found)},
        .in = {buffer->resource, {arena_copy(d->arena, place, sizeof place), COUNT_OF(place)}},
        .width = width};
    InterpOp *op = add_op(d, run_buffer_address, 0, NO_CELL, NO_CELL, NO_CELL);
    op->number = offset;
    op->space = (uint8_t)buffer->space;
    op->align_log2 = (uint8_t)__builtin_ctzll(buffer->align);
    op->detail = arena_copy(d->arena, &operands, sizeof operands);
    emit_derive(d, found[0], buffer->based_on, NO_CELL);
    return (Location){.pointer = found[0],
                      .space = IR_SPACE_GLOBAL,
                      .wanted = found[1],
                      .align = offset ? 1 : buffer->align,
                      .flags = buffer->flags};
}

InterpOp *emit_access(Decoder *d, Handler *run, const Location *location, uint64_t offset,
                      unsigned width, CellId data)
{
    if (location->resource.count) {
        Location resolved = resolve_buffer(d, location, offset, width);
        return emit_access(d, run, &resolved, 0, width, data);
    }
    InterpOp *op = add_op(d, run, run == run_store ? 0 : width, location->pointer, data, NO_CELL);
    op->in[3] = location->wanted;
    op->width = (uint8_t)width;
    op->space = (uint8_t)MIN_OF(location->space, UINT8_MAX);
    op->align_log2 = (uint8_t)__builtin_ctzll(location->align);
    op->number = offset;
    op->flags = location->flags;
    return op;
}

static bool has_whole_elements(const IrType *type)
{
    return ir_is_aggregate(type) || (ir_is_vector(type) && type->element->bits % 8 == 0);
}

static uint64_t member_offset(const IrType *type, uint64_t index)
{
    return ir_is_vector(type) ? index * type->element->bits / 8 : ir_member_offset(type, index);
}

static unsigned piece_width(const IrType *type, uint64_t done)
{
    return (unsigned)MIN_OF(8 * (type->store_size - done), CELL_BITS);
}

static Cells load_packed(Decoder *d, const Location *location, const IrType *type, uint64_t offset)
{
    unsigned padding = (unsigned)(8 * type->store_size - type->bits);
    CellList pieces = {0};
    for (uint64_t done = 0; done < type->store_size; done += sizeof(uint64_t)) {
        InterpOp *op =
            emit_access(d, run_load, location, offset + done, piece_width(type, done), NO_CELL);
        op->flags |= ir_is_vector(type) || padding ? OP_KEEPS_PARTS : 0;
        op->detail = ir_is_vector(type) ? NULL : type;
        VEC_PUSH_IN(d->arena, &pieces, op->out);
    }
    BitReader reader = {.cells = list_cells(pieces)};
    Cells cells = read_type(d, &reader, type);
    if (!padding)
        return cells;
    /* The load is defined only if a store of the same type wrote the bytes, and compilers rely on
     * such a store clearing the padding. */
    return each_cell(d, run_undef_if, cells, read_bits(d, &reader, padding));
}

Cells emit_load(Decoder *d, const Location *location, const IrType *type, uint64_t offset)
{
    if (!has_whole_elements(type))
        return load_packed(d, location, type, offset);
    CellList cells = {0};
    for (uint64_t i = 0; i < type->count && type->size; i++)
        append_cells(
            d, &cells,
            emit_load(d, location, ir_member_type(type, i), offset + member_offset(type, i)));
    return list_cells(cells);
}

static void store_padding(Decoder *d, const Location *location, uint64_t from, uint64_t to)
{
    for (; from < to; from += sizeof(uint64_t)) {
        unsigned width = (unsigned)MIN_OF(8 * (to - from), CELL_BITS);
        emit_access(d, run_store, location, from, width, literal_cell(d, width, UNDEF));
    }
}

void emit_store(Decoder *d, const Location *location, const IrType *type, uint64_t offset,
                Cells value)
{
    if (!has_whole_elements(type)) {
        BitReader reader = {.cells = value, .fill = UNDEF, .flags = OP_KEEPS_PARTS};
        for (uint64_t done = 0; done < type->store_size; done += sizeof(uint64_t)) {
            CellId piece = read_bits(d, &reader, piece_width(type, done));
            emit_access(d, run_store, location, offset + done, cell_width(d, piece), piece)
                ->detail = ir_is_vector(type) ? NULL : type;
        }
        return;
    }
    uint64_t first = 0, end = 0;
    for (uint64_t i = 0; i < type->count && type->size; i++) {
        const IrType *member = ir_member_type(type, i);
        uint64_t count = cell_count(member), start = member_offset(type, i);
        store_padding(d, location, offset + end, offset + start);
        emit_store(d, location, member, offset + start, some_cells(value, first, count));
        first += count;
        end = start + member->store_size;
    }
    store_padding(d, location, offset + end, offset + type->store_size);
}

Cells emit_atomic(Decoder *d, const Location *location, const Rule *rule, const IrType *type,
                  Cells data, Cells comparand)
{
    Scalar shape = shape_of(type);
    if (shape.width > CELL_BITS || shape.width < 8 || shape.width & (shape.width - 1) ||
        location->align < shape.width / 8)
        return refuse_inst(d, "an atomic of %u bits with an alignment of %u", shape.width,
                           (unsigned)location->align);
    CellList old = {0};
    for (uint32_t i = 0; i < data.count; i++) {
        InterpOp *op =
            emit_access(d, run_atomic, location, i * shape.width / 8, shape.width, data.ids[i]);
        op->rule = rule;
        op->in[2] = comparand.count ? comparand.ids[i] : NO_CELL;
        op->widths[0] = op->widths[1] = op->widths[2] = op->width;
        op->flags |= OP_SYNCHRONOUS | (ir_use_count(&d->uses, d->inst) ? 0 : OP_RESULT_UNUSED);
        op->detail = ir_scalar(type);
        if (rule->floats) {
            /* Memory does its own arithmetic, whatever the wave's denormal mode. */
            op->format = op->from_format = (uint8_t)shape.format;
            op->flush_in = op->flush_out = FLUSH_TO_SIGNED_ZERO;
        }
        VEC_PUSH_IN(d->arena, &old, op->out);
    }
    return list_cells(old);
}

static bool steers_branch(const Decoder *d, const IrValue *value, unsigned *budget)
{
    for (uint32_t i = d->uses.start[value->id]; i < d->uses.start[value->id + 1]; i++) {
        const IrInst *user = d->uses.uses[i].user;
        if (!*budget || !--*budget || user->op == IR_BR || user->op == IR_SWITCH ||
            steers_branch(d, user, budget))
            return true;
    }
    return false;
}

/* A loop that tries again has the results that it has with a strong one. */
static bool may_fail_spuriously(const Decoder *d, const IrInst *inst)
{
    enum { MOST_USES_FOLLOWED = 200 };
    bool in_loop = d->loops.innermost[d->block->id] || d->loops.irreducible;
    return inst->flags & IR_WEAK &&
           !(in_loop && steers_branch(d, inst, &(unsigned){MOST_USES_FOLLOWED}));
}

static Cells compare_exchange(Decoder *d, const IrInst *inst, Location *location)
{
    location->flags |= may_fail_spuriously(d, inst) ? IR_WEAK : 0;
    Scalar expected = scalar_operand(d, inst, 1), old = expected;
    old.cells = emit_atomic(d, location, &RULE_COMPARE_EXCHANGE, inst->operands[1]->type,
                            cells_of(d, inst->operands[2]), expected.cells);
    if (d->refusal)
        return NO_CELLS;
    CellList result = {0};
    append_cells(d, &result, old.cells);
    Cells success = compare_scalars(d, IR_EQ, 0, old, expected).cells;
    append_cells(d, &result,
                 location->flags & IR_WEAK ? each_cell(d, run_fail_spuriously, success, NO_CELL)
                                           : success);
    return list_cells(result);
}

CellId emit_alloca(Decoder *d, const IrType *type, Scalar count)
{
    count = resize_scalar(d, count, MIN_OF(count.width, CELL_BITS));
    InterpOp *op = add_op(d, run_alloca, ir_pointer_bits(IR_SPACE_PRIVATE), count.cells.ids[0],
                          NO_CELL, NO_CELL);
    op->number = type->size;
    return op->out;
}

static bool has_lifetime_start(const Decoder *d, const IrInst *alloca)
{
    for (uint32_t i = d->uses.start[alloca->id]; i < d->uses.start[alloca->id + 1]; i++)
        if (ir_intrinsic_of(d->uses.uses[i].user) == IN_LIFETIME_START)
            return true;
    return false;
}

Cells decode_memory(Decoder *d, const IrInst *inst)
{
    if (inst->op == IR_FENCE) {
        if (!inst->scope || !starts_with(inst->scope, "singlethread"))
            add_op(d, run_wave_barrier, 0, NO_CELL, NO_CELL, NO_CELL);
        return NO_CELLS;
    }
    if (inst->op == IR_VA_ARG)
        return refuse_inst(d, "va_arg");
    if (inst->op == IR_ALLOCA) {
        Scalar pointer =
            cell_scalar(d, emit_alloca(d, inst->subject_type, scalar_operand(d, inst, 0)));
        VEC_LAST(d->ops).flags = has_lifetime_start(d, inst) ? OP_STARTS_DEAD : 0;
        if (inst->type->space == IR_SPACE_PRIVATE)
            return pointer.cells;
        return cast_pointer(d, pointer, IR_SPACE_PRIVATE, inst->type->space).cells;
    }
    Location location = location_of(d, scalar_operand(d, inst, inst->op == IR_STORE),
                                    ir_address_of(inst)->type->space, inst->align);
    if (inst->flags & IR_VOLATILE || inst->ordering != IR_NOT_ATOMIC)
        location.flags = OP_SYNCHRONOUS;
    switch (inst->op) {
    case IR_LOAD: return apply_metadata(d, emit_load(d, &location, inst->type, 0), inst);
    case IR_STORE:
        emit_store(d, &location, inst->operands[0]->type, 0, cells_of(d, inst->operands[0]));
        return NO_CELLS;
    case IR_ATOMICRMW:
        return emit_atomic(d, &location, RMW_RULES[inst->rmw], inst->type,
                           cells_of(d, inst->operands[1]), NO_CELLS);
    default: return compare_exchange(d, inst, &location);
    }
}
