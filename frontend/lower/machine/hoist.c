/* Moves out of loops what selection made there: constants, copies and parts of addresses. */
#include "frontend/lower/machine/passes.h"

#include "core/map.h"

/* Each costs a register throughout the loop. */
enum { MAX_HOISTED_DWORDS = 24 };

typedef struct {
    MFunction *function;
    unsigned (*hoisted)[2]; /* dwords, by loop and bank */
    IntMap copies;          /* the last that was hoisted of each value, in each bank */
    Val *replacements;      /* by temporary */
} Hoister;

static bool is_invariant(const MFunction *function, const MInst *inst, const MBlock *loop)
{
    FOR_EACH_PART(part, inst->src)
        if (is_temp(*part) && in_region(def_of(function, *part)->block, loop))
            return false;
    return true;
}

static bool scc_is_read(const MInst *writer)
{
    for (const MInst *inst = writer->next; inst; inst = inst->next)
        if (has_trait(inst, READS_SCC) || writes_scc(inst))
            return has_trait(inst, READS_SCC);
    return writer->block->branch == BRANCH_SCALAR;
}

/* These would only be copied again where they were. */
static bool *find_phi_operands(MFunction *function)
{
    bool *feeds_phi = ARENA_NEW(&function->arena, bool, function->temps.count + 1);
    FOR_EACH_MBLOCK(block, function)
        for (const MInst *phi = block->first; phi && phi->kind == M_PHI; phi = phi->next)
            FOR_EACH_PART(part, phi->src)
                if (is_temp(*part))
                    feeds_phi[part->number] = true;
    return feeds_phi;
}

static uint64_t key_of_copy(const MInst *copy)
{
    Val source = copy->src[0].at[0];
    return ((uint64_t)source.kind << 8 | copy->dst[0].at[0].kind) << 32 | source.number;
}

/* A copy that an equal one, hoisted earlier, makes needless is given that one's result instead. */
static bool share_copy(Hoister *h, MInst *inst)
{
    if (!is_plain_copy(inst))
        return false;
    const MInst *earlier = int_map_at(&h->copies, key_of_copy(inst))->pointer;
    /* Only within the loop that it was hoisted from, so that it lives no longer than it did. */
    if (!earlier || !in_region(inst->block, earlier->block->succs[0]) ||
        !in_region(inst->block, earlier->block))
        return false;
    h->replacements[inst->dst[0].at[0].number] = earlier->dst[0].at[0];
    remove_inst(inst);
    return true;
}

static void replace(const Hoister *h, Val *value)
{
    if (is_temp(*value) && is_temp(h->replacements[value->number]))
        *value = h->replacements[value->number];
}

static void hoist(Hoister *h, MInst *inst)
{
    unsigned bank = is_vector(inst->dst[0].at[0]);
    MBlock *preheader = NULL;
    for (MBlock *loop = inst->block->loop; loop && is_invariant(h->function, inst, loop) &&
                                           h->hoisted[loop->index][bank] < MAX_HOISTED_DWORDS;
         loop = loop->outer) {
        h->hoisted[loop->index][bank] += inst->dst[0].count;
        preheader = loop->preds.items[0];
    }
    if (!preheader)
        return;
    remove_inst(inst);
    insert_inst(h->function, preheader, NULL, inst);
    if (is_plain_copy(inst))
        int_map_at(&h->copies, key_of_copy(inst))->pointer = inst;
}

void hoist_invariants(MFunction *function)
{
    const bool *feeds_phi = find_phi_operands(function);
    Hoister h = {.function = function,
                 .hoisted =
                     arena_array(&function->arena, function->blocks.count, sizeof *h.hoisted),
                 .replacements = ARENA_NEW(&function->arena, Val, function->temps.count + 1)};
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block) {
            FOR_EACH_PART(part, inst->src)
                replace(&h, part);
            if (block->loop && is_pure(inst) && !feeds_phi[inst->dst[0].at[0].number] &&
                !(writes_scc(inst) && scc_is_read(inst)) && !share_copy(&h, inst))
                hoist(&h, inst);
        }
        replace(&h, &block->branch_mask.lo);
        replace(&h, &block->branch_mask.hi);
    }
    int_map_free(&h.copies);
}
