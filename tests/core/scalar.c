#include "core/scalar.h"

#include "core/fold.h"
#include "core/random.h"
#include "tests/support/test.h"

#include <inttypes.h>

static const struct {
    ScalarType type;
    const char *text;
    uint64_t bits;
} accepted[] = {
    {SCALAR_I8, "-128", 0x80},
    {SCALAR_I8, "0xff", 0xff},
    {SCALAR_U32, "010", 10},
    {SCALAR_U64, "18446744073709551615", UINT64_MAX},
    {SCALAR_I64, "-9223372036854775808", UINT64_C(1) << 63},
    {SCALAR_F32, "2.5", 0x40200000},
    {SCALAR_F32, "0X7FC00001", 0x7fc00001},
    {SCALAR_F32, "-INF", 0xff800000},
    {SCALAR_F32, "-0", 0x80000000},
    {SCALAR_F32, "0x1p-149", 1},
    {SCALAR_F64, "nan", 0x7ff8000000000000},
    {SCALAR_F16, "65504", 0x7bff},
    {SCALAR_F16, "5.96e-8", 1},
    {SCALAR_F16, "0.33333", 0x3555},
    {SCALAR_F16, "2047.9", 0x6800},
};

TEST_ROWS(values_parse_to_their_bits, COUNT_OF(accepted))
{
    uint64_t bits;
    ck_assert(
        scalar_parse(accepted[row].type, accepted[row].text, strlen(accepted[row].text), &bits));
    ck_assert_uint_eq(bits, accepted[row].bits);
}

static const struct {
    ScalarType type;
    const char *text;
} refused[] = {
    {SCALAR_I8, "128"},   {SCALAR_U8, "-1"},
    {SCALAR_U8, "0x100"}, {SCALAR_U64, "18446744073709551616"},
    {SCALAR_U32, "1.5"},  {SCALAR_U32, ""},
    {SCALAR_U32, "0x"},   {SCALAR_I32, "--1"},
    {SCALAR_F32, "1e39"}, {SCALAR_F16, "65520"},
    {SCALAR_F32, "1,5"},
};

TEST_ROWS(values_that_do_not_fit_are_refused, COUNT_OF(refused))
{
    uint64_t bits;
    ck_assert(
        !scalar_parse(refused[row].type, refused[row].text, strlen(refused[row].text), &bits));
}

TEST(printed_values_parse_back)
{
    Random random = {1};
    Text text = {0};
    for (int i = 0; i < 20000; i++) {
        ScalarType type = (ScalarType)(SCALAR_I8 + random_below(&random, SCALAR_F64));
        uint64_t bits = random_bits(&random) & low_bits(8 * scalar_size(type)), again = 0;
        text_truncate(&text, 0);
        scalar_print(type, bits, &text);
        EXPECT(scalar_parse(type, text.data, text.length, &again) && again == bits,
               "%s 0x%" PRIx64 " printed as %s", scalar_name(type), bits, text.data);
    }
    text_free(&text);
}

TEST(runs_and_strides_fold)
{
    const int32_t values[] = {0, 4, 8, 12, 16, 7, 7, 7, 7, 3, -9};
    Text text = {0};
    fold_array(values, COUNT_OF(values), (FoldStyle){.type = SCALAR_I32}, &text);
    ck_assert_str_eq(text.data, "[0..4] 0, 4 .. 16  [5..8] 7  [9..10] 3, -9");
    text_truncate(&text, 0);
    fold_array(values, COUNT_OF(values), (FoldStyle){.type = SCALAR_I32, .max_pieces = 1}, &text);
    ck_assert_str_eq(text.data, "[0..4] 0, 4 .. 16  and 6 more");
    text_free(&text);
}

TEST(inactive_lanes_are_marked)
{
    float lanes[WAVE_LANES] = {0, 0.5F, 1, 1.5F};
    Text text = {0};
    fold_lanes(lanes, WAVE_LANES, 0xf, (FoldStyle){.type = SCALAR_F32}, &text);
    ck_assert_str_eq(text.data, "[0..3] 0, 0.5 .. 1.5  [4..63] 0 (inactive)");
    text_free(&text);
}
