/* The intrinsics that wait, trap, read a clock, or do nothing. */
#include "frontend/lower/select/selector.h"

enum {
    TRAP_ABORT = 2,
    TRAP_DEBUG = 3,
    SHORT_CLOCK_BITS = 20,
};
#define WORKGROUP_BARRIER UINT32_MAX

/* Each takes its first argument, if it has one, as its immediate. */
static Opcode control_op(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_AMDGCN_ENDPGM: return OP_s_endpgm;
    case IN_AMDGCN_S_DCACHE_INV: return OP_s_dcache_inv;
    case IN_AMDGCN_S_DCACHE_INV_VOL: return OP_s_dcache_inv_vol;
    case IN_AMDGCN_S_DCACHE_WB: return OP_s_dcache_wb;
    case IN_AMDGCN_S_DCACHE_WB_VOL: return OP_s_dcache_wb_vol;
    case IN_AMDGCN_BUFFER_WBINVL1: return OP_buffer_wbinvl1;
    case IN_AMDGCN_BUFFER_WBINVL1_SC: return OP_buffer_wbinvl1_sc;
    case IN_AMDGCN_BUFFER_WBINVL1_VOL: return OP_buffer_wbinvl1_vol;
    case IN_AMDGCN_S_WAITCNT: return OP_s_waitcnt;
    case IN_AMDGCN_S_WAIT_LOADCNT: return OP_s_wait_loadcnt;
    case IN_AMDGCN_S_WAIT_STORECNT: return OP_s_wait_storecnt;
    case IN_AMDGCN_S_WAIT_SAMPLECNT: return OP_s_wait_samplecnt;
    case IN_AMDGCN_S_WAIT_BVHCNT: return OP_s_wait_bvhcnt;
    case IN_AMDGCN_S_WAIT_EXPCNT: return OP_s_wait_expcnt;
    case IN_AMDGCN_S_WAIT_DSCNT: return OP_s_wait_dscnt;
    case IN_AMDGCN_S_WAIT_KMCNT: return OP_s_wait_kmcnt;
    case IN_AMDGCN_S_BARRIER_WAIT: return OP_s_barrier_wait;
    case IN_AMDGCN_S_GETREG: return OP_s_getreg_b32;
    case IN_AMDGCN_S_MEMTIME: return OP_s_memtime;
    case IN_AMDGCN_S_MEMREALTIME: return OP_s_memrealtime;
    case IN_AMDGCN_S_GET_WAVEID_IN_WORKGROUP: return OP_s_get_waveid_in_workgroup;
    case IN_AMDGCN_S_TTRACEDATA_IMM: return OP_s_ttracedata_imm;
    case IN_AMDGCN_S_SLEEP: return OP_s_sleep;
    case IN_AMDGCN_S_INCPERFLEVEL: return OP_s_incperflevel;
    case IN_AMDGCN_S_DECPERFLEVEL: return OP_s_decperflevel;
    case IN_AMDGCN_S_SETHALT: return OP_s_sethalt;
    case IN_AMDGCN_S_NOP: return OP_s_nop;
    case IN_AMDGCN_S_SETPRIO: return OP_s_setprio;
    default: return OP_COUNT;
    }
}

static MInst *put_control(Selector *s, Opcode op, uint32_t imm)
{
    MInst *inst = put_alu(&s->builder, op, NO_PAIR, NO_PAIR, NO_PAIR);
    inst->inst.imm =
        isa_rows[op].immediate == IMM_SIGNED ? (int16_t)imm : (int32_t)(imm & UINT16_MAX);
    inst->flags |= M_EFFECT;
    return inst;
}

static bool does_nothing(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_CONVERGENCE_ENTRY:
    case IN_CONVERGENCE_ANCHOR:
    case IN_CONVERGENCE_LOOP:
    case IN_AMDGCN_UNREACHABLE:
    case IN_AMDGCN_SCHED_BARRIER:
    case IN_AMDGCN_SCHED_GROUP_BARRIER:
    case IN_AMDGCN_S_PREFETCH_DATA:
    case IN_AMDGCN_S_BUFFER_PREFETCH_DATA:
    case IN_AMDGCN_IGLP_OPT: return true;
    default: return false;
    }
}

static MInst *signal_barrier(Selector *s, Opcode op, uint32_t barrier)
{
    if (barrier != WORKGROUP_BARRIER)
        refuse(s, "a barrier other than the workgroup's");
    put_inst(&s->builder, new_soft_wait(s->machine));
    MInst *signal = put_control(s, op, 0);
    signal->src[0] = one_part(s, constant(barrier));
    return signal;
}

