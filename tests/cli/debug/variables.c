#include "tests/cli/debug/script.h"

#include <stdio.h>

#define LAUNCH " --mcpu gfx1100 --grid 4 --buf out=i32:4"
#define COPY "cp \"$SOURCE\"/tests/cli/debug/pairs.* .;"

enum { ASSEMBLY = 1, OBJECT = 2, IR = 4, CODE = ASSEMBLY | OBJECT, ALL = CODE | IR };

static Outcome run_form(unsigned form, const char *commands)
{
    return debug_script(form == OBJECT ? COPY "gcnsim as pairs.s --mcpu gfx1100 -o pairs.o;" : COPY,
                        form == ASSEMBLY ? "pairs.s" LAUNCH
                        : form == OBJECT ? "pairs.o" LAUNCH
                                         : "pairs.ll --interp" LAUNCH,
                        commands);
}

static const struct {
    unsigned forms;
    const char *commands, *output;
} scripts[] = {
    {ALL, "b pairs.cl:10;r;info locals",
     "tile = {[0..31] 0}\nid = [0..3] 0, 1 .. 3\nmark = 0\nhalf = [0..3] 0, -1, -1, -2\n"
     "wide = [0..3] 0, 1 .. 3\npair = {\n  x = [0..3] 0, 1 .. 3\n  low = 5\n  list = {1, 2}\n}\n"},
    {ALL, "b Pair::twice;r;p v[2]", "in twice;v[2] = 2"},
    {ALL, "b pairs.cl:9;r;p pair;p pair.x + 1", "pair = <not set>;pair.x + 1 = <not set>"},
    {CODE, "p wide;p half;s 2;p half[3]", "wide = <optimised out>;half = <optimised out>;= -2"},
    {ALL,
     "b pairs.cl:11;r;p id;p pair[2];p pair.list[id >> 1];p/x half;lane 3;p pair;lane all;p id",
     "id = [1] 1  [3] 3\n;= {x = 2, low = 5, list = {1, 2}};= [1] 1  [3] 2;[3] 0xfffffffe;{x = 3,;"
     "id = [1] 1  [3] 3"},
    {CODE, "b pairs.cl:11;r;p id[2]", "id[2] = <inactive>"},
    /* The location list says 7 for every lane. */
    {CODE, "b pairs.cl:13;r;p mark", "[0] <optimised out>  [1] 7  [2] <optimised out>  [3] 7"},
    {IR, "b pairs.cl:13;r;p mark", "mark = [0..3] 0, 7, 0, 7"},
    {CODE, "b pairs.cl:16;r;rnl 3;p mark[1];p mark[2]", "= 7;= <optimised out>"},
    {ASSEMBLY, "b pairs.cl:13 if mark == 1;r", "Breakpoint 1, wave 0;condition is optimised out"},
    {ALL, "b twice if v == 6;r;p v;s;bt;up;p id;p pair.x[3]",
     "v = [0..3] 0, 2 .. 6;#0  in twice;#1  in k;pairs.cl:13;id = [0..3] 0, 1 .. 3;= 6"},
    {CODE, "b twice;r;d;finish;s;until pairs.cl:13;s 4;p v;s;p v[1]", "v = <not set>;v[1] = 2"},
    {ALL, "b next;r;bt;info args;info locals;up;p id[1];finish",
     "#0  in next;(inlined);#1  in k;pairs.cl:15;w = [0..3] 0, 1 .. 3;gone = <optimised out>;= "
     "1;ended"},
    {ALL, "b next;r;finish;bt", "pairs.cl:5\t;pairs.cl:15\t;#0  in k"},
    {ALL, "r;p tile[1]@3;p *(tile + 2);p &tile[3] - tile;x/2d tile", "= {2, 3, 4};= 3;= 3;1\t2"},
    {ALL, "b pairs.cl:16;r;s 2;p out[id];p *out@2;p (&pair)->low;p threadIdx.x * blockDim.x",
     "out[id] = [0..3] 0, 4 .. 12;= {0, 4};= 5;= [0..3] 0, 4 .. 12"},
    {CODE, "info args;p out[0]",
     "out = <optimised out>\n  at the launch = 0x;as the launch passed it"},
    {ALL, "b pairs.cl:10;r;watch pair.x;c;c;rc;rc",
     "pair.x in 3 lanes (0xe)\nOld value = [1..3] 1, 2, 3\nNew value = [1..3] 2, 4, 6;"
     "New value = [1..3] 4, 8, 12;New value = [1..3] 4, 8, 12;Old value = [1..3] 1, 2, 3"},
    {ALL, "b pairs.cl:9;r;lane 2;watch pair;c;c",
     "Old value = <not set>\nNew value = {x = 2,;New value = {x = 4,"},
    {ALL, "b pairs.cl:10;r;watch id;watch tile[2];watch out[1];c;c;c",
     "tile[2]\nOld value = 0\nNew value = 3;out[1]\nOld value = 0\nNew value = 4;ended"},
    {ASSEMBLY, "b pairs.cl:9;r;watch out;c", "on stores to out;global_store"},
    {CODE, "b pairs.cl:11;r;set pair.x = id + 10;why pair.x[1];c;p out", "with 'set';0, 44, 8, 52"},
    {ALL, "b pairs.cl:13;r;d;nl;nl;sl;sl;sl;nl;nl",
     "pairs.cl:13\t;pairs.cl:14\t;pairs.cl:13\t;pairs.cl:3\t;pairs.cl:13\t;pairs.cl:14\t;"
     "pairs.cl:15\t;pairs.cl:16\t"},
    {ALL, "b pairs.cl:14;r;d;until;p pair.x[1]", "pairs.cl:15\t;= 4"},
    {ALL, "b twice;r;d;until pairs.cl:16;p pair.x[1];until pairs.cl:16",
     "pairs.cl:13\t;= 1;pairs.cl:16\t"},
    {ALL, "b pairs.cl:16;r;rnl;rnl;rnl;p pair.x[1];rnl 2;p pair.x[1]",
     "pairs.cl:15\t;pairs.cl:14\t;pairs.cl:13\t;= 2;= 1"},
    {ALL, "b pairs.cl:14;r;rsl 2;bt", "#0  in twice"},
    {CODE, "b pairs.cl:14;r;reverse-next 2;bt", "s_call_b64;#0  in k"},
    {IR, "b pairs.cl:14;r;reverse-next 2;list pairs.cl:3;rn 99",
     "%y = call;return 2 * v;no further back"},
};

