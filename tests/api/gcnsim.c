#include "api/gcnsim.h"

#include "tests/support/command.h"
#include "tests/support/test.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Adds its second argument to each work-item's element of its first. */
#define LOAD                                                                \
    "s_load_dwordx4 s[4:7], s[0:1], 0\nv_lshlrev_b32 v1, 2, v0\ns_waitcnt " \
    "lgkmcnt(0)\nglobal_load_dword v2, v1, s[4:5]\n"
#define ADD_AND_STORE "v_add_u32 v2, s6, v2\nglobal_store_dword v1, v2, s[4:5]\ns_endpgm\n"

static gcnsim_device *device;
static gcnsim_launch *launch;
static gcnsim_buffer *buffer;

static void prepare(const char *assembly, uint64_t elements)
{
    device = gcnsim_open();
    ck_assert_int_eq(gcnsim_load(device, "add.s", assembly, strlen(assembly), "gfx900"), GCNSIM_OK);
    launch = gcnsim_launch_create(device, NULL);
    buffer = gcnsim_buffer_create(device, "sums", elements * sizeof(uint32_t));
    ck_assert_int_eq(gcnsim_set_buffer(launch, 0, buffer), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_set_value(launch, 1, &(uint32_t){21}, sizeof(uint32_t)), GCNSIM_OK);
}

static void finish(void)
{
    gcnsim_launch_free(launch);
    gcnsim_close(device);
}

TEST(buffers_keep_their_contents_between_runs)
{
    prepare(LOAD "s_waitcnt vmcnt(0)\n" ADD_AND_STORE, 64);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_set_grid(launch, 1, &(uint32_t){3}, &(uint32_t){3}), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_set_value(launch, 1, &(uint32_t){100}, sizeof(uint32_t)), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    ck_assert_mem_eq(gcnsim_buffer_data(buffer), ((uint32_t[]){121, 121, 121, 21}),
                     4 * sizeof(uint32_t));
    ck_assert_uint_eq(gcnsim_waves(launch), 1);
    ck_assert_uint_eq(gcnsim_instructions(launch), 8);
    finish();
}

TEST(findings_and_faults_can_be_read)
{
    prepare(LOAD ADD_AND_STORE, 64);
    ck_assert_int_eq(gcnsim_set_option(launch, "check", "waitcnt"), GCNSIM_OK);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FINDING);
    ck_assert_str_eq(gcnsim_finding_kind(launch, 0), "waitcnt");
    ck_assert_uint_eq(gcnsim_finding_line(launch, 0), 5);
    ck_assert_str_eq(gcnsim_finding_severity(launch, 0), "error");
    ck_assert_ptr_null(gcnsim_finding_text(launch, gcnsim_finding_count(launch)));

    gcnsim_set_grid(launch, 1, &(uint32_t){65}, &(uint32_t){65});
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), "buffer sums");
    finish();
}

TEST(mistakes_are_errors_with_a_message)
{
    device = gcnsim_open();
    ck_assert_ptr_null(gcnsim_launch_create(device, NULL));
    ck_assert_int_eq(gcnsim_load(device, "bad.s", "\nv_nonsense", 11, NULL), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_error(device), "bad.s:2:1: error:");
    ck_assert_int_eq(gcnsim_load_file(device, "docs/examples/saxpy.ll", NULL), GCNSIM_OK);
    ck_assert_str_eq(gcnsim_kernel_name(device, 0), "saxpy");
    launch = gcnsim_launch_create(device, "saxpy");
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_error(device), "argument 0 of saxpy is not set");
    ck_assert_int_eq(gcnsim_set_lds(launch, 4, 16), GCNSIM_ERROR);
    ck_assert_int_eq(gcnsim_set_option(launch, "threads", "many"), GCNSIM_ERROR);
    ck_assert_ptr_null(gcnsim_buffer_create(device, NULL, UINT64_MAX));
    finish();
}

TEST(numbers_mean_the_same_in_a_locale_with_a_decimal_comma)
{
    Outcome made = shell("localedef -i de_DE -f ISO-8859-1 ./de_DE");
    EXPECT_STATUS(made, 0);
    setenv("LOCPATH", scratch_path("."), true);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE"));
    prepare(LOAD "s_waitcnt vmcnt(0)\nv_mov_b32 v2, 2.5\nglobal_store_dword v1, v2, s[4:5]", 64);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
    char printed[32];
    snprintf(printed, sizeof printed, "%g", (double)*(float *)gcnsim_buffer_data(buffer));
    ck_assert_str_eq(printed, "2,5"); /* The caller's locale is its own again. */
    finish();
}

#if !SANITIZED
TEST(a_buffer_that_the_host_has_no_room_for_is_an_error)
{
    device = gcnsim_open();
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, before.rlim_max});
    buffer = gcnsim_buffer_create(device, "large", UINT64_C(1) << 31);
    setrlimit(RLIMIT_AS, &before);
    ck_assert_ptr_null(buffer);
    EXPECT_CONTAINS(gcnsim_error(device), "out of memory");
    gcnsim_close(device);
}
#endif
