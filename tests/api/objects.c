/* Modules, buffers and launches. A test with two rows runs compiled and then interpreted. */
#include "api/gcnsim.h"
#include "core/address_map.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#define KERNELS "tests/api/objects.ll"
#define EXPECT_OK(status) EXPECT((status) == GCNSIM_OK, "%s", gcnsim_error(device))

static gcnsim_device *device;

static gcnsim_module *load(const char *path, int interpret)
{
    device = device ? device : gcnsim_open();
    gcnsim_module *module =
        gcnsim_module_load_file(device, path, "gfx900", interpret ? GCNSIM_INTERPRET : 0);
    EXPECT(module, "%s", gcnsim_error(device));
    return module;
}

static void finish(void)
{
    gcnsim_close(device);
    device = NULL;
}

/* Its first argument is the buffer. */
static gcnsim_launch *prepare(gcnsim_module *module, const char *kernel, gcnsim_buffer *buffer,
                              uint32_t items)
{
    gcnsim_launch *launch = gcnsim_module_launch_create(module, kernel);
    EXPECT(launch, "%s", gcnsim_error(device));
    EXPECT_OK(gcnsim_set_grid(launch, 1, &items, &(uint32_t){MIN_OF(items, 64)}));
    EXPECT_OK(gcnsim_set_buffer(launch, 0, buffer));
    return launch;
}

TEST(a_flag_chooses_the_wave_size)
{
    static const char listing[] = "v_mov_b32 v1, v0";
    const unsigned flags[] = {0, GCNSIM_WAVE32, GCNSIM_WAVE64}, sizes[] = {32, 32, 64};
    device = gcnsim_open();
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        gcnsim_module *module =
            gcnsim_module_load(device, "k.s", listing, strlen(listing), "gfx1100", flags[i]);
        gcnsim_launch *launch = gcnsim_module_launch_create(module, NULL);
        ck_assert_uint_eq(gcnsim_launch_wave_size(launch), sizes[i]);
        gcnsim_launch_free(launch);
    }
    ck_assert_ptr_null(gcnsim_module_load(device, "k.s", listing, strlen(listing), "gfx1100",
                                          GCNSIM_WAVE32 | GCNSIM_WAVE64));
    EXPECT_CONTAINS(gcnsim_error(device), "exclude each other");
    finish();
}

static gcnsim_launch *prepare_add(gcnsim_module *module, gcnsim_buffer *buffer, uint32_t items,
                                  uint32_t amount)
{
    gcnsim_launch *launch = prepare(module, "add", buffer, items);
    EXPECT_OK(gcnsim_set_value(launch, 1, &amount, sizeof amount));
    return launch;
}

static void run_once(gcnsim_launch *launch)
{
    gcnsim_status status = gcnsim_run(launch);
    EXPECT(status == GCNSIM_OK, "%s",
           status == GCNSIM_ERROR ? gcnsim_error(device) : gcnsim_finding_text(launch, 0));
    gcnsim_launch_free(launch);
}

static uint32_t word_at(gcnsim_buffer *buffer, size_t index)
{
    return ((const uint32_t *)gcnsim_buffer_data(buffer))[index];
}

/* Modules */

TEST_ROWS(two_modules_share_a_buffer_but_not_their_variables, 4)
{
    gcnsim_module *first = load(KERNELS, row & 1), *second = load(KERNELS, row & 2);
    gcnsim_buffer *shared = gcnsim_buffer_create(device, "calls", 256); /* as the variable is */
    run_once(prepare_add(first, shared, 64, 40));
    run_once(prepare_add(second, shared, 64, 2));
    ck_assert_uint_eq(word_at(shared, 63), 42);

    run_once(prepare(first, "count", shared, 1));
    run_once(prepare(first, "count", shared, 1));
    ck_assert_uint_eq(word_at(shared, 0), 2);
    run_once(prepare(second, "count", shared, 1));
    ck_assert_uint_eq(word_at(shared, 0), 1);

    gcnsim_module_free(first);
    run_once(prepare(second, "count", shared, 1));
    ck_assert_uint_eq(word_at(shared, 0), 2);
    ck_assert_str_eq(gcnsim_module_kernel_name(second, 1), "count");
    finish();
}

