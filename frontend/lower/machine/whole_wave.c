/* Moves the VGPRs of code that runs with all lanes on into whole-wave registers. */
#include "frontend/lower/machine/passes.h"

enum { MAX_WHOLE_WAVE_REGISTERS = 16 };

typedef struct {
    MFunction *function;
    Stretch stretch;
    uint32_t *uses;                             /* by temporary */
    uint32_t *homes;                            /* by temporary: its register, plus 1 */
    uint32_t holders[MAX_WHOLE_WAVE_REGISTERS]; /* how many uses each register has left */
} Isolator;

static Vals take_registers(Isolator *w, uint32_t count)
{
    Vals parts = new_vals(w->function, count);
    uint32_t first = 0, length = 0;
    while (length < count && first + length < MAX_WHOLE_WAVE_REGISTERS) {
        if (w->holders[first + length++]) {
            first = (uint32_t)align_up(first + length, vgpr_alignment(w->function->target, count));
            length = 0;
        }
    }
    if (length < count) {
        machine_fail(w->function, LOWER_UNSUPPORTED, w->stretch.first->loc,
                     "more than %d values at once in whole-wave mode", MAX_WHOLE_WAVE_REGISTERS);
        first = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        parts.at[i] = (Val){VAL_WHOLE_WAVE, first + i};
    w->function->whole_wave_count = MAX_OF(w->function->whole_wave_count, first + count);
    return parts;
}

static void put_copy(Isolator *w, MInst *before, Val to, Val from)
{
    insert_inst(w->function, before->block, before,
                new_alu(w->function, OP_v_mov_b32, single(to), single(from), NO_PAIR));
}

/* What comes from outside is copied in while EXEC is still the program's own. */
static void bring_in_inputs(Isolator *w)
{
    for (MInst *inst = w->stretch.first; inst != w->stretch.last; inst = inst->next)
        FOR_EACH_PART(part, inst->src) {
            if (part->kind != VAL_VGPR || (def_of(w->function, *part)->flags & M_IN_STRETCH))
                continue;
            if (!w->homes[part->number]) {
                Val home = take_registers(w, 1).at[0];
                put_copy(w, w->stretch.first, home, *part);
                w->homes[part->number] = home.number + 1;
            }
            w->holders[w->homes[part->number] - 1]++;
        }
}

static Val home_of(const Isolator *w, Val temp)
{
    return (Val){VAL_WHOLE_WAVE, w->homes[temp.number] - 1};
}

/* A wide or tied operand is gathered in registers of its own. */
static void rename_source(Isolator *w, MInst *inst, unsigned index)
{
    Vals parts = inst->src[index];
    if (!parts.count || parts.at[0].kind != VAL_VGPR)
        return;
    bool gathered = parts.count > 1 || ((inst->flags & M_TIED) && index == inst->tied);
    inst->src[index] = gathered ? take_registers(w, parts.count) : new_vals(w->function, 1);
    for (uint32_t i = 0; i < parts.count; i++) {
        Val home = home_of(w, parts.at[i]);
        if (gathered) {
            put_copy(w, inst, inst->src[index].at[i], home);
            w->holders[inst->src[index].at[i].number]++;
            w->holders[home.number]--;
        } else {
            inst->src[index].at[i] = home;
        }
    }
}

static void rename_inst(Isolator *w, MInst *inst)
{
    for (unsigned i = 0; i < MAX_SRCS; i++)
        rename_source(w, inst, i);
    Vals results = inst->dst[0];
    if (results.count && results.at[0].kind == VAL_VGPR) {
        inst->dst[0] =
            inst->flags & M_TIED ? inst->src[inst->tied] : take_registers(w, results.count);
        for (uint32_t i = 0; i < results.count; i++) {
            w->homes[results.at[i].number] = inst->dst[0].at[i].number + 1;
            w->holders[inst->dst[0].at[i].number] += w->uses[results.at[i].number];
        }
    }
    FOR_EACH_PART(part, inst->src)
        if (part->kind == VAL_WHOLE_WAVE)
            w->holders[part->number]--;
}

void isolate_whole_wave_work(MFunction *function)
{
    if (!function->whole_wave_work.count)
        return;
    uint32_t *uses = count_uses(function);
    uint32_t *homes = ARENA_NEW(&function->arena, uint32_t, function->temps.count);
    FOR_EACH(stretch, &function->whole_wave_work) {
        Isolator w = {function, *stretch, uses, homes, {0}};
        for (MInst *inst = stretch->first; inst != stretch->last; inst = inst->next) {
            inst->flags |= M_IN_STRETCH;
            FOR_EACH_PART(part, inst->src)
                if (part->kind == VAL_VGPR)
                    homes[part->number] = 0;
        }
        bring_in_inputs(&w);
        for (MInst *inst = stretch->first; inst != stretch->last; inst = inst->next)
            if (function->status == LOWER_OK)
                rename_inst(&w, inst);
        /* The copies of the results follow at once. */
        for (MInst *inst = stretch->last->next; is_op(inst, OP_v_mov_b32); inst = inst->next) {
            const MInst *def = def_of(function, inst->src[0].at[0]);
            if (def && (def->flags & M_IN_STRETCH) && is_vector(inst->src[0].at[0]))
                inst->src[0] = vals_of(function, single(home_of(&w, inst->src[0].at[0])));
        }
    }
}
