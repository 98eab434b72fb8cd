/* Values as lists of dwords, and the instructions that only rearrange them. */
#include "frontend/lower/select/selector.h"

#include <string.h>

static uint64_t count_dwords(const IrType *type)
{
    uint64_t total = 0;
    if (type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_ARRAY)
        total = MIN_OF(type->count, UINT32_MAX) * count_dwords(type->element);
    else if (type->kind == IR_TYPE_STRUCT)
        for (uint64_t i = 0; i < type->count && total <= LIMIT_VALUE_DWORDS; i++)
            total += count_dwords(type->fields[i]);
    else
        total = dwords_for(type->bits);
    return MIN_OF(total, LIMIT_VALUE_DWORDS + 1);
}

uint32_t dwords_in(const IrType *type)
{
    return (uint32_t)count_dwords(type);
}

static Vals constant_value(Selector *s, const IrValue *value)
{
    Builder *b = &s->builder;
    if (value->kind == IR_VALUE_GLOBAL)
        return address_of_global(s, value->global);
    Vals parts = int_constant(b, 0, dwords_in(value->type));
    if (value->kind == IR_VALUE_INT || value->kind == IR_VALUE_FLOAT) {
        for (uint32_t i = 0; i < parts.count; i++)
            parts.at[i] = constant((uint32_t)(value->words[i / 2] >> 32 * (i % 2)));
        /* Of the values that a narrow negative number can take, this one may be inline. */
        if (value->kind == IR_VALUE_INT && value->type->bits > 1)
            parts = int_extend(b, parts, value->type->bits, parts.count, true);
    } else if (value->kind == IR_VALUE_AGGREGATE) {
        Val *next = parts.at;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            Vals member = value_of(s, value->operands[i]);
            for (uint32_t k = 0; k < member.count; k++)
                *next++ = member.at[k];
        }
    } else if (value->kind == IR_VALUE_EXPR) {
        refuse(s, "a constant %s expression", ir_op_name(value->op));
    }
    return parts;
}

Vals value_of(Selector *s, const IrValue *value)
{
    if (!ir_is_constant(value))
        return s->values[value->id];
    const IntValue *known = int_map_find(&s->constants, value->id);
    if (known)
        return *(const Vals *)known->pointer;
    Vals parts = constant_value(s, value);
    for (uint32_t i = 0; i < parts.count; i++)
        if (!is_constant(parts.at[i]))
            return parts;
    int_map_at(&s->constants, value->id)->pointer = arena_copy(s->arena, &parts, sizeof parts);
    return parts;
}

Vals numbers_of(Selector *s, const IrValue *value)
{
    return as_numbers(&s->builder, value_of(s, value));
}

Vals element_in(const IrType *type, Vals value, uint32_t index)
{
    return ir_is_vector(type) ? member_in(type, value, index) : value;
}

Vals member_in(const IrType *type, Vals value, uint64_t index)
{
    uint32_t count = dwords_in(ir_member_type(type, index));
    uint64_t first = type->kind == IR_TYPE_STRUCT ? 0 : index * count;
    for (uint64_t i = 0; type->kind == IR_TYPE_STRUCT && i < index; i++)
        first += dwords_in(type->fields[i]);
    return (Vals){count ? value.at + first : NULL, count};
}

static void overwrite(Vals part, Vals with)
{
    if (part.count)
        memcpy(part.at, with.at, part.count * sizeof(Val));
}

Vals concatenate(Selector *s, Vals first, Vals second)
{
    Vals both = new_vals(s->machine, first.count + second.count);
    for (uint32_t i = 0; i < both.count; i++)
        both.at[i] = i < first.count ? first.at[i] : second.at[i - first.count];
    return both;
}

Vals packed_value(Selector *s, const IrValue *value)
{
    const IrType *type = value->type;
    return copy_vals(s->machine, pack_bits(&s->builder, value_of(s, value), ir_scalar(type)->bits,
                                           ir_length(type)));
}

Vals unpacked_as(Selector *s, const IrType *type, Vals dwords)
{
    return unpack_bits(&s->builder, dwords, ir_scalar(type)->bits, ir_length(type));
}

Vals one_part(Selector *s, Val value)
{
    return vals_of(s->machine, single(value));
}

const IrInst *sole_user(const Selector *s, const IrValue *value)
{
    if (ir_is_constant(value) || ir_use_count(&s->uses, value) != 1)
        return NULL;
    return s->uses.uses[s->uses.start[value->id]].user;
}

static Vals nested_member(const IrInst *inst, Vals value)
{
    const IrType *type = inst->operands[0]->type;
    for (uint32_t i = 0; i < inst->index_count; i++) {
        value = member_in(type, value, (uint32_t)inst->indices[i]);
        type = ir_member_type(type, (uint32_t)inst->indices[i]);
    }
    return value;
}

static Val index_of(Selector *s, const IrValue *index)
{
    return word_extend(&s->builder, numbers_of(s, index).at[0], MIN_OF(index->type->bits, 32),
                       false);
}

