#include "api/module.h"

#include "api/loading.h"
#include "core/file.h"
#include "frontend/ir/ir.h"

#include <inttypes.h>

/* Spans are used in turn, so that a pointer into a freed module does not soon reach another. */
static bool choose_base(Module *module, Diag *diag)
{
    Device *device = module->device;
    for (uint64_t tried = 0; tried < PROGRAM_SPANS; tried++) {
        module->base = program_span_address((device->next_span + tried) % PROGRAM_SPANS);
        bool taken = false;
        FOR_EACH(other, &device->modules)
            taken |= (*other)->base == module->base;
        if (!taken) {
            device->next_span += tried;
            return true;
        }
    }
    return diag_error(diag, NO_LOC, "a device holds at most %" PRIu64 " modules at a time",
                      PROGRAM_SPANS);
}

static void release(Module *module)
{
    FOR_EACH(entry, &module->entries) {
        if ((*entry)->interpreted)
            interp_program_free((*entry)->interpreted);
        free(*entry);
    }
    VEC_FREE(&module->entries);
    sim_free(module->simulator);
    program_free(module->program);
    ir_module_free(module->ir);
    source_free(module->source);
    text_free(&module->printed);
    arena_free(&module->declarations.arena);
    arena_free(&module->arena);
    free(module);
}

Module *module_open(Device *device, const char *name, const void *bytes, size_t size,
                    const ModuleOptions *options, Diag *diag)
{
    Module *module = HEAP_NEW(Module, 1);
    module->device = device;
    module->base = options->base;
    bool ok = (module->base || choose_base(module, diag)) &&
              module_read(module, name, bytes, size, options, diag);
    if (ok && module->program) {
        module->simulator = sim_create(module->program, options->host, diag);
        ok = module->simulator != NULL;
    }
    if (!ok) {
        release(module);
        return NULL;
    }
    device->next_span++;
    VEC_PUSH(&device->modules, module);
    return module;
}

static bool check_extension(const char *name, Diag *diag)
{
    return !file_has_extension(name, ".case") ||
           diag_error_in(diag, name, "this is a case file; write @%s, or use 'gcnsim test'", name);
}

Module *module_open_file(Device *device, const char *path, const ModuleOptions *options, Diag *diag)
{
    const char *name = file_display_name(path);
    Text bytes = {0};
    Module *module = NULL;
    if (file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, diag) && check_extension(name, diag))
        module = module_open(device, name, text_string(&bytes), bytes.length, options, diag);
    text_free(&bytes);
    return module;
}

void gcnsim_module_free(gcnsim_module *module)
{
    if (!module)
        return;
    Device *device = module->device;
    size_t index = device->modules.count - 1;
    while (device->modules.items[index] != module)
        index--;
    Module *last = VEC_POP(&device->modules);
    device->modules.items[index] = last;
    memory_remove_owned(&device->memory, module);
    device->memory.scope = NULL;
    release(module);
}

static bool may_load_main(Device *device, const char *name)
{
    return !device->main_module ||
           diag_error(&device->diag, NO_LOC,
                      "this device has its program; open another for %s, or use gcnsim_module_load",
                      name);
}

static gcnsim_status conclude_main(Device *device, Module *module)
{
    if (module)
        device->main_module = module;
    return device_conclude(device, module != NULL);
}

gcnsim_status gcnsim_load(gcnsim_device *device, const char *name, const void *bytes, size_t size,
                          const char *mcpu)
{
    ModuleOptions options = {.mcpu = mcpu};
    name = name ? name : "program";
    device_begin(device);
    return conclude_main(device,
                         may_load_main(device, name)
                             ? module_open(device, name, bytes, size, &options, &device->diag)
                             : NULL);
}

gcnsim_status gcnsim_load_file(gcnsim_device *device, const char *path, const char *mcpu)
{
    ModuleOptions options = {.mcpu = mcpu};
    device_begin(device);
    return conclude_main(device, may_load_main(device, path)
                                     ? module_open_file(device, path, &options, &device->diag)
                                     : NULL);
}

bool module_begin_loading(Device *device, const char *mcpu, unsigned flags, ModuleOptions *options)
{
    device_begin(device);
    *options = (ModuleOptions){.mcpu = mcpu,
                               .interpret = flags & GCNSIM_INTERPRET,
                               .wave_lanes = flags & GCNSIM_WAVE32   ? 32
                                             : flags & GCNSIM_WAVE64 ? 64
                                                                     : 0};
    if (flags & GCNSIM_WAVE32 && flags & GCNSIM_WAVE64)
        return diag_error(&device->diag, NO_LOC,
                          "GCNSIM_WAVE32 and GCNSIM_WAVE64 exclude each other");
    return !(flags & ~(unsigned)(GCNSIM_INTERPRET | GCNSIM_WAVE32 | GCNSIM_WAVE64)) ||
           diag_error(&device->diag, NO_LOC, "0x%x holds a flag that is not known", flags);
}

Module *module_conclude_loading(Device *device, Module *module)
{
    if (module && !module_start(module, &device->diag)) {
        gcnsim_module_free(module);
        module = NULL;
    }
    device_conclude(device, module != NULL);
    return module;
}

gcnsim_module *gcnsim_module_load(gcnsim_device *device, const char *name, const void *bytes,
                                  size_t size, const char *mcpu, unsigned flags)
{
    ModuleOptions options;
    Module *module = NULL;
    if (module_begin_loading(device, mcpu, flags, &options))
        module = module_open(device, name ? name : "program", bytes, size, &options, &device->diag);
    return module_conclude_loading(device, module);
}

gcnsim_module *gcnsim_module_load_file(gcnsim_device *device, const char *path, const char *mcpu,
                                       unsigned flags)
{
    ModuleOptions options;
    Module *module = NULL;
    if (module_begin_loading(device, mcpu, flags, &options))
        module = module_open_file(device, path, &options, &device->diag);
    return module_conclude_loading(device, module);
}

static const char *kernel_symbol(const Module *module, size_t index)
{
    const Program *program = module->program;
    if (program)
        return index < program->kernels.count ? program->kernels.items[index].signature.name : NULL;
    FOR_EACH(function, &module->ir->functions)
        if ((*function)->first && ir_is_kernel(*function) && index-- == 0)
            return (*function)->name;
    return NULL;
}

const char *gcnsim_module_kernel_name(const gcnsim_module *module, size_t index)
{
    const char *symbol = kernel_symbol(module, index);
    const Declaration *declaration =
        symbol ? declarations_find(&module->declarations, symbol) : NULL;
    return declaration ? declaration->name : symbol;
}

const char *gcnsim_kernel_name(const gcnsim_device *device, size_t index)
{
    return device->main_module ? gcnsim_module_kernel_name(device->main_module, index) : NULL;
}

const char *gcnsim_module_printed(const gcnsim_module *module)
{
    return text_string(&module->printed);
}
