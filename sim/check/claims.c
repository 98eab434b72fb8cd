#include "sim/check/claims.h"

#include "sim/check/runner.h"

enum {
    RECENT_ENTRIES = 64,
    TRIAL_LOADS = 256, /* a region that is loaded so often, and not written, is taken as constant */
};

/* An entry as one thread knows it. */
typedef struct {
    RegionClaims *entry;
    uint64_t base, size;
    uint64_t loads;
} CachedEntry;

/* The bytes of a line that the group at hand has claimed. */
typedef struct {
    uint64_t loaded, stored;
} OwnLine;

typedef struct {
    ClaimTable *table;
    bool host_looks_on;
    ClaimCursor cursor;
    LineMap own;
    Arena arena;
    IntMap entries;                      /* by the address of their Region */
    CachedEntry *recent[RECENT_ENTRIES]; /* by Step.inst_index */
    /* Of the access at hand */
    bool reads_constants, conflicts;
} Claimant;

void claims_begin(void *self, ClaimTable *table, bool host_looks_on)
{
    Claimant *claimant = self;
    claimant->table = table;
    claimant->host_looks_on = host_looks_on;
}

static Claimant *claimant_of(const Watch *watch)
{
    return watches_part(watch) ? watch->checker->watches[0].self : NULL;
}

NOT_INLINED CachedEntry *cache_entry(const Watch *watch, Claimant *claimant, const Region *region)
{
    IntValue *known = int_map_at(&claimant->entries, (uintptr_t)region);
    if (known->pointer)
        return known->pointer;
    RegionClaims *entry = claim_table_entry(claimant->table, region);
    if (!entry) {
        claim_cursor_release(&claimant->cursor);
        dispatch_run_alone(watch->step->group, SPLIT_IN_ORDER);
        entry = claim_table_last_entry(claimant->table, region);
    }
    CachedEntry cached = {entry, region->base, region->size, 0};
    return known->pointer = arena_copy(&claimant->arena, &cached, sizeof cached);
}

/* NULL for a load that is let pass outside every region. */
static inline CachedEntry *entry_at(const Watch *watch, uint64_t address)
{
    Claimant *claimant = watch->self;
    CachedEntry **recent = &claimant->recent[watch->step->inst_index % RECENT_ENTRIES];
    if (!*recent || address - (*recent)->base >= (*recent)->size) {
        const Region *region = memory_find(watch->step->wave->port->memory, address);
        *recent = region ? cache_entry(watch, claimant, region) : NULL;
    }
    return *recent;
}

bool reads_constants(const Watch *watch)
{
    const Claimant *claimant = claimant_of(watch);
    return claimant && claimant->reads_constants;
}

bool is_held_constant(const Watch *watch, const Region *region)
{
    Claimant *claimant = claimant_of(watch);
    return claimant && region_claims_decide(cache_entry(watch, claimant, region)->entry,
                                            REGION_CONSTANT) == REGION_CONSTANT;
}

static inline bool is_constant(CachedEntry *cached)
{
    RegionUse use = atomic_load_explicit(&cached->entry->use, memory_order_relaxed);
    if (use == REGION_UNDECIDED && ++cached->loads > TRIAL_LOADS)
        use = region_claims_decide(cached->entry, REGION_CONSTANT);
    return use == REGION_CONSTANT;
}

static void claim_loads(Claimant *claimant, RegionClaims *entry, struct Span span, bool scalar)
{
    for (uint64_t at = span.start; at < span.end; at = next_line(at)) {
        OwnLine *own = line_map_at(&claimant->own, at / LINE_BYTES, sizeof *own);
        uint64_t bytes = bytes_in_line(at, span.end);
        Claim claim = {at / LINE_BYTES, bytes & ~(own->loaded | own->stored), own->loaded};
        /* Whether the scalar cache may be stale is left to the checker that runs in order. */
        claimant->conflicts |= scalar && bytes & own->stored;
        claimant->conflicts |= claim.bytes && !claim_load(&claimant->cursor, entry, claim);
        own->loaded |= claim.bytes;
    }
}

/* `operation` is 0 for a write that needs the bytes to itself. */
static void claim_writes(Claimant *claimant, RegionClaims *entry, struct Span span,
                         uint8_t operation)
{
    for (uint64_t at = span.start; at < span.end; at = next_line(at)) {
        OwnLine *own = line_map_at(&claimant->own, at / LINE_BYTES, sizeof *own);
        Claim claim = {at / LINE_BYTES, bytes_in_line(at, span.end) & ~own->stored, own->loaded};
        if (!claim.bytes)
            continue;
        if (operation) {
            claimant->conflicts |= !claim_update(&claimant->cursor, entry, claim, operation);
        } else {
            claimant->conflicts |= !claim_store(&claimant->cursor, entry, claim);
            own->stored |= claim.bytes;
        }
    }
}

