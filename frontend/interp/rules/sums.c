#include "frontend/interp/rules/sums.h"

#include "frontend/interp/rules/rule.h"

#include <float.h>
#include <math.h>

enum { MAY_BE_POSITIVE = 1, MAY_BE_NEGATIVE = 2, MAY_BE_ZERO = 4 };

enum {
    MAY_BE_INFINITY = 1 << 0,
    MAY_BE_MINUS_INFINITY = 1 << 1,
    MAY_BE_NAN = 1 << 2,
    NEVER_FINITE = 1 << 3,
    ALWAYS_NAN = 1 << 4,
    IS_OPEN = 1 << 5,
    IS_POISON = 1 << 6,
    MAY_BE_INFINITE = MAY_BE_INFINITY | MAY_BE_MINUS_INFINITY,
};

enum { NO_BIT = 1 << 16 }; /* the lowest bit of zero */

typedef struct {
    double low, high; /* of the finite values */
    unsigned signs, oddities;
} Hull;

static double decoded(const Encoding *encoding, uint64_t bits)
{
    return encoding->minifloat ? minifloat_value(encoding->minifloat, bits)
                               : format_value(encoding->format, bits & ~encoding->ignored);
}

static void include(Hull *hull, double value)
{
    if (isnan(value)) {
        hull->oddities |= MAY_BE_NAN;
        return;
    }
    hull->signs |= value > 0 ? MAY_BE_POSITIVE : value < 0 ? MAY_BE_NEGATIVE : MAY_BE_ZERO;
    if (isinf(value)) {
        hull->oddities |= value > 0 ? MAY_BE_INFINITY : MAY_BE_MINUS_INFINITY;
    } else {
        hull->low = fmin(hull->low, value);
        hull->high = fmax(hull->high, value);
    }
}

/* Some chips flush the denormals of 16 and 32 bits in every mode. */
static void include_bits(Hull *hull, const Encoding *encoding, uint64_t bits)
{
    include(hull, decoded(encoding, bits));
    if (!encoding->minifloat && format_is_denormal(encoding->format, bits))
        include(hull, 0);
}

static bool include_range(Hull *hull, const Encoding *encoding, const Allowed *range)
{
    uint64_t low = format_of_rank(range->format, range->low);
    uint64_t high = format_of_rank(range->format, range->high);
    if (encoding->minifloat || range->format != encoding->format ||
        format_is_infinite(range->format, low) || format_is_infinite(range->format, high))
        return false;
    include_bits(hull, encoding, low);
    include_bits(hull, encoding, high);
    if (range->low < 0 && range->high >= 0)
        include(hull, 0);
    if (range->nans)
        include(hull, NAN);
    return true;
}

static Hull hull_of(const Encoding *encoding, Value value)
{
    Hull hull = {.low = INFINITY, .high = -INFINITY};
    include_bits(&hull, encoding, value.bits);
    if (!value.allowed)
        return hull;
    if (value_has_poison(value)) {
        hull.oddities |= IS_POISON;
    } else if (value_is(value, ALLOW_RANGE)) {
        hull.oddities |= include_range(&hull, encoding, value.allowed) ? 0 : IS_OPEN;
    } else {
        uint64_t members[MAX_MEMBERS];
        unsigned width =
            encoding->minifloat ? encoding->minifloat->width : format_width(encoding->format);
        unsigned count = value_members(value, width, encoding->format, members);
        for (unsigned i = 0; i < count; i++)
            include_bits(&hull, encoding, members[i]);
        hull.oddities |= count ? 0 : IS_OPEN;
    }
    return hull;
}

static int lowest_bit_of(double value)
{
    if (value == 0)
        return NO_BIT;
    uint64_t digits = bits_of_double(value) | UINT64_C(1) << (DBL_MANT_DIG - 1);
    return ilogb(value) - (DBL_MANT_DIG - 1) + __builtin_ctzll(digits);
}

Factor factor_of(const Encoding *encoding, Value value)
{
    Hull hull = hull_of(encoding, value);
    Factor factor = {.own = decoded(encoding, value.bits),
                     .lowest_bit = NO_BIT,
                     .signs = (uint8_t)hull.signs,
                     .oddities = (uint8_t)hull.oddities,
                     .taint = (uint8_t)value_taint(value)};
    if (hull.low > hull.high) {
        factor.oddities |= NEVER_FINITE | (hull.signs ? 0 : ALWAYS_NAN);
    } else if (hull.low != 0 || hull.high != 0) {
        factor.centre = (hull.low + hull.high) / 2;
        factor.error = (hull.high - hull.low) / 2;
        factor.size = fmax(fmax(-hull.low, hull.high),
                           encoding->minifloat ? minifloat_smallest_normal(encoding->minifloat)
                                               : format_smallest_normal(encoding->format));
        factor.lowest_bit = lowest_bit_of(factor.centre);
    }
    return factor;
}

void factor_scale(Factor *factor, Value scale)
{
    double power = scale_value(scale.bits);
    factor->own *= power;
    factor->taint |= value_taint(scale);
    if (!value_is_exact(scale)) {
        factor->oddities |= value_has_poison(scale) ? IS_POISON : IS_OPEN;
    } else if (isnan(power)) {
        factor->oddities |= MAY_BE_NAN | NEVER_FINITE | ALWAYS_NAN;
    } else {
        factor->centre *= power;
        factor->error *= power;
        factor->size *= power;
        factor->lowest_bit += ilogb(power);
    }
}

