/* Integers and pointers of up to 64 bits. */
#include "core/memory.h"
#include "frontend/interp/rules/rule.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

#define TOP(bits) ((bits) >> ((WIDTH - 1) & 63) & 1)
#define SHIFT (b & 63)
#define ADD_CARRIES TOP((a & b) | ((a | b) & ~r))
#define ADD_OVERFLOWS TOP((a ^ r) & (b ^ r))
#define SUB_BORROWS TOP((~a & b) | (~(a ^ b) & r))
#define SUB_OVERFLOWS TOP((a ^ b) & (a ^ r))
#define WRAP_FLAGS (IR_NUW | IR_NSW)

static inline uint64_t clamp_signed(Wide value, unsigned width)
{
    Wide most = (Wide)low_bits(width - 1);
    return (uint64_t)(value > most ? most : value < -most - 1 ? -most - 1 : value);
}

static inline uint64_t clamp_unsigned(UnsignedWide value, unsigned width)
{
    return (uint64_t)MIN_OF(value, low_bits(width));
}

static inline bool fits_signed(Wide value, unsigned width)
{
    return (int64_t)clamp_signed(value, width) == value;
}

static inline bool fits_unsigned(UnsignedWide value, unsigned width)
{
    return !(value >> width);
}

static inline Wide shifted(int64_t value, uint64_t amount)
{
    return (Wide)value * ((Wide)1 << amount);
}

/* Division by zero and its overflow are undefined, and are caught before these are used. */
static inline uint64_t signed_quotient(int64_t a, int64_t b)
{
    return b == 0 || b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

static inline uint64_t signed_remainder(int64_t a, int64_t b)
{
    return b == 0 || b == -1 ? 0 : (uint64_t)(a % b);
}

static uint64_t reversed(uint64_t bits)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return __builtin_bswap64((bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f));
}

static inline unsigned rotation(uint64_t amount, unsigned width)
{
    return (unsigned)(width & (width - 1) ? amount % width : amount & (width - 1));
}

static inline uint64_t funnel_left(uint64_t high, uint64_t low, unsigned amount, unsigned width)
{
    return high << amount | low >> 1 >> (width - 1 - amount);
}

static inline uint64_t funnel_right(uint64_t high, uint64_t low, unsigned amount, unsigned width)
{
    return low >> amount | high << 1 << (width - 1 - amount);
}

/* A fixed-point product may be rounded either way, and saturates after that. */
static void also_rounded_up(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    const Rule *rule = op->rule;
    unsigned scale = in[2] & 127;
    Wide signed_product = (Wide)sign_extend(in[0], WIDTH) * sign_extend(in[1], WIDTH);
    UnsignedWide product = (UnsignedWide)in[0] * in[1];
    if (!((uint64_t)product & low_bits(scale)))
        return;
    uint64_t above = rule == &RULE_SMUL_FIX_SAT ? clamp_signed((signed_product >> scale) + 1, WIDTH)
                     : rule == &RULE_UMUL_FIX_SAT ? clamp_unsigned((product >> scale) + 1, WIDTH)
                                                  : rule->scalar(op, in[0], in[1], in[2]) + 1;
    choices_add(choices, above & op->mask);
}

/* `number` holds pairs of bounds, as !range does; they follow one another in `detail`. */
static bool outside_ranges(const InterpOp *op, uint64_t value)
{
    const uint64_t *bounds = op->detail;
    for (uint64_t i = 0; i < op->number; i++, bounds += 2)
        if (((value - bounds[0]) & op->mask) < ((bounds[1] - bounds[0]) & op->mask))
            return false;
    return true;
}

static bool offset_wraps(const InterpOp *op, uint64_t base, int64_t index)
{
    Wide offset = (Wide)index * op->number;
    UnsignedWide unsigned_offset = (UnsignedWide)((uint64_t)index & op->mask) * op->number;
    if (HAS_FLAG(IR_NUW) && !fits_unsigned(base + unsigned_offset, op->width))
        return true;
    return HAS_FLAG(IR_NUSW | IR_INBOUNDS) &&
           !(fits_signed(offset, op->width) &&
             fits_unsigned((UnsignedWide)(base + offset), op->width));
}

