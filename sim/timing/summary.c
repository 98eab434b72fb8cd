/* Turns a run's counts into its report, and names what limits the kernel. */
#include "sim/timing/model.h"

const TimingTerm stall_terms[STALL_COUNT] = {
    {"executing", "executing"},
    {"valu_busy", "vector ALU busy"},
    {"scalar_busy", "scalar unit busy"},
    {"vmem_busy", "memory unit busy"},
    {"lds_busy", "LDS busy"},
    {"vmcnt", "waiting for vector memory"},
    {"lgkmcnt", "waiting for LDS or scalar memory"},
    {"barrier", "at a barrier"},
    {"branch", "branching"},
    {"fetch", "fetching code"},
    {"dependency", "waiting for a vector result"},
};

const TimingTerm resource_terms[RESOURCE_COUNT] = {
    {"valu", "vector ALU"},
    {"scalar", "scalar unit"},
    {"lds", "LDS"},
    {"l1", "L1"},
    {"l2", "L2"},
    {"dram", "DRAM"},
    {"dispatcher", "wave dispatcher"},
};

const TimingTerm cache_terms[CACHE_COUNT] = {
    {"instruction", "instruction"},
    {"scalar", "scalar"},
    {"l1", "L1"},
    {"l2", "L2"},
};

const TimingTerm occupancy_terms[LIMITED_BY_GRID + 1] = {
    {"hardware", "the hardware's maximum"},
    {"vgprs", "limited by VGPRs"},
    {"sgprs", "limited by SGPRs"},
    {"lds", "limited by LDS"},
    {"barriers", "limited by the 16 barriers of a compute unit"},
    {"group_size", "limited by the workgroup size"},
    {"grid", "limited by the size of the grid"},
};

static int by_address(const void *a, const void *b)
{
    uint64_t left = ((const InstProfile *)a)->address, right = ((const InstProfile *)b)->address;
    return (left > right) - (left < right);
}

static void add_instruction(TimingReport *report, const Cost *cost)
{
    const InstProfile *profile = &cost->profile;
    VEC_PUSH(&report->instructions, *profile);
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        report->wave_cycles[stall] += profile->cycles[stall];
    report->lds_conflict_cycles += cost->unit == UNIT_EXPORT ? 0 : profile->conflict_cycles;
    if (cost->port != PORT_VALU)
        return;
    report->vector_instructions += profile->executed;
    report->vector_lanes += profile->lanes;
    report->flops += profile->lanes * cost->flops;
    report->operations += profile->lanes * cost->operations;
}

/*
 * The oldest wave goes first, so a young one does all its queueing at its first instruction, which
 * is not to blame. The queueing for a unit is therefore shared among those that kept it busy.
 */
static void share_out_queueing(Model *model, Port port)
{
    Stall stall = port_stall(port);
    uint64_t queued = 0, held = 0;
    FOR_EACH(cost, &model->all_costs)
        if ((*cost)->port == port) {
            queued += (*cost)->profile.cycles[stall];
            held += (*cost)->held;
        }
    FOR_EACH(cost, &model->all_costs)
        if ((*cost)->port == port && held)
            (*cost)->profile.cycles[stall] =
                (uint64_t)((double)queued * (double)(*cost)->held / (double)held);
}

static void find_utilisation(const Model *model, TimingReport *report)
{
    const Hierarchy *memory = &model->memory;
    double cycles = (double)MAX_OF(report->cycles, 1), busy[RESOURCE_COUNT];
    uint64_t slice = 0, lives = 0;
    for (BoardResource resource = 0; resource < RESOURCE_COUNT; resource++)
        busy[resource] = (double)model->busy[resource] / report->units_used;
    for (unsigned i = 0; i < model->board->l2_slices; i++)
        slice = MAX_OF(slice, memory->slices[i].busy);
    busy[RESOURCE_VALU] /= CU_SIMDS;
    busy[RESOURCE_DISPATCHER] = (double)model->dispatcher.busy / TICKS_PER_CYCLE;
    busy[RESOURCE_L2] = (double)slice / TICKS_PER_CYCLE;
    busy[RESOURCE_DRAM] = (double)memory->dram.busy / TICKS_PER_CYCLE;
    for (BoardResource resource = 0; resource < RESOURCE_COUNT; resource++)
        report->utilisation[resource] = MIN_OF(busy[resource] / cycles, 1);
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        lives += report->wave_cycles[stall];
    report->occupancy.achieved = (double)lives / cycles / report->units_used / CU_SIMDS;
}

void summarise_run(Model *model)
{
    TimingReport *report = model->report;
    for (Port port = 0; port <= PORT_LDS; port++)
        share_out_queueing(model, port);
    FOR_EACH(cost, &model->all_costs)
        if ((*cost)->profile.executed)
            add_instruction(report, *cost);
    if (report->instructions.count)
        qsort(report->instructions.items, report->instructions.count, sizeof(InstProfile),
              by_address);
    for (CacheKind kind = 0; kind < CACHE_COUNT; kind++)
        report->caches[kind] = model->memory.counts[kind];
    report->seconds = (double)report->cycles / (model->board->clock_mhz * 1e6);
    report->units_used = (unsigned)MIN_OF(model->group_count, model->board->compute_units);
    report->dram_read_bytes = model->memory.lines_read * LINE_BYTES;
    report->dram_written_bytes = model->memory.lines_written * LINE_BYTES;
    report->lds_cycles = model->busy[RESOURCE_LDS];
    report->detail_end = MIN_OF(report->detail_end, report->cycles);
    report->spans_end = MIN_OF(report->spans_end, report->cycles);
    find_utilisation(model, report);
}

static void explain_latency(const TimingReport *report, Text *sentence)
{
    Stall longest = STALL_NONE;
    uint64_t total = 0;
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        total += report->wave_cycles[stall];
        if (report->wave_cycles[stall] > report->wave_cycles[longest])
            longest = stall;
    }
    text_printf(sentence,
                "latency: no unit is kept busy, and waves spend %.0f%% of their time %s%s",
                100.0 * (double)report->wave_cycles[longest] / (double)MAX_OF(total, 1),
                longest >= STALL_VALU && longest <= STALL_LDS ? "with the " : "",
                stall_terms[longest].label);
}

const char *timing_bottleneck(const TimingReport *report, Text *sentence)
{
    const double saturated = 0.6, worth_saying = 0.25;
    BoardResource busiest = RESOURCE_VALU;
    for (BoardResource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (report->utilisation[resource] > report->utilisation[busiest])
            busiest = resource;
    if (report->utilisation[busiest] < saturated) {
        explain_latency(report, sentence);
        return "latency";
    }
    text_printf(sentence, "%s%s, busy %.0f%% of the time", busiest == RESOURCE_DRAM ? "" : "the ",
                resource_terms[busiest].label, 100 * report->utilisation[busiest]);
    double conflicts = (double)report->lds_conflict_cycles / (double)MAX_OF(report->lds_cycles, 1);
    double idle_lanes = 1 - (double)report->vector_lanes / WAVE_LANES /
                                (double)MAX_OF(report->vector_instructions, 1);
    if (busiest == RESOURCE_LDS && conflicts >= worth_saying)
        text_printf(sentence, "; %.0f%% of that is bank conflicts", 100 * conflicts);
    if (busiest == RESOURCE_VALU && idle_lanes >= worth_saying)
        text_printf(sentence, "; %.0f%% of its lanes are masked off", 100 * idle_lanes);
    return resource_terms[busiest].key;
}
