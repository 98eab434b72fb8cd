#include "frontend/lower/arithmetic/floats.h"

#include <math.h>
#include <string.h>

enum {
    F16_SIGN = 0x8000,
    F16_INFINITY = 0x7c00,
    F32_INFINITY = 0x7f800000,
    F16_TO_F32_SHIFT = 13,
    F64_MANTISSA_BITS = 52,
    F64_EXPONENT_BITS = 11,
    F64_BIAS = 1023,
};

#define NONE OP_COUNT
#define ALL(name)                                               \
    {                                                           \
        OP_v_##name##_f16, OP_v_##name##_f32, OP_v_##name##_f64 \
    }
#define NO_F64(name)                               \
    {                                              \
        OP_v_##name##_f16, OP_v_##name##_f32, NONE \
    }

static const Opcode opcodes[F_OP_COUNT][3] = {
    [F_ADD] = ALL(add),
    [F_SUB] = NO_F64(sub),
    [F_MUL] = ALL(mul),
    [F_FMA] = ALL(fma),
    [F_MIN] = ALL(min),
    [F_MAX] = ALL(max),
    [F_MED3] = NO_F64(med3),
    [F_TRUNC] = ALL(trunc),
    [F_FLOOR] = ALL(floor),
    [F_CEIL] = ALL(ceil),
    [F_RINT] = ALL(rndne),
    [F_FRACT] = ALL(fract),
    [F_RCP] = ALL(rcp),
    [F_RSQ] = ALL(rsq),
    [F_SQRT] = ALL(sqrt),
    [F_EXP2] = NO_F64(exp),
    [F_LOG2] = NO_F64(log),
    [F_SIN] = NO_F64(sin),
    [F_COS] = NO_F64(cos),
    [F_MANTISSA] = ALL(frexp_mant),
    [F_DIV_FIXUP] = ALL(div_fixup),
};

static unsigned bits_of(FloatKind kind)
{
    return is_narrow(kind) ? 16 : kind == IR_TYPE_FLOAT ? 32 : 64;
}

static Opcode opcode_for(const Builder *b, FloatKind kind, FloatOp op)
{
    Opcode opcode = kind == IR_TYPE_BFLOAT ? NONE : opcodes[op][bits_of(kind) / 32];
    if (opcode == OP_v_fma_f16 && !isa_available(b->target, opcode))
        opcode = OP_v_fma_legacy_f16;
    if (opcode == OP_v_div_fixup_f16 && !isa_available(b->target, opcode))
        opcode = OP_v_div_fixup_legacy_f16;
    return opcode != NONE && isa_available(b->target, opcode) ? opcode : NONE;
}

bool has_float_op(const Builder *b, FloatKind kind, FloatOp op)
{
    return opcode_for(b, kind, op) != NONE;
}

/* A half is a normal number, a zero, an infinity or the plain NaN. */
Pair float_constant(FloatKind kind, double exact)
{
    uint64_t wide;
    uint32_t bits;
    float narrow = (float)exact;
    memcpy(&wide, &exact, sizeof wide);
    memcpy(&bits, &narrow, sizeof bits);
    if (kind == IR_TYPE_HALF) {
        uint32_t rebias = (127 - 15) << 10, magnitude = (bits & ~SIGN_BIT) >> F16_TO_F32_SHIFT;
        magnitude = isfinite(exact) ? (magnitude ? magnitude - rebias : 0) : magnitude % F16_SIGN;
        return single(constant((bits >> 16 & F16_SIGN) | magnitude));
    }
    return kind == IR_TYPE_DOUBLE ? constant_pair(wide)
                                  : single(constant(kind == IR_TYPE_FLOAT ? bits : bits >> 16));
}

static uint32_t sign_of(FloatKind kind)
{
    return is_narrow(kind) ? F16_SIGN : SIGN_BIT;
}

static Val *signed_dword(FloatKind kind, Pair *x)
{
    return kind == IR_TYPE_DOUBLE ? &x->hi : &x->lo;
}

