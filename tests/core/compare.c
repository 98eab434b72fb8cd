#include "core/compare.h"

#include "tests/support/test.h"

static const struct {
    const char *tolerance; /* NULL for none */
    uint32_t expected, actual;
    bool matches;
} pairs[] = {
    {NULL, 0x3f800000, 0x3f800001, false},
    {NULL, 0x00000000, 0x80000000, false},
    {NULL, 0x7fc00000, 0xffc00123, true},
    {"ulp:0", 0x00000000, 0x80000000, true},
    {"ulp:2", 0x3f800001, 0x3f7fffff, true},
    {"ulp:2", 0x3f800002, 0x3f7fffff, false},
    {"ulp:2", 0x00000001, 0x80000001, true},
    {"ulp:2", 0x7f7fffff, 0x7f800000, false},
    {"abs:1e30", 0x3f800000, 0x7fc00000, false},
    {"rel:0.5", 0x7f800000, 0x3f800000, false},
    {"rel:0.5", 0x40000000, 0x3f800000, true},
    {"rel:0.5", 0x3f800000, 0x40000000, false},
    {"rel:0.5,ABS:1", 0x3f800000, 0x40000000, true},
};

TEST_ROWS(floats_match_only_within_the_tolerance, COUNT_OF(pairs))
{
    Tolerance tolerance = {0};
    Diag diag = {0};
    ck_assert(!pairs[row].tolerance ||
              tolerance_parse(pairs[row].tolerance, NO_LOC, &tolerance, &diag));
    Comparison comparison = compare_arrays(SCALAR_F32, (const uint8_t *)&pairs[row].expected, NULL,
                                           (const uint8_t *)&pairs[row].actual, 1, tolerance);
    ck_assert_uint_eq(comparison.differing, !pairs[row].matches);
}

TEST(a_tolerance_that_allows_anything_is_refused)
{
    static const char *const bad[] = {"abs:inf", "rel:nan", "abs:-1", "ulp:1.5",
                                      "ulp",     "",        "abs:1,"};
    Tolerance tolerance;
    Diag diag = {0};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT(!tolerance_parse(bad[i], NO_LOC, &tolerance, &diag), "%s was accepted", bad[i]);
    diag_free(&diag);
}

TEST(only_the_bits_that_are_cared_for_count)
{
    const uint8_t expected[] = {5, 5, 5}, care[] = {7, 0, 7}, actual[] = {0xf5, 9, 4};
    Comparison comparison = compare_arrays(SCALAR_U8, expected, care, actual, 3, (Tolerance){0});
    ck_assert_uint_eq(comparison.compared, 2);
    ck_assert_uint_eq(comparison.differing, 1);
    ck_assert_uint_eq(comparison.first[0], 2);
}
