/*
 * The fast paths of memory instructions. A handler sees the lanes' addresses as offsets from one
 * host address, tests them all at once, and calls a mover that suits their shape. Whatever is
 * unusual or at fault takes the general path of sim/memory, which defines the semantics.
 */
#ifndef SIM_WAVE_LANES_MEMORY_H
#define SIM_WAVE_LANES_MEMORY_H

#include "sim/memory/resource.h"
#include "sim/wave/lanes/chunk.h"

/* The widest chunks have movers of their own, which take any EXEC and find each chunk's shape. */
#define MASKED_MOVERS (CHUNK_BYTES == 64)

/* The lanes that are worth looking at: a wave32 never has the upper half. */
INLINE unsigned lanes_in_use(uint64_t exec)
{
    return exec > UINT32_MAX ? WAVE_LANES : WAVE_LANES / 2;
}

INLINE unsigned first_active(uint64_t exec)
{
    return (unsigned)__builtin_ctzll(exec);
}

INLINE unsigned last_active(uint64_t exec)
{
    return WAVE_LANES - 1 - (unsigned)__builtin_clzll(exec);
}

INLINE uint32_t largest_lane(U32 chunk)
{
    uint32_t largest = 0;
    for (unsigned lane = 0; lane < CHUNK_LANES; lane++)
        largest = MAX_OF(largest, chunk[lane]);
    return largest;
}

/* Zero in the inactive lanes, of those in use. */
INLINE U32 only_active(uint64_t exec, unsigned chunk, U32 value)
{
    if (MASKED_MOVERS)
        return blend_by_mask(exec, chunk, value, splat(0));
    return has_whole_halves(exec) ? value : value & mask_condition(exec, chunk);
}

#define FOR_CHUNKS_OF(chunk, lanes) \
    FOR_CHUNKS(chunk)               \
        if ((chunk) < CHUNKS / 2 || (lanes) == WAVE_LANES)

typedef enum {
    SHAPE_PARTIAL, /* the only one with MASKED_MOVERS, where it stands for any */
#if !MASKED_MOVERS
    SHAPE_PARTIAL_RUN, /* the active lanes are where they would be if all followed each other */
    SHAPE_RUNS,        /* all are active, and in each chunk they follow each other */
    SHAPE_UNIFORM,     /* all are active, and those of each chunk have one address */
    SHAPE_SCATTERED,   /* all are active */
    /* Those three again, for all of a wave32 */
    SHAPE_RUNS_32,
    SHAPE_UNIFORM_32,
    SHAPE_SCATTERED_32,
#endif
    SHAPE_COUNT,
    SHAPE_STRAY = SHAPE_COUNT, /* some lane needs the general path */
} Shape;

enum { CACHE_LINE = 64 };
enum { FEW_LANES = 4 }; /* these are best taken one by one */

/* No offset is larger, so that none wraps round within a chunk. */
#define LARGEST_OFFSET (UINT32_MAX - CHUNK_LANES * 16)

/*
 * Moves data between `registers` and the host address `base` plus each active lane's offset. The
 * offsets may be in one of those registers. Where lanes store to one address, the highest wins.
 */
typedef void Mover(Wave *wave, const MemoryPlan *plan, uintptr_t base, const uint32_t *offset,
                   Vreg *registers);

/* The region that an instruction reached last. An access may start up to `room` past `base`. */
typedef struct {
    uint64_t launch, base, room;
    uintptr_t host; /* of `base` */
} Window;

/* The descriptor that a buffer instruction read last. */
typedef struct {
    uint32_t words[4];
    bool is_linear, is_private; /* neither, if it needs the general path */
    Resource resource;
} KnownResource;

/* A workgroup of this many work-items is the commonest, so addresses have that period. */
enum { STREAM_PERIOD_ITEMS = 256, STREAM_HISTORY = STREAM_PERIOD_ITEMS / (WAVE_LANES / 2) };

typedef struct Pattern Pattern;

/*
 * An Op has the address in src[0] and the data in dst. For DS it has the second data in src[1], and
 * in aux how far that lies from the first. What memory_quick.c needs comes first, in few lines.
 */
typedef struct {
    _Alignas(CACHE_LINE) const Pattern *pattern;
    uint64_t offset;       /* the instruction's; the first, for DS */
    uint32_t misalignment; /* address bits that the hardware would drop */
    uint32_t extent;       /* DS: of the bytes that a lane reaches, from its address */
    bool m0_limits_lds;
    uint8_t turn, turn_mask; /* counts the instruction's runs, in each period */
    int32_t leap;            /* of its addresses, in the last period */
    Window window;
    uint32_t earlier[STREAM_HISTORY]; /* its places in the window, by turn */
    Handler *without_pattern, *any_shape;
    Pattern *learnt;                  /* where `pattern` is kept */
    uint16_t patience, last_patience; /* the misses before another is learnt */

    bool adjusts;     /* narrow data is not just zero-extended or cut */
    bool checks_base; /* no offset brings a negative address into range */
    bool polls;       /* it may read what another wave is about to write */
    Mover *movers[SHAPE_COUNT], *dword_movers[SHAPE_COUNT];
    MemoryPlan plan;
    KnownResource known;
} FastPlan;

