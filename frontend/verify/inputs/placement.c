#include "frontend/verify/inputs/placement.h"

enum {
    /* Each kind comes round in turn, so that even a few trials have all; the periods are coprime.
     */
    OVERLAP_PERIOD = 4,
    MISALIGNMENT_PERIOD = 3,
    APERTURE_PERIOD = 5,
    NULL_PERIOD = 13,
    END_OF_ROOM_PERIOD = 17,

    USUAL_ALIGNMENT = 16,
    MOST_NEARBY_STEPS = 7,
    MOST_PRIVATE_SHIFT = 32,
};

typedef struct {
    InputPlan *plan;
    Trial *trial;
    Random *random;
} Placer;

bool placement_is_an_input(const InputPlan *plan)
{
    unsigned used = 0;
    FOR_EACH(slot, &plan->slots)
        if (slot->is_movable && slot->usage)
            used += slot->usage->compared ? 2 : slot->usage->dereferenced;
    return used > 1;
}

bool pointers_overlap(const InputPlan *plan, const Trial *trial)
{
    for (size_t i = 0; i < plan->param_count; i++)
        if (trial->pointers[i].owner != i)
            return true;
    return trial->pointee_spacing != POINTEE_SPACING;
}

bool pointer_is_in_use(const InputPlan *plan, const Trial *trial, size_t index)
{
    const Slot *slot = &plan->slots.items[index];
    return slot->place == NO_SLOT || trial->pointers[slot->place].space == slot->space;
}

uint32_t place_word(const InputPlan *plan, const Trial *trial, size_t index)
{
    const Pointer *pointer = &trial->pointers[index];
    uint32_t back = 0;
    for (size_t i = pointer->owner; i < index; i++)
        back += plan->slots.items[i].binding.kind == BINDING_PLACE;
    return (uint32_t)pointer->shift | back << PLACE_LENDER_SHIFT |
           (uint32_t)pointer->space << PLACE_SPACE_SHIFT;
}

static bool can_move(const Placer *placer, size_t index)
{
    const Slot *slot = &placer->plan->slots.items[index];
    return slot->is_movable && !slot->shift && slot->extent.before % USUAL_ALIGNMENT == 0 &&
           pointer_is_in_use(placer->plan, placer->trial, index) &&
           !placer->trial->pointers[index].is_null;
}

/* What an earlier trial learnt may hold for one path only, so now and then it is tried again. */
static uint64_t step_of(const Placer *placer, const Slot *slot)
{
    uint64_t promised = MAX_OF(slot->attrs ? slot->attrs->align : 0, 1);
    if (slot->usage && slot->usage->by_descriptor)
        return MAX_OF(promised, USUAL_ALIGNMENT);
    return random_chance(placer->random, 85) ? MAX_OF(promised, slot->alignment) : promised;
}

static uint64_t promised_bytes(const Slot *slot)
{
    return slot->attrs->type ? slot->attrs->type->size : slot->attrs->dereferenceable;
}

static bool set_pointer(const Placer *placer, size_t index, size_t owner, uint64_t shift)
{
    const InputPlan *plan = placer->plan;
    Trial *trial = placer->trial;
    const Slot *slot = &plan->slots.items[index], *lender = &plan->slots.items[owner];
    Extent *extent = &trial->extents[owner], old = *extent;
    if (slot->space == IR_SPACE_PRIVATE) {
        if (shift > MOST_PRIVATE_SHIFT || shift + promised_bytes(slot) > lender->binding.type->size)
            return false;
    } else {
        extent->before = MAX_OF(extent->before, slot->extent.before);
        extent->after = MAX_OF(extent->after, shift + slot->extent.after);
        if (slot->space == IR_SPACE_LOCAL &&
            extent->before + extent->after > trial_lds_room(plan, trial, owner)) {
            *extent = old;
            return false;
        }
    }
    trial->pointers[index].owner = (uint32_t)owner;
    trial->pointers[index].shift = (int64_t)shift;
    return true;
}

/* Mostly all go to one space, where they can overlap. False if there are none. */
static bool choose_apertures(const Placer *placer, uint32_t number)
{
    static const IrSpace spaces[] = {IR_SPACE_LOCAL, IR_SPACE_PRIVATE, IR_SPACE_GLOBAL};
    const InputPlan *plan = placer->plan;
    bool any = false;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (slot->place != i || !plan->slots.items[slot->binding.argument].is_movable ||
            slot->usual_space != IR_SPACE_GLOBAL)
            continue;
        any = true;
        bool strays = number >= 2 * APERTURE_PERIOD && random_chance(placer->random, 25);
        placer->trial->pointers[i].space =
            strays ? RANDOM_PICK(placer->random, spaces) : spaces[number / APERTURE_PERIOD % 2];
    }
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (slot->space == IR_SPACE_LOCAL && slot->place != NO_SLOT &&
            pointer_is_in_use(plan, placer->trial, i))
            placer->trial->extents[i].after =
                MIN_OF((uint64_t)plan->stride * WAVE_LANES + promised_bytes(slot),
                       trial_lds_room(plan, placer->trial, i) / 2);
    }
    return any;
}

