#include "isa/asm/load.h"

#include "isa/asm/assemble.h"
#include "isa/object/elf.h"
#include "isa/object/loader.h"
#include "isa/object/wave_size.h"

static void name_source(Program *program, const Source *source, Diag *diag)
{
    Object *object = &program->detail->object;
    program->detail->places_name_source = true;
    FOR_EACH(file, &object->source_lines.files) {
        if (!*file->name)
            continue;
        file->name = arena_string(&object->arena, source->name);
        file->text = source_from_bytes(source->name, source->text, source->size, diag);
    }
}

static uint64_t load_address(const ProgramOptions *options)
{
    return options && options->base ? options->base : ADDRESS_PROGRAM;
}

static Program *finish(Program *program, bool has_object, Diag *diag)
{
    if (has_object && program_load_object(program, diag))
        return program;
    program_free(program);
    return NULL;
}

Program *program_from_assembly(const Source *source, const ProgramOptions *options, Diag *diag)
{
    ProgramOptions given = options ? *options : (ProgramOptions){0};
    AssemblyOptions assembly = {
        .target = given.target, .wave_lanes = given.wave_lanes, .inputs = given.inputs};
    Program *program = program_new(load_address(options));
    bool assembled = assemble(source, &assembly, &program->detail->object, diag);
    if (assembled && given.compiled_from)
        name_source(program, given.compiled_from, diag);
    return finish(program, assembled, diag);
}

Program *program_from_bytes(const char *name, const void *bytes, size_t size,
                            const ProgramOptions *options, Diag *diag)
{
    if (is_binary_object(bytes, size)) {
        Program *program = program_new(load_address(options));
        Object *object = &program->detail->object;
        bool read =
            object_read(object, name, bytes, size, options ? options->target : NULL, diag) &&
            object_find_waves(object, options ? options->wave_lanes : 0, diag);
        return finish(program, read, diag);
    }
    Source *source = source_from_bytes(name, bytes, size, diag);
    if (!source)
        return NULL;
    Program *program = program_from_assembly(source, options, diag);
    source_free(source);
    return program;
}
