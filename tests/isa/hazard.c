#include "isa/hazard.h"
#include "tests/isa/one_instruction.h"

static HazardFacts facts_of(const Target *target, const char *text)
{
    Inst inst = instruction(target, text);
    HazardFacts facts;
    hazard_facts(target, &inst, &facts);
    return facts;
}

static void issue(const Target *target, HazardTracker *tracker, const char *text)
{
    HazardFacts facts = facts_of(target, text);
    hazard_issue(tracker, &facts, 0);
}

static unsigned missing(const Target *target, const HazardTracker *tracker, const char *text)
{
    HazardFacts facts = facts_of(target, text);
    return hazard_check(tracker, &facts).missing;
}

static const struct {
    const char *target, *first, *then;
    unsigned wait_states;
} pairs[] = {
    {"gfx600", "s_setreg_b32 hwreg(1), s0", "s_getreg_b32 s0, hwreg(1, 4, 2)", 2},
    {"gfx600", "s_setreg_b32 hwreg(1), s0", "s_getreg_b32 s0, hwreg(2)", 0},
    {"gfx700", "s_setreg_b32 hwreg(1), s0", "s_setreg_b32 hwreg(1), s0", 1},
    {"gfx803", "s_setreg_b32 hwreg(1), s0", "s_setreg_b32 hwreg(1), s0", 2},
    {"gfx900", "s_setreg_b32 hwreg(1, 4, 2), s0", "v_nop", 0},
    {"gfx900", "v_cmp_eq_u32 vcc, v0, v1", "v_mov_b32 v0, vccz", 5},
    {"gfx900", "v_readfirstlane_b32 s3, v0", "v_readlane_b32 s0, v1, s3", 4},
    {"gfx900", "v_readfirstlane_b32 s3, v0", "v_writelane_b32 v1, s3, 0", 0},
    {"gfx600", "v_div_scale_f32 v0, vcc, v1, v1, v2", "v_div_fmas_f32 v0, v1, v2, v3", 4},
    {"gfx600", "s_mov_b64 vcc, 0", "v_div_fmas_f32 v0, v1, v2, v3", 0},
    {"gfx600", "v_readfirstlane_b32 s3, v0", "s_load_dword s0, s[2:3], 0", 4},
    {"gfx700", "v_readfirstlane_b32 s3, v0", "s_load_dword s0, s[2:3], 0", 0},
    {"gfx803", "v_readfirstlane_b32 s3, v0", "buffer_load_dword v0, off, s[0:3], 0", 5},
    {"gfx900", "buffer_store_dwordx3 v[0:2], off, s[0:3], 0", "v_mov_b32 v2, 0", 1},
    {"gfx900", "buffer_store_dwordx3 v[0:2], off, s[0:3], s4", "v_mov_b32 v2, 0", 0},
    {"gfx900", "v_mov_b32 v1, 0", "v_mov_b32 v0, v1 row_shr:1", 2},
    {"gfx803", "v_mov_b32 v1, 0", "v_add_f32 v0, v1, v2 row_shr:1", 2},
    {"gfx803", "v_mov_b32 v2, 0", "v_add_f32 v0, v1, v2 row_shr:1", 0},
    {"gfx803", "v_mov_b32 v0, 0", "v_mac_f32 v0, v1, v2 row_shr:1", 0},
    {"gfx803", "v_mov_b32 v1, 0", "v_subrev_f32 v0, v1, v2 row_shr:1", 2},
    {"gfx900", "v_mov_b32 v1, 0", "v_subrev_u32 v0, v1, v2 row_shr:1", 0},
    {"gfx900", "v_mov_b32 v2, 0", "v_subrev_u32 v0, v1, v2 row_shr:1", 2},
    {"gfx900", "v_mov_b32 v2, 0", "v_lshlrev_b16 v0, v1, v2 row_shr:1", 2},
    {"gfx900", "v_add_f64 v[0:1], 0, 0", "v_mov_b32 v2, v1 row_shr:1", 2},
    {"gfx900", "v_cmpx_eq_u32 vcc, v0, v1", "v_mov_b32 v0, v1 row_shr:1", 5},
    {"gfx803", "s_mov_b32 m0, 0", "s_sendmsg 1", 1},
    {"gfx803", "s_mov_b32 m0, 0", "s_movrels_b32 s0, s1", 0},
    {"gfx900", "s_mov_b32 m0, 0", "s_movrels_b32 s0, s1", 1},
};

TEST_ROWS(a_pair_needs_its_wait_states, COUNT_OF(pairs))
{
    const Target *target = target_by_name(pairs[row].target);
    HazardTracker tracker = {0};
    issue(target, &tracker, pairs[row].first);
    ck_assert_uint_eq(missing(target, &tracker, pairs[row].then), pairs[row].wait_states);
}

TEST(instructions_and_nops_count_and_a_join_keeps_the_worse_path)
{
    const Target *target = target_by_name("gfx900");
    const char *load = "buffer_load_dword v0, off, s[0:3], 0";
    HazardTracker near = {0};
    issue(target, &near, "v_readfirstlane_b32 s3, v0");
    issue(target, &near, "s_mov_b32 s9, 0");
    HazardTracker far = near;
    issue(target, &far, "s_nop 2");
    ck_assert_uint_eq(missing(target, &near, load), 4);
    ck_assert_uint_eq(missing(target, &far, load), 1);
    ck_assert(!hazard_merge(&near, &far));
    ck_assert(hazard_merge(&far, &near));
    ck_assert_uint_eq(missing(target, &far, load), 4);
}

TEST(a_join_of_many_paths_forgets_none)
{
    const Target *target = target_by_name("gfx900");
    HazardTracker joined = {0};
    for (int pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < MAX_VGPRS; i++) {
            HazardTracker path = {0};
            Text text = {0};
            text_printf(&text, pass ? "v_mov_b32 v0, v%u row_shr:1" : "v_mov_b32 v%u, 0", i);
            issue(target, &path, text.data);
            if (pass)
                EXPECT(missing(target, &joined, text.data) == 2, "%s", text.data);
            else
                hazard_merge(&joined, &path);
            text_free(&text);
        }
}
