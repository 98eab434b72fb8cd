#include "frontend/verify/candidate/traits.h"

typedef struct {
    Traits traits;
    VEC(const IrFunction *) functions; /* in the order in which they were found */
    IntMap positions;                  /* from a function to 1 + its place among those */
} Walk;

static uint64_t reach(Walk *walk, const IrFunction *function)
{
    IntValue *position = int_map_at(&walk->positions, (uintptr_t)function);
    if (!position->number) {
        VEC_PUSH(&walk->functions, function);
        position->number = walk->functions.count;
    }
    return position->number;
}

static bool has_undefined(const IrValue *value)
{
    for (uint32_t i = 0; value->kind == IR_VALUE_AGGREGATE && i < value->operand_count; i++)
        if (has_undefined(value->operands[i]))
            return true;
    return ir_is_undefined(value);
}

static bool is_insertion(const IrValue *value)
{
    return value->op == IR_INSERTELEMENT || value->op == IR_INSERTVALUE;
}

/* Vectors and aggregates are built up from poison, of which none need be left in the end. */
static bool leaves_undefined(const IrInst *inst, uint32_t operand)
{
    const IrValue *value = inst->operands[operand];
    if (inst->op == IR_SHUFFLEVECTOR || (is_insertion(inst) && operand == 0))
        return false;
    uint64_t unfilled = is_insertion(value) ? value->type->count : 1;
    for (; unfilled && is_insertion(value); unfilled--)
        value = value->operands[0];
    return unfilled && has_undefined(value);
}

/* Whether it picks poison, or an element that may not have been inserted. A splat does neither. */
static bool shuffles_undefined(const IrInst *shuffle)
{
    uint64_t length = ir_length(shuffle->operands[0]->type);
    bool partial = is_insertion(shuffle->operands[0]) || has_undefined(shuffle->operands[0]);
    for (uint32_t i = 0; i < shuffle->index_count; i++) {
        int32_t index = shuffle->indices[i];
        if (index < 0 || ((uint64_t)index < length ? index && partial
                                                   : has_undefined(shuffle->operands[1]) ||
                                                         is_insertion(shuffle->operands[1])))
            return true;
    }
    return false;
}

static void note_atomic(Traits *traits, const IrInst *inst)
{
    uint32_t space = ir_address_of(inst)->type->space;
    bool may_be_lds = space == IR_SPACE_LOCAL || space == IR_SPACE_FLAT || space == IR_SPACE_REGION;
    bool crosses_groups =
        !inst->scope || starts_with(inst->scope, "agent") || string_equal(inst->scope, "one-as");
    if (inst->op == IR_STORE)
        traits->stores_atomically_to_lds |= may_be_lds;
    else
        traits->has_plain_acquire |= !crosses_groups || inst->ordering == IR_UNORDERED ||
                                     (may_be_lds && space != IR_SPACE_FLAT);
}

static void note_intrinsic(Traits *traits, IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_SET_FPMODE:
    case IN_SET_FPENV:
    case IN_WRITE_REGISTER:
    case IN_AMDGCN_S_SETREG:
    case IN_AMDGCN_WRITELANE:
    case IN_AMDGCN_KILL:
    case IN_AMDGCN_WQM_DEMOTE:
    case IN_AMDGCN_INIT_EXEC: traits->sets_wave_state = true; break;
    case IN_AMDGCN_S_BUFFER_LOAD: traits->asks_for_scalar_loads = true; break;
    default: break;
    }
}

/* Whether it is a fence for all memory and at least the workgroup, and not just `one_way`. */
static bool is_group_fence(const IrInst *inst, IrOrdering one_way)
{
    return inst && inst->op == IR_FENCE && inst->ordering != one_way &&
           !ir_attachment(inst->attachments, "mmra") &&
           (!inst->scope ||
            !(starts_with(inst->scope, "wavefront") || starts_with(inst->scope, "singlethread")));
}

static bool is_bare_barrier(const IrInst *call)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    bool signals = intrinsic == IN_AMDGCN_S_BARRIER || intrinsic == IN_AMDGCN_S_BARRIER_SIGNAL ||
                   intrinsic == IN_AMDGCN_S_BARRIER_SIGNAL_ISFIRST;
    bool waits = intrinsic == IN_AMDGCN_S_BARRIER || intrinsic == IN_AMDGCN_S_BARRIER_WAIT;
    return (signals && !is_group_fence(call->previous, IR_ACQUIRE)) ||
           (waits && !is_group_fence(call->next, IR_RELEASE));
}

/* Every cycle has a call to a function that was found no later than the caller. */
static void note_call(Walk *walk, const IrInst *call)
{
    const IrFunction *caller = call->parent->parent, *callee = ir_callee(call);
    if (ir_called_value(call)->kind == IR_VALUE_ASM) {
        walk->traits.uses_undefined = walk->traits.sets_wave_state = true;
    } else if (!callee) {
        walk->traits.has_unbounded_stack = true;
        FOR_EACH(function, &caller->module->functions)
            if (!ir_is_kernel(*function))
                reach(walk, *function);
    } else if (callee->first) {
        uint64_t own = reach(walk, caller);
        walk->traits.has_unbounded_stack |= reach(walk, callee) <= own;
    }
    walk->traits.has_bare_barrier |= is_bare_barrier(call);
    note_intrinsic(&walk->traits, ir_intrinsic_of(call));
}

static void note_inst(Walk *walk, const IrInst *inst)
{
    Traits *traits = &walk->traits;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        traits->uses_undefined |= leaves_undefined(inst, i);
    traits->writes_volatile |=
        (inst->op == IR_STORE || inst->op == IR_ATOMICRMW) && inst->flags & IR_VOLATILE;
    traits->has_narrow_loads |= inst->op == IR_LOAD && inst->type->store_size % sizeof(uint32_t);
    if (inst->op == IR_CALL)
        note_call(walk, inst);
    else if (inst->op == IR_SHUFFLEVECTOR)
        traits->uses_undefined |= shuffles_undefined(inst);
    else if (inst->op == IR_ALLOCA)
        traits->has_unbounded_stack |= inst->parent->previous || !ir_is_constant(inst->operands[0]);
    else if ((inst->op == IR_LOAD || inst->op == IR_STORE) && inst->ordering != IR_NOT_ATOMIC)
        note_atomic(traits, inst);
}

Traits traits_of(const IrFunction *entry)
{
    Walk walk = {0};
    reach(&walk, entry);
    for (size_t i = 0; i < walk.functions.count; i++)
        FOR_EACH_BLOCK(block, walk.functions.items[i])
            FOR_EACH_INST(inst, block)
                note_inst(&walk, inst);
    VEC_FREE(&walk.functions);
    int_map_free(&walk.positions);
    return walk.traits;
}
