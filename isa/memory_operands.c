/* The operands of memory instructions: which are present, how wide, and what they may be. */
#include "isa/memory_rules.h"

void make_memory(Inst *inst)
{
    const InstRow *row = isa_row(inst);
    if (row->format == FORMAT_MTBUF)
        inst->data_format = inst->unified_format = 1;
    inst->gds = (row->flags & GDS_ONLY) != 0;
    inst->lds =
        inst->op == OP_buffer_store_lds_dword || ((row->flags & ATOMIC) == LOADS && !row->dst[0]);
}

static void set_width(Operand *operand, unsigned dwords)
{
    static const uint8_t types[] = {TYPE_NONE, TYPE_B32, TYPE_B64, TYPE_B96, TYPE_B128};
    operand->type = types[MIN_OF(dwords, COUNT_OF(types) - 1)];
    operand->dwords = (uint8_t)dwords;
    if (!dwords)
        operand->code = 0;
}

static unsigned d16_dwords(const Target *target, unsigned components)
{
    return target_has(target, FEATURE_UNPACKED_D16) ? components : (components + 1) / 2;
}

static void complete_result(const Target *target, Inst *inst)
{
    const InstRow *row = isa_row(inst);
    unsigned result = type_dwords(row->dst[0]), data = type_dwords(row->src[SRC_DATA]);
    if (isa_is(inst, FORMATTED | D16)) {
        result = d16_dwords(target, result);
        data = d16_dwords(target, data);
    }
    /* A wave64 shares out what its first 32 lanes have read. */
    if (row->format == FORMAT_GLOBAL && (row->data == DATA_B8_X8 || row->data == DATA_B16_X8))
        result = result * 32 / target_wave_lanes(target);
    if (isa_is(inst, ATOMIC) && target_has(target, FEATURE_TH_SCOPE))
        inst->th = (uint8_t)((inst->th & ~TH_ATOMIC_RETURN) | inst->glc);
    if (inst->lds || (isa_is(inst, ATOMIC) && !inst->glc))
        result = 0;
    if (isa_is(inst, ATOMIC) && !format_is_flat(row->format))
        inst->dst[0].code = inst->src[SRC_DATA].code;
    set_width(&inst->dst[0], result ? result + inst->tfe : 0);
    set_width(&inst->src[SRC_DATA], data);
}

static void complete_image(const Target *target, Inst *inst)
{
    unsigned dwords = isa_is(inst, GATHER) ? 4 : MAX_OF(__builtin_popcount(inst->dmask), 1);
    dwords = (inst->d16 ? d16_dwords(target, dwords) : dwords) + inst->tfe;
    if (isa_is(inst, ATOMIC))
        inst->dst[0].code = inst->src[SRC_DATA].code;
    set_width(&inst->dst[0],
              !isa_is(inst, STORES) || (isa_is(inst, LOADS) && inst->glc) ? dwords : 0);
    set_width(&inst->src[SRC_DATA], isa_is(inst, STORES) ? dwords : 0);
}

/* LLVM also lets gfx10.1 have that in a load to the LDS. */
bool scratch_may_lack_address(const Target *target, const Inst *inst)
{
    return target_has(target, FEATURE_SCRATCH_NO_ADDRESS) ||
           (inst->lds && target_has(target, FEATURE_SHORT_FLAT_OFFSETS));
}

void complete_memory(const Target *target, Inst *inst)
{
    Operand *address = &inst->src[SRC_ADDRESS];
    bool has_base = inst->src[SRC_BASE].dwords != 0;
    switch (isa_row(inst)->format) {
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: set_width(address, inst->addr64 ? 2 : inst->offen + inst->idxen); break;
    case FORMAT_GLOBAL:
        if (isa_row(inst)->src[SRC_ADDRESS])
            set_width(address, has_base ? 1 : 2);
        break;
    case FORMAT_SCRATCH:
        if (!target_has(target, FEATURE_SCRATCH_ANY_ADDRESS) &&
            (has_base || !scratch_may_lack_address(target, inst)))
            set_width(address, has_base ? 0 : 1);
        break;
    case FORMAT_SMEM:
        inst->has_offset =
            inst->src[SRC_OFFSET].dwords &&
            (inst->has_offset || inst->offset || target_has(target, FEATURE_SMEM_SHOWS_OFFSET));
        break;
    case FORMAT_FLAT: break;
    case FORMAT_MIMG: complete_image(target, inst); return;
    default: return;
    }
    complete_result(target, inst);
}

unsigned memory_accepts(const Target *target, const Inst *inst, int operand)
{
    Format format = isa_row(inst)->format;
    if (format == FORMAT_SMEM)
        return ACCEPTS_SGPR;
    if (format == FORMAT_EXP)
        return ACCEPTS_VGPR;
    if (operand == SRC(SRC_OFFSET) && format_is_buffer(format))
        return ACCEPTS_SGPR | (target_has(target, FEATURE_REGISTER_SOFFSET) ? 0 : ACCEPTS_INLINE);
    if (operand >= SRC(SRC_BASE) && format != FORMAT_DS)
        return ACCEPTS_SGPR;
    bool may_be_agpr = operand != SRC(SRC_ADDRESS) && target_has(target, FEATURE_UNIFIED_VGPRS);
    return ACCEPTS_VGPR | (may_be_agpr ? ACCEPTS_AGPR : 0);
}

static bool check_scalar_registers(const Target *target, const Inst *inst, Problem *problem)
{
    Format format = isa_row(inst)->format;
    int data = inst->src[SRC_DATA].dwords ? SRC(SRC_DATA) : DST(0);
    unsigned code = isa_operand(inst, data)->code;
    const Operand *base = &inst->src[SRC_BASE];
    if (format == FORMAT_SMEM && (code == REG_M0 || (code & ~1u) == REG_EXEC))
        return problem_set(problem, data, "scalar memory cannot load or store m0 or exec");
    if (format_is_flat(format) && base->code + base->dwords == REG_EXEC + 2)
        return problem_set(problem, SRC(SRC_BASE), "%s cannot take exec as its base",
                           isa_mnemonic(target, inst->op));
    bool takes_null = base->dwords == 1 || (base->dwords == 2 && !inst->src[SRC_ADDRESS].dwords);
    if (base->code == REG_NULL && !takes_null)
        return problem_set(problem, SRC(SRC_BASE), "%s cannot take null here%s",
                           isa_mnemonic(target, inst->op),
                           format_is_flat(format) ? "; write off" : "");
    return true;
}

/* One bit says of all of a memory instruction's data whether it is in AGPRs. */
static bool check_data_banks(const Inst *inst, Problem *problem)
{
    static const int operands[] = {DST(0), SRC(SRC_DATA), SRC(SRC_DATA1)};
    const Operand *first = NULL;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const Operand *operand = isa_operand(inst, operands[i]);
        if (!operand->dwords || !code_is_vgpr(operand->code))
            continue;
        if (first && code_is_agpr(first->code) != code_is_agpr(operand->code))
            return problem_set(problem, operands[i],
                               "the data and the result must be all VGPRs or all AGPRs");
        first = operand;
    }
    return true;
}

bool check_memory(const Target *target, const Inst *inst, Problem *problem)
{
    return check_scalar_registers(target, inst, problem) &&
           (!isa_row(inst)->method || check_data_banks(inst, problem)) &&
           check_memory_modifiers(target, inst, problem);
}
