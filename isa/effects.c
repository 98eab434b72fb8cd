#include "isa/effects.h"

#include "isa/hwreg.h"
#include "isa/table.h"

static Unit program_control_unit(const Inst *inst)
{
    bool branches = isa_row(inst)->immediate == IMM_BRANCH;
    return branches || isa_row(inst)->immediate == IMM_SENDMSG ? UNIT_BRANCH : UNIT_INTERNAL;
}

Unit isa_unit(const Inst *inst)
{
    Format format = isa_row(inst)->format;
    switch (format) {
    case FORMAT_SOPP: return program_control_unit(inst);
    case FORMAT_SMEM: return UNIT_SMEM;
    case FORMAT_DS: return inst->gds ? UNIT_EXPORT : UNIT_LDS;
    case FORMAT_EXP: return UNIT_EXPORT;
    default:
        return format_is_scalar_alu(format)   ? UNIT_SALU
               : format_is_vector_alu(format) ? UNIT_VALU
                                              : UNIT_VMEM;
    }
}

unsigned isa_issue_cycles(const Target *target, const Inst *inst)
{
    enum { FULL = 4, HALF = 8, QUARTER = 16 };
    const InstRow *row = isa_row(inst);
    if (isa_unit(inst) == UNIT_SALU) {
        bool sets_hwreg = row->immediate == IMM_HWREG && !row->dst[0];
        return sets_hwreg || (row->flags & WRITES_EXEC) ? HALF : FULL;
    }
    /* Adds run twice as fast as multiplies, but never above half rate. */
    unsigned f64_multiply = FULL * target->f64_rate;
    switch (row->rate) {
    case RATE_HALF:
    case RATE_INT64: return HALF;
    case RATE_QUARTER: return QUARTER;
    case RATE_FMA32: return target_has(target, FEATURE_FAST_FMA32) ? FULL : QUARTER;
    case RATE_F64_ADD: return MAX_OF(f64_multiply / 2, HALF);
    case RATE_F64: return f64_multiply;
    case RATE_F64_TRANS: return MAX_OF(f64_multiply, QUARTER);
    default: return FULL;
    }
}

unsigned isa_wait_states(const Target *target, const Inst *inst)
{
    unsigned mask = (unsigned)low_bits(target->family->nop_bits);
    return inst->op == OP_s_nop ? ((unsigned)inst->imm & mask) + 1 : 1;
}

static void add_read(Effects *effects, unsigned first, unsigned count, int operand)
{
    effects->reads[effects->read_count++] =
        (RegRange){(uint16_t)first, (uint8_t)count, (int8_t)operand};
}

static void add_write(Effects *effects, unsigned first, unsigned count, int operand)
{
    effects->writes[effects->write_count++] =
        (RegRange){(uint16_t)first, (uint8_t)count, (int8_t)operand};
}

static void add_source(const Target *target, Effects *effects, const Operand *source, int operand)
{
    unsigned code = source->code;
    if (code == REG_NULL)
        return;
    if (code_is_vgpr(code) || code_is_scalar_register(code))
        add_read(effects, code, source->dwords, operand);
    else if (code == REG_VCCZ || code == REG_EXECZ)
        add_read(effects, code == REG_VCCZ ? REG_VCC : REG_EXEC, target_mask_dwords(target),
                 operand);
    else if (code == REG_SCC || code == REG_LDS_DIRECT)
        add_read(effects, code == REG_SCC ? REG_SCC : REG_M0, 1, operand);
}

static bool reads_m0(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool bounded = row->format == FORMAT_DS && (row->flags & ATOMIC) &&
                   target_has(target, FEATURE_LDS_LIMIT_IN_M0);
    return (row->flags & READS_M0) || inst->gds || inst->lds || bounded;
}

static bool reads_exec(const Inst *inst)
{
    return isa_is(inst, READS_EXEC) ||
           (!format_is_scalar(isa_row(inst)->format) && !isa_is(inst, IGNORES_EXEC));
}

static bool reads_flat_scratch(const Inst *inst)
{
    Format format = isa_row(inst)->format;
    return format == FORMAT_FLAT || format == FORMAT_SCRATCH;
}

/* The half of FLAT_SCRATCH that an s_getreg or s_setreg reaches; else NO_REGISTER. */
static unsigned flat_scratch_half(const Target *target, const Inst *inst)
{
    if (isa_row(inst)->immediate != IMM_HWREG || !target_has(target, FEATURE_FLAT_SCRATCH_HWREG))
        return NO_REGISTER;
    unsigned half = hwreg_unpack((unsigned)inst->imm).id - HWREG_FLAT_SCR_LO;
    return half < 2 ? REG_FLAT_SCRATCH + half : NO_REGISTER;
}

