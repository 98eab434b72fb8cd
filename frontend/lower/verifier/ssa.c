/* Until its bank is allocated, a temporary has one definition, which dominates its uses. */
#include "frontend/lower/verifier/rules.h"

/* A block's descendants in the dominator tree are numbered from `number` to `number + size`. */
typedef struct {
    uint32_t parent, number, size, next_child;
} DominatorNode;

typedef struct {
    Verifier *verifier;
    DominatorNode *tree; /* by block */
    ValKind *banks;      /* by temporary; VAL_NONE until its definition has been passed */
} SsaCheck;

static uint32_t common_dominator(const DominatorNode *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        uint32_t later = MAX_OF(a, b);
        a = MIN_OF(a, b);
        b = tree[later].parent;
    }
    return a;
}

/* Over the forward edges, which is right as long as each back edge leads to a dominator. */
static DominatorNode *find_dominators(Arena *arena, const MFunction *function)
{
    uint32_t count = (uint32_t)function->blocks.count;
    DominatorNode *tree = ARENA_NEW(arena, DominatorNode, count);
    for (uint32_t b = 1; b < count; b++) {
        const MBlock *block = function->blocks.items[b];
        tree[b].parent = block->preds.items[0]->index;
        FOR_EACH(pred, &block->preds)
            if ((*pred)->index < b)
                tree[b].parent = common_dominator(tree, tree[b].parent, (*pred)->index);
    }
    for (uint32_t b = count; --b;)
        tree[tree[b].parent].size += tree[b].size + 1;
    for (uint32_t b = 1; b < count; b++) {
        DominatorNode *parent = &tree[tree[b].parent];
        tree[b].number = parent->number + 1 + parent->next_child;
        parent->next_child += tree[b].size + 1;
    }
    return tree;
}

static bool dominates(const SsaCheck *c, const MBlock *above, const MBlock *below)
{
    const DominatorNode *top = &c->tree[above->index];
    uint32_t number = c->tree[below->index].number;
    return number >= top->number && number <= top->number + top->size;
}

static bool is_in_ssa_form(const SsaCheck *c, Val value)
{
    return is_temp(value) && !is_allocated(c->verifier, value);
}

/* `user` is NULL for the block's branch. A phi's operand is used in the predecessor. */
static bool verify_use(SsaCheck *c, const MBlock *block, const MInst *user, Val value)
{
    Verifier *v = c->verifier;
    if (!is_in_ssa_form(c, value))
        return true;
    const char *fault = NULL;
    if (value.number >= v->function->temps.count || c->banks[value.number] == VAL_NONE)
        fault = "is used before it is defined";
    else if (c->banks[value.number] != value.kind)
        fault = "was defined in the other bank";
    else if (!dominates(c, def_of(v->function, value)->block, block))
        fault = "is used where its definition does not dominate";
    else if (!has_property(v, HAS_LINEAR_FLOW) &&
             !in_region(block, def_of(v->function, value)->block))
        fault = "is used outside the region of its definition";
    return !fault || (user ? inst_fault(v, user, "%s %s", val_name(v, value), fault)
                           : block_fault(v, block, "%s %s", val_name(v, value), fault));
}

static bool verify_definition(SsaCheck *c, const MInst *inst, Val value)
{
    Verifier *v = c->verifier;
    if (!is_in_ssa_form(c, value))
        return true;
    if (c->banks[value.number] != VAL_NONE)
        return inst_fault(v, inst, "%s is defined twice", val_name(v, value));
    c->banks[value.number] = value.kind;
    return def_of(v->function, value) == inst ||
           inst_fault(v, inst, "%s is recorded as defined elsewhere", val_name(v, value));
}

static bool verify_inst(SsaCheck *c, const MInst *inst)
{
    FOR_EACH_PART(part, inst->src)
        if (inst->kind != M_PHI && !verify_use(c, inst->block, inst, *part))
            return false;
    FOR_EACH_PART(part, inst->dst)
        if (!verify_definition(c, inst, *part))
            return false;
    return true;
}

static bool verify_edge(SsaCheck *c, const MBlock *from, const MBlock *to)
{
    if (to->index <= from->index && !dominates(c, to, from))
        return block_fault(c->verifier, from, "it jumps back to bb%u, which does not dominate it",
                           to->index);
    for (const MInst *phi = to->first; phi && phi->kind == M_PHI; phi = phi->next)
        if (!verify_use(c, from, phi, phi->src[0].at[pred_index(to, from)]))
            return false;
    return true;
}

bool verify_ssa(Verifier *v)
{
    if (has_property(v, HAS_VGPRS) && has_property(v, HAS_SGPRS))
        return true;
    SsaCheck c = {v, find_dominators(&v->arena, v->function),
                  ARENA_NEW(&v->arena, ValKind, v->function->temps.count + 1)};
    FOR_EACH_MBLOCK(block, v->function) {
        FOR_EACH_MINST(inst, block)
            if (!verify_inst(&c, inst))
                return false;
        if (block->branch == BRANCH_LANES && !(verify_use(&c, block, NULL, block->branch_mask.lo) &&
                                               verify_use(&c, block, NULL, block->branch_mask.hi)))
            return false;
        for (uint32_t i = 0; i < block->succ_count; i++)
            if (!verify_edge(&c, block, block->succs[i]))
                return false;
    }
    return true;
}
