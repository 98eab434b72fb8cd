#include "frontend/verify/candidate/candidate.h"

#include "frontend/verify/candidate/runners.h"
#include "frontend/verify/inputs/shader.h"

enum {
    /* One IR instruction can be a long loop: a wide division, or a large copy. */
    SPARE_STEPS = 1 << 20,
    STEPS_PER_IR_STEP = 200,
};

void candidate_free(Candidate *candidate)
{
    checks_free(candidate->checks);
    if (candidate->simulator)
        sim_free(candidate->simulator);
    if (candidate->other)
        interp_program_free(candidate->other);
}

bool candidate_setup(const Candidate *candidate, InputPlan *plan, const Trial *trial,
                     const Reference *reference, TrialSetup *setup, Diag *diag)
{
    if (!trial_setup_build(plan, trial, candidate->program, setup, diag))
        return false;
    setup->launch.max_steps = SPARE_STEPS + STEPS_PER_IR_STEP * reference->result->instructions;
    if (candidate->program && ir_is_shader(plan->harness->function))
        shader_load_registers(plan, trial, candidate->program->target, setup);
    return true;
}

Outcome candidate_run(Candidate *candidate, InputPlan *plan, const Trial *trial,
                      const Reference *reference)
{
    Outcome outcome = {0};
    TrialSetup setup;
    Diag diag = {0};
    if (!candidate_setup(candidate, plan, trial, reference, &setup, &diag))
        outcome_give_up(&outcome, diag_first_error(&diag)->message);
    else if (candidate->other)
        run_other_ir(candidate, plan, trial, reference, &setup, &outcome);
    else
        run_code(candidate, plan, trial, reference, &setup, &outcome);
    trial_setup_free(&setup);
    diag_free(&diag);
    return outcome;
}
