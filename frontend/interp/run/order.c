/* A release lists the accesses that precede it. An acquire adds those to what its workgroup knows,
 * for the work-items that come after the acquire. */
#include "frontend/interp/run/order.h"

enum { MAX_PRECEDENTS = 1 << 12 }; /* beyond this, accesses are left unordered */
enum { ORDERS_GLOBAL = 1, ORDERS_LDS = 2, ORDERS_ALL = 3 };

/* All the accesses of `until.lanes` before `until.time`; with SEVERAL, in every wave. */
typedef struct {
    Visit until;
    unsigned spaces;
} Precedent;

struct Release {
    Visit at;
    Scope scope;
    unsigned spaces;
    bool one_space; /* it orders only the address space of the atomic */
    const Precedent *precedents;
    size_t count;
};

typedef struct {
    Precedent precedent;
    Visit observer;
} Acquired;

/* A relaxed load, which acquires if a fence follows it. */
typedef struct {
    Release release;
    Visit load;
    unsigned space;
} Pending;

typedef struct {
    VEC(Acquired) acquired;
    VEC(Pending) pending;
    const Release *fences[MOST_IR_WAVES]; /* each wave's last that releases */
} Knowledge;

Scope scope_of(const InterpOp *op)
{
    const IrInst *inst = op->inst;
    if (op->run != run_atomic && (!inst || inst->ordering == IR_NOT_ATOMIC))
        return SCOPE_NOT_ATOMIC;
    const char *name = inst && inst->scope ? inst->scope : "";
    return starts_with(name, "singlethread") ? SCOPE_ITEM
           : starts_with(name, "wavefront")  ? SCOPE_WAVE
           : starts_with(name, "workgroup")  ? SCOPE_GROUP
                                             : SCOPE_AGENT;
}

static bool orders_one_space(const InterpOp *op)
{
    return op->inst->scope && strstr(op->inst->scope, "one-as");
}

static bool has_ordering(const InterpOp *op, IrOrdering ordering)
{
    return op->inst->ordering == ordering || op->inst->ordering >= IR_ACQ_REL;
}

static unsigned space_of(const Touch *touch)
{
    return touch->object->base >> 32 == ADDRESS_LDS_APERTURE >> 32 ? ORDERS_LDS : ORDERS_GLOBAL;
}

static unsigned space_of_tag(const IrMetadata *tag)
{
    if (!tag || tag->count != 2 || !tag->items[1] || tag->items[1]->kind != IR_MD_STRING)
        return 0;
    const char *name = tag->items[1]->text;
    return string_equal(name, "global") ? ORDERS_GLOBAL : string_equal(name, "local") * ORDERS_LDS;
}

/* !mmra may confine a fence to the address spaces that it names, in one tag or a list of them. */
static unsigned spaces_of(const InterpOp *op)
{
    const IrMetadata *tags = ir_attachment(op->inst->attachments, "mmra");
    if (!tags)
        return ORDERS_ALL;
    unsigned spaces = space_of_tag(tags);
    for (size_t i = 0; i < tags->count; i++)
        spaces |= space_of_tag(tags->items[i]);
    return spaces;
}

static Knowledge *knowledge_of(const IrWave *wave)
{
    IntValue *entry = int_map_at(&wave->worker->handovers->knowledge, wave->worker->group_number);
    if (!entry->pointer)
        entry->pointer = ARENA_NEW(&pool_of(wave)->arena, Knowledge, 1);
    return entry->pointer;
}

static bool follows_locally(const IrWave *wave, uint64_t lanes, const Visit *earlier)
{
    return is_settled(wave, earlier) || (same_wave(wave, earlier) && !(lanes & ~earlier->lanes));
}

static bool covers(const Visit *until, const Visit *visit)
{
    return until->group == visit->group && visit->time < until->time &&
           (until->wave == SEVERAL || until->wave == visit->wave) &&
           !(visit->lanes & ~until->lanes);
}

static bool is_known(const IrWave *wave, uint64_t lanes, const Visit *earlier, unsigned spaces)
{
    FOR_EACH(entry, &knowledge_of(wave)->acquired)
        if (covers(&entry->precedent.until, earlier) && !(spaces & ~entry->precedent.spaces) &&
            follows_locally(wave, lanes, &entry->observer))
            return true;
    return false;
}

