#include "isa/operand.h"

enum { FLOAT_CONSTANTS = CODE_INV_2PI - CODE_FLOAT_FIRST + 1 };

static const struct {
    uint16_t f16;
    uint32_t f32;
    uint64_t f64;
} float_constants[FLOAT_CONSTANTS] = {
    {0x3800, 0x3f000000, 0x3fe0000000000000}, {0xb800, 0xbf000000, 0xbfe0000000000000},
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xbc00, 0xbf800000, 0xbff0000000000000},
    {0x4000, 0x40000000, 0x4000000000000000}, {0xc000, 0xc0000000, 0xc000000000000000},
    {0x4400, 0x40800000, 0x4010000000000000}, {0xc400, 0xc0800000, 0xc010000000000000},
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
};

unsigned type_dwords(OperandType type)
{
    switch (type) {
    case TYPE_NONE: return 0;
    case TYPE_V2B32:
    case TYPE_V2F32:
    case TYPE_B64:
    case TYPE_I64:
    case TYPE_F64:
    case TYPE_MASK: return 2;
    case TYPE_B96: return 3;
    case TYPE_B128: return 4;
    case TYPE_B192: return 6;
    case TYPE_V4F64:
    case TYPE_B256: return 8;
    case TYPE_B512: return 16;
    case TYPE_B1024: return 32;
    default: return 1;
    }
}

bool type_is_float(OperandType type)
{
    return type == TYPE_F16 || type == TYPE_V2F16 || type == TYPE_F32 || type == TYPE_F64 ||
           type == TYPE_BF16 || type == TYPE_V2BF16 || type == TYPE_V2F32;
}

bool type_has_wide_constants(OperandType type)
{
    return type == TYPE_B64 || type == TYPE_I64 || type == TYPE_F64 || type == TYPE_MASK ||
           type == TYPE_V4F64;
}

uint64_t constant_bits(unsigned code, OperandType type, uint32_t literal)
{
    bool wide = type_has_wide_constants(type);
    if (code == CODE_LITERAL) {
        if (type == TYPE_F64)
            return (uint64_t)literal << 32;
        return type == TYPE_I64 ? (uint64_t)(int64_t)(int32_t)literal : literal;
    }
    if (code <= CODE_INT_LAST) {
        int64_t value = code < CODE_INT_MINUS_ONE ? (int64_t)code - CODE_INT_ZERO
                                                  : CODE_INT_MINUS_ONE - 1 - (int64_t)code;
        return wide ? (uint64_t)value : (uint32_t)value;
    }
    unsigned index = code - CODE_FLOAT_FIRST;
    if (wide)
        return float_constants[index].f64;
    if (type == TYPE_BF16 || type == TYPE_V2BF16)
        return float_constants[index].f32 >> 16;
    return type == TYPE_F16 || type == TYPE_V2F16 ? float_constants[index].f16
                                                  : float_constants[index].f32;
}

unsigned constant_code(const Target *target, OperandType type, uint64_t bits)
{
    bool half = type == TYPE_B16 || type == TYPE_F16 || type == TYPE_BF16;
    bool wide = type_has_wide_constants(type);
    int64_t value = wide ? (int64_t)bits : half ? (int16_t)bits : (int32_t)bits;
    if (value >= 0 && value <= 64)
        return CODE_INT_ZERO + (unsigned)value;
    if (value >= -16 && value < 0)
        return CODE_INT_MINUS_ONE - 1 + (unsigned)-value;
    uint64_t wanted = bits & low_bits(wide ? 64 : half ? 16 : 32);
    unsigned last = target_has(target, FEATURE_INV_2PI_INLINE) ? CODE_INV_2PI : CODE_INV_2PI - 1;
    for (unsigned code = CODE_FLOAT_FIRST; code <= last; code++)
        if (constant_bits(code, type, 0) == wanted)
            return code;
    return CODE_LITERAL;
}
