#include "api/tools/compile.h"
#include "cli/command.h"
#include "core/file.h"

static gcnsim_status run_compile(Words *words, const Console *console, Diag *diag)
{
    CompileJob job;
    OptionGroup group = compile_options(&job, &words->arena);
    Operands operands;
    gcnsim_status status;
    if (!command_parse(&compile_command, &group, 1, words, &operands, &status, diag))
        return status;
    const char *path = command_input_for(&compile_command, words, operands, job.output, diag);
    Source *source = path ? source_load(path, diag) : NULL;
    Text out = {0};
    bool ok = source && compile_source(&job, source, &out, console, diag) &&
              file_write(job.output, text_string(&out), out.length, diag);
    text_free(&out);
    source_free(source);
    return ok ? GCNSIM_OK : GCNSIM_ERROR;
}

const Command compile_command = {
    .name = "compile",
    .operands = "FILE.ll",
    .summary = "Compile LLVM IR to GCN assembly or a code object",
    .examples = "gcnsim compile saxpy.ll --mcpu tonga\n"
                "gcnsim compile saxpy.ll -o saxpy.o\n"
                "gcnsim compile saxpy.ll -O0 --print-after select\n",
    .run = run_compile,
};
