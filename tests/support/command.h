/*
 * Runs the gcnsim command as a user would, in a scratch folder of the test's own.
 * Returned strings last until the test ends.
 */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "core/base.h"

/* The sanitizers need addresses and memory of their own, so tests of limits on those are left out.
 */
#if defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* A shell command, with the built gcnsim first in PATH and the source tree in $SOURCE. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1, 2);

#define EXPECT_STATUS(outcome, wanted)                                                           \
    EXPECT((outcome).status == (wanted), "exit %d, not %d:\n%.1500s\n%.1500s", (outcome).status, \
           wanted, (outcome).out, (outcome).err)

const char *scratch_path(const char *name);
/* Both return the file's full path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);
const char *scratch_read(const char *name);

/* Fixtures of the test runner. */
void scratch_create(void);
void scratch_begin_test(void);
void scratch_remove(void);

#endif
