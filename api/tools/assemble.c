#include "api/tools/assemble.h"

#include "api/clang/source.h"
#include "api/options/assembly.h"
#include "api/options/source.h"
#include "api/tools/compile.h"
#include "isa/asm/assemble.h"
#include "isa/object/elf.h"

enum { OPTION_OUTPUT, OPTION_MCPU, OPTION_WAVE, OPTION_SHOW_ENCODING };

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write a relocatable code object"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    WAVE_OPTION(OPTION_WAVE),
    {OPTION_SHOW_ENCODING, "show-encoding", 0, NULL, "Print each instruction with its bytes"},
};

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    AssembleJob *job = state;
    switch (id) {
    case OPTION_OUTPUT: job->output = word_path(&job->request.arena, value); return true;
    case OPTION_MCPU:
        job->has_target = true;
        return target_parse(value->text, &job->target, value->loc, diag);
    case OPTION_WAVE: return option_wave(value, &job->request.wave_lanes, diag);
    default: job->show_encoding = true; return true;
    }
}

void assemble_options(AssembleJob *job, OptionGroup groups[ASSEMBLE_GROUPS])
{
    *job = (AssembleJob){0};
    groups[0] = (OptionGroup){"Options", options, COUNT_OF(options), apply_option, job};
    groups[1] = assembly_options(&job->request);
    groups[2] = source_options(&job->request, OWN_INCLUDE);
}

static bool write_object(const AssembleJob *job, Object *object, Text *bytes, Diag *diag)
{
    FOR_EACH(input, &object->included_files)
        if (job->output && !option_spares_input(job->output, *input, diag))
            return false;
    dwarf_add_lines(object);
    return object_write(object, bytes, diag);
}

bool assemble_source(const AssembleJob *job, const Source *source, Text *encodings, Text *bytes,
                     Diag *diag)
{
    AssemblyOptions assembly = {.target = job->has_target ? &job->target : NULL,
                                .wave_lanes = job->request.wave_lanes,
                                .strict = true,
                                .inputs = job->request.assembly,
                                .encodings = job->show_encoding ? encodings : NULL};
    Object object = {0};
    diag->keeps_all = job->show_encoding;
    bool ok = assemble(source, &assembly, &object, diag) &&
              (!bytes || write_object(job, &object, bytes, diag));
    object_free(&object);
    return ok;
}

bool assemble_input(const AssembleJob *job, const char *name, const void *input, size_t size,
                    Text *encodings, Text *bytes, Diag *diag)
{
    if (!needs_llvm(name, input, size)) {
        Source *source = source_from_bytes(name, input, size, diag);
        bool ok = source && assemble_source(job, source, encodings, bytes, diag);
        source_free(source);
        return ok;
    }
    if (job->show_encoding)
        return diag_error_in(
            diag, name,
            "--show-encoding is for assembly; 'gcnsim dis' shows what this compiles to");
    Text unwanted = {0};
    bool ok = compile_as_run_would(name, input, size, job->has_target ? &job->target : NULL,
                                   &job->request, bytes ? bytes : &unwanted, diag);
    text_free(&unwanted);
    return ok;
}

void assemble_job_free(AssembleJob *job)
{
    request_free(&job->request);
}
