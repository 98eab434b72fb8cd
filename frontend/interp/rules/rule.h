/* The meaning of each operation that works lane by lane on up to three scalars. */
#ifndef FRONTEND_INTERP_RULES_RULE_H
#define FRONTEND_INTERP_RULES_RULE_H

#include "frontend/interp/op.h"

enum { FIRST = 1, SECOND = 2, THIRD = 4, ALL_OPERANDS = 7 };

enum {
    TRAIT_MOVES_BITS = 1 << 0,    /* on floats, but neither flushes denormals nor changes NaNs */
    TRAIT_MONOTONE = 1 << 1,      /* between an operand's ends and zero */
    TRAIT_FLUSHES = 1 << 2,       /* may flush float denormals in any mode */
    TRAIT_APPROXIMABLE = 1 << 3,  /* `afn` frees its result */
    TRAIT_REGROUPS = 1 << 4,      /* `reassoc` may merge it with its operands */
    TRAIT_COSTLY_POISON = 1 << 5, /* only a tracked run looks for it */
    TRAIT_OBEYS_MODE = 1 << 6,    /* must take a denormal operand as zero if the mode says so */
    TRAIT_TOLERANT = 1 << 7,      /* `also` adds what compilers give, not what the IR means */
    TRAIT_LIBRARY = 1 << 8,       /* the LangRef leaves it to the C library */
};

enum { LIBRARY_ULPS = 3 };

#define LANE_OPERANDS                                                       \
    const uint64_t *restrict as UNUSED, const uint64_t *restrict bs UNUSED, \
        const uint64_t *restrict cs UNUSED
#define SCALAR_OPERANDS uint64_t a UNUSED, uint64_t b UNUSED, uint64_t c UNUSED

struct Rule {
    unsigned arity;
    unsigned floats;  /* the operands that are floats */
    unsigned bitwise; /* the operands of which each bit of the result depends on one bit */
    unsigned traits;
    float ulps; /* the error allowed without !fpmath */
    uint64_t (*scalar)(const InterpOp *op, SCALAR_OPERANDS);
    void (*lanes)(const InterpOp *op, uint64_t *restrict out, LANE_OPERANDS);
    /* These four may be NULL. */
    double (*real)(const InterpOp *op, double x, double y,
                   double z); /* the result before rounding */
    void (*also)(const InterpOp *op, const uint64_t *in, Choices *choices); /* adds other results */
    bool (*is_poison)(const InterpOp *op, uint64_t r, SCALAR_OPERANDS);
    uint64_t (*poison_lanes)(const InterpOp *op, const uint64_t *rs, LANE_OPERANDS);
    uint32_t poison_flags; /* the flags that make poison possible; 0 if it always is */
};

#define FOR_LANES(lane) _Pragma("GCC unroll 4") for (unsigned lane = 0; lane < WAVE_LANES; lane++)

static inline int64_t sign_extend(uint64_t bits, unsigned width)
{
    uint64_t sign = UINT64_C(1) << ((width - 1) & 63);
    return (int64_t)((bits ^ sign) - sign);
}

/* In the expressions below, `a`, `b` and `c` are the operands and `r` is the result. They are
 * evaluated for inactive lanes too, so they must be safe on any bits. */
#define DEFINE_SCALAR(name, expression)                                                 \
    static inline uint64_t name##_scalar(const InterpOp *op, SCALAR_OPERANDS)           \
    {                                                                                   \
        return (uint64_t)(expression)&op->mask;                                         \
    }                                                                                   \
    static void name##_lanes(const InterpOp *op, uint64_t *restrict out, LANE_OPERANDS) \
    {                                                                                   \
        const InterpOp local = *op;                                                     \
        FOR_LANES(i)                                                                    \
            out[i] = name##_scalar(&local, as[i], bs[i], cs[i]);                        \
    }

