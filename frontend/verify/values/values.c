#include "frontend/verify/values/values.h"

#include <math.h>

enum { CORNER_COUNT = 5, TAME_LIMIT = 8, FACTORS_TRIED = 200, USUAL_ALIGNMENT = 16 };

typedef struct {
    unsigned exponent_bits, fraction_bits;
} Layout;

static const Layout layouts[] = {
    [NUMBER_HALF] = {5, 10},
    [NUMBER_BFLOAT] = {8, 7},
    [NUMBER_FLOAT] = {8, 23},
    [NUMBER_DOUBLE] = {11, 52},
};

typedef struct {
    Sampler *sampler;
    Random *random;
    const Dictionary *dictionary;
} Draw;

unsigned number_bits(NumberKind kind)
{
    return 1 + layouts[kind].exponent_bits + layouts[kind].fraction_bits;
}

static int exponent_bias(NumberKind kind)
{
    return (int)low_bits(layouts[kind].exponent_bits - 1);
}

static uint64_t sign_bit(NumberKind kind)
{
    return UINT64_C(1) << (number_bits(kind) - 1);
}

static uint64_t infinity_bits(NumberKind kind)
{
    return low_bits(layouts[kind].exponent_bits) << layouts[kind].fraction_bits;
}

static uint64_t quiet_nan_bits(NumberKind kind)
{
    return infinity_bits(kind) | UINT64_C(1) << (layouts[kind].fraction_bits - 1);
}

double number_to_double(NumberKind kind, uint64_t bits)
{
    unsigned width = layouts[kind].fraction_bits;
    uint64_t magnitude = bits & (sign_bit(kind) - 1), fraction = magnitude & low_bits(width);
    int exponent = (int)(magnitude >> width);
    double value = fraction ? NAN : INFINITY;
    if (magnitude < infinity_bits(kind))
        value = ldexp((double)(fraction | (uint64_t)(exponent != 0) << width),
                      MAX_OF(exponent, 1) - exponent_bias(kind) - (int)width);
    return bits & sign_bit(kind) ? -value : value;
}

uint64_t number_from_double(NumberKind kind, double value)
{
    uint64_t sign = signbit(value) ? sign_bit(kind) : 0;
    int bias = exponent_bias(kind), width = (int)layouts[kind].fraction_bits;
    if (isnan(value))
        return quiet_nan_bits(kind);
    if (value == 0)
        return sign;
    if (isinf(value) || ilogb(value) > bias)
        return sign | infinity_bits(kind);
    int exponent = MAX_OF(ilogb(value), 1 - bias);
    uint64_t significand = (uint64_t)ldexp(fabs(value), width - exponent);
    return sign | (((uint64_t)(exponent + bias - 1) << width) + significand);
}

static uint64_t below(const Draw *draw, uint64_t limit)
{
    return random_below(draw->random, limit);
}

static bool chance(const Draw *draw, unsigned percent)
{
    return random_chance(draw->random, percent);
}

/* Mostly 0, else one or two to either side. */
static uint64_t nudge(const Draw *draw)
{
    static const int steps[] = {0, 0, 0, 0, 1, -1, 1, -1, 2, -2};
    return (uint64_t)RANDOM_PICK(draw->random, steps);
}

/* The first rounds are the rows of an orthogonal array, in which any two nearby columns hold every
 * pair of corners. */
static unsigned next_corner(const Draw *draw)
{
    uint32_t round = draw->sampler->round;
    if (round >= CORNER_COUNT * CORNER_COUNT)
        return (unsigned)below(draw, CORNER_COUNT);
    return (round + round / CORNER_COUNT * draw->sampler->drawn) % CORNER_COUNT;
}

static uint64_t earlier_value(const Draw *draw)
{
    const Sampler *sampler = draw->sampler;
    if (chance(draw, 50))
        return sampler->earlier[(sampler->drawn - 1) % REMEMBERED_VALUES];
    return sampler->earlier[below(draw, MIN_OF(sampler->drawn, REMEMBERED_VALUES))];
}

/* A width at which hardware or legalisation changes its method, or any other. */
static unsigned notable_width(const Draw *draw, unsigned bits)
{
    static const unsigned widths[] = {7, 8, 15, 16, 23, 24, 24, 25, 31, 32, 32, 33, 48, 53, 63, 64};
    unsigned width = RANDOM_PICK(draw->random, widths);
    return width <= bits && chance(draw, 75) ? width : 1 + (unsigned)below(draw, bits);
}

