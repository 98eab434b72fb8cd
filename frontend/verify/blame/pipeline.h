/* The passes that an LLVM tool ran, read from what -print-after-all and -opt-bisect-limit print. */
#ifndef FRONTEND_VERIFY_BLAME_PIPELINE_H
#define FRONTEND_VERIFY_BLAME_PIPELINE_H

#include "core/vec.h"

#define SELECTION "isel"

typedef enum { LEVEL_IR, LEVEL_SELECTION, LEVEL_MACHINE } PassLevel;

typedef struct {
    const char *name;  /* as options spell it, if the tool says; else the title */
    const char *title; /* "SI Peephole SDWA" */
    unsigned number;   /* that -opt-bisect-limit knows it by; 0 if it cannot be skipped */
    PassLevel level;
    const char *dump; /* the module, or the machine function; NULL if none was printed */
} PassRun;

typedef struct {
    VEC(PassRun) runs;
    unsigned last_number;
} Pipeline;

/* All of it lives in `arena`. */
Pipeline pipeline_parse(Arena *arena, const char *printed);
const PassRun *pipeline_find(const Pipeline *pipeline, unsigned number); /* NULL if absent */
const char *pass_name(const PassRun *run); /* SELECTION for each pass of selection */

#endif
