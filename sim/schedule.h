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

/* In instructions. Under a low step limit, a wave that waits for another must not use it all up. */
static inline uint64_t wave_turn(const Dispatch *dispatch)
{
    enum { WAVE_TURN = 1 << 13 };
    return MIN_OF(WAVE_TURN, dispatch->step_limit / 8 + 1);
}

/* The first from `first` on that can run, or from the start if all have come to a barrier. */
static inline unsigned next_ready_wave(Group *group, unsigned first)
{
    if (group->waiting >= group->running && group_release_barrier(group))
        first = 0;
    for (;; first++) {
        if (first >= group->wave_count)
            first = 0;
        if (group->waves[first].state == RUN_READY)
            return first;
    }
}

/*
 * As group_run for the current wave. While unobserved waves do no more than end or reach a barrier,
 * it gives the next its turn, as the scheduler would. Returns how much the last used of its own.
 */
uint64_t group_run_waves(Group *group, Schedule *at, uint64_t budget, bool stepped);

#endif
