/* Rewrites instructions into cheaper or more regular ones. A constant goes on the right. */
#include "frontend/opt/pass.h"

static bool is_power_of_two(uint64_t bits)
{
    return bits && !(bits & (bits - 1));
}

static bool is_non_negative(const IrValue *value)
{
    return opt_significant_bits(value) < opt_width(value);
}

/* Is `value` the operation `op` with a constant on its right? */
static bool has_constant(const IrValue *value, IrOp op, uint64_t *constant)
{
    return value->op == op && ir_constant_bits(value->operands[1], constant);
}

static bool is_not(const IrValue *value)
{
    uint64_t bits;
    return has_constant(value, IR_XOR, &bits) && bits == low_bits(opt_width(value));
}

static IrValue *with(IrBuilder *b, IrOp op, IrValue *value, uint64_t constant)
{
    return opt_with(b, op, value, (int64_t)constant);
}

static IrValue *combine_shift(IrBuilder *b, IrInst *inst, uint64_t by)
{
    IrValue *x = inst->operands[0];
    unsigned width = opt_width(inst);
    uint64_t inner;
    if (by >= width)
        return ir_zero(b->module, inst->type);
    if (has_constant(x, inst->op, &inner) && inner < width) {
        uint64_t total = inst->op == IR_ASHR ? MIN_OF(by + inner, width - 1) : by + inner;
        return total < width ? with(b, inst->op, x->operands[0], total)
                             : ir_zero(b->module, inst->type);
    }
    if (inst->op == IR_LSHR && has_constant(x, IR_SHL, &inner) && inner == by)
        return with(b, IR_AND, x->operands[0], low_bits(width - by));
    if (inst->op == IR_SHL &&
        (has_constant(x, IR_LSHR, &inner) || has_constant(x, IR_ASHR, &inner)) && inner == by)
        return with(b, IR_AND, x->operands[0], ~low_bits(by));
    if (inst->op == IR_ASHR && has_constant(x, IR_SHL, &inner) && inner == by &&
        opt_sign_bits(x->operands[0]) > by)
        return x->operands[0];
    return NULL;
}

static IrValue *combine_with_constant(IrBuilder *b, IrInst *inst, uint64_t constant)
{
    IrValue *x = inst->operands[0];
    uint64_t inner;
    if (ir_is_commutative(inst->op) && has_constant(x, inst->op, &inner)) {
        IrValue *both = ir_binary(b, inst->op, x->operands[1], inst->operands[1]);
        return ir_binary(b, inst->op, x->operands[0], both);
    }
    switch (inst->op) {
    case IR_SUB: return with(b, IR_ADD, x, -constant);
    case IR_MUL:
        if (constant == low_bits(opt_width(inst)))
            return ir_binary(b, IR_SUB, ir_zero(b->module, inst->type), x);
        return is_power_of_two(constant) ? with(b, IR_SHL, x, __builtin_ctzll(constant)) : NULL;
    case IR_UDIV:
        return is_power_of_two(constant) ? with(b, IR_LSHR, x, __builtin_ctzll(constant)) : NULL;
    case IR_UREM: return is_power_of_two(constant) ? with(b, IR_AND, x, constant - 1) : NULL;
    case IR_AND:
        for (unsigned i = 0; i < 2 && (x->op == IR_OR || x->op == IR_XOR); i++)
            if (!(constant & ~opt_known_bits(x->operands[i]).zeros))
                return with(b, IR_AND, x->operands[!i], constant);
        return NULL;
    case IR_XOR:
        if (is_not(inst) && (x->op == IR_ICMP || x->op == IR_FCMP))
            return ir_compare(b, ir_inverse_predicate(x->predicate), x->operands[0],
                              x->operands[1]);
        return NULL;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return combine_shift(b, inst, constant);
    default: return NULL;
    }
}

static IrValue *combine_binary(IrBuilder *b, IrInst *inst)
{
    IrValue *x = inst->operands[0], *y = inst->operands[1];
    uint64_t constant;
    if ((inst->op == IR_SDIV || inst->op == IR_SREM) && is_non_negative(x) && is_non_negative(y))
        return ir_binary(b, inst->op == IR_SDIV ? IR_UDIV : IR_UREM, x, y);
    if (inst->op == IR_ASHR && is_non_negative(x))
        return ir_binary(b, IR_LSHR, x, y);
    if ((inst->op == IR_ADD || inst->op == IR_SUB) && y->op == IR_SUB && ir_is_zero(y->operands[0]))
        return ir_binary(b, inst->op == IR_ADD ? IR_SUB : IR_ADD, x, y->operands[1]);
    return ir_constant_bits(y, &constant) ? combine_with_constant(b, inst, constant) : NULL;
}

static bool is_extension(const IrValue *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT;
}

static bool narrows_for_free(const IrValue *value, const IrType *type)
{
    return value->kind == IR_VALUE_INT || (is_extension(value) && value->operands[0]->type == type);
}

static IrValue *combine_truncation(IrBuilder *b, IrInst *inst)
{
    IrValue *x = inst->operands[0];
    if (is_extension(x) || x->op == IR_TRUNC)
        return ir_resize(b, x->operands[0], inst->type, x->op == IR_SEXT);
    bool keeps_low_bits = x->op == IR_SUB || ir_is_commutative(x->op);
    if (keeps_low_bits && opt_width(inst) == 32 && x->op != IR_MUL &&
        (narrows_for_free(x->operands[0], inst->type) ||
         narrows_for_free(x->operands[1], inst->type)) &&
        x->operands[0]->op != IR_PHI) {
        IrValue *left = ir_cast(b, IR_TRUNC, x->operands[0], inst->type);
        return ir_binary(b, x->op, left, ir_cast(b, IR_TRUNC, x->operands[1], inst->type));
    }
    return NULL;
}