TEST_ROWS(a_script_shows_the_source, COUNT_OF(scripts))
{
    for (unsigned form = 1; form <= ALL; form *= 2) {
        if (!(scripts[row].forms & form))
            continue;
        Outcome outcome = run_form(form, scripts[row].commands);
        EXPECT_STATUS(outcome, 0);
        expect_pieces(scripts[row].commands, outcome.out, scripts[row].output);
    }
}

static const struct {
    const char *command, *message;
} slips[] = {
    {"p pair.lo", "did you mean 'low'?"},
    {"p par", "did you mean 'pair'?"},
    {"p pair.list[2]", "there is no element 2; the array has 2"},
    {"p id[32]", "there is no lane 32"},
    {"p &id", "has no address"},
    {"p *id", "this is no pointer"},
    {"p pair + 1", "a struct"},
    {"p out[4]", "past the end of buffer out"},
    {"set id = 1", "compile with -O0"},
    {"b twice if id", "nothing here is named 'id'"},
};

TEST_ROWS(a_slip_with_a_variable_is_explained, COUNT_OF(slips))
{
    char commands[100];
    snprintf(commands, sizeof commands, "b pairs.cl:10;r;%s", slips[row].command);
    Outcome outcome = run_form(ASSEMBLY, commands);
    EXPECT_STATUS(outcome, 2);
    EXPECT_CONTAINS(outcome.err, slips[row].message);
}
