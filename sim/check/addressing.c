/* Ways of forming an address that the manuals forbid, or on which the sources disagree. */
#include "sim/check/checker.h"
#include "sim/memory/resource.h"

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
    else if ((base & 3) + (immediate & 3) + (offset & 3) >= 4)
        say(watch, FINDING_WARNING,
            "the sources disagree on whether a scalar access drops the two low bits of its "
            "address, or of each part of it");
}

static void check_transpose(const Watch *watch)
{
    if (watch->step->exec && ~watch->step->exec)
        say(watch, FINDING_WARNING, "the manual requires all lanes to be active for %s",
            isa_row(watch->step->inst)->name);
}

static void before(const Watch *watch)
{
    const Step *step = watch->step;
    uint32_t m0 = step->wave->sgpr[REG_M0];
    if (watch->facts->queue == QUEUE_SMEM)
        check_scalar(watch);
    else if (watch->facts->plan.execute == execute_ds_transpose)
        check_transpose(watch);
    else if (m0 & UINT16_MAX && step->exec)
        say(watch, FINDING_WARNING,
            "the sources disagree on whether %s adds M0 (0x%x) to its LDS address",
            isa_row(step->inst)->name, m0);
}

static bool cares(const Facts *facts)
{
    if (facts->queue == QUEUE_SMEM)
        return facts->is_memory && isa_row(&facts->inst)->flags & (LOADS | STORES);
    return facts->queue == QUEUE_LDS && (facts->plan.execute == execute_ds_counter ||
                                         facts->plan.execute == execute_ds_transpose);
}

const CheckerClass addressing_checker = {
    .kinds = CHECK_ADDRESSING,
    .cares = cares,
    .before = before,
};
