/* The code that allocation adds: copies, those on edges above all, and spills. */
#include "frontend/lower/machine/allocator.h"
#include "frontend/lower/machine/opcodes.h"
#include "frontend/lower/machine/passes.h"

#include "core/map.h"

enum { MAX_SPECULATED_MOVES = 2 };
enum { SPARE_FOR_CYCLES, SPARE_FOR_MEMORY, SPARE_FOR_OFFSETS };

/* A register of the bank (VAL_REGISTER), the slot of a temporary, or a constant. */
typedef Val Location;

typedef struct {
    Location to, from;
} Move;

typedef struct {
    Allocator *allocator;
    unsigned first_spare;
    VEC(Move) moves;
    MBlock *block;
    MInst *before;
    bool *lends; /* by block: it has the moves of one of its two edges */
} Resolver;

bool is_rematerialised(const Allocator *a, uint32_t temp)
{
    const MInst *def = a->function->temps.items[temp].def;
    return (is_op(def, OP_v_mov_b32) || is_op(def, OP_s_mov_b32)) && is_pure(def) &&
           is_constant(def->src[0].at[0]);
}

static Location location_of(const Allocator *a, Val value, int home)
{
    if (home >= 0)
        return physical((unsigned)home);
    if (is_temp(value) && is_rematerialised(a, value.number))
        return def_of(a->function, value)->src[0].at[0];
    return value;
}

/* Not both of them are slots. */
static void insert_move(Allocator *a, MBlock *block, MInst *before, Move move)
{
    MInst *inst;
    if (is_temp(move.to) || is_temp(move.from)) {
        bool spill = is_temp(move.to);
        inst = new_pseudo(a->function, spill ? M_SPILL : M_RELOAD);
        inst->inst.imm = (int32_t)(spill ? move.to : move.from).number;
        inst->inst.src[0].code = (uint16_t)(a->first_code + (spill ? move.from : move.to).number);
    } else {
        if (!is_constant(move.from))
            move.from.number += a->first_code;
        inst =
            new_alu(a->function, a->bank == VAL_VGPR ? OP_v_mov_b32 : OP_s_mov_b32,
                    single(physical(a->first_code + move.to.number)), single(move.from), NO_PAIR);
    }
    insert_inst(a->function, block, before, inst);
}

void insert_fill(Allocator *a, MBlock *block, MInst *before, unsigned reg, Val value, int home)
{
    insert_move(a, block, before, (Move){physical(reg), location_of(a, value, home)});
}

static Location spare(Resolver *r, unsigned which)
{
    r->allocator->used = MAX_OF(r->allocator->used, r->first_spare + which + 1);
    return physical(r->first_spare + which);
}

static void perform(Resolver *r, Move move)
{
    if (is_temp(move.to) && move.from.kind != VAL_REGISTER) {
        Location between = spare(r, SPARE_FOR_MEMORY);
        insert_move(r->allocator, r->block, r->before, (Move){between, move.from});
        move.from = between;
    }
    insert_move(r->allocator, r->block, r->before, move);
}

static uint64_t location_key(Location location)
{
    return (uint64_t)location.kind << 32 | location.number;
}

/* Performs a move whose destination nothing reads any more, and those that this sets free. */
static void perform_chain(Resolver *r, Move *move, IntMap *readers, const IntMap *writers)
{
    while (move && move->to.kind != VAL_NONE &&
           !int_map_at(readers, location_key(move->to))->number) {
        perform(r, *move);
        move->to = NO_VAL;
        int_map_at(readers, location_key(move->from))->number--;
        const IntValue *writer = int_map_find(writers, location_key(move->from));
        move = writer ? writer->pointer : NULL;
    }
}

/* Performs the moves as if all at once. */
static void perform_all(Resolver *r)
{
    IntMap readers = {0}, writers = {0};
    FOR_EACH(move, &r->moves) {
        int_map_at(&readers, location_key(move->from))->number++;
        int_map_at(&writers, location_key(move->to))->pointer = move;
    }
    FOR_EACH(move, &r->moves)
        perform_chain(r, move, &readers, &writers);
    FOR_EACH(move, &r->moves) {
        if (move->to.kind == VAL_NONE)
            continue;
        /* Only cycles are left. */
        uint64_t source = location_key(move->from);
        perform(r, (Move){spare(r, SPARE_FOR_CYCLES), move->from});
        move->from = spare(r, SPARE_FOR_CYCLES);
        int_map_at(&readers, source)->number--;
        perform_chain(r, int_map_find(&writers, source)->pointer, &readers, &writers);
    }
    int_map_free(&readers);
    int_map_free(&writers);
}

