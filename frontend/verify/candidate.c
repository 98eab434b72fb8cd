#include "frontend/verify/candidate.h"

#include "frontend/verify/harness/shader.h"

#include <string.h>

enum {
    /* One IR instruction can be a long loop: a wide division, or a large copy. */
    SPARE_STEPS = 1 << 20,
    STEPS_PER_IR_STEP = 200,
    RUN_WORK = 1000,
    STEP_WORK = 12,
    SCRATCH_WORK = 2, /* for a byte of each lane */
};

void candidate_free(Candidate *candidate)
{
    if (candidate->checker)
        checker_free(candidate->checker);
    if (candidate->simulator)
        sim_free(candidate->simulator);
    if (candidate->other)
        interp_program_free(candidate->other);
    findings_free(&candidate->findings);
}

void outcome_free(Outcome *outcome)
{
    findings_free(&outcome->findings);
}

static void give_up(Outcome *outcome, const char *reason)
{
    outcome->unsupported = arena_string(&outcome->findings.arena, reason);
}

static void blame(Outcome *outcome, const char *kind, const Finding *finding)
{
    findings_add(&outcome->findings, finding);
    outcome->mismatch = kind;
}

static void note(Outcome *outcome, const Region *region, size_t slot,
                 const InterpComparison *comparison)
{
    outcome->bytes_compared += comparison->bytes_compared;
    outcome->bytes_dropped += comparison->bytes_dropped;
    /* A wrong value says more than the stray store that may come with it. */
    if (!comparison->mismatch || outcome->findings.list.count ||
        (outcome->region && (outcome->comparison.store || !comparison->store)))
        return;
    outcome->mismatch = comparison->store ? MISMATCH_VALUE : MISMATCH_STRAY;
    outcome->region = region;
    outcome->slot = slot;
    outcome->comparison = *comparison;
}

const Symbol *candidate_variable(const Candidate *candidate, const char *name)
{
    const Symbol *symbol = program_find_symbol(candidate->program, name);
    if (symbol)
        return symbol;
    Text private_name = {0};
    text_printf(&private_name, ".L%s", name);
    symbol = program_find_symbol(candidate->program, private_name.data);
    text_free(&private_name);
    return symbol;
}

/* The region of a variable whose bytes are part of the result; else NULL. */
static const Region *result_variable(const IrGlobal *variable, const Memory *memory)
{
    return variable->initializer && !variable->is_constant ? memory_named(memory, variable->name)
                                                           : NULL;
}

/* A compiler may drop or reshape a variable only if no other module can see it. */
static void note_missing(Outcome *outcome, const Reference *reference, const IrGlobal *variable,
                         const Region *region)
{
    const char *linkage = variable->linkage ? variable->linkage : "";
    if (!region || outcome->mismatch || string_equal(linkage, "internal") ||
        string_equal(linkage, "private"))
        return;
    InterpRange touched = interp_touched(reference->run, region);
    for (uint64_t offset = touched.begin; offset < touched.end; offset++) {
        if (!interp_last_writer(reference->run, region, offset, &(uint64_t){0}))
            continue;
        const char *message =
            arena_printf(&outcome->findings.arena,
                         "@%s is written, but the code under test lacks it", variable->name);
        blame(outcome, MISMATCH_FAULT,
              &(Finding){.kind = "variable", .message = message, .lane = NO_LANE});
        return;
    }
}

static void compare_memory(const Candidate *candidate, const Plan *plan, const Reference *reference,
                           const Stage *stage, Outcome *outcome)
{
    InterpComparison comparison;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->stage.regions[i];
        if (!region)
            continue;
        interp_compare(reference->run, region, stage->regions[i]->bytes, &comparison);
        note(outcome, region, i, &comparison);
    }
    FOR_EACH(variable, &plan->harness->survey.variables) {
        const Region *region = result_variable(*variable, &reference->stage.memory);
        const Symbol *symbol = region ? candidate_variable(candidate, region->name) : NULL;
        const Region *holder = symbol ? memory_find(&stage->memory, symbol->address) : NULL;
        if (!holder || !region_holds(holder, symbol->address, region->size)) {
            note_missing(outcome, reference, *variable, region);
            continue;
        }
        interp_compare(reference->run, region, holder->bytes + (symbol->address - holder->base),
                       &comparison);
        note(outcome, region, SIZE_MAX, &comparison);
    }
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

