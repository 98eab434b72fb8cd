#include "sim/last_writer.h"
#include "sim/scheduler.h"
#include "sim/trace.h"
#include "sim/wave/wave.h"
#include "tests/sim/sample.h"
#include "tests/support/fixture.h"

TEST(each_work_item_of_a_ragged_grid_runs_once)
{
    Sample *sample =
        sample_run((SamplePlan){.code = fixture_text("tests/sim/dispatch/ragged_grid.s"),
                                .grid = {10, 5, 3},
                                .group = {4, 3, 2},
                                .zeroed = true,
                                .threads = 3});
    for (uint32_t i = 0; i < SAMPLE_BYTES / 4; i++)
        EXPECT(scalar_load(SCALAR_U32, sample->buffer->bytes + 4 * i) == (i < 150 ? i + 1 : 0),
               "item %u", i);
    ck_assert_uint_eq(sample->result.waves, 12);
    ck_assert_uint_eq(sample->result.instructions, 12 * 11);
    sample_free(sample);
}

TEST(a_register_set_to_an_id_has_that_id_alone_where_v0_packs_them)
{
    Sample *sample =
        sample_prepare((SamplePlan){.mcpu = "gfx942", .code = "s_nop 0", .group = {4, 4, 4}});
    static const char *const names[] = {"v10", "v11", "v12"};
    for (uint64_t axis = 0; axis < COUNT_OF(names); axis++) {
        RegisterSetting setting = {.name = names[axis], .kind = SETTING_ITEM_ID, .number = axis};
        VEC_PUSH_IN(&sample->memory.arena, &sample->launch.settings, setting);
    }
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &(Diag){0}));
    sample_expect(sample, "v10[57]=1 v11[57]=2 v12[57]=3");
    sample_free(sample);
}

static void read_sizes(FixtureCase *fixture, const char *key, uint32_t *sizes, unsigned count)
{
    const char *text = fixture_setting(fixture, key, "");
    for (unsigned i = 0; i < count; i++) {
        char *end;
        sizes[i] = (uint32_t)strtoul(text, &end, 10);
        text = end;
    }
}

static void check_launch(FixtureCase *fixture)
{
    SamplePlan plan = {.mcpu = fixture_setting(fixture, "mcpu", NULL),
                       .code = fixture->text,
                       .zeroed = string_equal(fixture_setting(fixture, "data", ""), "zeroed")};
    read_sizes(fixture, "grid", plan.grid, COUNT_OF(plan.grid));
    read_sizes(fixture, "group", plan.group, COUNT_OF(plan.group));
    read_sizes(fixture, "threads", &plan.threads, 1);
    read_sizes(fixture, "lds", &plan.lds_argument, 1);
    const char *expected = fixture_setting(fixture, "expect", NULL);
    EXPECT(expected, "%s expects nothing", fixture->name);
    Sample *sample = sample_run(plan);
    sample_expect(sample, expected);
    sample_free(sample);
}

TEST_CASES(a_launch_gives_its_values, "tests/sim/dispatch/launches.s", check_launch)

#define REVERSE_THROUGH_LDS fixture_text("tests/sim/dispatch/reverse_through_lds.s")

TEST(a_barrier_holds_every_wave)
{
    Sample *sample =
        sample_run((SamplePlan){.code = REVERSE_THROUGH_LDS, .group = {256}, .zeroed = true});
    sample_expect(sample, "@0=255 @1020=0 @512=127");
    sample_free(sample);
}

/* The last wave or group sets a flag that all others wait for. */
#define AWAIT_LAST(compare)                                                                     \
    "v_mov_b32 v4, 0\nv_mov_b32 v5, 1\nv_readfirstlane_b32 s20, v0\n" compare "\n"              \
    "s_cbranch_scc0 wait\nglobal_store_dword v4, v5, s[4:5]\n"                                  \
    "wait: global_load_dword v6, v4, s[4:5] glc\ns_waitcnt vmcnt(0)\nv_cmp_eq_u32 vcc, 0, v6\n" \
    "s_cbranch_vccnz wait"

TEST(a_spinning_wave_starves_no_other)
{
    Sample *sample = sample_run((SamplePlan){.code = AWAIT_LAST("s_cmp_eq_u32 s20, 192"),
                                             .group = {256},
                                             .zeroed = true,
                                             .max_steps = 1000});
    sample_expect(sample, "v6=1");
    sample_free(sample);
}

