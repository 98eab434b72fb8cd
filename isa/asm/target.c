/* What a file says of its chip and its OS, and the metadata that it hands to the runtime. */
#include "isa/asm/assembler.h"
#include "isa/object/elf.h"
#include "isa/object/metadata.h"
#include "isa/object/target_id.h"
#include "isa/run_line.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_CODE_OBJECT_VERSION = 5, GENERIC_CODE_OBJECT_VERSION = 6 };

static bool adopt_target(Assembler *as, const Target *target, Loc loc)
{
    Target *current = &as->object->target;
    as->object->listing.states_chip = true;
    as->names_its_chip = !as->options->target || current->elf_mach == target->elf_mach;
    if (as->options->target) {
        /* The option names the chip, and the file may still say how it is set up. */
        if (current->xnack == SETTING_ANY && target->xnack > SETTING_ANY)
            current->xnack = target->xnack;
        if (current->sramecc == SETTING_ANY && target->sramecc > SETTING_ANY)
            current->sramecc = target->sramecc;
        return true;
    }
    if (as->has_instructions && current->elf_mach != target->elf_mach)
        return diag_error(as->diag, loc, "the instructions before this were assembled for %s",
                          current->name);
    *current = *target;
    if (!as->has_instructions)
        predefine_symbols(as);
    return true;
}

static void add_note(Assembler *as, const char *owner, uint32_t type, const void *bytes,
                     size_t size)
{
    uint32_t index = section_named(as, ".note");
    Section *section = &as->object->sections.items[index];
    section->type = SHT_NOTE;
    section->alignment = 4;
    note_append(&section->bytes, owner, type, (Bytes){bytes, size});
    section->size = section->bytes.length;
}

static bool handle_target(Assembler *as, Cursor *cursor, int as_note)
{
    cursor_peek(cursor);
    Loc loc = asm_loc(as, cursor->at);
    const char *id = take_arena_string(&as->arena, cursor);
    Target target;
    if (!id)
        return false;
    if (!target_parse_with_triple(id, &target, loc, as->diag) || !adopt_target(as, &target, loc)) {
        as->stopped = true;
        return false;
    }
    as->object->os = strstr(id, "-amdhsa-")   ? OS_HSA
                     : strstr(id, "-amdpal-") ? OS_PAL
                     : strstr(id, "-mesa3d-") ? OS_MESA
                                              : as->object->os;
    if (as_note || as->object->os != OS_HSA)
        as->dialect = DIALECT_V2;
    if (as_note)
        add_note(as, "AMD", NOTE_ISA_NAME, id, strlen(id));
    return true;
}

static bool take_numbers(Assembler *as, Cursor *cursor, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((i && !cursor_expect(cursor, ',')) ||
            !asm_parse_bounded(as, cursor, "the number", UINT32_MAX, &numbers[i]))
            return false;
    return true;
}

/* [MAJOR, MINOR, STEPPING, "AMD", "AMDGPU"] */
static bool handle_old_isa(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    const Target *target = &as->object->target;
    uint64_t version[3] = {target->major, target->minor, target->stepping};
    const char *at = cursor_peek(cursor) ? cursor->at : NULL;
    if (at) {
        if (!take_numbers(as, cursor, version, COUNT_OF(version)))
            return false;
        Target named;
        if (!target_of_v2_version((unsigned)version[0], (unsigned)version[1], (unsigned)version[2],
                                  &named))
            return cursor_fail(cursor, at, "no supported chip has this version");
        /* LLVM takes the settings from its options, whatever the version implies. */
        if (!adopt_target(as, target_by_mach(named.elf_mach), asm_loc(as, at)))
            return false;
        cursor->at = cursor->end;
    }
    as->dialect = DIALECT_V2;
    static const char names[] = "AMD\0AMDGPU";
    Text note = {0};
    text_add_le(&note, 2, sizeof "AMD");
    text_add_le(&note, 2, sizeof "AMDGPU");
    for (size_t i = 0; i < COUNT_OF(version); i++)
        text_add_le(&note, 4, version[i]);
    text_add_bytes(&note, names, sizeof names);
    add_note(as, "AMD", NOTE_ISA_VERSION, note.data, note.length);
    text_free(&note);
    return true;
}

