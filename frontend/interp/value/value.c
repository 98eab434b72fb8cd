#include "frontend/interp/value/value.h"

#include <inttypes.h>

enum { POOL_BYTES = 256 << 20, MAX_LISTED_FREE_BITS = 4, MAX_LISTED_RANGE = 32 };

const Allowed ALLOWED_POISON = {.kind = ALLOW_POISON};
const Allowed ALLOWED_UNDEF = {.kind = ALLOW_BITS, .free = UINT64_MAX, .taint = TAINT_UNDEF};
const Allowed ALLOWED_UNDEF_OR_POISON = {
    .kind = ALLOW_BITS, .free = UINT64_MAX, .taint = TAINT_UNDEF | TAINT_POISON};
const Allowed ALLOWED_UNKNOWN = {.kind = ALLOW_BITS, .free = UINT64_MAX, .taint = TAINT_POISON};

/* All the bits of any width, by taint. */
static const Allowed *anything_with(unsigned taint)
{
    static const Allowed fixed = {.kind = ALLOW_BITS, .free = UINT64_MAX};
    static const Allowed *const by_taint[] = {&fixed, &ALLOWED_UNDEF, &ALLOWED_UNKNOWN,
                                              &ALLOWED_UNDEF_OR_POISON};
    return by_taint[taint & TAINT_UNDEFINED];
}

Value value_new(ValuePool *pool, uint64_t bits, const Allowed *allowed)
{
    if (pool->bytes > POOL_BYTES)
        return UNKNOWN(bits);
    Allowed *copy = arena_copy(&pool->arena, allowed, sizeof *allowed);
    size_t member_bytes = allowed->kind == ALLOW_SET ? allowed->count * sizeof(uint64_t) : 0;
    if (member_bytes)
        copy->members = arena_copy(&pool->arena, allowed->members, member_bytes);
    pool->bytes += sizeof *allowed + member_bytes;
    return (Value){bits, copy};
}

Value value_with_free_bits(ValuePool *pool, uint64_t bits, uint64_t free, unsigned width,
                           unsigned taint)
{
    free &= low_bits(width);
    if (!free)
        return EXACT(bits);
    if (free == low_bits(width))
        return (Value){bits, anything_with(taint)};
    return value_new(pool, bits,
                     &(Allowed){.kind = ALLOW_BITS, .free = free, .taint = (uint8_t)taint});
}

bool value_has_poison(Value value)
{
    if (!value_is(value, ALLOW_PAIR))
        return value_is(value, ALLOW_POISON);
    return value_has_poison(value.allowed->parts[0]) || value_has_poison(value.allowed->parts[1]);
}

unsigned value_taint(Value value)
{
    if (value_is(value, ALLOW_PAIR))
        return value_taint(value.allowed->parts[0]) | value_taint(value.allowed->parts[1]);
    /* A pointer that has left its object is not yet marked as poison. */
    if (value_is(value, ALLOW_POISON) || value_is(value, ALLOW_ADDRESS))
        return TAINT_POISON;
    return value.allowed ? value.allowed->taint : 0;
}

bool value_has_undef(Value value)
{
    return value_taint(value) & TAINT_UNDEF;
}

unsigned nan_class(Format format, uint64_t bits)
{
    if (!format_is_nan(format, bits))
        return 0;
    unsigned positive =
        bits & format_quiet_bit(format) ? NAN_QUIET_POSITIVE : NAN_SIGNALLING_POSITIVE;
    return bits & format_sign(format) ? positive << 1 : positive;
}

unsigned nan_examples(Format format, unsigned nans, uint64_t *examples)
{
    unsigned count = 0;
    FOR_EACH_BIT(class, nans)
        examples[count++] = format_infinity(format) | (class & 1 ? format_sign(format) : 0) |
                            (class & 2 ? 1 : format_quiet_bit(format));
    return count;
}

