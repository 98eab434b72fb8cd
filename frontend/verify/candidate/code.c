/* Runs a trial in compiled code. */
#include "frontend/verify/candidate/runners.h"
#include "frontend/verify/candidate/writes.h"
#include "frontend/verify/inputs/shader.h"

#include <string.h>

enum { SCRATCH_WORK = 2 }; /* for a byte of each lane */

static void blame_missing_write(Outcome *outcome, const Region *region)
{
    const char *message =
        arena_printf(&outcome->findings.arena,
                     "the IR stores to %s, but the code never writes those bytes", region->name);
    outcome_blame(outcome, MISMATCH_VOLATILE,
                  &(Finding){.kind = MISMATCH_VOLATILE, .message = message, .lane = NO_LANE});
}

static bool needs_device_library(const Finding *fault)
{
    return fault->place.text && strstr(fault->place.text, "undefined symbol __printf_alloc");
}

/* `writes` is NULL if the IR has no volatile store. */
static void compare_memory(const Candidate *candidate, const InputPlan *plan,
                           const Reference *reference, const TrialSetup *setup,
                           const Writes *writes, Outcome *outcome)
{
    InterpComparison comparison;
    const Region *unwritten = NULL;
    for (size_t i = 0; i < plan->slots.count; i++) {
        const Region *region = reference->setup.regions[i];
        if (!region)
            continue;
        interp_compare(reference->run, region, setup->regions[i]->bytes, &comparison);
        outcome_note(outcome, region, i, &comparison);
        bool is_lds = plan->slots.items[i].param.kind == PARAM_LDS;
        uint64_t base = is_lds ? sim_lds_address(candidate->kernel, &setup->launch, i)
                               : setup->regions[i]->base;
        if (writes && !writes_cover_volatile(writes, reference->run, region,
                                             is_lds ? SPACE_LDS : SPACE_GLOBAL, base))
            unwritten = region;
    }
    FOR_EACH(variable, &plan->harness->summary.variables) {
        const Region *region = result_variable(*variable, &reference->setup.memory);
        const Symbol *symbol = region ? compiled_symbol(candidate->program, region->name) : NULL;
        const Region *holder = symbol ? memory_find(&setup->memory, symbol->address) : NULL;
        if (!holder || !region_holds(holder, symbol->address, region->size)) {
            outcome_note_missing(outcome, reference, *variable, region);
            continue;
        }
        interp_compare(reference->run, region, holder->bytes + (symbol->address - holder->base),
                       &comparison);
        outcome_note(outcome, region, SIZE_MAX, &comparison);
        if (writes &&
            !writes_cover_volatile(writes, reference->run, region, SPACE_GLOBAL, symbol->address))
            unwritten = region;
    }
    if (unwritten && !outcome->mismatch && !outcome->unsupported)
        blame_missing_write(outcome, unwritten);
}

void run_code(Candidate *candidate, InputPlan *plan, const Trial *trial, const Reference *reference,
              TrialSetup *setup, Outcome *outcome)
{
    if (!candidate->checks)
        candidate->checks = checks_create(candidate->program, plan->harness);
    Writes writes = {0};
    bool needs_writes = checks_traits(candidate->checks)->writes_volatile;
    Observer observers[] = {checks_begin(candidate->checks, reference), writes_observer(&writes)};
    SimJob job = {.kernel = candidate->kernel,
                  .launch = &setup->launch,
                  .memory = &setup->memory,
                  .observers = observers,
                  .observer_count = needs_writes ? 2 : 1};
    SimResult result = {0};
    Diag diag = {0};
    if (!sim_run(candidate->simulator, &job, &result, &diag)) {
        outcome_give_up(outcome, diag_first_error(&diag)->message);
    } else if (result.fault && string_equal(result.fault->kind, FAULT_UNSUPPORTED)) {
        outcome_give_up(outcome, result.fault->message);
    } else if (result.fault && needs_device_library(result.fault)) {
        outcome_give_up(outcome, "printf is compiled to a call of __printf_alloc, which only the "
                                 "device library defines");
    } else if (result.fault) {
        outcome_blame(outcome, MISMATCH_FAULT, result.fault);
    } else {
        if (ir_is_shader(plan->harness->function))
            shader_store_results(plan, trial, candidate->program->target, &result.registers,
                                 &reference->setup, setup);
        compare_memory(candidate, plan, reference, setup, needs_writes ? &writes : NULL, outcome);
    }
    plan->work += checks_conclude(candidate->checks, &result, outcome);
    plan->work += RUN_WORK + STEP_WORK * result.instructions +
                  result.waves * candidate->kernel->descriptor.scratch_bytes * SCRATCH_WORK;
    writes_free(&writes);
    sim_result_free(&result);
    diag_free(&diag);
}