Pair float_neg(Builder *b, FloatKind kind, Pair x)
{
    *signed_dword(kind, &x) = word_xor(b, *signed_dword(kind, &x), constant(sign_of(kind)));
    return x;
}

Pair float_abs(Builder *b, FloatKind kind, Pair x)
{
    *signed_dword(kind, &x) = word_and(b, *signed_dword(kind, &x), constant(sign_of(kind) - 1));
    return x;
}

Pair float_copysign(Builder *b, FloatKind kind, Pair magnitude, Pair sign)
{
    Val *top = signed_dword(kind, &magnitude);
    *top = word_blend(b, sign_of(kind) - 1, *top, *signed_dword(kind, &sign));
    return magnitude;
}

static Pair truncate_by_masking(Builder *b, Pair x)
{
    Val field = word_field(b, x.hi, F64_MANTISSA_BITS - 32, F64_EXPONENT_BITS, false);
    Val exponent = word_sub(b, field, constant(F64_BIAS));
    Val kept = word_pick(b, IR_ULT, exponent, constant(F64_MANTISSA_BITS));
    Vals mask = int_shift(b, IR_ASHR, int_constant(b, ~low_bits(F64_MANTISSA_BITS), 2), kept, 64);
    Pair whole = pair_of(int_logic(b, IR_AND, vals_of(b->function, x), mask));
    Val below_one = condition_compare(b, IR_SLT, single(exponent), single(constant(0)));
    Pair zero = {constant(0), word_and(b, x.hi, constant(SIGN_BIT))};
    return choose_pair(b, below_one, zero, whole);
}

/* gfx6 has no instructions that round a double. */
static Pair round_double(Builder *b, FloatOp op, Pair x)
{
    const FloatKind kind = IR_TYPE_DOUBLE;
    if (op == F_RINT) {
        Pair magic = float_constant(kind, 0x1p52), size = float_abs(b, kind, x);
        Pair rounded =
            float_binary(b, kind, F_SUB, float_binary(b, kind, F_ADD, size, magic), magic);
        Val small = float_compare(b, kind, IR_FCMP_OLT, size, magic);
        return choose_pair(b, small, float_copysign(b, kind, rounded, x), x);
    }
    Pair whole = truncate_by_masking(b, x);
    if (op == F_TRUNC)
        return whole;
    Val beyond = float_compare(b, kind, op == F_FLOOR ? IR_FCMP_OLT : IR_FCMP_OGT, x, whole);
    Pair stepped =
        float_binary(b, kind, F_ADD, whole, float_constant(kind, op == F_FLOOR ? -1 : 1));
    return choose_pair(b, beyond, stepped, whole);
}

/* A double holds the exact product of two narrow values; its sum then rounds harmlessly, unless the
 * addend is far smaller, and so can only break a tie. Rounding to odd keeps that case right. */
static Pair narrow_fma(Builder *b, FloatKind kind, Pair x, Pair y, Pair z)
{
    const FloatKind wide = IR_TYPE_DOUBLE;
    x = float_convert(b, kind, wide, x);
    y = float_convert(b, kind, wide, y);
    z = float_convert(b, kind, wide, z);
    Pair sum = float_op(b, wide, F_FMA, x, y, z);
    if (kind == IR_TYPE_BFLOAT) {
        Pair lost = float_binary(b, wide, F_SUB, z,
                                 float_op(b, wide, F_FMA, float_neg(b, wide, x), y, sum));
        Val inexact = float_compare(b, wide, IR_FCMP_ONE, lost, float_constant(wide, 0));
        Val even = condition_not(b, sum.lo);
        Val inward = word_ashr(b, word_xor(b, lost.hi, sum.hi), constant(31));
        Vals step = vals_of(b->function, (Pair){word_or(b, inward, constant(1)), inward});
        Pair odd = pair_of(int_add(b, vals_of(b->function, sum), step));
        sum = choose_pair(b, condition_logic(b, IR_AND, inexact, even), odd, sum);
    }
    return float_convert(b, wide, kind, sum);
}

