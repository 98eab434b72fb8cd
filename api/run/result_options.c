#include "api/run/result_options.h"

#include "api/call/call.h"
#include "sim/check/check.h"

#include <string.h>

enum { DUMP, EXPECT, TOLERANCE, CHECK, TRACE, APPROXIMATE, JSON, INTERPRET };

static const Option table[] = {
    {DUMP, "dump", 0, "KEY[=FILE]",
     "print a buffer, a global or a register of the first wave, or write it: .npy, .bin, else a "
     "text dump"},
    {EXPECT, "expect", 0, "KEY=DATA",
     "compare it, and name the instruction and lane that wrote a wrong value. A function's result "
     "also takes plain values, as in return=25"},
    {TOLERANCE, "tolerance", 0, "KEY=BOUND[,...]",
     "floats match within any of ulp:N, abs:X, rel:X (default: exactly)"},
    {CHECK, "check", 0, "[=KIND,...]",
     "run checkers, such as waitcnt,race,resources (default: all)"},
    {TRACE, "trace", 0, "[=FILE]", "list each instruction, with EXEC and what it wrote"},
    {APPROXIMATE, "approximate", 0, NULL,
     "list the instructions run whose last bits may differ from the chip's"},
    {JSON, "json", 0, NULL, "print one JSON object and nothing else"},
    {INTERPRET, "interp", 0, NULL, "run IR in the reference interpreter"},
};

static bool add_dump(ResultOptions *options, const Word *value, Diag *diag)
{
    DumpRequest dump = {.key = value->text, .loc = value->loc};
    if (strchr(value->text, '=')) {
        Word file;
        if (!option_split(&options->arena, value, "--dump KEY or --dump KEY=FILE", &dump.key, &file,
                          diag))
            return false;
        file.text += file.text[0] == '@' && file.text[1];
        dump.path = string_equal(file.text, "-") ? NULL : word_path(&options->arena, &file);
    }
    VEC_PUSH_IN(&options->arena, &options->dumps, dump);
    return true;
}

static bool add_expectation(ResultOptions *options, const Word *value, Diag *diag)
{
    Expectation expectation = {.loc = value->loc};
    Word data;
    if (!option_split(&options->arena, value, "--expect KEY=DATA, as in --expect 0=@out.npy",
                      &expectation.key, &data, diag))
        return false;
    if (string_equal(expectation.key, RESULT_KEY) && !strpbrk(data.text, ":@"))
        expectation.values = data.text;
    else if (!data_parse(&options->arena, data.text, data.loc, &expectation.data, diag))
        return false;
    VEC_PUSH_IN(&options->arena, &options->expectations, expectation);
    return true;
}

static bool add_tolerance(ResultOptions *options, const Word *value, Diag *diag)
{
    ToleranceRequest request = {.loc = value->loc};
    Word bounds;
    if (!option_split(&options->arena, value, "--tolerance KEY=BOUND, as in --tolerance 0=ulp:2",
                      &request.key, &bounds, diag) ||
        !tolerance_parse(bounds.text, bounds.loc, &request.tolerance, diag))
        return false;
    VEC_PUSH_IN(&options->arena, &options->tolerances, request);
    return true;
}

static bool apply(void *state, int id, const Word *value, Diag *diag)
{
    ResultOptions *options = state;
    switch (id) {
    case DUMP: return add_dump(options, value, diag);
    case EXPECT: return add_expectation(options, value, diag);
    case TOLERANCE: return add_tolerance(options, value, diag);
    case CHECK: return check_parse_kinds(value->text, value->loc, &options->checks, diag);
    case TRACE:
        options->trace_path = value->text && *value->text ? word_path(&options->arena, value) : "-";
        return true;
    case APPROXIMATE: options->lists_approximations = true; return true;
    case JSON: options->json = true; return true;
    default: options->interpret = true; return true;
    }
}

OptionGroup result_options(ResultOptions *options)
{
    *options = (ResultOptions){0};
    return (OptionGroup){"Results", table, COUNT_OF(table), apply, options};
}

bool result_options_suit(const ResultOptions *options, Diag *diag)
{
    const char *examiner = options->checks                 ? "--check"
                           : options->timing.enabled       ? "--timing"
                           : options->lists_approximations ? "--approximate"
                                                           : NULL;
    return !options->interpret || !examiner ||
           diag_error(diag, NO_LOC, "%s examines machine code, and the interpreter runs none",
                      examiner);
}
