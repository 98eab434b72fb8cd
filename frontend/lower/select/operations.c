/* Arithmetic, compares and casts, one element at a time. */
#include "frontend/lower/select/selector.h"

const IrType *operand_type(const IrInst *inst, uint32_t index)
{
    return ir_scalar(inst->operands[index]->type);
}

/* An operand made by `op` for this instruction alone, so that the two can be done as one. */
static const IrInst *fusible(const Selector *s, const IrInst *inst, uint32_t index, IrOp op)
{
    const IrValue *operand = inst->operands[index];
    bool fits = operand->kind == IR_VALUE_INST && operand->op == op && s->machine->optimise &&
                operand->parent == inst->parent && sole_user(s, operand);
    return fits ? operand : NULL;
}

/* The element of `value` that is being selected. */
static Vals current_element(Selector *s, const IrValue *value)
{
    return element_in(value->type, value_of(s, value), s->element);
}

static Vals add_integers(Selector *s, const IrInst *inst, const Vals *x)
{
    for (uint32_t i = 0; i < 2 && x[0].count == 2; i++) {
        const IrInst *product = fusible(s, inst, i, IR_MUL);
        if (product)
            return int_mul_add(&s->builder, current_element(s, product->operands[0]),
                               current_element(s, product->operands[1]), x[!i]);
    }
    return int_add(&s->builder, x[0], x[1]);
}

static Vals multiply(Builder *b, Vals x, Vals y, unsigned bits)
{
    if (bits <= 24 && !(int_is_scalar(x) && int_is_scalar(y)))
        return find_alu(b, OP_v_mul_u32_u24, pair_of(y), pair_of(x), NO_PAIR)->dst[0];
    return int_mul_add(b, x, y, (Vals){0});
}

static Vals integer_binary(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    unsigned bits = operand_type(inst, 0)->bits;
    if (bits == 1 && (inst->op == IR_ADD || inst->op == IR_SUB || inst->op == IR_MUL))
        return one_part(
            s, condition_logic(b, inst->op == IR_MUL ? IR_AND : IR_XOR, x[0].at[0], x[1].at[0]));
    switch (inst->op) {
    case IR_ADD: return add_integers(s, inst, x);
    case IR_SUB: return int_sub(b, x[0], x[1]);
    case IR_MUL: return multiply(b, x[0], x[1], bits);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        if (bits == 1)
            return x[0];
        /* Five bits of the amount are read. */
        return int_shift(b, inst->op, x[0], word_extend(b, x[1].at[0], bits < 5 ? bits : 32, false),
                         bits);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return bits == 1 ? one_part(s, condition_logic(b, inst->op, x[0].at[0], x[1].at[0]))
                         : int_logic(b, inst->op, x[0], x[1]);
    default: return (Vals){0};
    }
}

static Pair add_floats(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    FloatKind kind = operand_type(inst, 0)->kind;
    bool subtract = inst->op == IR_FSUB;
    for (uint32_t i = 0; i < 2; i++) {
        const IrInst *product = fusible(s, inst, i, IR_FMUL);
        if (!product ||
            (!(inst->flags & product->flags & IR_CONTRACT) && !has_unfused_mad(b, kind)))
            continue;
        Pair factor = pair_of(current_element(s, product->operands[0]));
        Pair addend = pair_of(x[!i]);
        if (subtract)
            *(i ? &factor : &addend) = float_neg(b, kind, i ? factor : addend);
        return float_mul_add(b, kind, factor, pair_of(current_element(s, product->operands[1])),
                             addend);
    }
    return float_binary(b, kind, subtract ? F_SUB : F_ADD, pair_of(x[0]), pair_of(x[1]));
}

Accuracy accuracy_of(const IrInst *inst)
{
    return (Accuracy){(inst->flags & IR_AFN) != 0, ir_fpmath_ulps(inst)};
}

