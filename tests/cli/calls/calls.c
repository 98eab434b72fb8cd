/* `run` and `interp` on plain functions. */
#include "tests/support/command.h"
#include "tests/support/fixture.h"

#include <string.h>

#define FUNCTIONS "$SOURCE/tests/cli/calls/functions.ll"

static const char *const engines[] = {"interp", "run --mcpu gfx600", "run --mcpu gfx942 --check",
                                      "run --mcpu gfx1200 --check"};

static const char *const calls[][2] = {
    {"square --arg x=-5", "returned 25\n"},
    {"square --arg x=1,2,-7", "[0..2] 1, 4, 49\n"},
    {"square --arg x=lane --grid 3,2 --group 2,1", "[0..5] 0, 1, 4, 9, 16, 25\n"},
    {"mixed --arg a=-3 --arg b=0.5 --arg c=10000000000 --arg d=0.25", "returned 9999999997.75\n"},
    {"differ --arg a=true,false --arg b=1", "[0..1] 0, 1\n"},
    {"scale --arg v=1,2,3 --arg by=2", "returned {2, 4, 6}\n"},
    {"swap --arg p='{-1, 2.5}'", "returned {2.5, -1}\n"},
    {"bump --buf p=i32:4:iota --arg i=2", " (p + 8)\np: 1 element written, of i32\n  [2] 3\n"},
    {"spaces --buf flat=i32:1:1 --buf local=i32:1:2 --buf private=i32:2:7 --lanes 2 --mcpu gfx803",
     "returned 7\nprivate: 2 elements written, of i32\n  [0..1] 3, 7\n"},
    {"in_memory --arg p=1,2.5,3,4.5", "[0] {9, 2.5}\n  [1] {9, 4.5}\n"},
    {"own_id", "[0..63] 0, 1 .. 63\n"},
    {"count --buf p=i32:1", "p: 1 element written, of i32\n  [0] 128\n"},
    {"through --arg 'span=&data,3' --buf data=i32:4:iota", "returned 3\n"},
    {"weight --variable weights=f32:2:1,3", "returned 3\n"},
    {"takes_struct --arg p=1,2 --lanes 1", "[0] 2\n"},
};

TEST_ROWS(a_function_shows_what_it_returned, COUNT_OF(calls))
{
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        Outcome run = shell("gcnsim %s " FUNCTIONS " --kernel %s", engines[i], calls[row][0]);
        EXPECT_STATUS(run, 0);
        EXPECT_CONTAINS(run.out, calls[row][1]);
    }
}

TEST(a_result_is_compared_dumped_and_given_as_json)
{
    const char *square = "gcnsim run " FUNCTIONS " --kernel square --arg x=3,-3,4";
    EXPECT_STATUS(shell("%s --expect return=9,9,16", square), 0);
    EXPECT_STATUS(shell("%s --dump return=r.npy && %s --expect return=@r.npy", square, square), 0);
    Outcome run = shell("%s --expect return=9", square);
    EXPECT_STATUS(run, 1);
    EXPECT_CONTAINS(run.out, "return[2]: expected 9, actual 16");
    EXPECT_CONTAINS(shell("%s --json", square).out,
                    "\"return\": {\"type\": \"i32\", \"values\": [\"9\", \"9\", \"16\"]}");
}

TEST(the_interpreter_says_that_a_result_is_poison)
{
    const char *square = "gcnsim interp " FUNCTIONS " --kernel square --arg x";
    EXPECT_CONTAINS(shell("%s=46341", square).out, "the IR allows other results");
    ck_assert(!strstr(shell("%s=46340", square).out, "the IR allows"));
}

static const char *const refusals[][2] = {
    {"square --arg y=1", "its arguments are 0 (x)\n"},
    {"square --buf 1=i32:1", "has no argument '1'"},
    {"square --arg x=1,2 --lanes 3", "for each of 3 work-items"},
    {"square --returns f32", "--returns is for a function in machine code"},
    {"square --arg x=1,2 --expect return=1,2,3", "gives 3 elements"},
    {"differ --arg a=2", "not a value of type i1"},
    {"scale --arg v=1,2", "is 3 x f32, so it takes 3 values, not 2"},
    {"scale --arg by=1,2", "is inreg"},
    {"swap --arg p=lane", "one number"},
    {"spaces --lanes 64", "at most 32 work-items"},
    {"through --arg 'span=&none,0'", "there is no buffer 'none'"},
    {"weight --variable weights=f32:3", "holds 8 bytes, but is given 12"},
    {"takes_struct --expect return=1", "'return' is not a buffer"},
};

TEST_ROWS(a_call_that_cannot_be_made_is_refused, COUNT_OF(refusals))
{
    Outcome run = shell("gcnsim run " FUNCTIONS " --kernel %s", refusals[row][0]);
    EXPECT_STATUS(run, 2);
    EXPECT_CONTAINS(run.err, refusals[row][1]);
}

static const struct {
    const char *options;
    int status;
    const char *shown;
} machine_calls[] = {
    {"mix --arg a=-1 --buf p=f64:2:0,0.5 --arg b=2 --returns f64 --check", 0, "returned 1.5\n"},
    {"square --arg x=3,-0.5", 0, "returned {9, 0.25}\n"},
    {"first --arg p=u32:7,8", 0, "returned 7\n  this is v0 read as an i32"},
    {"plus_id --arg x=10 --lanes 3 --returns i32 --expect return=10,11,12", 0, "match: return"},
    {"plus_id --arg x=lane --returns i32", 0, "[0..63] 0, 2 .. 126\n"},
    {"plus_id --arg x=1 --set v0=5 --lanes 1 --expect return=1", 1, "expected 1, actual 5"},
    {"first --arg p=7", 2, "is a 'Pair'"},
    {"first --arg p=u32:7,8 --arg q=1", 2, "takes 1 argument"},
    {"plus_id --arg 1=1", 2, "argument 0 of plus_id is not given"},
    {"plus_id --arg x=1 --lanes 65", 2, "at most 64 work-items"},
    {"plus_id --returns int", 2, "--returns takes TYPE"},
};

TEST_ROWS(machine_code_is_called_by_llvms_convention, COUNT_OF(machine_calls))
{
    Outcome run = shell("gcnsim run $SOURCE/tests/cli/calls/functions.s --kernel %s 2>&1",
                        machine_calls[row].options);
    EXPECT_STATUS(run, machine_calls[row].status);
    EXPECT_CONTAINS(run.out, machine_calls[row].shown);
}
