#include "isa/effects.h"
#include "isa/object/debug_info.h"
#include "isa/object/loader.h"

#include <string.h>

static const Lines *object_lines(const Program *program, LineTable table)
{
    const Object *object = &program->detail->object;
    return table == LINES_ASSEMBLY ? &object->assembly_lines : &object->source_lines;
}

static int compare_lines(const void *left, const void *right)
{
    const AddressedLine *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void index_lines(Loader *loader)
{
    for (LineTable table = LINES_ASSEMBLY; table <= LINES_SOURCE; table++) {
        const Lines *from = object_lines(loader->program, table);
        AddressedLines *lines = &loader->program->detail->lines[table];
        VEC_RESERVE_IN(loader->arena, lines, from->rows.count);
        bool sorted = true;
        FOR_EACH(row, &from->rows) {
            const Section *section = &loader->object->sections.items[row->section];
            AddressedLine line = {loader->program->base + section->address + row->offset, row->file,
                                  row->line, row->column, (uint32_t)lines->count};
            if (!section_is_loaded(section))
                continue;
            sorted &= !lines->count || VEC_LAST(lines).address <= line.address;
            lines->items[lines->count++] = line;
        }
        if (!sorted)
            qsort(lines->items, lines->count, sizeof(AddressedLine), compare_lines);
    }
}

ProgramLine program_line_at(const Program *program, LineTable table, uint64_t address)
{
    const AddressedLines *lines = &program->detail->lines[table];
    size_t low = 0, high = lines->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lines->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Segment *segment = program_segment_at(program, address);
    const AddressedLine *row = low ? &lines->items[low - 1] : NULL;
    if (!row || !row->line || !segment || row->address < segment->address)
        return (ProgramLine){0};
    const LineFile *file = &object_lines(program, table)->files.items[row->file];
    return (ProgramLine){file->name, row->line, row->column, file->text};
}

bool path_ends_with(const char *path, const char *tail)
{
    if (!ends_with(path, tail))
        return false;
    size_t start = strlen(path) - strlen(tail);
    return start == 0 || path[start - 1] == '/';
}

size_t program_line_addresses(const Program *program, LineTable table, const char *file,
                              uint32_t *line, uint64_t *addresses, size_t capacity)
{
    const AddressedLines *lines = &program->detail->lines[table];
    const LineFile *files = object_lines(program, table)->files.items;
    if (!lines->count)
        return 0;
    if (!file)
        file = files[table == LINES_ASSEMBLY ? 0 : lines->items[0].file].name;
    uint32_t best = UINT32_MAX;
    size_t count = 0;
    FOR_EACH(row, lines) {
        if (!row->line || row->line < *line || row->line > best ||
            !path_ends_with(files[row->file].name, file))
            continue;
        count = row->line < best ? 0 : count;
        best = row->line;
        if (count < capacity)
            addresses[count++] = row->address;
    }
    *line = count ? best : *line;
    return count;
}

static const char *branch_label(const Program *program, const Inst *inst, uint64_t address)
{
    const char *name = NULL;
    if (isa_row(inst)->immediate == IMM_BRANCH)
        FOR_EACH(symbol, &program->symbols)
            if (symbol->address == isa_branch_target(inst, address) &&
                (!name || !starts_with(symbol->name, ".L")))
                name = symbol->name;
    return name;
}

static const char *instruction_text(const Program *program, uint64_t address, Arena *arena)
{
    const Segment *segment = program_segment_at(program, address);
    if (!segment || !segment->bytes)
        return NULL;
    const uint8_t *bytes = segment->bytes + (address - segment->address);
    uint64_t size = segment->address + segment->size - address;
    Inst inst;
    const Target *target = program_target_at(program, address);
    if (!isa_decode(target, bytes, size, &inst))
        return arena_printf(arena, ".long 0x%08x", (unsigned)load_le(bytes, MIN_OF(size, 4)));
    Text text = {0};
    const char *label = branch_label(program, &inst, address);
    if (label)
        isa_print_symbolic(target, &inst, label, &text);
    else
        isa_print(target, &inst, &text);
    const char *copy = arena_string(arena, text_string(&text));
    text_free(&text);
    return copy;
}

Place program_place(const Program *program, uint64_t address, Arena *arena)
{
    const Symbol *symbol = address < ADDRESS_PROGRAM ? program_symbol_at(program, address) : NULL;
    if (symbol)
        return (Place){.file = program->name,
                       .text = arena_printf(arena, "(the undefined symbol %s)", symbol->name)};
    bool from_source = program->detail->places_name_source;
    ProgramLine line =
        program_line_at(program, from_source ? LINES_SOURCE : LINES_ASSEMBLY, address);
    if (!line.file && !from_source)
        line = program_line_at(program, LINES_SOURCE, address);
    return (Place){.file = line.file ? line.file : program->name,
                   .line = line.line,
                   .column = line.column,
                   .has_pc = true,
                   .pc = address_stable(address) - address_stable(program->base),
                   .text = instruction_text(program, address, arena)};
}
