#include "api/opencl/device.h"

#include <time.h>

cl_int device_match_type(cl_device_type type)
{
    const cl_device_type ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
    const cl_device_type others =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    return type & ours ? CL_SUCCESS : type & others ? CL_DEVICE_NOT_FOUND : CL_INVALID_DEVICE_TYPE;
}

cl_int device_check_list(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] != &driver.device)
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    if (platform && platform != &driver.platform)
        return CL_INVALID_PLATFORM;
    if (devices ? !num_entries : !num_devices)
        return CL_INVALID_VALUE;
    cl_int status = device_match_type(device_type);
    if (devices && !status)
        *devices = &driver.device;
    if (num_devices)
        *num_devices = !status;
    return status;
}

/* A root device has no reference count. */
cl_int clRetainDevice(cl_device_id device)
{
    return device_check_list(1, &device);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return device_check_list(1, &device);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    if (device != &driver.device)
        return CL_INVALID_DEVICE;
    if (!host_timestamp)
        return CL_INVALID_VALUE;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *host_timestamp = (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp,
                               cl_ulong *host_timestamp)
{
    cl_int status = clGetHostTimer(device, device_timestamp ? host_timestamp : NULL);
    if (!status)
        *device_timestamp = session_clock(session_get());
    return status;
}
