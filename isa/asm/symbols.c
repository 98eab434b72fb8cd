/* The symbol table: labels, variables and the directives that describe them. */
#include "isa/asm/assembler.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static AsmSymbol *symbol_new(Assembler *as, const char *name)
{
    AsmSymbol *symbol = ARENA_NEW(&as->arena, AsmSymbol, 1);
    symbol->entry = (ObjectSymbol){
        .name = name, .section = SECTION_UNDEFINED, .temporary = !*name || starts_with(name, ".L")};
    symbol->index = NO_SYMBOL;
    VEC_PUSH(&as->symbol_list, symbol);
    return symbol;
}

AsmSymbol *symbol_named(Assembler *as, Lexeme name)
{
    AsmSymbol *symbol = name_map_get(&as->symbols, name.text, name.length);
    if (!symbol) {
        symbol = symbol_new(as, arena_substring(&as->object->arena, name.text, name.length));
        name_map_put(&as->symbols, symbol->entry.name, name.length, symbol);
    }
    return symbol;
}

AsmSymbol *asm_take_symbol(Assembler *as, Cursor *cursor)
{
    Lexeme name = asm_take_name(as, cursor);
    if (name.length)
        return symbol_named(as, name);
    cursor_fail(cursor, cursor->at, "expected a symbol's name");
    return NULL;
}

static void place_here(Assembler *as, AsmSymbol *symbol)
{
    symbol->state = STATE_PLACED;
    symbol->entry.section = as->section.current;
    symbol->entry.value = current_section(as)->size;
    symbol_publish(symbol);
}

AsmSymbol *symbol_here(Assembler *as)
{
    AsmSymbol *symbol = symbol_new(as, "");
    place_here(as, symbol);
    return symbol;
}

bool symbol_is_defined(const Assembler *as, const AsmSymbol *symbol)
{
    return symbol->state != STATE_UNDEFINED && (!symbol->dialect || symbol->dialect == as->dialect);
}

static bool claim(Assembler *as, Cursor *cursor, AsmSymbol *symbol, const char *at)
{
    if (symbol->state != STATE_UNDEFINED && !symbol->loc.file)
        return cursor_fail(cursor, at, "'%s' is %s", symbol->entry.name,
                           symbol->predefined ? "predefined" : "already defined by --defsym");
    if (symbol->state != STATE_UNDEFINED)
        return cursor_fail(cursor, at, "'%s' is already defined, at %s:%u", symbol->entry.name,
                           symbol->loc.file->name, loc_line(symbol->loc));
    symbol->loc = asm_loc(as, at);
    return true;
}

bool asm_define_label(Assembler *as, Cursor *cursor, AsmSymbol *symbol, const char *at)
{
    if (!claim(as, cursor, symbol, at))
        return false;
    place_here(as, symbol);
    if (!symbol->entry.temporary)
        as->last_label = symbol;
    return true;
}

/* Each definition of `1:` is a symbol of its own. */
AsmSymbol *numbered_label(Assembler *as, uint64_t number, bool forward)
{
    uint64_t instance = int_map_at(&as->numbered_labels, number)->number + forward;
    if (!instance)
        return NULL;
    char name[64];
    int length = snprintf(name, sizeof name, ".L%" PRIu64 "%c%" PRIu64, number, NUMBERED_LABEL_MARK,
                          instance);
    return symbol_named(as, (Lexeme){name, (size_t)length});
}

bool define_numbered_label(Assembler *as, Cursor *cursor, uint64_t number, const char *at)
{
    AsmSymbol *symbol = numbered_label(as, number, true);
    int_map_at(&as->numbered_labels, number)->number++;
    return asm_define_label(as, cursor, symbol, at);
}

bool assign_symbol(Assembler *as, Cursor *cursor, AsmSymbol *symbol, const char *at)
{
    Value value;
    if (!asm_parse_value(as, cursor, false, &value))
        return false;
    if (string_equal(symbol->entry.name, "."))
        return advance_to(as, cursor, value, 0, at);
    if (symbol->state != STATE_VARIABLE && !claim(as, cursor, symbol, at))
        return false;
    symbol->state = STATE_VARIABLE;
    symbol->value = value;
    symbol->dialect = DIALECT_ANY;
    symbol_publish(symbol);
    return true;
}

static AsmSymbol *predefine(Assembler *as, Dialect dialect, const char *name, int64_t number)
{
    AsmSymbol *symbol = symbol_named(as, (Lexeme){name, strlen(name)});
    if (!symbol->predefined)
        symbol->dialect = dialect;
    symbol->state = STATE_VARIABLE;
    symbol->value = (Value){.number = number};
    symbol->predefined = true;
    return symbol;
}

