#include "frontend/verify/driver/module.h"

#include "core/parallel.h"
#include "frontend/ir/target.h"
#include "frontend/load.h"
#include "frontend/verify/compiler/optimiser.h"
#include "frontend/verify/harness/addresses.h"
#include "frontend/verify/inputs/shader.h"

#include <stdatomic.h>
#include <string.h>

/* A module with fewer functions than this gives each of them more trials. */
enum { MODULE_EFFORT = 12 };

/* The functions of a module that await their verdicts. */
typedef struct {
    const VerifyOptions *options;
    JudgeOptions judge_options;
    IrModule *module, *other;
    Source *other_source;
    IrModule *plain; /* for a command that prints IR: the module without harness and stand-ins */
    Target target;
    Target wave32, wave64; /* the same, for jobs to point to; a chip with one size has it in both */
    StandIns stand_ins;
    VEC(Job) jobs;
    Builds builds;
    Judgement *judgements; /* one for each job */
    Arena *arenas;         /* one for each worker */
    atomic_size_t next_job;
} Worklist;

static bool is_definition(const IrFunction *function)
{
    return function->first || function->global->broken;
}

static bool is_named(const char *name, const char *wanted)
{
    return !wanted || string_equal(name, wanted + (wanted[0] == '@'));
}

static bool is_wanted(const VerifyOptions *options, const char *name, size_t position)
{
    return is_named(name, options->request->kernel) &&
           (!options->wanted || options->wanted(options->context, position));
}

/* The next line from `*line` on that starts a definition, or NULL. */
static const char *next_definition(const Source *source, uint32_t *line)
{
    size_t length;
    for (const char *text; (text = source_line(source, (*line)++, &length));) {
        text += strspn(text, " \t");
        if (starts_with(text, "define") && strchr(" \t\n", text[strlen("define")]))
            return text;
    }
    return NULL;
}

size_t verify_count_definitions(const Source *source)
{
    size_t count = 0;
    for (uint32_t line = 1; next_definition(source, &line);)
        count++;
    return count;
}

/* A module that cannot be read still owes a verdict for each definition. */
static void refuse_all(const Source *source, const VerifyOptions *options, const Diag *diag,
                       Judgements *judgements)
{
    Arena *arena = &judgements->arena;
    const Diagnostic *error = diag_first_error(diag);
    const char *mcpu = options->request->mcpu ? options->request->mcpu : options->subject.mcpu;
    Judgement judgement = {.file = arena_string(arena, source->name),
                           .mcpu = arena_string(arena, mcpu ? mcpu : "gfx900"),
                           .verdict = VERDICT_UNSUPPORTED,
                           .reason = error->line
                                         ? arena_printf(arena, "%s:%u:%u: %s", error->file,
                                                        error->line, error->column, error->message)
                                         : arena_string(arena, error->message)};
    const char *text;
    size_t position = 0;
    for (uint32_t line = 1; (text = next_definition(source, &line)); position++) {
        const char *name = text + strcspn(text, "@");
        name += strspn(name, "@\"");
        judgement.function = arena_substring(arena, name, strcspn(name, "(\"\n"));
        if (is_wanted(options, judgement.function, position))
            VEC_PUSH_IN(arena, &judgements->list, judgement);
    }
}

static bool choose_target(Worklist *worklist, Diag *diag)
{
    const Subject *subject = &worklist->options->subject;
    const char *asked = worklist->options->request->mcpu;
    if (!choose_ir_target(worklist->module, asked ? asked : subject->mcpu, &worklist->target, diag))
        return false;
    Target commanded;
    if (!asked || !subject->mcpu)
        return true;
    return target_parse(subject->mcpu, &commanded, NO_LOC, diag) &&
           (string_equal(commanded.name, worklist->target.name) ||
            diag_error(diag, NO_LOC, "--mcpu is %s, but the command has -mcpu=%s", asked,
                       subject->mcpu));
}

