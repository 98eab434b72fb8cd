/*
 * The first pass without which the code is right is often not the one at fault: it may only give a
 * later pass the pattern that this gets wrong, and a fault may have a twin that takes over when its
 * pass is skipped. So the IR that each pass leaves is run first, which convicts an IR pass or
 * clears it. Only what that leaves open is bisected with -opt-bisect-limit.
 */
#include "frontend/verify/blame/bisect.h"

#include "frontend/verify/blame/change.h"
#include "frontend/verify/blame/crashed_pass.h"

#include <string.h>

enum { MOST_LIMITS_TRIED = 32 };

typedef struct {
    const Prober *prober;
    Arena *arena, scratch;
    Pipeline pipeline;
    /* The IR is right after `cleared` (NULL: as it is given), and wrong from `suspect` on. */
    const PassRun *cleared, *suspect;
    bool has_gap;    /* IR between those two, or else after the first, could not be run */
    bool same_value; /* IR from the suspect on gives the very result that the code does */
} Search;

/* The last run that left the same kind of listing. */
static const PassRun *run_before(const Search *s, const PassRun *run)
{
    for (const PassRun *earlier = run; earlier-- > s->pipeline.runs.items;)
        if (earlier->dump && (earlier->level == LEVEL_IR) == (run->level == LEVEL_IR))
            return earlier;
    return NULL;
}

static const char *change_of(Search *s, const PassRun *run)
{
    const PassRun *before = run_before(s, run);
    if (!run->dump || run->level == LEVEL_SELECTION)
        return NULL;
    return describe_change(s->arena, before ? before->dump : text_string(&s->prober->ir),
                           run->dump);
}

static GuiltyPass accuse(Search *s, const PassRun *run, bool is_certain, const char *evidence)
{
    return (GuiltyPass){arena_string(s->arena, pass_name(run)), is_certain, evidence,
                        change_of(s, run)};
}

/* The interpreter allows an approximate instruction any near result, which is too loose to judge an
 * expansion that is built on one. gcnsim's own back end gives what the hardware would. */
static Probe probe_dump(const Search *s, const char *ir)
{
    Probe probe = probe_interpreted(s->prober, ir);
    if (probe == PROBE_RIGHT || probe == PROBE_SAME || s->prober->failure->candidate->other)
        return probe;
    Probe compiled = probe_own_code(s->prober, ir);
    return compiled == PROBE_SAME || !probe ? compiled : probe;
}

/* From the end, as far back as the last IR that is right. */
static void run_dumps(Search *s)
{
    const PassRun *last_alike = NULL; /* of the runs that leave this very IR */
    for (const PassRun *run = s->pipeline.runs.items + s->pipeline.runs.count;
         !s->cleared && run-- > s->pipeline.runs.items;) {
        if (run->level != LEVEL_IR || !run->dump)
            continue;
        const PassRun *before = run_before(s, run);
        last_alike = last_alike ? last_alike : run;
        if (before && string_equal(before->dump, run->dump))
            continue;
        Probe probe = probe_dump(s, run->dump);
        s->cleared = probe == PROBE_RIGHT ? last_alike : NULL;
        s->suspect = probe_failed(probe) ? run : s->suspect;
        s->has_gap = probe == PROBE_UNKNOWN || (s->has_gap && !probe_failed(probe));
        s->same_value |= probe == PROBE_SAME;
        last_alike = NULL;
    }
}

static GuiltyPass accuse_suspect(Search *s, bool is_borne_out)
{
    const char *evidence =
        s->has_gap ? "the IR is wrong after this pass, but the IR before it cannot be run"
        : is_borne_out
            ? "the IR gives the right result before this pass, and the wrong one after it"
            : "the IR is right before this pass, and after it is poison or wrong in "
              "another way than the code";
    return accuse(s, s->suspect, is_borne_out && !s->has_gap, evidence);
}

/* The code is right with the optional passes up to `right`, and wrong with those up to `wrong`. */
typedef struct {
    long right, wrong; /* `right` is -1 if no limit was found to cure it */
    bool same_value;
} Boundary;

/* The limit nearest to the middle that has not been tried; -1 if there is none. */
static long next_limit(Boundary boundary, const bool *is_tried)
{
    long middle = (boundary.right + 1 + boundary.wrong) / 2;
    for (long step = 0; step < 2 * (boundary.wrong - boundary.right); step++) {
        long limit = step % 2 ? middle - (step + 1) / 2 : middle + step / 2;
        if (limit > boundary.right && limit < boundary.wrong && !is_tried[limit])
            return limit;
    }
    return -1;
}