static IrValue *combine_cast(IrBuilder *b, IrInst *inst)
{
    IrValue *x = inst->operands[0];
    switch (inst->op) {
    case IR_TRUNC: return combine_truncation(b, inst);
    case IR_SEXT:
        if (is_extension(x))
            return ir_cast(b, x->op, x->operands[0], inst->type);
        if (!is_non_negative(x))
            return NULL;
        inst->op = IR_ZEXT;
        inst->flags = IR_NNEG;
        return inst;
    case IR_ZEXT:
        if (x->op == IR_TRUNC && x->operands[0]->type == inst->type && opt_width(inst) <= 32)
            return with(b, IR_AND, x->operands[0], low_bits(opt_width(x)));
        return x->op == IR_ZEXT ? ir_cast(b, IR_ZEXT, x->operands[0], inst->type) : NULL;
    case IR_BITCAST:
        return x->op == IR_BITCAST ? ir_cast(b, IR_BITCAST, x->operands[0], inst->type) : NULL;
    default: return NULL;
    }
}

/* Compares in 32 bits what fits in them, and a widened i1 as the i1. */
static IrValue *combine_comparison(IrBuilder *b, IrInst *inst)
{
    IrValue *x = inst->operands[0], *y = inst->operands[1];
    IrPredicate predicate = inst->predicate;
    if (!ir_is_int(ir_scalar(x->type)))
        return NULL;
    if (predicate <= IR_NE && ir_is_zero(y) && is_extension(x) && opt_width(x->operands[0]) == 1)
        return predicate == IR_NE ? x->operands[0] : opt_with(b, IR_XOR, x->operands[0], -1);
    if (opt_width(x) != 64)
        return NULL;
    bool both_unsigned = opt_significant_bits(x) <= 32 && opt_significant_bits(y) <= 32;
    if (!both_unsigned && (opt_sign_bits(x) <= 32 || opt_sign_bits(y) <= 32))
        return NULL;
    if (both_unsigned && predicate >= IR_SGT)
        predicate -= IR_SGT - IR_UGT;
    const IrType *narrow = opt_ints_like(b, x->type, 32);
    IrValue *left = ir_cast(b, IR_TRUNC, x, narrow);
    return ir_compare(b, predicate, left, ir_cast(b, IR_TRUNC, y, narrow));
}

static IrIntrinsic extremum_of(IrPredicate predicate)
{
    switch (predicate) {
    case IR_UGT:
    case IR_UGE: return IN_UMAX;
    case IR_ULT:
    case IR_ULE: return IN_UMIN;
    case IR_SGT:
    case IR_SGE: return IN_SMAX;
    default: return IN_SMIN;
    }
}

static IrValue *combine_select(IrBuilder *b, IrInst *inst)
{
    IrValue *condition = inst->operands[0], *x = inst->operands[1], *y = inst->operands[2];
    if (is_not(condition))
        return ir_select(b, condition->operands[0], y, x);
    if (condition->op != IR_ICMP || condition->predicate <= IR_NE ||
        !ir_is_int(ir_scalar(inst->type)) || opt_width(inst) != 32)
        return NULL;
    if (condition->operands[0] == x && condition->operands[1] == y)
        return opt_call2(b, extremum_of(condition->predicate), x, y);
    if (condition->operands[0] == y && condition->operands[1] == x)
        return opt_call2(b, extremum_of(ir_swapped_predicate(condition->predicate)), x, y);
    return NULL;
}

/* Changes `inst` in place, and returns whether it did. */
static bool turn_round(IrInst *inst)
{
    bool compares = inst->op == IR_ICMP || inst->op == IR_FCMP;
    if (inst->op == IR_BR && inst->operand_count && is_not(inst->operands[0])) {
        IrBlock *taken = inst->blocks[0];
        inst->operands[0] = inst->operands[0]->operands[0];
        inst->blocks[0] = inst->blocks[1];
        inst->blocks[1] = taken;
        return true;
    }
    if ((!compares && !ir_is_commutative(inst->op)) || !ir_is_constant(inst->operands[0]) ||
        ir_is_constant(inst->operands[1]))
        return false;
    IrValue *constant = inst->operands[0];
    inst->operands[0] = inst->operands[1];
    inst->operands[1] = constant;
    if (compares)
        inst->predicate = ir_swapped_predicate(inst->predicate);
    return true;
}

static IrValue *combine(Pass *pass, IrBuilder *b, IrInst *inst)
{
    if (turn_round(inst))
        return inst;
    IrValue *value = opt_simplify_inst(pass, inst);
    if (value || (value = opt_fold_amdgpu(pass, b, inst)))
        return value;
    if (ir_op_class(inst->op) == IR_CLASS_INT_BINARY)
        return combine_binary(b, inst);
    if (ir_op_class(inst->op) == IR_CLASS_CAST)
        return combine_cast(b, inst);
    if (inst->op == IR_ICMP)
        return combine_comparison(b, inst);
    return inst->op == IR_SELECT ? combine_select(b, inst) : NULL;
}

void opt_combine(Pass *pass)
{
    opt_rewrite_each(pass, combine);
}