static bool load_subject(Worklist *worklist, Diag *diag)
{
    const Subject *subject = &worklist->options->subject;
    if (subject->kind == SUBJECT_IR) {
        worklist->other_source = subject->piped
                                     ? source_from_bytes(subject->text, subject->piped->data,
                                                         subject->piped->length, diag)
                                     : source_load(subject->text, diag);
        worklist->other =
            worklist->other_source ? ir_parse_tolerant(worklist->other_source, diag) : NULL;
        return worklist->other;
    }
    if (subject->prints_ir)
        worklist->plain = ir_parse_tolerant(worklist->module->source, diag);
    if (subject->kind != SUBJECT_COMPILED)
        return true;
    Build *build =
        build_from_file(subject, worklist->options->request->mcpu ? &worklist->target : NULL,
                        worklist->options->request->assembly, diag);
    if (!build)
        return false;
    VEC_PUSH(&worklist->builds, build);
    worklist->target = *build->program->target;
    return true;
}

static bool choose_wave(Worklist *worklist, Diag *diag)
{
    Target *target = &worklist->target;
    if (!verify_choose_wave(worklist->options, target, diag))
        return false;
    worklist->wave64 = target_with_wave(target, 64);
    worklist->wave32 =
        target_has_wave(target, 32) ? target_with_wave(target, 32) : worklist->wave64;
    return true;
}

static const Target *with_wave_of(const Worklist *worklist, const Target *target)
{
    return target_wave_lanes(target) == 32 ? &worklist->wave32 : &worklist->wave64;
}

static bool options_state_wave(const VerifyOptions *options)
{
    return options->request->wave_lanes || options->subject.wave_lanes;
}

/* NULL if the function can run in that target's waves. */
static const char *wave_obstacle(const IrFunction *function, const Target *target)
{
    Target own = ir_function_target(function, target);
    if (target_wave_lanes(&own) == target_wave_lanes(target))
        return NULL;
    return arena_printf(&function->module->arena, "@%s asks for waves of %u lanes, not %u",
                        function->name, target_wave_lanes(&own), target_wave_lanes(target));
}

/* A compiler follows the function's own attribute, whatever it is told. */
static const char *target_obstacle(const IrFunction *function, const Target *target)
{
    const char *cpu = ir_attr_value(&function->attrs, "target-cpu");
    const Target *own = cpu ? target_by_name(cpu) : NULL;
    if (!cpu || !*cpu || (own && target_same_family(own, target)))
        return NULL;
    return arena_printf(&function->module->arena, "its target-cpu is %s, not %s", cpu,
                        target->name);
}

static bool is_against_ir(const Worklist *worklist)
{
    return worklist->other || worklist->plain;
}

static void pair_with(IrModule *other, Job *job)
{
    job->other = harness_twin(other, &job->harness);
    job->harness.obstacle = job->other.obstacle
                                ? job->other.obstacle
                                : wave_obstacle(job->other.function, job->harness.options.target);
}

static Job make_job(const Worklist *worklist, IrFunction *function)
{
    SubjectKind kind = worklist->options->subject.kind;
    bool is_forced = options_state_wave(worklist->options);
    Target own = is_forced ? worklist->target : ir_function_target(function, &worklist->target);
    HarnessOptions options = {.may_edit = kind != SUBJECT_COMPILED,
                              .against_ir = is_against_ir(worklist),
                              .target = with_wave_of(worklist, &own),
                              .stand_ins = &worklist->stand_ins};
    Job job = {.harness = harness_function(function, options),
               .states_wave = is_forced || ir_own_wave_lanes(function)};
    job.harness.options = options;
    FOR_EACH(reached, &job.harness.summary.featured)
        if (!job.harness.obstacle)
            job.harness.obstacle = wave_obstacle(*reached, options.target);
    if (kind == SUBJECT_COMPILED)
        job.build = worklist->builds.items[0];
    if (!job.harness.obstacle && kind == SUBJECT_COMMAND)
        job.harness.obstacle = target_obstacle(function, &worklist->target);
    if (worklist->plain)
        job.plain = ir_find_function(worklist->plain, function->name);
    else if (!job.harness.obstacle && kind == SUBJECT_IR)
        pair_with(worklist->other, &job);
    else if (!job.harness.obstacle && ir_is_shader(function))
        job.harness.obstacle = shader_obstacle(&job.harness, &worklist->target);
    return job;
}