#define RULE(name, count, expression, ...) \
    DEFINE_SCALAR(name, expression)        \
    const Rule RULE_##name = {             \
        .arity = count, .scalar = name##_scalar, .lanes = name##_lanes, __VA_ARGS__};

/* `poison` is 0 or 1. */
#define PARTIAL_RULE(name, count, expression, poison, ...)                                     \
    static inline uint64_t name##_test(const InterpOp *op UNUSED, uint64_t r UNUSED,           \
                                       SCALAR_OPERANDS)                                        \
    {                                                                                          \
        return poison;                                                                         \
    }                                                                                          \
    static bool name##_is_poison(const InterpOp *op, uint64_t r, SCALAR_OPERANDS)              \
    {                                                                                          \
        return name##_test(op, r, a, b, c);                                                    \
    }                                                                                          \
    static uint64_t name##_poison_lanes(const InterpOp *op, const uint64_t *rs, LANE_OPERANDS) \
    {                                                                                          \
        uint64_t any = 0, lanes = 0;                                                           \
        FOR_LANES(i)                                                                           \
            any |= name##_test(op, rs[i], as[i], bs[i], cs[i]);                                \
        for (unsigned i = 0; any && i < WAVE_LANES; i++)                                       \
            lanes |= name##_test(op, rs[i], as[i], bs[i], cs[i]) << i;                         \
        return lanes;                                                                          \
    }                                                                                          \
    RULE(name, count, expression, .is_poison = name##_is_poison,                               \
         .poison_lanes = name##_poison_lanes, __VA_ARGS__)

/* `x`, `y` and `z` are the operands as doubles, and the result is rounded to its format. */
#define FLOAT_RULE(name, count, expression, ...)                                                  \
    static inline double name##_real(const InterpOp *op UNUSED, double x UNUSED, double y UNUSED, \
                                     double z UNUSED)                                             \
    {                                                                                             \
        return expression;                                                                        \
    }                                                                                             \
    static uint64_t name##_scalar(const InterpOp *op, SCALAR_OPERANDS)                            \
    {                                                                                             \
        Format from = op->from_format;                                                            \
        double real =                                                                             \
            name##_real(op, format_value(from, a), format_value(from, b), format_value(from, c)); \
        return format_round(op->format, real, ROUND_NEAREST);                                     \
    }                                                                                             \
    static void name##_lanes(const InterpOp *op, uint64_t *restrict out, LANE_OPERANDS)           \
    {                                                                                             \
        if (op->format == FORMAT_SINGLE && op->from_format == FORMAT_SINGLE) {                    \
            for (unsigned i = 0; i < WAVE_LANES; i++)                                             \
                out[i] = bits_of_single((float)name##_real(                                       \
                    op, single_of_bits(as[i]), single_of_bits(bs[i]), single_of_bits(cs[i])));    \
        } else {                                                                                  \
            for (unsigned i = 0; i < WAVE_LANES; i++)                                             \
                out[i] = name##_scalar(op, as[i], bs[i], cs[i]);                                  \
        }                                                                                         \
    }                                                                                             \
    const Rule RULE_##name = {.arity = count,                                                     \
                              .floats = (1 << count) - 1,                                         \
                              .scalar = name##_scalar,                                            \
                              .lanes = name##_lanes,                                              \
                              .real = name##_real,                                                \
                              __VA_ARGS__};

/* For those expressions: the operands as signed integers and as floats. */
#define WIDTH (op->widths[0])
#define SA sign_extend(a, op->widths[0])
#define SB sign_extend(b, op->widths[1])
#define SC sign_extend(c, op->widths[2])
#define FA format_value(op->from_format, a)
#define FB format_value(op->from_format, b)
#define FC format_value(op->from_format, c)
#define HAS_FLAG(flag) ((op->flags & (flag)) != 0)

