#include "api/tools/disassemble.h"

#include "isa/asm/disassemble.h"
#include "isa/inst.h"
#include "isa/object/elf.h"
#include "isa/object/wave_size.h"

#include <ctype.h>
#include <string.h>

enum { OPTION_OUTPUT, OPTION_MCPU, OPTION_WAVE, OPTION_HEX };

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write the assembly here (default: standard output)"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    WAVE_OPTION(OPTION_WAVE),
    {OPTION_HEX, "hex", 0, NULL, "Read the bytes of one instruction from each line of text"},
};

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    DisassembleJob *job = state;
    switch (id) {
    case OPTION_OUTPUT: job->output = word_path(job->arena, value); return true;
    case OPTION_MCPU:
        job->target = &job->named;
        return target_parse(value->text, &job->named, value->loc, diag);
    case OPTION_WAVE: return option_wave(value, &job->wave_lanes, diag);
    default: job->hex = true; return true;
    }
}

OptionGroup disassemble_options(DisassembleJob *job, Arena *arena)
{
    *job = (DisassembleJob){.arena = arena, .output = "-"};
    return (OptionGroup){"Options", options, COUNT_OF(options), apply_option, job};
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

bool disassemble_hex(const DisassembleJob *job, const Source *source, Text *out, Diag *diag)
{
    Target target = job->target ? *job->target : *default_target();
    if (!target_choose_wave(&target, job->wave_lanes, diag))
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
        if (read && isa_decode(&target, (const uint8_t *)bytes.data, bytes.length, &inst) &&
            inst.size == bytes.length)
            isa_print(&target, &inst, out);
        else
            text_add(out, "<invalid>");
        text_add_char(out, '\n');
    }
    text_free(&bytes);
    return ok;
}

bool disassemble_object(const DisassembleJob *job, const char *name, const void *bytes, size_t size,
                        Text *out, Diag *diag)
{
    if (!is_binary_object(bytes, size))
        return diag_error_in(diag, name,
                             "this is no code object; for bytes written as text, use --hex");
    Object object = {0};
    bool ok = object_read(&object, name, bytes, size, job->target, diag) &&
              object_find_waves(&object, job->wave_lanes, diag);
    if (ok)
        disassemble(&object, out);
    object_free(&object);
    return ok;
}
