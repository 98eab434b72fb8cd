/* Functions, blocks and their variables, through libdw. */
#include "isa/object/dwarf_reader.h"
#include "isa/object/elf.h"
#include "isa/object/loader.h"

#include <string.h>

typedef struct {
    SourceScope *scope;
    Dwarf_Off origin;
} Instance;

typedef struct {
    DwarfReader dwarf;
    /* A static variable is described in only one instance of a function that was inlined. */
    VEC(Instance) instances;
    IntMap statics; /* SourceVariables, by the offset of the abstract origin */
} Reader;

/* The name is the line table's own string, so that the two can be compared as pointers. */
static const char *file_named_by(DwarfReader *reader, Dwarf_Die *entry, unsigned attribute)
{
    const Lines *lines = &reader->program->detail->object.source_lines;
    uint64_t index = entry_number(entry, attribute, UINT64_MAX);
    Dwarf_Files *files;
    if (dwarf_getsrcfiles(&reader->unit, &files, NULL)) /* assembly has `.file` instead */
        return index < lines->files.count ? lines->files.items[index].name : NULL;
    const char *name = dwarf_filesrc(files, index, NULL, NULL);
    FOR_EACH(file, &lines->files)
        if (name && string_equal(file->name, name))
            return file->name;
    return name ? arena_string(reader->arena, name) : NULL;
}

static bool origin_of(Dwarf_Die *entry, Dwarf_Die *origin)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &attribute), origin) != NULL;
}

static bool is_variable(Dwarf_Die *entry)
{
    return (dwarf_tag(entry) == DW_TAG_variable || dwarf_tag(entry) == DW_TAG_formal_parameter) &&
           dwarf_diename(entry) && !dwarf_hasattr(entry, DW_AT_declaration);
}

static SourceVariable *add_variable(DwarfReader *reader, Dwarf_Die *entry, SourceScope *scope)
{
    SourceVariable *variable = ARENA_NEW(reader->arena, SourceVariable, 1);
    *variable = (SourceVariable){.name = entry_string(reader, entry, DW_AT_name),
                                 .type = entry_type(reader, entry),
                                 .scope = scope,
                                 .number = reader->info->variable_count++,
                                 .alignment = entry_number(entry, DW_AT_alignment, 0),
                                 .is_argument = dwarf_tag(entry) == DW_TAG_formal_parameter,
                                 .is_static = !scope};
    read_variable_locations(reader, entry, variable);
    SourceVariables *list = scope ? &scope->variables : &reader->info->globals;
    VEC_PUSH_IN(reader->arena, list, variable);
    return variable;
}

/* Without a location, a static variable shows only by coming before the arguments, or by lying in
 * code that was not optimised. */
static void read_declared_variables(DwarfReader *reader, Dwarf_Die *declaration,
                                    Dwarf_Die *instance, SourceScope *scope)
{
    IntMap located = {0}; /* the instance's entries, by the offsets of their origins */
    Arena arena = {0};
    Dwarf_Die origin;
    FOR_EACH_CHILD(child, instance)
        if (is_variable(&child) && origin_of(&child, &origin))
            int_map_at(&located, dwarf_dieoffset(&origin))->pointer =
                arena_copy(&arena, &child, sizeof child);
    bool has_arguments = false;
    FOR_EACH_CHILD(child, declaration) {
        if (!is_variable(&child))
            continue;
        const IntValue *own = int_map_find(&located, dwarf_dieoffset(&child));
        SourceVariable *variable = add_variable(reader, own ? own->pointer : &child, scope);
        if (variable->is_argument && !has_arguments)
            FOR_EACH(earlier, &scope->variables)
                (*earlier)->is_static |= !(*earlier)->is_argument && !(*earlier)->locations.count;
        has_arguments |= variable->is_argument;
        variable->is_static |= !scope->is_optimised && !variable->is_argument &&
                               !variable->locations.count && scope->kind != SCOPE_BLOCK;
    }
    int_map_free(&located);
    arena_free(&arena);
}

static void read_variables(Reader *reader, Dwarf_Die *entry, SourceScope *scope)
{
    Arena *arena = reader->dwarf.arena;
    Dwarf_Die origin, unused;
    bool is_instance = origin_of(entry, &origin);
    read_declared_variables(&reader->dwarf, is_instance ? &origin : entry, entry, scope);
    if (!is_instance)
        return;
    VEC_PUSH_IN(arena, &reader->instances, (Instance){scope, dwarf_dieoffset(&origin)});
    FOR_EACH_CHILD(child, entry) {
        if (!is_variable(&child) || origin_of(&child, &unused))
            continue;
        SourceVariable *variable = add_variable(&reader->dwarf, &child, scope);
        variable->is_static |= !variable->locations.count;
        IntValue *list = int_map_at(&reader->statics, dwarf_dieoffset(&origin));
        if (!list->pointer)
            list->pointer = ARENA_NEW(arena, SourceVariables, 1);
        if (variable->is_static)
            VEC_PUSH_IN(arena, (SourceVariables *)list->pointer, variable);
    }
}

static void share_statics(Reader *reader)
{
    FOR_EACH(instance, &reader->instances) {
        const IntValue *list = int_map_find(&reader->statics, instance->origin);
        if (list)
            FOR_EACH(variable, (SourceVariables *)list->pointer)
                if ((*variable)->scope != instance->scope)
                    VEC_PUSH_IN(reader->dwarf.arena, &instance->scope->variables, *variable);
    }
}

