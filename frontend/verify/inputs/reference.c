#include "frontend/verify/inputs/reference.h"

#include "frontend/verify/inputs/growth.h"
#include "frontend/verify/inputs/placement.h"

enum {
    MOST_REDRAWS = 24,
    MOST_TAME_REDRAWS = 4,
    MOST_REDRAWING_WORK = 2000000,
    MOST_ITEM_FAILURES = 4,
    REDRAWS_BEFORE_RELAXING = 3,
    SAMPLES = 8,
    RUN_WORK = 500,
    STEP_WORK = 8,
};

void reference_free(Reference *reference)
{
    if (reference->run)
        interp_free(reference->run);
    trial_setup_free(&reference->setup);
    *reference = (Reference){0};
}

/* Returns whether the run saw just the trial's cells. One that starts again after a race may have
 * lost those that were drawn on the way. */
static bool attempt(InputGenerator generator, uint64_t sample_seed, Reference *reference)
{
    InputPlan *plan = generator.plan;
    Diag diag = {0};
    reference_free(reference);
    bool built = trial_setup_build(plan, generator.trial, NULL, &reference->setup, &diag);
    diag_free(&diag);
    if (!built) {
        reference->too_large = true;
        return true;
    }
    generator.setup = &reference->setup;
    size_t staged = generator.trial->cells.count;
    input_generator_begin(&generator);
    size_t known = generator.trial->cells.count;
    InterpOptions options = {.track = true,
                             .sample_seed = sample_seed,
                             .poison = &reference->setup.poison,
                             .before_access = input_generator_access,
                             .on_arrival = input_generator_arrive,
                             .context = &generator};
    reference->run =
        interp_start(plan->program, &reference->setup.launch, &reference->setup.memory, &options);
    const InterpResult *result = reference->result = interp_run(reference->run);
    const FunctionSummary *summary = &plan->harness->summary;
    uint64_t lanes = MIN_OF(trial_items(generator.trial), plan->wave_lanes);
    plan->work += RUN_WORK + result->instructions *
                                 (STEP_WORK + lanes * summary->weight / summary->instructions);
    bool reliable = !result->raced || generator.trial->cells.count == known;
    /* Poison that a seed brought in is marked only when the next run is set up. */
    for (size_t i = staged; i < generator.trial->cells.count; i++)
        reliable &= !generator.trial->cells.items[i].is_poison;
    if (result->outcome == INTERP_DONE && reliable && !sample_seed)
        reliable = !input_generator_prune(&generator);
    input_generator_free(&generator);
    return reliable;
}

static bool is_misaligned(const InterpResult *result)
{
    return string_equal(result->finding.kind, "alignment");
}

/* Returns how many there were. */
static size_t forget_cells(Trial *trial, uint64_t item)
{
    InputCells *cells = &trial->cells;
    size_t kept = 0, count = cells->count;
    FOR_EACH(cell, cells)
        if (cell->item != item)
            cells->items[kept++] = *cell;
    cells->count = kept;
    return count - kept;
}

static bool use_fewer_items(InputPlan *plan, Trial *trial, const Reference *reference)
{
    uint64_t items = trial_items(trial);
    bool overran = reference->result->outcome == INTERP_OUT_OF_BOUNDS && reference->result->item;
    uint32_t fewer = overran ? (uint32_t)MIN_OF(reference->result->item, plan->most_items) : 1;
    if (fewer >= items || !trial_set_items(plan, trial, fewer))
        return false;
    if (overran && trial->tame)
        plan->most_items = fewer;
    trial->cells.count = 0;
    return true;
}

/* Blames the work-item's own values first, and the arguments if that does not help. */
static bool redraw(InputPlan *plan, Trial *trial, const InterpResult *result, IntMap *failures)
{
    if (!plan->aligned && is_misaligned(result)) {
        plan->aligned = true;
        trial->cells.count = 0;
        return true;
    }
    uint64_t count = ++int_map_at(failures, result->item)->number;
    size_t forgotten = forget_cells(trial, result->item);
    if (!forgotten || count > 1) {
        int_map_at(failures, UNIFORM_ITEM)->number++;
        forgotten += forget_cells(trial, UNIFORM_ITEM);
    }
    /* A lone lane is cheap, and the last resort. */
    return forgotten && (count <= MOST_ITEM_FAILURES || trial_items(trial) == 1);
}

