/* Which errata a chip has, what an instruction does that bears on them, and their remedies. */
#include "isa/errata_facts.h"

#include "isa/approximation.h"
#include "isa/table.h"

unsigned errata_of(const Target *target)
{
    static const struct {
        Feature feature;
        bool only_wave64;
    } causes[ERRATUM_COUNT] = {
        [ERRATUM_VMEM_TO_SCALAR_WRITE] = {FEATURE_VMEM_TO_SCALAR_WRITE_HAZARD, false},
        [ERRATUM_SMEM_TO_VECTOR_WRITE] = {FEATURE_SMEM_TO_VECTOR_WRITE_HAZARD, false},
        [ERRATUM_VCMPX_EXEC_WAR] = {FEATURE_VCMPX_EXEC_WAR_HAZARD, false},
        [ERRATUM_LDS_BRANCH_VMEM] = {FEATURE_LDS_BRANCH_VMEM_HAZARD, false},
        [ERRATUM_VCMPX_PERMLANE] = {FEATURE_VCMPX_PERMLANE_HAZARD, false},
        [ERRATUM_ATOMIC_DENORM_MODE] = {FEATURE_FP_ATOMIC_DENORM_MODE_HAZARD, false},
        [ERRATUM_TRANS_USE] = {FEATURE_TRANS_USE_HAZARD, false},
        [ERRATUM_PARTIAL_FORWARDING] = {FEATURE_PARTIAL_FORWARDING_HAZARD, true},
        [ERRATUM_MASK_WRITE] = {FEATURE_MASK_WRITE_HAZARD, true},
        [ERRATUM_VALU_READ_SGPR] = {FEATURE_VALU_READ_SGPR_HAZARD, false},
        [ERRATUM_WMMA] = {FEATURE_WMMA_HAZARD, false},
        [ERRATUM_DEALLOCATION] = {FEATURE_DEALLOC_VGPRS, false},
    };
    unsigned errata = 0;
    for (ErratumKind kind = 0; kind < ERRATUM_COUNT; kind++)
        if (target_has(target, causes[kind].feature) &&
            (!causes[kind].only_wave64 || target_wave_lanes(target) == 64))
            errata |= 1u << kind;
    return errata;
}

static const struct {
    uint8_t number, count;
    uint16_t code;
} scalar_runs[] = {{0, MAX_SGPRS, 0},
                   {NUMBER_VCC, 2, REG_VCC},
                   {NUMBER_TTMP, MAX_TTMPS, REG_TTMP},
                   {NUMBER_M0, 1, REG_M0},
                   {NUMBER_EXEC, 2, REG_EXEC}};

unsigned scalar_code(unsigned number)
{
    size_t run = COUNT_OF(scalar_runs) - 1;
    while (scalar_runs[run].number > number)
        run--;
    return scalar_runs[run].code + number - scalar_runs[run].number;
}

static ScalarSet scalar_set(RegRange range)
{
    for (size_t i = 0; i < COUNT_OF(scalar_runs); i++) {
        unsigned offset = (unsigned)range.first - scalar_runs[i].code;
        if (offset < scalar_runs[i].count)
            return (ScalarSet)low_bits(range.count) << (scalar_runs[i].number + offset);
    }
    return 0;
}

static void scalar_register_facts(const Target *target, const Inst *inst, ErrataFacts *facts)
{
    Effects effects;
    isa_effects(target, inst, &effects);
    for (const RegRange *read = effects.reads; read < effects.reads + effects.read_count; read++) {
        ScalarSet set = scalar_set(*read);
        facts->reads |= set;
        if (read->operand == NO_OPERAND || isa_operand(inst, read->operand)->type == TYPE_MASK)
            facts->masks_read |= set & GENERAL_SET;
    }
    if (effects.merges && effects.write_count)
        facts->reads |= scalar_set(effects.writes[0]);
    for (const RegRange *w = effects.writes; w < effects.writes + effects.write_count; w++) {
        facts->writes |= scalar_set(*w);
        facts->named_writes |= w->operand == NO_OPERAND ? 0 : scalar_set(*w);
    }
}

static Halves halves_of(const Target *target, const Inst *inst, int index)
{
    const Operand *operand = isa_operand(inst, index);
    if (!operand->dwords || !code_is_vgpr(operand->code))
        return (Halves){0};
    unsigned first = 2 * (operand->code - REG_VGPR);
    VgprHalf half = isa_half_used(target, inst, index);
    if (half == USES_BOTH_HALVES)
        return (Halves){(uint16_t)first, (uint16_t)(first + 2 * operand->dwords)};
    first += half == USES_HIGH_HALF;
    return (Halves){(uint16_t)first, (uint16_t)(first + 1)};
}

static unsigned vector_alu_traits(const Target *target, const Inst *inst, ErrataFacts *facts)
{
    bool is_matrix = isa_is_matrix(inst);
    facts->factors = !is_matrix ? 0 : isa_row(inst)->variant == VARIANT_SWMMAC ? 3 : 2;
    for (int i = 0; i < MAX_SRCS; i++)
        facts->sources[i] = halves_of(target, inst, SRC(i));
    for (int i = 0; i < MAX_DSTS; i++)
        facts->results[i] = halves_of(target, inst, DST(i));
    bool is_permlane =
        isa_row(inst)->variant == VARIANT_PERMLANE || inst->op == OP_v_permlane64_b32;
    bool uses_bus = facts->reads & ~EXEC_SET || has_literal(target, inst);
    bool writes_null = inst->dst[0].code == REG_NULL || inst->dst[1].code == REG_NULL;
    return (is_matrix ? IS_MATRIX : 0) | (writes_null ? WRITES_NULL : 0) |
           (is_permlane ? IS_PERMLANE : 0) | (isa_is(inst, WRITES_EXEC) ? IS_VCMPX : 0) |
           (uses_bus ? USES_CONSTANT_BUS : 0) |
           (isa_is_transcendental(inst->op) ? IS_TRANSCENDENTAL : 0);
}

