#include "isa/asm/chip.h"

const Target *likely_chip(size_t index)
{
    static const char *const names[] = {
        "gfx900",  "gfx906",  "gfx803",  "gfx908",  "gfx90a",  "gfx942", "gfx950", "gfx1030",
        "gfx1010", "gfx1011", "gfx1100", "gfx1150", "gfx1200", "gfx701", "gfx600", "gfx810"};
    return index < COUNT_OF(names) ? target_by_name(names[index]) : NULL;
}

bool bytes_contradict_chip(const ListingFacts *facts)
{
    return facts->is_paste && facts->unlike_bytes > facts->with_bytes / 2;
}

void diag_rewind(Diag *diag, const Diag *before)
{
    diag->entries.count = before->entries.count;
    diag->errors = before->errors;
}

static bool fits_chip(const Source *source, AssemblyOptions options, const Target *chip)
{
    Object object = {0};
    Diag diag = {0};
    options.target = chip;
    options.encodings = NULL;
    options.most_errors = 1;
    options.strict = false;
    bool fits =
        assemble(source, &options, &object, &diag) && !bytes_contradict_chip(&object.listing);
    diag_free(&diag);
    object_free(&object);
    return fits;
}

/* The first that fits, or NULL; `names` gets one for each family. */
static const Target *find_chips(const Source *source, const AssemblyOptions *options,
                                const Target *tried, Text *names)
{
    const Target *first = NULL, *last = NULL, *chip;
    for (size_t i = 0; (chip = likely_chip(i)); i++) {
        if (chip->elf_mach == tried->elf_mach || (last && target_same_family(last, chip)) ||
            !fits_chip(source, *options, chip))
            continue;
        text_printf(names, "%s%s", first ? " or " : "", chip->name);
        first = first ? first : chip;
        last = chip;
    }
    return first;
}

void explain_other_chip(const Source *source, const AssemblyOptions *options, const Object *object,
                        const Diag *before, Diag *diag)
{
    const Diagnostic *cause = NULL;
    for (size_t i = diag->entries.count; i-- > before->entries.count;)
        cause = diag->entries.items[i].severity == SEVERITY_ERROR ? &diag->entries.items[i] : cause;
    if (cause ? !object->listing.refused : !bytes_contradict_chip(&object->listing))
        return;
    Text names = {0};
    const Target *chip = find_chips(source, options, &object->target, &names);
    if (chip && cause) {
        Diagnostic only = *cause;
        only.message = arena_printf(&diag->arena, "%s; this code is for %s, not %s: give --mcpu %s",
                                    only.message, names.data, object->target.name, chip->name);
        diag_rewind(diag, before);
        diag->entries.items[diag->entries.count++] = only;
        diag->errors++;
    } else if (chip) {
        diag_error_in(diag, source->name,
                      "the bytes in its comments are for %s, not %s: give --mcpu %s", names.data,
                      object->target.name, chip->name);
    }
    text_free(&names);
}
