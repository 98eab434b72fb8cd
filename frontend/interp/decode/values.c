/* The cells of types, constants and operands. */
#include "frontend/interp/decode/decoder.h"

/* Saturates just above the limit. */
uint64_t cell_count(const IrType *type)
{
    uint64_t count = 0;
    if (type->kind == IR_TYPE_STRUCT) {
        for (uint64_t i = 0; i < type->count && count <= MAX_VALUE_CELLS; i++)
            count += type->fields[i]->size ? cell_count(type->fields[i]) : 0;
    } else if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR) {
        count = MIN_OF(type->count, MAX_VALUE_CELLS + 1) * cell_count(type->element);
    } else {
        count = divide_up(type->bits, CELL_BITS);
    }
    return MIN_OF(count, MAX_VALUE_CELLS + 1);
}

bool check_type(Decoder *d, const IrType *type)
{
    if (!type->has_foreign && cell_count(type) <= MAX_VALUE_CELLS)
        return true;
    Text name = {0};
    ir_print_type(&name, type);
    refuse_inst(d, type->has_foreign ? "type %.80s" : "a value as large as %.80s",
                text_string(&name));
    text_free(&name);
    return false;
}

static void add_cells(Decoder *d, CellList *list, const IrType *type, const Value *value)
{
    if (ir_is_aggregate(type) || ir_is_vector(type)) {
        for (uint64_t i = 0; i < type->count && type->size; i++)
            add_cells(d, list, ir_member_type(type, i), value);
        return;
    }
    for (uint32_t bit = 0; bit < type->bits; bit += CELL_BITS) {
        unsigned width = MIN_OF(type->bits - bit, CELL_BITS);
        CellId cell = value ? literal_cell(d, width, *value) : new_cell(d, width);
        VEC_PUSH_IN(d->arena, list, cell);
    }
}

static Cells make_cells(Decoder *d, const IrType *type, const Value *value)
{
    CellList list = {0};
    if (check_type(d, type))
        add_cells(d, &list, type, value);
    return list_cells(list);
}

Cells filled_cells(Decoder *d, const IrType *type, Value value)
{
    return make_cells(d, type, &value);
}

Cells fresh_cells(Decoder *d, const IrType *type)
{
    return make_cells(d, type, NULL);
}

Routine *require_routine(InterpProgram *program, const IrFunction *function)
{
    Routine **routine = &program->routine_of[function->global->id];
    if (!*routine) {
        *routine = ARENA_NEW(&program->arena, Routine, 1);
        (*routine)->id = (uint32_t)program->routines.count;
        (*routine)->function = function;
        VEC_PUSH_IN(&program->arena, &program->routines, *routine);
    }
    return *routine;
}

/* Every unsized array in LDS is the one dynamic block. */
static uint32_t choose_slot(InterpProgram *program, const IrGlobal *global)
{
    FOR_EACH(other, &program->variables)
        if (!global->type->size && other->slot && !other->global->type->size)
            return other->slot;
    return ++program->lds_slots;
}

static void require_global(Decoder *d, const IrGlobal *global, bool by_code)
{
    InterpProgram *program = d->program;
    bool local = global->space == IR_SPACE_LOCAL;
    if (global->broken) {
        refuse_inst(d, "%s", global->broken);
    } else if (global->kind == IR_GLOBAL_FUNCTION) {
        require_routine(program, global->function);
    } else if (!local && ir_pointer_bits(global->space) != CELL_BITS) {
        if (by_code)
            refuse_inst(d, "a variable in address space %u", global->space);
    } else if (local && (global->type->size > SLOT_ROOM || program->lds_slots > SLOT_COUNT / 2)) {
        refuse_inst(d, "more LDS than a workgroup has");
    } else if (!program->variable_of[global->id]) {
        Variable variable = {global, local ? choose_slot(program, global) : 0};
        VEC_PUSH_IN(&program->arena, &program->variables, variable);
        program->variable_of[global->id] = (uint32_t)program->variables.count;
    }
}

static void require_mentioned(Decoder *d, const IrValue *constant, unsigned depth)
{
    if (constant->kind == IR_VALUE_GLOBAL && constant->global->kind != IR_GLOBAL_ALIAS)
        require_global(d, constant->global, false);
    else if (constant->kind == IR_VALUE_GLOBAL && depth < IR_LIMIT_NESTING &&
             constant->global->initializer)
        require_mentioned(d, constant->global->initializer, depth + 1);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        require_mentioned(d, constant->operands[i], depth + 1);
}

