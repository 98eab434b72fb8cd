#include "frontend/verify/inputs/trial.h"

#include "frontend/verify/inputs/placement.h"

#include <string.h>

enum { SPARE_GROUPS = 8, STRADDLING_ONE_IN = 6, WILD_PERIOD = 4 };

uint64_t trial_items(const Trial *trial)
{
    return (uint64_t)trial->grid[0] * trial->grid[1] * trial->grid[2];
}

static bool shape_is_pinned(const InputPlan *plan)
{
    return plan->request->grid[0] || plan->request->group[0];
}

static bool group_is_fixed(const InputPlan *plan)
{
    return shape_is_pinned(plan) || interp_signature(plan->program)->required_group[0];
}

bool trial_set_items(const InputPlan *plan, Trial *trial, uint32_t items)
{
    if (group_is_fixed(plan) || items < plan->least_items ||
        (plan->needs_full_waves && items % plan->wave_lanes))
        return false;
    for (unsigned axis = 0; axis < 3; axis++)
        trial->grid[axis] = trial->group[axis] = axis ? 1 : items;
    trial->mask = UINT64_MAX;
    return true;
}

/* Where lanes overwrite one another, only a lone lane has an exact result. */
static uint32_t choose_items(InputPlan *plan, uint32_t number)
{
    Random *random = &plan->random;
    uint32_t lanes = plan->wave_lanes;
    if (number < 2)
        return number == 0 ? lanes : 1;
    if (random_chance(random, !plan_lanes_differ(plan) ? 92 : plan->races ? 65 : 10))
        return 1;
    if (random_chance(random, 55))
        return lanes;
    if (random_chance(random, 80))
        return 2 + (uint32_t)random_below(random, lanes - 2);
    uint32_t waves = 2 + (uint32_t)random_below(random, 3);
    return waves * lanes - (random_chance(random, 50) ? 0 : random_below(random, lanes));
}

static uint64_t choose_mask(Random *random, unsigned lanes)
{
    uint64_t first = random_bits(random), second = random_bits(random);
    const uint64_t masks[] = {
        first,
        first & second,
        first | second,
        UINT64_C(1) << first % lanes,
        UINT64_MAX << 1,
        UINT64_MAX << lanes / 2,
        UINT64_MAX << first % lanes,
        UINT64_C(0xaaaaaaaaaaaaaaaa),
    };
    return RANDOM_PICK(random, masks);
}

static void spread_over_axes(InputPlan *plan, Trial *trial)
{
    for (unsigned axis = 1; axis < plan->harness->summary.item_axes; axis++) {
        uint32_t extent = 1 + (uint32_t)random_below(&plan->random, 4);
        if (trial->group[0] % extent == 0) {
            trial->group[0] /= extent;
            trial->group[axis] = extent;
        }
    }
}

static bool allows_several_groups(const InputPlan *plan)
{
    FOR_EACH(slot, &plan->slots)
        if (slot->param.kind == PARAM_LDS)
            return false;
    return !plan->harness->summary.records_calls &&
           plan->harness->kernel == plan->harness->function &&
           !ir_find_attr(&plan->harness->function->attrs, "amdgpu-max-num-workgroups");
}

bool trial_can_widen(const InputPlan *plan)
{
    return !group_is_fixed(plan) && !ir_is_shader(plan->harness->function) &&
           !plan->harness->summary.records_calls;
}

/* It takes more than is needed, so that many work-items get there. */
bool trial_enlarge(const InputPlan *plan, Trial *trial, const uint32_t least_group[3],
                   const uint32_t least_groups[3])
{
    const Harness *harness = plan->harness;
    uint32_t room = interp_signature(plan->program)->max_group_items;
    bool may_widen = trial_can_widen(plan);
    bool may_add = !shape_is_pinned(plan) && allows_several_groups(plan), changed = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t *group = &trial->group[axis], groups = trial->grid[axis] / *group;
        uint32_t others = trial->group[0] * trial->group[1] * trial->group[2] / *group;
        if (may_widen && least_group[axis] > *group && least_group[axis] <= room / others &&
            (axis == 0 || harness->kernel == harness->function)) {
            *group = MIN_OF(2 * least_group[axis], room / others);
            trial->grid[axis] = groups * *group;
            changed = true;
        }
        uint64_t most = MOST_TRIAL_ITEMS / (trial_items(trial) / groups);
        if (may_add && least_groups[axis] > groups && least_groups[axis] <= most) {
            groups = (uint32_t)MIN_OF(least_groups[axis] + MIN_OF(least_groups[axis], SPARE_GROUPS),
                                      most);
            trial->grid[axis] = groups * *group;
            changed = true;
        }
    }
    trial->is_enlarged |= changed;
    return changed;
}

