/* A code object on the device, with what its metadata says of each kernel. It never changes. */
#ifndef API_OPENCL_EXECUTABLE_H
#define API_OPENCL_EXECUTABLE_H

#include "api/opencl/driver.h"

typedef struct {
    const char *type_name; /* NULL if the metadata does not say */
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    cl_int refusal; /* what setting it gives, if it is an image or another absent thing */
} ParamInfo;

typedef struct {
    const Kernel *kernel;
    const ParamInfo *params; /* one for each Param of its signature */
    const char *attributes;
} KernelInfo;

typedef struct {
    Module *module;
    VEC(KernelInfo) kernels;
    Arena arena;
} Executable;

/* Both may wait for the device. Loading gives NULL, with the reason added to `log`. */
Executable *executable_load(const Text *code_object, Text *log);
void executable_free(Executable *executable);

size_t executable_variable_bytes(const Executable *executable);

#endif
