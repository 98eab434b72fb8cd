/* The rules of addressing, range checks, formats and atomics, each with its right value. */
#include "tests/sim/memory/rules.h"

#define UNBOUND "s_mov_b32 s11, 0x7fac\n"

/* clang-format off */
CHECK_RULES(scalar_offsets,
    {"gfx600", "s_load_dword s20, s[4:5], 2", "s20=0x0b0a0908"},
    {"gfx600", "s_mov_b32 s21, 8\ns_load_dword s20, s[4:5], s21", "s20=0x0b0a0908"},
    {"gfx700", "s_sub_u32 s4, s4, 0x1000\ns_load_dword s20, s[4:5], 0x401", "s20=0x07060504"},
    {"gfx803", "s_load_dwordx2 s[20:21], s[4:5], 10", "s20=0x0b0a0908 s21=0x0f0e0d0c"},
    {"gfx900", "s_mov_b32 s21, 16\ns_load_dword s20, s[4:5], s21 offset:-4", "s20=0x0f0e0d0c"},
    /* gfx9 drops the low bits of each part, and older chips those of the sum */
    {"gfx900", "s_add_u32 s4, s4, 3\ns_load_dword s20, s[4:5], 5", "s20=0x07060504"},
    {"gfx803", "s_add_u32 s4, s4, 3\ns_load_dword s20, s[4:5], 5", "s20=0x0b0a0908"},
    {"gfx900", "s_add_u32 s4, s4, 2\ns_mov_b32 s21, 6\ns_load_dword s20, s[4:5], s21", "s20=0x07060504"},
    {"gfx600", "s_add_u32 s4, s4, 2\ns_mov_b32 s21, 6\ns_load_dword s20, s[4:5], s21", "s20=0x0b0a0908"},
    {"gfx900", "s_mov_b32 s21, 6\ns_buffer_load_dword s20, s[8:11], s21 offset:2", "s20=0x07060504"},
    {"gfx900", "s_load_dwordx16 s[16:31], s[4:5], 0", "s31=0x3f3e3d3c"},
    {"gfx900", "s_mov_b32 s10, 8\ns_buffer_load_dwordx4 s[20:23], s[8:11], 4", "s20=0x07060504 s21=0 s23=0"},
    {"gfx803", "s_mov_b32 s20, 7\ns_store_dword s20, s[4:5], 4", "@4=7 @8=0x0b0a0908"},
    {"gfx900", "s_mov_b32 s20, 7\ns_mov_b32 s21, 0x03020100\ns_atomic_cmpswap s[20:21], s[4:5], 0 glc", "@0=7 s20=0x03020100"},
    {"gfx900", "s_mov_b32 s20, 9\ns_mov_b32 s21, 4\ns_and_b32 s13, s13, 0xffff\n"
               "s_scratch_store_dword s20, s[12:13], s21\ns_bitset1_b32 s13, 31\n"
               "buffer_load_dword v4, off, s[12:15], 0 offset:4", "v4[0]=9 v4[1]=0"})

