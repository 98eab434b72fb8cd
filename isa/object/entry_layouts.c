/*
 * LLVM enables the inputs that a kernel uses or, where it has not optimised, all of them. So every
 * combination is tried, and pays for each input that the code ignores or uses in an unusual way.
 */
#include "isa/object/entry_layouts.h"

enum {
    COST_JUNK = 1,        /* a register that is not set is copied, or read on some paths */
    COST_ALL_ENABLED = 2, /* however many of them are ignored */
    COST_AS_NUMBER = 12,  /* a pointer or the dispatch id is computed with */
    COST_OTHER_CHIP = 8,
    COST_NO_ARGUMENTS = 20,
    COST_UNEXPLAINED = 100,
    COST_STILL_LIKELY = 6, /* beyond the best */
    IMPOSSIBLE = 1 << 20,

    PADDED_SGPRS = 16,
    PACKET_BYTES = 64,
    QUEUE_APERTURES = 0x40,
    ALL_POINTERS = USER_SGPR_DISPATCH_POINTER | USER_SGPR_QUEUE_POINTER |
                   USER_SGPR_KERNARG_POINTER | USER_SGPR_DISPATCH_ID,
    ALL_GROUP_IDS = SYSTEM_SGPR_GROUP_ID_X | SYSTEM_SGPR_GROUP_ID_Y | SYSTEM_SGPR_GROUP_ID_Z,
};

typedef struct {
    const Target *target;
    const EntryReads *reads;
    EntryLayout layout;
    unsigned next;    /* SGPR */
    unsigned ignored; /* the cost of the inputs that nothing reads */
    uint32_t set;
} Trial;

/* Returns how the code uses them. */
static unsigned take_sgprs(Trial *trial, unsigned count, unsigned cost_if_ignored)
{
    unsigned uses = 0;
    for (; count-- && trial->next < ENTRY_SGPRS; trial->next++) {
        uses |= trial->reads->sgprs[trial->next];
        trial->set |= 1u << trial->next;
    }
    trial->ignored += uses ? 0 : cost_if_ignored;
    return uses;
}

static bool loads_only_within(const EntryReads *reads, unsigned base, uint32_t start, uint32_t end)
{
    FOR_EACH(load, &reads->loads)
        if (load->base == base && load->uses & USE_VALUE &&
            (load->offset < start || load->offset >= end))
            return false;
    return true;
}

static void take_user_sgprs(Trial *trial)
{
    static const struct {
        UserSgpr kind;
        unsigned count, cost_if_ignored;
    } inputs[] = {{USER_SGPR_SCRATCH_DESCRIPTOR, 4, 0}, {USER_SGPR_DISPATCH_POINTER, 2, 4},
                  {USER_SGPR_QUEUE_POINTER, 2, 5},      {USER_SGPR_KERNARG_POINTER, 2, 0},
                  {USER_SGPR_DISPATCH_ID, 2, 5},        {USER_SGPR_FLAT_SCRATCH_INIT, 2, 3}};
    EntryLayout *layout = &trial->layout;
    unsigned flat_scratch = NO_ENTRY_SGPR;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        UserSgpr kind = inputs[i].kind;
        if (!(layout->user_sgprs & kind))
            continue;
        uint8_t first = (uint8_t)trial->next;
        unsigned uses = take_sgprs(trial, inputs[i].count, inputs[i].cost_if_ignored);
        if (uses & USE_SURELY && !(uses & USE_ADDRESS))
            layout->firm_cost += COST_AS_NUMBER;
        layout->packet = kind == USER_SGPR_DISPATCH_POINTER ? first : layout->packet;
        layout->queue = kind == USER_SGPR_QUEUE_POINTER ? first : layout->queue;
        layout->arguments = kind == USER_SGPR_KERNARG_POINTER ? first : layout->arguments;
        flat_scratch = kind == USER_SGPR_FLAT_SCRATCH_INIT ? first : flat_scratch;
    }
    const EntryReads *reads = trial->reads;
    if (layout->arguments == NO_ENTRY_SGPR || !(reads->sgprs[layout->arguments] & USE_ADDRESS))
        layout->firm_cost += COST_NO_ARGUMENTS + (layout->arguments != NO_ENTRY_SGPR);
    if ((reads->flat_scratch_sgpr != NO_ENTRY_SGPR && reads->flat_scratch_sgpr != flat_scratch) ||
        (reads->has_scratch_descriptor && !(layout->user_sgprs & USER_SGPR_SCRATCH_DESCRIPTOR)) ||
        !loads_only_within(reads, layout->packet, 0, PACKET_BYTES) ||
        !loads_only_within(reads, layout->queue, QUEUE_APERTURES, UINT32_MAX))
        layout->firm_cost += IMPOSSIBLE;
}

static void take_system_sgprs(Trial *trial)
{
    static const unsigned cost_if_ignored[] = {1, 2, 2};
    EntryLayout *layout = &trial->layout;
    layout->user_sgpr_count = (uint8_t)trial->next;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_in_sgpr = layout->system_sgprs >> axis & 1 &&
                          !target_has(trial->target, FEATURE_GROUP_IDS_IN_TTMPS);
        layout->group_ids[axis] =
            is_in_sgpr && trial->next < ENTRY_SGPRS ? (uint8_t)trial->next : NO_ENTRY_SGPR;
        if (is_in_sgpr)
            take_sgprs(trial, 1, cost_if_ignored[axis]);
    }
    if (trial->reads->scratch_offset_sgpr == NO_ENTRY_SGPR)
        return;
    layout->system_sgprs |= SYSTEM_SGPR_SCRATCH_OFFSET;
    layout->firm_cost += trial->reads->scratch_offset_sgpr == trial->next ? 0 : IMPOSSIBLE;
    take_sgprs(trial, 1, 0);
}

