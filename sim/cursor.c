/*
 * A wave runs until it ends, reaches a barrier or has had its turn, and a group until it ends. A
 * group that seems to wait for another is joined by more, as on a GPU, where many are resident.
 */
#include "sim/schedule.h"

enum {
    WAVE_TURN = 1 << 13, /* instructions */
    GROUP_TURN = 1 << 18,
    MAX_RESIDENT_WAVES = 2560, /* as on the largest of these chips */
    MAX_CLAIM = 64,            /* groups taken from the queue at once */
    ROUNDS_WHILE_POLLING = 4,  /* before more groups are let in */
    ROUNDS_OTHERWISE = 256,
    SHARES_WITHOUT_POLLING = 8, /* the others then have this many times less than the oldest */
};

static Group *current_group(const Cursor *cursor)
{
    return cursor->residents.items[cursor->at.position];
}

static bool admit_group(Cursor *cursor)
{
    Dispatch *dispatch = cursor->dispatch;
    Schedule *at = &cursor->at;
    if (at->claimed == at->claimed_end) {
        uint64_t share = dispatch->group_count / dispatch->worker_count / MAX_RESIDENT_WAVES;
        uint64_t count = MIN_OF(share * 16 + 1, MAX_CLAIM);
        uint64_t first = atomic_fetch_add(&dispatch->next_group, count);
        at->claimed = MIN_OF(first, dispatch->group_count);
        at->claimed_end = MIN_OF(first + count, dispatch->group_count);
    }
    if (at->claimed == at->claimed_end || at->claimed > atomic_load(&dispatch->faulted_group))
        return false;
    VEC_PUSH(&cursor->residents, group_start(dispatch, cursor->worker, at->claimed++));
    return true;
}

static void end_round(Cursor *cursor)
{
    Schedule *at = &cursor->at;
    bool is_stuck = ++at->idle_rounds >= (at->polled ? ROUNDS_WHILE_POLLING : ROUNDS_OTHERWISE);
    uint64_t faulted = atomic_load(&cursor->dispatch->faulted_group);
    /* A lower group may be hung too, and which is named must not depend on the threads' speeds. */
    bool may_hang_first =
        cursor->dispatch->hung && !at->polled && cursor->residents.items[0]->index < faulted;
    if (at->idle_rounds >= ROUNDS_WHILE_POLLING && faulted != NO_GROUP && !may_hang_first)
        at->finished = true;
    if (is_stuck) {
        size_t waves =
            (size_t)cursor->residents.items[0]->wave_count * cursor->dispatch->worker_count;
        size_t count = cursor->residents.count, wanted = at->polled ? 2 * count : count + 1;
        while (cursor->residents.count < MIN_OF(wanted, MAX_RESIDENT_WAVES / waves) &&
               admit_group(cursor))
            continue;
        if (!at->polled)
            at->idle_rounds = 0;
    }
    at->waits = at->polled;
    at->polled = false;
    at->position = 0;
}

/* Gives a turn to the first wave from `first` on that can run. */
static void choose_wave(Cursor *cursor, unsigned first)
{
    Group *group = current_group(cursor);
    if (group_release_barrier(group))
        first = 0;
    for (;; first++) {
        if (first >= group->wave_count)
            first = 0;
        if (group->members[first].state == MEMBER_READY)
            break;
    }
    cursor->at.wave = first;
    /* Under a low step limit, a wave that waits for another must not use it all up. */
    cursor->at.wave_budget = MIN_OF(WAVE_TURN, cursor->dispatch->step_limit / 8 + 1);
}

/* The oldest group has at least half of the time, so that some wave always comes to its end. */
static void begin_group_turn(Cursor *cursor)
{
    Schedule *at = &cursor->at;
    uint64_t turn = MIN_OF(GROUP_TURN, cursor->dispatch->step_limit / 32 + 1);
    uint64_t shares = cursor->residents.count * (at->waits ? 1 : SHARES_WITHOUT_POLLING);
    at->group_budget = at->position ? turn / shares + 1 : turn;
    choose_wave(cursor, group_seat(current_group(cursor))->next_wave);
}