static int by_place(const void *a, const void *b)
{
    uint32_t left = (*(IrFunction *const *)a)->global->loc.offset;
    uint32_t right = (*(IrFunction *const *)b)->global->loc.offset;
    return (left > right) - (left < right);
}

/* Gives them what they lack to run: bodies for their declarations, and addresses. */
static void complete_modules(Worklist *worklist)
{
    IrModule *module = worklist->module,
             *second = worklist->other ? worklist->other : worklist->plain;
    /* Two versions must gain the same addresses, and the second has no stand-ins yet. */
    if (second) {
        supply_addresses(module);
        supply_addresses(second);
    }
    worklist->stand_ins = plan_stand_ins(module, &worklist->wave32, second != NULL);
    define_stand_ins(module, &worklist->stand_ins);
    if (!second)
        supply_addresses(module);
    if (worklist->plain) {
        state_target(module, &worklist->options->subject);
        state_target(worklist->plain, &worklist->options->subject);
    }
}

static void make_jobs(Worklist *worklist)
{
    VEC(IrFunction *) definitions = {0};
    FOR_EACH(function, &worklist->module->functions)
        if (is_definition(*function))
            VEC_PUSH(&definitions, *function);
    if (definitions.count)
        qsort(definitions.items, definitions.count, sizeof *definitions.items, by_place);
    if (worklist->options->subject.kind != SUBJECT_COMPILED)
        complete_modules(worklist);
    for (size_t i = 0; i < definitions.count; i++)
        if (is_wanted(worklist->options, definitions.items[i]->name, i))
            VEC_PUSH(&worklist->jobs, make_job(worklist, definitions.items[i]));
    worklist->judge_options.effort =
        (unsigned)divide_up(MODULE_EFFORT, MAX_OF(definitions.count, 1));
    VEC_FREE(&definitions);
}

static bool names_parameter(const Worklist *worklist, const char *key)
{
    FOR_EACH(job, &worklist->jobs) {
        const IrFunction *kernel =
            job->harness.kernel ? job->harness.kernel : job->harness.function;
        for (uint32_t i = 0; i < kernel->argument_count; i++)
            if (key_names(key, i, &(Param){.name = kernel->arguments[i]->name}))
                return true;
    }
    return false;
}

/* A pin that is misspelt must not pass for one that was obeyed. */
static bool check_pins(const Worklist *worklist, Diag *diag)
{
    FOR_EACH(given, &worklist->options->request->arguments)
        if (worklist->jobs.count && !names_parameter(worklist, given->key))
            return diag_error(diag, given->loc, "no function of %s has an argument '%s'",
                              worklist->module->source->name, given->key);
    return true;
}

/* A command may choose the wave size in ways that its words do not show. */
static void follow_code(const Worklist *worklist, Job *job)
{
    if (job->states_wave || job->harness.obstacle || !job->build || !job->build->program)
        return;
    const Kernel *kernel =
        program_find_entry(job->build->program, harness_entry(&job->harness)->name);
    if (kernel)
        job->harness.options.target = with_wave_of(worklist, kernel->target);
}

