#include "core/kernel_name.h"
#include "isa/inst.h"
#include "isa/object/assumptions.h"
#include "isa/object/constructors.h"
#include "isa/object/loader.h"
#include "isa/object/wave_size.h"

#include <string.h>

Program *program_new(uint64_t base)
{
    Program *program = HEAP_NEW(Program, 1);
    program->base = base;
    program->detail = HEAP_NEW(ProgramDetail, 1);
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    name_map_free(&program->detail->symbols);
    object_free(&program->detail->object);
    free(program->detail);
    free(program);
}

static bool loads_half_registers(const Program *program)
{
    FOR_EACH(segment, &program->segments) {
        for (uint64_t at = 0; segment->executable && segment->bytes && at < segment->size;) {
            Inst inst;
            bool decoded =
                isa_decode(program->target, segment->bytes + at, segment->size - at, &inst);
            if (decoded && isa_is(&inst, D16) && isa_is(&inst, LOADS) && !isa_is(&inst, FORMATTED))
                return true;
            at += decoded ? inst.size : sizeof(uint32_t);
        }
    }
    return false;
}

/* Before v4 no code is for both settings: it is for SRAM ECC unless it says otherwise. */
static void settle_sramecc(Program *program, Diag *diag)
{
    Target *target = &program->detail->object.target;
    if (target->sramecc != SETTING_ANY)
        return;
    bool is_on = program->code_object_version && program->code_object_version < 4;
    if (is_on)
        target->sramecc = SETTING_ON;
    if (loads_half_registers(program))
        diag_note(diag, NO_LOC,
                  "%s has d16 loads, which %s the register's other half here; with "
                  "--mcpu %s:sramecc%c they %s it",
                  program->name, is_on ? "clear" : "keep", target->name, is_on ? '-' : '+',
                  is_on ? "keep" : "clear");
}

bool program_load_object(Program *program, Diag *diag)
{
    Object *object = &program->detail->object;
    program->name = object->name;
    program->target = &object->target;
    program->code_object_version = object->version;
    FOR_EACH(path, &object->included_files)
        VEC_PUSH_IN(&object->arena, &program->included_files, *path);
    Loader loader = {.program = program,
                     .object = object,
                     .arena = &object->arena,
                     .diag = diag,
                     .metadata = object_metadata(object, diag)};
    bool loaded = loader.metadata && link_image(&loader);
    if (loaded) {
        find_functions(&loader);
        loaded = find_hsa_kernels(&loader) && find_configured_kernels(&loader);
    }
    if (loaded) {
        find_listing(&loader);
        index_lines(&loader);
        settle_sramecc(program, diag);
        loaded = link_lds(&loader);
    }
    json_decref(loader.metadata);
    return loaded;
}

bool program_map(const Program *program, Memory *memory, Diag *diag)
{
    FOR_EACH(segment, &program->segments) {
        Region *region = memory_add_at(memory, REGION_PROGRAM, segment->name, segment->address,
                                       segment->size, diag);
        if (!region)
            return false;
        region->read_only = !segment->writable;
        if (segment->bytes)
            memcpy(region->bytes, segment->bytes, segment->size);
    }
    return true;
}

static const Kernel *find_among(const Kernel *kernels, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(kernels[i].signature.name, name))
            return &kernels[i];
    return NULL;
}

const Kernel *program_find_kernel(const Program *program, const char *name)
{
    return find_among(program->kernels.items, program->kernels.count, name);
}

const Kernel *program_find_entry(const Program *program, const char *name)
{
    const ProgramDetail *detail = program->detail;
    const Kernel *kernel = program_find_kernel(program, name);
    if (kernel && kernel->abi != ABI_LISTING)
        return kernel;
    const Kernel *function = find_among(detail->functions.items, detail->functions.count, name);
    return function ? function : kernel;
}

static void report_choices(const Program *program, const char *name, const Kernel *choices,
                           size_t count, Diag *diag)
{
    enum { MOST_LISTED = 40 };
    const char *what = program->kernels.count ? "kernel" : "function";
    Text list = {0};
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < count; i++) {
        if (i <= MOST_LISTED)
            text_printf(&list, "%s%s", i ? ", " : "",
                        i < MOST_LISTED ? choices[i].signature.name : "...");
        if (name)
            suggestion_offer(&suggestion, choices[i].signature.name);
    }
    if (!count)
        diag_error_in(diag, program->name, "there is no code to run");
    else if (!name)
        diag_error_in(diag, program->name, "there are %zu %ss; choose one with --kernel: %s", count,
                      what, list.data);
    else if (suggestion.best && count > 1)
        diag_error_in(diag, program->name,
                      "no %s is named '%s' (did you mean '%s'?); there are: %s", what, name,
                      suggestion.best, list.data);
    else
        diag_error_in(diag, program->name, "no %s is named '%s'; there %s: %s", what, name,
                      count > 1 ? "are" : "is only", list.data);
    text_free(&list);
}

