#include "api/hsa/executable.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reader's handle is the address of one of these. */
typedef struct {
    const void *bytes;
    size_t size;
    uint8_t file[]; /* what `bytes` points to, if they were read from one */
} Reader;

hsa_status_t hsa_code_object_reader_create_from_memory(const void *code_object, size_t size,
                                                       hsa_code_object_reader_t *code_object_reader)
{
    REQUIRE_RUNTIME();
    REQUIRE(code_object && size && code_object_reader, INVALID_ARGUMENT);
    Reader *reader = HEAP_NEW(Reader, 1);
    *reader = (Reader){code_object, size};
    code_object_reader->handle = (uintptr_t)reader;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size(
    hsa_file_t file, size_t offset, size_t size, hsa_code_object_reader_t *code_object_reader)
{
    REQUIRE_RUNTIME();
    REQUIRE(code_object_reader, INVALID_ARGUMENT);
    REQUIRE(size && size <= LIMIT_OBJECT_FILE_BYTES, INVALID_CODE_OBJECT);
    Reader *reader = heap_array(1, sizeof *reader + size);
    *reader = (Reader){reader->file, size};
    if (pread(file, reader->file, size, (off_t)offset) != (ssize_t)size) {
        free(reader);
        return HSA_STATUS_ERROR_INVALID_FILE;
    }
    code_object_reader->handle = (uintptr_t)reader;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_create_from_file(hsa_file_t file,
                                                     hsa_code_object_reader_t *code_object_reader)
{
    struct stat status;
    REQUIRE(fstat(file, &status) == 0, INVALID_FILE);
    return hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size(
        file, 0, (size_t)status.st_size, code_object_reader);
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t code_object_reader)
{
    REQUIRE_RUNTIME();
    REQUIRE(code_object_reader.handle, INVALID_CODE_OBJECT_READER);
    free(as_pointer(code_object_reader.handle));
    return HSA_STATUS_SUCCESS;
}

hsa_status_t
hsa_executable_create_alt(hsa_profile_t profile,
                          hsa_default_float_rounding_mode_t default_float_rounding_mode UNUSED,
                          const char *options UNUSED, hsa_executable_t *executable)
{
    REQUIRE_RUNTIME();
    REQUIRE(executable && profile <= HSA_PROFILE_FULL, INVALID_ARGUMENT);
    Executable *made = HEAP_NEW(Executable, 1);
    made->profile = profile;
    runtime_lock();
    VEC_PUSH(&runtime.executables, made);
    runtime_unlock();
    executable->handle = (uintptr_t)made;
    return HSA_STATUS_SUCCESS;
}

Executable *executable_of(hsa_executable_t executable)
{
    Executable *found = NULL;
    runtime_lock();
    FOR_EACH(each, &runtime.executables)
        if (*each == as_pointer(executable.handle))
            found = *each;
    runtime_unlock();
    return found;
}

static void add_symbol(Executable *executable, ExecutableSymbol symbol)
{
    size_t length = strlen(symbol.name);
    if (name_map_get(&executable->by_name, symbol.name, length))
        return;
    ExecutableSymbol *kept = arena_copy(&executable->arena, &symbol, sizeof symbol);
    VEC_PUSH_IN(&executable->arena, &executable->symbols, kept);
    name_map_put(&executable->by_name, symbol.name, length, kept);
    if (!symbol.kernel)
        return;
    runtime_lock();
    int_map_at(&runtime.kernels, symbol.kernel->descriptor_address)->pointer = kept;
    runtime_unlock();
}

/* Kernels come first, since from version 3 each goes by the name of its descriptor. */
static void add_module(Executable *executable, Module *module)
{
    const Program *program = module->program;
    const char *suffix = program->code_object_version > 2 ? ".kd" : "";
    VEC_PUSH_IN(&executable->arena, &executable->modules, module);
    FOR_EACH(kernel, &program->kernels) {
        const char *name = arena_printf(&executable->arena, "%s%s", kernel->signature.name, suffix);
        add_symbol(executable, (ExecutableSymbol){executable, module, name, .kernel = kernel});
    }
    FOR_EACH(symbol, &program->symbols)
        if (symbol->kind == SYMBOL_DATA)
            add_symbol(executable,
                       (ExecutableSymbol){executable, module, symbol->name, .variable = symbol});
}

/* NULL after a message, since HIP would say only that it has no code for the device. */
static Module *load(const Reader *reader)
{
    char name[48];
    Text error = {0};
    runtime_lock();
    snprintf(name, sizeof name, "code-object-%" PRIu64, ++runtime.code_objects_loaded);
    runtime_unlock();
    Module *module =
        session_load_unstarted(runtime.session, name, reader->bytes, reader->size, &error);
    if (!module)
        session_say(runtime.session, "a code object cannot be loaded:\n%.*s",
                    (int)error.length - ends_with(text_string(&error), "\n"), text_string(&error));
    text_free(&error);
    return module;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t code_object_reader,
                                                   const char *options UNUSED,
                                                   hsa_loaded_code_object_t *loaded_code_object)
{
    Executable *into = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(into, INVALID_EXECUTABLE);
    REQUIRE(!into->frozen, FROZEN_EXECUTABLE);
    REQUIRE(agent.handle == AGENT_GPU, INVALID_AGENT);
    REQUIRE(code_object_reader.handle, INVALID_CODE_OBJECT_READER);
    Module *module = load(as_pointer(code_object_reader.handle));
    REQUIRE(module, INVALID_CODE_OBJECT);
    add_module(into, module);
    if (loaded_code_object)
        loaded_code_object->handle = (uintptr_t)module;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char *options UNUSED)
{
    Executable *found = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(found, INVALID_EXECUTABLE);
    REQUIRE(!found->frozen, FROZEN_EXECUTABLE);
    found->frozen = true;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_info(hsa_executable_t executable, hsa_executable_info_t attribute,
                                     void *value)
{
    const Executable *found = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(found, INVALID_EXECUTABLE);
    REQUIRE(value, INVALID_ARGUMENT);
    switch (attribute) {
    case HSA_EXECUTABLE_INFO_PROFILE: return ANSWER(uint32_t, found->profile);
    case HSA_EXECUTABLE_INFO_STATE:
        return ANSWER(uint32_t,
                      found->frozen ? HSA_EXECUTABLE_STATE_FROZEN : HSA_EXECUTABLE_STATE_UNFROZEN);
    case HSA_EXECUTABLE_INFO_DEFAULT_FLOAT_ROUNDING_MODE:
        return ANSWER(uint32_t, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

const ExecutableSymbol *kernel_hold(uint64_t kernel_object)
{
    runtime_lock();
    const IntValue *entry = int_map_find(&runtime.kernels, kernel_object);
    const ExecutableSymbol *symbol = entry ? entry->pointer : NULL;
    if (symbol)
        symbol->executable->holds++;
    runtime_unlock();
    return symbol;
}

void kernel_release(const ExecutableSymbol *symbol)
{
    runtime_lock();
    symbol->executable->holds--;
    runtime_notify();
    runtime_unlock();
}

static bool is_released(void *executable)
{
    return !((Executable *)executable)->holds;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable)
{
    Executable *found = executable_of(executable);
    REQUIRE_RUNTIME();
    REQUIRE(found, INVALID_EXECUTABLE);
    runtime_lock();
    VEC_DISCARD(&runtime.executables, found);
    FOR_EACH(symbol, &found->symbols)
        if ((*symbol)->kernel)
            int_map_at(&runtime.kernels, (*symbol)->kernel->descriptor_address)->pointer = NULL;
    runtime_wait(is_released, found);
    runtime_unlock();
    FOR_EACH(module, &found->modules)
        session_unload(runtime.session, *module);
    name_map_free(&found->by_name);
    arena_free(&found->arena);
    free(found);
    return HSA_STATUS_SUCCESS;
}
