/* Typed arrays as users give and take them: TYPE:COUNT[:FILL], .npy, .bin and the text dump. */
#ifndef CORE_DATA_H
#define CORE_DATA_H

#include "core/diag.h"
#include "core/scalar.h"

/* An array that is described but not yet made, so that it can be made where it will live. */
typedef struct {
    ScalarType type;  /* SCALAR_UNKNOWN for raw bytes */
    uint64_t size;    /* in bytes */
    const char *path; /* NULL unless it comes from a file */
    enum { FILL_ZERO, FILL_IOTA, FILL_RANDOM, FILL_PATTERN, FILL_FILE } fill;
    const uint8_t *pattern; /* FILL_PATTERN: repeated to `size` */
    uint64_t pattern_size;
    struct DataFile *file;
} Data;

/* Parses DATA. Paths are relative to the file of `loc`, if it has one. */
bool data_parse(Arena *arena, const char *text, Loc loc, Data *data, Diag *diag);
bool data_fill(const Data *data, uint64_t seed, uint8_t *bytes, Diag *diag);
/* Chooses the format by the extension: .npy, .bin, or else the text dump. */
bool data_save(const char *path, ScalarType type, const uint8_t *bytes, uint64_t size, Diag *diag);

#endif
