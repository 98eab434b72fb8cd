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

bool candidate_stage(const Candidate *candidate, Plan *plan, const Trial *trial,
                     const Reference *reference, Stage *stage, Diag *diag)
{
    if (!stage_build(plan, trial, candidate->program, stage, diag))
        return false;
    stage->launch.max_steps = SPARE_STEPS + STEPS_PER_IR_STEP * reference->result->instructions;
    if (candidate->program && ir_is_shader(plan->harness->function))
        shader_load_registers(plan, trial, candidate->program->target, stage);
    return true;
}

Outcome candidate_run(Candidate *candidate, Plan *plan, const Trial *trial,
                      const Reference *reference)
{
    Outcome outcome = {0};
    Stage stage;
    Diag diag = {0};
    if (!candidate_stage(candidate, plan, trial, reference, &stage, &diag))
        outcome_give_up(&outcome, diag_first_error(&diag)->message);
    else if (candidate->other)
        run_other_ir(candidate, plan, trial, reference, &stage, &outcome);
    else
        run_code(candidate, plan, trial, reference, &stage, &outcome);
    stage_free(&stage);
    diag_free(&diag);
    return outcome;
}