/* clang-format off */
PARTIAL_RULE(ADD, 2, a + b, (HAS_FLAG(IR_NUW) & ADD_CARRIES) | (HAS_FLAG(IR_NSW) & ADD_OVERFLOWS),
             .poison_flags = WRAP_FLAGS)
PARTIAL_RULE(SUB, 2, a - b, (HAS_FLAG(IR_NUW) & SUB_BORROWS) | (HAS_FLAG(IR_NSW) & SUB_OVERFLOWS),
             .poison_flags = WRAP_FLAGS)
PARTIAL_RULE(MUL, 2, a * b,
             (HAS_FLAG(IR_NUW) && (UnsignedWide)a * b != r) ||
             (HAS_FLAG(IR_NSW) && (Wide)SA * SB != sign_extend(r, WIDTH)), .poison_flags = WRAP_FLAGS)
PARTIAL_RULE(UDIV, 2, b ? a / b : 0, r * b != a, .poison_flags = IR_EXACT)
PARTIAL_RULE(SDIV, 2, signed_quotient(SA, SB), signed_remainder(SA, SB) != 0,
             .poison_flags = IR_EXACT)
RULE(UREM, 2, b ? a % b : 0, .traits = 0)
RULE(SREM, 2, signed_remainder(SA, SB), .traits = 0)

PARTIAL_RULE(SHL, 2, a << SHIFT,
             b >= WIDTH || (HAS_FLAG(IR_NUW) && r >> SHIFT != a) ||
             (HAS_FLAG(IR_NSW) && sign_extend(r, WIDTH) >> SHIFT != SA), .bitwise = FIRST)
PARTIAL_RULE(LSHR, 2, a >> SHIFT, b >= WIDTH || (HAS_FLAG(IR_EXACT) && r << SHIFT != a),
             .bitwise = FIRST)
PARTIAL_RULE(ASHR, 2, SA >> SHIFT, b >= WIDTH || (HAS_FLAG(IR_EXACT) && a >> SHIFT << SHIFT != a),
             .bitwise = FIRST)
RULE(AND, 2, a & b, .bitwise = ALL_OPERANDS)
PARTIAL_RULE(OR, 2, a | b, (a & b) != 0, .bitwise = ALL_OPERANDS, .poison_flags = IR_DISJOINT)
RULE(XOR, 2, a ^ b, .bitwise = ALL_OPERANDS)

PARTIAL_RULE(TRUNC, 1, a,
             (HAS_FLAG(IR_NUW) && r != a) || (HAS_FLAG(IR_NSW) && sign_extend(r, op->width) != SA),
             .bitwise = FIRST, .poison_flags = WRAP_FLAGS)
PARTIAL_RULE(ZEXT, 1, a, TOP(a), .bitwise = FIRST, .poison_flags = IR_NNEG)
RULE(SEXT, 1, SA, .bitwise = FIRST)

#define COMPARISON(name, expression) \
    PARTIAL_RULE(name, 2, expression, TOP(a ^ b), .poison_flags = IR_SAMESIGN)
COMPARISON(EQ, a == b)
COMPARISON(NE, a != b)
COMPARISON(ULT, a < b)
COMPARISON(ULE, a <= b)
COMPARISON(SLT, SA < SB)
COMPARISON(SLE, SA <= SB)

PARTIAL_RULE(ABS, 1, SA < 0 ? -a : a, TOP(r), .poison_flags = OP_EDGE_IS_POISON)
RULE(SMAX, 2, SA > SB ? a : b, .traits = 0)
RULE(SMIN, 2, SA < SB ? a : b, .traits = 0)
RULE(UMAX, 2, a > b ? a : b, .traits = 0)
RULE(UMIN, 2, a < b ? a : b, .traits = 0)
RULE(SCMP, 2, (SA > SB) - (SA < SB), .traits = 0)
RULE(UCMP, 2, (a > b) - (a < b), .traits = 0)
RULE(SADD_SAT, 2, clamp_signed((Wide)SA + SB, WIDTH), .traits = 0)
RULE(UADD_SAT, 2, clamp_unsigned((UnsignedWide)a + b, WIDTH), .traits = 0)
RULE(SSUB_SAT, 2, clamp_signed((Wide)SA - SB, WIDTH), .traits = 0)
RULE(USUB_SAT, 2, a > b ? a - b : 0, .traits = 0)
PARTIAL_RULE(SSHL_SAT, 2, clamp_signed(shifted(SA, SHIFT), WIDTH), b >= WIDTH, .traits = 0)
PARTIAL_RULE(USHL_SAT, 2, clamp_unsigned((UnsignedWide)a << SHIFT, WIDTH), b >= WIDTH, .traits = 0)
RULE(SADD_OVERFLOW, 2, !fits_signed((Wide)SA + SB, WIDTH), .traits = 0)
RULE(UADD_OVERFLOW, 2, !fits_unsigned((UnsignedWide)a + b, WIDTH), .traits = 0)
RULE(SSUB_OVERFLOW, 2, !fits_signed((Wide)SA - SB, WIDTH), .traits = 0)
RULE(SMUL_OVERFLOW, 2, !fits_signed((Wide)SA * SB, WIDTH), .traits = 0)
RULE(UMUL_OVERFLOW, 2, !fits_unsigned((UnsignedWide)a * b, WIDTH), .traits = 0)

