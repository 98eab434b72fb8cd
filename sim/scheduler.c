/*
 * A wave runs until it ends, reaches a barrier or has had its turn, and a group until it ends. A
 * group that seems to wait for another is joined by more, as on a GPU, where many are resident.
 */
#include "sim/schedule.h"

enum {
    GROUP_TURN = 1 << 18,      /* instructions */
    MAX_RESIDENT_WAVES = 2560, /* as on the largest of these chips */
    MAX_CLAIM = 64,            /* groups taken from the queue at once */
    ROUNDS_WHILE_POLLING = 4,  /* before more groups are let in */
    ROUNDS_OTHERWISE = 256,
    SHARES_WITHOUT_POLLING = 8, /* the others then have this many times less than the oldest */
};

static Group *current_group(const Scheduler *scheduler)
{
    return scheduler->residents.items[scheduler->at.position];
}

static unsigned resident_waves(const Dispatch *dispatch)
{
    return MAX_OF(dispatch->job.resident_waves, MAX_RESIDENT_WAVES);
}

static bool admit_group(Scheduler *scheduler)
{
    Dispatch *dispatch = scheduler->dispatch;
    Schedule *at = &scheduler->at;
    if (dispatch_is_abandoned(dispatch))
        return false;
    if (at->claimed == at->claimed_end) {
        uint64_t share = dispatch->group_count / dispatch->worker_count / resident_waves(dispatch);
        uint64_t count = MIN_OF(share * 16 + 1, MAX_CLAIM);
        uint64_t first = atomic_fetch_add(&dispatch->next_group, count);
        at->claimed = MIN_OF(first, dispatch->group_count);
        at->claimed_end = MIN_OF(first + count, dispatch->group_count);
    }
    if (at->claimed == at->claimed_end || at->claimed > atomic_load(&dispatch->faulted_group))
        return false;
    VEC_PUSH(&scheduler->residents, group_start(dispatch, scheduler->worker, at->claimed++));
    return true;
}

static void end_round(Scheduler *scheduler)
{
    Schedule *at = &scheduler->at;
    bool is_stuck = ++at->idle_rounds >= (at->polled ? ROUNDS_WHILE_POLLING : ROUNDS_OTHERWISE);
    uint64_t faulted = atomic_load(&scheduler->dispatch->faulted_group);
    /* A lower group may be hung too, and which is named must not depend on the threads' speeds. */
    bool may_hang_first =
        scheduler->dispatch->hung && !at->polled && scheduler->residents.items[0]->index < faulted;
    if (at->idle_rounds >= ROUNDS_WHILE_POLLING && faulted != NO_GROUP && !may_hang_first)
        at->finished = true;
    if (is_stuck) {
        size_t waves =
            (size_t)scheduler->residents.items[0]->wave_count * scheduler->dispatch->worker_count;
        size_t count = scheduler->residents.count, wanted = at->polled ? 2 * count : count + 1;
        size_t room = divide_up(resident_waves(scheduler->dispatch), waves);
        if (scheduler->dispatch->is_split) /* whose parts see one group at a time */
            dispatch_abandon(scheduler->residents.items[0], SPLIT_IN_ORDER);
        while (scheduler->residents.count < MIN_OF(wanted, room) && admit_group(scheduler))
            continue;
        if (!at->polled)
            at->idle_rounds = 0;
    }
    at->waits = at->polled;
    at->polled = false;
    at->position = 0;
}

/* Gives a turn to the first wave from `first` on that can run. */
static void choose_wave(Scheduler *scheduler, unsigned first)
{
    scheduler->at.wave = next_ready_wave(current_group(scheduler), first);
    scheduler->at.wave_budget = wave_turn(scheduler->dispatch);
}

/* The oldest group has at least half of the time, so that some wave always comes to its end. */
static void begin_group_turn(Scheduler *scheduler)
{
    Schedule *at = &scheduler->at;
    uint64_t turn = MIN_OF(GROUP_TURN, scheduler->dispatch->step_limit / 32 + 1);
    uint64_t shares = scheduler->residents.count * (at->waits ? 1 : SHARES_WITHOUT_POLLING);
    at->group_budget = at->position ? turn / shares + 1 : turn;
    choose_wave(scheduler, group_slot(current_group(scheduler))->next_wave);
}

