/* Which register each temporary would like, so that phis and wide operands need no copies. */
#include "frontend/lower/machine/allocator.h"

static TempState *web_of(Allocator *a, uint32_t temp)
{
    while (a->temps[temp].web != temp)
        temp = a->temps[temp].web = a->temps[a->temps[temp].web].web;
    return &a->temps[temp];
}

unsigned tuple_alignment(const Allocator *a, uint32_t count)
{
    if (a->bank == VAL_VGPR)
        return vgpr_alignment(a->function->target, count);
    return count == 1 ? 1 : count == 2 ? 2 : 4;
}

static void note_tuple(Allocator *a, const Vals *tuple, const uint16_t *fixed, uint32_t depth)
{
    /* Deeper loops count most, and then wider operands. */
    uint32_t weight = depth << 8 | tuple->count;
    for (uint32_t i = 0; i < tuple->count; i++) {
        if (tuple->at[i].kind != a->bank)
            continue;
        TempState *web = web_of(a, tuple->at[i].number);
        if (fixed) {
            if (web->wish == NOWHERE)
                web->wish = (int16_t)(fixed[i] - a->first_code);
        } else if (tuple->count > 1 && weight > web->tuple_weight) {
            web->tuple = tuple;
            web->tuple_index = i;
            web->tuple_weight = weight;
        }
    }
}

static void note_inst(Allocator *a, const MInst *inst)
{
    FOR_EACH_PART(part, inst->dst)
        if (part->kind == a->bank)
            web_of(a, part->number)->last_def = inst->position;
    if (inst->kind == M_PHI)
        return;
    for (unsigned i = 0; i < MAX_SRCS; i++)
        note_tuple(a, &inst->src[i], prescribed_source(inst, i), inst->block->depth);
    for (unsigned i = 0; i < MAX_DSTS; i++)
        if (!inst->fixed_dst[i])
            note_tuple(a, &inst->dst[i], NULL, inst->block->depth);
}

void find_webs(Allocator *a)
{
    for (uint32_t t = 0; t < a->function->temps.count; t++) {
        a->temps[t].web = t;
        a->temps[t].wish = NOWHERE;
    }
    FOR_EACH_MBLOCK(block, a->function)
        for (const MInst *phi = block->first; phi && phi->kind == M_PHI; phi = phi->next)
            FOR_EACH_PART(part, phi->src)
                if (part->kind == a->bank)
                    web_of(a, part->number)->web = web_of(a, phi->dst[0].at[0].number)->web;
    FOR_EACH_MBLOCK(block, a->function)
        FOR_EACH_MINST(inst, block)
            note_inst(a, inst);
}

void grant_register(Allocator *a, uint32_t temp, unsigned reg)
{
    TempState *web = web_of(a, temp);
    web->wish = (int16_t)reg;
    a->wished_until[reg] = MAX_OF(a->wished_until[reg], web->last_def);
}

static bool will_be_free(const Allocator *a, unsigned reg)
{
    return !a->reserved[reg] && a->owner[reg] == NO_TEMP &&
           a->wished_until[reg] < a->inst->position;
}

/* Where the tuple would start, going by a member that has its register already. */
static int base_from_neighbours(Allocator *a, const TempState *web)
{
    const Vals *tuple = web->tuple;
    for (uint32_t i = 0; i < tuple->count; i++) {
        if (tuple->at[i].kind != a->bank)
            continue;
        int base = web_of(a, tuple->at[i].number)->wish - (int)i;
        if (base >= 0 && base % tuple_alignment(a, tuple->count) == 0 &&
            base + tuple->count <= a->limit && !a->reserved[base + web->tuple_index] &&
            a->owner[base + web->tuple_index] == NO_TEMP)
            return base;
    }
    return NOWHERE;
}

static int free_base(const Allocator *a, uint32_t count)
{
    for (unsigned base = 0; base + count <= a->limit; base += tuple_alignment(a, count)) {
        uint32_t length = 0;
        while (length < count && will_be_free(a, base + length))
            length++;
        if (length == count)
            return (int)base;
    }
    return NOWHERE;
}

int wished_register(Allocator *a, uint32_t temp)
{
    TempState *web = web_of(a, temp);
    if (web->wish != NOWHERE || !web->tuple)
        return web->wish;
    const Vals *tuple = web->tuple;
    int base = base_from_neighbours(a, web);
    if (base == NOWHERE)
        base = free_base(a, tuple->count);
    if (base == NOWHERE)
        return NOWHERE;
    grant_register(a, temp, base + web->tuple_index);
    for (uint32_t i = 0; i < tuple->count; i++)
        if (tuple->at[i].kind == a->bank && web_of(a, tuple->at[i].number)->wish == NOWHERE)
            grant_register(a, tuple->at[i].number, base + i);
    return web->wish;
}
