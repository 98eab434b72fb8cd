/* Where the scalar operands of any ALU instruction are found. */
#include "sim/memory/lds_direct.h"
#include "sim/memory/port.h"
#include "sim/wave/translate.h"

static Op *run_condition_source(Wave *wave, Op *op)
{
    unsigned tested = op->aux == REG_VCCZ ? SLOT_VCC : SLOT_EXEC;
    wave_set_pair(wave, op->dst, op->aux == REG_SCC ? wave->scc : !wave_mask(wave, tested));
    return op_next(wave, op);
}

static Op *run_lds_direct(Wave *wave, Op *op)
{
    LdsDirect source = lds_direct_unpack(wave->sgpr[SLOT_M0]);
    unsigned spare_bits = 32 - 8 * source.bytes;
    uint32_t value = 0;
    if (wave->port && source.address + source.bytes <= wave->port->lds_bytes)
        memcpy(&value, wave->port->lds + source.address, source.bytes);
    wave->sgpr[op->dst] =
        source.is_signed ? (uint32_t)((int32_t)(value << spare_bits) >> spare_bits) : value;
    return op_next(wave, op);
}

static Op *run_whole_exec(Wave *wave, Op *op)
{
    wave->sgpr[op->dst] = wave->sgpr[SLOT_EXEC];
    wave->sgpr[op->dst + 1] = wave->sgpr[SLOT_IDLE_EXEC_HI];
    return op_next(wave, op);
}

static unsigned slot_of(const Translator *t, unsigned code)
{
    return code == REG_EXEC_HI && is_wave32(t) ? SLOT_IDLE_EXEC_HI : code;
}

unsigned scalar_destination(const Translator *t, const Operand *operand)
{
    return operand->code == REG_NULL ? SLOT_DISCARDED : slot_of(t, operand->code);
}

OpSource scalar_source(Translator *t, unsigned i)
{
    const Operand *operand = &t->inst->src[i];
    unsigned code = operand->code;
    if (operand->type == TYPE_NONE || code == REG_NULL)
        return constant_source(0);
    bool is_split = code == REG_EXEC && operand->dwords == 2 && is_wave32(t);
    if (code_is_scalar_register(code) && !is_split)
        return (OpSource){.at = slot_of(t, code)};
    if (code_is_constant(code))
        return constant_source(constant_bits(code, operand->type, t->inst->literal));
    switch (code) {
    case REG_SHARED_BASE: return constant_source(ADDRESS_LDS_APERTURE);
    case REG_SHARED_LIMIT: return constant_source(ADDRESS_LDS_APERTURE + UINT32_MAX);
    case REG_PRIVATE_BASE: return constant_source(ADDRESS_SCRATCH_APERTURE);
    case REG_PRIVATE_LIMIT: return constant_source(ADDRESS_SCRATCH_APERTURE + UINT32_MAX);
    default: break;
    }
    Op *op = emit(t, is_split                 ? run_whole_exec
                     : code == REG_LDS_DIRECT ? run_lds_direct
                                              : run_condition_source);
    op->aux = code;
    op->dst = SOURCE_SLOT(i);
    return (OpSource){.at = op->dst};
}
