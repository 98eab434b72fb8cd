/* Answers to the clGet...Info functions. */
#ifndef API_OPENCL_QUERY_H
#define API_OPENCL_QUERY_H

#include "api/opencl/khronos.h"

/* The last three parameters of each of them. */
typedef struct {
    size_t capacity;
    void *value;      /* may be NULL */
    size_t *size_ret; /* may be NULL */
} Query;

cl_int answer_bytes(Query query, const void *bytes, size_t size);
cl_int answer_string(Query query, const char *text);
/* The names alone, with spaces between them. */
cl_int answer_names(Query query, const cl_name_version *list, size_t count);

#define ANSWER(query, Type, ...) \
    answer_bytes(query, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

#endif
