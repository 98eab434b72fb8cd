#include "core/map.h"
#include "isa/object/elf.h"

#include <gelf.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

typedef struct {
    Object *object;
    Diag *diag;
    Elf *elf;
    size_t names_index, section_count;
    uint32_t *section_of; /* by ELF index */
    size_t symbol_table;  /* the ELF index of the table that object->symbols mirrors */
    NameMap globals;      /* to ObjectSymbols */
} Reader;

static bool malformed(Reader *reader, const char *what)
{
    return diag_error_in(reader->diag, reader->object->name, "malformed ELF file: %s", what);
}

static bool is_table(const GElf_Shdr *header)
{
    switch (header->sh_type) {
    case SHT_PROGBITS:
    case SHT_NOBITS:
    case SHT_NOTE:
    case SHT_INIT_ARRAY:
    case SHT_FINI_ARRAY: return false;
    default: return true;
    }
}

static bool read_section(Reader *reader, Elf_Scn *elf_section, const GElf_Shdr *header)
{
    Object *object = reader->object;
    const char *name = elf_strptr(reader->elf, reader->names_index, header->sh_name);
    if (!name)
        return malformed(reader, "a section has no name");
    Section section = {.name = arena_string(&object->arena, name),
                       .type = header->sh_type,
                       .flags = header->sh_flags,
                       .alignment = MAX_OF(header->sh_addralign, 1),
                       .entry_size = header->sh_entsize,
                       .address = object->linked ? header->sh_addr : 0,
                       .size = header->sh_size};
    if (section.address > 4 * LIMIT_IMAGE_BYTES)
        return diag_error_in(reader->diag, object->name, "section %s lies above 4 GiB", name);
    if (section.alignment > LIMIT_ALIGNMENT || (section.alignment & (section.alignment - 1)))
        return diag_error_in(reader->diag, object->name, "section %s has a bad alignment", name);
    if (section.type != SHT_NOBITS && section.size) {
        Elf_Data *data = elf_rawdata(elf_section, NULL);
        if (!data || data->d_size != section.size)
            return malformed(reader, "a section runs past the end of the file");
        text_add_bytes(&section.bytes, data->d_buf, data->d_size);
    }
    reader->section_of[elf_ndxscn(elf_section)] = (uint32_t)object->sections.count;
    VEC_PUSH(&object->sections, section);
    return true;
}

static bool read_sections(Reader *reader)
{
    uint64_t total = 0;
    for (size_t i = 0; i < reader->section_count; i++) {
        reader->section_of[i] = SECTION_UNDEFINED;
        Elf_Scn *section = elf_getscn(reader->elf, i);
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return malformed(reader, "a section header cannot be read");
        if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !reader->symbol_table))
            reader->symbol_table = i;
        if (header.sh_size > LIMIT_IMAGE_BYTES - total)
            return diag_error_in(reader->diag, reader->object->name,
                                 "the sections take more than the limit of 1 GiB");
        total += header.sh_size;
        if (!is_table(&header) && !read_section(reader, section, &header))
            return false;
    }
    if (!reader->object->linked)
        object_place_sections(reader->object);
    return true;
}

/* False past the end of the table. The name is borrowed from the file. */
static bool get_symbol(Reader *reader, size_t table, size_t index, GElf_Sym *symbol,
                       const char **name)
{
    Elf_Scn *section = elf_getscn(reader->elf, table);
    GElf_Shdr header;
    if (index > INT32_MAX || !gelf_getshdr(section, &header) ||
        !gelf_getsym(elf_getdata(section, NULL), (int)index, symbol))
        return false;
    *name = elf_strptr(reader->elf, header.sh_link, symbol->st_name);
    if (!*name)
        *name = "";
    return true;
}

static bool add_symbol(Reader *reader, const GElf_Sym *entry, const char *name)
{
    enum { LONGEST_NAME = 1 << 16 };
    Object *object = reader->object;
    if (strnlen(name, LONGEST_NAME) == LONGEST_NAME)
        return malformed(reader, "a symbol's name is longer than 64 KiB");
    ObjectSymbol symbol = {.name = arena_string(&object->arena, name),
                           .section = SECTION_UNDEFINED,
                           .value = entry->st_value,
                           .size = entry->st_size,
                           .type = GELF_ST_TYPE(entry->st_info),
                           .binding = GELF_ST_BIND(entry->st_info),
                           .visibility = GELF_ST_VISIBILITY(entry->st_other)};
    if (entry->st_shndx == SHN_AMDGPU_LDS) {
        symbol.section = SECTION_LDS;
    } else if (entry->st_shndx == SHN_COMMON) {
        if (!object_define_common(object, &symbol, entry->st_value))
            return malformed(reader, "a common symbol is too large");
    } else if (entry->st_shndx < reader->section_count &&
               reader->section_of[entry->st_shndx] != SECTION_UNDEFINED) {
        symbol.section = reader->section_of[entry->st_shndx];
        const Section *section = &object->sections.items[symbol.section];
        if (object->linked)
            symbol.value -= section->address;
        if (symbol.type == STT_SECTION)
            symbol.name = section->name;
    } else if (entry->st_shndx != SHN_UNDEF) {
        symbol.section = SECTION_ABSOLUTE;
    }
    VEC_PUSH(&object->symbols, symbol);
    return true;
}

