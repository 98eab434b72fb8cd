/* Which bits of a wave's registers are undefined, and where they came from. */
#ifndef SIM_CHECK_SHADOW_H
#define SIM_CHECK_SHADOW_H

#include "sim/check/checker.h"

enum { ORIGIN_LDS = REG_CODE_COUNT, ORIGIN_SCRATCH };

/* The instruction that first read something unwritten; zeroed while none has. */
typedef struct {
    uint32_t pc;   /* as program_pc gives it */
    uint16_t what; /* a register's code, ORIGIN_LDS or ORIGIN_SCRATCH */
    bool known;
} Origin;

typedef struct {
    /* The lanes with some undefined bit, and those with nothing else. A scalar has just lane 0. */
    uint64_t some[REG_CODE_COUNT], all[REG_CODE_COUNT];
    Origin origins[REG_CODE_COUNT];
    uint32_t scalar_bits[REG_VGPR], vector_bits[WAVE_VGPRS][WAVE_LANES]; /* for the other lanes */
} Shadow;

static inline unsigned lanes_of(unsigned code)
{
    return code_is_vgpr(code) ? WAVE_LANES : 1;
}

static inline uint32_t shadow_bits(const Shadow *shadow, unsigned code, uint64_t lane)
{
    if (!(shadow->some[code] >> lane & 1))
        return 0;
    if (shadow->all[code] >> lane & 1)
        return UINT32_MAX;
    return code_is_vgpr(code) ? shadow->vector_bits[code - REG_VGPR][lane]
                              : shadow->scalar_bits[code];
}

static inline void shadow_define(Shadow *shadow, unsigned code, uint64_t lanes)
{
    shadow->some[code] &= ~lanes;
    shadow->all[code] &= ~lanes;
}

static inline void shadow_set(Shadow *shadow, unsigned code, uint64_t lane, uint32_t bits)
{
    shadow_define(shadow, code, UINT64_C(1) << lane);
    shadow->some[code] |= (uint64_t)(bits != 0) << lane;
    if (code_is_vgpr(code))
        shadow->vector_bits[code - REG_VGPR][lane] = bits;
    else
        shadow->scalar_bits[code] = bits;
}

/* Where the undefined bits of a register that the instruction at hand reads came from. */
static inline Origin shadow_origin(const Shadow *shadow, unsigned code, const Step *step)
{
    Origin first_read = {(uint32_t)program_pc(step->address), (uint16_t)code, true};
    return shadow->origins[code].known ? shadow->origins[code] : first_read;
}

/*
 * Follows undefined bits through an ALU instruction, before it runs. True if they decide where the
 * wave goes next, or which lanes are active; `origin` then says where they came from.
 */
typedef struct Prober Prober;
bool shadow_follow(const Watch *watch, Shadow *shadow, Prober **prober, Origin *origin, int *lane);
void prober_free(Prober *prober);

#endif
