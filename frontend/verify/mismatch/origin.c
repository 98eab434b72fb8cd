#include "frontend/verify/mismatch/origin.h"

#include "frontend/verify/inputs/shader.h"
#include "sim/last_writer.h"

/* The offset in its region of the first byte that differs. */
static uint64_t wrong_offset(const InterpComparison *comparison)
{
    uint64_t difference = comparison->actual ^ comparison->expected;
    return comparison->offset + (difference ? (unsigned)__builtin_ctzll(difference) / 8 : 0);
}

static Destination wrong_byte(const Outcome *outcome, const InputPlan *plan,
                              const Candidate *candidate, const TrialSetup *setup)
{
    Destination byte = {.space = SPACE_GLOBAL, .size = 1};
    if (outcome->slot == SIZE_MAX) {
        byte.address = compiled_symbol(candidate->program, outcome->region->name)->address;
    } else if (plan->slots.items[outcome->slot].param.kind == PARAM_LDS) {
        byte.space = SPACE_LDS;
        byte.address = sim_lds_address(candidate->kernel, &setup->launch, outcome->slot);
    } else {
        byte.address = setup->regions[outcome->slot]->base;
    }
    byte.address += wrong_offset(&outcome->comparison);
    return byte;
}

static Destination wrong_register(const Outcome *outcome, const InputPlan *plan,
                                  const Target *target, int *lane)
{
    uint64_t size = plan->slots.items[outcome->slot].binding.type->size;
    uint64_t offset = wrong_offset(&outcome->comparison);
    *lane = (int)(offset / size % WAVE_LANES);
    Destination result = {.ignored_lanes = ~(UINT64_C(1) << *lane)};
    Parts parts = shader_result_parts(plan, target);
    FOR_EACH(part, &parts)
        if (offset % size - part->offset < part->size)
            result.registers = (RegRange){.first = (uint16_t)part->code, .count = 1};
    VEC_FREE(&parts);
    return result;
}

Origin origin_of(const Witness *witness, InputPlan *plan, const Candidate *candidate)
{
    const Outcome *outcome = &witness->outcome;
    LastWriter writer = {.target = candidate->kernel->target,
                         .any_group = true,
                         .finds_producer = true,
                         .lane = NO_LANE};
    bool in_register = shader_returns_in(plan, outcome->slot);
    int lane = NO_LANE;
    TrialSetup setup;
    Diag diag = {0};
    if (candidate_setup(candidate, plan, &witness->trial, &witness->reference, &setup, &diag)) {
        writer.watched = in_register ? wrong_register(outcome, plan, writer.target, &lane)
                                     : wrong_byte(outcome, plan, candidate, &setup);
        Observer observer = last_writer_observer(&writer);
        SimJob job = {.kernel = candidate->kernel,
                      .launch = &setup.launch,
                      .memory = &setup.memory,
                      .observers = &observer,
                      .observer_count = 1};
        SimResult result = {0};
        sim_run(candidate->simulator, &job, &result, &diag);
        sim_result_free(&result);
    }
    last_writer_free(&writer);
    trial_setup_free(&setup);
    diag_free(&diag);
    return in_register ? (Origin){.store = writer.producer, .lane = lane}
                       : (Origin){writer.instruction, writer.producer, writer.lane};
}
