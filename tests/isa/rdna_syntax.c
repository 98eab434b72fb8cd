/* The text and bytes of RDNA's ALU instructions. */
#include "isa/object/object.h"
#include "tests/isa/one_instruction.h"

static Target chip(const char *name, unsigned lanes)
{
    return target_with_wave(target_by_name(name), lanes);
}

/* The encodings are llvm-mc 22's. */
static const struct {
    const char *chip;
    unsigned lanes;
    uint32_t dwords[3];
    const char *text;
} examples[] = {
    {"gfx1010", 32, {0xd5418001, 0x03c00602}, "v_mad_f32 v1, s2, s3, 0.5 clamp"},
    {"gfx1030", 32, {0xbefd0468}, "s_mov_b64 null, s[104:105]"},
    {"gfx1030", 32, {0xbefc037d}, "s_mov_b32 m0, null"},
    {"gfx1100", 32, {0xbefd007c}, "s_mov_b32 m0, null"},
    {"gfx1030",
     32,
     {0xd54b0400, 0x43fc02ff, 0x41200000},
     "v_fma_f32 v0, 0x41200000, -s1, |0x41200000|"},
    {"gfx1030", 32, {0xd70f0500, 0x00020200}, "v_add_co_u32 v0, s5, s0, v1"},
    {"gfx1030", 64, {0xd70f0400, 0x00020200}, "v_add_co_u32 v0, s[4:5], s0, v1"},
    {"gfx1030", 32, {0x50000401}, "v_add_co_ci_u32_e32 v0, vcc_lo, s1, v2, vcc_lo"},
    {"gfx1030", 32, {0xd411007e, 0x00020200}, "v_cmpx_lt_f32_e64 s0, v1"},
    {"gfx1030",
     32,
     {0x7d7402f9, 0x86050000},
     "v_cmpx_eq_u16_sdwa v0, s1 src0_sel:WORD_1 src1_sel:DWORD"},
    {"gfx1030", 32, {0xd703c800, 0x00020501}, "v_add_nc_u16 v0, v1, v2 op_sel:[1,0,1] clamp"},
    {"gfx1030",
     32,
     {0x7e0002fa, 0x3f0d6501},
     "v_mov_b32_dpp v0, v1 row_xmask:5 row_mask:0x3 bank_mask:0xf bound_ctrl:1 fi:1"},
    {"gfx1030",
     32,
     {0x060004ea, 0x05397701},
     "v_add_f32_dpp v0, v1, v2 dpp8:[7,6,5,4,3,2,1,0] fi:1"},
    {"gfx1030",
     32,
     {0xd7781000, 0x03fc0501, 0x76543210},
     "v_permlanex16_b32 v0, v1, s2, 0x76543210 op_sel:[0,1]"},
    {"gfx1030", 32, {0x0c000501}, "v_fmac_legacy_f32_e32 v0, v1, v2"},
    {"gfx1100", 32, {0xbe80306a}, "s_and_not1_saveexec_b32 s0, vcc_lo"},
    {"gfx1100", 32, {0x6501ff01}, "v_add_f16_e32 v0.h, v1.l, v127.h"},
    {"gfx1100", 32, {0xd53252c8, 0x20020501}, "v_add_f16_e64 v200.h, -v1.l, |v2.h| op_sel:[0,1,1]"},
    {"gfx1100", 32, {0x6e010581, 0x00001234}, "v_fmamk_f16 v0.l, v1.h, 0x1234, v2.h"},
    {"gfx1100", 32, {0x7f02cd02}, "v_swap_b16 v1.h, v2.l"},
    {"gfx1100", 32, {0x7cfb0501}, "v_cmp_class_f16_e32 vcc_lo, v1.l, v2.h"},
    {"gfx1100",
     32,
     {0x7f9016fa, 0xff015281},
     "v_cvt_f32_f16_dpp v200, v1.h row_share:2 row_mask:0xf bank_mask:0xf"},
    {"gfx1100",
     32,
     {0xd4118004, 0x200204e9, 0xde54c101},
     "v_cmp_lt_f32_e64_dpp s4, -v1, v2 clamp dpp8:[1,0,3,2,5,4,7,6]"},
    {"gfx1100",
     32,
     {0xcc204000, 0x080e04fa, 0xff010101},
     "v_fma_mix_f32_e64_dpp v0, v1, v2, s3 op_sel_hi:[1,0,1] row_shl:1 row_mask:0xf bank_mask:0xf"},
    {"gfx1100",
     32,
     {0xc8a00501, 0x03fe06ff, 0x41200000},
     "v_dual_fmamk_f32 v3, v1, 0x41200000, v2 :: v_dual_add_nc_u32 v254, 0x41200000, v3"},
    {"gfx1100",
     32,
     {0xca5a0401, 0x00000702},
     "v_dual_cndmask_b32 v0, s1, v2 :: v_dual_dot2acc_f32_bf16 v1, v2, v3"},
    {"gfx1100",
     32,
     {0xcc426000, 0x1bca2108},
     "v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], 1.0 op_sel:[0,0,1]"},
    {"gfx1100",
     64,
     {0xcc45c000, 0x7c022108},
     "v_wmma_i32_16x16x16_iu4 v[0:3], v[8:9], v[16:17], v[0:3] neg_lo:[1,1,0] clamp"},
    {"gfx1100", 32, {0x780002ff, 0x0000c400}, "v_pk_fmac_f16 v0, 0xc400, v1"},
    {"gfx1150", 32, {0xa3000201, 0x41200000}, "s_fmamk_f32 s0, s1, 0x41200000, s2"},
    {"gfx1150", 32, {0xbf51ff00, 0x00003c00}, "s_cmp_lt_f16 s0, 0x3c00"},
    {"gfx1150",
     32,
     {0xd5030000, 0x000004fa, 0xff011101},
     "v_add_f32_e64_dpp v0, v1, s2 row_shr:1 row_mask:0xf bank_mask:0xf"},
    {"gfx1200", 32, {0x1c0004ff, 0x40590000}, "v_max_num_f64_e32 v[0:1], 0x40590000, v[2:3]"},
    {"gfx1200", 32, {0xd6840000, 0x28000001}, "v_s_rcp_f32 s0, -s1 mul:2"},
    {"gfx1200", 32, {0xbe804ec1}, "s_barrier_signal -1"},
    {"gfx1200", 32, {0xd5ec1001, 0x00000102}, "v_cvt_f32_fp8_e64 v1, v2 byte_sel:1"},
    {"gfx1200", 32, {0xd76c4001, 0x00020702}, "v_cvt_sr_bf8_f32 v1, v2, v3 byte_sel:2"},
    {"gfx1200",
     32,
     {0xcc424400, 0x1c022108},
     "v_wmma_f16_16x16x16_f16 v[0:3], v[8:11], v[16:19], v[0:3] neg_hi:[0,0,1]"},
    {"gfx1200",
     64,
     {0xcc505800, 0x1c7a2108},
     "v_swmmac_f32_16x16x32_f16 v[0:3], v[8:9], v[16:19], v30 index_key:3"},
    {"gfx1200", 32, {0xca100101, 0x00000105}, "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5"},
};