TEST(a_spinning_group_starves_no_other)
{
    Sample *sample = sample_run((SamplePlan){.code = AWAIT_LAST("s_cmp_eq_u32 s2, 5"),
                                             .grid = {6 * 64},
                                             .zeroed = true,
                                             .max_steps = 50000});
    sample_expect(sample, "v6=1");
    sample_free(sample);
}

static const struct {
    SamplePlan plan;
    const char *kind, *message;
} hangs[] = {
    {{.code = "s_nop 0\nspin: s_branch spin", .max_steps = 5000},
     FAULT_STEP_LIMIT,
     "after 5000 instructions"},
    {{.code = "s_nop 0\nspin: s_branch spin", .work_limit = 10000000},
     FAULT_STEP_LIMIT,
     "--max-steps"},
    {{.code = "spin: s_barrier\ns_branch spin",
      .grid = {4096},
      .group = {1024},
      .threads = 2,
      .work_limit = 10000000},
     FAULT_STEP_LIMIT,
     "--max-steps"},
    {{.code = "s_cmp_eq_u32 s2, 0\nspin: s_cbranch_scc1 spin",
      .grid = {1 << 30},
      .work_limit = 10000000},
     FAULT_STEP_LIMIT,
     "--max-steps"},
    {{.code = "spin: s_sleep 1\ns_branch spin", .checks = CHECK_ALL, .work_limit = 10000000},
     FAULT_STEP_LIMIT,
     "--max-steps"},
    {{.code = "s_mov_b32 m0, 0\nds_gws_sema_p gds", .max_steps = 100, .work_limit = 10000000},
     FAULT_DEADLOCK,
     "resource 0"},
};

TEST_ROWS(a_hang_ends_by_itself, COUNT_OF(hangs))
{
    Sample *sample = sample_run(hangs[row].plan);
    ck_assert_ptr_nonnull(sample->result.fault);
    ck_assert_str_eq(sample->result.fault->kind, hangs[row].kind);
    EXPECT_CONTAINS(sample->result.fault->message, hangs[row].message);
    sample_free(sample);
}

#define COUNT_TO(n, body)                                                            \
    "s_mov_b32 s20, 0\nloop: " body "\ns_add_u32 s20, s20, 1\ns_cmp_lt_u32 s20, " #n \
    "\ns_cbranch_scc1 loop\n"

TEST(a_hang_is_found_at_the_same_instruction_on_any_number_of_threads)
{
    SamplePlan plan = {.code = "spin: s_branch spin", .grid = {256}, .work_limit = 5000000};
    Sample *alone = sample_run(plan);
    plan.threads = 4;
    Sample *shared = sample_run(plan);
    ck_assert_uint_eq(shared->result.fault->group[0], 0);
    ck_assert_str_eq(shared->result.fault->message, alone->result.fault->message);
    sample_free(alone);
    sample_free(shared);
}

TEST_ROWS(slow_instructions_count_for_more, 2)
{
    Sample *sample = sample_run((SamplePlan){
        .code = row ? COUNT_TO(100000, "v_sqrt_f64 v[2:3], v[2:3]") : COUNT_TO(100000, "s_nop 0"),
        .work_limit = 2000000});
    ck_assert_int_eq(sample->result.fault != NULL, row);
    sample_free(sample);
}

TEST_ROWS(a_group_that_waits_for_an_endless_one_is_not_blamed, 2)
{
    Sample *sample = sample_run((SamplePlan){
        .code =
            row ? "s_cmp_eq_u32 s2, 1\nspin: s_cbranch_scc1 spin\n" AWAIT_LAST("s_cmp_eq_u32 s2, 1")
                : "v_cmp_eq_u32 vcc, 64, v0\nspin: s_cbranch_vccnz spin\n" AWAIT_LAST(
                      "s_cmp_eq_u32 s20, 64"),
        .grid = {128},
        .group = {row ? 64 : 128},
        .threads = 2,
        .zeroed = true,
        .work_limit = row ? 100000000 : 10000000});
    ck_assert_uint_eq(row ? sample->result.fault->group[0] : sample->result.fault->wave, 1);
    sample_free(sample);
}

TEST(the_step_limit_is_exact)
{
    for (uint64_t limit = 2; limit <= 3; limit++) {
        Sample *sample =
            sample_run((SamplePlan){.code = "s_nop 0\ns_nop 0\ns_endpgm", .max_steps = limit});
        ck_assert_int_eq(sample->result.fault != NULL, limit == 2);
        sample_free(sample);
    }
}

