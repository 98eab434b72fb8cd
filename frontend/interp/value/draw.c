/* Picks one result from a set. The ends of a set are the likeliest to lie outside another. */
#include "core/random.h"
#include "frontend/interp/value/value.h"

static int64_t draw_rank(int64_t low, int64_t high, Random *random)
{
    if (random_chance(random, 70))
        return random_chance(random, 50) ? low : high;
    return (int64_t)((uint64_t)low + random_below(random, (uint64_t)high - (uint64_t)low + 1));
}

static uint64_t draw_bits(uint64_t bits, uint64_t free, Random *random)
{
    const uint64_t patterns[] = {0, UINT64_MAX, 1, random_bits(random), random_bits(random)};
    return (bits & ~free) | (RANDOM_PICK(random, patterns) & free);
}

/* A finite neighbour, which agrees in at least half of its fraction. */
static uint64_t draw_near(Format format, uint64_t bits, Random *random)
{
    uint64_t step = UINT64_C(1) << random_below(random, format_fraction_bits(format) / 2);
    return format_magnitude(format, bits) < format_infinity(format) ? bits ^ step : bits;
}

uint64_t choices_draw(const Choices *choices, uint64_t bits, uint64_t random)
{
    Random *state = &(Random){random};
    Format format = choices->format;
    if (choices->as_bits)
        return format ? draw_near(format, bits, state)
                      : draw_bits(bits, choices->free & low_bits(choices->width), state);
    if (choices->as_range && choices->low <= choices->high)
        return format_of_rank(format, draw_rank(choices->low, choices->high, state));
    uint64_t drawn = choices->members[random_below(state, choices->count)];
    if (!format || !format_is_nan(format, drawn) || (choices->nans & NAN_QUIET) != NAN_QUIET)
        return drawn;
    return format_infinity(format) | format_quiet_bit(format) |
           (random_bits(state) & format_sign(format));
}

Value value_draw(Value value, unsigned width, uint64_t random)
{
    if (value_is_exact(value) || value_has_poison(value) || value_is(value, ALLOW_ADDRESS))
        return value;
    Choices choices;
    choices_begin(&choices, width, FORMAT_NONE);
    choices_add_value(&choices, value);
    return EXACT(choices_draw(&choices, value.bits, random));
}