/* One trial's search for inputs on which the IR is defined. */
typedef struct {
    InputPlan *plan;
    Trial *trial;
    Reference *reference;
    IntMap failures;
    unsigned redraws;
    uint64_t work_limit;
} Search;

static bool relax(const Search *search)
{
    bool changed = placement_relax(search->plan, search->trial, PLACED_ANYHOW);
    if (changed)
        search->trial->cells.count = 0;
    return changed;
}

/* From the mildest change to the greatest. False if none is left. */
static bool change_inputs(Search *search)
{
    InputPlan *plan = search->plan;
    Trial *trial = search->trial;
    const InterpResult *result = search->reference->result;
    if (is_misaligned(result) && realign_pointers(plan, trial, search->reference)) {
        trial->cells.count = 0;
        return true;
    }
    if ((search->redraws >= REDRAWS_BEFORE_RELAXING || !trial->cells.count) && relax(search))
        return true;
    if (search->redraws++ < (trial->tame ? MOST_TAME_REDRAWS : MOST_REDRAWS) &&
        plan->work < search->work_limit && redraw(plan, trial, result, &search->failures))
        return true;
    return relax(search) || use_fewer_items(plan, trial, search->reference);
}

/* Other IR must not be undefined where this branches on a frozen value, so some such inputs stay.
 */
static bool is_worth_sampling(InputPlan *plan, const Trial *trial, const InterpResult *result)
{
    return result->outcome == INTERP_INDETERMINATE && plan->options.against_ir && !trial->tame &&
           result->inst && result->inst->block_count && random_chance(&plan->random, 30);
}

bool reference_run(InputPlan *plan, Trial *trial, const SeedInputs *seed_inputs, bool may_redraw,
                   Reference *reference)
{
    Search search = {plan, trial, reference, .work_limit = plan->work + MOST_REDRAWING_WORK};
    InputGenerator generator = {
        .plan = plan, .trial = trial, .failures = &search.failures, .seed_inputs = seed_inputs};
    uint64_t sample = trial->is_sampled;
    *reference = (Reference){0};
    for (;;) {
        if (!attempt(generator, sample, reference))
            continue;
        const InterpResult *result = reference->result;
        if (result && result->outcome == INTERP_DONE && sample && sample++ < SAMPLES)
            continue;
        if (!result || result->outcome == INTERP_DONE || result->outcome == INTERP_UNSUPPORTED)
            break;
        if (result->outcome == INTERP_OUT_OF_BOUNDS && grow_buffers(plan, trial, reference))
            continue;
        if (trial->tame && plan->aligned && result->item == 0 && is_misaligned(result) &&
            skew_buffer(plan, trial, reference))
            continue;
        sample = !sample && is_worth_sampling(plan, trial, result);
        if (!sample && !(may_redraw && change_inputs(&search)))
            break;
    }
    int_map_free(&search.failures);
    trial->is_sampled = sample;
    bool defined = reference->result && reference->result->outcome == INTERP_DONE;
    for (size_t i = 0; defined && trial->tame && i < plan->slots.count; i++) {
        plan->slots.items[i].extent = trial->extents[i];
        plan->slots.items[i].shift = trial->pointers[i].shift;
    }
    plan->races |= defined && reference->result->raced && !pointers_overlap(plan, trial);
    return defined;
}

void reference_choose_stride(InputPlan *plan)
{
    bool spreads = false;
    FOR_EACH(slot, &plan->slots)
        spreads |= slot->binding.kind == BINDING_SPREAD;
    if (!spreads)
        return;
    Trial trial = trial_choose(plan, 1);
    Reference reference;
    if (reference_run(plan, &trial, NULL, true, &reference) && trial_items(&trial) == 1) {
        uint64_t span = 1;
        for (size_t i = 0; i < plan->slots.count; i++) {
            if (plan->slots.items[i].binding.kind != BINDING_SPREAD)
                continue;
            InterpRange touched = interp_touched(reference.run, reference.setup.regions[i]);
            span = MAX_OF(span, touched.end - touched.begin);
        }
        plan->stride = (uint32_t)align_up(span, plan->stride);
    }
    reference_free(&reference);
    trial_free(&trial);
}
