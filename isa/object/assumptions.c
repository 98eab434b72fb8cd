#include "isa/object/assumptions.h"

#include "isa/object/loader.h"
#include "isa/syntax/parse.h"

#include <string.h>

enum { BARE_GROUP_ID_SGPR = 2 };

/* With no dwords if it names none. */
static Operand set_register(const Target *target, const RegisterSetting *setting)
{
    Cursor cursor = {.at = setting->name, .end = setting->name + strlen(setting->name)};
    Operand operand;
    return isa_parse_register(&(Syntax){.target = target}, &cursor, &operand) == REGISTER_FOUND
               ? operand
               : (Operand){0};
}

uint32_t entry_registers_set(const Target *target, const Launch *launch, unsigned first)
{
    uint32_t set = 0;
    FOR_EACH(setting, &launch->settings) {
        Operand operand = set_register(target, setting);
        bool is_wide = setting->kind == SETTING_KERNARG || setting->number > UINT32_MAX;
        for (unsigned i = 0; operand.dwords && i < MAX_OF(operand.dwords, 1u + is_wide); i++)
            set |= operand.code + i - first < ENTRY_SGPRS ? 1u << (operand.code + i - first) : 0;
    }
    return set;
}

uint32_t entry_registers_used(const uint8_t *registers, unsigned uses)
{
    uint32_t used = 0;
    for (unsigned i = 0; i < ENTRY_SGPRS; i++)
        used |= (uint32_t)((registers[i] & uses) != 0) << i;
    return used;
}

void entry_registers_list(char kind, uint32_t set, Text *out)
{
    for (unsigned first = 0, listed = 0; first < ENTRY_SGPRS; first++) {
        unsigned last = first;
        if (!(set >> first & 1))
            continue;
        while (last + 1 < ENTRY_SGPRS && set >> (last + 1) & 1)
            last++;
        text_add(out, listed++ ? ", " : "");
        if (last > first)
            text_printf(out, "%c[%u:%u]", kind, first, last);
        else
            text_printf(out, "%c%u", kind, first);
        first = last;
    }
}

bool entry_has_layout(const Assumptions *assumptions, uint32_t set)
{
    return assumptions->layouts.count &&
           (assumptions->facts->is_paste ||
            !(set & entry_registers_used(assumptions->reads.sgprs, USE_ADDRESS)));
}

/* The axis whose id an SGPR holds, if the launch has several workgroups along it; else -1. */
static int live_axis(const EntryLayout *layout, const Launch *launch, unsigned sgpr)
{
    for (int axis = 0; axis < 3; axis++)
        if (layout->group_ids[axis] == sgpr && launch_groups_along(launch, (unsigned)axis) > 1)
            return axis;
    return -1;
}

/* Nobody launches several workgroups along an axis that the kernel cannot tell them apart by. */
static bool tells_groups_apart(const EntryReads *reads, const EntryLayout *layout,
                               const Launch *launch)
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (launch_groups_along(launch, axis) > 1 &&
            (layout->group_ids[axis] == NO_ENTRY_SGPR ||
             !(reads->sgprs[layout->group_ids[axis]] & USE_VALUE)))
            return false;
    return true;
}

LayoutChoice entry_choose_layout(const Assumptions *assumptions, const Launch *launch, uint32_t set)
{
    const EntryReads *reads = &assumptions->reads;
    LayoutChoice choice = {assumptions->layouts.items, NO_ENTRY_SGPR};
    bool fits = false;
    FOR_EACH(layout, &assumptions->layouts) {
        if (!fits && (fits = tells_groups_apart(reads, layout, launch)))
            choice.layout = layout;
    }
    uint32_t matters = entry_registers_used(reads->sgprs, USE_SURELY) & ~set;
    FOR_EACH(other, &assumptions->layouts) {
        if (fits ? !tells_groups_apart(reads, other, launch) ||
                       other->firm_cost > choice.layout->firm_cost
                 : other->firm_cost > choice.layout->firm_cost + 1)
            continue;
        FOR_EACH_BIT(sgpr, matters)
            if (live_axis(other, launch, (unsigned)sgpr) !=
                live_axis(choice.layout, launch, (unsigned)sgpr))
                choice.doubtful_sgpr = (unsigned)sgpr;
    }
    return choice;
}

/* Unoptimised HIP passes their addresses around, but they are empty. */
static bool is_hip_coordinate(const char *name)
{
    return strstr(name, "__HIP_Coordinates") || string_equal(name, "threadIdx") ||
           string_equal(name, "blockIdx") || string_equal(name, "blockDim") ||
           string_equal(name, "gridDim");
}

