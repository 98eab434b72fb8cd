/* Seeded random numbers (SplitMix64), the same on every host. Any state is a valid seed. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include "core/base.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t mix_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(Random *random)
{
    return mix_bits(random->state += 0x9e3779b97f4a7c15);
}

static inline uint64_t random_below(Random *random, uint64_t limit)
{
    return random_bits(random) % limit;
}

static inline bool random_chance(Random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

#define RANDOM_PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

#endif
