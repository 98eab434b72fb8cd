/* What lies behind the handles of gcnsim.h. */
#ifndef API_DEVICE_H
#define API_DEVICE_H

#include "api/gcnsim.h"
#include "sim/sim.h"

#include <fenv.h>
#include <locale.h>

struct gcnsim_device {
    Program *program;
    Simulator *simulator;
    Memory memory;
    Diag diag; /* of the call in progress */
    Text error;
    locale_t c_locale, callers_locale; /* the second is NULL between calls */
    fenv_t callers_floats;
};

struct gcnsim_buffer {
    const gcnsim_device *device;
    Region *region;
};

/* Begins a call that reads or prints numbers: the caller's locale and rounding mode are set aside.
 */
void device_begin(gcnsim_device *device);
/* Ends a call. If it failed, what `device->diag` holds becomes the device's error. */
gcnsim_status device_conclude(gcnsim_device *device, bool succeeded);

#endif
