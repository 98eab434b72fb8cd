/* Whether a target can encode an instruction's operands. */
#include "isa/memory_rules.h"

#include <stdio.h>

bool problem_set(Problem *problem, int operand, const char *format, ...)
{
    if (!problem)
        return false;
    va_list arguments;
    va_start(arguments, format);
    problem->operand = operand;
    vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    return false;
}

/* The ACCEPTS_ bit that admits a code, or 0 if the code means nothing on the target. */
static unsigned code_class(const Target *target, unsigned code)
{
    if (code_is_vgpr(code))
        return !code_is_agpr(code) ? ACCEPTS_VGPR : target_agprs(target) ? ACCEPTS_AGPR : 0;
    if (code == REG_VCC)
        return ACCEPTS_SGPR | ACCEPTS_VCC;
    if (code_is_scalar_register(code))
        return ACCEPTS_SGPR;
    switch (code) {
    case CODE_LITERAL: return ACCEPTS_LITERAL;
    case REG_LDS_DIRECT: return target_has(target, FEATURE_LDS_DIRECT) ? ACCEPTS_LDS_DIRECT : 0;
    case CODE_INV_2PI: return target_has(target, FEATURE_INV_2PI_INLINE) ? ACCEPTS_INLINE : 0;
    case REG_SHARED_BASE:
    case REG_SHARED_LIMIT:
    case REG_PRIVATE_BASE:
    case REG_PRIVATE_LIMIT:
    case REG_POPS_EXITING_WAVE_ID:
    case REG_VCCZ:
    case REG_EXECZ:
    case REG_SCC: return has_operand_code(target, code) ? ACCEPTS_INLINE : 0;
    default: return code_is_inline(code) ? ACCEPTS_INLINE : 0;
    }
}

static const char *describe(const Target *target, unsigned accepts)
{
    switch (accepts & ~(unsigned)ACCEPTS_LDS_DIRECT) {
    case ACCEPTS_VGPR: return "a VGPR";
    case ACCEPTS_AGPR: return "an AGPR";
    case ANY_VECTOR: return "a VGPR or an AGPR";
    case ACCEPTS_VGPR | ACCEPTS_INLINE: return "a VGPR or an inline constant";
    case ANY_VECTOR | ACCEPTS_INLINE: return "a VGPR, an AGPR or an inline constant";
    case ACCEPTS_SGPR: return "a scalar register";
    case ACCEPTS_VCC: return target_mask_dwords(target) == 1 ? "vcc_lo" : "vcc";
    case ACCEPTS_LITERAL: return "a constant";
    case SCALAR_VALUE: return "a scalar register or an inline constant";
    case SCALAR_VALUE | ACCEPTS_LITERAL: return "a scalar register or a constant";
    case SCALAR_VALUE | ACCEPTS_VGPR: return "a register or an inline constant";
    default: return "a register or a constant";
    }
}

/* The end of the run of scalar registers that holds `code`; 0 if the target has none there. */
static unsigned scalar_bank_end(const Target *target, unsigned code)
{
    if (code < target_sgprs(target))
        return target_sgprs(target);
    if (code - REG_TTMP < target->family->ttmps)
        return REG_TTMP + target->family->ttmps;
    if (!has_operand_code(target, code))
        return 0;
    unsigned pair = code & ~1u;
    switch (pair) {
    case REG_VCC:
    case REG_EXEC: return pair + 2;
    case REG_FLAT_SCRATCH: return target_has(target, FEATURE_FLAT) ? pair + 2 : 0;
    case REG_XNACK_MASK: return target_has(target, FEATURE_XNACK) ? pair + 2 : 0;
    case REG_TBA:
    case REG_TMA: return target_has(target, FEATURE_TRAP_BASE_REGS) ? pair + 2 : 0;
    default: return code == REG_M0 ? code + 1 : 0;
    }
}

