/* Matrix products, narrow floats, and the other intrinsics of the data-centre chips. */
#include "core/random.h"
#include "frontend/interp/rules/sums.h"
#include "tests/frontend/interp/probe.h"
#include "tests/support/fixture.h"

#include <math.h>

static void check_lane(FixtureCase *fixture)
{
    uint64_t offset = 4 * strtoul(fixture_setting(fixture, "lane", ""), NULL, 10);
    Text body = {0};
    text_printf(&body, "attributes #0 = { \"target-cpu\"=\"%s\" }\n%s%s",
                fixture_setting(fixture, "mcpu", ""), strstr(fixture->text, "---\n") ? "" : "---\n",
                fixture->text);
    text_add(&body, "store i32 %r, ptr addrspace(1) %mine");
    Probe probe;
    probe_expect_done(&probe, body.data, WAVE_LANES);
    probe_compare(&probe);
    for (const char *value; (value = fixture_setting(fixture, "allowed", NULL));)
        EXPECT(probe_allows(&probe, offset, 4, strtoull(value, NULL, 0)),
               "%s: %s is refused, and the result is %#x", fixture->name, value,
               (unsigned)probe_value(&probe, offset, 4));
    for (const char *value; (value = fixture_setting(fixture, "refused", NULL));)
        EXPECT(!probe_allows(&probe, offset, 4, strtoull(value, NULL, 0)), "%s: %s is allowed",
               fixture->name, value);
    probe_free(&probe);
    text_free(&body);
}

TEST_CASES(results_are_those_of_the_manuals, "tests/frontend/interp/waves/packed.ll", check_lane)

TEST(a_product_in_part_of_a_wave_is_not_judged)
{
    Probe probe;
    const InterpResult *result =
        probe_run(&probe,
                  "call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 1, i32 1, "
                  "<4 x i32> zeroinitializer, i32 0, i32 0, i32 0)",
                  WAVE_LANES - 1);
    ck_assert_int_eq(result->outcome, INTERP_INDETERMINATE);
    probe_free(&probe);
}

TEST(eight_bit_floats_need_a_chip)
{
    Probe probe;
    const InterpResult *result =
        probe_run(&probe, "call float @llvm.amdgcn.cvt.f32.fp8(i32 1, i32 0)", 1);
    ck_assert_int_eq(result->outcome, INTERP_UNSUPPORTED);
    EXPECT_CONTAINS(result->finding.message, "depends on the chip");
    probe_free(&probe);
}

static const struct {
    const Minifloat *format;
    double least, greatest;
} MINIFLOATS[] = {
    {&MINIFLOAT_E4M3, 0x1p-9, 448},
    {&MINIFLOAT_E5M2, 0x1p-16, 57344},
    {&MINIFLOAT_E2M3, 0.125, 7.5},
    {&MINIFLOAT_E3M2, 0.0625, 28},
    {&MINIFLOAT_E2M1, 0.5, 6},
    {&MINIFLOAT_E4M3_FNUZ, 0x1p-10, 240},
    {&MINIFLOAT_E5M2_FNUZ, 0x1p-17, 57344},
};

TEST_ROWS(minifloats_ascend_and_round_ties_to_even, COUNT_OF(MINIFLOATS))
{
    const Minifloat *format = MINIFLOATS[row].format;
    uint64_t bits = 1, sign = UINT64_C(1) << (format->width - 1);
    ck_assert_double_eq(minifloat_value(format, 1), MINIFLOATS[row].least);
    for (; bits < sign && isfinite(minifloat_value(format, bits)); bits++) {
        double value = minifloat_value(format, bits);
        double tie = (value + minifloat_value(format, bits - 1)) / 2;
        EXPECT(minifloat_round(format, -value, ROUND_NEAREST) == (sign | bits), "%g", -value);
        EXPECT(minifloat_round(format, tie, ROUND_NEAREST) == bits - bits % 2, "%g", tie);
        EXPECT(minifloat_round(format, tie, ROUND_UP) == bits, "%g", tie);
        EXPECT(minifloat_round(format, tie, ROUND_DOWN) == bits - 1, "%g", tie);
    }
    ck_assert_double_eq(minifloat_value(format, bits - 1), MINIFLOATS[row].greatest);
    double beyond = minifloat_value(format, minifloat_round(format, 1e9, ROUND_NEAREST));
    ck_assert(format->specials == MINIFLOAT_FINITE ? beyond == MINIFLOATS[row].greatest
                                                   : !isfinite(beyond));
}

enum { TERMS = 16 };

static float rounded_sum(const double *terms, unsigned first, Rounding rounding)
{
    double sum = 0;
    for (unsigned i = 0; i <= TERMS; i++)
        sum = single_of_bits(
            format_round(FORMAT_SINGLE, sum + terms[(first + i) % (TERMS + 1)], rounding));
    return (float)sum;
}

TEST(a_sum_allows_any_order_and_rounding_but_no_lost_term)
{
    Random random = {1};
    ValuePool pool = {0};
    const Encoding half = {.format = FORMAT_HALF};
    for (unsigned round = 0; round < 2000; round++) {
        /* Between 1/8 and 2, with few digits or many. */
        uint64_t kept = round % 2 ? 0x8fff : 0x8f00;
        double terms[TERMS + 1] = {[TERMS] = 1.5};
        Sum sum = sum_begin((SumRules){FORMAT_SINGLE, false}, EXACT(bits_of_single(1.5F)));
        for (unsigned i = 0; i < TERMS; i++) {
            Factor a = factor_of(&half, EXACT((random_bits(&random) & kept) | 0x3000));
            Factor b = factor_of(&half, EXACT((random_bits(&random) & kept) | 0x3000));
            terms[i] = a.own * b.own;
            sum_add_product(&sum, &a, &b);
        }
        Value value = sum_finish(&sum, &pool, false);
        unsigned first = (unsigned)random_below(&random, TERMS + 1);
        for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_TO_ZERO; rounding++)
            EXPECT(value_allows(value, 32, bits_of_single(rounded_sum(terms, first, rounding))),
                   "round %u", round);
        EXPECT(round % 2 || sum.own == 0 || value_is_exact(value), "round %u is loose", round);
        terms[first] = 0;
        EXPECT(!value_allows(value, 32, bits_of_single(rounded_sum(terms, 0, ROUND_NEAREST))),
               "round %u allows a lost term", round);
    }
    arena_free(&pool.arena);
}
