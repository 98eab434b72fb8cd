/* Reads the promises of functions and instructions, and emits the operations that check them. */
#include "frontend/interp/decode/promises.h"

#include "frontend/ir/alias.h"

enum { ANY_ACCESS = IR_READS | IR_WRITES };

static const struct {
    const char *attribute;
    IrIntrinsic intrinsic;
} DENIALS[DENIAL_COUNT] = {
    [DENY_ITEM_X] = {"amdgpu-no-workitem-id-x", IN_AMDGCN_WORKITEM_ID_X},
    [DENY_ITEM_Y] = {"amdgpu-no-workitem-id-y", IN_AMDGCN_WORKITEM_ID_Y},
    [DENY_ITEM_Z] = {"amdgpu-no-workitem-id-z", IN_AMDGCN_WORKITEM_ID_Z},
    [DENY_GROUP_X] = {"amdgpu-no-workgroup-id-x", IN_AMDGCN_WORKGROUP_ID_X},
    [DENY_GROUP_Y] = {"amdgpu-no-workgroup-id-y", IN_AMDGCN_WORKGROUP_ID_Y},
    [DENY_GROUP_Z] = {"amdgpu-no-workgroup-id-z", IN_AMDGCN_WORKGROUP_ID_Z},
    [DENY_PACKET] = {"amdgpu-no-dispatch-ptr", IN_AMDGCN_DISPATCH_PTR},
    [DENY_QUEUE] = {"amdgpu-no-queue-ptr", IN_AMDGCN_QUEUE_PTR},
    [DENY_IMPLICIT_ARGUMENTS] = {"amdgpu-no-implicitarg-ptr", IN_AMDGCN_IMPLICITARG_PTR},
    [DENY_DISPATCH_ID] = {"amdgpu-no-dispatch-id", IN_AMDGCN_DISPATCH_ID},
    [DENY_KERNEL_ID] = {"amdgpu-no-lds-kernel-id", IN_AMDGCN_LDS_KERNEL_ID},
    [DENY_FLAT_SCRATCH] = {"amdgpu-no-flat-scratch-init", IR_NOT_INTRINSIC},
    [DENY_SYNCHRONISING] = {"nosync", IN_AMDGCN_S_BARRIER},
    [DENY_ENDING] = {"willreturn", IN_AMDGCN_ENDPGM},
};

static PointerPromises pointer_promises(Decoder *d, const IrAttrs *attrs)
{
    size_t count = ir_attr_numbers(attrs, "initializes", NULL, 0);
    int64_t *offsets = count ? ARENA_NEW(d->arena, int64_t, count) : NULL;
    ir_attr_numbers(attrs, "initializes", offsets, count);
    return (PointerPromises){.effects = ir_pointer_effects(attrs),
                             .captures = ir_captures(attrs),
                             .noalias = attrs->flags & IR_ATTR_NOALIAS,
                             .dead_on_return = ir_find_attr(attrs, "dead_on_return"),
                             .initializes = offsets,
                             .initialized_ranges = count / 2};
}

static CallPromises *call_promises(Decoder *d, const IrAttrs *attrs, const IrAttrs *arguments,
                                   uint32_t count)
{
    CallPromises *promises = ARENA_NEW(d->arena, CallPromises, 1);
    PointerPromises *pointers = ARENA_NEW(d->arena, PointerPromises, count);
    promises->effects = ir_memory_effects(attrs);
    promises->noreturn = attrs->flags & IR_ATTR_NORETURN;
    promises->arguments = pointers;
    promises->argument_count = count;
    promises->follows_pointers = promises->effects.arguments != promises->effects.other;
    for (unsigned denial = 0; denial < DENIAL_COUNT; denial++)
        promises->denials |= ir_find_attr(attrs, DENIALS[denial].attribute) ? 1U << denial : 0;
    for (uint32_t i = 0; i < count; i++) {
        const PointerPromises *pointer = &pointers[i];
        pointers[i] = pointer_promises(d, &arguments[i]);
        promises->follows_pointers |=
            pointer->effects != ANY_ACCESS || pointer->noalias || pointer->dead_on_return ||
            pointer->initialized_ranges ||
            (pointer->captures.result & pointer->captures.other) != IR_CAPTURES_ALL;
    }
    return promises;
}

