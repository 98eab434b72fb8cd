/* The instruction table, and one instruction with its operands. */
#ifndef ISA_INST_H
#define ISA_INST_H

#include "isa/access.h"
#include "isa/format.h"
#include "isa/operand.h"

/*
 * An opcode names a behaviour. It is OP_ and LLVM's gfx9 spelling without _e32 or the like; where
 * gfx9 lacks the instruction, the spelling of the last family that has it. So:
 *   OP_v_add_co_u32 writes a carry (gfx6-7's v_add_i32, gfx8's v_add_u32); likewise sub_co,
 *     subrev_co, addc_co, subb_co and subbrev_co. OP_v_add_u32 and OP_v_add_i32 are gfx9's alone.
 *   OP_v_mad_legacy_f16 is gfx8's v_mad_f16; likewise mad_legacy_u16, mad_legacy_i16,
 *     fma_legacy_f16, div_fixup_legacy_f16 and interp_p2_legacy_f16.
 *   An MFMA has gfx942's name, if that chip has it.
 *   What came with RDNA has the name that it came with, such as OP_s_waitcnt_depctr.
 */
typedef enum {
#define INST(name, ...) OP_##name,
#include "core/enum_order.h"
#include "isa/insts.def"
    OP_COUNT
} Opcode;

/*
 * VOP1, VOP2, VOPC and VINTRP rows have several forms, and with FEATURE_VOP3_DPP so do the longer
 * ones. FORM_DPP stands for every kind of DPP; Inst.dpp tells them apart.
 */
typedef enum { FORM_PLAIN, FORM_E64, FORM_SDWA, FORM_DPP, FORM_COUNT } Form;

/* How fast a vector ALU instruction is; see isa_issue_cycles(). */
typedef enum {
    RATE_FULL,
    RATE_HALF,
    RATE_QUARTER,
    RATE_FMA32,   /* full with FEATURE_FAST_FMA32, else quarter */
    RATE_INT64,   /* 64-bit shifts and compares */
    RATE_F64_ADD, /* the rest follow Target.f64_rate */
    RATE_F64,
    RATE_F64_TRANS,
} Rate;

/* Implicit operands and other traits of a row. */
enum {
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_VCC = 1 << 2,
    READS_EXEC = 1 << 3, /* said of scalar instructions; vector ones read it unless IGNORES_EXEC */
    WRITES_EXEC = 1 << 4,
    IGNORES_EXEC = 1 << 5,
    READS_M0 = 1 << 6, /* isa_effects() adds the reads that depend on the target or a modifier */
    WRITES_M0 = 1 << 7,
    READS_DST = 1 << 8, /* may leave some or all of dst[0] as it was */
    TIED = 1 << 9,      /* the last source is dst[0], and is not written in assembly */
    LOADS = 1 << 10,
    STORES = 1 << 11,
    ATOMIC = LOADS | STORES,
    FORMATTED = 1 << 12, /* converts through a data format */
    D16 = 1 << 13,       /* 16-bit data in registers */
    TWO_OFFSETS = 1 << 14,
    GDS_ONLY = 1 << 15,
    NO_SDWA = 1 << 16,
    NO_DPP = 1 << 17,
    NO_E64 = 1 << 18,
    OP_SEL = 1 << 19,    /* VOP3 with op_sel, given FEATURE_VOP3_OP_SEL */
    INT_CLAMP = 1 << 20, /* an integer result that clamp saturates, given FEATURE_INT_CLAMP */
    REVERSED = 1 << 21,  /* the integer *rev* instructions */
    MIX = 1 << 22,       /* op_sel_hi says which sources are f16 */
    COMMUTES = 1 << 23,  /* in src[0] and src[1] */
    GATHER = 1 << 24,
    NO_D16 = 1 << 25,    /* an image instruction without that modifier */
    IDLE_OMOD = 1 << 26, /* an integer result, for which omod may be written but does nothing */
    MULTIPLY_ADD = 1 << 27,
    COMPARES = 1 << 28,       /* a scalar comparison of two numbers */
    SIGNED_COMPARE = 1 << 29, /* a vector comparison of signed integers */
};

