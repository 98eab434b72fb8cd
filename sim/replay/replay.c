#include "sim/replay/replay.h"

#include "sim/check/check.h"
#include "sim/memory/scratch.h"
#include "sim/state.h"

/* Code that jumps with s_swappc_b64 never returns, and would pile up calls for ever. */
enum { LIMIT_CALL_DEPTH = 1 << 16 };

typedef struct {
    uint64_t time;
    ReplayCell cell;
    uint32_t value;
} Edit;

/* The checkers change a region's written bits, and start again when the launch does. */
typedef struct {
    const Region *region;
    uint8_t *written;
} FirstWritten;

struct Replay {
    Simulator *simulator;
    const Program *program;
    SimJob job;
    VEC(Observer) observers;
    uint64_t waves_per_group;
    Dispatch *dispatch;
    Scheduler *scheduler;
    Checkpoints checkpoints;
    Observations seen;
    VEC(Edit) edits;
    size_t next_edit;

    unsigned checks;
    VEC(FirstWritten) first_written;
    Checker *checker;
    Observer checking;
    bool is_fresh;     /* the checkers have not yet seen the instruction at hand */
    uint64_t frontier; /* the first time that they have not seen */
    Findings findings;
    VEC(uint64_t) finding_times;
};

uint64_t launch_waves_per_group(const Launch *launch, const Target *target)
{
    return divide_up((uint64_t)launch->group[0] * launch->group[1] * launch->group[2],
                     target_wave_lanes(target));
}

uint64_t replay_wave_number(const Replay *replay, const Group *group, unsigned wave)
{
    return group->index * replay->waves_per_group + wave;
}

bool replay_find_wave(const Replay *replay, uint64_t number, Group **group, unsigned *wave)
{
    *wave = (unsigned)(number % replay->waves_per_group);
    for (size_t i = 0; i < scheduler_group_count(replay->scheduler); i++) {
        *group = scheduler_group(replay->scheduler, i);
        if ((*group)->index == number / replay->waves_per_group)
            return *wave < (*group)->wave_count;
    }
    return false;
}

const Call *replay_call(const Replay *replay, uint64_t wave, unsigned frame)
{
    for (size_t i = replay->seen.calls.count; i-- > 0;)
        if (replay->seen.calls.items[i].wave == wave && frame-- == 0)
            return &replay->seen.calls.items[i];
    return NULL;
}

static void remove_call(Replay *replay, const Call *call)
{
    for (size_t i = (size_t)(call - replay->seen.calls.items) + 1; i < replay->seen.calls.count;
         i++)
        replay->seen.calls.items[i - 1] = replay->seen.calls.items[i];
    replay->seen.calls.count--;
}

/* The machine has no stack of its own to read, so calls and returns are followed as they happen. */
static void follow_calls(Replay *replay, const Step *step)
{
    Flow flow = isa_flow(step->inst);
    if (flow == FLOW_NEXT || flow == FLOW_JUMP || flow == FLOW_CONDITIONAL)
        return;
    uint64_t wave = replay_wave_number(replay, step->group, step->wave_index);
    const Call *innermost = replay_call(replay, wave, 0);
    if (flow == FLOW_END) {
        for (; innermost; innermost = replay_call(replay, wave, 0))
            remove_call(replay, innermost);
    } else if (innermost &&
               group_peek(step->group, step->wave_index).address == innermost->return_address &&
               flow != FLOW_CALL) {
        remove_call(replay, innermost);
    } else if (flow != FLOW_INDIRECT && (!innermost || innermost->depth < LIMIT_CALL_DEPTH)) {
        Call call = {wave, step->address, step->address + step->inst->size,
                     innermost ? innermost->depth + 1 : 1};
        VEC_PUSH(&replay->seen.calls, call);
    }
}

static void on_before(void *self, const Step *step)
{
    Replay *replay = self;
    if (replay->is_fresh && replay->checking.before)
        replay->checking.before(replay->checking.self, step);
}

static void on_access(void *self, const Step *step, const Access *access)
{
    Replay *replay = self;
    if (replay->is_fresh && replay->checking.access)
        replay->checking.access(replay->checking.self, step, access);
    if (access->kind == ACCESS_LOAD || access->space != SPACE_GLOBAL)
        return;
    const Region *region = NULL;
    FOR_EACH_BIT(lane, access->lanes) {
        if (!region || !region_holds(region, access->addr[lane], 1))
            region = memory_find(replay->job.memory, access->addr[lane]);
        if (region)
            checkpoints_preserve(&replay->checkpoints, region, access->addr[lane], access->bytes);
    }
}

