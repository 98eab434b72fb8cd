#include "frontend/verify/harness/summary.h"

#include "frontend/ir/constructors.h"
#include "frontend/ir/packed.h"

enum { FLOAT_WEIGHT = 6 };

typedef struct {
    Arena *arena;
    Usages *usages;
    const StandIns *stand_ins;
    FunctionSummary summary;
    IntMap seen;
    VEC(const IrValue *) pending; /* constants */
} Summariser;

static void note_constant(Summariser *summariser, const IrValue *value)
{
    if (ir_is_constant(value) && !int_map_at(&summariser->seen, (uintptr_t)value)->number++)
        VEC_PUSH(&summariser->pending, value);
}

static bool is_float_dot(IrIntrinsic intrinsic)
{
    const char *name = ir_intrinsic_name(intrinsic);
    return starts_with(name, "amdgcn.fdot2") || starts_with(name, "amdgcn.dot4.f32");
}

static void note_intrinsic(FunctionSummary *summary, IrIntrinsic intrinsic)
{
    const IrMatrixForm *matrix = ir_matrix_form(intrinsic);
    summary->needs_full_waves |= matrix || ir_transposed_element_bits(intrinsic) ||
                                 intrinsic == IN_AMDGCN_GLOBAL_LOAD_TR_B64 ||
                                 intrinsic == IN_AMDGCN_GLOBAL_LOAD_TR_B128;
    summary->sums_products |= matrix || is_float_dot(intrinsic);
    summary->weight += matrix ? ir_matrix_items(matrix, 2) * matrix->depth : 0;
    if (intrinsic >= IN_AMDGCN_WORKITEM_ID_X && intrinsic <= IN_AMDGCN_WORKITEM_ID_Z)
        summary->item_axes = MAX_OF(summary->item_axes, intrinsic - IN_AMDGCN_WORKITEM_ID_X + 1u);
    else if (intrinsic >= IN_AMDGCN_WORKGROUP_ID_X && intrinsic <= IN_AMDGCN_WORKGROUP_ID_Z)
        summary->group_axes =
            MAX_OF(summary->group_axes, intrinsic - IN_AMDGCN_WORKGROUP_ID_X + 1u);
    else if (intrinsic == IN_AMDGCN_WAVE_ID)
        summary->item_axes = MAX_OF(summary->item_axes, 1);
    else if (intrinsic == IN_AMDGCN_S_BARRIER || intrinsic == IN_AMDGCN_S_BARRIER_WAIT)
        summary->has_barrier = true;
    else if (intrinsic > IR_UNKNOWN_INTRINSIC &&
             (ir_intrinsic_traits(intrinsic) & (IR_CONVERGENT | IR_DIVERGENT)))
        summary->crosses_lanes = true;
}

static void note_inst(Summariser *summariser, const IrFunction *function, const IrInst *inst)
{
    FunctionSummary *summary = &summariser->summary;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        summary->uses_vscale |= inst->operands[i]->type->scalable;
        if (inst->op != IR_GETELEMENTPTR || i == 0)
            note_constant(summariser, inst->operands[i]);
    }
    summary->uses_vscale |= inst->type->scalable || ir_intrinsic_of(inst) == IN_VSCALE ||
                            (inst->subject_type && inst->subject_type->scalable);
    note_intrinsic(summary, ir_intrinsic_of(inst));
    summary->has_storage |=
        inst->op == IR_ALLOCA || (inst->op == IR_CALL && !ir_intrinsic_of(inst));
    summary->instructions++;
    summary->weight +=
        ir_length(inst->type) * (ir_is_float(ir_scalar(inst->type)) ? FLOAT_WEIGHT : 1);
    if (ir_address_of(inst))
        summary->alignment = MAX_OF(summary->alignment, inst->align);
    /* What an atomic returns depends on the other lanes, and compilers combine them. */
    summary->crosses_lanes |= inst->op == IR_ATOMICRMW;
    if (inst->op == IR_LOAD && !summary->follows_pointers)
        summary->follows_pointers = usage_of(summariser->usages, function, inst)->dereferenced;
}

static void note_function(Summariser *summariser, const IrFunction *function)
{
    if (function->first && ir_find_attr(&function->attrs, "target-features"))
        VEC_PUSH_IN(summariser->arena, &summariser->summary.featured, function);
    const StandIn *stand_in = stand_in_of(summariser->stand_ins, function->global);
    if (stand_in) {
        VEC_PUSH_IN(summariser->arena, &summariser->summary.stand_ins, stand_in);
        summariser->summary.records_calls |= stand_in->records;
        summariser->summary.calls_touch_memory |= stand_in->touches != 0;
        summariser->summary.follows_pointers |= stand_in->usage.dereferenced;
    } else if (function->first) {
        VEC_PUSH_IN(summariser->arena, &summariser->summary.functions, function);
    }
    summariser->summary.uses_vscale |= function->type->scalable;
    summariser->summary.branches |= function->block_count > 1;
    bool crossed_lanes = summariser->summary.crosses_lanes;
    bool followed_pointers = summariser->summary.follows_pointers;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            note_inst(summariser, function, inst);
    /* A stand-in asks for its lane only to keep the lanes apart, and follows no drawn pointer. */
    if (stand_in) {
        summariser->summary.crosses_lanes = crossed_lanes;
        summariser->summary.follows_pointers = followed_pointers;
    }
}

static void expand(Summariser *summariser, const IrValue *constant)
{
    FunctionSummary *summary = &summariser->summary;
    if (constant->kind == IR_VALUE_INT)
        VEC_PUSH_IN(summariser->arena, &summary->dictionary.integers, ir_signed_value(constant));
    if (constant->kind == IR_VALUE_FLOAT && ir_is_float(constant->type))
        VEC_PUSH_IN(summariser->arena, &summary->dictionary.reals,
                    number_to_double(number_kind(constant->type), constant->words[0]));
    for (uint32_t i = 0; i < constant->operand_count; i++)
        note_constant(summariser, constant->operands[i]);
    if (constant->kind != IR_VALUE_GLOBAL)
        return;
    const IrGlobal *global = constant->global;
    if (global->function)
        note_function(summariser, global->function);
    if (global->initializer)
        note_constant(summariser, global->initializer);
    summary->has_storage |= global->space == IR_SPACE_LOCAL;
    summary->has_dynamic_lds |= global->space == IR_SPACE_LOCAL && !global->type->size;
    if (global->kind == IR_GLOBAL_VARIABLE && space_is_buffer(global->space))
        VEC_PUSH_IN(summariser->arena, &summary->variables, global);
}

FunctionSummary summarise_function(Arena *arena, Usages *usages, const IrFunction *function,
                                   const StandIns *stand_ins)
{
    Summariser summariser = {.arena = arena, .usages = usages, .stand_ins = stand_ins};
    note_constant(&summariser, function->global->address);
    IrListedCalls startup = ir_startup_calls(arena, function->module);
    FOR_EACH(call, &startup)
        note_constant(&summariser, call->callee);
    while (summariser.pending.count)
        expand(&summariser, VEC_POP(&summariser.pending));
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrValue *argument = function->arguments[i];
        if (!ir_is_pointer(argument->type) || space_is_descriptor(argument->type->space))
            summariser.summary.follows_pointers |=
                usage_of(usages, function, argument)->dereferenced;
    }
    int_map_free(&summariser.seen);
    VEC_FREE(&summariser.pending);
    return summariser.summary;
}
