#include "frontend/verify/inputs/growth.h"

#include "frontend/verify/inputs/placement.h"

enum {
    SLACK_BYTES = 64,  /* for loads that a compiler widens */
    LEAD_GRAIN = 4096, /* keeps a pointer aligned when its buffer grows downward */
    LDS_GRAIN = 64,
    WILD_GROWTH_BYTES = 1 << 16, /* beyond what tame inputs need */
    MOST_BUFFER_BYTES = 1 << 25,
    MOST_RECORD_BYTES = 1 << 20, /* of calls, so that a loop which does not end is soon given up */
};

/* An access this close to a buffer was meant for it. */
#define NEARBY_BYTES (UINT64_C(1) << 36)

static bool grow_lds(const InputPlan *plan, Trial *trial, size_t index, int64_t offset,
                     uint32_t size)
{
    Extent *extent = &trial->extents[index];
    uint64_t room = trial_lds_room(plan, trial, index);
    if (offset < -(int64_t)extent->before) {
        uint64_t before = align_up((uint64_t)-offset, plan->slots.items[index].param.pointee_align);
        if (before >= room)
            return false;
        extent->before = before;
        extent->after = MIN_OF(extent->after, room - before);
        trial_forget_memory(trial);
        return true;
    }
    uint64_t end = (uint64_t)(offset + size), most = room - MIN_OF(extent->before, room);
    if (offset + size <= (int64_t)extent->after || end > most)
        return false;
    uint64_t roomy = MAX_OF(align_up(end, LDS_GRAIN) + SLACK_BYTES, 2 * extent->after);
    extent->after = MIN_OF(roomy, (end + most) / 2);
    return true;
}

static bool grow_buffer(const InputPlan *plan, Trial *trial, size_t index, int64_t offset,
                        uint32_t size)
{
    const Slot *slot = &plan->slots.items[index];
    Extent *extent = &trial->extents[index];
    uint64_t most = trial->tame || trial->is_enlarged
                        ? MOST_BUFFER_BYTES
                        : 2 * (slot->extent.before + slot->extent.after) + WILD_GROWTH_BYTES;
    if (plan->options.against_ir && slot->variable &&
        stand_in_of(plan->harness->options.stand_ins, slot->variable))
        most = MIN_OF(most, MOST_RECORD_BYTES);
    if (offset < -(int64_t)extent->before) {
        if (slot->variable || index == plan->pointees || (uint64_t)-offset > most)
            return false;
        extent->before +=
            align_up(MAX_OF((uint64_t)-offset - extent->before, extent->before), LEAD_GRAIN);
        return true;
    }
    int64_t end = offset + size;
    if (end <= (int64_t)extent->after || (uint64_t)end > most)
        return false;
    /* The other lanes are likely to reach further. */
    extent->after =
        MIN_OF(MAX_OF(align_up((uint64_t)end, LDS_GRAIN) + SLACK_BYTES, 2 * extent->after), most);
    return true;
}

/* Where all that a pointer reaches lies far from it, it needs no buffer at its own address. */
static bool move_away(const InputPlan *plan, Trial *trial, const Reference *reference, size_t index,
                      int64_t offset)
{
    const Slot *slot = &plan->slots.items[index];
    InterpRange touched = interp_touched(reference->run, reference->setup.regions[index]);
    if (!trial->tame || !slot->is_movable || !slot->attrs || slot->attrs->dereferenceable ||
        trial->pointers[index].shift || touched.end > touched.begin)
        return false;
    if (slot->space == IR_SPACE_LOCAL &&
        (!plan->options.lds_addresses_wrap || slot->usage->must_not_wrap || offset < 0))
        return false;
    int64_t grain = slot->space == IR_SPACE_LOCAL ? slot->param.pointee_align : LEAD_GRAIN;
    trial->pointers[index].shift = (int64_t) - (uint64_t)(offset & -grain);
    return trial->pointers[index].shift != 0;
}

/* A test may claim an alignment at an odd offset from its pointer, which then has to be odd too. */
bool skew_buffer(const InputPlan *plan, Trial *trial, const Reference *reference)
{
    const InterpResult *result = reference->result;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Region *region = reference->setup.regions[i];
        const Slot *slot = &plan->slots.items[i];
        if (!region || !region_holds(region, result->address, 1) || !result->inst ||
            !result->inst->align || slot->fixed_size || slot->param.kind == PARAM_LDS ||
            i == plan->pointees || trial->extents[i].before % LEAD_GRAIN)
            continue;
        uint64_t short_by = -result->address % MIN_OF(result->inst->align, LEAD_GRAIN);
        trial->extents[i].before += short_by;
        return short_by != 0;
    }
    return false;
}

/* The slot of the argument that the access is plainly based on, or NO_SLOT. */
static size_t base_slot(const InputPlan *plan, const IrInst *access)
{
    const IrValue *base = access ? ir_address_of(access) : NULL;
    while (base && (base->op == IR_GETELEMENTPTR || base->op == IR_BITCAST))
        base = base->operands[0];
    return base && base->kind == IR_VALUE_ARGUMENT &&
                   access->parent->parent == plan->harness->callee
               ? base->id
               : NO_SLOT;
}

bool grow_buffers(InputPlan *plan, Trial *trial, Reference *reference)
{
    const InterpResult *result = reference->result;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->setup.regions[i];
        uint64_t offset = region ? result->address - region->base - trial->extents[i].before : 0;
        if (!region || offset + NEARBY_BYTES > 2 * NEARBY_BYTES)
            continue;
        if (plan->slots.items[i].fixed_size)
            return false;
        bool is_lds = plan->slots.items[i].param.kind == PARAM_LDS;
        if ((is_lds ? grow_lds : grow_buffer)(plan, trial, i, (int64_t)offset, result->size) ||
            move_away(plan, trial, reference, i, (int64_t)offset))
            return true;
        reference->too_large = !region_holds(region, result->address, result->size);
    }
    size_t base = base_slot(plan, result->inst);
    const Region *region = base == NO_SLOT ? NULL : reference->setup.regions[base];
    return region &&
           move_away(plan, trial, reference, base,
                     (int64_t)(result->address - region->base - trial->extents[base].before));
}

bool realign_pointers(InputPlan *plan, Trial *trial, const Reference *reference)
{
    const InterpResult *result = reference->result;
    size_t owner = NO_SLOT;
    for (size_t i = 0; i < plan->slots.count; i++)
        if (reference->setup.regions[i] &&
            region_holds(reference->setup.regions[i], result->address, 1))
            owner = i;
    return placement_realign(plan, trial, owner, result->inst ? result->inst->align : 0);
}