static bool read_symbols(Reader *reader)
{
    Object *object = reader->object;
    size_t sections = object->sections.count;
    GElf_Sym entry;
    const char *name;
    for (size_t i = 1;
         reader->symbol_table && get_symbol(reader, reader->symbol_table, i, &entry, &name); i++)
        if (!add_symbol(reader, &entry, name))
            return false;
    if (object->sections.count != sections) {
        if (object->linked)
            return malformed(reader, "a linked file has a common symbol");
        object_place_sections(object);
    }
    FOR_EACH(symbol, &object->symbols)
        if (symbol->binding != STB_LOCAL)
            name_map_put(&reader->globals, symbol->name, strlen(symbol->name), symbol);
    return true;
}

/* Dynamic relocations have a symbol table of their own, which is matched by name. */
static bool find_symbol(Reader *reader, size_t table, size_t index, uint32_t *found)
{
    const Object *object = reader->object;
    if (index == 0 || table == reader->symbol_table) {
        *found = index ? (uint32_t)(index - 1) : NO_SYMBOL;
        return index <= object->symbols.count;
    }
    GElf_Sym entry;
    const char *name;
    if (!get_symbol(reader, table, index, &entry, &name))
        return false;
    const ObjectSymbol *symbol = name_map_get(&reader->globals, name, strlen(name));
    if (symbol)
        *found = (uint32_t)(symbol - object->symbols.items);
    return symbol != NULL;
}

static bool add_relocation(Reader *reader, const GElf_Shdr *table, const GElf_Rela *entry)
{
    Object *object = reader->object;
    uint64_t type = GELF_R_TYPE(entry->r_info);
    if (type == RELOC_NONE)
        return true;
    if (type >= RELOC_COUNT || !relocation_rows[type].bytes)
        return diag_error_in(reader->diag, object->name,
                             "relocation type %" PRIu64 " is not supported", type);
    uint32_t index = object->linked ? object_section_at(object, entry->r_offset)
                     : table->sh_info < reader->section_count ? reader->section_of[table->sh_info]
                                                              : SECTION_UNDEFINED;
    if (index == SECTION_UNDEFINED)
        return !object->linked || malformed(reader, "a relocation lies in no section");
    Section *section = &object->sections.items[index];
    Relocation relocation = {.offset = entry->r_offset - (object->linked ? section->address : 0),
                             .type = (RelocationType)type,
                             .addend = entry->r_addend};
    unsigned size = relocation_rows[type].bytes;
    if (relocation.offset > section->bytes.length ||
        size > section->bytes.length - relocation.offset)
        return malformed(reader, "a relocation lies outside its section");
    if (!find_symbol(reader, table->sh_link, GELF_R_SYM(entry->r_info), &relocation.symbol))
        return malformed(reader, "a relocation names no symbol");
    if (table->sh_type == SHT_REL)
        relocation.addend =
            sign_extend_bytes(load_le(section->bytes.data + relocation.offset, size), size);
    VEC_PUSH(&section->relocations, relocation);
    return true;
}

static bool get_relocation(Elf_Data *data, const GElf_Shdr *table, int index, GElf_Rela *entry)
{
    if (table->sh_type == SHT_RELA)
        return gelf_getrela(data, index, entry) != NULL;
    GElf_Rel plain;
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){.r_offset = plain.r_offset, .r_info = plain.r_info};
    return true;
}

static bool read_relocations(Reader *reader)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(reader->elf, section));) {
        GElf_Shdr table;
        if (!gelf_getshdr(section, &table) ||
            (table.sh_type != SHT_REL && table.sh_type != SHT_RELA))
            continue;
        /* A linker has applied all but the dynamic ones, even if it kept them. */
        if (reader->object->linked && !(table.sh_flags & SHF_ALLOC))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data)
            return malformed(reader, "the relocations cannot be read");
        GElf_Rela entry;
        for (int i = 0; get_relocation(data, &table, i, &entry); i++)
            if (!add_relocation(reader, &table, &entry))
                return false;
    }
    return true;
}

