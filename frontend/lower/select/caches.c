/*
 * The memory model: each access's cache policy, and the waits, write-backs and invalidations that
 * order accesses. Code for RDNA allows for a workgroup that spans two compute units.
 */
#include "frontend/lower/select/selector.h"

enum { HINT_NON_TEMPORAL = 1 };

static const uint8_t scopes[] = {[REACH_WAVE] = SCOPE_CU,
                                 [REACH_WORKGROUP] = SCOPE_SE,
                                 [REACH_AGENT] = SCOPE_DEV,
                                 [REACH_SYSTEM] = SCOPE_SYS};

Reach reach_of(const char *scope)
{
    if (!scope)
        return REACH_SYSTEM;
    if (starts_with(scope, "wavefront") || starts_with(scope, "singlethread"))
        return REACH_WAVE;
    return starts_with(scope, "workgroup") ? REACH_WORKGROUP
           : starts_with(scope, "agent")   ? REACH_AGENT
                                           : REACH_SYSTEM;
}

void set_cache_policy(const Target *target, MInst *inst, Access access)
{
    Inst *bits = &inst->inst;
    if (target_has(target, FEATURE_TH_SCOPE)) {
        bits->th = access.streaming ? HINT_NON_TEMPORAL : 0;
        bits->scope = access.ordered ? scopes[access.reach] : 0;
        return;
    }
    bits->slc = access.streaming;
    if (target_has(target, FEATURE_SCOPE_BITS)) { /* coherent with the whole system */
        bits->glc = bits->sc1 = access.ordered;
        return;
    }
    bool must_miss = access.ordered && has_trait(inst, LOADS);
    bits->glc = access.streaming || must_miss;
    /* Where glc is enough to pass the second level, dlc keeps data out of the last. */
    if (target_has(target, FEATURE_DLC))
        bits->dlc = target_has(target, FEATURE_GLC_SKIPS_GL1)
                        ? access.is_volatile
                        : must_miss && access.reach >= REACH_AGENT;
}

void set_atomic_policy(const Target *target, MInst *inst, Reach reach, bool returns)
{
    inst->inst.glc = returns;
    inst->inst.sc1 = target_has(target, FEATURE_SCOPE_BITS) && reach == REACH_SYSTEM;
    inst->inst.scope = target_has(target, FEATURE_TH_SCOPE) ? scopes[reach] : 0;
}

/* Its scope, if it has one, says how far out the caches must agree. */
static void put_cache_control(Selector *s, Opcode op, Reach reach)
{
    const Target *target = s->builder.target;
    MInst *inst = put_inst(&s->builder, new_immediate(s->machine, op, 0));
    inst->inst.sc1 = target_has(target, FEATURE_SCOPE_BITS);
    inst->inst.glc = inst->inst.sc1 && reach == REACH_SYSTEM;
    inst->inst.scope = target_has(target, FEATURE_TH_SCOPE) ? scopes[reach] : 0;
}

/* The second-level cache of gfx90a or gfx12 serves a whole chip, and gfx942's only a part of one.
 */
void order_before(Selector *s, IrOrdering ordering, const char *scope)
{
    const Target *target = s->builder.target;
    if (ordering < IR_RELEASE)
        return;
    Reach reach = reach_of(scope);
    Opcode write_back = isa_available(target, OP_global_wb) ? OP_global_wb : OP_buffer_wbl2;
    if (isa_available(target, write_back) &&
        reach >= (target_has(target, FEATURE_SCOPE_BITS) ? REACH_AGENT : REACH_SYSTEM))
        put_cache_control(s, write_back, reach);
    put_inst(&s->builder, new_soft_wait(s->machine));
}

/* The outer cache goes first, or the inner one could fill from it again. */
static void invalidate_caches(Selector *s, Reach reach)
{
    const Target *target = s->builder.target;
    if (target_has(target, FEATURE_TH_SCOPE)) {
        put_cache_control(s, OP_global_inv, reach);
    } else if (target_has(target, FEATURE_DLC)) {
        if (reach >= REACH_AGENT)
            put_cache_control(s, OP_buffer_gl1_inv, reach);
        put_cache_control(s, OP_buffer_gl0_inv, reach);
    } else if (target_has(target, FEATURE_SCOPE_BITS)) {
        put_cache_control(s, OP_buffer_inv, reach);
    } else {
        if (isa_available(target, OP_buffer_invl2) && reach == REACH_SYSTEM)
            put_cache_control(s, OP_buffer_invl2, reach);
        put_cache_control(s,
                          isa_available(target, OP_buffer_wbinvl1_vol) ? OP_buffer_wbinvl1_vol
                                                                       : OP_buffer_wbinvl1,
                          reach);
    }
}

void order_after(Selector *s, IrOrdering ordering, const char *scope)
{
    if (ordering < IR_ACQUIRE || ordering == IR_RELEASE)
        return;
    put_inst(&s->builder, new_soft_wait(s->machine));
    Reach reach = reach_of(scope);
    if (reach >= (target_has(s->builder.target, FEATURE_WGP_MODE) ? REACH_WORKGROUP : REACH_AGENT))
        invalidate_caches(s, reach);
}
