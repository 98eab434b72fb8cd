/* Decodes a function: its blocks in an order that keeps loops together, and its phis as copies. */
#include "frontend/interp/decode/promises.h"

typedef struct {
    uint32_t *of_block; /* by block id */
    uint32_t *of_loop;  /* by loop id: the added block that jumps back to the header */
} Numbering;

typedef VEC(Copy) CopyList;

void decoder_begin(Decoder *d, InterpProgram *program, Routine *routine, const IrFunction *function)
{
    *d = (Decoder){
        .program = program, .arena = &program->arena, .routine = routine, .function = function};
    d->ops = &d->body;
    new_cell(d, 0);
}

void decoder_finish(Decoder *d)
{
    Routine *routine = d->routine;
    VEC_RESERVE_IN(d->arena, &routine->ops, d->prologue.count + d->body.count);
    FOR_EACH(op, &d->prologue)
        VEC_PUSH_IN(d->arena, &routine->ops, *op);
    FOR_EACH(op, &d->body)
        VEC_PUSH_IN(d->arena, &routine->ops, *op);
    for (uint32_t i = 1; i < routine->block_count; i++)
        routine->block_starts[i] += (uint32_t)d->prologue.count;
    routine->cell_count = (uint32_t)d->cells.count;
    d->program->size += routine->ops.count;
    VEC_FREE(&d->prologue);
    VEC_FREE(&d->body);
    int_map_free(&d->constants);
    for (size_t i = 0; i < COUNT_OF(d->literals); i++)
        int_map_free(&d->literals[i]);
    arena_free(&d->scratch);
}

static const IrLoop *loop_ending_at(const IrLoop *loop, const IrBlock *block)
{
    return loop && loop->blocks[loop->block_count - 1] == block ? loop : NULL;
}

#define FOR_EACH_LOOP_ENDING_AT(loop, d, block)                                               \
    for (const IrLoop *loop = loop_ending_at((d)->loops.innermost[(block)->id], block); loop; \
         loop = loop_ending_at(loop->parent, block))

static Numbering number_blocks(Decoder *d)
{
    Numbering numbers = {ARENA_NEW(&d->scratch, uint32_t, d->function->block_count),
                         ARENA_NEW(&d->scratch, uint32_t, d->loops.count)};
    uint32_t next = 0;
    for (uint32_t i = 0; i < d->loops.order.count; i++) {
        const IrBlock *block = d->loops.order.blocks[i];
        numbers.of_block[block->id] = next++;
        FOR_EACH_LOOP_ENDING_AT(loop, d, block) {
            numbers.of_loop[loop->id] = next++;
        }
    }
    d->routine->block_count = next;
    d->routine->block_starts = ARENA_NEW(d->arena, uint32_t, next);
    return numbers;
}

/* Phis are written all at once, so a source that is one of them is set aside first. */
static void order_copies(Decoder *d, const CopyList *copies, Edge *edge)
{
    IntMap written = {0};
    FOR_EACH(copy, copies)
        int_map_at(&written, copy->to);
    CopyList ordered = {0};
    FOR_EACH(copy, copies) {
        if (int_map_find(&written, copy->from)) {
            Copy aside = {new_cell(d, cell_width(d, copy->from)), copy->from};
            VEC_PUSH_IN(d->arena, &ordered, aside);
            copy->from = aside.to;
        }
    }
    FOR_EACH(copy, copies)
        VEC_PUSH_IN(d->arena, &ordered, *copy);
    int_map_free(&written);
    edge->copies = ordered.items;
    edge->copy_count = (uint32_t)ordered.count;
}

static Edge decode_edge(Decoder *d, const Numbering *numbers, const IrBlock *target)
{
    const IrLoop *loop = d->loops.innermost[target->id];
    bool goes_back = loop && loop->header == target && ir_loop_contains(&d->loops, loop, d->block);
    Edge edge = {.target = goes_back ? numbers->of_loop[loop->id] : numbers->of_block[target->id],
                 .block = target};
    CopyList copies = {0};
    for (const IrInst *phi = target->first; phi->op == IR_PHI; phi = phi->next) {
        Cells to = d->routine->values[phi->id], from = cells_of(d, ir_phi_value(phi, d->block));
        check_type(d, phi->type);
        for (uint32_t i = 0; i < MIN_OF(to.count, from.count); i++) {
            CellId source = from.ids[i];
            if (phi->flags & (IR_NNAN | IR_NINF | IR_NSZ) && phi->type->bits) {
                Scalar element = element_of(from, phi->type, i);
                source = apply_unary(d, action_of(d, phi, &RULE_FLOAT_FLAGS), element, element)
                             .cells.ids[0];
            }
            if (to.ids[i] != source)
                VEC_PUSH_IN(&d->scratch, &copies, (Copy){to.ids[i], source});
        }
    }
    order_copies(d, &copies, &edge);
    return edge;
}