static bool handle_old_version(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    uint64_t version[2];
    if (!take_numbers(as, cursor, version, COUNT_OF(version)))
        return false;
    uint8_t note[8];
    store_le(note, sizeof note, version[0] | version[1] << 32);
    add_note(as, "AMD", NOTE_CODE_OBJECT_VERSION, note, sizeof note);
    as->object->os = OS_HSA;
    as->object->version = FIRST_CODE_OBJECT_VERSION;
    as->dialect = DIALECT_V2;
    return true;
}

static bool handle_version(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    cursor_peek(cursor);
    const char *at = cursor->at;
    int64_t version;
    if (!asm_parse_constant(as, cursor, &version))
        return false;
    if (version < FIRST_CODE_OBJECT_VERSION || version > LAST_CODE_OBJECT_VERSION)
        return cursor_fail(cursor, at, "only code object versions 2 to 6 are supported");
    as->object->os = as->object->os ? as->object->os : OS_HSA;
    as->object->version = (unsigned)version;
    as->dialect = version == FIRST_CODE_OBJECT_VERSION ? DIALECT_V2 : DIALECT_V3;
    return true;
}

typedef enum { METADATA_HSA, METADATA_V2, METADATA_PAL } MetadataKind;

static void add_metadata(Assembler *as, MetadataKind kind, json_t *metadata, const Text *yaml)
{
    if (kind == METADATA_V2) {
        add_note(as, "AMD", NOTE_YAML_METADATA, text_string(yaml), yaml->length);
        as->metadata_version = FIRST_CODE_OBJECT_VERSION;
    } else {
        Text packed = {0};
        metadata_to_msgpack(metadata, &packed);
        add_note(as, "AMDGPU", NOTE_METADATA, packed.data, packed.length);
        text_free(&packed);
    }
    /* Versions 1.0, 1.1 and 1.2 of the metadata came with code objects v3, v4 and v5. */
    const json_t *minor = json_array_get(json_object_get(metadata, "amdhsa.version"), 1);
    if (minor)
        as->metadata_version = 3 + (unsigned)MIN_OF((uint64_t)json_integer_value(minor), 2);
    as->object->os = as->object->os ? as->object->os : kind == METADATA_PAL ? OS_PAL : OS_HSA;
}

/* YAML forbids the tabs that an assembly file is usually indented with. */
static void add_yaml_line(Text *yaml, const char *line)
{
    enum { TAB_STOP = 8 };
    size_t indent = 0;
    for (; *line == ' ' || *line == '\t'; line++)
        indent = *line == ' ' ? indent + 1 : align_up(indent + 1, TAB_STOP);
    bool marks_document = starts_with(line, "---") || starts_with(line, "...");
    text_add_repeated(yaml, ' ', marks_document ? 0 : indent);
    text_printf(yaml, "%s\n", line);
}

static bool handle_metadata(Assembler *as, Cursor *cursor, int kind)
{
    static const char *const ends[] = {".end_amdgpu_metadata", ".end_amd_amdgpu_hsa_metadata",
                                       ".end_amdgpu_pal_metadata"};
    Loc start = asm_loc(as, NULL);
    size_t errors = as->diag->errors;
    asm_expect_end(cursor);
    asm_report(as, cursor);
    Text yaml = {0};
    VEC(Loc) locs = {0};
    while (asm_block_next(as, ends[kind], start, cursor)) {
        add_yaml_line(&yaml, as->line.text);
        VEC_PUSH(&locs, asm_loc(as, NULL));
    }
    YamlError error = {0};
    json_t *metadata =
        metadata_from_yaml((Bytes){(const uint8_t *)text_string(&yaml), yaml.length}, &error);
    if (metadata)
        add_metadata(as, (MetadataKind)kind, metadata, &yaml);
    else if (as->diag->errors == errors)
        diag_error(as->diag, error.line < locs.count ? locs.items[error.line] : start,
                   "bad metadata: %s", error.message);
    json_decref(metadata);
    VEC_FREE(&locs);
    text_free(&yaml);
    return as->diag->errors == errors;
}

