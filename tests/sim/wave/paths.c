/* Random ALU code gives the same result on every path: stepped or run, lean or exact, on any host.
 */
#include "tests/sim/wave/random_code.h"

enum { SEQUENCE_LENGTH = 24, SEQUENCES = 400 };

/* Steps on the baseline path, and runs on the best. */
static void check_paths_agree(const Target *target, const Text *code, Random random)
{
    Rig stepped, run;
    rig_open_bytes(&stepped, target, code->data, code->length, HOST_BASELINE);
    rig_open_bytes(&run, target, code->data, code->length, best_host_path());
    randomise(stepped.wave, random);
    randomise(run.wave, random);
    if (rig_finish(&stepped, true) != WAVE_ENDED)
        rig_fail(&stepped, "the wave did not end");
    if (wave_exec(stepped.wave) != wave_mask(stepped.wave, SLOT_EXEC) ||
        stepped.wave->sgpr[REG_NULL])
        rig_fail(&stepped, "it enabled lanes that it lacks, or wrote to null");
    if (rig_run(&run) != WAVE_ENDED || !same_state(stepped.wave, run.wave))
        rig_fail(&run, "the paths disagree");
    rig_close(&stepped);
    rig_close(&run);
}

TEST_ROWS(sequences_agree_on_every_path, RIG_TARGET_COUNT)
{
    static const Opcode common[] = {
        OP_v_add_co_u32,  OP_v_addc_co_u32, OP_v_mov_b32, OP_v_mul_f32,
        OP_v_add_f32,     OP_v_mac_f32,     OP_v_fma_f32, OP_v_fma_f64,
        OP_v_cndmask_b32, OP_v_cmp_lt_u32,  OP_s_and_b64, OP_s_add_u32,
    };
    const Target *target = rig_target(rig_targets[row]);
    Random random = {(uint64_t)row};
    for (unsigned i = 0; i < SEQUENCES; i++) {
        Text code = {0};
        for (unsigned length = 0; length < 1 + i % SEQUENCE_LENGTH;) {
            Opcode op = random_chance(&random, 15) ? RANDOM_PICK(&random, common)
                                                   : (Opcode)random_below(&random, OP_COUNT);
            if (!suits_random_code(target, op))
                continue;
            add_random_inst(target, op, &random, &code);
            length++;
        }
        check_paths_agree(target, &code, random);
        text_free(&code);
    }
}

/* Carries that are read, overwritten or left, directly or across a branch. */
enum { DEAD_MASK_LINES = 17, CARRY_LINES = 9 };
static const struct {
    const char *target, *lines[DEAD_MASK_LINES];
} dead_mask_code[] = {
    {"gfx900",
     {
         "v_add_co_u32 v0, vcc, v1, v2",
         "v_add_co_u32 v1, vcc, s0, v0",
         "v_add_co_u32 v2, s[0:1], v1, v3",
         "v_sub_co_u32 v3, vcc, v1, v0",
         "v_addc_co_u32 v2, vcc, v0, v3, vcc",
         "v_addc_co_u32 v3, vcc, -1, v1, vcc",
         "v_addc_co_u32 v1, s[0:1], 0, v1, vcc",
         "v_addc_co_u32 v0, vcc, v3, v2, s[0:1]",
         "v_subb_co_u32 v1, vcc, v2, v3, vcc",
         "v_mad_u64_u32 v[2:3], s[0:1], v0, v1, v[1:2]",
         "v_cndmask_b32 v0, v1, v2, vcc",
         "v_xor_b32 v3, s1, v3",
         "s_mov_b32 vcc_lo, 5",
         "s_cmov_b64 s[0:1], 3",
         "s_cbranch_vccz 1; v_not_b32 v0, v0",
         "s_cbranch_scc1 1; s_mov_b64 vcc, 0",
         "s_movrels_b32 s2, s0; v_add_u32 v1, s2, v1",
     }},
    {"gfx1030",
     {
         "v_add_co_u32 v0, vcc_lo, v1, v2",
         "v_add_co_u32 v1, vcc_lo, s0, v0",
         "v_add_co_u32 v2, s1, v1, v3",
         "v_sub_co_u32 v3, vcc_lo, v1, v0",
         "v_add_co_ci_u32 v2, vcc_lo, v0, v3, vcc_lo",
         "v_add_co_ci_u32 v3, null, vcc_lo, v1, vcc_lo",
         "v_add_co_ci_u32 v1, null, 0, v1, vcc_lo",
         "v_add_co_ci_u32 v0, vcc_lo, v3, v2, s1",
         "v_sub_co_ci_u32 v1, vcc_lo, v2, v3, vcc_lo",
         "v_mad_u64_u32 v[2:3], s0, v0, v1, v[1:2]",
         "v_cndmask_b32 v0, v1, v2, vcc_lo",
         "v_xor3_b32 v3, s1, vcc_hi, v3",
         "s_mov_b32 vcc_hi, 5",
         "s_cmov_b32 s1, 3",
         "s_cbranch_vccz 1; v_not_b32 v0, v0",
         "s_cbranch_scc1 1; s_mov_b32 vcc_lo, 0",
         "s_movrelsd_2_b32 s2, s1; v_add_nc_u32 v1, s2, v1",
     }},
};

TEST_ROWS(dead_masks_change_no_vgpr, COUNT_OF(dead_mask_code))
{
    const char *const *lines = dead_mask_code[row].lines;
    Random random = {1};
    for (unsigned i = 0; i < 4 * SEQUENCES; i++) {
        Text code = {0};
        for (unsigned length = 0; length < 2 + i % 8; length++)
            text_printf(&code, "%s;",
                        lines[random_below(&random, i % 2 ? DEAD_MASK_LINES : CARRY_LINES)]);
        text_add(&code, "s_endpgm");
        Rig rigs[2];
        for (unsigned lean = 0; lean < 2; lean++) {
            rig_open(&rigs[lean], dead_mask_code[row].target, code.data,
                     i % 3 ? best_host_path() : HOST_BASELINE);
            randomise(rigs[lean].wave, random);
            rigs[lean].wave->scc = i / 2 % 2;
            rigs[lean].wave->unwatched = lean;
            EXPECT(rig_run(&rigs[lean]) == WAVE_ENDED, "%s did not end", code.data);
        }
        EXPECT(rigs[0].wave->steps == rigs[1].wave->steps, "%s took two routes", code.data);
        EXPECT(!memcmp(rigs[0].wave->vgpr[0].u32, rigs[1].wave->vgpr[0].u32, 4 * sizeof(Vreg)),
               "%s", code.data);
        rig_close(&rigs[0]);
        rig_close(&rigs[1]);
        text_free(&code);
    }
}
