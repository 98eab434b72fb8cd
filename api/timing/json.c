/* The timing report as JSON; docs/timing.md lists the fields. */
#include "core/json.h"
#include "api/timing/outputs.h"

static json_t *stalls_json(const uint64_t cycles[STALL_COUNT])
{
    json_t *stalls = json_object();
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        if (cycles[stall])
            json_object_set_new(stalls, stall_terms[stall].key,
                                json_integer((json_int_t)cycles[stall]));
    return stalls;
}

json_t *instruction_profile_json(const Place *place, const InstProfile *profile)
{
    return json_pack(
        "{s:o, s:o, s:I, s:o, s:I, s:I, s:I, s:I, s:I, s:o, s:o}", "file", json_text(place->file),
        "line", place->line ? json_integer(place->line) : json_null(), "pc", (json_int_t)place->pc,
        "text", json_text(place->text), "executed", (json_int_t)profile->executed, "active_lanes",
        (json_int_t)profile->lanes, "cache_lines", (json_int_t)profile->lines, "l1_misses",
        (json_int_t)profile->l1_misses, "lds_conflict_cycles", (json_int_t)profile->conflict_cycles,
        "wave_cycles", stalls_json(profile->cycles), "awaited_pc",
        profile->awaited ? json_integer((json_int_t)program_pc(profile->awaited)) : json_null());
}

static json_t *hot_lines_json(const TimingReport *report, const Program *program)
{
    HotLine lines[HOT_LINES];
    Arena arena = {0};
    json_t *list = json_array();
    size_t count = find_hot_lines(report, program, &arena, lines);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, instruction_profile_json(&lines[i].place, &lines[i].sum));
    arena_free(&arena);
    return list;
}

static json_t *board_json(const Board *board)
{
    return json_pack("{s:o, s:s, s:i, s:f, s:f}", "name", json_text(board->name), "mcpu",
                     board->target.name, "compute_units", board->compute_units, "clock_mhz",
                     board->clock_mhz, "dram_gbps", board->dram_gbps);
}

static json_t *occupancy_json(const Occupancy *occupancy)
{
    return json_pack("{s:f, s:f, s:s, s:i, s:i, s:i}", "waves_per_simd", occupancy->possible,
                     "achieved", occupancy->achieved, "limit",
                     occupancy_terms[occupancy->limit].key, "vgprs", occupancy->vgprs, "sgprs",
                     occupancy->sgprs, "lds_bytes", occupancy->lds_bytes);
}

static json_t *share_or_null(uint64_t part, uint64_t whole)
{
    return whole ? json_real(ratio(part, whole)) : json_null();
}

json_t *timing_json(const TimingReport *report, const Program *program)
{
    json_t *utilisation = json_object(), *hit_rates = json_object();
    Text sentence = {0};
    const char *bottleneck = timing_bottleneck(report, &sentence);
    for (BoardResource r = 0; r < RESOURCE_COUNT; r++)
        json_object_set_new(utilisation, resource_terms[r].key, json_real(report->utilisation[r]));
    json_object_set_new(
        utilisation, "lanes",
        share_or_null(report->vector_lanes, report->vector_instructions * WAVE_LANES));
    for (CacheKind c = 0; c < CACHE_COUNT; c++)
        json_object_set_new(hit_rates, cache_terms[c].key,
                            share_or_null(report->caches[c].hits, report->caches[c].accesses));
    json_t *dram =
        json_pack("{s:I, s:I, s:f}", "read_bytes", (json_int_t)report->dram_read_bytes,
                  "written_bytes", (json_int_t)report->dram_written_bytes, "gbps",
                  giga_rate(report, report->dram_read_bytes + report->dram_written_bytes));
    json_t *timing =
        json_pack("{s:o, s:s, s:s, s:i, s:o, s:o, s:o, s:o, s:I, s:I, s:o, s:o}", "device",
                  board_json(&report->board), "bottleneck", bottleneck, "explanation",
                  text_string(&sentence), "compute_units_used", report->units_used, "occupancy",
                  occupancy_json(&report->occupancy), "utilisation", utilisation, "hit_rates",
                  hit_rates, "dram", dram, "flops", (json_int_t)report->flops,
                  "lds_conflict_cycles", (json_int_t)report->lds_conflict_cycles, "wave_cycles",
                  stalls_json(report->wave_cycles), "hottest", hot_lines_json(report, program));
    text_free(&sentence);
    return timing;
}

void timing_add_json(const TimingReport *report, const Program *program, json_t *run)
{
    json_object_set_new(run, "cycles", json_integer((json_int_t)report->cycles));
    json_object_set_new(run, "gpu_seconds", json_real(report->seconds));
    json_object_set_new(run, "timing", timing_json(report, program));
}
