#include "api/tools/optimize.h"

#include "api/options/source.h"
#include "frontend/load.h"
#include "frontend/opt/opt.h"
#include "isa/object/wave_size.h"

#include <string.h>

#define WHOLE_PIPELINE "prepare"

enum {
    OPTION_PASSES,
    OPTION_LIST,
    OPTION_OUTPUT,
    OPTION_MCPU,
    OPTION_WAVE,
    OPTION_LEVEL,
    OPTION_TEXT
};

static const Option options[] = {
    {OPTION_PASSES, "passes", 0, "P,...", "Run these passes, in this order (default: none)"},
    {OPTION_LIST, "list", 0, NULL, "List the passes"},
    {OPTION_OUTPUT, "output", 'o', "FILE", "Write the IR here (default: standard output)"},
    {OPTION_MCPU, "mcpu", 0, "NAME", "The chip (default: what the file says, else gfx900)"},
    WAVE_OPTION(OPTION_WAVE),
    {OPTION_LEVEL, NULL, 'O', "LEVEL",
     "With 0, `" WHOLE_PIPELINE "` and `inline` do only what they must"},
    {OPTION_TEXT, NULL, 'S', NULL, "Accepted as LLVM's opt accepts it; the output is always text"},
};

static bool add_pass(OptimizeJob *job, const char *name, Loc loc, Diag *diag)
{
    if (opt_has_pass(name) || string_equal(name, WHOLE_PIPELINE)) {
        VEC_PUSH_IN(&job->request.arena, &job->passes, name);
        return true;
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < opt_pass_count(); i++)
        suggestion_offer(&suggestion, opt_pass_name(i));
    if (suggestion.best)
        return diag_error(diag, loc, "unknown pass '%s'; did you mean '%s'?", name,
                          suggestion.best);
    return diag_error(diag, loc, "unknown pass '%s'; `gcnsim opt --list` shows them all", name);
}

static bool apply_option(void *state, int id, const Word *value, Diag *diag)
{
    OptimizeJob *job = state;
    switch (id) {
    case OPTION_PASSES:
        for (char *rest = arena_string(&job->request.arena, value->text); rest;)
            if (!add_pass(job, strsep(&rest, ","), value->loc, diag))
                return false;
        return true;
    case OPTION_LIST: job->list = true; return true;
    case OPTION_OUTPUT: job->output = word_path(&job->request.arena, value); return true;
    case OPTION_MCPU: job->request.mcpu = value->text; return true;
    case OPTION_WAVE: return option_wave(value, &job->request.wave_lanes, diag);
    case OPTION_LEVEL:
        if (!option_number(value, "-O", 0, 3, &job->level, diag))
            return false;
        job->request.source.level = (char)('0' + job->level);
        return true;
    default: return true;
    }
}

void optimize_options(OptimizeJob *job, OptionGroup groups[OPTIMIZE_GROUPS])
{
    *job = (OptimizeJob){.output = "-", .level = 2};
    groups[0] = (OptionGroup){"Options", options, COUNT_OF(options), apply_option, job};
    groups[1] = source_options(&job->request, OWN_LEVEL);
}

void optimize_list_passes(const Console *console)
{
    for (size_t i = 0; i < opt_pass_count(); i++)
        console_printf(console, "%-24s%s\n", opt_pass_name(i), opt_pass_summary(i));
    console_printf(console, "%-24s%s\n", WHOLE_PIPELINE,
                   "all that `gcnsim compile` runs before it selects instructions");
}

static bool run_passes(const OptimizeJob *job, IrModule *module, Diag *diag)
{
    Target target;
    OptOptions how = {.target = &target, .optimize = job->level != 0, .verify = true};
    if (job->passes.count && !(choose_ir_target(module, job->request.mcpu, &target, diag) &&
                               target_choose_wave(&target, job->request.wave_lanes, diag)))
        return false;
    FOR_EACH(pass, &job->passes) {
        for (size_t i = 0; i < module->functions.count; i++) {
            IrFunction *function = module->functions.items[i];
            if (string_equal(*pass, WHOLE_PIPELINE) ? !opt_prepare(function, &how, diag)
                                                    : !opt_run(function, *pass, &how, diag))
                return false;
        }
    }
    return true;
}

/*
 * LLVM's opt reads a module that names no target under its generic data layout, in which no integer
 * is aligned to more than 4. Tests written for it expect that, and promising less is always sound.
 */
static void use_generic_alignments(IrModule *module)
{
    FOR_EACH(function, &module->functions) {
        FOR_EACH_BLOCK(block, *function) {
            FOR_EACH_INST(inst, block) {
                if (inst->default_align && !inst->ordering &&
                    ir_is_int(inst->op == IR_LOAD ? inst->type : inst->operands[0]->type))
                    inst->align = MIN_OF(inst->align, 4);
            }
        }
    }
}

bool optimize_source(const OptimizeJob *job, const Source *source, Text *out, Diag *diag)
{
    IrModule *module = ir_parse(source, diag);
    bool ok = module && run_passes(job, module, diag);
    if (ok && !module->triple && !module->data_layout)
        use_generic_alignments(module);
    if (ok)
        ir_print_module(out, module);
    ir_module_free(module);
    return ok;
}
