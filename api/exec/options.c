#include "api/exec/options.h"

#include "api/host/environment.h"
#include "core/file.h"
#include "core/limits.h"
#include "isa/object/wave_size.h"
#include "sim/check/check.h"
#include "sim/timing/board.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MCPU,
    WAVE,
    CHECK,
    TIMING,
    DEVICE,
    PROFILE,
    CAPTURE,
    KERNEL,
    REPORT,
    MAX_STEPS,
    THREADS,
    CLANG,
    VERBOSE
};

static const Option table[] = {
    {MCPU, "mcpu", 0, "NAME",
     "the chip (default: that of --device, else one that a HIP program holds code for, else "
     "gfx900)"},
    {WAVE, "wave", 0, "32|64", "the wave size that OpenCL C is built for, from gfx10 (default 32)"},
    {CHECK, "check", 0, "[=KIND,...]",
     "run checkers on every launch, such as race,uninit (default: all)"},
    {TIMING, "timing", 0, NULL,
     "give the program modelled times, and end with a table of kernels by time"},
    {DEVICE, "device", 0, "NAME", "the same on this board, or one that a file describes"},
    {PROFILE, "profile", 0, "FILE.html",
     "the same, and write a page with that table and each kernel's profile"},
    {CAPTURE, "capture", 0, "DIR",
     "save each launch that faults or has a finding, as a case for test and debug"},
    {KERNEL, "kernel", 0, "NAME", "save the first launch of this kernel too; may be repeated"},
    {REPORT, "report", 0, "FILE", "write a line of JSON for each launch"},
    {MAX_STEPS, "max-steps", 0, "N", "instructions that one wave may run before it counts as hung"},
    {THREADS, "threads", 0, "N", "host threads for each launch (default: all cores)"},
    {CLANG, "clang", 0, "COMMAND", "the compiler of OpenCL C (default: the newest clang on PATH)"},
    {VERBOSE, "verbose", 'v', NULL, "show the chip, the drivers and each command that they run"},
};

/* The program may change its folder before it opens a file. */
static const char *absolute(Arena *arena, const char *path)
{
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    path = folder ? arena_printf(arena, "%s/%s", folder, path) : path;
    free(folder);
    return path;
}

static bool set_device(ExecOptions *options, const Word *value, Diag *diag)
{
    const char *path = word_path(options->arena, value);
    options->timed = true;
    options->device = absolute(options->arena, path);
    for (size_t i = 0; i < board_count(); i++)
        if (strcasecmp(board_at(i).name, value->text) == 0)
            options->device = value->text;
    return board_load(value->text, path, &(Board){0}, value->loc, diag);
}

static bool add_checks(ExecOptions *options, const Word *value, Diag *diag)
{
    const char *kinds = value->text && *value->text ? value->text : "all";
    options->checks =
        options->checks ? arena_printf(options->arena, "%s,%s", options->checks, kinds) : kinds;
    return check_parse_kinds(kinds, value->loc, &(unsigned){0}, diag);
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    ExecOptions *options = state;
    uint64_t number;
    switch (id) {
    case MCPU:
        options->mcpu = value->text;
        return target_parse(value->text, &(Target){0}, value->loc, diag);
    case WAVE: options->wave = value->text; return option_wave(value, &(unsigned){0}, diag);
    case CHECK: return add_checks(options, value, diag);
    case TIMING: options->timed = true; return true;
    case DEVICE: return set_device(options, value, diag);
    case PROFILE:
        options->timed = true;
        options->profile = word_path(options->arena, value);
        return true;
    case CAPTURE: options->capture = word_path(options->arena, value); return true;
    case KERNEL: VEC_PUSH_IN(options->arena, &options->kernels, value->text); return true;
    case REPORT: options->report = word_path(options->arena, value); return true;
    case MAX_STEPS:
        options->max_steps = value->text;
        return option_number(value, "--max-steps", 1, UINT64_MAX, &number, diag);
    case THREADS:
        options->threads = value->text;
        return option_number(value, "--threads", 1, LIMIT_THREADS, &number, diag);
    case CLANG: options->clang = value->text; return true;
    default: options->verbose = true; return true;
    }
}

OptionGroup exec_options(ExecOptions *options, Arena *arena)
{
    *options = (ExecOptions){.arena = arena};
    return (OptionGroup){"Options", table, COUNT_OF(table), apply, options};
}

