/* The state of a timed run, shared by the files of sim/timing. */
#ifndef SIM_TIMING_MODEL_H
#define SIM_TIMING_MODEL_H

#include "core/map.h"
#include "sim/dispatch.h"
#include "sim/timing/cost.h"
#include "sim/timing/hierarchy.h"

#define NEVER UINT64_MAX

enum { COUNTER_DEPTH = 64 };

typedef struct {
    uint64_t ready; /* the first cycle at which `next` could issue; NEVER at a barrier */
    Cost *next;
    /* Held directly, since a wave is seldom in the host's caches and each hop would miss. */
    Group *group;
    Wave *state;
    uint64_t scalar_from; /* the first cycle for a scalar ALU instruction */
    uint64_t fetched_line;
    uint8_t port; /* of `next` */
    uint8_t priority, simd, slot, index;
    bool ended; /* and keeps its slot until its stores are done */
    uint32_t raised[WAITCNT_FIELDS];
    uint64_t drained[WAITCNT_FIELDS]; /* when each counter falls to zero */
    uint64_t started, barrier_from;
    /* When each of the latest operations that raised a counter completes; never out of order. */
    struct Completion {
        uint64_t cycle;
        const Cost *of;
    } done[WAITCNT_FIELDS][COUNTER_DEPTH];
} TimedWave;

typedef struct {
    Group *group;
    unsigned resident; /* waves that hold a slot */
    TimedWave waves[];
} TimedGroup;

typedef struct {
    uint64_t next_slot; /* the next cycle at which anything could issue */
    uint64_t port_free[PORT_COUNT];
    unsigned count, slots_taken;
    TimedWave *waves[SIMD_WAVES]; /* by priority, then by age */
} Simd;

typedef struct {
    unsigned index, groups, waves, next_simd;
    uint64_t l1_free, lds_free;
    uint64_t last_return; /* the L1 answers in order, whichever wave asked */
    Simd simds[CU_SIMDS];
} ComputeUnit;

typedef struct {
    uint64_t group;
    unsigned wave;
    IssueCycles *cycles; /* NULL if no wave is followed */
} Followed;

typedef struct {
    const Board *board;
    const Target *target; /* of the program */
    Dispatch *dispatch;
    TimingReport *report;
    bool stopped, record_timeline;
    Followed followed;

    Hierarchy memory;
    ComputeUnit *units;
    Server dispatcher;
    uint64_t next_group, group_count;
    VEC(TimedGroup *) groups; /* by Group.slot */

    Arena arena;
    IntMap costs; /* by address */
    VEC(Cost *) all_costs;
    uint64_t busy[RESOURCE_COUNT]; /* cycles, summed over the units of a kind */
    uint64_t sample_interval, retired_wave_cycles;
    size_t detail_spans;
    Footprint footprint; /* of the instruction in hand */
} Model;

/* compute_unit.c */

/* Starts the next workgroup, if there is one and it fits. */
bool unit_admit_group(Model *model, ComputeUnit *unit, uint64_t cycle);
/* Runs every slot before `end`, and returns the cycle of the next one. */
uint64_t unit_run(Model *model, ComputeUnit *unit, uint64_t end);

/* issue.c */

/* Finds the wave's next instruction, and when it could issue, given that the wave is free at
 * `cycle`. */
void wave_prepare(Model *model, ComputeUnit *unit, TimedWave *wave, Cost *previous, uint64_t cycle);
/* Runs the wave's next instruction, and occupies what that needs. */
RunState wave_issue(Model *model, ComputeUnit *unit, TimedWave *wave, uint64_t cycle);
/* Holds the wave up until `cycle`, if that is later than it is ready. */
void wave_stall(Model *model, const ComputeUnit *unit, TimedWave *wave, Stall stall,
                uint64_t cycle);

/* timeline.c */

void timeline_add_span(Model *model, const ComputeUnit *unit, const TimedWave *wave, Stall stall,
                       uint64_t start, uint64_t end);
void timeline_sample(Model *model, uint64_t cycle, bool last);

/* summary.c */

void summarise_run(Model *model);

#endif