CHECK_RULES(global_widths,
    {"gfx900", "global_load_sbyte v4, v[2:3], off\nglobal_load_ubyte v5, v[2:3], off", "v4[32]=0xffffff80 v5[32]=0x80"},
    {"gfx803", "flat_load_sshort v4, v[2:3]\nflat_load_ushort v5, v[2:3]", "v4[32]=0xffff8180 v5[32]=0x8180"},
    {"gfx900", "global_load_dwordx3 v[4:6], v1, s[4:5] offset:1", "v4[0]=0x04030201 v6[1]=0x100f0e0d"},
    {"gfx900", "v_add_u32 v2, 8, v2\nglobal_load_dwordx2 v[2:3], v[2:3], off offset:-8", "v2[1]=0x07060504 v3[1]=0x0b0a0908"},
    {"gfx900", "v_mov_b32 v4, -1\nv_mov_b32 v5, -1\nglobal_load_ubyte_d16 v4, v[2:3], off\n"
               "global_load_sbyte_d16_hi v5, v[2:3], off", "v4[1]=0xffff0004 v5[1]=0x0004ffff v5[32]=0xff80ffff"},
    {"gfx900", "v_mov_b32 v4, 0xaabbccdd\nglobal_store_byte_d16_hi v[2:3], v4, off\n"
               "global_store_short v[2:3], v4, off offset:2", "@4=0xccdd05bb"},
    {"gfx900", "s_mov_b64 exec, 5\nglobal_store_dword v[2:3], v0, off", "@0=0 @4=0x07060504 @8=2"},
    {"gfx900", "v_mov_b32 v4, 0\nglobal_store_dword v4, v0, s[4:5]", "@0=63"},
    {"gfx900", "s_mov_b64 exec, 0\nv_mov_b32 v3, 0\nglobal_load_dword v4, v[6:7], off", "v4[0]=0"},
    {"gfx900", "s_mov_b32 m0, 16\nglobal_load_dword v[2:3], off lds\nds_read_b32 v4, v1", "v4[5]=0x07060504"})

