#include "frontend/verify/inputs/reference.h"

enum {
    MOST_REDRAWS = 24,
    MOST_TAME_REDRAWS = 4,
    MOST_REDRAWING_WORK = 2000000,
    MOST_ITEM_FAILURES = 4,
    SLACK_BYTES = 64,  /* for loads that a compiler widens */
    LEAD_GRAIN = 4096, /* keeps a pointer aligned when its buffer grows downward */
    LDS_GRAIN = 64,
    WILD_GROWTH_BYTES = 1 << 16, /* beyond what tame inputs need */
    MOST_BUFFER_BYTES = 1 << 25,
    RUN_WORK = 500,
    STEP_WORK = 8,
};

/* An access this close to a buffer was meant for it. */
#define NEARBY_BYTES (UINT64_C(1) << 36)

void reference_free(Reference *reference)
{
    if (reference->run)
        interp_free(reference->run);
    stage_free(&reference->stage);
    *reference = (Reference){0};
}

/* Returns whether the run saw just the trial's cells. One that starts again after a race may have
 * lost those that were drawn on the way. */
static bool attempt(Feeder feeder, Reference *reference)
{
    Plan *plan = feeder.plan;
    Diag diag = {0};
    reference_free(reference);
    bool built = stage_build(plan, feeder.trial, NULL, &reference->stage, &diag);
    diag_free(&diag);
    if (!built) {
        reference->too_large = true;
        return true;
    }
    feeder.stage = &reference->stage;
    feeder_begin(&feeder);
    size_t known = feeder.trial->cells.count;
    InterpOptions options = {.track = true, .before_access = feeder_access, .context = &feeder};
    reference->run =
        interp_start(plan->program, &reference->stage.launch, &reference->stage.memory, &options);
    const InterpResult *result = reference->result = interp_run(reference->run);
    const Survey *survey = &plan->harness->survey;
    uint64_t lanes = MIN_OF(trial_items(feeder.trial), WAVE_LANES);
    plan->work += RUN_WORK + result->instructions *
                                 (STEP_WORK + lanes * survey->weight / survey->instructions);
    bool reliable = !result->raced || feeder.trial->cells.count == known;
    if (result->outcome == INTERP_DONE && reliable)
        reliable = !feeder_prune(&feeder);
    feeder_free(&feeder);
    return reliable;
}

static uint64_t lds_room_for(const Plan *plan, const Trial *trial, size_t index)
{
    uint64_t taken = 0;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Param *param = &plan->slots.items[i].param;
        if (param->kind == PARAM_LDS)
            taken += param->pointee_align + (i == index ? 0 : trial->extents[i].after);
    }
    return plan->lds_room - MIN_OF(taken, plan->lds_room);
}

static bool grow_slot(Plan *plan, Trial *trial, size_t index, int64_t offset, uint32_t size)
{
    const Slot *slot = &plan->slots.items[index];
    Extent *extent = &trial->extents[index];
    uint64_t most = trial->tame
                        ? MOST_BUFFER_BYTES
                        : 2 * (slot->extent.before + slot->extent.after) + WILD_GROWTH_BYTES;
    bool is_lds = slot->param.kind == PARAM_LDS;
    if (offset < -(int64_t)extent->before) {
        if (is_lds || slot->variable || index == plan->pointees || (uint64_t)-offset > most)
            return false;
        extent->before +=
            align_up(MAX_OF((uint64_t)-offset - extent->before, extent->before), LEAD_GRAIN);
        return true;
    }
    int64_t end = offset + size;
    if (is_lds)
        most = lds_room_for(plan, trial, index);
    if (end <= (int64_t)extent->after || (uint64_t)end > most)
        return false;
    /* The other lanes are likely to reach further. */
    uint64_t roomy = MAX_OF(align_up((uint64_t)end, LDS_GRAIN) + SLACK_BYTES, 2 * extent->after);
    extent->after = MIN_OF(roomy, is_lds ? MAX_OF((uint64_t)end, (end + most) / 2) : most);
    return true;
}

