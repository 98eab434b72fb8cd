/*
 * The promises that relate two accesses to the same bytes, of which one writes: noalias, alias
 * scopes, types and invariance. Each word of an object lists the ways in which it was accessed.
 */
#include "frontend/interp/run/promises.h"
#include "frontend/ir/alias.h"

enum { WORD_BYTES = 8, OWNER_SHIFT = 36 };

/* A word has a list for the launch, and these for each work-item. */
typedef enum { LIST_CALLS, LIST_SCOPES, LIST_INVARIANTS, ITEM_LISTS, LIST_LAUNCH } List;

typedef struct Record {
    struct Record *next;
    const IrInst *inst;
    const IrMetadata *tbaa, *scopes, *noalias;
    const Provenance *provenance;
    const Activation *activation; /* in which the scopes hold */
    uint64_t time, group;         /* for the launch, the time is that of the last barrier */
    uint8_t bytes;
    bool writes, is_invariant;
} Record;

static uint64_t key_of(const IrWave *wave, unsigned lane, List list, uint64_t word)
{
    uint64_t owner = list == LIST_LAUNCH ? 0 : 1 + wave_item(wave, lane) * ITEM_LISTS + list;
    return owner << OWNER_SHIFT | word;
}

static Record *list_of(const IrWave *wave, const LaneAccess *access, List list, uint64_t word)
{
    const IntValue *head =
        int_map_find(&access->object->history, key_of(wave, access->lane, list, word));
    return head ? head->pointer : NULL;
}

/* In place of `outdated`, if there is one. */
static void add_record(IrWave *wave, const LaneAccess *access, List list, uint64_t word, Record now,
                       Record *outdated)
{
    if (outdated) {
        now.next = outdated->next;
        *outdated = now;
        return;
    }
    IntValue *head = int_map_at(&access->object->history, key_of(wave, access->lane, list, word));
    now.next = head->pointer;
    head->pointer = arena_copy(&pool_of(wave)->arena, &now, sizeof now);
    wave->worker->shadow_bytes += sizeof now + 2 * sizeof(struct IntSlot);
}

static uint8_t bytes_in_word(uint64_t word, uint64_t offset, uint64_t size)
{
    uint64_t start = word * WORD_BYTES;
    uint64_t from = MAX_OF(offset, start), to = MIN_OF(offset + size, start + WORD_BYTES);
    return from < to ? (uint8_t)(low_bits((unsigned)(to - from)) << (from - start)) : 0;
}

#define FOR_EACH_WORD(word, offset, size) \
    for (uint64_t word = (offset) / WORD_BYTES; word * WORD_BYTES < (offset) + (size); word++)

static bool conflicts(const Record *a, const Record *b)
{
    return a->bytes & b->bytes && (a->writes || b->writes);
}

static bool is_alike(const Record *a, const Record *b)
{
    return a->bytes == b->bytes && a->writes == b->writes && a->is_invariant == b->is_invariant &&
           a->tbaa == b->tbaa && a->scopes == b->scopes && a->noalias == b->noalias;
}

static bool fail_against(IrWave *wave, const LaneAccess *access, const char *promise,
                         const Record *earlier)
{
    unsigned line = earlier->inst && earlier->inst->loc.file ? loc_line(earlier->inst->loc) : 0;
    return fail_promise(wave, access, "%s: line %u %s the same bytes", promise, line,
                        earlier->writes ? "writes" : "reads");
}

/* Whether just one of the pointers is based on some noalias argument of the call. */
static bool breaks_noalias(const Provenance *a, const Provenance *b, const Activation *call)
{
    const Provenance *first = provenance_in(a, call), *second = provenance_in(b, call);
    if ((!first && provenance_is_mixed(a)) || (!second && provenance_is_mixed(b)) ||
        (first && second && first->argument == second->argument))
        return false;
    return (first && first->promises.noalias) || (second && second->promises.noalias);
}

static uint64_t scope_key(const IrWave *wave, unsigned lane, const IrMetadata *scope)
{
    const uint64_t parts[] = {(uintptr_t)scope, wave_item(wave, lane)};
    return hash_bytes(parts, sizeof parts);
}

void run_declare_scope(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, wave->tracks ? wave->active : 0)
        int_map_at(&wave->worker->scope_starts, scope_key(wave, lane, op->detail))->number =
            wave->worker->promise_clock + 1;
    wave->worker->promise_clock++;
}

