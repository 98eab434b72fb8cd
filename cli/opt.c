#include "api/clang/source.h"
#include "api/tools/optimize.h"
#include "cli/command.h"
#include "core/file.h"

static bool optimize_file(const OptimizeJob *job, Words *words, Operands operands, Diag *diag)
{
    const char *path = command_input_for(&opt_command, words, operands, job->output, diag);
    Source *source = path ? source_load_ir(path, &job->request, diag) : NULL;
    Text out = {0};
    bool ok = source && optimize_source(job, source, &out, diag) &&
              file_write(job->output, text_string(&out), out.length, diag);
    text_free(&out);
    source_free(source);
    return ok;
}

static gcnsim_status run_opt(Words *words, const Console *console, Diag *diag)
{
    OptimizeJob job;
    OptionGroup groups[OPTIMIZE_GROUPS];
    Operands operands;
    gcnsim_status status;
    optimize_options(&job, groups);
    if (command_parse(&opt_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        if (job.list)
            optimize_list_passes(console);
        status = job.list || optimize_file(&job, words, operands, diag) ? GCNSIM_OK : GCNSIM_ERROR;
    }
    request_free(&job.request);
    return status;
}

const Command opt_command = {
    .name = "opt",
    .operands = "FILE",
    .summary = "Print LLVM IR after some of gcnsim's passes",
    .examples = "gcnsim opt kernel.ll --passes sroa,instsimplify\n"
                "gcnsim opt kernel.ll --passes amdgpu-codegenprepare --mcpu tonga -o wide.ll\n"
                "gcnsim diff kernel.ll --against wide.ll\n",
    .run = run_opt,
};
