/* A family of chips: the features and constants that all of its members share. */
#ifndef ISA_FAMILY_H
#define ISA_FAMILY_H

#include "core/base.h"
#include "isa/feature.h"

/* How a buffer access is checked against its descriptor; sim/memory/buffer.c has the rules. */
typedef enum {
    RANGE_CHECK_BY_STRIDE = 1, /* in records if the descriptor has a stride, else in bytes */
    RANGE_CHECK_BY_SWIZZLE,    /* in records only if it is swizzled too */
    RANGE_CHECK_BY_IDXEN,      /* in records only if the instruction has an index too */
    RANGE_CHECK_BY_OOB_SELECT, /* as two bits of the descriptor say */
} RangeCheck;

/* Pairs of instructions that may need wait states between them; isa/hazard.c describes each. */
typedef enum {
    HAZARD_SETREG_GETREG,
    HAZARD_SETREG_SETREG,
    HAZARD_SETVSKIP_GETREG,
    HAZARD_VSKIP_VECTOR,
    HAZARD_VALU_ZERO_FLAG,
    HAZARD_VALU_LANE_SELECT,
    HAZARD_VALU_DIV_FMAS,
    HAZARD_VALU_SCALAR_LOAD,
    HAZARD_SALU_BUFFER_LOAD,
    HAZARD_STORE_DATA,
    HAZARD_VALU_VECTOR_MEMORY,
    HAZARD_VALU_DPP,
    HAZARD_VALU_EXEC_DPP,
    HAZARD_M0_MESSAGE,
    HAZARD_M0_RELATIVE,
    HAZARD_TRAPSTS_RFE,
    HAZARD_TRANS_VALU,
    HAZARD_PARTIAL_WRITE,
    HAZARD_VALU_SGPR_VALU,
    HAZARD_VALU_MASK_VALU,
    HAZARD_VALU_READLANE,
    HAZARD_VALU_EXEC_LANE,
    HAZARD_VALU_LANE_SWAP,
    HAZARD_DOT_RESULT,
    HAZARD_VALU_MATRIX,
    HAZARD_VALU_EXEC_MATRIX,
    HAZARD_DGEMM_FMA,
    HAZARD_ACCVGPR_READ_MEMORY,
    HAZARD_ACROSS_ACCVGPR,
    HAZARD_ACROSS_DGEMM,
    /* A family states the longest wait of these. isa/hazard_cdna.c has one for each use. */
    HAZARD_ACCVGPR_WRITE,
    HAZARD_MATRIX_RESULT,
    HAZARD_MATRIX_READS_C,
    HAZARD_COUNT
} HazardKind;

/* It decides how products are summed, and how long they take; see isa/matrix.h. */
typedef enum {
    MATRIX_CORE_NONE,
    MATRIX_CORE_CDNA1,
    MATRIX_CORE_CDNA2,
    MATRIX_CORE_CDNA3,
    MATRIX_CORE_CDNA4,
    MATRIX_CORE_RDNA3,
    MATRIX_CORE_RDNA4,
    MATRIX_CORE_COUNT
} MatrixCore;
_Static_assert(MATRIX_CORE_NONE == 0, "a family without one leaves it out");

/* See isa/encoding/. */
typedef enum {
    ENCODING_GFX6,
    ENCODING_GFX8,
    ENCODING_GFX10,
    ENCODING_GFX11,
    ENCODING_GFX12,
    ENCODING_COUNT
} EncodingId;

/* Nothing has a default: a test refuses a family that leaves out a constant or a hazard. */
typedef struct {
    const char *name; /* "gfx8" */
    EncodingId encoding;
    MatrixCore matrix_core;
    bool features[FEATURE_COUNT];

    unsigned wave_lanes;        /* unless a kernel chooses */
    unsigned sgprs;             /* that can be named as s0, s1, ... */
    unsigned ttmps;             /* trap temporaries */
    unsigned sgpr_granule;      /* a wave is given a multiple of this many */
    unsigned vgpr_granule;      /* likewise, in a wave64; see target_vgpr_granule() */
    unsigned simd_sgprs;        /* that the waves of one SIMD share */
    uint32_t lds_bytes;         /* the most that one workgroup can have */
    uint32_t lds_granule;       /* in bytes */
    unsigned scratch_granule;   /* a wave is given a multiple of this many bytes */
    unsigned scratch_size_bits; /* of the count of those */
    unsigned vmcnt_bits;
    unsigned nop_bits;         /* of the count of s_nop */
    unsigned smem_offset_unit; /* in bytes, in assembly as in the encoding */
    unsigned smem_offset_bits; /* without a sign or a literal */
    unsigned last_message;     /* of s_sendmsg, MSG_SYSMSG aside */
    RangeCheck range_check;

    struct {
        bool stated;
        uint8_t wait_states;
    } hazards[HAZARD_COUNT];
} Family;

/* For the rows of isa/target.c. Other code asks for a feature or a constant instead. */
extern const Family family_gfx6, family_gfx7, family_gfx8, family_gfx9;
extern const Family family_gfx908, family_gfx90a, family_gfx942, family_gfx950;
extern const Family family_gfx10_1, family_gfx10_3, family_gfx11, family_gfx12;

#endif
