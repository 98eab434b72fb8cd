#include "api/tools/optimize.h"
#include "cli/command.h"
#include "core/file.h"

static gcnsim_status run_opt(Words *words, const Console *console, Diag *diag)
{
    OptimizeJob job;
    OptionGroup group = optimize_options(&job, &words->arena);
    Operands operands;
    gcnsim_status status;
    if (!command_parse(&opt_command, &group, 1, words, &operands, &status, diag))
        return status;
    if (job.list) {
        optimize_list_passes(console);
        return GCNSIM_OK;
    }
    const char *path = command_input_for(&opt_command, words, operands, job.output, diag);
    Source *source = path ? source_load(path, diag) : NULL;
    Text out = {0};
    bool ok = source && optimize_source(&job, source, &out, diag) &&
              file_write(job.output, text_string(&out), out.length, diag);
    text_free(&out);
    source_free(source);
    return ok ? GCNSIM_OK : GCNSIM_ERROR;
}

const Command opt_command = {
    .name = "opt",
    .operands = "FILE.ll",
    .summary = "Print LLVM IR after some of gcnsim's passes",
    .examples = "gcnsim opt kernel.ll --passes sroa,instsimplify\n"
                "gcnsim opt kernel.ll --passes amdgpu-codegenprepare --mcpu tonga -o wide.ll\n"
                "gcnsim diff kernel.ll --against wide.ll\n",
    .run = run_opt,
};
