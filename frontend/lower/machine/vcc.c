/* Gives VCC to short-lived lane masks, whose instructions can then have their short forms. */
#include "frontend/lower/machine/passes.h"

typedef struct {
    MFunction *function;
    uint32_t *uses; /* of each temporary, less those seen as part of its whole mask */
    bool *chosen;   /* by a mask's first part */
    uint32_t busy_until;
} Assigner;

static const Vals *mask_result(const MInst *inst)
{
    for (unsigned i = 0; inst && inst->kind == M_REAL && i < MAX_DSTS; i++)
        if (inst->inst.dst[i].type == TYPE_MASK && is_temp(inst->dst[i].at[0]))
            return &inst->dst[i];
    return NULL;
}

static void offer(Assigner *a, const MInst *def, const MInst *last_reader)
{
    const Vals *mask = mask_result(def);
    if (a->uses[mask->at[0].number] || a->uses[mask->at[mask->count - 1].number] ||
        def->position < a->busy_until)
        return;
    a->chosen[mask->at[0].number] = true;
    a->busy_until = last_reader->position + (def == last_reader);
}

static bool names_vcc(const MInst *inst)
{
    FOR_EACH_PART(part, inst->dst)
        if (same_val(*part, physical(REG_VCC)))
            return true;
    return inst->kind == M_CALL || has_trait(inst, READS_VCC);
}

static void visit(Assigner *a, const MInst *inst)
{
    bool takes_vcc = names_vcc(inst);
    for (unsigned i = 0; i < MAX_SRCS && (is_valu(inst) || is_salu(inst)); i++) {
        const MInst *def = inst->src[i].count ? def_of(a->function, inst->src[i].at[0]) : NULL;
        const Vals *mask = mask_result(def);
        if (!mask || def->block != inst->block || !same_vals(*mask, inst->src[i]))
            continue;
        for (uint32_t k = 0; k < mask->count; k++)
            a->uses[mask->at[k].number]--;
        offer(a, def, inst);
    }
    if (takes_vcc)
        a->busy_until = inst->position + 1;
    else if (mask_result(inst))
        offer(a, inst, inst);
}

static void rename_parts(const Assigner *a, Vals *parts)
{
    if (parts->count && parts->at[0].kind == VAL_SGPR && a->chosen[parts->at[0].number])
        *parts = physical_vals(a->function, REG_VCC, parts->count);
}

void assign_vcc(MFunction *function)
{
    Assigner a = {function, count_uses(function),
                  ARENA_NEW(&function->arena, bool, function->temps.count + 1), 0};
    uint32_t position = 0;
    FOR_EACH_MBLOCK(block, function) {
        FOR_EACH_MINST(inst, block) {
            inst->position = ++position;
            visit(&a, inst);
        }
        FOR_EACH_MINST(inst, block) {
            for (unsigned i = 0; i < MAX_DSTS; i++)
                rename_parts(&a, &inst->dst[i]);
            for (unsigned i = 0; i < MAX_SRCS; i++)
                rename_parts(&a, &inst->src[i]);
        }
    }
}
