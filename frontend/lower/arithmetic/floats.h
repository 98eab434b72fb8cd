/*
 * Floating point, on half, bfloat, float and double. A value is a Pair, with one dword unless it
 * is a double. What the target lacks for a narrow type is done in a wider one.
 */
#ifndef FRONTEND_LOWER_ARITHMETIC_FLOATS_H
#define FRONTEND_LOWER_ARITHMETIC_FLOATS_H

#include "core/enum_order.h"
#include "frontend/lower/arithmetic/builder.h"

typedef IrTypeKind FloatKind;

/* Those that are one instruction where the target has it. */
typedef enum {
    F_ADD,
    F_SUB,
    F_MUL,
    F_FMA,
    F_MIN,
    F_MAX,
    F_MED3,
    F_TRUNC,
    F_FLOOR,
    F_CEIL,
    F_RINT,
    F_FRACT,
    F_RCP,
    F_RSQ,
    F_SQRT,
    F_EXP2,
    F_LOG2,
    F_SIN,
    F_COS,
    F_MANTISSA,
    F_DIV_FIXUP,
    F_OP_COUNT
} FloatOp;
ASSERT_CONSECUTIVE(F_TRUNC, F_FLOOR, F_CEIL, F_RINT);

/* How far a result may be from the correctly rounded one. */
typedef struct {
    bool approximate; /* afn */
    float ulps;       /* !fpmath */
} Accuracy;

static inline bool is_narrow(FloatKind kind)
{
    return kind == IR_TYPE_HALF || kind == IR_TYPE_BFLOAT;
}

/* floats.c */

Pair float_constant(FloatKind kind, double exact);
bool has_float_op(const Builder *b, FloatKind kind, FloatOp op);
Pair float_op(Builder *b, FloatKind kind, FloatOp op, Pair x, Pair y, Pair z);
Pair float_unary(Builder *b, FloatKind kind, FloatOp op, Pair x);
Pair float_binary(Builder *b, FloatKind kind, FloatOp op, Pair x, Pair y);
Pair float_neg(Builder *b, FloatKind kind, Pair x);
Pair float_abs(Builder *b, FloatKind kind, Pair x);
Pair float_copysign(Builder *b, FloatKind kind, Pair magnitude, Pair sign);
bool flushes_f32(const Builder *b); /* surely, and as v_mad_f32 does */
/* Whether one instruction rounds a product and a sum just as two would. */
bool has_unfused_mad(const Builder *b, FloatKind kind);
Pair float_mul_add(Builder *b, FloatKind kind, Pair x, Pair y, Pair z); /* fused or not */
Pair float_canonical(Builder *b, FloatKind kind, Pair x);
Pair float_quiet(Builder *b, FloatKind kind, Pair x); /* the same, unless it cannot signal */
Pair float_round(Builder *b, FloatKind kind, Pair x); /* halves away from zero */
Val float_compare(Builder *b, FloatKind kind, IrPredicate predicate, Pair x, Pair y);
Val float_class(Builder *b, FloatKind kind, Pair x, Val classes);
Pair float_ldexp(Builder *b, FloatKind kind, Pair x, Val exponent);
Val float_exponent(Builder *b, FloatKind kind, Pair x); /* as frexp gives it */

/* conversions.c */

Pair float_convert(Builder *b, FloatKind from, FloatKind to, Pair x);
Pair float_widen(Builder *b, FloatKind from, Pair x); /* to float; NO_PAIR stays */
Pair float_narrow(Builder *b, FloatKind to, Pair x);  /* from float */
Pair float_to_int(Builder *b, FloatKind from, Pair x, uint32_t dwords, bool is_signed);
Pair float_from_int(Builder *b, FloatKind to, Vals x, bool is_signed); /* whole dwords, 1 or 2 */

/* division.c */

Pair float_divide(Builder *b, FloatKind kind, Pair x, Pair y, Accuracy accuracy);
Pair float_div_fmas(Builder *b, FloatKind kind, Pair x, Pair y, Pair z, Pair mask);
Pair float_sqrt(Builder *b, FloatKind kind, Pair x, Accuracy accuracy);

/* functions.c. The first two give NO_PAIR for a double that they cannot compute well enough. */

/* exp, exp2, exp10, log, log2, log10, sin or cos */
Pair float_function(Builder *b, FloatKind kind, IrIntrinsic function, Pair x, Accuracy accuracy);
Pair float_power(Builder *b, FloatKind kind, Pair x, Pair y, Accuracy accuracy);
Pair float_integer_power(Builder *b, FloatKind kind, Pair x, Val exponent);

/* series.c: the exponentials and logarithms of a double; NO_PAIR for any other function. */

Pair double_function(Builder *b, IrIntrinsic function, Pair x);

#endif
