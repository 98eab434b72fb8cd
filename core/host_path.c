#include "core/host_path.h"

#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#define NAME(path, name, ...) [path] = #name,
#define CASE(path, name, if_built, runs_here) if_built(case path : return runs_here;)

static const char *const names[HOST_PATH_COUNT] = {HOST_PATHS(NAME)};

bool host_path_available(HostPath path)
{
    switch (path) {
        HOST_PATHS(CASE)
    default: return false;
    }
}

bool host_path_is_compiled(HostPath path UNUSED)
{
#ifdef GCNSIM_GENERIC_AVX512
    return false;
#else
    return path == HOST_AVX512;
#endif
}

HostPath best_host_path(void)
{
    HostPath best = HOST_BASELINE;
    for (HostPath path = 0; path < HOST_PATH_COUNT; path++)
        if (host_path_available(path))
            best = path;
    return best;
}

bool host_path_parse(const char *name, const char *what, HostPath *path, Loc loc, Diag *diag)
{
    for (*path = 0; *path < HOST_PATH_COUNT; ++*path)
        if (string_equal(name, names[*path]))
            return true;
    Text known = {0};
    for (HostPath each = 0; each < HOST_PATH_COUNT; each++)
        text_printf(&known, "%s%s",
                    !each                        ? ""
                    : each + 1 < HOST_PATH_COUNT ? ", "
                                                 : " or ",
                    names[each]);
    diag_error(diag, loc, "%s takes %s, not '%s'", what, text_string(&known), name);
    text_free(&known);
    return false;
}
