#include "api/gcnsim.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#define LAUNCH "--lanes 1 --buf out=u32:1 --expect out=u32:1:42"

static void copy_modules(void)
{
    EXPECT_STATUS(shell("cp $SOURCE/tests/cli/constructors.ll k.ll &&"
                        "cp $SOURCE/tests/cli/constructors_folded.ll folded.ll"),
                  0);
}

TEST_ROWS(constructors_run_by_priority_before_the_kernel, 7)
{
    static const char *const commands[] = {
        "gcnsim interp k.ll " LAUNCH,
        "gcnsim run k.ll --check " LAUNCH,
        "gcnsim run k.ll --mcpu gfx600 --timing " LAUNCH,
        "gcnsim compile k.ll -O0 -o k.s && gcnsim run k.s " LAUNCH,
        "gcnsim compile k.ll -o k.o && gcnsim run k.o " LAUNCH,
        "echo 'k.ll " LAUNCH "' > k.case && gcnsim test k.case",
        "printf 'run\\nrun\\nprint out[0]\\n' | gcnsim debug k.ll " LAUNCH
        " | tail -1 | grep -w 42",
    };
    copy_modules();
    Outcome outcome = shell("%s", commands[row]);
    EXPECT_STATUS(outcome, 0);
}

TEST(constructors_run_once_for_a_device)
{
    copy_modules();
    gcnsim_device *device = gcnsim_open();
    ck_assert_int_eq(gcnsim_load_file(device, scratch_path("k.ll"), NULL), GCNSIM_OK);
    gcnsim_buffer *out = gcnsim_buffer_create(device, "out", sizeof(uint32_t));
    gcnsim_launch *launch = gcnsim_launch_create(device, NULL);
    const uint32_t one = 1;
    gcnsim_set_buffer(launch, 0, out);
    gcnsim_set_grid(launch, 1, &one, &one);
    for (uint32_t expected = 42; expected < 44; expected++) {
        ck_assert_int_eq(gcnsim_run(launch), GCNSIM_OK);
        ck_assert_uint_eq(*(const uint32_t *)gcnsim_buffer_data(out), expected);
    }
    gcnsim_launch_free(launch);
    gcnsim_close(device);
}

TEST(the_compiler_emits_the_arrays_and_kernels_that_a_runtime_expects)
{
    copy_modules();
    const char *assembly = shell("gcnsim compile k.ll").out;
    EXPECT_CONTAINS(assembly, ".section .init_array.200,\"aw\",@init_array");
    EXPECT_CONTAINS(assembly, ".section .fini_array.1,\"aw\",@fini_array");
    EXPECT_CONTAINS(assembly, ".kind: init");
    EXPECT_CONTAINS(assembly, ".kind: fini");
}

TEST_ROWS(a_version_is_judged_after_its_constructors, 7)
{
    static const struct {
        const char *prepare, *arguments;
        int status;
    } cases[] = {
        {"true", "k.ll", 0},
        {"true", "k.ll --against 'gcnsim compile -O0'", 0},
        {"true", "k.ll --against folded.ll", 0},
        {"true", "folded.ll --against k.ll", 0},
        {"sed -i 's/i32 41/i32 0/' folded.ll", "k.ll --against folded.ll", 1},
        {"sed 's/i32 1000/i32 100/' k.ll > other.ll", "k.ll --against other.ll", 1},
        {"gcnsim compile k.ll | grep -v 'kind: init' > k.s", "k.ll --against k.s", 1},
    };
    copy_modules();
    Outcome outcome =
        shell("%s && gcnsim diff --kernel k --strict %s", cases[row].prepare, cases[row].arguments);
    EXPECT_STATUS(outcome, cases[row].status);
}

TEST_ROWS(a_modules_own_init_kernel_runs_in_place_of_its_constructors, 2)
{
    copy_modules();
    shell("sed -i 's/internal void @first()/amdgpu_kernel void @amdgcn.device.init() "
          "\"device-init\"/;"
          "s/ptr @first/ptr @last/' k.ll");
    Outcome outcome = shell("gcnsim %s k.ll --lanes 1 --buf out=u32:1 --expect out=u32:1:8",
                            row ? "run" : "interp");
    EXPECT_STATUS(outcome, 0);
}

TEST_ROWS(a_fault_in_a_constructor_is_the_launchs, 2)
{
    copy_modules();
    shell("sed -i 's/%%new = sub/call void @llvm.trap()\\n&/' k.ll");
    Outcome outcome = shell("gcnsim %s k.ll " LAUNCH, row ? "run" : "interp");
    EXPECT_STATUS(outcome, 3);
}
