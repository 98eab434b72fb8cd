/* RDNA. Each family names all that it has, so that a new one inherits nothing by accident. */
#include "isa/family_waits.h"

/* clang-format off */
#define RDNA_FEATURES                                                                             \
    HAS(GFX7_INSTS), HAS(GFX9_INSTS), HAS(16_BIT_INSTS), HAS(ADD_NO_CARRY), HAS(PERMUTE_INSTS),   \
    HAS(MOVREL), HAS(FMA_MIX), HAS(WAVE32), HAS(WGP_MODE), HAS(CMPX_EXEC_ONLY), HAS(DPP),         \
    HAS(DPP8), HAS(VOP3_LITERAL), HAS(TWO_SCALAR_SOURCES), HAS(INT_CLAMP), HAS(VOP3_OP_SEL),      \
    HAS(INV_2PI_INLINE), HAS(DOT2_OP_SEL), HAS(FAST_FMA32), HAS(16_BIT_KEEPS_HALF),               \
    HAS(FP16_OVERFLOW), HAS(MIN_MAX_DENORM_MODES), HAS(RESERVED_SGPRS_APART), HAS(APERTURE_REGS), \
    HAS(NULL_REG), HAS(FLAT_SCRATCH_HWREG), HAS(ALL_SGPRS), HAS(SMEM_SIGNED_OFFSET),              \
    HAS(SMEM_TWO_OFFSETS), HAS(SCALAR_PARTS_ALIGNED), HAS(FLAT), HAS(FLAT_OFFSETS),               \
    HAS(FLAT_SCRATCH_IS_POINTER), HAS(UNALIGNED_GLOBAL), HAS(DWORDX3), HAS(SCRATCH_OFFSET_WRAPS), \
    HAS(D16_KEEPS_HALF), HAS(IMAGE_D16), HAS(TFE), HAS(VSCNT), HAS(DEPCTR), HAS(UNALIGNED_LDS),   \
    HAS(LDS_OFFSET_WRAPS), HAS(FAST_DS_128), HAS(SWIZZLE_FFT_ROTATE), HAS(UNIFIED_FORMATS),       \
    HAS(FLAT_COUNTS_IN_ORDER)
/* What gfx12 dropped. */
#define BEFORE_GFX12_FEATURES                                                                     \
    HAS(SHARED_VGPRS), HAS(SMEM_GLC), HAS(DLC), HAS(GDS), HAS(PERMUTE_BY_HALVES),                 \
    HAS(GLOBAL_ATOMICS_OBEY_MODE), HAS(ATOMIC_NAN_RULES)
#define GFX10_FEATURES                                                                            \
    RDNA_FEATURES, BEFORE_GFX12_FEATURES, HAS(SDWA), HAS(SDWA_SCALAR), HAS(SDWA_SDST),            \
    HAS(SDWA_OMOD), HAS(LDS_DIRECT), HAS(FP_ATOMIC_DENORM_MODE_HAZARD),                           \
    HAS(NEGATIVE_UNALIGNED_SCRATCH_BUG), HAS(SHORT_FLAT_OFFSETS)
#define FROM_GFX11_FEATURES                                                                       \
    RDNA_FEATURES, HAS(GFX10_3_INSTS), HAS(DOT), HAS(VOP3_DPP), HAS(TRUE16), HAS(VOPD),           \
    HAS(MEASURED_TRANSCENDENTALS), HAS(PACKED_ITEM_IDS), HAS(ARCHITECTED_SCRATCH),                \
    HAS(INST_PREFETCH_SIZE), HAS(SCRATCH_ANY_ADDRESS), HAS(ATOMIC_FADD_RETURNS),                  \
    HAS(ATOMIC_FADD_DENORMALS), HAS(VCMPX_PERMLANE_HAZARD), HAS(WMMA_HAZARD), HAS(VMCNT_AT_TOP),  \
    HAS(DPP_SHIFT_COUNT), HAS(MIN_MAX_FIRST_NAN), HAS(SHADER_CYCLES), HAS(SIX_BIT_FORMATS),       \
    HAS(TWO_BIT_SWIZZLE), HAS(NO_LDS_LOADS), HAS(D16_FORMAT_TRUNCATES), HAS(PACKED_INLINE_SPLAT), \
    HAS(PKRTZ_IGNORES_CLAMP), HAS(DEALLOC_VGPRS), HAS(DPP_COMPARES), HAS(BOUND_CTRL_AS_WRITTEN)

#define RDNA_CONSTANTS                                                                            \
    .wave_lanes = 32, .sgprs = 106, .ttmps = 16, .sgpr_granule = 128, .vgpr_granule = 4,          \
    .simd_sgprs = 2560, .lds_bytes = 65536, .lds_granule = 512, .vmcnt_bits = 6,                  \
    .smem_offset_unit = 1, .range_check = RANGE_CHECK_BY_OOB_SELECT