/* libdw reads the file's own bytes, and knows no AMDGPU relocations. */
static void relocate_debug_sections(Reader *reader)
{
    const Object *object = reader->object;
    for (size_t i = 0; i < reader->section_count; i++) {
        if (reader->section_of[i] == SECTION_UNDEFINED)
            continue;
        const Section *section = &object->sections.items[reader->section_of[i]];
        Elf_Data *data = elf_getdata(elf_getscn(reader->elf, i), NULL);
        if (starts_with(section->name, ".debug_") && data && data->d_size == section->size)
            dwarf_relocate(object, section, data->d_buf);
    }
}

static bool read_code_object(Reader *reader, const GElf_Ehdr *header, const Target *target)
{
    Object *object = reader->object;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
        return diag_error_in(reader->diag, object->name, "this is R600 code, not GCN");
    object->linked = header->e_type != ET_REL;
    object->os = header->e_ident[EI_OSABI];
    if (object->os == OS_HSA)
        object->version = FIRST_CODE_OBJECT_VERSION + header->e_ident[EI_ABIVERSION];
    if (object->version > LAST_CODE_OBJECT_VERSION)
        return diag_error_in(reader->diag, object->name,
                             "code object version %u is not supported (2 to 6 are)",
                             object->version);
    if (!read_sections(reader) ||
        !object_choose_target(object, header->e_flags, target, reader->diag) ||
        !read_symbols(reader) || !read_relocations(reader))
        return false;
    if (object_section_named(object, ".debug_line")) {
        relocate_debug_sections(reader);
        dwarf_read_lines(object, reader->elf);
    }
    return true;
}

static bool read_file(Object *object, Bytes file, const Target *target, bool nested, Diag *diag);

/* A HIP program or library carries its bundle in a section. */
static bool read_host_object(Reader *reader, const Target *target, bool nested)
{
    for (Elf_Scn *section = NULL; !nested && (section = elf_nextscn(reader->elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header)
                               ? elf_strptr(reader->elf, reader->names_index, header.sh_name)
                               : NULL;
        Elf_Data *data =
            name && string_equal(name, ".hip_fatbin") ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf && is_bundle((Bytes){data->d_buf, data->d_size}))
            return read_file(reader->object, (Bytes){data->d_buf, data->d_size}, target, true,
                             reader->diag);
    }
    return diag_error_in(reader->diag, reader->object->name, "this ELF file holds no AMDGPU code");
}

static bool read_elf(Reader *reader, const Target *target, bool nested)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(reader->elf, &header))
        return malformed(reader, "its header cannot be read");
    if (elf_getshdrnum(reader->elf, &reader->section_count) != 0 || !reader->section_count ||
        elf_getshdrstrndx(reader->elf, &reader->names_index) != 0)
        return malformed(reader, "it is cut short, or has no section headers");
    if (header.e_machine != EM_AMDGPU)
        return read_host_object(reader, target, nested);
    if (reader->section_count > 2 * LIMIT_SECTIONS)
        return malformed(reader, "it has too many sections");
    reader->section_of = HEAP_NEW(uint32_t, reader->section_count);
    return read_code_object(reader, &header, target);
}

static bool read_bundle(Object *object, Bytes bundle, const Target *target, Diag *diag)
{
    uint8_t *expanded = NULL;
    Bytes code;
    bool read = bundle_select(object->name, bundle, target, &code, &expanded, diag);
    if (read && (code.size < SELFMAG || memcmp(code.data, ELFMAG, SELFMAG) != 0))
        read = diag_error_in(diag, object->name,
                             "the offload bundle holds no machine code; compile without "
                             "-fgpu-rdc and -emit-llvm");
    read = read && read_file(object, code, target, true, diag);
    free(expanded);
    return read;
}

static bool read_file(Object *object, Bytes file, const Target *target, bool nested, Diag *diag)
{
    if (is_bundle(file))
        return read_bundle(object, file, target, diag);
    char *image = HEAP_NEW(char, file.size + 1);
    memcpy(image, file.data, file.size);
    Reader reader = {.object = object, .diag = diag, .elf = elf_memory(image, file.size)};
    bool read = read_elf(&reader, target, nested);
    name_map_free(&reader.globals);
    free(reader.section_of);
    elf_end(reader.elf);
    free(image);
    return read;
}

static void set_libelf_version(void)
{
    elf_version(EV_CURRENT);
}

void libelf_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_libelf_version);
}

bool object_read(Object *object, const char *name, const void *bytes, size_t size,
                 const Target *target, Diag *diag)
{
    libelf_start();
    object->name = arena_string(&object->arena, name);
    return read_file(object, (Bytes){bytes, size}, target, false, diag);
}
