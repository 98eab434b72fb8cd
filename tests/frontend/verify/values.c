#include "frontend/verify/values/values.h"

#include "tests/support/test.h"

#include <math.h>

TEST(floats_survive_a_round_trip_through_double)
{
    Random random = {1};
    for (NumberKind kind = NUMBER_HALF; kind <= NUMBER_DOUBLE; kind++) {
        for (int i = 0; i < 5000; i++) {
            uint64_t bits = random_bits(&random) & low_bits(number_bits(kind));
            bits >>= i % 4 ? 0 : random_below(&random, number_bits(kind));
            double value = number_to_double(kind, bits);
            EXPECT(isnan(value) || number_from_double(kind, value) == bits, "kind %d, bits %#llx",
                   kind, (unsigned long long)bits);
        }
    }
    ck_assert_uint_eq(number_from_double(NUMBER_HALF, -1.5), 0xbe00);
    ck_assert_uint_eq(number_from_double(NUMBER_BFLOAT, 1e300), 0x7f80);
}

TEST(the_first_rounds_of_corners_cover_every_pair)
{
    enum { ROUNDS = 25, VALUES = 5 };
    uint64_t values[ROUNDS][VALUES];
    Random random = {1};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Sampler sampler = {.distribution = DISTRIBUTION_CORNERS, .round = round};
        for (int i = 0; i < VALUES; i++)
            values[round][i] =
                draw_value(&sampler, &random, &(Dictionary){0}, NUMBER_INTEGER, 32, NULL);
    }
    for (int i = 0; i < VALUES; i++)
        for (int j = 0; j < i; j++)
            for (int a = 0; a < ROUNDS; a++)
                for (int b = 0; b < a; b++)
                    EXPECT(values[a][i] != values[b][i] || values[a][j] != values[b][j],
                           "rounds %d and %d repeat a pair", a, b);
}

TEST(values_fit_their_width_and_a_divisor_is_not_zero)
{
    Random random = {1};
    uint32_t rounds = 0;
    for (int i = 0; i < 20000; i++) {
        unsigned bits = 1 + (unsigned)i % 64;
        Sampler sampler = sampler_choose(&random, &rounds);
        sampler.distribution = i % 2 ? DISTRIBUTION_CORNERS : sampler.distribution;
        Views views = {.items = &(View){.bits = (uint8_t)bits, .role = ROLE_DIVISOR}, .count = 1};
        uint64_t value =
            draw_value(&sampler, &random, &(Dictionary){0}, NUMBER_INTEGER, bits, &views);
        EXPECT(value <= low_bits(bits), "%u bits", bits);
        EXPECT(value || sampler.distribution != DISTRIBUTION_CORNERS, "%u bits", bits);
    }
}
