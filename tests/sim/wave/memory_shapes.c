/* Each mover of the fast memory path against the general path, under each kind of EXEC. */
#include "tests/sim/sample.h"

/* The data is in v[8:11]; v4 holds offsets and v[6:7] addresses. */
/* clang-format off */
static const char *const accesses[] = {
    "global_load_ubyte v8, v[6:7], off",
    "global_load_sshort v8, v4, s[4:5] offset:2",
    "global_load_short_d16_hi v8, v[6:7], off",
    "global_load_dword v4, v4, s[4:5]",
    "global_load_dwordx2 v[6:7], v[6:7], off",
    "global_load_dwordx3 v[8:10], v[6:7], off offset:4",
    "flat_load_dwordx4 v[4:7], v[6:7]",
    "global_store_byte v4, v8, s[4:5]",
    "global_store_short v[6:7], v8, off",
    "global_store_byte_d16_hi v[6:7], v8, off",
    "flat_store_dword v[6:7], v8",
    "global_store_dwordx2 v[6:7], v[8:9], off",
    "global_store_dwordx3 v[6:7], v[8:10], off",
    "global_store_dwordx4 v[6:7], v[8:11], off",
    "v_and_b32 v4, -4, v4\nglobal_atomic_add v4, v8, s[4:5]\nglobal_atomic_umin v4, v9, s[4:5] offset:8",
    "ds_write_b128 v4, v[8:11]\nds_read2_b32 v[4:5], v4 offset0:1 offset1:2",
    "ds_write2_b64 v4, v[8:9], v[10:11] offset1:1\nds_read2_b64 v[2:5], v4 offset0:1 offset1:2",
    "ds_write_b16_d16_hi v4, v8\nds_read_i8_d16 v9, v4",
    "v_mov_b32 v5, 0x10000\nflat_store_dwordx2 v[4:5], v[8:9]\nds_read_b32 v10, v4 offset:4",
    "buffer_store_dwordx2 v[8:9], v4, s[12:15], 0 offen\nbuffer_load_dwordx3 v[4:6], v4, s[12:15], 0 offen",
    "buffer_store_dword v8, off, s[12:15], 0 offset:8\nbuffer_load_ushort v9, v4, s[12:15], 0 offen",
    "v_mov_b32 v5, 0x20000\nflat_store_dwordx2 v[4:5], v[8:9]\nflat_load_dword v10, v[4:5] offset:4",
};
/* clang-format on */

static const char *const masks[] = {"-1",         "-2",     "0xffffffff", "0xfffff0",
                                    "0x5a5a00ff", "0x1100", "0"};
static const unsigned strides[] = {0, 1, 2, 4, 8, 12, 16};
/* Of the lane's number: one run, rows of 16 lanes, and a value for each row. */
static const char *const indices[] = {"v_mov_b32 v4, v0", "v_and_b32 v4, 15, v0",
                                      "v_lshrrev_b32 v4, 4, v0"};

enum { COMPARED_VGPRS = 24 };

static void add_case(Text *code, const char *access, const char *index, unsigned stride,
                     const char *mask)
{
    text_printf(code,
                "%s\nv_mul_u32_u24 v4, %u, v4\nv_add_co_u32 v6, vcc, s4, v4\nv_mov_b32 v7, s5\n",
                index, stride);
    text_printf(code, "s_mov_b64 exec, %s\n%s\ns_mov_b64 exec, -1\n", mask, access);
    for (int i = 2; i < 12; i++)
        text_printf(code, "v_lshl_add_u32 v%d, v%d, 1, v%d\nv_alignbit_b32 v%d, v%d, v%d, 5\n",
                    i + 12, i + 12, i, i + 12, i + 12, i + 12);
    for (int i = 8; i < 12; i++)
        text_printf(code, "v_add3_u32 v%d, v%d, v1, v%d\n", i, i + 10, i + 6);
}

TEST_ROWS(movers_agree_with_the_general_path, COUNT_OF(accesses))
{
    Text code = {0};
    text_add(&code, "s_mov_b32 flat_scratch_lo, s12\ns_and_b32 flat_scratch_hi, s13, 0xffff\n");
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        for (size_t s = 0; s < COUNT_OF(strides); s++)
            for (size_t m = 0; m < COUNT_OF(masks); m++)
                add_case(&code, accesses[row], indices[i], strides[s], masks[m]);
    SamplePlan plan = {.code = code.data, .buffer_bytes = 2 * SAMPLE_BYTES};
    Sample *general = sample_run_general(plan);
    sample_expect(general, "");
    for (int best = 0; best < 2; best++) {
        plan.host = best ? NULL : "baseline";
        Sample *fast = sample_run(plan);
        ck_assert_mem_eq(fast->buffer->bytes, general->buffer->bytes, plan.buffer_bytes);
        ck_assert_mem_eq(fast->result.registers.vector, general->result.registers.vector,
                         COMPARED_VGPRS * sizeof fast->result.registers.vector[0]);
        sample_free(fast);
    }
    sample_free(general);
    text_free(&code);
}

TEST(lds_direct_gives_every_lane_one_value)
{
    expect_on_both_paths(
        "gfx900",
        "v_or_b32 v4, 0x8100, v0\nds_write_b32 v1, v4\ns_mov_b32 m0, 0x20008\n"
        "v_mov_b32 v5, lds_direct\ns_mov_b32 m0, 0x40009\nv_mov_b32 v6, lds_direct",
        "v5[9]=0x8102 v6[0]=0xffffff81");
}
