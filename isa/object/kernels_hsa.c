/* Kernels that have a descriptor in memory, and what the HSA metadata adds to it. */
#include "core/limits.h"
#include "isa/object/descriptor.h"
#include "isa/object/loader.h"
#include "isa/object/wave_size.h"

#include <ctype.h>
#include <string.h>

static const char *const hidden_names[] = {
    [HIDDEN_NONE] = "hidden_none",
    [HIDDEN_GLOBAL_OFFSET_X] = "hidden_global_offset_x",
    [HIDDEN_GLOBAL_OFFSET_Y] = "hidden_global_offset_y",
    [HIDDEN_GLOBAL_OFFSET_Z] = "hidden_global_offset_z",
    [HIDDEN_BLOCK_COUNT_X] = "hidden_block_count_x",
    [HIDDEN_BLOCK_COUNT_Y] = "hidden_block_count_y",
    [HIDDEN_BLOCK_COUNT_Z] = "hidden_block_count_z",
    [HIDDEN_GROUP_SIZE_X] = "hidden_group_size_x",
    [HIDDEN_GROUP_SIZE_Y] = "hidden_group_size_y",
    [HIDDEN_GROUP_SIZE_Z] = "hidden_group_size_z",
    [HIDDEN_REMAINDER_X] = "hidden_remainder_x",
    [HIDDEN_REMAINDER_Y] = "hidden_remainder_y",
    [HIDDEN_REMAINDER_Z] = "hidden_remainder_z",
    [HIDDEN_GRID_SIZE_X] = "hidden_grid_size_x",
    [HIDDEN_GRID_SIZE_Y] = "hidden_grid_size_y",
    [HIDDEN_GRID_SIZE_Z] = "hidden_grid_size_z",
    [HIDDEN_GROUP_COUNT_X] = "hidden_group_count_x",
    [HIDDEN_GROUP_COUNT_Y] = "hidden_group_count_y",
    [HIDDEN_GROUP_COUNT_Z] = "hidden_group_count_z",
    [HIDDEN_GRID_DIMS] = "hidden_grid_dims",
    [HIDDEN_PRINTF_BUFFER] = "hidden_printf_buffer",
    [HIDDEN_HOSTCALL_BUFFER] = "hidden_hostcall_buffer",
    [HIDDEN_HEAP] = "hidden_heap_v1",
    [HIDDEN_DEFAULT_QUEUE] = "hidden_default_queue",
    [HIDDEN_COMPLETION_ACTION] = "hidden_completion_action",
    [HIDDEN_MULTIGRID_SYNC] = "hidden_multigrid_sync_arg",
    [HIDDEN_DYNAMIC_LDS_SIZE] = "hidden_dynamic_lds_size",
    [HIDDEN_PRIVATE_BASE] = "hidden_private_base",
    [HIDDEN_SHARED_BASE] = "hidden_shared_base",
    [HIDDEN_QUEUE_POINTER] = "hidden_queue_ptr",
};

const char *hidden_kind_name(HiddenKind kind)
{
    return hidden_names[kind];
}

/* Code object v2 spells `global_buffer` as `GlobalBuffer`. Returns what follows the prefix. */
static const char *after_words(const char *text, const char *prefix)
{
    for (; *prefix; prefix++) {
        if (*prefix == '_')
            text += *text == '_';
        else if (tolower((unsigned char)*text++) != *prefix)
            return NULL;
    }
    return text;
}

static bool same_words(const char *text, const char *words)
{
    const char *rest = after_words(text, words);
    return rest && !*rest;
}

static json_t *member(const json_t *map, const char *key, const char *v2_key)
{
    json_t *value = json_object_get(map, key);
    return value ? value : json_object_get(map, v2_key);
}

static const char *string_member(const json_t *map, const char *key, const char *v2_key)
{
    const char *text = json_string_value(member(map, key, v2_key));
    return text ? text : "";
}

/* 0 if there is none. LLVM takes a number in quotes too. */
static uint32_t to_u32(Loader *loader, const json_t *value)
{
    uint64_t number = (uint64_t)json_integer_value(value);
    const char *text = json_string_value(value);
    if (text && !scalar_parse(SCALAR_U64, text, strlen(text), &number)) {
        diag_warning(loader->diag, NO_LOC,
                     "the metadata of %s has '%s' where a number belongs, so 0 is taken",
                     loader->program->name, text);
        return 0;
    }
    return (uint32_t)MIN_OF(number, UINT32_MAX);
}

/* The element type of an OpenCL type such as "uint4*". */
static ScalarType argument_type(const json_t *argument)
{
    static const struct {
        const char *name;
        ScalarType type;
    } types[] = {{"char", SCALAR_I8},    {"uchar", SCALAR_U8},  {"short", SCALAR_I16},
                 {"ushort", SCALAR_U16}, {"int", SCALAR_I32},   {"uint", SCALAR_U32},
                 {"long", SCALAR_I64},   {"ulong", SCALAR_U64}, {"half", SCALAR_F16},
                 {"float", SCALAR_F32},  {"double", SCALAR_F64}};
    const char *name = string_member(argument, ".type_name", "TypeName");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!starts_with(name, types[i].name))
            continue;
        const char *rest = name + strlen(types[i].name);
        rest += strspn(rest, "0123456789");
        if (!*rest || string_equal(rest, "*"))
            return types[i].type;
    }
    const char *value_type = string_member(argument, ".value_type", "ValueType");
    for (ScalarType type = SCALAR_I8; type <= SCALAR_F64; type++)
        if (same_words(value_type, scalar_name(type)))
            return type;
    return SCALAR_UNKNOWN;
}

