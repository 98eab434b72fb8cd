/*
 * llvm.amdgcn.strict.wwm: what feeds it is selected a second time, with all lanes on. Other values
 * may be in the inactive lanes of any ordinary register, so isolate_whole_wave_work() later moves
 * that stretch of code into whole-wave registers.
 */
#include "frontend/lower/select/selector.h"

static bool ends_whole_wave(const IrValue *value)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(value);
    return intrinsic == IN_AMDGCN_STRICT_WWM || intrinsic == IN_AMDGCN_WWM;
}

/* Whether inactive lanes can compute it too. */
static bool can_be_repeated(const IrValue *value)
{
    return value->kind == IR_VALUE_INST && value->op != IR_PHI && value->op != IR_ALLOCA &&
           !(ir_effects(value) & (IR_READS | IR_WRITES)) && !ends_whole_wave(value) &&
           (value->op != IR_CALL || ir_intrinsic_of(value) > IR_UNKNOWN_INTRINSIC);
}

typedef struct {
    const IrValue *value;
    uint32_t next_operand;
    Vals usual;
    Address *usual_address;
} Step;

typedef VEC(Step) Steps;

static Step first_step(const IrValue *value)
{
    /* set.inactive takes its first operand from the active lanes alone. */
    return (Step){value, .next_operand = ir_intrinsic_of(value) == IN_AMDGCN_SET_INACTIVE};
}

/* Each after its operands. */
static Steps find_steps(Selector *s, const IrValue *last)
{
    Steps stack = {0}, steps = {0};
    IntMap seen = {0};
    if (can_be_repeated(last))
        VEC_PUSH_IN(s->arena, &stack, first_step(last));
    while (stack.count) {
        Step *step = &VEC_LAST(&stack);
        if (step->next_operand == step->value->operand_count) {
            VEC_PUSH_IN(s->arena, &steps, VEC_POP(&stack));
            continue;
        }
        const IrValue *operand = step->value->operands[step->next_operand++];
        if (can_be_repeated(operand) && !int_map_at(&seen, operand->id)->number++)
            VEC_PUSH_IN(s->arena, &stack, first_step(operand));
    }
    int_map_free(&seen);
    return steps;
}

static void repeat(Selector *s, Step *step, Val was_active, const IrBlock *block)
{
    const IrInst *inst = step->value;
    Vals value;
    if (ir_intrinsic_of(inst) != IN_AMDGCN_SET_INACTIVE)
        value = select_inst(s, inst);
    else if (inst->parent == block)
        value = choose_all(&s->builder, was_active, step->usual, value_of(s, inst->operands[1]));
    else
        value = refuse(s, "set.inactive in another block than the strict.wwm that it feeds");
    s->values[inst->id] = value;
}

Vals select_whole_wave(Selector *s, const IrInst *call)
{
    Builder *b = &s->builder;
    Steps steps = find_steps(s, call->operands[0]);
    MInst *start = put_alu(b, mask_op(b->target, OP_s_or_saveexec_b64), all_lanes(b->target),
                           NO_PAIR, NO_PAIR);
    Pair saved = pair_of(start->dst[0]);
    start->flags |= M_EFFECT;
    b->pinned = s->in_whole_wave = true;
    FOR_EACH(step, &steps) {
        step->usual = s->values[step->value->id];
        step->usual_address = s->addresses[step->value->id];
        if (s->machine->status == LOWER_OK)
            repeat(s, step, condition_of_mask(b, saved), call->parent);
    }
    Vals result = copy_vals(s->machine, numbers_of(s, call->operands[0]));
    b->pinned = s->in_whole_wave = false;
    set_exec(b, saved);
    VEC_PUSH_IN(&s->machine->arena, &s->machine->whole_wave_work, (Stretch){start, b->block->last});
    for (uint32_t i = 0; i < result.count; i++)
        if (is_vector(result.at[i])) {
            result.at[i] = fresh_vector(b, result.at[i]);
            b->block->last->flags |= M_PINNED;
        }
    FOR_EACH(step, &steps) {
        s->values[step->value->id] = step->usual;
        s->addresses[step->value->id] = step->usual_address;
    }
    return result;
}
