#include "sim/timing/hierarchy.h"

#include "core/random.h"

enum {
    KIB_LINES = 1024 / LINE_BYTES,
    SCALAR_CACHE_KIB = 16,
    INSTRUCTION_CACHE_KIB = 32,
    SMALL_CACHE_WAYS = 4,
    L2_WAYS = 16,
    PAGE_LINES = 1024,
};

static unsigned cluster_count(const Board *board)
{
    return (unsigned)divide_up(board->compute_units, CLUSTER_UNITS);
}

static Cache *make_caches(unsigned count, unsigned kib)
{
    Cache *caches = HEAP_NEW(Cache, count);
    for (unsigned i = 0; i < count; i++)
        cache_init(&caches[i], kib * KIB_LINES, SMALL_CACHE_WAYS);
    return caches;
}

static void free_caches(Cache *caches, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        cache_free(&caches[i]);
    free(caches);
}

void hierarchy_init(Hierarchy *memory, const Board *board)
{
    double bytes_per_cycle = board->dram_gbps * 1000 / board->clock_mhz;
    double line_ticks = LINE_BYTES / bytes_per_cycle * TICKS_PER_CYCLE;
    *memory = (Hierarchy){
        .board = board,
        .l1s = make_caches(board->compute_units, board->l1_kib),
        .scalar_caches = make_caches(cluster_count(board), SCALAR_CACHE_KIB),
        .instruction_caches = make_caches(cluster_count(board), INSTRUCTION_CACHE_KIB),
        .slices = HEAP_NEW(Server, board->l2_slices),
        .read_ticks = (uint64_t)(line_ticks / board->dram_read_efficiency),
        .write_ticks = (uint64_t)(line_ticks / board->dram_write_efficiency),
    };
    cache_init(&memory->l2, (uint64_t)board->l2_kib * KIB_LINES, L2_WAYS);
}

void hierarchy_free(Hierarchy *memory)
{
    free_caches(memory->l1s, memory->board->compute_units);
    free_caches(memory->scalar_caches, cluster_count(memory->board));
    free_caches(memory->instruction_caches, cluster_count(memory->board));
    cache_free(&memory->l2);
    free(memory->slices);
}

uint64_t hierarchy_backlog(const Hierarchy *memory)
{
    uint64_t latest = MAX_OF(memory->dram.free_at, memory->gds.free_at);
    for (unsigned i = 0; i < memory->board->l2_slices; i++)
        latest = MAX_OF(latest, memory->slices[i].free_at);
    latest /= TICKS_PER_CYCLE;
    return latest - MIN_OF(latest, memory->stretch_start);
}

static void count(Hierarchy *memory, CacheKind kind, bool hit)
{
    memory->counts[kind].accesses++;
    memory->counts[kind].hits += hit;
}

/*
 * Returns when the L2 has served a line, without the trip there and back. A store fetches nothing.
 * The write to DRAM is charged when a line becomes dirty, since it must go out sooner or later.
 */
static uint64_t l2_serve(Hierarchy *memory, uint64_t line, AccessKind kind, unsigned passes,
                         uint64_t cycle)
{
    const Board *board = memory->board;
    /* Pages lie anywhere in physical memory; within one, lines take the slices in turn. */
    uint64_t page = address_stable(line * LINE_BYTES) / LINE_BYTES / PAGE_LINES;
    uint32_t set = cache_set(&memory->l2, line + mix_bits(page));
    bool hit;
    cycle = server_take(&memory->slices[set % board->l2_slices], memory->stretch_start, cycle,
                        (uint64_t)passes * TICKS_PER_CYCLE);
    CacheLine *way = cache_touch(&memory->l2, set, line, &hit);
    if (kind != ACCESS_STORE)
        count(memory, CACHE_L2, hit);
    if (!hit && kind != ACCESS_STORE) {
        way->ready = server_take(&memory->dram, memory->stretch_start, cycle, memory->read_ticks) +
                     board->dram_latency - board->l2_latency;
        memory->lines_read++;
    }
    if (kind != ACCESS_LOAD && !way->dirty) {
        cycle = server_take(&memory->dram, memory->stretch_start, cycle, memory->write_ticks);
        way->dirty = true;
        memory->lines_written++;
    }
    return kind == ACCESS_STORE ? cycle : MAX_OF(cycle, (uint64_t)way->ready);
}

static uint64_t miss_penalty(const Board *board)
{
    return board->l2_latency - board->l1_latency;
}

/* Returns when a first-level cache has the line. */
static uint64_t load_through(Hierarchy *memory, Cache *cache, CacheKind kind, uint64_t line,
                             uint64_t cycle)
{
    bool hit;
    CacheLine *way = cache_touch(cache, cache_set(cache, line), line, &hit);
    count(memory, kind, hit);
    if (!hit)
        way->ready = l2_serve(memory, line, ACCESS_LOAD, 1, cycle) + miss_penalty(memory->board);
    return MAX_OF(cycle, (uint64_t)way->ready);
}

/* A first-level cache looks up one line a cycle. */
static uint64_t serve_lines(Hierarchy *memory, Cache *cache, CacheKind kind,
                            const Footprint *footprint, bool coherent, uint64_t cycle)
{
    bool cached = footprint->kind == ACCESS_LOAD && !coherent;
    uint64_t done = cycle;
    for (unsigned i = 0; i < footprint->line_count; i++) {
        uint64_t line = footprint->lines[i];
        unsigned passes = footprint->passes[i];
        uint64_t ready = cached ? load_through(memory, cache, kind, line, cycle + i)
                                : l2_serve(memory, line, footprint->kind, passes, cycle + i) +
                                      passes - 1 + miss_penalty(memory->board);
        done = MAX_OF(done, ready);
    }
    return done;
}

uint64_t hierarchy_vector(Hierarchy *memory, unsigned cu, const Footprint *footprint, bool coherent,
                          uint64_t cycle)
{
    return serve_lines(memory, &memory->l1s[cu], CACHE_L1, footprint, coherent, cycle) +
           memory->board->l1_latency;
}

uint64_t hierarchy_scalar(Hierarchy *memory, unsigned cu, const Footprint *footprint, bool coherent,
                          uint64_t cycle)
{
    Cache *cache = &memory->scalar_caches[cu / CLUSTER_UNITS];
    return serve_lines(memory, cache, CACHE_SCALAR, footprint, coherent, cycle) +
           memory->board->scalar_latency;
}

uint64_t hierarchy_gds(Hierarchy *memory, unsigned busy_cycles, uint64_t cycle)
{
    return server_take(&memory->gds, memory->stretch_start, cycle,
                       (uint64_t)busy_cycles * TICKS_PER_CYCLE) +
           busy_cycles + memory->board->l2_latency;
}

uint64_t hierarchy_fetch(Hierarchy *memory, unsigned cu, uint64_t line, bool first_time,
                         uint64_t cycle)
{
    Cache *cache = &memory->instruction_caches[cu / CLUSTER_UNITS];
    bool hit;
    cache_touch(cache, cache_set(cache, line), line, &hit);
    count(memory, CACHE_INSTRUCTION, hit || first_time);
    return hit || first_time
               ? cycle
               : l2_serve(memory, line, ACCESS_LOAD, 1, cycle) + miss_penalty(memory->board);
}