CHECK_RULES(buffer_ranges,
    /* soffset counts towards the range */
    {"gfx600", "s_mov_b32 s10, 16\nbuffer_load_dword v4, v1, s[8:11], 8 offen", "v4[1]=0x0f0e0d0c v4[2]=0"},
    {"gfx803", "s_mov_b32 s10, 16\nbuffer_load_dword v4, v1, s[8:11], 8 offen", "v4[1]=0x0f0e0d0c v4[2]=0"},
    {"gfx900", "s_mov_b32 s10, 16\nbuffer_load_dword v4, v1, s[8:11], 8 offen", "v4[1]=0x0f0e0d0c v4[2]=0"},
    {"gfx900", "s_mov_b32 s10, 4\nbuffer_store_dword v0, v1, s[8:11], 8 offen", "@8=0x0b0a0908"},
    /* what straddles the end is out of range */
    {"gfx900", "s_mov_b32 s10, 6\nbuffer_load_dwordx2 v[4:5], off, s[8:11], 0\nbuffer_load_ushort v6, v0, s[8:11], 0 offen", "v4=0x03020100 v5=0 v6[4]=0x0504 v6[5]=0"},
    {"gfx803", "s_mov_b32 s10, 7\nbuffer_store_dword v0, v1, s[8:11], 0 offen", "@0=0 @4=0x07060504"},
    /* the later dwords of a wide access do not wrap into range */
    {"gfx900", "v_mov_b32 v4, -4\nbuffer_load_dwordx4 v[4:7], v4, s[8:11], 0 offen", "v4=0 v5=0 v6=0 v7=0"},
    {"gfx700", "v_mov_b32 v4, -1\nbuffer_store_dwordx2 v[0:1], v4, s[8:11], 0 offen", "@0=0x03020100 @4=0x07060504"},
    /* data format 0 is an unbound resource, but not to scalar loads */
    {"gfx900", UNBOUND "buffer_load_dword v0, v1, s[8:11], 0 offen\ns_buffer_load_dword s20, s[8:11], 4", "v0=0 s20=0x07060504"},
    {"gfx803", UNBOUND "buffer_store_byte v0, v1, s[8:11], 0 offen\nbuffer_atomic_add v0, v1, s[8:11], 0 offen glc", "@4=0x07060504 v0=0"},
    {"gfx700", UNBOUND "s_mov_b64 s[8:9], 0\nbuffer_load_dword v0, v[2:3], s[8:11], 0 addr64", "v0=0"},
    {"gfx700", "s_mov_b32 s11, 0x800000\nbuffer_load_dword v0, off, s[8:11], 0", "v0=0"},
    {"gfx900", UNBOUND "tbuffer_load_format_x v0, off, s[8:11], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_UINT]", "v0=0"},
    /* records are counted, but on gfx8 bytes are */
    {"gfx700", STRIDE(8) "s_mov_b32 s10, 16\nbuffer_load_dword v4, v0, s[8:11], 0 idxen", "v4[15]=0x7b7a7978 v4[16]=0"},
    {"gfx803", STRIDE(8) "s_mov_b32 s10, 16\nbuffer_load_dword v4, v0, s[8:11], 0 idxen", "v4[1]=0x0b0a0908 v4[2]=0"},
    {"gfx900", STRIDE(8) "s_mov_b32 s10, 16\nbuffer_load_dword v4, v0, s[8:11], 0 idxen offset:8", "v4[15]=0x83828180 v4[16]=0"},
    {"gfx700", STRIDE(8) "buffer_load_dword v4, v0, s[8:11], 0 idxen offset:8", "v4[0]=0"},
    {"gfx900", STRIDE(8) "buffer_load_dword v4, v[0:1], s[8:11], 0 idxen offen", "v4[2]=0x1b1a1918"},
    /* dwords are checked singly, formats and atomics as a whole */
    {"gfx900", "s_mov_b32 s10, 8\nbuffer_load_dwordx4 v[4:7], v1, s[8:11], 0 offen", "v5[0]=0x07060504 v6[0]=0 v4[1]=0x07060504 v5[1]=0"},
    {"gfx900", "s_mov_b32 s10, 8\ns_mov_b64 exec, 2\nbuffer_store_dwordx2 v[0:1], v1, s[8:11], 0 offen", "@4=1 @8=0x0b0a0908"},
    {"gfx900", "s_mov_b32 s10, 8\ntbuffer_load_format_xy v[4:5], v1, s[8:11], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_UINT] offen", "v5[0]=0x07060504 v4[1]=0"},
    {"gfx900", "s_mov_b32 s10, 4\nv_mov_b32 v4, 1\nv_mov_b32 v5, 1\nbuffer_atomic_swap_x2 v[4:5], off, s[8:11], 0 glc", "@0=0x03020100 v4[0]=0"},
    {"gfx600", "s_mov_b64 s[8:9], 0\ns_mov_b32 s10, 0\nbuffer_load_dword v4, v[2:3], s[8:11], 4 addr64 offset:4", "v4[1]=0x0f0e0d0c"},
    {"gfx600", "s_mov_b64 s[8:9], -4\nbuffer_load_dword v4, v[2:3], s[8:11], 8 addr64", "v4[1]=0x0b0a0908"},
    {"gfx600", "buffer_load_dword v4, v1, s[8:11], 0 offen offset:3", "v4[1]=0x07060504"},
    {"gfx700", "buffer_load_dword v4, v1, s[8:11], 0 offen offset:3", "v4[1]=0x0a090807"},
    /* ((9 / 8) * 16 + (4 / 4) * 4) * 8 + (9 % 8) * 4 = 164; soffset is added unswizzled */
    {"gfx700", STRIDE(16) "s_bitset1_b32 s9, 31\ns_mov_b32 s11, 0xa0000\ns_mov_b64 exec, 0x200\n"
               "buffer_load_dword v4, v0, s[8:11], 4 idxen offset:4", "v4[9]=0xabaaa9a8"},
    {"gfx803", STRIDE(4) "s_mov_b32 s11, 0x800000\nbuffer_load_dword v4, off, s[8:11], 0", "v4[2]=0x0b0a0908"},
    {"gfx803", "s_mov_b32 s11, 0x808000\nbuffer_load_dword v4, off, s[8:11], 0", "v4[0]=0x03020100 v4[1]=0"},
    {"gfx803", "s_mov_b32 m0, 8\nbuffer_load_ubyte v1, s[8:11], 0 offen lds\ns_mov_b32 m0, -1\nds_read_b32 v4, v1", "v4[3]=4"},
    {"gfx803", FILL_LDS "s_mov_b32 m0, 0\n" STRIDE(4) "s_mov_b32 s11, 0x800000\nbuffer_store_lds_dword s[8:11], 0 lds", "@8=0x102"})

