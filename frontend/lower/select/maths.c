/* The intrinsics that work on each element by itself. */
#include "frontend/lower/select/selector.h"

static Vals widened_count(Selector *s, Val count, unsigned bits)
{
    return int_extend(&s->builder, one_part(s, count), 32, dwords_for(bits), false);
}

static Vals integer_intrinsic(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    unsigned bits = operand_type(inst, 0)->bits;
    switch (intrinsic) {
    case IN_ABS: return int_abs(b, x[0], bits);
    case IN_SMAX: return int_pick(b, IR_SGT, x[0], x[1], bits);
    case IN_SMIN: return int_pick(b, IR_SLT, x[0], x[1], bits);
    case IN_UMAX: return int_pick(b, IR_UGT, x[0], x[1], bits);
    case IN_UMIN: return int_pick(b, IR_ULT, x[0], x[1], bits);
    case IN_BITREVERSE: return int_reverse_bits(b, x[0], bits);
    case IN_BSWAP: return int_reverse_bytes(b, x[0], bits);
    case IN_CTPOP: return widened_count(s, int_count_ones(b, x[0], bits), bits);
    case IN_CTLZ:
    case IN_CTTZ:
        return widened_count(
            s, int_count_zeros(b, x[0], bits, intrinsic == IN_CTLZ, !equals(x[1].at[0], 1)), bits);
    case IN_FSHL:
    case IN_FSHR: return int_funnel(b, intrinsic == IN_FSHL, x[0], x[1], x[2], bits);
    case IN_PTRMASK: return x[0].count == x[1].count ? int_logic(b, IR_AND, x[0], x[1]) : (Vals){0};
    case IN_AMDGCN_UBFE:
    case IN_AMDGCN_SBFE:
        if (bits != 32 && bits != 64)
            return (Vals){0};
        return int_field(b, x[0], x[1].at[0], x[2].at[0], intrinsic == IN_AMDGCN_SBFE);
    default: return (Vals){0};
    }
}

static Pair float_extreme(Builder *b, const IrInst *inst, FloatOp op, const Vals *x)
{
    FloatKind kind = operand_type(inst, 0)->kind;
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    Pair first = pair_of(x[0]), second = pair_of(x[1]);
    if (inst->flags & IR_NNAN)
        return float_binary(b, kind, op, first, second);
    if (intrinsic == IN_MINIMUM || intrinsic == IN_MAXIMUM) {
        Pair extreme = float_binary(b, kind, op, first, second);
        Val unordered = float_compare(b, kind, IR_FCMP_UNO, first, second);
        return choose_pair(b, unordered, float_constant(kind, __builtin_nan("")), extreme);
    }
    first = float_quiet(b, kind, first);
    return float_binary(b, kind, op, first, float_quiet(b, kind, second));
}

static Val exponent_argument(Selector *s, const IrInst *inst, Vals x)
{
    Builder *b = &s->builder;
    unsigned bits = operand_type(inst, 1)->bits;
    if (bits <= 32)
        return word_extend(b, x.at[0], bits, true);
    x = int_extend(b, x, bits, x.count, true);
    Vals most = int_constant(b, INT32_MAX, x.count);
    x = int_pick(b, IR_SLT, x, most, 32 * x.count);
    return int_pick(b, IR_SGT, x, int_sub(b, int_constant(b, 0, x.count), most), 32 * x.count)
        .at[0];
}

static FloatOp direct_float_op(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_FMA: return F_FMA;
    case IN_FLOOR: return F_FLOOR;
    case IN_CEIL: return F_CEIL;
    case IN_TRUNC: return F_TRUNC;
    case IN_RINT:
    case IN_NEARBYINT:
    case IN_ROUNDEVEN: return F_RINT;
    case IN_AMDGCN_RCP: return F_RCP;
    case IN_AMDGCN_RSQ: return F_RSQ;
    case IN_AMDGCN_SQRT: return F_SQRT;
    case IN_AMDGCN_LOG: return F_LOG2;
    case IN_AMDGCN_EXP2: return F_EXP2;
    case IN_AMDGCN_SIN: return F_SIN;
    case IN_AMDGCN_COS: return F_COS;
    case IN_AMDGCN_FRACT: return F_FRACT;
    case IN_AMDGCN_FREXP_MANT: return F_MANTISSA;
    case IN_AMDGCN_FMED3: return F_MED3;
    case IN_AMDGCN_DIV_FIXUP: return F_DIV_FIXUP;
    default: return F_OP_COUNT;
    }
}

