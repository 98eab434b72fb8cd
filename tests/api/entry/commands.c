#include "api/gcnsim.h"

#include "tests/support/command.h"
#include "tests/support/test.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define THIRD_OF_THREE "--kernel", "third", "--lanes", "1", "--buf", "out=f32:1", "--arg", "x=3"

static gcnsim_result *result;

static void enter_scratch(void)
{
    Outcome copied =
        shell("cp \"$SOURCE\"/tests/api/entry/*.ll \"$SOURCE\"/docs/examples/squares.* .");
    EXPECT_STATUS(copied, 0);
    ck_assert_int_eq(chdir(scratch_path(".")), 0);
}

/* Makes it the result that the other helpers read. */
static void take(gcnsim_result *next, gcnsim_status wanted)
{
    gcnsim_result_free(result);
    result = next;
    EXPECT(gcnsim_result_status(result) == wanted, "status %d, not %d:\n%.1000s\n%.1000s",
           gcnsim_result_status(result), wanted, gcnsim_result_output(result, NULL),
           gcnsim_result_messages(result));
}

static const char *output(void)
{
    return gcnsim_result_output(result, NULL);
}

static void expect_string(size_t row, const char *field, const char *wanted)
{
    ck_assert_pstr_eq(gcnsim_result_string(result, row, field), wanted);
}

static void expect_number(size_t row, const char *field, double wanted)
{
    ck_assert_double_eq(gcnsim_result_number(result, row, field), wanted);
}

TEST(a_case_runs_and_later_options_change_it)
{
    enter_scratch();
    take(gcnsim_run_file("squares.case", NULL), GCNSIM_OK);
    EXPECT_CONTAINS(output(), "match: out, 8 elements of i32\n");
    ck_assert_uint_eq(gcnsim_result_row_count(result), 1);
    expect_number(0, "instructions", 6);
    take(gcnsim_run_file("squares.case", OPTIONS("--lanes", "6", "--json")), GCNSIM_FINDING);
    expect_string(0, "status", "mismatch");
    expect_string(0, "expectations.0.actual", "25");
    expect_number(0, "expectations.0.writer.lane", 5);
    expect_number(0, "expectations.0.writer.line", 6);
    const char *json = gcnsim_result_json(result, 0);
    ck_assert(strncmp(output(), json, strlen(json)) == 0);
    ck_assert_str_eq(output() + strlen(json), "\n");
}

TEST(a_field_that_is_not_there_is_null_or_nan)
{
    enter_scratch();
    take(gcnsim_run_file("squares.s",
                         OPTIONS("--buf", "a.b=u32:2", "--lanes", "2", "--dump", "a.b")),
         GCNSIM_OK);
    ck_assert_ptr_nonnull(gcnsim_result_string(result, 0, "dumps.a.b"));
    static const char *const absent[] = {"",           ".",     "nothing", "waves.0", "findings.0",
                                         "findings.x", "dumps", "dumps.a", "status."};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        expect_string(0, absent[i], NULL);
        ck_assert(isnan(gcnsim_result_number(result, 0, absent[i])));
    }
    expect_string(0, "waves", NULL);
    expect_string(1, "status", NULL);
    ck_assert_ptr_null(gcnsim_result_json(result, 1));
}

TEST(the_interpreter_holds_a_float_to_its_tolerance)
{
    enter_scratch();
    take(gcnsim_run_file("doubled.ll", OPTIONS(THIRD_OF_THREE, "--interp", "--expect",
                                               "out=f32:1:1.01", "--tolerance", "out=abs:0.02")),
         GCNSIM_OK);
    EXPECT_CONTAINS(output(), "third interpreted");
    take(gcnsim_run_file("doubled.ll", OPTIONS(THIRD_OF_THREE, "--interp", "--expect",
                                               "out=f32:1:1.01", "--tolerance", "out=abs:0.005")),
         GCNSIM_FINDING);
    expect_number(0, "expectations.0.writer.line", 11);
}

