/*
 * The scalar cache sees no vector store, and holds scalar stores back. So one side's write reaches
 * the other only after s_dcache_inv or s_dcache_wb.
 */
#include "sim/check/checker.h"
#include "sim/check/line_map.h"

enum { PAGE_LINES = 64, PAGE_BYTES = PAGE_LINES * LINE_BYTES };

/* One side's writes to a cache line, with the last of them standing for all. */
typedef struct {
    uint64_t bytes; /* a bit for each */
    uint64_t time;
    uint32_t inst_index, group;
    uint64_t reread;  /* those that a vector load has read since, if the source has narrow loads */
    uint64_t doubted; /* those that the scalar load at `doubter` may only have been widened over */
    uint64_t doubter;
} Writes;

typedef struct {
    Arena arena;
    IntMap pages[2];     /* of Writes; by whether they are scalar */
    uint64_t now;        /* counts the writes */
    IntMap written_back; /* from a group's index to when it last did so */
} Launched;

/* A workgroup's waves share one cache. */
typedef struct {
    uint64_t invalidated; /* when one of them last did so */
    uint64_t unsaved;     /* the address of a scalar store that is yet to be written back, or 0 */
    unsigned unsaved_wave;
} GroupCache;

static Writes *find_writes(const Launched *launched, bool scalar, uint64_t address)
{
    const IntValue *page = int_map_find(&launched->pages[scalar], address / PAGE_BYTES);
    return page ? (Writes *)page->pointer + address / LINE_BYTES % PAGE_LINES : NULL;
}

static void report_stale(const Watch *watch, const Access *access, const Writes *writes,
                         uint64_t address)
{
    Report report;
    if (!report_begin(watch, "scalar-cache", checker_address_of(watch->checker, writes->inst_index),
                      NO_LANE, &report))
        return;
    text_printf(&report.message, "this %s load at ", access->scalar ? "scalar" : "vector");
    memory_describe(watch->step->wave->port->memory, address, &report.message);
    text_add(&report.message, access->scalar
                                  ? " may miss a vector store, with no s_dcache_inv between them"
                                  : " may miss a scalar store, with no s_dcache_wb between them");
    text_add(&report.cause_message, "the store is here");
    report_finish(watch, &report);
}

static bool is_visible(const Watch *watch, const Access *access, const Writes *writes)
{
    const Launched *launched = watch->self;
    const GroupCache *cache = watch->group;
    if (access->scalar)
        return watch->facts->sharing != SHARED_BY_UNIT || writes->time <= cache->invalidated;
    const IntValue *saved = int_map_find(&launched->written_back, writes->group);
    return saved && writes->time <= saved->number;
}

/* Those in a dword of which the source loads other bytes, that are not stale. */
static bool may_be_widened_over(const SourceBehaviour *source, uint64_t line, uint64_t stale,
                                unsigned byte)
{
    FOR_EACH_BIT(other, source->has_narrow_loads ? UINT64_C(0xf) << (byte & ~3U) & ~stale : 0)
        if (source->loads(source->self, line + other))
            return true;
    return false;
}

/* A scalar load did not need the bytes that it was widened over, if a vector load fetches them. */
static void note_rereading(const Watch *watch, uint64_t line, uint64_t bytes)
{
    Writes *writes = find_writes(watch->self, false, line);
    if (!writes)
        return;
    writes->reread |= bytes;
    if (writes->doubted && !(writes->doubted & ~writes->reread))
        report_withdraw(watch, "scalar-cache", writes->doubter);
}

static void check_load(const Watch *watch, const Access *access, uint64_t line, uint64_t bytes)
{
    const SourceBehaviour *source = watch->source;
    if (source && source->has_narrow_loads && !access->scalar)
        note_rereading(watch, line, bytes);
    Writes *writes = find_writes(watch->self, !access->scalar, line);
    if (!writes || !(writes->bytes & bytes) || is_visible(watch, access, writes) ||
        is_runtime_memory(watch, line))
        return;
    uint64_t needed = 0, doubted = 0;
    FOR_EACH_BIT(byte, writes->bytes & bytes) {
        if (source && !source->loads(source->self, line + byte))
            continue;
        if (source && access->scalar &&
            may_be_widened_over(source, line, writes->bytes, (unsigned)byte))
            doubted |= UINT64_C(1) << byte & ~writes->reread;
        else
            needed |= UINT64_C(1) << byte;
    }
    if (needed || doubted)
        report_stale(watch, access, writes,
                     line + (unsigned)__builtin_ctzll(needed ? needed : doubted));
    if (!needed && doubted) {
        writes->doubted = doubted;
        writes->doubter = watch->step->address;
    }
}

