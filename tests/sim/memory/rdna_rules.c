/* What RDNA changes in addressing, range checks, formats and atomics, each with its right value. */
#include "tests/sim/memory/rules.h"

#define BOUNDS(mode) "s_and_b32 s11, s11, 0xfffffff\ns_or_b32 s11, s11, " #mode " << 28\n"
#define RECORDS(count) "s_mov_b32 s10, " #count "\n"
#define WORD_3(value) "s_mov_b32 s11, " #value "\n"
#define BY_INDEX "buffer_load_dword v4, v0, s[8:11], null idxen "
#define BY_OFFSET "buffer_load_dword v4, v1, s[8:11], null offen "
#define FLUSH "s_denorm_mode 0\n"

/* clang-format off */
CHECK_RULES(rdna_scalar_memory,
    {"gfx1030/32", "s_mov_b32 s21, 16\ns_load_dword s20, s[4:5], s21 offset:-4", "s20=0x0f0e0d0c"},
    {"gfx1100/32", "s_add_u32 s4, s4, 3\ns_mov_b32 s21, 3\ns_load_b32 s20, s[4:5], s21 offset:7", "s20=0x07060504"},
    {"gfx1100/32", "s_mov_b32 m0, 8\ns_load_b32 s20, s[4:5], m0", "s20=0x0b0a0908"},
    {"gfx1100/32", "s_mov_b32 exec_hi, 8\ns_load_b32 s20, s[4:5], exec_hi", "s20=0x0b0a0908"},
    {"gfx1200/32", "s_sub_u32 s4, s4, 0x7ffff8\ns_subb_u32 s5, s5, 0\ns_load_b32 s20, s[4:5], 0x7ffffc", "s20=0x07060504"},
    /* each part is aligned to the size of what is loaded */
    {"gfx1200/32", "s_add_u32 s4, s4, 1\ns_mov_b32 s21, 3\ns_load_u8 s20, s[4:5], s21 offset:5\n"
                   "s_load_u16 s22, s[4:5], s21 offset:5", "s20=9 s22=0x0706"},
    {"gfx1200/32", RECORDS(7) "s_buffer_load_u8 s20, s[8:11], 6\ns_buffer_load_u8 s21, s[8:11], 7\n"
                   "s_buffer_load_u16 s22, s[8:11], 6\ns_buffer_load_u16 s23, s[8:11], 5", "s20=6 s21=0 s22=0 s23=0x0504"},
    {"gfx1200/32", RECORDS(8) "s_mov_b32 s23, 7\ns_buffer_load_b96 s[20:22], s[8:11], 0", "s21=0x07060504 s22=0 s23=7"},
    /* null stays 0, and the registers after it are not written */
    {"gfx1200/32", "s_load_b128 null, s[4:5], 4\ns_mov_b32 s20, null\ns_mov_b32 s21, exec_lo", "s20=0 s21=-1"})

CHECK_RULES(rdna_buffer_ranges,
    {"gfx1030/32", BOUNDS(0) STRIDE(8) RECORDS(4) BY_INDEX "offset:4", "v4[3]=0x1f1e1d1c v4[4]=0"},
    {"gfx1100/32", BOUNDS(0) STRIDE(8) RECORDS(4) "buffer_load_b64 v[4:5], v0, s[8:11], 0 idxen offset:4", "v4[1]=0x0f0e0d0c v5[1]=0"},
    {"gfx1030/32", BOUNDS(0) BY_OFFSET, "v4[1]=0"},
    {"gfx1030/32", BOUNDS(1) STRIDE(8) RECORDS(4) BY_INDEX "offset:8", "v4[3]=0x23222120 v4[4]=0"},
    {"gfx1100/32", BOUNDS(1) RECORDS(1) BY_OFFSET, "v4[9]=0x27262524"},
    {"gfx1100/32", BOUNDS(1) RECORDS(2) "s_bitset1_b32 s11, 23\n" BY_OFFSET, "v4[1]=0x07060504 v4[2]=0"},
    {"gfx1200/32", BOUNDS(2) STRIDE(8) RECORDS(1) BY_INDEX "offset:8", "v4[9]=0x53525150"},
    {"gfx1200/32", BOUNDS(2) RECORDS(0) BY_OFFSET, "v4[1]=0"},
    /* mode 3 counts bytes less soffset, and looks at no index unless it is swizzled */
    {"gfx1010/64", RECORDS(16) "buffer_load_dword v4, v1, s[8:11], 8 offen", "v4[1]=0x0f0e0d0c v4[2]=0"},
    {"gfx1200/32", RECORDS(6) "buffer_load_b64 v[4:5], off, s[8:11], null", "v4=0x03020100 v5=0"},
    {"gfx1100/32", STRIDE(8) RECORDS(4) BY_INDEX, "v4[9]=0x4b4a4948"},
    {"gfx1030/32", STRIDE(8) RECORDS(2) "s_bitset1_b32 s9, 31\n" BY_INDEX "offset:4", "v4[1]=0x27262524 v4[2]=0"},
    /* without a format or ADD_TID it is unbound, and an image's type reaches nothing */
    {"gfx1030/32", WORD_3(0x30000fac) BY_OFFSET, "v4[1]=0"},
    {"gfx1030/32", WORD_3(0x30040fac) BY_OFFSET, "v4[1]=0x07060504"},
    {"gfx1100/32", WORD_3(0x30040fac) BY_OFFSET, "v4[1]=0"},
    {"gfx1100/32", WORD_3(0x30800fac) BY_OFFSET, "v4[1]=0x07060504"},
    {"gfx1100/32", "s_bitset1_b32 s11, 31\nbuffer_store_b32 v0, v1, s[8:11], 0 offen", "@4=0x07060504"})