/* A fraction stays below 1, which rounding it to the narrow type could reach. */
static Pair narrow_fract(Builder *b, FloatKind kind, Pair x)
{
    Pair most = float_constant(IR_TYPE_FLOAT, kind == IR_TYPE_HALF ? 1 - 0x1p-11 : 1 - 0x1p-8);
    Pair wide = float_unary(b, IR_TYPE_FLOAT, F_FRACT, float_widen(b, kind, x));
    Val too_near = float_compare(b, IR_TYPE_FLOAT, IR_FCMP_OGT, wide, most);
    return float_narrow(b, kind, choose_pair(b, too_near, most, wide));
}

Pair float_op(Builder *b, FloatKind kind, FloatOp op, Pair x, Pair y, Pair z)
{
    Opcode opcode = opcode_for(b, kind, op);
    if (op == F_MANTISSA && opcode != NONE && target_has(b->target, FEATURE_FREXP_BUG)) {
        Val infinite = float_class(b, kind, x, constant(IR_FP_PINF | IR_FP_NINF));
        return choose_pair(b, infinite, x, alu_pair(b, opcode, x, NO_PAIR, NO_PAIR));
    }
    if (opcode != NONE)
        return alu_pair(b, opcode, x, y, z);
    if (is_narrow(kind) && op == F_FMA)
        return narrow_fma(b, kind, x, y, z);
    if (is_narrow(kind) && op == F_FRACT)
        return narrow_fract(b, kind, x);
    if (is_narrow(kind)) {
        x = float_widen(b, kind, x);
        y = float_widen(b, kind, y);
        return float_narrow(b, kind, float_op(b, IR_TYPE_FLOAT, op, x, y, float_widen(b, kind, z)));
    }
    if (op == F_SUB)
        return float_binary(b, kind, F_ADD, x, float_neg(b, kind, y));
    if (op >= F_TRUNC && op <= F_RINT)
        return round_double(b, op, x);
    machine_fail(b->function, LOWER_UNSUPPORTED, b->loc, "%s on a double",
                 isa_rows[opcodes[op][1]].name);
    return x;
}

Pair float_unary(Builder *b, FloatKind kind, FloatOp op, Pair x)
{
    return float_op(b, kind, op, x, NO_PAIR, NO_PAIR);
}

Pair float_binary(Builder *b, FloatKind kind, FloatOp op, Pair x, Pair y)
{
    return float_op(b, kind, op, x, y, NO_PAIR);
}

bool flushes_f32(const Builder *b)
{
    return b->f32_denormals.input == IR_DENORMAL_PRESERVE_SIGN &&
           b->f32_denormals.output == IR_DENORMAL_PRESERVE_SIGN;
}

bool has_unfused_mad(const Builder *b, FloatKind kind)
{
    return kind == IR_TYPE_FLOAT && flushes_f32(b) && isa_available(b->target, OP_v_mad_f32);
}

Pair float_mul_add(Builder *b, FloatKind kind, Pair x, Pair y, Pair z)
{
    if (has_unfused_mad(b, kind))
        return alu_pair(b, OP_v_mad_f32, x, y, z);
    if (kind == IR_TYPE_FLOAT ? target_has(b->target, FEATURE_FAST_FMA32)
                              : has_float_op(b, kind, F_FMA))
        return float_op(b, kind, F_FMA, x, y, z);
    return float_binary(b, kind, F_ADD, float_binary(b, kind, F_MUL, x, y), z);
}

Pair float_canonical(Builder *b, FloatKind kind, Pair x)
{
    return float_binary(b, kind, F_MUL, float_constant(kind, 1), x);
}

Pair float_quiet(Builder *b, FloatKind kind, Pair x)
{
    const MInst *def = def_of(b->function, *signed_dword(kind, &x));
    OperandType type = kind == IR_TYPE_DOUBLE  ? TYPE_F64
                       : kind == IR_TYPE_FLOAT ? TYPE_F32
                                               : TYPE_F16;
    bool computed = def && is_valu(def) && def->inst.dst[0].type == type &&
                    kind != IR_TYPE_BFLOAT && same_val(def->dst[0].at[0], x.lo);
    Val top = *signed_dword(kind, &x);
    Pair infinity = float_constant(kind, INFINITY);
    uint32_t exponent = signed_dword(kind, &infinity)->number;
    bool finite = is_constant(top) && (top.number & exponent) != exponent;
    return computed || finite ? x : float_canonical(b, kind, x);
}

