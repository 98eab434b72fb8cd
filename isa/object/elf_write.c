#include "isa/object/elf.h"

#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const Object *object;
    Elf *elf;
    Arena arena; /* libelf borrows the contents of sections until the file is written */
    Text strings;
    VEC(Elf64_Sym) symbols;
    uint32_t *symbol_indices; /* by the object's index; 0 for one that is left out */
    size_t first_global;
    bool failed;
} Writer;

/* The object's sections come first in the file, and so do their symbols. */
static uint32_t elf_index(uint32_t section)
{
    return section + 1;
}

static uint32_t add_string(Writer *writer, const char *prefix, const char *text)
{
    size_t offset = writer->strings.length;
    text_printf(&writer->strings, "%s%s", prefix, text);
    text_add_char(&writer->strings, 0);
    return (uint32_t)offset;
}

static size_t add_section(Writer *writer, Elf64_Shdr header, void *contents, size_t size,
                          Elf_Type type)
{
    Elf_Scn *section = elf_newscn(writer->elf);
    Elf_Data *data = section ? elf_newdata(section) : NULL;
    if (!data || !gelf_update_shdr(section, &header)) {
        writer->failed = true;
        return 0;
    }
    *data = (Elf_Data){.d_buf = contents,
                       .d_type = type,
                       .d_version = EV_CURRENT,
                       .d_size = size,
                       .d_align = header.sh_addralign};
    return elf_ndxscn(section);
}

static void add_symbol(Writer *writer, size_t index)
{
    const ObjectSymbol *symbol = &writer->object->symbols.items[index];
    writer->symbol_indices[index] = (uint32_t)writer->symbols.count;
    uint32_t section = symbol->section == SECTION_UNDEFINED  ? SHN_UNDEF
                       : symbol->section == SECTION_ABSOLUTE ? SHN_ABS
                       : symbol->section == SECTION_LDS      ? SHN_AMDGPU_LDS
                                                             : elf_index(symbol->section);
    VEC_PUSH(&writer->symbols, (Elf64_Sym){.st_name = add_string(writer, "", symbol->name),
                                           .st_info = ELF64_ST_INFO(symbol->binding, symbol->type),
                                           .st_other = symbol->visibility,
                                           .st_shndx = (Elf64_Section)section,
                                           .st_value = symbol->value,
                                           .st_size = symbol->size});
}

/* Its section's symbol can stand for a local one, but not in the GOT or in data that is merged. */
static bool needs_own_symbol(const Object *object, const Relocation *relocation)
{
    const ObjectSymbol *symbol = &object->symbols.items[relocation->symbol];
    return !symbol_is_in_section(symbol) || relocation_rows[relocation->type].through_got ||
           (relocation->addend && (object->sections.items[symbol->section].flags & SHF_MERGE));
}

static void list_symbols(Writer *writer)
{
    const Object *object = writer->object;
    bool *needed = ARENA_NEW(&writer->arena, bool, object->symbols.count);
    VEC_PUSH(&writer->symbols, (Elf64_Sym){0});
    FOR_EACH(section, &object->sections) {
        uint32_t index = elf_index((uint32_t)(section - object->sections.items));
        VEC_PUSH(&writer->symbols, (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION),
                                               .st_shndx = (Elf64_Section)index});
        FOR_EACH(relocation, &section->relocations)
            needed[relocation->symbol] |= needs_own_symbol(object, relocation);
    }
    for (size_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].binding == STB_LOCAL &&
            (needed[i] || !object->symbols.items[i].temporary))
            add_symbol(writer, i);
    writer->first_global = writer->symbols.count;
    for (size_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].binding != STB_LOCAL)
            add_symbol(writer, i);
}

/* As LLVM does, objects for HSA keep addends in the relocations, and others in the bytes. */
static bool uses_rela(const Writer *writer)
{
    return writer->object->os == OS_HSA;
}

static Elf64_Rela convert_relocation(const Writer *writer, const Relocation *relocation)
{
    const ObjectSymbol *symbol = &writer->object->symbols.items[relocation->symbol];
    uint32_t index = writer->symbol_indices[relocation->symbol];
    if (!uses_rela(writer) && symbol->binding == STB_LOCAL &&
        !needs_own_symbol(writer->object, relocation))
        index = 0;
    return (Elf64_Rela){
        .r_offset = relocation->offset,
        .r_info = ELF64_R_INFO(index ? index : elf_index(symbol->section), relocation->type),
        .r_addend = (int64_t)((uint64_t)relocation->addend + (index ? 0 : symbol->value))};
}

static void add_contents(Writer *writer, const Section *section)
{
    char *bytes = section->bytes.data;
    if (!uses_rela(writer) && section->relocations.count) {
        bytes = arena_copy(&writer->arena, bytes, section->bytes.length);
        FOR_EACH(relocation, &section->relocations)
            store_le(bytes + relocation->offset, relocation_rows[relocation->type].bytes,
                     (uint64_t)convert_relocation(writer, relocation).r_addend);
    }
    Elf64_Shdr header = {.sh_name = add_string(writer, "", section->name),
                         .sh_type = section->type,
                         .sh_flags = section->flags,
                         .sh_addralign = section->alignment,
                         .sh_entsize = section->entry_size};
    add_section(writer, header, bytes, section->size, ELF_T_BYTE);
}

