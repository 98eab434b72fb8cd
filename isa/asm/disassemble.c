#include "isa/asm/disassemble.h"

#include "isa/asm/assembler.h"
#include "isa/asm/listing.h"
#include "isa/object/wave_size.h"
#include "isa/syntax/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* A walk through one section. Each pointer is to the next of its kind. */
typedef struct {
    Listing *listing;
    uint32_t index;
    const Section *section;
    uint64_t offset;
    const uint32_t *symbol, *symbols_end;
    size_t relocation;
    IntMap *rows;
} Walk;

void listing_add_string(Bytes bytes, Text *out)
{
    text_add_char(out, '"');
    for (const uint8_t *at = bytes.data; at < bytes.data + bytes.size; at++) {
        if (*at == '"' || *at == '\\')
            text_printf(out, "\\%c", *at);
        else if (isprint(*at))
            text_add_char(out, (char)*at);
        else
            text_printf(out, "\\%03o", *at);
    }
    text_add_char(out, '"');
}

static void add_quoted(const char *text, Text *out)
{
    listing_add_string((Bytes){(const uint8_t *)text, strlen(text)}, out);
}

void listing_add_name(const char *name, Text *out)
{
    size_t plain = 0;
    while (is_symbol_character(name[plain]))
        plain++;
    if (name[plain] || isdigit((unsigned char)*name))
        add_quoted(name, out);
    else
        text_add(out, name);
}

static void add_directive(Text *out, const char *directive, const char *name, const char *rest)
{
    text_printf(out, "\t%s ", directive);
    listing_add_name(name, out);
    text_printf(out, "%s\n", rest);
}

static void declare(Listing *listing, const ObjectSymbol *symbol)
{
    static const char *const visibilities[] = {NULL, ".internal", ".hidden", ".protected"};
    Text *out = listing->out;
    Arena *arena = &listing->object->arena;
    if (symbol->binding != STB_LOCAL)
        add_directive(out, symbol->binding == STB_WEAK ? ".weak" : ".globl", symbol->name, "");
    if (symbol->visibility)
        add_directive(out, visibilities[symbol->visibility], symbol->name, "");
    if (symbol->section == SECTION_LDS) {
        add_directive(out, ".amdgpu_lds", symbol->name,
                      arena_printf(arena, ", %" PRIu64 ", %" PRIu64, symbol->size, symbol->value));
        return;
    }
    if (symbol->section == SECTION_ABSOLUTE)
        add_directive(out, ".set", symbol->name, arena_printf(arena, ", %#" PRIx64, symbol->value));
    if (symbol->type == STT_FUNC || symbol->type == STT_OBJECT)
        add_directive(out, ".type", symbol->name,
                      symbol->type == STT_FUNC ? ", @function" : ", @object");
    if (symbol->type == STT_AMDGPU_HSA_KERNEL)
        add_directive(out, ".amdgpu_hsa_kernel", symbol->name, "");
    if (symbol->size)
        add_directive(out, ".size", symbol->name, arena_printf(arena, ", %" PRIu64, symbol->size));
}

static const ObjectSymbol *next_symbol(const Walk *walk)
{
    if (walk->symbol == walk->symbols_end)
        return NULL;
    const ObjectSymbol *symbol = &walk->listing->object->symbols.items[*walk->symbol];
    return symbol->section == walk->index ? symbol : NULL;
}

static const Relocation *next_relocation(Walk *walk)
{
    const Section *section = walk->section;
    while (walk->relocation < section->relocations.count &&
           section->relocations.items[walk->relocation].offset < walk->offset)
        walk->relocation++;
    return walk->relocation < section->relocations.count
               ? &section->relocations.items[walk->relocation]
               : NULL;
}

/* Prints the symbols up to this offset, and returns the size of the block that one of them heads.
 */