/* Names an atomic that leaves the same word in whatever order it is repeated; 0 for any other. */
static uint8_t commuting_operation(const Watch *watch, const Access *access, const Region *region)
{
    AtomicOp op = watch->facts->plan.atomic;
    if (access->kind != ACCESS_ATOMIC || watch->step->inst->dst[0].dwords || region->written ||
        region->base % 8 != (uintptr_t)region->bytes % 8)
        return 0;
    switch (op) {
    case ATOMIC_ADD:
    case ATOMIC_SUB:
    case ATOMIC_SIGNED_MIN:
    case ATOMIC_SIGNED_MAX:
    case ATOMIC_UNSIGNED_MIN:
    case ATOMIC_UNSIGNED_MAX:
    case ATOMIC_AND:
    case ATOMIC_OR:
    case ATOMIC_XOR:
        return (uint8_t)(2 * (op == ATOMIC_SUB ? ATOMIC_ADD : op) + (access->bytes > 4));
    default: return 0;
    }
}

static void claim_span(const Watch *watch, const Access *access, CachedEntry *cached,
                       struct Span span)
{
    Claimant *claimant = watch->self;
    RegionClaims *entry = cached->entry;
    if (access->kind == ACCESS_LOAD) {
        if (is_constant(cached))
            return;
        claim_loads(claimant, entry, span, access->scalar);
    } else {
        if (region_claims_decide(entry, REGION_VARIABLE) == REGION_CONSTANT) {
            claim_cursor_release(&claimant->cursor);
            dispatch_run_alone(watch->step->group, SPLIT_AGAIN);
            claim_table_reopen(claimant->table, entry);
        }
        claim_writes(claimant, entry, span, commuting_operation(watch, access, entry->region));
    }
    claimant->reads_constants = false;
}

NOT_INLINED void claim_access(const Watch *watch, const Access *access)
{
    Claimant *claimant = watch->self;
    claimant->conflicts = false;
    const Spans *spans = access_spans(watch, access);
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uint64_t at = span->start; at < span->end;) {
            CachedEntry *cached = entry_at(watch, at);
            uint64_t end = cached ? MIN_OF(span->end, cached->base + cached->size) : at + 1;
            if (cached)
                claim_span(watch, access, cached, (struct Span){at, end});
            at = end;
        }
    }
    claim_cursor_release(&claimant->cursor);
    if (claimant->conflicts)
        dispatch_run_alone(watch->step->group, SPLIT_IN_ORDER);
}

static void on_access(const Watch *watch, const Access *access)
{
    Claimant *claimant = watch->self;
    const CachedEntry *cached = claimant->recent[watch->step->inst_index % RECENT_ENTRIES];
    claimant->reads_constants = true;
    if (!(access->kind == ACCESS_LOAD && access->in_one_region && cached &&
          access->addr[first_lane(access->lanes)] - cached->base < cached->size &&
          atomic_load_explicit(&cached->entry->use, memory_order_relaxed) == REGION_CONSTANT))
        claim_access(watch, access);
}

bool may_signal_host(const Inst *inst)
{
    Unit unit = isa_unit(inst);
    return (unit == UNIT_VMEM || unit == UNIT_SMEM) && isa_row(inst)->flags & (LOADS | STORES) &&
           isa_row(inst)->format != FORMAT_SCRATCH &&
           (isa_is(inst, ATOMIC) || isa_is_coherent(inst) || inst->sc1 || inst->scope);
}

/* What the table does not follow: the GDS, and what a scalar store leaves in its cache. */
static bool needs_order(const Facts *facts)
{
    return facts->queue == QUEUE_GDS || facts->plan.execute == execute_gws ||
           facts->plan.execute == execute_ordered_count ||
           (facts->queue == QUEUE_SMEM && isa_is(&facts->inst, STORES));
}

static bool cares_before(const Facts *facts)
{
    return facts->is_memory && (needs_order(facts) || may_signal_host(&facts->inst));
}

static void before(const Watch *watch)
{
    if (((const Claimant *)watch->self)->host_looks_on || needs_order(watch->facts))
        require_order(watch);
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves UNUSED)
{
    if (event == GROUP_BEGIN)
        line_map_empty(&((Claimant *)watch->self)->own);
}

static void free_claimant(void *self)
{
    Claimant *claimant = self;
    line_map_free(&claimant->own);
    int_map_free(&claimant->entries);
    arena_free(&claimant->arena);
    arena_free(&claimant->cursor.arena);
}

const CheckerClass claims_checker = {
    .kinds = CHECK_ALL | CHECK_CALLS,
    .self_bytes = sizeof(Claimant),
    .cares_before = cares_before,
    .before = before,
    .accesses = ACCESSES_TO(SPACE_GLOBAL),
    .access = on_access,
    .group = on_group,
    .free_self = free_claimant,
    .runs = RUNS_IN_PARTS,
};