/* A scope that is declared anew says nothing of the accesses before `time`. */
static bool is_excluded(const IrWave *wave, unsigned lane, const IrMetadata *scopes,
                        const IrMetadata *noalias, uint64_t time)
{
    for (size_t i = 0; scopes && noalias && i < scopes->count; i++) {
        bool holds = ir_scopes_exclude(scopes, i, noalias);
        for (size_t j = 0; holds && j < scopes->count; j++) {
            const IntValue *start =
                int_map_find(&wave->worker->scope_starts, scope_key(wave, lane, scopes->items[j]));
            holds = !start || start->number <= time ||
                    ir_scope_domain(scopes->items[j]) != ir_scope_domain(scopes->items[i]);
        }
        if (holds)
            return true;
    }
    return false;
}

static bool breaks_scopes(const IrWave *wave, unsigned lane, const Record *a, const Record *b,
                          uint64_t time)
{
    return is_excluded(wave, lane, a->scopes, b->noalias, time) ||
           is_excluded(wave, lane, b->scopes, a->noalias, time);
}

static const char *broken_in_launch(const IrWave *wave, const LaneAccess *access, const Record *old,
                                    const Record *now)
{
    const SitePromises *site = access->op->promises;
    if (old->is_invariant || now->is_invariant)
        return "the promise that they are constant (by address space, !invariant.load or !tbaa)";
    if (now->activation && breaks_noalias(old->provenance, now->provenance, now->activation))
        return "noalias";
    if (!ir_tbaa_may_alias(old->tbaa, now->tbaa))
        return "!tbaa";
    if (site && site->noclobber && old->group == now->group && old->time < now->time)
        return "!amdgpu.noclobber";
    return breaks_scopes(wave, access->lane, old, now, UINT64_MAX) ? "!noalias" : NULL;
}

static bool check_in_launch(IrWave *wave, const LaneAccess *access, uint64_t word, Record now)
{
    Record *alike = NULL;
    for (Record *old = list_of(wave, access, LIST_LAUNCH, word); old; old = old->next) {
        const char *broken =
            conflicts(old, &now) ? broken_in_launch(wave, access, old, &now) : NULL;
        if (broken)
            return fail_against(wave, access, broken, old);
        if (is_alike(old, &now) && (old->provenance && now.provenance
                                        ? old->provenance->argument == now.provenance->argument
                                        : old->provenance == now.provenance))
            alike = old;
    }
    add_record(wave, access, LIST_LAUNCH, word, now, alike);
    return true;
}

/* !tbaa.struct lists an offset, a size and a tag for each field of a block. */
static bool check_fields(IrWave *wave, const LaneAccess *access, uint64_t word, Record now)
{
    const IrMetadata *fields = access->op->promises->tbaa_fields;
    for (size_t i = 0; i < fields->count; i += 3) {
        Record part = now;
        uint64_t from, to;
        if (!ir_tbaa_field(fields, i, &from, &to))
            continue;
        part.tbaa = fields->items[i + 2];
        part.bytes &= bytes_in_word(word, access->offset - access->position + from, to - from);
        if (part.bytes && !check_in_launch(wave, access, word, part))
            return false;
    }
    return true;
}

static bool check_launch_word(IrWave *wave, const LaneAccess *access, uint64_t word, Record now)
{
    const SitePromises *site = access->op->promises, *outermost = site;
    const Activation *call = wave->activation;
    for (; call->caller; call = call->caller)
        outermost = call->site;
    const Provenance *argument = call->is_kernel ? provenance_in(now.provenance, call) : NULL;
    now.provenance =
        !argument && provenance_is_mixed(now.provenance) ? &PROVENANCE_MIXED : argument;
    now.activation = call->is_kernel ? call : NULL;
    now.is_invariant = access->is_invariant;
    now.time = wave->worker->barrier_at;
    now.group = wave->worker->group_number;
    now.tbaa = site ? site->tbaa : NULL;
    if (outermost && outermost->scopes_span_launch) {
        now.scopes = outermost->scopes;
        now.noalias = outermost->noalias;
    }
    if (now.writes && now.is_invariant)
        return fail_promise(wave, access, "the promise that it is constant");
    return check_in_launch(wave, access, word, now) &&
           (!site || !site->tbaa_fields || check_fields(wave, access, word, now));
}

/* Whether `now` is based on the same arguments as `old`, of the calls that saw both. */
static bool supersedes(const Record *now, const Record *old)
{
    const Provenance *ours = now->provenance, *theirs = old->provenance;
    while (ours && ours->activation &&
           (ours->activation->began > old->time || provenance_has_ended(ours)))
        ours = ours->parent;
    while (theirs && provenance_has_ended(theirs))
        theirs = theirs->parent;
    return ours == theirs && is_alike(old, now);
}

