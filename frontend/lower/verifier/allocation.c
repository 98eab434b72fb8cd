/*
 * That every source finds its value in the registers that it was given. Each read makes a demand,
 * which is followed backwards through copies, spills and phis until a definition meets it. If
 * anything else writes the place first, two live values overlap. The allocator's own records and
 * its liveness are not consulted.
 */
#include "frontend/lower/verifier/rules.h"

#include "core/map.h"

/* A place is a register's code, or from here on a spill slot. */
enum { FIRST_SLOT = REG_CODE_COUNT };

typedef struct Demand {
    struct Demand *next;
    uint32_t place;
    Val value;
    const MInst *reader;
} Demand;

typedef struct {
    Demand *pending; /* at its end, and not yet followed */
    IntMap seen;     /* all that have been pending */
} BlockDemands;

typedef struct {
    Verifier *verifier;
    ValKind bank;
    BlockDemands *blocks;
    /* Within the block that is being walked: */
    Demand **open; /* by place */
    VEC(uint32_t) touched;
    uint32_t places;
} AllocationCheck;

/* A move between places, or of a constant to one. */
typedef struct {
    uint32_t to;
    Val from; /* a constant, or a VAL_REGISTER that numbers a place */
} Transfer;

/* A temporary that only holds a constant may be made again instead of being kept. */
static Val canonical(const AllocationCheck *c, Val value)
{
    const MInst *def = def_of(c->verifier->function, value);
    bool copies = (is_plain_copy(def) && is_pure(def)) ||
                  (def && def->kind == M_PHI && def->src[0].count == 1);
    return copies && is_constant(def->src[0].at[0]) ? def->src[0].at[0] : value;
}

static void open_demand(AllocationCheck *c, Demand *demand, uint32_t place)
{
    for (const Demand *other = c->open[place]; other; other = other->next)
        if (same_val(other->value, demand->value))
            return;
    if (!c->open[place])
        VEC_PUSH_IN(&c->verifier->arena, &c->touched, place);
    demand->place = place;
    demand->next = c->open[place];
    c->open[place] = demand;
}

static Demand *take_demands(AllocationCheck *c, uint32_t place)
{
    Demand *demands = c->open[place];
    c->open[place] = NULL;
    return demands;
}

static bool unmet(AllocationCheck *c, const Demand *demand, const char *cause)
{
    Verifier *v = c->verifier;
    const char *place =
        demand->place < FIRST_SLOT ? val_name(v, physical(demand->place)) : "its spill slot";
    return inst_fault(v, demand->reader, "%s is needed from %s, which %s",
                      val_name(v, demand->value), place, cause);
}

/* `value` is NO_VAL where it is nothing that can be demanded. */
static bool note_write(AllocationCheck *c, uint32_t place, Val value)
{
    for (const Demand *demand = take_demands(c, place); demand; demand = demand->next)
        if (!same_val(demand->value, value))
            return unmet(c, demand,
                         value.kind == VAL_NONE
                             ? "is overwritten"
                             : arena_printf(&c->verifier->arena, "is overwritten by %s",
                                            val_name(c->verifier, value)));
    return true;
}

static bool is_physical(Vals parts)
{
    return parts.count == 1 && parts.at[0].kind == VAL_REGISTER;
}

static uint32_t frame_slot(const MInst *access)
{
    /* A far offset is put in a register just before. */
    uint32_t offset = access->src[SRC_ADDRESS].count ? access->previous->src[0].at[0].number
                                                     : (uint32_t)access->inst.offset;
    return FIRST_SLOT + offset / 4;
}

static uint32_t lane_slot(Vals holder, Vals lane)
{
    return FIRST_SLOT + holder.at[0].number * WAVE_LANES + lane.at[0].number;
}

/* What allocation adds is known by naming registers of the bank instead of temporaries. */
static bool as_transfer(const AllocationCheck *c, const MInst *inst, Transfer *transfer)
{
    const Vals *dst = inst->dst, *src = inst->src;
    bool vector = c->bank == VAL_VGPR;
    if (is_plain_copy(inst) && is_physical(*dst) && (is_physical(*src) || is_constant(src->at[0])))
        *transfer = (Transfer){dst->at[0].number, src->at[0]};
    else if (vector && has_trait(inst, STORES) && is_physical(src[SRC_DATA]))
        *transfer = (Transfer){frame_slot(inst), src[SRC_DATA].at[0]};
    else if (vector && has_trait(inst, LOADS) && is_physical(*dst))
        *transfer = (Transfer){dst->at[0].number, physical(frame_slot(inst))};
    else if (!vector && is_op(inst, OP_v_writelane_b32) && is_physical(*src))
        *transfer = (Transfer){lane_slot(*dst, src[1]), src->at[0]};
    else if (!vector && is_op(inst, OP_v_readlane_b32) && is_physical(*dst))
        *transfer = (Transfer){dst->at[0].number, physical(lane_slot(*src, src[1]))};
    else
        return false;
    return true;
}

