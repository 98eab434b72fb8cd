/* Instructions and constant expressions that only compute a value. */
#include "frontend/interp/decode/promises.h"

static const Rule *const RULES[IR_OP_COUNT] = {
    [IR_ADD] = &RULE_ADD,       [IR_SUB] = &RULE_SUB,        [IR_MUL] = &RULE_MUL,
    [IR_UDIV] = &RULE_UDIV,     [IR_SDIV] = &RULE_SDIV,      [IR_UREM] = &RULE_UREM,
    [IR_SREM] = &RULE_SREM,     [IR_SHL] = &RULE_SHL,        [IR_LSHR] = &RULE_LSHR,
    [IR_ASHR] = &RULE_ASHR,     [IR_AND] = &RULE_AND,        [IR_OR] = &RULE_OR,
    [IR_XOR] = &RULE_XOR,       [IR_FADD] = &RULE_FADD,      [IR_FSUB] = &RULE_FSUB,
    [IR_FMUL] = &RULE_FMUL,     [IR_FDIV] = &RULE_FDIV,      [IR_FREM] = &RULE_FREM,
    [IR_FNEG] = &RULE_FNEG,     [IR_TRUNC] = &RULE_TRUNC,    [IR_ZEXT] = &RULE_ZEXT,
    [IR_SEXT] = &RULE_SEXT,     [IR_FPTRUNC] = &RULE_FPCAST, [IR_FPEXT] = &RULE_FPCAST,
    [IR_FPTOUI] = &RULE_FPTOUI, [IR_FPTOSI] = &RULE_FPTOSI,  [IR_UITOFP] = &RULE_UITOFP,
    [IR_SITOFP] = &RULE_SITOFP,
};

/* Before LLVM had flags on instructions, it had these. */
static uint32_t function_fast_math(const IrFunction *function)
{
    static const struct {
        const char *key;
        uint32_t flags;
    } attributes[] = {
        {"no-nans-fp-math", IR_NNAN},
        {"no-infs-fp-math", IR_NINF},
        {"no-signed-zeros-fp-math", IR_NSZ},
        {"approx-func-fp-math", IR_AFN},
        {"unsafe-fp-math", IR_REASSOC | IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN},
    };
    uint32_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const char *value = ir_attr_value(&function->attrs, attributes[i].key);
        flags |= value && string_equal(value, "true") ? attributes[i].flags : 0;
    }
    return flags;
}

static uint32_t flags_of(const Decoder *d, const IrValue *inst, bool on_floats)
{
    return (inst->flags & (IR_POISON_FLAGS | IR_FAST)) |
           (on_floats ? function_fast_math(d->function) : 0);
}

Action action_of(const Decoder *d, const IrValue *inst, const Rule *rule)
{
    Action action = {.rule = rule,
                     .flags = flags_of(d, inst, rule->floats != 0),
                     .ulps = inst->kind == IR_VALUE_INST ? ir_fpmath_ulps(inst) : 0};
    if (d->program->against_ir && rule->traits & TRAIT_LIBRARY) {
        action.flags |= OP_LIBRARY;
        action.ulps = MAX_OF(action.ulps, (float)LIBRARY_ULPS);
    }
    return action;
}

Cells elementwise(Decoder *d, const IrValue *inst, Action action, const IrType *type)
{
    CellList result = {0};
    for (uint32_t i = 0; i < ir_length(type); i++) {
        Scalar in[3] = {NO_SCALAR, NO_SCALAR, NO_SCALAR};
        for (uint32_t j = 0; j < action.rule->arity; j++)
            in[j] = operand_element(d, inst, j, i);
        append_cells(d, &result, apply_rule(d, action, shape_of(type), in[0], in[1], in[2]).cells);
    }
    return list_cells(result);
}

static uint64_t aperture_of(uint32_t space)
{
    return space == IR_SPACE_LOCAL     ? ADDRESS_LDS_APERTURE
           : space == IR_SPACE_PRIVATE ? ADDRESS_SCRATCH_APERTURE
                                       : 0;
}

static Scalar concatenate(Decoder *d, Scalar low, Cells high, uint32_t width)
{
    CellList cells = {0};
    append_cells(d, &cells, low.cells);
    append_cells(d, &cells, high);
    return as_integer(d, list_cells(cells), width);
}