/* ALU rows whose fields or operands are not the usual ones of their format. */
typedef enum {
    VARIANT_NONE,
    VARIANT_SWAP,            /* its two registers are both read and written */
    VARIANT_DOT,             /* has op_sel only on some chips */
    VARIANT_BITOP3,          /* a truth table, in the place of abs, neg and omod */
    VARIANT_CONVERT,         /* no clamp or omod; abs and neg only if it has OP_SEL */
    VARIANT_CONVERT_TO_BYTE, /* the same, and bit 2 of op_sel exists without a third source */
    VARIANT_FROM_FP8,        /* SDWA selects only from its source; without SDWA, op_sel does */
    VARIANT_ACCVGPR,         /* moves to or from an accumulation register */
    VARIANT_LOAD_SCALE,      /* the first half of a VARIANT_MFMA_SCALE */
    VARIANT_PERMLANE,        /* op_sel holds fetch_inactive and dpp.bound_ctrl */
    VARIANT_SCALAR,          /* from scalar values to an SGPR, as v_s_rcp_f32 */
    VARIANT_BARRIER,         /* its source names a barrier, as a constant or in M0 */
    VARIANT_DUAL,            /* OP_v_dual */
    /* The matrix instructions */
    VARIANT_MFMA,
    VARIANT_SMFMAC,
    VARIANT_MFMA_F8F6F4, /* cbsz and blgp are the formats of A and B, and give their widths */
    VARIANT_MFMA_SCALE,  /* the same, with scales */
    VARIANT_WMMA,
    VARIANT_SWMMAC,
} Variant;
ASSERT_CONSECUTIVE(VARIANT_MFMA, VARIANT_SMFMAC, VARIANT_MFMA_F8F6F4, VARIANT_MFMA_SCALE,
                   VARIANT_WMMA, VARIANT_SWMMAC);

/* How src[0] of a vector compare can stand to src[1]. */
enum {
    RELATION_LESS = 1 << 0,
    RELATION_EQUAL = 1 << 1,
    RELATION_GREATER = 1 << 2,
    RELATION_UNORDERED = 1 << 3,
    RELATION_ORDERED = RELATION_LESS | RELATION_EQUAL | RELATION_GREATER,
};

enum { MAX_DSTS = 2, MAX_SRCS = 6, MAX_INST_BYTES = 16, EXPORT_SOURCES = 4 };

typedef struct {
    const char *name; /* as in the Opcode; isa_mnemonic() gives a target's spelling */
    uint8_t format;   /* a Format; isa_format() gives a target's */
    uint8_t rate;
    uint8_t variant;
    uint8_t dst[MAX_DSTS], src[MAX_SRCS]; /* OperandTypes */
    uint8_t immediate;                    /* an Immediate */
    uint8_t method, data, atomic;         /* an AccessMethod, an AccessData and an AtomicOp */
    uint8_t relations;                    /* for which a vector or float compare holds */
    uint16_t mirror; /* the Opcode of that compare with its sources exchanged */
    uint32_t flags;
} InstRow;

/* What Inst.imm means. */
typedef enum {
    IMM_NONE,
    IMM_SIGNED,
    IMM_UNSIGNED,
    IMM_OPTIONAL, /* s_endpgm's */
    IMM_BRANCH,   /* signed dwords from the next instruction */
    IMM_WAITCNT,
    IMM_HWREG,
    IMM_SENDMSG,
    IMM_GPR_IDX,
    IMM_PROBE,
    IMM_ATTRIBUTE, /* attribute * 4 + channel */
    IMM_EXPORT,    /* the export target */
    IMM_HEX,       /* unsigned, and always printed so */
    IMM_DEPCTR,
    IMM_DELAY_ALU,
    IMM_VERSION,
    IMM_PREFETCH,
} Immediate;

/*
 * Where operands are. An ALU instruction has its sources in the order of assembly, and whatever
 * assembly shows is explicit in every form, so that semantics need not look at the form:
 *   compares           dst[0] is the mask (VCC in the short form); with
 *                      FEATURE_CMPX_EXEC_ONLY, that of a v_cmpx is EXEC, and is not written
 *   carries, div_scale dst[1] is the mask written; src[2] the mask read, as for v_cndmask_b32
 *   v_mac, v_fmac      src[2] is dst[0]; so is src[0] of s_addk_i32 and s_mulk_i32
 *   v_madmk, v_madak   the constant is src[1] or src[2], as CODE_LITERAL
 *   s_cmpk, s_setreg   src[0] and `imm`; s_setreg_imm32_b32 has CODE_LITERAL there
 *   VARIANT_SWAP       dst[1] is src[0], and src[1] is dst[0]
 *   MFMA               A, B and C; then the scales of A and B, with bits 0 and 1 of op_sel(_hi)
 *   WMMA               A, B and C, with neg and neg_hi as in any VOP3P
 *   SMFMAC, SWMMAC     A, B and the indices; src[3] is dst[0]; SWMMAC's index_key is op_sel
 *   OP_v_dual          dst[0] and src[0] to src[2] are those of dual[0], and the rest of dual[1]
 * A memory instruction has its result in dst[0] (an atomic only with glc, but for DS), and:
 */
