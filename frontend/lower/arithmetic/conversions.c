/* Conversions to and from floats, each rounded once. */
#include "frontend/lower/arithmetic/floats.h"

enum { F32_QUIET_BIT = 0x400000, BF16_BELOW_HALF = 0x7fff };

static Pair convert_with(Builder *b, Opcode op, Pair x)
{
    return alu_pair(b, op, x, NO_PAIR, NO_PAIR);
}

/* A chip without f16 arithmetic converts halves with their denormals, whatever MODE says. */
static Pair flushed_if_needed(Builder *b, IrDenormal mode, Pair half)
{
    enum { HALF_SIGN = 0x8000, HALF_EXPONENT = 0x7c00 };
    if (mode == IR_DENORMAL_IEEE || mode == IR_DENORMAL_DYNAMIC ||
        has_float_op(b, IR_TYPE_HALF, F_ADD))
        return half;
    Val exponent = word_and(b, half.lo, constant(HALF_EXPONENT));
    Val tiny = condition_compare(b, IR_EQ, single(exponent), single(constant(0)));
    return single(choose(b, tiny, word_and(b, half.lo, constant(HALF_SIGN)), half.lo));
}

Pair float_widen(Builder *b, FloatKind from, Pair x)
{
    if (x.lo.kind == VAL_NONE || from == IR_TYPE_FLOAT)
        return x;
    if (from == IR_TYPE_HALF)
        return convert_with(b, OP_v_cvt_f32_f16, flushed_if_needed(b, b->f16_denormals.input, x));
    return single(word_shl(b, x.lo, constant(16)));
}

Pair float_narrow(Builder *b, FloatKind to, Pair x)
{
    if (to == IR_TYPE_FLOAT)
        return x;
    if (to == IR_TYPE_HALF)
        return flushed_if_needed(b, b->f16_denormals.output, convert_with(b, OP_v_cvt_f16_f32, x));
    Val bias = word_add(b, word_field(b, x.lo, 16, 1, false), constant(BF16_BELOW_HALF));
    Val rounded = word_add(b, x.lo, bias), quiet = word_or(b, x.lo, constant(F32_QUIET_BIT));
    Val is_nan = float_compare(b, IR_TYPE_FLOAT, IR_FCMP_UNO, x, x);
    return single(word_lshr(b, choose(b, is_nan, quiet, rounded), constant(16)));
}

/* An inexact result gets an odd last bit, so that rounding it again does no harm. */
static Pair round_to_odd(Builder *b, Pair x)
{
    const FloatKind wide = IR_TYPE_DOUBLE;
    Pair nearest = convert_with(b, OP_v_cvt_f32_f64, x);
    Pair back = convert_with(b, OP_v_cvt_f64_f32, nearest);
    Pair size = float_abs(b, wide, x);
    Val too_large = float_compare(b, wide, IR_FCMP_OLT, size, float_abs(b, wide, back));
    Val inward = word_sub(b, nearest.lo, choose(b, too_large, constant(1), constant(0)));
    Val inexact = float_compare(b, wide, IR_FCMP_ONE, x, back);
    return single(word_or(b, inward, choose(b, inexact, constant(1), constant(0))));
}

Pair float_convert(Builder *b, FloatKind from, FloatKind to, Pair x)
{
    if (from == to)
        return x;
    if (from == IR_TYPE_DOUBLE)
        x = to == IR_TYPE_FLOAT ? convert_with(b, OP_v_cvt_f32_f64, x) : round_to_odd(b, x);
    else
        x = float_widen(b, from, x);
    return to == IR_TYPE_DOUBLE ? convert_with(b, OP_v_cvt_f64_f32, x) : float_narrow(b, to, x);
}

Pair float_to_int(Builder *b, FloatKind from, Pair x, uint32_t dwords, bool is_signed)
{
    const FloatKind wide = IR_TYPE_DOUBLE;
    Opcode from_double = is_signed ? OP_v_cvt_i32_f64 : OP_v_cvt_u32_f64;
    if (dwords == 1 && from == wide)
        return convert_with(b, from_double, x);
    if (dwords == 1 || from == IR_TYPE_HALF) {
        Opcode op = is_signed ? OP_v_cvt_i32_f32 : OP_v_cvt_u32_f32;
        Pair low = convert_with(b, op, float_widen(b, from, x));
        return pair_of(int_extend(b, vals_of(b->function, low), 32, dwords, is_signed));
    }
    Pair whole = float_convert(b, from, wide, float_unary(b, from, F_TRUNC, x));
    Pair high = float_unary(b, wide, F_FLOOR, float_ldexp(b, wide, whole, constant(-32u)));
    Pair low = float_op(b, wide, F_FMA, high, float_constant(wide, -0x1p32), whole);
    Val low_dword = convert_with(b, OP_v_cvt_u32_f64, low).lo;
    return (Pair){low_dword, convert_with(b, from_double, high).lo};
}

/* The narrowest type from which `to` can be reached with one rounding in all. */
static FloatKind working_kind(FloatKind to)
{
    /* What a float cannot hold exactly is too large for a half anyway. */
    return to == IR_TYPE_HALF || to == IR_TYPE_FLOAT ? IR_TYPE_FLOAT : IR_TYPE_DOUBLE;
}

static Pair from_dword(Builder *b, FloatKind kind, Val x, bool is_signed)
{
    static const Opcode ops[2][2] = {{OP_v_cvt_f32_u32, OP_v_cvt_f32_i32},
                                     {OP_v_cvt_f64_u32, OP_v_cvt_f64_i32}};
    return convert_with(b, ops[kind == IR_TYPE_DOUBLE][is_signed], single(x));
}

Pair float_from_int(Builder *b, FloatKind to, Vals x, bool is_signed)
{
    FloatKind kind = working_kind(to);
    if (x.count == 1 || equals(x.at[1], 0))
        return float_convert(b, kind, to, from_dword(b, kind, x.at[0], is_signed && x.count == 1));
    if (to == IR_TYPE_DOUBLE) {
        Pair high = float_ldexp(b, to, from_dword(b, to, x.at[1], is_signed), constant(32));
        return float_binary(b, to, F_ADD, high, from_dword(b, to, x.at[0], false));
    }
    /* The top 32 significant bits, the last of which also stands for all those below. */
    Vals size = is_signed ? int_abs(b, x, 64) : x;
    Val shift = int_count_zeros(b, (Vals){&size.at[1], 1}, 32, true, true);
    Vals normal = int_shift(b, IR_SHL, size, shift, 64);
    Val top = word_or(b, normal.at[1], word_pick(b, IR_ULT, normal.at[0], constant(1)));
    Pair scaled = from_dword(b, kind, top, false);
    scaled = float_ldexp(b, kind, scaled, word_sub(b, constant(32), shift));
    if (is_signed)
        scaled = float_copysign(b, kind, scaled, (Pair){x.at[1], x.at[1]});
    return float_convert(b, kind, to, scaled);
}
