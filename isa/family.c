/* GCN and CDNA. Each family names all that it has, so a new one inherits nothing by accident. */
#include "isa/family_waits.h"

/* clang-format off */
/* From gfx942 on, fewer results are forwarded between vector instructions. */
#define FORWARDS_FEW                                                                              \
    WAITS(TRANS_VALU, 1), WAITS(PARTIAL_WRITE, 1), WAITS(VALU_SGPR_VALU, 2),                      \
    WAITS(VALU_MASK_VALU, 2), WAITS(VALU_READLANE, 1), WAITS(VALU_EXEC_LANE, 4),                  \
    WAITS(VALU_LANE_SWAP, 2)

#define UNIFIED_MATRIX_HAZARDS                                                                    \
    WAITS(DOT_RESULT, 3), WAITS(VALU_MATRIX, 2), WAITS(VALU_EXEC_MATRIX, 4), WAITS(DGEMM_FMA, 2), \
    WAITS(ACCVGPR_READ_MEMORY, 0), WAITS(ACROSS_ACCVGPR, 0), WAITS(ACCVGPR_WRITE, 0),             \
    WAITS(MATRIX_READS_C, 15)

const Family family_gfx6 = {
    .name = "gfx6",
    .encoding = ENCODING_GFX6,
    .features = {
        HAS(MOVREL), HAS(TRIG_REDUCED_RANGE), HAS(FREXP_BUG), HAS(DIV_SCALE_BUG),
        HAS(TRAP_BASE_REGS), HAS(ADDR64), HAS(BUFFER_ELEMENT_SIZE), HAS(SNORM_OGL),
        HAS(STORE_EXPCNT), HAS(LDS_LIMIT_IN_M0), HAS(HOST_TRAP_ACK), HAS(LDS_DIRECT), HAS(TFE),
        HAS(GDS),
    },
    .wave_lanes = 64,
    .sgprs = 104,
    .ttmps = 12,
    .sgpr_granule = 8,
    .vgpr_granule = 4,
    .simd_sgprs = 512,
    .lds_bytes = 32768,
    .lds_granule = 256,
    .scratch_granule = 1024,
    .scratch_size_bits = 13,
    .vmcnt_bits = 4,
    .nop_bits = 3,
    .smem_offset_unit = 4,
    .smem_offset_bits = 8,
    .last_message = 3,
    .range_check = RANGE_CHECK_BY_STRIDE,
    .hazards = {
        WAITS(SETREG_GETREG, 2), WAITS(SETREG_SETREG, 1), WAITS(SETVSKIP_GETREG, 2),
        WAITS(VSKIP_VECTOR, 2), WAITS(VALU_ZERO_FLAG, 5), WAITS(VALU_LANE_SELECT, 4),
        WAITS(VALU_DIV_FMAS, 4), WAITS(VALU_SCALAR_LOAD, 4), WAITS(SALU_BUFFER_LOAD, 4),
        WAITS(STORE_DATA, 0), WAITS(VALU_VECTOR_MEMORY, 0), WAITS(VALU_DPP, 0),
        WAITS(VALU_EXEC_DPP, 0), WAITS(M0_MESSAGE, 0), WAITS(M0_RELATIVE, 0), WAITS(TRAPSTS_RFE, 0),
        FORWARDS_ALL, NO_MATRIX_HAZARDS,
    },
};