static bool follow_transfer(AllocationCheck *c, const MInst *inst, Transfer transfer)
{
    if (transfer.to >= c->places ||
        (!is_constant(transfer.from) && transfer.from.number >= c->places))
        return inst_fault(c->verifier, inst, "a spill slot lies outside those set aside");
    if (is_constant(transfer.from))
        return note_write(c, transfer.to, transfer.from);
    for (Demand *demand = take_demands(c, transfer.to), *next; demand; demand = next) {
        next = demand->next;
        open_demand(c, demand, transfer.from.number);
    }
    return true;
}

static uint32_t result_place(const MInst *inst, unsigned result, uint32_t part)
{
    return inst->fixed_dst[result] ? inst->fixed_dst[result][part]
                                   : inst->inst.dst[result].code + part;
}

static bool follow_writes(AllocationCheck *c, const MInst *inst)
{
    for (unsigned i = 0; i < MAX_DSTS; i++)
        for (uint32_t k = 0; k < inst->dst[i].count; k++) {
            Val part = inst->dst[i].at[k];
            if (part.kind == c->bank &&
                !note_write(c, result_place(inst, i, k), canonical(c, part)))
                return false;
            if (part.kind == VAL_REGISTER && !note_write(c, part.number, NO_VAL))
                return false;
        }
    if (inst->kind != M_CALL)
        return true;
    const MFunction *function = c->verifier->function;
    bool vector = c->bank == VAL_VGPR;
    unsigned clobbered = vector ? MIN_OF(function->clobbered_vgprs, MAX_VGPRS)
                                : MIN_OF(function->clobbered_sgprs, REG_SCALAR_COUNT);
    for (unsigned i = 0; i < clobbered; i++) {
        const Demand *demand = c->open[(vector ? REG_VGPR : 0) + i];
        if (demand)
            return unmet(c, demand, "a call may change");
    }
    return true;
}

static void open_reads(AllocationCheck *c, const MInst *inst)
{
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        const uint16_t *fixed = prescribed_source(inst, i);
        for (uint32_t k = 0; k < inst->src[i].count; k++) {
            Val part = inst->src[i].at[k];
            if (fixed ? code_is_vgpr(fixed[k]) != (c->bank == VAL_VGPR) : part.kind != c->bank)
                continue;
            Demand *demand = ARENA_NEW(&c->verifier->arena, Demand, 1);
            *demand = (Demand){.value = canonical(c, part), .reader = inst};
            open_demand(c, demand, fixed ? fixed[k] : inst->inst.src[i].code + k);
        }
    }
}

/* The bank's phis have left their blocks, but are still their temporaries' definitions. */
static void pass_to_predecessors(AllocationCheck *c, const MBlock *block, const Demand *demand)
{
    const MInst *def = def_of(c->verifier->function, demand->value);
    bool is_phi = def && def->kind == M_PHI && def->block == block;
    for (size_t i = 0; i < block->preds.count; i++) {
        BlockDemands *pred = &c->blocks[block->preds.items[i]->index];
        Val value = is_phi ? canonical(c, def->src[0].at[i]) : demand->value;
        uint64_t key = ((uint64_t)demand->place << 8 | value.kind) << 32 | value.number;
        if (value.kind == VAL_UNDEFINED || int_map_at(&pred->seen, key)->number++)
            continue;
        Demand *passed = ARENA_NEW(&c->verifier->arena, Demand, 1);
        *passed = (Demand){pred->pending, demand->place, value, demand->reader};
        pred->pending = passed;
    }
}

static bool walk_block(AllocationCheck *c, const MBlock *block, bool with_reads)
{
    Demand **pending = &c->blocks[block->index].pending;
    while (*pending) {
        Demand *demand = *pending;
        *pending = demand->next;
        open_demand(c, demand, demand->place);
    }
    for (const MInst *inst = block->last; inst && inst->kind != M_PHI; inst = inst->previous) {
        Transfer transfer;
        if (as_transfer(c, inst, &transfer) ? !follow_transfer(c, inst, transfer)
                                            : !follow_writes(c, inst))
            return false;
        if (with_reads)
            open_reads(c, inst);
    }
    while (c->touched.count)
        for (const Demand *d = take_demands(c, VEC_POP(&c->touched)); d; d = d->next) {
            if (!block->index)
                return unmet(c, d, "nothing has written");
            pass_to_predecessors(c, block, d);
        }
    return true;
}

static bool follow_demands(AllocationCheck *c)
{
    const MFunction *function = c->verifier->function;
    for (bool first = true, walked = true; walked; first = false) {
        walked = false;
        for (size_t b = function->blocks.count; b--;) {
            if (!first && !c->blocks[b].pending)
                continue;
            if (!walk_block(c, function->blocks.items[b], first))
                return false;
            walked = true;
        }
    }
    return true;
}

bool verify_allocation(Verifier *v, ValKind bank)
{
    const MFunction *function = v->function;
    uint32_t slots =
        bank == VAL_VGPR ? function->frame_bytes / 4 : function->whole_wave_count * WAVE_LANES;
    AllocationCheck c = {.verifier = v,
                         .bank = bank,
                         .blocks = ARENA_NEW(&v->arena, BlockDemands, function->blocks.count),
                         .open = ARENA_NEW(&v->arena, Demand *, FIRST_SLOT + slots),
                         .places = FIRST_SLOT + slots};
    bool met = follow_demands(&c);
    for (size_t b = 0; b < function->blocks.count; b++)
        int_map_free(&c.blocks[b].seen);
    return met;
}
