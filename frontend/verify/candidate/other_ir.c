/*
 * Runs a trial in other IR, which must refine the reference.
 *
 * The sets that the interpreter tracks may be too wide. So if the other IR's lie inside the
 * reference's, it refines it; if they do not, only a result that it is sure to allow shows that it
 * is looser. Sampled runs look for one.
 */
#include "frontend/verify/candidate/runners.h"

enum { SAMPLED_RUNS = 4 };

/* What one run leaves undecided. */
typedef struct {
    bool looser, looser_than_exact;
    const char *indeterminate; /* why it did not end, if so */
    bool data_race;
    const IrInst *race_inst;
} Doubt;

typedef struct {
    const Candidate *candidate;
    InputPlan *plan;
    const Reference *reference;
    TrialSetup *setup;
    Outcome *outcome;
    Doubt doubt;
} Refinement;

static void compare_region(Refinement *check, const Region *region, size_t slot, const Interp *run,
                           const Region *twin)
{
    InterpComparison comparison;
    interp_refines(check->reference->run, region, run, twin, &comparison);
    outcome_note(check->outcome, region, slot, &comparison);
    check->doubt.looser |= comparison.looser;
    check->doubt.looser_than_exact |= comparison.looser_than_exact;
}

static void compare_memory(Refinement *check, const Interp *run)
{
    const TrialSetup *original = &check->reference->setup;
    for (size_t i = 0; i < check->plan->slots.count; i++)
        if (original->regions[i])
            compare_region(check, original->regions[i], i, run, check->setup->regions[i]);
    FOR_EACH(variable, &check->plan->harness->summary.variables) {
        const Region *region = result_variable(*variable, &original->memory);
        const Region *twin = region ? memory_named(&check->setup->memory, region->name) : NULL;
        if (twin && twin->size == region->size)
            compare_region(check, region, SIZE_MAX, run, twin);
        else
            outcome_note_missing(check->outcome, check->reference, *variable, region);
    }
}

/* Returns whether another run could tell more. */
static bool run_once(Refinement *check, uint64_t sample_seed)
{
    Outcome *outcome = check->outcome;
    InterpOptions options = {.track = true,
                             .poison = &check->setup->poison,
                             .sample_seed = sample_seed,
                             .original = check->plan->program};
    Interp *run = interp_start(check->candidate->other, &check->setup->launch,
                               &check->setup->memory, &options);
    const InterpResult *result = interp_run(run);
    outcome->bytes_compared = outcome->bytes_dropped = 0;
    check->doubt = (Doubt){.data_race = result->data_race, .race_inst = result->race_inst};
    if (result->outcome == INTERP_DONE)
        compare_memory(check, run);
    else if (result->outcome == INTERP_UNSUPPORTED)
        outcome_give_up(outcome, result->finding.message);
    else if (result->outcome == INTERP_INDETERMINATE)
        check->doubt.indeterminate =
            arena_string(&outcome->findings.arena, result->finding.message);
    else
        outcome_blame(outcome, MISMATCH_FAULT, &result->finding);
    check->plan->work += RUN_WORK + STEP_WORK * result->instructions;
    bool open = !outcome->mismatch && !outcome->unsupported &&
                (sample_seed || check->doubt.looser || check->doubt.indeterminate);
    if (open)
        interp_undo(run);
    interp_free(run);
    return open;
}

/* A race that changes no result is legal: a compiler may load what it then does not use. */
static bool blame_new_race(Refinement *check)
{
    const Doubt *doubt = &check->doubt;
    if (!doubt->data_race || check->reference->result->data_race ||
        !(doubt->looser || doubt->indeterminate))
        return false;
    Finding finding = {.kind = "race",
                       .message = "work-items race here, and in the original they do not",
                       .place = interp_place(&check->outcome->findings.arena, doubt->race_inst),
                       .lane = NO_LANE};
    outcome_blame(check->outcome, MISMATCH_FAULT, &finding);
    return true;
}

/* The reference took one path of several, so no value can be compared. */
static void check_branches(const Refinement *check)
{
    Interp *run =
        interp_start(check->candidate->other, &check->setup->launch, &check->setup->memory,
                     &(InterpOptions){.track = true, .poison = &check->setup->poison});
    const InterpResult *result = interp_run(run);
    if (result->outcome == INTERP_UNDEFINED && string_equal(result->finding.kind, "poison") &&
        result->inst && result->inst->block_count)
        outcome_blame(check->outcome, MISMATCH_FAULT, &result->finding);
    check->plan->work += RUN_WORK + STEP_WORK * result->instructions;
    interp_free(run);
}

void run_other_ir(const Candidate *candidate, InputPlan *plan, const Trial *trial,
                  const Reference *reference, TrialSetup *setup, Outcome *outcome)
{
    /* A variable that the other version no longer names must still keep its first value. */
    Diag diag = {0};
    interp_add_globals(candidate->other, &setup->memory, &diag);
    interp_add_globals(plan->program, &setup->memory, &diag);
    diag_free(&diag);
    Refinement check = {candidate, plan, reference, setup, outcome, {0}};
    if (trial->is_sampled)
        check_branches(&check);
    if (trial->is_sampled || !run_once(&check, 0))
        return;
    const char *undecided = NULL;
    for (uint64_t sample = 1; sample <= SAMPLED_RUNS; sample++) {
        if (!run_once(&check, sample) || blame_new_race(&check))
            return;
        if (check.doubt.indeterminate)
            undecided = arena_printf(&outcome->findings.arena, "in the other IR, %s",
                                     check.doubt.indeterminate);
        else if (check.doubt.looser_than_exact)
            undecided = "the other IR leaves open a result that the original fixes";
    }
    if (undecided)
        outcome_give_up(outcome, undecided);
}
