/* A wave's side of its group's barrier. It stops, and the group does the counting. */
#include "sim/machine/fault.h"
#include "sim/wave/translate.h"

enum { WORKGROUP_BARRIER = -1, TRAP_BARRIER = -2, NULL_BARRIER = 0 };
enum { STATE_VALID = 1, STATE_MEMBERS_SHIFT = 4, STATE_SIGNALS_SHIFT = 16 };

static BarrierCounts counts_of(const Wave *wave)
{
    return wave->barrier ? *wave->barrier : (BarrierCounts){.members = 1};
}

static Op *run_wait(Wave *wave, Op *op)
{
    return op_stop(wave, op, WAVE_BARRIER, op_next_pc(op));
}

static Op *run_signal(Wave *wave, Op *op)
{
    return op_stop(wave, op, WAVE_SIGNAL, op_next_pc(op));
}

/* For these two, op->aux says whether the barrier is the workgroup's. */
static Op *run_is_first(Wave *wave, Op *op)
{
    wave->scc = op->aux && !counts_of(wave).signals;
    return op_next(wave, op);
}

static Op *run_get_state(Wave *wave, Op *op)
{
    BarrierCounts counts = counts_of(wave);
    uint32_t signals = op->aux ? counts.signals : 0;
    wave->sgpr[op->dst] =
        signals << STATE_SIGNALS_SHIFT | counts.members << STATE_MEMBERS_SHIFT | STATE_VALID;
    return op_next(wave, op);
}

static void emit_stop(Translator *t, Handler *handler)
{
    emit(t, handler);
    t->closed = true;
}

/* False if it is not a constant. */
static bool find_barrier(const Inst *inst, int32_t *id)
{
    const Operand *source = &inst->src[0];
    if (source->dwords && !code_is_constant(source->code))
        return false;
    *id = source->dwords ? (int32_t)constant_bits(source->code, TYPE_B32, inst->literal)
                         : (int16_t)inst->imm;
    return true;
}

static void translate_split(Translator *t)
{
    const Inst *inst = t->inst;
    int32_t id;
    bool only_reads = inst->op == OP_s_get_barrier_state;
    if (!find_barrier(inst, &id) ||
        (id != WORKGROUP_BARRIER && id != TRAP_BARRIER && (id != NULL_BARRIER || only_reads))) {
        emit_fault(t, FAULT_UNSUPPORTED,
                   "%s is supported for the workgroup's barrier, -1, and not for named barriers",
                   isa_mnemonic(t->target, inst->op));
        return;
    }
    if (only_reads || inst->op == OP_s_barrier_signal_isfirst) {
        Op *op = emit(t, only_reads ? run_get_state : run_is_first);
        op->dst = scalar_destination(t, &inst->dst[0]);
        op->aux = id == WORKGROUP_BARRIER;
    }
    if (!only_reads && id == WORKGROUP_BARRIER)
        emit_stop(t, inst->op == OP_s_barrier_wait ? run_wait : run_signal);
}

bool translate_barrier(Translator *t)
{
    switch (t->inst->op) {
    case OP_s_barrier: emit_stop(t, run_wait); return true;
    case OP_s_barrier_signal:
    case OP_s_barrier_signal_isfirst:
    case OP_s_barrier_wait:
    case OP_s_get_barrier_state: translate_split(t); return true;
    default: return false;
    }
}
