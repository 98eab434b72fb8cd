#include "frontend/verify/blame/probe.h"

#include "frontend/lower/lower.h"
#include "frontend/verify/blame/crash.h"
#include "frontend/verify/compiler/process.h"
#include "isa/asm/load.h"

#include <string.h>

Prober prober_open(const Failure *failure, const Subject *subject)
{
    Prober prober = {.failure = failure, .subject = *subject};
    if (!subject->seconds)
        prober.subject.seconds = DEFAULT_COMPILER_SECONDS;
    prober.subject.prints_ir = failure->job->plain != NULL;
    print_for_command(failure->job, &prober.ir);
    return prober;
}

void prober_close(Prober *prober)
{
    text_free(&prober->ir);
}

static const Target *target_of(const Prober *prober)
{
    return prober->failure->job->harness.options.target;
}

static Probe compare_outcomes(const Outcome *outcome, const Outcome *original)
{
    if (outcome->unsupported)
        return PROBE_UNKNOWN;
    if (!outcome->mismatch)
        return PROBE_RIGHT;
    if (!string_equal(outcome->mismatch, original->mismatch))
        return PROBE_UNKNOWN;
    const InterpComparison *now = &outcome->comparison, *then = &original->comparison;
    bool same = !original->region || (outcome->slot == original->slot &&
                                      now->offset == then->offset && now->actual == then->actual);
    return same ? PROBE_SAME : PROBE_WRONG;
}

/* Frees the candidate. */
static Probe run_candidate(const Prober *prober, Candidate *candidate)
{
    const Failure *failure = prober->failure;
    Witness again = {.trial = trial_clone(failure->plan, &failure->witness->trial)};
    Probe probe = PROBE_UNKNOWN;
    if (reference_run(failure->plan, &again.trial, NULL, false, &again.reference)) {
        again.outcome = candidate_run(candidate, failure->plan, &again.trial, &again.reference);
        probe = compare_outcomes(&again.outcome, &failure->witness->outcome);
        /* What is wrong with IR takes other forms from pass to pass: poison, then a value. */
        if (!probe && again.outcome.mismatch && failure->candidate->other)
            probe = PROBE_WRONG;
    }
    witness_free(&again);
    candidate_free(candidate);
    return probe;
}

static Probe probe_code(const Prober *prober, const Text *code)
{
    const Failure *failure = prober->failure;
    Diag diag = {0};
    Program *program = program_from_bytes("compiled", text_string(code), code->length,
                                          &(ProgramOptions){.target = target_of(prober)}, &diag);
    Candidate candidate = {.program = program};
    if (program)
        candidate.kernel = program_find_entry(program, harness_entry(&failure->job->harness)->name);
    if (candidate.kernel &&
        target_wave_lanes(candidate.kernel->target) == target_wave_lanes(target_of(prober)))
        candidate.simulator = sim_create(program, failure->plan->request->host, &diag);
    Probe probe = candidate.simulator ? run_candidate(prober, &candidate) : PROBE_UNKNOWN;
    if (program)
        program_free(program);
    diag_free(&diag);
    return probe;
}

/* NULL if this version of the module cannot be launched as the first was. */
static IrFunction *find_kernel(const Job *job, IrModule *module)
{
    const IrFunction *given = job->plain ? job->plain : harness_entry(&job->harness);
    IrFunction *entry = ir_find_function(module, given->name);
    if (!entry || !entry->first)
        return NULL;
    if (!job->plain && !ir_is_shader(entry))
        return entry;
    Harness twin =
        job->plain ? harness_twin(module, &job->harness) : harness_like(entry, &job->harness);
    return twin.obstacle ? NULL : twin.kernel;
}

static Probe interpret(const Prober *prober, IrModule *module)
{
    IrFunction *entry = find_kernel(prober->failure->job, module);
    if (!entry)
        return PROBE_UNKNOWN;
    InterpProgram *other = prober->failure->plan->options.against_ir
                               ? interp_prepare_against_ir(module, entry, target_of(prober))
                               : interp_prepare(module, entry, target_of(prober));
    return run_candidate(prober, &(Candidate){.other = other});
}

