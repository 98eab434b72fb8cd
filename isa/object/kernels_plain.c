/* Entries that nothing describes: functions and bare listings. */
#include "isa/object/loader.h"

/* Every denormal kept, DX10_CLAMP and IEEE: what LLVM gives a kernel without attributes. */
enum { MODE_KEEPS_DENORMALS = 0xf0, DEFAULT_MODE = 0x3f0 };

Kernel plain_entry(const Program *program, const char *name, uint64_t entry, uint64_t end)
{
    const Target *target = program_target_at(program, entry);
    return (Kernel){.signature = {.name = name, .undescribed = true},
                    .abi = ABI_SHADER,
                    .target = target,
                    .entry = entry,
                    .end = end,
                    .descriptor = {.item_id_count = 1,
                                   .mode = target_has(target, FEATURE_NO_IEEE_MODE)
                                               ? MODE_KEEPS_DENORMALS
                                               : DEFAULT_MODE,
                                   .lds_bytes = target_lds_bytes(target),
                                   .dynamic_stack = true,
                                   .scratch_element_bytes = 4,
                                   .vgpr_count = MAX_VGPRS,
                                   .agpr_count = target_agprs(target),
                                   .sgpr_count = target_sgprs(target),
                                   .wgp_mode = target_has(target, FEATURE_WGP_MODE)}};
}

void find_functions(Loader *loader)
{
    const Program *program = loader->program;
    ProgramDetail *detail = program->detail;
    bool last_is_unsized = false;
    FOR_EACH(symbol, &program->symbols) {
        if (symbol->kind != SYMBOL_FUNCTION)
            continue;
        if (last_is_unsized)
            VEC_LAST(&detail->functions).end =
                MIN_OF(VEC_LAST(&detail->functions).end, symbol->address);
        const Segment *segment = program_segment_at(program, symbol->address);
        last_is_unsized = !symbol->size && segment;
        uint64_t end =
            last_is_unsized ? segment->address + segment->size : symbol->address + symbol->size;
        VEC_PUSH_IN(loader->arena, &detail->functions,
                    plain_entry(program, symbol->name, symbol->address, end));
    }
}

static Kernel listing_entry(const Program *program, const char *name, uint64_t entry,
                            const Segment *code)
{
    Kernel kernel = plain_entry(program, name, entry, code->address + code->size);
    kernel.abi = ABI_LISTING;
    kernel.signature.undescribed_bytes = UNKNOWN_ARGUMENT_BYTES;
    kernel.descriptor.user_sgprs = USER_SGPR_KERNARG_POINTER;
    kernel.descriptor.user_sgpr_count = 2;
    kernel.descriptor.system_sgprs = SYSTEM_SGPR_GROUP_ID_X;
    kernel.descriptor.dynamic_stack = false;
    return kernel;
}

void find_listing(Loader *loader)
{
    Program *program = loader->program;
    bool compiled = json_object_size(loader->metadata) ||
                    object_section_named(loader->object, ".AMDGPU.config");
    if (program->kernels.count || (compiled && program->detail->functions.count))
        return;
    const Segment *first = NULL;
    FOR_EACH(segment, &program->segments)
        if (segment->executable && !first)
            first = segment;
    if (!first)
        return;
    const char *name = "main";
    FOR_EACH(symbol, &program->symbols) {
        const Segment *code = program_segment_at(program, symbol->address);
        if (!code || !code->executable || starts_with(symbol->name, ".L"))
            continue;
        if (symbol->address == first->address)
            name = symbol->name;
        VEC_PUSH_IN(loader->arena, &program->detail->labels,
                    listing_entry(program, symbol->name, symbol->address, code));
    }
    VEC_PUSH_IN(loader->arena, &program->kernels,
                listing_entry(program, name, first->address, first));
    find_compiled_entries(loader);
}
