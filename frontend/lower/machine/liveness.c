#include "frontend/lower/machine/liveness.h"

typedef struct {
    uint32_t temp;
    Use use;
} Sighting;

typedef VEC(Sighting) Sightings;

static void sight_phi_operands(const MBlock *block, uint32_t position, ValKind bank,
                               Sightings *sightings)
{
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const MBlock *next = block->succs[i];
        uint32_t index = pred_index(next, block);
        for (const MInst *phi = next->first; phi && phi->kind == M_PHI; phi = phi->next)
            if (phi->src[0].at[index].kind == bank)
                VEC_PUSH(sightings,
                         (Sighting){phi->src[0].at[index].number, {position, block->index}});
    }
}

static void list_uses(Arena *arena, MFunction *function, ValKind bank, Liveness *liveness)
{
    Sightings sightings = {0};
    uint32_t position = 0;
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block) {
            inst->position = ++position;
            if (inst->kind != M_PHI)
                FOR_EACH_PART(part, inst->src)
                    if (part->kind == bank)
                        VEC_PUSH(&sightings, (Sighting){part->number, {position, block->index}});
        }
        liveness->block_end[block->index] = ++position;
        sight_phi_operands(block, position, bank, &sightings);
    }
    uint32_t *first = liveness->first_use = ARENA_NEW(arena, uint32_t, function->temps.count + 2);
    liveness->uses = ARENA_NEW(arena, Use, sightings.count + 1);
    FOR_EACH(sighting, &sightings)
        first[sighting->temp + 2]++;
    for (size_t t = 2; t < function->temps.count + 2; t++)
        first[t] += first[t - 1];
    FOR_EACH(sighting, &sightings)
        liveness->uses[first[sighting->temp + 1]++] = sighting->use;
    VEC_FREE(&sightings);
}

Liveness find_liveness(Arena *arena, MFunction *function, ValKind bank)
{
    Liveness liveness = {.live_in = ARENA_NEW(arena, TempList, function->blocks.count),
                         .block_end = ARENA_NEW(arena, uint32_t, function->blocks.count),
                         .last_live = ARENA_NEW(arena, uint32_t, function->temps.count + 1)};
    list_uses(arena, function, bank, &liveness);
    VEC(const MBlock *) work = {0};
    uint64_t live_ins = 0;
    for (uint32_t t = 0; t < function->temps.count && live_ins <= LIMIT_LIVE_INS; t++) {
        uint32_t *last = &liveness.last_live[t];
        for (uint32_t u = liveness.first_use[t]; u < liveness.first_use[t + 1]; u++) {
            *last = liveness.uses[u].position;
            VEC_PUSH(&work, function->blocks.items[liveness.uses[u].block]);
        }
        while (work.count) {
            const MBlock *block = VEC_POP(&work);
            TempList *list = &liveness.live_in[block->index];
            if (block == function->temps.items[t].def->block ||
                (list->count && VEC_LAST(list) == t))
                continue;
            VEC_PUSH_IN(arena, list, t);
            live_ins++;
            FOR_EACH(pred, &block->preds) {
                *last = MAX_OF(*last, liveness.block_end[(*pred)->index]);
                VEC_PUSH(&work, *pred);
            }
        }
    }
    VEC_FREE(&work);
    if (live_ins > LIMIT_LIVE_INS)
        machine_fail(function, LOWER_UNSUPPORTED, NO_LOC,
                     "too many values that live through too many blocks");
    else if (liveness.live_in[0].count)
        machine_fail(function, LOWER_INTERNAL_ERROR, NO_LOC,
                     "temporary %u is used where it may not be defined",
                     liveness.live_in[0].items[0]);
    return liveness;
}