const Family family_gfx7 = {
    .name = "gfx7",
    .encoding = ENCODING_GFX6,
    .features = {
        HAS(GFX7_INSTS), HAS(MOVREL), HAS(TRIG_REDUCED_RANGE), HAS(TRAP_BASE_REGS),
        HAS(SMEM_LITERAL_OFFSET), HAS(FLAT), HAS(ADDR64), HAS(UNALIGNED_GLOBAL), HAS(DWORDX3),
        HAS(BUFFER_ELEMENT_SIZE), HAS(SNORM_OGL), HAS(LDS_OFFSET_WRAPS), HAS(LDS_LIMIT_IN_M0),
        HAS(HOST_TRAP_ACK), HAS(LDS_DIRECT), HAS(TFE), HAS(GDS),
    },
    .wave_lanes = 64,
    .sgprs = 104,
    .ttmps = 12,
    .sgpr_granule = 8,
    .vgpr_granule = 4,
    .simd_sgprs = 512,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .scratch_granule = 1024,
    .scratch_size_bits = 13,
    .vmcnt_bits = 4,
    .nop_bits = 3,
    .smem_offset_unit = 4,
    .smem_offset_bits = 8,
    .last_message = 3,
    .range_check = RANGE_CHECK_BY_STRIDE,
    .hazards = {
        WAITS(SETREG_GETREG, 2), WAITS(SETREG_SETREG, 1), WAITS(SETVSKIP_GETREG, 2),
        WAITS(VSKIP_VECTOR, 2), WAITS(VALU_ZERO_FLAG, 5), WAITS(VALU_LANE_SELECT, 4),
        WAITS(VALU_DIV_FMAS, 4), WAITS(VALU_SCALAR_LOAD, 0), WAITS(SALU_BUFFER_LOAD, 0),
        WAITS(STORE_DATA, 1), WAITS(VALU_VECTOR_MEMORY, 0), WAITS(VALU_DPP, 0),
        WAITS(VALU_EXEC_DPP, 0), WAITS(M0_MESSAGE, 0), WAITS(M0_RELATIVE, 0), WAITS(TRAPSTS_RFE, 0),
        FORWARDS_ALL, NO_MATRIX_HAZARDS,
    },
};

const Family family_gfx8 = {
    .name = "gfx8",
    .encoding = ENCODING_GFX8,
    .features = {
        HAS(GFX7_INSTS), HAS(16_BIT_INSTS), HAS(MOVREL), HAS(DPP), HAS(SDWA), HAS(SDWA_VOPC_CLAMP),
        HAS(SDWA_MAC), HAS(INT_CLAMP), HAS(INV_2PI_INLINE), HAS(TRIG_REDUCED_RANGE),
        HAS(XNACK_MASK_SGPRS), HAS(RESERVED_SGPRS_APART), HAS(TRAP_BASE_REGS), HAS(SMEM_GLC),
        HAS(FLAT), HAS(UNALIGNED_GLOBAL), HAS(DWORDX3), HAS(BUFFER_ELEMENT_SIZE),
        HAS(BUFFER_WIDE_STRIDE), HAS(IMAGE_D16), HAS(LDS_OFFSET_WRAPS), HAS(LDS_LIMIT_IN_M0),
        HAS(FAST_DS_128), HAS(HOST_TRAP_ACK), HAS(PERMUTE_INSTS), HAS(LDS_DIRECT), HAS(TFE),
        HAS(GDS), HAS(DPP_WAVE_CONTROLS), HAS(DPP_COMPARES),
    },
    .wave_lanes = 64,
    .sgprs = 102,
    .ttmps = 12,
    .sgpr_granule = 16,
    .vgpr_granule = 4,
    .simd_sgprs = 800,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .scratch_granule = 1024,
    .scratch_size_bits = 13,
    .vmcnt_bits = 4,
    .nop_bits = 4,
    .smem_offset_unit = 1,
    .smem_offset_bits = 20,
    .last_message = 4,
    .range_check = RANGE_CHECK_BY_SWIZZLE,
    .hazards = {
        WAITS(SETREG_GETREG, 2), WAITS(SETREG_SETREG, 2), WAITS(SETVSKIP_GETREG, 2),
        WAITS(VSKIP_VECTOR, 2), WAITS(VALU_ZERO_FLAG, 5), WAITS(VALU_LANE_SELECT, 4),
        WAITS(VALU_DIV_FMAS, 4), WAITS(VALU_SCALAR_LOAD, 0), WAITS(SALU_BUFFER_LOAD, 0),
        WAITS(STORE_DATA, 1), WAITS(VALU_VECTOR_MEMORY, 5), WAITS(VALU_DPP, 2),
        WAITS(VALU_EXEC_DPP, 5), WAITS(M0_MESSAGE, 1), WAITS(M0_RELATIVE, 0), WAITS(TRAPSTS_RFE, 1),
        FORWARDS_ALL, NO_MATRIX_HAZARDS,
    },
};

