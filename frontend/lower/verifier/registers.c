/* The registers that one instruction's temporaries were given. */
#include "frontend/lower/verifier/rules.h"

static bool overlap(unsigned first, unsigned count, unsigned other_first, unsigned other_count)
{
    return first < other_first + other_count && other_first < first + count;
}

static bool has_fixed_job(const MFunction *function, unsigned code, unsigned count)
{
    bool stack = has_stack(function);
    return ((stack || function->uses_scratch) && has_scratch_descriptor(function->target) &&
            overlap(code, count, REG_SCRATCH_DESCRIPTOR, DESCRIPTOR_DWORDS)) ||
           (stack &&
            (overlap(code, count, REG_STACK_POINTER, 1) || overlap(code, count, REG_STACK_TOP, 1)));
}

static bool verify_range(Verifier *v, const MInst *inst, Vals parts, unsigned code)
{
    if (!parts.count || !is_allocated(v, parts.at[0]))
        return true;
    const MFunction *function = v->function;
    bool vector = parts.at[0].kind == VAL_VGPR;
    unsigned end = vector ? REG_VGPR + function->whole_wave_first : function->sgprs;
    const char *fault = NULL;
    if (code_is_vgpr(code) != vector)
        fault = "is of the other bank";
    else if (code + parts.count > end)
        fault = "lies past those that the function counts";
    else if (has_fixed_job(function, code, parts.count))
        fault = "has a fixed job";
    return !fault || inst_fault(v, inst, "%s is given %s, which %s", val_name(v, parts.at[0]),
                                val_name(v, physical(code)), fault);
}

static bool verify_result_against_sources(Verifier *v, const MInst *inst)
{
    Vals result = inst->dst[0];
    if (!result.count || !is_allocated(v, result.at[0]))
        return true;
    unsigned code = inst->inst.dst[0].code;
    if ((inst->flags & M_TIED) && code != inst->inst.src[inst->tied].code)
        return inst_fault(v, inst, "the result is not where its tied source is");
    for (unsigned i = 0; i < MAX_SRCS && (inst->flags & M_EARLY_CLOBBER); i++)
        if (inst->src[i].count && is_allocated(v, inst->src[i].at[0]) &&
            !((inst->flags & M_TIED) && i == inst->tied) &&
            overlap(code, result.count, inst->inst.src[i].code, inst->src[i].count))
            return inst_fault(v, inst, "the result is written early, but overlaps source %u", i);
    return true;
}

bool verify_registers(Verifier *v, const MInst *inst)
{
    for (unsigned i = 0; i < MAX_DSTS; i++)
        if (!inst->fixed_dst[i] && !verify_range(v, inst, inst->dst[i], inst->inst.dst[i].code))
            return false;
    for (unsigned i = 0; i < MAX_SRCS; i++)
        if (!prescribed_source(inst, i) &&
            !verify_range(v, inst, inst->src[i], inst->inst.src[i].code))
            return false;
    return verify_result_against_sources(v, inst);
}