static void misalign(const Placer *placer)
{
    for (size_t i = 0; i < placer->plan->slots.count; i++) {
        if (!can_move(placer, i))
            continue;
        uint64_t step = step_of(placer, &placer->plan->slots.items[i]);
        uint64_t steps = 1 + 2 * random_below(placer->random, 4);
        if (!set_pointer(placer, i, i, step * steps))
            set_pointer(placer, i, i, step);
    }
}

static bool may_overlap(const Placer *placer, size_t index)
{
    const Slot *slot = &placer->plan->slots.items[index];
    return can_move(placer, index) && slot->attrs && !(slot->attrs->flags & IR_ATTR_NOALIAS) &&
           slot->usual_space != IR_SPACE_CONSTANT;
}

static bool overlap_shows(const Slot *a, const Slot *b)
{
    bool both_used = a->usage->dereferenced && b->usage->dereferenced;
    return a->space == b->space && ((both_used && (a->usage->written || b->usage->written)) ||
                                    (a->usage->compared && b->usage->compared));
}

static int64_t some_access(const Placer *placer, const Slot *slot)
{
    unsigned count = MIN_OF(slot->access_count, REMEMBERED_ACCESSES);
    return count ? slot->accesses[random_below(placer->random, count)] : 0;
}

/* How far the second pointer lies after the first: not at all, or so that two accesses meet. */
static int64_t choose_distance(const Placer *placer, const Slot *first, const Slot *second,
                               uint64_t step)
{
    if (random_chance(placer->random, 35))
        return 0;
    int64_t distance = some_access(placer, first) - some_access(placer, second);
    if (!distance || random_chance(placer->random, 30)) {
        uint64_t steps = 1 + random_below(placer->random, MOST_NEARBY_STEPS);
        distance += (int64_t)(random_chance(placer->random, 50) ? step * steps : -step * steps);
    }
    return distance - distance % (int64_t)step;
}

static bool has_borrower(const Placer *placer, size_t owner)
{
    for (size_t i = owner + 1; i < placer->plan->param_count; i++)
        if (placer->trial->pointers[i].owner == owner)
            return true;
    return false;
}

static bool join(const Placer *placer, size_t first, size_t second, bool equal)
{
    const Slot *a = &placer->plan->slots.items[first], *b = &placer->plan->slots.items[second];
    const Pointer *pointer = &placer->trial->pointers[first];
    uint64_t own_step = step_of(placer, b), step = MAX_OF(step_of(placer, a), own_step);
    int64_t distance = equal ? 0 : choose_distance(placer, a, b, step);
    uint64_t start = align_up((uint64_t)pointer->shift, own_step);
    if (pointer->owner == first && !has_borrower(placer, first) &&
        !set_pointer(placer, first, first, start + (uint64_t)MAX_OF(-distance, 0)))
        distance = 0;
    uint64_t shift = (uint64_t)MAX_OF(pointer->shift + distance, 0);
    return set_pointer(placer, second, pointer->owner, align_up(shift, own_step));
}

static void overlap(const Placer *placer, bool all_equal)
{
    const InputPlan *plan = placer->plan;
    bool any = false;
    for (size_t second = 1; second < plan->param_count; second++) {
        size_t start = random_below(placer->random, second);
        bool is_left_alone = !all_equal && any && random_chance(placer->random, 40);
        for (size_t i = 0; i < second && !is_left_alone && may_overlap(placer, second); i++) {
            size_t first = (start + i) % second;
            if (!may_overlap(placer, first) ||
                !overlap_shows(&plan->slots.items[first], &plan->slots.items[second]) ||
                (!all_equal && !any && second + 1 < plan->param_count &&
                 random_chance(placer->random, 25)))
                continue;
            any |= join(placer, first, second, all_equal);
            break;
        }
    }
    if (plan->pointees != NO_SLOT && (!any || random_chance(placer->random, 50))) {
        placer->trial->pointee_spacing = random_chance(placer->random, 60) ? 0 : USUAL_ALIGNMENT;
        any = true;
    }
    /* Lanes would mostly race, and then nothing is compared. */
    if (any && (all_equal || random_chance(placer->random, 60)))
        trial_set_items(plan, placer->trial, 1);
}