static void note_store(const Watch *watch, const Access *access, uint64_t line, uint64_t bytes)
{
    Launched *launched = watch->self;
    const GroupCache *cache = watch->group;
    IntValue *page = int_map_at(&launched->pages[access->scalar], line / PAGE_BYTES);
    if (!page->pointer)
        page->pointer = ARENA_NEW(&launched->arena, Writes, PAGE_LINES);
    Writes *writes = (Writes *)page->pointer + line / LINE_BYTES % PAGE_LINES;
    /* This write must not make stale again the older ones beside it. */
    const IntValue *saved =
        access->scalar ? int_map_find(&launched->written_back, writes->group) : NULL;
    if (writes->time <= (!access->scalar ? cache->invalidated : saved ? saved->number : 0))
        writes->bytes = 0;
    writes->bytes |= bytes;
    writes->reread &= ~bytes;
    writes->time = launched->now;
    writes->inst_index = watch->step->inst_index;
    writes->group = (uint32_t)watch->step->group->index;
    Writes *hidden = access->scalar ? find_writes(launched, false, line) : NULL;
    if (hidden)
        hidden->bytes &= ~bytes;
}

static void on_access(const Watch *watch, const Access *access)
{
    Launched *launched = watch->self;
    GroupCache *cache = watch->group;
    bool loads = access->kind == ACCESS_LOAD;
    /* Scalar atomics, and scalar stores with glc, go through to the L2. */
    bool goes_through =
        access->scalar && !loads && (access->kind == ACCESS_ATOMIC || watch->step->inst->glc);
    if (!access->lanes || goes_through ||
        (loads && !launched->pages[!access->scalar].count &&
         !(watch->source && watch->source->has_narrow_loads)))
        return;
    launched->now += !loads;
    if (!loads && access->scalar) {
        cache->unsaved = watch->step->address;
        cache->unsaved_wave = watch->step->wave_index;
    }
    const Spans *spans = access_spans(watch, access);
    for (const struct Span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uint64_t at = span->start; at < span->end; at = next_line(at))
            (loads ? check_load : note_store)(watch, access, at - at % LINE_BYTES,
                                              bytes_in_line(at, span->end));
    }
}

static void before(const Watch *watch)
{
    Launched *launched = watch->self;
    GroupCache *cache = watch->group;
    switch (watch->step->inst->op) {
    case OP_s_dcache_inv:
    case OP_s_dcache_inv_vol: cache->invalidated = launched->now; break;
    case OP_s_dcache_wb:
    case OP_s_dcache_wb_vol:
        int_map_at(&launched->written_back, watch->step->group->index)->number = launched->now;
        cache->unsaved = 0;
        break;
    case OP_s_dcache_discard:
    case OP_s_dcache_discard_x2: cache->unsaved = 0; break;
    default: break;
    }
}

static void report_unsaved(const Watch *watch, const GroupCache *cache)
{
    Report report = {
        .kind = "scalar-cache", .address = cache->unsaved, .cause = NO_CAUSE, .lane = NO_LANE};
    if (!report_open(watch, &report))
        return;
    report.wave = cache->unsaved_wave;
    text_add(&report.message, "this scalar store may never reach memory, as the workgroup ends "
                              "with no s_dcache_wb after it");
    report_finish(watch, &report);
}

static void forget(void *self)
{
    Launched *launched = self;
    arena_free(&launched->arena);
    for (size_t i = 0; i < COUNT_OF(launched->pages); i++)
        int_map_free(&launched->pages[i]);
    int_map_free(&launched->written_back);
    *launched = (Launched){0};
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves UNUSED)
{
    GroupCache *cache = watch->group;
    if (event == GROUP_END && cache->unsaved)
        report_unsaved(watch, cache);
    if (event != GROUP_BEGIN)
        return;
    *cache = (GroupCache){0};
    if (watch->step->group->index == 0)
        forget(watch->self);
}

static bool cares(const Facts *facts)
{
    return facts->is_memory && facts->queue != QUEUE_LDS;
}

const CheckerClass scalar_cache_checker = {
    .kinds = CHECK_SCALAR_CACHE,
    .self_bytes = sizeof(Launched),
    .group_bytes = sizeof(GroupCache),
    .cares = cares,
    .before = before,
    .accesses = ACCESSES_TO(SPACE_GLOBAL),
    .access = on_access,
    .group = on_group,
    .free_self = forget,
    .runs = RUNS_IN_ORDER, /* claims ask for that wherever this could find something */
};