CHECK_RULES(rdna_buffer_addresses,
    /* with elements of 4 bytes, (16 / 4 * 4) * 8 + 1 * 4 = 132; with 16, 16 * 8 + 1 * 16 = 144 */
    {"gfx1100/32", BOUNDS(2) STRIDE(32) "s_bitset1_b32 s9, 30\n" BY_INDEX "offset:16", "v4[1]=0x87868584"},
    {"gfx1100/32", BOUNDS(2) STRIDE(32) "s_or_b32 s9, s9, 3 << 30\n" BY_INDEX "offset:16", "v4[1]=0x93929190"},
    {"gfx1030/32", BOUNDS(2) STRIDE(32) "s_bitset1_b32 s9, 30\ns_mov_b32 exec_lo, 2\n" BY_INDEX "offset:16", "v4[1]=0x33323130"},
    /* gfx12 swizzles soffset too, scales the stride, and has longer offsets */
    {"gfx1100/32", "s_mov_b32 s20, 128\nbuffer_store_b32 v0, off, s[12:15], s20\nscratch_load_b32 v4, off, off offset:4", "v4[5]=5"},
    {"gfx1200/32", "s_mov_b32 s20, 128\nbuffer_store_b32 v0, off, s[12:15], s20\nscratch_load_b32 v4, off, off offset:128", "v4[5]=5"},
    {"gfx1200/32", BOUNDS(1) STRIDE(2) "s_bitset1_b32 s11, 19\n" BY_INDEX, "v4[1]=0x13121110"},
    {"gfx1200/32", STRIDE(2) RECORDS(2) "s_bitset1_b32 s11, 19\ns_buffer_load_b64 s[20:21], s[8:11], 0", "s20=0x03020100 s21=0"},
    {"gfx1200/32", BOUNDS(2) "s_sub_u32 s8, s8, 0x7ffffb\ns_subb_u32 s9, s9, 0\n" BY_OFFSET "offset:0x7fffff", "v4[1]=0x0b0a0908"},
    /* 60 is 8_8_8_8_UINT on gfx10, and 46 from gfx11 */
    {"gfx1030/32", WORD_3(0x3003cfac) "buffer_load_format_xy v[4:5], v1, s[8:11], 0 offen", "v4[1]=4 v5[1]=5"},
    {"gfx1100/32", WORD_3(0x3002efac) "buffer_load_format_xy v[4:5], v1, s[8:11], 0 offen", "v4[1]=4 v5[1]=5"},
    {"gfx1200/32", "v_mov_b32 v5, 7\nbuffer_load_b32 v[4:5], v1, s[8:11], null offen tfe", "v4[1]=0x07060504 v5[1]=0"})

#define BELOW(bytes) "v_add_co_u32 v2, vcc_lo, v2, -" #bytes "\nv_add_co_ci_u32 v3, vcc_lo, -1, v3, vcc_lo\n"

CHECK_RULES(rdna_flat_addresses,
    {"gfx1030/32", BELOW(2043) "global_load_dword v4, v[2:3], off offset:2047", "v4[1]=0x0b0a0908"},
    {"gfx1100/32", "v_add_nc_u32 v4, 4096, v1\nglobal_load_b32 v4, v4, s[4:5] offset:-4096", "v4[1]=0x07060504"},
    {"gfx1200/32", "v_add_nc_u32 v2, 0x800000, v2\nflat_load_b32 v4, v[2:3] offset:-0x800000", "v4[1]=0x07060504"},
    /* gfx10.1 loses a flat offset in global memory, but not in the LDS */
    {"gfx1030/32", "flat_load_dword v4, v[2:3] offset:4", "v4[1]=0x0b0a0908"},
    {"gfx1010/32", "flat_load_dword v4, v[2:3] offset:4", "v4[1]=0x07060504"},
    {"gfx1010/32", FILL_LDS APERTURE("shared") "v_mov_b32 v6, v1\nflat_load_dword v4, v[6:7] offset:4", "v4[1]=0x102"},
    {"gfx1200/32", FILL_LDS APERTURE("shared") "v_mov_b32 v6, v1\nflat_load_b32 v4, v[6:7] offset:-4", "v4[0]=0 v4[3]=0x102"},
    {"gfx1200/32", "scratch_store_b32 off, v0, off\n" APERTURE("private") "v_mov_b32 v6, 8\nflat_load_b32 v4, v[6:7] offset:-8", "v4[3]=3"},
    {"gfx1030/32", "s_mov_b32 m0, 16\nglobal_load_dword v[2:3], off lds\nds_read_b32 v4, v1", "v4[5]=0x07060504"},
    {"gfx1200/32", "v_lshlrev_b32 v4, 4, v0\nglobal_load_tr_b128 v[20:23], v4, s[4:5]", "v20[1]=0x13120302 v22[1]=0x53524342 v23[15]=0xfffeefee"},
    {"gfx1200/32", "v_lshlrev_b32 v4, 3, v0\nglobal_load_tr_b64 v[20:21], v4, s[4:5]", "v20[1]=0x19110901 v21[1]=0x59514941 v20[9]=0x39312921 v21[31]=0xfff7efe7"})

