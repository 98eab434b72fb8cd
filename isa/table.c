/* The rows of the instruction table. */
#include "isa/table.h"

enum {
    NONE = TYPE_NONE,
    B16 = TYPE_B16,
    F16 = TYPE_F16,
    V2B16 = TYPE_V2B16,
    V2F16 = TYPE_V2F16,
    BF16 = TYPE_BF16,
    V2BF16 = TYPE_V2BF16,
    V2B32 = TYPE_V2B32,
    V2F32 = TYPE_V2F32,
    V4F64 = TYPE_V4F64,
    B32 = TYPE_B32,
    F32 = TYPE_F32,
    B64 = TYPE_B64,
    I64 = TYPE_I64,
    F64 = TYPE_F64,
    MASK = TYPE_MASK,
    B96 = TYPE_B96,
    B128 = TYPE_B128,
    B192 = TYPE_B192,
    B256 = TYPE_B256,
    B512 = TYPE_B512,
    B1024 = TYPE_B1024,
};

#define RATE(name) .rate = RATE_##name
#define VARIANT(name) .variant = VARIANT_##name
#define IMM(name) .immediate = IMM_##name
#define ACCESS(how, what, update) \
    .method = METHOD_##how, .data = DATA_##what, .atomic = ATOMIC_##update
#define LIST(...) __VA_ARGS__

const InstRow isa_rows[OP_COUNT] = {
#define INST(mnemonic, encoding, results, sources, ...) \
    {.name = #mnemonic,                                 \
     .format = FORMAT_##encoding,                       \
     .dst = {LIST results},                             \
     .src = {LIST sources},                             \
     .flags = __VA_ARGS__},
#include "isa/insts.def"
};

bool isa_is_graphics(Opcode op)
{
    const InstRow *row = &isa_rows[op];
    return row->format == FORMAT_MIMG || row->format == FORMAT_EXP ||
           row->immediate == IMM_ATTRIBUTE;
}

unsigned source_count(const InstRow *row)
{
    unsigned count = 0;
    while (count < MAX_SRCS && row->src[count] != TYPE_NONE)
        count++;
    return count;
}

bool has_wide_operand(const InstRow *row)
{
    return (row->dst[0] != TYPE_MASK && type_dwords(row->dst[0]) > 1) ||
           type_dwords(row->src[0]) > 1;
}

int constant_operand(Opcode op)
{
    switch (op) {
    case OP_s_setreg_imm32_b32: return SRC(0);
    case OP_s_fmamk_f32:
    case OP_v_fmamk_f16:
    case OP_v_fmamk_f32:
    case OP_v_madmk_f32:
    case OP_v_madmk_f16: return SRC(1);
    case OP_s_fmaak_f32:
    case OP_v_fmaak_f16:
    case OP_v_fmaak_f32:
    case OP_v_madak_f32:
    case OP_v_madak_f16: return SRC(2);
    default: return NO_OPERAND;
    }
}

static const Opcode reversals[][2] = {
    {OP_v_sub_f32, OP_v_subrev_f32},       {OP_v_sub_f16, OP_v_subrev_f16},
    {OP_v_sub_u32, OP_v_subrev_u32},       {OP_v_sub_u16, OP_v_subrev_u16},
    {OP_v_sub_co_u32, OP_v_subrev_co_u32}, {OP_v_subb_co_u32, OP_v_subbrev_co_u32},
    {OP_v_lshl_b32, OP_v_lshlrev_b32},     {OP_v_lshr_b32, OP_v_lshrrev_b32},
    {OP_v_ashr_i32, OP_v_ashrrev_i32},
};

bool isa_swapped(const Target *target, Opcode op, Opcode *swapped)
{
    const InstRow *row = &isa_rows[op];
    if (!isa_available(target, op))
        return false;
    if (row->format == FORMAT_VOPC && row->src[0] == row->src[1]) {
        *swapped = row->mirror;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(reversals); i++)
        for (unsigned side = 0; side < 2; side++)
            if (reversals[i][side] == op) {
                *swapped = reversals[i][!side];
                return isa_available(target, *swapped);
            }
    *swapped = op;
    return (row->flags & COMMUTES) != 0;
}
