#include "api/opencl/memory.h"

#include "api/opencl/device.h"
#include "api/opencl/query.h"

#include <string.h>

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = NO_HOST_READS | NO_HOST_WRITES,
    PLACEMENT = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

cl_int memory_check(cl_mem memory, cl_command_queue queue)
{
    return !handle_is(memory, HANDLE_MEMORY)   ? CL_INVALID_MEM_OBJECT
           : memory->context != queue->context ? CL_INVALID_CONTEXT
                                               : CL_SUCCESS;
}

static bool flags_are_valid(cl_mem_flags flags)
{
    return !(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | PLACEMENT)) &&
           __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & PLACEMENT) == CL_MEM_USE_HOST_PTR);
}

static void destroy_memory(Handle *handle)
{
    cl_mem memory = (cl_mem)handle;
    session_free(session_get(), memory->storage);
    VEC_FREE(&memory->mappings);
}

static cl_int check_creation(cl_context context, const cl_mem_properties *properties,
                             cl_mem_flags flags, size_t size, const void *host_ptr)
{
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (properties && *properties)
        return CL_INVALID_PROPERTY;
    if (!flags_are_valid(flags))
        return CL_INVALID_VALUE;
    if (!size || size > device_largest_buffer())
        return CL_INVALID_BUFFER_SIZE;
    bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return needs_pointer == (host_ptr != NULL) ? CL_SUCCESS : CL_INVALID_HOST_PTR;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret)
{
    cl_int status = check_creation(context, properties, flags, size, host_ptr);
    if (status)
        return with_error(errcode_ret, status);
    Session *session = session_get();
    HostBuffer *storage = flags & CL_MEM_USE_HOST_PTR
                              ? session_adopt(session, NULL, host_ptr, size, 0)
                              : session_allocate(session, NULL, size, 0);
    if (!storage)
        return with_error(errcode_ret, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (flags & CL_MEM_COPY_HOST_PTR) {
        memcpy(storage->bytes, host_ptr, size);
        session_note_write(session, (uintptr_t)storage->bytes, size);
    }
    DRIVER_CALL;
    cl_mem memory = handle_create(HANDLE_MEMORY, sizeof *memory, context, destroy_memory);
    memory->context = context;
    memory->flags = flags ? flags : CL_MEM_READ_WRITE;
    memory->has_property_list = properties != NULL;
    memory->size = size;
    memory->bytes = storage->bytes;
    memory->storage = storage;
    return with_success(errcode_ret, memory);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

/* A sub-buffer may allow less than its parent, and never more. */
static bool narrows(cl_mem_flags flags, cl_mem_flags parent)
{
    cl_mem_flags kernel_limit = parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    cl_mem_flags host_limit = parent & HOST_ACCESS;
    return !(kernel_limit && flags & KERNEL_ACCESS & ~kernel_limit) &&
           !(host_limit && flags & HOST_ACCESS & ~(host_limit | CL_MEM_HOST_NO_ACCESS));
}

static cl_int check_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                               const cl_buffer_region *region)
{
    if (!handle_is(buffer, HANDLE_MEMORY) || buffer->parent)
        return CL_INVALID_MEM_OBJECT;
    if (!flags_are_valid(flags) || flags & PLACEMENT || !narrows(flags, buffer->flags) ||
        type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !memory_holds(buffer, region->origin, region->size))
        return CL_INVALID_VALUE;
    return !region->size                       ? CL_INVALID_BUFFER_SIZE
           : region->origin % DEVICE_ALIGNMENT ? CL_MISALIGNED_SUB_BUFFER_OFFSET
                                               : CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret)
{
    const cl_buffer_region *region = buffer_create_info;
    DRIVER_CALL;
    cl_int status = check_sub_buffer(buffer, flags, buffer_create_type, region);
    if (status)
        return with_error(errcode_ret, status);
    HostBuffer *view =
        session_view(session_get(), NULL, buffer->storage, region->origin, region->size);
    if (!view)
        return with_error(errcode_ret, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_mem_flags inherited = PLACEMENT | (flags & KERNEL_ACCESS ? 0 : KERNEL_ACCESS) |
                             (flags & HOST_ACCESS ? 0 : HOST_ACCESS);
    cl_mem memory = handle_create(HANDLE_MEMORY, sizeof *memory, buffer, destroy_memory);
    memory->context = buffer->context;
    memory->flags = flags | (buffer->flags & inherited);
    memory->parent = buffer;
    memory->offset = region->origin;
    memory->size = region->size;
    memory->bytes = buffer->bytes + region->origin;
    memory->storage = view;
    return with_success(errcode_ret, memory);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return handle_retain(memobj, HANDLE_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return handle_release(memobj, HANDLE_MEMORY);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret)
{
    Query query = {param_value_size, param_value, param_value_size_ret};
    DRIVER_CALL;
    if (!handle_is(memobj, HANDLE_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    switch (param_name) {
    case CL_MEM_TYPE: return ANSWER(query, cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return ANSWER(query, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE: return ANSWER(query, size_t, memobj->size);
    case CL_MEM_HOST_PTR:
        return ANSWER(query, void *, memobj->flags &CL_MEM_USE_HOST_PTR ? memobj->bytes : NULL);
    case CL_MEM_MAP_COUNT: return ANSWER(query, cl_uint, (cl_uint)memobj->mappings.count);
    case CL_MEM_REFERENCE_COUNT: return ANSWER(query, cl_uint, memobj->handle.references);
    case CL_MEM_CONTEXT: return ANSWER(query, cl_context, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(query, cl_mem, memobj->parent);
    case CL_MEM_OFFSET: return ANSWER(query, size_t, memobj->offset);
    case CL_MEM_USES_SVM_POINTER: return ANSWER(query, cl_bool, CL_FALSE);
    case CL_MEM_PROPERTIES:
        return answer_bytes(query, &(cl_mem_properties){0},
                            memobj->has_property_list ? sizeof(cl_mem_properties) : 0);
    default: return CL_INVALID_VALUE;
    }
}

typedef struct {
    Deferred work;
    void (*notify)(cl_mem, void *);
    cl_mem memory;
    void *user_data;
} MemoryDestructor;

static void call_destructor(Deferred *work)
{
    const MemoryDestructor *destructor = (MemoryDestructor *)work;
    destructor->notify(destructor->memory, destructor->user_data);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void (*pfn_notify)(cl_mem, void *),
                                        void *user_data)
{
    DRIVER_CALL;
    if (!handle_is(memobj, HANDLE_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    MemoryDestructor *destructor = HEAP_NEW(MemoryDestructor, 1);
    *destructor = (MemoryDestructor){
        {memobj->handle.on_destroy, call_destructor}, pfn_notify, memobj, user_data};
    memobj->handle.on_destroy = &destructor->work;
    return CL_SUCCESS;
}
