/* Registers, LDS and scratch beyond what the kernel's descriptor allocates. */
#include "isa/object/descriptor.h"
#include "sim/check/allocation.h"
#include "sim/check/checker.h"
#include "sim/memory/scratch.h"

#include <inttypes.h>

typedef struct {
    const Kernel *kernel; /* that the rest is about; NULL if it has no descriptor */
    RegisterUse named;    /* by the instructions that have run */
    VEC(bool) cleared;    /* by Step.inst_index: it has run, and stays inside */
    /* One setting mends every occurrence, so they are all counted at the first. */
    uint64_t first[ALLOCATE_COUNT];
} Allocated;

static const Program *program_of(const Watch *watch)
{
    return dispatch_program(watch->step->group->dispatch);
}

static bool begin(const Watch *watch, Allocation what, uint64_t demand, int lane, Report *report)
{
    Allocated *allocated = watch->self;
    if (watches_part(watch)) { /* what is said depends on all that has run before */
        require_order(watch);
        return false;
    }
    if (!allocated->first[what])
        allocated->first[what] = watch->step->address;
    /* The cause is no instruction; it keeps apart the findings of one line. */
    *report = (Report){.kind = "resources",
                       .address = allocated->first[what],
                       .cause = what,
                       .demand = demand,
                       .lane = lane};
    return report_open(watch, report);
}

static RegisterUse whole_use(const Watch *watch)
{
    const Allocated *allocated = watch->self;
    RegisterUse use = allocated->named;
    register_use_add_kernel(&use, program_of(watch), allocated->kernel);
    return use;
}

static void report_vgpr(const Watch *watch, unsigned code)
{
    const Allocated *allocated = watch->self;
    Report report;
    if (!begin(watch, ALLOCATE_VGPRS, allocated->named.vgprs + allocated->named.agprs, NO_LANE,
               &report))
        return;
    RegisterUse use = whole_use(watch);
    const Descriptor *descriptor = &allocated->kernel->descriptor;
    bool is_agpr = code_is_agpr(code);
    report_register(watch, code, &report.message);
    text_printf(&report.message, " is beyond the %u %s that the kernel allocates",
                is_agpr ? descriptor->agpr_count : descriptor->vgpr_count,
                is_agpr ? "AGPRs" : "VGPRs");
    allocation_print_vgprs(program_of(watch), allocated->kernel, &use, &report.fix);
    report_finish(watch, &report);
}

/* `alias` is the named register that lies in the same place, if any does. */
static void report_sgpr(const Watch *watch, unsigned code, const char *alias)
{
    const Allocated *allocated = watch->self;
    Report report;
    if (!begin(watch, ALLOCATE_SGPRS, allocated->named.sgprs, NO_LANE, &report))
        return;
    RegisterUse use = whole_use(watch);
    if (alias)
        text_printf(&report.message, "s%u is also %s, at the top of", code, alias);
    else
        text_printf(&report.message, "s%u is beyond", code);
    text_printf(&report.message, " the %u SGPRs that the kernel allocates",
                allocated_sgprs(checker_target(watch->checker), allocated->kernel));
    allocation_print_sgprs(program_of(watch), allocated->kernel, &use, &report.fix);
    report_finish(watch, &report);
}

/* Code may number the top SGPRs, as long as it does not also use them under their names. */
static const char *find_alias(const Allocated *allocated, unsigned *alias_code)
{
    const Target *target = allocated->kernel->target;
    const RegisterUse *named = &allocated->named;
    if (target_has(target, FEATURE_ALL_SGPRS))
        return NULL;
    bool uses_xnack_mask = named->xnack_mask || target->xnack == SETTING_ON;
    const struct {
        const char *name;
        unsigned depth; /* below the top; 0 if it is not in use */
    } aliases[] = {
        {"VCC", named->vcc ? 2 : 0},
        {"XNACK_MASK", uses_xnack_mask && target_has(target, FEATURE_XNACK_MASK_SGPRS) ? 4 : 0},
        {"FLAT_SCRATCH", reserved_sgprs(target, false, named->flat_scratch, false)},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        unsigned first = allocated_sgprs(target, allocated->kernel) - aliases[i].depth;
        for (*alias_code = first; aliases[i].depth && *alias_code < first + 2; ++*alias_code)
            if (named->sgpr_is_named[*alias_code])
                return aliases[i].name;
    }
    return NULL;
}

