#include "api/tools/compile.h"
#include "api/clang/source.h"
#include "cli/command.h"
#include "core/file.h"

static bool compile_file(const CompileJob *job, const char *path, const Console *console,
                         Diag *diag)
{
    Source *source = source_load_ir(path, &job->request, diag);
    Text out = {0};
    bool ok = source && compile_source(job, source, &out, console, diag) &&
              file_write(job->output, text_string(&out), out.length, diag);
    text_free(&out);
    source_free(source);
    return ok;
}

static gcnsim_status run_compile(Words *words, const Console *console, Diag *diag)
{
    CompileJob job;
    OptionGroup groups[COMPILE_GROUPS];
    Operands operands;
    gcnsim_status status;
    compile_options(&job, groups);
    if (command_parse(&compile_command, groups, COUNT_OF(groups), words, &operands, &status,
                      diag)) {
        const char *path = command_input_for(&compile_command, words, operands, job.output, diag);
        status = path && compile_file(&job, path, console, diag) ? GCNSIM_OK : GCNSIM_ERROR;
    }
    request_free(&job.request);
    return status;
}

const Command compile_command = {
    .name = "compile",
    .operands = "FILE",
    .summary = "Compile LLVM IR to GCN assembly or a code object",
    .examples = "gcnsim compile saxpy.ll --mcpu tonga\n"
                "gcnsim compile saxpy.ll -o saxpy.o\n"
                "gcnsim compile saxpy.ll -O0 --print-after select\n",
    .run = run_compile,
};
