/* A device: an address space, the modules and buffers in it, and threads that outlast a launch. */
#ifndef API_DEVICE_H
#define API_DEVICE_H

#include "api/gcnsim.h"
#include "api/number_guard.h"
#include "core/finding.h"
#include "core/launch.h"

typedef struct gcnsim_device Device;
typedef struct gcnsim_module Module;
typedef struct gcnsim_buffer Buffer;

struct gcnsim_device {
    Memory memory;
    ThreadPool *pool;
    atomic_bool cancelled;
    VEC(Module *) modules;
    Module *main_module; /* that of gcnsim_load; NULL until then */
    uint64_t next_span;  /* of the address map, where the search for a load address begins */
    VEC(Buffer *) buffers;

    Diag diag; /* of the call in progress */
    Text error;
    NumberGuard guard;
    bool guarded; /* false between calls */
};

/* Begins a call that reads or prints numbers: the caller's locale and rounding mode are set aside.
 */
void device_begin(Device *device);
/* Ends a call. If it failed, what `device->diag` holds becomes the device's error. */
gcnsim_status device_conclude(Device *device, bool succeeded);
/* Ends a call with this error. */
gcnsim_status device_refuse(Device *device, const char *format, ...) PRINTF_LIKE(2, 3);

/* Lets a launch use the device's threads, and be cancelled. */
void device_attach(Device *device, Launch *launch);
/* After a run of such a launch: a cancellation that stopped it is spent. `fault` may be NULL. */
void device_note_fault(Device *device, const Finding *fault);

#endif