/* integer.c */
extern const Rule RULE_ADD, RULE_SUB, RULE_MUL, RULE_UDIV, RULE_SDIV, RULE_UREM, RULE_SREM,
    RULE_SHL, RULE_LSHR, RULE_ASHR, RULE_AND, RULE_OR, RULE_XOR, RULE_TRUNC, RULE_ZEXT, RULE_SEXT,
    RULE_EQ, RULE_NE, RULE_ULT, RULE_ULE, RULE_SLT, RULE_SLE, RULE_ABS, RULE_SMAX, RULE_SMIN,
    RULE_UMAX, RULE_UMIN, RULE_SADD_SAT, RULE_UADD_SAT, RULE_SSUB_SAT, RULE_USUB_SAT, RULE_SSHL_SAT,
    RULE_USHL_SAT, RULE_SCMP, RULE_UCMP, RULE_BITREVERSE, RULE_BSWAP, RULE_CTPOP, RULE_CTLZ,
    RULE_CTTZ, RULE_FSHL, RULE_FSHR, RULE_SADD_OVERFLOW, RULE_UADD_OVERFLOW, RULE_SSUB_OVERFLOW,
    RULE_SMUL_OVERFLOW, RULE_UMUL_OVERFLOW, RULE_SMUL_FIX, RULE_UMUL_FIX, RULE_SMUL_FIX_SAT,
    RULE_UMUL_FIX_SAT, RULE_EXCHANGE, RULE_COMPARE_EXCHANGE, RULE_NAND, RULE_UINC_WRAP,
    RULE_UDEC_WRAP, RULE_USUB_COND, RULE_OFFSET, RULE_TO_FLAT, RULE_FROM_FLAT, RULE_IN_APERTURE,
    RULE_IN_RANGE;

/* float.c */
extern const Rule RULE_FADD, RULE_FSUB, RULE_FMUL, RULE_FDIV, RULE_FREM, RULE_FNEG, RULE_FABS,
    RULE_COPYSIGN, RULE_FLOAT_FLAGS, RULE_TESTED_FLOAT, RULE_FLOAT_FENCE, RULE_FCMP, RULE_FPCAST,
    RULE_FPTRUNC_ROUND, RULE_FPTOUI, RULE_FPTOSI, RULE_FPTOUI_SAT, RULE_FPTOSI_SAT, RULE_UITOFP,
    RULE_SITOFP, RULE_LROUND, RULE_LRINT, RULE_SQRT, RULE_FMA, RULE_FMULADD, RULE_FLOOR, RULE_CEIL,
    RULE_FTRUNC, RULE_RINT, RULE_ROUND, RULE_CANONICALIZE, RULE_MINNUM, RULE_MAXNUM, RULE_MINIMUM,
    RULE_MAXIMUM, RULE_MINIMUMNUM, RULE_MAXIMUMNUM, RULE_LDEXP, RULE_FREXP_FRACTION,
    RULE_FREXP_EXPONENT, RULE_MODF_FRACTION, RULE_CLASS, RULE_NOT_CLASS, RULE_EXP, RULE_EXP2,
    RULE_EXP10, RULE_LOG, RULE_LOG2, RULE_LOG10, RULE_SIN, RULE_COS, RULE_TAN, RULE_ASIN, RULE_ACOS,
    RULE_ATAN, RULE_ATAN2, RULE_SINH, RULE_COSH, RULE_TANH, RULE_POW, RULE_POWI;

