/* The one device, and the limits that it states. */
#ifndef API_OPENCL_DEVICE_H
#define API_OPENCL_DEVICE_H

#include "api/opencl/driver.h"

#define OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
#define OPENCL_VERSION_TEXT "OpenCL 3.0 gcnsim " GCNSIM_VERSION

enum {
    /* What clang compiles for, unless a kernel requires a size. */
    DEVICE_GROUP_ITEMS = 256,
    DEVICE_ALIGNMENT = 128, /* of a buffer, in bytes: that of a long16 */
    DEVICE_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

uint64_t device_largest_buffer(void);
/* CL_SUCCESS if the device is of one of these types. */
cl_int device_match_type(cl_device_type type);
/* Checks a list of devices, which may be empty. */
cl_int device_check_list(cl_uint count, const cl_device_id *devices);

#endif
