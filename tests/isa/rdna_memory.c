/* RDNA's memory instructions and symbolic immediates, as text and as bytes. */
#include "isa/buffer_format.h"
#include "tests/isa/one_instruction.h"

/* The encodings are llvm-mc 22's. */
static const struct {
    const char *target;
    uint32_t dwords[3];
    const char *text;
} examples[] = {
    {"gfx1010", {0xf6894101, 0xf81ffff8}, "s_atomic_add_x2 s[4:5], s[2:3], m0 offset:-0x8 glc dlc"},
    {"gfx1030", {0xf4000041, 0xfa000000}, "s_load_dword s1, s[2:3], null"},
    {"gfx1100", {0xf4246104, 0xfa000000}, "s_buffer_load_b64 s[4:5], s[8:11], m0 glc dlc"},
    {"gfx1200",
     {0xf5e16041, 0x08000000},
     "s_load_u16 s1, s[2:3], s4 offset:0x0 th:TH_LOAD_BYPASS scope:SCOPE_SYS"},
    {"gfx1200", {0xf404c7c1, 0xf8800000}, "s_prefetch_data s[2:3], -0x800000, null, 31"},
    {"gfx1030", {0xd8660008, 0x00000001}, "ds_gws_init v1 offset:8 gds"},
    {"gfx1100",
     {0xd9c0ffff, 0x00050302},
     "ds_cmpstore_rtn_b64 v[0:1], v2, v[3:4], v[5:6] offset:65535"},
    {"gfx1200", {0xd8480000, 0x00000201}, "ds_min_num_f32 v1, v2"},
    {"gfx1030",
     {0xe030ffff, 0x7dc10103},
     "buffer_load_dword v[1:2], v[3:4], s[4:7], null idxen offen offset:4095 glc slc dlc tfe"},
    {"gfx1030",
     {0xe9140000, 0x01210100},
     "tbuffer_store_format_d16_x v1, off, s[4:7], s1 format:[BUF_FMT_10_11_11_UINT]"},
    {"gfx1100",
     {0xe9901000, 0x84410102},
     "tbuffer_load_format_x v1, v2, s[4:7], 4 format:[BUF_FMT_32_32_FLOAT] offen slc"},
    {"gfx1100", {0xea000000, 0x01010100}, "tbuffer_load_format_x v1, off, s[4:7], s1 format:64"},
    {"gfx1200",
     {0xc40dc07d, 0x80b00801, 0x7fffff02},
     "buffer_atomic_sub_clamp_u32 v1, v2, s[4:7], m0 idxen offset:8388607 th:TH_ATOMIC_NT_RETURN"},
    {"gfx1200",
     {0xc421007c, 0x0b300801, 0x00000000},
     "tbuffer_store_format_x v1, off, s[4:7], null format:[BUF_FMT_32_FLOAT] th:TH_STORE_WB"},
    {"gfx1030", {0xdc30b800, 0x00020001}, "global_load_dword v1, s[2:3] offset:-2048 dlc lds"},
    {"gfx1030", {0xdc304008, 0x017f0000}, "scratch_load_dword v1, off, off offset:8"},
    {"gfx1030", {0xdc5c8000, 0x00020100}, "global_store_dword_addtid v1, s[2:3]"},
    {"gfx1100", {0xdc6dd000, 0x00840201}, "scratch_store_b64 v1, v[2:3], s4 offset:-4096 glc slc"},
    {"gfx1100", {0xdd584fff, 0x007c0301}, "flat_atomic_add_f32 v0, v[1:2], v3 offset:4095 glc"},
    {"gfx1200",
     {0xec05007c, 0x00380000, 0x80000001},
     "flat_load_b32 v0, v[1:2] offset:-8388608 th:TH_LOAD_LU scope:SCOPE_DEV"},
    {"gfx1200", {0xee15c002, 0x00000004, 0x00000001}, "global_load_tr_b128 v[4:7], v1, s[2:3]"},
    {"gfx1200", {0xed15007c, 0x10020000, 0x00000001}, "scratch_store_block v1, v[32:63], off"},
    {"gfx1200", {0xee0b007c, 0x00040000, 0x00000000}, "global_wb scope:SCOPE_SE"},
    {"gfx1030", {0xbf8c9475}, "s_waitcnt vmcnt(37) lgkmcnt(20)"},
    {"gfx1100", {0xbf899547}, "s_waitcnt vmcnt(37) lgkmcnt(20)"},
    {"gfx1010", {0xbfa3ff0e}, "s_waitcnt_depctr depctr_sa_sdst(0) depctr_vm_vsrc(3)"},
    {"gfx1200", {0xbf882f1f}, "s_wait_alu depctr_hold_cnt(0) depctr_va_vdst(2)"},
    {"gfx1200", {0xbf88fffe}, "s_wait_alu 0xfffe"},
    {"gfx1100",
     {0xbf8705a6},
     "s_delay_alu instid0(TRANS32_DEP_2) | instskip(SKIP_1) | instid1(SALU_CYCLE_3)"},
    {"gfx1030", {0xb901981d}, "s_getreg_b32 s1, hwreg(HW_REG_SHADER_CYCLES, 0, 20)"},
    {"gfx1200", {0xb881f815}, "s_getreg_b32 s1, hwreg(HW_REG_WAVE_SCRATCH_BASE_HI)"},
    {"gfx1030", {0xbf90000b}, "s_sendmsg sendmsg(MSG_GET_DDID)"},
    {"gfx1100", {0xbfb60003}, "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"},
    {"gfx1200", {0xbe824d83}, "s_sendmsg_rtn_b64 s[2:3], sendmsg(MSG_RTN_GET_REALTIME)"},
    {"gfx1200", {0xb080c009}, "s_version (UC_VERSION_GFX12|UC_VERSION_W32_BIT)|UC_VERSION_MDP_BIT"},
};

