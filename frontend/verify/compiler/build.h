/* Turns harnessed functions into code, so that one which fails does not take the others along. */
#ifndef FRONTEND_VERIFY_COMPILER_BUILD_H
#define FRONTEND_VERIFY_COMPILER_BUILD_H

#include "frontend/verify/harness/harness.h"
#include "frontend/verify/verify.h"
#include "isa/object/program.h"

/* What one run of a compiler made of some functions. */
typedef struct {
    Program *program;
    IrModule *module; /* in its place, from a command that prints IR */
    Source *source;   /* of that */
    Verdict verdict;  /* if there is neither: error or unsupported */
    Text reason;
    Text code; /* as the compiler wrote it */
} Build;

typedef VEC(Build *) Builds;

/* One function to judge. */
typedef struct {
    Harness harness;
    Harness other; /* the version under test, if that is IR; else its `kernel` is NULL */
    /* For a command that prints IR: the function before it was harnessed. */
    const IrFunction *plain;
    const Build *build; /* shared with other jobs */
    bool states_wave;   /* the function or the options give its wave size; else its code does */
} Job;

Build *build_with_own(const Harness *harness, const Target *target);
/* Whether LLVM compiles it only for PAL's triple. */
bool needs_graphics(const IrFunction *function);

/* Sets the `build` of each job that has no obstacle. `builds` gains what has to be freed. False if
 * the command turns out to print IR, which the jobs were not made for. */
bool build_with_command(const Subject *subject, Job *jobs, size_t count, Builds *builds);
/* NULL after an error. `target` may be NULL. */
Build *build_from_file(const Subject *subject, const Target *target, AssemblyInputs inputs,
                       Diag *diag);
void build_free(Build *build);

/* Prints the function's entry, with all that it refers to. */
void print_harnessed(const Harness *harness, Text *out);
/* Prints what a command is given for this job alone. */
void print_for_command(const Job *job, Text *out);
/* Harnesses the namesake in another version of the module, which gets the same stand-ins. */
Harness harness_twin(IrModule *other, const Harness *model);

#endif
