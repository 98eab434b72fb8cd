#include "frontend/verify/candidate/checks.h"

#include "frontend/lower/lower.h"

enum {
    ALWAYS = CHECK_WAITCNT | CHECK_HAZARD | CHECK_RESOURCES | CHECK_ADDRESSING,
    UNINIT_WORK = 4, /* for an instruction; see InputPlan.work */
    RACE_WORK = 4,
};

struct Checks {
    const Program *program;
    const Harness *harness;
    Traits traits;
    unsigned calls;           /* one of CHECK_CALLS; 0 if the harness makes no call */
    bool leaves_results_open; /* in some trial, which excused an unset value */
    Checker *checker;
    Findings findings;
    SourceBehaviour source;
    const Reference *reference;
};

/* Where the reference keeps a byte: buffers lie at the same addresses, but variables do not. */
static unsigned byte_uses(const Checks *checks, uint64_t address)
{
    const Reference *reference = checks->reference;
    const Region *region = memory_find(&reference->setup.memory, address);
    if (region && address < ADDRESS_UNDEFINED)
        return interp_byte_uses(reference->run, region, address - region->base);
    FOR_EACH(variable, &checks->harness->summary.variables) {
        const Symbol *symbol = compiled_symbol(checks->program, (*variable)->name);
        region = memory_named(&reference->setup.memory, (*variable)->name);
        if (symbol && region && address - symbol->address < region->size)
            return interp_byte_uses(reference->run, region, address - symbol->address);
    }
    return 0;
}

static bool loads(const void *self, uint64_t address)
{
    return byte_uses(self, address) & INTERP_BYTE_LOADED;
}

static bool stores_atomically(const void *self, uint64_t address)
{
    return byte_uses(self, address) & INTERP_BYTE_STORED_ATOMICALLY;
}

static bool is_from_own_compiler(const Program *program)
{
    FOR_EACH(symbol, &program->symbols)
        if (starts_with(symbol->name, OWN_CALLEE_LABEL))
            return true;
    return false;
}

static unsigned convention_of(const Program *program, const IrFunction *function)
{
    enum { RESULT_VGPRS = 32 }; /* a larger result of amdgpu_gfx takes preserved ones too */
    const char *linkage = function->global->linkage ? function->global->linkage : "";
    /* A compiler that sees every caller may agree with them on less. */
    if (string_equal(linkage, "internal") || string_equal(linkage, "private") ||
        is_from_own_compiler(program))
        return CHECK_STACK_CALLS;
    if (function->convention != IR_CC_GFX)
        return CHECK_C_CALLS;
    const IrType *result = function->type->element;
    return MAX_OF(result->size, ir_length(result)) <= RESULT_VGPRS ? CHECK_GFX_CALLS
                                                                   : CHECK_STACK_CALLS;
}

Checks *checks_create(const Program *program, const Harness *harness)
{
    const IrFunction *called = harness_entry(harness) == harness->function ? NULL : harness->callee;
    const Symbol *symbol = called ? compiled_symbol(program, called->name) : NULL;
    Checks *checks = HEAP_NEW(Checks, 1);
    checks->program = program;
    checks->harness = harness;
    checks->traits = traits_of(harness->kernel);
    checks->calls = symbol ? convention_of(program, called) : 0;
    checks->source = (SourceBehaviour){
        .has_unbounded_stack = checks->traits.has_unbounded_stack,
        .stores_atomically_to_lds = checks->traits.stores_atomically_to_lds,
        .sets_wave_state = checks->traits.sets_wave_state,
        .has_narrow_loads = checks->traits.has_narrow_loads,
        .fences_barriers = !checks->traits.has_bare_barrier,
        .callee = symbol ? symbol->address : 0,
        .loads = loads,
        .stores_atomically = stores_atomically,
        .self = checks,
    };
    return checks;
}

static void forget_findings(Checks *checks)
{
    checker_free(checks->checker);
    checks->checker = NULL;
    findings_free(&checks->findings);
    checks->findings = (Findings){0};
}