static uint64_t add_symbols(Walk *walk)
{
    Listing *listing = walk->listing;
    Text *out = listing->out;
    uint64_t block = 0;
    for (const ObjectSymbol *symbol; (symbol = next_symbol(walk)) && symbol->value <= walk->offset;
         walk->symbol++) {
        text_add(out, symbol->temporary ? "" : "\n");
        uint64_t behind = walk->offset + block - symbol->value;
        if (!behind && (block = listing_descriptor(listing, symbol, next_relocation(walk))))
            continue;
        declare(listing, symbol);
        listing_add_name(symbol->name, out);
        if (behind)
            text_printf(out, " = . - %" PRIu64 "\n", behind);
        else
            text_add(out, ":\n");
        if (!behind && symbol->type == STT_AMDGPU_HSA_KERNEL)
            block = listing_code_header(listing, symbol);
    }
    return block;
}

static void add_reference(const Object *object, const Relocation *relocation, bool specified,
                          Text *out)
{
    const RelocationRow *row = &relocation_rows[relocation->type];
    if (relocation->symbol == NO_SYMBOL) {
        text_printf(out, "%" PRId64, relocation->addend);
        return;
    }
    listing_add_name(object->symbols.items[relocation->symbol].name, out);
    if (specified && row->specifier && relocation->type != RELOC_ABS64)
        text_printf(out, "@%s", row->specifier);
    if (relocation->addend)
        text_printf(out, "%+" PRId64, relocation->addend);
}

static void add_source_line(Walk *walk)
{
    const IntValue *found = int_map_find(walk->rows, place_key(walk->index, walk->offset));
    const LineRow *row = found ? found->pointer : NULL, *last = walk->listing->last_row;
    if (!row || (last && last->section == row->section && last->file == row->file &&
                 last->line == row->line && last->column == row->column))
        return;
    text_printf(walk->listing->out, "\t.loc %u %u %u\n", row->file + 1, row->line, row->column);
    walk->listing->last_row = row;
}

static void end_line(Walk *walk, size_t line_start, uint64_t size)
{
    enum { COMMENT_COLUMN = 56 };
    Text *out = walk->listing->out;
    text_add_repeated(out, ' ',
                      COMMENT_COLUMN - MIN_OF(out->length - line_start, COMMENT_COLUMN - 1));
    text_printf(out, "; 0x%04" PRIx64 ":", walk->section->address + walk->offset);
    for (uint64_t at = 0; at < size; at += 4)
        text_printf(out, " %08" PRIx64, load_le(walk->section->bytes.data + walk->offset + at, 4));
}

/* Some encodings have no text of their own: unused bits set, or a literal that could be inline. */
static bool prints_faithfully(const Target *target, const Inst *inst, const uint8_t *bytes,
                              const char *text)
{
    Cursor cursor = {.at = text, .end = text + strlen(text)};
    ParsedInst parsed;
    uint8_t again[MAX_INST_BYTES];
    return isa_parse(&(Syntax){.target = target}, &cursor, &parsed) &&
           isa_encode(target, &parsed.inst, again) == inst->size &&
           memcmp(again, bytes, inst->size) == 0;
}

static bool has_literal(const Inst *inst)
{
    for (size_t i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].dwords && inst->src[i].code == CODE_LITERAL)
            return true;
    return false;
}

/* The text that stands for the literal or the branch offset. False if no operand can hold it. */
static bool symbolic_operand(Walk *walk, const Inst *inst, Text *out)
{
    const Relocation *relocation = next_relocation(walk);
    if (relocation && relocation->offset < walk->offset + inst->size &&
        !walk->listing->object->linked) {
        add_reference(walk->listing->object, relocation, true, out);
        if (relocation->type == RELOC_REL16)
            return relocation->offset == walk->offset && isa_row(inst)->immediate == IMM_BRANCH;
        unsigned literal_at = isa_literal_offset(&walk->listing->object->target, inst);
        return relocation->offset == walk->offset + literal_at && has_literal(inst) &&
               relocation->type != RELOC_ABS32 && relocation_rows[relocation->type].bytes == 4;
    }
    const ObjectSymbol *label =
        listing_branch_label(walk->listing, walk->index, walk->offset, inst);
    if (label)
        listing_add_name(label->name, out);
    return true;
}

