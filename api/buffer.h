/* A buffer that a caller of the library made or adopted. */
#ifndef API_BUFFER_H
#define API_BUFFER_H

#include "api/device.h"

struct gcnsim_buffer {
    Device *device;
    Region *region;
    size_t index; /* in the device's list */
};

#endif