static void choose_shape(InputPlan *plan, uint32_t number, Trial *trial)
{
    const Harness *harness = plan->harness;
    bool is_kernel = harness->kernel == harness->function;
    if (group_is_fixed(plan)) {
        Launch launch = {0};
        Diag checked_before = {0};
        request_shape(plan->request, interp_signature(plan->program), &launch, &checked_before);
        memcpy(trial->grid, launch.grid, sizeof trial->grid);
        memcpy(trial->group, launch.group, sizeof trial->group);
    } else {
        uint32_t items = choose_items(plan, number);
        items = MAX_OF(MIN_OF(items, plan->most_items), plan->least_items);
        if (plan->needs_full_waves)
            items = (uint32_t)MIN_OF(align_up(items, plan->wave_lanes),
                                     plan->most_items - plan->most_items % plan->wave_lanes);
        trial_set_items(plan, trial, items);
        if (is_kernel && number > 1 && !harness->summary.records_calls)
            spread_over_axes(plan, trial);
        memcpy(trial->grid, trial->group, sizeof trial->grid);
    }
    if (shape_is_pinned(plan) || number < 2)
        return;
    if (allows_several_groups(plan) && random_chance(&plan->random, 40))
        for (unsigned axis = 0; axis < harness->summary.group_axes; axis++)
            trial->grid[axis] *= 1 + (uint32_t)random_below(&plan->random, 3);
    uint64_t mask = choose_mask(&plan->random, plan->wave_lanes);
    if ((mask & low_bits(trial->group[0])) && random_chance(&plan->random, 40) &&
        !plan->needs_full_waves)
        trial->mask = mask;
}

Trial trial_choose(InputPlan *plan, uint32_t number)
{
    Trial trial = {.mask = UINT64_MAX,
                   .stride = plan->stride,
                   .noise = random_bits(&plan->random) | 1,
                   .tame = number < 2,
                   .max_steps = plan->max_steps,
                   .extents = HEAP_NEW(Extent, plan->slots.count + 1),
                   .pointers = HEAP_NEW(Pointer, plan->slots.count + 1),
                   .pointee_spacing = POINTEE_SPACING};
    for (uint32_t i = 0; i < plan->slots.count; i++) {
        const Slot *slot = &plan->slots.items[i];
        trial.extents[i] = slot->extent;
        trial.pointers[i] = (Pointer){.owner = i, .shift = slot->shift, .space = slot->usual_space};
    }
    trial.is_moderate = plan->harness->summary.sums_products && number % WILD_PERIOD != 0;
    trial.straddles = !trial.tame && mix_bits(trial.noise) % STRADDLING_ONE_IN == 0;
    choose_shape(plan, number, &trial);
    if (!trial.tame)
        placement_choose(plan, number, &trial);
    return trial;
}

Trial trial_widest(InputPlan *plan)
{
    Trial trial = trial_choose(plan, 0);
    trial.is_enlarged =
        trial_set_items(plan, &trial, interp_signature(plan->program)->max_group_items);
    return trial;
}

Trial trial_clone(const InputPlan *plan, const Trial *trial)
{
    Trial copy = *trial;
    copy.extents = HEAP_NEW(Extent, plan->slots.count + 1);
    memcpy(copy.extents, trial->extents, plan->slots.count * sizeof(Extent));
    copy.pointers = HEAP_NEW(Pointer, plan->slots.count + 1);
    memcpy(copy.pointers, trial->pointers, plan->slots.count * sizeof(Pointer));
    copy.cells = (InputCells){0};
    FOR_EACH(cell, &trial->cells)
        VEC_PUSH(&copy.cells, *cell);
    return copy;
}

void trial_free(Trial *trial)
{
    free(trial->extents);
    free(trial->pointers);
    VEC_FREE(&trial->cells);
}

uint64_t trial_lds_room(const InputPlan *plan, const Trial *trial, size_t index)
{
    uint64_t alignment = 1, taken = 0;
    FOR_EACH(slot, &plan->slots)
        alignment = MAX_OF(alignment, slot->param.pointee_align);
    for (size_t i = 0; i < plan->param_count; i++)
        if (plan->slots.items[i].param.kind == PARAM_LDS && i != index &&
            trial->pointers[i].owner == i)
            taken += align_up(trial->extents[i].before + trial->extents[i].after, alignment);
    uint64_t room = plan->lds_room - plan->lds_room % alignment;
    return room - MIN_OF(taken, room);
}

void trial_forget_memory(Trial *trial)
{
    size_t kept = 0;
    FOR_EACH(cell, &trial->cells)
        if (cell->item == UNIFORM_ITEM)
            trial->cells.items[kept++] = *cell;
    trial->cells.count = kept;
}
