#include "core/compare.h"

#include "core/sparse.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool parse_bound(const char *text, size_t length, Tolerance *tolerance)
{
    enum { NAME_LENGTH = sizeof "ulp:" - 1 };
    if (length <= NAME_LENGTH)
        return false;
    if (strncasecmp(text, "ulp:", NAME_LENGTH) == 0)
        return scalar_parse(SCALAR_U64, text + NAME_LENGTH, length - NAME_LENGTH, &tolerance->ulps);
    double *bound = strncasecmp(text, "abs:", NAME_LENGTH) == 0   ? &tolerance->absolute
                    : strncasecmp(text, "rel:", NAME_LENGTH) == 0 ? &tolerance->relative
                                                                  : NULL;
    uint64_t bits;
    if (!bound || !scalar_parse(SCALAR_F64, text + NAME_LENGTH, length - NAME_LENGTH, &bits))
        return false;
    *bound = scalar_to_double(SCALAR_F64, bits);
    return isfinite(*bound) && *bound >= 0;
}

bool tolerance_parse(const char *text, Loc loc, Tolerance *tolerance, Diag *diag)
{
    *tolerance = (Tolerance){.given = true};
    do {
        size_t length = strcspn(text, ",");
        if (!parse_bound(text, length, tolerance))
            return diag_error(diag, loc,
                              "'%.*s' is not a tolerance: expected ulp:N, abs:X or rel:X, finite "
                              "and not negative",
                              (int)length, text);
        text += length;
    } while (*text++);
    return true;
}

static uint64_t ulps_between(ScalarType type, uint64_t a, uint64_t b)
{
    uint64_t magnitude = low_bits(8 * scalar_size(type) - 1), x = a & magnitude, y = b & magnitude;
    if ((a ^ b) & ~magnitude)
        return x + y;
    return x > y ? x - y : y - x;
}

static bool floats_match(ScalarType type, uint64_t expected, uint64_t actual, Tolerance tolerance)
{
    double wanted = scalar_to_double(type, expected), got = scalar_to_double(type, actual);
    if (isnan(wanted) && isnan(got))
        return true;
    if (!tolerance.given || !isfinite(wanted) || !isfinite(got))
        return false;
    double error = fabs(got - wanted);
    return ulps_between(type, expected, actual) <= tolerance.ulps || error <= tolerance.absolute ||
           error <= tolerance.relative * fabs(wanted);
}

Comparison compare_arrays(ScalarType type, const uint8_t *expected, const uint8_t *care,
                          const uint8_t *actual, uint64_t count, Tolerance tolerance)
{
    unsigned size = scalar_size(type);
    uint64_t all = low_bits(8 * size);
    Comparison comparison = {.compared = care ? 0 : count};
    BlockSet touched = block_set_empty(count * size);
    block_set_add_touched(&touched, care ? care : expected);
    if (!care)
        block_set_add_touched(&touched, actual);
    FOR_EACH_BLOCK_IN(start, &touched) {
        uint64_t length = block_length(touched.size, start);
        if (!care && memcmp(expected + start, actual + start, length) == 0)
            continue;
        for (uint64_t at = start; at < start + length; at += size) {
            uint64_t wanted = scalar_load(type, expected + at),
                     got = scalar_load(type, actual + at);
            uint64_t mask = care ? scalar_load(type, care + at) : all;
            comparison.compared += care && mask;
            if (!((wanted ^ got) & mask) || (mask == all && scalar_is_float(type) &&
                                             floats_match(type, wanted, got, tolerance)))
                continue;
            if (comparison.differing < DIFFERENCES_KEPT)
                comparison.first[comparison.differing] = at / size;
            comparison.differing++;
        }
    }
    block_set_free(&touched);
    return comparison;
}