/* The only one whose C++ name is that, as `add` is for _Z3addPii. */
static const Kernel *find_by_source_name(const Kernel *kernels, size_t count, const char *name)
{
    const char **symbols = HEAP_NEW(const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        symbols[i] = kernels[i].signature.name;
    Diag ignored = {0};
    size_t chosen = kernel_choose("", symbols, count, count, name, &ignored);
    diag_free(&ignored);
    free((void *)symbols);
    return chosen < count ? &kernels[chosen] : NULL;
}

/* Init and fini kernels are for the runtime to launch. */
static const Kernel *find_only_choice(const Program *program, const Kernel *choices, size_t count)
{
    const Kernel *found = choices;
    /* What can run as a bare listing starts at its top. */
    if (count && found->abi == ABI_LISTING &&
        !(found->assumptions && found->assumptions->must_be_named))
        return found;
    size_t normal = 0;
    for (size_t i = 0; i < count; i++)
        if (program_kernel_kind(program, &choices[i]) == KERNEL_NORMAL && !normal++)
            found = &choices[i];
    return normal == 1 || count == 1 ? found : NULL;
}

const Kernel *program_select_kernel(const Program *program, const char *name, Diag *diag)
{
    const ProgramDetail *detail = program->detail;
    const Kernel *choices =
        program->kernels.count ? program->kernels.items : detail->functions.items;
    size_t count = program->kernels.count ? program->kernels.count : detail->functions.count;
    const Kernel *found = name ? NULL : find_only_choice(program, choices, count);
    if (name)
        found = find_among(detail->labels.items, detail->labels.count, name);
    if (name && !found)
        found = program_find_entry(program, name);
    if (name && !found)
        found = find_by_source_name(choices, count, name);
    if (name && !found)
        found = find_by_source_name(detail->functions.items, detail->functions.count, name);
    if (!found)
        report_choices(program, name, choices, count, diag);
    return found;
}

CodeSpan *program_wave_span(const Program *program, uint64_t address)
{
    const Object *object = &program->detail->object;
    uint64_t place = address - program->base;
    uint32_t section = object->waves.count ? object_section_at(object, place) : SECTION_UNDEFINED;
    return section == SECTION_UNDEFINED
               ? NULL
               : object_wave_span(object, section, place - object->sections.items[section].address);
}

const Target *program_target_at(const Program *program, uint64_t address)
{
    const CodeSpan *span = program_wave_span(program, address);
    return span ? object_wave_target(&program->detail->object, span->lanes) : program->target;
}

Kernel kernel_with_wave(const Program *program, const Kernel *kernel, unsigned lanes)
{
    Kernel copy = *kernel;
    copy.target = object_wave_target(&program->detail->object, lanes);
    if (kernel->abi == ABI_PAL || (kernel->abi == ABI_MESA && !kernel->descriptor_address)) {
        /* The registers count VGPRs in units that depend on the size. */
        unsigned blocks =
            (unsigned)divide_up(kernel->descriptor.vgpr_count, target_vgpr_granule(kernel->target));
        copy.descriptor.vgpr_count = MIN_OF(blocks * target_vgpr_granule(copy.target), MAX_VGPRS);
    }
    return copy;
}

const Symbol *program_find_symbol(const Program *program, const char *name)
{
    return name_map_get(&program->detail->symbols, name, strlen(name));
}

const Segment *program_segment_at(const Program *program, uint64_t address)
{
    size_t low = 0, high = program->segments.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Segment *segment = &program->segments.items[middle];
        if (address - segment->address < segment->size)
            return segment;
        if (address < segment->address)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const uint8_t *program_bytes(const Program *program, uint64_t address, uint64_t size)
{
    const Segment *segment = program_segment_at(program, address);
    if (!segment || !segment->bytes || size > segment->size - (address - segment->address))
        return NULL;
    return segment->bytes + (address - segment->address);
}

const Symbol *program_symbol_at(const Program *program, uint64_t address)
{
    const Segment *segment = program_segment_at(program, address);
    const Symbol *holder = NULL, *label = NULL;
    FOR_EACH(symbol, &program->symbols) {
        if (symbol->address > address)
            break;
        uint64_t into = address - symbol->address;
        if (symbol->kind == SYMBOL_UNDEFINED && into < UNDEFINED_SYMBOL_SPAN)
            return symbol;
        if (!segment || symbol->address < segment->address)
            continue;
        if (symbol->kind != SYMBOL_LABEL)
            holder = into < symbol->size || !symbol->size ? symbol : NULL;
        else if (!label || !starts_with(symbol->name, ".L"))
            label = symbol;
    }
    return holder ? holder : label;
}
