/*
 * Delta debugging: each edit is tried on a run of instructions, and the runs shorten until they are
 * single ones. What an edit leaves unused goes with it. Details are then removed in the same way.
 */
#include "frontend/verify/shrink/shrink.h"

#include "frontend/ir/build.h"
#include "frontend/ir/constructors.h"
#include "frontend/opt/opt.h"
#include "frontend/verify/shrink/edits.h"

#include <string.h>

enum {
    SHORT_INSTRUCTIONS = 32, /* so few that every edit is worth its tries */
    DETAILS_SHARE = 8,       /* of the budget, which is held back for them */
};

typedef struct {
    const ShrinkRequest *request;
    IrModule *best;
    Text best_text; /* empty until something fails */
    size_t best_count;
    uint32_t own_parameters; /* the later ones were added here, and go once they are unused */
    IntMap tried;            /* by the hash of the text */
    unsigned tries, most_tries;
} Shrinker;

static size_t count_instructions(const IrModule *module)
{
    size_t count = 0;
    FOR_EACH(function, &module->functions)
        count += (*function)->value_count - (*function)->argument_count;
    return count;
}

static IrFunction *root_of(const Shrinker *s, const IrModule *module)
{
    return ir_find_function(module, s->request->function);
}

static bool can_try(const Shrinker *s)
{
    return s->tries < s->most_tries;
}

static bool run_on_all(IrModule *module, const char *pass)
{
    OptOptions options = {.target = target_at(0), .optimize = true, .verify = true};
    Diag ignored = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < module->functions.count; i++)
        valid = opt_run(module->functions.items[i], pass, &options, &ignored);
    diag_free(&ignored);
    return valid;
}

static bool is_worth_trying(Shrinker *s, size_t count, const Text *text)
{
    bool smaller = !s->best_text.length || count < s->best_count ||
                   (count == s->best_count && text->length < s->best_text.length);
    return smaller && !int_map_at(&s->tried, hash_bytes(text->data, text->length))->number++;
}

/* Consumes `edited`, and returns whether what its root reaches became the best. */
static bool try_as_it_is(Shrinker *s, IrModule *edited)
{
    const IrGlobal *root = root_of(s, edited)->global;
    IrModule *candidate = ir_extract_program(edited, &root, 1);
    ir_module_free(edited);
    Text text = {0};
    print_pruned(candidate, &text);
    bool accepted = false;
    if (can_try(s) && is_worth_trying(s, count_instructions(candidate), &text)) {
        s->tries++;
        accepted = s->request->still_fails(s->request->self, text.data);
    }
    ir_module_free(accepted ? s->best : candidate);
    text_free(accepted ? &s->best_text : &text);
    if (accepted) {
        s->best = candidate;
        s->best_text = text;
        s->best_count = count_instructions(candidate);
    }
    return accepted;
}

/* The same, without what an edit has left unused. */
static bool try_edited(Shrinker *s, IrModule *edited, bool changed)
{
    if (!changed || !can_try(s) || !run_on_all(edited, "dce")) {
        ir_module_free(edited);
        return false;
    }
    drop_unused_parameters(root_of(s, edited), s->own_parameters);
    return try_as_it_is(s, edited);
}

static bool try_edit(Shrinker *s, EditKind kind, Span span)
{
    IrModule *module = ir_clone_module(s->best);
    return try_edited(s, module, edit_instructions(root_of(s, module), span, kind));
}

static bool try_passes(Shrinker *s)
{
    static const char *const passes[] = {"dce", "inline", "simplifycfg", "instsimplify"};
    bool progress = false;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        IrModule *module = ir_clone_module(s->best);
        progress |= try_edited(s, module, run_on_all(module, passes[i]));
    }
    return progress;
}