TEST(the_lowest_groups_fault_is_reported_on_any_number_of_threads)
{
    Sample *sample = sample_run(
        (SamplePlan){.code = "s_cmp_lt_u32 s2, 700\ns_cbranch_scc1 fine\ns_trap 2\nfine: s_endpgm",
                     .grid = {64 * 900},
                     .threads = 4});
    ck_assert_uint_eq(sample->result.fault->group[0], 700);
    sample_free(sample);
}

TEST(a_garbage_seed_fills_what_nothing_has_set)
{
    Sample *sample = sample_run((SamplePlan){
        .code = "ds_read_b32 v5, v1\nbuffer_load_dword v6, off, s[12:15], 0", .garbage_seed = 1});
    static const char *const unset[] = {"v5", "v6", "v200[9]", "s40", "vcc_lo"};
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        ck_assert_uint_ne(sample_value(sample, unset[i]), 0);
    sample_expect(sample, "v0[9]=9 s2=0 m0=-1");
    sample_free(sample);
}

TEST(a_listing_reports_the_registers_that_it_wrote)
{
    Sample *sample = sample_run(
        (SamplePlan){.code = "s_mov_b32 s20, 0\nv_cmp_eq_u32 vcc, 1, v0\nv_mov_b32 v9, 0"});
    for (unsigned code = 0; code < REG_CODE_COUNT; code++)
        EXPECT(sample->result.registers.written[code] ==
                   (code == 20 || code / 2 == REG_VCC / 2 || code == REG_VGPR + 9),
               "%u", code);
    sample_free(sample);
}

TEST(an_lds_argument_carries_its_buffer_in_and_out)
{
    Sample *sample = sample_prepare(
        (SamplePlan){.code = KERNEL(".amdhsa_group_segment_fixed_size 4",
                                    "s_load_dword s20, s[0:1], 8\ns_waitcnt lgkmcnt(0)\nv_mov_b32 "
                                    "v1, s20\nds_add_u32 v1, v0"),
                     .grid = {128},
                     .lds_argument = 8});
    Diag diag = {0};
    sample->launch.arguments.items[1].buffer = "data";
    for (int launches = 0; launches < 2; launches++) {
        sim_result_free(&sample->result);
        ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    }
    sample_expect(sample, "s20=16 @0=0x030210c0 @4=0x07060504");
    sample_free(sample);
}

TEST(a_launch_that_does_not_fit_is_refused)
{
    Sample *sample = sample_prepare((SamplePlan){.code = KERNEL("", ""), .lds_argument = 65540});
    Diag diag = {0};
    ck_assert(!sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, "65540 bytes of LDS");
    diag_free(&diag);
    sample_free(sample);
}

TEST(the_buffered_printf_of_hip_is_refused)
{
    const char *code = fixture_text("tests/sim/dispatch/buffered_printf.s");
    Sample *sample = sample_prepare((SamplePlan){.code = code});
    Diag diag = {0};
    ck_assert(!sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, "-mprintf-kind=buffered");
    diag_free(&diag);
    sample_free(sample);
}

static uint64_t hash_to_end(Scheduler *scheduler)
{
    uint64_t hash = 0;
    Group *group;
    unsigned wave;
    while (scheduler_current(scheduler, &group, &wave)) {
        const Wave *state = group->waves[wave].wave;
        hash = hash * 31 + state->pc + wave + group->index + state->vgpr[5].u32[3];
        ck_assert(scheduler_step(scheduler));
    }
    return hash + *group_scratch(group, 0, 0, 1);
}

TEST(a_scheduler_replays_the_same_from_a_snapshot)
{
    Sample *sample =
        sample_prepare((SamplePlan){.code = REVERSE_THROUGH_LDS, .grid = {512}, .group = {256}});
    Diag diag = {0};
    Dispatch *dispatch = dispatch_create(sample->simulator, &sample->job, &diag);
    Scheduler *scheduler = scheduler_create(dispatch);
    while (scheduler_time(scheduler) < 18)
        scheduler_step(scheduler);
    SchedulerSnapshot *snapshot = scheduler_snapshot(scheduler);
    uint64_t first = hash_to_end(scheduler);
    scheduler_restore(scheduler, snapshot);
    ck_assert_uint_eq(scheduler_time(scheduler), 18);
    ck_assert_uint_eq(hash_to_end(scheduler), first);
    ck_assert_uint_eq(scheduler_time(scheduler), 8 * 9);
    scheduler_snapshot_free(snapshot);
    scheduler_free(scheduler);
    dispatch_finish(dispatch, &sample->result);
    ck_assert_uint_eq(sample->result.instructions, 8 * 9);
    sample_free(sample);
}

