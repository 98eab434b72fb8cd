#include "isa/hazard.h"

#include "isa/table.h"

static const HazardRule rules[HAZARD_COUNT] = {
    [HAZARD_SETREG_GETREG] = {"s_setreg", "s_getreg of the same register", false},
    [HAZARD_SETREG_SETREG] = {"s_setreg", "s_setreg of the same register", false},
    [HAZARD_SETVSKIP_GETREG] = {"s_setvskip", "s_getreg of MODE", false},
    [HAZARD_VSKIP_VECTOR] = {"s_setreg of VSKIP", "a vector instruction", true},
    [HAZARD_VALU_ZERO_FLAG] = {"a VALU write of VCC or EXEC", "a VALU read of VCCZ or EXECZ",
                               false},
    [HAZARD_VALU_LANE_SELECT] = {"a VALU write of an SGPR", "its use to select a lane", false},
    [HAZARD_VALU_DIV_FMAS] = {"a VALU write of VCC", "v_div_fmas", false},
    [HAZARD_VALU_SCALAR_LOAD] = {"a VALU write of an SGPR", "a scalar load that reads it", false},
    [HAZARD_SALU_BUFFER_LOAD] = {"a SALU write of a descriptor", "s_buffer_load", true},
    [HAZARD_STORE_DATA] = {"a store of more than 64 bits", "a VALU write of its data", false},
    [HAZARD_VALU_VECTOR_MEMORY] = {"a VALU write of an SGPR", "a vector memory read of it", false},
    [HAZARD_VALU_DPP] = {"a VALU write of a VGPR", "a DPP read of it", false},
    [HAZARD_VALU_EXEC_DPP] = {"a VALU write of EXEC", "a DPP instruction", false},
    [HAZARD_M0_MESSAGE] = {"a SALU write of M0", "GDS, s_sendmsg or s_ttracedata", false},
    [HAZARD_M0_RELATIVE] = {"a SALU write of M0", "s_movrel, or an LDS access through M0", false},
    [HAZARD_TRAPSTS_RFE] = {"s_setreg of TRAPSTS", "s_rfe", false},
};

enum { VSKIP_BIT = 28 };

_Static_assert(HAZARD_COUNT <= 32, "HazardTracker.rules has a bit for each");

static uint8_t wait_states_of(const HazardFacts *facts, HazardKind rule)
{
    return facts->family->hazards[rule].wait_states;
}

static void opens(HazardFacts *facts, HazardKind rule, unsigned first, unsigned count)
{
    if (wait_states_of(facts, rule))
        facts->opens[facts->open_count++] =
            (HazardPoint){(uint8_t)rule, (uint8_t)count, (uint16_t)first};
}

static void meets(HazardFacts *facts, HazardKind rule, unsigned first, unsigned count)
{
    if (wait_states_of(facts, rule))
        facts->meets[facts->meet_count++] =
            (HazardPoint){(uint8_t)rule, (uint8_t)count, (uint16_t)first};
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
    *facts = (HazardFacts){
        .family = target->family,
        .wait_states = (uint8_t)isa_wait_states(target, inst),
    };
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
}

static bool points_meet(HazardPoint a, HazardPoint b)
{
    return a.rule == b.rule && a.first < b.first + b.count && b.first < a.first + a.count;
}

Hazard hazard_check(const HazardTracker *tracker, const HazardFacts *next)
{
    Hazard worst = {0};
    for (const HazardPoint *point = next->meets; point < next->meets + next->meet_count; point++) {
        if (!(tracker->rules >> point->rule & 1))
            continue;
        const HazardRule *rule = &rules[point->rule];
        for (const struct PendingHazard *p = tracker->pending;
             p < tracker->pending + tracker->count; p++)
            if (p->remaining > worst.missing && points_meet(p->point, *point))
                worst = (Hazard){p->remaining, wait_states_of(next, point->rule), rule, p->tag};
    }
    return worst;
}

void hazard_wait(HazardTracker *tracker, unsigned wait_states)
{
    uint32_t kept = 0;
    tracker->rules = 0;
    for (uint32_t i = 0; i < tracker->count; i++) {
        struct PendingHazard pending = tracker->pending[i];
        if (pending.remaining <= wait_states)
            continue;
        pending.remaining = (uint8_t)(pending.remaining - wait_states);
        tracker->rules |= 1u << pending.point.rule;
        tracker->pending[kept++] = pending;
    }
    tracker->count = kept;
}

/* Widens `into` to cover `other` too; true if that changed it. */
static bool absorb(struct PendingHazard *into, struct PendingHazard other)
{
    unsigned first = MIN_OF(into->point.first, other.point.first);
    unsigned end =
        MAX_OF(into->point.first + into->point.count, other.point.first + other.point.count);
    HazardPoint point = {other.point.rule, (uint8_t)MIN_OF(end - first, UINT8_MAX),
                         (uint16_t)first};
    bool changed = point.count != into->point.count || other.remaining > into->remaining;
    if (other.remaining >= into->remaining)
        *into = other;
    into->point = point;
    return changed;
}

/*
 * One path never fills the tracker. When a join of many does, a rule's entries are widened rather
 * than dropped, so that the answer errs towards waiting.
 */
static bool add_pending(HazardTracker *tracker, struct PendingHazard added)
{
    bool crowded = tracker->count + HAZARD_COUNT >= COUNT_OF(tracker->pending);
    struct PendingHazard *same_rule = NULL;
    for (struct PendingHazard *p = tracker->pending; p < tracker->pending + tracker->count; p++) {
        if (p->point.rule != added.point.rule)
            continue;
        if (p->point.first == added.point.first && p->point.count == added.point.count)
            return absorb(p, added);
        same_rule = p;
    }
    if (crowded && same_rule)
        return absorb(same_rule, added);
    tracker->pending[tracker->count++] = added;
    tracker->rules |= 1u << added.point.rule;
    return true;
}

void hazard_issue(HazardTracker *tracker, const HazardFacts *facts, uint64_t tag)
{
    hazard_wait(tracker, facts->wait_states);
    for (const HazardPoint *point = facts->opens; point < facts->opens + facts->open_count; point++)
        add_pending(tracker,
                    (struct PendingHazard){*point, wait_states_of(facts, point->rule), tag});
}

bool hazard_merge(HazardTracker *into, const HazardTracker *from)
{
    bool changed = false;
    for (uint32_t i = 0; i < from->count; i++)
        changed |= add_pending(into, from->pending[i]);
    return changed;
}
