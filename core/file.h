/* Whole-file input, and output that appears complete or not at all. */
#ifndef CORE_FILE_H
#define CORE_FILE_H

#include "core/diag.h"

#include <stdio.h>

/* Appends the file to `bytes`, and refuses one over `limit`. The path "-" is standard input. */
bool file_read(const char *path, uint64_t limit, Text *bytes, Diag *diag);
bool file_read_part(const char *path, uint64_t offset, uint64_t size, void *bytes, Diag *diag);
const char *file_display_name(const char *path);
bool file_has_extension(const char *path, const char *extension); /* in any letter case */
bool file_is_same(const char *a, const char *b);
/* `path` as seen from the folder of the file `anchor`, which may be NULL. */
const char *file_beside(Arena *arena, const char *anchor, const char *path);

/* Write to `stream`, then commit or discard. The path "-" is standard output. */
typedef struct {
    FILE *stream;
    char *path;
    bool staged;
} OutputFile;

/* A device, a pipe or a standard stream: it is written in place, by any number of outputs. */
bool output_is_stream(const char *path);
/* The file that an output would replace or create, past any links. The caller frees it. */
char *output_resolve(const char *path);
bool output_is_same(const char *a, const char *b);
/* Reports now what would keep the file from being written later, and changes nothing. */
bool output_check(const char *path, Diag *diag);
/* The same for a folder of outputs, which will be made if it is missing. */
bool output_check_folder(const char *path, Diag *diag);

/* Makes it, and those above it, unless they are there. */
bool folder_make(const char *path, Diag *diag);

bool output_open(OutputFile *file, const char *path, Diag *diag);
bool output_commit(OutputFile *file, Diag *diag);
void output_discard(OutputFile *file);
bool file_write(const char *path, const void *bytes, size_t size, Diag *diag);

#endif
