/*
 * Some operands must be in scalar registers. Where one is divergent, a loop serves the lanes that
 * agree with the first active one, until none is left.
 */
#include "frontend/ir/uniform.h"
#include "frontend/opt/pass.h"

#include <string.h>

enum { MAX_SCALAR_OPERANDS = 3 };

typedef struct {
    IrInst *inst;
    uint32_t operands[MAX_SCALAR_OPERANDS];
    size_t count;
} DivergentUse;

static DivergentUse scalar_operands(IrInst *inst)
{
    const IrValue *address = ir_address_of(inst);
    if (address)
        return (DivergentUse){
            inst, {inst->op == IR_STORE}, address->type->space == IR_SPACE_BUFFER_FAT};
    if (inst->op != IR_CALL)
        return (DivergentUse){0};
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    uint32_t count = ir_argument_count(inst);
    if (!intrinsic)
        return (DivergentUse){inst, {inst->operand_count - 1}, 1};
    if (intrinsic == IN_AMDGCN_S_BUFFER_LOAD)
        return (DivergentUse){inst, {0, 1}, 2};
    const char *name = ir_intrinsic_name(intrinsic);
    if (!starts_with(name, "amdgcn.raw.") && !starts_with(name, "amdgcn.struct."))
        return (DivergentUse){0};
    if (ends_with(name, ".lds"))
        return count > 4 ? (DivergentUse){inst, {0, 1, count - 3}, 3} : (DivergentUse){0};
    uint32_t descriptor = strstr(name, ".load") ? 0 : ends_with(name, ".cmpswap") ? 2 : 1;
    return (DivergentUse){inst, {descriptor, count - 2}, 2};
}

/* A fat pointer's offset may differ between lanes; only its resource may not. */
static IrValue *scalar_part(IrValue *value)
{
    while (value->op == IR_GETELEMENTPTR && value->type->space == IR_SPACE_BUFFER_FAT)
        value = ir_resolve(value->operands[0]);
    return value;
}

static IrValue *rebuild(Pass *pass, IrBuilder *b, IrValue *value, IrValue *uniform)
{
    InstList steps = {0};
    for (const IrValue *base = scalar_part(value); value != base;
         value = ir_resolve(value->operands[0]))
        VEC_PUSH_IN(&pass->arena, &steps, value);
    while (steps.count) {
        IrInst *step = ir_emit_copy(b, VEC_POP(&steps));
        step->operands[0] = uniform;
        uniform = step;
    }
    return uniform;
}

static void wrap(Pass *pass, const DivergentUse *site)
{
    IrInst *inst = site->inst;
    IrBuilder b = ir_before(inst);
    IrBlock *rest = opt_open_gap(&b), *loop = ir_add_block(pass->function, b.block, "waterfall");
    IrBlock *body = ir_add_block(pass->function, loop, NULL);
    IrBlock *latch = ir_add_block(pass->function, body, NULL);
    ir_br(&b, loop);
    opt_enter_block(&b, loop);
    IrBuilder inside = {b.module, body, NULL, b.loc};
    IrValue *served = NULL;
    ir_resolve_operands(inst);
    for (size_t i = 0; i < site->count; i++) {
        IrValue **operand = &inst->operands[site->operands[i]], *own = scalar_part(*operand);
        IrValue *first = ir_call_intrinsic(&b, IN_AMDGCN_READFIRSTLANE, own->type, &own, 1);
        const IrType *bits = ir_int_type(b.module, own->type->bits);
        IrValue *own_bits = opt_reinterpret(&b, own, bits);
        IrValue *same = ir_compare(&b, IR_EQ, own_bits, opt_reinterpret(&b, first, bits));
        served = served ? ir_binary(&b, IR_AND, served, same) : same;
        *operand = rebuild(pass, &inside, *operand, first);
    }
    ir_cond_br(&b, served, body, latch);
    IrInst *copy = ir_emit_copy(&inside, inst);
    copy->flags &= ~(IR_TAIL | IR_MUSTTAIL);
    ir_br(&inside, latch);
    opt_enter_block(&b, latch);
    ir_cond_br(&b, served, rest, loop);
    if (inst->type->kind == IR_TYPE_VOID) {
        ir_erase(inst);
        return;
    }
    IrInst *result = ir_phi(&b, inst->type);
    ir_add_incoming(result, copy, body);
    ir_add_incoming(result, ir_poison(b.module, inst->type), loop);
    ir_replace(inst, result);
}

void opt_waterfall(Pass *pass)
{
    VEC(DivergentUse) sites = {0};
    FOR_EACH_BLOCK(block, pass->function) {
        FOR_EACH_INST(inst, block) {
            DivergentUse site = scalar_operands(inst);
            if (site.count)
                VEC_PUSH_IN(&pass->arena, &sites, site);
        }
    }
    if (!sites.count)
        return;
    IrLoops loops = ir_loops(&pass->arena, pass->function);
    IrDivergence divergence = ir_divergence(&pass->arena, pass->function, &loops);
    bool changed = false;
    FOR_EACH(site, &sites) {
        size_t kept = 0;
        for (size_t i = 0; i < site->count; i++) {
            const IrValue *value = scalar_part(site->inst->operands[site->operands[i]]);
            if (ir_is_divergent(&divergence, value) && value->type->bits)
                site->operands[kept++] = site->operands[i];
        }
        site->count = kept;
        changed |= kept != 0;
    }
    for (size_t i = sites.count; i--;)
        if (sites.items[i].count)
            wrap(pass, &sites.items[i]);
    ir_refresh(pass->function);
    if (changed)
        opt_close_loops(pass);
}
