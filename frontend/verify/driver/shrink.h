/* Cuts a failing function down to the few lines that still fail. */
#ifndef FRONTEND_VERIFY_DRIVER_SHRINK_H
#define FRONTEND_VERIFY_DRIVER_SHRINK_H

#include "core/text.h"

typedef struct {
    const char *function; /* keeps its name and signature */
    /* Each candidate is a whole module that verifies, but may have undefined behaviour. */
    bool (*still_fails)(void *self, const char *candidate);
    void *self;
    unsigned budget; /* the most calls of `still_fails` */
} ShrinkRequest;

/*
 * Appends to `out` the smallest module found to fail; that is `text` itself, which is taken to
 * fail, if nothing smaller does. Returns the number of tries.
 */
unsigned shrink(const char *text, const ShrinkRequest *request, Text *out);

#endif
