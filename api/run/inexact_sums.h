/* Explains a mismatch that the chip's own sums of products may have caused. */
#ifndef API_RUN_INEXACT_SUMS_H
#define API_RUN_INEXACT_SUMS_H

#include "api/run/setup.h"

typedef struct {
    const char *mnemonic; /* of an instruction of the kernel; NULL if there is no explanation */
    double tolerance;     /* absolute, and wide enough for every element */
} InexactSums;

/* For floats that differ. `care` may be NULL, as in compare_arrays. */
InexactSums inexact_sums_explain(const Setup *setup, ScalarType type, const uint8_t *expected,
                                 const uint8_t *care, const uint8_t *actual, uint64_t count);

#endif
