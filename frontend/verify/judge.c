#include "frontend/verify/judge.h"

#include "core/limits.h"
#include "frontend/verify/mismatch/report.h"

enum {
    /* Without --trials. The work is counted, not timed, so that every host runs the same trials. */
    LEAST_TRIALS = 4,
    USUAL_TRIALS = 32,
    MOST_TRIALS = 600,
    USUAL_WORK = 2000000,
    MOST_WORK = 15000000,
    TRIALS_WITHOUT_INPUT = 12,
    TRIALS_WHILE_UNDEFINED = 8,
    PATIENT_STEPS = 2000000, /* of all the lanes of a wave */
};

typedef struct {
    const Job *job;
    const VerifyOptions *options;
    Arena *arena;
    Judgement *judgement;
    Plan plan;
    Candidate candidate;
    bool has_inputs;
    /* What to say if no trial is defined: the first one's trouble. */
    Verdict fallback;
    const char *fallback_reason;
} Judge;

static bool conclude(Judge *judge, Verdict verdict, const char *reason)
{
    judge->judgement->verdict = verdict;
    judge->judgement->reason = reason ? arena_string(judge->arena, reason) : NULL;
    return false;
}

static bool fits_signature(const Plan *plan, const Signature *signature)
{
    if (signature->undescribed)
        return true;
    size_t compiled = 0;
    for (size_t i = 0; i < plan->param_count; i++) {
        const Param *param = &plan->slots.items[i].param;
        while (compiled < signature->param_count && !signature->params[compiled].size)
            compiled++;
        if (param->size && (compiled == signature->param_count ||
                            signature->params[compiled++].offset != param->offset))
            return false;
    }
    return true;
}

/* LLVM deletes a function whose features the target lacks, and leaves its callers to call null. */
static const IrFunction *deleted_callee(const Judge *judge)
{
    if (judge->options->subject.kind != SUBJECT_COMMAND)
        return NULL;
    FOR_EACH(callee, &judge->job->harness.survey.featured) {
        const Symbol *symbol = program_find_symbol(judge->candidate.program, (*callee)->name);
        if (!symbol && !(*callee)->global->linkage && *callee != judge->job->harness.function)
            return *callee;
    }
    return NULL;
}

/* Each of these steps returns false once it has reached a verdict. */
static bool prepare(Judge *judge)
{
    const Job *job = judge->job;
    Candidate *candidate = &judge->candidate;
    uint32_t free_lds = LIMIT_LDS_BYTES / 2;
    if (job->build) {
        if (!job->build->program)
            return conclude(judge, job->build->verdict, text_string(&job->build->reason));
        candidate->program = job->build->program;
        candidate->kernel =
            program_find_entry(candidate->program, harness_entry(&job->harness)->name);
        if (!candidate->kernel)
            return conclude(judge, VERDICT_ERROR, "the compiled code does not have this function");
        const IrFunction *deleted = deleted_callee(judge);
        if (deleted)
            return conclude(
                judge, VERDICT_ERROR,
                arena_printf(judge->arena, "the compiled code does not have @%s", deleted->name));
        uint32_t all = target_lds_bytes(candidate->program->target);
        free_lds = all - MIN_OF(candidate->kernel->descriptor.lds_bytes, all);
    } else {
        candidate->other = interp_prepare(job->other.kernel->module, job->other.kernel);
    }
    const LaunchRequest *request = judge->options->request;
    Diag diag = {0};
    bool ready = plan_create(&judge->plan, &job->harness, request, free_lds, &diag);
    if (ready && candidate->program)
        ready = (candidate->simulator = sim_create(candidate->program, request->host, &diag));
    if (ready && judge->options->subject.kind == SUBJECT_COMPILED &&
        ir_is_kernel(job->harness.function) &&
        !fits_signature(&judge->plan, &candidate->kernel->signature))
        ready = diag_error(&diag, NO_LOC, "the compiled kernel takes other arguments");
    if (!ready)
        conclude(judge, VERDICT_UNSUPPORTED, diag_first_error(&diag)->message);
    diag_free(&diag);
    return ready;
}

static const char *describe_trouble(Judge *judge, const InterpResult *result)
{
    const Finding *finding = &result->finding;
    return finding->place.line
               ? arena_printf(judge->arena, "%s (line %u)", finding->message, finding->place.line)
               : arena_string(judge->arena, finding->message);
}

static bool note_undefined(Judge *judge, const Reference *reference)
{
    const InterpResult *result = reference->result;
    if (result && result->outcome == INTERP_UNSUPPORTED)
        return conclude(judge, VERDICT_UNSUPPORTED, result->finding.message);
    if (judge->fallback_reason)
        return true;
    if (reference->too_large || !result) {
        judge->fallback = VERDICT_UNSUPPORTED;
        judge->fallback_reason = "it reaches further from a pointer than a buffer can be made";
    } else {
        judge->fallback =
            result->outcome == INTERP_INDETERMINATE ? VERDICT_VACUOUS : VERDICT_UNDEFINED;
        judge->fallback_reason = describe_trouble(judge, result);
    }
    return true;
}

