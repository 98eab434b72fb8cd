#include "cli/assembly_options.h"
#include "core/file.h"
#include "isa/asm/assemble.h"
#include "isa/object/elf.h"

enum { OPTION_OUTPUT, OPTION_MCPU, OPTION_SHOW_ENCODING };

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write a relocatable code object"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    {OPTION_SHOW_ENCODING, "show-encoding", 0, NULL, "Print each instruction with its bytes"},
};

typedef struct {
    Arena *arena;
    const char *output;
    Target target;
    Text encodings;
    AssemblyOptions assembly;
} Job;

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    Job *job = state;
    switch (id) {
    case OPTION_OUTPUT: job->output = word_path(job->arena, value); return true;
    case OPTION_MCPU:
        job->assembly.target = &job->target;
        return target_parse(value->text, &job->target, value->loc, diag);
    default: job->assembly.encodings = &job->encodings; return true;
    }
}

static bool write_object(Object *object, const char *path, Diag *diag)
{
    FOR_EACH(input, &object->included_files)
        if (!option_spares_input(path, *input, diag))
            return false;
    Text bytes = {0};
    dwarf_add_lines(object);
    bool written =
        object_write(object, &bytes, diag) && file_write(path, bytes.data, bytes.length, diag);
    text_free(&bytes);
    return written;
}

static bool assemble_file(Job *job, const char *path, Diag *diag)
{
    Source *source = !job->output || (option_spares_input(job->output, path, diag) &&
                                      output_check(job->output, diag))
                         ? source_load(path, diag)
                         : NULL;
    if (!source)
        return false;
    Object object = {0};
    diag->keeps_all = job->assembly.encodings != NULL;
    bool ok = assemble(source, &job->assembly, &object, diag);
    fputs(text_string(&job->encodings), stdout);
    if (ok && job->output)
        ok = write_object(&object, job->output, diag);
    else if (ok && !job->assembly.encodings)
        diag_note(diag, NO_LOC, "%s has no errors; write its code object with -o FILE.o",
                  source->name);
    text_free(&job->encodings);
    object_free(&object);
    source_free(source);
    return ok;
}

static ExitStatus run_as(Words *words, Diag *diag)
{
    Job job = {.arena = &words->arena};
    LaunchRequest request = {0};
    OptionGroup groups[] = {{"Options", options, COUNT_OF(options), apply_option, &job},
                            assembly_options(&request)};
    Operands operands;
    ExitStatus status;
    if (options_parse(&as_command, groups, COUNT_OF(groups), words, &operands, &status, diag)) {
        const char *path = options_one_file(&as_command, words, operands, diag);
        job.assembly.inputs = request.assembly;
        status = path && assemble_file(&job, path, diag) ? EXIT_OK : EXIT_BAD_INPUT;
    }
    request_free(&request);
    return status;
}

const Command as_command = {
    .name = "as",
    .operands = "FILE.s",
    .summary = "Assemble GCN into a code object",
    .examples = "gcnsim as saxpy.s -o saxpy.o\n"
                "gcnsim as gemm.s -I include --defsym TILE=16 -o gemm.o\n"
                "echo 'v_add_f32 v0, s1, v2' | gcnsim as - --mcpu tonga --show-encoding\n",
    .run = run_as,
};
