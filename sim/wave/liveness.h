/* A short search of the code ahead, for the registers whose values can still be seen. */
#ifndef SIM_WAVE_LIVENESS_H
#define SIM_WAVE_LIVENESS_H

#include "isa/effects.h"
#include "sim/wave/engine.h"

/* Bit i stands for ranges[i]. */
typedef uint32_t RangeSet;

/*
 * Those of `asked` that the code from `pc` on may read. Of a VGPR this is about the lanes that are
 * active at `pc`, unless `exec_has_changed` since they were. MODE must not index or skip anything.
 */
RangeSet live_ranges(Engine *engine, uint64_t pc, const RegRange *ranges, RangeSet asked,
                     bool exec_has_changed);

/* Whether a mask in this slot is read only by instructions that say so. */
static inline bool is_ordinary_mask(const Target *target, unsigned slot)
{
    return slot == SLOT_VCC || slot + target_mask_dwords(target) <= target_sgprs(target);
}

#endif