static bool note_outcome(Judge *judge, Witness *witness, Errand errand)
{
    Judgement *judgement = judge->judgement;
    if (witness->outcome.unsupported)
        return conclude(judge, VERDICT_UNSUPPORTED, witness->outcome.unsupported);
    judgement->trials++;
    judgement->bytes_compared += witness->outcome.bytes_compared;
    judgement->bytes_dropped += witness->outcome.bytes_dropped;
    if (!witness->outcome.mismatch)
        return true;
    judgement->verdict = VERDICT_MISMATCH;
    if (!errand.hasty)
        witness_reduce(witness, &judge->plan, &judge->candidate);
    report_mismatch(judge->arena, witness, &judge->plan, &judge->candidate, judgement);
    if (errand.destination)
        save_case(errand.destination, judge->job, witness, &judge->plan, &judge->candidate,
                  judgement);
    return false;
}

/* A loop that tame inputs do not end soon may be long rather than endless. */
static bool run_patiently(Plan *plan, Witness *witness)
{
    uint64_t usual = plan->max_steps;
    plan->max_steps =
        MAX_OF(PATIENT_STEPS / MIN_OF(trial_items(&witness->trial), WAVE_LANES), usual);
    reference_free(&witness->reference);
    if (reference_run(plan, &witness->trial, NULL, false, &witness->reference))
        return true;
    plan->max_steps = usual;
    return false;
}

static bool run_trial(Judge *judge, uint32_t number, Errand errand)
{
    Plan *plan = &judge->plan;
    Witness witness = {.trial = trial_choose(plan, number)};
    bool defined = reference_run(plan, &witness.trial, NULL, true, &witness.reference);
    const InterpResult *result = witness.reference.result;
    if (number == 0 && result && result->outcome == INTERP_STEP_LIMIT &&
        !plan->request->max_steps && !errand.hasty)
        defined = run_patiently(plan, &witness);
    judge->has_inputs |= witness.trial.cells.count != 0 || !defined;
    if (defined)
        witness.outcome =
            candidate_run(&judge->candidate, plan, &witness.trial, &witness.reference);
    bool goes_on =
        defined ? note_outcome(judge, &witness, errand) : note_undefined(judge, &witness.reference);
    witness_free(&witness);
    return goes_on;
}

static bool wants_more(const Judge *judge, uint32_t done, Errand errand)
{
    const Judgement *judgement = judge->judgement;
    uint64_t work = judge->plan.work, effort = errand.effort;
    if (errand.hasty && work > (judgement->trials ? MOST_WORK : USUAL_WORK))
        return false;
    if (judge->options->trials)
        return done < judge->options->trials;
    if (done < LEAST_TRIALS)
        return true;
    if (!judgement->trials)
        return done < USUAL_TRIALS &&
               work < (done < TRIALS_WHILE_UNDEFINED ? MOST_WORK : USUAL_WORK);
    if (!judge->has_inputs && done >= TRIALS_WITHOUT_INPUT &&
        !judge->job->harness.survey.crosses_lanes)
        return false;
    if (done < USUAL_TRIALS)
        return work < MOST_WORK;
    bool may_write = judgement->bytes_compared || judge->job->harness.survey.branches;
    return judge->has_inputs && may_write && done < MOST_TRIALS * effort &&
           work < USUAL_WORK * effort;
}

static void run_trials(Judge *judge, Errand errand)
{
    const Judgement *judgement = judge->judgement;
    reference_choose_stride(&judge->plan);
    for (uint32_t number = 0; wants_more(judge, number, errand); number++)
        if (!run_trial(judge, number, errand))
            return;
    if (judgement->bytes_compared)
        conclude(judge, VERDICT_MATCH, NULL);
    else if (!judgement->trials)
        conclude(judge, judge->fallback, judge->fallback_reason);
    else if (judgement->bytes_dropped)
        conclude(judge, VERDICT_VACUOUS, "all that it writes is poison, undef or loosely defined");
    else
        conclude(judge, VERDICT_VACUOUS, "it returns nothing, and writes nothing that outlasts it");
}

void judge_job(const Job *job, const VerifyOptions *options, Errand errand, Arena *arena,
               Judgement *judgement)
{
    Judge judge = {.job = job, .options = options, .arena = arena, .judgement = judgement};
    if (job->harness.obstacle)
        conclude(&judge, VERDICT_UNSUPPORTED, job->harness.obstacle);
    else if (prepare(&judge))
        run_trials(&judge, errand);
    candidate_free(&judge.candidate);
    if (judge.plan.program)
        plan_free(&judge.plan);
}