static void trim_blocks(const Watch *watch, RegRange *ranges, unsigned count)
{
    for (RegRange *range = ranges; range < ranges + count; range++) {
        const RegRange whole = *range;
        while (range->count && skips_register(watch, whole, whole.first + range->count - 1u))
            range->count--;
    }
}

/* Returns whether the registers that the instruction numbers all exist. */
static bool check_registers(const Watch *watch)
{
    Allocated *allocated = watch->self;
    const Target *target = checker_target(watch->checker);
    RegisterUse own = {0};
    Effects effects = watch->facts->effects;
    trim_blocks(watch, effects.reads, effects.read_count);
    trim_blocks(watch, effects.writes, effects.write_count);
    register_use_add(&own, target, &effects);
    register_use_add(&allocated->named, target, &effects);
    bool vgprs_fit = own.vgprs <= allocated->kernel->descriptor.vgpr_count;
    bool agprs_fit = own.agprs <= allocated->kernel->descriptor.agpr_count;
    bool sgprs_fit = own.sgprs <= allocated_sgprs(target, allocated->kernel);
    if (!vgprs_fit)
        report_vgpr(watch, REG_VGPR + own.vgprs - 1);
    if (!agprs_fit)
        report_vgpr(watch, REG_AGPR + own.agprs - 1);
    if (!sgprs_fit)
        report_sgpr(watch, own.sgprs - 1, NULL);
    unsigned code;
    const char *alias = find_alias(allocated, &code);
    if (alias && !allocated->first[ALLOCATE_SGPRS])
        report_sgpr(watch, code, alias);
    return vgprs_fit && agprs_fit && sgprs_fit;
}

/* A range that M0 moves out of its register file is left empty. */
static bool strays(const RegRange *ranges, const RegRange *named, unsigned count, unsigned end)
{
    for (unsigned i = 0; i < count; i++)
        if (!ranges[i].count ||
            (ranges[i].first != named[i].first && ranges[i].first + ranges[i].count > end))
            return true;
    return false;
}

/* The index is as likely to be wrong as the descriptor, so this has no fix. */
static void check_indexed(const Watch *watch)
{
    const Target *target = checker_target(watch->checker);
    const Kernel *kernel = watched_kernel(watch);
    const Effects *reached = watch->effects, *named = &watch->facts->effects;
    bool is_vector = isa_unit(watch->step->inst) == UNIT_VALU;
    unsigned count = is_vector ? kernel->descriptor.vgpr_count
                               : MIN_OF(allocated_sgprs(target, kernel), target_sgprs(target));
    unsigned end = count + (is_vector ? REG_VGPR : 0);
    Report report;
    if ((is_vector && !lanes_touched(watch->step)) ||
        !(strays(reached->reads, named->reads, named->read_count, end) ||
          strays(reached->writes, named->writes, named->write_count, end)) ||
        !report_begin(watch, "resources", NO_CAUSE, NO_LANE, &report))
        return;
    text_printf(&report.message, "the index in M0 (0x%x) reaches beyond the wave's %u %s",
                watch->step->wave->sgpr[REG_M0], count, is_vector ? "VGPRs" : "SGPRs");
    report_finish(watch, &report);
}

static void report_bytes(const Watch *watch, Allocation what, uint64_t needed, uint64_t declared,
                         int lane)
{
    static const char *const names[ALLOCATE_COUNT] = {
        [ALLOCATE_LDS] = "LDS", [ALLOCATE_SCRATCH] = "scratch", [ALLOCATE_ARGUMENTS] = "arguments"};
    Report report;
    if (!begin(watch, what, needed, lane, &report))
        return;
    text_printf(&report.message,
                "%s %" PRIu64 " bytes of %s, but the descriptor allocates %" PRIu64,
                what == ALLOCATE_ARGUMENTS ? "the kernel has" : "this access needs", needed,
                names[what], declared);
    allocation_print_bytes(program_of(watch), watched_kernel(watch), what, needed, &report.fix);
    if (what != ALLOCATE_ARGUMENTS)
        text_add(&report.fix, " or more, unless the address is wrong");
    report_finish(watch, &report);
}