static bool check_symbols(const Program *program, const Kernel *kernel, const Memory *memory,
                          Diag *diag)
{
    FOR_EACH(missing, &kernel->assumptions->reads.undefined) {
        const Symbol *symbol = missing->symbol;
        if (memory_find(memory, symbol->address) || is_hip_coordinate(symbol->name))
            continue;
        ProgramLine line = program_line_at(program, LINES_ASSEMBLY, missing->address);
        Loc loc = line.text
                      ? (Loc){line.text, line.text->line_starts[line.line - 1] + line.column - 1}
                      : NO_LOC;
        if (string_equal(symbol->name, UNLINKED_SYMBOL))
            return diag_error(
                diag, loc,
                "the linker has yet to fill in this address, and the listing does not say "
                "with what; paste 'llvm-objdump -dr', or the compiler's assembly");
        return diag_error(
            diag, loc,
            "%s needs '%s', which the listing does not hold; paste it too, or give its "
            "data with --buf '@%s=DATA'",
            kernel->signature.name, symbol->name, symbol->name);
    }
    return true;
}

static bool check_unset(const Program *program, const Kernel *kernel, uint32_t unset, Diag *diag)
{
    if (!unset)
        return true;
    Text names = {0};
    entry_registers_list('s', unset, &names);
    if (kernel->assumptions->is_strict)
        diag_error_in(
            diag, program->name,
            "%s reads %s, and nothing in the listing says what is there; give it with --set, as "
            "in --set s4=1, s4=group_x, 's[4:5]=&KEY' or, for a buffer descriptor, 's[4:7]=&KEY'",
            kernel->signature.name, names.data);
    else
        diag_warning(diag, NO_LOC, "%s reads %s, which nothing sets; give it with --set",
                     kernel->signature.name, names.data);
    text_free(&names);
    return !kernel->assumptions->is_strict;
}

static void apply_layout(const EntryLayout *layout, Kernel *kernel)
{
    const EntryReads *reads = &kernel->assumptions->reads;
    Descriptor *descriptor = &kernel->descriptor;
    descriptor->user_sgprs = layout->user_sgprs;
    descriptor->user_sgpr_count = layout->user_sgpr_count;
    descriptor->system_sgprs = layout->system_sgprs;
    /* Where the ids are packed, a kernel that has x alone does not mask it. */
    bool has_x_alone = target_has(kernel->target, FEATURE_PACKED_ITEM_IDS) &&
                       reads->uses_whole_v0 && !reads->masks_v0 && !reads->extracts_from_v0;
    descriptor->item_id_count = has_x_alone ? 1 : 3;
    bool flushes = reads->switches_denormals || (reads->uses_mad && !reads->may_divide_integers);
    if (kernel->assumptions->is_strict && flushes)
        descriptor->mode &= ~(uint32_t)MODE_F32_DENORMALS;
}

static uint32_t bare_sgprs(const Kernel *kernel)
{
    const Descriptor *descriptor = &kernel->descriptor;
    const uint8_t *uses = kernel->assumptions->reads.sgprs;
    if (uses[0] & uses[1] & uses[2] & uses[3] & USE_SURELY && !(uses[0] & USE_ADDRESS) &&
        !kernel->assumptions->facts->group_axes)
        return 0; /* s2 is a part of a buffer descriptor */
    uint32_t ids = (uint32_t)low_bits((unsigned)__builtin_popcount(descriptor->system_sgprs));
    return (uses[0] & USE_ADDRESS ? 3 : 0) |
           (uint32_t)((uint64_t)ids << descriptor->user_sgpr_count);
}

/* Such code is most often the body of a compiler's kernel, without the label that shows it. */
static void warn_of_other_axes(const Kernel *kernel, const Launch *launch, uint32_t set, Diag *diag)
{
    const EntryReads *reads = &kernel->assumptions->reads;
    unsigned next = BARE_GROUP_ID_SGPR + 1;
    if (launch_group_count(launch) > launch_groups_along(launch, 0) &&
        reads->sgprs[next] & USE_SURELY && !(set >> next & 1))
        diag_warning(diag, NO_LOC,
                     "%s reads s3, which is 0 in a bare listing; for the workgroup's second id, "
                     "give --set s3=group_y",
                     kernel->signature.name);
    bool reads_y = reads->extracts_from_v0 || reads->vgprs[1] & USE_SURELY;
    if (launch->group[1] * launch->group[2] > 1 && reads_y &&
        !(entry_registers_set(kernel->target, launch, REG_VGPR) & 3))
        diag_warning(diag, NO_LOC,
                     "%s seems to read the work-item's second id, which a bare listing lacks; give "
                     "--set v1=item_y, or paste the kernel's label too",
                     kernel->signature.name);
}

