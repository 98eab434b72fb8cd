/* What a wave can learn of the chip and change in it: hardware registers, MODE and messages. */
#include "isa/hwreg.h"
#include "sim/machine/fault.h"
#include "sim/wave/translate.h"

typedef enum {
    STATE_ZERO, /* it describes where the wave runs, or what it has in flight */
    STATE_MODE,
    STATE_STATUS,
    STATE_PRIVILEGED,
    STATE_EXCEPTIONS,
    STATE_ALLOCATION,
    STATE_APERTURES,
    STATE_SCRATCH_LOW,
    STATE_SCRATCH_HIGH,
    STATE_SHORT_CYCLES,
    STATE_CYCLES_LOW,
    STATE_CYCLES_HIGH,
} State;

static State if_it_has(const Target *target, Feature feature, State state, State otherwise)
{
    return target_has(target, feature) ? state : otherwise;
}

static State state_of(const Target *target, unsigned id)
{
    switch (id) {
    case HWREG_MODE: return STATE_MODE;
    case HWREG_STATUS: return STATE_STATUS;
    case HWREG_TRAPSTS: return if_it_has(target, FEATURE_STATE_PRIV, STATE_ZERO, STATE_EXCEPTIONS);
    case HWREG_STATE_PRIV:
        return if_it_has(target, FEATURE_STATE_PRIV, STATE_PRIVILEGED, STATE_ZERO);
    case HWREG_EXCP_FLAG_USER:
        return if_it_has(target, FEATURE_STATE_PRIV, STATE_EXCEPTIONS, STATE_ZERO);
    case HWREG_GPR_ALLOC: return STATE_ALLOCATION;
    case HWREG_SH_MEM_BASES:
        return if_it_has(target, FEATURE_STATE_PRIV, STATE_ZERO, STATE_APERTURES);
    case HWREG_FLAT_SCR_LO:
        return if_it_has(target, FEATURE_FLAT_SCRATCH_HWREG, STATE_SCRATCH_LOW, STATE_ZERO);
    case HWREG_FLAT_SCR_HI:
        return if_it_has(target, FEATURE_FLAT_SCRATCH_HWREG, STATE_SCRATCH_HIGH, STATE_ZERO);
    case HWREG_SHADER_CYCLES:
        return if_it_has(target, FEATURE_SHADER_CYCLES_HI, STATE_CYCLES_LOW,
                         if_it_has(target, FEATURE_SHADER_CYCLES, STATE_SHORT_CYCLES, STATE_ZERO));
    case HWREG_SHADER_CYCLES_HI:
        return if_it_has(target, FEATURE_SHADER_CYCLES_HI, STATE_CYCLES_HIGH, STATE_ZERO);
    default: return STATE_ZERO;
    }
}

enum {
    STATUS_EXECZ_SHIFT = 9,
    STATUS_VCCZ_SHIFT = 10,
    STATUS_VALID = 1 << 16,
    STATUS_WAVE64 = 1 << 29,
    STATE_PRIV_SCC_SHIFT = 9,
    GPR_ALLOC_VGPRS_SHIFT = 8,
    APERTURE_SHIFT = 48,
    SHORT_CYCLES_BITS = 20,
};

/* As s_memtime counts them. */
static uint64_t cycles(const Wave *wave, const Op *op)
{
    return 4 * (wave->steps + op->steps - 1);
}

static uint32_t status(const Wave *wave)
{
    uint32_t bits = (uint32_t)!wave_exec(wave) << STATUS_EXECZ_SHIFT |
                    (uint32_t)!wave_mask(wave, SLOT_VCC) << STATUS_VCCZ_SHIFT | STATUS_VALID;
    if (!target_has(&wave->engine->target, FEATURE_STATE_PRIV))
        return bits | wave->scc;
    return wave_lanes(wave) == WAVE_LANES ? bits | STATUS_WAVE64 : bits;
}

/* op->aux is the State. */
static uint32_t read_state(const Wave *wave, const Op *op)
{
    switch ((State)op->aux) {
    case STATE_ZERO: break;
    case STATE_MODE: return wave->mode;
    case STATE_STATUS: return status(wave);
    case STATE_PRIVILEGED: return wave->scc << STATE_PRIV_SCC_SHIFT;
    case STATE_EXCEPTIONS: return wave->trap_status;
    case STATE_ALLOCATION: return (wave_vgprs(wave) - 1) / 4 << GPR_ALLOC_VGPRS_SHIFT;
    case STATE_APERTURES:
        return ADDRESS_LDS_APERTURE >> APERTURE_SHIFT << 16 |
               ADDRESS_SCRATCH_APERTURE >> APERTURE_SHIFT;
    case STATE_SCRATCH_LOW: return wave->sgpr[REG_FLAT_SCRATCH];
    case STATE_SCRATCH_HIGH: return wave->sgpr[REG_FLAT_SCRATCH + 1];
    case STATE_SHORT_CYCLES: return (uint32_t)(cycles(wave, op) & low_bits(SHORT_CYCLES_BITS));
    case STATE_CYCLES_LOW: return (uint32_t)cycles(wave, op);
    case STATE_CYCLES_HIGH: return (uint32_t)(cycles(wave, op) >> 32);
    }
    return 0;
}

