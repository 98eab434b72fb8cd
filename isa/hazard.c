/* The rules, and which of those that GCN has an instruction opens or meets. */
#include "isa/hazard_points.h"
#include "isa/table.h"

static const HazardRule rules[HAZARD_COUNT] = {
    [HAZARD_SETREG_GETREG] = {.first = "s_setreg", .then = "s_getreg of the same register"},
    [HAZARD_SETREG_SETREG] = {.first = "s_setreg", .then = "s_setreg of the same register"},
    [HAZARD_SETVSKIP_GETREG] = {.first = "s_setvskip", .then = "s_getreg of MODE"},
    [HAZARD_VSKIP_VECTOR] = {.first = "s_setreg of VSKIP",
                             .then = "a vector instruction",
                             .disputed = true},
    [HAZARD_VALU_ZERO_FLAG] = {.first = "a VALU write of VCC or EXEC",
                               .then = "a VALU read of VCCZ or EXECZ"},
    [HAZARD_VALU_LANE_SELECT] = {.first = "a VALU write of an SGPR",
                                 .then = "its use to select a lane"},
    [HAZARD_VALU_DIV_FMAS] = {.first = "a VALU write of VCC", .then = "v_div_fmas"},
    [HAZARD_VALU_SCALAR_LOAD] = {.first = "a VALU write of an SGPR",
                                 .then = "a scalar load that reads it"},
    [HAZARD_SALU_BUFFER_LOAD] = {.first = "a SALU write of a descriptor",
                                 .then = "s_buffer_load",
                                 .disputed = true},
    [HAZARD_STORE_DATA] = {.first = "a store of more than 64 bits",
                           .then = "a VALU write of its data"},
    [HAZARD_VALU_VECTOR_MEMORY] = {.first = "a VALU write of an SGPR",
                                   .then = "a vector memory read of it"},
    [HAZARD_VALU_DPP] = {.first = "a VALU write of a VGPR", .then = "a DPP read of it"},
    [HAZARD_VALU_EXEC_DPP] = {.first = "a VALU write of EXEC", .then = "a DPP instruction"},
    [HAZARD_M0_MESSAGE] = {.first = "a SALU write of M0", .then = "GDS, s_sendmsg or s_ttracedata"},
    [HAZARD_M0_RELATIVE] = {.first = "a SALU write of M0",
                            .then = "s_movrel, or an LDS access through M0"},
    [HAZARD_TRAPSTS_RFE] = {.first = "s_setreg of TRAPSTS", .then = "s_rfe"},

    [HAZARD_TRANS_VALU] = {.first = "a transcendental", .then = "another VALU read of its result"},
    [HAZARD_PARTIAL_WRITE] = {.first = "a write of part of a VGPR",
                              .then = "a VALU use of that VGPR"},
    [HAZARD_VALU_SGPR_VALU] = {.first = "a VALU write of an SGPR",
                               .then = "a VALU read of it",
                               .ends_at_calls = true},
    [HAZARD_VALU_MASK_VALU] = {.first = "a VALU write of an SGPR",
                               .then = "a VALU read of it as a mask",
                               .disputed = true,
                               .ends_at_calls = true},
    [HAZARD_VALU_READLANE] = {.first = "a VALU write of a VGPR",
                              .then = "a read of one lane of it"},
    [HAZARD_VALU_EXEC_LANE] = {.first = "a VALU write of EXEC",
                               .then = "a move to, from or between lanes",
                               .ends_at_calls = true},
    [HAZARD_VALU_LANE_SWAP] = {.first = "a VALU write of a VGPR",
                               .then = "a swap of its lanes",
                               .ends_at_calls = true},
    [HAZARD_DOT_RESULT] = {.first = "a dot product",
                           .then = "another use of its result",
                           .ends_at_calls = true},
    [HAZARD_VALU_MATRIX] = {.first = "a VALU write of a VGPR",
                            .then = "the matrix core's read of it",
                            .ends_at_calls = true},
    [HAZARD_VALU_EXEC_MATRIX] = {.first = "a VALU write of EXEC",
                                 .then = "an instruction of the matrix core",
                                 .ends_at_calls = true},
    [HAZARD_DGEMM_FMA] = {.first = "an f64 matrix instruction",
                          .then = "an f64 FMA",
                          .ends_at_calls = true},
    [HAZARD_ACCVGPR_READ_MEMORY] = {.first = "v_accvgpr_read_b32",
                                    .then = "a memory read of its result",
                                    .ends_at_calls = true},
    [HAZARD_ACROSS_ACCVGPR] = {.first = "a VALU write of a VGPR",
                               .then = "a memory read of it just behind a move of an AGPR",
                               .needs_arming = true},
    [HAZARD_ACROSS_DGEMM] = {.first = "a VALU write of a VGPR",
                             .then = "a memory read of it just behind an f64 matrix instruction",
                             .needs_arming = true},
    [HAZARD_ACCVGPR_WRITE] = {.first = "v_accvgpr_write_b32", .ends_at_calls = true},
    [HAZARD_MATRIX_RESULT] = {.first = "a matrix instruction",
                              .supersedes = true,
                              .ends_at_calls = true},
    [HAZARD_MATRIX_READS_C] = {.first = "a matrix instruction",
                               .then = "a write of its C",
                               .supersedes = true,
                               .ends_at_calls = true},
};

