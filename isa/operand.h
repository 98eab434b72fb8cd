/* Operands: registers and constants, in one numbering for all chips. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include "isa/target.h"

/*
 * The codes are our own; each encoding maps them to its fields. Every register has a code of its
 * own, whether or not a target has it, and tables of registers are indexed by these codes.
 */
enum {
    /* The scalar registers, with s0 at 0. Groups are aligned by their codes. */
    REG_FLAT_SCRATCH = MAX_SGPRS,
    REG_XNACK_MASK = REG_FLAT_SCRATCH + 2,
    REG_VCC = REG_XNACK_MASK + 2,
    REG_VCC_HI,
    REG_TBA,
    REG_TMA = REG_TBA + 2,
    REG_TTMP = REG_TMA + 2,
    REG_M0 = REG_TTMP + MAX_TTMPS,
    REG_NULL,
    REG_EXEC,
    REG_EXEC_HI,
    REG_SCALAR_COUNT,

    /* Constants */
    CODE_INT_ZERO = REG_SCALAR_COUNT,        /* 0 to 64 */
    CODE_INT_MINUS_ONE = CODE_INT_ZERO + 65, /* -1 to -16 */
    CODE_INT_LAST = CODE_INT_MINUS_ONE + 15,
    CODE_FLOAT_FIRST, /* 0.5, -0.5, 1, -1, 2, -2, 4, -4 */
    CODE_INV_2PI = CODE_FLOAT_FIRST + 8,
    CODE_LITERAL,

    /* Values that can only be read */
    REG_SHARED_BASE,
    REG_SHARED_LIMIT,
    REG_PRIVATE_BASE,
    REG_PRIVATE_LIMIT,
    REG_POPS_EXITING_WAVE_ID,
    REG_VCCZ,
    REG_EXECZ,
    REG_SCC,
    REG_LDS_DIRECT,

    /* The vector registers */
    REG_VGPR = 256,                  /* v0 */
    REG_AGPR = REG_VGPR + MAX_VGPRS, /* a0, the first accumulation register */
    REG_CODE_COUNT = REG_AGPR + MAX_AGPRS,

    NO_REGISTER = UINT16_MAX,
};

_Static_assert(REG_FLAT_SCRATCH % 2 == 0 && REG_TTMP % 4 == 0 && REG_EXEC % 2 == 0,
               "pairs start at even codes, and longer groups at multiples of 4");
_Static_assert(REG_LDS_DIRECT < REG_VGPR, "the vector registers come last");
_Static_assert(REG_VGPR % MAX_VGPRS == 0, "the code of either kind, modulo that, is its number");

/* What an operand holds, which decides how a constant reads. B is unsigned or plain bits. */
typedef enum {
    TYPE_NONE,
    TYPE_B16,
    TYPE_F16,
    TYPE_BF16,
    TYPE_V2B16,
    TYPE_V2F16,
    TYPE_V2BF16,
    TYPE_B32,
    TYPE_F32,
    TYPE_V2B32,
    TYPE_V2F32,
    TYPE_B64,
    TYPE_I64, /* a literal is sign-extended */
    TYPE_F64,
    TYPE_MASK, /* a bit for each lane, in target_mask_dwords() scalar registers */
    TYPE_V4F64,
    TYPE_B96,
    TYPE_B128,
    TYPE_B192,
    TYPE_B256,
    TYPE_B512,
    TYPE_B1024,
} OperandType;

static inline bool type_has_16_bits(OperandType type)
{
    return type == TYPE_B16 || type == TYPE_F16 || type == TYPE_BF16;
}

typedef struct {
    uint16_t code;
    uint8_t type;   /* an OperandType; TYPE_NONE if the operand is absent */
    uint8_t dwords; /* registers from `code` on; 0 if the operand is absent */
    bool abs, neg;  /* VOP3P: `neg` is neg_lo; but v_*_mix* have a true abs and neg */
    bool sext;      /* SDWA */
    bool neg_hi;    /* VOP3P */
} Operand;

/* For TYPE_MASK, the most; isa_complete() gives an operand the target's width. */
unsigned type_dwords(OperandType type);
bool type_is_float(OperandType type);
/* Whether a constant of the type has 64 bits. In other groups of registers it is one dword. */
bool type_has_wide_constants(OperandType type);

/* Of either kind: the accumulation registers count. */
static inline bool code_is_vgpr(unsigned code)
{
    return code >= REG_VGPR;
}

static inline bool code_is_agpr(unsigned code)
{
    return code >= REG_AGPR;
}

static inline bool code_is_scalar_register(unsigned code)
{
    return code < REG_SCALAR_COUNT;
}

static inline bool code_is_inline(unsigned code)
{
    return code >= CODE_INT_ZERO && code <= CODE_INV_2PI;
}

static inline bool code_is_constant(unsigned code)
{
    return code_is_inline(code) || code == CODE_LITERAL;
}

/* The bits that an inline constant or a literal supplies: 64 if the type has wide ones, else 32. */
uint64_t constant_bits(unsigned code, OperandType type, uint32_t literal);
/* The inline code that supplies `bits` (of which a 16-bit type uses 16), or else CODE_LITERAL. */
unsigned constant_code(const Target *target, OperandType type, uint64_t bits);

#endif
