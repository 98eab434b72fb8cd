#ifndef API_OPENCL_PROGRAM_H
#define API_OPENCL_PROGRAM_H

#include "api/opencl/binary.h"
#include "api/opencl/executable.h"

typedef enum { FROM_SOURCE, FROM_BINARY, FROM_LINKER } ProgramOrigin;

struct _cl_program {
    Handle handle;
    cl_context context;
    ProgramOrigin origin;
    Text source; /* never changes */
    Binary binary;
    Executable *executable; /* NULL unless it has been built or linked */
    cl_build_status status;
    Text options, log;
    bool hides_arguments; /* its source was compiled without -cl-kernel-arg-info */
    size_t kernel_count;  /* of the kernel objects that exist */
};

/* Needs the lock. */
cl_program program_create(cl_context context, ProgramOrigin origin);

#endif