static uint64_t free_bits_of_nans(Value value)
{
    const Allowed *allowed = value.allowed;
    if (!allowed->nans)
        return 0;
    uint64_t examples[4], free = format_quiet_bit(allowed->format) - 1;
    for (unsigned i = nan_examples(allowed->format, allowed->nans, examples); i-- > 0;)
        free |= examples[i] ^ value.bits;
    return free;
}

static uint64_t free_bits_of_range(Value value)
{
    const Allowed *allowed = value.allowed;
    uint64_t low = format_of_rank(allowed->format, allowed->low);
    uint64_t differing = low ^ format_of_rank(allowed->format, allowed->high);
    return (differing ? UINT64_MAX >> __builtin_clzll(differing) : 0) | (low ^ value.bits);
}

uint64_t value_free_bits(Value value, unsigned width)
{
    const Allowed *allowed = value.allowed;
    if (!allowed)
        return 0;
    uint64_t free = 0;
    switch (allowed->kind) {
    case ALLOW_BITS: return allowed->free & low_bits(width);
    case ALLOW_SET:
        for (unsigned i = 0; i < allowed->count; i++)
            free |= allowed->members[i] ^ value.bits;
        return free | free_bits_of_nans(value);
    case ALLOW_RANGE: return free_bits_of_range(value) | free_bits_of_nans(value);
    case ALLOW_PAIR:
        return value_free_bits(allowed->parts[0], allowed->split) |
               value_free_bits(allowed->parts[1], width - allowed->split) << allowed->split;
    default: return low_bits(width);
    }
}

bool value_is_open(Value value, unsigned width)
{
    const Allowed *allowed = value.allowed;
    if (value_is(value, ALLOW_SET))
        return width < 32 && allowed->count >> width;
    if (value_is(value, ALLOW_PAIR))
        return value_is_open(allowed->parts[0], allowed->split) &&
               value_is_open(allowed->parts[1], width - allowed->split);
    return !value_is(value, ALLOW_RANGE) && value_free_bits(value, width) == low_bits(width);
}

bool value_allows(Value value, unsigned width, uint64_t bits)
{
    const Allowed *allowed = value.allowed;
    if (allowed && allowed->nans && allowed->nans & nan_class(allowed->format, bits))
        return true;
    if (value_is(value, ALLOW_SET)) {
        for (unsigned i = 0; i < allowed->count; i++)
            if (allowed->members[i] == bits)
                return true;
        return false;
    }
    if (value_is(value, ALLOW_RANGE)) {
        int64_t rank = format_rank(allowed->format, bits);
        return allowed->low <= rank && rank <= allowed->high;
    }
    if (value_is(value, ALLOW_PAIR))
        return value_allows(allowed->parts[0], allowed->split, bits & low_bits(allowed->split)) &&
               value_allows(allowed->parts[1], width - allowed->split, bits >> allowed->split);
    return !((bits ^ value.bits) & ~value_free_bits(value, width));
}

static unsigned members_of_pair(const Allowed *pair, unsigned width, uint64_t *members)
{
    uint64_t low[MAX_MEMBERS], high[MAX_MEMBERS];
    unsigned lows = value_members(pair->parts[0], pair->split, FORMAT_NONE, low);
    unsigned highs = value_members(pair->parts[1], width - pair->split, FORMAT_NONE, high);
    if (lows * highs > MAX_MEMBERS)
        return 0;
    for (unsigned i = 0; i < lows * highs; i++)
        members[i] = low[i % lows] | high[i / lows] << pair->split;
    return lows * highs;
}