/* The last group stays, so that it can still be read. */
static void retire_group(Scheduler *scheduler)
{
    Schedule *at = &scheduler->at;
    Dispatch *dispatch = scheduler->dispatch;
    bool more =
        at->claimed < at->claimed_end || atomic_load(&dispatch->next_group) < dispatch->group_count;
    if (scheduler->residents.count == 1 && !more) {
        at->finished = true;
        return;
    }
    Group **place = &scheduler->residents.items[at->position];
    group_destroy(*place);
    memmove(place, place + 1, (--scheduler->residents.count - at->position) * sizeof(Group *));
    at->idle_rounds = 0;
    if (at->position && at->waits)
        admit_group(scheduler); /* in its place, as the oldest may be waiting for any of them */
    if (at->position == scheduler->residents.count)
        at->position = 0;
    if (scheduler->residents.count || admit_group(scheduler))
        begin_group_turn(scheduler);
    else
        at->finished = true;
}

/* Runs the current wave for up to `budget` instructions, and moves on if its turn is over. */
static void advance(Scheduler *scheduler, uint64_t budget, bool stepped)
{
    Schedule *at = &scheduler->at;
    Group *group = current_group(scheduler);
    uint64_t used = group_run_waves(group, at, budget, stepped);
    GroupWave *resident = &group->waves[at->wave];
    at->wave_budget -= MIN_OF(at->wave_budget, used);
    at->group_budget -= MIN_OF(at->group_budget, used);
    if (resident->state == RUN_FAULTED || (resident->state == RUN_READY && at->wave_budget))
        return;

    at->polled |= resident->wave->port->polled;
    resident->wave->port->polled = false;
    if (!group->running) {
        retire_group(scheduler);
    } else if (at->group_budget) {
        choose_wave(scheduler, at->wave + 1);
    } else {
        group_slot(group)->next_wave = at->wave + 1;
        if (++at->position == scheduler->residents.count)
            end_round(scheduler);
        begin_group_turn(scheduler);
    }
}

static bool can_advance(const Scheduler *scheduler)
{
    return !scheduler->at.finished &&
           current_group(scheduler)->waves[scheduler->at.wave].state == RUN_READY;
}

static void begin(Scheduler *scheduler, Dispatch *dispatch, Worker *worker)
{
    *scheduler = (Scheduler){.dispatch = dispatch, .worker = worker};
    if (admit_group(scheduler))
        begin_group_turn(scheduler);
    else
        scheduler->at.finished = true;
}

static void end(Scheduler *scheduler)
{
    FOR_EACH(group, &scheduler->residents)
        group_destroy(*group);
    VEC_FREE(&scheduler->residents);
}

void scheduler_run_all(Dispatch *dispatch, Worker *worker)
{
    Scheduler scheduler;
    bool stepped = dispatch->job.observer_count > 0;
    watchdog_start_thread(&dispatch->watchdog);
    begin(&scheduler, dispatch, worker);
    while (can_advance(&scheduler))
        advance(&scheduler, scheduler.at.wave_budget, stepped);
    end(&scheduler);
    watchdog_finish_thread(&dispatch->watchdog, &worker->work);
}

Scheduler *scheduler_create(Dispatch *dispatch)
{
    Scheduler *scheduler = HEAP_NEW(Scheduler, 1);
    Worker *worker = dispatch->simulator->workers.items[0];
    worker->dirty_vgprs = MAX_VGPRS; /* the caller may write any of them */
    worker->dirty_agprs = target_agprs(dispatch_target(dispatch));
    begin(scheduler, dispatch, worker);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler)
{
    if (!scheduler)
        return;
    end(scheduler);
    free(scheduler);
}

bool scheduler_current(const Scheduler *scheduler, Group **group, unsigned *wave)
{
    *group = current_group(scheduler);
    *wave = scheduler->at.wave;
    return !scheduler->at.finished;
}

bool scheduler_step(Scheduler *scheduler)
{
    if (!can_advance(scheduler))
        return false;
    advance(scheduler, 1, true);
    if (dispatch_fault(scheduler->dispatch))
        return false;
    scheduler->at.time++;
    return true;
}

uint64_t scheduler_time(const Scheduler *scheduler)
{
    return scheduler->at.time;
}

size_t scheduler_group_count(const Scheduler *scheduler)
{
    return scheduler->residents.count;
}

Group *scheduler_group(const Scheduler *scheduler, size_t position)
{
    return scheduler->residents.items[position];
}