/* The last group stays, so that it can still be read. */
static void retire_group(Cursor *cursor)
{
    Schedule *at = &cursor->at;
    Dispatch *dispatch = cursor->dispatch;
    bool more =
        at->claimed < at->claimed_end || atomic_load(&dispatch->next_group) < dispatch->group_count;
    if (cursor->residents.count == 1 && !more) {
        at->finished = true;
        return;
    }
    Group **slot = &cursor->residents.items[at->position];
    group_destroy(*slot);
    memmove(slot, slot + 1, (--cursor->residents.count - at->position) * sizeof(Group *));
    at->idle_rounds = 0;
    if (at->position && at->waits)
        admit_group(cursor); /* in its place, as the oldest may be waiting for any of them */
    if (at->position == cursor->residents.count)
        at->position = 0;
    if (cursor->residents.count || admit_group(cursor))
        begin_group_turn(cursor);
    else
        at->finished = true;
}

/* Runs the current wave for up to `budget` instructions, and moves on if its turn is over. */
static void advance(Cursor *cursor, uint64_t budget, bool stepped)
{
    Schedule *at = &cursor->at;
    Group *group = current_group(cursor);
    Member *member = &group->members[at->wave];
    uint64_t before = member->steps;
    bool yields = group_run(group, at->wave, budget, stepped);
    uint64_t used = yields ? at->wave_budget : member->steps - before;
    at->wave_budget -= MIN_OF(at->wave_budget, used);
    at->group_budget -= MIN_OF(at->group_budget, used);
    if (member->state == MEMBER_FAULTED || (member->state == MEMBER_READY && at->wave_budget))
        return;

    at->polled |= member->wave->port->polled;
    member->wave->port->polled = false;
    if (!group->running) {
        retire_group(cursor);
    } else if (at->group_budget) {
        choose_wave(cursor, at->wave + 1);
    } else {
        group_seat(group)->next_wave = at->wave + 1;
        if (++at->position == cursor->residents.count)
            end_round(cursor);
        begin_group_turn(cursor);
    }
}

static bool can_advance(const Cursor *cursor)
{
    return !cursor->at.finished &&
           current_group(cursor)->members[cursor->at.wave].state == MEMBER_READY;
}

static void begin(Cursor *cursor, Dispatch *dispatch, Worker *worker)
{
    *cursor = (Cursor){.dispatch = dispatch, .worker = worker};
    if (admit_group(cursor))
        begin_group_turn(cursor);
    else
        cursor->at.finished = true;
}

static void end(Cursor *cursor)
{
    FOR_EACH(group, &cursor->residents)
        group_destroy(*group);
    VEC_FREE(&cursor->residents);
}

void cursor_run_all(Dispatch *dispatch, Worker *worker)
{
    Cursor cursor;
    bool stepped = dispatch->job.observer_count > 0;
    watchdog_start_thread(&dispatch->watchdog);
    begin(&cursor, dispatch, worker);
    while (can_advance(&cursor))
        advance(&cursor, cursor.at.wave_budget, stepped);
    end(&cursor);
    watchdog_finish_thread(&dispatch->watchdog, &worker->work);
}

Cursor *cursor_create(Dispatch *dispatch)
{
    Cursor *cursor = HEAP_NEW(Cursor, 1);
    Worker *worker = dispatch->simulator->workers.items[0];
    worker->dirty_vgprs = WAVE_VGPRS; /* the caller may write any of them */
    begin(cursor, dispatch, worker);
    return cursor;
}

void cursor_free(Cursor *cursor)
{
    if (!cursor)
        return;
    end(cursor);
    free(cursor);
}

bool cursor_current(const Cursor *cursor, Group **group, unsigned *wave)
{
    *group = current_group(cursor);
    *wave = cursor->at.wave;
    return !cursor->at.finished;
}

bool cursor_step(Cursor *cursor)
{
    if (!can_advance(cursor))
        return false;
    advance(cursor, 1, true);
    if (dispatch_fault(cursor->dispatch))
        return false;
    cursor->at.time++;
    return true;
}

uint64_t cursor_time(const Cursor *cursor)
{
    return cursor->at.time;
}

size_t cursor_group_count(const Cursor *cursor)
{
    return cursor->residents.count;
}

Group *cursor_group(const Cursor *cursor, size_t position)
{
    return cursor->residents.items[position];
}
