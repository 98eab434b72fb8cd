/* Operands: registers and constants under the hardware's own 9-bit source codes. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include "isa/target.h"

/* Codes below REG_SCALAR_COUNT are the scalar registers, with s0 at 0. */
enum {
    REG_XNACK_MASK = 104, /* gfx8+ */
    REG_VCC = 106,
    REG_VCC_HI = 107,
    REG_TBA = 108, /* before gfx9 */
    REG_TMA = 110, /* before gfx9 */
    REG_M0 = 124,
    REG_NULL = 125, /* no register on these chips; kept for what bytes may hold */
    REG_EXEC = 126,
    REG_EXEC_HI = 127,
    REG_SCALAR_COUNT = 128,
    CODE_INT_ZERO = 128,      /* 0 to 64 follow */
    CODE_INT_MINUS_ONE = 193, /* -1 to -16 follow */
    CODE_INT_LAST = 208,
    REG_SHARED_BASE = 235, /* these five are gfx9's */
    REG_SHARED_LIMIT = 236,
    REG_PRIVATE_BASE = 237,
    REG_PRIVATE_LIMIT = 238,
    REG_POPS_EXITING_WAVE_ID = 239,
    CODE_FLOAT_FIRST = 240, /* 0.5, -0.5, 1, -1, 2, -2, 4, -4 */
    CODE_INV_2PI = 248,     /* gfx8+ */
    CODE_SDWA = 249,
    CODE_DPP = 250,
    REG_VCCZ = 251,
    REG_EXECZ = 252,
    REG_SCC = 253,
    REG_LDS_DIRECT = 254,
    CODE_LITERAL = 255,
    REG_VGPR = 256, /* v0 */
    REG_CODE_COUNT = 512,
};

/* Given FEATURE_FLAT. */
static inline unsigned reg_flat_scratch(const Target *target)
{
    return target_sgprs(target);
}

/* The trap temporaries run from here up to M0. */
static inline unsigned reg_ttmp(const Target *target)
{
    return REG_M0 - target->family->ttmps;
}

/* What an operand holds, which decides how a constant reads. B is unsigned or plain bits. */
typedef enum {
    TYPE_NONE,
    TYPE_B16,
    TYPE_F16,
    TYPE_V2B16,
    TYPE_V2F16,
    TYPE_B32,
    TYPE_F32,
    TYPE_B64,
    TYPE_I64, /* a literal is sign-extended */
    TYPE_F64,
    TYPE_MASK, /* a bit for each lane, in a scalar pair */
    TYPE_B96,
    TYPE_B128,
    TYPE_B256,
    TYPE_B512,
} OperandType;

typedef struct {
    uint16_t code;
    uint8_t type;   /* an OperandType; TYPE_NONE if the operand is absent */
    uint8_t dwords; /* registers from `code` on; 0 if the operand is absent */
    bool abs, neg;  /* VOP3P: `neg` is neg_lo; but v_*_mix* have a true abs and neg */
    bool sext;      /* SDWA */
    bool neg_hi;    /* VOP3P */
} Operand;

unsigned type_dwords(OperandType type);
bool type_is_float(OperandType type);

static inline bool code_is_vgpr(unsigned code)
{
    return code >= REG_VGPR;
}

static inline bool code_is_scalar_register(unsigned code)
{
    return code < REG_SCALAR_COUNT;
}

static inline bool code_is_inline(unsigned code)
{
    return (code >= CODE_INT_ZERO && code <= CODE_INT_LAST) ||
           (code >= CODE_FLOAT_FIRST && code <= CODE_INV_2PI);
}

static inline bool code_is_constant(unsigned code)
{
    return code_is_inline(code) || code == CODE_LITERAL;
}

/* The bits that an inline constant or a literal supplies: 64 for wide types, else 32. */
uint64_t constant_bits(unsigned code, OperandType type, uint32_t literal);
/* The inline code that supplies `bits` (of which a 16-bit type uses 16), or else CODE_LITERAL. */
unsigned constant_code(const Target *target, OperandType type, uint64_t bits);

#endif
