#include "frontend/verify/blame/crashed_pass.h"

#include "frontend/verify/blame/change.h"

#include <string.h>

#define FRAME ".\tRunning pass "
#define VERIFIED "\n# After "

/* The title of the innermost pass in LLVM's stack dump; NULL if there is none. */
static const char *innermost_frame(Arena *arena, const char *printed)
{
    const char *frame = NULL;
    for (const char *at = printed; (at = strstr(at, FRAME)); at++)
        frame = at + strlen(FRAME) + strspn(at + strlen(FRAME), "'\"");
    return frame ? arena_substring(arena, frame, strcspn(frame, "'\"<\n")) : NULL;
}

static const PassRun *last_titled(const Pipeline *pipeline, const char *title)
{
    const PassRun *found = NULL;
    FOR_EACH(run, &pipeline->runs)
        if (string_equal(run->title, title) || string_equal(run->name, title))
            found = run;
    return found;
}

static bool is_valid_ir(const char *ir)
{
    Diag ignored = {0};
    Source *source = source_from_bytes("pass.ll", ir, strlen(ir), &ignored);
    IrModule *module = source ? ir_parse(source, &ignored) : NULL;
    bool is_valid = module;
    ir_module_free(module);
    source_free(source);
    diag_free(&ignored);
    return is_valid;
}

/* LLVM verifies IR only now and then, so the last pass that was given valid IR is the one. */
static GuiltyPass blame_broken_ir(const Pipeline *pipeline, Arena *arena)
{
    const char *after = NULL;
    for (const PassRun *run = &VEC_LAST(&pipeline->runs) + 1; run-- > pipeline->runs.items;) {
        if (!run->dump || run->level != LEVEL_IR)
            continue;
        if (!is_valid_ir(run->dump))
            after = run->dump;
        else if (after)
            return (GuiltyPass){arena_string(arena, run->name), true,
                                "the IR is valid before this pass, and not after it",
                                describe_change(arena, run->dump, after)};
        else
            break;
    }
    return (GuiltyPass){.evidence = "LLVM's verifier rejects IR that an earlier pass made"};
}

/* The first pass after which LLVM's verifier rejects the machine code, or NULL. */
static const PassRun *find_bad_code(const Prober *prober, const Pipeline *pipeline, Arena *arena)
{
    CommandOutput output = {0};
    probe_command(prober, (const char *[]){"-verify-machineinstrs", NULL}, &output);
    const char *printed = text_string(&output.printed);
    const char *title = strstr(printed, "*** Bad machine code") ? strstr(printed, VERIFIED) : NULL;
    title = title ? title + strlen(VERIFIED) : NULL;
    const PassRun *run =
        title ? last_titled(pipeline, arena_substring(arena, title, strcspn(title, "\r\n"))) : NULL;
    command_output_free(&output);
    return run;
}

/* The last banner may not be the crashed pass's, as analyses and the printer have none. */
static GuiltyPass examine(const Prober *prober, const Pipeline *pipeline, const char *printed,
                          Arena *arena)
{
    if (strstr(printed, "Broken function found") || strstr(printed, "Broken module found"))
        return blame_broken_ir(pipeline, arena);
    const PassRun *last = &VEC_LAST(&pipeline->runs);
    const PassRun *breaker =
        last->level == LEVEL_IR ? NULL : find_bad_code(prober, pipeline, arena);
    const char *title = innermost_frame(arena, printed);
    if (breaker && breaker != last)
        return (GuiltyPass){arena_string(arena, pass_name(breaker)), false,
                            arena_printf(arena,
                                         "LLVM's verifier rejects the machine code from %s on, "
                                         "and the crash comes in '%s'",
                                         breaker->name, title ? title : last->name),
                            NULL};
    if (!title)
        return (GuiltyPass){
            arena_string(arena, pass_name(last)), false,
            arena_printf(arena, "%s is the last pass that was seen to start", last->name), NULL};
    bool is_last = breaker || last_titled(pipeline, title) == last;
    return (GuiltyPass){is_last ? arena_string(arena, pass_name(last)) : title, true,
                        arena_printf(arena, "the crash is in '%s'", title), NULL};
}

GuiltyPass blame_crash(const Prober *prober, Arena *arena)
{
    Arena scratch = {0};
    Pipeline pipeline;
    CommandOutput output = {0};
    const char *obstacle = probe_passes(prober, "-print-before-all", &scratch, &pipeline, &output);
    GuiltyPass blame = obstacle ? (GuiltyPass){.evidence = arena_string(arena, obstacle)}
                                : examine(prober, &pipeline, text_string(&output.printed), arena);
    command_output_free(&output);
    arena_free(&scratch);
    return blame;
}
