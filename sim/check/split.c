/*
 * Checks a launch on several threads, with the findings that one would give.
 *
 * Groups that share no bytes, but to load them or to update them in a way that commutes, do the
 * same in any order. Each thread then checks its own groups, forgets each when it ends, and holds
 * its reports, which are added in the order of the groups. That the groups are so is not known
 * beforehand. They claim each byte before they use it, and if two meet, memory is put back and the
 * launch is run again on one thread. That run, with the history of the whole launch, finds the
 * races between groups.
 */
#include "sim/check/claims.h"
#include "sim/check/runner.h"

typedef struct Split {
    ClaimTable *table;
    bool host_looks_on;
    VEC(Checker *) parts;
} Split;

static void free_parts(Split *split)
{
    FOR_EACH(part, &split->parts)
        checker_free(*part);
    VEC_FREE(&split->parts);
}

void split_free(Split *split)
{
    if (!split)
        return;
    free_parts(split);
    claim_table_free(split->table);
    free(split);
}

/* Whether a program, or another launch of it, may use the memory while this one runs. */
static bool host_looks_on(const Memory *memory)
{
    FOR_EACH(region, &memory->regions)
        if (!(*region)->allocation && (*region)->size)
            return true;
    return memory->lender != NULL;
}

/* Such a kernel may raise a flag with a plain store before it comes to the instruction. */
static bool kernel_may_signal_host(const Program *program, const Kernel *kernel)
{
    const Segment *segment = program_segment_at(program, kernel->entry);
    if (!segment || !segment->bytes)
        return false;
    uint64_t end = MIN_OF(kernel->end - segment->address, segment->size);
    Inst inst;
    for (uint64_t at = kernel->entry - segment->address;
         at < end && isa_decode(kernel->target, segment->bytes + at, end - at, &inst);
         at += inst.size)
        if (may_signal_host(&inst))
            return true;
    return false;
}

bool split_checker(void *self, const Dispatch *dispatch, unsigned threads, Observer *parts)
{
    Checker *checker = self;
    if (!checker->split) {
        bool is_watched = host_looks_on(dispatch->job.memory);
        /* With a source, the caller runs small launches, and has its own use for the threads. */
        if (!checker->active_count || checker->watches[0].source ||
            (is_watched &&
             kernel_may_signal_host(dispatch_program(dispatch), dispatch->job.kernel)))
            return false;
        checker->split = HEAP_NEW(Split, 1);
        *checker->split = (Split){.table = claim_table_create(), .host_looks_on = is_watched};
    }
    Split *split = checker->split;
    for (unsigned i = 0; i < threads; i++) {
        Checker *part = checker_create_part(checker);
        claims_begin(part->watches[0].self, split->table, split->host_looks_on);
        VEC_PUSH(&split->parts, part);
        parts[i] = checker_observer(part);
    }
    return true;
}

static bool merge_states(const Split *split)
{
    const Checker *first = split->parts.items[0];
    for (size_t i = 0; i < first->active_count; i++)
        for (size_t k = 1; first->active[i]->merge && k < split->parts.count; k++)
            if (!first->active[i]->merge(first->watches[i].self,
                                         split->parts.items[k]->watches[i].self))
                return false;
    return true;
}

static bool merge_reports(Checker *checker)
{
    const Split *split = checker->split;
    VEC(Reports *) reports = {0};
    FOR_EACH(part, &split->parts)
        VEC_PUSH(&reports, &(*part)->reports);
    bool merged = reports_merge(&checker->reports, reports.items, reports.count);
    VEC_FREE(&reports);
    return merged;
}

SplitOutcome join_checker(void *self, const Dispatch *dispatch)
{
    Checker *checker = self;
    SplitOutcome outcome = atomic_load(&dispatch->split_outcome);
    if (outcome == SPLIT_DONE && !(merge_states(checker->split) && merge_reports(checker)))
        outcome = SPLIT_IN_ORDER;
    if (outcome != SPLIT_DONE)
        claim_table_undo(checker->split->table);
    free_parts(checker->split);
    if (outcome != SPLIT_AGAIN) {
        split_free(checker->split);
        checker->split = NULL;
    }
    return outcome;
}