/* Without one, every index would reach the first element. */
static bool check_strides(const Kernel *kernel, const Launch *launch, Diag *diag)
{
    FOR_EACH(setting, &launch->settings) {
        Operand operand = set_register(kernel->target, setting);
        if (setting->buffer.is_given && !setting->buffer.stride && operand.dwords == 4 &&
            operand.code < ENTRY_SGPRS &&
            kernel->assumptions->reads.sgprs[operand.code] & USE_INDEXED)
            return diag_error(diag, setting->loc,
                              "%s indexes this buffer by records (idxen); give their size, as in "
                              "'%s=&KEY,stride=4'",
                              kernel->signature.name, setting->name);
    }
    return true;
}

static bool settle_bare(const Program *program, const Kernel *kernel, const Launch *launch,
                        uint32_t set, Diag *diag)
{
    const Assumptions *assumptions = kernel->assumptions;
    if (!assumptions->facts->is_paste) {
        warn_of_other_axes(kernel, launch, set, diag);
        return true;
    }
    uint32_t pointers = entry_registers_used(assumptions->reads.sgprs, USE_ADDRESS);
    uint32_t read =
        entry_registers_used(assumptions->reads.sgprs, USE_SURELY) | pointers | pointers << 1;
    return check_unset(program, kernel, read & ~set & ~bare_sgprs(kernel), diag) &&
           check_strides(kernel, launch, diag);
}

static bool check_misfit(const Program *program, const Kernel *kernel, const Launch *launch,
                         Diag *diag)
{
    const Assumptions *assumptions = kernel->assumptions;
    bool is_harmless =
        assumptions->misfit == MISFIT_PACKED_IDS && launch->group[1] * launch->group[2] == 1;
    static const char *const reasons[] = {
        [MISFIT_PACKED_IDS] =
            "takes all three work-item ids from v0, as on gfx90a, gfx942 or gfx1100",
        [MISFIT_SEPARATE_IDS] = "takes a work-item id from v1 or v2, as on gfx900 or gfx1030",
        [MISFIT_DWORD_OFFSETS] =
            "counts the offsets of scalar loads in dwords, as on gfx600 or gfx701",
        [MISFIT_SCRATCH_SIZE] =
            "sets FLAT_SCRATCH to a size and an offset, as on gfx701 or gfx803"};
    if (!assumptions->misfit || is_harmless)
        return true;
    return diag_error_in(diag, program->name, "%s is not for %s: it %s; give that --mcpu",
                         kernel->signature.name, kernel->target->name,
                         reasons[assumptions->misfit]);
}

bool kernel_settle(const Program *program, const Kernel *kernel, const Launch *launch,
                   const Memory *memory, Arena *arena, Kernel *settled, Diag *diag)
{
    const Assumptions *assumptions = kernel->assumptions;
    uint32_t set = entry_registers_set(kernel->target, launch, 0);
    *settled = *kernel;
    bool is_compiled = entry_has_layout(assumptions, set);
    if (assumptions->is_strict && (is_compiled || !assumptions->layouts.count)) {
        if (assumptions->reads.is_partial)
            return diag_error_in(
                diag, program->name,
                "%s has too many branches to work out how it starts; paste its descriptor too",
                kernel->signature.name);
        if (memory && !check_symbols(program, kernel, memory, diag))
            return false;
    }
    if (kernel->abi == ABI_SHADER)
        return true;
    if (!is_compiled) {
        settled->explicit_offset = 0;
        settled->hidden_count = 0;
        return settle_bare(program, kernel, launch, set, diag);
    }
    LayoutChoice choice = entry_choose_layout(assumptions, launch, set);
    if (!check_misfit(program, kernel, launch, diag) ||
        !check_unset(program, kernel, choice.layout->unexplained & ~set, diag))
        return false;
    if (choice.doubtful_sgpr != NO_ENTRY_SGPR)
        return diag_error_in(
            diag, program->name,
            "neither the code of %s nor the launch shows which of the workgroup's ids is in s%u; "
            "say so with --set s%u=group_x, group_y or group_z",
            kernel->signature.name, choice.doubtful_sgpr, choice.doubtful_sgpr);
    apply_layout(choice.layout, settled);
    return settle_hidden_arguments(program, launch, arena, settled, diag);
}