#define NEGATIVE_BASE "buffer_store_dword v0, off, s[12:15], 0 offset:4\nv_mov_b32 v4, -4\n" \
                      "buffer_load_dword v4, v4, s[12:15], 0 offen offset:8"

CHECK_RULES(scratch,
    {"gfx600", NEGATIVE_BASE, "v4[5]=0"},
    {"gfx803", NEGATIVE_BASE, "v4[5]=0"},
    {"gfx900", NEGATIVE_BASE, "v4[5]=5"},
    {"gfx600", "buffer_store_dwordx2 v[0:1], off, s[12:15], 0 offset:8\nv_mov_b32 v5, 12\n"
               "buffer_load_dword v4, v5, s[12:15], 0 offen", "v4[5]=20"},
    {"gfx803", "s_movk_i32 s32, 512\nbuffer_store_dword v0, off, s[12:15], s32\n"
               "buffer_load_dword v4, off, s[12:15], 0 offset:8", "v4[5]=5"},
    {"gfx900", "v_mov_b32 v4, 0x44332211\nbuffer_store_dword v4, off, s[12:15], 0 offset:3\n"
               "buffer_load_dwordx2 v[4:5], off, s[12:15], 0", "v4[5]=0x11000000 v5[5]=0x443322"},
    {"gfx900", "scratch_store_dwordx2 v1, v[0:1], off\nbuffer_load_dword v4, v1, s[12:15], 0 offen offset:4\n"
               APERTURE("private") "v_mov_b32 v6, v1\nflat_load_dword v5, v[6:7]", "v4[5]=20 v5[5]=5"},
    {"gfx803", "buffer_store_dword v0, off, s[12:15], 0 offset:4\ns_mov_b32 flat_scratch_hi, 1\n"
               "v_mov_b32 v6, 0\nv_mov_b32 v7, 0x20000\nflat_load_dword v4, v[6:7]", "v4[5]=5"},
    {"gfx900", FILL_LDS APERTURE("shared") "s_mov_b64 exec, 2\nv_mov_b32 v2, 8\nv_mov_b32 v3, v7\n"
               "s_mov_b64 exec, -1\nflat_load_dword v4, v[2:3]", "v4[0]=0x03020100 v4[1]=0x102"})

