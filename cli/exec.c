#include "api/exec/collector.h"
#include "cli/child.h"
#include "cli/command.h"
#include "core/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Beside the command in a build, and else where `make install` puts them. NULL after an error. */
static const char *find_drivers(Arena *arena, Diag *diag)
{
    char *command = realpath("/proc/self/exe", NULL);
    const char *places[] = {file_beside(arena, command, "drivers"),
                            file_beside(arena, command, "../lib/gcnsim/drivers")};
    free(command);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (access(places[i], R_OK) != 0)
            continue;
        if (!strpbrk(places[i], " :"))
            return places[i];
        /* LD_PRELOAD has no way to quote these, so the folder is named by an open file. */
        int folder = open(places[i], O_PATH | O_CLOEXEC);
        return arena_printf(arena, "/proc/%d/fd/%d", getpid(), folder);
    }
    diag_error(diag, NO_LOC, "the drivers are in neither %s nor %s; 'make' builds them", places[0],
               places[1]);
    return NULL;
}

/* A program that comes before any `--` may have operands, but no options. */
static char *const *program_words(Words *words, Operands operands, char *const *after_dashes,
                                  Diag *diag)
{
    if (!operands.count == !*after_dashes) {
        diag_error(diag, NO_LOC, "%s; usage: gcnsim exec [OPTION...] -- PROGRAM [ARG...]",
                   operands.count
                       ? arena_printf(&words->arena, "'%s' is no option", operands.items[0].text)
                       : "no program was given");
        return NULL;
    }
    if (!operands.count)
        return after_dashes;
    char **list = ARENA_NEW(&words->arena, char *, operands.count + 1);
    for (size_t i = 0; i < operands.count; i++)
        list[i] = arena_string(&words->arena, operands.items[i].text);
    return list;
}

static int supervise(const ExecOptions *options, char *const *program, const Console *console,
                     Diag *diag)
{
    const char *drivers = find_drivers(options->arena, diag);
    Collector *collector = drivers ? collector_open(options, console, diag) : NULL;
    if (!collector)
        return GCNSIM_ERROR;
    if (options->verbose)
        fprintf(stderr, "gcnsim: the drivers are in %s\n", drivers);
    Child child;
    char **environment = exec_environment(options, environ, drivers, collector_name(collector),
                                          console->colour[CHANNEL_MESSAGES]);
    if (!child_start(&child, program, environment, diag)) {
        collector_free(collector);
        return GCNSIM_ERROR;
    }
    do
        collector_serve_until(collector, child.signals);
    while (!child_take_signal(&child));
    gcnsim_status status = collector_conclude(collector, diag);
    collector_free(collector);
    return status != GCNSIM_OK ? (int)status : child.status;
}

int exec_run(Words *words, char *const *after_dashes, const Console *console, Diag *diag)
{
    ExecOptions options;
    OptionGroup group = exec_options(&options, &words->arena);
    Operands operands;
    gcnsim_status status;
    if (!command_parse(&exec_command, &group, 1, words, &operands, &status, diag))
        return (int)status;
    char *const *program = program_words(words, operands, after_dashes, diag);
    return program && exec_check_options(&options, program[0], diag)
               ? supervise(&options, program, console, diag)
               : GCNSIM_ERROR;
}

const Command exec_command = {
    .name = "exec",
    .operands = "-- PROGRAM [ARG...]",
    .summary = "Run an OpenCL or HIP program, with the simulator as its only GPU",
    .examples = "gcnsim exec -- clinfo\n"
                "gcnsim exec --check --capture cases -- ./my_app input.dat\n"
                "gcnsim exec --device mi50 --profile app.html -- python3 train.py\n",
};
