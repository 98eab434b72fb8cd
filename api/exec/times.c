#include "api/exec/times.h"

#include "api/timing/outputs.h"
#include "core/embed.h"
#include "core/file.h"
#include "core/kernel_name.h"

#include <inttypes.h>
#include <string.h>

EMBED_TEXT(kernels_page, "api/exec/kernels.html");

enum { LONGEST_NAME = 100 };

static KernelTime *row_for(KernelTimes *times, const char *symbol)
{
    KernelTime *row = name_map_get(&times->by_symbol, symbol, strlen(symbol));
    if (row)
        return row;
    row = ARENA_NEW(&times->arena, KernelTime, 1);
    row->name = kernel_display_name(&times->arena, symbol);
    name_map_put(&times->by_symbol, arena_string(&times->arena, symbol), strlen(symbol), row);
    VEC_PUSH(&times->kernels, row);
    return row;
}

void times_add(KernelTimes *times, const json_t *run, const char *page)
{
    const char *symbol, *bottleneck, *board;
    double seconds;
    if (json_unpack((json_t *)run, "{ss sF s{ss s{ss}}}", "kernel", &symbol, "gpu_seconds",
                    &seconds, "timing", "bottleneck", &bottleneck, "device", "name", &board) != 0)
        return;
    if (!times->board)
        times->board = arena_string(&times->arena, board);
    KernelTime *row = row_for(times, symbol);
    row->seconds += seconds;
    if (row->launches++ && seconds <= row->longest)
        return;
    row->longest = seconds;
    row->bottleneck = arena_string(&times->arena, bottleneck);
    if (page) {
        free(row->page);
        row->page = heap_string(page);
    }
}

static int by_time(const void *a, const void *b)
{
    const KernelTime *first = *(KernelTime *const *)a, *second = *(KernelTime *const *)b;
    if (first->seconds != second->seconds)
        return first->seconds > second->seconds ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* Returns the time of them all. */
static double sort(KernelTimes *times)
{
    double total = 0;
    if (times->kernels.count)
        qsort(times->kernels.items, times->kernels.count, sizeof(KernelTime *), by_time);
    FOR_EACH(row, &times->kernels)
        total += (*row)->seconds;
    return total;
}

void times_render(KernelTimes *times, Text *out)
{
    double total = sort(times);
    if (!times->kernels.count)
        return;
    text_printf(out, "gcnsim: kernels took %.2f us on %s\n%12s %6s %9s %11s  %-11s %s\n",
                total * 1e6, times->board, "total us", "share", "launches", "mean us", "limited by",
                "kernel");
    FOR_EACH(item, &times->kernels) {
        const KernelTime *row = *item;
        text_printf(out, "%12.2f %5.1f%% %9" PRIu64 " %11.2f  %-11s %.*s%s\n", row->seconds * 1e6,
                    total > 0 ? 100 * row->seconds / total : 0, row->launches,
                    row->seconds * 1e6 / (double)row->launches, row->bottleneck, LONGEST_NAME,
                    row->name, strlen(row->name) > LONGEST_NAME ? "..." : "");
    }
}

bool times_write_page(KernelTimes *times, const char *path, Diag *diag)
{
    json_t *kernels = json_array();
    double total = sort(times);
    FOR_EACH(row, &times->kernels)
        json_array_append_new(
            kernels, json_pack("{so sI sf ss ss?}", "name", json_text((*row)->name), "launches",
                               (json_int_t)(*row)->launches, "seconds", (*row)->seconds,
                               "bottleneck", (*row)->bottleneck, "page", (*row)->page));
    Text page = {0};
    page_with_data(
        kernels_page,
        json_pack("{ss? sf so}", "board", times->board, "seconds", total, "kernels", kernels),
        &page);
    bool ok = file_write(path, page.data, page.length, diag);
    text_free(&page);
    return ok;
}

void times_free(KernelTimes *times)
{
    FOR_EACH(row, &times->kernels)
        free((*row)->page);
    VEC_FREE(&times->kernels);
    name_map_free(&times->by_symbol);
    arena_free(&times->arena);
}
