#include "api/tools/show_code.h"
#include "cli/command.h"
#include "core/file.h"
#include "core/limits.h"

static bool disassemble_file(ShowCodeJob *job, const char *path, Diag *diag)
{
    const char *output = job->disassembly.output;
    Text bytes = {0}, out = {0};
    bool ok =
        file_read(path, job->disassembly.hex ? LIMIT_TEXT_FILE_BYTES : LIMIT_OBJECT_FILE_BYTES,
                  &bytes, diag) &&
        show_code(job, file_display_name(path), text_string(&bytes), bytes.length, &out, diag);
    if (ok || string_equal(output, "-"))
        ok &= file_write(output, text_string(&out), out.length, diag);
    text_free(&bytes);
    text_free(&out);
    return ok;
}

static gcnsim_status run_dis(Words *words, const Console *console UNUSED, Diag *diag)
{
    ShowCodeJob job;
    OptionGroup groups[SHOW_CODE_GROUPS];
    Operands operands;
    gcnsim_status status;
    show_code_options(&job, groups);
    if (command_parse(&dis_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path =
            command_input_for(&dis_command, words, operands, job.disassembly.output, diag);
        status = path && disassemble_file(&job, path, diag) ? GCNSIM_OK : GCNSIM_ERROR;
    }
    request_free(&job.request);
    return status;
}

const Command dis_command = {
    .name = "dis",
    .operands = "FILE",
    .summary = "Disassemble a code object, or what clang makes of source code",
    .examples = "gcnsim dis saxpy.hsaco\n"
                "gcnsim dis saxpy.cl --mcpu gfx90a -O3\n"
                "echo 0x01,0x05,0x02,0x7e | gcnsim dis - --hex --mcpu gfx803\n",
    .run = run_dis,
};