static Op *run_getreg(Wave *wave, Op *op)
{
    Hwreg field = hwreg_unpack((unsigned)op->inst->imm);
    wave->sgpr[op->dst] = read_state(wave, op) >> field.offset & low_bits(field.width);
    return op_next(wave, op);
}

/* It ends the block, as what follows is translated for one mode. */
static Op *run_setreg(Wave *wave, Op *op)
{
    const Target *target = &wave->engine->target;
    Hwreg field = hwreg_unpack((unsigned)op->inst->imm);
    uint32_t mask = (uint32_t)(low_bits(field.width) << field.offset);
    uint32_t value =
        (read_state(wave, op) & ~mask) | (source_scalar(wave, &op->src[0]) << field.offset & mask);
    bool is_scratch = op->aux == STATE_SCRATCH_LOW || op->aux == STATE_SCRATCH_HIGH;
    if (op->aux == STATE_MODE && target_has(target, FEATURE_NO_IEEE_MODE))
        wave->mode = value & ~(uint32_t)(MODE_DX10_CLAMP | MODE_IEEE);
    else if (op->aux == STATE_MODE)
        wave->mode = value;
    else if (op->aux == STATE_EXCEPTIONS)
        wave->trap_status = value;
    else if (is_scratch && !target_has(target, FEATURE_ARCHITECTED_SCRATCH))
        wave->sgpr[REG_FLAT_SCRATCH + (op->aux == STATE_SCRATCH_HIGH)] = value;
    return op_jump(wave, op, op_next_pc(op));
}

static void emit_access(Translator *t, Handler *handler)
{
    OpSource source = scalar_source(t, 0);
    Op *op = emit(t, handler);
    op->src[0] = source;
    op->dst = scalar_destination(t, &t->inst->dst[0]);
    op->aux = state_of(t->target, hwreg_unpack((unsigned)t->inst->imm).id);
}

static uint32_t with_mode_field(uint32_t mode, unsigned shift, const Inst *inst)
{
    return (mode & ~(15u << shift)) | ((uint32_t)inst->imm & 15) << shift;
}

static Op *run_set_mode_field(Wave *wave, Op *op)
{
    wave->mode = with_mode_field(wave->mode, op->aux, op->inst);
    return op_next(wave, op);
}

/* The new mode is known here, so the block can go on in it. */
static void translate_mode_field(Translator *t, unsigned shift)
{
    emit(t, run_set_mode_field)->aux = shift;
    t->mode = with_mode_field(t->mode, shift, t->inst);
}

/* Messages that return a value */

static Op *run_reply(Wave *wave, Op *op)
{
    uint64_t reply = op->aux == MSG_RTN_GET_REALTIME ? cycles(wave, op) : 0;
    memcpy(&wave->sgpr[op->dst], &reply, op->inst->dst[0].dwords * sizeof(uint32_t));
    return op_next(wave, op);
}

static void translate_request(Translator *t)
{
    unsigned message = (unsigned)t->inst->imm & 0xff;
    bool is_query = (message >= MSG_RTN_GET_DOORBELL && message <= MSG_RTN_GET_REALTIME) ||
                    message == MSG_RTN_GET_TBA || message == MSG_RTN_GET_SE_AID_ID;
    if (!is_query) {
        emit_fault(t, FAULT_UNSUPPORTED, "%s has no reply to message 0x%x outside a trap handler",
                   isa_mnemonic(t->target, t->inst->op), message);
        return;
    }
    Op *op = emit(t, run_reply);
    op->dst = scalar_destination(t, &t->inst->dst[0]);
    op->aux = message;
}

bool translate_hardware_register(Translator *t)
{
    switch (t->inst->op) {
    case OP_s_getreg_b32: emit_access(t, run_getreg); return true;
    case OP_s_setreg_b32:
    case OP_s_setreg_imm32_b32:
        emit_access(t, run_setreg);
        t->closed = true;
        return true;
    case OP_s_round_mode: translate_mode_field(t, MODE_ROUND_F32_SHIFT); return true;
    case OP_s_denorm_mode: translate_mode_field(t, MODE_DENORMAL_F32_SHIFT); return true;
    case OP_s_sendmsg_rtn_b32:
    case OP_s_sendmsg_rtn_b64: translate_request(t); return true;
    default: return false;
    }
}
