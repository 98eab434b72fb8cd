/*
 * What differs between chips, as yes or no. A chip has a feature only if its family
 * (isa/family*.c) or its own row (isa/target.c) lists it.
 */
#ifndef ISA_FEATURE_H
#define ISA_FEATURE_H

typedef enum {
    FEATURE_NONE, /* where a table could name a feature; no chip has it */

    /* Instructions. Only the opcode maps ask for these; code asks isa_available(). */
    FEATURE_GFX7_INSTS,
    FEATURE_GFX9_INSTS,
    FEATURE_GFX908_INSTS,
    FEATURE_GFX90A_INSTS,
    FEATURE_GFX942_INSTS,
    FEATURE_GFX950_INSTS,
    FEATURE_FP8_INSTS,
    FEATURE_XF32_INSTS,
    FEATURE_GFX10_3_INSTS,

    /* Instructions that code may ask for as well */
    FEATURE_16_BIT_INSTS,
    FEATURE_ADD_NO_CARRY,  /* v_add_u32 leaves VCC alone, and v_add_co_u32 is the other */
    FEATURE_PERMUTE_INSTS, /* v_perm_b32, ds_permute_b32 and ds_bpermute_b32 */
    FEATURE_MOVREL,        /* v_movrel* */
    FEATURE_MAD_MIX,       /* v_mad_mix* */
    FEATURE_FMA_MIX,       /* v_fma_mix*, at the same opcodes */
    FEATURE_DOT,           /* v_dot*, and on gfx9 also v_fmac_f32 and v_xnor_b32 */
    FEATURE_SCALAR_FLOAT,  /* s_add_f32 and its kin */

    /* Waves and workgroups */
    FEATURE_WAVE32,         /* a kernel chooses between 32 lanes and 64 */
    FEATURE_WGP_MODE,       /* a workgroup may span two compute units, each with its own cache */
    FEATURE_SPLIT_BARRIERS, /* s_barrier_signal and s_barrier_wait */
    FEATURE_CMPX_EXEC_ONLY, /* v_cmpx writes no other mask */

    /* Forms and modifiers of vector instructions */
    FEATURE_DPP,
    FEATURE_DPP_64,            /* row_newbcast, which is the only control for 64-bit operands */
    FEATURE_DPP_WAVE_CONTROLS, /* wave shifts and row broadcasts; else row_share and row_xmask */
    FEATURE_DPP8,              /* and fi, on either kind */
    FEATURE_DPP_COMPARES,      /* VOPC has DPP */
    FEATURE_BOUND_CTRL_AS_WRITTEN, /* else bound_ctrl:0 sets the bit too */
    FEATURE_VOP3_DPP,              /* and VOP3P */
    FEATURE_DPP_SRC1_SGPR,
    FEATURE_DPP_SHIFT_COUNT,     /* DPP permutes the count of a reversed shift, not its data */
    FEATURE_PACKED_INLINE_SPLAT, /* without op_sel_hi, an inline constant fills both halves */
    FEATURE_VOP3_LITERAL,
    FEATURE_TWO_SCALAR_SOURCES, /* the constant bus carries two values, rather than one */
    FEATURE_TRUE16,             /* v0.l and v0.h */
    FEATURE_TRUE16_SYNTAX,      /* which is how LLVM writes 16-bit operands */
    FEATURE_VOPD,
    FEATURE_VOPD_PARALLEL_MOVES, /* two moves may read one bank */
    FEATURE_SDWA,
    FEATURE_SDWA_SCALAR,     /* its sources may be SGPRs and inline constants */
    FEATURE_SDWA_SDST,       /* its compares may write any mask */
    FEATURE_SDWA_VOPC_CLAMP, /* or they have clamp, in the same bits */
    FEATURE_SDWA_OMOD,
    FEATURE_SDWA_MAC,
    FEATURE_INT_CLAMP, /* clamp saturates integers, and may stand on compares and beside a carry */
    FEATURE_VOP3_OP_SEL,
    FEATURE_INV_2PI_INLINE, /* 1 / (2 pi) is an inline constant */
    FEATURE_DOT2_OP_SEL,
    FEATURE_DOT4_OP_SEL, /* and on v_dot8 */
    FEATURE_LDS_DIRECT,
    FEATURE_MFMA_INLINE_C,
    FEATURE_MFMA_F64_NEG, /* the f64 forms have neg in the place of blgp */
    FEATURE_WMMA_REPEATS, /* A and B are repeated in each 16 lanes */

    /* Arithmetic */
    FEATURE_FAST_FMA32,          /* v_fma_f32 at full rate */
    FEATURE_16_BIT_KEEPS_HALF,   /* every 16-bit result leaves its register's other half alone */
    FEATURE_NO_IEEE_MODE,        /* MODE has neither IEEE nor DX10_CLAMP, and omod always applies */
    FEATURE_MIN_MAX_FIRST_NAN,   /* of two NaNs they give the first, and they flush no result */
    FEATURE_PKRTZ_IGNORES_CLAMP, /* v_cvt_pkrtz_f16_f32 does, and omod too */
    FEATURE_MEASURED_TRANSCENDENTALS, /* their bits are known from silicon */
    FEATURE_FP16_OVERFLOW,            /* the bit of MODE */
    FEATURE_MIN_MAX_DENORM_MODES,     /* else minimum and maximum never flush */
    FEATURE_TRIG_REDUCED_RANGE,       /* v_sin and v_cos take at most 256 turns */
    FEATURE_FREXP_BUG,                /* v_frexp* give NaN and -1 for an infinity */
    FEATURE_DIV_SCALE_BUG,            /* the mask that v_div_scale_f64 writes is unreliable */
    FEATURE_SHIFT64_HIGH_REG_BUG,     /* a 64-bit shift's count may not end a block of 8 VGPRs */
    FEATURE_DOT2_FLUSHES_F16,         /* in every mode */
    FEATURE_MFMA_SATURATES,           /* under FP16_OVFL, its f32 and integer results do */
    FEATURE_OCP_FP8,           /* 8-bit floats have biases of 7 and 15, rather than 8 and 16 */
    FEATURE_FP8_CANONICAL_NAN, /* a conversion to them gives one NaN, and saturates no infinity */

    /* Registers */
    FEATURE_XNACK,                /* can replay faults, and has xnack_mask */
    FEATURE_XNACK_MASK_SGPRS,     /* a wave's SGPRs have room for xnack_mask, used or not */
    FEATURE_RESERVED_SGPRS_APART, /* VCC and the like take none of the SGPRs that can be named */
    FEATURE_SGPR_INIT_BUG,        /* every kernel must declare 96 SGPRs */
    FEATURE_APERTURE_REGS,        /* src_shared_base and its kin, and HW_REG_SH_MEM_BASES */
    FEATURE_TRAP_BASE_REGS,       /* tba and tma */
    FEATURE_NULL_REG,
    FEATURE_FLAT_SCRATCH_HWREG, /* only s_setreg and s_getreg reach it */
    FEATURE_ALL_SGPRS,          /* every wave has them all, whatever its descriptor says */
    FEATURE_AGPRS,              /* the accumulation registers */
    FEATURE_UNIFIED_VGPRS,      /* they share a file with the VGPRs; memory and MFMAs take both */
    FEATURE_ALIGNED_VGPRS,      /* a group of vector registers starts at an even one */
    FEATURE_ACCVGPR_WRITE_SGPR, /* v_accvgpr_write_b32 can read a scalar register */
    FEATURE_XCC_ID,             /* HW_REG_XCC_ID, and the snapshot registers after it */
    FEATURE_SHADER_CYCLES,      /* that hardware register, of 20 bits */
    FEATURE_SHADER_CYCLES_HI,   /* or of 64, in two */
    FEATURE_STATE_PRIV,         /* that register has SCC, and EXCP_FLAG_USER stands for TRAPSTS */
    FEATURE_GETPC_ZERO_EXTENDS, /* s_getpc_b64 does not extend the sign of its 48 bits */

    /* Kernel entry */
    FEATURE_PACKED_ITEM_IDS,     /* all three are in v0 */
    FEATURE_ARCHITECTED_SCRATCH, /* the hardware sets FLAT_SCRATCH, and passes no descriptor */
    FEATURE_KERNARG_PRELOAD,
    FEATURE_TG_SPLIT,
    FEATURE_GROUP_IDS_IN_TTMPS,
    FEATURE_WAVE_ID_IN_GROUP_INFO, /* in bits 24:20 of that SGPR */
    FEATURE_USER_SGPR_INIT16_BUG,  /* a wave32 must start with at least 16 SGPRs set */
    FEATURE_SHARED_VGPRS,          /* the descriptor of a wave64 can ask for them */
    FEATURE_INST_PREFETCH_SIZE,    /* in the descriptor */
    FEATURE_LONG_INST_PREFETCH,    /* it has 8 bits, rather than 6 */
    FEATURE_ROUND_ROBIN,           /* the bit of the descriptor that was DX10_CLAMP */

    /* Scalar memory */
    FEATURE_SMEM_LITERAL_OFFSET,
    FEATURE_SMEM_SIGNED_OFFSET, /* from an address, though not from a descriptor */
    FEATURE_SMEM_TWO_OFFSETS,   /* a register and a number together */
    FEATURE_SMEM_SHOWS_OFFSET,  /* assembly has the number even if it is 0 */
    FEATURE_SMEM_GLC,
    FEATURE_SCALAR_PARTS_ALIGNED, /* each part of a scalar address loses two bits */

    /* Vector memory */
    FEATURE_FLAT,
    FEATURE_FLAT_OFFSETS,
    FEATURE_SHORT_FLAT_OFFSETS,      /* 12 bits with the sign, rather than 13 */
    FEATURE_LONG_OFFSETS,            /* 24 bits in vector memory, signed in flat_* too */
    FEATURE_FLAT_SCRATCH_IS_POINTER, /* else it is a size, and an offset in units of 256 bytes */
    FEATURE_ADDR64,
    FEATURE_UNALIGNED_GLOBAL,     /* else vector accesses drop the low bits of an address */
    FEATURE_DWORDX3,              /* assemblers accept buffer_load_dwordx3 even without it */
    FEATURE_SCRATCH_OFFSET_WRAPS, /* an offset can bring a negative swizzled address into range */
    FEATURE_BUFFER_ELEMENT_SIZE,  /* a descriptor gives the size of a swizzled element; else 4 */
    FEATURE_BUFFER_WIDE_STRIDE,   /* with ADD_TID, its data format is more bits of the stride */
    FEATURE_TWO_BIT_SWIZZLE,      /* a descriptor swizzles by 4 or 16 bytes */
    FEATURE_STRIDE_SCALE,         /* a descriptor can multiply its stride */
    FEATURE_SWIZZLED_SOFFSET,     /* soffset is added before swizzling */
    FEATURE_REGISTER_SOFFSET,     /* soffset cannot be a constant */
    FEATURE_SNORM_OGL,            /* number format 6 */
    FEATURE_UNIFIED_FORMATS,      /* a buffer has one format, not a data and a number format */
    FEATURE_SIX_BIT_FORMATS,      /* fewer of those, renumbered */
    FEATURE_STORE_EXPCNT,         /* a store holds expcnt up until it has read its data */
    FEATURE_UNPACKED_D16,         /* d16 format data takes a register for each component */
    FEATURE_D16_KEEPS_HALF,
    FEATURE_D16_FORMAT_TRUNCATES, /* a d16 load of a 32-bit float rounds toward zero */
    FEATURE_SRAMECC,              /* d16 loads may clear the other half */
    FEATURE_IMAGE_D16,
    FEATURE_IMAGE_A16, /* in the place of r128 */
    FEATURE_TFE,
    FEATURE_SCC_MODIFIER,
    FEATURE_SCOPE_BITS,            /* sc0, nt and sc1, in the place of glc, slc and scc */
    FEATURE_SCRATCH_ANY_ADDRESS,   /* scratch_* may add an SGPR and a VGPR, or have neither */
    FEATURE_SCRATCH_NO_ADDRESS,    /* or at least they may have neither */
    FEATURE_LDS_LOAD_OPCODES,      /* global_load_lds_*, in the place of the lds modifier */
    FEATURE_WIDE_LDS_LOADS,        /* of 12 and 16 bytes */
    FEATURE_NO_LDS_LOADS,          /* no load goes straight to the LDS */
    FEATURE_ATOMIC_FADD_RETURNS,   /* in global memory */
    FEATURE_ATOMIC_FADD_DENORMALS, /* else the f32 form flushes them in global memory */
    FEATURE_ATOMIC_NAN_RULES,      /* minimum and maximum pass a signalling NaN on, and obey MODE */
    FEATURE_GLOBAL_ATOMICS_OBEY_MODE, /* float minimum, maximum and compare-swap flush as it says */
    FEATURE_ATOMIC_MIN_NUM,           /* float minimum and maximum prefer a number to any NaN */
    FEATURE_SEVERAL_L2S, /* a store reaches other workgroups only with sc1, or by buffer_wbl2 */

    /* Caches and wait counters */
    FEATURE_DLC,               /* and two levels of cache before the L2, GL0 and GL1 */
    FEATURE_GLC_SKIPS_GL1,     /* else a load needs dlc as well */
    FEATURE_TH_SCOPE,          /* th and scope, in the place of glc, slc and dlc */
    FEATURE_VSCNT,             /* stores have a counter of their own */
    FEATURE_NULL_WAIT_OPERAND, /* s_waitcnt_vscnt and its kin take no other register */
    FEATURE_VMCNT_AT_TOP,      /* of the operand of s_waitcnt */
    FEATURE_SPLIT_COUNTERS,    /* loadcnt, dscnt, kmcnt and their kin, with an instruction each */
    FEATURE_FLAT_COUNTS_IN_ORDER,     /* a flat access keeps its place in both of its counters */
    FEATURE_LOADS_WRITE_OUT_OF_ORDER, /* two loads into one VGPR may land in either order */
    FEATURE_DEPCTR,                   /* s_waitcnt_depctr, which gfx12 calls s_wait_alu */
    FEATURE_SYSTEM_STORE_WAITS,       /* a store of system scope waits for all that came before */

    /* Faults of RDNA that compilers work round */
    FEATURE_VMEM_TO_SCALAR_WRITE_HAZARD,
    FEATURE_SMEM_TO_VECTOR_WRITE_HAZARD,
    FEATURE_VCMPX_EXEC_WAR_HAZARD,
    FEATURE_VCMPX_PERMLANE_HAZARD,
    FEATURE_LDS_BRANCH_VMEM_HAZARD,
    FEATURE_FP_ATOMIC_DENORM_MODE_HAZARD,
    FEATURE_TRANS_USE_HAZARD,
    FEATURE_PARTIAL_FORWARDING_HAZARD,
    FEATURE_MASK_WRITE_HAZARD,
    FEATURE_WMMA_HAZARD,
    FEATURE_VALU_READ_SGPR_HAZARD,
    FEATURE_OFFSET_3F_BUG,                  /* a branch by 0x3f dwords goes astray */
    FEATURE_MAD_INTRA_FORWARD_BUG,          /* v_mad_u64_u32 may not overwrite its sources */
    FEATURE_FLAT_SEGMENT_OFFSET_BUG,        /* flat_* ignores its offset in global memory */
    FEATURE_NEGATIVE_UNALIGNED_SCRATCH_BUG, /* such an offset beside a VGPR goes astray */
    FEATURE_SCRATCH_SWIZZLE_BUG, /* a carry out of the low two bits of SGPR + VGPR goes astray */
    FEATURE_LDS_MISALIGNED_BUG,  /* in WGP mode, wide accesses must be naturally aligned */

    /* LDS */
    FEATURE_GDS,              /* else only the global wave sync instructions have gds */
    FEATURE_UNALIGNED_LDS,    /* else accesses drop the low bits of an address */
    FEATURE_LDS_OFFSET_WRAPS, /* an offset can bring a negative address into range */
    FEATURE_LDS_LIMIT_IN_M0,
    FEATURE_FAST_DS_128,        /* accesses of 96 and 128 bits are worth using */
    FEATURE_PERMUTE_BY_HALVES,  /* ds_permute and ds_bpermute stay within 32 lanes */
    FEATURE_SWIZZLE_FFT_ROTATE, /* those two modes of ds_swizzle_b32 */

    /* Messages */
    FEATURE_HOST_TRAP_ACK,
    FEATURE_DEALLOC_VGPRS, /* message 3 frees the VGPRs of a wave */

    FEATURE_COUNT
} Feature;

/* For the initialiser of a `bool features[FEATURE_COUNT]`. */
#define HAS(feature) [FEATURE_##feature] = true

#endif