static bool is_misaligned(const InterpResult *result)
{
    return string_equal(result->finding.kind, "alignment");
}

/* A test may claim an alignment at an odd offset from its pointer, which then has to be odd too. */
static bool skew(const Plan *plan, Trial *trial, const Reference *reference)
{
    const InterpResult *result = reference->result;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Region *region = reference->stage.regions[i];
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

static bool grow(Plan *plan, Trial *trial, Reference *reference)
{
    const InterpResult *result = reference->result;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->stage.regions[i];
        uint64_t offset = region ? result->address - region->base - trial->extents[i].before : 0;
        if (!region || offset + NEARBY_BYTES > 2 * NEARBY_BYTES)
            continue;
        if (plan->slots.items[i].fixed_size)
            return false;
        if (grow_slot(plan, trial, i, (int64_t)offset, result->size))
            return true;
        reference->too_large = !region_holds(region, result->address, result->size);
    }
    return false;
}

/* Returns how many there were. */
static size_t forget_cells(Trial *trial, uint64_t item)
{
    Cells *cells = &trial->cells;
    size_t kept = 0, count = cells->count;
    FOR_EACH(cell, cells)
        if (cell->item != item)
            cells->items[kept++] = *cell;
    cells->count = kept;
    return count - kept;
}

static bool use_fewer_items(Plan *plan, Trial *trial, const Reference *reference)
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
static bool redraw(Plan *plan, Trial *trial, const InterpResult *result, IntMap *failures)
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
    return forgotten && count <= MOST_ITEM_FAILURES;
}

bool reference_run(Plan *plan, Trial *trial, const Script *script, bool may_redraw,
                   Reference *reference)
{
    IntMap failures = {0};
    Feeder feeder = {.plan = plan, .trial = trial, .failures = &failures, .script = script};
    unsigned redraws = 0;
    uint64_t work_limit = plan->work + MOST_REDRAWING_WORK;
    *reference = (Reference){0};
    for (;;) {
        if (!attempt(feeder, reference))
            continue;
        const InterpResult *result = reference->result;
        if (!result || result->outcome == INTERP_DONE || result->outcome == INTERP_UNSUPPORTED)
            break;
        if (result->outcome == INTERP_OUT_OF_BOUNDS && grow(plan, trial, reference))
            continue;
        if (trial->tame && plan->aligned && result->item == 0 && is_misaligned(result) &&
            skew(plan, trial, reference))
            continue;
        if (!may_redraw)
            break;
        if (redraws++ < (trial->tame ? MOST_TAME_REDRAWS : MOST_REDRAWS) &&
            plan->work < work_limit && redraw(plan, trial, result, &failures))
            continue;
        if (!use_fewer_items(plan, trial, reference))
            break;
    }
    int_map_free(&failures);
    bool defined = reference->result && reference->result->outcome == INTERP_DONE;
    for (size_t i = 0; defined && trial->tame && i < plan->slots.count; i++)
        plan->slots.items[i].extent = trial->extents[i];
    plan->races |= defined && reference->result->raced;
    return defined;
}

void reference_choose_stride(Plan *plan)
{
    bool spreads = false;
    FOR_EACH(slot, &plan->slots)
        spreads |= slot->port.kind == PORT_SPREAD;
    if (!spreads)
        return;
    Trial trial = trial_choose(plan, 1);
    Reference reference;
    if (reference_run(plan, &trial, NULL, true, &reference) && trial_items(&trial) == 1) {
        uint64_t span = 1;
        for (size_t i = 0; i < plan->slots.count; i++) {
            if (plan->slots.items[i].port.kind != PORT_SPREAD)
                continue;
            InterpRange touched = interp_touched(reference.run, reference.stage.regions[i]);
            span = MAX_OF(span, touched.end - touched.begin);
        }
        plan->stride = (uint32_t)align_up(span, plan->stride);
    }
    reference_free(&reference);
    trial_free(&trial);
}
