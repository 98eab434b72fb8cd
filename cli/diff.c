#include "api/judge/diff.h"
#include "cli/command.h"
#include "cli/diff_signals.h"

static gcnsim_status run(Words *words, const Console *console, Diag *diag)
{
    DiffJob job;
    OptionGroup groups[DIFF_GROUPS];
    Operands operands;
    gcnsim_status status;
    diff_options(&job, console, groups);
    job.judging.verify.subject.interruption = clean_up_on_signals();
    if (command_parse(&diff_command, groups, COUNT_OF(groups), words, &operands, &status, diag))
        status = diff_run(&job, operands, diag);
    diff_job_free(&job);
    return status;
}

const Command diff_command = {
    "diff",
    "FILE.ll|FOLDER...",
    "Run each function in the interpreter and, compiled, in the simulator, and compare",
    "gcnsim diff kernel.ll --against llc-22\n"
    "gcnsim diff test/*.ll --against 'llc-22 -O2 -global-isel' --mcpu gfx803 --save bugs\n"
    "gcnsim diff kernel.ll --against kernel.s --kernel k --buf in=u32:64:0x80000000\n"
    "gcnsim diff test/ --against llc --mcpu gfx900,gfx1100 --baseline known.jsonl --junit out.xml\n"
    "llc -mcpu=gfx900 < kernel.ll | gcnsim diff kernel.ll --against -\n"
    "gcnsim diff before.ll --against after.ll\n",
    run,
};
