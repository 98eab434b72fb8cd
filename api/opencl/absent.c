/* The entry points of the other optional features that the device lacks. */
#include "api/opencl/device.h"

/* The prototypes are Khronos's, and few of the parameters matter. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Sub-devices */

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    return in_device == &driver.device ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device,
                             const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices)
{
    return in_device == &driver.device ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

/* Shared virtual memory */

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers,
                        void *svm_pointers[],
                        void (*pfn_free_func)(cl_command_queue queue, cl_uint num_svm_pointers,
                                              void *svm_pointers[], void *user_data),
                        void *user_data, cl_uint num_events_in_wait_list,
                        const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return unless_invalid(kernel, HANDLE_KERNEL, CL_INVALID_OPERATION);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value)
{
    return unless_invalid(kernel, HANDLE_KERNEL, CL_INVALID_OPERATION);
}

/* Pipes, and queues on the device */

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties,
                    cl_int *errcode_ret)
{
    return with_error(errcode_ret, unless_invalid(context, HANDLE_CONTEXT, CL_INVALID_OPERATION));
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size,
                     void *param_value, size_t *param_value_size_ret)
{
    return CL_INVALID_MEM_OBJECT;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue command_queue)
{
    return unless_invalid(context, HANDLE_CONTEXT, CL_INVALID_OPERATION);
}

/* Other kinds of program */

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret)
{
    return with_error(errcode_ret, unless_invalid(context, HANDLE_CONTEXT, CL_INVALID_OPERATION));
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    cl_int status = device_check_list(num_devices, device_list);
    return with_error(errcode_ret,
                      unless_invalid(context, HANDLE_CONTEXT, status ? status : CL_INVALID_VALUE));
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    return unless_invalid(program, HANDLE_PROGRAM, CL_INVALID_OPERATION);
}

cl_int clSetProgramReleaseCallback(cl_program program,
                                   void (*pfn_notify)(cl_program program, void *user_data),
                                   void *user_data)
{
    return unless_invalid(program, HANDLE_PROGRAM, CL_INVALID_OPERATION);
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void (*user_func)(void *), void *args,
                             size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
                             const void **args_mem_loc, cl_uint num_events_in_wait_list,
                             const cl_event *event_wait_list, cl_event *event)
{
    return unless_invalid(command_queue, HANDLE_QUEUE, CL_INVALID_OPERATION);
}
