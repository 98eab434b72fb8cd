#include "sim/work.h"

#include "sim/wave/semantics.h"

enum { SCALAR_WEIGHT = 2 };

static unsigned vector_alu_weight(const Engine *engine, const Step *step)
{
    static const uint16_t by_rate[] = {
        [RATE_FULL] = 6,   [RATE_HALF] = 12,    [RATE_QUARTER] = 60, [RATE_FMA32] = 6,
        [RATE_INT64] = 16, [RATE_F64_ADD] = 16, [RATE_F64] = 24,     [RATE_F64_TRANS] = 50};
    const Inst *inst = step->inst;
    const InstRow *row = isa_row(inst);
    Recipe recipe;
    if (find_recipe(engine, inst, step->wave->mode, false, &recipe) && recipe.each_lane)
        return row->rate == RATE_FULL ? 800 : 2000;
    bool rearranges =
        inst->form == FORM_DPP || inst->form == FORM_SDWA || row->format == FORMAT_VOP3P;
    return by_rate[row->rate] + (rearranges ? 60 : 0);
}

static unsigned vector_memory_weight(const Inst *inst)
{
    if (isa_is(inst, FORMATTED))
        return 1500;
    if (isa_is_coherent(inst) || isa_is(inst, GDS_ONLY) ||
        (isa_is(inst, LOADS) && isa_is(inst, STORES)))
        return 700;
    return 30 + 20 * (inst->dst[0].dwords + inst->src[SRC_DATA].dwords);
}

static unsigned weight_of(const Engine *engine, const Step *step)
{
    const Inst *inst = step->inst;
    switch (isa_row(inst)->format) {
    case FORMAT_SOP1:
    case FORMAT_SOP2:
    case FORMAT_SOPC:
    case FORMAT_SOPK: return SCALAR_WEIGHT;
    case FORMAT_SOPP:
        return inst->op == OP_s_barrier || inst->op == OP_s_barrier_wait || inst->op == OP_s_sleep
                   ? 20
                   : SCALAR_WEIGHT;
    case FORMAT_SMEM: return 20;
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC:
    case FORMAT_VOP3:
    case FORMAT_VOP3P: return vector_alu_weight(engine, step);
    case FORMAT_VOPD: return 12;
    case FORMAT_VINTRP: return 60;
    case FORMAT_MIMG: return 1500;
    default: return vector_memory_weight(inst);
    }
}

void work_sample(GroupWork *work, const Engine *engine, const Step *step)
{
    const SimJob *job = dispatch_job(step->group->dispatch);
    work->sampled++;
    work->sample_weight += step->inst ? weight_of(engine, step) : 0;
    /* Observers that look at each instruction's results cost the most. */
    for (size_t i = 0; i < job->observer_count; i++)
        work->sample_weight += job->observers[i].after ? 150 : 20;
}

uint64_t work_end_period(GroupWork *work)
{
    uint64_t done = work->steps * work->sample_weight / work->sampled;
    *work = (GroupWork){.total = work->total + done, .spared_periods = work->spared_periods};
    return done;
}
