/*
 * The kernels and functions of a compiler, in a listing that has lost their descriptors. Whatever
 * can run as a bare listing stays one, unless the text shows that a compiler wrote it.
 */
#include "isa/inst.h"
#include "isa/object/assumptions.h"
#include "isa/object/loader.h"

enum { BARE_GROUP_ID_SGPR = 2 };

static bool needs_other_pointer(const EntryReads *reads)
{
    /* Beside s[0:1], one on a path that is never taken would have done no harm. */
    unsigned use = reads->sgprs[0] & USE_ADDRESS ? USE_FIRST_ADDRESS : USE_ADDRESS;
    for (unsigned sgpr = 1; sgpr < ENTRY_SGPRS; sgpr++)
        if (reads->sgprs[sgpr] & use)
            return true;
    return false;
}

/* No author would read these and mean to find zeros, or a part of a pointer. */
static bool shows_compiler(const Assumptions *assumptions)
{
    const EntryReads *reads = &assumptions->reads;
    const EntryLayout *layout = assumptions->layouts.items;
    if (!reads->ends || layout->unexplained)
        return false;
    bool reads_padded_id = layout->user_sgprs == USER_SGPR_KERNARG_POINTER &&
                           layout->user_sgpr_count > BARE_GROUP_ID_SGPR &&
                           reads->sgprs[layout->group_ids[0] % ENTRY_SGPRS] & USE_SURELY;
    return reads_padded_id || reads_hidden_group_size(assumptions);
}

/* On a chip that counts bytes, they would fetch the high half of a pointer on its own. */
static bool counts_dwords(const Assumptions *assumptions)
{
    const EntryReads *reads = &assumptions->reads;
    for (size_t i = 1; i < reads->loads.count; i++) {
        const LoadedDword *load = &reads->loads.items[i];
        if (load->uses & USE_ALONE && load->offset == 4 && load[-1].base == load->base &&
            load[-1].uses & USE_ADDRESS && !(load[-1].uses & USE_ALONE))
            return true;
    }
    return reads->misaligns_scalar_load;
}

static Misfit find_misfit(const Target *target, const Assumptions *assumptions)
{
    const EntryReads *reads = &assumptions->reads;
    bool packs = target_has(target, FEATURE_PACKED_ITEM_IDS);
    if (!target_has(target, FEATURE_ADDR64) && counts_dwords(assumptions))
        return MISFIT_DWORD_OFFSETS;
    if (reads->shifts_flat_scratch && target_has(target, FEATURE_FLAT_SCRATCH_IS_POINTER))
        return MISFIT_SCRATCH_SIZE;
    if (!packs && (reads->extracts_from_v0 || reads->masks_v0) && !(reads->vgprs[1] & USE_SURELY))
        return MISFIT_PACKED_IDS;
    bool reads_own_register = (reads->vgprs[1] | reads->vgprs[2]) & USE_SURELY;
    return packs && reads_own_register && !reads->extracts_from_v0 && !reads->masks_v0
               ? MISFIT_SEPARATE_IDS
               : MISFIT_NONE;
}

static void assume_shader(Kernel *kernel, const ListingFacts *facts)
{
    kernel->descriptor.item_id_count = 3;
    if (!facts->group_axes)
        return;
    kernel->descriptor.user_sgpr_count = facts->user_sgpr_count;
    kernel->descriptor.system_sgprs = facts->group_axes;
}

static void assume_kernel(Arena *arena, Kernel *kernel, Assumptions *assumptions)
{
    const ListingFacts *facts = assumptions->facts;
    const EntryReads *reads = &assumptions->reads;
    bool needs_layout = needs_other_pointer(reads);
    bool has_pointer = needs_layout || reads->sgprs[0] & USE_ADDRESS;
    if (facts->origin == LISTING_SHADER) {
        if (facts->is_paste)
            assume_shader(kernel, facts);
        return;
    }
    if (!has_pointer && !(facts->is_paste && reads->ends))
        return;
    assumptions->layouts = entry_layouts_find(arena, kernel->target, reads);
    if (!assumptions->layouts.count)
        return;
    Kernel compiled = *kernel;
    assume_arguments(arena, &compiled, assumptions);
    if (!needs_layout && !facts->origin && !shows_compiler(assumptions)) {
        assumptions->layouts.count = 0;
        return;
    }
    *kernel = compiled;
    assumptions->is_strict |= needs_layout;
    assumptions->must_be_named |= needs_layout && facts->origin;
    assumptions->misfit = find_misfit(kernel->target, assumptions);
}

