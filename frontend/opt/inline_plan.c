#include "frontend/opt/inline_plan.h"

/* In instructions. */
enum {
    MAX_GROWTH = 200000,
    FREE_GROWTH = 4096,
    GROWTH_FACTOR = 16, /* times the size of the functions that are called */
    SMALL_FUNCTION = 256,
};

typedef struct {
    bool fits;        /* its body can stand in the function that is being compiled */
    bool keeps_calls; /* that were not inlined, although they could be */
    uint32_t calls;
    uint64_t size; /* with what is inlined into it; 0 until it is measured */
} Callee;

static bool is_static_alloca(const IrInst *inst)
{
    return inst->op == IR_ALLOCA && !inst->parent->previous &&
           inst->operands[0]->kind == IR_VALUE_INT;
}

static bool needs_own_frame(const IrFunction *callee)
{
    FOR_EACH_BLOCK(block, callee) {
        FOR_EACH_INST(inst, block) {
            IrIntrinsic intrinsic = ir_intrinsic_of(inst);
            if ((inst->op == IR_ALLOCA && !is_static_alloca(inst)) ||
                intrinsic == IN_RETURNADDRESS || intrinsic == IN_FRAMEADDRESS ||
                intrinsic == IN_CONVERGENCE_ENTRY)
                return true;
        }
    }
    return false;
}

static bool has_compatible_modes(const IrFunction *caller, const IrFunction *callee)
{
    for (IrTypeKind kind = IR_TYPE_FLOAT; kind <= IR_TYPE_DOUBLE; kind++) {
        IrDenormalMode outer = ir_denormal_mode(caller, kind),
                       inner = ir_denormal_mode(callee, kind);
        if ((inner.input != outer.input && inner.input != IR_DENORMAL_DYNAMIC) ||
            (inner.output != outer.output && inner.output != IR_DENORMAL_DYNAMIC))
            return false;
    }
    return !(callee->attrs.flags & ~caller->attrs.flags & IR_ATTR_STRICTFP);
}

static Callee *callee_of(InlinePlan *plan, const IrFunction *function)
{
    IntValue *entry = int_map_at(&plan->callees, function->global->id);
    if (!entry->pointer) {
        Callee *callee = entry->pointer = ARENA_NEW(&plan->pass->arena, Callee, 1);
        callee->fits = function != plan->pass->function &&
                       has_compatible_modes(plan->pass->function, function) &&
                       !needs_own_frame(function);
    }
    return entry->pointer;
}

static const IrFunction *candidate(InlinePlan *plan, const IrInst *call)
{
    const IrFunction *callee = call->op == IR_CALL ? ir_callee(call) : NULL;
    if (!callee || !callee->first || callee->type != call->subject_type || callee->type->variadic ||
        ir_is_kernel(callee) || ir_is_shader(callee))
        return NULL;
    uint32_t flags = callee->attrs.flags | call->call->attrs.flags;
    if (!(flags & IR_ATTR_ALWAYSINLINE) &&
        ((flags & IR_ATTR_NOINLINE) || !plan->pass->options->optimize))
        return NULL;
    return callee_of(plan, callee)->fits ? callee : NULL;
}

static bool is_worth_copying(const IrFunction *function, const Callee *callee)
{
    bool only_copy = callee->calls <= 1 && ir_is_local(function->global);
    return only_copy || (callee->size <= SMALL_FUNCTION && !callee->keeps_calls);
}

const IrFunction *inline_plan_callee(InlinePlan *plan, const IrInst *call)
{
    const IrFunction *function = candidate(plan, call);
    return function && (!plan->sparing || is_worth_copying(function, callee_of(plan, function)))
               ? function
               : NULL;
}

/* Returns the size of the functions that it reaches for the first time, with its own. */
static uint64_t count_calls(InlinePlan *plan, const IrFunction *function, unsigned depth)
{
    uint64_t size = function->value_count;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrFunction *callee = depth < MAX_INLINE_DEPTH ? candidate(plan, inst) : NULL;
            if (callee && !callee_of(plan, callee)->calls++)
                size += count_calls(plan, callee, depth + 1);
        }
    }
    return size;
}

/* A recursive call counts as the function's own instructions. */
static uint64_t measure(InlinePlan *plan, const IrFunction *function, unsigned depth)
{
    Callee *self = callee_of(plan, function);
    uint64_t size = self->size = function->value_count;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrFunction *called = candidate(plan, inst);
            if (!called)
                continue;
            const Callee *callee = callee_of(plan, called);
            if (!callee->size && depth < MAX_INLINE_DEPTH)
                measure(plan, called, depth + 1);
            bool inlined = callee->size && inline_plan_callee(plan, inst);
            size = MIN_OF(size + (inlined ? callee->size : 0), UINT32_MAX);
            self->keeps_calls |= !inlined || callee->keeps_calls;
        }
    }
    return self->size = size;
}

/* False if the function would grow out of proportion to what it calls. */
static bool make_plan(InlinePlan *plan)
{
    const IrFunction *function = plan->pass->function;
    uint64_t allowed = FREE_GROWTH + GROWTH_FACTOR * count_calls(plan, function, 0);
    uint64_t size = measure(plan, function, 0);
    plan->most_growth = MIN_OF(size + FREE_GROWTH, MAX_GROWTH);
    return size <= MIN_OF(allowed, MAX_GROWTH) && !callee_of(plan, function)->keeps_calls;
}

/* A shader cannot make calls, so it takes all that there is room for. A function that can be called
 * is always sparing, as its callers may copy it in turn. */
InlinePlan inline_plan(Pass *pass)
{
    InlinePlan plan = {.pass = pass, .most_growth = MAX_GROWTH};
    if (ir_is_shader(pass->function) || (ir_is_kernel(pass->function) && make_plan(&plan)))
        return plan;
    inline_plan_free(&plan);
    plan = (InlinePlan){.pass = pass, .sparing = true};
    make_plan(&plan);
    return plan;
}

void inline_plan_free(InlinePlan *plan)
{
    int_map_free(&plan->callees);
}
