#include "tests/sim/check/in_order.h"

#include <inttypes.h>
#include <stdatomic.h>

/* The hooks that are wrapped have no room for a context. */
static Observer wrapped;
static _Atomic uint64_t passed;
static Coverage *covered;

static unsigned count_passed(void *self, const Step *step, unsigned most)
{
    unsigned length = wrapped.pass(self, step, most);
    passed += length;
    return length;
}

static bool split(void *self, const Dispatch *dispatch, unsigned threads, Observer *parts)
{
    bool is_split = wrapped.split(self, dispatch, threads, parts);
    for (unsigned i = 0; is_split && i < threads; i++)
        parts[i].pass = count_passed;
    return is_split;
}

static SplitOutcome join(void *self, const Dispatch *dispatch)
{
    SplitOutcome outcome = wrapped.join(self, dispatch);
    covered->joins[outcome]++;
    if (outcome != SPLIT_DONE)
        passed = 0;
    return outcome;
}

static Sample *run(SamplePlan plan, Adjustment *adjust, bool in_order, Text *said)
{
    Sample *sample = sample_prepare(plan);
    if (adjust)
        adjust(sample);
    Checker *checker = checker_create(sample->program, plan.checks, &sample->findings);
    Observer observer = wrapped = checker_observer(checker);
    observer.pass = in_order ? NULL : count_passed;
    observer.split = in_order ? NULL : split;
    observer.join = join;
    SimJob job = sample->job;
    job.observers = &observer;
    job.observer_count = 1;
    Diag diag = {0};
    ck_assert(sim_run(sample->simulator, &job, &sample->result, &diag));
    checker_free(checker);
    if (sample->result.fault)
        finding_render(sample->result.fault, false, said);
    FOR_EACH(finding, &sample->findings.list)
        finding_render(finding, false, said);
    text_printf(said, "%" PRIu64 " waves, %" PRIu64 " instructions\n", sample->result.waves,
                sample->result.instructions);
    return sample;
}

void expect_as_in_order(SamplePlan plan, Adjustment *adjust, Coverage *coverage)
{
    Text expected = {0}, said = {0};
    unsigned done = coverage->joins[SPLIT_DONE];
    covered = coverage;
    passed = 0;
    Sample *reference = run(plan, adjust, true, &expected),
           *sample = run(plan, adjust, false, &said);
    EXPECT(string_equal(expected.data, said.data),
           "on %s with %u threads:\n%s\nbut in order:\n%s\nfrom:\n%s", plan.mcpu, plan.threads,
           said.data, expected.data, plan.code);
    const Region *a = reference->buffer, *b = sample->buffer;
    EXPECT(memcmp(a->bytes, b->bytes, a->size) == 0 &&
               (!a->written || memcmp(a->written, b->written, a->size) == 0),
           "on %s with %u threads, other bytes from:\n%s", plan.mcpu, plan.threads, plan.code);
    coverage->instructions += sample->result.instructions;
    coverage->passed += passed;
    if (coverage->joins[SPLIT_DONE] > done)
        coverage->merged_findings += (unsigned)sample->findings.list.count;
    sample_free(reference);
    sample_free(sample);
    text_free(&expected);
    text_free(&said);
}
