/* Buffers and sub-buffers, the only memory objects that there are. */
#ifndef API_OPENCL_MEMORY_H
#define API_OPENCL_MEMORY_H

#include "api/opencl/schedule.h"

enum {
    NO_HOST_READS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NO_HOST_WRITES = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
};

struct _cl_mem {
    Handle handle;
    cl_context context;
    cl_mem_flags flags;
    bool has_property_list; /* which can only be empty */
    cl_mem parent;          /* of a sub-buffer */
    size_t offset, size;
    uint8_t *bytes;       /* on the host */
    HostBuffer *storage;  /* what kernels reach */
    VEC(void *) mappings; /* the pointers that have not been unmapped */
};

/* Whether a queue's commands may use the buffer. Needs the lock. */
cl_int memory_check(cl_mem memory, cl_command_queue queue);

static inline void command_use_memory(Command *command, cl_mem memory)
{
    command_hold(command, memory);
    command->uses_host |= (memory->flags & CL_MEM_USE_HOST_PTR) != 0;
}

static inline bool memory_holds(cl_mem memory, size_t offset, size_t size)
{
    return offset <= memory->size && size <= memory->size - offset;
}

static inline cl_mem memory_root(cl_mem memory)
{
    return memory->parent ? memory->parent : memory;
}

#endif
