#include "frontend/verify/mismatch/witness.h"

#include "frontend/verify/inputs/placement.h"

enum {
    REDUCTION_WORK = 30000000,
    MOST_CELLS_ONE_BY_ONE = 256,
    MOST_CELLS_BIT_BY_BIT = 16,
    MOST_ITEMS_ONE_BY_ONE = 64,
    MOST_CELLS_MOVED = 2048,
};

typedef struct {
    Witness *best;
    InputPlan *plan;
    Candidate *candidate;
    uint64_t work_limit;
} Reducer;

void witness_free(Witness *witness)
{
    outcome_free(&witness->outcome);
    reference_free(&witness->reference);
    trial_free(&witness->trial);
}

static Trial variant(const Reducer *reducer)
{
    return trial_clone(reducer->plan, &reducer->best->trial);
}

/* Takes the trial, and keeps it as the best if it still fails. */
static bool try_trial(Reducer *reducer, Trial trial, const SeedInputs *seed_inputs)
{
    Witness next = {.trial = trial};
    if (reducer->plan->work < reducer->work_limit &&
        reference_run(reducer->plan, &next.trial, seed_inputs, false, &next.reference))
        next.outcome =
            candidate_run(reducer->candidate, reducer->plan, &next.trial, &next.reference);
    bool fails = next.outcome.mismatch &&
                 string_equal(next.outcome.mismatch, reducer->best->outcome.mismatch);
    witness_free(fails ? reducer->best : &next);
    if (fails)
        *reducer->best = next;
    return fails;
}

static size_t count_lane_cells(const Trial *trial)
{
    size_t count = 0;
    FOR_EACH(cell, &trial->cells)
        count += cell->item != UNIFORM_ITEM;
    return count;
}

/* Gives the values of one work-item to a lone lane. */
static bool try_alone(Reducer *reducer, uint64_t item)
{
    Trial trial = variant(reducer);
    if (!trial_set_items(reducer->plan, &trial, 1)) {
        trial_free(&trial);
        return false;
    }
    trial_forget_memory(&trial);
    return try_trial(reducer, trial, &(SeedInputs){&reducer->best->trial.cells, item});
}

static bool try_items(Reducer *reducer, uint32_t items)
{
    Trial trial = variant(reducer);
    if (trial_set_items(reducer->plan, &trial, items))
        return try_trial(reducer, trial, NULL);
    trial_free(&trial);
    return false;
}

static void reduce_lanes(Reducer *reducer)
{
    const Witness *best = reducer->best;
    uint64_t items = trial_items(&best->trial);
    if (items == 1)
        return;
    /* Lanes that bring no input are no input, and a whole wave shows best what crosses them. */
    if (reducer->plan->harness->summary.crosses_lanes && !count_lane_cells(&best->trial) &&
        try_items(reducer, reducer->plan->wave_lanes))
        return;
    if (best->outcome.comparison.store && try_alone(reducer, best->outcome.comparison.item))
        return;
    for (uint64_t item = 0; item < MIN_OF(items, MOST_ITEMS_ONE_BY_ONE); item++)
        if (try_alone(reducer, item))
            return;
    for (uint32_t fewer = 2; fewer <= MIN_OF(items, reducer->plan->most_items); fewer *= 2)
        if (try_items(reducer, fewer))
            return;
}

static uint64_t plain_value(const InputCell *cell, unsigned number)
{
    return cell->kind == NUMBER_INTEGER ? number : number_from_double(cell->kind, number);
}

static bool try_all_cells(Reducer *reducer, unsigned number)
{
    Trial trial = variant(reducer);
    FOR_EACH(cell, &trial.cells)
        if (!cell->is_address)
            cell->bits = plain_value(cell, number);
    return try_trial(reducer, trial, NULL);
}

/* The cell may be gone, as a simpler value can shorten the run. */
static const InputCell *cell_at(const Reducer *reducer, size_t index)
{
    const InputCells *cells = &reducer->best->trial.cells;
    return index < cells->count && !cells->items[index].is_address ? &cells->items[index] : NULL;
}