enum {
    SRC_ADDRESS = 0, /* VGPRs: index then offset, or an address; absent for `off` */
    SRC_DATA = 1,    /* what is stored, or an atomic's operands */
    SRC_DATA1 = 2,   /* DS */
    SRC_BASE = 2,    /* SGPRs: a descriptor, a scalar load's base, or saddr */
    SRC_OFFSET = 3,  /* soffset; absent where a scalar load has only `offset` */
    SRC_SAMPLER = 3, /* MIMG */
};

typedef enum {
    SEL_BYTE_0,
    SEL_BYTE_1,
    SEL_BYTE_2,
    SEL_BYTE_3,
    SEL_WORD_0,
    SEL_WORD_1,
    SEL_DWORD
} Sel;
typedef enum { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE } DstUnused;
typedef enum { OMOD_NONE, OMOD_MUL2, OMOD_MUL4, OMOD_DIV2 } Omod;
/* These are the values of the fields. */
_Static_assert(!SEL_BYTE_0 && !UNUSED_PAD && !OMOD_NONE, "each starts at 0");
ASSERT_CONSECUTIVE(SEL_BYTE_0, SEL_BYTE_1, SEL_BYTE_2, SEL_BYTE_3, SEL_WORD_0, SEL_WORD_1,
                   SEL_DWORD);
ASSERT_CONSECUTIVE(UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE);
ASSERT_CONSECUTIVE(OMOD_NONE, OMOD_MUL2, OMOD_MUL4, OMOD_DIV2);

/* Values below DPP_ROW_SHL are quad_perm; the three row moves add a count from 1 to 15. */
enum {
    DPP_ROW_SHL = 0x100,
    DPP_ROW_SHR = 0x110,
    DPP_ROW_ROR = 0x120,
    DPP_WAVE_SHL = 0x130,
    DPP_WAVE_ROL = 0x134,
    DPP_WAVE_SHR = 0x138,
    DPP_WAVE_ROR = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_ROW_HALF_MIRROR = 0x141,
    DPP_ROW_BCAST15 = 0x142,
    DPP_ROW_BCAST31 = 0x143,
    DPP_ROW_NEWBCAST = 0x150, /* plus a lane from 0 to 15 */
    DPP_ROW_SHARE = 0x150,    /* RDNA's name for it */
    DPP_ROW_XMASK = 0x160,    /* plus a mask from 0 to 15 */
    DPP_EIGHT = 0x200,        /* DPP8, which has full masks and no bound_ctrl */
};

enum { OP_SEL_DST = 1 << 3, DUAL_SOURCES = 3 };

typedef struct {
    uint16_t op;  /* an Opcode */
    uint8_t form; /* a Form */
    uint8_t size; /* in bytes; set by decoding, parsing and isa_complete() */
    Operand dst[MAX_DSTS], src[MAX_SRCS];
    uint32_t literal;
    int32_t imm; /* sign-extended for IMM_SIGNED and IMM_BRANCH, else zero-extended */

    /* Vector ALU */
    bool clamp;
    uint8_t omod;
    /* Bit i is for src[i]. With FEATURE_TRUE16, op_sel also holds the .h of v0.h, in any form. */
    uint8_t op_sel, op_sel_hi;
    bool names_halves; /* it is written with v0.l and v0.h, which changes nothing else */
    uint16_t dual[2];  /* the Opcodes of OP_v_dual */
    struct {
        uint8_t dst_sel, dst_unused, src_sel[2];
    } sdwa;
    struct {
        uint16_t control;
        uint8_t row_mask, bank_mask;
        bool bound_ctrl;
        bool is_long;     /* a VOP1, VOP2 or VOPC row has the fields of VOP3 too */
        uint32_t selects; /* DPP_EIGHT: three bits for each lane of eight, which name its source */
    } dpp;
    bool fetch_inactive;      /* DPP; and v_permlane*, which also have dpp.bound_ctrl */
    uint8_t bitop3;           /* the truth table */
    uint8_t cbsz, abid, blgp; /* matrix instructions; with FEATURE_MFMA_F64_NEG, blgp is neg */

    /* Memory */
    int64_t offset;           /* in bytes on every target */
    uint8_t offset0, offset1; /* instead, for TWO_OFFSETS; in elements */
    bool has_offset;          /* gfx9 SMEM: the encoding has `offset` as well as SRC_OFFSET */
    bool glc, slc, sc1;       /* with FEATURE_SCOPE_BITS sc0, nt and sc1; before that, sc1 is scc */
    bool dlc;
    uint8_t th, scope; /* gfx12's cache policy; there glc says only that an atomic returns */
    bool gds, lds, tfe, offen, idxen, addr64;
    uint8_t data_format, number_format; /* MTBUF */
    uint8_t unified_format;             /* instead, on RDNA */

    /* Graphics */
    uint8_t dmask; /* for an export, the enabled sources */
    bool unorm, da, r128, lwe, d16, high, done, compr, vm;
} Inst;

