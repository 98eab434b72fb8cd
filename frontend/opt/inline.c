/* Inlines direct calls, and then the calls that this brings in. */
#include "frontend/opt/inline_plan.h"

typedef struct History {
    const IrFunction *function;
    const struct History *caller;
    unsigned depth;
} History;

typedef struct {
    IrInst *call;
    const History *history;
} CallSite;

typedef struct {
    Pass *pass;
    VEC(CallSite) sites; /* taken from the end, so that a block is split from its end */
    InlinePlan plan;
    uint32_t growth;
    /* By the callee's ids: */
    VEC(IrValue *) values;
    VEC(IrBlock *) blocks;
} Inliner;

static bool has_room(const Inliner *in, const CallSite *site, const IrFunction *callee)
{
    if (in->growth + callee->value_count > in->plan.most_growth ||
        site->history->depth >= MAX_INLINE_DEPTH)
        return false;
    for (const History *history = site->history; history; history = history->caller)
        if (history->function == callee)
            return false;
    return true;
}

static IrValue *pass_argument(Inliner *in, IrInst *call, const IrFunction *callee, uint32_t index)
{
    const IrAttrs *attrs = &callee->argument_attrs[index];
    IrValue *value = ir_resolve(call->operands[index]);
    if (!(attrs->flags & IR_ATTR_BYVAL) || !ir_is_pointer(value->type))
        return value;
    IrBuilder entry = ir_before(in->pass->function->first->first), b = ir_before(call);
    IrInst *copy = ir_alloca(&entry, attrs->type);
    copy->align = MAX_OF(copy->align, attrs->align);
    ir_call_intrinsic(&b, IN_MEMCPY, ir_type(b.module, IR_TYPE_VOID),
                      IR_VALUES(copy, value, ir_const_int(b.module, 64, attrs->type->size),
                                ir_const_int(b.module, 1, false)));
    return ir_cast(&b, value->type->space == IR_SPACE_PRIVATE ? IR_BITCAST : IR_ADDRSPACECAST, copy,
                   value->type);
}

static void copy_blocks(Inliner *in, const IrFunction *callee, IrBlock *after,
                        const History *history)
{
    IrModule *module = in->pass->module;
    IrBlock *entry = in->pass->function->first;
    FOR_EACH_BLOCK(block, callee) {
        after = in->blocks.items[block->id] = ir_add_block(in->pass->function, after, block->name);
        after->loc = block->loc;
        IrBuilder b = ir_at_end(after);
        FOR_EACH_INST(inst, block) {
            IrInst *copy = in->values.items[inst->id] = ir_emit_copy(&b, inst);
            copy->flags &= ~(IR_TAIL | IR_MUSTTAIL);
            /* These speak of the callee, or of one call of it. */
            copy->attachments = ir_attach(module, copy->attachments, "dbg", NULL);
            copy->attachments = ir_attach(module, copy->attachments, "noalias", NULL);
            if (inst->op == IR_ALLOCA)
                ir_move(copy, entry, entry->first);
            if (inst->op == IR_CALL)
                VEC_PUSH_IN(&in->pass->arena, &in->sites, (CallSite){copy, history});
        }
    }
}

static void connect_copy(Inliner *in, IrInst *copy, IrBlock *rest, IrInst *result)
{
    for (uint32_t i = 0; i < copy->operand_count; i++)
        if (!ir_is_constant(copy->operands[i]))
            copy->operands[i] = in->values.items[copy->operands[i]->id];
    for (uint32_t i = 0; i < copy->block_count; i++)
        copy->blocks[i] = in->blocks.items[copy->blocks[i]->id];
    if (copy->op != IR_RET)
        return;
    if (result)
        ir_add_incoming(result, copy->operands[0], copy->parent);
    opt_make_jump(copy, rest);
}

static void inline_call(Inliner *in, const CallSite *site, const IrFunction *callee)
{
    Arena *arena = &in->pass->arena;
    IrInst *call = site->call;
    History history = {callee, site->history, site->history->depth + 1};
    in->growth += callee->value_count;
    VEC_RESERVE_IN(arena, &in->values, callee->value_count);
    VEC_RESERVE_IN(arena, &in->blocks, callee->block_count);
    for (uint32_t i = 0; i < callee->argument_count; i++)
        in->values.items[i] = pass_argument(in, call, callee, i);
    IrBuilder b = ir_before(call);
    IrBlock *rest = opt_open_gap(&b);
    copy_blocks(in, callee, b.block, arena_copy(arena, &history, sizeof history));
    ir_br(&b, in->blocks.items[callee->first->id]);
    opt_enter_block(&b, rest);
    IrInst *result = call->type->kind == IR_TYPE_VOID ? NULL : ir_phi(&b, call->type);
    FOR_EACH_BLOCK(block, callee)
        FOR_EACH_INST(inst, block)
            connect_copy(in, in->values.items[inst->id], rest, result);
    if (result)
        ir_replace(call, result);
    else
        ir_erase(call);
}

void opt_inline_calls(Pass *pass)
{
    Inliner in = {.pass = pass, .plan = inline_plan(pass)};
    History root = {.function = pass->function};
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            if (inst->op == IR_CALL)
                VEC_PUSH_IN(&pass->arena, &in.sites, (CallSite){inst, &root});
    while (in.sites.count) {
        CallSite site = VEC_POP(&in.sites);
        const IrFunction *callee = inline_plan_callee(&in.plan, site.call);
        if (callee && has_room(&in, &site, callee))
            inline_call(&in, &site, callee);
    }
    inline_plan_free(&in.plan);
    if (in.growth)
        opt_remove_unreachable(pass);
}