static Boundary find_boundary(Search *s)
{
    Boundary boundary = {-1, s->pipeline.last_number, true};
    bool *is_tried = ARENA_NEW(&s->scratch, bool, s->pipeline.last_number + 1);
    long limit;
    for (unsigned tries = 0;
         tries < MOST_LIMITS_TRIED && (limit = next_limit(boundary, is_tried)) >= 0; tries++) {
        const char *option = arena_printf(&s->scratch, "-opt-bisect-limit=%ld", limit);
        Probe probe = probe_command(s->prober, (const char *[]){option, NULL}, NULL);
        is_tried[limit] = true;
        if (probe == PROBE_RIGHT)
            boundary.right = limit;
        else if (probe_failed(probe))
            boundary = (Boundary){boundary.right, limit, probe == PROBE_SAME};
    }
    return boundary;
}

static const char *what_is_cleared(Search *s)
{
    if (!s->has_gap && s->cleared)
        return "the IR is right after every IR pass";
    return s->cleared ? arena_printf(&s->scratch,
                                     "the IR is right as far as %s, and later IR cannot be run",
                                     s->cleared->name)
                      : "the IR between the passes was not judged";
}

/* `exposer` is the first optional pass that the fault needs, or NULL if it needs none. */
static GuiltyPass accuse_selection(Search *s, const PassRun *exposer)
{
    bool selects = exposer && exposer->level == LEVEL_SELECTION;
    const char *rest =
        selects   ? arena_printf(&s->scratch, "the code is wrong once %s optimises", exposer->name)
        : exposer ? arena_printf(&s->scratch,
                                 "%s only exposes the fault, which is in selection or in a later "
                                 "pass that cannot be skipped",
                                 exposer->name)
                  : "the code is wrong with every optional pass off, so the fault is in selection "
                    "or in a later pass that cannot be skipped";
    return (GuiltyPass){SELECTION, selects && s->cleared,
                        arena_printf(s->arena, "%s; %s", what_is_cleared(s), rest), NULL};
}

/* Whether the pass wrote an instruction like the one that computed the wrong value. */
static bool wrote_producer(Search *s, const char *before, const char *after)
{
    const char *producer = s->prober->failure->judgement->mismatch->producer.text;
    if (!producer)
        return false;
    char *opcode = arena_substring(&s->scratch, producer, strcspn(producer, " "));
    if (ends_with(opcode, "_e32") || ends_with(opcode, "_e64"))
        opcode[strlen(opcode) - strlen("_e32")] = '\0';
    return adds_opcode(before, after, opcode);
}

static bool comes_before(const Search *s, const PassRun *run, const char *name)
{
    for (; run < s->pipeline.runs.items + s->pipeline.runs.count; run++)
        if (string_equal(run->name, name))
            return true;
    return false;
}

/* Register allocation cannot be skipped, so a pass before it may only have set off its fault. */
static bool other_allocator_cures(Search *s, const PassRun *run)
{
    const char *limit = arena_printf(&s->scratch, "-opt-bisect-limit=%u", run->number);
    const char *const fast[] = {limit, "-optimize-regalloc=0", NULL};
    const char *const basic[] = {limit, "-sgpr-regalloc=basic", "-vgpr-regalloc=basic", NULL};
    return comes_before(s, run, "greedy") &&
           probe_command(s->prober, comes_before(s, run, "livevars") ? fast : basic, NULL) ==
               PROBE_RIGHT;
}

static GuiltyPass accuse_machine_pass(Search *s, const PassRun *run, Boundary boundary)
{
    const char *option = arena_printf(&s->scratch, "-opt-disable=%s", run->name);
    Probe without = probe_command(s->prober, (const char *[]){option, NULL}, NULL);
    GuiltyPass blame = accuse(s, run, false, NULL);
    const PassRun *earlier = run->dump ? run_before(s, run) : NULL;
    const char *before = earlier ? earlier->dump : "", *after = earlier ? run->dump : "";
    bool wrote = wrote_producer(s, before, after), needs_allocator = other_allocator_cures(s, run);
    bool only_moves = !wrote && !adds_arithmetic(before, after);
    blame.is_certain =
        boundary.same_value && (wrote || without == PROBE_RIGHT) && !only_moves && !needs_allocator;
    blame.evidence = arena_printf(
        s->arena, "the code is right with -opt-bisect-limit=%ld and wrong%s with %ld%s%s%s",
        boundary.right, boundary.same_value ? "" : ", in another way,", boundary.wrong,
        wrote ? "; this pass writes the instruction that computes the wrong value" : "",
        without == PROBE_RIGHT  ? "; skipping this pass alone cures it"
        : probe_failed(without) ? "; skipping this pass alone does not cure it"
                                : "",
        needs_allocator ? "; another register allocator cures it, so the fault may be there"
        : only_moves    ? "; it makes no new instruction, and may only expose a later pass that "
                          "cannot be skipped"
                        : "");
    return blame;
}

/* One pass answers for every wait, and one for every hazard, whatever order the earlier ones chose.
 * NULL if the mismatch is of neither kind, or if the exposer comes later and so may have undone its
 * work. */
