/* Runs a trial in other IR, which must refine the reference. */
#include "frontend/verify/candidate/runners.h"

static void compare_refinement(const Plan *plan, const Reference *reference, const Interp *run,
                               const Stage *stage, Outcome *outcome)
{
    InterpComparison comparison;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->stage.regions[i];
        if (!region)
            continue;
        interp_refines(reference->run, region, run, stage->regions[i], &comparison);
        outcome_note(outcome, region, i, &comparison);
    }
    FOR_EACH(variable, &plan->harness->survey.variables) {
        const Region *region = result_variable(*variable, &reference->stage.memory);
        const Region *twin = region ? memory_named(&stage->memory, region->name) : NULL;
        if (!twin || twin->size != region->size) {
            outcome_note_missing(outcome, reference, *variable, region);
            continue;
        }
        interp_refines(reference->run, region, run, twin, &comparison);
        outcome_note(outcome, region, SIZE_MAX, &comparison);
    }
}

void run_other_ir(const Candidate *candidate, Plan *plan, const Reference *reference, Stage *stage,
                  Outcome *outcome)
{
    /* A variable that the other version no longer names must still keep its first value. */
    Diag diag = {0};
    interp_add_globals(candidate->other, &stage->memory, &diag);
    interp_add_globals(plan->program, &stage->memory, &diag);
    diag_free(&diag);
    Interp *run = interp_start(candidate->other, &stage->launch, &stage->memory,
                               &(InterpOptions){.track = true});
    const InterpResult *result = interp_run(run);
    if (result->outcome == INTERP_DONE)
        compare_refinement(plan, reference, run, stage, outcome);
    else if (result->outcome == INTERP_UNSUPPORTED)
        outcome_give_up(outcome, result->finding.message);
    else if (result->outcome != INTERP_INDETERMINATE)
        outcome_blame(outcome, MISMATCH_FAULT, &result->finding);
    plan->work += RUN_WORK + STEP_WORK * result->instructions;
    interp_free(run);
}