void predefine_symbols(Assembler *as)
{
    const Target *target = &as->object->target;
    predefine(as, DIALECT_V3, ".amdgcn.gfx_generation_number", target->major);
    predefine(as, DIALECT_V3, ".amdgcn.gfx_generation_minor", target->minor);
    predefine(as, DIALECT_V3, ".amdgcn.gfx_generation_stepping", target->stepping);
    predefine(as, DIALECT_V2, ".option.machine_version_major", target->major);
    predefine(as, DIALECT_V2, ".option.machine_version_minor", target->minor);
    predefine(as, DIALECT_V2, ".option.machine_version_stepping", target->stepping);
    as->next_free[false][false] = predefine(as, DIALECT_V3, ".amdgcn.next_free_sgpr", 0);
    as->next_free[false][true] = predefine(as, DIALECT_V3, ".amdgcn.next_free_vgpr", 0);
    as->next_free[true][false] = predefine(as, DIALECT_V2, ".kernel.sgpr_count", 0);
    as->next_free[true][true] = predefine(as, DIALECT_V2, ".kernel.vgpr_count", 0);
}

/* In the bases that an expression has. */
static bool parse_integer(const char *text, int64_t *number)
{
    bool negative = *text == '-';
    text += negative;
    bool binary = !strncasecmp(text, "0b", 2);
    text += binary ? 2 : 0;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, binary ? 2 : 0);
    *number = (int64_t)(negative ? -magnitude : magnitude);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool define_given_symbol(Assembler *as, const SymbolDefinition *given)
{
    Lexeme name = {given->name, strlen(given->name)};
    bool is_name = !isdigit((unsigned char)*name.text) && !string_equal(name.text, ".");
    for (size_t i = 0; i < name.length; i++)
        is_name &= is_symbol_character(name.text[i]);
    if (!is_name)
        return diag_error(as->diag, given->loc, "--defsym: '%s' is no symbol's name", name.text);
    int64_t number;
    if (!parse_integer(given->value, &number))
        return diag_error(as->diag, given->loc, "--defsym takes an integer for %s, not '%s'",
                          name.text, given->value);
    AsmSymbol *symbol = symbol_named(as, name);
    symbol->state = STATE_VARIABLE;
    symbol->value = (Value){.number = number};
    symbol->dialect = DIALECT_ANY;
    return true;
}

bool define_given_symbols(Assembler *as)
{
    FOR_EACH(given, &as->options->inputs.symbols)
        if (!define_given_symbol(as, given))
            return false;
    return true;
}

uint32_t symbol_index(Assembler *as, AsmSymbol *symbol)
{
    if (symbol->index == NO_SYMBOL) {
        ObjectSymbol entry = symbol->entry;
        if (entry.section == SECTION_UNDEFINED && entry.binding == STB_LOCAL)
            entry.binding = STB_GLOBAL;
        symbol->index = (uint32_t)as->object->symbols.count;
        VEC_PUSH(&as->object->symbols, entry);
    }
    return symbol->index;
}

/* A variable is a constant or an alias. False if it is neither, so that no file can hold it. */
static bool settle_variable(Assembler *as, AsmSymbol *symbol)
{
    Value *value = &symbol->value;
    /* One that waits for ever is an error only where it is used. */
    value_refresh(as, value);
    if (value->pending || value->minus || value->specifier)
        return false;
    symbol->entry.value = (uint64_t)value->number;
    symbol->entry.section = SECTION_ABSOLUTE;
    if (!value->base)
        return !symbol->entry.temporary;
    const ObjectSymbol *base = &value->base->entry;
    symbol->entry.section = base->section;
    symbol->entry.value += base->value;
    if (!value->number) {
        symbol->entry.type = symbol->entry.type ? symbol->entry.type : base->type;
        symbol->entry.size = symbol->entry.size ? symbol->entry.size : base->size;
    }
    return symbol_is_in_section(base);
}

void finish_symbols(Assembler *as)
{
    FOR_EACH(entry, &as->symbol_list) {
        AsmSymbol *symbol = *entry;
        int64_t size;
        if ((!value_is_constant(&symbol->size) || symbol->size.number) &&
            value_settle_constant(as, symbol->size, symbol->loc, &size))
            symbol->entry.size = (uint64_t)size;
    }
    FOR_EACH(entry, &as->symbol_list) {
        AsmSymbol *symbol = *entry;
        bool listed = symbol->state == STATE_VARIABLE
                          ? !symbol->predefined && settle_variable(as, symbol)
                      : symbol->state == STATE_PLACED ? *symbol->entry.name != 0
                                                      : symbol->declared;
        if (listed)
            symbol_index(as, symbol);
    }
}

enum { MAY_REDEFINE, ONLY_ONCE };

static bool handle_set(Assembler *as, Cursor *cursor, int variant)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    AsmSymbol *symbol = asm_take_symbol(as, cursor);
    return symbol && cursor_expect(cursor, ',') &&
           (variant == MAY_REDEFINE || claim(as, cursor, symbol, at)) &&
           assign_symbol(as, cursor, symbol, at);
}

enum { AS_VISIBILITY = 16, KEEP_BINDING = 32 };

