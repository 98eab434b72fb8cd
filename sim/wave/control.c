/* Scalar instructions that steer a wave: branches, calls, relative moves, traps. */
#include "sim/machine/fault.h"
#include "sim/wave/translate.h"

/* Branches */

#define BRANCH(name, condition)                                       \
    static Op *run_##name(Wave *wave, Op *op)                         \
    {                                                                 \
        return (condition) ? op_branch(wave, op) : op_next(wave, op); \
    }
#include "sim/wave/branches.def"

static Op *run_setpc(Wave *wave, Op *op)
{
    return op_jump(wave, op, source_scalar_pair(wave, &op->src[0]));
}

static Op *run_call(Wave *wave, Op *op)
{
    uint64_t target = source_scalar_pair(wave, &op->src[0]);
    wave_set_pair(wave, op->dst, op_next_pc(op));
    return op_jump(wave, op, target);
}

/* Fork and join keep a stack of masks and addresses in the first SGPRs. */
enum { BRANCH_ENTRY_SLOTS = 4, BRANCH_STACK_STEP = 1 << MODE_BRANCH_STACK_SHIFT };

static unsigned branch_stack_depth(const Wave *wave)
{
    return wave->mode >> MODE_BRANCH_STACK_SHIFT;
}

/* The side with fewer lanes goes first, which bounds the stack. */
static Op *run_fork(Wave *wave, Op *op)
{
    uint64_t exec = wave_exec(wave), condition = source_scalar_pair(wave, &op->src[0]);
    uint64_t lanes[2] = {exec & condition, exec & ~condition};
    uint64_t pc[2] = {source_scalar_pair(wave, &op->src[1]), op_next_pc(op)};
    if (!lanes[0] || !lanes[1])
        return op_jump(wave, op, pc[lanes[1] != 0]);
    bool first = __builtin_popcountll(lanes[1]) < __builtin_popcountll(lanes[0]);
    unsigned entry = branch_stack_depth(wave) * BRANCH_ENTRY_SLOTS;
    wave_set_pair(wave, entry, lanes[!first]);
    wave_set_pair(wave, entry + 2, pc[!first]);
    wave->mode += BRANCH_STACK_STEP;
    wave_set_pair(wave, SLOT_EXEC, lanes[first]);
    return op_jump(wave, op, pc[first]);
}

static Op *run_join(Wave *wave, Op *op)
{
    if (source_scalar(wave, &op->src[0]) == branch_stack_depth(wave))
        return op_next(wave, op);
    wave->mode -= BRANCH_STACK_STEP;
    unsigned entry = branch_stack_depth(wave) * BRANCH_ENTRY_SLOTS;
    wave_set_pair(wave, SLOT_EXEC, wave_pair(wave, entry));
    return op_jump(wave, op, wave_pair(wave, entry + 2));
}

/* A subvector loop runs once for each half of EXEC that has lanes, with the other half in an SGPR.
 */

static Op *run_subvector_begin(Wave *wave, Op *op)
{
    uint32_t *low = &wave->sgpr[SLOT_EXEC], *high = &wave->sgpr[wave_slot_of(wave, REG_EXEC_HI)];
    if (!*low && !*high)
        return op_branch(wave, op);
    wave->sgpr[op->dst] = *low ? *high : 0;
    if (*low)
        *high = 0;
    return op_next(wave, op);
}

static Op *run_subvector_end(Wave *wave, Op *op)
{
    uint32_t *low = &wave->sgpr[SLOT_EXEC], *high = &wave->sgpr[wave_slot_of(wave, REG_EXEC_HI)];
    uint32_t other_half = op->dst == SLOT_DISCARDED ? 0 : wave->sgpr[op->dst];
    if (*high) {
        *low = other_half;
    } else if (other_half) {
        *high = other_half;
        wave->sgpr[op->dst] = *low;
        *low = 0;
        return op_branch(wave, op);
    }
    return op_next(wave, op);
}

static Op *run_end(Wave *wave, Op *op)
{
    return op_stop(wave, op, WAVE_ENDED, op->pc);
}

static Op *run_sleep(Wave *wave, Op *op)
{
    return op_stop(wave, op, WAVE_READY, op_next_pc(op));
}

