#include "api/opencl/executable.h"

#include "api/opencl/binary.h"

typedef struct {
    const char *word;
    int64_t value;
} Meaning;

static const char *string_member(const json_t *map, const char *key)
{
    const char *text = json_string_value(json_object_get(map, key));
    return text ? text : "";
}

/* The list ends with what any other word means. */
static int64_t meaning_of(const json_t *map, const char *key, const Meaning *meanings)
{
    while (meanings->word && !string_equal(meanings->word, string_member(map, key)))
        meanings++;
    return meanings->value;
}

static ParamInfo read_param(const json_t *argument, Arena *arena)
{
    static const Meaning spaces[] = {{"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
                                     {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
                                     {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
                                     {NULL, CL_KERNEL_ARG_ADDRESS_PRIVATE}};
    static const Meaning accesses[] = {{"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
                                       {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
                                       {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
                                       {NULL, CL_KERNEL_ARG_ACCESS_NONE}};
    static const Meaning refusals[] = {{"image", CL_INVALID_MEM_OBJECT},
                                       {"pipe", CL_INVALID_MEM_OBJECT},
                                       {"sampler", CL_INVALID_SAMPLER},
                                       {"queue", CL_INVALID_DEVICE_QUEUE},
                                       {NULL, CL_SUCCESS}};
    static const Meaning qualifiers[] = {{".is_const", CL_KERNEL_ARG_TYPE_CONST},
                                         {".is_restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                         {".is_volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
                                         {".is_pipe", CL_KERNEL_ARG_TYPE_PIPE}};
    const char *type_name = string_member(argument, ".type_name");
    ParamInfo info = {.type_name = *type_name ? arena_string(arena, type_name) : NULL,
                      .space = (cl_uint)meaning_of(argument, ".address_space", spaces),
                      .access = (cl_uint)meaning_of(argument, ".access", accesses),
                      .refusal = (cl_int)meaning_of(argument, ".value_kind", refusals)};
    if (info.refusal == CL_INVALID_MEM_OBJECT)
        info.space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (json_is_true(json_object_get(argument, qualifiers[i].word)))
            info.qualifiers |= (cl_bitfield)qualifiers[i].value;
    return info;
}

static void add_size_attribute(const char *name, const json_t *sizes, Text *out)
{
    json_int_t x, y, z;
    if (json_unpack((json_t *)sizes, "[III]", &x, &y, &z) == 0)
        text_printf(out, " %s(%lld,%lld,%lld)", name, x, y, z);
}

static const char *read_attributes(const json_t *entry, Arena *arena)
{
    Text text = {0};
    add_size_attribute("reqd_work_group_size", json_object_get(entry, ".reqd_workgroup_size"),
                       &text);
    add_size_attribute("work_group_size_hint", json_object_get(entry, ".workgroup_size_hint"),
                       &text);
    if (*string_member(entry, ".vec_type_hint"))
        text_printf(&text, " vec_type_hint(%s)", string_member(entry, ".vec_type_hint"));
    const char *attributes = arena_string(arena, text.length ? text.data + 1 : "");
    text_free(&text);
    return attributes;
}

/* `entry` may be NULL, as for code objects of version 2. */
static void add_kernel(Executable *executable, const Kernel *kernel, const json_t *entry)
{
    Arena *arena = &executable->arena;
    size_t count = 0, wanted = kernel->signature.param_count;
    ParamInfo *params = ARENA_NEW(arena, ParamInfo, wanted);
    const json_t *arguments = json_object_get(entry, ".args");
    for (size_t i = 0; i < json_array_size(arguments) && count < wanted; i++) {
        const json_t *argument = json_array_get(arguments, i);
        if (!starts_with(string_member(argument, ".value_kind"), "hidden"))
            params[count++] = read_param(argument, arena);
    }
    VEC_PUSH_IN(arena, &executable->kernels,
                (KernelInfo){kernel, params, read_attributes(entry, arena)});
}

static const json_t *find_entry(const json_t *metadata, const char *name)
{
    const json_t *entries = json_object_get(metadata, "amdhsa.kernels");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (string_equal(string_member(json_array_get(entries, i), ".name"), name))
            return json_array_get(entries, i);
    return NULL;
}

static bool check_program(const Program *program, Text *log)
{
    size_t before = log->length;
    FOR_EACH(symbol, &program->symbols)
        if (symbol->kind == SYMBOL_UNDEFINED)
            text_printf(log, "error: undefined symbol: %s\n", symbol->name);
    FOR_EACH(kernel, &program->kernels)
        if (kernel->signature.undescribed)
            text_printf(log, "error: the metadata does not describe the arguments of %s\n",
                        kernel->signature.name);
    return log->length == before;
}

Executable *executable_load(const Text *code_object, Text *log)
{
    Module *module =
        session_load(session_get(), "OpenCL program", code_object->data, code_object->length, log);
    if (!module)
        return NULL;
    Executable *executable = HEAP_NEW(Executable, 1);
    executable->module = module;
    if (!check_program(module->program, log)) {
        executable_free(executable);
        return NULL;
    }
    json_t *metadata = code_object_metadata(code_object->data, code_object->length);
    FOR_EACH(kernel, &module->program->kernels)
        add_kernel(executable, kernel, find_entry(metadata, kernel->signature.name));
    json_decref(metadata);
    return executable;
}

void executable_free(Executable *executable)
{
    if (!executable)
        return;
    session_unload(session_get(), executable->module);
    arena_free(&executable->arena);
    free(executable);
}

size_t executable_variable_bytes(const Executable *executable)
{
    size_t bytes = 0;
    FOR_EACH(segment, &executable->module->program->segments)
        bytes += segment->writable ? segment->size : 0;
    return bytes;
}