static Pair clamped_rsq(Builder *b, FloatKind kind, Pair x)
{
    Pair most =
        float_constant(kind, kind == IR_TYPE_DOUBLE ? 0x1.fffffffffffffp1023 : 0x1.fffffep127);
    Pair root = float_unary(b, kind, F_RSQ, x);
    Val infinite = float_class(b, kind, root, constant(IR_FP_PINF | IR_FP_NINF));
    return choose_pair(b, infinite, float_copysign(b, kind, most, root), root);
}

/* Zero times anything is +0. */
static Pair legacy_fma(Builder *b, FloatKind kind, Pair x, Pair y, Pair z)
{
    Pair zero = float_constant(kind, 0);
    Val vanishes = condition_logic(b, IR_OR, float_compare(b, kind, IR_FCMP_OEQ, x, zero),
                                   float_compare(b, kind, IR_FCMP_OEQ, y, zero));
    x = choose_pair(b, vanishes, zero, x);
    return float_op(b, kind, F_FMA, x, choose_pair(b, vanishes, zero, y), z);
}

static Pair float_intrinsic(Selector *s, const IrInst *inst, const Vals *x)
{
    Builder *b = &s->builder;
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    FloatKind kind = operand_type(inst, 0)->kind;
    Pair first = pair_of(x[0]), second = pair_of(x[1]), third = pair_of(x[2]);
    if (direct_float_op(intrinsic) != F_OP_COUNT)
        return float_op(b, kind, direct_float_op(intrinsic), first, second, third);
    switch (intrinsic) {
    case IN_FABS: return float_abs(b, kind, first);
    case IN_COPYSIGN: return float_copysign(b, kind, first, second);
    case IN_SQRT: return float_sqrt(b, kind, first, accuracy_of(inst));
    case IN_ROUND: return float_round(b, kind, first);
    case IN_CANONICALIZE: return float_canonical(b, kind, first);
    case IN_FMULADD: return float_mul_add(b, kind, first, second, third);
    case IN_MINNUM:
    case IN_MINIMUM:
    case IN_MINIMUMNUM: return float_extreme(b, inst, F_MIN, x);
    case IN_MAXNUM:
    case IN_MAXIMUM:
    case IN_MAXIMUMNUM: return float_extreme(b, inst, F_MAX, x);
    case IN_LDEXP:
    case IN_AMDGCN_LDEXP: return float_ldexp(b, kind, first, exponent_argument(s, inst, x[1]));
    case IN_IS_FPCLASS:
    case IN_AMDGCN_CLASS: return single(float_class(b, kind, first, second.lo));
    case IN_AMDGCN_FREXP_EXP: return single(float_exponent(b, kind, first));
    case IN_LRINT:
    case IN_LLRINT: return pair_of(to_integer(s, inst, float_unary(b, kind, F_RINT, first), true));
    case IN_LROUND:
    case IN_LLROUND: return pair_of(to_integer(s, inst, float_round(b, kind, first), true));
    case IN_EXP:
    case IN_EXP2:
    case IN_EXP10:
    case IN_LOG:
    case IN_LOG2:
    case IN_LOG10:
    case IN_SIN:
    case IN_COS: return float_function(b, kind, intrinsic, first, accuracy_of(inst));
    case IN_POW: return float_power(b, kind, first, second, accuracy_of(inst));
    case IN_POWI: return float_integer_power(b, kind, first, exponent_argument(s, inst, x[1]));
    case IN_AMDGCN_FMA_LEGACY: return legacy_fma(b, kind, first, second, third);
    case IN_AMDGCN_FDIV_FAST: return float_divide(b, kind, first, second, (Accuracy){false, 2.5f});
    case IN_AMDGCN_RSQ_CLAMP: return is_narrow(kind) ? NO_PAIR : clamped_rsq(b, kind, first);
    case IN_AMDGCN_DIV_FMAS:
        return is_narrow(kind)
                   ? NO_PAIR
                   : float_div_fmas(b, kind, first, second, third, condition_mask(b, x[3].at[0]));
    default: return NO_PAIR;
    }
}

Vals select_plain_intrinsic(Selector *s, const IrInst *inst, const Vals *x)
{
    Vals numbers[MAX_ELEMENT_OPERANDS];
    for (unsigned i = 0; i < MAX_ELEMENT_OPERANDS; i++)
        numbers[i] = as_numbers(&s->builder, x[i]);
    if (!ir_argument_count(inst))
        return (Vals){0};
    return ir_is_float(operand_type(inst, 0))
               ? vals_of(s->machine, float_intrinsic(s, inst, numbers))
               : integer_intrinsic(s, inst, numbers);
}
