#include "frontend/verify/harness/survey.h"

#include "frontend/ir/constructors.h"

enum { FLOAT_WEIGHT = 6 };

typedef struct {
    Arena *arena;
    Usages *usages;
    const StandIns *stand_ins;
    Survey survey;
    IntMap seen;
    VEC(const IrValue *) pending; /* constants */
} Surveyor;

static void note_constant(Surveyor *surveyor, const IrValue *value)
{
    if (ir_is_constant(value) && !int_map_at(&surveyor->seen, (uintptr_t)value)->number++)
        VEC_PUSH(&surveyor->pending, value);
}

static void note_intrinsic(Survey *survey, IrIntrinsic intrinsic)
{
    if (intrinsic >= IN_AMDGCN_WORKITEM_ID_X && intrinsic <= IN_AMDGCN_WORKITEM_ID_Z)
        survey->item_axes = MAX_OF(survey->item_axes, intrinsic - IN_AMDGCN_WORKITEM_ID_X + 1u);
    else if (intrinsic >= IN_AMDGCN_WORKGROUP_ID_X && intrinsic <= IN_AMDGCN_WORKGROUP_ID_Z)
        survey->group_axes = MAX_OF(survey->group_axes, intrinsic - IN_AMDGCN_WORKGROUP_ID_X + 1u);
    else if (intrinsic == IN_AMDGCN_S_BARRIER)
        survey->has_barrier = true;
    else if (intrinsic > IR_UNKNOWN_INTRINSIC &&
             (ir_intrinsic_traits(intrinsic) & (IR_CONVERGENT | IR_DIVERGENT)))
        survey->crosses_lanes = true;
}

static void note_inst(Surveyor *surveyor, const IrFunction *function, const IrInst *inst)
{
    Survey *survey = &surveyor->survey;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->op != IR_GETELEMENTPTR || i == 0)
            note_constant(surveyor, inst->operands[i]);
    note_intrinsic(survey, ir_intrinsic_of(inst));
    survey->instructions++;
    survey->weight +=
        ir_length(inst->type) * (ir_is_float(ir_scalar(inst->type)) ? FLOAT_WEIGHT : 1);
    if (ir_address_of(inst))
        survey->alignment = MAX_OF(survey->alignment, inst->align);
    /* What an atomic returns depends on the other lanes, and compilers combine them. */
    survey->crosses_lanes |= inst->op == IR_ATOMICRMW;
    if (inst->op == IR_LOAD && !survey->follows_pointers)
        survey->follows_pointers = usage_of(surveyor->usages, function, inst)->dereferenced;
}

static void note_function(Surveyor *surveyor, const IrFunction *function)
{
    if (function->first && ir_find_attr(&function->attrs, "target-features"))
        VEC_PUSH_IN(surveyor->arena, &surveyor->survey.featured, function);
    const StandIn *stand_in = stand_in_of(surveyor->stand_ins, function->global);
    if (stand_in) {
        VEC_PUSH_IN(surveyor->arena, &surveyor->survey.stand_ins, stand_in);
        surveyor->survey.records_calls |= stand_in->records;
        surveyor->survey.follows_pointers |= stand_in->usage.dereferenced;
    } else if (function->first) {
        VEC_PUSH_IN(surveyor->arena, &surveyor->survey.functions, function);
    }
    surveyor->survey.branches |= function->block_count > 1;
    bool crossed_lanes = surveyor->survey.crosses_lanes;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            note_inst(surveyor, function, inst);
    /* A stand-in asks for its lane only to keep the lanes apart. */
    if (stand_in)
        surveyor->survey.crosses_lanes = crossed_lanes;
}

static void expand(Surveyor *surveyor, const IrValue *constant)
{
    Survey *survey = &surveyor->survey;
    if (constant->kind == IR_VALUE_INT)
        VEC_PUSH_IN(surveyor->arena, &survey->palette.integers, ir_signed_value(constant));
    if (constant->kind == IR_VALUE_FLOAT && ir_is_float(constant->type))
        VEC_PUSH_IN(surveyor->arena, &survey->palette.reals,
                    number_to_double(number_kind(constant->type), constant->words[0]));
    for (uint32_t i = 0; i < constant->operand_count; i++)
        note_constant(surveyor, constant->operands[i]);
    if (constant->kind != IR_VALUE_GLOBAL)
        return;
    const IrGlobal *global = constant->global;
    if (global->function)
        note_function(surveyor, global->function);
    if (global->initializer)
        note_constant(surveyor, global->initializer);
    survey->has_dynamic_lds |= global->space == IR_SPACE_LOCAL && !global->type->size;
    if (global->kind == IR_GLOBAL_VARIABLE && space_is_buffer(global->space))
        VEC_PUSH_IN(surveyor->arena, &survey->variables, global);
}

Survey survey_function(Arena *arena, Usages *usages, const IrFunction *function,
                       const StandIns *stand_ins)
{
    Surveyor surveyor = {.arena = arena, .usages = usages, .stand_ins = stand_ins};
    note_constant(&surveyor, function->global->address);
    IrListedCalls startup = ir_startup_calls(arena, function->module);
    FOR_EACH(call, &startup)
        note_constant(&surveyor, call->callee);
    while (surveyor.pending.count)
        expand(&surveyor, VEC_POP(&surveyor.pending));
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrValue *argument = function->arguments[i];
        if (!ir_is_pointer(argument->type) || space_is_descriptor(argument->type->space))
            surveyor.survey.follows_pointers |= usage_of(usages, function, argument)->dereferenced;
    }
    int_map_free(&surveyor.seen);
    VEC_FREE(&surveyor.pending);
    return surveyor.survey;
}