TEST_ROWS(rdna_memory_text_and_bytes_agree_with_llvm, COUNT_OF(examples))
{
    const Target *target = target_by_name(examples[row].target);
    Inst inst = instruction(target, examples[row].text);
    uint8_t bytes[MAX_INST_BYTES] = {0};
    isa_encode(target, &inst, bytes);
    ck_assert_mem_eq(bytes, examples[row].dwords, sizeof examples[row].dwords);
    Text text = {0};
    ck_assert(isa_decode(target, bytes, inst.size, &inst));
    isa_print(target, &inst, &text);
    ck_assert_str_eq(text.data, examples[row].text);
    text_free(&text);
}

static const struct {
    const char *target, *one, *other;
} synonyms[] = {
    {"gfx1100", "s_load_dwordx2 s[2:3], s[4:5], null offset:8", "s_load_b64 s[2:3], s[4:5], 0x8"},
    {"gfx1200", "buffer_atomic_max_f32 v1, off, s[4:7], s1",
     "buffer_atomic_max_num_f32 v1, off, s[4:7], s1"},
    {"gfx1030", "tbuffer_load_format_x v1, off, s[4:7], format:22, s1",
     "tbuffer_load_format_x v1, off, s[4:7], s1 format:[BUF_NUM_FORMAT_FLOAT,BUF_DATA_FORMAT_32]"},
    {"gfx1200", "s_load_b32 s1, s[2:3] scope:3 th:TH_LOAD_BYPASS",
     "s_load_b32 s1, s[2:3], 0 th:3 scope:SCOPE_SYS"},
    {"gfx1200", "s_getreg_b32 s1, hwreg(HW_REG_MODE)", "s_getreg_b32 s1, hwreg(HW_REG_WAVE_MODE)"},
    {"gfx1100", "s_version UC_VERSION_GFX11 | 0x2000", "s_version 0x2006"},
};

TEST_ROWS(rdna_memory_spellings_give_the_same_bytes, COUNT_OF(synonyms))
{
    const Target *target = target_by_name(synonyms[row].target);
    Inst one = instruction(target, synonyms[row].one);
    Inst other = instruction(target, synonyms[row].other);
    ck_assert_uint_eq(encoding_of(target, &one), encoding_of(target, &other));
}