TEST_ROWS(each_module_runs_its_constructors_once, 2)
{
    gcnsim_module *modules[] = {load("tests/cli/constructors.ll", row),
                                load("tests/cli/constructors.ll", row)};
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 4);
    for (unsigned i = 0; i < 4; i++) {
        run_once(prepare(modules[i % 2], NULL, out, 1));
        ck_assert_uint_eq(word_at(out, 0), 42 + i / 2);
    }
    finish();
}

TEST(a_fault_in_an_init_kernel_fails_the_load)
{
    device = gcnsim_open();
    ck_assert_ptr_null(
        gcnsim_module_load_file(device, "tests/api/trapping_constructor.ll", NULL, 0));
    EXPECT_CONTAINS(gcnsim_error(device), "trapping_constructor.ll:5");
    EXPECT_CONTAINS(gcnsim_error(device), "an init kernel faulted");
    ck_assert_ptr_null(gcnsim_module_load_file(device, KERNELS, NULL, 8));
    EXPECT_CONTAINS(gcnsim_error(device), "flag");
    finish();
}

TEST(load_addresses_are_used_again_but_not_while_they_are_held)
{
    static const char code[] = "s_endpgm";
    gcnsim_module *kept = load(KERNELS, false);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 4);
    run_once(prepare(kept, "count", out, 1));
    for (uint64_t i = 0; i <= PROGRAM_SPANS; i++) {
        gcnsim_module *module = gcnsim_module_load(device, "end.s", code, sizeof code - 1, NULL, 0);
        EXPECT(module, "%s", gcnsim_error(device));
        gcnsim_module_free(module);
    }
    run_once(prepare(kept, "count", out, 1));
    ck_assert_uint_eq(word_at(out, 0), 2);
    finish();
}

TEST(findings_name_their_lines_in_a_later_module)
{
    static const char code[] = "s_nop 0\nv_mov_b32 v1, v9\nds_write_b32 v1, v0";
    load(KERNELS, false);
    gcnsim_module *module = gcnsim_module_load(device, "unset.s", code, sizeof code - 1, NULL, 0);
    gcnsim_launch *launch = gcnsim_module_launch_create(module, NULL);
    gcnsim_set_option(launch, "check", "uninit");
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FINDING);
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), "unset.s:2:");
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), "unset.s:3:");
    gcnsim_launch_free(launch);
    finish();
}

/* Buffers */

#if !SANITIZED
TEST(sixty_four_gib_are_allocated_and_freed_in_turn)
{
    gcnsim_module *module = load(KERNELS, false);
    for (uint32_t i = 1; i <= 256; i++) {
        gcnsim_buffer *buffer = gcnsim_buffer_create(device, NULL, 256 << 20);
        EXPECT(buffer, "%s", gcnsim_error(device));
        run_once(prepare_add(module, buffer, 64, i));
        ck_assert_uint_eq(word_at(buffer, 63), i);
        gcnsim_buffer_free(buffer);
    }
    finish();
}
#endif

TEST_ROWS(a_use_after_free_is_a_fault_that_names_the_buffer, 2)
{
    gcnsim_module *module = load(KERNELS, row);
    gcnsim_buffer *gone = gcnsim_buffer_create(device, "gone", 256);
    gcnsim_buffer *kept = gcnsim_buffer_create(device, "kept", 256);
    gcnsim_launch *launch = prepare_add(module, gone, 64, 1);
    EXPECT_OK(gcnsim_run(launch));
    gcnsim_buffer_free(gone);
    gcnsim_buffer *later = gcnsim_buffer_create(device, "later", 256);

    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    ck_assert_str_eq(gcnsim_finding_kind(launch, 0), "address");
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), "buffer gone (256 bytes");
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), row ? "has been freed" : "use after free");
    ck_assert_uint_eq(word_at(later, 0), 0);

    gcnsim_set_buffer(launch, 0, kept);
    run_once(launch);
    ck_assert_uint_eq(word_at(kept, 0), 1);
    finish();
}

