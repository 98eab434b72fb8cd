/* Compares an array with the one that was expected. */
#ifndef CORE_COMPARE_H
#define CORE_COMPARE_H

#include "core/diag.h"
#include "core/scalar.h"

/* A float matches if any of the three holds. Zeroed, it asks for the same bits or two NaNs. */
typedef struct {
    bool given;
    uint64_t ulps;
    double absolute, relative; /* relative to the expected value */
} Tolerance;

/* Parses `ulp:N|abs:X|rel:X[,...]`. */
bool tolerance_parse(const char *text, Loc loc, Tolerance *tolerance, Diag *diag);

enum { DIFFERENCES_KEPT = 4 };

typedef struct {
    uint64_t compared, differing;
    uint64_t first[DIFFERENCES_KEPT]; /* indices */
} Comparison;

/* `care` may be NULL; otherwise only its set bits count. See core/sparse.h for large arrays. */
Comparison compare_arrays(ScalarType type, const uint8_t *expected, const uint8_t *care,
                          const uint8_t *actual, uint64_t count, Tolerance tolerance);

#endif
