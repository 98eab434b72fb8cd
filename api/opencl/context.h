#ifndef API_OPENCL_CONTEXT_H
#define API_OPENCL_CONTEXT_H

#include "api/opencl/driver.h"

typedef void ContextNotify(const char *message, const void *details, size_t size, void *user_data);

struct _cl_context {
    Handle handle;
    VEC(cl_context_properties) properties; /* as given, with the final 0 */
    ContextNotify *notify;                 /* may be NULL; it never changes */
    void *user_data;
};

#endif