static void check_descriptor(const Watch *watch)
{
    const Kernel *kernel = watched_kernel(watch);
    const Target *target = checker_target(watch->checker);
    uint64_t declared = declared_argument_bytes(program_of(watch), kernel), end = 0;
    for (size_t i = 0; i < kernel->signature.param_count; i++)
        end = MAX_OF(end, (uint64_t)kernel->signature.params[i].offset +
                              kernel->signature.params[i].size);
    if (declared && declared < end)
        report_bytes(watch, ALLOCATE_ARGUMENTS, kernel->kernarg_bytes, declared, NO_LANE);

    Report report;
    if (!target_has(target, FEATURE_SGPR_INIT_BUG) ||
        kernel->descriptor.sgpr_count == SGPRS_WITH_INIT_BUG)
        return;
    if (watches_part(watch)) /* each part would count it */
        require_order(watch);
    if (!report_begin(watch, "resources", NO_CAUSE, NO_LANE, &report))
        return;
    report.severity = FINDING_WARNING; /* LLVM says so, and the manual does not */
    text_printf(&report.message,
                "%s may start a wave's SGPRs wrongly unless the kernel allocates %d, and it has %u",
                target->name, SGPRS_WITH_INIT_BUG, kernel->descriptor.sgpr_count);
    RegisterUse use = whole_use(watch);
    allocation_print_sgprs(program_of(watch), kernel, &use, &report.fix);
    report_finish(watch, &report);
}

/* The wave's state is the address of the message that freed its VGPRs, or 0. */
static void follow_deallocation(const Watch *watch)
{
    uint64_t *message = watch->wave;
    Report report;
    if (isa_deallocates_vgprs(watch->facts->target, watch->step->inst)) {
        *message = watch->step->address;
    } else if (*message && !format_is_scalar(isa_row(watch->step->inst)->format) &&
               report_begin(watch, "resources", *message, NO_LANE, &report)) {
        text_add(&report.message,
                 "this is a vector instruction, but the wave has given up its VGPRs");
        text_add(&report.cause_message, "it does so here");
        report_finish(watch, &report);
        *message = 0;
    }
}

static inline bool is_settled(const void *self, const Facts *facts)
{
    const Allocated *allocated = self;
    return !allocated->kernel || (facts->inst_index < allocated->cleared.count &&
                                  allocated->cleared.items[facts->inst_index]);
}

static bool admits(const Watch *watch, const Stretch *stretch UNUSED)
{
    return !*(const uint64_t *)watch->wave;
}

NOT_INLINED void check_instruction(const Watch *watch)
{
    if (watch->facts->communicates || *(const uint64_t *)watch->wave)
        follow_deallocation(watch);
    Allocated *allocated = watch->self;
    uint32_t index = watch->step->inst_index;
    /* In IR an index that is out of range is no fault; it gives poison. */
    if (watch->effects != &watch->facts->effects && !watch->source &&
        !allocated->first[ALLOCATE_VGPRS])
        check_indexed(watch);
    if (is_settled(allocated, watch->facts))
        return;
    if (!allocated->cleared.count)
        check_descriptor(watch);
    while (allocated->cleared.count <= index)
        VEC_PUSH(&allocated->cleared, false);
    allocated->cleared.items[index] = check_registers(watch);
}

static void before(const Watch *watch)
{
    if (watch->facts->communicates || *(const uint64_t *)watch->wave ||
        watch->effects != &watch->facts->effects || !is_settled(watch->self, watch->facts))
        check_instruction(watch);
}

static bool has_descriptor(const Kernel *kernel)
{
    return kernel->abi != ABI_LISTING && kernel->abi != ABI_SHADER;
}

