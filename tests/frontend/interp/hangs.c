#include "tests/frontend/interp/probe.h"

/* The instructions that ran before the loop ended or was found hung. */
static uint64_t run_loop(unsigned rounds, const char *body, InterpOutcome outcome)
{
    Text text = {0};
    text_printf(&text,
                "br label %%loop\nloop:\n%%i = phi i32 [0, %%entry], [%%next, %%loop]\n%s\n"
                "%%next = add i32 %%i, 1\n%%more = icmp ne i32 %%next, %u\n"
                "br i1 %%more, label %%loop, label %%done\ndone:",
                body, rounds);
    Probe probe;
    probe_prepare(&probe, text.data, 128);
    probe.launch.max_steps = 0;
    probe.launch.work_limit = 20000000;
    probe_start(&probe, &(InterpOptions){0});
    const InterpResult *result = interp_run(probe.run);
    ck_assert_int_eq(result->outcome, outcome);
    uint64_t instructions = result->instructions;
    probe_free(&probe);
    text_free(&text);
    return instructions;
}

TEST(an_endless_loop_is_stopped_by_its_work)
{
    uint64_t plain = run_loop(0, "", INTERP_STEP_LIMIT);
    ck_assert_uint_eq(run_loop(0, "", INTERP_STEP_LIMIT), plain);
    ck_assert_uint_lt(
        run_loop(0, "store volatile i32 %i, ptr addrspace(1) %mine", INTERP_STEP_LIMIT), plain / 2);
    run_loop(0, "%flag = load volatile i32, ptr addrspace(1) %mine", INTERP_STEP_LIMIT);
    run_loop(20000, "", INTERP_DONE);
}