/* The data-centre chips are gfx9 machines, and each keeps most of what the one before it added. */
#define GFX9_FEATURES                                                                             \
    HAS(GFX7_INSTS), HAS(GFX9_INSTS), HAS(16_BIT_INSTS), HAS(ADD_NO_CARRY), HAS(DPP), HAS(SDWA),  \
    HAS(SDWA_SCALAR), HAS(SDWA_SDST), HAS(SDWA_OMOD), HAS(INT_CLAMP), HAS(VOP3_OP_SEL),           \
    HAS(INV_2PI_INLINE), HAS(FP16_OVERFLOW), HAS(MIN_MAX_DENORM_MODES), HAS(XNACK_MASK_SGPRS),    \
    HAS(RESERVED_SGPRS_APART), HAS(APERTURE_REGS), HAS(SMEM_SIGNED_OFFSET),                       \
    HAS(SMEM_TWO_OFFSETS), HAS(SMEM_GLC), HAS(SCALAR_PARTS_ALIGNED), HAS(FLAT),                   \
    HAS(FLAT_OFFSETS), HAS(FLAT_SCRATCH_IS_POINTER), HAS(UNALIGNED_GLOBAL), HAS(DWORDX3),         \
    HAS(SCRATCH_OFFSET_WRAPS), HAS(BUFFER_WIDE_STRIDE), HAS(D16_KEEPS_HALF), HAS(IMAGE_D16),      \
    HAS(IMAGE_A16), HAS(UNALIGNED_LDS), HAS(LDS_OFFSET_WRAPS), HAS(FAST_DS_128),                  \
    HAS(PERMUTE_INSTS), HAS(SWIZZLE_FFT_ROTATE), HAS(DPP_WAVE_CONTROLS), HAS(DPP_COMPARES)
#define GFX908_FEATURES                                                                           \
    GFX9_FEATURES, HAS(GFX908_INSTS), HAS(FMA_MIX), HAS(DOT), HAS(FAST_FMA32), HAS(AGPRS)
#define GFX90A_FEATURES                                                                           \
    GFX908_FEATURES, HAS(GFX90A_INSTS), HAS(DPP_64), HAS(MFMA_INLINE_C), HAS(UNIFIED_VGPRS),      \
    HAS(ALIGNED_VGPRS), HAS(ACCVGPR_WRITE_SGPR), HAS(PACKED_ITEM_IDS), HAS(KERNARG_PRELOAD),      \
    HAS(TG_SPLIT), HAS(ATOMIC_FADD_RETURNS), HAS(ATOMIC_NAN_RULES)
#define GFX942_FEATURES                                                                           \
    GFX90A_FEATURES, HAS(GFX942_INSTS), HAS(MFMA_F64_NEG), HAS(XCC_ID), HAS(ARCHITECTED_SCRATCH), \
    HAS(SCOPE_BITS), HAS(SCRATCH_ANY_ADDRESS), HAS(LDS_LOAD_OPCODES),                             \
    HAS(ATOMIC_FADD_DENORMALS), HAS(SEVERAL_L2S), HAS(MFMA_SATURATES)

#define GFX9_CONSTANTS                                                                            \
    .encoding = ENCODING_GFX8, .wave_lanes = 64, .sgprs = 102, .ttmps = 16, .sgpr_granule = 16,   \
    .simd_sgprs = 800, .vmcnt_bits = 6, .nop_bits = 4, .smem_offset_unit = 1,                     \
    .smem_offset_bits = 20, .last_message = 10, .range_check = RANGE_CHECK_BY_IDXEN,              \
    .scratch_granule = 1024, .scratch_size_bits = 13

