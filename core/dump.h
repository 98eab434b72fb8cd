/* The text dump, whose format docs/data.md describes. */
#ifndef CORE_DUMP_H
#define CORE_DUMP_H

#include "core/data.h"

#include <stdio.h>

/* Reads `data->path`, or a source, and fills in the rest of `data`. */
bool dump_load(Arena *arena, Data *data, Diag *diag);
bool dump_parse(Arena *arena, const Source *source, Data *data, Diag *diag);
/* True if the dump leaves some bits open, with `?` or `VALUE&MASK`. */
bool dump_has_open_bits(const Data *data);
/* `care`, which may be NULL, has the size of `bytes`; its clear bits are the open ones. */
void dump_fill(const Data *data, uint8_t *bytes, uint8_t *care);
void dump_write(FILE *stream, ScalarType type, const uint8_t *bytes, const uint8_t *care,
                uint64_t size);

#endif
