#include "frontend/verify/inputs/trial.h"

#include <string.h>

enum { STAGE_WORK = 300, BYTES_PER_WORK = 16, STRADDLING_ONE_IN = 6 };

uint64_t trial_items(const Trial *trial)
{
    return (uint64_t)trial->grid[0] * trial->grid[1] * trial->grid[2];
}

static bool shape_is_pinned(const Plan *plan)
{
    return plan->request->grid[0] || plan->request->group[0];
}

static bool group_is_fixed(const Plan *plan)
{
    return shape_is_pinned(plan) || interp_signature(plan->program)->required_group[0];
}

bool trial_set_items(const Plan *plan, Trial *trial, uint32_t items)
{
    if (group_is_fixed(plan) || items < plan->least_items)
        return false;
    for (unsigned axis = 0; axis < 3; axis++)
        trial->grid[axis] = trial->group[axis] = axis ? 1 : items;
    trial->mask = UINT64_MAX;
    return true;
}

static bool lanes_differ(const Plan *plan)
{
    const Survey *survey = &plan->harness->survey;
    FOR_EACH(slot, &plan->slots)
        if (slot->port.kind == PORT_LANE_VALUES || slot->port.kind == PORT_SPREAD)
            return true;
    return survey->item_axes || survey->crosses_lanes || survey->has_barrier;
}

/* Where lanes overwrite one another, only a lone lane has an exact result. */
static uint32_t choose_items(Plan *plan, uint32_t number)
{
    Random *random = &plan->random;
    if (number < 2)
        return number == 0 ? WAVE_LANES : 1;
    if (random_chance(random, !lanes_differ(plan) ? 92 : plan->races ? 65 : 10))
        return 1;
    if (random_chance(random, 55))
        return WAVE_LANES;
    if (random_chance(random, 80))
        return 2 + (uint32_t)random_below(random, WAVE_LANES - 2);
    uint32_t waves = 2 + (uint32_t)random_below(random, 3);
    return waves * WAVE_LANES - (random_chance(random, 50) ? 0 : random_below(random, WAVE_LANES));
}

static uint64_t choose_mask(Random *random)
{
    uint64_t first = random_bits(random), second = random_bits(random);
    const uint64_t masks[] = {
        first,
        first & second,
        first | second,
        UINT64_C(1) << first % WAVE_LANES,
        UINT64_MAX << 1,
        UINT64_MAX << 32,
        UINT64_MAX << first % WAVE_LANES,
        UINT64_C(0xaaaaaaaaaaaaaaaa),
    };
    return RANDOM_PICK(random, masks);
}

static void spread_over_axes(Plan *plan, Trial *trial)
{
    for (unsigned axis = 1; axis < plan->harness->survey.item_axes; axis++) {
        uint32_t extent = 1 + (uint32_t)random_below(&plan->random, 4);
        if (trial->group[0] % extent == 0) {
            trial->group[0] /= extent;
            trial->group[axis] = extent;
        }
    }
}

static bool allows_several_groups(const Plan *plan)
{
    FOR_EACH(slot, &plan->slots)
        if (slot->param.kind == PARAM_LDS)
            return false;
    return !ir_find_attr(&plan->harness->function->attrs, "amdgpu-max-num-workgroups");
}

static void choose_shape(Plan *plan, uint32_t number, Trial *trial)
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
        trial_set_items(plan, trial, MAX_OF(MIN_OF(items, plan->most_items), plan->least_items));
        if (is_kernel && number > 1)
            spread_over_axes(plan, trial);
        memcpy(trial->grid, trial->group, sizeof trial->grid);
    }
    if (shape_is_pinned(plan) || number < 2)
        return;
    if (is_kernel && allows_several_groups(plan) && random_chance(&plan->random, 40))
        for (unsigned axis = 0; axis < harness->survey.group_axes; axis++)
            trial->grid[axis] *= 1 + (uint32_t)random_below(&plan->random, 3);
    uint64_t mask = choose_mask(&plan->random);
    if ((mask & low_bits(trial->group[0])) && random_chance(&plan->random, 40))
        trial->mask = mask;
}

Trial trial_choose(Plan *plan, uint32_t number)
{
    Trial trial = {.mask = UINT64_MAX,
                   .stride = plan->stride,
                   .noise = random_bits(&plan->random) | 1,
                   .tame = number < 2,
                   .extents = HEAP_NEW(Extent, plan->slots.count + 1)};
    for (size_t i = 0; i < plan->slots.count; i++)
        trial.extents[i] = plan->slots.items[i].extent;
    trial.straddles = !trial.tame && mix_bits(trial.noise) % STRADDLING_ONE_IN == 0;
    choose_shape(plan, number, &trial);
    return trial;
}

Trial trial_clone(const Plan *plan, const Trial *trial)
{
    Trial copy = *trial;
    copy.extents = HEAP_NEW(Extent, plan->slots.count + 1);
    memcpy(copy.extents, trial->extents, plan->slots.count * sizeof(Extent));
    copy.cells = (Cells){0};
    FOR_EACH(cell, &trial->cells)
        VEC_PUSH(&copy.cells, *cell);
    return copy;
}

void trial_free(Trial *trial)
{
    free(trial->extents);
    VEC_FREE(&trial->cells);
}

