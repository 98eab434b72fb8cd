#include "frontend/verify/session.h"

#include "core/parallel.h"
#include "frontend/load.h"
#include "frontend/verify/harness/addresses.h"
#include "frontend/verify/harness/shader.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
    const VerifyOptions *options;
    Errand errand;
    IrModule *module, *other;
    Source *other_source;
    Target target;
    VEC(Job) jobs;
    Builds builds;
    Judgement *judgements; /* one for each job */
    Arena *arenas;         /* one for each worker */
    atomic_size_t next_job;
} Session;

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

static bool choose_target(Session *session, Diag *diag)
{
    const Subject *subject = &session->options->subject;
    const char *asked = session->options->request->mcpu;
    if (!choose_ir_target(session->module, asked ? asked : subject->mcpu, &session->target, diag))
        return false;
    Target commanded;
    if (!asked || !subject->mcpu)
        return true;
    return target_parse(subject->mcpu, &commanded, NO_LOC, diag) &&
           (string_equal(commanded.name, session->target.name) ||
            diag_error(diag, NO_LOC, "--mcpu is %s, but the command has -mcpu=%s", asked,
                       subject->mcpu));
}

static bool load_subject(Session *session, Diag *diag)
{
    const Subject *subject = &session->options->subject;
    if (subject->kind == SUBJECT_IR) {
        session->other_source = source_load(subject->text, diag);
        session->other =
            session->other_source ? ir_parse_tolerant(session->other_source, diag) : NULL;
        if (session->other)
            supply_addresses(session->other);
        return session->other;
    }
    if (subject->kind != SUBJECT_COMPILED)
        return true;
    Build *build = build_from_file(subject->text,
                                   session->options->request->mcpu ? &session->target : NULL, diag);
    if (!build)
        return false;
    VEC_PUSH(&session->builds, build);
    session->target = *build->program->target;
    return true;
}

/* A compiler follows the function's own attribute, whatever it is told. */
static const char *target_obstacle(const IrFunction *function, const Target *target)
{
    const char *cpu = ir_attr_value(&function->attrs, "target-cpu");
    const Target *own = cpu ? target_by_name(cpu) : NULL;
    if (!cpu || !*cpu || (own && own->generation == target->generation))
        return NULL;
    return arena_printf(&function->module->arena, "its target-cpu is %s, not %s", cpu,
                        target->name);
}

static void pair_with_other(const Session *session, Job *job)
{
    IrFunction *twin = ir_find_function(session->other, job->harness.function->name);
    if (twin && is_definition(twin))
        job->other = harness_like(twin, &job->harness);
    else
        job->other.obstacle = "the other module does not define it";
    job->harness.obstacle = job->other.obstacle;
}

static Job make_job(const Session *session, IrFunction *function)
{
    SubjectKind kind = session->options->subject.kind;
    Job job = {.harness = harness_function(function, kind != SUBJECT_COMPILED)};
    if (kind == SUBJECT_COMPILED)
        job.build = session->builds.items[0];
    if (!job.harness.obstacle && kind == SUBJECT_COMMAND)
        job.harness.obstacle = target_obstacle(function, &session->target);
    if (!job.harness.obstacle && kind == SUBJECT_IR)
        pair_with_other(session, &job);
    else if (!job.harness.obstacle && ir_is_shader(function))
        job.harness.obstacle = shader_obstacle(&job.harness, &session->target);
    return job;
}

static int by_place(const void *a, const void *b)
{
    uint32_t left = (*(IrFunction *const *)a)->global->loc.offset;
    uint32_t right = (*(IrFunction *const *)b)->global->loc.offset;
    return (left > right) - (left < right);
}

static void make_jobs(Session *session)
{
    VEC(IrFunction *) definitions = {0};
    FOR_EACH(function, &session->module->functions)
        if (is_definition(*function))
            VEC_PUSH(&definitions, *function);
    if (definitions.count)
        qsort(definitions.items, definitions.count, sizeof *definitions.items, by_place);
    if (session->options->subject.kind != SUBJECT_COMPILED)
        supply_addresses(session->module);
    for (size_t i = 0; i < definitions.count; i++)
        if (is_wanted(session->options, definitions.items[i]->name, i))
            VEC_PUSH(&session->jobs, make_job(session, definitions.items[i]));
    VEC_FREE(&definitions);
}

