/* A scalar condition is compared again at each use, so SCC never has to be kept. */
#include "frontend/lower/arithmetic/builder.h"

static Val keep(Builder *b, Condition condition)
{
    VEC_PUSH_IN(&b->function->arena, &b->conditions, condition);
    return (Val){VAL_CONDITION, (uint32_t)b->conditions.count - 1};
}

static bool is_mask(Condition condition)
{
    return condition.compare == OP_COUNT;
}

Val condition_of_mask(Builder *b, Pair mask)
{
    return keep(b, (Condition){.compare = OP_COUNT, .a = mask});
}

static Opcode scalar_compare_op(IrPredicate predicate, bool wide)
{
    static const Opcode ops[] = {OP_s_cmp_eq_u32, OP_s_cmp_lg_u32, OP_s_cmp_gt_u32, OP_s_cmp_ge_u32,
                                 OP_s_cmp_lt_u32, OP_s_cmp_le_u32, OP_s_cmp_gt_i32, OP_s_cmp_ge_i32,
                                 OP_s_cmp_lt_i32, OP_s_cmp_le_i32};
    if (!wide)
        return ops[predicate - IR_EQ];
    return predicate == IR_EQ ? OP_s_cmp_eq_u64 : predicate == IR_NE ? OP_s_cmp_lg_u64 : OP_COUNT;
}

Val condition_compare(Builder *b, IrPredicate predicate, Pair x, Pair y)
{
    bool wide = x.hi.kind != VAL_NONE;
    bool vector = is_vector(x.lo) || is_vector(x.hi) || is_vector(y.lo) || is_vector(y.hi);
    if (!wide && is_constant(x.lo) && is_constant(y.lo) && predicate <= IR_NE)
        return constant(same_val(x.lo, y.lo) == (predicate == IR_EQ));
    Opcode scalar = scalar_compare_op(predicate, wide);
    if (!vector && scalar == OP_s_cmp_eq_u32 && equals(y.lo, 0))
        return keep(b, (Condition){OP_s_cmp_lg_u32, x, y, true});
    if (!vector && scalar != OP_COUNT && isa_available(b->target, scalar))
        return keep(b, (Condition){scalar, x, y, false});
    Opcode op = vector_compare_op(predicate, wide ? 64 : 32);
    return condition_of_mask(b, alu_pair(b, op, x, y, NO_PAIR));
}

static Condition look_up(Builder *b, Val value)
{
    if (is_constant(value))
        return (Condition){OP_s_cmp_lg_u32, single(constant(value.number & 1)), single(constant(0)),
                           false};
    if (value.kind != VAL_CONDITION)
        return look_up(b, condition_compare(b, IR_NE, single(word_extend(b, value, 1, false)),
                                            single(constant(0))));
    return b->conditions.items[value.number];
}

bool condition_is_scalar(Builder *b, Val condition)
{
    return condition.kind == VAL_CONDITION ? !is_mask(look_up(b, condition))
                                           : !is_vector(condition);
}

Val condition_not(Builder *b, Val condition)
{
    if (is_constant(condition))
        return constant(~condition.number & 1);
    Condition opposite = look_up(b, condition);
    opposite.inverted = !opposite.inverted;
    return keep(b, opposite);
}

/* A select on SCC is shared like a pure instruction, with its compare as part of the recipe. */
static Pair select_on_scc(Builder *b, Condition condition, Opcode op, Pair if_set, Pair if_clear)
{
    struct {
        uint64_t ops[2];
        Pair sources[4];
    } recipe = {{condition.compare, op}, {condition.a, condition.b, if_set, if_clear}};
    MInst *inst = recall(b, &recipe, sizeof recipe);
    if (!inst) {
        put_alu(b, condition.compare, condition.a, condition.b, NO_PAIR);
        inst = put_alu(b, op, if_set, if_clear, NO_PAIR);
        memorise(b, &recipe, sizeof recipe, inst);
    }
    return pair_of(inst->dst[0]);
}

/* The mask without regard to `inverted`. */
static Pair plain_mask(Builder *b, Condition condition)
{
    if (is_mask(condition))
        return condition.a;
    return select_on_scc(b, condition, mask_op(b->target, OP_s_cselect_b64), all_lanes(b->target),
                         no_lanes(b->target));
}

Pair condition_mask(Builder *b, Val value)
{
    Condition condition = look_up(b, value);
    Pair mask = plain_mask(b, condition);
    return condition.inverted
               ? alu_pair(b, mask_op(b->target, OP_s_not_b64), mask, NO_PAIR, NO_PAIR)
               : mask;
}