#define GFX9_HAZARDS                                                                              \
    WAITS(SETREG_GETREG, 2), WAITS(SETREG_SETREG, 2), WAITS(SETVSKIP_GETREG, 2),                  \
    WAITS(VSKIP_VECTOR, 2), WAITS(VALU_ZERO_FLAG, 5), WAITS(VALU_LANE_SELECT, 4),                 \
    WAITS(VALU_DIV_FMAS, 4), WAITS(VALU_SCALAR_LOAD, 0), WAITS(SALU_BUFFER_LOAD, 0),              \
    WAITS(VALU_VECTOR_MEMORY, 5), WAITS(VALU_DPP, 2), WAITS(VALU_EXEC_DPP, 5),                    \
    WAITS(M0_MESSAGE, 1), WAITS(M0_RELATIVE, 1), WAITS(TRAPSTS_RFE, 1)

const Family family_gfx9 = {
    .name = "gfx9",
    .features = {GFX9_FEATURES, HAS(DOT2_OP_SEL), HAS(DOT4_OP_SEL), HAS(LDS_DIRECT), HAS(TFE),
                 HAS(GDS)},
    GFX9_CONSTANTS,
    .vgpr_granule = 4,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .hazards = {GFX9_HAZARDS, WAITS(STORE_DATA, 1), FORWARDS_ALL, NO_MATRIX_HAZARDS},
};

const Family family_gfx908 = {
    .name = "gfx908",
    .matrix_core = MATRIX_CORE_CDNA1,
    .features = {GFX908_FEATURES, HAS(DOT2_OP_SEL), HAS(LDS_DIRECT), HAS(TFE), HAS(GDS)},
    GFX9_CONSTANTS,
    .vgpr_granule = 4,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .hazards = {
        GFX9_HAZARDS, WAITS(STORE_DATA, 1), FORWARDS_ALL, WAITS(DOT_RESULT, 0),
        WAITS(VALU_MATRIX, 2), WAITS(VALU_EXEC_MATRIX, 4), WAITS(DGEMM_FMA, 0),
        WAITS(ACCVGPR_READ_MEMORY, 2), WAITS(ACROSS_ACCVGPR, 2), WAITS(ACROSS_DGEMM, 0),
        WAITS(ACCVGPR_WRITE, 3), WAITS(MATRIX_RESULT, 18), WAITS(MATRIX_READS_C, 13),
    },
};

const Family family_gfx90a = {
    .name = "gfx90a",
    .matrix_core = MATRIX_CORE_CDNA2,
    .features = {GFX90A_FEATURES, HAS(DOT2_OP_SEL), HAS(SCC_MODIFIER), HAS(SHIFT64_HIGH_REG_BUG),
                 HAS(DOT2_FLUSHES_F16)},
    GFX9_CONSTANTS,
    .vgpr_granule = 8,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .hazards = {
        GFX9_HAZARDS, WAITS(STORE_DATA, 1), FORWARDS_ALL, UNIFIED_MATRIX_HAZARDS,
        WAITS(ACROSS_DGEMM, 2), WAITS(MATRIX_RESULT, 19),
    },
};

const Family family_gfx942 = {
    .name = "gfx942",
    .matrix_core = MATRIX_CORE_CDNA3,
    .features = {GFX942_FEATURES},
    GFX9_CONSTANTS,
    .vgpr_granule = 8,
    .lds_bytes = 65536,
    .lds_granule = 512,
    .hazards = {
        GFX9_HAZARDS, WAITS(STORE_DATA, 2), FORWARDS_FEW, UNIFIED_MATRIX_HAZARDS,
        WAITS(ACROSS_DGEMM, 0), WAITS(MATRIX_RESULT, 19),
    },
};

const Family family_gfx950 = {
    .name = "gfx950",
    .matrix_core = MATRIX_CORE_CDNA4,
    .features = {GFX942_FEATURES, HAS(GFX950_INSTS), HAS(FP8_INSTS), HAS(OCP_FP8),
                 HAS(WIDE_LDS_LOADS)},
    GFX9_CONSTANTS,
    .vgpr_granule = 8,
    .lds_bytes = 163840,
    .lds_granule = 1280,
    .hazards = {
        GFX9_HAZARDS, WAITS(STORE_DATA, 2), FORWARDS_FEW, UNIFIED_MATRIX_HAZARDS,
        WAITS(ACROSS_DGEMM, 0), WAITS(MATRIX_RESULT, 20),
    },
};