static void on_after(void *self, const Step *step)
{
    Replay *replay = self;
    if (replay->is_fresh && replay->checking.after)
        replay->checking.after(replay->checking.self, step);
    follow_calls(replay, step);
}

static void on_group(void *self, const Group *group, GroupEvent event)
{
    Replay *replay = self;
    if (replay->is_fresh && replay->checking.group)
        replay->checking.group(replay->checking.self, group, event);
}

static uint8_t *find_byte(const Replay *replay, ReplayCell cell)
{
    if (cell.space == SPACE_GLOBAL) {
        const Region *region = memory_find(replay->job.memory, cell.address);
        return region ? region->bytes + (cell.address - region->base) : NULL;
    }
    if (cell.space == SPACE_GDS) {
        Gds *gds = shared_gds(&replay->dispatch->shared);
        return cell.address < sizeof gds->bytes ? gds->bytes + cell.address : NULL;
    }
    Group *group;
    unsigned wave;
    if (!replay_find_wave(replay, cell.wave, &group, &wave) || cell.address > UINT32_MAX)
        return NULL;
    if (cell.space == SPACE_LDS)
        return cell.address < group->lds_bytes ? group->lds + cell.address : NULL;
    return group_scratch(group, wave,
                         scratch_position_in(dispatch_wave_lanes(replay->dispatch),
                                             (uint32_t)cell.address, cell.lane),
                         1);
}

const uint8_t *replay_byte(const Replay *replay, ReplayCell cell)
{
    return find_byte(replay, cell);
}

static bool apply_edit(Replay *replay, const Edit *edit)
{
    ReplayCell cell = edit->cell;
    Group *group;
    unsigned wave;
    if (cell.is_register) {
        if (!replay_find_wave(replay, cell.wave, &group, &wave))
            return false;
        register_write(group->waves[wave].wave, (unsigned)cell.address, cell.lane, edit->value);
        return true;
    }
    uint8_t *byte = find_byte(replay, cell);
    const Region *region =
        cell.space == SPACE_GLOBAL ? memory_find(replay->job.memory, cell.address) : NULL;
    if (!byte || (region && region->read_only))
        return false;
    if (region)
        checkpoints_preserve(&replay->checkpoints, region, cell.address, 1);
    *byte = (uint8_t)edit->value;
    return true;
}

static void apply_due_edits(Replay *replay)
{
    uint64_t now = scheduler_time(replay->scheduler);
    for (; replay->next_edit < replay->edits.count &&
           replay->edits.items[replay->next_edit].time <= now;
         replay->next_edit++)
        if (replay->edits.items[replay->next_edit].time == now)
            apply_edit(replay, &replay->edits.items[replay->next_edit]);
}

static bool begin(Replay *replay, Diag *diag)
{
    FOR_EACH(first, &replay->first_written)
        memcpy(first->region->written, first->written, first->region->size);
    if (replay->checks) {
        replay->checker = checker_create(replay->program, replay->checks, &replay->findings);
        replay->checking = checker_observer(replay->checker);
    }
    if (replay->seen.notes)
        int_map_free(replay->seen.notes);
    replay->is_fresh = true;
    replay->frontier = replay->next_edit = 0;
    replay->dispatch = dispatch_create(replay->simulator, &replay->job, diag);
    if (!replay->dispatch)
        return false;
    replay->scheduler = scheduler_create(replay->dispatch);
    checkpoints_add(&replay->checkpoints, replay->scheduler, &replay->seen);
    apply_due_edits(replay);
    return true;
}

static void end(Replay *replay)
{
    replay->is_fresh = false;
    checkpoints_free(&replay->checkpoints);
    scheduler_free(replay->scheduler);
    if (replay->dispatch)
        dispatch_finish(replay->dispatch, NULL);
    if (replay->checker)
        checker_free(replay->checker);
    findings_free(&replay->findings);
    replay->finding_times.count = 0;
}

