#include "api/clang/toolchain.h"

#include "core/file.h"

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
static unsigned long tool_version(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return 0;
    const char *suffix = strrchr(strrchr(real, '/'), '-'), *folder = strstr(real, "/llvm-");
    unsigned long version = suffix ? strtoul(suffix + 1, NULL, 10) : 0;
    return version || !folder ? version : strtoul(folder + strlen("/llvm-"), NULL, 10);
}

/* The first on PATH of that name, or the newest there of its numbered releases. */
static const char *search_path(const char *name, bool newest, Arena *arena)
{
    WordList folders = split_at(getenv("PATH"), ":", arena), candidates = {0};
    FOR_EACH(folder, &folders) {
        VEC_PUSH_IN(arena, &candidates, arena_printf(arena, "%s/%s", *folder, name));
        if (newest)
            add_matches(arena_printf(arena, "%s/%s-[0-9][0-9]", *folder, name), arena, &candidates);
    }
    const char *best = NULL;
    FOR_EACH(path, &candidates)
        if (access(*path, X_OK) == 0 &&
            (!best || (newest && tool_version(*path) > tool_version(best))))
            best = *path;
    return best;
}

static const char *find_named(const char *name, Arena *arena)
{
    return strchr(name, '/') ? name : search_path(name, false, arena);
}

static const char *language_name(const Toolchain *toolchain)
{
    return toolchain->language == LANGUAGE_HIP ? "HIP" : "OpenCL C";
}

static bool find_clang(Toolchain *toolchain, const char *command, Arena *arena, Text *problem)
{
    toolchain->clang = split_at(command, " \t", arena);
    if (!toolchain->clang.count)
        VEC_PUSH_IN(arena, &toolchain->clang, NULL);
    const char *name = toolchain->clang.items[0];
    const char *path = name ? find_named(name, arena) : search_path("clang", true, arena);
    bool exists = path && access(path, X_OK) == 0;
    unsigned long version = exists ? tool_version(path) : 0;
    toolchain->clang.items[0] = path;
    toolchain->version = version;
    if (exists && (!version || version >= OLDEST_CLANG))
        return true;
    text_printf(problem, "%s needs clang %d or later, but ", language_name(toolchain),
                OLDEST_CLANG);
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
        text_printf(problem,
                    "%s needs ROCm's device library, which was not found; install the "
                    "package rocm-device-libs, or name its folder in " LIBRARY_VARIABLE,
                    language_name(toolchain));
    return older != NULL;
}

static bool find_hip_headers(Toolchain *toolchain, Arena *arena, Text *problem)
{
    const char *named = getenv("HIP_PATH"), *rocm = getenv("ROCM_PATH");
    WordList roots = split_at(named ? named : rocm, ":", arena);
    if (!named) {
        VEC_PUSH_IN(arena, &roots, "/usr");
        add_matches("/opt/rocm*", arena, &roots);
    }
    FOR_EACH(root, &roots) {
        toolchain->hip_root = *root;
        if (access(arena_printf(arena, "%s/include/hip/hip_runtime.h", *root), R_OK) == 0)
            return true;
    }
    text_add(problem, "HIP needs its headers, which were not found; install the package "
                      "libamdhip64-dev, or name the folder that has include/hip in HIP_PATH");
    return false;
}

bool toolchain_find(Toolchain *toolchain, const char *command, const Target *target, Arena *arena,
                    Text *problem)
{
    return find_clang(toolchain, command, arena, problem) &&
           find_library(toolchain, target, arena, problem) &&
           (toolchain->language != LANGUAGE_HIP || find_hip_headers(toolchain, arena, problem));
}

const char *toolchain_find_llvm_dis(const char *command, Arena *arena, Text *problem)
{
    WordList words = split_at(command, " \t", arena);
    const char *clang = words.count ? find_named(words.items[0], arena) : NULL, *path = NULL;
    char real[PATH_MAX];
    if (!words.count)
        path = search_path("llvm-dis", true, arena);
    else if (clang && realpath(clang, real))
        path = file_beside(arena, real, "llvm-dis");
    if (path && access(path, X_OK) == 0)
        return path;
    text_printf(problem,
                "bitcode needs llvm-dis, which was not found %s%s; install the package llvm-22",
                words.count ? "beside " : "on PATH", words.count ? words.items[0] : "");
    return NULL;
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
    static const char *const names[] = {"hip", "opencl", "ocml", "ockl"};
    size_t first = toolchain->language != LANGUAGE_HIP;
    return existing_files(toolchain, names + first, COUNT_OF(names) - first, arena);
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