static bool try_cell(Reducer *reducer, size_t index, uint64_t bits)
{
    if (cell_at(reducer, index)->bits == bits)
        return true;
    Trial trial = variant(reducer);
    trial.cells.items[index].bits = bits;
    return try_trial(reducer, trial, NULL);
}

static void clear_bits(Reducer *reducer, size_t index)
{
    for (unsigned width = 32; width; width /= 2) {
        for (int shift = 64 - (int)width; shift >= 0; shift -= (int)width) {
            const InputCell *cell = cell_at(reducer, index);
            if (!cell)
                return;
            uint64_t mask = low_bits(width) << shift;
            /* A float keeps its exponent: fewer bits there do not make it plainer. */
            if (cell->kind != NUMBER_INTEGER)
                mask &= ~number_from_double(cell->kind, __builtin_inf());
            try_cell(reducer, index, cell->bits & ~mask);
        }
    }
}

static void reduce_cell(Reducer *reducer, size_t index)
{
    InputCell cell = *cell_at(reducer, index);
    if (try_cell(reducer, index, 0) || try_cell(reducer, index, plain_value(&cell, 1)) ||
        reducer->best->trial.cells.count > MOST_CELLS_BIT_BY_BIT ||
        cell.bits == low_bits(8 * cell.size))
        return;
    clear_bits(reducer, index);
}

static void try_relaxed(Reducer *reducer, unsigned kinds)
{
    const InputCells *cells = &reducer->best->trial.cells;
    Trial trial = variant(reducer);
    if (cells->count > MOST_CELLS_MOVED || !placement_relax(reducer->plan, &trial, kinds)) {
        trial_free(&trial);
        return;
    }
    trial_forget_memory(&trial);
    try_trial(reducer, trial, &(SeedInputs){cells, OWN_ITEM});
}

static void try_untrimmed(Reducer *reducer)
{
    Trial trial = variant(reducer);
    trial.is_trimmed = false;
    for (size_t i = 0; i < reducer->plan->slots.count; i++)
        trial.extents[i].after =
            MAX_OF(trial.extents[i].after, reducer->plan->slots.items[i].extent.after);
    try_trial(reducer, trial, NULL);
}

static void try_without_poison(Reducer *reducer, size_t first, size_t end)
{
    Trial trial = variant(reducer);
    bool any = false;
    for (size_t i = first; i < MIN_OF(end, trial.cells.count); i++) {
        any |= trial.cells.items[i].is_poison;
        trial.cells.items[i].is_poison = false;
    }
    if (any)
        try_trial(reducer, trial, NULL);
    else
        trial_free(&trial);
}

/* Whatever is left of these in the report is needed. */
static void reduce_hostility(Reducer *reducer)
{
    if (reducer->best->trial.straddles) {
        Trial usual = variant(reducer);
        usual.straddles = false;
        try_trial(reducer, usual, NULL);
    }
    if (reducer->best->trial.is_trimmed)
        try_untrimmed(reducer);
    try_without_poison(reducer, 0, SIZE_MAX);
    try_relaxed(reducer, PLACED_ANYHOW);
    FOR_EACH_BIT(kind, PLACED_ANYHOW)
        try_relaxed(reducer, 1U << kind);
}

void witness_reduce(Witness *witness, InputPlan *plan, Candidate *candidate)
{
    Reducer reducer = {witness, plan, candidate, plan->work + REDUCTION_WORK};
    reduce_hostility(&reducer);
    reduce_lanes(&reducer);
    reduce_hostility(&reducer);
    for (size_t i = 0; i < MOST_CELLS_BIT_BY_BIT; i++)
        try_without_poison(&reducer, i, i + 1);
    Trial quiet = variant(&reducer);
    quiet.noise = 0;
    try_trial(&reducer, quiet, NULL);
    if (try_all_cells(&reducer, 0))
        return;
    try_all_cells(&reducer, 1);
    for (size_t i = 0; i < MIN_OF(witness->trial.cells.count, MOST_CELLS_ONE_BY_ONE); i++)
        if (cell_at(&reducer, i))
            reduce_cell(&reducer, i);
}
