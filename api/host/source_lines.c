#include "api/host/source_lines.h"

#include "api/clang/headers.h"
#include "isa/object/elf.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_QUOTE = 160 };

/* The loader lays sections out afresh, so DWARF knows the instruction by another address. */
static bool address_in_file(Elf *elf, const Program *program, uint64_t pc, Dwarf_Addr *address)
{
    const Segment *segment = program_segment_at(program, program->base + pc);
    size_t names;
    GElf_Shdr header;
    if (!segment || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && string_equal(name, segment->name)) {
            *address = header.sh_addr + program->base + pc - segment->address;
            return true;
        }
    }
    return false;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Of the inlined calls around `address`, takes the innermost that is made outside the headers. */
static void descend(Dwarf_Die *parent, Dwarf_Files *files, Dwarf_Addr address, Place *place,
                    Arena *arena)
{
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) != DW_TAG_namespace && dwarf_haspc(&die, address) != 1)
            continue;
        const char *file = dwarf_tag(&die) == DW_TAG_inlined_subroutine
                               ? dwarf_filesrc(files, number_of(&die, DW_AT_call_file), NULL, NULL)
                               : NULL;
        if (file && !is_system_header(file) && number_of(&die, DW_AT_call_line)) {
            place->file = arena_string(arena, file);
            place->line = (uint32_t)number_of(&die, DW_AT_call_line);
            place->column = (uint32_t)number_of(&die, DW_AT_call_column);
        }
        descend(&die, files, address, place, arena);
    }
}

void place_leave_headers(Place *place, const Program *program, Text *image, Arena *arena)
{
    if (!place->line || !place->has_pc || !is_system_header(place->file))
        return;
    Elf *elf = elf_memory(image->data, image->length);
    Dwarf_Addr address = 0;
    Dwarf *dwarf = elf && address_in_file(elf, program, place->pc, &address)
                       ? dwarf_begin_elf(elf, DWARF_C_READ, NULL)
                       : NULL;
    Dwarf_Die root;
    Dwarf_Files *files;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
        if (dwarf_haspc(&root, address) == 1 && dwarf_getsrcfiles(&root, &files, NULL) == 0)
            descend(&root, files, address, place, arena);
    dwarf_end(dwarf);
    elf_end(elf);
}

void place_quote_source(Place *place, const Program *program, Arena *arena)
{
    struct stat status;
    if (!place->line || !place->text || string_equal(place->file, program->name) ||
        stat(place->file, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    Diag ignored = {0};
    Source *source = source_load(place->file, &ignored);
    size_t length = 0;
    const char *line = source && place->line <= source->line_count
                           ? source_line(source, place->line, &length)
                           : "";
    for (; length && isspace((unsigned char)*line); length--)
        line++;
    if (length)
        place->text = arena_printf(arena, "%" PRIu32 " | %.*s\n    %s", place->line,
                                   (int)MIN_OF(length, LONGEST_QUOTE), line, place->text);
    source_free(source);
    diag_free(&ignored);
}
