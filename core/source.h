/* Text input and places in it. Every text format is read through here. */
#ifndef CORE_SOURCE_H
#define CORE_SOURCE_H

#include "core/base.h"

typedef struct Diag Diag;

/* `text` ends with a NUL and holds no other; it has no BOM, and its lines end with "\n" alone. */
typedef struct {
    char *name;
    char *text;
    uint32_t size;
    uint32_t *line_starts;
    uint32_t line_count;
} Source;

typedef struct {
    const Source *file; /* NULL for no place */
    uint32_t offset;
} Loc;

#define NO_LOC ((Loc){0})

/* Both return NULL after an error. The path "-" is standard input. `bytes` is copied. */
Source *source_load(const char *path, Diag *diag);
Source *source_from_bytes(const char *name, const void *bytes, size_t size, Diag *diag);
void source_free(Source *source);

/* Lines and columns count from 1. */
uint32_t loc_line(Loc loc);
uint32_t loc_column(Loc loc);
/* A line without its end; NULL if the source has no such line. */
const char *source_line(const Source *source, uint32_t line, size_t *length);

#endif