enum { VSKIP_BIT = 28 };

_Static_assert(HAZARD_COUNT <= 64, "HazardTracker.rules has a bit for each");

const HazardRule *hazard_rule(HazardKind kind)
{
    return &rules[kind];
}

static void hardware_register_facts(const Inst *inst, HazardFacts *facts)
{
    Hwreg hwreg = hwreg_unpack((unsigned)inst->imm);
    if (inst->op == OP_s_getreg_b32) {
        meets(facts, HAZARD_SETREG_GETREG, hwreg.id, 1);
        meets(facts, HAZARD_SETVSKIP_GETREG, hwreg.id, 1);
        return;
    }
    meets(facts, HAZARD_SETREG_SETREG, hwreg.id, 1);
    opens(facts, HAZARD_SETREG_SETREG, hwreg.id, 1);
    opens(facts, HAZARD_SETREG_GETREG, hwreg.id, 1);
    if (hwreg.id == HWREG_TRAPSTS)
        opens(facts, HAZARD_TRAPSTS_RFE, hwreg.id, 1);
    if (hwreg.id == HWREG_MODE && VSKIP_BIT - hwreg.offset < hwreg.width)
        opens(facts, HAZARD_VSKIP_VECTOR, hwreg.id, 1);
}

static void scalar_alu_facts(const Inst *inst, const Effects *effects, HazardFacts *facts)
{
    for (const RegRange *w = effects->writes; w < effects->writes + effects->write_count; w++) {
        if (w->first == REG_M0) {
            opens(facts, HAZARD_M0_MESSAGE, REG_M0, 1);
            opens(facts, HAZARD_M0_RELATIVE, REG_M0, 1);
        } else if (w->operand != NO_OPERAND) {
            opens(facts, HAZARD_SALU_BUFFER_LOAD, w->first, w->count);
        }
    }
    if (isa_row(inst)->immediate == IMM_HWREG)
        hardware_register_facts(inst, facts);
    if (inst->op == OP_s_setvskip)
        opens(facts, HAZARD_SETVSKIP_GETREG, HWREG_MODE, 1);
    if (inst->op == OP_s_rfe_b64 || inst->op == OP_s_rfe_restore_b64)
        meets(facts, HAZARD_TRAPSTS_RFE, HWREG_TRAPSTS, 1);
}

static void vector_write_facts(RegRange written, HazardFacts *facts)
{
    unsigned first = written.first, count = written.count;
    if (code_is_vgpr(first)) {
        opens(facts, HAZARD_VALU_DPP, first, count);
        meets(facts, HAZARD_STORE_DATA, first, count);
        return;
    }
    opens(facts, HAZARD_VALU_LANE_SELECT, first, count);
    opens(facts, HAZARD_VALU_SCALAR_LOAD, first, count);
    opens(facts, HAZARD_VALU_VECTOR_MEMORY, first, count);
    bool is_vcc = (first & ~1u) == REG_VCC, is_exec = (first & ~1u) == REG_EXEC;
    if (is_vcc || is_exec) {
        opens(facts, HAZARD_VALU_ZERO_FLAG, first, count);
        opens(facts, is_vcc ? HAZARD_VALU_DIV_FMAS : HAZARD_VALU_EXEC_DPP, first, count);
    }
}