static bool check_in_calls(IrWave *wave, const LaneAccess *access, uint64_t word, Record now)
{
    const SitePromises *site = access->op->promises;
    Record *outdated = NULL;
    for (Record *old = list_of(wave, access, LIST_CALLS, word); old; old = old->next) {
        if (site && site->noclobber && conflicts(old, &now))
            return fail_against(wave, access, "!amdgpu.noclobber", old);
        for (const Activation *call = wave->activation; call && conflicts(old, &now);
             call = call->caller)
            if (old->time >= call->began && breaks_noalias(old->provenance, now.provenance, call))
                return fail_against(wave, access, "noalias", old);
        outdated = supersedes(&now, old) ? old : outdated;
    }
    add_record(wave, access, LIST_CALLS, word, now, outdated);
    return true;
}

/* The scopes of a call are those of all the accesses in it. */
static bool check_in_scopes(IrWave *wave, const LaneAccess *access, uint64_t word, Record now)
{
    const SitePromises *site = access->op->promises;
    for (const Activation *call = wave->activation; call; site = call->site, call = call->caller) {
        if (!site || (!site->scopes && !site->noalias))
            continue;
        now.activation = call;
        now.scopes = site->scopes;
        now.noalias = site->noalias;
        Record *outdated = NULL;
        for (Record *old = list_of(wave, access, LIST_SCOPES, word); old; old = old->next) {
            if (old->activation == call && conflicts(old, &now) &&
                breaks_scopes(wave, access->lane, old, &now, old->time))
                return fail_against(wave, access, "!noalias", old);
            if (is_alike(old, &now) && (old->activation == call || !old->activation->running))
                outdated = old;
        }
        add_record(wave, access, LIST_SCOPES, word, now, outdated);
    }
    return true;
}

bool history_check(IrWave *wave, LaneAccess *access)
{
    const SitePromises *site = access->op->promises;
    const InterpProgram *program = wave->worker->run->program;
    bool in_calls = wave->activation->keeps_history || program->has_noclobber;
    bool in_scopes = wave->activation->has_scopes || (site && (site->scopes || site->noalias));
    Record now = {.inst = access->op->inst,
                  .provenance = access->provenance,
                  .time = wave->worker->promise_clock,
                  .writes = access->effects & IR_WRITES};
    FOR_EACH_WORD(word, access->offset, access->size) {
        now.bytes = bytes_in_word(word, access->offset, access->size);
        const Record *frozen = now.writes ? list_of(wave, access, LIST_INVARIANTS, word) : NULL;
        if (frozen && frozen->bytes & now.bytes)
            return fail_promise(wave, access, "llvm.invariant.start");
        if ((program->keeps_history && !check_launch_word(wave, access, word, now)) ||
            (in_calls && !check_in_calls(wave, access, word, now)) ||
            (in_scopes && !check_in_scopes(wave, access, word, now)))
            return false;
    }
    return true;
}

bool history_has_written(const IrWave *wave, const LaneAccess *access, const Activation *since,
                         const Provenance *through)
{
    FOR_EACH_WORD(word, access->offset, access->size) {
        unsigned unwritten = bytes_in_word(word, access->offset, access->size);
        for (const Record *old = list_of(wave, access, LIST_CALLS, word); old; old = old->next)
            if (old->writes && old->time >= since->began &&
                (!through || provenance_is_mixed(old->provenance) ||
                 provenance_in(old->provenance, since) == through))
                unwritten &= ~(unsigned)old->bytes;
        if (unwritten)
            return false;
    }
    return true;
}

void history_forget(const IrWave *wave, Object *object, unsigned lane)
{
    FOR_EACH_WORD(word, lane * object->lane_stride, object->history.count ? object->size : 0) {
        for (List list = 0; list <= LIST_LAUNCH; list++) {
            IntValue *head = int_map_find(&object->history, key_of(wave, lane, list, word));
            if (head)
                head->pointer = NULL;
        }
    }
}

/* A size of -1 stands for the rest of the object. */
void run_set_invariant(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, wave->tracks ? wave->active : 0) {
        Value pointer = cell_get(&wave->cells[op->in[0]], lane);
        LaneAccess access = {.lane = lane, .object = object_pointed_to(wave, pointer, op->space)};
        uint64_t address = flat_address(op->space, pointer.bits);
        if (!access.object || !object_holds(access.object, address, 0))
            continue;
        uint64_t offset = address - access.object->base;
        uint64_t size = MIN_OF(wave->cells[op->in[1]].bits[lane], access.object->size - offset);
        offset += lane * access.object->lane_stride;
        FOR_EACH_WORD(word, offset, size) {
            Record *old = list_of(wave, &access, LIST_INVARIANTS, word);
            unsigned bytes = bytes_in_word(word, offset, size), before = old ? old->bytes : 0;
            Record now = {.bytes = (uint8_t)(op->number ? before | bytes : before & ~bytes)};
            add_record(wave, &access, LIST_INVARIANTS, word, now, old);
        }
    }
}