Pair float_round(Builder *b, FloatKind kind, Pair x)
{
    Pair whole = float_unary(b, kind, F_TRUNC, x);
    Pair fraction = float_abs(b, kind, float_binary(b, kind, F_SUB, x, whole));
    Val away = float_compare(b, kind, IR_FCMP_OGE, fraction, float_constant(kind, 0.5));
    Pair step = choose_pair(b, away, float_constant(kind, 1), float_constant(kind, 0));
    return float_binary(b, kind, F_ADD, whole, float_copysign(b, kind, step, x));
}

Val float_compare(Builder *b, FloatKind kind, IrPredicate predicate, Pair x, Pair y)
{
    if (predicate == IR_FCMP_FALSE || predicate == IR_FCMP_TRUE)
        return constant(predicate == IR_FCMP_TRUE);
    if (!has_float_op(b, kind, F_ADD)) {
        x = float_widen(b, kind, x);
        return float_compare(b, IR_TYPE_FLOAT, predicate, x, float_widen(b, kind, y));
    }
    Opcode op = vector_compare_op(predicate, bits_of(kind));
    return condition_of_mask(b, alu_pair(b, op, x, y, NO_PAIR));
}

/* A conversion would change the class of subnormals and of signalling NaNs. */
static Val float_of_same_class(Builder *b, Val half)
{
    Val magnitude = word_extend(b, half, 15, false);
    Val special = condition_compare(b, IR_UGE, single(magnitude), single(constant(F16_INFINITY)));
    Val top = choose(b, special, constant(F32_INFINITY), constant(0));
    Val bits = word_or(b, word_shl(b, magnitude, constant(F16_TO_F32_SHIFT)), top);
    return word_blend(b, ~SIGN_BIT, bits, word_shl(b, half, constant(16)));
}

Val float_class(Builder *b, FloatKind kind, Pair x, Val classes)
{
    static const Opcode ops[] = ALL(cmp_class);
    if (!has_float_op(b, kind, F_ADD)) {
        x = kind == IR_TYPE_HALF ? single(float_of_same_class(b, x.lo)) : float_widen(b, kind, x);
        kind = IR_TYPE_FLOAT;
    }
    return condition_of_mask(b, alu_pair(b, ops[bits_of(kind) / 32], x, single(classes), NO_PAIR));
}

Pair float_ldexp(Builder *b, FloatKind kind, Pair x, Val exponent)
{
    if (is_narrow(kind)) {
        /* Wide enough that the scaling is exact wherever the result is not zero or infinite. */
        FloatKind wide = kind == IR_TYPE_HALF ? IR_TYPE_FLOAT : IR_TYPE_DOUBLE;
        return float_convert(b, wide, kind,
                             float_ldexp(b, wide, float_convert(b, kind, wide, x), exponent));
    }
    return alu_pair(b, kind == IR_TYPE_FLOAT ? OP_v_ldexp_f32 : OP_v_ldexp_f64, x, single(exponent),
                    NO_PAIR);
}

Val float_exponent(Builder *b, FloatKind kind, Pair x)
{
    if (is_narrow(kind))
        return float_exponent(b, IR_TYPE_FLOAT, float_widen(b, kind, x));
    Opcode op = kind == IR_TYPE_FLOAT ? OP_v_frexp_exp_i32_f32 : OP_v_frexp_exp_i32_f64;
    Val exponent = alu_pair(b, op, x, NO_PAIR, NO_PAIR).lo;
    if (!target_has(b->target, FEATURE_FREXP_BUG))
        return exponent;
    Val special = constant(IR_FP_SNAN | IR_FP_QNAN | IR_FP_PINF | IR_FP_NINF);
    return choose(b, float_class(b, kind, x, special), constant(0), exponent);
}
