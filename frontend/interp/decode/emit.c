/* Makes cells and operations. */
#include "frontend/interp/decode/decoder.h"

Cells refuse_inst(Decoder *d, const char *format, ...)
{
    if (d->refusal)
        return NO_CELLS;
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    d->refusal = arena_string(d->arena, text_string(&text));
    text_free(&text);
    return NO_CELLS;
}

CellId new_cell(Decoder *d, unsigned width)
{
    VEC_PUSH_IN(&d->scratch, &d->cells, (CellInfo){.width = (uint8_t)width});
    return (CellId)d->cells.count - 1;
}

CellId literal_cell(Decoder *d, unsigned width, Value value)
{
    value.bits &= low_bits(width);
    /* The sets of literals are static, so their addresses tell them apart. */
    IntValue *known = value.allowed
                          ? int_map_at(&d->literals[0], (uintptr_t)value.allowed * 128 + width)
                          : int_map_at(&d->literals[width], value.bits);
    if (!known->number) {
        CellId cell = new_cell(d, width);
        d->cells.items[cell].is_literal = true;
        d->cells.items[cell].index = (uint32_t)d->routine->constants.count;
        VEC_PUSH_IN(d->arena, &d->routine->constants, (Constant){cell, value});
        known->number = cell;
    }
    return (CellId)known->number;
}

unsigned cell_width(const Decoder *d, CellId cell)
{
    return d->cells.items[cell].width;
}

InterpOp *add_op(Decoder *d, Handler *run, unsigned width, CellId a, CellId b, CellId c)
{
    InterpOp op = {.run = run, .in = {a, b, c}, .width = (uint8_t)width, .mask = low_bits(width)};
    op.inst = d->inst;
    for (unsigned i = 0; i < 3; i++)
        op.widths[i] = (uint8_t)cell_width(d, op.in[i]);
    if (width) {
        op.out = new_cell(d, width);
        CellInfo *info = &d->cells.items[op.out];
        info->index = (uint32_t)d->ops->count;
        if (d->ops == &d->body && d->block && d->loops.innermost[d->block->id])
            info->block = d->block;
    }
    VEC_PUSH(d->ops, op);
    return &VEC_LAST(d->ops);
}

void emit_stop(Decoder *d, InterpOutcome outcome, const char *message)
{
    InterpOp *op = add_op(d, run_stop, 0, NO_CELL, NO_CELL, NO_CELL);
    op->number = outcome;
    op->detail = message;
}

CellId emit_special(Decoder *d, Special special, unsigned width)
{
    InterpOp *op = add_op(d, run_special, width, NO_CELL, NO_CELL, NO_CELL);
    op->number = special;
    return op->out;
}

static unsigned flush_in_mode(const IrFunction *function, Format format, bool output)
{
    static const IrTypeKind kinds[] = {IR_TYPE_VOID, IR_TYPE_HALF, IR_TYPE_BFLOAT, IR_TYPE_FLOAT,
                                       IR_TYPE_DOUBLE};
    IrDenormalMode mode = ir_denormal_mode(function, kinds[format]);
    switch (output ? mode.output : mode.input) {
    case IR_DENORMAL_IEEE: return 0;
    case IR_DENORMAL_PRESERVE_SIGN: return FLUSH_TO_SIGNED_ZERO | FLUSH_IS_CERTAIN;
    case IR_DENORMAL_POSITIVE_ZERO:
        return FLUSH_TO_SIGNED_ZERO | FLUSH_TO_POSITIVE_ZERO | (output ? 0 : FLUSH_IS_CERTAIN);
    default: return FLUSH_TO_SIGNED_ZERO | FLUSH_TO_POSITIVE_ZERO;
    }
}

static unsigned either_flush(unsigned a, unsigned b)
{
    return a == b ? a : (a | b) & ~(unsigned)FLUSH_IS_CERTAIN;
}

/* A callee runs in the mode that its kernel set, and a bfloat is computed as a float. */
static uint8_t flush_for(const Decoder *d, Format format, bool output)
{
    if (!format)
        return 0;
    unsigned flush = either_flush(flush_in_mode(d->function, format, output),
                                  flush_in_mode(d->program->function, format, output));
    if (format == FORMAT_BFLOAT)
        flush = either_flush(flush, flush_for(d, FORMAT_SINGLE, output));
    return (uint8_t)flush;
}

