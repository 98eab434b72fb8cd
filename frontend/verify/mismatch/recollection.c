#include "frontend/verify/mismatch/recollection.h"

#include <string.h>

enum { MOST_MEMOS = 1 << 16, MOST_SEEDS = 1 << 12, MOST_STEPS = 1 << 17, WORD_BYTES = 8 };
#define NO_ITEM (OWN_ITEM - 1)

typedef enum {
    MEMO_SLOT,  /* a cell, by its slot's name */
    MEMO_LOAD,  /* a cell, by the name of its load */
    MEMO_VALUE, /* a scalar of an instruction's first result, numbered by the cell's `offset` */
} MemoKind;

/* Names are kept as hashes. */
typedef struct {
    MemoKind kind;
    uint64_t name;
    InputCell cell;
} Memo;

typedef struct {
    uint64_t name;
    Extent extent;
    Pointer pointer;
} SlotMemo;

struct Recollection {
    Trial shape; /* without its arrays */
    VEC(SlotMemo) slots;
    VEC(Memo) memos;
};

static uint64_t hash_name(const char *name)
{
    return hash_bytes(name, strlen(name));
}

/* 0 if it has none. A load of a narrow value goes by the name of that value. */
static uint64_t name_of(const InputPlan *plan, const IrInst *inst)
{
    if (!inst || inst->parent->parent != plan->harness->callee)
        return 0;
    if (!inst->name && inst->op == IR_LOAD && inst->next->op == IR_TRUNC)
        inst = inst->next;
    return inst->name ? hash_name(inst->name) : 0;
}

static void note_value(Arena *arena, Recollection *r, const Interp *run, const IrInst *inst,
                       uint64_t name, uint64_t lanes)
{
    uint64_t bits;
    FOR_EACH_BIT(lane, lanes)
        for (uint32_t i = 0; interp_read_scalar(run, 0, 0, inst, i, (unsigned)lane, &bits); i++)
            VEC_PUSH_IN(arena, &r->memos,
                        (Memo){MEMO_VALUE, name, {.offset = i, .bits = bits, .item = lane}});
}

/* Steps through the trial, which is one wave. `noted` has the names that need no value. */
static void note_values(Arena *arena, Recollection *r, InputPlan *plan, const Trial *trial,
                        IntMap *noted)
{
    TrialSetup setup;
    Diag ignored = {0};
    Interp *run = trial_setup_build(plan, trial, NULL, &setup, &ignored)
                      ? interp_start(plan->program, &setup.launch, &setup.memory,
                                     &(InterpOptions){.track = true})
                      : NULL;
    for (unsigned step = 0; run && step < MOST_STEPS && r->memos.count < MOST_MEMOS; step++) {
        InterpWave before = interp_wave(run, 0);
        const IrInst *inst = interp_frame_inst(run, 0, 0);
        if (inst && inst->op == IR_RET)
            inst = before.depth > 1 ? interp_frame_inst(run, 0, 1) : NULL;
        if (!interp_step(run))
            break;
        uint64_t name = name_of(plan, inst);
        if (name && interp_frame_function(run, 0, 0) == inst->parent->parent &&
            !int_map_at(noted, name)->number++)
            note_value(arena, r, run, inst, name, before.active);
    }
    if (run)
        interp_free(run);
    trial_setup_free(&setup);
    diag_free(&ignored);
}

const Recollection *recollect(Arena *arena, InputPlan *plan, const Trial *trial, bool with_values)
{
    Recollection *r = ARENA_NEW(arena, Recollection, 1);
    r->shape = *trial;
    r->shape.extents = NULL;
    r->shape.pointers = NULL;
    r->shape.cells = (InputCells){0};
    for (size_t i = 0; i < plan->slots.count; i++)
        VEC_PUSH_IN(arena, &r->slots,
                    (SlotMemo){hash_name(plan->slots.items[i].name), trial->extents[i],
                               trial->pointers[i]});
    IntMap noted = {0};
    for (size_t i = 0; i < MIN_OF(trial->cells.count, MOST_SEEDS); i++) {
        InputCell cell = trial->cells.items[i];
        uint64_t load = name_of(plan, cell.load);
        cell.load = NULL;
        VEC_PUSH_IN(arena, &r->memos, (Memo){MEMO_SLOT, r->slots.items[cell.slot].name, cell});
        if (load) {
            VEC_PUSH_IN(arena, &r->memos, (Memo){MEMO_LOAD, load, cell});
            int_map_at(&noted, load)->number = 1;
        }
    }
    if (with_values && trial_items(trial) <= plan->wave_lanes &&
        trial_items(trial) == trial->group[0])
        note_values(arena, r, plan, trial, &noted);
    int_map_free(&noted);
    return r;
}

