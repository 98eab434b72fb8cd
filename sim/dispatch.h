/* A launch in progress, for callers that choose which wave runs next. */
#ifndef SIM_DISPATCH_H
#define SIM_DISPATCH_H

#include "sim/machine/wavefront.h"
#include "sim/sim.h"

enum { MAX_GROUP_WAVES = 32 };

typedef enum { RUN_READY, RUN_AT_BARRIER, RUN_ENDED, RUN_FAULTED } RunState;

/* A wave as its workgroup sees it. */
typedef struct {
    Wave *wave;
    RunState state;
    uint64_t lanes; /* those that hold a work-item */
    uint64_t steps; /* instructions run */
    /* Of a split barrier: its signals since that was last complete, and whether it has been so
     * since the wave last waited. */
    uint32_t signalled;
    bool may_pass;
} GroupWave;

struct Group {
    Dispatch *dispatch;
    uint64_t index; /* x varies fastest */
    uint32_t id[3], size[3];
    /* Groups that exist at one time have different small numbers here, for side tables. */
    uint32_t slot;
    uint8_t *lds;
    uint32_t lds_bytes;
    uint64_t scratch_bytes; /* of each wave */
    unsigned wave_count;
    unsigned running, waiting; /* waves that have not ended, and those of them at a barrier */
    BarrierCounts barrier;
    GroupWave waves[MAX_GROUP_WAVES];
};

/* Sets up the arguments and the runtime's regions. Returns NULL after an error. */
Dispatch *dispatch_create(Simulator *simulator, const SimJob *job, Diag *diag);
/* Destroy its groups first. Fills `result` but for `seconds`, if it is not NULL. */
void dispatch_finish(Dispatch *dispatch, SimResult *result);

const SimJob *dispatch_job(const Dispatch *dispatch);
const Program *dispatch_program(const Dispatch *dispatch);
const Target *dispatch_target(const Dispatch *dispatch); /* with the kernel's wave size */
uint32_t dispatch_lds_bytes(const Dispatch *dispatch);   /* of each group, static and dynamic */
unsigned dispatch_wave_lanes(const Dispatch *dispatch);
const Finding *dispatch_fault(const Dispatch *dispatch); /* the first; NULL if there was none */
const Text *dispatch_printed(Dispatch *dispatch);        /* so far */

/* `index` is below launch_group_count. */
Group *group_create(Dispatch *dispatch, uint64_t index);
void group_destroy(Group *group);

/* `size` bytes at a position in a wave's scratch, until it next runs; NULL if out of range. */
uint8_t *group_scratch(Group *group, unsigned wave, uint64_t position, unsigned size);

/* The instruction that a wave will run next; `inst` is NULL if there is no valid one there. */
Step group_peek(const Group *group, unsigned wave);
/*
 * Runs one instruction of a RUN_READY wave under the job's observers, and returns its new state.
 * A wave that faults stays at the instruction. The step limit is enforced here.
 */
RunState group_step(Group *group, unsigned wave);
/*
 * Lets the waves at a barrier go on, if all that have not ended are there. True if it did. A split
 * barrier needs no such call: it lets them go with the last signal.
 */
bool group_release_barrier(Group *group);

#endif
