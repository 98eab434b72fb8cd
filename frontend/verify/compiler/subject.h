/* Runs a compiler's command line on IR text. */
#ifndef FRONTEND_VERIFY_COMPILER_SUBJECT_H
#define FRONTEND_VERIFY_COMPILER_SUBJECT_H

#include "frontend/verify/verify.h"
#include "isa/target.h"

enum { MOST_COMPILER_SECONDS = 86400 };

typedef enum { COMMAND_DONE, COMMAND_FAILED, COMMAND_TIMED_OUT, COMMAND_MISSING } CommandEnd;

/* Ready when zeroed. */
typedef struct {
    Text code;    /* the file that it wrote */
    Text printed; /* its messages */
    Text reason;  /* one line, unless it is done */
} CommandOutput;

const char *subject_program(const Subject *subject); /* without its folder */
/* The words that are run, less those that name the input and the output. They end with NULL. */
const char *const *subject_command(Arena *arena, const Subject *subject, const Target *target,
                                   bool shaders);
bool holds_bitcode(const Text *bytes);
/* The subject's time limit must be set. */
CommandEnd subject_run(const Subject *subject, const Target *target, bool shaders, const Text *ir,
                       CommandOutput *output);
void command_output_free(CommandOutput *output);

/* Call both around work that must be cleaned up. The first is false if it is too late to start. */
bool subject_defer_interruption(const Subject *subject);
void subject_allow_interruption(const Subject *subject);

#endif
