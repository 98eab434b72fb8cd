/* The files that a program was compiled from, each read when it is first needed. */
#ifndef API_DEBUG_SOURCE_FILES_H
#define API_DEBUG_SOURCE_FILES_H

#include "isa/object/program.h"

typedef struct {
    const char *name;
    Source *text; /* NULL if it cannot be read */
} KnownSource;

typedef struct {
    const char *program_path;
    Arena arena;
    VEC(KnownSource) list;
} SourceFiles;

/* A source that has moved may lie beside the program. NULL if it cannot be read. */
const Source *source_files_text(SourceFiles *files, ProgramLine line);
void source_files_free(SourceFiles *files);
const char *base_name(const char *path);

#endif
