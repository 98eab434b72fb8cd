/*
 * Delta debugging over instructions: each edit is tried on a run of them, and the runs halve until
 * they are single instructions. What an edit leaves unused goes with it.
 */
#include "frontend/verify/driver/shrink.h"

#include "frontend/ir/build.h"
#include "frontend/ir/constructors.h"
#include "frontend/opt/opt.h"

#include <string.h>

/* Returns whether it changed anything. */
typedef bool Edit(IrInst *inst, unsigned variant);

static bool erase_effect(IrInst *inst, unsigned variant UNUSED)
{
    if (inst->type->kind != IR_TYPE_VOID || !inst->next)
        return false;
    ir_erase(inst);
    return true;
}

static bool take_one_way(IrInst *branch, unsigned variant)
{
    if (branch->next || branch->block_count < 2)
        return false;
    for (uint32_t i = 0; i < branch->block_count; i++)
        if (i != variant)
            ir_remove_incoming(branch->blocks[i], branch->parent);
    IrBuilder b = ir_before(branch);
    ir_br(&b, branch->blocks[variant]);
    ir_erase(branch);
    return true;
}

static bool use_constant(IrInst *inst, unsigned value)
{
    const IrType *scalar = ir_scalar(inst->type);
    IrModule *module = inst->parent->parent->module;
    if (!inst->type->sized || ir_is_pointer(scalar) || (value && !ir_is_int(scalar)))
        return false;
    ir_replace(inst, value ? ir_const(module, inst->type, value) : ir_zero(module, inst->type));
    return true;
}

/* An operand, or an operand's first operand if only that has the type. */
static bool use_operand(IrInst *inst, unsigned index)
{
    if (index + (inst->op == IR_CALL) >= inst->operand_count || !inst->type->sized)
        return false;
    IrValue *value = ir_resolve(inst->operands[index]);
    if (value->type != inst->type && value->operand_count)
        value = ir_resolve(value->operands[0]);
    if (value->type != inst->type || value == inst)
        return false;
    ir_replace(inst, value);
    return true;
}

/* An argument, or something that the entry block loads: a value that varies at no cost. */
static bool use_input(IrInst *inst, unsigned skipped)
{
    const IrFunction *function = inst->parent->parent;
    IrValue *input = NULL;
    if (!inst->type->sized || ir_is_pointer(inst->type))
        return false;
    for (IrInst *load = function->first->first; !input && load && load != inst; load = load->next)
        if (load->op == IR_LOAD && load->type == inst->type && !skipped--)
            input = load;
    for (uint32_t i = 0; !input && i < function->argument_count; i++)
        if (function->arguments[i]->type == inst->type && !skipped--)
            input = function->arguments[i];
    if (input)
        ir_replace(inst, input);
    return input != NULL;
}

static bool drop_annotations(IrInst *inst, unsigned variant UNUSED)
{
    /* Without `inbounds`, wild indices become defined, and the search strays to those. */
    if (inst->op == IR_GETELEMENTPTR)
        return false;
    bool had_any = inst->flags || inst->attachments;
    inst->flags = 0;
    inst->attachments = NULL;
    return had_any;
}

static const struct {
    Edit *edit;
    unsigned variant;
} edits[] = {
    {erase_effect, 0}, {take_one_way, 1}, {take_one_way, 0},     {use_operand, 0},
    {use_operand, 1},  {use_input, 0},    {use_constant, 0},     {use_operand, 2},
    {use_input, 1},    {use_constant, 1}, {drop_annotations, 0},
};

typedef struct {
    const ShrinkRequest *request;
    IrModule *best;
    Text best_text; /* empty until something smaller fails */
    size_t best_length, best_count;
    IntMap tried; /* by the hash of the text */
    unsigned tries;
} Shrinker;