static bool lacks_ieee_bit(const IrFunction *function)
{
    const char *ieee = ir_attr_value(&function->attrs, "amdgpu-ieee");
    return ieee ? string_equal(ieee, "false")
                : ir_is_shader(function) || function->convention == IR_CC_GFX;
}

/* Whether the compiler may fold the instruction with its user into one that only moves an operand:
 * a comparison and a select into a minimum, or a widening and a narrowing into nothing. */
static bool may_fold_into_move(const Decoder *d)
{
    const IrInst *inst = d->inst;
    if (!inst || (inst->op != IR_FCMP && inst->op != IR_FPEXT))
        return false;
    for (uint32_t i = d->uses.start[inst->id]; i < d->uses.start[inst->id + 1]; i++) {
        const IrInst *user = d->uses.uses[i].user;
        if (user->op == IR_FPTRUNC)
            return true;
        for (unsigned arm = 1; arm <= 2 && inst->op == IR_FCMP && user->op == IR_SELECT; arm++)
            if (user->operands[arm] == inst->operands[0] ||
                user->operands[arm] == inst->operands[1])
                return true;
    }
    return false;
}

void set_float_mode(const Decoder *d, InterpOp *op)
{
    op->flush_in = flush_for(d, op->from_format, false);
    /* The hardware widens 16-bit floats exactly in every mode. */
    bool widens_exactly = op->rule == &RULE_FPCAST && op->widths[0] == 16;
    if (op->flush_in && (widens_exactly || may_fold_into_move(d)))
        op->flush_in &= (uint8_t)~FLUSH_IS_CERTAIN;
    op->flush_out = flush_for(d, op->format, true);
    if (op->format && (lacks_ieee_bit(d->function) || lacks_ieee_bit(d->program->function)))
        op->flags |= OP_NO_QUIETING;
}

void append_cells(Decoder *d, CellList *list, Cells cells)
{
    for (uint32_t i = 0; i < cells.count; i++)
        VEC_PUSH_IN(d->arena, list, cells.ids[i]);
}

Cells list_cells(CellList list)
{
    return (Cells){list.items, (uint32_t)list.count};
}

Cells one_cell(Decoder *d, CellId cell)
{
    return (Cells){arena_copy(d->arena, &cell, sizeof cell), 1};
}

Cells some_cells(Cells cells, uint64_t first, uint64_t count)
{
    return count ? (Cells){cells.ids + first, (uint32_t)count} : NO_CELLS;
}

Scalar shape_of(const IrType *type)
{
    type = ir_scalar(type);
    Format format = type->kind == IR_TYPE_HALF     ? FORMAT_HALF
                    : type->kind == IR_TYPE_BFLOAT ? FORMAT_BFLOAT
                    : type->kind == IR_TYPE_FLOAT  ? FORMAT_SINGLE
                    : type->kind == IR_TYPE_DOUBLE ? FORMAT_DOUBLE
                                                   : FORMAT_NONE;
    return (Scalar){.width = type->bits, .format = format};
}

Scalar cell_scalar(Decoder *d, CellId cell)
{
    return (Scalar){one_cell(d, cell), cell_width(d, cell), FORMAT_NONE};
}

Scalar number_of(Decoder *d, uint32_t width, uint64_t number)
{
    return resize_scalar(
        d, cell_scalar(d, literal_cell(d, MIN_OF(width, CELL_BITS), EXACT(number))), width);
}

static CellId only_cell(Scalar scalar)
{
    return scalar.cells.count ? scalar.cells.ids[0] : NO_CELL;
}

static bool is_safe_shift(const Decoder *d, const InterpOp *op)
{
    const CellInfo *amount = &d->cells.items[op->in[1]];
    if (op->rule != &RULE_SHL && op->rule != &RULE_LSHR && op->rule != &RULE_ASHR)
        return false;
    return !(op->flags & IR_POISON_FLAGS) && amount->is_literal &&
           d->routine->constants.items[amount->index].value.bits < op->width &&
           !d->routine->constants.items[amount->index].value.allowed;
}