static void add_move(Resolver *r, Location to, Location from)
{
    if (!same_val(to, from) && from.kind != VAL_UNDEFINED)
        VEC_PUSH(&r->moves, (Move){to, from});
}

static bool moves_spare(const Resolver *r, const MBlock *other)
{
    const Allocator *a = r->allocator;
    bool needed[MAX_VGPRS] = {0};
    size_t count = a->liveness.live_in[other->index].count;
    for (const MInst *phi = other->first; phi && phi->kind == M_PHI; phi = phi->next)
        count += phi->dst[0].at[0].kind == a->bank;
    for (size_t i = 0; i < count; i++)
        if (a->edge_homes[other->index][0][i] >= 0)
            needed[a->edge_homes[other->index][0][i]] = true;
    FOR_EACH(move, &r->moves)
        if (move->to.kind != VAL_REGISTER || needed[move->to.number] || is_temp(move->from))
            return false;
    return true;
}

/* A block that would hold nothing else is not needed if the moves can go before the branch. */
static MBlock *block_for_moves(Resolver *r, MBlock *pred, const MBlock *to)
{
    MBlock *fork = pred->preds.count == 1 ? pred->preds.items[0] : NULL;
    if (!r->moves.count || pred->first || !fork || fork->succ_count != 2 || r->lends[fork->index])
        return pred;
    bool pays = fork->branch == BRANCH_LANES || to->index <= fork->index ||
                r->moves.count <= MAX_SPECULATED_MOVES;
    r->lends[fork->index] = pays && moves_spare(r, fork->succs[fork->succs[0] == pred]);
    return r->lends[fork->index] ? fork : pred;
}

static void resolve_edge(Resolver *r, MBlock *block, uint32_t index)
{
    Allocator *a = r->allocator;
    const int16_t *wanted = a->edge_homes[block->index][0];
    const int16_t *home = a->edge_homes[block->index][index];
    r->moves.count = 0;
    FOR_EACH(temp, &a->liveness.live_in[block->index]) {
        if (*wanted >= 0)
            add_move(r, physical((unsigned)*wanted), location_of(a, (Val){a->bank, *temp}, *home));
        wanted++;
        home++;
    }
    for (const MInst *phi = block->first; phi && phi->kind == M_PHI; phi = phi->next) {
        Val result = phi->dst[0].at[0];
        if (result.kind != a->bank)
            continue;
        Location from = location_of(a, phi->src[0].at[index], *home++);
        if (a->liveness.last_live[result.number])
            add_move(r, location_of(a, result, a->temps[result.number].first_home), from);
    }
    bool at_start = block->preds.count == 1;
    r->block = at_start ? block : block_for_moves(r, block->preds.items[index], block);
    r->before = at_start ? first_after_phis(block) : NULL;
    perform_all(r);
}

typedef struct {
    uint32_t start, end, temp;
} Interval;

static int by_start(const void *left, const void *right)
{
    const Interval *x = left, *y = right;
    if (x->start != y->start)
        return x->start < y->start ? -1 : 1;
    return x->temp < y->temp ? -1 : 1;
}

static int by_end(const void *left, const void *right)
{
    const Interval *x = left, *y = right;
    return x->end != y->end ? (x->end < y->end ? -1 : 1) : by_start(left, right);
}

/* Stores the temporary where it is defined, and returns the positions over which its slot lives. */
static Interval store_spilled(Allocator *a, uint32_t temp)
{
    MInst *def = a->function->temps.items[temp].def;
    Interval interval = {def->position, MAX_OF(def->position, a->liveness.last_live[temp]), temp};
    int home = a->temps[temp].first_home;
    if (home >= 0) {
        MInst *before = def->kind == M_PHI ? first_after_phis(def->block) : def->next;
        insert_move(a, def->block, before, (Move){{a->bank, temp}, physical((unsigned)home)});
    }
    if (def->kind == M_PHI)
        FOR_EACH(pred, &def->block->preds) {
            interval.start = MIN_OF(interval.start, a->liveness.block_end[(*pred)->index]);
            interval.end = MAX_OF(interval.end, a->liveness.block_end[(*pred)->index]);
        }
    return interval;
}

