/* Calls and inline assembly. */
#include "frontend/interp/decode/promises.h"

#include "frontend/ir/assembly.h"

static Cells decode_assembly(Decoder *d, const IrInst *call)
{
    if (!ir_is_empty_asm(call))
        return refuse_inst(d, "inline assembly");
    CellList result = {0};
    for (uint32_t i = 0; i < ir_asm_output_count(call); i++) {
        IrAsmOutput output = ir_asm_output(call, i);
        Cells cells =
            output.input ? cells_of(d, output.input) : filled_cells(d, output.type, UNKNOWN(0));
        append_cells(d, &result,
                     output.scalar ? each_cell(d, run_if_uniform, cells, NO_CELL) : cells);
    }
    return list_cells(result);
}

static Cells decode_printf(Decoder *d, const IrInst *call)
{
    Cells *arguments = ARENA_NEW(d->arena, Cells, ir_argument_count(call));
    for (uint32_t i = 0; i < ir_argument_count(call); i++) {
        const IrType *type = call->operands[i]->type;
        arguments[i] = cells_of(d, call->operands[i]);
        if (!type->bits || ir_scalar(type)->bits > CELL_BITS || ir_scalar(type)->bits % 8)
            return refuse_inst(d, "this argument of printf");
    }
    add_op(d, run_printf, 0, NO_CELL, NO_CELL, NO_CELL)->detail = arguments;
    return filled_cells(d, call->type, EXACT(0));
}

static Cells argument_cells(Decoder *d, const IrInst *call, uint32_t index)
{
    const IrValue *value = call->operands[index];
    Cells cells = cells_of(d, value);
    return call->call->arguments
               ? apply_attributes(d, cells, value->type, &call->call->arguments[index],
                                  "an argument marked noundef")
               : cells;
}

/* Typed pointers may point to anything. */
static bool passes_alike(const IrType *a, const IrType *b)
{
    return a == b || (ir_is_pointer(a) && ir_is_pointer(b) && a->space == b->space);
}

bool call_fits(const IrInst *call, const IrFunction *callee)
{
    const IrType *ours = call->subject_type, *theirs = callee->type;
    bool fits = ours->count == theirs->count && ours->variadic == theirs->variadic &&
                passes_alike(ours->element, theirs->element);
    for (uint64_t i = 0; fits && i < ours->count; i++)
        fits = passes_alike(ours->fields[i], theirs->fields[i]);
    return fits && (call->call->convention == callee->convention || ir_is_shader(callee));
}

static Cells apply_fast_math(Decoder *d, uint32_t flags, Cells cells, const IrType *type)
{
    Action action = {.rule = &RULE_FLOAT_FLAGS, .flags = flags & (IR_NNAN | IR_NINF | IR_NSZ)};
    return action.flags ? constrain_floats(d, cells, type, action) : cells;
}

/* An argument that the call's flags exclude reaches the callee, but the result is poison. */
static Cells flagged_result(Decoder *d, const IrInst *call, Cells result)
{
    uint32_t excluding = call->flags & (IR_NNAN | IR_NINF);
    for (uint32_t i = 0; excluding && i < ir_argument_count(call); i++) {
        const IrValue *argument = call->operands[i];
        if (!ir_is_float(ir_scalar(argument->type)))
            continue;
        Cells tested = apply_fast_math(d, excluding, cells_of(d, argument), argument->type);
        for (uint32_t j = 0; j < tested.count; j++)
            result = each_cell(d, run_poison_with, result, tested.ids[j]);
    }
    return apply_fast_math(d, call->flags, result, call->type);
}

static Cells decode_plain_call(Decoder *d, const IrInst *inst, const IrFunction *callee)
{
    if (callee && callee->global->broken)
        return refuse_inst(d, "%s", callee->global->broken);
    if (callee && !callee->first)
        return refuse_inst(d, "a call to an external function (@%s)", callee->name);
    if (callee && !call_fits(inst, callee)) {
        emit_stop(d, INTERP_UNDEFINED, "a call to a function of another type or convention");
        return filled_cells(d, inst->type, POISON);
    }
    CellList arguments = {0};
    for (uint32_t i = 0; i < inst->subject_type->count; i++)
        append_cells(d, &arguments,
                     apply_fast_math(d, inst->flags & IR_NSZ, argument_cells(d, inst, i),
                                     inst->operands[i]->type));
    Call call = {callee ? require_routine(d->program, callee) : NULL, list_cells(arguments),
                 fresh_cells(d, inst->type)};
    CellId pointer =
        callee ? NO_CELL : scalar_operand(d, inst, inst->operand_count - 1).cells.ids[0];
    add_op(d, run_call, 0, pointer, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &call, sizeof call);
    return flagged_result(d, inst, call.result);
}

/* While it is decoded, its arguments stand for what their attributes leave of them. */
static Cells decode_intrinsic_call(Decoder *d, const IrInst *call, IrIntrinsic intrinsic)
{
    uint32_t count = ir_argument_count(call);
    Cells *before = ARENA_NEW(&d->scratch, Cells, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrValue *value = call->operands[i];
        Cells cells = argument_cells(d, call, i);
        if (!ir_is_constant(value)) {
            before[i] = d->routine->values[value->id];
            d->routine->values[value->id] = cells;
        }
    }
    assume_from_intrinsic(d, call, intrinsic);
    Cells result = decode_intrinsic(d, call, intrinsic);
    for (uint32_t i = count; i-- > 0;)
        if (!ir_is_constant(call->operands[i]))
            d->routine->values[call->operands[i]->id] = before[i];
    return result;
}

Cells decode_call(Decoder *d, const IrInst *call)
{
    const IrFunction *callee = ir_callee(call);
    Cells result;
    if (ir_called_value(call)->kind == IR_VALUE_ASM) {
        result = decode_assembly(d, call);
    } else if (callee && callee->intrinsic != IR_NOT_INTRINSIC) {
        result = decode_intrinsic_call(d, call, callee->intrinsic);
    } else if (callee && string_equal(callee->name, "printf") && callee->type->variadic &&
               ir_argument_count(call) && ir_is_pointer(call->operands[0]->type)) {
        result = decode_printf(d, call);
    } else if (callee && string_equal(callee->name, "__printf_alloc") &&
               d->program->printf_formats.count && ir_argument_count(call) == 1 &&
               call->operands[0]->type->bits == 32 && call->type->bits == CELL_BITS) {
        CellId size = scalar_operand(d, call, 0).cells.ids[0];
        result = one_cell(d, add_op(d, run_printf_alloc, CELL_BITS, size, NO_CELL, NO_CELL)->out);
    } else {
        result = decode_plain_call(d, call, callee);
    }
    if (d->refusal || result.count != cell_count(call->type))
        return NO_CELLS;
    for (uint32_t i = 0; call->call->arguments && i < ir_argument_count(call); i++)
        if (call->call->arguments[i].flags & IR_ATTR_RETURNED)
            assume_equal(d, result, cells_of(d, call->operands[i]), "returned");
    result =
        apply_attributes(d, result, call->type, &call->call->result, "a result marked noundef");
    return apply_metadata(d, result, call);
}
