/* A compute unit: holds workgroups, and chooses the waves that issue in each slot. */
#include "sim/timing/model.h"

#include "sim/wave/wave.h"

/* SIMD n is served in the cycles that leave n when divided by four. */
static uint64_t slot_from(unsigned simd, uint64_t cycle)
{
    return cycle == NEVER ? NEVER : cycle + (simd - cycle) % SLOT_CYCLES;
}

static void wake(ComputeUnit *unit, const TimedWave *wave)
{
    Simd *simd = &unit->simds[wave->simd];
    simd->next_slot = MIN_OF(simd->next_slot, slot_from(wave->simd, wave->ready));
}

static unsigned emptiest_simd(ComputeUnit *unit)
{
    unsigned best = unit->next_simd;
    for (unsigned i = 1; i < CU_SIMDS; i++) {
        unsigned other = (unit->next_simd + i) % CU_SIMDS;
        if (unit->simds[other].count < unit->simds[best].count)
            best = other;
    }
    unit->next_simd = (best + 1) % CU_SIMDS;
    return best;
}

static void allocate_wave(Model *model, ComputeUnit *unit, TimedGroup *group, unsigned index,
                          uint64_t cycle)
{
    TimedWave *wave = &group->waves[index];
    memset(wave, 0, offsetof(TimedWave, done));
    wave->group = group->group;
    wave->state = group->group->waves[index].wave;
    wave->index = (uint8_t)index;
    wave->simd = (uint8_t)emptiest_simd(unit);
    /* The dispatcher starts one wave a cycle. */
    wave->started =
        slot_from(wave->simd, server_take(&model->dispatcher, model->memory.stretch_start, cycle,
                                          TICKS_PER_CYCLE));

    Simd *simd = &unit->simds[wave->simd];
    wave->slot = (uint8_t)__builtin_ctz(~simd->slots_taken);
    simd->slots_taken |= 1u << wave->slot;
    simd->waves[simd->count++] = wave;
    unit->waves++;
    wave_prepare(model, unit, wave, NULL, wave->started);
    wake(unit, wave);
}

static TimedGroup *timed_group_at(Model *model, uint32_t slot)
{
    while (model->groups.count <= slot)
        VEC_PUSH(&model->groups, NULL);
    size_t size = sizeof(TimedGroup) + model->report->occupancy.group_waves * sizeof(TimedWave);
    if (!model->groups.items[slot])
        model->groups.items[slot] = arena_array(&model->arena, 1, size);
    return model->groups.items[slot];
}

bool unit_admit_group(Model *model, ComputeUnit *unit, uint64_t cycle)
{
    const Occupancy *occupancy = &model->report->occupancy;
    if (model->next_group == model->group_count || unit->groups == occupancy->cu_groups ||
        unit->waves + occupancy->group_waves > CU_SIMDS * occupancy->simd_waves)
        return false;
    Group *group = group_create(model->dispatch, model->next_group++);
    TimedGroup *timed = timed_group_at(model, group->slot);
    timed->group = group;
    timed->resident = group->wave_count;
    unit->groups++;
    for (unsigned i = 0; i < group->wave_count; i++)
        allocate_wave(model, unit, timed, i, cycle);
    return true;
}

static void retire_wave(Model *model, ComputeUnit *unit, Simd *simd, unsigned position)
{
    TimedWave *wave = simd->waves[position];
    memmove(&simd->waves[position], &simd->waves[position + 1],
            (--simd->count - position) * sizeof(TimedWave *));
    simd->slots_taken &= ~(1u << wave->slot);
    unit->waves--;
    model->retired_wave_cycles += wave->ready - wave->started;
    model->report->cycles = MAX_OF(model->report->cycles, wave->ready);
    if (model->record_timeline)
        timeline_add_span(model, unit, wave, STALL_NONE, wave->started, wave->ready);
    TimedGroup *group = model->groups.items[wave->group->slot];
    if (--group->resident)
        return;
    group_destroy(group->group);
    group->group = NULL;
    unit->groups--;
}

static void release_barrier(Model *model, ComputeUnit *unit, Group *group, uint64_t cycle)
{
    if (!group_release_barrier(group))
        return;
    TimedWave *waves = model->groups.items[group->slot]->waves;
    for (TimedWave *wave = waves; wave < waves + group->wave_count; wave++) {
        if (wave->ready != NEVER)
            continue;
        wave->ready = wave->barrier_from;
        wave_stall(model, unit, wave, STALL_BARRIER, cycle);
        wave_prepare(model, unit, wave, wave->next, wave->ready);
        wake(unit, wave);
    }
}

static void sort_by_priority(Simd *simd)
{
    for (unsigned i = 1; i < simd->count; i++) {
        TimedWave *wave = simd->waves[i];
        unsigned at = i;
        for (; at; at--) {
            const TimedWave *before = simd->waves[at - 1];
            if (before->priority != wave->priority ? before->priority > wave->priority
                                                   : before->started <= wave->started)
                break;
            simd->waves[at] = simd->waves[at - 1];
        }
        simd->waves[at] = wave;
    }
}

static void serve_simd(Model *model, ComputeUnit *unit, unsigned index)
{
    Simd *simd = &unit->simds[index];
    uint64_t cycle = simd->next_slot, next = NEVER;
    bool retired = false, reordered = false;
    simd->next_slot = NEVER;
    for (unsigned i = 0; i < simd->count; i++) {
        TimedWave *wave = simd->waves[i];
        if (wave->ready <= cycle && simd->port_free[wave->port] <= cycle) {
            if (wave->ended) {
                retire_wave(model, unit, simd, i--);
                retired = true;
                continue;
            }
            unsigned priority = wave->priority;
            RunState state = wave_issue(model, unit, wave, cycle);
            if (state == RUN_FAULTED) {
                model->report->cycles = MAX_OF(model->report->cycles, cycle);
                model->stopped = true;
                return;
            }
            if (state != RUN_READY)
                release_barrier(model, unit, wave->group, cycle + SLOT_CYCLES);
            reordered |= wave->priority != priority;
        }
        next = MIN_OF(next, MAX_OF(wave->ready, simd->port_free[wave->port]));
    }
    simd->next_slot = MIN_OF(simd->next_slot, slot_from(index, next));
    if (reordered)
        sort_by_priority(simd);
    while (retired && unit_admit_group(model, unit, cycle + 1))
        continue;
}

/* Asks the host for all the waves that are due at once, instead of missing on them one by one. */
static void prefetch_waves(const ComputeUnit *unit, uint64_t end)
{
    for (const Simd *simd = unit->simds; simd < unit->simds + CU_SIMDS; simd++)
        for (unsigned i = 0; simd->next_slot < end && i < simd->count; i++) {
            const TimedWave *wave = simd->waves[i];
            if (wave->ready >= end)
                continue;
            __builtin_prefetch(&wave->started);
            __builtin_prefetch(&wave->group->waves[wave->index]);
            __builtin_prefetch(wave->state->sgpr);
            __builtin_prefetch(&wave->state->sgpr[SLOT_EXEC]);
            __builtin_prefetch(&wave->state->pc);
        }
}

uint64_t unit_run(Model *model, ComputeUnit *unit, uint64_t end)
{
    prefetch_waves(unit, end);
    for (;;) {
        unsigned first = 0;
        for (unsigned i = 1; i < CU_SIMDS; i++)
            if (unit->simds[i].next_slot < unit->simds[first].next_slot)
                first = i;
        if (unit->simds[first].next_slot >= end || model->stopped)
            return unit->simds[first].next_slot;
        serve_simd(model, unit, first);
    }
}
