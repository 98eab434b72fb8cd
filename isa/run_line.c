#include "isa/run_line.h"

#include <stdio.h>
#include <string.h>

static bool line_target(const char *line, size_t length, Target *target)
{
    const char *option = memmem(line, length, "-mcpu", strlen("-mcpu"));
    if (!option)
        return false;
    const char *name = option + strlen("-mcpu");
    name += strspn(name, "= \t");
    char id[TARGET_ID_SIZE];
    snprintf(id, sizeof id, "%.*s", (int)strcspn(name, " \t\n"), name);
    Diag ignored = {0};
    bool known = target_parse(id, target, NO_LOC, &ignored);
    diag_free(&ignored);
    static const char wide[] = "+wavefrontsize64";
    if (known && target_has_wave(target, 32) && memmem(line, length, wide, strlen(wide)))
        *target = target_with_wave(target, 64);
    return known;
}

bool run_line_target(const Source *source, Target *target)
{
    for (uint32_t number = 1; number <= source->line_count; number++) {
        size_t length = 0;
        const char *line = source_line(source, number, &length);
        if (memmem(line, length, "RUN:", strlen("RUN:")) && line_target(line, length, target))
            return true;
    }
    return false;
}