/* From the end, where one edit may leave the most unused. */
static bool try_runs(Shrinker *s, size_t length, EditKind kinds)
{
    bool progress = false;
    for (EditKind kind = 0; kind < kinds; kind++) {
        for (size_t end = s->best_count; end && can_try(s);) {
            size_t first = end - MIN_OF(length, end), before = s->best_count;
            progress |= try_edit(s, kind, (Span){first, end});
            /* What is after the run stays, so the end of the run is known again from there. */
            size_t after = before - end;
            end = s->best_count < before && s->best_count > after ? s->best_count - after : first;
            end = MIN_OF(end, s->best_count);
        }
    }
    return try_passes(s) || progress;
}

static bool try_details(Shrinker *s, Span span)
{
    IrModule *module = ir_clone_module(s->best);
    trim_details(root_of(s, module), span);
    bool accepted = try_as_it_is(s, module);
    if (accepted)
        s->own_parameters = root_of(s, s->best)->argument_count;
    return accepted;
}

/* The later half goes first, so that the earlier one keeps its numbers. */
static bool remove_details(Shrinker *s, Span span)
{
    if (span.first == span.end || !can_try(s))
        return false;
    if (try_details(s, span))
        return true;
    size_t middle = span.first + (span.end - span.first) / 2;
    if (middle == span.first)
        return false;
    bool progress = remove_details(s, (Span){middle, span.end});
    return remove_details(s, (Span){span.first, middle}) || progress;
}

static bool remove_all_details(Shrinker *s)
{
    IrModule *module = ir_clone_module(s->best);
    size_t count = trim_details(root_of(s, module), (Span){0, 0});
    ir_module_free(module);
    return remove_details(s, (Span){0, count});
}

/* Halves of a long function come out in a few tries each, which the finer edits would multiply. */
static void reduce_coarsely(Shrinker *s)
{
    for (size_t length = s->best_count; s->best_count > SHORT_INSTRUCTIONS && can_try(s);) {
        length = MIN_OF(length, s->best_count) / 2;
        if (length < s->best_count / SHORT_INSTRUCTIONS * 2)
            return;
        try_runs(s, length, EDIT_COARSE_COUNT);
    }
}

static void reduce(Shrinker *s)
{
    for (bool progress = true; progress && can_try(s);) {
        progress = try_passes(s);
        reduce_coarsely(s);
        for (size_t length = s->best_count; length > 1;) {
            length = divide_up(MIN_OF(length, s->best_count), 4);
            progress |= try_runs(s, length, EDIT_COUNT);
        }
    }
}

/* Releases before LLVM 19 need them declared. This makes the text longer, so it comes last. */
static void declare_intrinsics(Shrinker *s)
{
    IrModule *module = ir_clone_module(s->best);
    FOR_EACH(function, &module->functions)
        (*function)->implicit = false;
    s->best_count++;
    try_as_it_is(s, module);
}

/* Numbers would change with every edit. Arguments get the names that their inputs have. */
static void name_values(IrFunction *function)
{
    Arena *arena = &function->module->arena;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!function->arguments[i]->name)
            function->arguments[i]->name = arena_printf(arena, "arg%u", i);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            if (!inst->name && inst->type->kind != IR_TYPE_VOID)
                inst->name = arena_printf(arena, "v%u", inst->id);
}

unsigned shrink(const char *text, const ShrinkRequest *request, Text *out)
{
    Diag ignored = {0};
    Source *source = source_from_bytes("shrunk.ll", text, strlen(text), &ignored);
    Shrinker s = {.request = request,
                  .most_tries = request->budget - request->budget / DETAILS_SHARE};
    s.best = source ? ir_parse_tolerant(source, &ignored) : NULL;
    IrFunction *function = s.best ? root_of(&s, s.best) : NULL;
    if (function && function->first) {
        s.own_parameters = function->argument_count;
        name_values(function);
        try_as_it_is(&s, ir_clone_module(s.best));
    }
    if (s.best_text.length) {
        reduce(&s);
        s.most_tries = request->budget;
        /* A promise may have been all that kept an instruction there. */
        while (remove_all_details(&s))
            reduce(&s);
        declare_intrinsics(&s);
    }
    text_add(out, text_string(&s.best_text));
    text_free(&s.best_text);
    int_map_free(&s.tried);
    ir_module_free(s.best);
    source_free(source);
    diag_free(&ignored);
    return s.tries;
}