CHECK_RULES(lds,
    {"gfx803", FILL_LDS "s_mov_b32 m0, 8\nds_read_b32 v5, v1", "v5[1]=0x101 v5[2]=0"},
    {"gfx600", "s_mov_b32 m0, 8\n" FILL_LDS "s_mov_b32 m0, -1\nds_read_b32 v5, v1", "v5[1]=0x101 v5[2]=0"},
    {"gfx900", FILL_LDS "s_mov_b32 m0, 8\nds_read_b32 v5, v1", "v5[2]=0x102"},
    {"gfx900", FILL_LDS "ds_read2_b32 v[6:7], v1 offset0:1 offset1:3", "v6[1]=0x102 v7[1]=0x104"},
    {"gfx900", FILL_LDS "ds_read2_b32 v[1:2], v1 offset0:1 offset1:3", "v1[1]=0x102 v2[1]=0x104"},
    {"gfx900", "v_mov_b32 v4, 0\nds_write2st64_b64 v4, v[0:1], v[2:3] offset0:1 offset1:2\nds_read_b32 v5, v4 offset:516", "v5[0]=252"},
    /* equal offsets make one access, with the first data */
    {"gfx900", "ds_write2_b32 v1, v0, v1 offset0:2 offset1:2\nds_read2_b32 v[4:5], v1 offset0:2 offset1:2", "v4[3]=3 v5[3]=3"},
    {"gfx700", FILL_LDS "ds_wrxchg2_rtn_b32 v[6:7], v1, v0, v1\nds_read_b32 v5, v1", "v5[3]=3 v6[3]=0x103 v7[3]=0x103"},
    {"gfx803", FILL_LDS "ds_read_b32 v5, v1 offset:1\nds_read_b64 v[6:7], v1", "v5[1]=0x101 v6[1]=0x100"},
    {"gfx900", FILL_LDS "ds_read_b32 v5, v1 offset:1\nds_read_b64 v[6:7], v1", "v5[1]=0x02000001 v6[1]=0x101"},
    {"gfx600", FILL_LDS "v_mov_b32 v6, -4\nds_read_b32 v5, v6 offset:8", "v5[0]=0"},
    {"gfx700", FILL_LDS "v_mov_b32 v6, -4\nds_read_b32 v5, v6 offset:8", "v5[0]=0x101"},
    {"gfx900", FILL_LDS "v_mov_b32 v5, -1\nds_read_u16_d16_hi v5, v1", "v5[2]=0x0102ffff"},
    {"gfx900", FILL_LDS "s_mov_b32 m0, 4\ns_nop 0\nds_read_addtid_b32 v5 offset:4", "v5[1]=0x103"},
    {"gfx803", FILL_LDS "s_mov_b64 exec, 4\nds_add_src2_u32 v1 offset:0x7fff\nds_read_b32 v5, v1", "v5[2]=0x203"},
    {"gfx803", FILL_LDS "s_mov_b32 m0, 4\ns_mov_b64 exec, 14\nds_append v5 offset:4\nds_consume v6 offset:4", "v5[3]=0x101 v6[1]=0x104"},
    {"gfx900", "s_mov_b32 m0, 0x80010\nv_mov_b32 v4, 4\nds_append v5 offset:4 gds\nds_read_b32 v6, v4 gds", "v5=0 v6=64"},
    {"gfx803", "s_mov_b32 m0, 0x100008\nds_write_b32 v1, v1 gds\ns_mov_b32 m0, 0x100\nds_read_b32 v5, v1 gds\nds_read_b32 v6, v1", "v5[5]=4 v5[6]=0 v6[1]=0"},
    {"gfx900", "s_mov_b32 m0, 0\nv_mov_b32 v4, 5\nds_ordered_count v5, v4 offset:0x104 gds\nds_ordered_count v6, v4 offset:0x104 gds", "v5[9]=0 v6[9]=5"})

CHECK_RULES(permutes,
    {"gfx803", "s_mov_b64 exec, 13\nv_or_b32 v4, 16, v0\nds_bpermute_b32 v5, v1, v4 offset:4", "v5[0]=0 v5[2]=19"},
    {"gfx803", "v_or_b32 v4, 64, v0\nv_and_b32 v6, 4, v1\nds_permute_b32 v5, v6, v4", "v5[0]=126 v5[1]=127 v5[2]=0"},
    {"gfx600", "ds_swizzle_b32 v0, v0 offset:0x801b", "v0[4]=7 v0[62]=61"},
    {"gfx600", "ds_swizzle_b32 v4, v0 offset:0x401f", "v4[1]=17 v4[33]=49"},
    {"gfx900", "ds_swizzle_b32 v4, v0 offset:0xe000", "v4[1]=16 v4[35]=56"},
    {"gfx900", "ds_swizzle_b32 v4, v0 offset:0xc420", "v4[0]=31 v4[33]=32"})

#define TBUFFER(operation, data, number) \
    "tbuffer_" operation ", off, s[8:11], 0 format:[BUF_DATA_FORMAT_" data ",BUF_NUM_FORMAT_" number "]\n"
#define STORED(value) "v_mov_b32 v4, " #value "\nbuffer_store_dword v4, off, s[8:11], 0\n"

