/*
 * The workgroup's barrier, whole or split. What precedes the signals is ordered before what follows
 * the waits. Waves meet at both halves, which is one of the schedules that the hardware allows, and
 * lets the group share one time for its last barrier.
 */
#include "frontend/interp/run/machine.h"

static void hold(IrWave *wave, const InterpOp *op, unsigned action)
{
    if (!wave->signalled_at == !(action & BARRIER_SIGNALS) && wave->worker->wave_count > 1) {
        wave_fail(wave, op, first_lane(wave->active), INTERP_UNDEFINED, "undefined", "%s",
                  wave->signalled_at ? "the wave signals the barrier again before it has waited"
                                     : "the wave waits for a barrier that it has not signalled");
        return;
    }
    wave->barrier = action;
    wave->state = WAVE_AT_BARRIER;
}

void run_barrier(IrWave *wave, const InterpOp *op)
{
    hold(wave, op, BARRIER_SIGNALS | BARRIER_WAITS);
}

static bool is_held_for(const IrWave *wave, unsigned action)
{
    return wave->state == WAVE_AT_BARRIER && wave->barrier & action;
}

static bool any_is_signalling(const InterpWorker *worker)
{
    for (unsigned i = 0; i < worker->wave_count; i++)
        if (is_held_for(&worker->waves[i], BARRIER_SIGNALS))
            return true;
    return false;
}

void run_barrier_signal(IrWave *wave, const InterpOp *op)
{
    if (op->out)
        cell_fill(wave, &wave->cells[op->out], writable_lanes(wave, op),
                  UNKNOWN(!any_is_signalling(wave->worker)));
    hold(wave, op, BARRIER_SIGNALS);
}

void run_barrier_wait(IrWave *wave, const InterpOp *op)
{
    hold(wave, op, BARRIER_WAITS);
}

/* Returns whether some wave goes on to work between its signal and its wait. */
static bool pass_signals(InterpWorker *worker)
{
    bool any = false;
    worker->clock++;
    for (IrWave *wave = worker->waves; wave < worker->waves + worker->wave_count; wave++) {
        if (!is_held_for(wave, BARRIER_SIGNALS))
            continue;
        wave->signalled_at = worker->clock;
        wave->barrier &= BARRIER_WAITS;
        if (!wave->barrier)
            wave->state = WAVE_YIELDED;
        any |= !wave->barrier;
    }
    return any;
}

static bool pass_waits(InterpWorker *worker)
{
    bool any = false;
    for (IrWave *wave = worker->waves; wave < worker->waves + worker->wave_count; wave++) {
        if (!is_held_for(wave, BARRIER_WAITS))
            continue;
        worker->barrier_at = MAX_OF(worker->barrier_at, wave->signalled_at);
        wave->signalled_at = 0;
        wave->state = WAVE_YIELDED;
        any = true;
    }
    return any;
}

bool barrier_release(InterpWorker *worker)
{
    if (!(any_is_signalling(worker) && pass_signals(worker)) && !pass_waits(worker))
        return false;
    worker->current = worker->wave_count - 1;
    return true;
}