static HiddenKind hidden_kind(const char *value_kind)
{
    for (size_t kind = 0; kind < COUNT_OF(hidden_names); kind++)
        if (same_words(value_kind, hidden_names[kind]))
            return (HiddenKind)kind;
    return HIDDEN_NONE;
}

static Param make_param(Loader *loader, const json_t *argument, uint32_t offset, uint32_t size)
{
    const char *kind = string_member(argument, ".value_kind", "ValueKind");
    const char *name = string_member(argument, ".name", "Name");
    return (Param){.name = *name ? arena_string(loader->arena, name) : NULL,
                   .kind = same_words(kind, "global_buffer") && size == 8            ? PARAM_BUFFER
                           : same_words(kind, "dynamic_shared_pointer") && size == 4 ? PARAM_LDS
                                                                                     : PARAM_VALUE,
                   .type = argument_type(argument),
                   .offset = offset,
                   .size = size,
                   .pointee_align =
                       to_u32(loader, member(argument, ".pointee_align", "PointeeAlign"))};
}

static bool read_arguments(Loader *loader, Kernel *kernel, const json_t *arguments)
{
    size_t count = json_array_size(arguments);
    Param *params = ARENA_NEW(loader->arena, Param, count);
    HiddenArgument *hidden = ARENA_NEW(loader->arena, HiddenArgument, count);
    kernel->signature.params = params;
    kernel->signature.undescribed = false;
    kernel->signature.undescribed_bytes = 0;
    kernel->hidden = hidden;
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *argument = json_array_get(arguments, i);
        uint32_t size = to_u32(loader, member(argument, ".size", "Size"));
        uint32_t alignment = to_u32(loader, json_object_get(argument, "Align"));
        const json_t *stated = json_object_get(argument, ".offset");
        uint64_t offset = stated ? to_u32(loader, stated) : align_up(end, MAX_OF(alignment, 1));
        end = offset + size;
        if (end > LIMIT_ARGUMENT_BYTES)
            return diag_error_in(loader->diag, loader->program->name,
                                 "the arguments of %s take more than the limit of %d bytes",
                                 kernel->signature.name, LIMIT_ARGUMENT_BYTES);
        kernel->kernarg_bytes = MAX_OF(kernel->kernarg_bytes, (uint32_t)end);
        const char *kind = string_member(argument, ".value_kind", "ValueKind");
        if (!after_words(kind, "hidden"))
            params[kernel->signature.param_count++] =
                make_param(loader, argument, (uint32_t)offset, size);
        else if (size <= sizeof(uint64_t))
            hidden[kernel->hidden_count++] =
                (HiddenArgument){hidden_kind(kind), (uint32_t)offset, size};
    }
    return true;
}

static bool apply_metadata(Loader *loader, Kernel *kernel, const json_t *entry)
{
    const json_t *properties = json_object_get(entry, "CodeProps");
    const json_t *attributes = json_object_get(entry, "Attrs");
    properties = properties ? properties : entry;
    const json_t *required =
        member(attributes ? attributes : entry, ".reqd_workgroup_size", "ReqdWorkGroupSize");
    for (size_t axis = 0; axis < 3; axis++)
        kernel->signature.required_group[axis] = to_u32(loader, json_array_get(required, axis));
    kernel->signature.max_group_items =
        to_u32(loader, member(properties, ".max_flat_workgroup_size", "MaxFlatWorkGroupSize"));
    const json_t *uniform = json_object_get(entry, ".uniform_work_group_size");
    kernel->signature.uniform_groups = json_is_true(uniform) || json_integer_value(uniform);
    kernel->descriptor.dynamic_stack |=
        json_is_true(member(properties, ".uses_dynamic_stack", "IsDynamicCallStack"));
    uint32_t size =
        to_u32(loader, member(properties, ".kernarg_segment_size", "KernargSegmentSize"));
    kernel->kernarg_bytes = MAX_OF(kernel->kernarg_bytes, size);
    note_kernel_kind(loader, kernel, string_member(entry, ".kind", "Kind"));
    const json_t *arguments = member(entry, ".args", "Args");
    /* Hand-written metadata often gives the segment's size and leaves the arguments out. */
    if (!arguments && kernel->kernarg_bytes) {
        kernel->signature.undescribed_bytes = kernel->kernarg_bytes;
        return true;
    }
    return read_arguments(loader, kernel, arguments);
}