static void make_null(const Placer *placer, bool all)
{
    const InputPlan *plan = placer->plan;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (can_move(placer, i) && slot->space == IR_SPACE_GLOBAL && slot->attrs &&
            slot->usage->compared && !promised_bytes(slot) &&
            !(slot->attrs->flags & IR_ATTR_NONNULL) && (all || random_chance(placer->random, 50)) &&
            (slot->binding.kind != BINDING_SPREAD || trial_set_items(plan, placer->trial, 1)))
            placer->trial->pointers[i].is_null = true;
    }
}

/* An LDS pointer goes as high as it can. A private one goes past its block, in case it is unused.
 */
static void move_to_end_of_room(const Placer *placer)
{
    const InputPlan *plan = placer->plan;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (!can_move(placer, i) || random_chance(placer->random, 30))
            continue;
        if (slot->space == IR_SPACE_PRIVATE && plan->options.against_ir && !promised_bytes(slot))
            placer->trial->pointers[i].shift = (int64_t)slot->binding.type->size;
        if (slot->space != IR_SPACE_LOCAL || !slot->usage->dereferenced)
            continue;
        Extent extent = placer->trial->extents[i];
        uint64_t spare = trial_lds_room(plan, placer->trial, i) - extent.before - extent.after;
        if ((int64_t)spare > 0)
            set_pointer(placer, i, i, spare - spare % slot->param.pointee_align);
    }
}

void placement_choose(InputPlan *plan, uint32_t number, Trial *trial)
{
    Placer placer = {plan, trial, &plan->random};
    bool in_apertures = number % APERTURE_PERIOD == 3 && choose_apertures(&placer, number);
    if (number % NULL_PERIOD == 5)
        make_null(&placer, number < NULL_PERIOD);
    if (number % END_OF_ROOM_PERIOD == 7) {
        move_to_end_of_room(&placer);
        return;
    }
    if (number % MISALIGNMENT_PERIOD == 0)
        misalign(&placer);
    if (in_apertures ? number / (2 * APERTURE_PERIOD) % 2 == 0 : number % OVERLAP_PERIOD == 2)
        overlap(&placer, number < (in_apertures ? 2 * APERTURE_PERIOD : OVERLAP_PERIOD));
}

bool placement_relax(const InputPlan *plan, Trial *trial, unsigned kinds)
{
    bool changed = kinds & PLACED_OVERLAPPING && trial->pointee_spacing != POINTEE_SPACING;
    if (changed)
        trial->pointee_spacing = POINTEE_SPACING;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Slot *slot = &plan->slots.items[i];
        Pointer *pointer = &trial->pointers[i], old = *pointer;
        /* A block that a flat pointer has left is not there to be lent. */
        if (kinds & PLACED_OVERLAPPING || (kinds & PLACED_IN_APERTURE && slot->place != NO_SLOT &&
                                           slot->space != IR_SPACE_GLOBAL))
            pointer->owner = (uint32_t)i;
        if (kinds & PLACED_ASIDE && slot->is_movable && !trial->tame)
            pointer->shift = slot->shift;
        if (kinds & PLACED_IN_APERTURE)
            pointer->space = slot->usual_space;
        pointer->is_null &= !(kinds & PLACED_NULL);
        changed |= pointer->owner != old.owner || pointer->shift != old.shift ||
                   pointer->space != old.space || pointer->is_null != old.is_null;
    }
    for (size_t i = 0; changed && kinds & PLACED_ASIDE && i < plan->slots.count; i++)
        trial->extents[i] = plan->slots.items[i].extent;
    return changed;
}

bool placement_realign(InputPlan *plan, Trial *trial, size_t owner, uint64_t claimed)
{
    bool changed = false;
    for (size_t i = 0; i < plan->slots.count; i++) {
        Slot *slot = &plan->slots.items[i];
        Pointer *pointer = &trial->pointers[i];
        bool is_there =
            owner == NO_SLOT ? slot->space == IR_SPACE_PRIVATE : pointer->owner == owner;
        uint64_t has = (uint64_t)pointer->shift & -(uint64_t)pointer->shift;
        uint64_t needed = claimed ? claimed : MIN_OF(2 * has, USUAL_ALIGNMENT);
        if (!is_there || !slot->is_movable || pointer->shift == slot->shift || has >= needed)
            continue;
        slot->alignment = MAX_OF(slot->alignment, needed);
        pointer->shift -= pointer->shift % (int64_t)needed;
        changed = true;
    }
    return changed;
}
