#include "frontend/verify/driver/judge.h"

#include "frontend/ir/layout.h"
#include "frontend/verify/harness/call_types.h"
#include "frontend/verify/inputs/harden.h"
#include "frontend/verify/inputs/placement.h"
#include "frontend/verify/mismatch/report.h"
#include "frontend/verify/steering/steering.h"

#include <string.h>

enum {
    /* Without --trials. The work is counted, not timed, so that every host runs the same trials. */
    LEAST_TRIALS = 4,
    USUAL_TRIALS = 32,
    MOST_TRIALS = 600,
    USUAL_WORK = 2000000,
    MOST_WORK = 15000000,
    TRIALS_WITHOUT_INPUT = 12,
    TRIALS_WHILE_UNDEFINED = 8,
    STEERING_PERIOD = 4, /* once there were enough trials to tell what is rare */
    STEERING_WORK = 4000000,
    PATIENT_STEPS = 2000000, /* of all the lanes of a wave */
};

typedef enum { TRIAL_DRAWN, TRIAL_STEERED, TRIAL_WIDEST } TrialKind;

typedef struct {
    const Job *job;
    const VerifyOptions *options;
    Arena *arena;
    Judgement *judgement;
    InputPlan plan;
    Candidate candidate;
    Kernel resized; /* the candidate's, if its file leaves the wave size open */
    Steering *steering;
    uint64_t steering_work; /* the part of the plan's */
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

static bool fits_signature(const InputPlan *plan, const Signature *signature)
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
    FOR_EACH(callee, &judge->job->harness.summary.featured) {
        const Symbol *symbol = program_find_symbol(judge->candidate.program, (*callee)->name);
        if (!symbol && !(*callee)->global->linkage && *callee != judge->job->harness.function)
            return *callee;
    }
    return NULL;
}

/* Each of these steps returns false once it has reached a verdict. */
static bool agree_on_wave(Judge *judge)
{
    Candidate *candidate = &judge->candidate;
    unsigned wanted = target_wave_lanes(judge->job->harness.options.target);
    unsigned lanes = target_wave_lanes(candidate->kernel->target);
    bool is_given = judge->options->subject.kind == SUBJECT_COMPILED;
    if (lanes == wanted)
        return true;
    if (!is_given || candidate->kernel->states_wave)
        return conclude(judge, is_given ? VERDICT_UNSUPPORTED : VERDICT_ERROR,
                        arena_printf(judge->arena,
                                     "the compiled code has waves of %u lanes, not %u", lanes,
                                     wanted));
    judge->resized = kernel_with_wave(candidate->program, candidate->kernel, wanted);
    candidate->kernel = &judge->resized;
    return true;
}

