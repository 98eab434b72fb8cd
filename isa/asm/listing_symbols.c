#include "isa/asm/listing.h"
#include "isa/effects.h"
#include "isa/object/descriptor.h"
#include "isa/object/wave_size.h"

#include <inttypes.h>
#include <string.h>

bool listing_shows(const Section *section)
{
    return section_is_loaded(section) || string_equal(section->name, ".AMDGPU.config");
}

static bool has_place(const Object *object, const ObjectSymbol *symbol)
{
    return symbol_is_in_section(symbol) &&
           listing_shows(&object->sections.items[symbol->section]) &&
           symbol->value <= object->sections.items[symbol->section].size;
}

static uint32_t label_at(Listing *listing, uint32_t section, uint64_t offset)
{
    Object *object = listing->object;
    IntValue *slot = int_map_find(&listing->labels, place_key(section, offset));
    if (slot)
        return (uint32_t)slot->number;
    uint64_t address = object->sections.items[section].address + offset;
    VEC_PUSH(&object->symbols,
             (ObjectSymbol){.name = arena_printf(&object->arena, ".L_%" PRIx64, address),
                            .section = section,
                            .value = offset,
                            .temporary = true});
    int_map_at(&listing->labels, place_key(section, offset))->number = object->symbols.count - 1;
    return (uint32_t)object->symbols.count - 1;
}

/* A linked file may hold several local symbols of one name. */
static void name_symbols(Listing *listing)
{
    Object *object = listing->object;
    NameMap names = {0};
    for (int locals = 0; locals < 2; locals++) {
        FOR_EACH(symbol, &object->symbols) {
            size_t index = (size_t)(symbol - object->symbols.items);
            if ((symbol->binding == STB_LOCAL) != locals || symbol->type == STT_SECTION)
                continue;
            if (!*symbol->name || name_map_get(&names, symbol->name, strlen(symbol->name)))
                symbol->name = arena_printf(&object->arena, "%s.%zu", symbol->name, index);
            name_map_put(&names, symbol->name, strlen(symbol->name), symbol);
            if (has_place(object, symbol))
                int_map_at(&listing->labels, place_key(symbol->section, symbol->value))->number =
                    index;
        }
    }
    name_map_free(&names);
}

/* The section that holds an address of a linked image, or that ends there. */
static uint32_t label_at_address(Listing *listing, uint64_t address)
{
    const Object *object = listing->object;
    uint32_t section = object_section_at(object, address);
    if (section == SECTION_UNDEFINED)
        section = object_section_at(object, address - 1);
    if (section == SECTION_UNDEFINED)
        return NO_SYMBOL;
    return label_at(listing, section, address - object->sections.items[section].address);
}

static void relabel(Listing *listing, Relocation *relocation)
{
    const Object *object = listing->object;
    if (relocation->type == RELOC_RELATIVE64) {
        relocation->symbol = label_at_address(listing, (uint64_t)relocation->addend);
        relocation->type = RELOC_ABS64;
        relocation->addend = relocation->symbol == NO_SYMBOL ? relocation->addend : 0;
        return;
    }
    if (relocation->symbol == NO_SYMBOL)
        return;
    const ObjectSymbol *symbol = &object->symbols.items[relocation->symbol];
    if (symbol->type == STT_SECTION && has_place(object, symbol))
        relocation->symbol = label_at(listing, symbol->section, 0);
}

static bool adds_literal(const Inst *inst, Opcode op, unsigned reg)
{
    return inst->op == op && inst->src[0].code == reg && inst->src[1].code == CODE_LITERAL;
}

/*
 * Compilers form an address with s_getpc_b64, s_add_u32 and s_addc_u32. A linker leaves only the
 * distance, which no longer holds once the sections are placed anew.
 */
static void recover_distance(Listing *listing, uint32_t index, uint64_t offset, const Inst *getpc)
{
    enum { LITERAL_OFFSET = 4 };
    const Target *target = &listing->object->target;
    Section *section = &listing->object->sections.items[index];
    const uint8_t *bytes = (const uint8_t *)section->bytes.data;
    uint64_t base = offset + getpc->size;
    Inst low, high;
    if (!isa_decode(target, bytes + base, section->size - base, &low) ||
        !adds_literal(&low, OP_s_add_u32, getpc->dst[0].code) ||
        !isa_decode(target, bytes + base + low.size, section->size - base - low.size, &high) ||
        !adds_literal(&high, OP_s_addc_u32, getpc->dst[0].code + 1u))
        return;
    uint64_t address = section->address + base + ((uint64_t)high.literal << 32 | low.literal);
    if (address - section->address <= section->size)
        return;
    uint32_t label = label_at_address(listing, address);
    if (label == NO_SYMBOL)
        return;
    VEC_PUSH(&section->relocations,
             (Relocation){base + LITERAL_OFFSET, RELOC_REL32_LO, label, LITERAL_OFFSET});
    VEC_PUSH(&section->relocations, (Relocation){base + low.size + LITERAL_OFFSET, RELOC_REL32_HI,
                                                 label, low.size + LITERAL_OFFSET});
}