unsigned value_members(Value value, unsigned width, Format format, uint64_t members[MAX_MEMBERS])
{
    const Allowed *allowed = value.allowed;
    unsigned count = 0;
    if (value_is(value, ALLOW_PAIR))
        return members_of_pair(allowed, width, members);
    if (!value_is(value, ALLOW_SET) && !value_is(value, ALLOW_RANGE)) {
        uint64_t free = value_free_bits(value, width), subset = 0;
        if (__builtin_popcountll(free) > MAX_LISTED_FREE_BITS)
            return 0;
        do
            members[count++] = (value.bits & ~free) | subset;
        while ((subset = (subset - free) & free));
        return count;
    }
    if (allowed->nans && allowed->format != format)
        return 0;
    count = allowed->nans ? nan_examples(format, allowed->nans, members) : 0;
    if (allowed->kind == ALLOW_SET) {
        if (count + allowed->count > MAX_MEMBERS)
            return 0;
        for (unsigned i = 0; i < allowed->count; i++)
            members[count++] = allowed->members[i];
        return count;
    }
    if ((uint64_t)allowed->high - (uint64_t)allowed->low >= MAX_LISTED_RANGE)
        return 0;
    for (int64_t rank = allowed->low; rank <= allowed->high; rank++)
        members[count++] = format_of_rank(allowed->format, rank);
    return count;
}

static Value slice_pair(ValuePool *pool, const Allowed *pair, unsigned width, unsigned first,
                        unsigned count)
{
    unsigned split = pair->split;
    if (first + count <= split)
        return value_slice(pool, pair->parts[0], split, first, count);
    if (first >= split)
        return value_slice(pool, pair->parts[1], width - split, first - split, count);
    unsigned low_count = split - first, high_count = count - low_count;
    return value_join(pool, value_slice(pool, pair->parts[0], split, first, low_count), low_count,
                      value_slice(pool, pair->parts[1], width - split, 0, high_count), high_count);
}

Value value_slice(ValuePool *pool, Value value, unsigned width, unsigned first, unsigned count)
{
    uint64_t bits = value.bits >> first & low_bits(count);
    if (count == width || !value.allowed || value_is(value, ALLOW_POISON))
        return (Value){bits, value.allowed};
    if (value_is(value, ALLOW_PAIR))
        return slice_pair(pool, value.allowed, width, first, count);
    uint64_t members[MAX_MEMBERS];
    unsigned listed =
        value_is(value, ALLOW_BITS) ? 0 : value_members(value, width, FORMAT_NONE, members);
    if (!listed)
        return value_with_free_bits(pool, bits, value_free_bits(value, width) >> first, count,
                                    value_taint(value));
    Choices choices;
    choices_begin(&choices, count, FORMAT_NONE);
    choices.taint = value_taint(value);
    for (unsigned i = 0; i < listed; i++)
        choices_add(&choices, members[i] >> first & low_bits(count));
    return choices_finish(&choices, pool, bits);
}

Value value_join(ValuePool *pool, Value low, unsigned low_width, Value high, unsigned high_width)
{
    uint64_t bits = low.bits | high.bits << low_width;
    bool fills_both = !low.allowed || low.allowed == &ALLOWED_POISON ||
                      low.allowed == anything_with(low.allowed->taint);
    if (!high_width || (low.allowed == high.allowed && fills_both))
        return (Value){bits, low.allowed};
    return value_new(
        pool, bits,
        &(Allowed){.kind = ALLOW_PAIR, .split = (uint8_t)low_width, .parts = {low, high}});
}

Value value_with_taint(ValuePool *pool, Value value, unsigned taint)
{
    taint &= value_is_exact(value) ? TAINT_APPROXIMATE : UINT8_MAX;
    if (!(taint & ~value_taint(value)) || value_is(value, ALLOW_POISON) ||
        value_is(value, ALLOW_ADDRESS))
        return value;
    Allowed tainted = value.allowed
                          ? *value.allowed
                          : (Allowed){.kind = ALLOW_SET, .count = 1, .members = &value.bits};
    tainted.taint |= (uint8_t)taint;
    for (unsigned i = 0; i < 2 && tainted.kind == ALLOW_PAIR; i++)
        tainted.parts[i] = value_with_taint(pool, tainted.parts[i], taint);
    return value_new(pool, value.bits, &tainted);
}

