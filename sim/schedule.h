/* The order in which one thread runs waves: the insides of a Scheduler. */
#ifndef SIM_SCHEDULE_H
#define SIM_SCHEDULE_H

#include "sim/scheduler.h"
#include "sim/state.h"

/* Plain numbers, so that a snapshot can copy them. */
typedef struct {
    size_t position; /* of the current group among the residents */
    unsigned wave;
    uint64_t wave_budget, group_budget; /* instructions left in their turns */
    uint64_t claimed, claimed_end;      /* groups taken from the queue but not yet started */
    unsigned idle_rounds;               /* over the residents, in which no group ended */
    bool polled;                        /* in this round */
    bool waits;                         /* some wave polled in the last round */
    bool finished;
    uint64_t time;
} Schedule;

struct Scheduler {
    Dispatch *dispatch;
    Worker *worker;
    VEC(Group *) residents; /* oldest first */
    Schedule at;
};

#endif
