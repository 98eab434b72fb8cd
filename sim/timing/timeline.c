/* What the timeline keeps of a run, in bounded space. */
#include "sim/timing/model.h"

enum { MAX_DETAIL_SPANS = 40000, MAX_OTHER_SPANS = 20000, MAX_SAMPLES = 512 };

void timeline_add_span(Model *model, const ComputeUnit *unit, const TimedWave *wave, Stall stall,
                       uint64_t start, uint64_t end)
{
    TimingReport *report = model->report;
    bool detailed = unit->index == 0;
    uint64_t *kept_until = detailed ? &report->detail_end : &report->spans_end;
    bool full = detailed ? model->detail_spans >= MAX_DETAIL_SPANS
                         : report->spans.count - model->detail_spans >= MAX_OTHER_SPANS;
    if (full && *kept_until == NEVER)
        *kept_until = model->memory.stretch_start;
    /* The waves that were there at the cut are still shown to their end. */
    if (full && (stall != STALL_NONE || start >= *kept_until))
        return;
    model->detail_spans += detailed;
    VEC_PUSH(&report->spans, (WaveSpan){start, end, wave->group->index, wave->next->profile.address,
                                        (uint16_t)unit->index, wave->simd, wave->slot, wave->index,
                                        (uint8_t)stall});
}

static uint64_t wave_cycles_until(const Model *model, uint64_t cycle)
{
    uint64_t sum = model->retired_wave_cycles;
    for (const ComputeUnit *unit = model->units; unit < model->units + model->board->compute_units;
         unit++)
        for (const Simd *simd = unit->simds; simd < unit->simds + CU_SIMDS; simd++)
            for (unsigned i = 0; i < simd->count; i++)
                sum += cycle - MIN_OF(cycle, simd->waves[i]->started);
    return sum;
}

void timeline_sample(Model *model, uint64_t cycle, bool last)
{
    TimingReport *report = model->report;
    BoardSample previous = report->samples.count ? VEC_LAST(&report->samples) : (BoardSample){0};
    if (cycle <= previous.cycle || (!last && cycle < previous.cycle + model->sample_interval))
        return;
    if (report->samples.count == MAX_SAMPLES) {
        for (size_t i = 0; i < MAX_SAMPLES / 2; i++)
            report->samples.items[i] = report->samples.items[2 * i + 1];
        report->samples.count = MAX_SAMPLES / 2;
        model->sample_interval = cycle / (MAX_SAMPLES / 2);
    }
    /* Lines that are queued move after `cycle`. */
    const Hierarchy *memory = &model->memory;
    uint64_t queued = memory->dram.free_at - MIN_OF(memory->dram.free_at, cycle * TICKS_PER_CYCLE);
    double moved = last || !queued ? 1 : 1 - (double)queued / (double)memory->dram.busy;
    uint64_t bytes =
        (uint64_t)(moved * (double)(memory->lines_read + memory->lines_written) * LINE_BYTES);
    VEC_PUSH(&report->samples,
             (BoardSample){cycle, wave_cycles_until(model, cycle), model->busy[RESOURCE_VALU],
                           MAX_OF(bytes, previous.dram_bytes)});
}