/* Linked code keeps its bytes, and says on a line of its own how to work them out anew. */
static void add_linked_relocation(Walk *walk, const Inst *inst)
{
    const Relocation *relocation = next_relocation(walk);
    Text *out = walk->listing->out;
    uint64_t end = walk->offset + inst->size;
    if (!walk->listing->object->linked || !relocation || relocation->offset >= end)
        return;
    text_printf(out, "\t.reloc . - %" PRIu64 ", %s, ", end - relocation->offset,
                relocation_rows[relocation->type].name);
    add_reference(walk->listing->object, relocation, false, out);
    text_add_char(out, '\n');
}

static uint64_t add_instruction(Walk *walk, uint64_t room)
{
    const Target *target = object_target_at(walk->listing->object, walk->index, walk->offset);
    const uint8_t *bytes = (const uint8_t *)walk->section->bytes.data + walk->offset;
    Text *out = walk->listing->out, symbol = {0}, text = {0};
    Inst inst;
    bool valid = isa_decode(target, bytes, room, &inst) && symbolic_operand(walk, &inst, &symbol);
    if (valid) {
        if (symbol.length)
            isa_print_symbolic(target, &inst, symbol.data, &text);
        else
            isa_print(target, &inst, &text);
        add_source_line(walk);
        size_t start = out->length;
        bool faithful = symbol.length || prints_faithfully(target, &inst, bytes, text.data);
        text_printf(out, "\t%s", faithful ? text.data : ".long");
        for (unsigned at = 0; !faithful && at < inst.size; at += 4)
            text_printf(out, "%s0x%08" PRIx64, at ? ", " : " ", load_le(bytes + at, 4));
        end_line(walk, start, faithful ? inst.size : 0);
        text_printf(out, "%s%s\n", faithful ? "" : " ", faithful ? "" : text.data);
        add_linked_relocation(walk, &inst);
    }
    text_free(&symbol);
    text_free(&text);
    return valid ? inst.size : 0;
}

static uint64_t add_relocated_data(Walk *walk, const Relocation *relocation)
{
    unsigned size = relocation_rows[relocation->type].bytes;
    Text *out = walk->listing->out;
    text_add(out, size == 8 ? "\t.quad " : size == 4 ? "\t.long " : "\t.short ");
    add_reference(walk->listing->object, relocation, true, out);
    text_add(out, relocation->type == RELOC_REL32 ? " - .\n" : "\n");
    return size;
}

static uint64_t add_data(Walk *walk, uint64_t room)
{
    enum { SHORTEST_ZERO_RUN = 16, WORDS_IN_LINE = 4 };
    Text *out = walk->listing->out;
    const Relocation *relocation = next_relocation(walk);
    if (relocation && relocation->offset == walk->offset)
        return add_relocated_data(walk, relocation);
    if (relocation)
        room = MIN_OF(room, relocation->offset - walk->offset);
    bool has_bytes = walk->section->type != SHT_NOBITS;
    const char *bytes = has_bytes ? walk->section->bytes.data + walk->offset : NULL;
    uint64_t zeros = has_bytes ? 0 : room;
    while (zeros < room && !bytes[zeros])
        zeros++;
    if (zeros >= SHORTEST_ZERO_RUN || !has_bytes) {
        zeros -= zeros < room ? zeros % 4 : 0;
        text_printf(out, "\t.zero %" PRIu64 "\n", zeros);
        return zeros;
    }
    unsigned size = room < 4 || walk->offset % 4 ? 1 : 4;
    uint64_t count = section_is_code(walk->section) ? 1
                     : size == 1                    ? 4 - walk->offset % 4
                                                    : WORDS_IN_LINE;
    count = MIN_OF(count, room / size);
    text_add(out, size == 4 ? "\t.long" : "\t.byte");
    for (uint64_t i = 0; i < count; i++)
        text_printf(out, "%s0x%0*" PRIx64, i ? ", " : " ", 2 * (int)size,
                    load_le(bytes + i * size, size));
    text_add_char(out, '\n');
    return count * size;
}