void checks_free(Checks *checks)
{
    if (checks)
        forget_findings(checks);
    free(checks);
}

const Traits *checks_traits(const Checks *checks)
{
    return &checks->traits;
}

Observer checks_begin(Checks *checks, const Reference *reference)
{
    const Traits *traits = &checks->traits;
    const InterpResult *result = reference->result;
    SourceBehaviour *source = &checks->source;
    source->kinds = ALWAYS | CHECK_UNINIT | checks->calls;
    if (!result->data_race && !traits->asks_for_scalar_loads)
        source->kinds |= CHECK_SCALAR_CACHE;
    if (!result->data_race && !traits->has_plain_acquire && result->waves > 1)
        source->kinds |= CHECK_RACE;
    /* Nothing says which registers a shader finds set. */
    source->uses_unset = traits->uses_undefined || checks->leaves_results_open ||
                         result->read_unset || ir_is_shader(checks->harness->function);
    checks->reference = reference;
    if (!checks->checker)
        checks->checker = checker_create(
            checks->program, (CHECK_ALL & ~CHECK_BOUNDS) | checks->calls, &checks->findings);
    checker_set_source(checks->checker, source);
    return checker_observer(checks->checker);
}

/* Where the IR made poison, the compiler may have left a register unset to stand for it. */
static bool may_stand_for_poison(const Checks *checks, const Finding *finding,
                                 const Outcome *outcome)
{
    return outcome->bytes_dropped && !checks->source.uses_unset &&
           string_equal(finding->kind, "uninit");
}

static void blame(const Checks *checks, const Finding *finding, Outcome *outcome)
{
    static const struct {
        const char *name;
        unsigned checker;
    } kinds[] = {{"waitcnt", CHECK_WAITCNT},
                 {"hazard", CHECK_HAZARD},
                 {"race", CHECK_RACE},
                 {"uninit", CHECK_UNINIT},
                 {"resources", CHECK_RESOURCES},
                 {"scalar-cache", CHECK_SCALAR_CACHE},
                 {"addressing", CHECK_ADDRESSING},
                 {"convention", CHECK_CALLS}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(kinds) && !string_equal(kinds[i].name, finding->kind))
        i++;
    outcome->region = NULL;
    outcome->findings.list.count = 0;
    outcome->checker = kinds[i].checker & checks->source.kinds;
    outcome_blame(outcome, kinds[i].name, finding);
}

uint64_t checks_conclude(Checks *checks, const SimResult *result, Outcome *outcome)
{
    bool has_errors = false;
    for (size_t i = 0; i < checks->findings.list.count && !outcome->unsupported; i++) {
        const Finding *finding = &checks->findings.list.items[i];
        if (finding->severity != FINDING_ERROR || checker_withdrew(checks->checker, i))
            continue;
        has_errors = true;
        /* A wrong value says more than a finding, unless too small a descriptor explains it. */
        bool says_more =
            !outcome->mismatch || (!outcome->checker && string_equal(finding->kind, "resources"));
        if (may_stand_for_poison(checks, finding, outcome))
            checks->leaves_results_open = true;
        else if (says_more)
            blame(checks, finding, outcome);
    }
    /* Of the disputed rules, only those of addressing change what the simulator computes. */
    FOR_EACH(finding, &checks->findings.list)
        if (finding->severity == FINDING_WARNING && string_equal(finding->kind, "addressing") &&
            outcome->mismatch && !outcome->checker)
            outcome->disputed = arena_string(&outcome->findings.arena, finding->message);
    unsigned kinds = checks->source.kinds;
    /* A checker reports each finding once, so the next trial needs a new one. */
    if (has_errors || outcome->disputed)
        forget_findings(checks);
    return result->instructions *
           ((kinds & CHECK_UNINIT ? UNINIT_WORK : 0) + (kinds & CHECK_RACE ? RACE_WORK : 0));
}
