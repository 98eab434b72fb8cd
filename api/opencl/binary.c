#include "api/opencl/binary.h"

#include "api/opencl/driver.h"
#include "isa/object/elf.h"
#include "isa/object/metadata.h"

#include <string.h>

static void add_heading(cl_program_binary_type type, size_t size, Text *out)
{
    text_printf(out, "gcnsim OpenCL %s for %s, %020zu bytes\n",
                type == CL_PROGRAM_BINARY_TYPE_LIBRARY ? "library" : "object",
                driver_settings()->target.name, size);
}

static bool read_bitcode(const char *bytes, size_t size, cl_program_binary_type type,
                         Binary *binary)
{
    const char *line_end = memchr(bytes, '\n', size);
    if (!line_end)
        return false;
    size_t length = (size_t)(line_end + 1 - bytes);
    Text heading = {0};
    add_heading(type, size - length, &heading);
    bool matches = heading.length == length && memcmp(heading.data, bytes, length) == 0;
    text_free(&heading);
    if (matches) {
        binary->type = type;
        text_add_bytes(&binary->contents, bytes + length, size - length);
    }
    return matches;
}

json_t *code_object_metadata(const void *bytes, size_t size)
{
    Object object = {0};
    Diag ignored = {0};
    bool ok = is_binary_object(bytes, size) &&
              object_read(&object, "binary", bytes, size, &driver_settings()->target, &ignored) &&
              object.os == OS_HSA;
    json_t *metadata = ok ? object_metadata(&object, &ignored) : NULL;
    object_free(&object);
    diag_free(&ignored);
    return metadata;
}

bool binary_read(const void *bytes, size_t size, Binary *binary)
{
    json_t *metadata = code_object_metadata(bytes, size);
    if (!metadata)
        return read_bitcode(bytes, size, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, binary) ||
               read_bitcode(bytes, size, CL_PROGRAM_BINARY_TYPE_LIBRARY, binary);
    json_decref(metadata);
    binary->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    text_add_bytes(&binary->contents, bytes, size);
    return true;
}

void binary_write(const Binary *binary, Text *out)
{
    if (binary->type == CL_PROGRAM_BINARY_TYPE_NONE)
        return;
    if (binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        add_heading(binary->type, binary->contents.length, out);
    text_add_bytes(out, binary->contents.data, binary->contents.length);
}