static Probe compile_and_run(const Prober *prober, IrModule *module)
{
    Text code = {0};
    Diag ignored = {0};
    LowerStatus status = lower_module(
        module, target_of(prober), &(LowerOptions){.verify_machine_code = true}, &code, &ignored);
    Probe probe = status == LOWER_OK ? probe_code(prober, &code) : PROBE_UNKNOWN;
    diag_free(&ignored);
    text_free(&code);
    return probe;
}

static Probe probe_module(const Prober *prober, const char *ir,
                          Probe (*run)(const Prober *, IrModule *))
{
    Diag ignored = {0};
    Source *source = source_from_bytes("pass.ll", ir, strlen(ir), &ignored);
    IrModule *module = source ? ir_parse_tolerant(source, &ignored) : NULL;
    Probe probe = module ? run(prober, module) : PROBE_UNKNOWN;
    ir_module_free(module);
    source_free(source);
    diag_free(&ignored);
    return probe;
}

Probe probe_interpreted(const Prober *prober, const char *ir)
{
    return probe_module(prober, ir, interpret);
}

Probe probe_own_code(const Prober *prober, const char *ir)
{
    return probe_module(prober, ir, compile_and_run);
}

static Probe judge_output(const Prober *prober, CommandEnd end, const CommandOutput *output,
                          Arena *arena)
{
    const Failure *failure = prober->failure;
    if (end == COMMAND_DONE && !failure->witness)
        return PROBE_RIGHT;
    if (end == COMMAND_DONE)
        return failure->candidate->other ? probe_interpreted(prober, text_string(&output->code))
                                         : probe_code(prober, &output->code);
    const char *crash = crash_signature(arena, text_string(&output->reason));
    if (!crash || failure->witness)
        return PROBE_UNKNOWN;
    return string_equal(crash, crash_signature(arena, failure->judgement->reason)) ? PROBE_SAME
                                                                                   : PROBE_WRONG;
}

Probe probe_command(const Prober *prober, const char *const *options, CommandOutput *output)
{
    Arena arena = {0};
    Subject subject = prober->subject;
    VEC(const char *) words = {0};
    for (size_t i = 0; i < subject.word_count; i++)
        VEC_PUSH_IN(&arena, &words, subject.words[i]);
    for (; *options; options++) {
        if (starts_with(subject_program(&subject), "clang"))
            VEC_PUSH_IN(&arena, &words, "-mllvm");
        VEC_PUSH_IN(&arena, &words, *options);
    }
    subject.words = words.items;
    subject.word_count = words.count;
    CommandOutput unwanted = {0};
    output = output ? output : &unwanted;
    CommandEnd end =
        subject_run(&subject, target_of(prober),
                    needs_graphics(prober->failure->job->harness.function), &prober->ir, output);
    Probe probe = judge_output(prober, end, output, &arena);
    command_output_free(&unwanted);
    arena_free(&arena);
    return probe;
}

const char *probe_passes(const Prober *prober, const char *banners, Arena *arena,
                         Pipeline *pipeline, CommandOutput *output)
{
    /* The structuriser prints only regions, so the module is taken from before the next pass. */
    const char *const options[] = {"-opt-bisect-limit=100000000", banners, "-print-module-scope",
                                   "-print-before=amdgpu-annotate-uniform", NULL};
    Probe probe = probe_command(prober, options, output);
    *pipeline = pipeline_parse(arena, text_string(&output->printed));
    if (!pipeline->runs.count)
        return arena_printf(arena, "the command lists no passes when it is given %s", banners);
    if (probe == PROBE_RIGHT)
        return "the failure goes away when the command is asked to list its passes";
    if (output->printed.length >= MOST_PRINTED_BYTES)
        return "the passes print too much to read; with --save the function is shrunk first";
    if (!probe_failed(probe) && prober->failure->witness)
        return arena_printf(arena, "the result cannot be judged with %s", banners);
    return NULL;
}
