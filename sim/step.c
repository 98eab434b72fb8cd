/* Runs one wave of a workgroup, plainly or under observers. */
#include "sim/abi.h"
#include "sim/hostcall.h"
#include "sim/schedule.h"

#include <inttypes.h>

enum {
    EXACT_STEPS = 1 << 10,   /* this close to the step limit, a wave is stepped */
    TRACKED_STEPS = 1 << 14, /* of a listing's first wave, to see which registers it writes */
};

static void stop_wave(Group *group, unsigned index, WaveFault fault)
{
    group->waves[index].state = RUN_FAULTED;
    dispatch_report(group->dispatch, group, index, fault);
}

static void stop_hung_wave(Group *group, unsigned index, const char *awaited)
{
    Text message = {0};
    if (awaited)
        text_printf(&message, "the wave waits for %s, and no other wave comes to an end", awaited);
    else
        text_printf(&message, "the wave has not ended after %" PRIu64 " instructions",
                    MIN_OF(group->waves[index].steps, group->dispatch->step_limit));
    if (!awaited)
        text_add(&message, "; if this is not an endless loop, allow more with --max-steps N");
    stop_wave(group, index,
              (WaveFault){awaited ? FAULT_DEADLOCK : FAULT_STEP_LIMIT, message.data, NO_LANE});
    text_free(&message);
}

/* Ends a period of the group's work, and tells whether wave `index` is hung. */
static bool is_hung(Group *group, unsigned index)
{
    GroupSlot *slot = group_slot(group);
    Watchdog *watchdog = &group->dispatch->watchdog;
    uint32_t polling = slot->work.polling_waves;
    bool all_stalled =
        watchdog_add_work(watchdog, &slot->worker->work, work_end_period(&slot->work));
    if (!polling)
        return all_stalled || slot->work.total >= watchdog->limit;
    const SimJob *job = &group->dispatch->job;
    if (all_stalled && job->may_be_answered && job->may_be_answered(job->answer_context)) {
        watchdog_note_progress(watchdog, &slot->worker->work);
        return false;
    }
    /* For a while, a wave that waits is spared in case the turn comes to one that spins alone. */
    return all_stalled &&
           (!(polling >> index & 1) || ++slot->work.spared_periods > 2 * group->wave_count);
}

/* False if the wave is blocked, and must try again later. */
static bool settle_unended(Group *group, unsigned index, WaveStatus status)
{
    Dispatch *dispatch = group->dispatch;
    Worker *worker = group_slot(group)->worker;
    GroupWave *resident = &group->waves[index];
    const char *awaited = NULL;
    if (status == WAVE_FAULTED) {
        const WaveFault *fault = engine_fault(worker->engine);
        if (!string_equal(fault->kind, FAULT_BLOCKED)) {
            stop_wave(group, index, *fault);
            return true;
        }
        awaited = fault->message;
        resident->wave->status = WAVE_READY;
        resident->wave->port->polled = true;
        group_slot(group)->work.polling_waves |= 1u << index;
    }
    if (dispatch->startup.hostcall_buffer && !hostcall_serve(dispatch->startup.hostcall_buffer)) {
        stop_wave(group, index,
                  (WaveFault){FAULT_UNSUPPORTED, "the only hostcall service is printf", NO_LANE});
        return true;
    }
    bool hung = group_slot(group)->work.sampled >= SAMPLE_LENGTH && is_hung(group, index) &&
                (awaited || !dispatch->job.launch->max_steps);
    if (hung || resident->steps >= dispatch->step_limit) {
        dispatch->hung = hung;
        stop_hung_wave(group, index, awaited);
    } else if (status == WAVE_BARRIER && !dispatch->splits_barriers) {
        resident->state = RUN_AT_BARRIER;
        group->waiting++;
    } else if (status == WAVE_BARRIER) {
        group_wait(group, index);
    } else if (status == WAVE_SIGNAL) {
        group_signal(group, index);
    }
    return !awaited;
}

/* Acts on how a run of the wave stopped. False if it is blocked. */
static inline bool settle(Group *group, unsigned index, WaveStatus status)
{
    const Dispatch *dispatch = group->dispatch;
    Worker *worker = group_slot(group)->worker;
    GroupWave *resident = &group->waves[index];
    uint64_t steps = resident->wave->steps - resident->steps;
    resident->steps += steps;
    worker->instructions += steps;
    if (dispatch_is_abandoned(dispatch)) {
        resident->state = RUN_FAULTED;
        return true;
    }
    if (status != WAVE_FAULTED && launch_is_cancelled(dispatch->job.launch)) {
        stop_wave(group, index, (WaveFault){FAULT_CANCELLED, CANCELLED_MESSAGE, NO_LANE});
        return true;
    }
    if (status == WAVE_ENDED) {
        group_end_wave(group, index);
        return true;
    }
    GroupWork *work = &group_slot(group)->work;
    work->steps += MAX_OF(steps, 1);
    work->polling_waves |= (uint32_t)resident->wave->port->polled << index;
    if (status != WAVE_READY || resident->steps >= dispatch->step_limit ||
        work->sampled >= SAMPLE_LENGTH || dispatch->startup.hostcall_buffer)
        return settle_unended(group, index, status);
    return true;
}

