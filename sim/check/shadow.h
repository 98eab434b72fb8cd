/* Which bits of a wave's registers are undefined, and where they came from. */
#ifndef SIM_CHECK_SHADOW_H
#define SIM_CHECK_SHADOW_H

#include "sim/check/checker.h"

enum { ORIGIN_LDS = REG_CODE_COUNT, ORIGIN_SCRATCH, ORIGIN_GLOBAL };

/* The instruction that first read something unwritten; zeroed while none has. */
typedef struct {
    uint32_t pc;   /* as program_pc gives it */
    uint16_t what; /* a register's code, or the ORIGIN of a space */
    bool known;
    bool computed; /* with since, and not merely moved about */
} Origin;

typedef struct {
    uint64_t some[REG_CODE_COUNT]; /* the lanes with undefined bits; a scalar has just lane 0 */
    /* Until a register is touched, all bits of those lanes are undefined, and it has no origin. */
    bool touched[REG_CODE_COUNT];
    Origin origins[REG_CODE_COUNT];
    uint32_t scalar_bits[REG_VGPR], vector_bits[WAVE_VGPRS][WAVE_LANES];
} Shadow;

static inline uint32_t shadow_bits(const Shadow *shadow, unsigned code, uint64_t lane)
{
    if (!(shadow->some[code] >> lane & 1))
        return 0;
    if (!shadow->touched[code])
        return UINT32_MAX;
    return code_is_vgpr(code) ? shadow->vector_bits[code - REG_VGPR][lane]
                              : shadow->scalar_bits[code];
}

static inline void shadow_define(Shadow *shadow, unsigned code, uint64_t lanes)
{
    shadow->some[code] &= ~lanes;
}

/* `bits` has an element for each lane of the register, of which `lanes` count. */
void shadow_set(Shadow *shadow, unsigned code, uint64_t lanes, const uint32_t *bits, Origin origin);

/* Where the undefined bits of a register that the instruction at hand reads came from. */
static inline Origin shadow_origin(const Shadow *shadow, unsigned code, const Step *step)
{
    Origin first_read = {(uint32_t)program_pc(step->address), (uint16_t)code, true, false};
    return shadow->touched[code] && shadow->origins[code].known ? shadow->origins[code]
                                                                : first_read;
}

/*
 * Follows undefined bits through an ALU instruction, before it runs. True if they decide where the
 * wave goes next, or which lanes are active; `origin` then says where they came from.
 */
typedef struct Prober Prober;
bool shadow_follow(const Watch *watch, Shadow *shadow, Prober **prober, Origin *origin, int *lane);
void prober_free(Prober *prober);

#endif
