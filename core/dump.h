/* The text dump, whose format docs/data.md describes. */
#ifndef CORE_DUMP_H
#define CORE_DUMP_H

#include "core/data.h"

#include <stdio.h>

/* Fills in all of `data` but its path. */
bool dump_parse(Arena *arena, const Source *source, Data *data, Diag *diag);
/* True if the dump leaves some bits open, with `?` or `VALUE&MASK`. */
bool dump_has_open_bits(const Data *data);
/* `bytes` is zeroed, as is `care` unless it is NULL; its clear bits are then the open ones. */
void dump_fill(const Data *data, uint8_t *bytes, uint8_t *care);
/* `bytes` is on the heap; see core/sparse.h. */
void dump_write(FILE *stream, ScalarType type, const uint8_t *bytes, const uint8_t *care,
                uint64_t size);

#endif
