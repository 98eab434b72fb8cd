/*
 * States of a launch to go back to: dense just behind the present and sparse long before it, so
 * that their number is bounded. Each keeps only the blocks of memory that were written after it.
 */
#ifndef SIM_REPLAY_CHECKPOINTS_H
#define SIM_REPLAY_CHECKPOINTS_H

#include "core/map.h"
#include "sim/scheduler.h"

typedef struct {
    uint64_t wave;
    uint64_t address, return_address;
    unsigned depth; /* 1 for a call from the kernel */
} Call;

typedef VEC(Call) Calls;

/* What is learnt by watching the run, and so must go back with it. */
typedef struct {
    Calls calls;   /* those in progress, of all waves, oldest first */
    IntMap *notes; /* numbers that the job's observers keep; may be NULL */
} Observations;

typedef struct {
    uint64_t time;
    SchedulerSnapshot *snapshot;
    Calls calls;
    IntMap notes;
    IntMap blocks; /* as they were at `time` */
} Checkpoint;

/* Ready when zeroed. */
typedef struct {
    VEC(Checkpoint) list; /* oldest first */
    uint64_t due;         /* the time for the next */
} Checkpoints;

void checkpoints_add(Checkpoints *checkpoints, const Scheduler *scheduler,
                     const Observations *seen);
/* Call before bytes of the memory change. */
void checkpoints_preserve(Checkpoints *checkpoints, const Region *region, uint64_t address,
                          uint64_t size);
/* The time of the last one that is not after `time`. */
uint64_t checkpoints_latest(const Checkpoints *checkpoints, uint64_t time);
/* Goes back to that one, and forgets those after it. */
void checkpoints_restore(Checkpoints *checkpoints, uint64_t time, Scheduler *scheduler,
                         Observations *seen);
size_t checkpoints_bytes(const Checkpoints *checkpoints);
void checkpoints_free(Checkpoints *checkpoints);

#endif
