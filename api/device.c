#include "api/device.h"

#include "core/file.h"
#include "core/limits.h"
#include "core/version.h"
#include "frontend/load.h"
#include "isa/asm/load.h"

/* Of a buffer, the part that its caller is taken to fill. */
enum { DENSE_BUFFER_BYTES = 64 << 20 };

const char *gcnsim_version(void)
{
    return version_string();
}

gcnsim_device *gcnsim_open(void)
{
    gcnsim_device *device = HEAP_NEW(gcnsim_device, 1);
    device->c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    if (!device->c_locale)
        out_of_memory();
    return device;
}

static void unload(gcnsim_device *device)
{
    if (device->simulator)
        sim_free(device->simulator);
    if (device->program)
        program_free(device->program);
    device->simulator = NULL;
    device->program = NULL;
}

void gcnsim_close(gcnsim_device *device)
{
    if (!device)
        return;
    unload(device);
    memory_free(&device->memory);
    text_free(&device->error);
    freelocale(device->c_locale);
    free(device);
}

const char *gcnsim_error(const gcnsim_device *device)
{
    return text_string(&device->error);
}

void device_begin(gcnsim_device *device)
{
    device->callers_locale = uselocale(device->c_locale);
    fegetenv(&device->callers_floats);
    fesetenv(FE_DFL_ENV);
}

gcnsim_status device_conclude(gcnsim_device *device, bool succeeded)
{
    if (!succeeded) {
        text_truncate(&device->error, 0);
        diag_render(&device->diag, false, &device->error);
    }
    diag_free(&device->diag);
    if (device->callers_locale) {
        uselocale(device->callers_locale);
        fesetenv(&device->callers_floats);
        device->callers_locale = NULL;
    }
    return succeeded ? GCNSIM_OK : GCNSIM_ERROR;
}

static Program *compile(const char *name, const void *bytes, size_t size, const char *mcpu,
                        Diag *diag)
{
    Source *source = source_from_bytes(name, bytes, size, diag);
    IrModule *module = source ? ir_parse(source, diag) : NULL;
    Target target;
    Program *program = module && choose_ir_target(module, mcpu, &target, diag)
                           ? compile_ir_program(module, &target, NULL, diag)
                           : NULL;
    ir_module_free(module);
    source_free(source);
    return program;
}

gcnsim_status gcnsim_load(gcnsim_device *device, const char *name, const void *bytes, size_t size,
                          const char *mcpu)
{
    Diag *diag = &device->diag;
    Target target;
    device_begin(device);
    name = name ? name : "program";
    if (device->program)
        return device_conclude(
            device,
            diag_error(diag, NO_LOC, "this device has its program; open another for %s", name));
    if (looks_like_ir(name, bytes, size))
        device->program = compile(name, bytes, size, mcpu, diag);
    else if (!mcpu || target_parse(mcpu, &target, NO_LOC, diag))
        device->program = program_from_bytes(
            name, bytes, size, &(ProgramOptions){.target = mcpu ? &target : NULL}, diag);
    device->simulator = device->program ? sim_create(device->program, NULL, diag) : NULL;
    if (!device->simulator)
        unload(device);
    return device_conclude(device, device->simulator != NULL);
}

gcnsim_status gcnsim_load_file(gcnsim_device *device, const char *path, const char *mcpu)
{
    Text bytes = {0};
    gcnsim_status status = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, &device->diag)
                               ? gcnsim_load(device, path, text_string(&bytes), bytes.length, mcpu)
                               : device_conclude(device, false);
    text_free(&bytes);
    return status;
}

const char *gcnsim_kernel_name(const gcnsim_device *device, size_t index)
{
    const Program *program = device->program;
    return program && index < program->kernels.count ? program->kernels.items[index].signature.name
                                                     : NULL;
}

gcnsim_buffer *gcnsim_buffer_create(gcnsim_device *device, const char *name, uint64_t size)
{
    Memory *memory = &device->memory;
    if (!name)
        name = arena_printf(&memory->arena, "buffer%zu", memory->regions.count);
    gcnsim_buffer made = {device, memory_add(memory, REGION_BUFFER, name, size, &device->diag)};
    if (made.region)
        region_prefer_huge_pages(made.region, DENSE_BUFFER_BYTES);
    return device_conclude(device, made.region != NULL) == GCNSIM_OK
               ? arena_copy(&memory->arena, &made, sizeof made)
               : NULL;
}

void *gcnsim_buffer_data(gcnsim_buffer *buffer)
{
    return buffer->region->bytes;
}

uint64_t gcnsim_buffer_size(const gcnsim_buffer *buffer)
{
    return buffer->region->size;
}

uint64_t gcnsim_buffer_address(const gcnsim_buffer *buffer)
{
    return buffer->region->base;
}
