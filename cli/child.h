/* The program that `gcnsim exec` runs, and the signals that are meant for it. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include "core/diag.h"

#include <sys/types.h>

typedef struct {
    pid_t id;
    int signals; /* a file that can be read when one has come */
    int status;  /* once it has ended: its own, or 128 + a signal's number */
} Child;

/* Looks for it on PATH, as a shell does. False after an error. */
bool child_start(Child *child, char *const *words, char *const *environment, Diag *diag);
/* Takes one signal, and passes it on unless the child has had it too. True if the child has ended.
 */
bool child_take_signal(Child *child);

#endif