extern const InstRow isa_rows[OP_COUNT];

static inline const InstRow *isa_row(const Inst *inst)
{
    return &isa_rows[inst->op];
}

/* Whether the row has every one of `flags`. */
static inline bool isa_is(const Inst *inst, uint32_t flags)
{
    return (isa_row(inst)->flags & flags) == flags;
}

static inline bool isa_is_matrix(const Inst *inst)
{
    return isa_row(inst)->variant >= VARIANT_MFMA;
}

/* Whether a load asks to see what other waves have written, or an atomic returns its result. */
static inline bool isa_is_coherent(const Inst *inst)
{
    return inst->glc || ((inst->sc1 || inst->scope) && !isa_is(inst, STORES));
}

/* One operation of an OP_v_dual, as an instruction of its own. Both read before either writes. */
Inst isa_dual_part(const Inst *inst, unsigned which);

/* Lookup */

bool isa_available(const Target *target, Opcode op);
bool isa_has_form(const Target *target, Opcode op, Form form);
/* Differs from the row's where a chip moved a VOP2 instruction to VOP3. */
Format isa_format(const Target *target, Opcode op);
const char *isa_mnemonic(const Target *target, Opcode op);
/* By a lower-case mnemonic without _e32 or the like; false if the target has none such. */
bool isa_find(const Target *target, const char *mnemonic, Opcode *op);
/* The opcode that gives the same result with src[0] and src[1] exchanged; false if none does. */
bool isa_swapped(const Target *target, Opcode op, Opcode *swapped);
/* Image, interpolation and export instructions, which cannot be run. */
bool isa_is_graphics(Opcode op);

/* Building and encoding */

/* With the row's operand types and widths, and every modifier at its default. */
Inst isa_make(Opcode op, Form form);
/*
 * Once operand codes and modifiers are set, derives the rest: tied operands, `size`, the width of
 * masks, and the widths and presence of memory operands. Only two are the caller's to remove, by
 * zeroing them: SRC_OFFSET of SMEM, and SRC_BASE of global and scratch. With
 * FEATURE_SCRATCH_ANY_ADDRESS, so is SRC_ADDRESS of scratch.
 */
void isa_complete(const Target *target, Inst *inst);

/* Operands are numbered for messages: dst[i] is i, and src[i] is MAX_DSTS + i. */
enum { NO_OPERAND = -1, MAX_OPERANDS = MAX_DSTS + MAX_SRCS };

typedef struct {
    int operand;
    char message[200];
} Problem;

enum {
    ACCEPTS_VGPR = 1 << 0,
    ACCEPTS_SGPR = 1 << 1,   /* any scalar register */
    ACCEPTS_INLINE = 1 << 2, /* and the read-only values, such as REG_SCC */
    ACCEPTS_LITERAL = 1 << 3,
    ACCEPTS_LDS_DIRECT = 1 << 4,
    ACCEPTS_VCC = 1 << 5, /* where no other register will do */
    ACCEPTS_AGPR = 1 << 6,
};

/* What may stand as an operand in this form, the constant bus aside. */
unsigned isa_accepts(const Target *target, const Inst *inst, int operand);

static inline const Operand *isa_operand(const Inst *inst, int operand)
{
    return operand < MAX_DSTS ? &inst->dst[operand] : &inst->src[operand - MAX_DSTS];
}

/* Whether the target can encode a completed instruction. `problem` may be NULL. */
bool isa_check(const Target *target, const Inst *inst, Problem *problem);
/* For an instruction that passes isa_check(). Returns the size. */
unsigned isa_encode(const Target *target, const Inst *inst, uint8_t bytes[MAX_INST_BYTES]);
/* The byte at which its literal starts, if it has one. */
unsigned isa_literal_offset(const Target *target, const Inst *inst);
/* False if the bytes are no instruction of the target, or are cut short. */
bool isa_decode(const Target *target, const uint8_t *bytes, size_t size, Inst *inst);
/* The same, saying why not. */
bool isa_decode_or_explain(const Target *target, const uint8_t *bytes, size_t size, Inst *inst,
                           Problem *problem);

/* Printing, in LLVM's syntax */

void isa_print(const Target *target, const Inst *inst, Text *out);
/* With `symbol` in place of the branch offset or the literal. */
void isa_print_symbolic(const Target *target, const Inst *inst, const char *symbol, Text *out);
/* "s[4:7]", "vcc", "v3" */
void isa_print_register(const Target *target, unsigned code, unsigned dwords, Text *out);

#endif
