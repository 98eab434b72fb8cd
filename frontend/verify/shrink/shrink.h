/* Cuts a failing function down to the few lines that still fail. */
#ifndef FRONTEND_VERIFY_SHRINK_SHRINK_H
#define FRONTEND_VERIFY_SHRINK_SHRINK_H

#include "core/text.h"

typedef struct {
    const char *function; /* keeps its name, but may lose and gain parameters */
    /* Each candidate is a whole module that verifies, but may have undefined behaviour. */
    bool (*still_fails)(void *self, const char *candidate);
    void *self;
    unsigned budget; /* the most calls of `still_fails` */
} ShrinkRequest;

/* Appends to `out` the smallest module found to fail, or nothing if none does, not even the
 * function as it stands. Returns the number of tries. */
unsigned shrink(const char *text, const ShrinkRequest *request, Text *out);

#endif