static bool check_vector_range(const Target *target, const Inst *inst, int index, Problem *problem)
{
    const Operand *operand = isa_operand(inst, index);
    if (operand->code % MAX_VGPRS + operand->dwords > MAX_VGPRS)
        return problem_set(problem, index, "the last %s",
                           code_is_agpr(operand->code) ? "AGPR is a255" : "VGPR is v255");
    if (operand->code % 2 == 0 || !target_has(target, FEATURE_ALIGNED_VGPRS))
        return true;
    if (isa_is(inst, GDS_ONLY))
        return problem_set(problem, index, "%s needs an even register on %s", isa_row(inst)->name,
                           target->name);
    return operand->dwords == 1 || inst->op == OP_ds_read_b96_tr_b6 ||
           problem_set(problem, index,
                       "a group of vector registers must start at an even one on %s", target->name);
}

static bool check_range(const Target *target, const Inst *inst, int index, Problem *problem)
{
    const Operand *operand = isa_operand(inst, index);
    unsigned code = operand->code, end = code + operand->dwords;
    if (code_is_vgpr(code))
        return check_vector_range(target, inst, index, problem);
    if (!code_is_scalar_register(code) ||
        (code == REG_NULL && target_has(target, FEATURE_NULL_REG)))
        return true;
    if (end > scalar_bank_end(target, code))
        return problem_set(problem, index, "%s has no such register", target->name);
    unsigned alignment = operand->dwords > 2 ? 4 : operand->dwords;
    return code % alignment == 0 ||
           problem_set(problem, index,
                       "a group of %u scalar registers must start at a multiple of %u",
                       operand->dwords, alignment);
}

static bool check_operand(const Target *target, const Inst *inst, int index, Problem *problem)
{
    const Operand *operand = isa_operand(inst, index);
    unsigned accepts = isa_accepts(target, inst, index), class = code_class(target, operand->code);
    const char *name = isa_mnemonic(target, inst->op);
    if (isa_row(inst)->immediate == IMM_HEX && operand->code != REG_NULL &&
        isa_row(inst)->format == FORMAT_SOPK && target_has(target, FEATURE_NULL_WAIT_OPERAND))
        return problem_set(problem, index, "%s needs null here on %s", name, target->name);
    if (isa_row(inst)->variant == VARIANT_BARRIER && index == SRC(0) && operand->code != REG_M0 &&
        !code_is_inline(operand->code))
        return problem_set(problem, index, "%s needs m0 or an inline constant here", name);
    if (class == ACCEPTS_INLINE && !code_is_inline(operand->code) && index == SRC(0) &&
        isa_row(inst)->format == FORMAT_SOP1)
        return true; /* where SOP1 wants a register, a read-only value will do */
    if (!class)
        return problem_set(problem, index, "%s has no such operand", target->name);
    if (class == ACCEPTS_LITERAL && (accepts & ACCEPTS_INLINE) && !(accepts & class))
        return problem_set(problem, index,
                           "%s cannot take a literal here; inline constants are -16 to 64, "
                           "and 0.5, 1.0, 2.0 and 4.0 of either sign",
                           name);
    if (class == ACCEPTS_LDS_DIRECT && !(accepts & class))
        return problem_set(problem, index, "%s cannot take lds_direct here", name);
    /* The read-only values are scalar registers to these, which have no way to read one. */
    bool needs_constant = accepts == (ACCEPTS_VGPR | ACCEPTS_INLINE) && class == ACCEPTS_INLINE;
    if (!(accepts & class) || (needs_constant && !code_is_inline(operand->code)))
        return problem_set(problem, index, "%s needs %s here", name, describe(target, accepts));
    return check_range(target, inst, index, problem);
}

static bool uses_constant_bus(const Operand *operand)
{
    return operand->dwords && !code_is_vgpr(operand->code) && !code_is_inline(operand->code) &&
           operand->code != REG_LDS_DIRECT && operand->code != REG_NULL;
}

unsigned isa_scalar_source_limit(const Target *target, Opcode op)
{
    bool shifts_pair = op == OP_v_lshlrev_b64 || op == OP_v_lshrrev_b64 || op == OP_v_ashrrev_i64;
    return target_has(target, FEATURE_TWO_SCALAR_SOURCES) && !shifts_pair ? 2 : 1;
}

/* A register or a literal that is read at two widths counts twice. */
static bool is_same_scalar(const Operand *a, const Operand *b)
{
    bool has_width = code_is_scalar_register(a->code) || a->code == CODE_LITERAL;
    return a->code == b->code && (a->dwords == b->dwords || !has_width);
}

