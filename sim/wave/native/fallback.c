/* Compiled code knows only the usual case of each row. The handlers take the lanes that are left.
 */
#include "sim/wave/native/native.h"

/* A run that meets its guards this often, and in more than one try of four, is not worth trying. */
enum { PATIENCE = 64 };

typedef struct {
    uint16_t input, slot, dwords;
} Save;

struct Fallback {
    Workspace *workspace;
    Op *entry;
    Handler *entry_handler;
    const uint32_t *tries;
    uint64_t failures;
    unsigned lanes, mask_count, masks[RUN_MASKS];
    Save *saves; /* in the order of the code */
    Op *ops;     /* with run_stop before each save, and at the end */
    unsigned save_count;
};

static Op *run_stop(Wave *wave UNUSED, Op *op)
{
    return op + 1;
}

Fallback *fallback_new(Native *native, HostOperand counter)
{
    const Run *run = &native->run;
    Arena *arena = &native->engine->arena;
    Fallback *fallback = ARENA_NEW(arena, Fallback, 1);
    *fallback = (Fallback){.workspace = native->workspace,
                           .entry = native->entry,
                           .entry_handler = native->entry->run,
                           .tries = (const uint32_t *)((char *)native->workspace + counter.offset),
                           .lanes = native_lanes(native),
                           .mask_count = run->mask_count,
                           .saves = ARENA_NEW(arena, Save, run->input_count + 1),
                           .ops = ARENA_NEW(arena, Op, run->op_count + run->input_count + 1)};
    for (unsigned i = 0; i < run->mask_count; i++)
        fallback->masks[i] = run->masks[i].at;
    Op *next = fallback->ops;
    for (unsigned before = 0; before <= run->op_count; before++) {
        for (unsigned i = 0; i < run->input_count; i++) {
            RunInput input = run->inputs[i];
            if (!input.is_saved || input.saved_before != before)
                continue;
            fallback->saves[fallback->save_count++] = (Save){(uint16_t)i, input.slot, input.dwords};
            *next++ = (Op){.run = run_stop};
        }
        *next++ = before < run->op_count ? *run->ops[before] : (Op){.run = run_stop};
    }
    return fallback;
}

static void exchange(Wave *wave, const Fallback *fallback, const Save *save)
{
    uint64_t *saved = &fallback->workspace->saved[save->input], was_saved = *saved;
    memcpy(saved, &wave->sgpr[save->slot], save->dwords * sizeof(uint32_t));
    memcpy(&wave->sgpr[save->slot], &was_saved, save->dwords * sizeof(uint32_t));
}

/* The scalar operations that went ahead are undone, and then each is redone in its turn. */
static void run_handlers(Wave *wave, const Fallback *fallback)
{
    for (unsigned i = fallback->save_count; i--;)
        exchange(wave, fallback, &fallback->saves[i]);
    Op *op = fallback->ops->run(wave, fallback->ops);
    for (unsigned i = 0; i < fallback->save_count; i++) {
        exchange(wave, fallback, &fallback->saves[i]);
        op = op->run(wave, op);
    }
}

void fall_back(Wave *wave, Fallback *fallback, unsigned mask_bytes_done)
{
    unsigned done = 8 * mask_bytes_done;
    uint64_t exec = wave_exec(wave);
    wave_set_pair(wave, SLOT_EXEC, exec & ~low_bits(done));
    run_handlers(wave, fallback);
    uint64_t masks[RUN_MASKS];
    for (unsigned i = 0; i < fallback->mask_count; i++) {
        uint64_t first_part = done ? fallback->workspace->masks[i] >> (fallback->lanes - done) : 0;
        masks[i] = wave_pair(wave, fallback->masks[i]) | (first_part & exec);
    }
    wave_set_pair(wave, SLOT_EXEC, exec);
    for (unsigned i = 0; i < fallback->mask_count; i++)
        memcpy(&wave->sgpr[fallback->masks[i]], &masks[i], fallback->lanes / 8);
    if (++fallback->failures > PATIENCE && 4 * fallback->failures > *fallback->tries)
        fallback->entry->run = fallback->entry_handler;
}