Sum sum_begin(SumRules rules, Value addend)
{
    Factor factor = factor_of(&(Encoding){.format = rules.format}, addend);
    return (Sum){.rules = rules,
                 .own = factor.own,
                 .centre = factor.centre,
                 .error = factor.error,
                 .size = factor.size,
                 .lowest_bit = factor.lowest_bit,
                 .has_addend = factor.size != 0,
                 .oddities = factor.oddities,
                 .taint = factor.taint};
}

/* What the infinities of `a` give when they are multiplied by `b`. */
static unsigned infinite_products(const Factor *a, const Factor *b)
{
    unsigned same = a->oddities & MAY_BE_INFINITE;
    unsigned opposite = (same << 1 | same >> 1) & MAY_BE_INFINITE;
    return (b->signs & MAY_BE_POSITIVE ? same : 0) | (b->signs & MAY_BE_NEGATIVE ? opposite : 0) |
           (b->signs & MAY_BE_ZERO && same ? MAY_BE_NAN : 0);
}

void sum_add_product(Sum *sum, const Factor *a, const Factor *b)
{
    double size = a->size * b->size;
    sum->own += a->own * b->own;
    sum->centre += a->centre * b->centre;
    sum->error += a->error * b->size + b->error * a->size;
    sum->size += size;
    sum->products++;
    sum->nonzero_products += size != 0;
    sum->lowest_bit = MIN_OF(sum->lowest_bit, a->lowest_bit + b->lowest_bit);
    sum->taint |= a->taint | b->taint;
    if (a->oddities | b->oddities)
        sum->oddities |= ((a->oddities | b->oddities) & ~(unsigned)MAY_BE_INFINITE) |
                         infinite_products(a, b) | infinite_products(b, a);
}

void sum_make_open(Sum *sum, Value cause)
{
    sum->oddities |= value_has_poison(cause) ? IS_POISON : IS_OPEN;
    sum->taint |= value_taint(cause);
}

/* A 16-bit sum is narrowed after every second product: a half to nearest, and a bfloat to zero. */
static double narrowing_error(const Sum *sum)
{
    const double growth = 1.125; /* of the partial sums, by these errors themselves */
    double largest_partial = (sum->size + fabs(sum->centre)) / 2 + sum->error;
    return MIN_OF(sum->nonzero_products, sum->products / 2) * growth * largest_partial *
           (sum->rules.format == FORMAT_HALF ? 0x1p-11 : 0x1p-7);
}

static void add_finite_sums(const Sum *sum, Choices *choices)
{
    Format format = sum->rules.format;
    double smallest = format_smallest_normal(format);
    bool may_flush = sum->error != 0 || sum->lowest_bit < ilogb(smallest);
    bool fits =
        !may_flush && sum->size < ldexp(2, sum->lowest_bit + (int)format_fraction_bits(format));
    if (fits && !(sum->rules.is_inexact && sum->nonzero_products)) {
        choices_add(choices, format_round(format, sum->centre, ROUND_NEAREST));
    } else {
        /* On gfx11, a zero beside a product that is not zero adds an error too. */
        unsigned terms = sum->has_addend + sum->nonzero_products * (1 + sum->rules.is_inexact);
        double error = (terms + 1) * (FLT_EPSILON * sum->size + (may_flush ? smallest : 0));
        /* Where the exact sums are halves, rounding to nearest at most doubles an error. */
        if (format != FORMAT_SINGLE)
            error += fits && format == FORMAT_HALF ? error : narrowing_error(sum);
        choices_add_near(choices, sum->centre, sum->error + error);
    }
    if (sum->centre == 0)
        choices_add_range(choices, -1, 0);
}

Value sum_finish(const Sum *sum, ValuePool *pool, bool one_result)
{
    Format format = sum->rules.format;
    uint64_t bits = format_round(format, sum->own, ROUND_NEAREST);
    uint64_t infinity = format_infinity(format);
    unsigned oddities = sum->oddities;
    if (oddities & IS_POISON)
        return (Value){bits, &ALLOWED_POISON};
    bool may_overflow =
        sum->size >= format_value(format, infinity - 1) / 2 && !(oddities & ALWAYS_NAN);
    if (oddities & IS_OPEN || (may_overflow && !one_result))
        return value_with_free_bits(pool, bits, UINT64_MAX, format_width(format), sum->taint);
    if (one_result)
        return EXACT(bits);
    Choices choices;
    choices_begin(&choices, format_width(format), format);
    choices.taint = sum->taint;
    choices_add(&choices, bits);
    if (oddities & MAY_BE_NAN || (oddities & MAY_BE_INFINITE) == MAY_BE_INFINITE)
        choices.nans = NAN_QUIET | NAN_SIGNALLING;
    if (oddities & MAY_BE_INFINITY && !(oddities & ALWAYS_NAN))
        choices_add(&choices, infinity);
    if (oddities & MAY_BE_MINUS_INFINITY && !(oddities & ALWAYS_NAN))
        choices_add(&choices, infinity | format_sign(format));
    if (!(oddities & NEVER_FINITE))
        add_finite_sums(sum, &choices);
    return choices_finish(&choices, pool, bits);
}
