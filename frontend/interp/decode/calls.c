/* Calls, inline assembly, and the promises that attributes and metadata make about values. */
#include "frontend/interp/decode/decoder.h"

#include "frontend/ir/assembly.h"

static Cells constrain(Decoder *d, Cells cells, const IrType *type, Action action)
{
    if (!type->bits || ir_scalar(type)->bits > CELL_BITS)
        return cells;
    CellList result = {0};
    for (uint32_t i = 0; i < cells.count; i++) {
        Scalar element = element_of(cells, type, i);
        append_cells(d, &result, apply_unary(d, action, element, element).cells);
    }
    return list_cells(result);
}

static Cells within(Decoder *d, Cells cells, const IrType *type, const uint64_t *bounds,
                    size_t pairs)
{
    return constrain(d, cells, type,
                     (Action){.rule = &RULE_IN_RANGE,
                              .number = pairs,
                              .detail = arena_copy(d->arena, bounds, 2 * pairs * sizeof *bounds)});
}

static Cells not_null(Decoder *d, Cells cells, const IrType *type)
{
    return within(d, cells, type, (uint64_t[]){1, 0}, 1);
}

static void require_defined(Decoder *d, Cells cells, const char *what)
{
    for (uint32_t i = 0; i < cells.count; i++)
        add_op(d, run_require, 0, cells.ids[i], NO_CELL, NO_CELL)->detail = what;
}

Cells apply_attributes(Decoder *d, Cells cells, const IrType *type, const IrAttrs *attrs,
                       const char *what)
{
    uint64_t bounds[2];
    if (attrs->range[0] && ir_constant_bits(attrs->range[0], &bounds[0]) &&
        ir_constant_bits(attrs->range[1], &bounds[1]))
        cells = within(d, cells, type, bounds, 1);
    if (attrs->flags & IR_ATTR_NONNULL)
        cells = not_null(d, cells, type);
    if (attrs->nofpclass && ir_is_float(ir_scalar(type)))
        cells = constrain(d, cells, type,
                          (Action){.rule = &RULE_NOT_CLASS, .number = attrs->nofpclass});
    if (attrs->flags & IR_ATTR_NOUNDEF)
        require_defined(d, cells, what);
    return cells;
}

Cells apply_metadata(Decoder *d, Cells cells, const IrInst *inst)
{
    const IrMetadata *range = ir_attachment(inst->attachments, "range");
    if (range && range->count >= 2) {
        uint64_t *bounds = ARENA_NEW(&d->scratch, uint64_t, range->count);
        bool known = true;
        for (size_t i = 0; i < range->count && known; i++)
            known = ir_metadata_value(range, i) &&
                    ir_constant_bits(ir_metadata_value(range, i), &bounds[i]);
        cells = known ? within(d, cells, inst->type, bounds, range->count / 2) : cells;
    }
    if (ir_attachment(inst->attachments, "nonnull"))
        cells = not_null(d, cells, inst->type);
    if (ir_attachment(inst->attachments, "noundef"))
        require_defined(d, cells, "a value marked !noundef");
    return cells;
}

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
        append_cells(d, &arguments, argument_cells(d, inst, i));
    Call call = {callee ? require_routine(d->program, callee) : NULL, list_cells(arguments),
                 fresh_cells(d, inst->type)};
    CellId pointer =
        callee ? NO_CELL : scalar_operand(d, inst, inst->operand_count - 1).cells.ids[0];
    add_op(d, run_call, 0, pointer, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &call, sizeof call);
    return call.result;
}

Cells decode_call(Decoder *d, const IrInst *call)
{
    const IrFunction *callee = ir_callee(call);
    Cells result;
    if (ir_called_value(call)->kind == IR_VALUE_ASM) {
        result = decode_assembly(d, call);
    } else if (callee && callee->intrinsic != IR_NOT_INTRINSIC) {
        for (uint32_t i = 0; i < ir_argument_count(call); i++)
            argument_cells(d, call, i);
        result = decode_intrinsic(d, call, callee->intrinsic);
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
    result =
        apply_attributes(d, result, call->type, &call->call->result, "a result marked noundef");
    return apply_metadata(d, result, call);
}
