#include "core/limits.h"
#include "isa/object/loader.h"

#include <string.h>

enum { GOT_SLOT_BYTES = 8 };

static int compare_segments(const void *left, const void *right)
{
    const Segment *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static bool add_segments(Loader *loader)
{
    Program *program = loader->program;
    FOR_EACH(section, &loader->object->sections) {
        if (section_is_loaded(section) && section->size)
            VEC_PUSH_IN(loader->arena, &program->segments,
                        (Segment){.name = section->name,
                                  .address = program->base + section->address,
                                  .size = section->size,
                                  .bytes = (const uint8_t *)section->bytes.data,
                                  .writable = section->flags & SHF_WRITE,
                                  .executable = section_is_code(section)});
    }
    if (program->segments.count)
        qsort(program->segments.items, program->segments.count, sizeof(Segment), compare_segments);
    for (size_t i = 1; i < program->segments.count; i++) {
        const Segment *before = &program->segments.items[i - 1];
        if (before->address + before->size > before[1].address)
            return diag_error_in(loader->diag, program->name, "sections %s and %s overlap",
                                 before->name, before[1].name);
    }
    return true;
}

uint64_t address_after_segments(const Program *program)
{
    if (!program->segments.count)
        return program->base;
    const Segment *last = &VEC_LAST(&program->segments);
    return align_up(last->address + last->size, LIMIT_ALIGNMENT) + LIMIT_ALIGNMENT;
}

static void add_got(Loader *loader)
{
    Program *program = loader->program;
    if (!program->segments.count)
        return;
    uint64_t start = address_after_segments(program);
    uint64_t size = 0;
    FOR_EACH(section, &loader->object->sections) {
        FOR_EACH(relocation, &section->relocations) {
            if (relocation_rows[relocation->type].through_got && relocation->symbol != NO_SYMBOL &&
                !loader->got_slots[relocation->symbol]) {
                loader->got_slots[relocation->symbol] = start + size;
                size += GOT_SLOT_BYTES;
            }
        }
    }
    if (!size)
        return;
    loader->got = ARENA_NEW(loader->arena, uint8_t, size);
    loader->got_address = start;
    VEC_PUSH_IN(loader->arena, &program->segments,
                (Segment){.name = ".got", .address = start, .size = size, .bytes = loader->got});
}

/* Mesa's driver fills in the first half of the scratch descriptor through these two symbols. */
static bool driver_symbol(const char *name, uint64_t *value)
{
    const uint64_t swizzle_enable = UINT64_C(1) << 31;
    if (string_equal(name, "SCRATCH_RSRC_DWORD0"))
        *value = (uint32_t)ADDRESS_SCRATCH;
    else if (string_equal(name, "SCRATCH_RSRC_DWORD1"))
        *value = ADDRESS_SCRATCH >> 32 | swizzle_enable;
    else
        return false;
    return true;
}

static bool place_symbols(Loader *loader)
{
    const Object *object = loader->object;
    uint64_t next_undefined = ADDRESS_UNDEFINED;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        uint64_t *address = &loader->symbol_addresses[i];
        if (symbol_is_in_section(symbol)) {
            *address = loader->program->base + object->sections.items[symbol->section].address +
                       symbol->value;
        } else if (symbol->section == SECTION_ABSOLUTE) {
            *address = symbol->value;
        } else if (symbol->section == SECTION_UNDEFINED && symbol->binding != STB_WEAK &&
                   !driver_symbol(symbol->name, address)) {
            *address = next_undefined;
            next_undefined += UNDEFINED_SYMBOL_SPAN;
        }
    }
    return next_undefined <= ADDRESS_UNDEFINED + UNDEFINED_SYMBOLS * UNDEFINED_SYMBOL_SPAN ||
           diag_error_in(loader->diag, object->name, "there are too many undefined symbols");
}

static uint64_t relocated_value(Loader *loader, const Relocation *relocation, uint64_t place)
{
    const RelocationRow *row = &relocation_rows[relocation->type];
    uint64_t value = relocation->type == RELOC_RELATIVE64 ? loader->program->base : 0;
    if (relocation->symbol != NO_SYMBOL && relocation->type != RELOC_RELATIVE64) {
        value = loader->symbol_addresses[relocation->symbol];
        if (row->through_got) {
            uint64_t slot = loader->got_slots[relocation->symbol];
            store_le(loader->got + (slot - loader->got_address), GOT_SLOT_BYTES, value);
            value = slot;
        }
    }
    value += (uint64_t)relocation->addend - (row->relative ? place : 0);
    if (relocation->type == RELOC_REL16) {
        int64_t dwords = (int64_t)(value - 4) / 4;
        /* A branch that cannot reach its symbol leaves the code as far as it can, to fault. */
        return (uint64_t)(dwords == (int16_t)dwords ? dwords : INT16_MIN);
    }
    return row->high ? value >> 32 : value;
}