static const PassRun *responsible_pass(const Search *s, const PassRun *exposer)
{
    const char *kind = s->prober->failure->judgement->mismatch->kind;
    const char *name = string_equal(kind, "waitcnt")  ? "si-insert-waitcnts"
                       : string_equal(kind, "hazard") ? "post-RA-hazard-rec"
                                                      : NULL;
    const PassRun *end = s->pipeline.runs.items + s->pipeline.runs.count;
    bool is_late = exposer && exposer->level == LEVEL_MACHINE;
    for (const PassRun *run = exposer ? exposer : s->pipeline.runs.items; name && run < end;
         run++) {
        if (is_late && run->level != LEVEL_MACHINE)
            return NULL;
        if (string_equal(run->name, name))
            return run;
    }
    return NULL;
}

/* The first pass to attach metadata that the IR was not given with; NULL if there is none. */
static const PassRun *first_to_attach(const Search *s, const char *metadata)
{
    FOR_EACH(run, &s->pipeline.runs)
        if (run->level == LEVEL_IR && run->dump && strstr(run->dump, metadata))
            return strstr(text_string(&s->prober->ir), metadata) ? NULL : run;
    return NULL;
}

/* The interpreter does not check these promises, so IR that makes a false one seems right. */
static GuiltyPass blame_promise(Search *s)
{
    const PassRun *run = first_to_attach(s, "!amdgpu.noclobber");
    if (run && string_equal(s->prober->failure->judgement->mismatch->kind, "scalar-cache"))
        return accuse(s, run, false, "this pass says which loads no store can reach");
    run = first_to_attach(s, "!alias.scope");
    const char *const options[] = {"-enable-scoped-noalias=false", NULL};
    if (run && probe_command(s->prober, options, NULL) == PROBE_RIGHT)
        return accuse(s, run, false,
                      "this pass adds alias scopes, and the result is right with "
                      "-enable-scoped-noalias=false");
    return (GuiltyPass){0};
}

static GuiltyPass blame_by_limit(Search *s)
{
    Boundary boundary = find_boundary(s);
    const PassRun *first = pipeline_find(&s->pipeline, (unsigned)boundary.wrong);
    const PassRun *exposer = boundary.right < 0 ? NULL : first;
    const PassRun *responsible = responsible_pass(s, exposer);
    if (responsible)
        return (GuiltyPass){
            arena_string(s->arena, responsible->name), false,
            "it is this pass's job to put in what is missing, and no later pass that "
            "can be skipped is needed for the fault",
            NULL};
    if (first && boundary.wrong - boundary.right > 1)
        return accuse(s, first, false,
                      arena_printf(s->arena,
                                   "the result is wrong with -opt-bisect-limit=%ld, but cannot be "
                                   "judged with %ld, so an earlier pass may be at fault",
                                   boundary.wrong, boundary.wrong - 1));
    if (exposer && exposer->level == LEVEL_MACHINE)
        return accuse_machine_pass(s, exposer, boundary);
    if (s->suspect)
        return accuse_suspect(s, exposer == s->suspect);
    if (exposer && exposer->level == LEVEL_IR && (!s->cleared || exposer > s->cleared))
        return accuse(s, exposer, false,
                      arena_printf(s->arena,
                                   "the result is right with -opt-bisect-limit=%ld and wrong with "
                                   "%ld, but this pass's IR was not judged, so it may only expose "
                                   "a later fault",
                                   boundary.right, boundary.wrong));
    if (s->prober->failure->candidate->other)
        return (GuiltyPass){.evidence = "the IR is wrong with every optional pass off"};
    return accuse_selection(s, exposer);
}

static GuiltyPass blame_mismatch(Search *s)
{
    const Failure *failure = s->prober->failure;
    /* The checkers' findings are of machine code, and IR cannot show them. */
    if (failure->candidate->other || !failure->witness->outcome.checker)
        run_dumps(s);
    if (s->suspect && !s->has_gap && (s->same_value || failure->candidate->other))
        return accuse_suspect(s, true);
    if (s->suspect && s->same_value)
        return accuse_suspect(s, false);
    GuiltyPass promiser = s->suspect ? (GuiltyPass){0} : blame_promise(s);
    return promiser.pass ? promiser : blame_by_limit(s);
}

GuiltyPass blame_pass(const Prober *prober, Arena *arena)
{
    if (!prober->failure->witness)
        return blame_crash(prober, arena);
    Search s = {.prober = prober, .arena = arena};
    CommandOutput output = {0};
    const char *obstacle =
        probe_passes(prober, "-print-after-all", &s.scratch, &s.pipeline, &output);
    GuiltyPass blame =
        obstacle ? (GuiltyPass){.evidence = arena_string(arena, obstacle)} : blame_mismatch(&s);
    command_output_free(&output);
    arena_free(&s.scratch);
    return blame;
}
