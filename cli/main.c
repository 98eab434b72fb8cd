#include "cli/command.h"
#include "cli/help.h"
#include "cli/out_of_memory.h"
#include "cli/terminal.h"
#include "core/version.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const Command *const commands[] = {
    &run_command,  &exec_command,  &interp_command,  &debug_command, &test_command, &diff_command,
    &fuzz_command, &merge_command, &compile_command, &opt_command,   &as_command,   &dis_command,
};

static const Command *find_command(const char *name, Diag *diag)
{
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (string_equal(commands[i]->name, name))
            return commands[i];
        suggestion_offer(&suggestion, commands[i]->name);
    }
    if (strchr(name, '.'))
        diag_error(diag, NO_LOC, "a command must come first; did you mean 'gcnsim run %s'?", name);
    else if (suggestion.best)
        diag_error(diag, NO_LOC, "unknown command '%s'; did you mean '%s'?", name, suggestion.best);
    else
        diag_error(diag, NO_LOC, "unknown command '%s'; see 'gcnsim --help'", name);
    return NULL;
}

static int run_named(const char *name, char *const *arguments, const Console *console, Diag *diag)
{
    const Command *command = find_command(name, diag);
    Words words = {0};
    bool ok = command != NULL;
    for (; ok && *arguments && !(command == &exec_command && string_equal(*arguments, "--"));
         arguments++)
        ok = words_add(&words, *arguments, diag);
    int status = GCNSIM_ERROR;
    if (ok && command == &exec_command)
        status = exec_run(&words, *arguments ? arguments + 1 : arguments, console, diag);
    else if (ok)
        status = (int)command->run(&words, console, diag);
    words_free(&words);
    return status;
}

static int run_command_line(int argc, char **argv, const Console *console, Diag *diag)
{
    if (argc < 2) {
        diag_error(diag, NO_LOC, "no command was given; see 'gcnsim --help'");
        return GCNSIM_ERROR;
    }
    if (string_equal(argv[1], "--version") || (argc == 3 && string_equal(argv[2], "--version"))) {
        printf("gcnsim %s\n", version_string());
        return GCNSIM_OK;
    }
    if (!string_equal(argv[1], "--help") && !string_equal(argv[1], "-h") &&
        !string_equal(argv[1], "help"))
        return run_named(argv[1], argv + 2, console, diag);
    if (argc > 2)
        return run_named(argv[2], (char *[]){"--help", NULL}, console, diag);
    help_print_overview(commands, COUNT_OF(commands));
    return GCNSIM_OK;
}

int main(int argc, char **argv)
{
    catch_out_of_memory();
    signal(SIGXFSZ, SIG_IGN); /* A file size limit is then a write error like any other. */
    Diag diag = {0};
    Console console = terminal_console();
    int status = run_command_line(argc, argv, &console, &diag);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != GCNSIM_ERROR) {
        diag_error(&diag, NO_LOC, "cannot write to standard output: %s", strerror(errno));
        status = GCNSIM_ERROR;
    }
    console_take_diag(&console, &diag);
    return status;
}
