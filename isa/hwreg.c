#include "isa/hwreg.h"

#include "isa/encoding_set.h"

Hwreg hwreg_unpack(unsigned imm)
{
    return (Hwreg){.id = imm & 63, .offset = imm >> 6 & 31, .width = (imm >> 11 & 31) + 1};
}

unsigned hwreg_pack(Hwreg hwreg)
{
    return hwreg.id | hwreg.offset << 6 | (hwreg.width - 1) << 11;
}

#define NAME(text, number, ...)                                           \
    {                                                                     \
        .name = "HW_REG_" #text, .id = (number), .encodings = __VA_ARGS__ \
    }

/* Of several names for a register, the first is printed. */
const HwregName hwreg_names[] = {
    NAME(WAVE_MODE, 1, GFX12),
    NAME(WAVE_STATUS, 2, GFX12),
    NAME(WAVE_STATE_PRIV, 4, GFX12),
    NAME(WAVE_GPR_ALLOC, 5, GFX12),
    NAME(WAVE_LDS_ALLOC, 6, GFX12),
    NAME(WAVE_EXCP_FLAG_PRIV, 17, GFX12),
    NAME(WAVE_EXCP_FLAG_USER, 18, GFX12),
    NAME(WAVE_TRAP_CTRL, 19, GFX12),
    NAME(WAVE_SCRATCH_BASE_LO, 20, GFX12),
    NAME(WAVE_SCRATCH_BASE_HI, 21, GFX12),
    NAME(WAVE_HW_ID1, 23, GFX12),
    NAME(WAVE_HW_ID2, 24, GFX12),
    NAME(WAVE_SCHED_MODE, 26, GFX12),
    NAME(WAVE_DVGPR_ALLOC_LO, 31, GFX12),
    NAME(WAVE_DVGPR_ALLOC_HI, 32, GFX12),
    NAME(MODE, 1, GCN | RDNA),
    NAME(STATUS, 2, GCN | RDNA),
    NAME(TRAPSTS, 3, GCN | GFX10 | GFX11),
    NAME(HW_ID, 4, GCN),
    NAME(STATE_PRIV, 4, GFX12),
    NAME(GPR_ALLOC, 5, GCN | RDNA),
    NAME(LDS_ALLOC, 6, GCN | RDNA),
    NAME(IB_STS, 7, GCN | RDNA),
    NAME(PERF_SNAPSHOT_DATA, 10, GFX12),
    NAME(PERF_SNAPSHOT_PC_LO, 11, GFX12),
    NAME(PERF_SNAPSHOT_PC_HI, 12, GFX12),
    NAME(PERF_SNAPSHOT_DATA1, 15, GFX12),
    NAME(PERF_SNAPSHOT_DATA2, 16, GFX12),
    NAME(SH_MEM_BASES, 15, GCN | GFX10 | GFX11, .needs = FEATURE_APERTURE_REGS),
    NAME(TBA_LO, 16, GCN | GFX10, .needs = FEATURE_APERTURE_REGS),
    NAME(TBA_HI, 17, GCN | GFX10, .needs = FEATURE_APERTURE_REGS),
    NAME(TMA_LO, 18, GCN | GFX10, .needs = FEATURE_APERTURE_REGS),
    NAME(TMA_HI, 19, GCN | GFX10, .needs = FEATURE_APERTURE_REGS),
    NAME(PERF_SNAPSHOT_PC_LO, 18, GFX11),
    NAME(PERF_SNAPSHOT_PC_HI, 19, GFX11),
    NAME(PERF_SNAPSHOT_DATA, 27, GFX11),
    NAME(EXCP_FLAG_PRIV, 17, GFX12),
    NAME(EXCP_FLAG_USER, 18, GFX12),
    NAME(TRAP_CTRL, 19, GFX12),
    NAME(SCRATCH_BASE_LO, 20, GFX12),
    NAME(SCRATCH_BASE_HI, 21, GFX12),
    NAME(XCC_ID, 20, GCN, .needs = FEATURE_XCC_ID),
    NAME(SQ_PERF_SNAPSHOT_DATA, 21, GCN, .needs = FEATURE_XCC_ID),
    NAME(SQ_PERF_SNAPSHOT_DATA1, 22, GCN, .needs = FEATURE_XCC_ID),
    NAME(SQ_PERF_SNAPSHOT_PC_LO, 23, GCN, .needs = FEATURE_XCC_ID),
    NAME(SQ_PERF_SNAPSHOT_PC_HI, 24, GCN, .needs = FEATURE_XCC_ID),
    NAME(FLAT_SCR_LO, 20, GFX10 | GFX11),
    NAME(FLAT_SCR_HI, 21, GFX10 | GFX11),
    NAME(XNACK_MASK, 22, GFX10, .needs = FEATURE_XNACK),
    NAME(HW_ID1, 23, RDNA),
    NAME(HW_ID, 23, GFX10),
    NAME(HW_ID2, 24, RDNA),
    NAME(POPS_PACKER, 25, GFX10),
    NAME(SHADER_CYCLES, 29, GFX10 | GFX11, .needs = FEATURE_GFX10_3_INSTS),
    NAME(SHADER_CYCLES_LO, 29, GFX12),
    NAME(SHADER_CYCLES_HI, 30, GFX12),
    NAME(DVGPR_ALLOC_LO, 31, GFX12),
    NAME(DVGPR_ALLOC_HI, 32, GFX12),
    {0},
};

bool hwreg_name_applies(const Target *target, const HwregName *row)
{
    return target_is_encoded_as(target, row->encodings) && target_meets(target, row->needs);
}

const char *hwreg_name(const Target *target, unsigned id)
{
    const HwregName *row = hwreg_names;
    while (row->name && (row->id != id || !hwreg_name_applies(target, row)))
        row++;
    return row->name;
}
