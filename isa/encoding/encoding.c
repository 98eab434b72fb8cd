/* Which rows and forms a target has, by the opcode map of its encoding. */
#include "isa/encoding/encoding.h"

const Encoding *const encodings[ENCODING_COUNT] = {
    [ENCODING_GFX6] = &encoding_gfx6,
    [ENCODING_GFX8] = &encoding_gfx8,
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

bool isa_available(const Target *target, Opcode op)
{
    const OpcodeEntry *entry = entry_of(target, op);
    return entry->mapped && target_meets(target, entry->needs) && !target_has(target, entry->lacks);
}

Format isa_format(const Target *target, Opcode op)
{
    const OpcodeEntry *entry = entry_of(target, op);
    return entry->mapped ? entry->format : isa_rows[op].format;
}

static bool has_wide_operand(const InstRow *row)
{
    return (row->dst[0] != TYPE_MASK && type_dwords(row->dst[0]) > 1) ||
           type_dwords(row->src[0]) > 1;
}

bool encoding_promotes(const Encoding *encoding, Opcode op)
{
    const OpcodeEntry *entry = &encoding->opcodes[op];
    return entry->mapped && format_is_in(entry->format, encoding->promoted) &&
           !(isa_rows[op].flags & NO_E64);
}

unsigned encoding_opcode(const Encoding *encoding, Opcode op, Form form)
{
    const OpcodeEntry *entry = &encoding->opcodes[op];
    return entry->opcode + (form == FORM_E64 ? encoding->vop3_base[entry->format] : 0u);
}

bool isa_has_form(const Target *target, Opcode op, Form form)
{
    const InstRow *row = &isa_rows[op];
    if (!isa_available(target, op))
        return false;
    if (form == FORM_PLAIN)
        return true;
    if (form == FORM_E64)
        return encoding_promotes(target_encoding(target), op);
    if (!format_is_in(isa_format(target, op), SHORT_VECTOR_FORMATS) || has_wide_operand(row))
        return false;
    if (form == FORM_SDWA)
        return target_has(target, row->flags & TIED ? FEATURE_SDWA_MAC : FEATURE_SDWA) &&
               !(row->flags & NO_SDWA);
    return target_has(target, FEATURE_DPP) && !(row->flags & NO_DPP);
}
