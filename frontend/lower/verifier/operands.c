/* One instruction's operands: their kinds and widths, and whether the chip can encode them. */
#include "frontend/lower/machine/passes.h"
#include "frontend/lower/verifier/rules.h"

/* Operands that have no registers yet are tried in these, which have no fixed job. */
enum { FIRST_SCALAR = 40, SCALAR_STEP = 4, VECTOR_STEP = MAX_VGPRS / MAX_OPERANDS };

/* Operands are numbered as in Problem. */
static Vals parts_of(const MInst *inst, int operand)
{
    return operand < MAX_DSTS ? inst->dst[operand] : inst->src[operand - MAX_DSTS];
}

static Operand *operand_of(MInst *inst, int operand)
{
    return operand < MAX_DSTS ? &inst->inst.dst[operand] : &inst->inst.src[operand - MAX_DSTS];
}

static bool operand_fault(Verifier *v, const MInst *inst, int operand, const char *fault)
{
    return inst_fault(v, inst, "%s %d %s", operand < MAX_DSTS ? "result" : "source",
                      operand < MAX_DSTS ? operand : operand - MAX_DSTS, fault);
}

static bool in_vgprs(Val value)
{
    return is_vector(value) || (value.kind == VAL_REGISTER && code_is_vgpr(value.number));
}

static const char *part_fault(const Verifier *v, const MInst *inst, Val part, bool is_result)
{
    switch ((ValKind)part.kind) {
    case VAL_SGPR:
    case VAL_VGPR: return part.number < v->function->temps.count ? NULL : "is no known temporary";
    case VAL_WHOLE_WAVE:
        return part.number < v->function->whole_wave_count
                   ? NULL
                   : "is a whole-wave register that was not set aside";
    case VAL_REGISTER: return NULL;
    case VAL_CONSTANT: return is_result ? "is a constant" : NULL;
    case VAL_UNDEFINED: return inst->kind == M_PHI && !is_result ? NULL : "is undefined";
    case VAL_NONE:
    case VAL_CONDITION: break;
    }
    return "has a part that is no value";
}

static bool verify_parts(Verifier *v, const MInst *inst)
{
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        Vals parts = parts_of(inst, operand);
        for (uint32_t i = 0; i < parts.count; i++) {
            const char *fault = part_fault(v, inst, parts.at[i], operand < MAX_DSTS);
            if (fault)
                return operand_fault(v, inst, operand, fault);
        }
    }
    return true;
}

static bool verify_phi(Verifier *v, const MInst *phi)
{
    if (phi->dst[0].count != 1 || !is_temp(phi->dst[0].at[0]))
        return inst_fault(v, phi, "a phi must define one temporary");
    if (is_allocated(v, phi->dst[0].at[0]))
        return inst_fault(v, phi, "a phi is left in a bank that is allocated");
    if (phi->src[0].count != phi->block->preds.count)
        return inst_fault(v, phi, "a phi has %u operands for %zu predecessors", phi->src[0].count,
                          phi->block->preds.count);
    FOR_EACH_PART(part, phi->src)
        if (part->kind != phi->dst[0].at[0].kind && part->kind != VAL_UNDEFINED &&
            !is_constant(*part))
            return inst_fault(v, phi, "a phi's operand is in another bank");
    return true;
}

/* The allocator, which gathers these, copies only within a bank. */
static bool verify_prescribed(Verifier *v, const MInst *inst)
{
    for (int i = 0; i < MAX_DSTS; i++)
        for (uint32_t k = 0; inst->fixed_src[i] && k < inst->src[i].count; k++) {
            Val part = inst->src[i].at[k];
            ValKind bank = code_is_vgpr(inst->fixed_src[i][k]) ? VAL_VGPR : VAL_SGPR;
            if (part.kind != bank && !is_constant(part))
                return operand_fault(v, inst, MAX_DSTS + i,
                                     "is in another bank than is prescribed");
        }
    return true;
}

/* The instruction with the widths that its row and its modifiers call for. */
static Inst as_in_table(const Target *target, const MInst *inst)
{
    MInst model = *inst;
    change_op(&model, inst->inst.op);
    Format format = isa_row(&inst->inst)->format;
    int optional = format == FORMAT_SMEM                                 ? SRC_OFFSET
                   : format == FORMAT_GLOBAL || format == FORMAT_SCRATCH ? SRC_BASE
                                                                         : NO_OPERAND;
    if (optional != NO_OPERAND && !inst->src[optional].count)
        model.inst.src[optional] = (Operand){0};
    if (format == FORMAT_SCRATCH && !inst->src[SRC_ADDRESS].count)
        model.inst.src[SRC_ADDRESS] = (Operand){0};
    isa_complete(target, &model.inst);
    return model.inst;
}

