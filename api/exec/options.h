/* The options of `gcnsim exec`, and the environment that hands them to the drivers. */
#ifndef API_EXEC_OPTIONS_H
#define API_EXEC_OPTIONS_H

#include "api/options/options.h"

/* The strings live as long as the words that they came from; NULL for one that was not given. */
typedef struct {
    Arena *arena;
    const char *mcpu, *wave, *device, *checks, *clang, *max_steps, *threads;
    const char *profile, *capture, *report;
    VEC(const char *) kernels;
    bool timed, verbose;
} ExecOptions;

OptionGroup exec_options(ExecOptions *options, Arena *arena);
/* Refuses now what would fail only once `program` had run, such as an output. */
bool exec_check_options(const ExecOptions *options, const char *program, Diag *diag);

/* `inherited`, changed so that a program finds the drivers in the folder `drivers`, and they find
 * their settings. It ends with NULL, and lives in the options' arena. */
char **exec_environment(const ExecOptions *options, char *const *inherited, const char *drivers,
                        const char *listener, bool colour);

#endif
