#ifndef API_OPENCL_KERNEL_H
#define API_OPENCL_KERNEL_H

#include "api/opencl/program.h"

typedef struct {
    bool given;
    size_t lds_bytes;
    /* The kernel does not hold the buffer, so this may be stale, as its address then is. */
    cl_mem memory;
} KernelArgument;

struct _cl_kernel {
    Handle handle;
    cl_program program;
    const KernelInfo *info;
    const Signature *signature;
    KernelArgument *arguments;
    uint8_t *values; /* laid out as the signature says */
    size_t value_bytes;
};

/* With the blocks that its arguments have been given so far. */
uint64_t kernel_lds_bytes(cl_kernel kernel);
size_t kernel_largest_group(cl_kernel kernel);

#endif
