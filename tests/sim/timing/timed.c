#include "tests/sim/timing/timed.h"

TimingReport timed_report(TimedPlan plan)
{
    const char *device = plan.device ? plan.device : "base = r9-nano\ncompute_units = 1";
    Diag diag = {0};
    Board board;
    Text code = {0};
    TimingReport report;
    Source *source = source_from_bytes("device", device, strlen(device), &diag);
    ck_assert(board_parse(source, &board, &diag));
    text_printf(&code, "s_mov_b32 m0, -1\n%s\n.rept %u\n%s\n.endr\ns_waitcnt 0\n",
                plan.setup ? plan.setup : "", plan.repeats, plan.body);
    Sample *sample = sample_prepare((SamplePlan){
        .mcpu = board.target.name,
        .code = code.data,
        .grid = {WAVE_LANES * MAX_OF(plan.waves, 1), 1, 1},
        .group = {WAVE_LANES * MAX_OF(plan.group_waves, 1), 1, 1},
        .buffer_bytes = 1 << 20,
        .zeroed = true,
    });
    ck_assert(timing_run(sample->simulator, &sample->job, &(TimingOptions){&board, true},
                         &sample->result, &report, &diag));
    EXPECT(!sample->result.fault, "%s", sample->result.fault->message);
    sample_free(sample);
    source_free(source);
    text_free(&code);
    return report;
}

uint64_t timed_cycles(TimedPlan plan)
{
    TimingReport report = timed_report(plan);
    timing_report_free(&report);
    return report.cycles;
}

double timed_cycles_per_repeat(TimedPlan plan)
{
    unsigned repeats = plan.repeats = plan.repeats ? plan.repeats : 64;
    uint64_t once = timed_cycles(plan);
    plan.repeats *= 2;
    return (double)(timed_cycles(plan) - once) / repeats;
}
