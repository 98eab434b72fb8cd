/* The cycle model: runs a launch on a board, and accounts for its time. */
#ifndef SIM_TIMING_TIMING_H
#define SIM_TIMING_TIMING_H

#include "core/enum_order.h"
#include "sim/sim.h"
#include "sim/timing/board.h"

enum { CU_SIMDS = 4, SIMD_WAVES = 10 };

/* What a wave spends a cycle on. */
typedef enum {
    STALL_NONE, /* executing */
    STALL_VALU, /* these four: ready, but other waves have the unit */
    STALL_SCALAR,
    STALL_VMEM,
    STALL_LDS,
    STALL_VMCNT,
    STALL_LGKMCNT,
    STALL_BARRIER,
    STALL_BRANCH, /* refilling after a taken branch, or waiting for its condition */
    STALL_FETCH,
    STALL_DEPENDENCY, /* a scalar instruction after a vector one that writes an SGPR */
    STALL_COUNT
} Stall;
ASSERT_CONSECUTIVE(STALL_VALU, STALL_SCALAR, STALL_VMEM, STALL_LDS);

typedef enum {
    RESOURCE_VALU,
    RESOURCE_SCALAR,
    RESOURCE_LDS,
    RESOURCE_L1,
    RESOURCE_L2, /* its busiest slice */
    RESOURCE_DRAM,
    RESOURCE_DISPATCHER,
    RESOURCE_COUNT
} BoardResource;

typedef enum { CACHE_INSTRUCTION, CACHE_SCALAR, CACHE_L1, CACHE_L2, CACHE_COUNT } CacheKind;
typedef enum {
    LIMITED_BY_HARDWARE,
    LIMITED_BY_VGPRS,
    LIMITED_BY_SGPRS,
    LIMITED_BY_LDS,
    LIMITED_BY_BARRIERS,
    LIMITED_BY_GROUP_SIZE,
    LIMITED_BY_GRID
} OccupancyLimit;

typedef struct {
    const char *key;   /* for JSON */
    const char *label; /* for people */
} TimingTerm;

extern const TimingTerm stall_terms[STALL_COUNT], resource_terms[RESOURCE_COUNT],
    cache_terms[CACHE_COUNT], occupancy_terms[LIMITED_BY_GRID + 1];

typedef struct {
    unsigned vgprs, sgprs, lds_bytes; /* as allocated */
    unsigned group_waves;
    unsigned simd_waves; /* that the registers allow */
    unsigned cu_groups;  /* that LDS and barriers allow */
    double possible;     /* waves per SIMD, all limits taken together */
    double achieved;     /* the mean over the run and over the compute units in use */
    OccupancyLimit limit;
} Occupancy;

/* Sums over every wave. A wait is charged to the instruction that it held up; but queueing for a
 * unit, to those that kept the unit busy. */
typedef struct {
    uint64_t address, executed;
    uint64_t awaited; /* the address of the memory instruction that it last waited for, or 0 */
    uint64_t lanes;   /* active ones, for a vector instruction */
    uint64_t cycles[STALL_COUNT];
    uint64_t lines, l1_misses; /* of vector memory */
    uint64_t conflict_cycles;  /* of LDS */
} InstProfile;

typedef struct {
    uint64_t accesses, hits;
} HitCount;

/* A wave's life if `stall` is STALL_NONE, and otherwise one of its longer waits. */
typedef struct {
    uint64_t start, end;
    uint64_t group, address;
    uint16_t cu;
    uint8_t simd, slot, wave, stall;
} WaveSpan;

/* Running totals for the whole board. */
typedef struct {
    uint64_t cycle, wave_cycles, valu_cycles, dram_bytes;
} BoardSample;

typedef struct {
    Board board;
    uint64_t cycles;
    double seconds;
    unsigned units_used;
    Occupancy occupancy;
    double utilisation[RESOURCE_COUNT];         /* 0 to 1; of the compute units in use */
    uint64_t vector_instructions, vector_lanes; /* of the vector ALU */
    uint64_t flops, operations; /* a multiply-add is two of both; operations include integers */
    HitCount caches[CACHE_COUNT];
    uint64_t dram_read_bytes, dram_written_bytes;
    uint64_t lds_cycles, lds_conflict_cycles;
    uint64_t wave_cycles[STALL_COUNT];
    VEC(InstProfile) instructions; /* those that ran, by address */

    /* With `record_timeline`. Both are bounded: waits are kept for compute unit 0 alone. */
    VEC(WaveSpan) spans;
    VEC(BoardSample) samples;
    uint64_t detail_end,
        spans_end; /* the cycles from which unit 0's, and the others', are left out */
} TimingReport;

typedef struct {
    const Board *board; /* NULL for one that suits the program's target */
    bool record_timeline;
} TimingOptions;

/* As sim_run, under the job's observers too. Free `result` and `report` either way. */
bool timing_run(Simulator *simulator, const SimJob *job, const TimingOptions *options,
                SimResult *result, TimingReport *report, Diag *diag);
void timing_report_free(TimingReport *report);

/* What limits the kernel: a BoardResource's key, or "latency"; and a sentence that says so. */
const char *timing_bottleneck(const TimingReport *report, Text *sentence);

enum { MAX_FOLLOWED_STEPS = 1 << 20 };
typedef VEC(uint64_t) IssueCycles;

/*
 * For a debugger, which runs waves in an order of its own: the cycle at which each instruction of
 * one wave issues, and last the cycle at which it ends. Runs the job until then, or for
 * MAX_FOLLOWED_STEPS of that wave, so give it a Memory of its own. VEC_FREE the cycles.
 */
bool timing_follow_wave(Simulator *simulator, const SimJob *job, const Board *board, uint64_t group,
                        unsigned wave, IssueCycles *cycles, Diag *diag);

#endif
