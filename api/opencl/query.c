#include "api/opencl/query.h"

#include "core/text.h"

#include <string.h>

cl_int answer_bytes(Query query, const void *bytes, size_t size)
{
    if (query.value && query.capacity < size)
        return CL_INVALID_VALUE;
    if (query.value && size)
        memcpy(query.value, bytes, size);
    if (query.size_ret)
        *query.size_ret = size;
    return CL_SUCCESS;
}

cl_int answer_string(Query query, const char *text)
{
    return answer_bytes(query, text, strlen(text) + 1);
}

cl_int answer_names(Query query, const cl_name_version *list, size_t count)
{
    Text names = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&names, "%s%s", i ? " " : "", list[i].name);
    cl_int status = answer_string(query, text_string(&names));
    text_free(&names);
    return status;
}