static bool handle_attribute(Assembler *as, Cursor *cursor, int attribute)
{
    do {
        AsmSymbol *symbol = asm_take_symbol(as, cursor);
        if (!symbol)
            return false;
        symbol->declared = true;
        if (attribute & AS_VISIBILITY)
            symbol->entry.visibility = (uint8_t)(attribute & ~AS_VISIBILITY);
        else if (attribute != KEEP_BINDING)
            symbol->entry.binding = (uint8_t)attribute;
        symbol->entry.temporary &= symbol->entry.binding == STB_LOCAL;
    } while (cursor_accept(cursor, ','));
    return true;
}

static bool handle_type(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    static const struct {
        const char *name, *elf_name;
        uint8_t type;
    } types[] = {{"function", "STT_FUNC", STT_FUNC},
                 {"object", "STT_OBJECT", STT_OBJECT},
                 {"notype", "STT_NOTYPE", STT_NOTYPE}};
    AsmSymbol *symbol = asm_take_symbol(as, cursor);
    if (!symbol)
        return false;
    cursor_accept(cursor, ',');
    if (cursor_peek(cursor) && strchr("@%#", *cursor->at))
        cursor->at++;
    const char *at = cursor->at;
    Lexeme name = asm_take_name(as, cursor);
    for (size_t i = 0; name.length && i < COUNT_OF(types); i++) {
        if (word_is(name, types[i].name) || word_is(name, types[i].elf_name)) {
            if (symbol->entry.type != STT_AMDGPU_HSA_KERNEL)
                symbol->entry.type = types[i].type;
            return true;
        }
    }
    return cursor_fail(cursor, at, "expected @function, @object or @notype");
}

static bool handle_size(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    AsmSymbol *symbol = asm_take_symbol(as, cursor);
    if (symbol && !symbol->loc.file)
        symbol->loc = asm_loc(as, NULL);
    Value size;
    if (!symbol || !cursor_expect(cursor, ',') || !asm_parse_value(as, cursor, false, &size))
        return false;
    symbol->size = size;
    return true;
}

enum { RESERVE_COMMON, RESERVE_LOCAL, RESERVE_LDS };

/* .amdgpu_lds gives it in bytes, and .comm as a power of two. */
static bool take_alignment(Assembler *as, Cursor *cursor, int kind, uint64_t *alignment)
{
    *alignment = kind == RESERVE_LDS ? 4 : 1;
    return !cursor_accept(cursor, ',') ||
           asm_parse_alignment(as, cursor, kind != RESERVE_LDS, alignment);
}

/* NAME, SIZE[, ALIGNMENT] */
static bool handle_reserve(Assembler *as, Cursor *cursor, int kind)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    AsmSymbol *symbol = asm_take_symbol(as, cursor);
    uint64_t size, alignment;
    uint64_t most = kind == RESERVE_LDS ? target_lds_bytes(&as->object->target)
                                        : LIMIT_IMAGE_BYTES - as->image_bytes;
    if (!symbol || !cursor_expect(cursor, ',') ||
        !asm_parse_bounded(as, cursor, "the size", most, &size) ||
        !take_alignment(as, cursor, kind, &alignment))
        return false;
    if (!claim(as, cursor, symbol, at))
        return false;
    ObjectSymbol *entry = &symbol->entry;
    entry->size = size;
    entry->type = STT_OBJECT;
    if (kind != RESERVE_LOCAL && !symbol->declared)
        entry->binding = STB_GLOBAL;
    if (kind == RESERVE_LDS) {
        entry->section = SECTION_LDS;
        entry->value = alignment;
    } else {
        section_named(as, ".bss");
        as->image_bytes += size;
        if (!object_define_common(as->object, entry, alignment))
            return cursor_fail(cursor, at, "there is no room for this in .bss");
    }
    symbol->state = STATE_PLACED;
    symbol_publish(symbol);
    return true;
}

const Directive symbol_directives[] = {
    {".set", handle_set, MAY_REDEFINE},
    {".equ", handle_set, MAY_REDEFINE},
    {".equiv", handle_set, ONLY_ONCE},
    {".globl", handle_attribute, STB_GLOBAL},
    {".global", handle_attribute, STB_GLOBAL},
    {".weak", handle_attribute, STB_WEAK},
    {".local", handle_attribute, STB_LOCAL},
    {".extern", handle_attribute, KEEP_BINDING},
    {".hidden", handle_attribute, AS_VISIBILITY | STV_HIDDEN},
    {".protected", handle_attribute, AS_VISIBILITY | STV_PROTECTED},
    {".internal", handle_attribute, AS_VISIBILITY | STV_INTERNAL},
    {".type", handle_type, 0},
    {".size", handle_size, 0},
    {".comm", handle_reserve, RESERVE_COMMON},
    {".lcomm", handle_reserve, RESERVE_LOCAL},
    {".amdgpu_lds", handle_reserve, RESERVE_LDS},
    {0},
};