/* amdgcn.c */
extern const Rule RULE_UBFE, RULE_SBFE, RULE_SFFBH, RULE_MUL_I24, RULE_MUL_U24, RULE_MULHI_I24,
    RULE_MULHI_U24, RULE_ALIGNBYTE, RULE_PERM, RULE_LERP, RULE_SAD_U8, RULE_SAD_HI_U8, RULE_SAD_U16,
    RULE_MSAD_U8, RULE_QSAD, RULE_MQSAD, RULE_DOT, RULE_BITREPLICATE, RULE_QUADMASK, RULE_WQM,
    RULE_MBCNT_LO, RULE_MBCNT_HI, RULE_CLAMP_I16, RULE_CLAMP_U16, RULE_RCP, RULE_RCP_LEGACY,
    RULE_RSQ, RULE_RSQ_CLAMP, RULE_RSQ_LEGACY, RULE_HW_SQRT, RULE_HW_LOG, RULE_HW_LOG_CLAMP,
    RULE_HW_EXP2, RULE_HW_SIN, RULE_HW_COS, RULE_FRACT, RULE_FREXP_MANT, RULE_FREXP_EXP, RULE_FMED3,
    RULE_FMAD_FTZ, RULE_FMUL_LEGACY, RULE_FMA_LEGACY, RULE_FDIV_FAST, RULE_DIV_SCALE,
    RULE_DIV_SCALE_FLAG, RULE_SCALED_FMA, RULE_DIV_FIXUP, RULE_CUBEID, RULE_CUBEMA, RULE_CUBESC,
    RULE_CUBETC, RULE_NORM_I16, RULE_NORM_U16, RULE_PACK_U8, RULE_OFFSET_I4, RULE_BITOP3, RULE_PRNG,
    RULE_SHIFT_TO_I8, RULE_SHIFT_TO_U8, RULE_CLAMP_TO_UNIT, RULE_MATRIX_FMA;

/* minifloats.c */
extern const Rule RULE_FROM_MINIFLOAT, RULE_TO_MINIFLOAT, RULE_TO_MINIFLOAT_STOCHASTIC,
    RULE_FPTRUNC_STOCHASTIC;

/* two_over_pi.c. The rule's `detail` is the bits after the point. */
extern const Rule RULE_TRIG_PREOP;
const bool *two_over_pi_bits(Arena *arena);

/* Adds the results within `error` of `real`. */
void choices_add_near(Choices *choices, double real, double error);
/* A sine or cosine of `radians`, whose exact value is `real`. */
void choices_add_sine(Choices *choices, double radians, double real);
/* Adds the product, rounded and perhaps flushed, plus `z`. */
void choices_add_unfused(Choices *choices, double x, double y, double z, bool may_flush);

/* allow.c */

static inline bool op_zeroes_denormals(const InterpOp *op)
{
    return op->flush_in & FLUSH_IS_CERTAIN && op->rule->traits & TRAIT_OBEYS_MODE;
}

/* What operand `index` counts as in the operation's own result. */
uint64_t op_operand_bits(const InterpOp *op, unsigned index, uint64_t bits);
/* All that `op` may give for these operands. `bits` is its result for their own bits. */
Value rule_allow(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t bits);

typedef struct {
    uint64_t seed;
    uint32_t original_flags; /* the fast-math flags that the program to be refined has too */
} Sampling;

/* One result that `op` is sure to allow; equal operands get the same. It is loose only if an
 * operand is, or if none can be named. */
Value rule_sample(ValuePool *pool, const InterpOp *op, const Value *in, const Sampling *sampling);
uint64_t sampling_random(const Sampling *sampling, const InterpOp *op, uint64_t bits);
/* Adds the results for each value of each operand. */
void rule_add_combinations(const InterpOp *op, const Value *in, Choices *choices);

/* bounds.c: adds what an operation on integers may give when its operands are too many to list. */
void rule_add_bounded(const InterpOp *op, const Value *in, Choices *choices);

/* rewrites.c */

/* Adds the results of merging `op` with its operands, as far as their flags allow. With `sampling`
 * these are sure to be allowed; it returns false if there are more that it cannot name. */
bool rule_add_rewrites(ValuePool *pool, const InterpOp *op, const Value *in, uint64_t bits,
                       const Sampling *sampling, Choices *choices);
/* The result, with what its users need to rewrite it. */
Value rule_note_origin(ValuePool *pool, const InterpOp *op, const Value *in, Value result);

#endif
