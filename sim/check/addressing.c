/* Ways of forming an address that the manuals forbid, or on which the sources disagree. */
#include "sim/check/checker.h"
#include "sim/memory/resource.h"
#include "sim/memory/transfer.h"

#include <inttypes.h>

static void say(const Watch *watch, FindingSeverity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);

static void say(const Watch *watch, FindingSeverity severity, const char *format, ...)
{
    Report report = {.kind = "addressing",
                     .severity = severity,
                     .address = watch->step->address,
                     .cause = NO_CAUSE,
                     .lane = NO_LANE};
    if (!report_open(watch, &report))
        return;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&report.message, format, arguments);
    va_end(arguments);
    report_finish(watch, &report);
}

static void check_scalar(const Watch *watch)
{
    const Step *step = watch->step;
    const MemoryPlan *plan = &watch->facts->plan;
    int64_t scale = plan->execute == execute_scalar_scratch ? WAVE_LANES : 1;
    int64_t immediate = step->inst->offset, offset = scale * scalar_offset(step->wave, step->inst);
    uint32_t base = step->wave->sgpr[step->inst->src[SRC_BASE].code];
    if (immediate + offset < 0)
        say(watch, FINDING_ERROR,
            "the offsets of this scalar access add up to %" PRId64
            ", and a negative sum is illegal",
            immediate + offset);
    else if (plan->execute == execute_scalar_buffer && resource_read(step->wave, plan).swizzled)
        say(watch, FINDING_WARNING,
            "the manual both rules out a swizzled descriptor for a scalar access, and says that "
            "swizzling is ignored");
    else if (plan->bytes >= 4 && (base & 3) + (immediate & 3) + (offset & 3) >= 4)
        say(watch, FINDING_WARNING,
            "the sources disagree on whether a scalar access drops the two low bits of its "
            "address, or of each part of it");
}

static void check_transpose(const Watch *watch)
{
    if (watch->step->exec && watch->step->exec != all_lanes(watch->step))
        say(watch, FINDING_WARNING, "the manual requires all lanes to be active for %s",
            isa_row(watch->step->inst)->name);
}

/* These are faults of single chips, which LLVM steers clear of. */

static void check_scratch(const Watch *watch)
{
    const Step *step = watch->step;
    const Inst *inst = step->inst;
    const Target *target = watch->facts->target;
    const Operand *address = &inst->src[SRC_ADDRESS], *base = &inst->src[SRC_BASE];
    if (!address->dwords || !step->exec)
        return;
    if (inst->offset < 0 && inst->offset % 4 &&
        target_has(target, FEATURE_NEGATIVE_UNALIGNED_SCRATCH_BUG))
        say(watch, FINDING_ERROR,
            "on %s, a scratch access through a VGPR goes astray if its offset is negative and not "
            "a multiple of 4",
            target->name);
    if (!base->dwords || !target_has(target, FEATURE_SCRATCH_SWIZZLE_BUG))
        return;
    uint32_t uniform = register_read(step->wave, base->code, 0) + (uint32_t)inst->offset;
    FOR_EACH_BIT(lane, step->exec) {
        if ((register_read(step->wave, address->code, (unsigned)lane) & 3) + (uniform & 3) >= 4) {
            say(watch, FINDING_ERROR,
                "on %s, a scratch access goes astray if adding its VGPR carries out of the two low "
                "bits",
                target->name);
            return;
        }
    }
}

static bool is_misaligned(const Access *access, unsigned bytes)
{
    uint64_t addresses = 0;
    FOR_EACH_BIT(lane, access->lanes)
        addresses |= access->addr[lane];
    return addresses % natural_alignment(bytes);
}

static void on_access(const Watch *watch, const Access *access)
{
    const Inst *inst = watch->step->inst;
    const Target *target = watch->facts->target;
    if (access->space == SPACE_GLOBAL && watch->facts->queue == QUEUE_FLAT && inst->offset &&
        !access->part && target_has(target, FEATURE_FLAT_SEGMENT_OFFSET_BUG))
        say(watch, FINDING_ERROR, "on %s, a flat access ignores its offset in global memory",
            target->name);
    if (access->space == SPACE_LDS && access->bytes > 4 &&
        target_has(target, FEATURE_LDS_MISALIGNED_BUG) &&
        watched_kernel(watch)->descriptor.wgp_mode && is_misaligned(access, access->bytes))
        say(watch, FINDING_ERROR,
            "on %s in WGP mode, an LDS access of %u bytes must be aligned to %u", target->name,
            access->bytes, natural_alignment(access->bytes));
}

static void before(const Watch *watch)
{
    const Step *step = watch->step;
    uint32_t m0 = step->wave->sgpr[REG_M0];
    if (watch->facts->queue == QUEUE_SMEM)
        check_scalar(watch);
    else if (watch->facts->plan.element_bits)
        check_transpose(watch);
    else if (isa_row(step->inst)->format == FORMAT_SCRATCH)
        check_scratch(watch);
    else if (watch->facts->plan.execute == execute_ds_counter && m0 & UINT16_MAX && step->exec)
        say(watch, FINDING_WARNING,
            "the sources disagree on whether %s adds M0 (0x%x) to its LDS address",
            isa_row(step->inst)->name, m0);
}

static bool cares(const Facts *facts)
{
    if (facts->queue == QUEUE_SMEM)
        return facts->is_memory && isa_row(&facts->inst)->flags & (LOADS | STORES);
    const Target *target = facts->target;
    return facts->is_memory &&
           (facts->plan.element_bits || isa_row(&facts->inst)->format == FORMAT_SCRATCH ||
            (facts->queue == QUEUE_LDS && facts->plan.execute == execute_ds_counter) ||
            target_has(target, FEATURE_LDS_MISALIGNED_BUG) ||
            target_has(target, FEATURE_FLAT_SEGMENT_OFFSET_BUG));
}

const CheckerClass addressing_checker = {
    .kinds = CHECK_ADDRESSING,
    .cares = cares,
    .before = before,
    .accesses = ACCESSES_TO(SPACE_GLOBAL) | ACCESSES_TO(SPACE_LDS),
    .access = on_access,
};