static bool merges(const Target *target, const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (!inst->dst[0].dwords || row->format == FORMAT_VOPC)
        return false;
    if (inst->form == FORM_SDWA)
        return inst->sdwa.dst_sel != SEL_DWORD && inst->sdwa.dst_unused == UNUSED_PRESERVE;
    if (type_has_16_bits(inst->dst[0].type) && code_is_vgpr(inst->dst[0].code) &&
        target_has(target, FEATURE_16_BIT_KEEPS_HALF))
        return true;
    if (inst->form == FORM_DPP && inst->dpp.control != DPP_EIGHT)
        return !inst->dpp.bound_ctrl || (inst->dpp.row_mask & inst->dpp.bank_mask) != 0xf;
    if (row->flags & D16)
        return target_has(target, FEATURE_D16_KEEPS_HALF);
    return (row->flags & READS_DST) || (type_has_16_bits(row->dst[0]) && (row->flags & OP_SEL));
}

VgprHalf isa_half_used(const Target *target, const Inst *inst, int operand)
{
    const InstRow *row = isa_row(inst);
    if (!target_has(target, FEATURE_TRUE16) || !format_is_vector_alu(row->format) ||
        isa_is_matrix(inst))
        return USES_BOTH_HALVES;
    int source = operand - MAX_DSTS;
    if (!type_has_16_bits(isa_operand(inst, operand)->type) ||
        (row->flags & MIX && source >= 0 && !(inst->op_sel_hi >> source & 1)))
        return USES_BOTH_HALVES;
    /* The second result of a swap is its first source. */
    unsigned select = source >= 0 ? 1u << source : operand == DST(0) ? OP_SEL_DST : 1;
    return inst->op_sel & select || (source < 0 && inst->op == OP_v_fma_mixhi_f16) ? USES_HIGH_HALF
                                                                                   : USES_LOW_HALF;
}

void isa_effects(const Target *target, const Inst *inst, Effects *effects)
{
    uint32_t flags = isa_row(inst)->flags;
    unsigned mask = target_mask_dwords(target);
    *effects = (Effects){.merges = merges(target, inst)};
    for (int i = 0; i < MAX_SRCS; i++)
        if (inst->src[i].dwords)
            add_source(target, effects, &inst->src[i], SRC(i));
    if (reads_exec(inst))
        add_read(effects, REG_EXEC, mask, NO_OPERAND);
    if (flags & READS_SCC)
        add_read(effects, REG_SCC, 1, NO_OPERAND);
    if (flags & READS_VCC)
        add_read(effects, REG_VCC, mask, NO_OPERAND);
    if (reads_m0(target, inst))
        add_read(effects, REG_M0, 1, NO_OPERAND);
    if (reads_flat_scratch(inst))
        add_read(effects, REG_FLAT_SCRATCH, 2, NO_OPERAND);

    for (int i = 0; i < MAX_DSTS; i++)
        if (inst->dst[i].dwords && inst->dst[i].code != REG_NULL)
            add_write(effects, inst->dst[i].code, inst->dst[i].dwords, DST(i));
    if (flags & WRITES_EXEC && (inst->dst[0].code != REG_EXEC || isa_unit(inst) != UNIT_VALU ||
                                !target_has(target, FEATURE_CMPX_EXEC_ONLY)))
        add_write(effects, REG_EXEC, mask, NO_OPERAND);
    if (flags & WRITES_SCC)
        add_write(effects, REG_SCC, 1, NO_OPERAND);
    if (flags & WRITES_M0)
        add_write(effects, REG_M0, 1, NO_OPERAND);

    unsigned half = flat_scratch_half(target, inst);
    if (half != NO_REGISTER)
        (inst->dst[0].dwords ? add_read : add_write)(effects, half, 1, NO_OPERAND);
}

Flow isa_flow(const Inst *inst)
{
    switch (inst->op) {
    case OP_s_branch: return FLOW_JUMP;
    case OP_s_call_b64: return FLOW_CALL;
    case OP_s_swappc_b64: return FLOW_INDIRECT_CALL;
    case OP_s_setpc_b64:
    case OP_s_rfe_b64:
    case OP_s_rfe_restore_b64:
    case OP_s_cbranch_g_fork:
    case OP_s_cbranch_join: return FLOW_INDIRECT;
    case OP_s_endpgm:
    case OP_s_endpgm_saved:
    case OP_s_endpgm_ordered_ps_done: return FLOW_END;
    default: return isa_row(inst)->immediate == IMM_BRANCH ? FLOW_CONDITIONAL : FLOW_NEXT;
    }
}

uint64_t isa_branch_target(const Inst *inst, uint64_t address)
{
    return address + 4 + (uint64_t)((int64_t)inst->imm * 4);
}
