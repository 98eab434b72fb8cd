/* Runs another program, without a shell and for a limited time. */
#ifndef FRONTEND_VERIFY_COMPILER_PROCESS_H
#define FRONTEND_VERIFY_COMPILER_PROCESS_H

#include "core/text.h"

#include <stdatomic.h>

enum { MOST_PRINTED_BYTES = 1 << 27 }; /* enough for the IR after every pass */

typedef enum {
    PROCESS_EXITED,      /* `code` is its exit status */
    PROCESS_SIGNALLED,   /* `code` is the signal */
    PROCESS_TIMED_OUT,   /* it was killed, with its children */
    PROCESS_INTERRUPTED, /* likewise */
    PROCESS_NOT_STARTED, /* `code` is an errno */
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;
} ProcessStatus;

typedef struct {
    const char *const *words;     /* ends with NULL */
    const char *temporary_folder; /* its TMPDIR */
    unsigned seconds;
    const atomic_int *interrupted; /* it is stopped once this is not 0; may be NULL */
} Process;

/* The start of what it prints, on either stream, is added to `printed`. */
ProcessStatus process_run(const Process *process, Text *printed);

#endif
