/* Which rows and forms a target has, by the opcode map of its encoding. */
#include "isa/encoding/encoding.h"

#include "isa/table.h"

const Encoding *const encodings[ENCODING_COUNT] = {
    [ENCODING_GFX6] = &encoding_gfx6,   [ENCODING_GFX8] = &encoding_gfx8,
    [ENCODING_GFX10] = &encoding_gfx10, [ENCODING_GFX11] = &encoding_gfx11,
    [ENCODING_GFX12] = &encoding_gfx12,
};

static const OpcodeEntry *entry_of(const Target *target, Opcode op)
{
    return &target_encoding(target)->opcodes[op];
}

const char *isa_mnemonic(const Target *target, Opcode op)
{
    const OpcodeEntry *entry = entry_of(target, op);
    return entry->spelling && !target_has(target, entry->renamed_by) ? entry->spelling
                                                                     : isa_rows[op].name;
}

bool encoding_spells(const Target *target, Opcode op, const char *name)
{
    const OpcodeEntry *entry = entry_of(target, op);
    for (size_t i = 0; i < COUNT_OF(entry->old_names) && entry->old_names[i]; i++)
        if (string_equal(entry->old_names[i], name))
            return true;
    return string_equal(isa_mnemonic(target, op), name) ||
           (entry->keeps_row_name && string_equal(isa_rows[op].name, name));
}

bool isa_available(const Target *target, Opcode op)
{
    const OpcodeEntry *entry = entry_of(target, op);
    return entry->mapped && target_meets(target, entry->needs) && !target_has(target, entry->lacks);
}

static OpcodePlace place_of(const Target *target, Opcode op)
{
    const OpcodeEntry *entry = entry_of(target, op);
    return entry->moved_by && target_has(target, entry->moved_by) ? entry->moved : entry->place;
}

Format isa_format(const Target *target, Opcode op)
{
    return entry_of(target, op)->mapped ? place_of(target, op).format : isa_rows[op].format;
}

bool encoding_promotes(const Encoding *encoding, Opcode op)
{
    const OpcodeEntry *entry = &encoding->opcodes[op];
    return entry->mapped && format_is_in(entry->place.format, encoding->promoted) &&
           !((isa_rows[op].flags | entry->flags) & NO_E64);
}

unsigned encoding_opcode(const Target *target, Opcode op, Form form)
{
    OpcodePlace place = place_of(target, op);
    return place.opcode +
           (form == FORM_E64 ? target_encoding(target)->vop3_base[place.format] : 0u);
}

static bool lacks_form(const Target *target, Opcode op, uint32_t flag)
{
    return (isa_rows[op].flags | entry_of(target, op)->flags) & flag;
}

static bool has_sdwa(const Target *target, Opcode op)
{
    const InstRow *row = &isa_rows[op];
    bool accumulates = (row->flags & TIED) && op != OP_v_pk_fmac_f16;
    return target_has(target, accumulates ? FEATURE_SDWA_MAC : FEATURE_SDWA) &&
           !lacks_form(target, op, NO_SDWA) &&
           (!has_wide_operand(row) || row->variant == VARIANT_FROM_FP8);
}

static bool has_short_dpp(const Target *target, const InstRow *row)
{
    if (row->format == FORMAT_VOPC)
        return target_has(target, FEATURE_DPP) && !has_wide_operand(row);
    return target_has(target, has_wide_operand(row) ? FEATURE_DPP_64 : FEATURE_DPP);
}

static bool has_long_dpp(const Target *target, const InstRow *row)
{
    /* Of VOP3P, only those that give one float. */
    bool is_packed = row->format == FORMAT_VOP3P && row->dst[0] != TYPE_F32 && !(row->flags & MIX);
    return target_has(target, FEATURE_VOP3_DPP) && !has_wide_operand(row) && !is_packed;
}

bool isa_has_form(const Target *target, Opcode op, Form form)
{
    const InstRow *row = &isa_rows[op];
    if (!isa_available(target, op))
        return false;
    if (form == FORM_PLAIN)
        return true;
    Format format = isa_format(target, op);
    if (form == FORM_E64)
        return format != FORMAT_VOP3 && encoding_promotes(target_encoding(target), op);
    bool is_short = format_is_in(format, SHORT_VECTOR_FORMATS);
    if (form == FORM_SDWA)
        return is_short && has_sdwa(target, op);
    if (lacks_form(target, op, NO_DPP))
        return false;
    return is_short ? has_short_dpp(target, row)
                    : format_is_in(format, LONG_VECTOR_FORMATS) && has_long_dpp(target, row);
}

bool has_promoted_dpp(const Target *target, Opcode op)
{
    return target_has(target, FEATURE_VOP3_DPP) && isa_has_form(target, op, FORM_E64) &&
           isa_has_form(target, op, FORM_DPP);
}