static bool check_output(const char *path, const char *program, Diag *diag)
{
    if (path && string_equal(path, "-"))
        return diag_error(diag, NO_LOC,
                          "standard output is the program's; name a file, or /dev/stderr");
    return !path || (option_spares_input(path, program, diag) && output_check(path, diag));
}

bool exec_check_options(const ExecOptions *options, const char *program, Diag *diag)
{
    Target target;
    unsigned lanes = options->wave ? (unsigned)strtoul(options->wave, NULL, 10) : 0;
    if (options->mcpu && (!target_parse(options->mcpu, &target, NO_LOC, diag) ||
                          !target_choose_wave(&target, lanes, diag) ||
                          (options->timed && !board_check_target(&target, diag))))
        return false;
    if (options->kernels.count && !options->capture)
        return diag_error(diag, NO_LOC,
                          "--kernel chooses a launch to save, so it needs --capture DIR");
    if (options->report && options->profile && output_is_same(options->report, options->profile))
        return diag_error_in(diag, options->report, "--report and --profile name the same file");
    return check_output(options->report, program, diag) &&
           check_output(options->profile, program, diag) &&
           (!options->capture || output_check_folder(options->capture, diag));
}

typedef struct {
    const char *name, *value; /* NULL to unset it */
} Variable;

static const char *value_in(char *const *environment, const char *name)
{
    for (; *environment; environment++)
        if (starts_with(*environment, name) && (*environment)[strlen(name)] == '=')
            return *environment + strlen(name) + 1;
    return NULL;
}

static Variable prepend(Arena *arena, char *const *inherited, const char *name, const char *item)
{
    const char *list = value_in(inherited, name);
    return (Variable){name, list && *list ? arena_printf(arena, "%s:%s", item, list) : item};
}

/* HIP 6 has an RPATH, which outranks a library path. But a runtime that was built with a sanitizer
 * cannot be preloaded into other programs. */
static Variable hsa_variable(Arena *arena, char *const *inherited, const char *drivers)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return prepend(arena, inherited, "LD_LIBRARY_PATH", drivers);
#else
    return prepend(arena, inherited, "LD_PRELOAD",
                   arena_printf(arena, "%s/libhsa-runtime64.so.1", drivers));
#endif
}

static const char *flag(bool on)
{
    return on ? "1" : NULL;
}

char **exec_environment(const ExecOptions *options, char *const *inherited, const char *drivers,
                        const char *listener, bool colour)
{
    Arena *arena = options->arena;
    const Variable variables[] = {
        {"OCL_ICD_VENDORS", arena_printf(arena, "%s/libgcnsim-opencl.so", drivers)},
        {"OCL_ICD_FILENAMES", NULL},
        hsa_variable(arena, inherited, drivers),
        /* Or a program built with AddressSanitizer would refuse to start behind our runtime. */
        prepend(arena, inherited, "ASAN_OPTIONS", "verify_asan_link_order=0"),
        {ENVIRONMENT_LISTENER, listener},
        {ENVIRONMENT_MCPU, options->mcpu},
        {ENVIRONMENT_WAVE, options->wave},
        {ENVIRONMENT_DEVICE, options->device},
        {ENVIRONMENT_CHECK, options->checks},
        {ENVIRONMENT_CLANG, options->clang ? options->clang : getenv(ENVIRONMENT_CLANG)},
        {ENVIRONMENT_MAX_STEPS, options->max_steps},
        {ENVIRONMENT_THREADS, options->threads},
        {ENVIRONMENT_TIMING, flag(options->timed)},
        {ENVIRONMENT_VERBOSE, flag(options->verbose)},
        {ENVIRONMENT_COLOUR, flag(colour)},
        {ENVIRONMENT_REPORT, flag(options->report)},
        {ENVIRONMENT_PROFILE, flag(options->profile)},
        {ENVIRONMENT_CAPTURE, flag(options->capture)},
    };
    VEC(char *) environment = {0};
    for (; *inherited; inherited++) {
        bool replaced = false;
        for (size_t i = 0; i < COUNT_OF(variables); i++)
            replaced |= value_in((char *[]){*inherited, NULL}, variables[i].name) != NULL;
        if (!replaced)
            VEC_PUSH_IN(arena, &environment, *inherited);
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (variables[i].value)
            VEC_PUSH_IN(arena, &environment,
                        arena_printf(arena, "%s=%s", variables[i].name, variables[i].value));
    VEC_PUSH_IN(arena, &environment, NULL);
    return environment.items;
}