static Val mask_logic(Builder *b, IrOp op, Condition x, Condition y)
{
    if (x.inverted && !y.inverted)
        return mask_logic(b, op, y, x);
    /* With both inverted, De Morgan's laws leave the result inverted instead. */
    bool is_and = (op == IR_AND) != x.inverted, mixed = x.inverted != y.inverted;
    Opcode opcode = op == IR_XOR ? OP_s_xor_b64
                    : is_and     ? (mixed ? OP_s_andn2_b64 : OP_s_and_b64)
                                 : (mixed ? OP_s_orn2_b64 : OP_s_or_b64);
    Pair first = plain_mask(b, x), second = plain_mask(b, y);
    return keep(b, (Condition){.compare = OP_COUNT,
                               .a = alu_pair(b, mask_op(b->target, opcode), first, second, NO_PAIR),
                               .inverted = op == IR_XOR ? mixed : x.inverted});
}

static Val as_number(Builder *b, Val value)
{
    return value.kind == VAL_CONDITION ? choose(b, value, constant(1), constant(0)) : value;
}

Val condition_logic(Builder *b, IrOp op, Val x, Val y)
{
    if (is_constant(x) && !is_constant(y))
        return condition_logic(b, op, y, x);
    if (is_constant(y)) {
        bool set = y.number & 1;
        if (op == IR_XOR)
            return set ? condition_not(b, x) : x;
        return set == (op == IR_AND) ? x : constant(set);
    }
    bool numbers = x.kind != VAL_CONDITION && y.kind != VAL_CONDITION;
    if (numbers || (condition_is_scalar(b, x) && condition_is_scalar(b, y))) {
        x = as_number(b, x);
        return word_logic(b, op, x, as_number(b, y));
    }
    Condition first = look_up(b, x);
    return mask_logic(b, op, first, look_up(b, y));
}

Val choose(Builder *b, Val value, Val if_true, Val if_false)
{
    if (is_constant(value) || same_val(if_true, if_false))
        return value.number & 1 ? if_true : if_false;
    if (value.kind != VAL_CONDITION && equals(if_false, 0) &&
        (equals(if_true, 1) || equals(if_true, UINT32_MAX)))
        return word_extend(b, value, 1, if_true.number != 1);
    Condition condition = look_up(b, value);
    Pair if_set = single(condition.inverted ? if_false : if_true);
    Pair if_clear = single(condition.inverted ? if_true : if_false);
    Val chosen = !is_mask(condition) && !is_vector(if_true) && !is_vector(if_false)
                     ? select_on_scc(b, condition, OP_s_cselect_b32, if_set, if_clear).lo
                     : alu_pair(b, OP_v_cndmask_b32, if_clear, if_set, plain_mask(b, condition)).lo;
    note_signs(b, chosen, (int)MIN_OF(known_signs(b, if_true), known_signs(b, if_false)));
    return note_zeros(b, chosen, (int)MIN_OF(known_zeros(b, if_true), known_zeros(b, if_false)));
}

Pair choose_pair(Builder *b, Val condition, Pair if_true, Pair if_false)
{
    Val low = choose(b, condition, if_true.lo, if_false.lo);
    return (Pair){low, choose(b, condition, if_true.hi, if_false.hi)};
}

Vals choose_all(Builder *b, Val condition, Vals if_true, Vals if_false)
{
    Vals chosen = new_vals(b->function, if_true.count);
    for (uint32_t i = 0; i < chosen.count; i++) {
        Val x = as_number(b, if_true.at[i]);
        chosen.at[i] = choose(b, condition, x, as_number(b, if_false.at[i]));
    }
    return chosen;
}

Vals as_numbers(Builder *b, Vals parts)
{
    Vals numbers = parts;
    for (uint32_t i = 0; i < parts.count; i++)
        if (parts.at[i].kind == VAL_CONDITION) {
            if (numbers.at == parts.at)
                numbers = copy_vals(b->function, parts);
            numbers.at[i] = as_number(b, parts.at[i]);
        }
    return numbers;
}

void put_branch(Builder *b, Val value, bool divergent)
{
    Condition condition = look_up(b, value);
    MBlock *block = b->block;
    if (condition.inverted) {
        MBlock *if_true = block->succs[0];
        block->succs[0] = block->succs[1];
        block->succs[1] = if_true;
    }
    block->branch = is_mask(condition) && divergent ? BRANCH_LANES : BRANCH_SCALAR;
    block->branch_op = OP_s_cbranch_scc1;
    if (block->branch == BRANCH_LANES)
        block->branch_mask = condition.a;
    else if (is_mask(condition))
        put_active(b, condition.a);
    else
        put_alu(b, condition.compare, condition.a, condition.b, NO_PAIR);
}