Replay *replay_create(Simulator *simulator, const Program *program, const SimJob *job,
                      unsigned checks, IntMap *notes, Diag *diag)
{
    Replay *replay = HEAP_NEW(Replay, 1);
    *replay = (Replay){.simulator = simulator,
                       .program = program,
                       .job = *job,
                       .waves_per_group = launch_waves_per_group(job->launch, job->kernel->target),
                       .seen.notes = notes,
                       .checks = checks};
    VEC_PUSH(&replay->observers, (Observer){.self = replay,
                                            .before = on_before,
                                            .access = on_access,
                                            .after = on_after,
                                            .group = on_group});
    for (size_t i = 0; i < job->observer_count; i++)
        VEC_PUSH(&replay->observers, job->observers[i]);
    replay->job.observers = replay->observers.items;
    replay->job.observer_count = replay->observers.count;
    FOR_EACH(region, &job->memory->regions)
        if ((*region)->written)
            VEC_PUSH(&replay->first_written,
                     (FirstWritten){*region, memcpy(heap_array((*region)->size, 1),
                                                    (*region)->written, (*region)->size)});
    if (begin(replay, diag))
        return replay;
    replay_free(replay);
    return NULL;
}

void replay_free(Replay *replay)
{
    end(replay);
    FOR_EACH(first, &replay->first_written)
        free(first->written);
    VEC_FREE(&replay->first_written);
    VEC_FREE(&replay->observers);
    VEC_FREE(&replay->seen.calls);
    VEC_FREE(&replay->edits);
    VEC_FREE(&replay->finding_times);
    free(replay);
}

const Scheduler *replay_scheduler(const Replay *replay)
{
    return replay->scheduler;
}

Dispatch *replay_dispatch(const Replay *replay)
{
    return replay->dispatch;
}

static bool step(Replay *replay)
{
    uint64_t time = scheduler_time(replay->scheduler);
    replay->is_fresh = time >= replay->frontier;
    replay->frontier = MAX_OF(replay->frontier, time + 1);
    bool stepped = scheduler_step(replay->scheduler);
    replay->is_fresh = false;
    while (replay->finding_times.count < replay->findings.list.count)
        VEC_PUSH(&replay->finding_times, time);
    if (!stepped)
        return false;
    if (time + 1 >= replay->checkpoints.due)
        checkpoints_add(&replay->checkpoints, replay->scheduler, &replay->seen);
    apply_due_edits(replay);
    return true;
}

void replay_step(Replay *replay)
{
    step(replay);
}

void replay_seek(Replay *replay, uint64_t time)
{
    if (time < scheduler_time(replay->scheduler) || dispatch_fault(replay->dispatch)) {
        checkpoints_restore(&replay->checkpoints, time, replay->scheduler, &replay->seen);
        replay->next_edit = 0;
        apply_due_edits(replay);
    }
    while (scheduler_time(replay->scheduler) < time && step(replay))
        continue;
}

/* The checkers cannot be taken back, so they start again with the launch. */
static void begin_again(Replay *replay)
{
    checkpoints_restore(&replay->checkpoints, 0, replay->scheduler, &replay->seen);
    end(replay);
    /* The regions that it needs are there from the first time, so it cannot fail. */
    Diag unused = {0};
    begin(replay, &unused);
    diag_free(&unused);
}

void replay_restart(Replay *replay)
{
    replay->edits.count = 0;
    begin_again(replay);
}

uint64_t replay_checkpoint(const Replay *replay, uint64_t time)
{
    return checkpoints_latest(&replay->checkpoints, time);
}

size_t replay_bytes(const Replay *replay)
{
    return checkpoints_bytes(&replay->checkpoints);
}

const Finding *replay_finding(const Replay *replay, uint64_t time, size_t index)
{
    for (size_t i = 0; i < replay->finding_times.count && replay->finding_times.items[i] <= time;
         i++)
        if (replay->finding_times.items[i] == time && index-- == 0)
            return &replay->findings.list.items[i];
    return NULL;
}

bool replay_edit(Replay *replay, ReplayCell cell, uint32_t value)
{
    Edit edit = {scheduler_time(replay->scheduler), cell, value};
    replay_seek(replay, edit.time);
    if (!apply_edit(replay, &edit))
        return false;
    replay->edits.count = replay->next_edit++;
    VEC_PUSH(&replay->edits, edit);
    if (replay->checks && replay->frontier > edit.time) {
        begin_again(replay);
        replay_seek(replay, edit.time);
    }
    return true;
}