static bool divides(const Rule *rule)
{
    return rule == &RULE_UDIV || rule == &RULE_SDIV || rule == &RULE_UREM || rule == &RULE_SREM;
}

static InterpOp *emit_action(Decoder *d, Handler *run, Action action, Scalar shape,
                             const Scalar *in)
{
    bool wide = run == run_wide;
    InterpOp *op =
        wide ? add_op(d, run, 0, NO_CELL, NO_CELL, NO_CELL)
             : add_op(d, run, shape.width, only_cell(in[0]), only_cell(in[1]), only_cell(in[2]));
    const Rule *rule = op->rule = action.rule;
    op->flags = action.flags | (rule == &RULE_SDIV || rule == &RULE_SREM ? OP_SIGNED : 0);
    op->number = action.number;
    op->ulps = action.ulps;
    op->detail = action.detail;
    op->format = (uint8_t)shape.format;
    op->from_format = (uint8_t)(rule->floats ? in[__builtin_ctz(rule->floats)].format : 0);
    op->may_poison = rule->is_poison && (!rule->poison_flags || op->flags & rule->poison_flags) &&
                     !is_safe_shift(d, op);
    set_float_mode(d, op);
    d->program->fast_math |= op->flags & (IR_FAST | OP_LIBRARY);
    return op;
}

static Scalar apply_wide(Decoder *d, Action action, Scalar shape, const Scalar *in)
{
    const Rule *rule = action.rule;
    bool by_limb = rule == &RULE_AND || rule == &RULE_XOR || (rule == &RULE_OR && !action.flags);
    CellList limbs = {0};
    for (uint32_t bit = 0, i = 0; bit < shape.width; bit += CELL_BITS, i++) {
        CellId limb = by_limb
                          ? only_cell(apply_binary(d, action, cell_scalar(d, in[0].cells.ids[i]),
                                                   cell_scalar(d, in[1].cells.ids[i])))
                          : new_cell(d, MIN_OF(shape.width - bit, CELL_BITS));
        VEC_PUSH_IN(d->arena, &limbs, limb);
    }
    shape.cells = list_cells(limbs);
    if (by_limb)
        return shape;
    if (!wide_has_rule(rule)) {
        refuse_inst(d, "this operation on more than 64 bits");
        return shape;
    }
    Operands operands = {shape.cells,
                         {in[0].cells, in[1].cells, in[2].cells},
                         shape.width,
                         {in[0].width, in[1].width, in[2].width}};
    emit_action(d, run_wide, action, shape, in)->detail =
        arena_copy(d->arena, &operands, sizeof operands);
    return shape;
}

Scalar apply_rule(Decoder *d, Action action, Scalar shape, Scalar a, Scalar b, Scalar c)
{
    const Scalar in[] = {a, b, c};
    if (action.rule == &RULE_TRUNC || action.rule == &RULE_ZEXT)
        if (!action.flags && MAX_OF(a.width, shape.width) > CELL_BITS)
            return resize_scalar(d, a, shape.width);
    if (MAX_OF(MAX_OF(a.width, b.width), shape.width) > CELL_BITS)
        return apply_wide(d, action, shape, in);
    InterpOp *op = emit_action(d, divides(action.rule) ? run_divide : run_rule, action, shape, in);
    shape.cells = one_cell(d, op->out);
    return shape;
}

Scalar apply_unary(Decoder *d, Action action, Scalar shape, Scalar a)
{
    return apply_rule(d, action, shape, a, NO_SCALAR, NO_SCALAR);
}

Scalar apply_binary(Decoder *d, Action action, Scalar a, Scalar b)
{
    return apply_rule(d, action, a, a, b, NO_SCALAR);
}

Scalar compare_scalars(Decoder *d, IrPredicate predicate, uint32_t flags, Scalar a, Scalar b)
{
    Action action = {.rule = &RULE_FCMP, .flags = flags, .number = predicate};
    switch (predicate) {
    case IR_EQ: action.rule = &RULE_EQ; break;
    case IR_NE: action.rule = &RULE_NE; break;
    case IR_ULT: action.rule = &RULE_ULT; break;
    case IR_ULE: action.rule = &RULE_ULE; break;
    case IR_SLT: action.rule = &RULE_SLT; break;
    case IR_SLE: action.rule = &RULE_SLE; break;
    default:
        if (predicate > IR_FCMP_TRUE)
            return compare_scalars(d, ir_swapped_predicate(predicate), flags, b, a);
    }
    return apply_rule(d, action, INTEGER(1), a, b, NO_SCALAR);
}

