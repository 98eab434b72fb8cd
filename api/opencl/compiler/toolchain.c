#include "api/opencl/compiler/toolchain.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_CLANG = 17 }; /* the first that links a library into IR input */

#define LIBRARY_VARIABLE "GCNSIM_DEVICE_LIBS"

static WordList split_at(const char *text, const char *separators, Arena *arena)
{
    WordList parts = {0};
    char *rest = arena_string(arena, text ? text : "");
    for (const char *part; (part = strsep(&rest, separators));)
        if (*part)
            VEC_PUSH_IN(arena, &parts, part);
    return parts;
}

static void add_matches(const char *pattern, Arena *arena, WordList *paths)
{
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = found.gl_pathc; i--;)
            VEC_PUSH_IN(arena, paths, arena_string(arena, found.gl_pathv[i]));
    globfree(&found);
}

/* From a path such as /usr/lib/llvm-22/bin/clang or /opt/bin/clang-22; 0 if it does not say. */
static unsigned long clang_version(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return 0;
    const char *name = strrchr(real, '/'), *folder = strstr(real, "/llvm-");
    return starts_with(name, "/clang-") ? strtoul(name + strlen("/clang-"), NULL, 10)
           : folder                     ? strtoul(folder + strlen("/llvm-"), NULL, 10)
                                        : 0;
}

/* The first on PATH of that name or, for NULL, the newest clang there. */
static const char *search_path(const char *name, Arena *arena)
{
    WordList folders = split_at(getenv("PATH"), ":", arena), candidates = {0};
    FOR_EACH(folder, &folders) {
        VEC_PUSH_IN(arena, &candidates,
                    arena_printf(arena, "%s/%s", *folder, name ? name : "clang"));
        if (!name)
            add_matches(arena_printf(arena, "%s/clang-[0-9][0-9]", *folder), arena, &candidates);
    }
    const char *best = NULL;
    FOR_EACH(path, &candidates)
        if (access(*path, X_OK) == 0 &&
            (!best || (!name && clang_version(*path) > clang_version(best))))
            best = *path;
    return best;
}

static bool find_clang(Toolchain *toolchain, const char *command, Arena *arena, Text *problem)
{
    toolchain->clang = split_at(command, " \t", arena);
    if (!toolchain->clang.count)
        VEC_PUSH_IN(arena, &toolchain->clang, NULL);
    const char *name = toolchain->clang.items[0];
    const char *path = name && strchr(name, '/') ? name : search_path(name, arena);
    bool exists = path && access(path, X_OK) == 0;
    unsigned long version = exists ? clang_version(path) : 0;
    toolchain->clang.items[0] = path;
    toolchain->version = version;
    if (exists && (!version || version >= OLDEST_CLANG))
        return true;
    text_printf(problem, "OpenCL C needs clang %d or later, but ", OLDEST_CLANG);
    if (exists)
        text_printf(problem, "%s is clang %lu", path, version);
    else
        text_printf(problem, "%s was not found", name ? name : "clang");
    text_add(problem, "; install the package clang-22, or name one with --clang");
    return false;
}

static WordList library_folders(Arena *arena)
{
    static const char *const usual[] = {"/usr/lib/*/amdgcn/bitcode", "/usr/lib*/amdgcn/bitcode",
                                        "/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode",
                                        "/opt/rocm*/amdgcn/bitcode"};
    const char *rocm = getenv("ROCM_PATH");
    WordList folders = split_at(getenv(LIBRARY_VARIABLE), ":", arena);
    if (folders.count)
        return folders;
    if (rocm)
        VEC_PUSH_IN(arena, &folders, arena_printf(arena, "%s/amdgcn/bitcode", rocm));
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        add_matches(usual[i], arena, &folders);
    return folders;
}

/* NULL if the folder lacks it. */
static const char *library_file(const char *folder, const char *name, Arena *arena)
{
    const char *path = arena_printf(arena, "%s/%s.bc", folder, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

static bool find_library(Toolchain *toolchain, const Target *target, Arena *arena, Text *problem)
{
    const char *chip = arena_printf(arena, "oclc_isa_version_%s", target->name + strlen("gfx"));
    const char *older = NULL;
    WordList folders = library_folders(arena);
    FOR_EACH(folder, &folders) {
        if (!library_file(*folder, "opencl", arena))
            continue;
        toolchain->library = *folder;
        toolchain->chip_file = library_file(*folder, chip, arena);
        if (toolchain->chip_file)
            return true;
        older = older ? older : *folder;
    }
    toolchain->library = older;
    if (!older)
        text_add(problem, "OpenCL C needs ROCm's device library, which was not found; install the "
                          "package rocm-device-libs, or name its folder in " LIBRARY_VARIABLE);
    return older != NULL;
}

bool toolchain_find(Toolchain *toolchain, const char *command, const Target *target, Arena *arena,
                    Text *problem)
{
    return find_clang(toolchain, command, arena, problem) &&
           find_library(toolchain, target, arena, problem);
}

/* Later releases have dropped some files, along with their uses. */
static WordList existing_files(const Toolchain *toolchain, const char *const *names, size_t count,
                               Arena *arena)
{
    WordList files = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = library_file(toolchain->library, names[i], arena);
        if (path)
            VEC_PUSH_IN(arena, &files, path);
    }
    return files;
}

WordList toolchain_function_files(const Toolchain *toolchain, Arena *arena)
{
    static const char *const names[] = {"opencl", "ocml", "ockl"};
    return existing_files(toolchain, names, COUNT_OF(names), arena);
}

WordList toolchain_switch_files(const Toolchain *toolchain, const Target *target, unsigned effects,
                                Arena *arena)
{
    const char *const names[] = {
        "oclc_abi_version_500",
        effects & OPTION_FLUSH_DENORMALS ? "oclc_daz_opt_on" : "oclc_daz_opt_off",
        effects & OPTION_UNSAFE_MATH ? "oclc_unsafe_math_on" : "oclc_unsafe_math_off",
        effects & OPTION_FINITE_MATH ? "oclc_finite_only_on" : "oclc_finite_only_off",
        effects & OPTION_EXACT_SQRT ? "oclc_correctly_rounded_sqrt_on"
                                    : "oclc_correctly_rounded_sqrt_off",
        target_wave_lanes(target) == 64 ? "oclc_wavefrontsize64_on" : "oclc_wavefrontsize64_off"};
    WordList files = existing_files(toolchain, names, COUNT_OF(names), arena);
    if (toolchain->chip_file)
        VEC_PUSH_IN(arena, &files, toolchain->chip_file);
    return files;
}
