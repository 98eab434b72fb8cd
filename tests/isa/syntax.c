#include "tests/isa/one_instruction.h"

/* The encodings are llvm-mc 22's. */
static const struct {
    const char *target;
    uint64_t bits;
    const char *text;
} examples[] = {
    {"gfx600", 0xc0820109, "s_load_dwordx4 s[4:7], s[0:1], 0x9"},
    {"gfx700", 0x12345c00082ff, "s_load_dword s1, s[2:3], 0x12345"},
    {"gfx900", 0x81ffff8c0034041, "s_load_dword s1, s[2:3], s4 offset:-0x8 glc"},
    {"gfx600", 0x3fed0d24a0201, "v_add_i32_e64 v1, s[2:3], -16, v255"},
    {"gfx803", 0x1234320204ff, "v_add_u32_e32 v1, vcc, 0x1234, v2"},
    {"gfx900", 0x68020602, "v_add_u32_e32 v1, s2, v3"},
    {"gfx600", 0x2bc00702d2820901, "v_mad_f32 v1, -|v2|, s3, 0.5 clamp mul:2"},
    {"gfx600", 0x202f902, "v_readlane_b32 s1, v2, m0"},
    {"gfx900", 0xf802d28a0001, "v_writelane_b32 v1, s2, m0"},
    {"gfx900", 0x43ca0502d1e16a00, "v_div_scale_f64 v[0:1], vcc, v[2:3], -v[2:3], 1.0"},
    {"gfx900", 0x412000002e020702, "v_madmk_f32 v1, v2, 0x41200000, v3"},
    {"gfx900", 0x2001f0f0d2800000, "v_add_f64 v[0:1], neg(0.5), 0.15915494309189532"},
    {"gfx900", 0x3ff800007e0064ff, "v_fract_f64_e32 v[0:1], 0x3ff80000"},
    {"gfx900", 0x20002ff, "v_add_f32_e32 v0, lit(0x0), v1"},
    {"gfx900", 0x4120702d204d001, "v_mad_u16 v1, v2, v3, v4 op_sel:[0,1,0,1] clamp"},
    {"gfx900", 0x10020702d38f4a01,
     "v_pk_add_f16 v1, v2, v3 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]"},
    {"gfx906", 0x340e0501d3a00200, "v_fma_mix_f32 v0, -v1, |v2|, v3 op_sel_hi:[0,1,0]"},
    {"gfx900", 0x58982017d8204f9,
     "v_cmp_lt_i32_sdwa s[2:3], sext(s1), v2 src0_sel:BYTE_1 src1_sel:WORD_1"},
    {"gfx803", 0xcf0943027e0202fa,
     "v_mov_b32_dpp v1, v2 row_bcast:31 row_mask:0xc bank_mask:0xf bound_ctrl:1"},
    {"gfx900", 0x40201d89fff01, "ds_write2st64_b64 v1, v[2:3], v[4:5] offset0:1 offset1:255 gds"},
    {"gfx600", 0x1000002d8d40907, "ds_swizzle_b32 v1, v2 offset:swizzle(BITMASK_PERM,\"01pip\")"},
    {"gfx600", 0x80010103e0c4cfff,
     "buffer_atomic_cmpswap v[1:2], v[3:4], s[4:7], 0 addr64 offset:4095 glc"},
    {"gfx803", 0x1010100e02a0000, "buffer_load_format_d16_xyz v[1:3], off, s[4:7], s1 slc"},
    {"gfx900", 0x7c1c0104e0283000,
     "buffer_load_format_d16_xyz v[1:2], v[4:5], ttmp[4:7], m0 idxen offen"},
    {"gfx900", 0x1010100eba20000,
     "tbuffer_store_format_x v1, off, s[4:7], s1 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]"},
    {"gfx700", 0x402dcc90000, "flat_atomic_add v0, v[2:3], v4 glc"},
    {"gfx900", 0x40201dc749000, "global_store_dwordx2 v1, v[2:3], s[4:5] offset:-4096"},
    {"gfx900", 0x1200000dc504008, "scratch_load_dword v1, off, s32 offset:8"},
    {"gfx900", 0x820004f0a04700, "image_sample_c v[0:2], v[4:5], s[8:15], s[16:19] dmask:0x7 da"},
    {"gfx803", 0x1c4001c03, "exp mrt0 v1, v1, off, off done compr vm"},
    {"gfx803", 0xd4040d02, "v_interp_p1_f32_e32 v1, v2, attr3.y"},
    {"gfx900", 0xbf8c8075, "s_waitcnt vmcnt(37) lgkmcnt(0)"},
    {"gfx900", 0x3ba000901, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3"},
    {"gfx803", 0xbf900122, "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)"},
    {"gfx700", 0xbee8047e, "s_mov_b64 flat_scratch, exec"},
    {"gfx908", 0xec460701d3cc1301,
     "v_mfma_f32_32x32x8f16 a[1:16], a[1:2], v[3:4], a[17:32] cbsz:3 abid:2 blgp:7"},
    {"gfx908", 0x180000c1d3d94003, "v_accvgpr_write_b32 a3, -1"},
    {"gfx90a", 0x13ca0d04d3e50000, "v_mfma_f32_4x4x4bf16_1k v[0:3], v[4:5], a[6:7], 1.0"},
    {"gfx942", 0x13ca0d04d3df0000, "v_mfma_f32_4x4x4_16b_bf16 v[0:3], v[4:5], a[6:7], 1.0"},
    {"gfx90a", 0x20702d2a10001, "v_mul_legacy_f32 v1, v2, v3"},
    {"gfx90a", 0x1ff0202df098000, "global_atomic_add a1, v[2:3], a2, off glc scc"},
    {"gfx90a", 0xff015202080008fa,
     "v_fmac_f64_dpp v[0:1], v[2:3], v[4:5] row_newbcast:2 row_mask:0xf bank_mask:0xf"},
    {"gfx942", 0xa4020500d3ef8000,
     "v_mfma_f64_4x4x4_4b_f64 a[0:1], v[0:1], v[2:3], a[0:1] neg:[1,0,1]"},
    {"gfx942", 0x14061104d3ea8900,
     "v_smfmac_i32_16x16x64_i8 a[0:3], v[4:5], a[8:11], v1 cbsz:1 abid:1"},
    {"gfx942", 0x2860004de576010, "scratch_load_dwordx2 a[2:3], v4, s6 offset:16 sc0 nt sc1"},
    {"gfx942", 0xe0a08000, "buffer_wbl2 sc1"},
    {"gfx942", 0x20020702d2a46001, "v_cvt_sr_fp8_f32 v1, -v2, v3 op_sel:[0,0,1,1]"},
    {"gfx942", 0x506027e00aef9, "v_cvt_pk_f32_bf8_sdwa v[0:1], v2 src0_sel:WORD_1"},
    {"gfx950", 0x300e0501d2335405, "v_bitop3_b16 v5, v1, v2, s3 bitop3:0xa1 op_sel:[0,1,0,1]"},
    {"gfx950", 0x102d1991801, "v_permlane16_swap_b32_e64 v1, v2 bound_ctrl:1 fi:1"},
    {"gfx950", 0x3fc07e00b6ff, "v_cvt_f32_bf16_e32 v0, 0x3fc0"},
    {"gfx950", 0x84021904d3ad0200,
     "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:9], v[12:15], v[0:3] cbsz:2 blgp:4"},
};

TEST_ROWS(text_and_bytes_agree_with_llvm, COUNT_OF(examples))
{
    const Target *target = target_by_name(examples[row].target);
    Inst inst = instruction(target, examples[row].text);
    ck_assert_uint_eq(encoding_of(target, &inst), examples[row].bits);

    uint8_t bytes[MAX_INST_BYTES];
    Inst decoded;
    Text text = {0};
    unsigned size = isa_encode(target, &inst, bytes);
    ck_assert(!isa_decode(target, bytes, size - 1, &decoded));
    ck_assert(isa_decode(target, bytes, size, &decoded));
    isa_print(target, &decoded, &text);
    ck_assert_str_eq(text_string(&text), examples[row].text);
    text_free(&text);
}

static const char *const synonyms[][2] = {
    {"V_ADD_F32 V0, S1, V[2]", "v_add_f32_e32 v0, s1, v2"},
    {"S_WAITCNT VMCNT(0) & lgkmcnt_sat(99)", "s_waitcnt vmcnt(0)"},
    {"v_add_f32 v0, v1, s2", "v_add_f32_e64 v0, v1, s2"},
    {"v_add_f32 v0, neg(1.0), v1", "v_add_f32_e32 v0, -1.0, v1"},
    {"v_add_f32 v0, abs(v1), neg(v2)", "v_add_f32_e64 v0, |v1|, -v2"},
    {"v_mov_b32 v0, 1e1", "v_mov_b32 v0, 0x41200000"},
    {"v_mov_b32 v0, 0x3f800000", "v_mov_b32 v0, 1.0"},
    {"v_add_f16 v0, 65504.0, v1", "v_add_f16 v0, 0x7bff, v1"},
    {"v_cmp_lt_f32 v1, v2", "v_cmp_lt_f32_e32 vcc, v1, v2"},
    {"s_mov_b64 [s2,s3], [exec_lo,exec_hi]", "s_mov_b64 s[2:3], exec"},
    {"v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0", "v_mov_b32_dpp v0, v1 row_shr:1 bound_ctrl:1"},
    {"buffer_load_dword v0, v1, s[0:3], 0 glc offset:4 offen",
     "buffer_load_dword v0, v1, s[0:3], 0 offen offset:4 glc noslc"},
};

TEST_ROWS(other_spellings_give_the_same_bytes, COUNT_OF(synonyms))
{
    const Target *target = target_by_name("gfx900");
    Inst first = instruction(target, synonyms[row][0]),
         second = instruction(target, synonyms[row][1]);
    ck_assert_uint_eq(encoding_of(target, &first), encoding_of(target, &second));
}

static const struct {
    const char *target, *text, *caret, *message;
} refusals[] = {
    {"gfx900", "v_mac_f32 v0, s1, s2", "s2", "only one scalar value"},
    {"gfx900", "v_div_fmas_f32 v0, s1, v2, v3", "s1", "always reads vcc"},
    {"gfx900", "v_fma_f32 v0, v1, 1.5, v3", "1.5", "cannot take a literal"},
    {"gfx900", "s_add_u32 s0, 100, 200", "200", "only one literal"},
    {"gfx900", "s_mov_b64 s[1:2], 0", "s[1:2]", "multiple of 2"},
    {"gfx900", "s_mov_b32 s0, v1", "v1", "needs a scalar register or a constant"},
    {"gfx900", "s_mov_b32 s102, 0", "s102", "s101"},
    {"gfx900", "v_add_f64 v[0:1], v2, v[4:5]", "v2", "needs 2 registers"},
    {"gfx900", "v_add_f16 v0, 65520.0, v1", "65520", "range of f16"},
    {"gfx900", "v_and_b32 v0, -v1, v2", "-v1", "cannot have neg"},
    {"gfx900", "v_add_f33 v0, v1, v2", "v_add", "did you mean 'v_add_f32'"},
    {"gfx900", "v_addc_u32 v0, vcc, v1, v2, vcc", "v_addc", "is called v_addc_co_u32"},
    {"gfx900", "v_dot2_f32_f16 v0, v1, v2, v3", "v_dot2", "it is on gfx906"},
    {"gfx600", "flat_load_dword v0, v[0:1]", "flat", "it is on gfx7, gfx8, gfx9"},
    {"gfx803", "flat_load_dword v0, v[0:1] offset:4", "offset", "cannot have an offset"},
    {"gfx803", "v_add_u32 v0, v1, v2", "v_add", "that name means v_add_co_u32"},
    {"gfx900", "v_add_i32 v0, vcc, v1, v2", "v_add", "which is called v_add_co_u32 on gfx900"},
    {"gfx900", "v_add_u32 v0, vcc, v1, v2", "v_add", "gfx8's v_add_u32"},
    {"gfx900", "v_add_f32 v0, v1", "", "too few operands"},
    {"gfx900", "flat_atomic_add v0, v[2:3], v4", "v0", "exactly when it has glc"},
    {"gfx900", "buffer_load_dword v0, v1, s[0:3], 0", "v1", "idxen and offen"},
    {"gfx900", "ds_read_b32 v0, v1 ofset:4", "ofset", "did you mean 'offset'"},
    {"gfx803", "s_waitcnt vmcnt(16)", "16", "from 0 to 15"},
    {"gfx90a", "v_add_f64 v[0:1], v[3:4], v[4:5]", "v[3", "must start at an even one"},
    {"gfx908", "global_load_dword a0, v[0:1], off", "a0", "needs a VGPR"},
    {"gfx908", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, a[0:3]", "v[0", "needs an AGPR"},
    {"gfx908", "global_atomic_add_f32 v0, v[0:1], v2, off glc", "glc", "glc or a result"},
    {"gfx90a", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, a[0:3]", "a[0", "both be VGPRs or both"},
    {"gfx90a", "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, a[2:17]", "a[2", "or none of them"},
    {"gfx90a", "ds_write2_b32 v1, a2, v3", "v3", "all VGPRs or all AGPRs"},
    {"gfx90a", "v_ceil_f64 v[0:1], v[2:3] row_shl:1", "row", "only row_newbcast"},
    {"gfx90a", "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0", "v_mfma",
     "called v_mfma_f32_4x4x1f32"},
    {"gfx942", "global_load_dword v0, v[0:1], off glc", "glc", "cannot have glc"},
    {"gfx942", "v_mad_f32 v0, v1, v2, v3", "v_mad", "gfx942 has no v_mad_f32"},
    {"gfx950", "v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], 0 cbsz:2", "v[4", "needs 6"},
};

TEST_ROWS(refusals_name_the_cause_and_the_place, COUNT_OF(refusals))
{
    expect_refusal(target_by_name(refusals[row].target), refusals[row].text, refusals[row].caret,
                   refusals[row].message);
}

TEST(a_symbol_with_a_relocation_may_be_named_like_a_register)
{
    const char *text = "s1@rel32@lo";
    Cursor cursor = {.at = text, .end = text + strlen(text)};
    Syntax syntax = {.target = target_by_name("gfx900")};
    ck_assert_int_eq(isa_parse_register(&syntax, &cursor, &(Operand){0}), REGISTER_ABSENT);
    ck_assert_ptr_eq(cursor.at, text);
}
