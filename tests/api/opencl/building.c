/* How the driver runs clang and keeps its results, with a script in clang's place. */
#include "tests/api/opencl/client.h"

#include <signal.h>
#include <stdlib.h>

static void prepare(void)
{
    EXPECT_STATUS(shell("install \"$SOURCE/tests/api/opencl/clang.sh\" clang && mkdir library && "
                        "touch runs library/{opencl,oclc_isa_version_900}.bc"),
                  0);
    Text code = client_code_object("kernels.ll", "gfx900");
    text_free(&code);
    setenv("GCNSIM_CLANG", scratch_path("clang"), 1);
    setenv("GCNSIM_DEVICE_LIBS", scratch_path("library"), 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
}

static char build_log[4096];

static cl_int build(const char *source, const char *options)
{
    cl_program program = cl->clCreateProgramWithSource(client.context, 1, &source, NULL, NULL);
    cl_int status = cl->clBuildProgram(program, 0, NULL, options, NULL, NULL);
    EXPECT_OK(cl->clGetProgramBuildInfo(program, client.device, CL_PROGRAM_BUILD_LOG,
                                        sizeof build_log, build_log, NULL));
    cl_uint kernels = 0;
    EXPECT_CL(cl->clCreateKernelsInProgram(program, 0, NULL, &kernels),
              status ? CL_INVALID_PROGRAM_EXECUTABLE : CL_SUCCESS);
    ck_assert_uint_eq(kernels, status ? 0 : 4);
    return status;
}

/* How often clang runs for a build that succeeds. */
static size_t runs_for(const char *source, const char *options)
{
    size_t before = strlen(scratch_read("runs"));
    EXPECT_OK(build(source, options));
    ck_assert_str_eq(build_log, "warning: a remark\n");
    return strlen(scratch_read("runs")) - before;
}

TEST(the_cache_is_keyed_by_source_options_and_tools)
{
    prepare();
    client_open();
    ck_assert_uint_eq(runs_for("one", ""), 2);
    ck_assert_uint_eq(runs_for("one", ""), 0);
    ck_assert_uint_eq(runs_for("two", ""), 2);
    ck_assert_uint_eq(runs_for("one", "-DA"), 1);
    ck_assert_uint_eq(runs_for("one", "-cl-denorms-are-zero"), 2);
    EXPECT_STATUS(shell("echo >>clang"), 0);
    ck_assert_uint_eq(runs_for("one", ""), 2);
}

TEST(programs_that_call_the_same_functions_share_their_part_of_the_library)
{
    const char *first = "one\ndeclare i32 @f(i32)\ndeclare void @g()";
    prepare();
    client_open();
    ck_assert_uint_eq(runs_for(first, ""), 3);
    ck_assert_uint_eq(runs_for("two\ndeclare void @g()\ndeclare i32 @f(i32)", ""), 2);
    ck_assert_uint_eq(runs_for("three\ndeclare void @g()", ""), 3);
    scratch_write("library/opencl.bc", "a later release");
    ck_assert_uint_eq(runs_for(first, ""), 2);
}

TEST(a_library_that_is_older_than_the_chip_is_told_its_number)
{
    prepare();
    EXPECT_STATUS(shell("rm library/oclc_isa*"), 0);
    client_open();
    EXPECT_OK(build("one\ndeclare i32 @f(i32)", ""));
    EXPECT_STATUS(shell("grep -rq '__oclc_ISA_version = .* i32 9000' cache"), 0);
}

static const char *const includers[] = {"#include \"header.h\"", "#inc\\\r\nlude NAME",
                                        "#import <header.h>", "__TIME__"};

TEST_ROWS(a_source_that_may_read_more_is_always_read_again, COUNT_OF(includers))
{
    prepare();
    client_open();
    ck_assert_uint_eq(runs_for(includers[row], ""), 2);
    ck_assert_uint_eq(runs_for(includers[row], ""), 1);
    scratch_write("header.h", "changed");
    ck_assert_uint_eq(runs_for(includers[row], ""), 2);
}

TEST(damaged_entries_are_made_again)
{
    prepare();
    client_open();
    ck_assert_uint_eq(runs_for("one", ""), 2);
    EXPECT_STATUS(shell("truncate -s -1 cache/gcnsim/opencl/*"), 0);
    ck_assert_uint_eq(runs_for("one", ""), 2);
    EXPECT_STATUS(shell("sed -i s/remark/remurk/ cache/gcnsim/opencl/*"), 0);
    ck_assert_uint_eq(runs_for("one", ""), 1);
}

TEST(builds_need_no_cache_and_leave_no_files)
{
    prepare();
    EXPECT_STATUS(shell("touch cache && mkdir temporary"), 0);
    setenv("TMPDIR", scratch_path("temporary"), 1);
    client_open();
    ck_assert_uint_eq(runs_for("one", ""), 2);
    ck_assert_uint_eq(runs_for("one", ""), 2);
    ck_assert_str_eq(shell("ls -A temporary").out, "");
}

TEST(a_failure_has_clangs_log_even_if_the_program_ignores_its_children)
{
    prepare();
    client_open();
    EXPECT_CL(build("mistake", ""), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_CONTAINS(build_log, ".cl:1:1: error: a mistake");
    signal(SIGCHLD, SIG_IGN);
    EXPECT_CL(build("mistake", ""), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_OK(build("one", ""));
}

TEST(options_reach_clang_as_words)
{
    prepare();
    client_open();
    EXPECT_OK(build("one", " -D A=$(id);`id`\t-I \"two words\" -DB=\"text\" -DC=\"unsigned int\"\n"
                           "-D E=\\\"x\\\" -I@list -cl-mad-enable"));
    EXPECT_CONTAINS(scratch_read("words"),
                    "\n-DA=$(id);`id`\n-Itwo words\n-DB=\"text\"\n"
                    "-DC=unsigned int\n-DE=\"x\"\n-I./@list\n-cl-mad-enable\n");
}

TEST(unknown_options_are_refused_by_name)
{
    const char *const options[] = {"-o", "-Xclang", "@list",         "-fplugin=a.so",   "-Wp,-MD,a",
                                   "-D", "-D@list", "-cl-std=CL9.0", "-create-library", "-I\"open"};
    prepare();
    client_open();
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        EXPECT_CL(build("one", options[i]), CL_INVALID_BUILD_OPTIONS);
        EXPECT_CONTAINS(build_log, options[i]);
    }
    ck_assert_str_eq(scratch_read("runs"), "");
}

static const struct {
    const char *change, *message;
} missing[] = {
    {"rm clang", "was not found; install the package clang-22"},
    {"mv clang clang-15 && ln -s clang-15 clang", "is clang 15; install the package clang-22"},
    {"rm library/opencl.bc", "install the package rocm-device-libs"},
};

TEST_ROWS(a_missing_tool_is_named_in_the_log_and_once_to_the_user, COUNT_OF(missing))
{
    prepare();
    EXPECT_STATUS(shell("%s", missing[row].change), 0);
    client_open();
    EXPECT_CL(build("one", ""), CL_COMPILER_NOT_AVAILABLE);
    EXPECT_CL(build("two", ""), CL_COMPILER_NOT_AVAILABLE);
    EXPECT_CONTAINS(build_log, missing[row].message);
    const char *told = strstr(client_messages(), missing[row].message);
    ck_assert_ptr_nonnull(told);
    EXPECT_LACKS(told + 1, missing[row].message);
}