static uint64_t integer_corner(unsigned corner, unsigned bits)
{
    const uint64_t corners[CORNER_COUNT] = {0, 1, UINT64_MAX, ~low_bits(bits - 1),
                                            low_bits(bits - 1)};
    return corners[corner];
}

static uint64_t integer_boundary(const Draw *draw, unsigned bits)
{
    uint64_t power = low_bits(notable_width(draw, bits)) + chance(draw, 50);
    return (chance(draw, 30) ? -power : power) + nudge(draw);
}

static uint64_t integer_bytes(const Draw *draw)
{
    static const uint8_t bytes[] = {0x00, 0x00, 0x01, 0x7f, 0x80, 0x80, 0xfe, 0xff, 0xff};
    uint64_t value = 0;
    for (unsigned i = 0; i < sizeof value; i++)
        value =
            value << 8 | (chance(draw, 80) ? RANDOM_PICK(draw->random, bytes) : below(draw, 256));
    return value;
}

static uint64_t integer_unrelated(const Draw *draw, unsigned bits)
{
    uint64_t noise = random_bits(draw->random);
    unsigned width = notable_width(draw, bits);
    switch (below(draw, 12)) {
    case 0: return integer_corner((unsigned)below(draw, CORNER_COUNT), bits);
    case 1:
    case 2: return integer_boundary(draw, bits);
    case 3: return chance(draw, 75) ? below(draw, 17) : -below(draw, 17);
    case 4: return below(draw, 2 * bits + 2);
    case 5: return integer_bytes(draw);
    case 6: return noise & low_bits(width);
    case 7: return noise | ~low_bits(width - 1);
    case 8: /* close below a power of two */
        return low_bits(width) - (noise & low_bits((unsigned)below(draw, width)));
    case 9: /* a tie when rounded or shifted */
        return ((noise | 1) << below(draw, bits) & low_bits(width)) + nudge(draw);
    case 10: /* halves that carry */
        return integer_boundary(draw, (bits + 1) / 2) << bits / 2 |
               (integer_boundary(draw, (bits + 1) / 2) & low_bits(bits / 2));
    default: return noise;
    }
}

static uint64_t integer_constant(const Draw *draw, unsigned bits)
{
    const Dictionary *dictionary = draw->dictionary;
    if (!dictionary->integers.count)
        return integer_boundary(draw, bits);
    uint64_t constant = dictionary->integers.items[below(draw, dictionary->integers.count)];
    switch (below(draw, 10)) {
    case 0: return -constant + nudge(draw);
    case 1: return (UINT64_C(1) << constant % bits) + nudge(draw);
    case 2: /* a multiple, where a quotient steps */
        return constant *
                   ((random_bits(draw->random) & low_bits(bits)) / (constant ? constant : 1)) +
               nudge(draw);
    case 3: return constant + dictionary->integers.items[below(draw, dictionary->integers.count)];
    case 4:
        return integer_corner((unsigned)below(draw, CORNER_COUNT), bits) - constant + nudge(draw);
    default: return constant + nudge(draw);
    }
}

/* A number that divides `multiple`, so that a quotient is just at a step. */
static uint64_t divisor_of(const Draw *draw, uint64_t multiple)
{
    for (uint64_t factor = 2 + below(draw, FACTORS_TRIED); factor > 1; factor--)
        if (multiple % factor == 0)
            return chance(draw, 50) ? factor : multiple / factor;
    return multiple;
}

static uint64_t integer_related(const Draw *draw, unsigned bits)
{
    uint64_t other = earlier_value(draw) & low_bits(bits);
    uint64_t factor = 1 + (random_bits(draw->random) & low_bits(notable_width(draw, bits) - 1));
    switch (below(draw, 10)) {
    case 0: return -other + nudge(draw);
    case 1: return other ^ UINT64_C(1) << (notable_width(draw, bits) - 1);
    case 2: return other * factor + nudge(draw);
    case 3: return other / factor + nudge(draw);
    case 4: /* a sum at a boundary */ return integer_boundary(draw, bits) - other;
    case 5: /* a product at a boundary */
        return low_bits(notable_width(draw, bits)) / (other ? other : 1) + nudge(draw);
    case 6: return other + nudge(draw);
    case 7: return divisor_of(draw, other + nudge(draw));
    default: return other;
    }
}