static void emit_branch(Decoder *d, CellId operand_cell, Branch branch)
{
    add_op(d, run_branch, 0, operand_cell, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &branch, sizeof branch);
}

/* A switch on more than 64 bits becomes one on the number of its case. */
static Scalar case_number(Decoder *d, const IrInst *inst)
{
    Scalar number = number_of(d, CELL_BITS, 0);
    for (uint32_t i = 1; i < inst->operand_count; i++) {
        Scalar hit =
            compare_scalars(d, IR_EQ, 0, scalar_operand(d, inst, 0), scalar_operand(d, inst, i));
        number.cells =
            choose_cells(d, hit.cells.ids[0], number_of(d, CELL_BITS, i).cells, number.cells);
    }
    return number;
}

static void decode_branch(Decoder *d, const Numbering *numbers, const IrInst *inst)
{
    uint32_t count = inst->block_count;
    uint64_t *cases = ARENA_NEW(d->arena, uint64_t, count);
    Branch branch = {ARENA_NEW(d->arena, Edge, count), cases, count - 1};
    Scalar chooser = inst->operand_count ? scalar_operand(d, inst, 0) : cell_scalar(d, NO_CELL);
    bool wide = chooser.width > CELL_BITS;
    for (uint32_t i = 0; i < count; i++) {
        branch.edges[i] =
            decode_edge(d, numbers, inst->blocks[inst->op == IR_BR ? count - 1 - i : i]);
        if (i)
            cases[i - 1] = inst->op == IR_BR || wide ? i : inst->operands[i]->words[0];
    }
    if (inst->operand_count && inst->operands[0]->kind == IR_VALUE_UNDEF)
        emit_stop(d, INTERP_UNDEFINED, "a branch depends on undef");
    emit_branch(d, (wide ? case_number(d, inst) : chooser).cells.ids[0], branch);
}

static void decode_return(Decoder *d, const IrInst *inst)
{
    Cells value = NO_CELLS;
    if (inst->operand_count)
        value = apply_attributes(d, cells_of(d, inst->operands[0]), inst->operands[0]->type,
                                 &d->function->result_attrs, "a result marked noundef");
    value = end_promises(d, inst, value);
    add_op(d, run_return, 0, NO_CELL, NO_CELL, NO_CELL)->detail =
        arena_copy(d->arena, &value, sizeof value);
}

static bool is_too_large(const Decoder *d)
{
    return d->cells.count > MAX_ROUTINE_CELLS ||
           d->program->size + d->body.count > MAX_PROGRAM_SIZE;
}

static Cells decode_by_class(Decoder *d, const Numbering *numbers, const IrInst *inst)
{
    if (is_too_large(d))
        return refuse_inst(d, "a function this large");
    for (uint32_t i = 0; i < inst->operand_count; i++)
        check_type(d, inst->operands[i]->type);
    if (!check_type(d, inst->type) || d->refusal)
        return NO_CELLS;
    check_before_instruction(d, inst);
    switch (inst->op) {
    case IR_RET: decode_return(d, inst); return NO_CELLS;
    case IR_BR:
    case IR_SWITCH: decode_branch(d, numbers, inst); return NO_CELLS;
    case IR_UNREACHABLE: emit_stop(d, INTERP_UNDEFINED, "unreachable is reached"); return NO_CELLS;
    case IR_CALL: return decode_call(d, inst);
    case IR_ALLOCA: return decode_memory(d, inst);
    default:
        return ir_op_class(inst->op) == IR_CLASS_MEMORY ? decode_memory(d, inst)
                                                        : decode_operation(d, inst);
    }
}

void note_refusal(Decoder *d, size_t first_op)
{
    if (!d->program->unsupported) {
        d->program->unsupported = d->refusal;
        d->program->unsupported_at = d->inst;
    }
    d->body.count = first_op;
    emit_stop(d, INTERP_UNSUPPORTED, d->refusal);
    d->refusal = NULL;
}