TEST_ROWS(an_adopted_buffer_is_at_its_host_address_and_exact, 2)
{
    uint32_t host[66] = {0};
    gcnsim_module *module = load(KERNELS, row);
    gcnsim_buffer *buffer = gcnsim_buffer_adopt(device, "host", host + 1, 64 * sizeof host[0]);
    ck_assert_uint_eq(gcnsim_buffer_address(buffer), (uintptr_t)(host + 1));
    ck_assert_ptr_null(gcnsim_buffer_adopt(device, "twice", host, 8));
    EXPECT_CONTAINS(gcnsim_error(device), "overlaps");
    ck_assert_ptr_null(gcnsim_buffer_adopt(device, "nothing", NULL, 8));

    run_once(prepare_add(module, buffer, 64, 7));
    ck_assert(host[0] == 0 && host[1] == 7 && host[64] == 7);
    gcnsim_launch *launch = prepare_add(module, buffer, 65, 0);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    EXPECT_CONTAINS(gcnsim_finding_text(launch, 0), "host");
    gcnsim_launch_free(launch);

    gcnsim_buffer_free(buffer);
    run_once(prepare_add(module, gcnsim_buffer_adopt(device, "again", host, sizeof host), 66, 1));
    ck_assert(host[0] == 1 && host[1] == 8 && host[65] == 1);
    finish();
}

TEST(a_widened_load_sees_nothing_past_an_adopted_buffer)
{
    _Alignas(16) uint32_t host[4] = {1, 2, 3, 4};
    gcnsim_module *module = load("tests/api/overhang.s", false);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 20);
    gcnsim_launch *launch = prepare(module, NULL, gcnsim_buffer_adopt(device, NULL, host, 12), 1);
    gcnsim_set_buffer(launch, 1, out);
    run_once(launch);
    ck_assert_mem_eq(gcnsim_buffer_data(out), ((uint32_t[]){1, 2, 3, 0, 0}), 20);
    finish();
}

/* Launches */

TEST_ROWS(parameters_are_described_and_set_from_raw_bytes, 2)
{
    gcnsim_launch *launch = gcnsim_module_launch_create(load(KERNELS, row), "mixed");
    ck_assert_uint_eq(gcnsim_param_count(launch), 4);
    ck_assert_str_eq(gcnsim_param_name(launch, 3), "wide");
    ck_assert_str_eq(gcnsim_param_type(launch, 3), "i64");
    static const struct {
        gcnsim_kind kind;
        uint32_t offset, size;
    } params[] = {{GCNSIM_PARAM_VALUE, 0, 1},
                  {GCNSIM_PARAM_BUFFER, 8, 8},
                  {GCNSIM_PARAM_LDS, 16, 4},
                  {GCNSIM_PARAM_VALUE, 24, 8},
                  {GCNSIM_PARAM_NONE, 0, 0}};
    for (unsigned i = 0; i < COUNT_OF(params); i++) {
        ck_assert_int_eq(gcnsim_param_kind(launch, i), params[i].kind);
        ck_assert_uint_eq(gcnsim_param_offset(launch, i), params[i].offset);
        ck_assert_uint_eq(gcnsim_param_size(launch, i), params[i].size);
    }

    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 8);
    const uint64_t block[] = {0xff05, gcnsim_buffer_address(out), 0, UINT64_C(3) << 32};
    ck_assert_int_eq(gcnsim_set_arguments(launch, block, sizeof block - 1), GCNSIM_ERROR);
    EXPECT_OK(gcnsim_set_arguments(launch, block, sizeof block));
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_error(device), "argument 2 of mixed is not set");
    gcnsim_set_lds(launch, 2, 8);
    EXPECT_OK(gcnsim_run(launch));
    ck_assert(word_at(out, 0) == 5 && word_at(out, 1) == 3);

    gcnsim_set_value(launch, 3, block, 4);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_error(device), "argument 3 takes 8 bytes");
    gcnsim_launch_free(launch);
    finish();
}

TEST(code_without_metadata_takes_a_block_of_any_size)
{
    gcnsim_launch *launch = gcnsim_module_launch_create(load("tests/api/overhang.s", false), NULL);
    gcnsim_buffer *in = gcnsim_buffer_create(device, "in", 16);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 20);
    uint64_t block[1024] = {gcnsim_buffer_address(in), gcnsim_buffer_address(out)};
    for (uint32_t size = 16; size < sizeof block; size += 64) {
        memcpy(gcnsim_buffer_data(in), &size, sizeof size);
        EXPECT_OK(gcnsim_set_arguments(launch, block, size));
        EXPECT_OK(gcnsim_run(launch));
        ck_assert_uint_eq(word_at(out, 0), size);
    }
    gcnsim_set_global_offset(launch, 1, &(uint64_t){1});
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_error(device), "cannot be given a global offset");
    gcnsim_launch_free(launch);
    finish();
}