void begin_promises(Decoder *d)
{
    const IrFunction *function = d->function;
    const IrAttrs *attrs = &function->attrs;
    CallPromises *promises =
        call_promises(d, attrs, function->argument_attrs, function->argument_count);
    const char *uniform = ir_attr_value(attrs, "uniform-work-group-size");
    /* A kernel always gets these, so LLVM leaves the attributes on those that use them. */
    if (ir_is_kernel(function))
        promises->denials &= ~(1U << DENY_ITEM_X | 1U << DENY_GROUP_X);
    promises->norecurse = ir_find_attr(attrs, "norecurse");
    promises->uniform_groups = uniform && string_equal(uniform, "true");
    ir_required_group_size(function, promises->group);
    ir_attr_numbers(attrs, "amdgpu-flat-work-group-size", promises->group_items, 2);
    ir_attr_numbers(attrs, "amdgpu-max-num-workgroups", promises->most_groups, 3);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        bool is_constant = is_constant_pointer(function->arguments[i]->type);
        promises->follows_pointers |= is_constant;
        d->program->keeps_history |=
            is_constant || (promises->arguments[i].noalias && ir_is_kernel(function));
    }
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            d->casts_pointers |= inst->op == IR_PTRTOINT || inst->op == IR_INTTOPTR;
            d->declares_scopes |= ir_intrinsic_of(inst) == IN_NOALIAS_SCOPE_DECL;
        }
    }
    d->routine->promises = promises;
    add_op(d, run_begin_call, 0, NO_CELL, NO_CELL, NO_CELL);
}

Cells end_promises(Decoder *d, const IrInst *ret, Cells value)
{
    const IrFunction *function = d->function;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->argument_attrs[i].flags & IR_ATTR_RETURNED)
            assume_equal(d, value, d->routine->values[i], "returned");
    if (ret->operand_count && ir_is_pointer(ir_scalar(ret->operands[0]->type)))
        value = each_cell(d, run_return_pointer, value, NO_CELL);
    add_op(d, run_end_call, 0, NO_CELL, NO_CELL, NO_CELL);
    return value;
}

static bool is_denied(const IrInst *inst, Denial denial)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    if (denial == DENY_FLAT_SCRATCH)
        return (inst->op == IR_ADDRSPACECAST || intrinsic == IN_AMDGCN_ADDRSPACECAST_NONNULL) &&
               ir_scalar(inst->operands[0]->type)->space == IR_SPACE_PRIVATE;
    if (denial == DENY_SYNCHRONISING &&
        (inst->ordering > IR_MONOTONIC || intrinsic == IN_AMDGCN_S_BARRIER_WAIT))
        return !inst->scope || !starts_with(inst->scope, "singlethread");
    return intrinsic == DENIALS[denial].intrinsic;
}

void check_before_instruction(Decoder *d, const IrInst *inst)
{
    bool may_be_denied = inst->op == IR_CALL || inst->op == IR_ADDRSPACECAST || inst->ordering;
    for (Denial denial = 0; may_be_denied && denial < DENIAL_COUNT; denial++) {
        if (is_denied(inst, denial)) {
            InterpOp *op = add_op(d, run_check_denial, 0, NO_CELL, NO_CELL, NO_CELL);
            op->number = denial;
            op->detail = DENIALS[denial].attribute;
        }
    }
    if (inst->op == IR_BR && inst->operand_count &&
        ir_attachment(inst->attachments, "amdgpu.uniform"))
        assume_uniform(d, cells_of(d, inst->operands[0]));
}

void emit_derive(Decoder *d, CellId result, CellId a, CellId b)
{
    if (result != a && result != b && !d->cells.items[result].is_literal)
        add_op(d, run_derive, 0, a, b, NO_CELL)->out = result;
}