/* Random bytes from `least` on, of which `span` are possible, with any of the `free` bits set. */
static uint64_t bytes_within(const Draw *draw, unsigned least, unsigned span, unsigned free)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < sizeof value; i++)
        value = value << 8 | (least + below(draw, span)) | (random_bits(draw->random) & free);
    return value;
}

static uint64_t draw_integer(const Draw *draw, Distribution distribution, unsigned bits)
{
    switch (distribution) {
    case DISTRIBUTION_TAME: return 1 + below(draw, bits > 4 ? TAME_LIMIT : 2);
    case DISTRIBUTION_CORNERS: return integer_corner(next_corner(draw), bits);
    case DISTRIBUTION_CONSTANTS: return integer_constant(draw, bits);
    case DISTRIBUTION_RELATED: return integer_related(draw, bits);
    case DISTRIBUTION_RANDOM: return random_bits(draw->random);
    case DISTRIBUTION_MODERATE:
    case DISTRIBUTION_FEW_DIGITS: /* the top byte of a number near 1, in any format */
        return bytes_within(draw, 0x3c, 8, 0x80);
    default: return integer_unrelated(draw, bits);
    }
}

static uint64_t any_sign(const Draw *draw, NumberKind kind, uint64_t bits)
{
    return chance(draw, 40) ? bits ^ sign_bit(kind) : bits;
}

/* Random digits, from 2^-`range` to 2^`range`. */
static uint64_t float_within(const Draw *draw, NumberKind kind, unsigned range)
{
    range = MIN_OF(range, (unsigned)exponent_bias(kind));
    unsigned width = layouts[kind].fraction_bits;
    uint64_t exponent = (unsigned)exponent_bias(kind) - range + below(draw, 2 * range + 1);
    return exponent << width | (random_bits(draw->random) & low_bits(width));
}

static uint64_t float_corner(const Draw *draw, NumberKind kind)
{
    const uint64_t corners[CORNER_COUNT] = {
        0, sign_bit(kind), any_sign(draw, kind, number_from_double(kind, 1)),
        any_sign(draw, kind, infinity_bits(kind)), quiet_nan_bits(kind)};
    return corners[next_corner(draw)];
}

static uint64_t float_magnitude(const Draw *draw, NumberKind kind)
{
    /* Where rounding, conversions to integers, and narrower formats have their edges. */
    static const double edges[] = {
        0.25,    0.5,     1,       1.5,     2,       2.5,     127,      128,      255,
        256,     32767,   32768,   65504,   65520,   65535,   65536,    0x1p10,   0x1p11,
        0x1p23,  0x1p24,  0x1p31,  0x1p32,  0x1p52,  0x1p53,  0x1p63,   0x1p64,   0x1p96,
        0x1p126, 0x1p127, 0x1p128, 0x1p-14, 0x1p-24, 0x1p-25, 0x1p-126, 0x1p-149, 0x1p-150,
    };
    unsigned width = layouts[kind].fraction_bits;
    uint64_t noise = random_bits(draw->random), normal = UINT64_C(1) << width;
    const uint64_t specials[] = {0,
                                 0,
                                 1,
                                 normal - 1,
                                 normal,
                                 noise % normal,
                                 infinity_bits(kind) - 1,
                                 infinity_bits(kind),
                                 quiet_nan_bits(kind),
                                 infinity_bits(kind) | noise % normal};
    unsigned dropped = (unsigned)below(draw, width);
    switch (below(draw, 10)) {
    case 0:
    case 1: return RANDOM_PICK(draw->random, specials);
    case 2:
    case 3: return number_from_double(kind, RANDOM_PICK(draw->random, edges)) + nudge(draw);
    case 4: return number_from_double(kind, (double)below(draw, 33) / (chance(draw, 50) ? 1 : 4));
    case 5: /* a tie in some narrower format */
        return ((float_within(draw, kind, 30) >> dropped | 1) << dropped) + nudge(draw);
    case 6: return float_within(draw, kind, 66);
    case 7: return noise;
    default: return float_within(draw, kind, 4);
    }
}

