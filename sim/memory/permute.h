/* Where ds_swizzle_b32, ds_permute_b32 and ds_bpermute_b32 take each lane's value from. */
#ifndef SIM_MEMORY_PERMUTE_H
#define SIM_MEMORY_PERMUTE_H

#include "sim/memory/plan.h"

enum { NO_SOURCE_LANE = 0xff }; /* the lane gets 0 */

static inline bool is_permute(const Inst *inst)
{
    return isa_row(inst)->method == METHOD_PERMUTE;
}

static inline Operand permute_data(const Inst *inst)
{
    return inst->src[inst->op == OP_ds_swizzle_b32 ? SRC_ADDRESS : SRC_DATA];
}

void permute_sources(const Target *target, const Wave *wave, const Inst *inst,
                     uint8_t sources[WAVE_LANES]);

#endif
