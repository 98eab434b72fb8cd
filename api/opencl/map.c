/* Mapping and migration. The host and the device share a buffer's bytes, so neither moves any. */
#include "api/opencl/memory.h"

enum { MAP_WRITES = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION };

typedef struct {
    uint8_t *start;
    size_t size;
    bool writes;
} Mapping;

static bool run_map(const void *details, Interval *time UNUSED)
{
    const Mapping *mapping = details;
    if (mapping->writes)
        session_note_write(session_get(), (uintptr_t)mapping->start, mapping->size);
    return true;
}

static cl_int check_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    if (!size || !memory_holds(buffer, offset, size) ||
        flags & ~(cl_map_flags)(CL_MAP_READ | MAP_WRITES) ||
        (flags & CL_MAP_WRITE_INVALIDATE_REGION && flags != CL_MAP_WRITE_INVALIDATE_REGION))
        return CL_INVALID_VALUE;
    bool forbidden = (flags & CL_MAP_READ && buffer->flags & NO_HOST_READS) ||
                     (flags & MAP_WRITES && buffer->flags & NO_HOST_WRITES);
    return forbidden ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static bool forget_mapping(cl_mem buffer, const void *pointer)
{
    FOR_EACH(mapping, &buffer->mappings) {
        if (*mapping == pointer) {
            *mapping = VEC_POP(&buffer->mappings);
            return true;
        }
    }
    return false;
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    DRIVER_CALL;
    cl_int status = submission_check(&SUBMISSION);
    status = status ? status : memory_check(buffer, command_queue);
    status = status ? status : check_map(buffer, map_flags, offset, size);
    if (status)
        return with_error(errcode_ret, status);
    uint8_t *start = buffer->bytes + offset;
    Mapping *mapping = HEAP_NEW(Mapping, 1);
    *mapping = (Mapping){start, size, map_flags != CL_MAP_READ};
    Command command = {.run = run_map, .details = mapping};
    command_use_memory(&command, buffer);
    handle_hold(buffer);
    status = submit(&SUBMISSION, CL_COMMAND_MAP_BUFFER, &command, blocking_map);
    if (!status)
        VEC_PUSH(&buffer->mappings, start);
    handle_drop(buffer);
    return status ? with_error(errcode_ret, status) : with_success(errcode_ret, start);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    DRIVER_CALL;
    cl_int status = submission_check(&SUBMISSION);
    status = status ? status : memory_check(memobj, command_queue);
    if (status)
        return status;
    if (!forget_mapping(memobj, mapped_ptr))
        return CL_INVALID_VALUE;
    Command command = {0};
    command_use_memory(&command, memobj);
    return submit(&SUBMISSION, CL_COMMAND_UNMAP_MEM_OBJECT, &command, false);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event)
{
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    DRIVER_CALL;
    cl_int status = submission_check(&SUBMISSION);
    if (!status && (!num_mem_objects || !mem_objects || flags & ~known))
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < num_mem_objects; i++)
        status = memory_check(mem_objects[i], command_queue);
    return status ? status : submit(&SUBMISSION, CL_COMMAND_MIGRATE_MEM_OBJECTS, NULL, false);
}
