/* Limits on what a launch is given. docs/limits.md lists them with those of the other parts. */
#ifndef CORE_LIMITS_H
#define CORE_LIMITS_H

#include <stdint.h>

#define LIMIT_TEXT_FILE_BYTES (UINT64_C(64) << 20)
#define LIMIT_OBJECT_FILE_BYTES (UINT64_C(512) << 20)
#define LIMIT_BUFFER_BYTES (UINT64_C(4) << 30)
#define LIMIT_MEMORY_BYTES (UINT64_C(16) << 30)
#define LIMIT_GRID_ITEMS (UINT64_C(1) << 32)

enum {
    LIMIT_GROUP_ITEMS = 1024,
    LIMIT_LDS_BYTES = 163840, /* of the chip that has most */
    LIMIT_ARGUMENT_BYTES = 1 << 20,
    LIMIT_UNDESCRIBED_ARGUMENTS = 512,
    LIMIT_THREADS = 256,
    LIMIT_CASE_NESTING = 16,
    LIMIT_CASE_FILES = 1024,
};

#endif
