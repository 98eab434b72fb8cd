/* The registers and state of one wavefront. */
#ifndef SIM_MACHINE_WAVEFRONT_H
#define SIM_MACHINE_WAVEFRONT_H

#include "core/finding.h"
#include "core/memory.h"
#include "isa/inst.h"

#include <string.h>

typedef union {
    _Alignas(64) uint32_t u32[WAVE_LANES];
    int32_t i32[WAVE_LANES];
    float f32[WAVE_LANES];
} Vreg;

/* Wave.sgpr is indexed by operand code, so it holds the named registers too. null's holds 0. */
enum {
    SLOT_VCC = REG_VCC,
    SLOT_M0 = REG_M0,
    SLOT_EXEC = REG_EXEC,
    /* A wave32 keeps exec_hi here, where it enables no lane. Its chips have no tba. */
    SLOT_IDLE_EXEC_HI = REG_TBA,
    SLOT_REGISTERS = REG_SCALAR_COUNT, /* the slots from here up are not machine state */
    SLOT_ZERO = SLOT_REGISTERS,        /* a pair that always holds 0 */
    SLOT_TEMPORARY = SLOT_ZERO + 2,    /* six pairs, dead between instructions */
    SLOT_COUNT = SLOT_TEMPORARY + 12,
};

/* Wave.vgpr has the accumulation registers after the VGPRs. */
enum { WAVE_VGPRS = REG_CODE_COUNT - REG_VGPR, WAVE_TEMPORARIES = 13 };

/* Fields of the MODE register. */
enum {
    MODE_ROUND_F32_SHIFT = 0,
    MODE_ROUND_F64_SHIFT = 2, /* f16 too */
    MODE_DENORMAL_F32_SHIFT = 4,
    MODE_DENORMAL_F64_SHIFT = 6, /* f16 too */
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_FP16_OVERFLOW = 1 << 23,
    MODE_GPR_INDEX = 1 << 27,
    MODE_VSKIP = 1 << 28,
    MODE_BRANCH_STACK_SHIFT = 29,
};

typedef enum {
    WAVE_READY,   /* can go on: it was stepped, slept, or reached its step limit */
    WAVE_SIGNAL,  /* has executed s_barrier_signal, which its group is to count; it can go on */
    WAVE_BARRIER, /* has executed s_barrier or s_barrier_wait, and goes on from there when run */
    WAVE_ENDED,
    WAVE_FAULTED, /* see engine_fault; the pc is that of the faulting instruction */
} WaveStatus;

/* A workgroup's split barrier, as its waves' instructions read it. The group keeps the counts. */
typedef struct {
    uint32_t members; /* the waves that have not ended */
    uint32_t signals; /* since it was last complete */
} BarrierCounts;

typedef struct Engine Engine;

/*
 * Plain data, ready when zeroed: between runs, anything may be read, written or copied. Allocate
 * it aligned to 64. The pages of unused VGPRs are never touched.
 */
typedef struct Wave {
    _Alignas(64) uint32_t sgpr[SLOT_COUNT];
    uint32_t scc; /* 0 or 1 */
    uint32_t mode;
    uint32_t trap_status;
    uint32_t vgpr_count; /* those allocated, which bounds relative indexing; 0 for all */
    uint32_t lane_count; /* the wave size; 0 for WAVE_LANES */
    uint32_t index;      /* within its group */
    bool unwatched;      /* nothing will look at its registers, so wave_run may skip dead results */
    WaveStatus status;
    uint64_t pc;    /* an address in Memory; stale while a handler runs, which has op->pc */
    uint64_t steps; /* instructions executed */
    /* The dispatcher's; only memory and barrier instructions look at these. */
    struct Group *group;
    struct WavePort *port;
    const BarrierCounts *barrier; /* NULL for a wave on its own */

    /* Set by wave_run and wave_step for their handlers. */
    Engine *engine;
    Vreg temporary[WAVE_TEMPORARIES];

    Vreg vgpr[WAVE_VGPRS];
} Wave;

/* The leading bytes of a Wave that hold all of its state, if it uses `vgprs` VGPRs. */
static inline size_t wave_bytes(unsigned vgprs)
{
    return offsetof(Wave, vgpr) + vgprs * sizeof(Vreg);
}

static inline unsigned wave_vgprs(const Wave *wave)
{
    return wave->vgpr_count ? wave->vgpr_count : MAX_VGPRS;
}

static inline uint64_t wave_pair(const Wave *wave, unsigned slot)
{
    uint64_t value;
    memcpy(&value, &wave->sgpr[slot], sizeof value);
    return value;
}

static inline void wave_set_pair(Wave *wave, unsigned slot, uint64_t value)
{
    memcpy(&wave->sgpr[slot], &value, sizeof value);
}

static inline unsigned wave_lanes(const Wave *wave)
{
    return wave->lane_count ? wave->lane_count : WAVE_LANES;
}

/* The lane that a number selects. Wave sizes are powers of two. */
static inline unsigned wave_lane_at(const Wave *wave, uint64_t number)
{
    return (unsigned)number & (wave_lanes(wave) - 1);
}

/* Where a scalar register is kept. */
static inline unsigned wave_slot_of(const Wave *wave, unsigned code)
{
    return code == REG_EXEC_HI && wave_lanes(wave) < WAVE_LANES ? SLOT_IDLE_EXEC_HI : code;
}

/* The lane mask that starts at a slot, such as VCC. */
static inline uint64_t wave_mask(const Wave *wave, unsigned slot)
{
    return wave_pair(wave, slot) & UINT64_MAX >> (WAVE_LANES - wave->lane_count) % WAVE_LANES;
}

/* For speed this is not cut to the wave size: the upper slot holds 0 in a wave32. */
static inline uint64_t wave_exec(const Wave *wave)
{
    return wave_pair(wave, SLOT_EXEC);
}

#endif
