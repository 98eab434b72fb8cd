#include "api/judge/fuzz.h"
#include "cli/command.h"
#include "cli/diff_signals.h"

static gcnsim_status fuzz(Words *words, const Console *console, Diag *diag)
{
    FuzzJob job;
    OptionGroup groups[FUZZ_GROUPS];
    Operands operands;
    gcnsim_status status;
    fuzz_options(&job, console, groups);
    job.judging.verify.subject.interruption = clean_up_on_signals();
    if (command_parse(&fuzz_command, groups, COUNT_OF(groups), words, &operands, &status, diag))
        status = fuzz_run(&job, operands, diag);
    fuzz_job_free(&job);
    return status;
}

const Command fuzz_command = {
    .name = "fuzz",
    .operands = "",
    .summary = "Judge a compiler on random, well-defined kernels, and shrink each mismatch",
    .examples = "gcnsim fuzz --against llc --seconds 600\n"
                "gcnsim fuzz --against 'llc -global-isel' --mcpu gfx803 --count 5000 --save found\n"
                "gcnsim fuzz --seed 7 --first 1234 --count 1 --print\n",
    .run = fuzz,
};