static Val signal_and_ask_if_first(Selector *s, uint32_t barrier)
{
    Builder *b = &s->builder;
    /* In a workgroup of one wave it does nothing, and leaves SCC as it was. */
    put_alu(b, OP_s_cmp_eq_u32, single(constant(0)), single(constant(0)), NO_PAIR)->flags |=
        M_EFFECT;
    signal_barrier(s, OP_s_barrier_signal_isfirst, barrier);
    put_inst(b, new_soft_wait(s->machine));
    return put_alu(b, OP_s_cselect_b32, single(constant(1)), single(constant(0)), NO_PAIR)
        ->dst[0]
        .at[0];
}

static void put_barrier(Selector *s)
{
    if (target_has(s->builder.target, FEATURE_SPLIT_BARRIERS)) {
        signal_barrier(s, OP_s_barrier_signal, WORKGROUP_BARRIER);
        put_control(s, OP_s_barrier_wait, WORKGROUP_BARRIER);
    } else {
        put_inst(&s->builder, new_soft_wait(s->machine));
        put_control(s, OP_s_barrier, 0);
    }
}

static Val read_clock_register(Builder *b, unsigned id, unsigned bits)
{
    return touch_hwreg(b, OP_s_getreg_b32, (Hwreg){id, 0, bits}, NO_VAL);
}

static Vals read_cycle_counter(Selector *s)
{
    Builder *b = &s->builder;
    if (isa_available(b->target, OP_s_memtime))
        return put_control(s, OP_s_memtime, 0)->dst[0];
    if (!target_has(b->target, FEATURE_SHADER_CYCLES_HI))
        return vals_of(
            s->machine,
            (Pair){read_clock_register(b, HWREG_SHADER_CYCLES, SHORT_CLOCK_BITS), constant(0)});
    /* If the high half changes meanwhile, the low half has just been 0. */
    Val before = read_clock_register(b, HWREG_SHADER_CYCLES_HI, 32);
    Val low = read_clock_register(b, HWREG_SHADER_CYCLES, 32);
    Val high = read_clock_register(b, HWREG_SHADER_CYCLES_HI, 32);
    Val steady = condition_compare(b, IR_EQ, single(before), single(high));
    return vals_of(s->machine, (Pair){choose(b, steady, low, constant(0)), high});
}

static Vals ask_by_message(Selector *s, uint32_t message, const IrType *answer)
{
    return put_control(s, answer->bits == 64 ? OP_s_sendmsg_rtn_b64 : OP_s_sendmsg_rtn_b32, message)
        ->dst[0];
}

bool select_control_intrinsic(Selector *s, const IrInst *call, Vals *result)
{
    Builder *b = &s->builder;
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    *result = (Vals){0};
    switch (intrinsic) {
    case IN_TRAP:
    case IN_UBSANTRAP: put_control(s, OP_s_trap, TRAP_ABORT); break;
    case IN_DEBUGTRAP: put_control(s, OP_s_trap, TRAP_DEBUG); break;
    case IN_READCYCLECOUNTER: *result = read_cycle_counter(s); break;
    case IN_READSTEADYCOUNTER:
        *result = isa_available(b->target, OP_s_sendmsg_rtn_b64)
                      ? ask_by_message(s, MSG_RTN_GET_REALTIME, call->type)
                      : put_control(s, OP_s_memrealtime, 0)->dst[0];
        break;
    case IN_AMDGCN_S_SENDMSG_RTN:
        *result = ask_by_message(s, immediate_argument(s, call, 0), call->type);
        break;
    case IN_AMDGCN_S_SLEEP_VAR: {
        Vals time = one_part(s, to_scalar(b, value_of(s, call->operands[0]).at[0]));
        put_control(s, OP_s_sleep_var, 0)->src[0] = time;
        break;
    }
    case IN_AMDGCN_S_BARRIER: put_barrier(s); break;
    case IN_AMDGCN_S_BARRIER_SIGNAL:
        signal_barrier(s, OP_s_barrier_signal, immediate_argument(s, call, 0));
        break;
    case IN_AMDGCN_S_BARRIER_SIGNAL_ISFIRST:
        *result = one_part(s, signal_and_ask_if_first(s, immediate_argument(s, call, 0)));
        break;
    case IN_AMDGCN_WAVE_BARRIER: put_inst(b, new_soft_wait(s->machine)); break;
    default:
        if (does_nothing(intrinsic))
            *result = int_constant(b, 0, dwords_in(call->type));
        else if (control_op(intrinsic) != OP_COUNT)
            *result = put_control(s, control_op(intrinsic),
                                  ir_argument_count(call) ? immediate_argument(s, call, 0) : 0)
                          ->dst[0];
        else
            return false;
    }
    return true;
}
