/* Descriptors and notes, as the directives that make them. */
#include "isa/asm/listing.h"
#include "isa/object/descriptor.h"
#include "isa/object/elf.h"
#include "isa/object/metadata.h"

#include <inttypes.h>
#include <string.h>

static void copy_fields(FieldTable table, const Target *target, const uint8_t *from, uint8_t *to)
{
    for (const NamedField *field = table.items; field < table.items + table.count; field++)
        if (target_has_field(target, field))
            field_set(to, field->bits, field_get(from, field->bits));
}

/* The descriptor keeps only a rounded total, so any reservations that add up to it will do. */
static bool add_sgpr_count(const Target *target, uint64_t total, Text *out)
{
    unsigned reserved = reserved_sgprs(target, true, true, reserves_xnack_mask(target));
    uint64_t next_free = MIN_OF(total - reserved, target_sgprs(target));
    if (target_has(target, FEATURE_SGPR_INIT_BUG) && total != SGPRS_WITH_INIT_BUG)
        return false;
    if (target_has(target, FEATURE_ALL_SGPRS))
        next_free = total;
    else if (align_up(next_free + reserved, SGPR_BLOCK) != total ||
             (!target_has(target, FEATURE_RESERVED_SGPRS_APART) && total > target_sgprs(target)))
        return false;
    text_printf(out, "\t\t.amdhsa_next_free_sgpr %" PRIu64 "\n", next_free);
    return true;
}

static bool is_plain_descriptor(const Target *target, const uint8_t *bytes)
{
    uint8_t rebuilt[KD_BYTES] = {0};
    copy_fields(kd_fields, target, bytes, rebuilt);
    memcpy(rebuilt + KD_ENTRY, bytes + KD_ENTRY, 8);
    field_set(rebuilt, FIELD_VGPR_BLOCKS, field_get(bytes, FIELD_VGPR_BLOCKS));
    if (!target_has(target, FEATURE_ALL_SGPRS))
        field_set(rebuilt, FIELD_SGPR_BLOCKS, field_get(bytes, FIELD_SGPR_BLOCKS));
    Descriptor descriptor = descriptor_from_kd(target, bytes);
    if (target_has(target, FEATURE_UNIFIED_VGPRS))
        field_set(rebuilt, FIELD_ACCUM_OFFSET, descriptor.vgpr_count / ACCUM_OFFSET_UNIT - 1);
    return memcmp(rebuilt, bytes, KD_BYTES) == 0 &&
           allocated_vector_registers(target, bytes) <= MAX_VGPRS + target_agprs(target) &&
           descriptor.user_sgpr_count >=
               user_sgpr_registers(descriptor.user_sgprs) + descriptor.preload_count;
}

/* The kernel whose address the descriptor holds, if the descriptor is named after it. */
static const char *kernel_of(Listing *listing, const ObjectSymbol *symbol, const Relocation *entry)
{
    const Object *object = listing->object;
    if (!entry || entry->offset != symbol->value + KD_ENTRY || entry->type != RELOC_REL64 ||
        entry->symbol == NO_SYMBOL)
        return NULL;
    const ObjectSymbol *base = &object->symbols.items[entry->symbol];
    size_t length = strlen(symbol->name) - strlen(".kd");
    uint64_t value = base->value + (uint64_t)entry->addend - KD_ENTRY;
    FOR_EACH(kernel, &object->symbols)
        if (kernel->section == base->section && kernel->value == value &&
            strncmp(kernel->name, symbol->name, length) == 0 && !kernel->name[length])
            return kernel->name;
    return NULL;
}

uint64_t listing_descriptor(Listing *listing, const ObjectSymbol *symbol, const Relocation *next)
{
    const Target *target = &listing->object->target;
    const uint8_t *bytes = object_symbol_bytes(listing->object, symbol, KD_BYTES);
    const char *kernel =
        bytes && ends_with(symbol->name, ".kd") ? kernel_of(listing, symbol, next) : NULL;
    if (!kernel || !is_plain_descriptor(target, bytes))
        return 0;
    Text *out = listing->out;
    size_t start = out->length;
    text_add(out, "\t.amdhsa_kernel ");
    listing_add_name(kernel, out);
    Descriptor descriptor = descriptor_from_kd(target, bytes);
    text_printf(out, "\n\t\t.amdhsa_next_free_vgpr %u\n",
                allocated_vector_registers(target, bytes));
    if (target_has(target, FEATURE_UNIFIED_VGPRS))
        text_printf(out, "\t\t.amdhsa_accum_offset %u\n", descriptor.vgpr_count);
    if (!add_sgpr_count(target, descriptor.sgpr_count, out)) {
        text_truncate(out, start);
        return 0;
    }
    for (const NamedField *field = kd_fields.items; field < kd_fields.items + kd_fields.count;
         field++)
        if (target_has_field(target, field) &&
            (field_get(bytes, field->bits) != field->initial || field->needs == FEATURE_WAVE32))
            text_printf(out, "\t\t.amdhsa_%s %" PRIu64 "\n", field->name,
                        field_get(bytes, field->bits));
    text_add(out, "\t.end_amdhsa_kernel\n");
    return KD_BYTES;
}