/* A missing or stray store shows only against bytes that differ from what is stored. */
static void fill_with_noise(uint8_t *bytes, uint64_t size, uint64_t seed)
{
    Random random = {mix_bits(seed)};
    uint64_t word, whole = size - size % sizeof word;
    for (uint64_t offset = 0; offset < whole; offset += sizeof word) {
        word = random_bits(&random);
        memcpy(bytes + offset, &word, sizeof word);
    }
    word = random_bits(&random);
    memcpy(bytes + whole, &word, size - whole);
}

static bool promises_wide_alignment(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->argument_attrs[i].align > REGION_ALIGNMENT)
            return true;
    return false;
}

uint64_t trial_straddling_base(const Plan *plan, const Trial *trial, size_t index)
{
    const uint64_t spacing = UINT64_C(1) << 36;
    const Slot *slot = &plan->slots.items[index];
    uint64_t boundary = (index + 1) * spacing;
    /* Inputs hold addresses of the pointees, so those stay where they are. */
    if (!trial->straddles || index >= plan->param_count || index == plan->pointees ||
        slot->param.kind != PARAM_BUFFER || boundary >= ADDRESS_BUFFERS ||
        promises_wide_alignment(plan->harness->function))
        return 0;
    return boundary - (trial->extents[index].before / REGION_ALIGNMENT + 1) * REGION_ALIGNMENT;
}

static Region *add_region(const Slot *slot, uint64_t base, uint64_t size, const Program *program,
                          Memory *memory, Diag *diag)
{
    const Symbol *symbol =
        slot->variable && program ? program_find_symbol(program, slot->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_UNDEFINED)
        base = symbol->address;
    return base ? memory_add_at(memory, REGION_BUFFER, slot->name, base, size, diag)
                : memory_add(memory, REGION_BUFFER, slot->name, size, diag);
}

static bool make_slot(Plan *plan, const Trial *trial, size_t index, const Program *program,
                      Stage *stage, Diag *diag)
{
    const Slot *slot = &plan->slots.items[index];
    Extent extent = trial->extents[index];
    uint64_t size = extent.before + extent.after;
    uint8_t *bytes;
    if (slot->param.kind == PARAM_VALUE) {
        bytes = arena_array(&stage->memory.arena, size + sizeof(uint64_t), 1);
    } else {
        Region *region = add_region(slot, trial_straddling_base(plan, trial, index), size, program,
                                    &stage->memory, diag);
        if (!region)
            return false;
        region->type = slot->param.type;
        stage->regions[index] = region;
        bytes = region->bytes;
    }
    if (slot->pinned)
        memcpy(bytes, slot->pinned, size);
    else if (slot->port.kind == PORT_STRIDE)
        memcpy(bytes, &trial->stride, sizeof trial->stride);
    else if (slot->port.kind == PORT_MASK)
        memcpy(bytes, &trial->mask, sizeof trial->mask);
    else if (trial->noise && stage->regions[index])
        fill_with_noise(bytes, size, trial->noise + index);
    stage->bytes[index] = bytes + extent.before;
    plan->work += size / BYTES_PER_WORK;
    return true;
}

static Argument make_argument(const Plan *plan, const Trial *trial, size_t index, Stage *stage)
{
    Argument argument = {.param = plan->slots.items[index].param, .value = stage->bytes[index]};
    const Region *region = stage->regions[index];
    if (!region)
        return argument;
    uint64_t address = region->base + trial->extents[index].before;
    bool is_lds = argument.param.kind == PARAM_LDS;
    argument.buffer = region->name;
    argument.value = is_lds ? NULL : arena_copy(&stage->memory.arena, &address, sizeof address);
    argument.lds_bytes = is_lds ? (uint32_t)region->size : 0;
    return argument;
}

bool stage_build(Plan *plan, const Trial *trial, const Program *program, Stage *stage, Diag *diag)
{
    *stage = (Stage){.launch = {.dynamic_lds_bytes = plan->dynamic_lds_bytes,
                                .max_steps = plan->max_steps,
                                .garbage_seed = trial->noise,
                                .dimensions = MAX_OF(plan->request->dimensions, 1),
                                .threads = 1}};
    Arena *arena = &stage->memory.arena;
    Launch *launch = &stage->launch;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = trial->grid[axis];
        launch->group[axis] = trial->group[axis];
        if (trial->grid[axis] > 1)
            launch->dimensions = MAX_OF(launch->dimensions, axis + 1);
    }
    stage->regions = ARENA_NEW(arena, Region *, plan->slots.count);
    stage->bytes = ARENA_NEW(arena, uint8_t *, plan->slots.count);
    for (size_t i = 0; i < plan->slots.count; i++) {
        if (!make_slot(plan, trial, i, program, stage, diag))
            return false;
        if (i < plan->param_count)
            VEC_PUSH_IN(arena, &launch->arguments, make_argument(plan, trial, i, stage));
    }
    FOR_EACH(cell, &trial->cells)
        memcpy(stage->bytes[cell->slot] + cell->offset, &cell->bits, cell->size);
    plan->work += STAGE_WORK;
    return true;
}

void stage_free(Stage *stage)
{
    memory_free(&stage->memory);
}
