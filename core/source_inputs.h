/* What the user gives clang besides a file of OpenCL C or HIP. */
#ifndef CORE_SOURCE_INPUTS_H
#define CORE_SOURCE_INPUTS_H

#include "core/vec.h"

/* Ready when zeroed. */
typedef struct {
    const char *clang;         /* a command; NULL for the newest on PATH */
    VEC(const char *) words;   /* -I and -D, each with its value joined on */
    const char *build_options; /* as clBuildProgram takes them; may be NULL */
    char level;                /* what follows -O; 0 if it was not given */
    bool verbose;              /* each command becomes a note */
} SourceInputs;

#endif
