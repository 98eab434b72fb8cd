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

#define F16_32X32 "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[16:31]"
#define F32_4X4 "v_mfma_f32_4x4x1f32 v[4:7], v0, v0, v[4:7]"
#define F64_16X16 "v_mfma_f64_16x16x4f64 v[0:7], v[10:11], v[10:11], 0"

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

    {"gfx908", F16_32X32, "v_accvgpr_read_b32 v0, a15", 18},
    {"gfx908", F16_32X32, "v_accvgpr_read_b32 v0, a16", 0},
    {"gfx908", F16_32X32, "v_accvgpr_write_b32 a0, 0", 15},
    {"gfx908", F16_32X32, "v_accvgpr_write_b32 a16, 0", 13},
    {"gfx908", F16_32X32, "v_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[4:7]", 2},
    {"gfx908", "v_accvgpr_write_b32 a16, 0", F16_32X32, 1},
    {"gfx908", "v_accvgpr_write_b32 a1, 0", "v_accvgpr_read_b32 v0, a1", 3},
    {"gfx90a", "v_accvgpr_write_b32 a1, 0", "v_accvgpr_read_b32 v0, a1", 0},
    {"gfx908", "v_mov_b32 v1, 0", "v_accvgpr_write_b32 a0, v1", 2},
    {"gfx908", "v_accvgpr_read_b32 v1, a0", "ds_write_b32 v0, v1", 2},
    {"gfx90a", "v_mov_b32 v1, 0", F16_32X32, 2},
    {"gfx90a", "v_cmpx_eq_u32 vcc, v0, v1", F16_32X32, 4},
    {"gfx90a", F16_32X32, "ds_write_b32 v0, a3", 19},
    {"gfx942", F16_32X32, "ds_write_b32 v0, a3", 11},
    {"gfx950", F16_32X32, "ds_write_b32 v0, a3", 12},
    {"gfx90a", F16_32X32, "ds_read_b32 a31, v0", 15},
    {"gfx90a", F16_32X32, "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]", 0},
    {"gfx90a", F16_32X32, "v_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[4:7]", 16},
    {"gfx942", F16_32X32, "v_mfma_f32_4x4x1f32 v[4:7], a0, v0, 0", 11},
    {"gfx942", F16_32X32, "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[4:7], v8", 9},
    {"gfx942", F32_4X4, F32_4X4, 2},
    {"gfx90a", F32_4X4, F32_4X4, 0},
    {"gfx942", F32_4X4, "v_mov_b32 v4, 0", 4},
    {"gfx90a", F64_16X16, "v_mov_b32 v9, v7", 11},
    {"gfx950", F64_16X16, "v_mov_b32 v9, v7", 19},
    {"gfx942", F64_16X16, "ds_write_b32 v9, v7", 18},
    {"gfx942", F64_16X16, "v_fma_f64 v[20:21], 0, 0, 0", 2},
    {"gfx950", "v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[20:27], v[20:23], 0 blgp:4",
     "v_not_b32 v0, v0", 20},
    {"gfx950", "v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[20:23], v[20:23], 0 cbsz:4 blgp:4",
     "v_not_b32 v0, v0", 12},
    {"gfx90a", "v_dot4c_i32_i8 v0, v1, v2", "v_dot4c_i32_i8 v0, v1, v2", 0},
    {"gfx90a", "v_dot4c_i32_i8 v0, v1, v2", "v_dot4c_i32_i8 v1, v0, v2", 3},
    {"gfx90a", "v_dot4c_i32_i8 v0, v1, v2", "v_dot8c_i32_i4 v0, v1, v2", 3},
    {"gfx908", "v_dot4c_i32_i8 v0, v1, v2", "v_not_b32 v1, v0", 0},
    {"gfx942", "v_exp_f32 v0, v1", "v_not_b32 v1, v0", 1},
    {"gfx942", "v_exp_f32 v0, v1", "v_log_f32 v1, v0", 0},
    {"gfx90a", "v_exp_f32 v0, v1", "v_not_b32 v1, v0", 0},
    {"gfx942", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1", "v_mov_b32 v0, 0", 1},
    {"gfx942", "v_cvt_pk_fp8_f32 v0, v1, v2", "v_not_b32 v1, v0", 0},
    {"gfx942", "v_cvt_sr_fp8_f32 v0, v1, v2 op_sel:[0,0,1,0]", "v_not_b32 v1, v0", 1},
    {"gfx942", "v_readfirstlane_b32 s3, v0", "v_mov_b32 v0, s3", 2},
    {"gfx942", "v_cmp_eq_u32 vcc, v0, v1", "v_cndmask_b32 v0, v1, v2, vcc", 2},
    {"gfx942", "v_mov_b32 v0, 0", "v_readfirstlane_b32 s3, v0", 1},
    {"gfx942", "v_cmpx_eq_u32 vcc, v0, v1", "v_writelane_b32 v1, s3, 0", 4},
    {"gfx942", "buffer_store_dwordx3 v[0:2], off, s[0:3], 0", "v_mov_b32 v2, 0", 2},
    {"gfx950", "v_mov_b32 v0, 0", "v_permlane32_swap_b32 v0, v1", 2},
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

TEST(a_later_matrix_instruction_takes_over_only_its_own_registers)
{
    const Target *target = target_by_name("gfx90a");
    HazardTracker tracker = {0};
    issue(target, &tracker, F16_32X32);
    issue(target, &tracker, "v_mfma_f32_4x4x1f32 a[4:7], v0, v0, 0");
    ck_assert_uint_eq(missing(target, &tracker, "v_accvgpr_read_b32 v0, a3"), 18);
    ck_assert_uint_eq(missing(target, &tracker, "v_accvgpr_read_b32 v0, a4"), 5);
    ck_assert_uint_eq(missing(target, &tracker, "v_accvgpr_read_b32 v0, a8"), 18);
}

TEST(a_join_keeps_the_longer_wait_for_each_use)
{
    const Target *target = target_by_name("gfx942");
    HazardTracker doubles = {0}, halves = {0};
    issue(target, &doubles, "v_mfma_f64_4x4x4f64 v[0:1], v[10:11], v[10:11], 0");
    issue(target, &halves, "v_mfma_f32_16x16x16f16 v[0:3], v[10:11], v[10:11], 0");
    ck_assert(hazard_merge(&doubles, &halves));
    ck_assert_uint_eq(missing(target, &doubles, "v_not_b32 v9, v0"), 7);
    ck_assert_uint_eq(missing(target, &doubles, "ds_write_b32 v9, v0"), 9);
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