static void weigh_reads(Trial *trial)
{
    EntryLayout *layout = &trial->layout;
    bool has_all = (layout->user_sgprs & ALL_POINTERS) == ALL_POINTERS &&
                   (layout->system_sgprs & ALL_GROUP_IDS) == ALL_GROUP_IDS;
    layout->firm_cost += has_all ? MIN_OF(trial->ignored, COST_ALL_ENABLED) : trial->ignored;
    for (unsigned sgpr = 0; sgpr < ENTRY_SGPRS; sgpr++) {
        unsigned uses = trial->reads->sgprs[sgpr];
        if (uses & USE_ADDRESS && sgpr != layout->packet && sgpr != layout->queue &&
            sgpr != layout->arguments)
            layout->firm_cost += IMPOSSIBLE;
        if (!uses || trial->set >> sgpr & 1)
            continue;
        layout->unexplained |= (uint32_t)((uses & USE_SURELY) != 0) << sgpr;
        layout->firm_cost += uses & USE_SURELY ? COST_UNEXPLAINED : 0;
        layout->cost += uses & USE_SURELY ? 0 : COST_JUNK;
    }
    layout->cost += layout->firm_cost;
}

typedef enum { GAP_NONE, GAP_PADDING, GAP_PRELOAD, GAP_COUNT } Gap; /* before the system SGPRs */

static EntryLayout try_layout(const Target *target, const EntryReads *reads, uint32_t user_sgprs,
                              uint32_t system_sgprs, Gap gap)
{
    Trial trial = {.target = target,
                   .reads = reads,
                   .layout = {.user_sgprs = user_sgprs,
                              .system_sgprs = system_sgprs,
                              .packet = NO_ENTRY_SGPR,
                              .queue = NO_ENTRY_SGPR,
                              .arguments = NO_ENTRY_SGPR}};
    take_user_sgprs(&trial);
    bool pads = target_has(target, FEATURE_USER_SGPR_INIT16_BUG) && target_wave_lanes(target) == 32;
    unsigned end = gap == GAP_PADDING   ? PADDED_SGPRS - (unsigned)__builtin_popcount(system_sgprs)
                   : gap == GAP_PRELOAD ? reads->preloaded_end
                                        : trial.next;
    if (gap != GAP_NONE && end <= trial.next)
        trial.layout.firm_cost += IMPOSSIBLE;
    else if (gap == GAP_PADDING && !pads)
        trial.layout.firm_cost += target_has(target, FEATURE_VOPD) ? COST_OTHER_CHIP : IMPOSSIBLE;
    else if (gap == GAP_NONE && (pads || reads->preloaded_end > trial.next))
        trial.layout.firm_cost +=
            1; /* the chip may be a relative, and the prologue a coincidence */
    trial.next = end;
    take_system_sgprs(&trial);
    weigh_reads(&trial);
    return trial.layout;
}

static int compare_costs(const void *left, const void *right)
{
    const EntryLayout *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    /* Any order would do, as long as it is always the same. */
    if (a->system_sgprs != b->system_sgprs)
        return a->system_sgprs < b->system_sgprs ? -1 : 1;
    if (a->user_sgprs != b->user_sgprs)
        return a->user_sgprs < b->user_sgprs ? -1 : 1;
    return a->user_sgpr_count - b->user_sgpr_count;
}

static bool has_same_pointers(const EntryReads *reads, const EntryLayout *a, const EntryLayout *b)
{
    for (unsigned sgpr = 0; sgpr < ENTRY_SGPRS; sgpr++)
        if (reads->sgprs[sgpr] & USE_ADDRESS && ((sgpr == a->packet) != (sgpr == b->packet) ||
                                                 (sgpr == a->arguments) != (sgpr == b->arguments)))
            return false;
    return true;
}

EntryLayouts entry_layouts_find(Arena *arena, const Target *target, const EntryReads *reads)
{
    uint32_t absent = target_has(target, FEATURE_ARCHITECTED_SCRATCH)
                          ? USER_SGPR_SCRATCH_DESCRIPTOR | USER_SGPR_FLAT_SCRATCH_INIT
                          : 0;
    EntryLayouts all = {0}, likely = {0};
    for (uint32_t user = 0; user < USER_SGPR_SCRATCH_SIZE; user++) {
        for (uint32_t ids = SYSTEM_SGPR_GROUP_ID_X; ids <= ALL_GROUP_IDS && !(user & absent);
             ids += 2) {
            for (Gap gap = GAP_NONE; gap < GAP_COUNT; gap++) {
                EntryLayout layout = try_layout(target, reads, user, ids, gap);
                if (layout.cost < IMPOSSIBLE)
                    VEC_PUSH(&all, layout);
            }
        }
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_costs);
    FOR_EACH(layout, &all)
        if (layout->cost <= all.items[0].cost + COST_STILL_LIKELY &&
            has_same_pointers(reads, all.items, layout))
            VEC_PUSH_IN(arena, &likely, *layout);
    VEC_FREE(&all);
    return likely;
}