static bool prepare(Judge *judge)
{
    const Job *job = judge->job;
    Candidate *candidate = &judge->candidate;
    PlanOptions plan_options = {target_lds_bytes(job->harness.options.target),
                                .lds_addresses_wrap = true,
                                .against_ir = job->other.kernel != NULL};
    if (!job->other.kernel) {
        if (job->build->module)
            return conclude(judge, VERDICT_ERROR, "the optimised IR does not define this function");
        if (!job->build->program)
            return conclude(judge, job->build->verdict, text_string(&job->build->reason));
        candidate->program = job->build->program;
        candidate->kernel =
            program_find_entry(candidate->program, harness_entry(&job->harness)->name);
        if (!candidate->kernel)
            return conclude(judge, VERDICT_ERROR, "the compiled code does not have this function");
        if (!agree_on_wave(judge))
            return false;
        const IrFunction *deleted = deleted_callee(judge);
        if (deleted)
            return conclude(
                judge, VERDICT_ERROR,
                arena_printf(judge->arena, "the compiled code does not have @%s", deleted->name));
        uint32_t all = target_lds_bytes(candidate->program->target);
        plan_options.free_lds_bytes = all - MIN_OF(candidate->kernel->descriptor.lds_bytes, all);
        plan_options.lds_addresses_wrap =
            target_has(candidate->program->target, FEATURE_LDS_OFFSET_WRAPS);
    } else {
        candidate->other = interp_prepare_against_ir(job->other.kernel->module, job->other.kernel,
                                                     job->harness.options.target);
    }
    const LaunchRequest *request = judge->options->request;
    Diag diag = {0};
    bool ready = plan_create(&judge->plan, &job->harness, request, plan_options, &diag);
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

/* llc takes nothing for granted of a library on this target. */
static bool may_know_library(const Subject *subject)
{
    if (subject->kind != SUBJECT_COMMAND)
        return subject->kind == SUBJECT_IR;
    const char *slash = strrchr(subject->words[0], '/');
    return !starts_with(slash ? slash + 1 : subject->words[0], "llc");
}

/* LLVM's tools name the source in what they print, and assume their own layout if none is given. */
static const char *foreign_layout(const IrModule *module)
{
    if (module->triple && starts_with(module->triple, "amdgcn"))
        return NULL;
    return module->data_layout ? module->data_layout : module->source_filename ? "" : NULL;
}

static const char *layout_excuse(Judge *judge)
{
    const IrFunction *other = judge->job->other.kernel;
    const char *layout = other ? foreign_layout(other->module) : NULL;
    if (!layout)
        return NULL;
    if (ir_layout_is_big_endian(layout))
        return "the results differ, but the other IR's data layout is big-endian";
    FOR_EACH(function, &judge->job->harness.summary.functions) {
        const IrType *type = ir_type_laid_out_otherwise(layout, *function);
        if (!type)
            continue;
        Text name = {0};
        ir_print_type(&name, type);
        const char *reason = arena_printf(
            judge->arena,
            "the results differ, but the other IR does not lay %.80s out as AMDGPU does",
            text_string(&name));
        text_free(&name);
        return reason;
    }
    return NULL;
}

/* Why a difference may be no fault of the compiler; NULL if it surely is one. */
static const char *excuse(Judge *judge)
{
    const char *promise = interp_not_understood(judge->plan.program);
    if (!promise && judge->candidate.other)
        promise = interp_not_understood(judge->candidate.other);
    if (promise)
        return arena_printf(judge->arena, "the results differ, but %s is not understood", promise);
    FOR_EACH(stand_in, &judge->job->harness.summary.stand_ins)
        if (may_know_library(&judge->options->subject) &&
            is_library_function((*stand_in)->function->name))
            return arena_printf(judge->arena,
                                "the results differ, but a compiler may know what @%s does",
                                (*stand_in)->function->name);
    FOR_EACH(stand_in, &judge->job->harness.summary.stand_ins)
        if (strstr((*stand_in)->function->name, MISTYPED_SUFFIX))
            return "the results differ, but a call is not of its callee's type";
    return layout_excuse(judge);
}

static bool note_outcome(Judge *judge, Witness *witness, JudgeOptions judge_options)
{
    Judgement *judgement = judge->judgement;
    if (witness->outcome.unsupported)
        return conclude(judge, VERDICT_UNSUPPORTED, witness->outcome.unsupported);
    judgement->trials++;
    judgement->bytes_compared += witness->outcome.bytes_compared;
    judgement->bytes_dropped += witness->outcome.bytes_dropped;
    if (!witness->outcome.mismatch)
        return true;
    const char *reason = excuse(judge);
    if (reason)
        return conclude(judge, VERDICT_UNSUPPORTED, reason);
    judgement->verdict = VERDICT_MISMATCH;
    if (!judge_options.hasty)
        witness_reduce(witness, &judge->plan, &judge->candidate);
    report_mismatch(judge->arena, witness, &judge->plan, &judge->candidate, judgement);
    judgement->input =
        recollect(judge->arena, &judge->plan, &witness->trial, judge_options.first_input != NULL);
    if (judge_options.examine)
        judge_options.examine(judge_options.examiner, &(Failure){judge->job, judgement, witness,
                                                                 &judge->plan, &judge->candidate});
    return false;
}

/* A loop that tame inputs do not end soon may be long rather than endless. */
static bool run_patiently(InputPlan *plan, Witness *witness)
{
    uint64_t usual = plan->max_steps;
    plan->max_steps = witness->trial.max_steps =
        MAX_OF(PATIENT_STEPS / MIN_OF(trial_items(&witness->trial), plan->wave_lanes), usual);
    reference_free(&witness->reference);
    if (reference_run(plan, &witness->trial, NULL, false, &witness->reference))
        return true;
    plan->max_steps = usual;
    return false;
}

static bool run_trial(Judge *judge, uint32_t number, TrialKind kind, JudgeOptions judge_options)
{
    InputPlan *plan = &judge->plan;
    uint64_t work = plan->work;
    bool is_steered = kind == TRIAL_STEERED;
    Witness witness = {.trial =
                           kind == TRIAL_WIDEST ? trial_widest(plan) : trial_choose(plan, number)};
    bool defined = is_steered ? steering_run(judge->steering, &witness.trial, &witness.reference)
                              : reference_run(plan, &witness.trial, NULL, true, &witness.reference);
    const InterpResult *result = witness.reference.result;
    if (number == 0 && result && result->outcome == INTERP_STEP_LIMIT &&
        !plan->request->max_steps && !judge_options.hasty)
        defined = run_patiently(plan, &witness);
    judge->has_inputs |= witness.trial.cells.count != 0 || !defined;
    if (defined) {
        if (!witness.trial.is_sampled) {
            steering_count_run(judge->steering);
            harden_trial(plan, number, &witness.trial, &witness.reference);
        }
        witness.outcome =
            candidate_run(&judge->candidate, plan, &witness.trial, &witness.reference);
    }
    judge->steering_work += is_steered ? plan->work - work : 0;
    bool goes_on = defined ? note_outcome(judge, &witness, judge_options)
                           : note_undefined(judge, &witness.reference);
    witness_free(&witness);
    return goes_on;
}

static bool run_first_input(Judge *judge, JudgeOptions judge_options)
{
    Witness witness = {0};
    if (recollection_run(judge_options.first_input, &judge->plan, &witness))
        witness.outcome =
            candidate_run(&judge->candidate, &judge->plan, &witness.trial, &witness.reference);
    bool goes_on = !witness.outcome.mismatch || note_outcome(judge, &witness, judge_options);
    witness_free(&witness);
    return goes_on;
}

static bool wants_more(const Judge *judge, uint32_t done, JudgeOptions judge_options)
{
    const Judgement *judgement = judge->judgement;
    uint64_t work = judge->plan.work - judge->steering_work, effort = judge_options.effort;
    if (judge_options.hasty && work > USUAL_WORK)
        return false;
    if (judge->options->trials)
        return done < judge->options->trials;
    if (done < LEAST_TRIALS)
        return true;
    if (!judgement->trials)
        return done < USUAL_TRIALS &&
               work < (done < TRIALS_WHILE_UNDEFINED ? MOST_WORK : USUAL_WORK);
    if (!judge->has_inputs && done >= TRIALS_WITHOUT_INPUT &&
        !judge->job->harness.summary.crosses_lanes)
        return false;
    if (done < USUAL_TRIALS)
        return work < MOST_WORK;
    bool may_write = judgement->bytes_compared || judge->job->harness.summary.branches;
    return judge->has_inputs && may_write && done < MOST_TRIALS * effort &&
           work < USUAL_WORK * effort;
}

static bool wants_steering(const Judge *judge, JudgeOptions judge_options)
{
    return judge->steering_work < MOST_WORK + (uint64_t)STEERING_WORK * judge_options.effort &&
           steering_choose_goal(judge->steering);
}

/* A compiler may give each work-item a part of the LDS, and only the last one reaches its end. */
static bool wants_widest(const Judge *judge)
{
    const Kernel *kernel = judge->candidate.kernel;
    uint64_t trials = judge->judgement->trials;
    return kernel && kernel->descriptor.lds_bytes && trials && !judge->options->trials &&
           judge->plan.work / trials < USUAL_WORK && trial_can_widen(&judge->plan);
}

static bool run_all_trials(Judge *judge, JudgeOptions judge_options)
{
    uint32_t number = 0;
    if (judge_options.first_input && !run_first_input(judge, judge_options))
        return false;
    for (; wants_more(judge, number, judge_options); number++) {
        bool is_due = number >= USUAL_TRIALS / 2 && number % STEERING_PERIOD == 1;
        bool is_steered = is_due && wants_steering(judge, judge_options);
        if (!run_trial(judge, number, is_steered ? TRIAL_STEERED : TRIAL_DRAWN, judge_options))
            return false;
    }
    for (; !judge->options->trials && wants_steering(judge, judge_options); number++)
        if (!run_trial(judge, number, TRIAL_STEERED, judge_options))
            return false;
    return !wants_widest(judge) || run_trial(judge, number, TRIAL_WIDEST, judge_options);
}

static void list_blocks(const Judge *judge)
{
    const Coverage *coverage = steering_coverage(judge->steering);
    Judgement *judgement = judge->judgement;
    VEC(BlockName) unrun = {0};
    FOR_EACH(count, &coverage->blocks) {
        if (count->lanes)
            continue;
        const IrBlock *block = count->block;
        const Harness *harness = &judge->job->harness;
        const IrFunction *function =
            block->parent == harness->callee ? harness->function : block->parent;
        Loc loc = block->loc.file ? block->loc : block->last->loc;
        VEC_PUSH_IN(judge->arena, &unrun,
                    (BlockName){arena_string(judge->arena, function->name),
                                block->name ? arena_string(judge->arena, block->name) : NULL,
                                loc.file ? loc_line(loc) : 0});
    }
    judgement->blocks = coverage->blocks.count;
    judgement->unrun = unrun.items;
    judgement->unrun_count = unrun.count;
}

static void run_trials(Judge *judge, JudgeOptions judge_options)
{
    const Judgement *judgement = judge->judgement;
    judge->has_inputs = placement_is_an_input(&judge->plan);
    reference_choose_stride(&judge->plan);
    if (!run_all_trials(judge, judge_options))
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

void judge_job(const Job *job, const VerifyOptions *options, JudgeOptions judge_options,
               Arena *arena, Judgement *judgement)
{
    Judge judge = {.job = job, .options = options, .arena = arena, .judgement = judgement};
    const Target *target = job->harness.options.target;
    judgement->wave_lanes = target_has(target, FEATURE_WAVE32) ? target_wave_lanes(target) : 0;
    judgement->blocks = judgement->unrun_count = job->harness.function->block_count;
    if (job->harness.obstacle) {
        conclude(&judge, VERDICT_UNSUPPORTED, job->harness.obstacle);
    } else if (prepare(&judge)) {
        judge.steering = steering_create(&judge.plan);
        run_trials(&judge, judge_options);
        list_blocks(&judge);
        steering_free(judge.steering);
    }
    if (judgement->verdict == VERDICT_ERROR && judge_options.examine)
        judge_options.examine(judge_options.examiner,
                              &(Failure){.job = job, .judgement = judgement});
    candidate_free(&judge.candidate);
    if (judge.plan.program)
        plan_free(&judge.plan);
}