/* Loads, calls, phis, selects and most getelementptrs carry provenance themselves. */
static bool passes_on_provenance(const Decoder *d, const IrInst *inst)
{
    bool is_pointer = ir_is_pointer(ir_scalar(inst->type));
    if (inst->op == IR_CALL)
        return ir_intrinsic_of(inst) != IR_NOT_INTRINSIC && ir_argument_count(inst) &&
               (is_pointer || (d->casts_pointers && inst->type == inst->operands[0]->type));
    if (inst->op == IR_ADDRSPACECAST && is_constant_pointer(inst->operands[0]->type))
        return false;
    if (inst->op == IR_GETELEMENTPTR)
        return ir_scalar(inst->type)->bits > CELL_BITS;
    return (is_pointer || d->casts_pointers) &&
           (ir_op_class(inst->op) == IR_CLASS_CAST || ir_op_class(inst->op) == IR_CLASS_INT_BINARY);
}

static void derive_result(Decoder *d, const IrInst *inst, Cells result, CellId first_new)
{
    bool is_binary = ir_op_class(inst->op) == IR_CLASS_INT_BINARY;
    Cells a = cells_of(d, inst->operands[0]), b = is_binary ? cells_of(d, inst->operands[1]) : a;
    for (uint64_t i = 0; a.count && b.count && i < result.count; i++)
        if (result.ids[i] >= first_new)
            emit_derive(d, result.ids[i], a.ids[i * a.count / result.count],
                        b.ids[i * b.count / result.count]);
}

/* An intrinsic that is said to access no memory may be moved over any store. */
static bool hides_its_accesses(const IrInst *inst)
{
    if (ir_intrinsic_of(inst) == IR_NOT_INTRINSIC)
        return false;
    IrMemoryEffects effects = ir_memory_effects(&inst->call->attrs);
    return ir_intrinsic_of(inst) == IN_AMDGCN_S_BUFFER_LOAD ||
           (ir_effects(inst) & IR_READS && !effects.arguments && !effects.other);
}

static const SitePromises *site_promises(Decoder *d, const IrInst *inst)
{
    const IrAttachment *list = inst->attachments;
    bool calls = inst->op == IR_CALL && ir_intrinsic_of(inst) == IR_NOT_INTRINSIC;
    bool hides = hides_its_accesses(inst);
    if (!calls && !hides && (!list || !ir_effects(inst)))
        return NULL;
    SitePromises site = {.tbaa = ir_attachment(list, "tbaa"),
                         .tbaa_fields = ir_attachment(list, "tbaa.struct"),
                         .scopes = ir_attachment(list, "alias.scope"),
                         .noalias = ir_attachment(list, "noalias"),
                         .excluded_spaces = ir_attachment(list, "noalias.addrspace"),
                         .callees = ir_attachment(list, "callees"),
                         .noclobber = ir_attachment(list, "amdgpu.noclobber"),
                         .in_loop = d->loops.innermost[d->block->id] || d->loops.irreducible};
    site.invariant =
        hides || ir_attachment(list, "invariant.load") || ir_tbaa_is_immutable(site.tbaa);
    site.scopes_span_launch = ir_is_kernel(d->function) && !d->declares_scopes;
    d->program->keeps_history |= site.tbaa || site.tbaa_fields || site.invariant ||
                                 site.noclobber || (site.scopes && site.scopes_span_launch);
    d->program->has_noclobber |= site.noclobber;
    site.is_tail_call = calls && inst->flags & (IR_TAIL | IR_MUSTTAIL);
    if (calls)
        site.call = call_promises(d, &inst->call->attrs, inst->call->arguments,
                                  inst->call->arguments ? ir_argument_count(inst) : 0);
    return arena_copy(d->arena, &site, sizeof site);
}

void check_after_instruction(Decoder *d, const IrInst *inst, Cells result, size_t first_op,
                             CellId first_cell)
{
    const SitePromises *site = site_promises(d, inst);
    for (size_t i = first_op; i < d->body.count; i++)
        d->body.items[i].promises = site;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        d->program->keeps_history |=
            is_constant_pointer(inst->operands[i]->type) && ir_effects(inst) & IR_READS;
    if (passes_on_provenance(d, inst))
        derive_result(d, inst, result, first_cell);
    if (ir_attachment(inst->attachments, "amdgpu.uniform"))
        assume_uniform(d, result);
    if ((inst->op == IR_LOAD || inst->op == IR_STORE) &&
        ir_attachment(inst->attachments, "invariant.group"))
        assume_group_invariant(d, inst,
                               inst->op == IR_LOAD ? result : cells_of(d, inst->operands[0]));
}
