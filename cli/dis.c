#include "api/tools/disassemble.h"
#include "cli/command.h"
#include "core/file.h"
#include "core/limits.h"

static bool disassemble_file(const DisassembleJob *job, const char *path, Text *out, Diag *diag)
{
    if (job->hex) {
        Source *source = source_load(path, diag);
        bool ok = source && disassemble_hex(job, source, out, diag);
        source_free(source);
        return ok;
    }
    Text bytes = {0};
    bool ok = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, diag) &&
              disassemble_object(job, file_display_name(path), bytes.data, bytes.length, out, diag);
    text_free(&bytes);
    return ok;
}

static gcnsim_status run_dis(Words *words, const Console *console UNUSED, Diag *diag)
{
    DisassembleJob job;
    OptionGroup group = disassemble_options(&job, &words->arena);
    Operands operands;
    gcnsim_status status;
    if (!command_parse(&dis_command, &group, 1, words, &operands, &status, diag))
        return status;
    const char *path = command_input_for(&dis_command, words, operands, job.output, diag);
    if (!path)
        return GCNSIM_ERROR;
    Text out = {0};
    bool ok = disassemble_file(&job, path, &out, diag);
    if (ok || string_equal(job.output, "-"))
        ok &= file_write(job.output, text_string(&out), out.length, diag);
    text_free(&out);
    return ok ? GCNSIM_OK : GCNSIM_ERROR;
}

const Command dis_command = {
    .name = "dis",
    .operands = "FILE",
    .summary = "Disassemble a code object",
    .examples = "gcnsim dis saxpy.hsaco\n"
                "echo 0x01,0x05,0x02,0x7e | gcnsim dis - --hex --mcpu gfx803\n",
    .run = run_dis,
};