CHECK_RULES(formats,
    {"gfx900", STORED(0x807f00ff) TBUFFER("load_format_xyzw v[4:7]", "8_8_8_8", "UNORM"), "v4=0x3f800000 v5=0 v7=0x3f008081"},
    {"gfx900", STORED(0x807f00ff) TBUFFER("load_format_xyzw v[4:7]", "8_8_8_8", "SNORM"), "v6=0x3f800000 v7=0xbf800000"},
    {"gfx900", STORED(0xfffe0003) TBUFFER("load_format_xyzw v[4:7]", "16_16", "SSCALED"), "v4=0x40400000 v5=0xc0000000 v6=0 v7=0"},
    {"gfx900", STORED(0xc00007ff) TBUFFER("load_format_xyzw v[4:7]", "2_10_10_10", "SINT"), "v4=-1 v5=1 v6=0 v7=-1"},
    {"gfx900", STORED(0x782003c0) TBUFFER("load_format_xyz v[4:6]", "10_11_11", "FLOAT"), "v4=0x3f800000 v5=0x40000000 v6=0x3f800000"},
    {"gfx900", STORED(0x0001c000) TBUFFER("load_format_xy v[4:5]", "16_16", "FLOAT"), "v4=0xc0000000 v5=0x33800000"},
    {"gfx900", "v_mov_b32 v4, 0.5\nv_mov_b32 v5, 2.0\n" TBUFFER("store_format_xy v[4:5]", "8_8", "UNORM"), "@0=0x0302ff80"},
    {"gfx900", "v_mov_b32 v4, 0x3f801000\nv_mov_b32 v5, 0x3f803000\n" TBUFFER("store_format_xy v[4:5]", "16_16", "FLOAT"), "@0=0x3c023c00"},
    {"gfx803", STORED(0x00ff) TBUFFER("load_format_d16_xy v[4:5]", "8_8", "UNORM"), "v4=0x3c00 v5=0"},
    {"gfx900", STORED(0xff00) TBUFFER("load_format_d16_xy v4", "8_8", "UNORM"), "v4=0x3c000000"},
    {"gfx900", "v_mov_b32 v4, 0x3c00c000\n" TBUFFER("store_format_d16_xy v4", "32_32", "FLOAT"), "@0=0xc0000000 @4=0x3f800000"},
    /* out of range, only the constant 1 is not 0 */
    {"gfx900", "s_mov_b32 s10, 4\ns_mov_b32 s11, 0x27e0c\nbuffer_load_format_xyzw v[4:7], v1, s[8:11], 0 offen", "v4[1]=0 v5[1]=0x3f800000 v7[1]=0 v7[0]=0x3f800000"},
    {"gfx700", "s_mov_b32 s10, 0\n" TBUFFER("load_format_x v0", "16", "SNORM_OGL"), "v0=0"},
    /* 8_8_8_8 UINT, selecting z, y, x, w */
    {"gfx900", "s_mov_b32 s11, 0x54f2e\nv_mov_b32 v4, 1\nv_mov_b32 v5, 2\nv_mov_b32 v6, 3\nv_mov_b32 v7, 4\n"
               "buffer_store_format_xyzw v[4:7], off, s[8:11], 0", "@0=0x04010203"},
    /* 8_8 UINT, selecting y, 1, 0, x */
    {"gfx803", "s_mov_b32 s11, 0x1c80d\nbuffer_load_format_xyzw v[4:7], v1, s[8:11], 0 offen", "v4[1]=5 v5[1]=1 v6[1]=0 v7[1]=4"},
    {"gfx803", "s_mov_b32 s11, 0xfac\nbuffer_load_format_x v0, v1, s[8:11], 0 offen", "v0[1]=0"})

/* One lane's operation on LDS that holds `old`, with the result in v7 and the new value in v8. */
#define DS(operation, old, first, second)                                                       \
    "s_mov_b64 exec, 1\nv_mov_b32 v4, " #old "\nds_write_b32 v1, v4\nv_mov_b32 v5, " #first "\n" \
    "v_mov_b32 v6, " #second "\nds_" operation "\nds_read_b32 v8, v1"