/* Makes a bare listing's entry what its code shows it to be. */
static Assumptions *assume_entry(Loader *loader, CodeSurvey *survey, Kernel *kernel)
{
    const ListingFacts *facts = &loader->object->listing;
    Assumptions *assumptions = ARENA_NEW(loader->arena, Assumptions, 1);
    *assumptions = (Assumptions){
        .facts = facts, .is_strict = facts->is_paste, .must_be_named = facts->is_paste};
    entry_reads_find(survey, kernel, &assumptions->reads);
    /* A compiler's function may end its wave on some path, as after a trap. */
    if (assumptions->reads.returns &&
        (!assumptions->reads.ends || facts->origin == LISTING_COMPILED)) {
        *kernel = plain_entry(loader->program, kernel->signature.name, kernel->entry, kernel->end);
        assumptions->is_strict = true;
    } else {
        assume_kernel(loader->arena, kernel, assumptions);
    }
    kernel->assumptions = assumptions;
    return assumptions;
}

static bool starts_entry(const Loader *loader, const CodeSurvey *survey, const Kernel *label)
{
    const Symbol *symbol = program_find_symbol(loader->program, label->signature.name);
    return (symbol && symbol->kind == SYMBOL_FUNCTION) ||
           (!int_map_find(&survey->covered, label->entry)->number &&
            loader->object->listing.origin != LISTING_SHADER);
}

static bool is_compiled_entry(const Kernel *kernel)
{
    const Assumptions *assumptions = kernel->assumptions;
    return assumptions && (kernel->abi == ABI_SHADER || assumptions->layouts.count ||
                           (assumptions->facts->is_paste && assumptions->reads.ends));
}

static void list_entries(Loader *loader, const Kernel *top)
{
    Program *program = loader->program;
    ProgramDetail *detail = program->detail;
    bool has_top = false;
    FOR_EACH(label, &detail->labels)
        has_top |= label->entry == top->entry && label->assumptions;
    program->kernels.count = detail->functions.count = 0;
    for (size_t i = has_top; i <= detail->labels.count; i++) {
        const Kernel *entry = i ? &detail->labels.items[i - 1] : top;
        if (!is_compiled_entry(entry))
            continue;
        if (entry->abi == ABI_SHADER)
            VEC_PUSH_IN(loader->arena, &detail->functions, *entry);
        else if (!program->kernels.count || VEC_LAST(&program->kernels).entry != entry->entry)
            VEC_PUSH_IN(loader->arena, &program->kernels, *entry);
    }
    FOR_EACH(kernel, &program->kernels) {
        Assumptions *assumptions = (Assumptions *)kernel->assumptions;
        assumptions->other_kernels = program->kernels.count - 1;
        assumptions->is_strict |= top->abi == ABI_SHADER;
        assumptions->must_be_named |= top->abi == ABI_SHADER;
    }
}

void find_compiled_entries(Loader *loader)
{
    Program *program = loader->program;
    CodeSurvey survey = {.program = program, .arena = loader->arena};
    Kernel top = program->kernels.items[0];
    assume_entry(loader, &survey, &top);
    FOR_EACH(label, &program->detail->labels) {
        const char *name = label->signature.name;
        if (label->entry == top.entry && string_equal(name, top.signature.name))
            *label = top;
        else if (starts_entry(loader, &survey, label))
            assume_entry(loader, &survey, label);
    }
    code_survey_free(&survey);
    program->kernels.items[0] = top;
    if (is_compiled_entry(&top))
        list_entries(loader, &top);
}
