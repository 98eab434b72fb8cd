/* Accesses memory through its own address space where a flat pointer is known to lie in one. */
#include "frontend/opt/pass.h"

#define UNDECIDED UINT32_MAX

typedef struct {
    Pass *pass;
    uint32_t *spaces; /* by value id */
    IrValue **twins;  /* by value id: the same address in that space */
} Inference;

static bool is_flat(const IrValue *value)
{
    return ir_is_pointer(value->type) && value->type->space == IR_SPACE_FLAT;
}

static bool derives_pointer(const IrValue *value)
{
    return value->kind == IR_VALUE_INST && is_flat(value) &&
           (value->op == IR_GETELEMENTPTR || value->op == IR_PHI || value->op == IR_SELECT ||
            (value->op == IR_BITCAST && is_flat(value->operands[0])));
}

/* The host can hand a kernel no flat address of LDS or scratch. */
static uint32_t space_at_source(const IrFunction *function, const IrValue *value)
{
    if (value->kind == IR_VALUE_ARGUMENT)
        return ir_is_kernel(function) && !function->argument_attrs[value->id].type ? IR_SPACE_GLOBAL
                                                                                   : IR_SPACE_FLAT;
    uint32_t space =
        value->op == IR_ADDRSPACECAST ? value->operands[0]->type->space : IR_SPACE_FLAT;
    return space <= IR_SPACE_PRIVATE && space != IR_SPACE_REGION ? space : IR_SPACE_FLAT;
}

static uint32_t space_of(const Inference *in, const IrValue *value)
{
    if (ir_is_undefined(value))
        return UNDECIDED;
    return derives_pointer(value) ? in->spaces[value->id]
                                  : space_at_source(in->pass->function, value);
}

/* Returns whether the instruction's space changed, which it does at most twice. */
static bool meet(Inference *in, const IrInst *inst, uint32_t space)
{
    uint32_t *known = &in->spaces[inst->id];
    if (space == UNDECIDED || space == *known || *known == IR_SPACE_FLAT)
        return false;
    *known = *known == UNDECIDED ? space : IR_SPACE_FLAT;
    return true;
}

static void infer(Inference *in, const InstList *derived)
{
    Arena *arena = &in->pass->arena;
    IrUses uses = ir_uses(arena, in->pass->function);
    InstList work = {0};
    FOR_EACH(inst, derived)
        in->spaces[(*inst)->id] = UNDECIDED;
    FOR_EACH(item, derived)
        for (uint32_t i = 0; i < (*item)->operand_count; i++)
            if (is_flat((*item)->operands[i]) &&
                meet(in, *item, space_of(in, (*item)->operands[i])))
                VEC_PUSH_IN(arena, &work, *item);
    while (work.count) {
        const IrInst *inst = VEC_POP(&work);
        for (uint32_t u = uses.start[inst->id]; u < uses.start[inst->id + 1]; u++) {
            IrInst *user = uses.uses[u].user;
            if (derives_pointer(user) && meet(in, user, in->spaces[inst->id]))
                VEC_PUSH_IN(arena, &work, user);
        }
    }
}

static bool is_specific(uint32_t space)
{
    return space != UNDECIDED && space != IR_SPACE_FLAT;
}

static IrValue *twin_of(Inference *in, IrValue *value, uint32_t space)
{
    const IrType *type = ir_pointer_type(in->pass->module, space, NULL);
    if (space_of(in, value) == UNDECIDED)
        return ir_poison(in->pass->module, type);
    if (value->op == IR_ADDRSPACECAST)
        return value->operands[0];
    if (!in->twins[value->id]) {
        IrBuilder entry = ir_before(in->pass->function->first->first);
        in->twins[value->id] = ir_cast(&entry, IR_ADDRSPACECAST, value, type);
    }
    return in->twins[value->id];
}

void opt_infer_spaces(Pass *pass)
{
    uint32_t count = pass->function->value_count;
    Inference in = {pass, ARENA_NEW(&pass->arena, uint32_t, count),
                    ARENA_NEW(&pass->arena, IrValue *, count)};
    InstList derived = {0}, accesses = {0};
    if (pass->module->typed_pointers)
        return;
    FOR_EACH_BLOCK(block, pass->function) {
        FOR_EACH_INST(inst, block) {
            if (derives_pointer(inst))
                VEC_PUSH_IN(&pass->arena, &derived, inst);
            else if (ir_address_of(inst) && is_flat(ir_address_of(inst)))
                VEC_PUSH_IN(&pass->arena, &accesses, inst);
        }
    }
    if (!accesses.count)
        return;
    infer(&in, &derived);
    FOR_EACH(inst, &derived) {
        uint32_t id = (*inst)->id;
        IrBuilder b = ir_before(*inst);
        if (is_specific(in.spaces[id])) {
            in.twins[id] = ir_emit_copy(&b, *inst);
            in.twins[id]->type = ir_pointer_type(pass->module, in.spaces[id], NULL);
        }
    }
    FOR_EACH(inst, &derived) {
        IrValue *twin = in.twins[(*inst)->id];
        for (uint32_t i = 0; twin && i < twin->operand_count; i++)
            if (is_flat(twin->operands[i]))
                twin->operands[i] = twin_of(&in, twin->operands[i], twin->type->space);
    }
    FOR_EACH(access, &accesses) {
        IrValue **address = &(*access)->operands[(*access)->op == IR_STORE];
        uint32_t space = space_of(&in, *address);
        if (is_specific(space) && (space != IR_SPACE_CONSTANT || (*access)->op == IR_LOAD))
            *address = twin_of(&in, *address, space);
    }
    ir_refresh(pass->function);
    opt_eliminate_dead(pass);
}