/* A linker leaves the ranges of what it discards at address 0, where no code is. */
static void read_ranges(DwarfReader *reader, Dwarf_Die *entry, SourceScope *scope)
{
    Dwarf_Addr base, low, high;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &low, &high)) > 0;) {
        PcRange range = {reader->program->base + low, reader->program->base + high};
        const Segment *segment = program_segment_at(reader->program, range.low);
        if (segment && segment->executable && range.low < range.high)
            VEC_PUSH_IN(reader->arena, &scope->ranges, range);
    }
}

static void describe_function(DwarfReader *reader, Dwarf_Die *entry, SourceScope *scope)
{
    scope_set_names(scope, entry_string(reader, entry, DW_AT_name),
                    entry_string(reader, entry, DW_AT_linkage_name));
    scope->file = file_named_by(reader, entry, DW_AT_decl_file);
    scope->call = (ProgramLine){.file = file_named_by(reader, entry, DW_AT_call_file),
                                .line = (uint32_t)entry_number(entry, DW_AT_call_line, 0)};
    scope->frame_register = frame_register_of(entry);
    scope->clang_version = reader->clang_version;
    scope->is_cpp = reader->is_cpp;
    /* LLVM describes the calls of optimised functions only. */
    scope->is_optimised |= dwarf_hasattr(entry, DW_AT_call_all_calls) ||
                           dwarf_hasattr(entry, DW_AT_GNU_all_call_sites);
}

static void read_children(Reader *reader, Dwarf_Die *entry, SourceScope *parent);

static void read_scope(Reader *reader, Dwarf_Die *entry, ScopeKind kind, SourceScope *parent)
{
    DwarfReader *dwarf = &reader->dwarf;
    SourceScope *scope = ARENA_NEW(dwarf->arena, SourceScope, 1);
    *scope = (SourceScope){
        .kind = kind, .parent = parent, .is_optimised = parent && parent->is_optimised};
    read_ranges(dwarf, entry, scope);
    if (!scope->ranges.count) {
        read_children(reader, entry, NULL); /* it may hold a class with functions */
        return;
    }
    if (kind != SCOPE_BLOCK)
        describe_function(dwarf, entry, scope);
    if (parent)
        VEC_PUSH_IN(dwarf->arena, &parent->children, scope);
    else
        VEC_PUSH_IN(dwarf->arena, &dwarf->info->functions, scope);
    read_variables(reader, entry, scope);
    read_children(reader, entry, scope);
}

static void read_children(Reader *reader, Dwarf_Die *entry, SourceScope *parent)
{
    if (reader->dwarf.depth >= LIMIT_DWARF_NESTING)
        return;
    reader->dwarf.depth++;
    bool is_file_level =
        dwarf_tag(entry) == DW_TAG_compile_unit || dwarf_tag(entry) == DW_TAG_namespace;
    FOR_EACH_CHILD(child, entry) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram)
            read_scope(reader, &child, SCOPE_FUNCTION, NULL);
        else if (parent && (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block))
            read_scope(reader, &child, tag == DW_TAG_lexical_block ? SCOPE_BLOCK : SCOPE_INLINED,
                       parent);
        else if (is_file_level && is_variable(&child))
            add_variable(&reader->dwarf, &child, NULL);
        else
            read_children(reader, &child, NULL);
    }
    reader->dwarf.depth--;
}

static void read_units(Reader *reader, Dwarf *dwarf)
{
    static const char clang[] = "clang version ";
    DwarfReader *state = &reader->dwarf;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &state->unit, NULL) == 0;) {
        if (!state->unit.addr) /* of a version that libdw does not know */
            continue;
        const char *producer = entry_string(state, &state->unit, DW_AT_producer);
        const char *version = producer ? strstr(producer, clang) : NULL;
        state->clang_version = version ? (unsigned)strtoul(version + strlen(clang), NULL, 10) : 0;
        state->is_cpp = dwarf_srclang(&state->unit) != DW_LANG_OpenCL;
        read_children(reader, &state->unit, NULL);
    }
    share_statics(reader);
}

/* libdw reads only ELF files, and knows no AMDGPU relocations. */
static bool write_debug_file(const Object *object, Text *file)
{
    Object copy = {.name = object->name, .target = object->target};
    FOR_EACH(from, &object->sections) {
        if (!starts_with(from->name, ".debug_") || !from->bytes.length)
            continue;
        Section section = {.name = from->name,
                           .type = SHT_PROGBITS,
                           .flags = from->flags & SHF_COMPRESSED,
                           .alignment = from->alignment,
                           .size = from->bytes.length};
        text_add_bytes(&section.bytes, from->bytes.data, from->bytes.length);
        dwarf_relocate(object, from, (uint8_t *)section.bytes.data);
        VEC_PUSH(&copy.sections, section);
    }
    Diag ignored = {0};
    bool written = object_write(&copy, file, &ignored);
    diag_free(&ignored);
    object_free(&copy);
    return written;
}

DebugInfo *debug_info_read(const Program *program)
{
    const Object *object = &program->detail->object;
    DebugInfo *info = HEAP_NEW(DebugInfo, 1);
    Text file = {0};
    if (object_section_named(object, ".debug_info") && write_debug_file(object, &file)) {
        Reader reader = {.dwarf = {.program = program, .info = info, .arena = &info->arena}};
        Elf *elf = elf_memory(file.data, file.length);
        Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        if (dwarf)
            read_units(&reader, dwarf);
        dwarf_end(dwarf);
        elf_end(elf);
        int_map_free(&reader.dwarf.types);
        int_map_free(&reader.statics);
    }
    text_free(&file);
    FOR_EACH(row, &object->source_lines.rows)
        info->has_columns |= row->column != 0;
    if (info->functions.count)
        return info;
    debug_info_free(info);
    return NULL;
}
