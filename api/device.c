#include "api/device.h"

#include "core/version.h"

const char *gcnsim_version(void)
{
    return version_string();
}

gcnsim_device *gcnsim_open(void)
{
    gcnsim_device *device = HEAP_NEW(gcnsim_device, 1);
    device->pool = pool_create();
    return device;
}

void gcnsim_close(gcnsim_device *device)
{
    if (!device)
        return;
    pool_free(device->pool);
    while (device->modules.count)
        gcnsim_module_free(VEC_LAST(&device->modules));
    while (device->buffers.count)
        gcnsim_buffer_free(VEC_LAST(&device->buffers));
    VEC_FREE(&device->modules);
    VEC_FREE(&device->buffers);
    memory_free(&device->memory);
    text_free(&device->error);
    free(device);
}

const char *gcnsim_error(const gcnsim_device *device)
{
    return text_string(&device->error);
}

void device_begin(gcnsim_device *device)
{
    number_guard_begin(&device->guard);
    device->guarded = true;
}

gcnsim_status device_conclude(gcnsim_device *device, bool succeeded)
{
    if (!succeeded) {
        text_truncate(&device->error, 0);
        diag_render(&device->diag, false, &device->error);
    }
    diag_free(&device->diag);
    if (device->guarded)
        number_guard_end(&device->guard);
    device->guarded = false;
    return succeeded ? GCNSIM_OK : GCNSIM_ERROR;
}

gcnsim_status device_refuse(Device *device, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(&device->diag, SEVERITY_ERROR, NO_LOC, format, arguments);
    va_end(arguments);
    return device_conclude(device, false);
}

void gcnsim_cancel(gcnsim_device *device)
{
    atomic_store(&device->cancelled, true);
}

void gcnsim_withdraw_cancel(gcnsim_device *device)
{
    atomic_store(&device->cancelled, false);
}

void device_attach(Device *device, Launch *launch)
{
    launch->pool = device->pool;
    launch->cancelled = &device->cancelled;
}

void device_note_fault(Device *device, const Finding *fault)
{
    if (fault && string_equal(fault->kind, FAULT_CANCELLED))
        gcnsim_withdraw_cancel(device);
}
