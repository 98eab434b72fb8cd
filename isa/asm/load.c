#include "isa/asm/load.h"

#include "isa/asm/assemble.h"
#include "isa/asm/chip.h"
#include "isa/object/assumptions.h"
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

/* One attempt to read assembly for a chip. */
typedef struct {
    Program *program; /* NULL after an error */
    ListingFacts facts;
    size_t errors;
    size_t doubts; /* signs that the code, though it assembles, is for another chip */
} Reading;

static size_t count_doubts(const Program *program)
{
    const ListingFacts *facts = &program->detail->object.listing;
    size_t doubts = facts->is_paste ? facts->unlike_bytes + facts->taken_from_bytes : 0;
    FOR_EACH(kernel, &program->kernels)
        doubts += facts->origin && kernel->assumptions && kernel->assumptions->misfit;
    return doubts;
}

static Reading read_assembly(const Source *source, const ProgramOptions *options,
                             const Target *guess, size_t most_errors, Diag *diag)
{
    AssemblyOptions assembly = {.target = guess ? guess : options->target,
                                .wave_lanes = options->wave_lanes,
                                .inputs = options->inputs,
                                .may_guess_chip = true,
                                .most_errors = most_errors};
    size_t errors = diag->errors;
    Program *program = program_new(load_address(options));
    Object *object = &program->detail->object;
    bool assembled = assemble(source, &assembly, object, diag);
    object->listing.chip_is_guessed = guess != NULL;
    if (assembled && options->compiled_from)
        name_source(program, options->compiled_from, diag);
    Reading reading = {.facts = object->listing};
    reading.program = finish(program, assembled, diag);
    reading.errors = diag->errors - errors;
    reading.doubts = reading.program ? count_doubts(reading.program) : 0;
    return reading;
}

/* The likeliest chip for which the code has fewer errors than in `best`, or else fewer doubts. */
static const Target *better_chip(const Source *source, const ProgramOptions *options, Reading best)
{
    const Target *better = NULL, *chip;
    size_t first_errors = best.errors;
    for (size_t i = 0; (best.errors || best.doubts) && (chip = likely_chip(i)); i++) {
        Diag ignored = {0};
        Reading reading = read_assembly(source, options, chip, MAX_OF(best.errors, 1), &ignored);
        if (reading.errors < best.errors || (!reading.errors && reading.doubts < best.doubts)) {
            best = reading;
            better = chip;
        }
        program_free(reading.program);
        diag_free(&ignored);
    }
    /* A few slips may well be instructions of other chips. */
    return !best.errors || 2 * best.errors < first_errors ? better : NULL;
}

Program *program_from_assembly(const Source *source, const ProgramOptions *options, Diag *diag)
{
    ProgramOptions given = options ? *options : (ProgramOptions){0};
    Diag before = *diag;
    Reading first = read_assembly(source, &given, NULL, 0, diag);
    bool is_open = !first.facts.states_chip && (first.program || first.facts.refused);
    const Target *chip = is_open ? better_chip(source, &given, first) : NULL;
    if (!chip)
        return first.program;
    program_free(first.program);
    diag_rewind(diag, &before);
    Program *program = read_assembly(source, &given, chip, SIZE_MAX, diag).program;
    if (!program)
        diag_note(diag, NO_LOC,
                  "the code was read for %s, which it fits best; --mcpu names another chip",
                  chip->name);
    return program;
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