/* memory.c */
Handler HOSTED(run_general);
/* Shows observers a piece whose lanes' addresses are at `offset` from `zero`. */
void HOSTED(observe)(const Wave *wave, const MemoryPlan *plan, Space space, uint64_t zero,
                     const Vreg *offset, unsigned part);
void HOSTED(move_adjusted)(Wave *wave, const MemoryPlan *plan, Mover *mover, uintptr_t base,
                           const uint32_t *offset, Vreg *registers);

/* memory_global.c */
Handler HOSTED(run_vector_address), HOSTED(run_scalar_address), HOSTED(run_flat);
Handler HOSTED(run_buffer), HOSTED(run_buffer_addr64);
Handler *HOSTED(scalar_load_handler)(unsigned dwords);

/* memory_local.c. The last two are false, with nothing done, if they leave it to run_general. */
Handler HOSTED(run_lds), HOSTED(run_scratch);
bool HOSTED(try_flat_aperture)(Wave *wave, const Op *op, uint32_t high);
/* Each lane's private address is `origin` plus its `address`, if there is one, in the block at
 * position `block`. */
bool HOSTED(try_private)(Wave *wave, const Op *op, uint64_t block, uint32_t origin,
                         const Vreg *address);

/* memory_quick.c: a handler to try before FastPlan.any_shape, or else that one. */
Handler *HOSTED(choose_quick_handler)(FastPlan *fast);

/* memory_move.c or memory_masked.c: one that loads or stores `bytes` of each lane's data. */
Mover *HOSTED(memory_mover)(AccessKind kind, unsigned bytes, Shape shape);

#define VECTOR_HANDLER(name)                          \
    Op *HOSTED(run_##name)(Wave * wave, Op * op)      \
    {                                                 \
        if (wave_exec(wave) && !try_##name(wave, op)) \
            return HOSTED(run_general)(wave, op);     \
        return op_next(wave, op);                     \
    }

#define MOVER(name)                                                                    \
    static void name(Wave *wave UNUSED, const MemoryPlan *plan UNUSED, uintptr_t base, \
                     const uint32_t *offset, Vreg *registers)
#define FOR_DWORDS(dword, bytes) \
    _Pragma("GCC unroll 4") for (size_t dword = 0; dword < ((bytes) + 3) / 4; dword++)

INLINE void *host_at(uintptr_t base, uint64_t offset)
{
    return (void *)(base + offset);
}

/* Zeroed, and at the start of a cache line. */
INLINE void *arena_lines(Arena *arena, size_t size)
{
    uint8_t *bytes = arena_array(arena, 1, size + CACHE_LINE);
    return bytes + -(uintptr_t)bytes % CACHE_LINE;
}

/* Among the widths 1, 2, 4, 8, 12 and 16. */
INLINE unsigned width_index(unsigned bytes)
{
    return bytes < 4 ? bytes - 1 : bytes / 4 + 1;
}

INLINE void move(Wave *wave, const FastPlan *fast, Mover *mover, uintptr_t base,
                 const Vreg *offsets, uint32_t registers)
{
    Vreg *data = vreg_at(wave, registers);
    if (fast->adjusts)
        HOSTED(move_adjusted)(wave, &fast->plan, mover, base, offsets->u32, data);
    else
        mover(wave, &fast->plan, base, offsets->u32, data);
}

/* A register after a load of one or two bytes, which are at the top of `loaded`. */
INLINE U32 merge_narrow(const MemoryPlan *plan, U32 old, U32 loaded)
{
    unsigned spare_bits = 32 - 8 * plan->bytes;
    uint32_t field =
        plan->sign_extends ? plan->field_mask : UINT32_MAX >> spare_bits << plan->shift;
    return (old & plan->keep_mask) | ((U32)((I32)loaded >> spare_bits) << plan->shift & field);
}

/* In halves, as they were most likely just written: a wider load would wait for both. */
INLINE uint64_t scalar_base(const Wave *wave, const Op *op)
{
    const volatile uint32_t *halves = &wave->sgpr[op->src[2].at];
    return halves[0] + ((uint64_t)halves[1] << 32) + ((const FastPlan *)op->data)->offset;
}

INLINE uint32_t lds_limit(const Wave *wave, const FastPlan *fast)
{
    uint32_t size = wave->port->lds_bytes;
    return fast->m0_limits_lds ? MIN_OF(size, wave->sgpr[REG_M0]) : size;
}

/*
 * Whether the instruction's `place` in its window moves steadily, so that in a few turns it will be
 * FastPlan.leap further on. The host sees no stream that moves this slowly, or in such leaps.
 */
INLINE bool finds_stream(FastPlan *fast, uint64_t place)
{
    enum { CACHED_BYTES = 1 << 16, WOBBLE = 256 };
    if (fast->window.room < CACHED_BYTES)
        return false;
    uint32_t *earlier = &fast->earlier[fast->turn++ & fast->turn_mask];
    uint32_t leap = (uint32_t)place - *earlier, change = leap - (uint32_t)fast->leap;
    *earlier = (uint32_t)place;
    fast->leap = (int32_t)leap;
    return change + WOBBLE <= 2 * WOBBLE;
}

#endif