Value value_freeze(ValuePool *pool, Value value, unsigned width)
{
    if (!(value_taint(value) & TAINT_UNDEFINED) || value_is(value, ALLOW_ADDRESS))
        return value;
    unsigned taint = value_taint(value) & TAINT_APPROXIMATE;
    if (!value_is(value, ALLOW_SET) && !value_is(value, ALLOW_RANGE))
        return value_with_free_bits(pool, value.bits, value_free_bits(value, width), width, taint);
    Allowed fixed = *value.allowed;
    fixed.taint = (uint8_t)taint;
    return value_new(pool, value.bits, &fixed);
}

bool value_includes(ValuePool *pool, Value outer, Value inner, unsigned width)
{
    const Allowed *ours = outer.allowed, *theirs = inner.allowed;
    if (value_is_open(outer, width))
        return true;
    if (value_is(outer, ALLOW_PAIR)) {
        unsigned split = ours->split, rest = width - split;
        return value_includes(pool, ours->parts[0], value_slice(pool, inner, width, 0, split),
                              split) &&
               value_includes(pool, ours->parts[1], value_slice(pool, inner, width, split, rest),
                              rest);
    }
    if (!ours || ours->kind == ALLOW_BITS)
        return !((value_free_bits(inner, width) | (inner.bits ^ outer.bits)) &
                 ~value_free_bits(outer, width));
    if (theirs && theirs->nans && (theirs->format != ours->format || theirs->nans & ~ours->nans))
        return false;
    if (value_is(inner, ALLOW_RANGE) && ours->kind == ALLOW_RANGE && ours->format == theirs->format)
        return ours->low <= theirs->low && theirs->high <= ours->high;
    uint64_t members[MAX_MEMBERS];
    unsigned count = value_members(inner, width, ours->format, members);
    for (unsigned i = 0; i < count; i++)
        if (!value_allows(outer, width, members[i]))
            return false;
    return count != 0;
}

static void describe_bits(uint64_t bits, unsigned width, Text *out)
{
    text_printf(out, "0x%0*" PRIx64, (int)(width + 3) / 4, bits);
}

static void describe_set(const Allowed *allowed, unsigned width, Text *out)
{
    enum { SHOWN = 4 };
    if (allowed->count > 1)
        text_add(out, "one of ");
    for (unsigned i = 0; i < MIN_OF(allowed->count, SHOWN); i++) {
        text_add(out, i ? ", " : "");
        describe_bits(allowed->members[i], width, out);
    }
    if (allowed->count > SHOWN)
        text_printf(out, " and %u more", allowed->count - SHOWN);
}

void value_describe(Value value, unsigned width, Text *out)
{
    const Allowed *allowed = value.allowed;
    if (!allowed) {
        describe_bits(value.bits, width, out);
    } else if (value_is_open(value, width)) {
        text_add(out, "anything");
    } else if (allowed->kind == ALLOW_BITS) {
        describe_bits(value.bits & ~allowed->free, width, out);
        text_add(out, " in the bits ");
        describe_bits(~allowed->free & low_bits(width), width, out);
    } else if (allowed->kind == ALLOW_PAIR) {
        value_describe(allowed->parts[0], allowed->split, out);
        text_printf(out, "; from bit %u, ", allowed->split);
        value_describe(allowed->parts[1], width - allowed->split, out);
    } else if (allowed->kind == ALLOW_RANGE) {
        describe_bits(format_of_rank(allowed->format, allowed->low), width, out);
        text_add(out, " to ");
        describe_bits(format_of_rank(allowed->format, allowed->high), width, out);
    } else {
        describe_set(allowed, width, out);
    }
    if (allowed && allowed->nans)
        text_printf(out, "%sa %sNaN", allowed->count || allowed->kind == ALLOW_RANGE ? ", or " : "",
                    allowed->nans & NAN_SIGNALLING ? "" : "quiet ");
}