bool order_is_acquired(const IrWave *wave, const Touch *touch, const Visit *earlier)
{
    return is_known(wave, touch->lanes, earlier, space_of(touch));
}

bool order_precedes(const IrWave *wave, const Touch *touch, const Visit *earlier)
{
    return follows_locally(wave, touch->lanes, earlier) || order_is_acquired(wave, touch, earlier);
}

static const Release *make_release(IrWave *wave, const InterpOp *op, uint64_t lanes)
{
    InterpWorker *worker = wave->worker;
    Arena *arena = &worker->pool.arena;
    Visit at = visit_now(wave, lanes);
    const Visit own[] = {{UINT64_MAX, worker->barrier_at, at.group, SEVERAL},
                         {UINT64_MAX, wave->synced_at, at.group, at.wave},
                         {lanes, ++worker->clock, at.group, at.wave}};
    VEC(Precedent) list = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (own[i].time)
            VEC_PUSH_IN(arena, &list, (Precedent){own[i], ORDERS_ALL});
    FOR_EACH(entry, &knowledge_of(wave)->acquired)
        if (follows_locally(wave, lanes, &entry->observer))
            VEC_PUSH_IN(arena, &list, entry->precedent);
    worker->pool.bytes += sizeof(Release) + 2 * list.count * sizeof(Precedent);
    Release release = {at,         scope_of(op), spaces_of(op), orders_one_space(op),
                       list.items, list.count};
    return arena_copy(arena, &release, sizeof release);
}

const Release *order_release(IrWave *wave, const Touch *touch)
{
    if (has_ordering(touch->op, IR_RELEASE))
        return make_release(wave, touch->op, touch->lanes);
    const Release *fence = knowledge_of(wave)->fences[wave->index];
    return fence && !(touch->lanes & ~fence->at.lanes) ? fence : NULL;
}

/* `space` is that of the atomic, and `op` is the load or the fence that acquires. */
static void learn(IrWave *wave, const InterpOp *op, uint64_t lanes, const Release *release,
                  unsigned space)
{
    if (MIN_OF(scope_of(op), release->scope) < scope_between(wave, &release->at))
        return;
    Knowledge *knowledge = knowledge_of(wave);
    unsigned spaces = release->spaces & spaces_of(op);
    if (!(spaces & space))
        return;
    spaces = release->one_space || orders_one_space(op) ? space : spaces;
    for (size_t i = 0; i < release->count && knowledge->acquired.count < MAX_PRECEDENTS; i++) {
        Precedent precedent = {release->precedents[i].until,
                               release->precedents[i].spaces & spaces};
        Visit last = precedent.until;
        last.time--;
        if (precedent.spaces && !is_known(wave, lanes, &last, precedent.spaces))
            VEC_PUSH_IN(&pool_of(wave)->arena, &knowledge->acquired,
                        (Acquired){precedent, visit_now(wave, lanes)});
    }
}

void order_acquire(IrWave *wave, const Touch *load, const Release *release)
{
    if (has_ordering(load->op, IR_ACQUIRE))
        learn(wave, load->op, load->lanes, release, space_of(load));
    else
        VEC_PUSH_IN(&pool_of(wave)->arena, &knowledge_of(wave)->pending,
                    (Pending){*release, visit_now(wave, load->lanes), space_of(load)});
}

void order_fence(IrWave *wave, const InterpOp *fence)
{
    Knowledge *knowledge = knowledge_of(wave);
    size_t kept = 0;
    FOR_EACH(pending, &knowledge->pending) {
        bool acquires = has_ordering(fence, IR_ACQUIRE) && same_wave(wave, &pending->load);
        uint64_t lanes =
            wave->active & (is_settled(wave, &pending->load) ? UINT64_MAX : pending->load.lanes);
        if (acquires && lanes)
            learn(wave, fence, lanes, &pending->release, pending->space);
        else
            knowledge->pending.items[kept++] = *pending;
    }
    knowledge->pending.count = kept;
    if (has_ordering(fence, IR_RELEASE))
        knowledge->fences[wave->index] = make_release(wave, fence, wave->active);
}