/* Whatever may change MODE ends the block, as what follows is translated for one mode. */

static Op *set_mode_bit(Wave *wave, Op *op, uint32_t bit, bool on)
{
    wave->mode = on ? wave->mode | bit : wave->mode & ~bit;
    return op_jump(wave, op, op_next_pc(op));
}

static Op *run_setvskip(Wave *wave, Op *op)
{
    uint32_t bits = source_scalar(wave, &op->src[0]), index = source_scalar(wave, &op->src[1]);
    return set_mode_bit(wave, op, MODE_VSKIP, bits >> (index & 31) & 1);
}

static Op *run_indexing_on(Wave *wave, Op *op)
{
    wave->sgpr[SLOT_M0] = (wave->sgpr[SLOT_M0] & ~0xf0ffu) | ((uint32_t)op->inst->imm & 15) << 12 |
                          (source_scalar(wave, &op->src[0]) & 0xff);
    return set_mode_bit(wave, op, MODE_GPR_INDEX, true);
}

static Op *run_indexing_off(Wave *wave, Op *op)
{
    return set_mode_bit(wave, op, MODE_GPR_INDEX, false);
}

/* Relative moves. A source out of range is s0, and such a destination is not written. */

static bool reaches_sgprs(const Wave *wave, const Op *op, unsigned first, uint32_t index)
{
    uint64_t end = (uint64_t)first + index + op->inst->dst[0].dwords;
    return end <= target_sgprs(&wave->engine->target) || !index;
}

static Op *move_relatively(Wave *wave, Op *op, uint32_t source_index, uint32_t dst_index)
{
    OpSource source = op->src[0];
    source.at = reaches_sgprs(wave, op, source.at, source_index) ? source.at + source_index : 0;
    uint64_t value = source_scalar_pair(wave, &source);
    if (reaches_sgprs(wave, op, op->dst, dst_index))
        memcpy(&wave->sgpr[op->dst + dst_index], &value,
               op->inst->dst[0].dwords * sizeof(uint32_t));
    return op_next(wave, op);
}

static Op *run_movrels(Wave *wave, Op *op)
{
    return move_relatively(wave, op, wave->sgpr[SLOT_M0], 0);
}

static Op *run_movreld(Wave *wave, Op *op)
{
    return move_relatively(wave, op, 0, wave->sgpr[SLOT_M0]);
}

static Op *run_movrelsd_2(Wave *wave, Op *op)
{
    return move_relatively(wave, op, split_index(wave, false), split_index(wave, true));
}

/* Translation */

static const struct {
    Handler *run;
    bool continues;
} controls[OP_COUNT] = {
    [OP_s_cbranch_scc0] = {run_scc0, true},
    [OP_s_cbranch_scc1] = {run_scc1, true},
    [OP_s_cbranch_vccz] = {run_vccz, true},
    [OP_s_cbranch_vccnz] = {run_vccnz, true},
    [OP_s_cbranch_execz] = {run_execz, true},
    [OP_s_cbranch_execnz] = {run_execnz, true},
    [OP_s_setpc_b64] = {run_setpc, false},
    [OP_s_rfe_b64] = {run_setpc, false},
    [OP_s_rfe_restore_b64] = {run_setpc, false},
    [OP_s_swappc_b64] = {run_call, false},
    [OP_s_call_b64] = {run_call, false},
    [OP_s_cbranch_i_fork] = {run_fork, false},
    [OP_s_cbranch_g_fork] = {run_fork, false},
    [OP_s_cbranch_join] = {run_join, true},
    [OP_s_subvector_loop_begin] = {run_subvector_begin, true},
    [OP_s_subvector_loop_end] = {run_subvector_end, true},
    [OP_s_endpgm] = {run_end, false},
    [OP_s_endpgm_saved] = {run_end, false},
    [OP_s_endpgm_ordered_ps_done] = {run_end, false},
    [OP_s_sleep] = {run_sleep, false},
    [OP_s_sleep_var] = {run_sleep, false},
    [OP_s_setvskip] = {run_setvskip, false},
    [OP_s_set_gpr_idx_on] = {run_indexing_on, false},
    [OP_s_set_gpr_idx_off] = {run_indexing_off, false},
    [OP_s_movrels_b32] = {run_movrels, true},
    [OP_s_movrels_b64] = {run_movrels, true},
    [OP_s_movreld_b32] = {run_movreld, true},
    [OP_s_movreld_b64] = {run_movreld, true},
    [OP_s_movrelsd_2_b32] = {run_movrelsd_2, true},
};