static void vector_alu_facts(const Target *target, const Inst *inst, const Effects *effects,
                             HazardFacts *facts)
{
    unsigned mask = target_mask_dwords(target);
    for (unsigned i = 0; i < effects->write_count; i++)
        vector_write_facts(effects->writes[i], facts);
    for (const Operand *source = inst->src; source < inst->src + MAX_SRCS; source++)
        if (source->code == REG_VCCZ || source->code == REG_EXECZ)
            meets(facts, HAZARD_VALU_ZERO_FLAG, source->code == REG_VCCZ ? REG_VCC : REG_EXEC,
                  mask);
    if (inst->form == FORM_DPP) {
        /* The other operands stay in their lanes, and are forwarded as usual. */
        const Operand *permuted = &inst->src[isa_is(inst, REVERSED)];
        meets(facts, HAZARD_VALU_DPP, permuted->code, permuted->dwords);
        meets(facts, HAZARD_VALU_EXEC_DPP, REG_EXEC, mask);
    }
    if (inst->op == OP_v_readlane_b32 || inst->op == OP_v_writelane_b32)
        meets(facts, HAZARD_VALU_LANE_SELECT, inst->src[1].code, 1);
    if (isa_is(inst, READS_VCC))
        meets(facts, HAZARD_VALU_DIV_FMAS, REG_VCC, mask);
}

static void memory_facts(const Inst *inst, HazardKind rule, HazardFacts *facts)
{
    const Operand *base = &inst->src[SRC_BASE], *offset = &inst->src[SRC_OFFSET];
    const Operand *data = &inst->src[SRC_DATA];
    Format format = isa_row(inst)->format;
    bool register_offset = offset->dwords && code_is_scalar_register(offset->code);
    if (base->dwords)
        meets(facts, rule, base->code, base->dwords);
    if (register_offset)
        meets(facts, rule, offset->code, offset->dwords);
    if (format == FORMAT_SMEM && base->dwords == 4)
        meets(facts, HAZARD_SALU_BUFFER_LOAD, base->code, base->dwords);
    if (data->dwords > 2 &&
        (format_is_flat(format) || (format_is_buffer(format) && !register_offset)))
        opens(facts, HAZARD_STORE_DATA, data->code, data->dwords);
}

static bool addresses_through_m0(const Inst *inst)
{
    switch (inst->op) {
    case OP_s_movrels_b32:
    case OP_s_movrels_b64:
    case OP_s_movreld_b32:
    case OP_s_movreld_b64:
    case OP_ds_read_addtid_b32:
    case OP_ds_write_addtid_b32: return true;
    default:
        return inst->lds || inst->src[0].code == REG_LDS_DIRECT ||
               isa_row(inst)->immediate == IMM_ATTRIBUTE;
    }
}

void hazard_facts(const Target *target, const Inst *inst, HazardFacts *facts)
{
    Effects effects;
    isa_effects(target, inst, &effects);
    facts->open_count = facts->meet_count = 0;
    facts->opened = facts->met = facts->arms = 0;
    facts->family = target->family;
    facts->wait_states = (uint8_t)isa_wait_states(target, inst);
    switch (isa_unit(inst)) {
    case UNIT_SALU: scalar_alu_facts(inst, &effects, facts); break;
    case UNIT_VALU: vector_alu_facts(target, inst, &effects, facts); break;
    case UNIT_SMEM: memory_facts(inst, HAZARD_VALU_SCALAR_LOAD, facts); break;
    case UNIT_VMEM: memory_facts(inst, HAZARD_VALU_VECTOR_MEMORY, facts); break;
    default: break;
    }
    if (!format_is_scalar(isa_row(inst)->format))
        meets(facts, HAZARD_VSKIP_VECTOR, HWREG_MODE, 1);
    if (inst->gds || isa_row(inst)->immediate == IMM_SENDMSG || inst->op == OP_s_ttracedata)
        meets(facts, HAZARD_M0_MESSAGE, REG_M0, 1);
    if (addresses_through_m0(inst))
        meets(facts, HAZARD_M0_RELATIVE, REG_M0, 1);
    if (target->family->matrix_core)
        add_cdna_hazards(target, inst, &effects, facts);
}
