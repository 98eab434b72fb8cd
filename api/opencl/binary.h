/*
 * What CL_PROGRAM_BINARIES gives. An executable is an ordinary code object. A compiled object or a
 * library is a line that names its type and chip, and then LLVM bitcode.
 */
#ifndef API_OPENCL_BINARY_H
#define API_OPENCL_BINARY_H

#include "api/opencl/khronos.h"
#include "core/json.h"
#include "core/text.h"

/* Ready when zeroed. */
typedef struct {
    cl_program_binary_type type;
    Text contents; /* without that line */
} Binary;

/* False if the bytes are no binary for the device. */
bool binary_read(const void *bytes, size_t size, Binary *binary);
void binary_write(const Binary *binary, Text *out);
/* The metadata of a code object; NULL if it is none for the device. */
json_t *code_object_metadata(const void *bytes, size_t size);

#endif