static bool branch_target(const Section *section, uint64_t offset, const Inst *inst,
                          uint64_t *target)
{
    if (isa_row(inst)->immediate != IMM_BRANCH)
        return false;
    *target = isa_branch_target(inst, offset);
    return *target <= section->size;
}

static bool starts_code_header(const Listing *listing, uint32_t section, uint64_t offset)
{
    const IntValue *label = int_map_find(&listing->labels, place_key(section, offset));
    return label && listing->object->symbols.items[label->number].type == STT_AMDGPU_HSA_KERNEL;
}

static void scan_code(Listing *listing, uint32_t index)
{
    const Section *section = &listing->object->sections.items[index];
    const uint8_t *bytes = (const uint8_t *)section->bytes.data;
    for (uint64_t offset = 0, target; offset < section->size;) {
        Inst inst;
        if (starts_code_header(listing, index, offset)) {
            offset += CODE_BYTES;
        } else if (!isa_decode(object_target_at(listing->object, index, offset), bytes + offset,
                               section->size - offset, &inst)) {
            offset += 4;
        } else {
            if (branch_target(section, offset, &inst, &target))
                label_at(listing, index, target);
            if (inst.op == OP_s_getpc_b64 && listing->object->linked)
                recover_distance(listing, index, offset, &inst);
            offset += inst.size;
        }
    }
}

const ObjectSymbol *listing_branch_label(const Listing *listing, uint32_t section, uint64_t offset,
                                         const Inst *inst)
{
    uint64_t target;
    if (!branch_target(&listing->object->sections.items[section], offset, inst, &target))
        return NULL;
    const IntValue *label = int_map_find(&listing->labels, place_key(section, target));
    return label ? &listing->object->symbols.items[label->number] : NULL;
}

static void recover_entry(Listing *listing, size_t symbol_index)
{
    ObjectSymbol symbol = listing->object->symbols.items[symbol_index];
    if (!has_place(listing->object, &symbol) || !ends_with(symbol.name, ".kd"))
        return;
    Section *section = &listing->object->sections.items[symbol.section];
    if (symbol.value + KD_BYTES > section->bytes.length)
        return;
    char *field = section->bytes.data + symbol.value + KD_ENTRY;
    uint32_t entry = label_at_address(listing, section->address + symbol.value + load_le(field, 8));
    if (entry != NO_SYMBOL)
        VEC_PUSH(&section->relocations,
                 (Relocation){symbol.value + KD_ENTRY, RELOC_REL64, entry, KD_ENTRY});
}

static int compare_relocations(const void *left, const void *right)
{
    const Relocation *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static int compare_places(const void *left, const void *right, void *object)
{
    uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const ObjectSymbol *symbols = ((const Object *)object)->symbols.items;
    uint64_t a = place_key(symbols[i].section, symbols[i].value);
    uint64_t b = place_key(symbols[j].section, symbols[j].value);
    return a != b ? (a > b) - (a < b) : (i > j) - (i < j);
}

void listing_symbolize(Listing *listing)
{
    Object *object = listing->object;
    name_symbols(listing);
    for (size_t i = 0, count = object->symbols.count; object->linked && i < count; i++)
        recover_entry(listing, i);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        Section *section = &object->sections.items[i];
        if (!listing_shows(section))
            continue;
        FOR_EACH(relocation, &section->relocations)
            relabel(listing, relocation);
        if (section_is_code(section))
            scan_code(listing, i);
        if (section->relocations.count)
            qsort(section->relocations.items, section->relocations.count, sizeof(Relocation),
                  compare_relocations);
    }
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (has_place(object, &object->symbols.items[i]) &&
            object->symbols.items[i].type != STT_SECTION)
            VEC_PUSH(&listing->ordered, i);
    if (listing->ordered.count)
        qsort_r(listing->ordered.items, listing->ordered.count, sizeof(uint32_t), compare_places,
                object);
}
