/* Inserts s_nop where the hardware does not interlock. Branches are not counted as wait states. */
#include "frontend/lower/machine/waits.h"

#include "isa/errata.h"
#include "isa/hazard.h"

enum { LONGEST_NOP = 8 };

/* Another function cannot know what is pending, so nothing may be, past the jump itself. */
static unsigned missing_at_exit(const HazardTracker *tracker)
{
    unsigned longest = 0;
    for (uint32_t i = 0; i < tracker->count; i++)
        longest = MAX_OF(longest, tracker->pending[i].remaining);
    return longest ? longest - 1 : 0;
}

static void walk_block(MFunction *function, MBlock *block, HazardTracker *tracker, bool edit)
{
    FOR_EACH_MINST(inst, block) {
        HazardFacts facts;
        hazard_facts(function->target, &inst->inst, &facts);
        unsigned missing = hazard_check(tracker, &facts).missing;
        if (leaves_function(inst))
            missing = MAX_OF(missing, missing_at_exit(tracker));
        for (unsigned done = 0; edit && done < missing; done += LONGEST_NOP) {
            MInst *nop =
                new_immediate(function, OP_s_nop, (int32_t)MIN_OF(missing - done, LONGEST_NOP) - 1);
            insert_inst(function, block, inst, nop);
            finish_inst(function, nop);
        }
        hazard_wait(tracker, missing);
        hazard_issue(tracker, &facts, 0);
    }
}

static HazardTracker entry_state(const HazardTracker *known)
{
    return known ? *known : (HazardTracker){0};
}

void insert_wait_states(MFunction *function)
{
    if (errata_of(function->target)) {
        insert_remedies(function);
        return;
    }
    Arena *arena = &function->arena;
    /* Most blocks start with nothing pending, and have no tracker. */
    HazardTracker **entries = ARENA_NEW(arena, HazardTracker *, function->blocks.count);
    bool *settled = ARENA_NEW(arena, bool, function->blocks.count);
    for (uint32_t b = 0; b < function->blocks.count;) {
        MBlock *block = function->blocks.items[b++];
        if (settled[block->index])
            continue;
        settled[block->index] = true;
        HazardTracker tracker = entry_state(entries[block->index]);
        walk_block(function, block, &tracker, false);
        for (uint32_t i = 0; i < block->succ_count && tracker.count; i++) {
            uint32_t next = block->succs[i]->index;
            if (!entries[next])
                entries[next] = ARENA_NEW(arena, HazardTracker, 1);
            if (hazard_merge(entries[next], &tracker)) {
                settled[next] = false;
                b = MIN_OF(b, next);
            }
        }
    }
    FOR_EACH_MBLOCK(block, function) {
        HazardTracker tracker = entry_state(entries[block->index]);
        walk_block(function, block, &tracker, true);
    }
}