Handler *control_handler(unsigned op)
{
    return controls[op].run;
}

static void emit_control(Translator *t, Handler *run)
{
    const Inst *inst = t->inst;
    OpSource first = scalar_source(t, 0), second = scalar_source(t, 1);
    if (isa_row(inst)->immediate == IMM_BRANCH)
        *(run == run_fork ? &second : &first) = constant_source(isa_branch_target(inst, t->pc));
    Op *op = emit(t, run);
    op->src[0] = first;
    op->src[1] = second;
    op->dst = scalar_destination(t, &inst->dst[0]);
}

/* The trap ids of the HSA runtime. */
enum { TRAP_ABORT = 2, TRAP_DEBUG = 3 };

static void translate_trap(Translator *t)
{
    int id = t->inst->imm & 0xff;
    if (id == TRAP_DEBUG)
        return; /* with no debugger attached, the handler returns at once */
    emit_fault(t, FAULT_TRAP, "the kernel trapped: s_trap %d%s", id,
               id == TRAP_ABORT ? ", an abort or a failed assertion" : "");
}

static void translate_halt(Translator *t)
{
    emit_fault(t, FAULT_TRAP, "%s halts the wave, and nothing will resume it",
               isa_mnemonic(t->target, t->inst->op));
}

bool translate_control(Translator *t)
{
    const Inst *inst = t->inst;
    if (controls[inst->op].run) {
        emit_control(t, controls[inst->op].run);
        t->closed = !controls[inst->op].continues;
        return true;
    }
    switch (inst->op) {
    case OP_s_branch: t->next_pc = isa_branch_target(inst, t->pc); return true;
    case OP_s_trap: translate_trap(t); return true;
    case OP_s_code_end:
        emit_fault(t, FAULT_ILLEGAL, "the wave ran past the end of its code, into s_code_end");
        return true;
    case OP_s_sendmsghalt: translate_halt(t); return true;
    case OP_s_sethalt:
        if (inst->imm & 1)
            translate_halt(t);
        return true;
    case OP_s_setkill:
        t->closed = inst->imm & 1;
        if (t->closed)
            emit(t, run_end);
        return true;
    case OP_s_alloc_vgpr:
        return true; /* ignored, as no wave is launched with dynamic VGPRs */
    /* These affect only timing, or speak to a host or a debugger that is not there. */
    case OP_s_nop:
    case OP_s_waitcnt:
    case OP_s_waitcnt_vscnt:
    case OP_s_waitcnt_vmcnt:
    case OP_s_waitcnt_expcnt:
    case OP_s_waitcnt_lgkmcnt:
    case OP_s_waitcnt_depctr:
    case OP_s_wait_loadcnt:
    case OP_s_wait_storecnt:
    case OP_s_wait_samplecnt:
    case OP_s_wait_bvhcnt:
    case OP_s_wait_expcnt:
    case OP_s_wait_dscnt:
    case OP_s_wait_kmcnt:
    case OP_s_wait_loadcnt_dscnt:
    case OP_s_wait_storecnt_dscnt:
    case OP_s_wait_idle:
    case OP_s_wait_event:
    case OP_s_clause:
    case OP_s_delay_alu:
    case OP_s_inst_prefetch:
    case OP_s_version:
    case OP_s_ttracedata_imm:
    case OP_s_wakeup:
    case OP_s_setprio:
    case OP_s_sendmsg:
    case OP_s_icache_inv:
    case OP_s_incperflevel:
    case OP_s_decperflevel:
    case OP_s_ttracedata:
    case OP_s_cbranch_cdbgsys:
    case OP_s_cbranch_cdbguser:
    case OP_s_cbranch_cdbgsys_or_user:
    case OP_s_cbranch_cdbgsys_and_user: return true;
    default: return false;
    }
}