/* With a scalar index, an instruction can reach into a run of VGPRs. NULL if that would not pay. */
static MInst *put_indexed(Selector *s, MKind kind, const IrType *type, Vals vector, Val index)
{
    enum { LEAST_INDEXED = 5, MOST_INDEXED = 32, OTHER_VGPRS = 20 };
    if (is_vector(index) || vector.count != type->count || vector.count < LEAST_INDEXED ||
        vector.count > MOST_INDEXED || vector.count + OTHER_VGPRS > s->machine->vgpr_budget ||
        s->in_whole_wave)
        return NULL;
    Builder *b = &s->builder;
    MInst *inst = new_pseudo(s->machine, kind);
    inst->src[0] = copy_vals(s->machine, as_numbers(b, vector));
    if (low_bits(32 - known_zeros(b, index)) >= vector.count)
        index = word_pick(b, IR_ULT, index, constant(vector.count - 1));
    inst->src[1] = one_part(s, index);
    inst->dst[0] = new_temps(s->machine, VAL_VGPR, kind == M_WRITE_INDEXED ? vector.count : 1);
    return put_inst(b, inst);
}

static Vals extract_element(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    const IrType *type = inst->operands[0]->type;
    Vals vector = value_of(s, inst->operands[0]);
    uint64_t known;
    if (ir_constant_bits(inst->operands[1], &known))
        return member_in(type, vector, known < type->count ? known : 0);
    Val index = index_of(s, inst->operands[1]);
    const MInst *read =
        int_is_scalar(vector) ? NULL : put_indexed(s, M_READ_INDEXED, type, vector, index);
    if (read)
        return read->dst[0];
    /* Each bit of the index halves the candidates. */
    vector = copy_vals(s->machine, vector);
    for (uint32_t step = 1; step < type->count; step *= 2) {
        Val upper = condition_compare(b, IR_NE, single(word_and(b, index, constant(step))),
                                      single(constant(0)));
        for (uint32_t i = 0; i + step < type->count; i += 2 * step) {
            Vals lower = member_in(type, vector, i);
            overwrite(lower, choose_all(b, upper, member_in(type, vector, i + step), lower));
        }
    }
    return member_in(type, vector, 0);
}

/* A value with one user, in the same block, can be changed in place: a chain stays linear. */
static Vals changeable_operand(Selector *s, const IrInst *inst)
{
    const IrValue *operand = inst->operands[0];
    bool own = !s->in_whole_wave && operand->kind == IR_VALUE_INST && operand->op == inst->op &&
               sole_user(s, operand) == inst && operand->parent == inst->parent;
    return own ? value_of(s, operand) : copy_vals(s->machine, value_of(s, operand));
}

static Vals insert_element(Selector *s, const IrInst *inst)
{
    Vals vector = changeable_operand(s, inst), element = value_of(s, inst->operands[1]);
    uint64_t index;
    if (ir_constant_bits(inst->operands[2], &index)) {
        if (index < inst->type->count)
            overwrite(member_in(inst->type, vector, index), element);
        return vector;
    }
    Builder *b = &s->builder;
    Val place = index_of(s, inst->operands[2]);
    element = as_numbers(b, element);
    MInst *write = int_is_scalar(vector) && int_is_scalar(element)
                       ? NULL
                       : put_indexed(s, M_WRITE_INDEXED, inst->type, vector, place);
    if (write) {
        write->src[2] = element;
        write->flags |= M_TIED;
        return copy_vals(s->machine, write->dst[0]);
    }
    for (uint32_t i = 0; i < inst->type->count; i++) {
        Vals old = member_in(inst->type, vector, i);
        Val here = condition_compare(b, IR_EQ, single(place), single(constant(i)));
        overwrite(old, choose_all(b, here, element, old));
    }
    return vector;
}

static Vals shuffle(Selector *s, const IrInst *inst)
{
    const IrType *type = inst->operands[0]->type;
    Vals sources[] = {value_of(s, inst->operands[0]), value_of(s, inst->operands[1])};
    Vals result = int_constant(&s->builder, 0, dwords_in(inst->type));
    for (uint32_t i = 0; i < inst->index_count; i++) {
        uint32_t index = (uint32_t)inst->indices[i];
        if (inst->indices[i] >= 0)
            overwrite(member_in(inst->type, result, i),
                      member_in(type, sources[index >= type->count], index % type->count));
    }
    return result;
}

static Vals bit_cast(Selector *s, const IrInst *inst)
{
    const IrType *from = inst->operands[0]->type, *to = inst->type;
    Vals value = value_of(s, inst->operands[0]);
    if (ir_length(from) == ir_length(to))
        return value;
    Vals packed = pack_bits(&s->builder, value, ir_scalar(from)->bits, ir_length(from));
    return unpack_bits(&s->builder, packed, ir_scalar(to)->bits, ir_length(to));
}

Vals select_rearrangement(Selector *s, const IrInst *inst)
{
    switch (inst->op) {
    case IR_EXTRACTELEMENT: return extract_element(s, inst);
    case IR_INSERTELEMENT: return insert_element(s, inst);
    case IR_SHUFFLEVECTOR: return shuffle(s, inst);
    case IR_BITCAST: return bit_cast(s, inst);
    case IR_EXTRACTVALUE: return nested_member(inst, value_of(s, inst->operands[0]));
    case IR_INSERTVALUE: {
        Vals whole = changeable_operand(s, inst);
        overwrite(nested_member(inst, whole), value_of(s, inst->operands[1]));
        return whole;
    }
    default: return value_of(s, inst->operands[0]);
    }
}