static Fetched fetch(Worker *worker, uint64_t address)
{
    Fetched fetched = {
        address, address == worker->engine_end ? NULL : engine_inst(worker->engine, address), 0};
    if (fetched.inst) {
        IntValue *number = int_map_at(&worker->inst_indices, address);
        if (!number->number)
            number->number = worker->inst_indices.count;
        fetched.inst_index = (uint32_t)number->number - 1;
    }
    return fetched;
}

/* Makes a step that of its wave's next instruction. */
static inline void move_on(Worker *worker, Step *step)
{
    uint64_t pc = step->wave->pc;
    Fetched *fetched = &worker->fetches[pc / 4 % RECENT_FETCHES];
    if (fetched->address != pc)
        *fetched = fetch(worker, pc);
    step->inst = fetched->inst;
    step->address = pc;
    step->inst_index = fetched->inst_index;
    step->exec = wave_exec(step->wave);
}

static inline Step peek(const Group *group, unsigned wave)
{
    Worker *worker = group_slot(group)->worker;
    Step step = {.group = group,
                 .wave = group->waves[wave].wave,
                 .wave_index = wave,
                 .observers = worker->observers,
                 .observer_count = group->dispatch->job.observer_count};
    move_on(worker, &step);
    return step;
}

void group_announce(const Group *group, GroupEvent event)
{
    const Observer *observers = group_slot(group)->worker->observers;
    for (size_t i = 0; i < group->dispatch->job.observer_count; i++)
        if (observers[i].group)
            observers[i].group(observers[i].self, group, event);
}

Step group_peek(const Group *group, unsigned wave)
{
    return peek(group, wave);
}

static bool tracks_writes(const Group *group, unsigned index)
{
    return group->index == 0 && index == 0 && abi_reports_registers(group->dispatch->job.kernel) &&
           group->waves[0].steps < TRACKED_STEPS;
}

static void note_writes(Dispatch *dispatch, const Step *step)
{
    Effects effects;
    register_effects(dispatch_target(dispatch), step->wave, step->inst, &effects);
    for (unsigned i = 0; i < effects.write_count; i++)
        memset(&dispatch->registers.written[effects.writes[i].first], true,
               effects.writes[i].count);
}

static inline WaveStatus observe_step(Worker *worker, Wave *wave, const Step *step)
{
    const Observer *observers = step->observers;
    size_t count = step->inst ? step->observer_count : 0;
    for (size_t i = 0; i < count; i++)
        if (observers[i].before)
            observers[i].before(observers[i].self, step);
    if (dispatch_is_abandoned(step->group->dispatch))
        return WAVE_READY;
    wave->port->step = count ? step : NULL;
    WaveStatus status = wave_step(worker->engine, wave);
    wave->port->step = NULL;
    for (size_t i = 0; status != WAVE_FAULTED && i < count; i++)
        if (observers[i].after)
            observers[i].after(observers[i].self, step);
    return status;
}

static bool is_sleep(const Inst *inst)
{
    return inst && (inst->op == OP_s_sleep || inst->op == OP_s_sleep_var);
}

/* Acts on the last of some steps. False if the wave asks that others run first. */
static bool settle_steps(Group *group, unsigned index, WaveStatus status, bool sleeps)
{
    GroupSlot *slot = group_slot(group);
    Wave *wave = group->waves[index].wave;
    if (status == WAVE_READY && wave->pc == slot->worker->engine_end)
        status = wave_step(slot->worker->engine, wave);
    slot->work.polling_waves |= (uint32_t)sleeps << index;
    return settle(group, index, status) && !sleeps;
}

static bool step_wave(Group *group, unsigned index)
{
    Worker *worker = group_slot(group)->worker;
    Step step = peek(group, index);
    if (step.inst && tracks_writes(group, index))
        note_writes(group->dispatch, &step);
    GroupWork *work = &group_slot(group)->work;
    if (work_is_sampling(work))
        work_sample(work, worker->engine, &step);
    WaveStatus status = observe_step(worker, group->waves[index].wave, &step);
    return settle_steps(group, index, status, is_sleep(step.inst));
}

