/* Says what was assumed of a listing. */
#include "isa/object/assumptions.h"
#include "isa/object/loader.h"
#include "isa/operand.h"

#define RETURN_ADDRESS_SGPRS (UINT32_C(3) << 30)

static const char axis_names[] = "xyz";

static void separate(Text *out, const char *separator)
{
    text_add(out, out->length ? separator : "");
}

static void describe_chip(const Program *program, const Kernel *kernel, bool says_more, Text *out)
{
    const ListingFacts *facts = &program->detail->object.listing;
    if (facts->chip_is_guessed || (says_more && !facts->states_chip))
        text_printf(out, "%s, which the code fits", kernel->target->name);
    const CodeSpan *span = program_wave_span(program, kernel->entry);
    if (says_more && span && span->basis == WAVE_GUESSED) {
        separate(out, "; ");
        text_printf(out, "waves of %u lanes", target_wave_lanes(kernel->target));
    }
    if (facts->taken_from_bytes) {
        separate(out, "; ");
        text_printf(out, "the bytes in the comments of %zu line%s that LLVM would write otherwise",
                    facts->taken_from_bytes, plural(facts->taken_from_bytes));
    }
}

static void describe_layout(const EntryLayout *layout, const EntryReads *reads, uint32_t set,
                            Text *out)
{
    const struct {
        unsigned sgpr;
        const char *what;
    } pointers[] = {{layout->packet, "the dispatch packet"},
                    {layout->queue, "the queue"},
                    {layout->arguments, "the arguments"}};
    const char *separator = "; ";
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        unsigned sgpr = pointers[i].sgpr;
        if (sgpr == NO_ENTRY_SGPR || !(reads->sgprs[sgpr] & USE_ADDRESS) || set >> sgpr & 1)
            continue;
        separate(out, separator);
        separator = ", ";
        text_printf(out, "s[%u:%u] = %s", sgpr, sgpr + 1, pointers[i].what);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned sgpr = layout->group_ids[axis];
        if (sgpr == NO_ENTRY_SGPR || !(reads->sgprs[sgpr] & USE_VALUE) || set >> sgpr & 1)
            continue;
        separate(out, separator);
        separator = ", ";
        text_printf(out, "s%u = workgroup id %c", sgpr, axis_names[axis]);
    }
    if (layout->system_sgprs & SYSTEM_SGPR_SCRATCH_OFFSET) {
        separate(out, separator);
        text_printf(out, "s%u = the scratch offset", reads->scratch_offset_sgpr);
    }
}

static void describe_function(const Kernel *kernel, const Launch *launch, Text *out)
{
    enum { SCRATCH_DESCRIPTOR_SGPRS = 0xf };
    const EntryReads *reads = &kernel->assumptions->reads;
    uint32_t pointers = entry_registers_used(reads->sgprs, USE_ADDRESS);
    uint32_t sgprs = (entry_registers_used(reads->sgprs, USE_SURELY) | pointers | pointers << 1) &
                     ~entry_registers_set(kernel->target, launch, 0) &
                     ~(uint32_t)RETURN_ADDRESS_SGPRS;
    uint32_t vgprs = entry_registers_used(reads->vgprs, USE_SURELY) &
                     ~entry_registers_set(kernel->target, launch, REG_VGPR) & ~1u;
    if (!target_has(kernel->target, FEATURE_ARCHITECTED_SCRATCH))
        sgprs &= ~(uint32_t)SCRATCH_DESCRIPTOR_SGPRS;
    separate(out, "; ");
    text_add(out, "a function, which returns to s[30:31]");
    text_add(out, sgprs || vgprs ? "; 0 in " : "");
    entry_registers_list('s', sgprs, out);
    text_add(out, sgprs && vgprs ? ", " : "");
    entry_registers_list('v', vgprs, out);
}

static EntryLayout bare_layout(const Descriptor *descriptor)
{
    EntryLayout layout = {.packet = NO_ENTRY_SGPR, .queue = NO_ENTRY_SGPR};
    for (unsigned axis = 0, next = descriptor->user_sgpr_count; axis < 3; axis++)
        layout.group_ids[axis] = descriptor->system_sgprs >> axis & 1 && next < ENTRY_SGPRS
                                     ? (uint8_t)next++
                                     : NO_ENTRY_SGPR;
    return layout;
}

void kernel_describe_assumptions(const Program *program, const Kernel *kernel, const Launch *launch,
                                 Text *out)
{
    const Assumptions *assumptions = kernel->assumptions;
    uint32_t set = entry_registers_set(kernel->target, launch, 0);
    bool is_compiled = assumptions && entry_has_layout(assumptions, set);
    bool is_function = assumptions && kernel->abi == ABI_SHADER;
    bool is_paste = assumptions && assumptions->facts->is_paste;
    describe_chip(program, kernel, is_compiled || is_function || is_paste, out);
    if (is_function) {
        describe_function(kernel, launch, out);
    } else if (is_compiled) {
        Arena arena = {0};
        Diag ignored = {0};
        Kernel settled;
        describe_layout(entry_choose_layout(assumptions, launch, set).layout, &assumptions->reads,
                        set, out);
        if (kernel_settle(program, kernel, launch, NULL, &arena, &settled, &ignored))
            describe_hidden_arguments(&settled, out);
        if (assumptions->reads.computes_floats)
            text_printf(out, "; f32 denormals are %s",
                        settled.descriptor.mode & MODE_F32_DENORMALS ? "kept" : "flushed");
        diag_free(&ignored);
        arena_free(&arena);
    } else if (is_paste) {
        EntryLayout layout = bare_layout(&kernel->descriptor);
        describe_layout(&layout, &assumptions->reads, set, out);
    }
    if (is_compiled && !assumptions->must_be_named && assumptions->other_kernels) {
        separate(out, "; ");
        text_printf(out, "the listing has %zu kernels, which --kernel chooses from",
                    assumptions->other_kernels + 1);
    }
}
