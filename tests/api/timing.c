#include "api/gcnsim.h"

#include "tests/support/command.h"
#include "tests/support/test.h"

#include <unistd.h>

TEST(a_timed_launch_takes_the_cycles_that_the_command_counts)
{
    Outcome copied = shell("cp \"$SOURCE\"/docs/examples/squares.s .");
    EXPECT_STATUS(copied, 0);
    ck_assert_int_eq(chdir(scratch_path(".")), 0);
    gcnsim_result *command = gcnsim_run_file(
        "squares.s", (const char *[]){"--buf", "0=u32:64", "--device", "mi50", NULL});
    gcnsim_device *device = gcnsim_open();
    ck_assert_int_eq(gcnsim_load_file(device, "squares.s", NULL), GCNSIM_OK);
    gcnsim_launch *launch = gcnsim_launch_create(device, NULL);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 64 * sizeof(uint32_t));
    gcnsim_set_buffer(launch, 0, out);

    ck_assert_int_eq(gcnsim_set_option(launch, "device", "no-such-board"), GCNSIM_ERROR);
    ck_assert_int_eq(gcnsim_set_option(launch, "device", "mi50"), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    ck_assert_uint_eq(((uint32_t *)gcnsim_buffer_data(out))[9], 81);
    ck_assert_double_eq((double)gcnsim_cycles(launch), gcnsim_result_number(command, 0, "cycles"));
    ck_assert_double_eq(gcnsim_gpu_seconds(launch),
                        gcnsim_result_number(command, 0, "gpu_seconds"));

    EXPECT_CONTAINS(gcnsim_timing_json(launch),
                    gcnsim_result_string(command, 0, "timing.explanation"));
    ck_assert_ptr_null(gcnsim_profile_page(launch));

    gcnsim_cancel(device);
    gcnsim_withdraw_cancel(device);
    ck_assert_int_eq(gcnsim_set_option(launch, "profile", "on"), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    EXPECT_CONTAINS(gcnsim_profile_page(launch), "v_mul_u32_u24");
    ck_assert_int_eq(gcnsim_set_option(launch, "profile", "off"), GCNSIM_OK);

    gcnsim_cancel(device);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    ck_assert_ptr_null(gcnsim_timing_json(launch));
    ck_assert_uint_eq(gcnsim_cycles(launch), 0);
    ck_assert_int_eq(gcnsim_set_option(launch, "timing", "off"), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    ck_assert_uint_eq(gcnsim_cycles(launch), 0);
    gcnsim_launch_free(launch);
    gcnsim_close(device);
    gcnsim_result_free(command);
}
