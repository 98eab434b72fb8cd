/* Leaves `br` and one `ret` as the only terminators. */
#include "frontend/opt/pass.h"

/* Leaves each phi of `block` one entry of those from `from`, and has it come from `to`. */
static void keep_one_entry(IrBlock *block, const IrBlock *from, IrBlock *to)
{
    for (IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        uint32_t kept = 0;
        bool seen = false;
        for (uint32_t i = 0; i < phi->block_count; i++) {
            bool matches = phi->blocks[i] == from;
            if (matches && seen)
                continue;
            seen |= matches;
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept++] = matches ? to : phi->blocks[i];
        }
        phi->operand_count = phi->block_count = kept;
    }
}

typedef struct {
    IrBlock *target;
    IrValue *value;
    uint64_t key; /* the value, where it has at most 64 bits; else its place */
} Case;

static int compare_cases(const void *a, const void *b)
{
    const Case *left = a, *right = b;
    if (left->target != right->target)
        return left->target->id < right->target->id ? -1 : 1;
    return (left->key > right->key) - (left->key < right->key);
}

/* Tests for the cases from `*next` on that share a target, a run of values at a time. */
static IrValue *test_cases(IrBuilder *b, IrValue *subject, const Case **next, const Case *end)
{
    const IrBlock *target = (*next)->target;
    IrValue *any = NULL, *test;
    while (*next < end && (*next)->target == target) {
        const Case *first = (*next)++;
        while (subject->type->bits <= 64 && *next < end && (*next)->target == target &&
               (*next)->key == (*next)[-1].key + 1)
            (*next)++;
        if (*next == first + 1)
            test = ir_compare(b, IR_EQ, subject, first->value);
        else
            test =
                opt_test(b, IR_ULE, ir_binary(b, IR_SUB, subject, first->value), *next - first - 1);
        any = any ? ir_binary(b, IR_OR, any, test) : test;
    }
    return any;
}

/* One test for each target, so that all the lanes bound for it arrive together. */
static void lower_switch(Pass *pass, IrInst *inst)
{
    IrBlock *origin = inst->parent, *fallback = inst->blocks[0];
    VEC(Case) cases = {0};
    for (uint32_t i = 1; i < inst->block_count; i++) {
        IrValue *value = inst->operands[i];
        if (inst->blocks[i] != fallback)
            VEC_PUSH_IN(
                &pass->arena, &cases,
                (Case){inst->blocks[i], value, value->type->bits <= 64 ? value->words[0] : i});
    }
    IrBuilder b = ir_before(inst);
    b.before = NULL;
    ir_erase(inst);
    if (!cases.count) {
        ir_br(&b, fallback);
    } else {
        qsort(cases.items, cases.count, sizeof(Case), compare_cases);
        for (const Case *next = cases.items, *end = next + cases.count; next < end;) {
            IrBlock *target = next->target;
            IrValue *test = test_cases(&b, inst->operands[0], &next, end);
            IrBlock *otherwise =
                next < end ? ir_add_block(pass->function, b.block, NULL) : fallback;
            ir_cond_br(&b, test, target, otherwise);
            keep_one_entry(target, origin, b.block);
            b.block = next < end ? otherwise : b.block;
        }
    }
    keep_one_entry(fallback, origin, b.block);
}

void opt_lower_switches(Pass *pass)
{
    FOR_EACH_BLOCK(block, pass->function) {
        IrInst *last = block->last;
        if (last->op == IR_SWITCH) {
            lower_switch(pass, last);
        } else if (last->block_count == 2 && last->blocks[0] == last->blocks[1]) {
            ir_remove_incoming(last->blocks[0], block);
            opt_make_jump(last, last->blocks[0]);
        }
    }
}

void opt_unify_exits(Pass *pass)
{
    InstList exits = {0};
    FOR_EACH_BLOCK(block, pass->function)
        if (!block->last->block_count)
            VEC_PUSH_IN(&pass->arena, &exits, block->last);
    if (!exits.count || (exits.count == 1 && exits.items[0]->op == IR_RET))
        return;
    const IrType *type = pass->function->type->element;
    IrBuilder b = ir_at_end(ir_add_block(pass->function, NULL, "exit"));
    b.loc = b.block->loc = VEC_LAST(&exits)->loc;
    IrInst *result = type->kind == IR_TYPE_VOID ? NULL : ir_phi(&b, type);
    ir_ret(&b, result);
    FOR_EACH(item, &exits) {
        IrInst *exit = *item;
        if (result)
            ir_add_incoming(result,
                            exit->operand_count ? exit->operands[0] : ir_poison(b.module, type),
                            exit->parent);
        opt_make_jump(exit, b.block);
    }
}