TEST_ROWS(a_kernel_sees_the_global_offset, 2)
{
    const uint64_t offset[3] = {5, UINT64_C(1) << 40, 0};
    gcnsim_module *module = load(KERNELS, row);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", 32);
    gcnsim_launch *launch = prepare(module, "offsets", out, 1);
    EXPECT_OK(gcnsim_set_global_offset(launch, 2, offset));
    run_once(launch);
    ck_assert_mem_eq(gcnsim_buffer_data(out), offset, sizeof offset);
    finish();

    Outcome outcome =
        shell("gcnsim %s $SOURCE/" KERNELS " --kernel offsets --lanes 1 --buf out=u64:3 "
              "--global-offset 0,8,9 --expect out=u64:3:0,8,9",
              row ? "interp" : "run");
    EXPECT_STATUS(outcome, 0);
}

static void *cancel_once_set(void *flag)
{
    while (!__atomic_load_n((uint32_t *)flag, __ATOMIC_ACQUIRE))
        sched_yield();
    gcnsim_cancel(device);
    return NULL;
}

TEST_ROWS(another_thread_cancels_a_run, 2)
{
    gcnsim_module *module = load(KERNELS, row);
    gcnsim_buffer *flag = gcnsim_buffer_create(device, "flag", 256);
    gcnsim_launch *launch = prepare(module, "spin", flag, 256);
    gcnsim_set_option(launch, "threads", "2");
    pthread_t thread;
    pthread_create(&thread, NULL, cancel_once_set, gcnsim_buffer_data(flag));
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    pthread_join(thread, NULL);
    ck_assert_str_eq(gcnsim_finding_kind(launch, 0), "cancelled");
    gcnsim_launch_free(launch);

    launch = prepare_add(module, flag, 64, 1);
    EXPECT_OK(gcnsim_run(launch));
    gcnsim_cancel(device);
    ck_assert_int_eq(gcnsim_run(launch), GCNSIM_FAULT);
    run_once(launch);
    finish();
}

static bool adds_on_three_threads(gcnsim_module *module, gcnsim_buffer *buffer, uint32_t sum)
{
    gcnsim_launch *launch = prepare_add(module, buffer, 4096, 1);
    bool ok = !gcnsim_set_option(launch, "threads", "3") && !gcnsim_run(launch);
    gcnsim_launch_free(launch);
    for (size_t i = 0; i < 4096; i++)
        ok &= word_at(buffer, i) == sum;
    return ok;
}

TEST(the_threads_serve_many_launches_and_a_forked_child)
{
    gcnsim_module *module = load(KERNELS, false);
    gcnsim_buffer *buffer = gcnsim_buffer_create(device, NULL, 4096 * sizeof(uint32_t));
    for (uint32_t sum = 1; sum <= 50; sum++)
        ck_assert(adds_on_three_threads(module, buffer, sum));
#if !SANITIZED
    pid_t child = fork();
    if (!child) {
        bool ok = adds_on_three_threads(module, buffer, 51);
        finish();
        _exit(!ok);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
#endif
    finish();
}

TEST(a_module_is_loaded_with_options)
{
    static const char code[] = "s_mov_b32 s0, N\n";
    device = gcnsim_open();
    const char *const defined[] = {"--defsym", "N=1", NULL}, *const unknown[] = {"--grid", "1",
                                                                                 NULL};
    ck_assert_ptr_nonnull(
        gcnsim_module_load_with(device, "n.s", code, sizeof code - 1, NULL, 0, defined));
    ck_assert_ptr_null(
        gcnsim_module_load_with(device, "n.s", code, sizeof code - 1, NULL, 0, unknown));
    EXPECT_CONTAINS(gcnsim_error(device), "--grid");
    ck_assert_ptr_null(gcnsim_module_load_with(device, "missing.s", NULL, 0, NULL, 0, defined));
    EXPECT_CONTAINS(gcnsim_error(device), "cannot open");
    finish();
}