static Pair float_operation(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    FloatKind kind = operand_type(inst, 0)->kind;
    Pair first = pair_of(x[0]), second = pair_of(x[1]);
    switch (inst->op) {
    case IR_FADD:
    case IR_FSUB: return add_floats(s, inst, x);
    case IR_FMUL: return float_binary(b, kind, F_MUL, first, second);
    case IR_FDIV: return float_divide(b, kind, first, second, accuracy_of(inst));
    case IR_FNEG: return float_neg(b, kind, first);
    case IR_FCMP: return single(float_compare(b, kind, inst->predicate, first, second));
    case IR_FPTRUNC:
    case IR_FPEXT: return float_convert(b, kind, ir_scalar(inst->type)->kind, first);
    default: return NO_PAIR;
    }
}

static Vals resize(Selector *s, Vals x, unsigned from, unsigned to, bool is_signed)
{
    Builder *b = &s->builder;
    if (to <= from)
        return (Vals){x.at, dwords_for(to)};
    if (from == 1) {
        x = one_part(s, choose(b, x.at[0], constant(is_signed ? UINT32_MAX : 1), constant(0)));
        from = 32;
    }
    return int_extend(b, x, from, dwords_for(to), is_signed);
}

Vals to_integer(Selector *s, const IrInst *inst, Pair x, bool is_signed)
{
    uint32_t dwords = dwords_in(ir_scalar(inst->type));
    if (dwords > 2)
        return (Vals){0};
    Pair whole = float_to_int(&s->builder, operand_type(inst, 0)->kind, x, dwords, is_signed);
    /* What follows from a uniform one, a division above all, is then scalar work. */
    if (!ir_is_divergent(&s->divergence, inst) && dwords == 1)
        whole.lo = to_scalar(&s->builder, whole.lo);
    return vals_of(s->machine, whole);
}

static Vals cast(Selector *s, const IrInst *inst, Vals x)
{
    const IrType *from = operand_type(inst, 0), *to = ir_scalar(inst->type);
    switch (inst->op) {
    case IR_FPTOUI:
    case IR_FPTOSI: return to_integer(s, inst, pair_of(x), inst->op == IR_FPTOSI);
    case IR_UITOFP:
    case IR_SITOFP:
        if (x.count > 2)
            return (Vals){0};
        x = resize(s, x, from->bits, 32 * x.count, inst->op == IR_SITOFP);
        return vals_of(s->machine, float_from_int(&s->builder, to->kind, x, inst->op == IR_SITOFP));
    case IR_ADDRSPACECAST: return cast_address_space(s, x, from->space, to->space, true);
    default: return resize(s, x, from->bits, to->bits, inst->op == IR_SEXT);
    }
}

static Vals select_choice(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    Val condition = x[0].at[0];
    if (ir_scalar(inst->type)->bits != 1)
        return choose_all(b, condition, x[1], x[2]);
    Val if_true = x[1].at[0], if_false = x[2].at[0];
    if (equals(if_true, 1))
        return one_part(s, condition_logic(b, IR_OR, condition, if_false));
    if_true = condition_logic(b, IR_AND, condition, if_true);
    if_false = condition_logic(b, IR_AND, condition_not(b, condition), if_false);
    return one_part(s, condition_logic(b, IR_OR, if_true, if_false));
}

Vals select_operation(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    if (inst->op == IR_SELECT)
        return select_choice(s, inst, x);
    if (inst->op == IR_ICMP) {
        Vals first = as_numbers(b, x[0]);
        return one_part(s, int_compare(b, inst->predicate, first, as_numbers(b, x[1]),
                                       operand_type(inst, 0)->bits));
    }
    if (ir_op_class(inst->op) == IR_CLASS_INT_BINARY)
        return integer_binary(s, inst, x);
    if (ir_op_class(inst->op) == IR_CLASS_CAST && inst->op != IR_FPTRUNC && inst->op != IR_FPEXT)
        return cast(s, inst, x[0]);
    return vals_of(s->machine, float_operation(s, inst, x));
}