uint64_t listing_code_header(Listing *listing, const ObjectSymbol *symbol)
{
    const uint8_t *bytes = object_symbol_bytes(listing->object, symbol, CODE_BYTES);
    uint8_t rebuilt[CODE_BYTES] = {0};
    if (bytes)
        copy_fields(code_fields, &listing->object->target, bytes, rebuilt);
    if (!bytes || memcmp(rebuilt, bytes, CODE_BYTES) != 0)
        return 0;
    uint8_t defaults[CODE_BYTES] = {0};
    descriptor_set_defaults(&listing->object->target, true, defaults);
    bool has_sizes = target_has(&listing->object->target, FEATURE_WAVE32);
    text_add(listing->out, "\t.amd_kernel_code_t\n");
    for (size_t i = 0; i < code_fields.count; i++) {
        const NamedField *field = &code_fields.items[i];
        uint64_t value = field_get(bytes, field->bits);
        if (value != field_get(defaults, field->bits) ||
            starts_with(field->name, "amd_machine_version") ||
            (has_sizes && strstr(field->name, "wavefront_size")))
            text_printf(listing->out, "\t\t%s = %" PRIu64 "\n", field->name, value);
    }
    text_add(listing->out, "\t.end_amd_kernel_code_t\n");
    return CODE_BYTES;
}

void listing_prologue(Listing *listing)
{
    const Object *object = listing->object;
    const char *os = object->os == OS_HSA    ? "amd-amdhsa"
                     : object->os == OS_PAL  ? "amd-amdpal"
                     : object->os == OS_MESA ? "mesa-mesa3d"
                                             : "unknown-unknown";
    char id[TARGET_ID_SIZE];
    text_printf(listing->out, "\t.amdgcn_target \"amdgcn-%s--%s\"\n", os,
                target_id(&object->target, id));
    if (object->version)
        text_printf(listing->out, "\t.amdhsa_code_object_version %u\n", object->version);
}

static void add_metadata(Text *out, json_t *metadata, const char *directive)
{
    if (json_is_object(metadata)) {
        text_printf(out, "\n\t.%s\n", directive);
        metadata_to_yaml(metadata, out);
        text_printf(out, "\t.end_%s\n", directive);
    } else {
        text_add(out, "\n; The metadata is malformed, and is left out.\n");
    }
    json_decref(metadata);
}

static void add_words(Text *out, const char *directive, Bytes words, size_t count)
{
    text_printf(out, "\t%s", directive);
    for (size_t i = 0; i < count; i++)
        text_printf(out, "%s%#" PRIx64, i ? ", " : " ", load_le(words.data + 4 * i, 4));
    text_add_char(out, '\n');
}

static void add_note(const Object *object, const Note *note, Text *out)
{
    Bytes contents = note->contents;
    if (note_is(note, "AMDGPU", NOTE_METADATA)) {
        add_metadata(out, metadata_from_msgpack(contents),
                     object->os == OS_PAL ? "amdgpu_pal_metadata" : "amdgpu_metadata");
    } else if (note_is(note, "AMD", NOTE_YAML_METADATA)) {
        contents.size = strnlen((const char *)contents.data, contents.size);
        add_metadata(out, metadata_from_yaml(contents, &(YamlError){0}), "amd_amdgpu_hsa_metadata");
    } else if (note_is(note, "AMD", NOTE_PAL_REGISTERS)) {
        add_words(out, ".amd_amdgpu_pal_metadata", contents, contents.size / 8 * 2);
    } else if (note_is(note, "AMD", NOTE_CODE_OBJECT_VERSION) && contents.size == 8) {
        add_words(out, ".hsa_code_object_version", contents, 2);
    } else if (note_is(note, "AMD", NOTE_ISA_VERSION)) {
        text_add(out, "\t.hsa_code_object_isa\n");
    } else if (note_is(note, "AMD", NOTE_ISA_NAME)) {
        text_add(out, "\t.amd_amdgpu_isa ");
        listing_add_string(contents, out);
        text_add_char(out, '\n');
    }
}

void listing_notes(Listing *listing)
{
    FOR_EACH(section, &listing->object->sections) {
        Note note;
        for (size_t offset = 0; note_next(section, &offset, &note);)
            add_note(listing->object, &note, listing->out);
    }
}
