/* A DWARF 5 line table. libdw only reads. */
#include "isa/object/elf.h"

#include <dwarf.h>
#include <string.h>

enum { DWARF_VERSION = 5, ADDRESS_BYTES = 8, LENGTH_BYTES = 4 };

static void add_string(Text *out, const char *text)
{
    text_add_bytes(out, text, strlen(text) + 1);
}

static void add_operation(Text *out, unsigned opcode, uint64_t operand)
{
    text_add_le(out, 1, opcode);
    text_add_leb128(out, operand, opcode == DW_LNS_advance_line);
}

static void close_length(Text *out, size_t field)
{
    store_le(out->data + field, LENGTH_BYTES, out->length - field - LENGTH_BYTES);
}

static void add_address(Object *object, uint32_t into, RelocationType type, uint32_t section,
                        uint64_t offset)
{
    VEC_PUSH(&object->symbols,
             (ObjectSymbol){.name = "", .section = section, .value = offset, .temporary = true});
    Section *out = &object->sections.items[into];
    VEC_PUSH(&out->relocations,
             (Relocation){out->bytes.length, type, (uint32_t)object->symbols.count - 1, 0});
    text_add_le(&out->bytes, relocation_rows[type].bytes, 0);
}

static const char *main_file(const Lines *lines)
{
    return lines->files.items[*lines->files.items[0].name ? 0 : lines->rows.items[0].file].name;
}

static void add_header(const Lines *lines, Text *out)
{
    /* clang-format off */
    static const uint8_t settings[] = {
        1, 1, true,                             /* instruction size, operations in one, is_stmt */
        0, 1, DW_LNS_set_isa + 1,               /* special opcodes, which are not used */
        0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,     /* the operands of each standard opcode */
        1, DW_LNCT_path, DW_FORM_string, 1, '.', 0, /* one folder */
        2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata, /* a file's fields */
    };
    /* clang-format on */
    text_add_le(out, 2, DWARF_VERSION);
    text_add_le(out, 2, ADDRESS_BYTES);
    size_t length_field = out->length;
    text_add_le(out, LENGTH_BYTES, 0);
    text_add_bytes(out, settings, sizeof settings);
    text_add_leb128(out, lines->files.count, false);
    FOR_EACH(file, &lines->files) {
        add_string(out, *file->name ? file->name : main_file(lines));
        text_add_leb128(out, 0, false);
    }
    close_length(out, length_field);
}

static void add_sequence(Object *object, uint32_t table, uint32_t section)
{
    Text *out = &object->sections.items[table].bytes;
    LineRow state = {.line = 1};
    bool started = false;
    FOR_EACH(row, &object->source_lines.rows) {
        if (row->section != section)
            continue;
        if (!started) {
            text_add_bytes(out, (uint8_t[]){0, 1 + ADDRESS_BYTES, DW_LNE_set_address}, 3);
            add_address(object, table, RELOC_ABS64, section, 0);
            started = true;
        }
        add_operation(out, DW_LNS_set_file, row->file);
        add_operation(out, DW_LNS_set_column, row->column);
        add_operation(out, DW_LNS_advance_line, (uint64_t)row->line - state.line);
        add_operation(out, DW_LNS_advance_pc, row->offset - state.offset);
        text_add_le(out, 1, DW_LNS_copy);
        state = *row;
    }
    if (started) {
        add_operation(out, DW_LNS_advance_pc, object->sections.items[section].size - state.offset);
        text_add_bytes(out, (uint8_t[]){0, 1, DW_LNE_end_sequence}, 3);
    }
}

/* Tools find line tables through compile units. */
static void add_unit(Object *object, uint32_t table, uint64_t table_offset)
{
    /* clang-format off */
    static const uint8_t abbreviations[] = {
        1, DW_TAG_compile_unit, DW_CHILDREN_no,
        DW_AT_name, DW_FORM_string,   DW_AT_stmt_list, DW_FORM_sec_offset,
        DW_AT_low_pc, DW_FORM_addr,   DW_AT_high_pc, DW_FORM_data4,
        0, 0, 0,
    };
    /* clang-format on */
    uint32_t code = object->source_lines.rows.items[0].section;
    uint32_t forms = object_ensure_section(object, ".debug_abbrev", SHT_PROGBITS, 0);
    uint32_t info = object_ensure_section(object, ".debug_info", SHT_PROGBITS, 0);
    Text *out = &object->sections.items[info].bytes;
    Section *forms_section = &object->sections.items[forms];
    text_add_le(out, LENGTH_BYTES, 0);
    text_add_le(out, 2, DWARF_VERSION);
    text_add_bytes(out, (uint8_t[]){DW_UT_compile, ADDRESS_BYTES}, 2);
    add_address(object, info, RELOC_ABS32, forms, 0);
    text_add_leb128(out, abbreviations[0], false);
    add_string(out, main_file(&object->source_lines));
    add_address(object, info, RELOC_ABS32, table, table_offset);
    add_address(object, info, RELOC_ABS64, code, 0);
    text_add_le(out, 4, object->sections.items[code].size);
    close_length(out, 0);
    object->sections.items[info].size = out->length;
    text_add_bytes(&forms_section->bytes, abbreviations, sizeof abbreviations);
    forms_section->size = forms_section->bytes.length;
}

void dwarf_add_lines(Object *object)
{
    if (!object->source_lines.rows.count)
        return;
    uint32_t table = object_ensure_section(object, ".debug_line", SHT_PROGBITS, 0);
    Section *section = &object->sections.items[table];
    if (section->type != SHT_PROGBITS)
        return;
    size_t start = section->bytes.length;
    text_add_le(&section->bytes, LENGTH_BYTES, 0);
    add_header(&object->source_lines, &section->bytes);
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (section_is_code(&object->sections.items[i]))
            add_sequence(object, table, i);
    close_length(&section->bytes, start);
    section->size = section->bytes.length;
    if (!object_section_named(object, ".debug_info") &&
        !object_section_named(object, ".debug_abbrev"))
        add_unit(object, table, start);
}