/* The filler between functions, which would otherwise be a page of s_nop or s_code_end. */
static uint64_t add_padding(Walk *walk, uint64_t room)
{
    enum { SHORTEST_RUN = 8 };
    const char *bytes = walk->section->bytes.data + walk->offset;
    const Relocation *relocation = next_relocation(walk);
    Inst inst;
    if (room % 4 || room / 4 < SHORTEST_RUN ||
        (relocation && relocation->offset < walk->offset + room) ||
        !isa_decode(&walk->listing->object->target, (const uint8_t *)bytes, room, &inst) ||
        (inst.op != OP_s_nop && inst.op != OP_s_code_end) ||
        memcmp(bytes, bytes + 4, room - 4) != 0)
        return 0;
    text_printf(walk->listing->out, "\t.fill %" PRIu64 ", 4, 0x%08" PRIx64 " ; %s\n", room / 4,
                load_le(bytes, 4), isa_row(&inst)->name);
    return room;
}

static void add_section_header(const Section *section, Text *out)
{
    if (string_equal(section->name, ".text")) {
        text_add(out, "\n\t.text\n");
    } else {
        text_add(out, "\n\t.section ");
        listing_add_name(section->name, out);
        text_printf(out, ", \"%s%s%s\"", section->flags & SHF_ALLOC ? "a" : "",
                    section->flags & SHF_WRITE ? "w" : "",
                    section->flags & SHF_EXECINSTR ? "x" : "");
        for (size_t i = 0; i < SECTION_TYPE_COUNT; i++)
            if (section_type_names[i].type == section->type)
                text_printf(out, ", @%s", section_type_names[i].name);
        text_add_char(out, '\n');
    }
    if (section->alignment > 1)
        text_printf(out, "\t.p2align %d\n", __builtin_ctzll(section->alignment));
}

static void add_section(Walk *walk)
{
    const Section *section = walk->section;
    add_section_header(section, walk->listing->out);
    for (;;) {
        uint64_t size = add_symbols(walk);
        if (walk->offset >= section->size)
            return;
        const ObjectSymbol *symbol = next_symbol(walk);
        uint64_t room = (symbol ? symbol->value : section->size) - walk->offset;
        if (!size && section_is_code(section) && walk->offset % 4 == 0) {
            size = add_padding(walk, room);
            size = size ? size : add_instruction(walk, room);
        }
        walk->offset += size ? size : add_data(walk, room);
    }
}

static void add_files(Listing *listing, IntMap *rows)
{
    const Lines *lines = &listing->object->source_lines;
    for (size_t i = 0; i < lines->files.count; i++) {
        text_printf(listing->out, "\t.file %zu ", i + 1);
        add_quoted(lines->files.items[i].name, listing->out);
        text_add_char(listing->out, '\n');
    }
    FOR_EACH(row, &lines->rows)
        int_map_at(rows, place_key(row->section, row->offset))->pointer = row;
}

/* Local constants are the compiler's working notes, unless a relocation uses them. */
static void add_placeless_symbols(Listing *listing)
{
    const Object *object = listing->object;
    bool *used = HEAP_NEW(bool, object->symbols.count + 1);
    FOR_EACH(section, &object->sections)
        FOR_EACH(relocation, &section->relocations)
            if (relocation->symbol != NO_SYMBOL)
                used[relocation->symbol] = true;
    FOR_EACH(symbol, &object->symbols)
        if (!symbol_is_in_section(symbol) &&
            (symbol->binding != STB_LOCAL || used[symbol - object->symbols.items]))
            declare(listing, symbol);
    free(used);
}

void disassemble(Object *object, Text *out)
{
    Listing listing = {.object = object, .out = out};
    IntMap rows = {0};
    listing_symbolize(&listing);
    listing_prologue(&listing);
    add_files(&listing, &rows);
    add_placeless_symbols(&listing);
    const uint32_t *symbol = listing.ordered.items;
    const uint32_t *symbols_end = symbol ? symbol + listing.ordered.count : NULL;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        Walk walk = {.listing = &listing,
                     .index = i,
                     .section = &object->sections.items[i],
                     .symbol = symbol,
                     .symbols_end = symbols_end,
                     .rows = &rows};
        if (listing_shows(walk.section) && (walk.section->size || next_symbol(&walk)))
            add_section(&walk);
        symbol = walk.symbol;
    }
    listing_notes(&listing);
    int_map_free(&rows);
    int_map_free(&listing.labels);
    VEC_FREE(&listing.ordered);
}