static void relocate(Loader *loader)
{
    FOR_EACH(section, &loader->object->sections) {
        if (!section_is_loaded(section))
            continue;
        FOR_EACH(relocation, &section->relocations) {
            uint64_t place = loader->program->base + section->address + relocation->offset;
            store_le(section->bytes.data + relocation->offset,
                     relocation_rows[relocation->type].bytes,
                     relocated_value(loader, relocation, place));
        }
    }
}

/* False for what is no place in the program: constants, files, labels in debug information. */
static bool classify(const Object *object, const ObjectSymbol *symbol, uint64_t address,
                     SymbolKind *kind)
{
    if (!*symbol->name || strchr(symbol->name, NUMBERED_LABEL_MARK) ||
        symbol->type == STT_SECTION || symbol->section == SECTION_ABSOLUTE)
        return false;
    if (!symbol_is_in_section(symbol)) {
        *kind = symbol->section == SECTION_LDS ? SYMBOL_LDS : SYMBOL_UNDEFINED;
        return *kind == SYMBOL_LDS || address >= ADDRESS_UNDEFINED;
    }
    const Section *section = &object->sections.items[symbol->section];
    if (symbol->type == STT_FUNC || symbol->type == STT_AMDGPU_HSA_KERNEL)
        *kind = SYMBOL_FUNCTION;
    else if (symbol->type == STT_OBJECT || (!section_is_code(section) && !symbol->temporary))
        *kind = SYMBOL_DATA;
    else
        *kind = SYMBOL_LABEL;
    return section_is_loaded(section) && symbol->value <= section->size &&
           symbol->size <= section->size - symbol->value;
}

static int compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void list_symbols(Loader *loader)
{
    Program *program = loader->program;
    const Object *object = loader->object;
    program->symbols.count = 0;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const ObjectSymbol *from = &object->symbols.items[i];
        Symbol symbol = {
            .name = from->name, .address = loader->symbol_addresses[i], .size = from->size};
        if (classify(object, from, symbol.address, &symbol.kind))
            VEC_PUSH_IN(loader->arena, &program->symbols, symbol);
    }
    if (program->symbols.count)
        qsort(program->symbols.items, program->symbols.count, sizeof(Symbol), compare_symbols);
    FOR_EACH(symbol, &program->symbols)
        name_map_put(&program->detail->symbols, symbol->name, strlen(symbol->name), symbol);
}

bool link_image(Loader *loader)
{
    size_t count = loader->object->symbols.count;
    loader->symbol_addresses = ARENA_NEW(loader->arena, uint64_t, count);
    loader->got_slots = ARENA_NEW(loader->arena, uint64_t, count);
    if (!add_segments(loader))
        return false;
    reserve_function_arrays(loader);
    if (!place_symbols(loader))
        return false;
    add_got(loader);
    relocate(loader);
    fill_function_arrays(loader);
    list_symbols(loader);
    return true;
}

/* Unsized arrays come last, where the launch's dynamic LDS begins. */
static bool place_lds_symbols(Loader *loader, bool sized, uint64_t *end)
{
    const Object *object = loader->object;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        if (symbol->section != SECTION_LDS || (symbol->size != 0) != sized)
            continue;
        if (symbol->size > LIMIT_LDS_BYTES || symbol->value > LIMIT_LDS_BYTES || *end > INT32_MAX)
            return diag_error_in(loader->diag, object->name, "%s does not fit in the LDS",
                                 symbol->name);
        loader->symbol_addresses[i] = align_up(*end, MAX_OF(symbol->value, 1));
        *end = loader->symbol_addresses[i] + symbol->size;
    }
    return true;
}

bool link_lds(Loader *loader)
{
    Program *program = loader->program;
    bool any = false;
    FOR_EACH(symbol, &loader->object->symbols)
        any |= symbol->section == SECTION_LDS;
    if (!any)
        return true;
    uint64_t end = 0;
    FOR_EACH(kernel, &program->kernels)
        if (kernel->abi != ABI_LISTING)
            end = MAX_OF(end, kernel->descriptor.lds_bytes);
    if (!place_lds_symbols(loader, true, &end) || !place_lds_symbols(loader, false, &end))
        return false;
    FOR_EACH(kernel, &program->kernels)
        kernel->descriptor.lds_bytes = MAX_OF(kernel->descriptor.lds_bytes, (uint32_t)end);
    relocate(loader);
    list_symbols(loader);
    return true;
}
