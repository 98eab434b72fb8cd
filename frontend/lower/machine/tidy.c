/* Afterwards blocks know their successors alone, and those that remain are numbered afresh. */
#include "frontend/lower/machine/passes.h"

#include "isa/effects.h"

/* Running this many instructions for no lane is no dearer than a branch around them. */
enum { MAX_UNSKIPPED = 4 };

static bool is_self_move(const MInst *inst)
{
    return (is_op(inst, OP_s_mov_b32) || is_op(inst, OP_s_mov_b64) || is_op(inst, OP_v_mov_b32)) &&
           inst->inst.form == FORM_PLAIN && !inst->span &&
           inst->inst.dst[0].code == inst->inst.src[0].code;
}

/* The two sources of neighbouring moves as one, if they can be. */
static Pair joined_source(const Target *target, const MInst *low, const MInst *high)
{
    Val lo = low->src[0].at[0], hi = high->src[0].at[0];
    unsigned code = low->inst.src[0].code;
    if (is_constant(lo) && is_constant(hi)) {
        uint64_t bits = (uint64_t)hi.number << 32 | lo.number;
        bool integer = constant_code(target, TYPE_B64, bits) <= CODE_INT_LAST;
        return integer ? (Pair){lo, hi} : NO_PAIR;
    }
    bool aligned = code < target_sgprs(target) && code % 2 == 0;
    return aligned && high->inst.src[0].code == code + 1 ? physical_pair(code) : NO_PAIR;
}

static void join_moves(MFunction *function, MInst *first, MInst *second)
{
    if (!is_op(first, OP_s_mov_b32) || !is_op(second, OP_s_mov_b32))
        return;
    bool rising = first->inst.dst[0].code < second->inst.dst[0].code;
    const MInst *low = rising ? first : second, *high = rising ? second : first;
    unsigned dst = low->inst.dst[0].code;
    Pair source = joined_source(function->target, low, high);
    if (dst % 2 || high->inst.dst[0].code != dst + 1 || source.lo.kind == VAL_NONE)
        return;
    MInst *joined = new_alu(function, OP_s_mov_b64, physical_pair(dst), source, NO_PAIR);
    insert_inst(function, first->block, first, joined);
    finish_inst(function, joined);
    remove_inst(first);
    remove_inst(second);
}

static MBlock *past_empty_blocks(MBlock *block)
{
    /* An endless loop of empty blocks ends at its back edge. */
    while (!block->first && block->branch == BRANCH_ALWAYS && block->succs[0]->index > block->index)
        block = block->succs[0];
    return block;
}

static void thread_jumps(MFunction *function)
{
    for (size_t b = function->blocks.count; b--;) {
        MBlock *block = function->blocks.items[b];
        for (uint32_t i = 0; i < block->succ_count; i++) {
            MBlock *to = past_empty_blocks(block->succs[i]);
            bool only_loops = !to->first && to->branch == BRANCH_ALWAYS && to != block;
            block->succs[i] = only_loops ? past_empty_blocks(to->succs[0]) : to;
        }
    }
}

static bool does_nothing_without_lanes(const MInst *inst)
{
    if (!is_valu(inst) || has_trait(inst, IGNORES_EXEC))
        return false;
    for (unsigned i = 0; i < MAX_DSTS; i++) {
        const Operand *dst = &inst->inst.dst[i];
        if (dst->dwords && !code_is_vgpr(dst->code) && dst->code != REG_VCC)
            return false;
    }
    return true;
}

static bool needless_skip(const MBlock *block)
{
    if (block->branch != BRANCH_SCALAR)
        return false;
    if (block->succs[0] == block->succs[1])
        return true;
    const MBlock *body = block->succs[1];
    unsigned count = 0;
    for (const MInst *inst = body->first; inst; inst = inst->next)
        if (!does_nothing_without_lanes(inst) || ++count > MAX_UNSKIPPED)
            return false;
    return block->branch_op == OP_s_cbranch_execz && body->branch == BRANCH_ALWAYS &&
           body->succs[0] == block->succs[0];
}

/* Drops blocks that nothing reaches, and joins each to its only predecessor where it can. */
static void compact_blocks(MFunction *function)
{
    uint32_t *entries = ARENA_NEW(&function->arena, uint32_t, function->blocks.count);
    VEC(const MBlock *) work = {0};
    VEC_PUSH(&work, function->blocks.items[0]);
    entries[0] = 1;
    while (work.count) {
        const MBlock *block = VEC_POP(&work);
        for (uint32_t i = 0; i < block->succ_count; i++)
            if (!entries[block->succs[i]->index]++)
                VEC_PUSH(&work, block->succs[i]);
    }
    VEC_FREE(&work);
    uint32_t kept = 0;
    FOR_EACH_MBLOCK(block, function) {
        MBlock *last = kept ? function->blocks.items[kept - 1] : NULL;
        block->preds.count = 0;
        if (entries[block->index] == 1 && last && last->branch == BRANCH_ALWAYS &&
            last->succs[0] == block) {
            FOR_EACH_MINST(inst, block)
                insert_inst(function, last, NULL, inst);
            MBlock joined = *block;
            joined.index = last->index;
            joined.first = last->first;
            joined.last = last->last;
            *last = joined;
        } else if (entries[block->index]) {
            block->index = kept;
            function->blocks.items[kept++] = block;
        }
    }
    function->blocks.count = kept;
}

void tidy_code(MFunction *function)
{
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block) {
            if (is_self_move(inst))
                remove_inst(inst);
            else
                join_moves(function, inst->previous, inst);
        }
    thread_jumps(function);
    FOR_EACH_MBLOCK(block, function)
        if (needless_skip(block)) {
            block->branch = BRANCH_ALWAYS;
            block->succs[0] = block->succs[1];
            block->succ_count = 1;
        }
    compact_blocks(function);
}