/* The hardware sees to all that GCN leaves to s_nop. RDNA's own hazards are features. */
#define NO_WAIT_STATES                                                                            \
    WAITS(SETREG_GETREG, 0), WAITS(SETREG_SETREG, 0), WAITS(SETVSKIP_GETREG, 0),                  \
    WAITS(VSKIP_VECTOR, 0), WAITS(VALU_ZERO_FLAG, 0), WAITS(VALU_LANE_SELECT, 0),                 \
    WAITS(VALU_DIV_FMAS, 0), WAITS(VALU_SCALAR_LOAD, 0), WAITS(SALU_BUFFER_LOAD, 0),              \
    WAITS(STORE_DATA, 0), WAITS(VALU_VECTOR_MEMORY, 0), WAITS(VALU_DPP, 0),                       \
    WAITS(VALU_EXEC_DPP, 0), WAITS(M0_MESSAGE, 0), WAITS(M0_RELATIVE, 0), WAITS(TRAPSTS_RFE, 0),  \
    FORWARDS_ALL, NO_MATRIX_HAZARDS

const Family family_gfx10_1 = {
    .name = "gfx10.1",
    .encoding = ENCODING_GFX10,
    .features = {
        GFX10_FEATURES, HAS(VMEM_TO_SCALAR_WRITE_HAZARD), HAS(SMEM_TO_VECTOR_WRITE_HAZARD),
        HAS(VCMPX_EXEC_WAR_HAZARD), HAS(VCMPX_PERMLANE_HAZARD), HAS(LDS_BRANCH_VMEM_HAZARD),
        HAS(OFFSET_3F_BUG), HAS(FLAT_SEGMENT_OFFSET_BUG), HAS(LDS_MISALIGNED_BUG),
    },
    RDNA_CONSTANTS,
    .scratch_granule = 1024,
    .scratch_size_bits = 13,
    .nop_bits = 4,
    .smem_offset_bits = 20,
    .last_message = 11,
    .hazards = {NO_WAIT_STATES},
};

const Family family_gfx10_3 = {
    .name = "gfx10.3",
    .encoding = ENCODING_GFX10,
    .features = {
        GFX10_FEATURES, HAS(GFX10_3_INSTS), HAS(DOT), HAS(WAVE_ID_IN_GROUP_INFO),
        HAS(SHADER_CYCLES), HAS(SCRATCH_NO_ADDRESS), HAS(PKRTZ_IGNORES_CLAMP),
    },
    RDNA_CONSTANTS,
    .scratch_granule = 1024,
    .scratch_size_bits = 13,
    .nop_bits = 4,
    .smem_offset_bits = 20,
    .last_message = 11,
    .hazards = {NO_WAIT_STATES},
};

/* With gfx11.5, since gfx11-generic runs on both. */
const Family family_gfx11 = {
    .name = "gfx11",
    .encoding = ENCODING_GFX11,
    .matrix_core = MATRIX_CORE_RDNA3,
    .features = {
        FROM_GFX11_FEATURES, BEFORE_GFX12_FEATURES, HAS(GLC_SKIPS_GL1),
        HAS(PARTIAL_FORWARDING_HAZARD), HAS(MASK_WRITE_HAZARD), HAS(SCRATCH_SWIZZLE_BUG),
        HAS(TRUE16_SYNTAX), HAS(WMMA_REPEATS), HAS(WAVE_ID_IN_GROUP_INFO), HAS(NULL_WAIT_OPERAND),
    },
    RDNA_CONSTANTS,
    .scratch_granule = 256,
    .scratch_size_bits = 15,
    .nop_bits = 4,
    .smem_offset_bits = 20,
    .last_message = 9,
    .hazards = {NO_WAIT_STATES},
};

const Family family_gfx12 = {
    .name = "gfx12",
    .encoding = ENCODING_GFX12,
    .matrix_core = MATRIX_CORE_RDNA4,
    .features = {
        FROM_GFX11_FEATURES, HAS(FP8_INSTS), HAS(OCP_FP8), HAS(SCALAR_FLOAT),
        HAS(SPLIT_BARRIERS), HAS(DPP_SRC1_SGPR), HAS(NO_IEEE_MODE), HAS(GROUP_IDS_IN_TTMPS),
        HAS(TH_SCOPE), HAS(SPLIT_COUNTERS), HAS(LOADS_WRITE_OUT_OF_ORDER),
        HAS(VALU_READ_SGPR_HAZARD), HAS(SYSTEM_STORE_WAITS), HAS(VOPD_PARALLEL_MOVES),
        HAS(LONG_INST_PREFETCH), HAS(ROUND_ROBIN), HAS(SHADER_CYCLES_HI), HAS(STATE_PRIV),
        HAS(STRIDE_SCALE), HAS(SWIZZLED_SOFFSET), HAS(REGISTER_SOFFSET), HAS(LONG_OFFSETS),
        HAS(ATOMIC_MIN_NUM), HAS(SMEM_SHOWS_OFFSET), HAS(GETPC_ZERO_EXTENDS),
        HAS(FP8_CANONICAL_NAN),
    },
    RDNA_CONSTANTS,
    .scratch_granule = 256,
    .scratch_size_bits = 18,
    .nop_bits = 7,
    .smem_offset_bits = 23,
    .last_message = 9,
    .hazards = {NO_WAIT_STATES},
};