/* A soffset counts the bytes of the whole wave, so a row is as many as it has dwords. */
#define SECOND_ROW(bytes) "s_movk_i32 s32, " #bytes "\nbuffer_store_dword v0, off, s[12:15], s32\n" \
                          "scratch_load_dword v4, off, off offset:4"

CHECK_RULES(rdna_scratch,
    {"gfx1030/32", SECOND_ROW(128), "v4[5]=5 v4[31]=31"},
    {"gfx1030/64", SECOND_ROW(256), "v4[5]=5 v4[63]=63"},
    {"gfx1100/32", "scratch_store_b64 off, v[0:1], off\nscratch_store_b32 off, v2, off offset:8\n"
                   "scratch_load_b64 v[4:5], off, off", "v4[31]=31 v5[0]=0 v5[31]=124"},
    {"gfx1100/32", "s_mov_b32 s20, 8\nscratch_store_b64 v1, v[0:1], s20 offset:3\nscratch_load_b32 v4, v1, off offset:15", "v4[9]=36"},
    {"gfx1200/32", "s_mov_b32 s20, -8\nscratch_store_b32 v1, v0, s20 offset:8\nscratch_load_b32 v4, v1, null", "v4[9]=9"})

CHECK_RULES(rdna_lanes,
    {"gfx1030/32", "ds_bpermute_b32 v4, v1, v0 offset:8", "v4[0]=2 v4[31]=1"},
    {"gfx1200/32", "ds_permute_b32 v4, v1, v0 offset:8", "v4[2]=0 v4[1]=31"},
    {"gfx1100/32", "ds_append v4\nds_consume v5", "v4=0 v5[31]=32"})

/* Flushed, the denormals 1 and 2 are equal. */
#define MAXIMUM(access) "v_mov_b32 v4, 1\nv_mov_b32 v5, 2\n" FLUSH access
#define IN_MEMORY "global_store_dword v[2:3], v4, off\nglobal_atomic_fmax v[2:3], v5, off"
#define IN_LDS "ds_write_b32 v1, v4\nds_max_f32 v1, v5\nds_read_b32 v6, v1"
#define BY_FLAT(operation) "ds_write_b32 v1, v4\n" APERTURE("shared") "v_mov_b32 v6, v1\n" \
                           "flat_atomic_" operation " v[6:7], v5\nds_read_b32 v6, v1"

CHECK_RULES(rdna_denormals_in_atomics,
    {"gfx1030/32", MAXIMUM(IN_MEMORY), "@0=1"},
    {"gfx1030/32", MAXIMUM("s_denorm_mode 1\n" IN_MEMORY), "@0=2"},
    {"gfx1200/32", MAXIMUM(IN_MEMORY), "@0=2"},
    {"gfx1100/32", MAXIMUM(IN_LDS), "v6=1"},
    {"gfx1200/32", MAXIMUM(IN_LDS), "v6=0"},
    {"gfx1200/32", MAXIMUM(BY_FLAT("max_f32")), "v6=2"},
    {"gfx1100/32", MAXIMUM(BY_FLAT("add_f32")), "v6=0"},
    {"gfx1200/32", MAXIMUM(BY_FLAT("add_f32")), "v6=3"})
/* clang-format on */

TEST(each_wave_learns_its_own_number)
{
    Sample *sample = sample_run((SamplePlan){"gfx1010/32",
                                             "s_get_waveid_in_workgroup s20\nv_mov_b32 v4, s20\n"
                                             "v_lshlrev_b32 v1, 2, v0\n"
                                             "global_store_dword v1, v4, s[4:5]",
                                             .group = {96}});
    sample_expect(sample, "@124=0 @128=1 @256=2");
    sample_free(sample);
}

TEST(a_private_address_is_named_by_the_size_of_the_wave)
{
    Sample *sample = sample_run((SamplePlan){
        "gfx1100/32", .code =
                          "k:\nscratch_store_b32 off, v0, off offset:12\n"
                          "scratch_store_b32 off, v0, off offset:16\ns_endpgm\n.rodata\n"
                          ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n"
                          ".amdhsa_wavefront_size32 1\n.amdhsa_enable_private_segment 1\n"
                          ".amdhsa_private_segment_fixed_size 16\n.end_amdhsa_kernel\n"});
    EXPECT_CONTAINS(sample->result.fault->message,
                    "private address 16, but a work-item has 16 bytes");
    sample_free(sample);
}
