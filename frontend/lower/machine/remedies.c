/* Works round RDNA's errata. */
#include "frontend/lower/machine/waits.h"

#include "isa/errata.h"

typedef struct {
    MFunction *function;
    MBlock *block;
    ErrataTracker tracker;
    bool edit;
} Walk;

/* `before` is NULL at the end of the block. */
static void add_remedy(Walk *walk, MInst *before, Inst remedy)
{
    ErrataFacts facts;
    errata_facts(walk->function->target, &remedy, &facts);
    errata_issue(&walk->tracker, &facts, 0);
    if (!walk->edit)
        return;
    MInst *last = before ? before->previous : walk->block->last;
    if (remedy.op == OP_s_waitcnt_depctr && last && is_op(last, OP_s_waitcnt_depctr))
        last->inst.imm &= remedy.imm;
    else
        insert_finished(walk->function, walk->block, before, &remedy);
}

static void issue(Walk *walk, MInst *at, const Inst *inst, const ErrataFacts *facts)
{
    for (Erratum erratum; (erratum = errata_check(&walk->tracker, facts)).kind;)
        add_remedy(walk, at, erratum_remedy(walk->function->target, erratum, inst));
    errata_issue(&walk->tracker, facts, 0);
}

static void walk_inst(Walk *walk, MInst *inst)
{
    const Target *target = walk->function->target;
    ErrataFacts facts;
    errata_facts(target, &inst->inst, &facts);
    if (inst->span) { /* an indexed move may reach any register of it */
        Halves *indexed = inst->flags & M_TIED ? facts.results : facts.sources;
        indexed->end = (uint16_t)(indexed->first + 2 * inst->span);
    }
    unsigned pending = leaves_function(inst) ? errata_pending_fields(&walk->tracker) : 0;
    if (pending)
        add_remedy(walk, inst, depctr_instruction(target, pending));
    issue(walk, inst, &inst->inst, &facts);
    walk->tracker.recent[0].inexact |= inst->span != 0;
    if (leaves_function(inst))
        errata_follow_unknown_code(&walk->tracker, target);
}

static void walk_block(Walk *walk)
{
    const MBlock *block = walk->block;
    FOR_EACH_MINST(inst, block)
        walk_inst(walk, inst);
    if (block->branch == BRANCH_NONE ||
        (block->branch == BRANCH_ALWAYS && block->succs[0]->index == block->index + 1))
        return;
    Inst branch =
        isa_make(block->branch == BRANCH_ALWAYS ? OP_s_branch : block->branch_op, FORM_PLAIN);
    ErrataFacts facts;
    errata_facts(walk->function->target, &branch, &facts);
    issue(walk, NULL, &branch, &facts);
}

void insert_remedies(MFunction *function)
{
    Arena *arena = &function->arena;
    size_t count = function->blocks.count;
    ErrataTracker *entries = ARENA_NEW(arena, ErrataTracker, count);
    bool *reached = ARENA_NEW(arena, bool, count), *settled = ARENA_NEW(arena, bool, count);
    if (function->role == ROLE_CALLEE)
        errata_follow_unknown_code(&entries[0], function->target);
    for (uint32_t b = 0; b < count;) {
        MBlock *block = function->blocks.items[b++];
        if (settled[block->index])
            continue;
        settled[block->index] = reached[block->index] = true;
        Walk walk = {function, block, entries[block->index], false};
        walk_block(&walk);
        for (uint32_t i = 0; i < block->succ_count; i++) {
            uint32_t next = block->succs[i]->index;
            if (!reached[next]) {
                entries[next] = walk.tracker;
                reached[next] = true;
            } else if (errata_merge(&entries[next], &walk.tracker)) {
                settled[next] = false;
                b = MIN_OF(b, next);
            }
        }
    }
    FOR_EACH_MBLOCK(block, function)
        walk_block(&(Walk){function, block, entries[block->index], true});
}
