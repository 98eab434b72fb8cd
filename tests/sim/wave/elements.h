/* Packed elements in a wave's registers. */
#ifndef TESTS_SIM_WAVE_ELEMENTS_H
#define TESTS_SIM_WAVE_ELEMENTS_H

#include "core/random.h"
#include "isa/element.h"
#include "sim/machine/wavefront.h"

/* The `bits` bits from `offset` up, of a lane of the registers from `code` on. */
static inline uint64_t get_bits(const Wave *wave, unsigned code, unsigned lane, unsigned offset,
                                unsigned bits)
{
    uint64_t value = 0;
    for (unsigned done = 0; done < bits; done += 32 - (offset + done) % 32) {
        uint64_t dword = wave->vgpr[code - REG_VGPR + (offset + done) / 32].u32[lane];
        value |= dword >> (offset + done) % 32 << done;
    }
    return value & low_bits(bits);
}

static inline void put_bits(Wave *wave, unsigned code, unsigned lane, unsigned offset,
                            unsigned bits, uint64_t value)
{
    for (unsigned i = 0; i < bits; i++) {
        uint32_t *dword = &wave->vgpr[code - REG_VGPR + (offset + i) / 32].u32[lane];
        unsigned at = (offset + i) % 32;
        *dword = (*dword & ~(1u << at)) | (uint32_t)(value >> i & 1) << at;
    }
}

/* With an exponent within `spread` of `centre`, as far as the format reaches; or else any code. */
static inline uint64_t random_element(Random *random, Element element, int centre, int spread,
                                      unsigned percent_wild)
{
    const ElementFormat *format = &element_formats[element];
    uint64_t bits = random_bits(random) & low_bits(format->bits);
    if (!format->exponent_bits)
        return bits;
    unsigned shift = format->bits - 1u - format->exponent_bits;
    uint64_t all_ones = low_bits(format->exponent_bits), field;
    if (random_chance(random, 30))
        bits &= ~low_bits((unsigned)random_below(random, shift + 1));
    if (random_chance(random, percent_wild)) {
        uint64_t fields[] = {0, 1, all_ones - 1, all_ones, bits >> shift & all_ones};
        field = RANDOM_PICK(random, fields);
    } else {
        int wanted =
            format->bias + centre - spread + (int)random_below(random, 2 * (unsigned)spread + 1);
        field = (uint64_t)MIN_OF(MAX_OF(wanted, 0), (int)all_ones - 1);
        bits |= !field; /* no NaN in the place of -0 */
    }
    return (bits & ~(all_ones << shift)) | field << shift;
}

#endif
