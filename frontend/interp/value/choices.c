/* Builds the smallest description of a set of results that is cheap to keep. */
#include "frontend/interp/value/value.h"

#include <math.h>

enum { MAX_LISTED_RANKS = 16 };

/* A range of floats is not worth comparing with if it is wider than this, both absolutely and
 * relative to its ends. */
static const double WIDEST_RANGE = 0x1p-6;

void choices_begin(Choices *choices, unsigned width, Format format)
{
    choices->width = width;
    choices->format = format;
    choices->count = choices->nans = 0;
    choices->free = 0;
    choices->low = INT64_MAX;
    choices->high = INT64_MIN;
    choices->as_range = choices->as_bits = choices->poison = choices->strict = false;
    choices->taint = 0;
}

static void widen_hull(Choices *choices, int64_t low, int64_t high)
{
    choices->low = MIN_OF(choices->low, low);
    choices->high = MAX_OF(choices->high, high);
}

void choices_add(Choices *choices, uint64_t bits)
{
    for (unsigned i = 0; i < choices->count; i++)
        if (choices->members[i] == bits)
            return;
    Format format = choices->format;
    bool ranked = format && !format_is_nan(format, bits);
    if (ranked)
        widen_hull(choices, format_rank(format, bits), format_rank(format, bits));
    if (choices->count < MAX_MEMBERS) {
        choices->members[choices->count++] = bits;
    } else if (!format) {
        choices->as_bits = true;
        choices->free |= bits ^ choices->members[0];
    } else {
        choices->as_range = true;
        choices->nans |= nan_class(format, bits);
    }
}

void choices_add_range(Choices *choices, int64_t low_rank, int64_t high_rank)
{
    if ((uint64_t)high_rank - (uint64_t)low_rank < MAX_LISTED_RANKS) {
        for (int64_t rank = low_rank; rank <= high_rank; rank++)
            choices_add(choices, format_of_rank(choices->format, rank));
        return;
    }
    choices->as_range = true;
    widen_hull(choices, low_rank, high_rank);
}

void choices_add_anything(Choices *choices)
{
    choices->as_bits = true;
    choices->free = UINT64_MAX;
}

/* Members that were added as plain bits are read as floats from here on. */
static bool adopt_format(Choices *choices, Format format)
{
    if (choices->format)
        return choices->format == format;
    choices->format = format;
    for (unsigned i = 0; i < choices->count; i++)
        if (!format_is_nan(format, choices->members[i]))
            widen_hull(choices, format_rank(format, choices->members[i]),
                       format_rank(format, choices->members[i]));
    return true;
}

void choices_add_value(Choices *choices, Value value)
{
    const Allowed *allowed = value.allowed;
    choices->poison |= value_is(value, ALLOW_POISON);
    choices->taint |= value_taint(value);
    choices_add(choices, value.bits);
    if (!allowed)
        return;
    if ((allowed->nans || allowed->kind == ALLOW_RANGE) && adopt_format(choices, allowed->format)) {
        choices->nans |= allowed->nans;
        if (allowed->kind == ALLOW_RANGE)
            choices_add_range(choices, allowed->low, allowed->high);
        for (unsigned i = 0; i < allowed->count; i++)
            choices_add(choices, allowed->members[i]);
        return;
    }
    uint64_t members[MAX_MEMBERS];
    unsigned count = value_members(value, choices->width, FORMAT_NONE, members);
    for (unsigned i = 0; i < count; i++)
        choices_add(choices, members[i]);
    if (!count) {
        choices->as_bits = true;
        choices->free |= value_free_bits(value, choices->width);
    }
}

static bool range_is_too_wide(const Choices *choices)
{
    double low = format_value(choices->format, format_of_rank(choices->format, choices->low));
    double high = format_value(choices->format, format_of_rank(choices->format, choices->high));
    return low != high && !(high - low <= WIDEST_RANGE * fmax(1, fmin(fabs(low), fabs(high))));
}

Value choices_finish(const Choices *choices, ValuePool *pool, uint64_t bits)
{
    if (choices->poison)
        return (Value){bits, &ALLOWED_POISON};
    Allowed allowed = {.format = choices->format,
                       .nans = (uint8_t)choices->nans,
                       .taint = (uint8_t)choices->taint};
    uint64_t members[MAX_MEMBERS];
    if (choices->as_range && choices->low <= choices->high) {
        if (range_is_too_wide(choices))
            return value_with_free_bits(pool, bits, UINT64_MAX, choices->width, choices->taint);
        allowed.kind = ALLOW_RANGE;
        allowed.low = choices->low;
        allowed.high = choices->high;
        for (unsigned i = 0; i < choices->count; i++)
            allowed.nans |= nan_class(choices->format, choices->members[i]);
    } else {
        allowed.kind = ALLOW_SET;
        allowed.members = members;
        for (unsigned i = 0; i < choices->count; i++)
            if (!choices->nans ||
                !(choices->nans & nan_class(choices->format, choices->members[i])))
                members[allowed.count++] = choices->members[i];
    }
    Value value = {bits, &allowed};
    if (choices->as_bits ||
        (choices->taint & TAINT_UNDEFINED && value_is_open(value, choices->width)))
        return value_with_free_bits(pool, bits,
                                    choices->free | value_free_bits(value, choices->width),
                                    choices->width, choices->taint);
    if (value_is_exact(value))
        return value_with_taint(pool, EXACT(bits), choices->taint);
    return value_new(pool, bits, &allowed);
}

Value value_union(ValuePool *pool, Value first, Value second, unsigned width)
{
    if (first.bits == second.bits && first.allowed == second.allowed)
        return first;
    if (value_is(first, ALLOW_ADDRESS) && value_is(second, ALLOW_ADDRESS) &&
        first.bits == second.bits)
        return first;
    if (value_is(first, ALLOW_PAIR) && value_is(second, ALLOW_PAIR) &&
        first.allowed->split == second.allowed->split) {
        const Value *ours = first.allowed->parts, *theirs = second.allowed->parts;
        unsigned split = first.allowed->split;
        return value_join(pool, value_union(pool, ours[0], theirs[0], split), split,
                          value_union(pool, ours[1], theirs[1], width - split), width - split);
    }
    Choices choices;
    choices_begin(&choices, width, FORMAT_NONE);
    choices_add_value(&choices, first);
    choices_add_value(&choices, second);
    return choices_finish(&choices, pool, first.bits);
}
