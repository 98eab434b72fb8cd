/* The rows of the instruction table, and which of them a target has. */
#include "isa/table.h"

#include <string.h>

enum {
    NONE = TYPE_NONE,
    B16 = TYPE_B16,
    F16 = TYPE_F16,
    V2B16 = TYPE_V2B16,
    V2F16 = TYPE_V2F16,
    B32 = TYPE_B32,
    F32 = TYPE_F32,
    B64 = TYPE_B64,
    I64 = TYPE_I64,
    F64 = TYPE_F64,
    MASK = TYPE_MASK,
    B96 = TYPE_B96,
    B128 = TYPE_B128,
    B256 = TYPE_B256,
    B512 = TYPE_B512,
    NO = NO_OPCODE,
    ONLY_VOP3 = 0x1000,
};

#define E64(opcode) (ONLY_VOP3 | (opcode))
#define RATE(name) .rate = RATE_##name
#define IMM(name) .immediate = IMM_##name
#define NEEDS(name) .features = FEATURE_##name
#define ACCESS(how, what, update) \
    .method = METHOD_##how, .data = DATA_##what, .atomic = ATOMIC_##update
#define LIST(...) __VA_ARGS__

const InstRow isa_rows[OP_COUNT] = {
#define INST(mnemonic, encoding, results, sources, gfx6, gfx7, gfx8, gfx9, ...) \
    {.name = #mnemonic,                                                         \
     .format = FORMAT_##encoding,                                               \
     .dst = {LIST results},                                                     \
     .src = {LIST sources},                                                     \
     .opcode = {gfx6, gfx7, gfx8, gfx9},                                        \
     .flags = __VA_ARGS__},
#include "isa/insts.def"
};

/* What earlier generations call an instruction. */
static const struct {
    Opcode op;
    const char *gfx6_and_7, *gfx8;
} old_spellings[] = {
    {OP_v_add_co_u32, "v_add_i32", "v_add_u32"},
    {OP_v_sub_co_u32, "v_sub_i32", "v_sub_u32"},
    {OP_v_subrev_co_u32, "v_subrev_i32", "v_subrev_u32"},
    {OP_v_addc_co_u32, "v_addc_u32", "v_addc_u32"},
    {OP_v_subb_co_u32, "v_subb_u32", "v_subb_u32"},
    {OP_v_subbrev_co_u32, "v_subbrev_u32", "v_subbrev_u32"},
    {OP_v_mad_legacy_f16, "v_mad_f16", "v_mad_f16"},
    {OP_v_mad_legacy_u16, "v_mad_u16", "v_mad_u16"},
    {OP_v_mad_legacy_i16, "v_mad_i16", "v_mad_i16"},
    {OP_v_fma_legacy_f16, "v_fma_f16", "v_fma_f16"},
    {OP_v_div_fixup_legacy_f16, "v_div_fixup_f16", "v_div_fixup_f16"},
    {OP_v_interp_p2_legacy_f16, "v_interp_p2_f16", "v_interp_p2_f16"},
};

const char *generation_mnemonic(Generation generation, Opcode op)
{
    for (size_t i = 0; generation < GFX9 && i < COUNT_OF(old_spellings); i++)
        if (old_spellings[i].op == op)
            return generation == GFX8 ? old_spellings[i].gfx8 : old_spellings[i].gfx6_and_7;
    return isa_rows[op].name;
}

const char *isa_mnemonic(const Target *target, Opcode op)
{
    return generation_mnemonic(target->generation, op);
}

bool isa_available(const Target *target, Opcode op)
{
    const InstRow *row = &isa_rows[op];
    return row->opcode[target->generation] != NO_OPCODE && !(row->features & ~target->features);
}

Format generation_format(Generation generation, Opcode op)
{
    int opcode = isa_rows[op].opcode[generation];
    return opcode != NO_OPCODE && (opcode & ONLY_VOP3) ? FORMAT_VOP3 : isa_rows[op].format;
}

Format isa_format(const Target *target, Opcode op)
{
    return generation_format(target->generation, op);
}

static bool has_wide_operand(const InstRow *row)
{
    return (row->dst[0] != TYPE_MASK && type_dwords(row->dst[0]) > 1) ||
           type_dwords(row->src[0]) > 1;
}

bool generation_has_form(Generation generation, Opcode op, Form form)
{
    const InstRow *row = &isa_rows[op];
    Format format = generation_format(generation, op);
    if (form == FORM_PLAIN)
        return true;
    if (format == FORMAT_VINTRP)
        return form == FORM_E64 && generation >= GFX8;
    if (format != FORMAT_VOP1 && format != FORMAT_VOP2 && format != FORMAT_VOPC)
        return false;
    if (form == FORM_E64)
        return !(row->flags & NO_E64);
    if (generation < GFX8 || has_wide_operand(row))
        return false;
    if (form == FORM_SDWA)
        return !(row->flags & NO_SDWA) && !(generation == GFX9 && (row->flags & TIED));
    return !(row->flags & NO_DPP);
}

bool isa_has_form(const Target *target, Opcode op, Form form)
{
    return isa_available(target, op) && generation_has_form(target->generation, op, form);
}

unsigned table_opcode(Generation generation, Opcode op, Form form)
{
    unsigned opcode = (unsigned)isa_rows[op].opcode[generation] & ~(unsigned)ONLY_VOP3;
    if (form != FORM_E64)
        return opcode;
    switch (isa_rows[op].format) {
    case FORMAT_VOP2: return opcode + 0x100;
    case FORMAT_VOP1: return opcode + (generation >= GFX8 ? 0x140 : 0x180);
    case FORMAT_VINTRP: return opcode + 0x270;
    default: return opcode;
    }
}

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

int constant_operand(Opcode op)
{
    switch (op) {
    case OP_s_setreg_imm32_b32: return SRC(0);
    case OP_v_madmk_f32:
    case OP_v_madmk_f16: return SRC(1);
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

/* The low bits of a compare's opcode say whether it holds for less, equal and greater. */
static Opcode swapped_compare(Generation generation, Opcode op)
{
    enum { LESS = 1, GREATER = 4 };
    int opcode = isa_rows[op].opcode[generation];
    bool symmetric = !(opcode & LESS) == !(opcode & GREATER);
    return symmetric ? op : (Opcode)((int)op + (opcode ^ (LESS | GREATER)) - opcode);
}

bool isa_swapped(const Target *target, Opcode op, Opcode *swapped)
{
    const InstRow *row = &isa_rows[op];
    if (!isa_available(target, op))
        return false;
    if (row->format == FORMAT_VOPC && row->src[0] == row->src[1]) {
        *swapped = swapped_compare(target->generation, op);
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
