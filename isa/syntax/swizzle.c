/* The swizzle(...) patterns of ds_swizzle_b32. */
#include "isa/syntax/grammar.h"

#include <string.h>

enum { QUAD_PERM, BITMASK_PERM, SWAP, REVERSE, BROADCAST, FFT, ROTATE };
enum { QUAD_PERM_BITS = 0x8000, ROTATE_BITS = 0xc000, FFT_BITS = 0xe000, LANE_BITS = 5, ALL = 31 };

static const char *const modes[] = {"QUAD_PERM", "BITMASK_PERM", "SWAP",  "REVERSE",
                                    "BROADCAST", "FFT",          "ROTATE"};

/* Lane i reads lane ((i & keep) | set) ^ flip. */
static unsigned pack_masks(unsigned keep, unsigned set, unsigned flip)
{
    return keep | set << LANE_BITS | flip << 2 * LANE_BITS;
}

static bool is_power_of_two(unsigned value)
{
    return __builtin_popcount(value) == 1;
}

static bool parse_argument(const Parser *p, const char *what, unsigned low, unsigned high,
                           unsigned *value)
{
    return cursor_expect(p->cursor, ',') && syntax_parse_unsigned(p, what, low, high, value);
}

static bool parse_group_size(const Parser *p, unsigned low, unsigned high, unsigned *size)
{
    const char *at = p->cursor->at;
    return parse_argument(p, "the group size", low, high, size) &&
           (is_power_of_two(*size) ||
            cursor_fail(p->cursor, at, "the group size must be a power of two"));
}

static bool parse_bit_string(Cursor *cursor, unsigned *pattern)
{
    if (!cursor_expect(cursor, ',') || !cursor_expect(cursor, '"'))
        return false;
    for (unsigned bit = 1 << (LANE_BITS - 1); bit; bit >>= 1) {
        char letter = cursor->at < cursor->end ? *cursor->at : '\0';
        if (!letter || !strchr("01pi", letter))
            return cursor_fail(cursor, cursor->at, "the mask is five of 0, 1, p and i");
        cursor->at++;
        *pattern |= pack_masks(letter == 'p' || letter == 'i', letter == '1', letter == 'i') * bit;
    }
    return cursor_expect(cursor, '"');
}

static bool parse_arguments(const Parser *p, unsigned mode, unsigned *pattern)
{
    unsigned first = 1, second = 0;
    bool ok = true;
    switch (mode) {
    case QUAD_PERM:
        *pattern = QUAD_PERM_BITS;
        for (unsigned i = 0; ok && i < 4; i++) {
            ok = parse_argument(p, "a lane", 0, 3, &first);
            *pattern |= first << 2 * i;
        }
        break;
    case BITMASK_PERM: return parse_bit_string(p->cursor, pattern);
    case SWAP:
        ok = parse_group_size(p, 1, 16, &first);
        *pattern = pack_masks(ALL, 0, first);
        break;
    case REVERSE:
        ok = parse_group_size(p, 2, 32, &first);
        *pattern = pack_masks(ALL, 0, first - 1);
        break;
    case BROADCAST:
        ok = parse_group_size(p, 2, 32, &first) &&
             parse_argument(p, "the lane", 0, first - 1, &second);
        *pattern = pack_masks(ALL + 1 - first, second, 0);
        break;
    case FFT:
        ok = parse_argument(p, "the pattern", 0, ALL, &first);
        *pattern = FFT_BITS | first;
        break;
    default:
        ok = parse_argument(p, "the direction", 0, 1, &first) &&
             parse_argument(p, "the distance", 0, ALL, &second);
        *pattern = ROTATE_BITS | pack_masks(0, second, first);
    }
    return ok;
}

bool syntax_parse_swizzle(const Parser *p, unsigned *pattern)
{
    unsigned mode;
    *pattern = 0;
    return syntax_expect_name(
               p->cursor, "a mode", modes,
               target_has(p->target, FEATURE_SWIZZLE_FFT_ROTATE) ? COUNT_OF(modes) : FFT, &mode) &&
           parse_arguments(p, mode, pattern) && cursor_expect(p->cursor, ')');
}

static void print_masks(unsigned keep, unsigned set, unsigned flip, Text *out)
{
    unsigned group = ALL + 1 - keep;
    if (keep == ALL && !set && is_power_of_two(flip)) {
        text_printf(out, "swizzle(SWAP,%u)", flip);
    } else if (keep == ALL && !set && flip && is_power_of_two(flip + 1)) {
        text_printf(out, "swizzle(REVERSE,%u)", flip + 1);
    } else if (group > 1 && is_power_of_two(group) && set < group && !flip) {
        text_printf(out, "swizzle(BROADCAST,%u,%u)", group, set);
    } else if ((keep & set) || (flip & ~keep)) { /* the letters would assemble to other bits */
        text_printf(out, "%u", pack_masks(keep, set, flip));
    } else {
        text_add(out, "swizzle(BITMASK_PERM,\"");
        for (unsigned bit = 1 << (LANE_BITS - 1); bit; bit >>= 1)
            text_add_char(out, flip & bit ? 'i' : keep & bit ? 'p' : set & bit ? '1' : '0');
        text_add(out, "\")");
    }
}

void syntax_print_swizzle(const Target *target, unsigned pattern, Text *out)
{
    unsigned low = pattern & ALL, middle = pattern >> LANE_BITS & ALL,
             high = pattern >> 2 * LANE_BITS & ALL;
    bool has_modes = target_has(target, FEATURE_SWIZZLE_FFT_ROTATE);
    if (pattern < QUAD_PERM_BITS)
        print_masks(low, middle, high, out);
    else if (pattern - QUAD_PERM_BITS <= UINT8_MAX)
        text_printf(out, "swizzle(QUAD_PERM,%u,%u,%u,%u)", pattern & 3, pattern >> 2 & 3,
                    pattern >> 4 & 3, pattern >> 6 & 3);
    else if (has_modes && pattern == (FFT_BITS | low))
        text_printf(out, "swizzle(FFT,%u)", low);
    else if (has_modes && pattern == (ROTATE_BITS | pack_masks(0, middle, high & 1)))
        text_printf(out, "swizzle(ROTATE,%u,%u)", high & 1, middle);
    else
        text_printf(out, "%u", pattern);
}