#define SIGNED_FIX ((Wide)SA * SB >> (c & 127))
#define UNSIGNED_FIX ((UnsignedWide)a * b >> (c & 127))
PARTIAL_RULE(SMUL_FIX, 3, SIGNED_FIX, !fits_signed(SIGNED_FIX, WIDTH), .also = also_rounded_up)
PARTIAL_RULE(UMUL_FIX, 3, UNSIGNED_FIX, !fits_unsigned(UNSIGNED_FIX, WIDTH),
             .also = also_rounded_up)
RULE(SMUL_FIX_SAT, 3, clamp_signed(SIGNED_FIX, WIDTH), .also = also_rounded_up)
RULE(UMUL_FIX_SAT, 3, clamp_unsigned(UNSIGNED_FIX, WIDTH), .also = also_rounded_up)

RULE(BITREVERSE, 1, reversed(a) >> (64 - WIDTH), .bitwise = FIRST)
RULE(BSWAP, 1, __builtin_bswap64(a) >> (64 - WIDTH), .bitwise = FIRST)
RULE(CTPOP, 1, __builtin_popcountll(a), .traits = 0)
PARTIAL_RULE(CTLZ, 1, a ? __builtin_clzll(a) - (64 - WIDTH) : WIDTH, a == 0,
             .poison_flags = OP_EDGE_IS_POISON)
PARTIAL_RULE(CTTZ, 1, a ? __builtin_ctzll(a) : WIDTH, a == 0, .poison_flags = OP_EDGE_IS_POISON)
RULE(FSHL, 3, funnel_left(a, b, rotation(c, WIDTH), WIDTH), .bitwise = FIRST | SECOND)
RULE(FSHR, 3, funnel_right(a, b, rotation(c, WIDTH), WIDTH), .bitwise = FIRST | SECOND)
PARTIAL_RULE(IN_RANGE, 1, a, outside_ranges(op, a), .bitwise = FIRST)

/* Atomics: `a` is the value in memory. */
RULE(EXCHANGE, 2, b, .bitwise = ALL_OPERANDS)
RULE(COMPARE_EXCHANGE, 3, a == c ? b : a, .traits = 0)
RULE(NAND, 2, ~(a & b), .bitwise = ALL_OPERANDS)
RULE(UINC_WRAP, 2, a >= b ? 0 : a + 1, .traits = 0)
RULE(UDEC_WRAP, 2, a == 0 || a > b ? b : a - 1, .traits = 0)
RULE(USUB_COND, 2, a >= b ? a - b : a, .traits = 0)

/* Pointers. `number` is the stride of an index, or the base of an aperture. */
PARTIAL_RULE(OFFSET, 2, a + (uint64_t)SB * op->number, offset_wraps(op, a, SB),
             .poison_flags = IR_NUW | IR_NUSW | IR_INBOUNDS, .traits = TRAIT_COSTLY_POISON)
RULE(TO_FLAT, 1, a == UINT32_MAX ? 0 : op->number + a, .traits = 0)
RULE(FROM_FLAT, 1, a == 0 ? UINT32_MAX : a, .traits = 0)
RULE(IN_APERTURE, 1, a >> 32 == op->number >> 32, .traits = 0)
/* clang-format on */
