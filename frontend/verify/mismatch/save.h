/* Keeps a mismatch as a case file, which `test`, `run` and `debug` replay. */
#ifndef FRONTEND_VERIFY_MISMATCH_SAVE_H
#define FRONTEND_VERIFY_MISMATCH_SAVE_H

#include "frontend/verify/mismatch/failure.h"

typedef struct {
    const char *folder; /* which exists, and is the case's own */
    const char *name;
    const char *subject; /* as the user gave it */
    const char *header;  /* lines to put before the IR */
    Diag *diag;
} Destination;

bool save_case(const Destination *destination, const Failure *failure);

#endif
