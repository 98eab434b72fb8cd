/* The timing report on a terminal. */
#include "api/timing/outputs.h"

#include <inttypes.h>
#include <string.h>

static void start_row(const char *label, Text *out)
{
    text_printf(out, "  %-12s", label);
}

static void render_heading(const TimingReport *report, const Program *program, Text *out)
{
    const Board *board = &report->board;
    double seconds = report->seconds;
    text_printf(out, "%" PRIu64 " cycles, %.4g %s on %s (%s, %u compute unit%s at %g MHz)\n",
                report->cycles, seconds * (seconds < 1e-3 ? 1e6 : 1e3),
                seconds < 1e-3 ? "us" : "ms", board->name, board->target.name, board->compute_units,
                plural(board->compute_units), board->clock_mhz);
    if (program->target->elf_mach != board->target.elf_mach) {
        start_row("note", out);
        text_printf(out, "the code is for %s, and is timed at the rates of this board\n",
                    program->target->name);
    }
    start_row("limited by", out);
    timing_bottleneck(report, out);
    text_add_char(out, '\n');
}

static void render_occupancy(const TimingReport *report, Text *out)
{
    const Occupancy *occupancy = &report->occupancy;
    start_row("occupancy", out);
    text_printf(out, "%g of %d waves per SIMD, %s; %.2g on average\n", occupancy->possible,
                SIMD_WAVES, occupancy_terms[occupancy->limit].label, occupancy->achieved);
    start_row("", out);
    text_printf(out, "%u VGPRs, %u SGPRs, %u bytes of LDS, %u wave%s per group", occupancy->vgprs,
                occupancy->sgprs, occupancy->lds_bytes, occupancy->group_waves,
                plural(occupancy->group_waves));
    if (report->units_used < report->board.compute_units)
        text_printf(out, "; only %u compute unit%s in use", report->units_used,
                    plural(report->units_used));
    text_add_char(out, '\n');
}

static void render_units(const TimingReport *report, Text *out)
{
    start_row("busy", out);
    for (BoardResource r = 0; r < RESOURCE_COUNT; r++)
        text_printf(out, "%s%s %.0f%%", r ? ", " : "", resource_terms[r].label,
                    100 * report->utilisation[r]);
    text_add_char(out, '\n');
    if (report->vector_instructions) {
        start_row("lanes", out);
        text_printf(out, "%.0f%% active",
                    100 * ratio(report->vector_lanes, report->vector_instructions * WAVE_LANES));
        if (report->flops)
            text_printf(out, ", %.5g GFLOP/s", giga_rate(report, report->flops));
        text_add_char(out, '\n');
    }
    if (report->lds_conflict_cycles) {
        start_row("LDS", out);
        text_printf(out, "%.0f%% of its cycles are bank conflicts\n",
                    100 * ratio(report->lds_conflict_cycles, report->lds_cycles));
    }
}

static void render_bytes(uint64_t bytes, Text *out)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    text_printf(out, "%.4g %s", value, units[unit]);
}

static void render_memory(const TimingReport *report, Text *out)
{
    uint64_t bytes = report->dram_read_bytes + report->dram_written_bytes;
    const char *separator = "";
    start_row("hit rates", out);
    for (CacheKind kind = 0; kind < CACHE_COUNT; kind++) {
        HitCount count = report->caches[kind];
        if (!count.accesses)
            continue;
        text_printf(out, "%s%s %.0f%%", separator, cache_terms[kind].label,
                    100 * ratio(count.hits, count.accesses));
        separator = ", ";
    }
    text_add_char(out, '\n');
    if (!bytes)
        return;
    start_row("DRAM", out);
    text_printf(out, "%.4g of %g GB/s: ", giga_rate(report, bytes), report->board.dram_gbps);
    render_bytes(report->dram_read_bytes, out);
    text_add(out, " read, ");
    render_bytes(report->dram_written_bytes, out);
    text_add(out, " written\n");
}

/* The largest few shares that are worth a mention. */
static void render_stalls(const uint64_t cycles[STALL_COUNT], unsigned most, Text *out)
{
    const double least_share = 0.05;
    uint64_t rest[STALL_COUNT], total = total_of_stalls(cycles);
    memcpy(rest, cycles, sizeof rest);
    for (unsigned shown = 0; shown < most; shown++) {
        Stall largest = 0;
        for (Stall stall = 0; stall < STALL_COUNT; stall++)
            largest = rest[stall] > rest[largest] ? stall : largest;
        if (ratio(rest[largest], total) < least_share)
            break;
        text_printf(out, "%s%.0f%% %s", shown ? ", " : "", 100 * ratio(rest[largest], total),
                    stall_terms[largest].label);
        rest[largest] = 0;
    }
}

static void render_short_place(const Place *place, Text *out)
{
    const char *slash = strrchr(place->file, '/');
    text_printf(out, place->line ? "%s:%" PRIu64 : "%s:0x%" PRIx64, slash ? slash + 1 : place->file,
                place->line ? place->line : place->pc);
}

static void render_hot_lines(const TimingReport *report, const Program *program, Text *out)
{
    enum { LONGEST_TEXT = 44 };
    HotLine lines[HOT_LINES];
    Text places[HOT_LINES] = {0};
    Arena arena = {0};
    size_t count = find_hot_lines(report, program, &arena, lines), place_width = 0, text_width = 0;
    for (size_t i = 0; i < count; i++) {
        render_short_place(&lines[i].place, &places[i]);
        place_width = MAX_OF(place_width, places[i].length);
        text_width = MAX_OF(text_width, MIN_OF(strlen(lines[i].place.text), LONGEST_TEXT));
    }
    text_add(out, count ? "hottest lines, by share of the waves' time:\n" : "");
    for (size_t i = 0; i < count; i++) {
        const char *text = lines[i].place.text, *cut = strlen(text) > text_width ? "..." : "";
        int width = (int)(text_width - strlen(cut));
        text_printf(out, "  %5.1f%%  %-*s  %-*.*s%s  ",
                    100 * ratio(lines[i].total, total_of_stalls(report->wave_cycles)),
                    (int)place_width, places[i].data, width, width, text, cut);
        render_stalls(lines[i].sum.cycles, 2, out);
        if (lines[i].sum.awaited) {
            Place cause = program_place(program, lines[i].sum.awaited, &arena);
            text_printf(out, " (%.*s at ", (int)strcspn(cause.text, " "), cause.text);
            text_printf(out, cause.line ? "line %" PRIu64 ")" : "0x%" PRIx64 ")",
                        cause.line ? cause.line : cause.pc);
        }
        text_add_char(out, '\n');
        text_free(&places[i]);
    }
    arena_free(&arena);
}

void timing_render(const TimingReport *report, const Program *program, Text *out)
{
    render_heading(report, program, out);
    render_occupancy(report, out);
    render_units(report, out);
    render_memory(report, out);
    start_row("waves' time", out);
    render_stalls(report->wave_cycles, 4, out);
    text_add_char(out, '\n');
    render_hot_lines(report, program, out);
}
