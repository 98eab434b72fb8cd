#include "api/tools/assemble.h"
#include "cli/command.h"
#include "core/file.h"
#include "core/limits.h"

static bool assemble_file(const AssembleJob *job, const char *path, const Console *console,
                          Diag *diag)
{
    const char *name = file_display_name(path);
    Text input = {0}, encodings = {0}, bytes = {0};
    bool ok = file_read(path, LIMIT_TEXT_FILE_BYTES, &input, diag) &&
              assemble_input(job, name, text_string(&input), input.length, &encodings,
                             job->output ? &bytes : NULL, diag);
    console_take_text(console, CHANNEL_OUTPUT, &encodings);
    if (ok && job->output)
        ok = file_write(job->output, bytes.data, bytes.length, diag);
    else if (ok && !job->show_encoding)
        diag_note(diag, NO_LOC, "%s has no errors; write its code object with -o FILE.o", name);
    text_free(&bytes);
    text_free(&input);
    return ok;
}

static gcnsim_status run_as(Words *words, const Console *console, Diag *diag)
{
    AssembleJob job;
    OptionGroup groups[ASSEMBLE_GROUPS];
    Operands operands;
    gcnsim_status status;
    assemble_options(&job, groups);
    if (command_parse(&as_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path = command_input_for(&as_command, words, operands, job.output, diag);
        status = path && assemble_file(&job, path, console, diag) ? GCNSIM_OK : GCNSIM_ERROR;
    }
    assemble_job_free(&job);
    return status;
}

const Command as_command = {
    .name = "as",
    .operands = "FILE",
    .summary = "Make a code object of assembly, or have clang make one of source code",
    .examples = "gcnsim as saxpy.s -o saxpy.o\n"
                "gcnsim as gemm.s -I include --defsym TILE=16 -o gemm.o\n"
                "gcnsim as blur.hip --mcpu gfx1100 -o blur.o\n"
                "echo 'v_add_f32 v0, s1, v2' | gcnsim as - --mcpu tonga --show-encoding\n",
    .run = run_as,
};
