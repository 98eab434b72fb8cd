/* The modelled time of a program's kernels, as a table and as a page. */
#ifndef API_EXEC_TIMES_H
#define API_EXEC_TIMES_H

#include "core/diag.h"
#include "core/json.h"
#include "core/map.h"

typedef struct {
    const char *name;
    uint64_t launches;
    double seconds, longest;
    const char *bottleneck; /* of the longest launch */
    char *page;             /* its profile; may be NULL */
} KernelTime;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    VEC(KernelTime *) kernels;
    NameMap by_symbol;
    const char *board;
} KernelTimes;

/* `run` has the fields of `run --json`, and is left out if it was not timed. `page` may be NULL. */
void times_add(KernelTimes *times, const json_t *run, const char *page);
void times_render(KernelTimes *times, Text *out);
bool times_write_page(KernelTimes *times, const char *path, Diag *diag);
void times_free(KernelTimes *times);

#endif
