/*
 * What `llvm-objdump -d` prints. Distances between its instructions become labels again, so that
 * the listing may be edited, and padding and other functions may be left out of it.
 */
#include "isa/asm/paste.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define NO_ADDRESS UINT64_MAX

typedef enum { ROW_SKIPPED, ROW_SYMBOL, ROW_CODE, ROW_RELOCATION } RowKind;

typedef struct {
    RowKind kind;
    const Line *line;
    const char *text;    /* the statement, the symbol's name, or the relocation from its type on */
    const char *operand; /* in the place of the last, or NULL */
    uint64_t address;
    uint32_t section, function;
    bool is_target;
} Row;

typedef struct {
    Paste *paste;
    VEC(Row) rows;
    VEC(const char *) sections;
    IntMap by_place; /* 1 + the index of the instruction */
    bool has_addresses;
} Dump;

static uint64_t place_key(uint32_t section, uint64_t address)
{
    return (uint64_t)section << 48 ^ address;
}

static bool is_file_header(const char *text)
{
    return strcasestr(text, "file format elf64-amdgpu") != NULL;
}

static const char *section_of_header(const char *text)
{
    static const char start[] = "Disassembly of section ";
    return starts_with(text, start) && ends_with(text, ":") ? text + strlen(start) : NULL;
}

/* `ADDRESS <NAME>:`, either of which options and releases may print without the other's marks. */
static bool read_symbol(Dump *dump, Row *row)
{
    enum { ADDRESS_DIGITS = 16 };
    const char *at = row->text;
    bool has_address =
        strspn(at, HEX_DIGITS) == ADDRESS_DIGITS && isblank((uint8_t)at[ADDRESS_DIGITS]);
    at += has_address ? ADDRESS_DIGITS + strspn(at + ADDRESS_DIGITS, " \t") : 0;
    size_t brackets = *at == '<' && ends_with(at, ">:");
    if (!(has_address || brackets) || !ends_with(at, ":") || strlen(at) <= 1 + 2 * brackets)
        return false;
    row->address = has_address ? strtoull(row->text, NULL, 16) : NO_ADDRESS;
    row->text = arena_substring(dump->paste->arena, at + brackets, strlen(at) - 1 - 2 * brackets);
    return true;
}

static bool read_relocation(Row *row)
{
    size_t digits = strspn(row->text, HEX_DIGITS);
    const char *type = row->text + digits + strspn(row->text + digits, ": \t");
    if (!starts_with(type, "R_AMDGPU_"))
        return false;
    row->address = digits ? strtoull(row->text, NULL, 16) : NO_ADDRESS;
    row->text = type;
    return true;
}

static uint64_t address_in_comment(Paste *paste, const Line *line)
{
    const char *at = line->word_count ? paste_comment(paste, line) : "";
    if (!starts_with(at, "//"))
        return NO_ADDRESS;
    char *end;
    uint64_t address = strtoull(at + strlen("//"), &end, 16);
    return *end == ':' ? address : NO_ADDRESS;
}

/* As --symbolize-operands and old compilers name the targets of branches. */
static bool is_block_name(const char *name)
{
    size_t letters = starts_with(name, "BB") ? strlen("BB") : *name == 'L';
    return letters && name[letters] && !name[letters + strspn(name + letters, "0123456789_")];
}

static bool has_header(Paste *paste)
{
    for (size_t i = 0; i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        const char *first = line->text + strspn(line->text, " \t");
        if (!strchr("D<0", *first) && !is_file_header(first))
            continue;
        Row row = {.text = paste_trimmed(paste, line)};
        if ((*first != '.' && is_file_header(row.text)) || section_of_header(row.text) ||
            read_symbol(&(Dump){.paste = paste}, &row))
            return true;
    }
    return false;
}

/* Tables and a shell's prompt may come before the code, and other sections may follow it. */
static void read_rows(Dump *dump)
{
    Paste *paste = dump->paste;
    uint32_t function = 0;
    bool in_code = true;
    VEC_PUSH(&dump->sections, ".text");
    for (size_t i = 0; i < paste->lines.count; i++) {
        const Line *line = &paste->lines.items[i];
        Row row = {.line = line, .text = paste_trimmed(paste, line), .address = NO_ADDRESS};
        const char *section = section_of_header(row.text);
        if (section || is_file_header(row.text)) {
            dump->rows.count = function ? dump->rows.count : 0;
            in_code = section && starts_with(section, ".text");
            if (section)
                VEC_PUSH(&dump->sections,
                         arena_substring(paste->arena, section, strlen(section) - 1));
        } else if (read_symbol(dump, &row)) {
            in_code |= dump->sections.count == 1;
            row.kind = ROW_SYMBOL;
            function += !is_block_name(row.text);
        } else if (read_relocation(&row)) {
            row.kind = ROW_RELOCATION;
        } else if (!string_equal(row.text, "...")) {
            row.kind = ROW_CODE;
            row.address = address_in_comment(paste, line);
        }
        row.section = (uint32_t)dump->sections.count - 1;
        row.function = function;
        if (in_code && row.kind)
            VEC_PUSH(&dump->rows, row);
    }
    for (size_t i = 0; i < dump->rows.count; i++) {
        const Row *row = &dump->rows.items[i];
        if (row->kind != ROW_CODE || row->address == NO_ADDRESS)
            continue;
        dump->has_addresses = true;
        IntValue *known = int_map_at(&dump->by_place, place_key(row->section, row->address));
        known->number = known->number ? known->number : i + 1;
    }
}

