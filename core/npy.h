/* NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran layout. */
#ifndef CORE_NPY_H
#define CORE_NPY_H

#include "core/data.h"

#include <stdio.h>

/* Reads the header of `data->path`, and fills in the rest of `data`. */
bool npy_describe(Arena *arena, uint64_t file_size, Data *data, Diag *diag);
/* The elements arrive little-endian and in C order, as `array.ravel()` lists them. */
bool npy_read(const Data *data, uint8_t *bytes, Diag *diag);
void npy_write(FILE *stream, ScalarType type, const uint8_t *bytes, uint64_t size);

#endif
