#include "cli/options.h"
#include "core/file.h"
#include "isa/asm/assemble.h"
#include "isa/object/elf.h"

enum { OPTION_OUTPUT, OPTION_MCPU, OPTION_INCLUDE, OPTION_SHOW_ENCODING };

static const Option options[] = {
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write a relocatable code object"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    {OPTION_INCLUDE, "include", 'I', "FOLDER", "Also look here for .include and .incbin"},
    {OPTION_SHOW_ENCODING, "show-encoding", 0, NULL, "Print each instruction with its bytes"},
};

typedef struct {
    Arena *arena;
    const char *output;
    Target target;
    VEC(const char *) folders;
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
    case OPTION_INCLUDE:
        VEC_PUSH_IN(job->arena, &job->folders, word_path(job->arena, value));
        job->assembly.include_folders = job->folders.items;
        job->assembly.include_folder_count = job->folders.count;
        return true;
    default: job->assembly.encodings = &job->encodings; return true;
    }
}

static bool write_object(Object *object, const char *path, Diag *diag)
{
    FOR_EACH(file, &object->assembly_lines.files)
        if (!option_spares_input(path, file->name, diag))
            return false;
    Text bytes = {0};
    dwarf_add_lines(object);
    bool written =
        object_write(object, &bytes, diag) && file_write(path, bytes.data, bytes.length, diag);
    text_free(&bytes);
    return written;
}

static ExitStatus run_as(Words *words, Diag *diag)
{
    Job job = {.arena = &words->arena};
    OptionGroup group = {"Options", options, COUNT_OF(options), apply_option, &job};
    Operands operands;
    ExitStatus status;
    if (!options_parse(&as_command, &group, 1, words, &operands, &status, diag))
        return status;
    const char *path = options_one_file(&as_command, words, operands, diag);
    Source *source = path ? source_load(path, diag) : NULL;
    if (!source)
        return EXIT_BAD_INPUT;
    Object object = {0};
    bool ok = assemble(source, &job.assembly, &object, diag);
    fputs(text_string(&job.encodings), stdout);
    if (ok && job.output)
        ok = write_object(&object, job.output, diag);
    else if (ok && !job.assembly.encodings)
        diag_note(diag, NO_LOC, "%s has no errors; write its code object with -o FILE.o",
                  source->name);
    text_free(&job.encodings);
    object_free(&object);
    source_free(source);
    return ok ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command as_command = {
    .name = "as",
    .operands = "FILE.s",
    .summary = "Assemble GCN into a code object",
    .examples = "gcnsim as saxpy.s -o saxpy.o\n"
                "echo 'v_add_f32 v0, s1, v2' | gcnsim as - --mcpu tonga --show-encoding\n",
    .run = run_as,
};