Scalar cast_pointer(Decoder *d, Scalar pointer, uint32_t from, uint32_t to)
{
    uint32_t width = ir_pointer_bits(to);
    if (aperture_of(from) && to == IR_SPACE_FLAT)
        return apply_unary(d, (Action){.rule = &RULE_TO_FLAT, .number = aperture_of(from)},
                           INTEGER(width), pointer);
    if (from == IR_SPACE_FLAT && aperture_of(to))
        return apply_unary(d, (Action){.rule = &RULE_FROM_FLAT, .number = aperture_of(to)},
                           INTEGER(width), pointer);
    if (from == IR_SPACE_BUFFER_RESOURCE && to == IR_SPACE_BUFFER_FAT)
        return concatenate(d, number_of(d, BUFFER_OFFSET_BITS, 0), pointer.cells, width);
    if (from == IR_SPACE_CONSTANT_32BIT && width == CELL_BITS)
        return widen_short_pointer(d, pointer);
    if (pointer.width == CELL_BITS && (width == CELL_BITS || to == IR_SPACE_CONSTANT_32BIT))
        return resize_scalar(d, pointer, width);
    /* LLVM makes poison of a cast between spaces that share no address. */
    return read_scalar(d, &(BitReader){.fill = POISON}, INTEGER(width));
}

Scalar widen_short_pointer(Decoder *d, Scalar pointer)
{
    const char *high = ir_attr_value(&d->function->attrs, "amdgpu-32bit-address-high-bits");
    return apply_binary(d, PLAIN(ADD), resize_scalar(d, pointer, CELL_BITS),
                        number_of(d, CELL_BITS, high ? strtoull(high, NULL, 0) << 32 : 0));
}

static Scalar add_offset(Decoder *d, const IrValue *gep, Scalar address, Scalar index,
                         uint64_t stride)
{
    uint32_t flags = gep->flags & (IR_NUW | IR_NUSW | IR_INBOUNDS);
    if (index.width > address.width) {
        Action cut = {.rule = &RULE_TRUNC};
        cut.flags = (flags & IR_NUW) | (flags & ~(uint32_t)IR_NUW ? IR_NSW : 0);
        index = apply_unary(d, cut, address, index);
    }
    address = apply_binary(d, (Action){.rule = &RULE_OFFSET, .flags = flags, .number = stride},
                           address, index);
    VEC_LAST(d->ops).run = run_offset;
    VEC_LAST(d->ops).space = (uint8_t)MIN_OF(ir_scalar(gep->type)->space, UINT8_MAX);
    return address;
}

static Scalar add_indices(Decoder *d, const IrValue *gep, uint32_t element, Scalar address)
{
    const IrType *type = gep->subject_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        uint64_t index = 0;
        bool is_zero = ir_constant_bits(gep->operands[i], &index) && !index;
        if (i > 1 && type->kind == IR_TYPE_STRUCT) {
            if (index)
                address = add_offset(d, gep, address, number_of(d, address.width, 1),
                                     type->offsets[index]);
            type = type->fields[index];
            continue;
        }
        type = i > 1 ? type->element : type;
        if (!is_zero)
            address = add_offset(d, gep, address, operand_element(d, gep, i, element), type->size);
    }
    return address;
}

static Scalar element_address(Decoder *d, const IrValue *gep, uint32_t element)
{
    Scalar base = operand_element(d, gep, 0, element);
    if (base.width <= CELL_BITS)
        return add_indices(d, gep, element, base);
    if (ir_scalar(gep->type)->space != IR_SPACE_BUFFER_FAT) {
        refuse_inst(d, "getelementptr in address space %u", ir_scalar(gep->type)->space);
        return base;
    }
    BitReader reader = {.cells = base.cells};
    Scalar offset = read_scalar(d, &reader, INTEGER(BUFFER_OFFSET_BITS));
    Scalar resource = read_scalar(d, &reader, INTEGER(RESOURCE_BITS));
    return concatenate(d, add_indices(d, gep, element, offset), resource.cells, base.width);
}

/* LLVM makes one arithmetic instruction of a comparison and a select between what it compares, and
 * takes the NaN that this gives for the one that was selected. */
