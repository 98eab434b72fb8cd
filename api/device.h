/* What lies behind the handles of gcnsim.h. */
#ifndef API_DEVICE_H
#define API_DEVICE_H

#include "api/gcnsim.h"
#include "sim/sim.h"

struct gcnsim_device {
    Program *program;
    Simulator *simulator;
    Memory memory;
    Diag diag; /* of the call in progress */
    Text error;
};

struct gcnsim_buffer {
    const gcnsim_device *device;
    Region *region;
};

/* Ends a call. If it failed, what `device->diag` holds becomes the device's error. */
gcnsim_status device_conclude(gcnsim_device *device, bool succeeded);

#endif