/* False if the command turns out to print IR. */
static bool run_command(Worklist *worklist)
{
    if (!build_with_command(&worklist->options->subject, worklist->jobs.items, worklist->jobs.count,
                            &worklist->builds))
        return false;
    FOR_EACH(job, &worklist->jobs) {
        IrModule *optimised = job->build ? job->build->module : NULL;
        const IrFunction *twin = optimised ? ir_find_function(optimised, job->plain->name) : NULL;
        if (twin && is_definition(twin))
            pair_with(optimised, job);
    }
    return true;
}

static void work(void *context, unsigned worker)
{
    Worklist *worklist = context;
    const VerifyOptions *options = worklist->options;
    for (size_t i; (i = atomic_fetch_add(&worklist->next_job, 1)) < worklist->jobs.count;) {
        Job job = worklist->jobs.items[i];
        Build *own = NULL;
        if (options->subject.kind == SUBJECT_OWN && !job.harness.obstacle)
            job.build = own = build_with_own(&job.harness, job.harness.options.target);
        else
            follow_code(worklist, &job);
        judge_job(&job, options, worklist->judge_options, &worklist->arenas[worker],
                  &worklist->judgements[i]);
        build_free(own);
        if (options->judged)
            options->judged(options->context);
    }
}

static void judge_jobs(Worklist *worklist, Judgements *judgements)
{
    Arena *arena = &judgements->arena;
    char id[TARGET_ID_SIZE];
    const char *file = arena_string(arena, worklist->module->source->name);
    const char *mcpu = arena_string(arena, target_id(&worklist->target, id));
    size_t first = judgements->list.count;
    FOR_EACH(job, &worklist->jobs)
        VEC_PUSH_IN(arena, &judgements->list,
                    (Judgement){.file = file,
                                .function = arena_string(arena, job->harness.function->name),
                                .mcpu = mcpu});
    unsigned width = parallel_width(worklist->options->request->threads, worklist->jobs.count);
    worklist->judgements = judgements->list.items + first;
    worklist->arenas = HEAP_NEW(Arena, width);
    parallel_run(width, work, worklist);
    for (unsigned i = 0; i < width; i++)
        VEC_PUSH_IN(arena, &judgements->details, worklist->arenas[i]);
    free(worklist->arenas);
}

/* With nothing else to judge, a function that does not parse is plain bad input. */
static bool check_some_parsed(const Worklist *worklist, Diag *diag)
{
    FOR_EACH(job, &worklist->jobs)
        if (!job->harness.function->global->broken)
            return true;
    IrModule *strict = ir_parse(worklist->module->source, diag);
    ir_module_free(strict);
    return strict != NULL;
}

static void worklist_free(Worklist *worklist)
{
    FOR_EACH(build, &worklist->builds)
        build_free(*build);
    VEC_FREE(&worklist->builds);
    VEC_FREE(&worklist->jobs);
    ir_module_free(worklist->module);
    ir_module_free(worklist->other);
    ir_module_free(worklist->plain);
    source_free(worklist->other_source);
}

bool judge_module(const Source *source, const VerifyOptions *options, JudgeOptions judge_options,
                  Judgements *judgements, Diag *diag)
{
    Worklist worklist = {.options = options,
                         .judge_options = judge_options,
                         .module = ir_parse_tolerant(source, diag)};
    if (!worklist.module)
        refuse_all(source, options, diag, judgements);
    bool ok = worklist.module && choose_target(&worklist, diag) && load_subject(&worklist, diag) &&
              choose_wave(&worklist, diag);
    if (ok) {
        make_jobs(&worklist);
        ok = check_pins(&worklist, diag);
    }
    if (ok && options->subject.kind == SUBJECT_COMMAND && !run_command(&worklist)) {
        worklist_free(&worklist);
        VerifyOptions as_ir = *options;
        as_ir.subject.prints_ir = true;
        return judge_module(source, &as_ir, judge_options, judgements, diag);
    }
    if (ok && worklist.jobs.count) {
        judge_jobs(&worklist, judgements);
        ok = check_some_parsed(&worklist, diag);
    }
    worklist_free(&worklist);
    return ok;
}