static bool selects_what_it_tests(const IrValue *select)
{
    const IrValue *test = select->operands[0];
    for (unsigned i = 0; i < 2 && test->op == IR_FCMP; i++)
        if (test->operands[i] == select->operands[1] || test->operands[i] == select->operands[2])
            return true;
    return false;
}

static Scalar select_element(Decoder *d, const IrValue *inst, uint32_t index)
{
    Scalar result = operand_element(d, inst, 1, index);
    result.cells = choose_cells(d, operand_element(d, inst, 0, index).cells.ids[0], result.cells,
                                operand_element(d, inst, 2, index).cells);
    uint32_t flags = flags_of(d, inst, true) & (IR_NNAN | IR_NINF | IR_NSZ);
    /* The LangRef applies the flags to the result alone, but back ends take them for both arms. */
    bool is_tolerant = !d->program->against_ir;
    for (uint32_t i = 1; i <= 2 && is_tolerant && result.format && flags & IR_POISON_FLAGS; i++) {
        Scalar arm = apply_unary(d, (Action){.rule = &RULE_FLOAT_FLAGS, .flags = flags}, result,
                                 operand_element(d, inst, i, index));
        result.cells = each_cell(d, run_poison_with, result.cells, arm.cells.ids[0]);
    }
    const Rule *rule = is_tolerant && selects_what_it_tests(inst) ? &RULE_TESTED_FLOAT
                       : result.format && flags                   ? &RULE_FLOAT_FLAGS
                                                                  : NULL;
    return rule ? apply_unary(d, (Action){.rule = rule, .flags = flags}, result, result) : result;
}

static Scalar shuffled_element(Decoder *d, const IrValue *inst, uint32_t index)
{
    uint32_t length = ir_length(inst->operands[0]->type), source = (uint32_t)inst->indices[index];
    if (inst->indices[index] < 0)
        return (Scalar){.cells = filled_cells(d, inst->type->element, POISON)};
    return operand_element(d, inst, source / length, source % length);
}

static Scalar decode_element(Decoder *d, const IrValue *inst, uint32_t index)
{
    if (inst->op == IR_SHUFFLEVECTOR)
        return shuffled_element(d, inst, index);
    if (inst->op == IR_GETELEMENTPTR)
        return element_address(d, inst, index);
    if (inst->op == IR_SELECT)
        return select_element(d, inst, index);
    Scalar first = operand_element(d, inst, 0, index);
    const IrType *from = ir_scalar(inst->operands[0]->type), *to = ir_scalar(inst->type);
    switch (inst->op) {
    case IR_ADDRSPACECAST:
        first = cast_pointer(d, first, from->space, to->space);
        if (is_constant_pointer(from)) {
            first.cells = each_cell(d, run_keep_constant, first.cells, NO_CELL);
            d->program->keeps_history = true;
        }
        return first;
    case IR_ICMP:
    case IR_FCMP:
        return compare_scalars(d, inst->predicate, flags_of(d, inst, inst->op == IR_FCMP), first,
                               operand_element(d, inst, 1, index));
    default: return resize_scalar(d, first, to->bits);
    }
}

/* Whether the index is that constant: in a cell, or NO_CELL if it is too narrow to be. */
static CellId index_is(Decoder *d, Scalar index, uint32_t position)
{
    if (index.width < 32 && position >> index.width)
        return NO_CELL;
    return compare_scalars(d, IR_EQ, 0, index, number_of(d, index.width, position)).cells.ids[0];
}

static Cells extract_element(Decoder *d, const IrValue *inst)
{
    uint32_t length = ir_length(inst->operands[0]->type);
    Cells result = filled_cells(d, inst->type, POISON);
    uint64_t position;
    if (ir_constant_bits(inst->operands[1], &position))
        return position < length ? operand_element(d, inst, 0, (uint32_t)position).cells : result;
    Scalar index = scalar_operand(d, inst, 1);
    for (uint32_t i = 0; i < length; i++) {
        CellId hit = index_is(d, index, i);
        if (hit != NO_CELL)
            result = choose_cells(d, hit, operand_element(d, inst, 0, i).cells, result);
    }
    return result;
}