/* A checker reports each finding once, so the next trial needs a new one. */
static void take_finding(Candidate *candidate, Outcome *outcome)
{
    const Finding *finding = &candidate->findings.list.items[0];
    blame(outcome, string_equal(finding->kind, "hazard") ? "hazard" : "waitcnt", finding);
    checker_free(candidate->checker);
    candidate->checker = NULL;
    findings_free(&candidate->findings);
    candidate->findings = (Findings){0};
}

static void simulate(Candidate *candidate, Plan *plan, const Trial *trial,
                     const Reference *reference, Stage *stage, Outcome *outcome)
{
    if (!candidate->checker)
        candidate->checker =
            checker_create(candidate->program, CHECK_WAITCNT | CHECK_HAZARD, &candidate->findings);
    Observer observer = checker_observer(candidate->checker);
    SimJob job = {.kernel = candidate->kernel,
                  .launch = &stage->launch,
                  .memory = &stage->memory,
                  .observers = &observer,
                  .observer_count = 1,
                  .garbage_seed = trial->noise};
    SimResult result = {0};
    Diag diag = {0};
    if (!sim_run(candidate->simulator, &job, &result, &diag)) {
        give_up(outcome, diag_first_error(&diag)->message);
    } else if (result.fault && string_equal(result.fault->kind, FAULT_UNSUPPORTED)) {
        give_up(outcome, result.fault->message);
    } else if (result.fault) {
        blame(outcome, MISMATCH_FAULT, result.fault);
    } else {
        if (ir_is_shader(plan->harness->function))
            shader_store_results(plan, trial, candidate->program->target, &result.registers,
                                 &reference->stage, stage);
        compare_memory(candidate, plan, reference, stage, outcome);
    }
    if (candidate->findings.list.count && !outcome->mismatch)
        take_finding(candidate, outcome);
    plan->work += RUN_WORK + STEP_WORK * result.instructions +
                  result.waves * candidate->kernel->descriptor.scratch_bytes * SCRATCH_WORK;
    sim_result_free(&result);
    diag_free(&diag);
}

static void compare_refinement(const Plan *plan, const Reference *reference, const Interp *run,
                               const Stage *stage, Outcome *outcome)
{
    InterpComparison comparison;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->stage.regions[i];
        if (!region)
            continue;
        interp_refines(reference->run, region, run, stage->regions[i], &comparison);
        note(outcome, region, i, &comparison);
    }
    FOR_EACH(variable, &plan->harness->survey.variables) {
        const Region *region = result_variable(*variable, &reference->stage.memory);
        const Region *twin = region ? memory_named(&stage->memory, region->name) : NULL;
        if (!twin || twin->size != region->size) {
            note_missing(outcome, reference, *variable, region);
            continue;
        }
        interp_refines(reference->run, region, run, twin, &comparison);
        note(outcome, region, SIZE_MAX, &comparison);
    }
}

static void interpret(const Candidate *candidate, Plan *plan, const Reference *reference,
                      Stage *stage, Outcome *outcome)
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
        give_up(outcome, result->finding.message);
    else if (result->outcome != INTERP_INDETERMINATE)
        blame(outcome, MISMATCH_FAULT, &result->finding);
    plan->work += RUN_WORK + STEP_WORK * result->instructions;
    interp_free(run);
}

Outcome candidate_run(Candidate *candidate, Plan *plan, const Trial *trial,
                      const Reference *reference)
{
    Outcome outcome = {0};
    Stage stage;
    Diag diag = {0};
    if (!candidate_stage(candidate, plan, trial, reference, &stage, &diag))
        give_up(&outcome, diag_first_error(&diag)->message);
    else if (candidate->other)
        interpret(candidate, plan, reference, &stage, &outcome);
    else
        simulate(candidate, plan, trial, reference, &stage, &outcome);
    stage_free(&stage);
    diag_free(&diag);
    return outcome;
}