static const struct {
    const char *target, *text, *cause;
} refusals[] = {
    {"gfx1030", "global_load_dword v0, v[0:1], off offset:2048", "from -2048 to 2047"},
    {"gfx1100", "flat_load_b32 v0, v[0:1] offset:-1", "from 0 to 4095"},
    {"gfx1200", "s_buffer_load_b32 s0, s[0:3], -4", "from 0 to 8388607"},
    {"gfx1200", "buffer_load_b32 v0, off, s[0:3], 0", "needs a scalar register"},
    {"gfx1100", "buffer_load_b32 v0, off, null, 0", "cannot take null"},
    {"gfx1100", "global_load_b32 v0, v0, null", "write off"},
    {"gfx1010", "scratch_load_dword v0, off, off", "exactly one of the two addresses"},
    {"gfx1030", "scratch_load_dword v0, v1, s2", "at least one of the two addresses"},
    {"gfx1100", "buffer_load_b32 off, s[0:3], 0 lds", "cannot have lds"},
    {"gfx1200", "ds_store_b32 v0, v1 gds", "cannot have gds"},
    {"gfx1200", "global_load_b32 v0, v[0:1], off glc", "cannot have glc"},
    {"gfx900", "global_load_dword v0, v[0:1], off dlc", "cannot have dlc"},
    {"gfx1200", "global_atomic_add_u32 v0, v[0:1], v2, off",
     "exactly when it has th:TH_ATOMIC_RETURN"},
    {"gfx1200", "global_load_b32 v0, v[0:1], off th:TH_STORE_NT", "a hint for a load"},
    {"gfx1200", "global_load_b32 v0, v[0:1], off th:TH_LOAD_BYPASS", "needs scope:SCOPE_SYS"},
    {"gfx1200", "global_store_b32 v[0:1], v2, off th:TH_STORE_WB scope:SCOPE_SYS",
     "cannot go with"},
    {"gfx1200", "s_load_b32 s0, s[0:1], 0 th:TH_LOAD_NT_RT", "cannot have that th"},
    {"gfx1100", "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_10_11_11_UINT]",
     "a BUF_FMT_ name of gfx1100"},
    {"gfx1030", "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32]",
     "has no such format"},
    {"gfx1010", "s_waitcnt_depctr depctr_hold_cnt(0)", "gfx1010 has no depctr_hold_cnt"},
    {"gfx1100", "s_waitcnt_depctr depctr_va_vcc(0) depctr_va_vcc(1)", "given twice"},
    {"gfx1100", "s_delay_alu instid0(VALU_DEP_1) | NEXT", "expected instid0()"},
    {"gfx1200", "s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS)", "gfx1200 has no HW_REG_TRAPSTS"},
    {"gfx1100", "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)", "gfx1100 has no MSG_GS_DONE"},
    {"gfx1030", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "gfx1030 has no MSG_DEALLOC_VGPRS"},
    {"gfx1100", "s_sendmsg_rtn_b32 s0, 256", "only 8 bits"},
    {"gfx1030", "image_load v0, v0, s[0:7] dmask:1 dim:1D", "image_load is an image instruction"},
    {"gfx1100", "image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]", "is a ray-tracing instruction"},
    {"gfx1200", "export mrt0 off, off, off, off", "export is an export instruction"},
    {"gfx1030", "v_interp_p1_f32_e64 v0, v1, attr0.x", "v_interp_p1_f32 is an interpolation"},
};

TEST_ROWS(rdna_memory_refusals_name_the_cause, COUNT_OF(refusals))
{
    Cursor cursor;
    Inst inst;
    ck_assert(
        !try_instruction(target_by_name(refusals[row].target), refusals[row].text, &cursor, &inst));
    EXPECT_CONTAINS(cursor.error, refusals[row].cause);
}

static const struct {
    const char *target;
    uint32_t dwords[3];
    const char *name;
} graphics[] = {
    {"gfx1030", {0xf0000100, 0x00000000}, "image_*"},
    {"gfx1030", {0xf0800100, 0x00400000}, "image_sample*"},
    {"gfx1030", {0xf19c9f01, 0x00000004}, "image_bvh*"},
    {"gfx1030", {0xd7420000, 0x00020200}, "v_interp_p1l*"},
    {"gfx1030", {0xd6010000, 0x00020200}, "v_interp_*"},
    {"gfx1030", {0xd75a0000, 0x040a0200}, "v_interp_p2_f16"},
    {"gfx1100", {0xf8000000, 0x00000000}, "exp "},
    {"gfx1100", {0xf0648f80, 0x00000004}, "image_bvh_intersect_ray"},
    {"gfx1100", {0xdab40000, 0x00030201}, "ds_bvh_stack_rtn_b32"},
    {"gfx1100", {0xce100001}, "lds_direct_load"},
    {"gfx1200", {0xce000001}, "ds_param_load"},
    {"gfx1200", {0xcd000000, 0x040e0501}, "v_interp_*"},
    {"gfx1200", {0xdb880000, 0x00040302}, "ds_bvh_stack_*"},
    {"gfx1200", {0xd3e04010, 0x0a000000, 0x07040200}, "image_bvh*"},
    {"gfx1200", {0xe446c000, 0x04000000, 0x00000000}, "image_*"},
};

TEST_ROWS(the_bytes_of_graphics_instructions_are_refused_by_name, COUNT_OF(graphics))
{
    Inst inst;
    Problem problem;
    ck_assert(!isa_decode_or_explain(target_by_name(graphics[row].target),
                                     (const uint8_t *)graphics[row].dwords,
                                     sizeof graphics[row].dwords, &inst, &problem));
    EXPECT(starts_with(problem.message, graphics[row].name), "%s", problem.message);
}

TEST(the_lists_of_formats_end_where_the_manuals_do)
{
    enum { DATA_32_32_32_32 = 14, NUMBER_FLOAT = 7 };
    const SplitFormat last = {DATA_32_32_32_32, NUMBER_FLOAT};
    unsigned number;
    ck_assert(unified_format_find(target_by_name("gfx1030"), last, &number) && number == 77);
    ck_assert(unified_format_find(target_by_name("gfx1100"), last, &number) && number == 63);
    ck_assert_uint_eq(unified_format_split(target_by_name("gfx1030"), 78).data, 0);
}