const Recollection *recollection_copy(Arena *arena, const Recollection *recollection)
{
    Recollection *copy = ARENA_NEW(arena, Recollection, 1);
    copy->shape = recollection->shape;
    FOR_EACH(slot, &recollection->slots)
        VEC_PUSH_IN(arena, &copy->slots, *slot);
    FOR_EACH(memo, &recollection->memos)
        VEC_PUSH_IN(arena, &copy->memos, *memo);
    return copy;
}

/* What the names mean in the function at hand. */
typedef struct {
    const InputPlan *plan;
    IntMap slots, loads;
} Names;

static Trial restore_trial(const Recollection *r, InputPlan *plan, const Names *names)
{
    Trial fresh = trial_choose(plan, 1), trial = r->shape;
    trial.extents = fresh.extents;
    trial.pointers = fresh.pointers;
    trial.stride = fresh.stride;
    trial.address_count = 0;
    trial.tame = false;
    FOR_EACH(slot, &r->slots) {
        const IntValue *index = int_map_find(&names->slots, slot->name);
        const IntValue *owner =
            int_map_find(&names->slots, r->slots.items[slot->pointer.owner].name);
        if (!index || !owner || plan->slots.items[index->number].param.kind == PARAM_VALUE)
            continue;
        trial.extents[index->number] = slot->extent;
        trial.pointers[index->number] = slot->pointer;
        trial.pointers[index->number].owner = (uint32_t)owner->number;
    }
    return trial;
}

static uint32_t piece_bytes(const IrType *type)
{
    return (uint32_t)MIN_OF(ir_scalar(type)->store_size, WORD_BYTES);
}

/* The generator takes a seed for its load and work-item, or else for its slot and offset. False if
 * the memo has no use. */
static bool make_seed(const Names *names, const Memo *memo, InputCell *seed)
{
    const IntValue *load = int_map_find(&names->loads, memo->name);
    const IntValue *index = int_map_find(&names->slots, memo->name);
    *seed = memo->cell;
    if (load && memo->kind != MEMO_SLOT) {
        seed->load = load->pointer;
        seed->slot = UINT32_MAX;
        seed->size = memo->kind == MEMO_LOAD ? seed->size : piece_bytes(seed->load->type);
        return true;
    }
    if (!index)
        return false;
    seed->slot = (uint32_t)index->number;
    seed->item = NO_ITEM;
    if (memo->kind == MEMO_SLOT)
        return true;
    const Slot *slot = &names->plan->slots.items[index->number];
    if (!slot->type)
        return false;
    seed->size = piece_bytes(slot->type);
    seed->offset = memo->kind == MEMO_VALUE ? seed->offset * seed->size : 0;
    if (slot->binding.kind == BINDING_LANE_VALUES)
        seed->offset += (int64_t)(memo->cell.item * slot->binding.type->size);
    return true;
}

bool recollection_run(const Recollection *recollection, InputPlan *plan, Witness *witness)
{
    Names names = {.plan = plan};
    for (size_t i = 0; i < plan->slots.count; i++)
        int_map_at(&names.slots, hash_name(plan->slots.items[i].name))->number = i;
    FOR_EACH_BLOCK(block, plan->harness->callee)
        FOR_EACH_INST(inst, block)
            if (inst->op == IR_LOAD)
                int_map_at(&names.loads, name_of(plan, inst))->pointer = inst;
    InputCells seeds = {0};
    InputCell seed;
    FOR_EACH(memo, &recollection->memos)
        if (seeds.count < 2 * MOST_SEEDS && make_seed(&names, memo, &seed))
            VEC_PUSH(&seeds, seed);
    witness->trial = restore_trial(recollection, plan, &names);
    bool defined = reference_run(plan, &witness->trial, &(SeedInputs){&seeds, OWN_ITEM}, false,
                                 &witness->reference);
    VEC_FREE(&seeds);
    int_map_free(&names.slots);
    int_map_free(&names.loads);
    return defined;
}
