#include "sim/replay/replay.h"

#include "core/random.h"
#include "core/request.h"
#include "isa/asm/load.h"
#include "tests/support/fixture.h"

typedef struct {
    Program *program;
    Simulator *simulator;
    Memory memory;
    Launch launch;
    Replay *replay;
} Run;

static void start(Run *run, uint64_t rounds)
{
    Diag diag = {0};
    const char *code = fixture_text("tests/sim/replay/rounds.s");
    *run = (Run){.program = program_from_bytes("stir.s", code, strlen(code), NULL, &diag)};
    ck_assert_ptr_nonnull(run->program);
    const Kernel *kernel = &run->program->kernels.items[0];
    LaunchRequest request = {.grid = {256, 1, 1}, .group = {128, 1, 1}, .dimensions = 1};
    ck_assert(request_bind(&request, &kernel->signature, &run->memory, &run->launch, &diag));
    VEC_PUSH_IN(&run->memory.arena, &run->launch.settings,
                (RegisterSetting){.name = "s5", .number = rounds});
    run->simulator = sim_create(run->program, NULL, &diag);
    SimJob job = {.kernel = kernel, .launch = &run->launch, .memory = &run->memory};
    run->replay = replay_create(run->simulator, run->program, &job, 0, NULL, &diag);
    ck_assert_ptr_nonnull(run->replay);
    diag_free(&diag);
}

static void finish(Run *run)
{
    replay_free(run->replay);
    sim_free(run->simulator);
    memory_free(&run->memory);
    program_free(run->program);
}

static uint64_t fingerprint(const Run *run)
{
    Group *group;
    unsigned wave;
    scheduler_current(replay_scheduler(run->replay), &group, &wave);
    return hash_bytes(run->memory.regions.items[0]->bytes, 4096) + 3 * hash_bytes(group->lds, 512) +
           5 * register_read(group->waves[wave].wave, REG_VGPR + 1, 9) +
           7 * group_peek(group, wave).address + replay_wave_number(run->replay, group, wave);
}

TEST(any_order_of_visits_finds_the_same_states)
{
    enum { VISITS = 40, SPACING = 2477 };
    Run run;
    start(&run, 2500);
    uint64_t states[VISITS];
    for (uint64_t i = 0; i < VISITS; i++) {
        replay_seek(run.replay, i * SPACING);
        states[i] = fingerprint(&run);
        ck_assert(!i || states[i] != states[i - 1]);
    }
    Random random = {1};
    for (int visit = 0; visit < 12; visit++) {
        uint64_t i = random_below(&random, VISITS);
        replay_seek(run.replay, i * SPACING);
        ck_assert_uint_eq(fingerprint(&run), states[i]);
    }
    finish(&run);
}

TEST(a_long_run_keeps_few_checkpoints_and_can_still_go_back)
{
    enum { EARLY = 30000, HALF = 700000 };
    Run run;
    start(&run, 1 << 20);
    replay_seek(run.replay, EARLY);
    uint64_t early = fingerprint(&run);
    replay_seek(run.replay, HALF);
    size_t bytes = replay_bytes(run.replay);
    replay_seek(run.replay, 2 * HALF);
    ck_assert_uint_le(replay_bytes(run.replay), bytes + bytes / 4);
    ck_assert_uint_gt(replay_checkpoint(run.replay, 2 * HALF), 2 * HALF - EARLY);
    replay_seek(run.replay, EARLY);
    ck_assert_uint_eq(fingerprint(&run), early);
    finish(&run);
}

TEST(an_edit_holds_whenever_the_run_passes_it_until_a_restart)
{
    Run run;
    start(&run, 100);
    replay_seek(run.replay, 900);
    uint64_t plain = fingerprint(&run);
    replay_seek(run.replay, 300);
    ck_assert(replay_edit(run.replay, (ReplayCell){.space = SPACE_LDS, .address = 5}, 0x77));
    replay_seek(run.replay, 900);
    uint64_t edited = fingerprint(&run);
    ck_assert_uint_ne(edited, plain);
    replay_seek(run.replay, 0);
    replay_seek(run.replay, 900);
    ck_assert_uint_eq(fingerprint(&run), edited);
    replay_restart(run.replay);
    replay_seek(run.replay, 900);
    ck_assert_uint_eq(fingerprint(&run), plain);
    finish(&run);
}