CHECK_RULES(atomics,
    {"gfx900", "v_mov_b32 v4, 0\nv_mov_b32 v5, 1\nglobal_atomic_add v6, v4, v5, s[4:5] glc", "@0=0x03020140 v6[63]=0x0302013f"},
    {"gfx803", "v_mov_b32 v4, 1\nbuffer_atomic_sub v4, off, s[8:11], 0", "@0=0x030200c0 v4[0]=1"},
    {"gfx803", "v_mov_b32 v4, 9\nv_mov_b32 v5, 0x07060504\nbuffer_atomic_cmpswap v[4:5], v1, s[8:11], 0 offen glc", "@0=0x03020100 @4=9 v4[1]=0x07060504"},
    {"gfx803", "v_mov_b32 v4, 9\nv_mov_b32 v5, 0x07060504\nflat_atomic_cmpswap v[2:3], v[4:5]", "@0=0x03020100 @4=9"},
    {"gfx900", "global_atomic_smax v[2:3], v0, off", "@4=0x07060504 @128=32"},
    {"gfx900", "global_atomic_umax v[2:3], v0, off", "@128=0x83828180"},
    {"gfx900", "s_mov_b64 exec, 1\nv_mov_b32 v4, -1\nv_mov_b32 v5, 0\nglobal_atomic_add_x2 v[2:3], v[4:5], off", "@0=0x030200ff @4=0x07060505"},
    {"gfx700", "v_mov_b32 v4, -1.0\nbuffer_atomic_fmin v4, v1, s[8:11], 0 offen", "@0=0xbf800000 @240=0xf3f2f1f0"},
    {"gfx803", DS("cmpst_rtn_b32 v7, v1, v5, v6", 3, 3, 9), "v7=3 v8=9"},
    {"gfx803", DS("cmpst_rtn_b32 v7, v1, v5, v6", 3, 9, 3), "v8=3"},
    {"gfx803", DS("cmpst_f32 v1, v5, v6", 0x80000000, 0, 9), "v8=9"},
    {"gfx803", DS("inc_u32 v1, v5", 3, 3, 0), "v8=0"},
    {"gfx803", DS("inc_u32 v1, v5", 2, 3, 0), "v8=3"},
    {"gfx803", DS("dec_u32 v1, v5", 0, 7, 0), "v8=7"},
    {"gfx803", DS("dec_u32 v1, v5", 9, 7, 0), "v8=7"},
    {"gfx803", DS("dec_u32 v1, v5", 7, 7, 0), "v8=6"},
    {"gfx803", DS("rsub_rtn_u32 v7, v1, v5", 3, 10, 0), "v7=3 v8=7"},
    {"gfx803", DS("min_i32 v1, v5", 3, -1, 0), "v8=-1"},
    {"gfx803", DS("min_u32 v1, v5", 3, -1, 0), "v8=3"},
    {"gfx803", DS("mskor_b32 v1, v5, v6", 0xff, 0x0f, 0x101), "v8=0x1f1"},
    {"gfx803", DS("wrap_rtn_b32 v7, v1, v5, v6", 3, 4, 10), "v8=13"},
    {"gfx803", DS("wrxchg2_rtn_b32 v[10:11], v1, v5, v6 offset0:1", 3, 4, 5), "v10=0 v11=3 v8=5"},
    {"gfx803", DS("condxchg32_rtn_b64 v[10:11], v1, v[5:6]", 3, 0x80000004, 5), "v10=3 v8=4"},
    {"gfx803", DS("max_f32 v1, v5", 0x7fc00000, -1.0, 0), "v8=0xbf800000"},
    {"gfx803", DS("add_rtn_f32 v7, v1, v5", 1.0, 0x33800001, 0), "v7=0x3f800000 v8=0x3f800001"},
    {"gfx803", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0\n" DS("add_f32 v1, v5", 1, 1, 0), "v8=0"},
    {"gfx900", DS("add_f32 v1, v5", 0x7f800000, 0xff800000, 0), "v8=0xffc00000"},
    {"gfx900", DS("add_f32 v1, v5", 1.0, 0x7f800123, 0), "v8=0x7fc00123"},
    {"gfx900", DS("add_f32 v1, v5", 1, 1, 0), "v8=2"})
/* clang-format on */