static bool check_constant_bus(const Target *target, const Inst *inst, Problem *problem)
{
    const char *implicit = isa_is(inst, READS_VCC) ? "vcc" : isa_is(inst, READS_M0) ? "m0" : NULL;
    unsigned limit = isa_scalar_source_limit(target, inst->op), count = 0;
    Operand carried[2];
    if (implicit)
        carried[count++] =
            isa_is(inst, READS_VCC)
                ? (Operand){.code = REG_VCC, .dwords = (uint8_t)target_mask_dwords(target)}
                : (Operand){.code = REG_M0, .dwords = 1};
    for (unsigned i = 0; i < MAX_SRCS; i++) {
        const Operand *operand = &inst->src[i];
        /* The lane that v_writelane_b32 selects may come from M0 without using the bus. */
        bool is_new = uses_constant_bus(operand) &&
                      !(inst->op == OP_v_writelane_b32 && operand->code == REG_M0);
        for (unsigned k = 0; k < count; k++)
            is_new &= !is_same_scalar(operand, &carried[k]);
        if (!is_new)
            continue;
        if (count == limit)
            return problem_set(problem, SRC((int)i), "%s can read only %s%s%s",
                               isa_mnemonic(target, inst->op),
                               limit == 1 ? "one scalar value" : "two scalar values",
                               implicit ? ", and always reads " : "", implicit ? implicit : "");
        carried[count++] = *operand;
    }
    return true;
}

/* A short form spends the top bit of a VGPR's number on the half. */
static bool check_short_halves(const Target *target, const Inst *inst, Problem *problem)
{
    for (int i = 0; i <= SRC(2) && !is_long_form(target, inst); i++)
        if (is_half_operand(target, inst, i) &&
            isa_operand(inst, i)->code >= REG_VGPR + MAX_VGPRS / 2)
            return problem_set(problem, i, "without _e64, a 16-bit operand can be v127 at most");
    return true;
}

static bool check_accumulator(const Inst *inst, Problem *problem)
{
    const Operand *d = &inst->dst[0], *c = &inst->src[2];
    if (isa_row(inst)->variant == VARIANT_SMFMAC || !code_is_vgpr(c->code))
        return true;
    if (code_is_agpr(c->code) != code_is_agpr(d->code))
        return problem_set(problem, SRC(2), "C and the result must both be VGPRs or both be AGPRs");
    bool overlaps = c->code < d->code + d->dwords && d->code < c->code + c->dwords;
    return !overlaps || c->code == d->code || d->dwords <= 4 ||
           problem_set(problem, SRC(2), "C must be the result's registers, or none of them");
}

bool isa_check(const Target *target, const Inst *inst, Problem *problem)
{
    static const char *const forms[] = {
        [FORM_PLAIN] = "plain", [FORM_E64] = "VOP3", [FORM_SDWA] = "SDWA", [FORM_DPP] = "DPP"};
    if (!isa_available(target, inst->op))
        return problem_set(problem, NO_OPERAND, "%s has no %s", target->name, isa_row(inst)->name);
    if (!isa_has_form(target, inst->op, inst->form) ||
        (inst->form == FORM_DPP && inst->dpp.is_long && !has_promoted_dpp(target, inst->op)))
        return problem_set(problem, NO_OPERAND, "%s has no %s form on %s",
                           isa_mnemonic(target, inst->op), forms[inst->form], target->name);
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (isa_operand(inst, i)->dwords && !check_operand(target, inst, i, problem))
            return false;
    if (format_is_vector_alu(isa_row(inst)->format) && !check_constant_bus(target, inst, problem))
        return false;
    if (target_has(target, FEATURE_TRUE16) && !check_short_halves(target, inst, problem))
        return false;
    if (inst->op == OP_v_dual && !check_dual(target, inst, problem))
        return false;
    if (isa_is_matrix(inst) && !is_wmma(isa_row(inst)) && !check_accumulator(inst, problem))
        return false;
    if (format_is_vector_alu(isa_row(inst)->format))
        return check_modifiers(target, inst, problem);
    return format_is_scalar_alu(isa_row(inst)->format) || check_memory(target, inst, problem);
}