static unsigned scalar_traits(const Target *target, const Inst *inst, ErrataFacts *facts)
{
    static const uint16_t fields[] = {DEPCTR_SA_SDST, DEPCTR_VA_VCC, DEPCTR_VM_VSRC, DEPCTR_VA_SDST,
                                      DEPCTR_VA_VDST};
    Waitcnt wait;
    bool waits = isa_waits(target, inst, &wait);
    for (Counter c = 0; waits && c < COUNTER_KINDS; c++)
        facts->emptied |= (uint8_t)((wait.count[c] == 0) << c);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (inst->op == OP_s_wait_idle ||
            (inst->op == OP_s_waitcnt_depctr && !(inst->imm & fields[i])))
            facts->drains |= fields[i];
    if (inst->op == OP_s_waitcnt && !inst->imm)
        facts->drains |= DEPCTR_VM_VSRC;

    Flow flow = isa_flow(inst);
    bool computes = isa_row(inst)->format != FORMAT_SOPP && !waits && inst->op != OP_s_version;
    return IS_SALU | (computes ? COMPUTES : 0) | (waits ? IS_WAIT : 0) |
           (flow == FLOW_JUMP || flow == FLOW_CONDITIONAL ? IS_BRANCH : 0) |
           (flow >= FLOW_CALL ? LEAVES_FUNCTION : 0) |
           (isa_deallocates_vgprs(target, inst) ? DEALLOCATES : 0);
}

static unsigned vector_memory_traits(const Inst *inst)
{
    const InstRow *row = isa_row(inst);
    bool is_float = row->atomic == ATOMIC_FLOAT_MIN || row->atomic == ATOMIC_FLOAT_MAX ||
                    row->atomic == ATOMIC_FLOAT_COMPARE_SWAP;
    return (row->format == FORMAT_FLAT ? IS_FLAT : 0) | (is_float ? IS_FLOAT_ATOMIC : 0) |
           (format_is_buffer(row->format) ? DRAINS_WRITES : 0);
}

void errata_facts(const Target *target, const Inst *inst, ErrataFacts *facts)
{
    enum { LANES_PER_NOP = 8 };
    *facts = (ErrataFacts){.errata = (uint16_t)errata_of(target)};
    if (!facts->errata)
        return;
    facts->op = inst->op;
    facts->unit = (uint8_t)(isa_row(inst)->format == FORMAT_DS ? UNIT_LDS : isa_unit(inst));
    facts->counters = (uint8_t)isa_counters(target, inst);
    facts->wait_states = (uint8_t)isa_wait_states(target, inst);
    facts->clearing_nops = (uint8_t)(target_wave_lanes(target) / LANES_PER_NOP);
    scalar_register_facts(target, inst, facts);
    if (facts->unit == UNIT_VALU)
        facts->traits = (uint16_t)vector_alu_traits(target, inst, facts);
    else if (facts->unit == UNIT_VMEM)
        facts->traits = (uint16_t)vector_memory_traits(inst);
    else if (facts->unit == UNIT_SMEM)
        facts->traits = DRAINS_WRITES;
    else if (format_is_scalar_alu(isa_row(inst)->format))
        facts->traits = (uint16_t)scalar_traits(target, inst, facts);
}

static Inst make(const Target *target, Opcode op, unsigned dst, unsigned src, unsigned imm)
{
    Inst inst = isa_make(op, FORM_PLAIN);
    inst.dst[0].code = (uint16_t)(inst.dst[0].dwords ? dst : 0);
    inst.src[0].code = (uint16_t)(inst.src[0].dwords ? src : 0);
    inst.imm = (int32_t)imm;
    isa_complete(target, &inst);
    return inst;
}

Inst depctr_instruction(const Target *target, unsigned fields)
{
    return make(target, OP_s_waitcnt_depctr, 0, 0, UINT16_MAX & ~fields);
}

Inst erratum_remedy(const Target *target, Erratum erratum, const Inst *next)
{
    if (erratum.depctr)
        return depctr_instruction(target, erratum.depctr);
    switch (erratum.kind) {
    case ERRATUM_SMEM_TO_VECTOR_WRITE:
        return make(target, OP_s_mov_b32, REG_NULL, CODE_INT_ZERO, 0);
    case ERRATUM_LDS_BRANCH_VMEM: return make(target, OP_s_waitcnt_vscnt, 0, REG_NULL, 0);
    case ERRATUM_VCMPX_PERMLANE: /* the hardware would drop a v_nop */
        return make(target, OP_v_mov_b32, next->src[0].code, next->src[0].code, 0);
    case ERRATUM_WMMA: return make(target, OP_v_nop, 0, 0, 0);
    default: return make(target, OP_s_nop, 0, 0, erratum.wait_states - 1);
    }
}