static size_t count_instructions(const IrModule *module)
{
    size_t count = 0;
    FOR_EACH(function, &module->functions)
        count += (*function)->value_count - (*function)->argument_count;
    return count;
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
    bool smaller =
        count < s->best_count || (count == s->best_count && text->length < s->best_length);
    return smaller && !int_map_at(&s->tried, hash_bytes(text->data, text->length))->number++;
}

/* Consumes `edited`, and returns whether it became the best. */
static bool try_module(Shrinker *s, IrModule *edited)
{
    IrModule *candidate = NULL;
    Text text = {0};
    bool accepted = false;
    if (s->tries < s->request->budget && run_on_all(edited, "dce")) {
        const IrGlobal *root = ir_find_global(edited, s->request->function);
        candidate = ir_extract_program(edited, &root, 1);
        ir_print_module(&text, candidate);
        if (is_worth_trying(s, count_instructions(candidate), &text)) {
            s->tries++;
            accepted = s->request->still_fails(s->request->self, text.data);
        }
    }
    ir_module_free(edited);
    ir_module_free(accepted ? s->best : candidate);
    text_free(accepted ? &s->best_text : &text);
    if (accepted) {
        s->best = candidate;
        s->best_text = text;
        s->best_length = text.length;
        s->best_count = count_instructions(candidate);
    }
    return accepted;
}

/* Edits the instructions numbered from `first` up to `end`, over all the functions. */
static bool try_edit(Shrinker *s, size_t edit, size_t first, size_t end)
{
    IrModule *module = ir_clone_module(s->best);
    size_t number = 0;
    bool changed = false;
    FOR_EACH(function, &module->functions)
        FOR_EACH_BLOCK(block, *function)
            FOR_EACH_INST(inst, block)
                if (number++ >= first && number <= end)
                    changed |= edits[edit].edit(inst, edits[edit].variant);
    if (changed)
        return try_module(s, module);
    ir_module_free(module);
    return false;
}

static bool try_passes(Shrinker *s)
{
    static const char *const passes[] = {"dce", "simplifycfg", "instsimplify"};
    bool progress = false;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        IrModule *module = ir_clone_module(s->best);
        run_on_all(module, passes[i]);
        progress |= try_module(s, module);
    }
    return progress;
}

/* From the end, where one edit may leave the most unused. */
static bool try_runs(Shrinker *s, size_t length)
{
    bool progress = false;
    for (size_t edit = 0; edit < COUNT_OF(edits); edit++) {
        for (size_t end = s->best_count; end && s->tries < s->request->budget;) {
            size_t first = end - MIN_OF(length, end), before = s->best_count;
            bool accepted = try_edit(s, edit, first, end);
            progress |= accepted;
            /* What is after the run stays, so the end of the run is known again from there. */
            size_t after = before - end;
            end = s->best_count < before && s->best_count > after ? s->best_count - after : first;
            end = MIN_OF(end, s->best_count);
        }
    }
    return progress;
}

static void reduce(Shrinker *s)
{
    for (bool progress = true; progress && s->tries < s->request->budget;) {
        progress = try_passes(s);
        for (size_t length = s->best_count; length > 1;) {
            length = divide_up(MIN_OF(length, s->best_count), 4);
            progress |= try_runs(s, length);
            progress |= try_passes(s);
        }
    }
}

unsigned shrink(const char *text, const ShrinkRequest *request, Text *out)
{
    Diag ignored = {0};
    Source *source = source_from_bytes("shrunk.ll", text, strlen(text), &ignored);
    Shrinker s = {.request = request, .best_length = strlen(text)};
    s.best = source ? ir_parse_tolerant(source, &ignored) : NULL;
    const IrFunction *function = s.best ? ir_find_function(s.best, request->function) : NULL;
    if (function && function->first) {
        s.best_count = count_instructions(s.best);
        reduce(&s);
    }
    text_add(out, s.best_text.length ? s.best_text.data : text);
    text_free(&s.best_text);
    int_map_free(&s.tried);
    ir_module_free(s.best);
    source_free(source);
    diag_free(&ignored);
    return s.tries;
}
