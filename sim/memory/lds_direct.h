/* The operand lds_direct: one value from the LDS, which M0 describes, for every lane. */
#ifndef SIM_MEMORY_LDS_DIRECT_H
#define SIM_MEMORY_LDS_DIRECT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t address;
    unsigned bytes;
    bool is_signed;
} LdsDirect;

static inline LdsDirect lds_direct_unpack(uint32_t m0)
{
    enum { SIZE_SHIFT = 16, SIGNED = 1 << 18 };
    unsigned size = m0 >> SIZE_SHIFT & 3, bytes = size < 2 ? 1u << size : 4;
    return (LdsDirect){m0 & UINT16_MAX & -bytes, bytes, m0 & SIGNED};
}

#endif
