/* Accesses that the hardware drops in silence. */
#include "sim/check/checker.h"
#include "sim/memory/resource.h"

#include <inttypes.h>

static void explain_buffer(const Watch *watch, uint64_t address, Report *report)
{
    const Wave *wave = watch->step->wave;
    Resource resource = resource_read(wave, &watch->facts->plan);
    if (resource.unbound && isa_unit(watch->step->inst) != UNIT_SMEM) {
        text_add(&report->message, "the buffer descriptor is unbound (its data format is 0)");
        return;
    }
    text_printf(&report->message,
                "offset %" PRId64 " is outside its buffer descriptor (num_records %u",
                (int64_t)(address - resource.base), resource.records);
    if (resource.stride)
        text_printf(&report->message, ", stride %u", resource.stride);
    text_add_char(&report->message, ')');
}

static void explain_lds(const Watch *watch, uint64_t address, unsigned bytes, Report *report)
{
    uint32_t allocated = watch->step->group->lds_bytes;
    text_printf(&report->message, "LDS address %" PRIu64 " is outside ", address);
    if (address + bytes > allocated) {
        text_printf(&report->message, "the workgroup's %u bytes", allocated);
        return;
    }
    text_printf(&report->message, "the limit of %u in M0", watch->step->wave->sgpr[REG_M0]);
    report_needs(watch, report, "s_mov_b32 m0, -1");
}

/*
 * Triton masks a lane with an offset of 2^31, into a descriptor that it makes nearly that large
 * whatever the buffer. A small negative offset is no such mask.
 */
static uint64_t masked_lanes(const Watch *watch, const Access *access)
{
    const uint32_t mask = UINT32_C(1) << 31, slack = 1 << 20;
    if (access->space != SPACE_GLOBAL || !watch->step->inst->offen)
        return 0;
    Resource resource = resource_read(watch->step->wave, &watch->facts->plan);
    if (resource.unbound || mask - resource.records > slack)
        return 0;
    uint64_t lanes = 0, start = resource.base + scalar_offset(watch->step->wave, watch->step->inst);
    FOR_EACH_BIT(lane, access->dropped)
        if (access->addr[lane] - start - mask < slack)
            lanes |= UINT64_C(1) << lane;
    return lanes;
}

static void check(const Watch *watch, const Access *access)
{
    static const char *const outcomes[] = {"the load gives 0", "the store is dropped",
                                           "the atomic is dropped"};
    int lane =
        access->dropped ? first_lane(access->dropped & ~masked_lanes(watch, access)) : NO_LANE;
    Report report;
    /* The later pieces of an access are not counted again. */
    uint64_t *counted = watch->self, instruction = checker_instructions(watch->checker);
    if (lane == NO_LANE || access->space == SPACE_SCRATCH /* which faults */ ||
        *counted == instruction ||
        (checker_has(watch->checker, CHECK_RESOURCES) && lds_is_underdeclared(watch, access)))
        return;
    *counted = instruction;
    if (!report_begin(watch, "bounds", NO_CAUSE, access->scalar ? NO_LANE : lane, &report))
        return;
    uint64_t address = access->addr[lane];
    if (access->space == SPACE_LDS)
        explain_lds(watch, address, access->bytes, &report);
    else if (access->space == SPACE_GDS)
        text_printf(&report.message, "GDS address %" PRIu64 " is outside the range in M0 (0x%x)",
                    address, watch->step->wave->sgpr[REG_M0]);
    else
        explain_buffer(watch, address, &report);
    text_printf(&report.message, ", so %s", outcomes[access->kind]);
    report_finish(watch, &report);
}

const CheckerClass bounds_checker = {
    .kinds = CHECK_BOUNDS,
    .self_bytes = sizeof(uint64_t),
    .accesses = DROPPED_ACCESSES,
    .access = check,
};