static uint64_t float_constant(const Draw *draw, NumberKind kind)
{
    const Dictionary *dictionary = draw->dictionary;
    if (!dictionary->reals.count)
        return any_sign(draw, kind, float_magnitude(draw, kind));
    uint64_t bits =
        number_from_double(kind, dictionary->reals.items[below(draw, dictionary->reals.count)]);
    return (chance(draw, 25) ? bits ^ sign_bit(kind) : bits) + nudge(draw);
}

static uint64_t draw_float(const Draw *draw, Distribution distribution, NumberKind kind)
{
    switch (distribution) {
    case DISTRIBUTION_TAME: return number_from_double(kind, (double)(1 + below(draw, TAME_LIMIT)));
    case DISTRIBUTION_CORNERS: return float_corner(draw, kind);
    case DISTRIBUTION_CONSTANTS: return float_constant(draw, kind);
    case DISTRIBUTION_RELATED: return any_sign(draw, kind, earlier_value(draw) + nudge(draw));
    case DISTRIBUTION_RANDOM: return any_sign(draw, kind, float_within(draw, kind, 8));
    case DISTRIBUTION_MODERATE: return any_sign(draw, kind, float_within(draw, kind, 2));
    case DISTRIBUTION_FEW_DIGITS:
        return any_sign(draw, kind, number_from_double(kind, (double)below(draw, 32) / 8));
    default: return any_sign(draw, kind, float_magnitude(draw, kind));
    }
}

/* A sampler's distribution is a leaning: some of its values stray from it. */
static Distribution distribution_of_value(const Draw *draw)
{
    Distribution distribution = draw->sampler->distribution;
    if (distribution == DISTRIBUTION_MIXED && chance(draw, 25))
        distribution = chance(draw, 50) ? DISTRIBUTION_CONSTANTS : DISTRIBUTION_RELATED;
    else if ((distribution == DISTRIBUTION_CONSTANTS || distribution == DISTRIBUTION_RELATED) &&
             chance(draw, 25))
        distribution = DISTRIBUTION_MIXED;
    return distribution == DISTRIBUTION_RELATED && !draw->sampler->drawn ? DISTRIBUTION_MIXED
                                                                         : distribution;
}

/* Large, and just below a multiple of most small numbers: an estimated quotient rounds up there. */
static uint64_t hard_dividend(const Draw *draw, unsigned bits)
{
    enum { SMOOTH = 3 * 3 * 5 * 7 * 11 * 13, FLOAT_DIGITS = 24 };
    unsigned width =
        (bits > FLOAT_DIGITS && chance(draw, 25) ? FLOAT_DIGITS : bits) - chance(draw, 25);
    uint64_t large = low_bits(width) - (random_bits(draw->random) & low_bits(width - 2));
    uint64_t value = large - large % SMOOTH - chance(draw, 80);
    return chance(draw, 20) ? -value : value;
}

static uint64_t draw_for_role(const Draw *draw, Distribution distribution, const View *view)
{
    if (view->role == ROLE_SCALES &&
        (distribution == DISTRIBUTION_TAME || distribution >= DISTRIBUTION_MODERATE))
        return bytes_within(draw, (unsigned)exponent_bias(NUMBER_FLOAT) - 2, 5, 0);
    if (view->role == ROLE_COUNT && draw->sampler->aligned)
        return below(draw, 4) * USUAL_ALIGNMENT;
    if (view->role == ROLE_COUNT && distribution != DISTRIBUTION_TAME && chance(draw, 92))
        return chance(draw, 90) ? below(draw, chance(draw, 75) ? 9 : 70) : -below(draw, 5);
    if (view->role == ROLE_AMOUNT && distribution == DISTRIBUTION_TAME)
        return below(draw, MIN_OF(view->limit, TAME_LIMIT));
    if (view->role == ROLE_AMOUNT && chance(draw, 85)) {
        const uint64_t ends[] = {0, 1, view->limit / 2, view->limit - 1u, view->limit};
        return chance(draw, 50) ? RANDOM_PICK(draw->random, ends) : below(draw, view->limit);
    }
    if (view->role == ROLE_DIVIDEND && distribution > DISTRIBUTION_CORNERS && view->bits > 16 &&
        chance(draw, 25))
        return hard_dividend(draw, view->bits);
    if (view->role == ROLE_DIVISOR && distribution != DISTRIBUTION_CORNERS && chance(draw, 30))
        return (1 + below(draw, chance(draw, 50) ? 16 : 256)) * (chance(draw, 75) ? 1 : UINT64_MAX);
    uint64_t value = draw_integer(draw, distribution, view->bits);
    return view->role == ROLE_DIVISOR && !(value & low_bits(view->bits)) ? 3 : value;
}