/* REGISTER, VALUE, ... */
static bool handle_pal_registers(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    Text pairs = {0};
    uint64_t pair[2];
    while (cursor_peek(cursor) && take_numbers(as, cursor, pair, COUNT_OF(pair))) {
        text_add_le(&pairs, 8, pair[0] | pair[1] << 32);
        cursor_accept(cursor, ',');
    }
    add_note(as, "AMD", NOTE_PAL_REGISTERS, text_string(&pairs), pairs.length);
    text_free(&pairs);
    as->object->os = OS_PAL;
    return !cursor->error_at;
}

/* A directive of v2 settles it from the first line, unless a condition may skip that directive. */
static Dialect first_dialect(LineList lines)
{
    size_t conditions = 0;
    for (size_t i = 0; i < lines.count; i++) {
        Cursor cursor = line_cursor(&lines.items[i]);
        if (cursor_peek(&cursor) != '.')
            continue;
        Lexeme word = cursor_word(&cursor);
        if (!strncasecmp(word.text, ".if", strlen(".if")))
            conditions++;
        else if (conditions)
            conditions -= word_is(word, ".endif");
        else if (word_is(word, ".hsa_code_object_version") ||
                 word_is(word, ".hsa_code_object_isa") || word_is(word, ".amd_amdgpu_isa"))
            return DIALECT_V2;
    }
    return DIALECT_V3;
}

/* Without an OS, LLVM names the chip only after the code, so the directive is looked for first. */
bool asm_choose_target(Assembler *as, LineList lines)
{
    Object *object = as->object;
    as->dialect = first_dialect(lines);
    const Source *source = object->assembly_lines.files.items[0].text;
    object->listing.states_chip = true;
    if (as->options->target) {
        object->target = *as->options->target;
        return true;
    }
    if (as->pasted_target.id)
        return target_parse_with_triple(
            as->pasted_target.id, &object->target,
            (Loc){source, source->line_starts[as->pasted_target.line - 1]}, as->diag);
    if (!run_line_target(source, &object->target)) {
        object->target = as->likely_target ? *as->likely_target : *default_target();
        object->listing.states_chip = false;
    }
    for (size_t i = 0; i < lines.count; i++) {
        Cursor cursor = line_cursor(&lines.items[i]);
        if (cursor_peek(&cursor) != '.')
            continue;
        Lexeme word = cursor_word(&cursor);
        if (word_is(word, ".amdgcn_target") || word_is(word, ".hsa_code_object_isa"))
            break;
        if (!word_is(word, ".amd_amdgpu_isa"))
            continue;
        cursor_peek(&cursor);
        Loc loc = line_loc(as, &lines.items[i], cursor.at);
        const char *id = take_arena_string(&as->arena, &cursor);
        object->listing.states_chip = true;
        return !id || target_parse_with_triple(id, &object->target, loc, as->diag);
    }
    return true;
}

void finish_target(Assembler *as)
{
    Object *object = as->object;
    if (object->os != OS_HSA) {
        object->version = 0;
        return;
    }
    if (!object->version)
        object->version = object->target.generic ? GENERIC_CODE_OBJECT_VERSION
                          : as->metadata_version ? as->metadata_version
                                                 : DEFAULT_CODE_OBJECT_VERSION;
    /* The runtime finds the metadata through a program header. */
    FOR_EACH(section, &object->sections)
        if (string_equal(section->name, ".note"))
            section->flags |= SHF_ALLOC;
}

const Directive target_directives[] = {
    {".amdgcn_target", handle_target, false},
    {".amd_amdgpu_isa", handle_target, true},
    {".hsa_code_object_isa", handle_old_isa, 0},
    {".hsa_code_object_version", handle_old_version, 0},
    {".amdhsa_code_object_version", handle_version, 0},
    {".amdgpu_metadata", handle_metadata, METADATA_HSA},
    {".amd_amdgpu_hsa_metadata", handle_metadata, METADATA_V2},
    {".amdgpu_pal_metadata", handle_metadata, METADATA_PAL},
    {".amd_amdgpu_pal_metadata", handle_pal_registers, 0},
    {0},
};
