/*
 * A launch that can move to any moment of its run. Time counts the instructions that all waves have
 * completed; going back restores a checkpoint and runs forward from it, which is exact because the
 * order of waves is fixed.
 */
#ifndef SIM_REPLAY_REPLAY_H
#define SIM_REPLAY_REPLAY_H

#include "sim/replay/checkpoints.h"

typedef struct Replay Replay;

/*
 * `checks` is a set of CheckKind. The checkers see each instruction once, however often it is run;
 * the job's observers see every run of it, after its call or return has been noted. What they keep
 * in `notes`, which may be NULL, goes back with time. NULL after an error.
 */
Replay *replay_create(Simulator *simulator, const Program *program, const SimJob *job,
                      unsigned checks, IntMap *notes, Diag *diag);
void replay_free(Replay *replay);

/* For reading the state. Its groups and waves move whenever time does. */
const Scheduler *replay_scheduler(const Replay *replay);
Dispatch *replay_dispatch(const Replay *replay);

void replay_step(Replay *replay);
/* To the moment before instruction number `time`, or to where the run stops before that. */
void replay_seek(Replay *replay, uint64_t time);
/* Back to time 0, without the edits. */
void replay_restart(Replay *replay);
/* The last time not after `time` that can be reached without running anything. */
uint64_t replay_checkpoint(const Replay *replay, uint64_t time);
size_t replay_bytes(const Replay *replay); /* that the checkpoints hold */

/* Waves are numbered through the whole launch, with the same count of numbers for each group. */
uint64_t launch_waves_per_group(const Launch *launch, const Target *target);
uint64_t replay_wave_number(const Replay *replay, const Group *group, unsigned wave);
/* False unless its group is in progress. */
bool replay_find_wave(const Replay *replay, uint64_t number, Group **group, unsigned *wave);
/* The call that is `frame` levels out from the wave's innermost one; NULL if there is none. */
const Call *replay_call(const Replay *replay, uint64_t wave, unsigned frame);

/* The `index`th finding that the checkers first made at that time, or NULL. */
const Finding *replay_finding(const Replay *replay, uint64_t time, size_t index);

typedef struct {
    uint64_t wave; /* whose LDS, scratch or registers are meant */
    unsigned lane;
    bool is_register;
    Space space;
    uint64_t address; /* of one byte, or a register's code */
} ReplayCell;

/* Where a byte of memory lies on the host, until time moves; NULL if there is no such byte. */
const uint8_t *replay_byte(const Replay *replay, ReplayCell cell);
/*
 * Changes a cell from now on, also whenever the run passes this time again. It undoes a fault, and
 * forgets later edits. False for a cell that does not exist or is read-only.
 */
bool replay_edit(Replay *replay, ReplayCell cell, uint32_t value);

#endif
