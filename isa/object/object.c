#include "isa/object/object.h"

#include <string.h>

/* Wide enough that an index a little out of range faults instead of reaching the next section. */
enum { SECTION_GAP = 1 << 16 };

/* clang-format off */
const RelocationRow relocation_rows[RELOC_COUNT] = {
#define ROW(type, text, ...) [RELOC_##type] = {"R_AMDGPU_" #type, text, .bytes = __VA_ARGS__},
    ROW(NONE,          NULL,            0)
    ROW(ABS32_LO,      "abs32@lo",      4)
    ROW(ABS32_HI,      "abs32@hi",      4, .high = true)
    ROW(ABS64,         "abs64",         8)
    ROW(REL32,         NULL,            4, .relative = true)
    ROW(REL64,         "rel64",         8, .relative = true)
    ROW(ABS32,         NULL,            4)
    ROW(GOTPCREL,      "gotpcrel",      4, .relative = true, .through_got = true)
    ROW(GOTPCREL32_LO, "gotpcrel32@lo", 4, .relative = true, .through_got = true)
    ROW(GOTPCREL32_HI, "gotpcrel32@hi", 4, .relative = true, .through_got = true, .high = true)
    ROW(REL32_LO,      "rel32@lo",      4, .relative = true)
    ROW(REL32_HI,      "rel32@hi",      4, .relative = true, .high = true)
    ROW(RELATIVE64,    NULL,            8)
    ROW(REL16,         NULL,            2, .relative = true)
};
/* clang-format on */

const SectionTypeName section_type_names[SECTION_TYPE_COUNT] = {
    {"progbits", SHT_PROGBITS},     {"nobits", SHT_NOBITS},         {"note", SHT_NOTE},
    {"init_array", SHT_INIT_ARRAY}, {"fini_array", SHT_FINI_ARRAY},
};

static void free_lines(Lines *lines)
{
    FOR_EACH(file, &lines->files)
        if (file->text)
            source_free(file->text);
    VEC_FREE(&lines->files);
    VEC_FREE(&lines->rows);
}

void object_free(Object *object)
{
    FOR_EACH(section, &object->sections) {
        text_free(&section->bytes);
        VEC_FREE(&section->relocations);
    }
    VEC_FREE(&object->sections);
    VEC_FREE(&object->symbols);
    free_lines(&object->assembly_lines);
    free_lines(&object->source_lines);
    arena_free(&object->arena);
    *object = (Object){0};
}

uint32_t object_ensure_section(Object *object, const char *name, uint32_t type, uint64_t flags)
{
    const Section *section = object_section_named(object, name);
    if (section)
        return (uint32_t)(section - object->sections.items);
    VEC_PUSH(&object->sections,
             (Section){.name = name, .type = type, .flags = flags, .alignment = 1});
    return (uint32_t)(object->sections.count - 1);
}

bool object_define_common(Object *object, ObjectSymbol *symbol, uint64_t alignment)
{
    symbol->section = object_ensure_section(object, ".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE);
    Section *bss = &object->sections.items[symbol->section];
    if (bss->type != SHT_NOBITS || alignment > LIMIT_ALIGNMENT ||
        symbol->size > LIMIT_IMAGE_BYTES || bss->size > LIMIT_IMAGE_BYTES)
        return false;
    symbol->value = align_up(bss->size, MAX_OF(alignment, 1));
    bss->size = symbol->value + symbol->size;
    bss->alignment = MAX_OF(bss->alignment, alignment);
    return true;
}

bool section_is_loaded(const Section *section)
{
    bool has_contents = section->type == SHT_PROGBITS || section->type == SHT_NOBITS ||
                        section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY;
    return (section->flags & SHF_ALLOC) && has_contents &&
           !string_equal(section->name, ".relro_padding");
}

void object_place_sections(Object *object)
{
    uint64_t next = 0;
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH(section, &object->sections) {
            if (!section_is_loaded(section) || section_is_code(section) != (pass == 0))
                continue;
            section->address = next;
            if (section->size)
                next = align_up(next + section->size, LIMIT_ALIGNMENT) + SECTION_GAP;
        }
    }
}

const Section *object_section_named(const Object *object, const char *name)
{
    FOR_EACH(section, &object->sections)
        if (string_equal(section->name, name))
            return section;
    return NULL;
}

uint32_t object_section_at(const Object *object, uint64_t address)
{
    FOR_EACH(section, &object->sections)
        if (section_is_loaded(section) && address - section->address < section->size)
            return (uint32_t)(section - object->sections.items);
    return SECTION_UNDEFINED;
}

const uint8_t *object_symbol_bytes(const Object *object, const ObjectSymbol *symbol, uint64_t size)
{
    if (!symbol_is_in_section(symbol))
        return NULL;
    const Text *bytes = &object->sections.items[symbol->section].bytes;
    if (symbol->value > bytes->length || size > bytes->length - symbol->value)
        return NULL;
    return (const uint8_t *)bytes->data + symbol->value;
}

uint64_t load_le(const void *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)((const uint8_t *)bytes)[i] << 8 * i;
    return value;
}

void store_le(void *bytes, unsigned size, uint64_t value)
{
    for (unsigned i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(value >> 8 * i);
}

void text_add_le(Text *text, unsigned size, uint64_t value)
{
    uint8_t bytes[8];
    store_le(bytes, size, value);
    text_add_bytes(text, bytes, size);
}

void text_add_leb128(Text *text, uint64_t value, bool is_signed)
{
    for (bool more = true; more;) {
        unsigned group = value & 0x7f;
        value = is_signed ? (uint64_t)((int64_t)value >> 7) : value >> 7;
        more = value != (is_signed && (group & 0x40) ? UINT64_MAX : 0);
        text_add_le(text, 1, group | (more ? 0x80 : 0));
    }
}

int64_t sign_extend_bytes(uint64_t value, unsigned size)
{
    unsigned spare = 64 - 8 * size;
    return (int64_t)(value << spare) >> spare;
}
