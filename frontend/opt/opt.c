/* The table of passes, and the order in which a compilation runs them. */
#include "frontend/opt/pass.h"

typedef void PassFunction(Pass *pass);

static const struct {
    PassFunction *run;
    const char *name, *summary;
} passes[] = {
#define PASS(function, name, summary) {opt_##function, name, summary},
#include "frontend/opt/passes.def"
};

enum { ALWAYS, OPTIMIZING };

static const struct {
    const char *name;
    int when;
} pipeline[] = {
    /* clang-format off */
    {"inline", ALWAYS},
    {"expand-constants", ALWAYS},
    {"sroa", OPTIMIZING},
    {"expand-intrinsics", ALWAYS},
    {"instcombine", OPTIMIZING},
    {"expand-memory", ALWAYS},
    {"simplifycfg", OPTIMIZING},
    {"sroa", OPTIMIZING},
    {"expand-printf", ALWAYS},
    {"infer-address-spaces", OPTIMIZING},
    {"expand-atomics", ALWAYS},
    {"cse", OPTIMIZING},
    {"instcombine", OPTIMIZING},
    {"expand-division", ALWAYS},
    {"expand-floats", ALWAYS},
    {"lower-switch", ALWAYS},
    {"simplifycfg", OPTIMIZING},
    {"instcombine", OPTIMIZING},
    {"merge-stores", OPTIMIZING},
    {"unify-exits", ALWAYS},
    {"fix-irreducible", ALWAYS},
    {"loop-simplify", ALWAYS},
    {"licm", OPTIMIZING},
    {"loop-reduce", OPTIMIZING},
    {"cse", OPTIMIZING},
    {"dce", OPTIMIZING},
    {"expand-constants", ALWAYS},
    {"flatten", ALWAYS},
    {"lcssa", ALWAYS},
    {"waterfall", ALWAYS},
    /* clang-format on */
};

size_t opt_pass_count(void)
{
    return COUNT_OF(passes);
}

const char *opt_pass_name(size_t index)
{
    return passes[index].name;
}

const char *opt_pass_summary(size_t index)
{
    return passes[index].summary;
}

static PassFunction *find_pass(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (string_equal(passes[i].name, name))
            return passes[i].run;
    return NULL;
}

bool opt_has_pass(const char *name)
{
    return find_pass(name) != NULL;
}

/* False if the function grew past the limit. */
static bool apply(IrFunction *function, PassFunction *run, const OptOptions *options)
{
    Pass pass = {.function = function,
                 .module = function->module,
                 .options = options,
                 .values_before = function->value_count};
    run(&pass);
    arena_free(&pass.arena);
    ir_refresh(function);
    return !pass.overgrown;
}

static bool run_named(IrFunction *function, const char *name, const OptOptions *options, Diag *diag)
{
    if (!apply(function, find_pass(name), options))
        return diag_error(diag, function->global->loc,
                          "the pass %s makes @%s grow past the limit of %d instructions", name,
                          function->name, LIMIT_PASS_GROWTH);
    if (options->after_pass)
        options->after_pass(options->self, name, function);
    if (options->verify && !ir_verify_function(function, diag))
        return diag_error(diag, function->global->loc, "the pass %s left @%s invalid", name,
                          function->name);
    return true;
}

bool opt_run(IrFunction *function, const char *pass, const OptOptions *options, Diag *diag)
{
    if (!function->first)
        return true;
    apply(function, opt_remove_unreachable, options);
    return run_named(function, pass, options, diag);
}

bool opt_prepare(IrFunction *function, const OptOptions *options, Diag *diag)
{
    if (!function->first)
        return true;
    apply(function, opt_remove_unreachable, options);
    for (size_t i = 0; i < COUNT_OF(pipeline); i++)
        if ((pipeline[i].when == ALWAYS || options->optimize) &&
            !run_named(function, pipeline[i].name, options, diag))
            return false;
    return true;
}
