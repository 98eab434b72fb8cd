#include "tests/sim/sample.h"

static const struct {
    const char *code, *message;
    int lane;
} strays[] = {
    {"s_nop 0\nglobal_store_dword v[2:3], v0, off offset:1000", "past the end of buffer data", 6},
    {"s_nop 0\nglobal_load_dword v4, v[2:3], off offset:-4", "before the start of buffer data", 0},
    {"s_nop 0\nglobal_store_dword v[2:3], v0, off offset:770", "runs past the end", 63},
    {"s_nop 0\nglobal_load_dword v4, v[2:3], off offset:770", "runs past the end", 63},
    {"s_nop 0\nglobal_atomic_add v[2:3], v0, off offset:2", "misaligned", 0},
    {"s_nop 0\nglobal_store_dword v1, v0, s[0:1]", "read-only", 0},
    {"s_nop 0\ns_load_dword s20, s[4:5], 0x400", "buffer data", NO_LANE},
    {"v_mov_b32 v3, 0x30000\nglobal_load_dword v4, v[2:3], off", "outside every buffer", 0},
    {"v_lshlrev_b32 v4, 12, v0\nbuffer_store_dword v0, v4, s[12:15], 0 offen", "stack overflow",
     32},
};

TEST_ROWS(a_stray_access_names_its_line_and_lane, COUNT_OF(strays))
{
    Sample *sample = sample_run((SamplePlan){.code = strays[row].code});
    const Finding *fault = sample->result.fault;
    ck_assert_ptr_nonnull(fault);
    ck_assert_str_eq(fault->kind, FAULT_ADDRESS);
    EXPECT_CONTAINS(fault->message, strays[row].message);
    ck_assert_int_eq(fault->place.line, 2);
    ck_assert_int_eq(fault->lane, strays[row].lane);
    sample_free(sample);
}

TEST(a_store_that_faults_writes_no_lane)
{
    Sample *sample = sample_run((SamplePlan){.code = strays[0].code});
    ck_assert_uint_eq(sample_value(sample, "@1000"), 0xebeae9e8);
    sample_free(sample);
}

TEST(a_flat_offset_does_not_carry_an_address_into_an_aperture)
{
    Sample *sample = sample_run((SamplePlan){
        .code = "s_mov_b64 s[20:21], src_shared_base\n"
                "v_add_u32 v5, s21, -1\nv_mov_b32 v4, -4\nflat_load_dword v4, v[4:5] offset:4"});
    ck_assert_ptr_nonnull(sample->result.fault);
    EXPECT_CONTAINS(sample->result.fault->message, "before the offset is added");
    sample_free(sample);
}

TEST(a_load_may_be_widened_to_its_aligned_block)
{
    Sample *sample =
        sample_run((SamplePlan){.code = "v_mov_b32 v4, 0\nglobal_load_dwordx4 v[4:7], v4, "
                                        "s[4:5]\ns_load_dwordx4 s[20:23], s[4:5], 0",
                                .buffer_bytes = 12});
    sample_expect(sample, "v6=0x0b0a0908 s22=0x0b0a0908");
    sample_free(sample);
}

TEST(scratch_past_what_the_kernel_declares_faults)
{
    Sample *sample = sample_run((SamplePlan){
        .code = KERNEL(
            ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_private_segment_fixed_size 16",
            "buffer_store_dword v0, off, s[0:3], 0 offset:12\n"
            "buffer_store_dword v0, off, s[0:3], 0 offset:16")});
    EXPECT_CONTAINS(sample->result.fault->message,
                    "private address 16, but a work-item has 16 bytes");
    sample_free(sample);
}
