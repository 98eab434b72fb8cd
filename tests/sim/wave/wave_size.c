/* No chip here has waves of 32 lanes, so these tests make one up. */
#include "isa/effects.h"
#include "tests/isa/one_instruction.h"
#include "tests/sim/wave/rig.h"

typedef struct {
    Family family;
    Target target;
} NarrowChip;

static const Target *narrow_target(NarrowChip *chip)
{
    chip->target = *target_by_name("gfx900");
    chip->family = *chip->target.family;
    chip->family.wave_lanes = 32;
    chip->target.family = &chip->family;
    return &chip->target;
}

TEST(a_narrow_mask_is_one_register_in_text_and_in_effects)
{
    NarrowChip chip;
    const Target *target = narrow_target(&chip);
    Inst inst = instruction(target, "v_cmpx_lt_u32 v0, v1");
    Text text = {0};
    isa_print(target, &inst, &text);
    ck_assert_str_eq(text.data, "v_cmpx_lt_u32_e32 vcc_lo, v0, v1");
    text_free(&text);

    Effects effects;
    isa_effects(target, &inst, &effects);
    ck_assert_uint_eq(effects.write_count, 2);
    ck_assert_uint_eq(effects.writes[0].count, 1);
    ck_assert_uint_eq(effects.writes[1].count, 1);
    ck_assert(!try_instruction(target, "v_cmp_lt_u32 s[0:1], v0, v1", &(Cursor){0}, &inst));
}

/* Each starts with v0 holding the lane's number, and with 7 in s5, s6 and vcc_hi. */
static const struct {
    const char *code;
    unsigned result;
    uint32_t value;
} narrow_cases[] = {
    {"v_cmp_gt_u32 s5, 3, v0", 5, 0x7},
    {"v_cmp_le_u32 s5, 3, v0", 5, 0xfffffff8},
    {"v_cmpx_gt_u32 vcc_lo, 2, v0", REG_EXEC, 0x3},
    {"v_add_co_u32 v1, s5, -1, v0", 5, 0xfffffffe},
    {"v_readlane_b32 s5, v0, 35", 5, 3},
    {"s_mov_b32 s5, src_vccz", 5, 1},
};

TEST_ROWS(a_narrow_wave_leaves_the_register_after_a_mask_alone, COUNT_OF(narrow_cases))
{
    NarrowChip chip;
    const Target *target = narrow_target(&chip);
    Inst inst = instruction(target, narrow_cases[row].code);
    FOR_EACH_HOST_PATH(path) {
        Rig rig;
        rig_open_inst(&rig, target, &inst, path);
        Wave *wave = rig.wave;
        wave->lane_count = target_wave_lanes(target);
        rig_set(wave, "v0=lane s5=7 s6=7");
        wave->sgpr[REG_VCC_HI] = 7;
        wave->sgpr[REG_EXEC_HI] = 0;
        ck_assert_int_eq(rig_run(&rig), WAVE_ENDED);
        ck_assert_uint_eq(wave->sgpr[narrow_cases[row].result], narrow_cases[row].value);
        ck_assert_uint_eq(wave->sgpr[6], 7);
        ck_assert_uint_eq(wave->sgpr[REG_VCC_HI], 7);
        ck_assert_uint_eq(wave_exec(wave) >> 32, 0);
        rig_close(&rig);
    }
}
