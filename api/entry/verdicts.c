/* The commands that judge a compiler. */
#include "api/entry/result.h"
#include "api/judge/diff.h"
#include "api/judge/fuzz.h"

gcnsim_result *gcnsim_diff(const char *path, const char *const *options)
{
    CommandCall call = call_begin("diff");
    Words words = {0};
    DiffJob job;
    OptionGroup groups[DIFF_GROUPS];
    Operands operands;
    diff_options(&job, &call.console, groups);
    job.judging.rows = call.result->rows;
    bool ok = call_parse(&call, groups, COUNT_OF(groups), options, &words, &operands) &&
              call_add_file(&call, path, &words, &operands);
    gcnsim_status status = ok ? diff_run(&job, operands, &call.diag) : GCNSIM_ERROR;
    diff_job_free(&job);
    words_free(&words);
    return call_end(&call, status);
}

gcnsim_result *gcnsim_fuzz(const char *const *options)
{
    CommandCall call = call_begin("fuzz");
    Words words = {0};
    FuzzJob job;
    OptionGroup groups[FUZZ_GROUPS];
    Operands operands;
    fuzz_options(&job, &call.console, groups);
    job.judging.rows = call.result->rows;
    bool ok = call_parse(&call, groups, COUNT_OF(groups), options, &words, &operands);
    gcnsim_status status = ok ? fuzz_run(&job, operands, &call.diag) : GCNSIM_ERROR;
    fuzz_job_free(&job);
    words_free(&words);
    return call_end(&call, status);
}