static bool verify_against_table(Verifier *v, const MInst *inst)
{
    const Target *target = v->function->target;
    if (!isa_available(target, inst->inst.op))
        return inst_fault(v, inst, "%s has no such instruction", target->name);
    Inst model = as_in_table(target, inst);
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        Vals parts = parts_of(inst, operand);
        unsigned width = isa_operand(&model, operand)->dwords;
        if (operand >= MAX_DSTS && is_kept_source(inst, (unsigned)(operand - MAX_DSTS)))
            continue;
        if (parts.count != width)
            return operand_fault(v, inst, operand,
                                 arena_printf(&v->arena, "has %u dwords, and the table says %u",
                                              parts.count, width));
        /* Legalisation can copy a scalar to a VGPR, but not the other way. */
        for (uint32_t i = 0; i < parts.count; i++) {
            bool takes_vgprs = isa_accepts(target, &model, operand) & (ACCEPTS_VGPR | ACCEPTS_AGPR);
            if (in_vgprs(parts.at[i]) ? !takes_vgprs : takes_vgprs && operand < MAX_DSTS)
                return operand_fault(v, inst, operand, "is in the wrong bank");
        }
    }
    return !(inst->flags & M_TIED) || inst->src[inst->tied].count >= inst->dst[0].count ||
           inst_fault(v, inst, "the result is tied to a narrower source");
}

static bool verify_tuples(Verifier *v, const MInst *inst)
{
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        Vals parts = parts_of(inst, operand);
        for (uint32_t i = 1; i < parts.count; i++) {
            Val first = parts.at[0], part = parts.at[i];
            if (part.kind != first.kind)
                return operand_fault(v, inst, operand, "mixes kinds of value");
            if (!is_temp(part) && !is_constant(part) && part.number != first.number + i)
                return operand_fault(v, inst, operand, "is not a run of registers");
        }
    }
    return true;
}

/* An Inst has room for one literal only, so isa_check() cannot see these faults. */
static bool verify_literals(Verifier *v, const MInst *inst)
{
    Val literal = NO_VAL;
    for (int i = 0; i < MAX_SRCS; i++) {
        Vals parts = inst->src[i];
        if (!parts.count || !is_constant(parts.at[0]) ||
            inline_code(v->function->target, inst, (unsigned)i) != CODE_LITERAL)
            continue;
        if (parts.count > 1)
            return operand_fault(v, inst, MAX_DSTS + i, "is a literal of more than 32 bits");
        if (is_constant(literal) && !same_val(literal, parts.at[0]))
            return operand_fault(v, inst, MAX_DSTS + i, "is a second literal");
        literal = parts.at[0];
    }
    return true;
}

/* Equal operands share a stand-in, as they will share registers: the constant bus counts on it. */
static unsigned stand_in(const MInst *inst, int operand)
{
    if (operand == 0 && (inst->flags & M_TIED))
        operand = MAX_DSTS + inst->tied;
    Vals parts = parts_of(inst, operand);
    int first = 0;
    while (!same_vals(parts_of(inst, first), parts))
        first++;
    return is_vector(parts.at[0]) ? REG_VGPR + VECTOR_STEP * first
                                  : FIRST_SCALAR + SCALAR_STEP * first;
}

static bool verify_encodable(Verifier *v, const MInst *inst)
{
    MInst trial = *inst;
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        Vals parts = parts_of(inst, operand);
        if (parts.count && is_temp(parts.at[0]) && !is_allocated(v, parts.at[0]))
            operand_of(&trial, operand)->code = (uint16_t)stand_in(inst, operand);
    }
    Problem problem;
    return choose_encoding(v->function, &trial, &problem) ||
           inst_fault(v, inst, "%s", problem.message);
}

static bool verify_encoded(Verifier *v, const MInst *inst)
{
    const Target *target = v->function->target;
    Inst completed = inst->inst;
    isa_complete(target, &completed);
    if (completed.size != inst->inst.size)
        return inst_fault(v, inst, "its size is given as %u bytes, and is %u", inst->inst.size,
                          completed.size);
    Problem problem;
    return isa_check(target, &inst->inst, &problem) || inst_fault(v, inst, "%s", problem.message);
}

bool verify_operands(Verifier *v, const MInst *inst)
{
    if (has_property(v, HAS_ENCODINGS))
        return verify_encoded(v, inst);
    if (!verify_parts(v, inst))
        return false;
    if (inst->kind == M_PHI)
        return verify_phi(v, inst);
    if (inst->kind == M_REAL && !verify_against_table(v, inst))
        return false;
    if (!has_property(v, HAS_LEGAL_OPERANDS))
        return true;
    if (inst->kind != M_REAL)
        return verify_prescribed(v, inst);
    return verify_tuples(v, inst) && verify_literals(v, inst) && verify_encodable(v, inst);
}