/* NULL if the listing does not hold that instruction. */
static const char *label_at(Dump *dump, uint32_t section, uint64_t address)
{
    const IntValue *found = int_map_find(&dump->by_place, place_key(section, address));
    if (!found)
        return NULL;
    Row *row = &dump->rows.items[found->number - 1];
    row->is_target = true;
    return arena_printf(dump->paste->arena, ".Lline%u", row->line->number);
}

static const char *last_operand(const char *text)
{
    const char *at = text + strlen(text);
    while (at > text && !strchr(" \t,", at[-1]))
        at--;
    return at;
}

static bool read_number(const char *operand, int64_t *number)
{
    bool is_literal = starts_with(operand, "lit(");
    const char *start = operand + (is_literal ? strlen("lit(") : 0);
    char *end;
    *number = strtoll(start, &end, 0);
    return end != start && string_equal(end, is_literal ? ")" : "");
}

/* Of a place that the listing does not hold. */
static const char *name_of_address(Dump *dump, uint64_t address)
{
    return arena_printf(dump->paste->arena, "at_0x%" PRIx64, address);
}

static const char *block_label(Dump *dump, const Row *row, const char *name)
{
    return arena_printf(dump->paste->arena, ".L%u.%s", row->function, name);
}

static void resolve_branch(Dump *dump, Row *row)
{
    enum { MOST_DELETED_BYTES = 64 };
    const char *operand = last_operand(row->text);
    int64_t dwords;
    if (*operand == 'L' && is_block_name(operand))
        row->operand = block_label(dump, row, operand);
    if (row->address == NO_ADDRESS || !read_number(operand, &dwords))
        return;
    /* If an edit has deleted the target, what followed it takes its place. */
    uint64_t target = row->address + 4 + (uint64_t)(INT64_C(4) * (int16_t)dwords);
    for (uint64_t past = 0; past <= MOST_DELETED_BYTES && !row->operand; past += 4)
        row->operand = label_at(dump, row->section, target + past);
    if (!row->operand)
        row->operand = name_of_address(dump, target);
}

/* The section's number, or 0 if the listing has no such code. */
static uint32_t section_numbered(const Dump *dump, const char *name)
{
    for (size_t i = dump->sections.count; --i;)
        if (string_equal(dump->sections.items[i], name))
            return (uint32_t)i;
    return 0;
}

/* `past_pc` is how far the literal lies after the address that s_getpc_b64 gave. */
static void resolve_relocation(Dump *dump, const Row *relocation, Row *code, int64_t past_pc)
{
    Arena *arena = dump->paste->arena;
    size_t length = strcspn(relocation->text, " \t");
    char *name =
        arena_string(arena, relocation->text + length + strspn(relocation->text + length, " \t"));
    char *sign = name + strlen(name);
    while (sign > name && strchr(HEX_DIGITS "x", sign[-1]))
        sign--;
    int64_t addend = 0;
    if (sign > name && strchr("+-", sign[-1]) && starts_with(sign, "0x")) {
        addend = strtoll(sign - 1, NULL, 16);
        sign[-1] = 0;
    }
    uint32_t section = section_numbered(dump, name);
    const char *label =
        section ? label_at(dump, section, (uint64_t)addend - (uint64_t)past_pc) : NULL;
    for (RelocationType type = RELOC_NONE; type < RELOC_COUNT; type++) {
        const RelocationRow *kind = &relocation_rows[type];
        if (kind->specifier && strlen(kind->name) == length &&
            starts_with(relocation->text, kind->name))
            code->operand = arena_printf(arena, "%s@%s%+" PRId64,
                                         label ? label : paste_quoted(dump->paste, name),
                                         kind->specifier, label ? past_pc : addend);
    }
}

/* s_getpc_b64, and then the additions of the low and of the high half of a distance. */
typedef struct {
    const Row *start;
    const char *target;
} Distance;