/* As step_wave would until the wave has run `until` instructions, if nothing else falls due. */
static bool run_in_stretches(Group *group, unsigned index, uint64_t until)
{
    Worker *worker = group_slot(group)->worker;
    Wave *wave = group->waves[index].wave;
    const Observer *first = worker->observers;
    WaveStatus status = WAVE_READY;
    bool sleeps = false;
    Step step = peek(group, index);
    for (;;) {
        unsigned most = (unsigned)MIN_OF(until - wave->steps, UINT32_MAX);
        unsigned length = step.inst ? first->pass(first->self, &step, most) : 0;
        if (length) {
            status = wave_run_stretch(worker->engine, wave, length);
        } else {
            status = observe_step(worker, wave, &step);
            sleeps = is_sleep(step.inst);
        }
        if (status != WAVE_READY || sleeps || wave->steps >= until ||
            dispatch_is_abandoned(group->dispatch))
            return settle_steps(group, index, status, sleeps);
        move_on(worker, &step);
    }
}

RunState group_step(Group *group, unsigned wave)
{
    step_wave(group, wave);
    return group->waves[wave].state;
}

/* After wave_run. False if the wave is blocked, or stopped early to sleep. */
static bool settle_run(Group *group, unsigned index, WaveStatus status, uint64_t until)
{
    return settle(group, index, status) &&
           (status != WAVE_READY || group->waves[index].steps >= until);
}

bool group_run(Group *group, unsigned wave, uint64_t budget, bool stepped)
{
    GroupWave *resident = &group->waves[wave];
    uint64_t end = resident->steps + budget, limit = group->dispatch->step_limit;
    bool passes = group->dispatch->passes && !group->dispatch->startup.hostcall_buffer;
    bool goes_on = true;
    while (goes_on && resident->state == RUN_READY && resident->steps < end) {
        const GroupWork *work = &group_slot(group)->work;
        if ((stepped && !passes) || limit - resident->steps <= EXACT_STEPS ||
            tracks_writes(group, wave) || work_is_sampling(work)) {
            goes_on = step_wave(group, wave);
            continue;
        }
        uint64_t until = MIN_OF(end, limit - EXACT_STEPS);
        if (stepped) {
            until = MIN_OF(until, resident->steps + SAMPLE_PERIOD - work->steps);
            goes_on = run_in_stretches(group, wave, until);
            continue;
        }
        WaveStatus status = wave_run(group_slot(group)->worker->engine, resident->wave, until);
        goes_on = settle_run(group, wave, status, until);
    }
    resident->wave->port->polled |= !goes_on;
    return !goes_on;
}

/* Whether a run came to the wave's end or a barrier, and leaves its group's turn to another wave.
 */
static bool just_hands_over(const Group *group, const Wave *wave, WaveStatus status)
{
    return !wave->port->polled &&
           (status == WAVE_ENDED ? group->running > 1
                                 : status == WAVE_BARRIER && !group->dispatch->splits_barriers);
}

uint64_t group_run_waves(Group *group, Schedule *at, uint64_t budget, bool stepped)
{
    GroupSlot *slot = group_slot(group);
    Worker *worker = slot->worker;
    const Dispatch *dispatch = group->dispatch;
    bool is_plain = !stepped && group->index && !dispatch->startup.hostcall_buffer;
    uint64_t limit = dispatch->step_limit, turn = wave_turn(dispatch);
    for (;;) {
        unsigned index = at->wave;
        GroupWave *resident = &group->waves[index];
        Wave *wave = resident->wave;
        uint64_t before = resident->steps, until = before + budget;
        if (!is_plain || until + EXACT_STEPS >= limit || work_is_sampling(&slot->work)) {
            bool yields = group_run(group, index, budget, stepped);
            return yields ? at->wave_budget : resident->steps - before;
        }
        WaveStatus status = wave_run(worker->engine, wave, until);
        uint64_t steps = wave->steps - before;
        if (steps >= at->group_budget || !just_hands_over(group, wave, status)) {
            bool yields = !settle_run(group, index, status, until);
            wave->port->polled |= yields;
            return yields ? at->wave_budget : steps;
        }
        resident->steps += steps;
        worker->instructions += steps;
        at->group_budget -= steps;
        if (status == WAVE_ENDED) {
            group_end_wave(group, index);
        } else {
            slot->work.steps += steps;
            resident->state = RUN_AT_BARRIER;
            group->waiting++;
        }
        at->wave = next_ready_wave(group, index + 1);
        at->wave_budget = budget = turn;
    }
}