TEST(the_last_writer_is_found)
{
    Sample *sample = sample_prepare((SamplePlan){
        .code = "global_store_dword v[2:3], v0, off\nv_mov_b32 v9, 1\ns_mov_b64 exec, 1\n"
                "global_store_dword v[2:3], v0, off\nv_mov_b32 v9, 2",
        .grid = {128}});
    const Target *target = sample->program->target;
    LastWriter memory = {target, .watched = {.address = sample->buffer->base + 21, .size = 1}};
    LastWriter vgpr = {target, .watched = {.registers = {.first = REG_VGPR + 9, .count = 1},
                                           .ignored_lanes = ~UINT64_C(2)}};
    Observer observers[] = {last_writer_observer(&memory), last_writer_observer(&vgpr)};
    sample->job.observers = observers;
    sample->job.observer_count = COUNT_OF(observers);
    Diag diag = {0};
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    ck_assert(memory.found && program_pc(memory.instruction) == 0 && memory.lane == 5 &&
              memory.group[0] == 1);
    ck_assert(vgpr.found && program_pc(vgpr.instruction) == 8);
    sample_free(sample);
}

static void collect(void *text, const char *line, size_t length)
{
    text_add_bytes(text, line, length);
}

TEST(the_trace_shows_what_each_instruction_wrote)
{
    Sample *sample =
        sample_prepare((SamplePlan){.code = "v_cmp_gt_u32 vcc, 4, v0\nv_mov_b32 v9, "
                                            "v1\nglobal_store_dword v[2:3], v0, off\ns_trap 2",
                                    .group = {8}});
    Text text = {0};
    Diag diag = {0};
    Trace *trace = trace_create(sample->program, collect, &text);
    Observer observer = trace_observer(trace);
    sample->job.observers = &observer;
    sample->job.observer_count = 1;
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    trace_free(trace);
    EXPECT_CONTAINS(text.data, "exec=00000000000000ff  vcc = 0xf\n");
    EXPECT_CONTAINS(text.data, "v9 = [0..7] 0, 4 .. 28");
    EXPECT_CONTAINS(text.data, "wrote 8 x 4 bytes in data+0x0..data+0x1f");
    EXPECT_CONTAINS(text.data, "line 4    s_trap 2");
    text_free(&text);
    sample_free(sample);
}

/* Says that an answer may come, and at the third time of asking gives it. */
static bool answer_late(void *context)
{
    Sample *sample = context;
    if (++sample->buffer->bytes[8] == 3)
        sample->buffer->bytes[0] = 1;
    return true;
}

TEST_ROWS(a_wave_that_polls_is_hung_unless_it_may_be_answered, 2)
{
    Sample *sample = sample_prepare((SamplePlan){.code = "wait: s_load_dword s20, s[4:5], 0 glc\n"
                                                         "s_waitcnt lgkmcnt(0)\n"
                                                         "s_sleep 1\n"
                                                         "s_cmp_eq_u32 s20, 0\n"
                                                         "s_cbranch_scc1 wait",
                                                 .zeroed = true,
                                                 .work_limit = 1 << 20});
    Diag diag = {0};
    sample->job.may_be_answered = row ? answer_late : NULL;
    sample->job.answer_context = sample;
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    if (row)
        sample_expect(sample, "@0=1 @8=3");
    else
        ck_assert_str_eq(sample->result.fault->kind, FAULT_STEP_LIMIT);
    sample_free(sample);
}

TEST(as_many_waves_as_the_job_asks_for_can_wait_for_each_other)
{
    enum { WAVES = 2600 };
    Sample *sample = sample_prepare((SamplePlan){.code = "s_mov_b64 exec, 1\n"
                                                         "v_mov_b32 v4, 1\n"
                                                         "global_atomic_add v1, v4, s[4:5]\n"
                                                         "wait: s_sleep 1\n"
                                                         "global_load_dword v4, v1, s[4:5] glc\n"
                                                         "s_waitcnt vmcnt(0)\n"
                                                         "v_cmp_ne_u32 vcc, 2600, v4\n"
                                                         "s_cbranch_vccnz wait",
                                                 .grid = {WAVES * 64},
                                                 .group = {64},
                                                 .zeroed = true});
    Diag diag = {0};
    sample->job.resident_waves = WAVES;
    ck_assert(sim_run(sample->simulator, &sample->job, &sample->result, &diag));
    sample_expect(sample, "@0=2600");
    sample_free(sample);
}