static Kernel described_kernel(Loader *loader, const Symbol *symbol, const uint8_t *bytes, bool v2)
{
    const Target *target = &loader->object->target;
    size_t name_length = strlen(symbol->name) - (v2 ? 0 : strlen(".kd"));
    uint64_t size = v2 ? load_le(bytes + CODE_KERNARG, 8) : load_le(bytes + KD_KERNARG, 4);
    Kernel kernel = {
        .signature = {.name = arena_substring(loader->arena, symbol->name, name_length),
                      .undescribed = true},
        .abi = v2 && loader->object->os == OS_MESA ? ABI_MESA : ABI_HSA,
        .target = object_wave_target(loader->object, descriptor_wave_lanes(target, bytes)),
        .states_wave = true,
        .entry = symbol->address + load_le(bytes + KD_ENTRY, 8),
        .descriptor_address = symbol->address,
        .descriptor = v2 ? descriptor_from_code(target, bytes) : descriptor_from_kd(target, bytes),
        .kernarg_bytes = (uint32_t)MIN_OF(size, UINT32_MAX)};
    if (kernel.descriptor.preload_count)
        kernel.entry += PRELOAD_PROLOGUE_BYTES;
    if (kernel.descriptor.user_sgprs & USER_SGPR_KERNARG_POINTER || kernel.descriptor.preload_count)
        kernel.signature.undescribed_bytes = size ? kernel.kernarg_bytes : UNKNOWN_ARGUMENT_BYTES;
    return kernel;
}

static bool add_kernel(Loader *loader, const Symbol *symbol, bool v2, const NameMap *entries)
{
    Program *program = loader->program;
    const uint8_t *bytes = program_bytes(program, symbol->address, v2 ? CODE_BYTES : KD_BYTES);
    if (!bytes)
        return diag_error_in(loader->diag, program->name, "the descriptor %s is cut short",
                             symbol->name);
    Kernel kernel = described_kernel(loader, symbol, bytes, v2);
    const char *name = kernel.signature.name;
    const Segment *code = program_segment_at(program, kernel.entry);
    const Symbol *function = program_find_symbol(program, name);
    /* A body that is only `unreachable` has no instructions, and may lie at the very end. */
    if (code ? !code->executable : !function || function->kind == SYMBOL_UNDEFINED)
        return diag_error_in(loader->diag, program->name, "kernel %s has a descriptor but no code",
                             name);
    kernel.end = function && function->size ? function->address + function->size
                 : code                     ? code->address + code->size
                                            : kernel.entry;
    if (kernel.descriptor.preload_count && (!code || kernel.entry >= kernel.end))
        return diag_error_in(loader->diag, program->name,
                             "kernel %s preloads arguments, so it starts %d bytes after its entry, "
                             "where it has no code",
                             name, PRELOAD_PROLOGUE_BYTES);
    const json_t *entry = name_map_get(entries, name, strlen(name));
    if (entry && !apply_metadata(loader, &kernel, entry))
        return false;
    if (kernel.kernarg_bytes > LIMIT_ARGUMENT_BYTES)
        return diag_error_in(loader->diag, program->name,
                             "the arguments of %s take more than the limit of %d bytes", name,
                             LIMIT_ARGUMENT_BYTES);
    VEC_PUSH_IN(loader->arena, &program->kernels, kernel);
    return true;
}

static void add_printf_format(Loader *loader, const char *text)
{
    PrintfFormat format;
    if (text && printf_parse_format(loader->arena, text, &format))
        VEC_PUSH_IN(loader->arena, &loader->program->printf_formats, format);
}

static void index_metadata(const json_t *kernels, NameMap *entries)
{
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *entry = json_array_get(kernels, i);
        const char *name = string_member(entry, ".name", "Name");
        const char *symbol = string_member(entry, ".symbol", "SymbolName");
        /* LLVM leaves in these the byte that marks an assembler label in the IR. */
        name += *name == '\1';
        symbol += *symbol == '\1';
        if (ends_with(symbol, ".kd"))
            name_map_put(entries, symbol, strlen(symbol) - strlen(".kd"), entry);
        else
            name_map_put(entries, name, strlen(name), entry);
    }
}

bool find_hsa_kernels(Loader *loader)
{
    NameMap entries = {0};
    index_metadata(member(loader->metadata, "amdhsa.kernels", "Kernels"), &entries);
    bool ok = true;
    FOR_EACH(candidate, &loader->object->symbols) {
        bool v2 = candidate->type == STT_AMDGPU_HSA_KERNEL;
        if (!ok || !symbol_is_in_section(candidate) || (!v2 && !ends_with(candidate->name, ".kd")))
            continue;
        const Symbol *symbol = program_find_symbol(loader->program, candidate->name);
        if (symbol && (v2 || symbol->kind == SYMBOL_DATA))
            ok = add_kernel(loader, symbol, v2, &entries);
    }
    name_map_free(&entries);
    const json_t *formats = member(loader->metadata, "amdhsa.printf", "Printf");
    for (size_t i = 0; i < json_array_size(formats); i++)
        add_printf_format(loader, json_string_value(json_array_get(formats, i)));
    return ok;
}