static void resolve_distance(Dump *dump, Row *row, Distance *distance, int64_t past_pc)
{
    int64_t number;
    bool is_high = starts_with(row->text, "s_addc_") || starts_with(row->text, "s_add_co_ci_");
    if (!read_number(last_operand(row->text), &number))
        return;
    if (!is_high && !number) {
        distance->target = "\"" UNLINKED_SYMBOL "\"";
    } else if (!is_high && distance->start->address != NO_ADDRESS) {
        uint64_t address = distance->start->address + 4 + (uint64_t)(int32_t)number;
        distance->target = label_at(dump, row->section, address);
        if (!distance->target)
            distance->target = name_of_address(dump, address);
    }
    if (distance->target)
        row->operand = arena_printf(dump->paste->arena, "%s@rel32@%s%+" PRId64, distance->target,
                                    is_high ? "hi" : "lo", past_pc);
    if (is_high)
        *distance = (Distance){0};
}

static void resolve_rows(Dump *dump)
{
    Distance distance = {0};
    int64_t past_pc = 0; /* of the next instruction */
    for (size_t i = 0; i < dump->rows.count; i++) {
        Row *row = &dump->rows.items[i];
        if (row->kind != ROW_CODE)
            continue;
        bool is_sum = starts_with(row->text, "s_add");
        if (i + 1 < dump->rows.count && row[1].kind == ROW_RELOCATION)
            resolve_relocation(dump, row + 1, row, past_pc + 4);
        else if (starts_with(row->text, "s_branch") || starts_with(row->text, "s_cbranch") ||
                 starts_with(row->text, "s_call"))
            resolve_branch(dump, row);
        else if (distance.start && is_sum)
            resolve_distance(dump, row, &distance, past_pc + 4);
        past_pc += is_sum ? 8 : 4;
        if (starts_with(row->text, "s_getpc_b64")) {
            distance = (Distance){.start = row};
            past_pc = 0;
        } else if (!is_sum && !starts_with(row->text, "s_wait") &&
                   !starts_with(row->text, "s_sext") && !starts_with(row->text, "s_delay")) {
            distance = (Distance){0};
        }
    }
}

static void add_symbol(Dump *dump, const Row *row, const Row **first, NameMap *defined)
{
    Paste *paste = dump->paste;
    /* With only the symbols' addresses, it is for those to keep the distances. */
    if (!dump->has_addresses && row->address != NO_ADDRESS && !is_block_name(row->text)) {
        if (*first && (*first)->section == row->section && row->address > (*first)->address)
            paste_add(paste, row->line, ".org %s + %" PRIu64, paste_quoted(paste, (*first)->text),
                      row->address - (*first)->address);
        else
            *first = row;
    }
    const char *name = row->text;
    if (is_block_name(name)) {
        paste_add(paste, row->line, "%s:", *name == 'L' ? block_label(dump, row, name) : name);
        return;
    }
    if (name_map_get(defined, name, strlen(name)))
        name = arena_printf(paste->arena, "%s [line %u]", name, row->line->number);
    name_map_put(defined, name, strlen(name), (void *)name);
    paste_add_function(paste, row->line, name);
}

static void add_rows(Dump *dump)
{
    Paste *paste = dump->paste;
    NameMap defined = {0};
    const Row *first = NULL;
    FOR_EACH(row, &dump->rows) {
        if (row->is_target)
            paste_add(paste, row->line, ".Lline%u:", row->line->number);
        if (row->kind == ROW_SYMBOL)
            add_symbol(dump, row, &first, &defined);
        else if (row->operand)
            paste_add(paste, row->line, "%.*s%s", (int)(last_operand(row->text) - row->text),
                      row->text, row->operand);
        else if (row->kind == ROW_CODE)
            paste_keep(paste, row->line);
    }
    name_map_free(&defined);
}

bool paste_read_objdump(Paste *paste)
{
    if (paste->facts->origin == LISTING_SHADER)
        return false;
    /* Lines without a header are assembly as they stand, but their comments still show a compiler.
     */
    if (!has_header(paste)) {
        for (size_t i = 0; i < paste->lines.count && !paste->facts->origin; i++)
            if (address_in_comment(paste, &paste->lines.items[i]) != NO_ADDRESS)
                paste->facts->origin = LISTING_COMPILED;
        return false;
    }
    paste->facts->is_paste = true;
    paste->facts->origin = LISTING_COMPILED;
    Dump dump = {.paste = paste};
    read_rows(&dump);
    resolve_rows(&dump);
    add_rows(&dump);
    VEC_FREE(&dump.rows);
    VEC_FREE(&dump.sections);
    int_map_free(&dump.by_place);
    return true;
}