static Cells address_cells(Decoder *d, const IrValue *value)
{
    const IrGlobal *global = value->global;
    InterpProgram *program = d->program;
    if (global->kind == IR_GLOBAL_ALIAS && !global->broken) {
        if (++d->alias_depth > IR_LIMIT_NESTING)
            return refuse_inst(d, "aliases that name one another");
        Cells cells = cells_of(d, global->initializer);
        d->alias_depth--;
        return cells;
    }
    size_t next = program->variables.count;
    require_global(d, global, true);
    for (; next < program->variables.count; next++)
        if (program->variables.items[next].global->initializer)
            require_mentioned(d, program->variables.items[next].global->initializer, 0);
    if (d->refusal)
        return NO_CELLS;
    InterpOp *op = add_op(d, run_address, value->type->bits, NO_CELL, NO_CELL, NO_CELL);
    op->detail = global;
    return one_cell(d, op->out);
}

static Cells decode_constant(Decoder *d, const IrValue *value)
{
    CellList list = {0};
    switch (value->kind) {
    case IR_VALUE_INT:
    case IR_VALUE_FLOAT:
        for (uint32_t bit = 0; bit < value->type->bits; bit += CELL_BITS) {
            CellId limb = literal_cell(d, MIN_OF(value->type->bits - bit, CELL_BITS),
                                       EXACT(value->words[bit / CELL_BITS]));
            VEC_PUSH_IN(d->arena, &list, limb);
        }
        return list_cells(list);
    case IR_VALUE_AGGREGATE:
        for (uint32_t i = 0; i < value->operand_count; i++)
            append_cells(d, &list, cells_of(d, value->operands[i]));
        return list_cells(list);
    case IR_VALUE_ZERO: return filled_cells(d, value->type, EXACT(0));
    case IR_VALUE_UNDEF: return filled_cells(d, value->type, UNDEF);
    case IR_VALUE_POISON: return filled_cells(d, value->type, POISON);
    case IR_VALUE_GLOBAL: return address_cells(d, value);
    case IR_VALUE_EXPR: return decode_operation(d, value);
    default: return NO_CELLS;
    }
}

/* Constants that need computing are computed on entry to the function. */
static Cells constant_cells(Decoder *d, const IrValue *value)
{
    if (value->kind == IR_VALUE_METADATA || value->kind == IR_VALUE_ASM)
        return NO_CELLS;
    const IntValue *known = int_map_find(&d->constants, value->id);
    if (known)
        return *(const Cells *)known->pointer;
    if (!check_type(d, value->type))
        return NO_CELLS;
    OpList *ops = d->ops;
    d->ops = &d->prologue;
    Cells cells = decode_constant(d, value);
    d->ops = ops;
    if (!d->refusal) {
        int_map_at(&d->constants, value->id)->pointer =
            arena_copy(&d->scratch, &cells, sizeof cells);
        return cells;
    }
    return filled_cells(d, value->type, POISON);
}

/* A lane that has left a loop keeps the values that it had, while others go round again. */
static void note_use(Decoder *d, CellId cell)
{
    const CellInfo *info = &d->cells.items[cell];
    if (!info->block || info->block == d->block)
        return;
    const IrLoop *loop = d->loops.innermost[info->block->id];
    if (d->loops.irreducible || !ir_loop_contains(&d->loops, loop, d->block))
        d->body.items[info->index].blends = true;
}

Cells cells_of(Decoder *d, const IrValue *value)
{
    if (ir_is_constant(value))
        return constant_cells(d, value);
    Cells cells = d->routine->values[value->id];
    for (uint32_t i = 0; i < cells.count; i++)
        note_use(d, cells.ids[i]);
    return cells;
}

Scalar element_of(Cells cells, const IrType *type, uint32_t index)
{
    Scalar element = shape_of(type);
    uint64_t limbs = divide_up(element.width, CELL_BITS);
    element.cells = some_cells(cells, ir_is_vector(type) ? index * limbs : 0, limbs);
    return element;
}

Scalar operand_element(Decoder *d, const IrValue *user, uint32_t which, uint32_t index)
{
    const IrValue *value = user->operands[which];
    Cells all = ir_is_constant(value) ? constant_cells(d, value) : d->routine->values[value->id];
    Scalar element = element_of(all, value->type, index);
    for (uint32_t i = 0; i < element.cells.count; i++)
        note_use(d, element.cells.ids[i]);
    return element;
}

Scalar scalar_operand(Decoder *d, const IrValue *user, uint32_t which)
{
    return operand_element(d, user, which, 0);
}

uint64_t immediate_operand(Decoder *d, const IrValue *user, uint32_t which)
{
    uint64_t bits = 0;
    if (which >= user->operand_count || !ir_constant_bits(user->operands[which], &bits))
        refuse_inst(d, "an operand that must be constant and is not");
    return bits;
}
