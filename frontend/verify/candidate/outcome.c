#include "frontend/verify/candidate/outcome.h"

void outcome_free(Outcome *outcome)
{
    findings_free(&outcome->findings);
}

void outcome_give_up(Outcome *outcome, const char *reason)
{
    outcome->unsupported = arena_string(&outcome->findings.arena, reason);
}

void outcome_blame(Outcome *outcome, const char *kind, const Finding *finding)
{
    findings_add(&outcome->findings, finding);
    outcome->mismatch = kind;
}

void outcome_note(Outcome *outcome, const Region *region, size_t slot,
                  const InterpComparison *comparison)
{
    outcome->bytes_compared += comparison->bytes_compared;
    outcome->bytes_dropped += comparison->bytes_dropped;
    if (comparison->far_from_approximation && !outcome->mismatch)
        outcome_give_up(outcome, "a result is far from the true one, and afn sets no bound");
    /* A wrong value says more than the stray store that may come with it. */
    if (!comparison->mismatch || outcome->findings.list.count ||
        (outcome->region && (outcome->comparison.store || !comparison->store)))
        return;
    outcome->unsupported = NULL;
    outcome->mismatch = comparison->store ? MISMATCH_VALUE : MISMATCH_STRAY;
    outcome->region = region;
    outcome->slot = slot;
    outcome->comparison = *comparison;
}

const Region *result_variable(const IrGlobal *variable, const Memory *memory)
{
    return variable->initializer && !variable->is_constant ? memory_named(memory, variable->name)
                                                           : NULL;
}

/* A compiler may drop or reshape a variable only if no other module can see it. */
void outcome_note_missing(Outcome *outcome, const Reference *reference, const IrGlobal *variable,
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
        outcome_blame(outcome, MISMATCH_FAULT,
                      &(Finding){.kind = "variable", .message = message, .lane = NO_LANE});
        return;
    }
}

const Symbol *compiled_symbol(const Program *program, const char *name)
{
    const Symbol *symbol = program_find_symbol(program, name);
    if (symbol)
        return symbol;
    Text private_name = {0};
    text_printf(&private_name, ".L%s", name);
    symbol = program_find_symbol(program, private_name.data);
    text_free(&private_name);
    return symbol;
}
