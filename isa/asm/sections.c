/* Choosing sections, and adding bytes to them. */
#include "isa/asm/assembler.h"

#include <string.h>

enum {
    KNOWN_TEXT,
    KNOWN_HSATEXT,
    KNOWN_RODATA,
    KNOWN_DATA,
    KNOWN_BSS
}; /* have directives of their own */

/* A name also stands for those that add a suffix to it, as .text does for .text.hot. */
static const struct {
    const char *name;
    uint32_t type;
    uint64_t flags;
} conventions[] = {
    [KNOWN_TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    [KNOWN_HSATEXT] = {".hsatext", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    [KNOWN_RODATA] = {".rodata", SHT_PROGBITS, SHF_ALLOC},
    [KNOWN_DATA] = {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    [KNOWN_BSS] = {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".init_array", SHT_INIT_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".fini_array", SHT_FINI_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".note.GNU-stack", SHT_PROGBITS, 0},
    {".note", SHT_NOTE, 0},
};

Section *current_section(const Assembler *as)
{
    return &as->object->sections.items[as->section.current];
}

uint32_t section_named(Assembler *as, const char *name)
{
    uint32_t *index = name_map_get(&as->section_indices, name, strlen(name));
    if (index)
        return *index;
    Section section = {
        .name = arena_string(&as->object->arena, name), .type = SHT_PROGBITS, .alignment = 1};
    for (size_t i = COUNT_OF(conventions); i-- > 0;) {
        size_t length = strlen(conventions[i].name);
        if (starts_with(name, conventions[i].name) && (!name[length] || name[length] == '.')) {
            section.type = conventions[i].type;
            section.flags = conventions[i].flags;
        }
    }
    index = ARENA_NEW(&as->arena, uint32_t, 1);
    *index = (uint32_t)as->object->sections.count;
    VEC_PUSH(&as->object->sections, section);
    name_map_put(&as->section_indices, section.name, strlen(name), index);
    return *index;
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool asm_emit_repeated(Assembler *as, Cursor *cursor, const void *bytes, size_t size,
                       uint64_t count)
{
    Section *section = current_section(as);
    if (!size || !count)
        return true;
    if (count > (LIMIT_IMAGE_BYTES - as->image_bytes) / size) {
        as->stopped = true;
        return cursor_fail(cursor, cursor->at, "the sections grow past the limit of 1 GiB");
    }
    if (section->type == SHT_NOBITS && !is_zero(bytes, size))
        return cursor_fail(cursor, as->line.text, "section %s can hold only zeros", section->name);
    size_t total = size * count, start = section->size;
    as->image_bytes += total;
    section->size += total;
    if (section->type == SHT_NOBITS)
        return true;
    text_add_bytes(&section->bytes, bytes, size);
    if (count > 1)
        text_add_repeated(&section->bytes, 0, total - size);
    for (size_t done = size; done < total; done *= 2)
        memcpy(section->bytes.data + start + done, section->bytes.data + start,
               MIN_OF(done, total - done));
    return true;
}

bool asm_emit_bytes(Assembler *as, Cursor *cursor, const void *bytes, size_t size)
{
    return asm_emit_repeated(as, cursor, bytes, size, 1);
}

static void switch_to(Assembler *as, uint32_t section)
{
    as->section = (SectionChoice){section, as->section.current};
}

static bool handle_known(Assembler *as, Cursor *cursor, int convention)
{
    if (cursor_peek(cursor) && !cursor_accept(cursor, '0'))
        return cursor_fail(cursor, cursor->at, "subsections are not supported");
    switch_to(as, section_named(as, conventions[convention].name));
    return true;
}

static const char *take_section_name(Assembler *as, Cursor *cursor)
{
    if (cursor_peek(cursor) == '"')
        return take_arena_string(&as->arena, cursor);
    size_t length = strcspn(cursor->at, ", \t");
    if (!length) {
        cursor_fail(cursor, cursor->at, "expected a section's name");
        return NULL;
    }
    cursor->at += length;
    return arena_substring(&as->arena, cursor->at - length, length);
}

/* Groups, retention and link order matter only when linking discards or sorts sections. */
static bool take_flag_letters(Assembler *as, Cursor *cursor, Section *section)
{
    static const char letters[] = "awxMSeGRo";
    static const uint64_t flags[] = {
        SHF_ALLOC, SHF_WRITE, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_EXCLUDE, 0, 0, 0};
    const char *at = cursor->at;
    const char *text = take_arena_string(&as->arena, cursor);
    for (const char *letter = text; letter && *letter; letter++) {
        if (!strchr(letters, *letter))
            return cursor_fail(cursor, at, "section flag '%c' is not supported", *letter);
        section->flags |= flags[strchr(letters, *letter) - letters];
    }
    return text != NULL;
}

/* #alloc, #write, as LLVM printed them before release 16 */
static bool take_flag_words(Cursor *cursor, Section *section)
{
    do {
        if (!cursor_expect(cursor, '#'))
            return false;
        Lexeme word = cursor_word(cursor);
        uint64_t flag = word_is(word, "alloc")       ? SHF_ALLOC
                        : word_is(word, "write")     ? SHF_WRITE
                        : word_is(word, "execinstr") ? SHF_EXECINSTR
                        : word_is(word, "exclude")   ? SHF_EXCLUDE
                                                     : 0;
        if (!flag)
            return cursor_fail(cursor, word.text, "unknown section flag");
        section->flags |= flag;
    } while (cursor_accept(cursor, ','));
    return true;
}

static bool take_section_type(Assembler *as, Cursor *cursor, Section *section)
{
    if (!cursor_accept(cursor, '@'))
        cursor_accept(cursor, '%');
    const char *at = cursor->at;
    Lexeme name = asm_take_name(as, cursor);
    for (size_t i = 0; name.length && i < SECTION_TYPE_COUNT; i++) {
        if (word_is(name, section_type_names[i].name)) {
            section->type = section_type_names[i].type;
            return true;
        }
    }
    return cursor_fail(cursor, at, "expected a section type such as @progbits or @nobits");
}

static bool take_attributes(Assembler *as, Cursor *cursor, Section *section)
{
    if (cursor_peek(cursor) == '#')
        return take_flag_words(cursor, section);
    if (!take_flag_letters(as, cursor, section))
        return false;
    if (cursor_accept(cursor, ',') && !take_section_type(as, cursor, section))
        return false;
    if ((section->flags & SHF_MERGE) &&
        (!cursor_expect(cursor, ',') ||
         !asm_parse_bounded(as, cursor, "the entry size", LIMIT_ALIGNMENT, &section->entry_size)))
        return false;
    if (cursor_peek(cursor) == ',')
        cursor->at = cursor->end; /* the group, or what makes the section unique */
    return true;
}

static bool handle_section(Assembler *as, Cursor *cursor, int push)
{
    const char *name = take_section_name(as, cursor);
    size_t known = as->object->sections.count;
    if (!name)
        return false;
    if (known >= LIMIT_SECTIONS)
        return cursor_fail(cursor, cursor->at, "there are more than %d sections", LIMIT_SECTIONS);
    uint32_t index = section_named(as, name);
    Section described = as->object->sections.items[index];
    if (cursor_accept(cursor, ',') && !take_attributes(as, cursor, &described))
        return false;
    if (index >= known)
        as->object->sections.items[index] = described;
    if (push)
        VEC_PUSH(&as->section_stack, as->section);
    switch_to(as, index);
    return true;
}

static bool handle_pop(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    if (!as->section_stack.count)
        return cursor_fail(cursor, as->line.text, "no .pushsection comes before this");
    as->section = VEC_POP(&as->section_stack);
    return true;
}

static bool handle_previous(Assembler *as, Cursor *cursor UNUSED, int variant UNUSED)
{
    switch_to(as, as->section.previous);
    return true;
}

const Directive section_directives[] = {
    {".text", handle_known, KNOWN_TEXT},     {".hsatext", handle_known, KNOWN_HSATEXT},
    {".rodata", handle_known, KNOWN_RODATA}, {".data", handle_known, KNOWN_DATA},
    {".bss", handle_known, KNOWN_BSS},       {".section", handle_section, false},
    {".pushsection", handle_section, true},  {".popsection", handle_pop, 0},
    {".previous", handle_previous, 0},       {0},
};
