/* The timeline in the Trace Event format: a process for each compute unit, a thread for each slot.
 */
#include "api/timing/outputs.h"
#include "core/file.h"
#include "core/map.h"

#include <inttypes.h>

typedef struct {
    const TimingReport *report;
    const Program *program;
    FILE *stream;
    IntMap named; /* the tracks that have been given a name */
    Arena arena;
    size_t events;
} TraceWriter;

enum { BOARD_PROCESS = 1, FIRST_UNIT_PROCESS };

static void emit(TraceWriter *writer, json_t *event)
{
    fputs(writer->events++ ? ",\n" : "", writer->stream);
    json_dumpf(event, writer->stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(event);
}

/* Whole nanoseconds, which Perfetto keeps, so that rounding cannot break the nesting of slices. */
static double microseconds(const TraceWriter *writer, uint64_t cycle)
{
    return (double)(uint64_t)((double)cycle * 1000 / writer->report->board.clock_mhz) / 1000;
}

static void name_track(TraceWriter *writer, int process, int thread, const char *name)
{
    emit(writer, json_pack("{s:s, s:s, s:i, s:i, s:{s:o}}", "ph", "M", "name",
                           thread ? "thread_name" : "process_name", "pid", process, "tid", thread,
                           "args", "name", json_text(name)));
}

static bool is_new_track(TraceWriter *writer, int track)
{
    return !int_map_at(&writer->named, (uint64_t)track)->number++;
}

static void emit_span(TraceWriter *writer, const WaveSpan *span)
{
    enum { THREADS_APART = 1000 };
    int process = FIRST_UNIT_PROCESS + span->cu;
    int thread = process * THREADS_APART + span->simd * SIMD_WAVES + span->slot;
    double start = microseconds(writer, span->start);
    if (is_new_track(writer, process))
        name_track(writer, process, 0, arena_printf(&writer->arena, "compute unit %u", span->cu));
    if (is_new_track(writer, thread))
        name_track(writer, process, thread,
                   arena_printf(&writer->arena, "SIMD %u slot %u", span->simd, span->slot));
    json_t *arguments = json_pack("{s:I}", "cycles", (json_int_t)(span->end - span->start));
    const char *name = stall_terms[span->stall].label;
    if (span->stall == STALL_NONE)
        name = arena_printf(&writer->arena, "group %" PRIu64 " wave %u", span->group, span->wave);
    else
        json_object_set_new(
            arguments, "at",
            json_text(program_place(writer->program, span->address, &writer->arena).text));
    emit(writer, json_pack("{s:s, s:s, s:i, s:i, s:f, s:f, s:o}", "ph", "X", "name", name, "pid",
                           process, "tid", thread, "ts", start, "dur",
                           microseconds(writer, span->end) - start, "args", arguments));
}

static void emit_counter(TraceWriter *writer, const char *name, uint64_t cycle, double value)
{
    emit(writer,
         json_pack("{s:s, s:s, s:i, s:f, s:{s:f}}", "ph", "C", "name", name, "pid", BOARD_PROCESS,
                   "ts", microseconds(writer, cycle), "args", "value", value));
}

static void emit_samples(TraceWriter *writer)
{
    const Board *board = &writer->report->board;
    BoardSample from = {0};
    FOR_EACH(to, &writer->report->samples) {
        uint64_t cycles = to->cycle - from.cycle;
        emit_counter(writer, "resident waves", from.cycle,
                     ratio(to->wave_cycles - from.wave_cycles, cycles));
        emit_counter(writer, "vector ALU busy (%)", from.cycle,
                     100 * ratio(to->valu_cycles - from.valu_cycles,
                                 cycles * CU_SIMDS * board->compute_units));
        emit_counter(writer, "DRAM (GB/s)", from.cycle,
                     ratio(to->dram_bytes - from.dram_bytes, cycles) * board->clock_mhz / 1000);
        from = *to;
    }
}

bool write_perfetto_trace(const char *path, const TimingReport *report, const Program *program,
                          Diag *diag)
{
    OutputFile file;
    if (!output_open(&file, path, diag))
        return false;
    TraceWriter writer = {.report = report, .program = program, .stream = file.stream};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file.stream);
    name_track(&writer, BOARD_PROCESS, 0, report->board.name);
    emit_samples(&writer);
    /* A wave's life is recorded after its waits, and must come before them. */
    for (size_t i = report->spans.count; i--;)
        emit_span(&writer, &report->spans.items[i]);
    fputs("\n]}\n", file.stream);
    int_map_free(&writer.named);
    arena_free(&writer.arena);
    if (MIN_OF(report->detail_end, report->spans_end) < report->cycles)
        diag_note(diag, NO_LOC,
                  "%s is cut to size: compute unit 0 is shown up to cycle %" PRIu64
                  " and the others up to %" PRIu64 ", of %" PRIu64,
                  path, report->detail_end, report->spans_end, report->cycles);
    return output_commit(&file, diag);
}