TEST_ROWS(text_and_bytes_agree_with_llvm, COUNT_OF(examples))
{
    Target target = chip(examples[row].chip, examples[row].lanes);
    Inst inst = instruction(&target, examples[row].text), decoded;
    uint8_t bytes[MAX_INST_BYTES] = {0};
    unsigned size = isa_encode(&target, &inst, bytes);
    for (size_t i = 0; i < COUNT_OF(examples[row].dwords); i++)
        ck_assert_uint_eq(load_le(bytes + 4 * i, 4), examples[row].dwords[i]);
    ck_assert(!isa_decode(&target, bytes, size - 1, &decoded));
    ck_assert(isa_decode(&target, bytes, size, &decoded));
    Text text = {0};
    isa_print(&target, &decoded, &text);
    ck_assert_str_eq(text_string(&text), examples[row].text);
    text_free(&text);
}

static const char *const synonyms[][3] = {
    {"gfx1030", "v_cndmask_b32 v0, v1, v2 row_shr:1", "v_cndmask_b32 v0, v1, v2, vcc_lo row_shr:1"},
    {"gfx1030", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0",
     "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1"},
    {"gfx1100", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0", "v_mov_b32 v0, v1 row_shr:1"},
    {"gfx1100", "s_andn2_b32 s0, s1, s2", "s_and_not1_b32 s0, s1, s2"},
    {"gfx1100", "v_dot4_i32_i8 v0, v1, v2, v3", "v_dot4_i32_iu8 v0, v1, v2, v3"},
    {"gfx1100", "v_add_f16 v0, v1, v2", "V_ADD_F16_E32 V0.L, v[1].l, v2.l"},
    {"gfx1100", "v_add_f16 v128, v1, v2", "v_add_f16_e64 v128.l, v1.l, v2.l"},
    {"gfx1100", "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,1]", "v_fma_f16 v0.h, v1.h, v2.l, v3.l"},
    {"gfx1100", "v_add_f32 v0, v1, v2 clamp row_shl:1",
     "v_add_f32_e64_dpp v0, v1, v2 clamp row_shl:1"},
    {"gfx1100", "v_pk_fmac_f16 v0, 0xc400c400, v1", "v_pk_fmac_f16 v0, -4.0, v1"},
    {"gfx1200", "v_min_f32 v0, v1, v2", "v_min_num_f32_e32 v0, v1, v2"},
    {"gfx1200", "s_add_u64 s[0:1], s[2:3], 1", "s_add_nc_u64 s[0:1], s[2:3], 1"},
};

TEST_ROWS(other_spellings_give_the_same_bytes, COUNT_OF(synonyms))
{
    const Target *target = target_by_name(synonyms[row][0]);
    Inst first = instruction(target, synonyms[row][1]),
         second = instruction(target, synonyms[row][2]);
    EXPECT(same_encoding(target, &first, &second), "%s differs", synonyms[row][1]);
}

static const struct {
    const char *chip;
    unsigned lanes;
    const char *text, *caret, *message;
} refusals[] = {
    {"gfx1030", 32, "v_fma_f32 v0, s1, s2, s3", "s3", "only two scalar values"},
    {"gfx1030", 32, "v_fma_f32 v0, 1.5, 2.5, v3", "2.5", "only one literal"},
    {"gfx1030", 32, "v_lshlrev_b64 v[0:1], s0, s[2:3]", "s[2", "only one scalar value"},
    {"gfx1030", 32, "v_cmp_eq_u32_e32 s0, v0, v1", "s0", "needs vcc_lo"},
    {"gfx1030", 32, "v_cmp_eq_u32 s[0:1], v0, v1", "s[0", "needs 1 register"},
    {"gfx1030", 32, "v_cmpx_eq_u32 vcc_lo, v0, v1", "v1", "no further operand"},
    {"gfx1030", 32, "v_add_u32 v0, v1, v2", "v_add", "is called v_add_nc_u32"},
    {"gfx1030", 32, "v_mac_f32 v0, v1, v2", "v_mac", "gfx1030 has no v_mac_f32"},
    {"gfx1030", 32, "v_mov_b32 v0, v1 row_bcast:15", "row", "cannot have row_bcast"},
    {"gfx1030", 32, "v_mov_b32 v0, v1 dpp8:[0,1,2,3,4,5,6,7] row_mask:1", "dpp8", "no row_mask"},
    {"gfx1030", 32, "s_mov_b32 s0, flat_scratch_lo", "flat", "has no flat_scratch"},
    {"gfx1030", 32, "v_add_f16 v0.l, v1.l, v2.l", "v0", "cannot name half"},
    {"gfx1030", 32, "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0", "v_dual", "gfx11 and later"},
    {"gfx900", 64, "v_mov_b32 v0, v1 row_share:1", "row", "cannot have row_share"},
    {"gfx1100", 32, "v_mov_b32 v0, vccz", "vccz", "has no src_vccz"},
    {"gfx1100", 32, "v_add_f16_e32 v128.l, v1.l, v2.l", "v128", "v127 at most"},
    {"gfx1100", 32, "v_add_f16 v0.l, v1, v2.l", "v1", "needs .l or .h"},
    {"gfx1100", 32, "v_add_f32 v0, v1.h, v2", "v1", "whole register"},
    {"gfx1100", 32, "v_add_f16 v0.l, v1.l, v2.l op_sel:[1,0,0]", "op_sel", "high half of a .l"},
    {"gfx1100", 32, "v_add_f32_e64_dpp v0, v1, s2 row_shr:1", "s2", "needs a VGPR"},
    {"gfx1100", 32, "s_waitcnt_vscnt s0, 0", "s0", "needs null"},
    {"gfx1100", 32, "s_add_f32 s0, s1, s2", "s_add", "it is on gfx1150"},
    {"gfx1100", 32, "v_dual_mov_b32 v0, v1", "", "expected '::'"},
    {"gfx1100", 64, "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0", "v_dual", "32 lanes"},
    {"gfx1100", 32, "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v2, 0", "v2", "the other odd"},
    {"gfx1100", 32, "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5", "v5", "different banks"},
    {"gfx1100", 32, "v_dual_mov_b32 v0, 99 :: v_dual_mov_b32 v1, 98", "98", "only one literal"},
    {"gfx1100", 32, "v_dual_and_b32 v0, 1, v2 :: v_dual_mov_b32 v1, 0", "v_dual", "the second of"},
    {"gfx1100", 32, "v_dual_cndmask_b32 v0, s0, v1 :: v_dual_mov_b32 v1, s1", "s1", "two scalar"},
    {"gfx1200", 32, "s_barrier_signal s0", "s0", "m0 or an inline constant"},
    {"gfx1200", 32, "v_s_rcp_f32 s0, v1", "v1", "needs a scalar register"},
    {"gfx1200", 32, "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0", "v[8", "needs 4"},
    {"gfx1200", 32, "v_swmmac_f16_16x16x32_f16 v[0:3], v[4:7], v[8:15], v30 index_key:2", "2",
     "from 0 to 1"},
};

TEST_ROWS(refusals_name_the_cause_and_the_place, COUNT_OF(refusals))
{
    Target target = chip(refusals[row].chip, refusals[row].lanes);
    expect_refusal(&target, refusals[row].text, refusals[row].caret, refusals[row].message);
}

static const char *const effects_of[][2] = {
    {"v_cmpx_eq_u32 v0, s1", "v0 s1 exec_lo -> exec_lo "},
    {"v_add_co_u32 v0, null, v1, null", "v1 exec_lo -> v0 "},
    {"v_dual_fmac_f32 v0, s1, v2 :: v_dual_cndmask_b32 v3, 1, v5",
     "s1 v2 v0 v5 vcc_lo exec_lo -> v0 v3 "},
};

TEST_ROWS(effects_leave_null_out_and_cover_both_of_a_pair, COUNT_OF(effects_of))
{
    const Target *target = target_by_name("gfx1100");
    Inst inst = instruction(target, effects_of[row][0]);
    Effects effects;
    isa_effects(target, &inst, &effects);
    expect_effects(target, &effects, effects_of[row][1]);
}

TEST(gfx12_names_halves_only_where_whole_registers_would_lose_them)
{
    const Target *target = target_by_name("gfx1200");
    static const char *const texts[] = {"v_add_f16_e32 v0, v1, v2",
                                        "v_add_f16_e32 v0.l, v1.h, v2.l",
                                        "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,0]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Inst inst = instruction(target, texts[i]);
        uint8_t bytes[MAX_INST_BYTES];
        Text text = {0};
        ck_assert(isa_decode(target, bytes, isa_encode(target, &inst, bytes), &inst));
        isa_print(target, &inst, &text);
        ck_assert_str_eq(text_string(&text), texts[i]);
        text_free(&text);
    }
}

static const struct {
    const char *chip;
    uint8_t bytes[8];
    const char *text;
} only_decoded[] = {
    {"gfx1100",
     {0x01, 0x01, 0x10, 0xca, 0x01, 0x01, 0x02, 0x02},
     "v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v1"},
    {"gfx1030",
     {0xfa, 0x04, 0x02, 0x7c, 0x01, 0x11, 0x01, 0xff},
     "v_cmp_lt_f32_dpp vcc_lo, v1, v2 row_shr:1 row_mask:0xf bank_mask:0xf"},
};

TEST_ROWS(what_runs_is_decoded_even_if_llvm_refuses_its_text, COUNT_OF(only_decoded))
{
    const Target *target = target_by_name(only_decoded[row].chip);
    Inst inst;
    Text text = {0};
    Cursor cursor;
    ck_assert(isa_decode(target, only_decoded[row].bytes, sizeof only_decoded[row].bytes, &inst));
    isa_print(target, &inst, &text);
    ck_assert_str_eq(text_string(&text), only_decoded[row].text);
    ck_assert(!try_instruction(target, text.data, &cursor, &inst));
    text_free(&text);
}
