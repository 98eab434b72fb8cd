/* DS instructions that move data between lanes and touch no memory. */
#include "sim/memory/permute.h"

enum { HALF_WAVE = 32, QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000 };

static unsigned reverse_five_bits(unsigned bits)
{
    return (bits & 1) << 4 | (bits & 2) << 2 | (bits & 4) | (bits & 8) >> 2 | (bits & 16) >> 4;
}

static unsigned swizzle_source(const Target *target, unsigned pattern, unsigned lane)
{
    unsigned low = pattern % HALF_WAVE, middle = (pattern >> 5) % HALF_WAVE, source;
    if (target_has(target, FEATURE_SWIZZLE_FFT_ROTATE) && pattern >= FFT_MODE) {
        source = reverse_five_bits(lane) >> __builtin_popcount(low) | (lane & low);
    } else if (target_has(target, FEATURE_SWIZZLE_FFT_ROTATE) && pattern >= ROTATE_MODE) {
        bool rightwards = pattern >> 10 & 1;
        source = (lane & low) | ((rightwards ? lane - middle : lane + middle) & ~low);
    } else if (pattern & QUAD_MODE) {
        source = (lane & ~3u) | (pattern >> 2 * (lane % 4) & 3);
    } else {
        source = ((lane & low) | middle) ^ pattern >> 10;
    }
    return (lane & HALF_WAVE) | source % HALF_WAVE;
}

void permute_sources(const Target *target, const Wave *wave, const Inst *inst,
                     uint8_t sources[WAVE_LANES])
{
    uint64_t exec = wave_exec(wave);
    const Vreg *address = &wave->vgpr[inst->src[SRC_ADDRESS].code - REG_VGPR];
    uint32_t offset = (uint32_t)inst->offset;
    bool by_halves = target_has(target, FEATURE_PERMUTE_BY_HALVES);
    memset(sources, NO_SOURCE_LANE, WAVE_LANES);
    FOR_EACH_BIT(lane, exec) {
        unsigned other = inst->op == OP_ds_swizzle_b32
                             ? swizzle_source(target, offset, (unsigned)lane)
                             : wave_lane_at(wave, (address->u32[lane] + offset) / 4);
        if (by_halves)
            other = (lane & HALF_WAVE) | other % HALF_WAVE;
        if (inst->op == OP_ds_permute_b32)
            sources[other] = (uint8_t)lane;
        else if (exec >> other & 1 || inst->op == OP_ds_bpermute_fi_b32)
            sources[lane] = (uint8_t)other;
    }
}

bool execute_permute(Wave *wave, const MemoryPlan *plan)
{
    uint8_t sources[WAVE_LANES];
    permute_sources(plan->target, wave, plan->inst, sources);
    Vreg data = *operand_vgprs(wave, permute_data(plan->inst));
    Vreg *out = operand_vgprs(wave, plan->inst->dst[0]);
    FOR_EACH_BIT(lane, wave_exec(wave))
        out->u32[lane] = sources[lane] == NO_SOURCE_LANE ? 0 : data.u32[sources[lane]];
    return true;
}
