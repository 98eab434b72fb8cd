/* Walks through a whole launch, in the same order every time and however the steps are divided. */
#ifndef SIM_SCHEDULER_H
#define SIM_SCHEDULER_H

#include "sim/dispatch.h"

typedef struct Scheduler Scheduler;
typedef struct SchedulerSnapshot SchedulerSnapshot;

Scheduler *scheduler_create(Dispatch *dispatch);
void scheduler_free(Scheduler *scheduler); /* before dispatch_finish */

/*
 * The wave that runs next, or the one that faulted. False once the launch has ended; `group` and
 * `wave` are then those that ran last, and can still be read.
 */
bool scheduler_current(const Scheduler *scheduler, Group **group, unsigned *wave);
/* Runs one instruction under the job's observers. False if it faulted, or none was left. */
bool scheduler_step(Scheduler *scheduler);
uint64_t scheduler_time(const Scheduler *scheduler); /* instructions run so far, by all waves */

/* The groups in progress: one as a rule, more while groups wait for each other. */
size_t scheduler_group_count(const Scheduler *scheduler);
Group *scheduler_group(const Scheduler *scheduler, size_t position);

/*
 * Everything but the job's Memory and its observers' state: registers, LDS, GDS, scratch, the
 * fault and the place in the launch. Restoring calls no observer, and moves groups and waves.
 */
SchedulerSnapshot *scheduler_snapshot(const Scheduler *scheduler);
void scheduler_restore(Scheduler *scheduler, const SchedulerSnapshot *snapshot);
size_t scheduler_snapshot_bytes(const SchedulerSnapshot *snapshot);
void scheduler_snapshot_free(SchedulerSnapshot *snapshot);

#endif
