#include "api/timing/outputs.h"
#include "core/map.h"

#include <string.h>

uint64_t total_of_stalls(const uint64_t cycles[STALL_COUNT])
{
    uint64_t total = 0;
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        total += cycles[stall];
    return total;
}

static void add_to_line(HotLine *line, const Place *place, const InstProfile *profile)
{
    uint64_t total = total_of_stalls(profile->cycles);
    if (total >= line->dearest) {
        line->dearest = total;
        line->place = *place;
        line->sum.awaited = profile->awaited;
    }
    line->total += total;
    line->sum.executed += profile->executed;
    line->sum.lanes += profile->lanes;
    line->sum.lines += profile->lines;
    line->sum.l1_misses += profile->l1_misses;
    line->sum.conflict_cycles += profile->conflict_cycles;
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        line->sum.cycles[stall] += profile->cycles[stall];
}

static int hottest_first(const void *a, const void *b)
{
    const HotLine *left = a, *right = b;
    if (left->total != right->total)
        return left->total > right->total ? -1 : 1;
    return (left->place.pc > right->place.pc) - (left->place.pc < right->place.pc);
}

size_t find_hot_lines(const TimingReport *report, const Program *program, Arena *arena,
                      HotLine lines[HOT_LINES])
{
    HotLine *all = ARENA_NEW(arena, HotLine, report->instructions.count + 1);
    NameMap by_line = {0};
    size_t count = 0;
    FOR_EACH(profile, &report->instructions) {
        Place place = program_place(program, profile->address, arena);
        const char *key = arena_printf(arena, "%u %s", place.line, place.file);
        HotLine *line = place.line ? name_map_get(&by_line, key, strlen(key)) : NULL;
        if (!line)
            name_map_put(&by_line, key, strlen(key), line = &all[count++]);
        add_to_line(line, &place, profile);
    }
    name_map_free(&by_line);
    qsort(all, count, sizeof *all, hottest_first);
    count = MIN_OF(count, HOT_LINES);
    memcpy(lines, all, count * sizeof *all);
    return count;
}