/* Returns the number of slots. */
static uint32_t assign_slots(Allocator *a)
{
    VEC(Interval) starting = {0};
    for (uint32_t t = 0; t < a->function->temps.count; t++)
        if (a->temps[t].spilled && !is_rematerialised(a, t))
            VEC_PUSH_IN(a->arena, &starting, store_spilled(a, t));
    if (!starting.count)
        return 0;
    *(a->bank == VAL_VGPR ? &a->function->vgpr_spills : &a->function->sgpr_spills) =
        (unsigned)starting.count;
    Interval *ending = arena_copy(a->arena, starting.items, starting.count * sizeof(Interval));
    qsort(starting.items, starting.count, sizeof(Interval), by_start);
    qsort(ending, starting.count, sizeof(Interval), by_end);
    VEC(uint32_t) unused = {0};
    uint32_t slots = 0;
    FOR_EACH(interval, &starting) {
        for (; ending->end < interval->start; ending++)
            VEC_PUSH_IN(a->arena, &unused, a->temps[ending->temp].slot);
        a->temps[interval->temp].slot = unused.count ? VEC_POP(&unused) : slots++;
    }
    return slots;
}

void insert_frame_access(MFunction *function, MBlock *block, MInst *before, bool store,
                         unsigned vgpr, uint32_t offset, unsigned spare)
{
    const Target *target = function->target;
    Format format = has_scratch_descriptor(target) ? FORMAT_MUBUF : FORMAT_SCRATCH;
    MInst *access =
        new_inst(function, store ? store_op(target, format, 4) : load_op(target, format, 4, false));
    *(store ? &access->src[SRC_DATA] : &access->dst[0]) = vals_of(function, single(physical(vgpr)));
    bool is_far = offset > MAX_BUFFER_OFFSET;
    if (is_far)
        insert_inst(function, block, before,
                    new_alu(function, OP_v_mov_b32, single(physical(spare)),
                            single(constant(offset)), NO_PAIR));
    aim_at_scratch(function, access,
                   function->role == ROLE_CALLEE ? physical(REG_STACK_POINTER) : NO_VAL,
                   is_far ? physical(spare) : NO_VAL);
    access->inst.offset = is_far ? 0 : offset;
    insert_inst(function, block, before, access);
}

/* A VGPR's slot is in the frame; an SGPR's is a lane of a whole-wave register. */
static void expand_spill(Resolver *r, MInst *inst)
{
    MFunction *function = r->allocator->function;
    uint32_t slot = r->allocator->temps[inst->inst.imm].slot;
    unsigned code = inst->inst.src[0].code;
    bool store = inst->kind == M_SPILL;
    if (code_is_vgpr(code)) {
        uint32_t offset = function->frame_bytes + slot * 4;
        unsigned index = offset > MAX_BUFFER_OFFSET ? spare(r, SPARE_FOR_OFFSETS).number : 0;
        insert_frame_access(function, inst->block, inst, store, code, offset, REG_VGPR + index);
    } else {
        unsigned lanes = target_wave_lanes(function->target);
        Pair holder = single((Val){VAL_WHOLE_WAVE, function->whole_wave_count + slot / lanes});
        Pair sgpr = single(physical(code)), lane = single(constant(slot % lanes));
        insert_inst(function, inst->block, inst,
                    store ? new_alu(function, OP_v_writelane_b32, holder, sgpr, lane)
                          : new_alu(function, OP_v_readlane_b32, sgpr, holder, lane));
    }
    remove_inst(inst);
}

void resolve_moves(Allocator *a)
{
    MFunction *function = a->function;
    Resolver r = {.allocator = a,
                  .first_spare = a->used,
                  .lends = ARENA_NEW(a->arena, bool, function->blocks.count)};
    uint32_t slots = assign_slots(a);
    FOR_EACH_MBLOCK(block, function)
        for (uint32_t i = 0; i < block->preds.count; i++)
            resolve_edge(&r, block, i);
    VEC_FREE(&r.moves);
    function->frame_bytes = (uint32_t)align_up(function->frame_bytes, 4);
    FOR_EACH_MBLOCK(block, function)
        FOR_EACH_MINST(inst, block) {
            if (inst->kind == M_SPILL || inst->kind == M_RELOAD)
                expand_spill(&r, inst);
            else if (inst->kind == M_PHI && inst->dst[0].at[0].kind == a->bank)
                remove_inst(inst);
        }
    if (a->bank == VAL_VGPR)
        function->frame_bytes += slots * 4;
    else
        function->whole_wave_count +=
            (unsigned)divide_up(slots, target_wave_lanes(function->target));
}
