/* The platform, the device, and the lives of objects. */
#include "tests/api/opencl/client.h"

#include <stdlib.h>

TEST(every_entry_of_the_dispatch_table_is_filled)
{
    client_open();
    void *entries[sizeof *cl / sizeof(void *)];
    memcpy(entries, cl, sizeof entries);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        EXPECT(entries[i], "entry %zu is empty", i);
}

TEST(the_device_is_the_chip_that_was_asked_for)
{
    setenv("GCNSIM_MCPU", "tahiti", 1);
    client_open();
    char name[16], extensions[1024];
    cl_ulong lds_bytes;
    EXPECT_OK(cl->clGetDeviceInfo(client.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    ck_assert_str_eq(name, "gfx600");
    EXPECT_OK(cl->clGetDeviceInfo(client.device, CL_DEVICE_LOCAL_MEM_SIZE, 8, &lds_bytes, NULL));
    ck_assert_uint_eq(lds_bytes, 32768);
    EXPECT_OK(cl->clGetDeviceInfo(client.device, CL_DEVICE_EXTENSIONS, sizeof extensions,
                                  extensions, NULL));
    EXPECT_CONTAINS(extensions, "cl_khr_fp64");
    EXPECT_LACKS(extensions, "cl_khr_fp16");
}

TEST(every_query_about_the_device_is_answered_and_checks_its_room)
{
    client_open();
    char value[4096];
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         name++) {
        bool exists = name != 0x105f && (name < 0x106a || name > 0x106e); /* unassigned */
        size_t size = 0;
        cl_int status = cl->clGetDeviceInfo(client.device, name, sizeof value, value, &size);
        EXPECT(status == (exists ? CL_SUCCESS : CL_INVALID_VALUE), "0x%x gives %d", name, status);
        if (size)
            EXPECT_CL(cl->clGetDeviceInfo(client.device, name, size - 1, value, NULL),
                      CL_INVALID_VALUE);
    }
}

TEST(contexts_check_their_types_and_properties)
{
    client_open();
    const cl_context_properties platform = (cl_context_properties)client.platform;
    const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM,
                                           platform, 0};
    const cl_context_properties other[] = {CL_CONTEXT_PLATFORM, 8, 0};
    EXPECT_REFUSED(CL_DEVICE_NOT_FOUND, clCreateContextFromType, NULL, CL_DEVICE_TYPE_CPU, NULL,
                   NULL);
    EXPECT_REFUSED(CL_INVALID_DEVICE_TYPE, clCreateContextFromType, NULL, 0, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext, twice, 1, &client.device, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_PLATFORM, clCreateContext, other, 1, &client.device, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateContext, NULL, 1, &client.device, NULL, &client);
}

TEST(wrong_and_released_handles_are_refused)
{
    client_open();
    cl_mem buffer = client_buffer(4, NULL);
    EXPECT_CL(cl->clRetainContext((cl_context)buffer), CL_INVALID_CONTEXT);
    EXPECT_CL(cl->clFinish((cl_command_queue)client.context), CL_INVALID_COMMAND_QUEUE);
    EXPECT_OK(cl->clReleaseMemObject(buffer));
    ck_assert_ptr_eq(*(const cl_icd_dispatch **)buffer, cl); /* as the loader would find it */
    EXPECT_CL(cl->clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
}

static char destroyed[8];

static void note_buffer(cl_mem buffer UNUSED, void *letter)
{
    destroyed[strlen(destroyed)] = *(const char *)letter;
}

static void note_context(cl_context context UNUSED, void *letter)
{
    note_buffer(NULL, letter);
}

TEST(an_object_outlasts_its_users_and_calls_its_destructors_in_reverse)
{
    client_open();
    cl_mem whole = client_buffer(256, NULL);
    cl_mem part = cl->clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                        &(cl_buffer_region){128, 4}, NULL);
    EXPECT_OK(cl->clSetMemObjectDestructorCallback(whole, note_buffer, "a"));
    EXPECT_OK(cl->clSetMemObjectDestructorCallback(whole, note_buffer, "b"));
    EXPECT_OK(cl->clSetMemObjectDestructorCallback(part, note_buffer, "p"));
    EXPECT_OK(cl->clSetContextDestructorCallback(client.context, note_context, "c"));
    EXPECT_OK(cl->clReleaseContext(client.context));
    EXPECT_OK(cl->clReleaseCommandQueue(client.queue));
    EXPECT_OK(cl->clReleaseMemObject(whole));
    ck_assert_str_eq(destroyed, "");
    EXPECT_OK(cl->clReleaseMemObject(part));
    ck_assert_str_eq(destroyed, "pbac");
}

TEST(absent_features_give_the_specified_errors)
{
    client_open();
    cl_uint formats = 1;
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    EXPECT_OK(cl->clGetSupportedImageFormats(client.context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL,
                                             &formats));
    ck_assert_uint_eq(formats, 0);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clCreateImage2D, client.context, 0, &format, 4, 4, 0,
                   NULL);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateImage2D, NULL, 0, &format, 4, 4, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clCreatePipe, client.context, 0, 4, 4, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clCreateProgramWithIL, client.context, "SPIR", 4);
    EXPECT_REFUSED(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueue, client.context, client.device,
                   CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    ck_assert_ptr_null(cl->clSVMAlloc(client.context, 0, 4, 0));
}
