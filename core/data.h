/* Typed arrays as users give and take them: TYPE:COUNT[:FILL], .npy, .bin, dumps and tables. */
#ifndef CORE_DATA_H
#define CORE_DATA_H

#include "core/diag.h"
#include "core/scalar.h"

typedef enum {
    FILL_ZERO,
    FILL_IOTA,
    FILL_RANDOM,
    FILL_PATTERN,
    FILL_RAW,
    FILL_NPY,
    FILL_DUMP
} Fill;

/* An array that is described but not yet made, so that it can be made where it will live. */
typedef struct {
    ScalarType type;  /* SCALAR_UNKNOWN for raw bytes */
    uint64_t size;    /* in bytes */
    const char *path; /* NULL unless it comes from a file */
    Fill fill;
    const uint8_t *pattern; /* FILL_PATTERN: repeated to `size` */
    uint64_t pattern_size;
    const struct NpyLayout *npy;
    const struct DumpRuns *dump;
} Data;

/* Parses DATA. Paths are relative to the file of `loc`, if it has one. */
bool data_parse(Arena *arena, const char *text, Loc loc, Data *data, Diag *diag);
/* The file that DATA names, or NULL. */
const char *data_path(Arena *arena, const char *text, Loc loc);
/* Warns if a file's values would be misread as the elements of `key`, which are of `type`. */
void data_check_type(const Data *data, ScalarType type, const char *key, Loc loc, Diag *diag);
/* Parses `TYPE:COUNT` from `length` characters. */
bool data_parse_shape(const char *text, size_t length, Loc loc, Data *data, Diag *diag);
/* Parses values with commas between them, and appends their bytes. */
bool data_parse_values(ScalarType type, const char *text, Loc loc, Text *bytes, Diag *diag);
/* `bytes` must be zeroed: zeros are not written, so that they take no memory. */
bool data_fill(const Data *data, uint64_t seed, uint8_t *bytes, Diag *diag);
/* Refuses a name that promises a format which is not written. */
bool data_check_output_name(const char *path, Diag *diag);
/* Chooses the format by the extension: .npy, .bin, or else the text dump. */
bool data_save(const char *path, ScalarType type, const uint8_t *bytes, uint64_t size, Diag *diag);

#endif