static Cells insert_element(Decoder *d, const IrValue *inst)
{
    uint32_t length = ir_length(inst->type);
    Cells inserted = cells_of(d, inst->operands[1]), poison = filled_cells(d, inst->type, POISON);
    uint64_t position;
    bool known = ir_constant_bits(inst->operands[2], &position);
    Scalar index = scalar_operand(d, inst, 2);
    CellList result = {0};
    for (uint32_t i = 0; i < length; i++) {
        Cells old = operand_element(d, inst, 0, i).cells;
        CellId hit = known ? NO_CELL : index_is(d, index, i);
        append_cells(d, &result,
                     hit != NO_CELL           ? choose_cells(d, hit, inserted, old)
                     : known && position == i ? inserted
                                              : old);
    }
    if (known)
        return position < length ? list_cells(result) : poison;
    if (index.width < 32 && length >> index.width)
        return list_cells(result);
    Scalar inside = compare_scalars(d, IR_ULT, 0, index, number_of(d, index.width, length));
    return choose_cells(d, inside.cells.ids[0], list_cells(result), poison);
}

static uint64_t first_cell_of_member(const IrValue *inst)
{
    const IrType *type = inst->operands[0]->type;
    uint64_t first = 0;
    for (uint32_t i = 0; i < inst->index_count; i++) {
        uint32_t index = (uint32_t)inst->indices[i];
        for (uint32_t j = 0; type->kind == IR_TYPE_STRUCT && j < index; j++)
            first += cell_count(type->fields[j]);
        first += type->kind == IR_TYPE_STRUCT ? 0 : index * cell_count(type->element);
        type = ir_member_type(type, index);
    }
    return first;
}

static Cells insert_value(Decoder *d, const IrValue *inst)
{
    Cells whole = cells_of(d, inst->operands[0]), member = cells_of(d, inst->operands[1]);
    uint64_t first = first_cell_of_member(inst), end = first + member.count;
    CellList result = {0};
    append_cells(d, &result, some_cells(whole, 0, first));
    append_cells(d, &result, member);
    append_cells(d, &result, some_cells(whole, end, whole.count - end));
    return list_cells(result);
}

Cells each_cell(Decoder *d, Handler *run, Cells cells, CellId second)
{
    CellList result = {0};
    for (uint32_t i = 0; i < cells.count; i++) {
        InterpOp *op = add_op(d, run, cell_width(d, cells.ids[i]), cells.ids[i], second, NO_CELL);
        VEC_PUSH_IN(d->arena, &result, op->out);
    }
    return list_cells(result);
}

Cells decode_operation(Decoder *d, const IrValue *inst)
{
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (!check_type(d, inst->operands[i]->type))
            return NO_CELLS;
    /* What a cast does to an address is the target's affair, so undef may become any. */
    if (inst->op == IR_ADDRSPACECAST && inst->operands[0]->kind == IR_VALUE_UNDEF)
        return filled_cells(d, inst->type, UNDEF);
    if (RULES[inst->op])
        return elementwise(d, inst, action_of(d, inst, RULES[inst->op]), inst->type);
    switch (inst->op) {
    case IR_BITCAST:
        return read_type(d, &(BitReader){.cells = cells_of(d, inst->operands[0])}, inst->type);
    case IR_FREEZE: return each_cell(d, run_freeze, cells_of(d, inst->operands[0]), NO_CELL);
    case IR_EXTRACTELEMENT: return extract_element(d, inst);
    case IR_INSERTELEMENT: return insert_element(d, inst);
    case IR_INSERTVALUE: return insert_value(d, inst);
    case IR_EXTRACTVALUE:
        return some_cells(cells_of(d, inst->operands[0]), first_cell_of_member(inst),
                          cell_count(inst->type));
    default: break;
    }
    if (inst->op == IR_SELECT && !inst->type->bits)
        return choose_cells(d, scalar_operand(d, inst, 0).cells.ids[0],
                            cells_of(d, inst->operands[1]), cells_of(d, inst->operands[2]));
    CellList result = {0};
    for (uint32_t i = 0; i < ir_length(inst->type); i++)
        append_cells(d, &result, decode_element(d, inst, i).cells);
    return list_cells(result);
}
