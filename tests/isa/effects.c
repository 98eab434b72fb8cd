#include "isa/effects.h"
#include "tests/isa/one_instruction.h"

static const char *const registers[][3] = {
    {"gfx900", "s_and_saveexec_b64 s[0:1], vcc", "vcc exec -> s[0:1] exec src_scc "},
    {"gfx900", "s_addk_i32 s3, 1", "s3 -> s3 src_scc "},
    {"gfx900", "s_cbranch_vccz 0", "vcc -> "},
    {"gfx900", "v_mac_f32 v0, 1.0, v2", "v2 v0 exec -> v0 "},
    {"gfx900", "v_cmpx_lt_f64 vcc, s[0:1], v[2:3]", "s[0:1] v[2:3] exec -> vcc exec "},
    {"gfx900", "v_div_fmas_f32 v0, v1, v2, v3", "v1 v2 v3 exec vcc -> v0 "},
    {"gfx900", "v_readlane_b32 s0, v1, s2", "v1 s2 -> s0 "},
    {"gfx803", "ds_read2_b32 v[0:1], v2", "v2 exec m0 -> v[0:1] "},
    {"gfx900", "ds_read2_b32 v[0:1], v2", "v2 exec -> v[0:1] "},
    {"gfx900", "buffer_atomic_cmpswap v[0:1], off, s[0:3], 0", "v[0:1] s[0:3] exec -> "},
    {"gfx900", "buffer_atomic_cmpswap v[0:1], off, s[0:3], 0 glc", "v[0:1] s[0:3] exec -> v0 "},
    {"gfx900", "scratch_store_dword off, v1, s2", "v1 s2 exec flat_scratch -> "},
    {"gfx1030", "v_add_co_u32 v0, null, null, v1", "v1 exec_lo -> v0 "},
    {"gfx1030", "v_cmpx_eq_u32 0, v1", "v1 exec_lo -> exec_lo "},
};

TEST_ROWS(reads_and_writes_include_the_implicit, COUNT_OF(registers))
{
    const Target *target = target_by_name(registers[row][0]);
    Inst inst = instruction(target, registers[row][1]);
    Effects effects;
    isa_effects(target, &inst, &effects);
    expect_effects(target, &effects, registers[row][2]);
}

TEST(a_branch_counts_dwords_from_the_next_instruction)
{
    Inst inst = instruction(target_by_name("gfx600"), "s_cbranch_scc1 -3");
    ck_assert_int_eq(isa_flow(&inst), FLOW_CONDITIONAL);
    ck_assert_uint_eq(isa_branch_target(&inst, 0x100), 0xf8);
}