static void decode_instruction(Decoder *d, const Numbering *numbers, const IrInst *inst)
{
    size_t first = d->body.count;
    CellId first_cell = (CellId)d->cells.count;
    d->inst = inst;
    d->alias_depth = 0;
    decode_waiting(d, inst);
    if (d->whole_wave[inst->id])
        enter_whole_wave(d, inst);
    Cells result = decode_by_class(d, numbers, inst);
    if (!d->refusal && result.count == cell_count(inst->type))
        check_after_instruction(d, inst, result, first, first_cell);
    if (d->whole_wave[inst->id])
        leave_whole_wave(d);
    if (result.count != cell_count(inst->type))
        refuse_inst(d, "this form of %s", ir_op_name(inst->op));
    if (d->refusal) {
        note_refusal(d, first);
        result = is_too_large(d) ? NO_CELLS : filled_cells(d, inst->type, POISON);
        d->refusal = NULL;
    }
    if (d->body.count == first)
        add_op(d, run_nothing, 0, NO_CELL, NO_CELL, NO_CELL);
    d->body.items[first].begins = true;
    d->routine->values[inst->id] = result;
    d->program->size += result.count;
}

static void decode_block(Decoder *d, const Numbering *numbers, const IrBlock *block)
{
    uint32_t *starts = d->routine->block_starts;
    d->block = block;
    if (numbers->of_block[block->id])
        starts[numbers->of_block[block->id]] = (uint32_t)d->body.count;
    for (const IrInst *inst = block->first; inst; inst = inst->next)
        if (inst->op != IR_PHI)
            decode_instruction(d, numbers, inst);
    FOR_EACH_LOOP_ENDING_AT(loop, d, block) {
        starts[numbers->of_loop[loop->id]] = (uint32_t)d->body.count;
        Edge back = {.target = numbers->of_block[loop->header->id]};
        emit_branch(d, NO_CELL, (Branch){.edges = arena_copy(d->arena, &back, sizeof back)});
    }
}

static Cells copy_by_value(Decoder *d, const IrValue *argument, const IrType *type, Cells source)
{
    Scalar copy = cell_scalar(d, emit_alloca(d, type, number_of(d, CELL_BITS, 1)));
    CellId size = literal_cell(d, CELL_BITS, EXACT(type->size));
    InterpOp *op = add_op(d, run_move_bytes, CELL_BITS, copy.cells.ids[0], source.ids[0], size);
    op->space = IR_SPACE_PRIVATE;
    op->number = argument->type->space;
    op->flags = OP_KEEPS_PARTS;
    if (argument->type->space == IR_SPACE_PRIVATE)
        return copy.cells;
    return cast_pointer(d, copy, IR_SPACE_PRIVATE, argument->type->space).cells;
}

static void decode_arguments(Decoder *d)
{
    const IrFunction *function = d->function;
    CellList all = {0};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrValue *argument = function->arguments[i];
        const IrAttrs *attrs = &function->argument_attrs[i];
        Cells cells = fresh_cells(d, argument->type);
        append_cells(d, &all, cells);
        cells = apply_attributes(d, cells, argument->type, attrs, "an argument marked noundef");
        if (attrs->flags & IR_ATTR_BYVAL && attrs->type && ir_is_pointer(argument->type))
            cells = copy_by_value(d, argument, attrs->type, cells);
        d->routine->values[i] = cells;
    }
    d->routine->arguments = list_cells(all);
    d->routine->result = fresh_cells(d, function->type->element);
    begin_promises(d);
}

static void decode_body(Decoder *d)
{
    const IrFunction *function = d->function;
    d->loops = ir_loops(&d->scratch, function);
    d->uses = ir_uses(&d->scratch, function);
    mark_whole_wave(d);
    Numbering numbers = number_blocks(d);
    FOR_EACH_BLOCK(block, function)
        for (const IrInst *phi = block->first; phi->op == IR_PHI; phi = phi->next)
            d->routine->values[phi->id] = is_too_large(d) ? refuse_inst(d, "a function this large")
                                                          : fresh_cells(d, phi->type);
    for (uint32_t i = 0; i < d->loops.order.count && !d->refusal; i++)
        decode_block(d, &numbers, d->loops.order.blocks[i]);
}

void decode_routine(InterpProgram *program, Routine *routine)
{
    const IrFunction *function = routine->function;
    Decoder *d = HEAP_NEW(Decoder, 1);
    decoder_begin(d, program, routine, function);
    routine->values = ARENA_NEW(d->arena, Cells, function->value_count + function->argument_count);
    routine->block_count = 1;
    if (function->first) {
        decode_arguments(d);
        if (!d->refusal)
            decode_body(d);
        if (d->refusal)
            note_refusal(d, 0);
    } else {
        emit_stop(d, INTERP_UNSUPPORTED,
                  arena_printf(d->arena, "a call to an external function (@%s)", function->name));
    }
    decoder_finish(d);
    free(d);
}