static bool names_parameter(const Session *session, const char *key)
{
    FOR_EACH(job, &session->jobs) {
        const IrFunction *kernel =
            job->harness.kernel ? job->harness.kernel : job->harness.function;
        for (uint32_t i = 0; i < kernel->argument_count; i++)
            if (key_names(key, i, &(Param){.name = kernel->arguments[i]->name}))
                return true;
    }
    return false;
}

/* A pin that is misspelt must not pass for one that was obeyed. */
static bool check_pins(const Session *session, Diag *diag)
{
    FOR_EACH(given, &session->options->request->arguments)
        if (session->jobs.count && !names_parameter(session, given->key))
            return diag_error(diag, given->loc, "no function of %s has an argument '%s'",
                              session->module->source->name, given->key);
    return true;
}

static void work(void *context, unsigned worker)
{
    Session *session = context;
    const VerifyOptions *options = session->options;
    for (size_t i; (i = atomic_fetch_add(&session->next_job, 1)) < session->jobs.count;) {
        Job job = session->jobs.items[i];
        Build *own = NULL;
        if (options->subject.kind == SUBJECT_OWN && !job.harness.obstacle)
            job.build = own = build_with_own(&job.harness, &session->target);
        judge_job(&job, options, session->errand, &session->arenas[worker],
                  &session->judgements[i]);
        build_free(own);
        if (options->judged)
            options->judged(options->context);
    }
}

static void judge_jobs(Session *session, Judgements *judgements)
{
    Arena *arena = &judgements->arena;
    char id[TARGET_ID_SIZE];
    const char *file = arena_string(arena, session->module->source->name);
    const char *mcpu = arena_string(arena, target_id(&session->target, id));
    size_t first = judgements->list.count;
    FOR_EACH(job, &session->jobs)
        VEC_PUSH_IN(arena, &judgements->list,
                    (Judgement){.file = file,
                                .function = arena_string(arena, job->harness.function->name),
                                .mcpu = mcpu});
    unsigned width = parallel_width(session->options->request->threads, session->jobs.count);
    session->judgements = judgements->list.items + first;
    session->arenas = HEAP_NEW(Arena, width);
    parallel_run(width, work, session);
    for (unsigned i = 0; i < width; i++)
        VEC_PUSH_IN(arena, &judgements->details, session->arenas[i]);
    free(session->arenas);
}

/* With nothing else to judge, a function that does not parse is plain bad input. */
static bool check_some_parsed(const Session *session, Diag *diag)
{
    FOR_EACH(job, &session->jobs)
        if (!job->harness.function->global->broken)
            return true;
    IrModule *strict = ir_parse(session->module->source, diag);
    if (strict)
        ir_module_free(strict);
    return strict != NULL;
}

static void session_free(Session *session)
{
    FOR_EACH(build, &session->builds)
        build_free(*build);
    VEC_FREE(&session->builds);
    VEC_FREE(&session->jobs);
    if (session->module)
        ir_module_free(session->module);
    if (session->other)
        ir_module_free(session->other);
    source_free(session->other_source);
}

bool session_run(const Source *source, const VerifyOptions *options, Errand errand,
                 Judgements *judgements, Diag *diag)
{
    Session session = {
        .options = options, .errand = errand, .module = ir_parse_tolerant(source, diag)};
    if (!session.module)
        refuse_all(source, options, diag, judgements);
    bool ok = session.module && choose_target(&session, diag) && load_subject(&session, diag);
    if (ok) {
        make_jobs(&session);
        ok = check_pins(&session, diag);
    }
    if (ok && session.jobs.count) {
        if (options->subject.kind == SUBJECT_COMMAND)
            build_with_command(&options->subject, &session.target, session.jobs.items,
                               session.jobs.count, &session.builds);
        judge_jobs(&session, judgements);
        ok = check_some_parsed(&session, diag);
    }
    session_free(&session);
    return ok;
}