TEST(a_board_gives_the_cycles_that_the_command_does)
{
    enter_scratch();
    take(gcnsim_run_file("squares.case", OPTIONS("--device", "mi50")), GCNSIM_OK);
    Outcome command = shell("gcnsim run @squares.case --device mi50 --json");
    const char *cycles = strstr(command.out, "\"cycles\": ");
    ck_assert_ptr_nonnull(cycles);
    ck_assert_double_gt(gcnsim_result_number(result, 0, "cycles"), 0);
    expect_number(0, "cycles", strtod(cycles + strlen("\"cycles\": "), NULL));
}

TEST(a_trace_and_a_fault_are_kept_in_the_result)
{
    enter_scratch();
    take(gcnsim_run_file("squares.s", OPTIONS("--buf", "0=u32:2", "--trace")), GCNSIM_FAULT);
    EXPECT_CONTAINS(output(), "v_mul_u32_u24");
    EXPECT_CONTAINS(gcnsim_result_messages(result), "squares.s:6");
    expect_string(0, "findings.0.kind", "address");
}

TEST(bad_input_is_an_error_with_its_cause)
{
    enter_scratch();
    scratch_write("empty.case", "--lanes 3\n");
    static const char *const refused[][4] = {
        {"missing.s", NULL, NULL, "missing.s: error: cannot open"},
        {NULL, NULL, NULL, "no input file"},
        {"empty.case", NULL, NULL, "names no program"},
        {"squares.s", "--lane-count", NULL, "unknown option '--lane-count'"},
        {"squares.s", "--lanes", NULL, "--lanes needs a value"},
        {"squares.s", "--help", NULL, "no --help"},
        {"squares.s", "--profile=-", NULL, "--profile needs a file"},
        {"squares.s", "doubled.ll", NULL, "takes one file"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        take(gcnsim_run_file(refused[i][0], &refused[i][1]), GCNSIM_ERROR);
        EXPECT_CONTAINS(gcnsim_result_messages(result), refused[i][3]);
        ck_assert_uint_eq(gcnsim_result_row_count(result), 0);
    }
    take(gcnsim_compile("k.ll", "", 0, OPTIONS("-o", "k.s")), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_result_messages(result), "no -o");
    take(gcnsim_assemble("k.s", "s_nope", strlen("s_nope"), NULL), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_result_messages(result), "k.s:1:1: error:");
}

TEST(the_callers_locale_rounding_mode_and_getopt_are_left_alone)
{
    enter_scratch();
    Outcome made = shell("localedef -i de_DE -f ISO-8859-1 ./de_DE");
    EXPECT_STATUS(made, 0);
    setenv("LOCPATH", scratch_path("."), true);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE"));
    fesetround(FE_UPWARD);
    optind = 7;
    take(gcnsim_run_file("doubled.ll",
                         OPTIONS(THIRD_OF_THREE, "--arg", "x=1.5", "--expect", "out=f32:1:0.7")),
         GCNSIM_FINDING);
    expect_string(0, "expectations.0.actual", "0.5");
    expect_string(0, "expectations.0.expected", "0.7");
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_int_eq(optind, 7);
}

TEST(diff_gives_each_verdict_with_its_fields)
{
    enter_scratch();
    take(gcnsim_diff("doubled.ll", OPTIONS("--against", "doubled_wrongly.ll", "--trials", "2")),
         GCNSIM_FINDING);
    ck_assert_uint_eq(gcnsim_result_row_count(result), 2);
    expect_string(0, "function", "twice");
    expect_string(0, "verdict", "mismatch");
    expect_string(0, "mismatch.where", "out[0]");
    expect_string(1, "verdict", "match");
    expect_number(1, "trials", 2);
    EXPECT_CONTAINS(output(), "2 functions: 1 match, 1 mismatch\n");
    take(gcnsim_diff("doubled.ll", OPTIONS("--trials", "2")), GCNSIM_OK);
}

TEST(fuzz_gives_a_verdict_for_each_kernel)
{
    enter_scratch();
    take(gcnsim_fuzz(OPTIONS("--count", "2", "--trials", "1", "--mcpu", "gfx803")), GCNSIM_OK);
    ck_assert_uint_eq(gcnsim_result_row_count(result), 2);
    expect_string(1, "verdict", "match");
    expect_string(1, "mcpu", "gfx803");
}

TEST(ir_goes_through_every_tool_to_a_code_object_that_runs)
{
    enter_scratch();
    const char *ir = scratch_read("doubled.ll");
    size_t size;
    take(gcnsim_optimize("doubled.ll", ir, strlen(ir), OPTIONS("--passes", "instsimplify")),
         GCNSIM_OK);
    EXPECT_CONTAINS(output(), "store i32 %sum");
    take(gcnsim_compile(NULL, output(), strlen(output()), OPTIONS("--mcpu", "tonga")), GCNSIM_OK);
    take(gcnsim_assemble(NULL, output(), strlen(output()), NULL), GCNSIM_OK);
    const char *object = gcnsim_result_output(result, &size);
    scratch_write_bytes("doubled.o", object, size);
    take(gcnsim_disassemble(NULL, object, size, NULL), GCNSIM_OK);
    EXPECT_CONTAINS(output(), "flat_store_dword");
    take(gcnsim_run_file("doubled.o", OPTIONS("--kernel", "twice", "--buf", "0=i32:1", "--arg",
                                              "1=21", "--expect", "0=i32:1:42")),
         GCNSIM_OK);
}

TEST(single_instructions_are_encoded_and_decoded)
{
    const char *line = "s_movk_i32 s0, N", *hex = "0x00 0x00 0x81 0xbf";
    take(gcnsim_assemble(NULL, line, strlen(line), OPTIONS("--show-encoding", "--defsym", "N=5")),
         GCNSIM_OK);
    EXPECT_CONTAINS(output(), "[0x05,0x00,0x00,0xb0]");
    take(gcnsim_disassemble(NULL, hex, strlen(hex), OPTIONS("--hex")), GCNSIM_OK);
    ck_assert_str_eq(output(), "s_endpgm\n");
}

TEST(a_debugger_answers_line_by_line)
{
    enter_scratch();
    gcnsim_debugger *debugger;
    take(gcnsim_debug("missing.s", NULL, &debugger), GCNSIM_ERROR);
    ck_assert_ptr_null(debugger);
    take(gcnsim_debug("squares.case", OPTIONS("--lanes", "6"), &debugger), GCNSIM_OK);
    EXPECT_CONTAINS(output(), "s_load_dwordx2");
    take(gcnsim_debug_command(debugger, "step 2"), GCNSIM_OK);
    take(gcnsim_debug_command(debugger, "print/d v1[4]"), GCNSIM_OK);
    ck_assert_str_eq(output(), "v1[4] = 16\n");
    take(gcnsim_debug_command(debugger, "jump"), GCNSIM_ERROR);
    EXPECT_CONTAINS(gcnsim_result_messages(result), "unknown command 'jump'");
    take(gcnsim_debug_command(debugger, "continue"), GCNSIM_FINDING);
    EXPECT_CONTAINS(output(), "out[5]: expected -1");
    take(gcnsim_debug_command(debugger, "quit"), GCNSIM_FINDING);
    take(gcnsim_debug_command(debugger, "step"), GCNSIM_ERROR);
    gcnsim_debugger_free(debugger);
}

TEST(the_interpreter_goes_back_after_its_data_file_has_gone)
{
    enter_scratch();
    gcnsim_debugger *debugger;
    scratch_write_bytes("first.bin", &(uint32_t){7}, sizeof(uint32_t));
    take(gcnsim_debug(
             "doubled.ll",
             OPTIONS("--interp", "--kernel", "twice", "--buf", "out=@first.bin", "--arg", "n=21"),
             &debugger),
         GCNSIM_OK);
    ck_assert_int_eq(unlink("first.bin"), 0);
    take(gcnsim_debug_command(debugger, "continue"), GCNSIM_OK);
    take(gcnsim_debug_command(debugger, "print/d out[0]"), GCNSIM_OK);
    ck_assert_str_eq(output(), "out[0] = 42\n");
    take(gcnsim_debug_command(debugger, "goto 0"), GCNSIM_OK);
    take(gcnsim_debug_command(debugger, "print/d out[0]"), GCNSIM_OK);
    ck_assert_str_eq(output(), "out[0] = 7\n");
    gcnsim_debugger_free(debugger);
}
