#include "cli/options.h"
#include "core/file.h"
#include "core/limits.h"
#include "isa/asm/disassemble.h"
#include "isa/inst.h"
#include "isa/object/elf.h"

#include <ctype.h>
#include <string.h>

enum { OPTION_OUTPUT, OPTION_MCPU, OPTION_HEX };

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write the assembly here (default: standard output)"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    {OPTION_HEX, "hex", 0, NULL, "Read the bytes of one instruction from each line of text"},
};

typedef struct {
    Arena *arena;
    const char *output;
    Target named;
    const Target *target;
    bool hex;
} Job;

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    Job *job = state;
    switch (id) {
    case OPTION_OUTPUT: job->output = word_path(job->arena, value); return true;
    case OPTION_MCPU:
        job->target = &job->named;
        return target_parse(value->text, &job->named, value->loc, diag);
    default: job->hex = true; return true;
    }
}

/* Bytes such as "0x01,0x05" or "[01 05]", up to the line's end or a comment. */
static bool read_hex_line(const Source *source, const char *at, Text *bytes, Diag *diag)
{
    while (at += strspn(at, " \t,[]"), *at && !strchr("\n#;/", *at)) {
        char *end;
        unsigned long byte = strtoul(at, &end, 16);
        if (!isxdigit((unsigned char)*at) || byte > UINT8_MAX || isalnum((unsigned char)*end))
            return diag_error(diag, (Loc){source, (uint32_t)(at - source->text)},
                              "expected a byte such as 0x7e");
        text_add_le(bytes, 1, byte);
        at = end;
    }
    return true;
}

static bool disassemble_hex(const char *path, const Target *target, Text *out, Diag *diag)
{
    Source *source = source_load(path, diag);
    if (!source)
        return false;
    bool ok = true;
    Text bytes = {0};
    for (uint32_t line = 0; line < source->line_count; line++) {
        text_truncate(&bytes, 0);
        bool read = read_hex_line(source, source->text + source->line_starts[line], &bytes, diag);
        ok &= read;
        if (read && !bytes.length)
            continue;
        Inst inst;
        if (read && isa_decode(target, (const uint8_t *)bytes.data, bytes.length, &inst) &&
            inst.size == bytes.length)
            isa_print(target, &inst, out);
        else
            text_add(out, "<invalid>");
        text_add_char(out, '\n');
    }
    text_free(&bytes);
    source_free(source);
    return ok;
}

static bool disassemble_file(const char *path, const Target *target, Text *out, Diag *diag)
{
    const char *name = file_display_name(path);
    Text bytes = {0};
    Object object = {0};
    bool ok = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, diag);
    if (ok && !is_binary_object(bytes.data, bytes.length))
        ok = diag_error_in(diag, name,
                           "this is no code object; for bytes written as text, use --hex");
    ok = ok && object_read(&object, name, bytes.data, bytes.length, target, diag);
    if (ok)
        disassemble(&object, out);
    object_free(&object);
    text_free(&bytes);
    return ok;
}

static ExitStatus run_dis(Words *words, Diag *diag)
{
    Job job = {.arena = &words->arena, .output = "-"};
    OptionGroup group = {"Options", options, COUNT_OF(options), apply_option, &job};
    Operands operands;
    ExitStatus status;
    if (!options_parse(&dis_command, &group, 1, words, &operands, &status, diag))
        return status;
    const char *path = options_one_file(&dis_command, words, operands, diag);
    if (!path || !option_spares_input(job.output, path, diag) || !output_check(job.output, diag))
        return EXIT_BAD_INPUT;
    Text out = {0};
    bool ok = job.hex
                  ? disassemble_hex(path, job.target ? job.target : default_target(), &out, diag)
                  : disassemble_file(path, job.target, &out, diag);
    if (ok || string_equal(job.output, "-"))
        ok &= file_write(job.output, text_string(&out), out.length, diag);
    text_free(&out);
    return ok ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command dis_command = {
    .name = "dis",
    .operands = "FILE",
    .summary = "Disassemble a code object",
    .examples = "gcnsim dis saxpy.hsaco\n"
                "echo 0x01,0x05,0x02,0x7e | gcnsim dis - --hex --mcpu gfx803\n",
    .run = run_dis,
};