static unsigned furthest_lane(const Access *access, uint64_t lanes)
{
    unsigned furthest = (unsigned)first_lane(lanes);
    FOR_EACH_BIT(lane, lanes)
        if (access->addr[lane] > access->addr[furthest])
            furthest = (unsigned)lane;
    return furthest;
}

bool lds_is_underdeclared(const Watch *watch, const Access *access)
{
    const Kernel *kernel = watched_kernel(watch);
    uint32_t allocated = watch->step->group->lds_bytes;
    if (access->space != SPACE_LDS || !access->dropped || !has_descriptor(kernel) ||
        allocated != align_up(kernel->descriptor.lds_bytes, 4))
        return false;
    uint64_t end = access->addr[furthest_lane(access, access->dropped)] + access->bytes;
    return end > allocated && end <= target_lds_bytes(checker_target(watch->checker));
}

static bool ends_by(const Access *access, uint64_t end)
{
    uint64_t spare = 0;
    FOR_EACH_BIT(lane, access->lanes & ~access->repeating)
        spare |= end - access->bytes - access->addr[lane];
    return (int64_t)spare >= 0;
}

static void check_scratch(const Watch *watch, const Access *access)
{
    const Descriptor *descriptor = &watched_kernel(watch)->descriptor;
    if (descriptor->dynamic_stack || (watch->source && watch->source->has_unbounded_stack))
        return;
    const Wave *wave = watch->step->wave;
    uint64_t allocated = align_up(descriptor->scratch_bytes, 4) * wave_lanes(wave);
    if (!access->dropped && (wave->port->scratch_ready <= allocated || ends_by(access, allocated)))
        return;
    unsigned lane = furthest_lane(access, access->lanes | access->dropped);
    uint64_t needed =
        scratch_address_at(wave_lanes(wave), access->addr[lane] + access->bytes - 1) / 4 * 4 + 4;
    if (needed > align_up(descriptor->scratch_bytes, 4) &&
        access->addr[lane] < MAX_WAVE_SCRATCH_BYTES)
        report_bytes(watch, ALLOCATE_SCRATCH, needed, descriptor->scratch_bytes, (int)lane);
}

static void on_access(const Watch *watch, const Access *access)
{
    const Allocated *allocated = watch->self;
    /* Compilers widen loads, and hoist them; one whose value matters shows in the result. */
    if (!allocated->kernel || (watch->source && access->kind == ACCESS_LOAD))
        return;
    if (access->space == SPACE_SCRATCH) {
        check_scratch(watch, access);
    } else if (lds_is_underdeclared(watch, access)) {
        unsigned lane = furthest_lane(access, access->dropped);
        report_bytes(watch, ALLOCATE_LDS, access->addr[lane] + access->bytes,
                     allocated->kernel->descriptor.lds_bytes, (int)lane);
    }
}

static bool merge(void *self, const void *other_self)
{
    Allocated *allocated = self;
    const Allocated *other = other_self;
    unsigned code;
    if (other->kernel)
        allocated->kernel = other->kernel;
    register_use_merge(&allocated->named, &other->named);
    return !allocated->kernel || !find_alias(allocated, &code);
}

static void forget(void *self)
{
    Allocated *allocated = self;
    VEC_FREE(&allocated->cleared);
    *allocated = (Allocated){0};
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    for (unsigned i = 0; event == GROUP_BEGIN && i < watch->step->group->wave_count; i++)
        *(uint64_t *)waves[i] = 0;
    Allocated *allocated = watch->self;
    const Kernel *kernel = has_descriptor(watched_kernel(watch)) ? watched_kernel(watch) : NULL;
    if (allocated->kernel != kernel) {
        forget(allocated);
        allocated->kernel = kernel;
    }
}

const CheckerClass resources_checker = {
    .kinds = CHECK_RESOURCES,
    .self_bytes = sizeof(Allocated),
    .wave_bytes = sizeof(uint64_t),
    .before = before,
    .accesses = ACCESSES_TO(SPACE_SCRATCH) | DROPPED_ACCESSES,
    .access = on_access,
    .group = on_group,
    .free_self = forget,
    .is_settled = is_settled,
    .admits = admits,
    .merge = merge,
};
