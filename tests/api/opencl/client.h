/* Loads the built driver as the ICD loader would, and opens a context and a queue on it. */
#ifndef TESTS_API_OPENCL_CLIENT_H
#define TESTS_API_OPENCL_CLIENT_H

#include "api/opencl/khronos.h"
#include "core/text.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

typedef struct {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, with profiling */
} Client;

/* Both are set by client_open, in the test's own process. */
extern const cl_icd_dispatch *cl;
extern Client client;

#define EXPECT_CL(call, wanted) ck_assert_int_eq(call, wanted)
#define EXPECT_OK(call) EXPECT_CL(call, CL_SUCCESS)
/* For a function that makes an object, without its last argument. */
#define EXPECT_REFUSED(wanted, function, ...)                    \
    do {                                                         \
        cl_int refusal = CL_SUCCESS;                             \
        ck_assert_ptr_null(cl->function(__VA_ARGS__, &refusal)); \
        EXPECT_CL(refusal, wanted);                              \
    } while (0)
#define NO_EVENTS 0, NULL, NULL

void client_open(void);
/* What the driver has written to standard error. */
const char *client_messages(void);

/* The code object of a .ll or .s file of this folder, which is left in the scratch file "code.o".
 */
Text client_code_object(const char *file, const char *mcpu);
cl_program client_program(const char *file);
cl_kernel client_kernel(const char *name);               /* of kernels.ll */
cl_mem client_buffer(size_t size, const void *contents); /* `contents` may be NULL */
cl_int client_enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, size_t items,
                          cl_int amount, cl_event *event);
cl_int client_read_int(cl_mem buffer, size_t index);
cl_int client_status(cl_event event);

#endif