static uint64_t draw_field(const Draw *draw, const View *view)
{
    Distribution distribution = distribution_of_value(draw);
    uint64_t value = view->kind == NUMBER_INTEGER ? draw_for_role(draw, distribution, view)
                                                  : draw_float(draw, distribution, view->kind);
    value &= low_bits(view->bits);
    draw->sampler->earlier[draw->sampler->drawn++ % REMEMBERED_VALUES] = value;
    return value;
}

static uint64_t draw_part(const Draw *draw, const View *view)
{
    Sampler *sampler = draw->sampler;
    unsigned position = view->position;
    if (position == NEXT_POSITION)
        position = sampler->unspent ? (unsigned)__builtin_ctzll(sampler->unspent) : 0;
    uint64_t mask = low_bits(view->bits) << position;
    if (!(sampler->unspent & mask)) {
        View whole = *view;
        whole.bits = view->whole;
        sampler->whole = draw_field(draw, &whole);
        sampler->unspent = low_bits(view->whole);
    }
    sampler->unspent &= ~mask;
    return (sampler->whole & mask) >> position;
}

static uint64_t paint(const Draw *draw, uint64_t value, unsigned bits, const View *view)
{
    for (unsigned shift = view->shift; shift + view->bits <= bits; shift += view->bits) {
        uint64_t field = view->whole ? draw_part(draw, view) : draw_field(draw, view);
        value = (value & ~(low_bits(view->bits) << shift)) | field << shift;
        if (!view->repeats)
            break;
    }
    return value;
}

/* Paints the views from a random one on, each over bits that no earlier one took. A view with a
 * role goes first as a rule, or the function would mostly be undefined. */
static uint64_t draw_through(const Draw *draw, unsigned bits, const Views *views)
{
    bool tame = draw->sampler->distribution == DISTRIBUTION_TAME;
    uint64_t value = tame || chance(draw, 25) ? 0 : random_bits(draw->random), taken = 0;
    size_t first = below(draw, views->count);
    for (int roles_only = tame || chance(draw, 75); roles_only >= 0; roles_only--) {
        for (size_t i = 0; i < views->count; i++) {
            const View *view = &views->items[(first + i) % views->count];
            uint64_t mask = low_bits(view->repeats ? bits : view->bits) << view->shift;
            if ((mask & taken) || (roles_only && view->role == ROLE_DATA))
                continue;
            value = paint(draw, value, bits, view);
            taken |= mask;
        }
    }
    return value;
}

uint64_t draw_value(Sampler *sampler, Random *random, const Dictionary *dictionary, NumberKind kind,
                    unsigned bits, const Views *views)
{
    Draw draw = {sampler, random, dictionary};
    bool strict = sampler->distribution == DISTRIBUTION_TAME ||
                  sampler->distribution == DISTRIBUTION_CORNERS ||
                  sampler->distribution >= DISTRIBUTION_MODERATE;
    if (views && views->count && (strict || chance(&draw, 92)))
        return draw_through(&draw, bits, views) & low_bits(bits);
    return draw_field(&draw, &(View){.bits = (uint8_t)bits, .kind = kind});
}

Sampler sampler_choose(Random *random, uint32_t *rounds)
{
    static const Distribution distributions[] = {
        DISTRIBUTION_TAME,      DISTRIBUTION_CORNERS,   DISTRIBUTION_CORNERS, DISTRIBUTION_CORNERS,
        DISTRIBUTION_CONSTANTS, DISTRIBUTION_CONSTANTS, DISTRIBUTION_RELATED, DISTRIBUTION_RELATED,
        DISTRIBUTION_RELATED,   DISTRIBUTION_RANDOM,    DISTRIBUTION_RANDOM,  DISTRIBUTION_MIXED,
        DISTRIBUTION_MIXED,     DISTRIBUTION_MIXED,     DISTRIBUTION_MIXED,   DISTRIBUTION_MIXED,
    };
    Sampler sampler = {.distribution = RANDOM_PICK(random, distributions)};
    if (sampler.distribution == DISTRIBUTION_CORNERS)
        sampler.round = (*rounds)++;
    return sampler;
}