static void add_relocations(Writer *writer, uint32_t index, size_t symbol_table)
{
    const Section *section = &writer->object->sections.items[index];
    bool rela = uses_rela(writer);
    size_t count = section->relocations.count, size = rela ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    char *entries = arena_array(&writer->arena, count, size);
    for (size_t i = 0; i < count; i++) {
        Elf64_Rela entry = convert_relocation(writer, &section->relocations.items[i]);
        memcpy(entries + i * size, &entry, size);
    }
    Elf64_Shdr header = {.sh_name = add_string(writer, rela ? ".rela" : ".rel", section->name),
                         .sh_type = rela ? SHT_RELA : SHT_REL,
                         .sh_flags = SHF_INFO_LINK,
                         .sh_link = (uint32_t)symbol_table,
                         .sh_info = elf_index(index),
                         .sh_addralign = 8,
                         .sh_entsize = size};
    add_section(writer, header, entries, count * size, rela ? ELF_T_RELA : ELF_T_REL);
}

static uint32_t header_flags(const Object *object)
{
    const Target *target = &object->target;
    if (object->version >= 4)
        return target->elf_mach | (uint32_t)target->xnack << FLAGS_XNACK_SHIFT |
               (uint32_t)target->sramecc << FLAGS_SRAMECC_SHIFT |
               (target->generic ? FLAGS_GENERIC_VERSION_1 : 0);
    return target->elf_mach |
           (target->xnack == SETTING_ANY || target->xnack == SETTING_ON ? FLAGS_XNACK_V3 : 0) |
           (target->sramecc == SETTING_ANY || target->sramecc == SETTING_ON ? FLAGS_SRAMECC_V3 : 0);
}

static bool build(Writer *writer)
{
    const Object *object = writer->object;
    Elf64_Ehdr *header = elf64_newehdr(writer->elf);
    if (!header)
        return false;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_ident[EI_OSABI] = object->os;
    header->e_ident[EI_ABIVERSION] =
        (uint8_t)(object->version ? object->version - FIRST_CODE_OBJECT_VERSION : 0);
    header->e_type = ET_REL;
    header->e_machine = EM_AMDGPU;
    header->e_version = EV_CURRENT;
    header->e_flags = header_flags(object);

    add_string(writer, "", "");
    list_symbols(writer);
    size_t relocated = 0;
    FOR_EACH(section, &object->sections) {
        add_contents(writer, section);
        relocated += section->relocations.count != 0;
    }
    size_t string_table = elf_index((uint32_t)object->sections.count) + 1 + relocated;
    Elf64_Shdr symbols = {.sh_name = add_string(writer, "", ".symtab"),
                          .sh_type = SHT_SYMTAB,
                          .sh_link = (uint32_t)string_table,
                          .sh_info = (uint32_t)writer->first_global,
                          .sh_addralign = 8,
                          .sh_entsize = sizeof(Elf64_Sym)};
    size_t symbol_table = add_section(writer, symbols, writer->symbols.items,
                                      writer->symbols.count * sizeof(Elf64_Sym), ELF_T_SYM);
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (object->sections.items[i].relocations.count)
            add_relocations(writer, i, symbol_table);
    Elf64_Shdr strings = {
        .sh_name = add_string(writer, "", ".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
    add_section(writer, strings, writer->strings.data, writer->strings.length, ELF_T_BYTE);
    header->e_shstrndx = (Elf64_Half)string_table;
    return !writer->failed;
}

static bool append_file(int descriptor, size_t size, Text *file)
{
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    text_add_bytes(file, bytes, size);
    munmap(bytes, size);
    return true;
}

/* libelf writes only to a file descriptor. */
bool object_write(const Object *object, Text *file, Diag *diag)
{
    libelf_start();
    int descriptor = memfd_create("code-object", MFD_CLOEXEC);
    if (descriptor < 0)
        return diag_error_in(diag, object->name, "cannot make the code object: out of files");
    Writer writer = {.object = object, .elf = elf_begin(descriptor, ELF_C_WRITE, NULL)};
    writer.symbol_indices = ARENA_NEW(&writer.arena, uint32_t, object->symbols.count);
    int64_t size = build(&writer) ? elf_update(writer.elf, ELF_C_WRITE) : -1;
    bool written =
        (size > 0 && append_file(descriptor, (size_t)size, file)) ||
        diag_error_in(diag, object->name, "cannot make the code object: %s", elf_errmsg(-1));
    elf_end(writer.elf);
    close(descriptor);
    VEC_FREE(&writer.symbols);
    text_free(&writer.strings);
    arena_free(&writer.arena);
    return written;
}
