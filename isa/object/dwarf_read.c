#include "core/map.h"
#include "isa/object/elf.h"

#include <elfutils/libdw.h>
#include <string.h>

void dwarf_relocate(const Object *object, const Section *section, uint8_t *bytes)
{
    FOR_EACH(relocation, &section->relocations) {
        if (relocation->symbol == NO_SYMBOL)
            continue;
        const ObjectSymbol *symbol = &object->symbols.items[relocation->symbol];
        uint64_t value = symbol->value + (uint64_t)relocation->addend;
        if (symbol_is_in_section(symbol))
            value += object->sections.items[symbol->section].address;
        store_le(bytes + relocation->offset, relocation_rows[relocation->type].bytes, value);
    }
}

static uint32_t file_index(Object *object, NameMap *known, const char *name)
{
    uint32_t *index = name_map_get(known, name, strlen(name));
    if (!index) {
        LineFile file = {.name = arena_string(&object->arena, name)};
        index = ARENA_NEW(&object->arena, uint32_t, 1);
        *index = (uint32_t)object->source_lines.files.count;
        VEC_PUSH(&object->source_lines.files, file);
        name_map_put(known, file.name, strlen(name), index);
    }
    return *index;
}

static void add_row(Object *object, NameMap *known, Dwarf_Line *line)
{
    Dwarf_Addr address;
    int number, column;
    bool ends;
    const char *file = dwarf_linesrc(line, NULL, NULL);
    if (!file || dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) ||
        dwarf_linecol(line, &column) || dwarf_lineendsequence(line, &ends))
        return;
    uint32_t section = object_section_at(object, address);
    if (section == SECTION_UNDEFINED)
        return;
    VEC_PUSH(&object->source_lines.rows,
             (LineRow){.section = section,
                       .offset = address - object->sections.items[section].address,
                       .file = file_index(object, known, file),
                       .line = ends ? 0 : (uint32_t)number,
                       .column = (uint32_t)column});
}

/* Damaged debug information costs only the lines: the code can still be run. */
void dwarf_read_lines(Object *object, struct Elf *elf)
{
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return;
    NameMap known = {0};
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *lines;
    size_t count;
    for (Dwarf_Off at = 0, next;
         dwarf_next_lines(dwarf, at, &next, &unit, NULL, NULL, &lines, &count) == 0; at = next)
        for (size_t i = 0; i < count; i++)
            add_row(object, &known, dwarf_onesrcline(lines, i));
    name_map_free(&known);
    dwarf_end(dwarf);
}