Cells choose_cells(Decoder *d, CellId condition, Cells yes, Cells no)
{
    CellList chosen = {0};
    for (uint32_t i = 0; i < yes.count; i++) {
        InterpOp *op =
            add_op(d, run_select, cell_width(d, yes.ids[i]), condition, yes.ids[i], no.ids[i]);
        VEC_PUSH_IN(d->arena, &chosen, op->out);
    }
    return list_cells(chosen);
}

static CellId next_part(Decoder *d, BitReader *reader, unsigned most)
{
    if (reader->index == reader->cells.count)
        return literal_cell(d, most, reader->fill);
    CellId cell = reader->cells.ids[reader->index];
    unsigned width = cell_width(d, cell), count = MIN_OF(most, width - reader->used);
    if (count < width) {
        InterpOp *op = add_op(d, run_slice, count, cell, NO_CELL, NO_CELL);
        op->number = reader->used;
        op->flags = reader->flags;
        cell = op->out;
    }
    reader->used = (reader->used + count) % width;
    reader->index += reader->used == 0;
    return cell;
}

CellId read_bits(Decoder *d, BitReader *reader, unsigned count)
{
    CellId cell = next_part(d, reader, count);
    for (unsigned done; (done = cell_width(d, cell)) < count;) {
        CellId high = next_part(d, reader, count - done);
        InterpOp *op = add_op(d, run_join, done + cell_width(d, high), cell, high, NO_CELL);
        op->flags = reader->flags;
        cell = op->out;
    }
    return cell;
}

void share_poison(Decoder *d, Scalar *wide)
{
    const CellId *limbs = wide->cells.ids;
    if (wide->cells.count < 2)
        return;
    CellId any = limbs[0];
    for (uint32_t i = 1; i < wide->cells.count; i++)
        any = add_op(d, run_poison_with, CELL_BITS, any, limbs[i], NO_CELL)->out;
    CellList shared = {0};
    VEC_PUSH_IN(d->arena, &shared, any);
    for (uint32_t i = 1; i < wide->cells.count; i++) {
        InterpOp *op = add_op(d, run_poison_with, cell_width(d, limbs[i]), limbs[i], any, NO_CELL);
        VEC_PUSH_IN(d->arena, &shared, op->out);
    }
    wide->cells = list_cells(shared);
}

Scalar read_scalar(Decoder *d, BitReader *reader, Scalar shape)
{
    CellList limbs = {0};
    for (uint32_t bit = 0; bit < shape.width; bit += CELL_BITS) {
        CellId limb = read_bits(d, reader, MIN_OF(shape.width - bit, CELL_BITS));
        VEC_PUSH_IN(d->arena, &limbs, limb);
    }
    shape.cells = list_cells(limbs);
    share_poison(d, &shape);
    return shape;
}

Cells read_type(Decoder *d, BitReader *reader, const IrType *type)
{
    CellList cells = {0};
    for (uint32_t i = 0; i < ir_length(type); i++)
        append_cells(d, &cells, read_scalar(d, reader, shape_of(type)).cells);
    return list_cells(cells);
}

Cells read_elements(Decoder *d, BitReader *reader, unsigned count, unsigned width)
{
    CellList cells = {0};
    for (unsigned i = 0; i < count; i++) {
        CellId element = read_bits(d, reader, width);
        VEC_PUSH_IN(d->arena, &cells, element);
    }
    return list_cells(cells);
}

Scalar as_integer(Decoder *d, Cells cells, uint32_t width)
{
    return read_scalar(d, &(BitReader){.cells = cells}, INTEGER(width));
}

Scalar resize_scalar(Decoder *d, Scalar value, uint32_t width)
{
    if (value.width == width)
        return value;
    if (MAX_OF(value.width, width) > CELL_BITS)
        return as_integer(d, value.cells, width);
    return apply_unary(d, width < value.width ? PLAIN(TRUNC) : PLAIN(ZEXT), INTEGER(width), value);
}
