/* The promises that attributes, metadata and operand bundles make about one value. */
#include "frontend/interp/decode/promises.h"

static Cells constrain(Decoder *d, Cells cells, const IrType *scalar, Action action)
{
    CellList result = {0};
    for (uint32_t i = 0; i < cells.count; i++) {
        Scalar element = element_of(some_cells(cells, i, 1), scalar, 0);
        CellId kept = apply_unary(d, action, element, element).cells.ids[0];
        if (ir_is_pointer(scalar))
            emit_derive(d, kept, cells.ids[i], NO_CELL);
        VEC_PUSH_IN(d->arena, &result, kept);
    }
    return list_cells(result);
}

static Cells within(Decoder *d, Cells cells, const IrType *type, const uint64_t *bounds,
                    size_t pairs)
{
    if (!type->bits || ir_scalar(type)->bits > CELL_BITS)
        return cells;
    return constrain(d, cells, ir_scalar(type),
                     (Action){.rule = &RULE_IN_RANGE,
                              .number = pairs,
                              .detail = arena_copy(d->arena, bounds, 2 * pairs * sizeof *bounds)});
}

static Cells within_wide(Decoder *d, Cells cells, const IrType *type, const IrValue *const *bounds,
                         size_t count)
{
    CellList result = {0};
    for (uint32_t i = 0; i < ir_length(type); i++) {
        Scalar value = element_of(cells, type, i), inside = number_of(d, 1, 0);
        for (size_t j = 0; j + 1 < count; j += 2) {
            Scalar from = element_of(cells_of(d, bounds[j]), ir_scalar(type), 0);
            Scalar to = element_of(cells_of(d, bounds[j + 1]), ir_scalar(type), 0);
            Scalar past = apply_binary(d, PLAIN(SUB), value, from);
            Scalar span = apply_binary(d, PLAIN(SUB), to, from);
            inside = apply_binary(d, PLAIN(OR), inside, compare_scalars(d, IR_ULT, 0, past, span));
        }
        append_cells(d, &result,
                     choose_cells(d, inside.cells.ids[0], value.cells,
                                  filled_cells(d, ir_scalar(type), POISON)));
    }
    return list_cells(result);
}

static Cells within_ranges(Decoder *d, Cells cells, const IrType *type,
                           const IrValue *const *bounds, size_t count)
{
    uint64_t *numbers = ARENA_NEW(&d->scratch, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        if (!bounds[i] || bounds[i]->kind != IR_VALUE_INT || bounds[i]->type != ir_scalar(type))
            return cells;
        numbers[i] = bounds[i]->words[0];
    }
    return ir_scalar(type)->bits > CELL_BITS ? within_wide(d, cells, type, bounds, count)
                                             : within(d, cells, type, numbers, count / 2);
}

static Cells not_null(Decoder *d, Cells cells, const IrType *type)
{
    return within(d, cells, type, (uint64_t[]){1, 0}, 1);
}

Cells constrain_floats(Decoder *d, Cells cells, const IrType *type, Action action)
{
    for (; ir_is_aggregate(type) && type->count; type = ir_member_type(type, 0))
        for (size_t i = 1; type->kind == IR_TYPE_STRUCT && i < type->count; i++)
            if (type->fields[i] != type->fields[0])
                return cells;
    type = ir_scalar(type);
    return ir_is_float(type) ? constrain(d, cells, type, action) : cells;
}

static bool is_plain_pointer(const IrType *type)
{
    return ir_is_pointer(type) && type->bits <= CELL_BITS;
}

static Cells aligned(Decoder *d, Cells cells, const IrType *type, uint64_t align)
{
    if (align <= 1 || !is_plain_pointer(ir_scalar(type)))
        return cells;
    CellList result = {0};
    for (uint32_t i = 0; i < cells.count; i++) {
        InterpOp *op =
            add_op(d, run_align, cell_width(d, cells.ids[i]), cells.ids[i], NO_CELL, NO_CELL);
        op->number = align;
        VEC_PUSH_IN(d->arena, &result, op->out);
    }
    return list_cells(result);
}

static void require_defined(Decoder *d, Cells cells, const char *what)
{
    for (uint32_t i = 0; i < cells.count; i++)
        add_op(d, run_require, 0, cells.ids[i], NO_CELL, NO_CELL)->detail = what;
}

/* An operation whose first operand is the pointer. */
static InterpOp *assume_of_pointer(Decoder *d, Handler *run, Cells pointer, const IrType *type,
                                   CellId second, const char *promise)
{
    Location location = location_of(d, element_of(pointer, type, 0), type->space, 1);
    InterpOp *op = add_op(d, run, 0, location.pointer, second, NO_CELL);
    op->space = (uint8_t)MIN_OF(location.space, UINT8_MAX);
    op->detail = promise;
    return op;
}

static bool points_into_memory(const IrType *type)
{
    return is_plain_pointer(type) && type->space != IR_SPACE_REGION;
}

static void assume_readable(Decoder *d, Cells pointer, const IrType *type, CellId size,
                            unsigned flags, const char *promise)
{
    require_defined(d, pointer, "a dereferenceable pointer");
    if (points_into_memory(type) && pointer.count)
        assume_of_pointer(d, run_assume_readable, pointer, type, size, promise)->number = flags;
}

static void assume_bytes(Decoder *d, Cells pointer, const IrType *type, uint64_t size,
                         unsigned flags, const char *promise)
{
    if (size)
        assume_readable(d, pointer, type, literal_cell(d, CELL_BITS, EXACT(size)), flags, promise);
}

Cells apply_attributes(Decoder *d, Cells cells, const IrType *type, const IrAttrs *attrs,
                       const char *what)
{
    if (!attrs->count || cells.count != cell_count(type))
        return cells;
    bool refers = attrs->flags & (IR_ATTR_BYREF | IR_ATTR_SRET) && attrs->type;
    cells = within_ranges(d, cells, type, (const IrValue *const *)attrs->range, 2);
    if (attrs->flags & IR_ATTR_NONNULL)
        cells = not_null(d, cells, type);
    if (attrs->nofpclass)
        cells = constrain_floats(d, cells, type,
                                 (Action){.rule = &RULE_NOT_CLASS, .number = attrs->nofpclass});
    bool aligns_by_type = refers && attrs->flags & IR_ATTR_SRET && !attrs->align;
    cells = aligned(d, cells, type, aligns_by_type ? attrs->type->align : attrs->align);
    if (attrs->flags & IR_ATTR_NOUNDEF)
        require_defined(d, cells, what);
    unsigned flags = ir_find_attr(attrs, "writable") ? READABLE_AND_WRITABLE : 0;
    int64_t unless_null = 0;
    ir_attr_numbers(attrs, "dereferenceable_or_null", &unless_null, 1);
    assume_bytes(d, cells, type, attrs->dereferenceable, flags, "dereferenceable");
    assume_bytes(d, cells, type, (uint64_t)unless_null, flags | READABLE_OR_NULL,
                 "dereferenceable_or_null");
    assume_bytes(d, cells, type, refers ? attrs->type->store_size : 0, flags,
                 attrs->flags & IR_ATTR_SRET ? "sret" : "byref");
    return cells;
}

static uint64_t attached_number(const IrInst *inst, const char *name)
{
    const IrValue *value = ir_metadata_value(ir_attachment(inst->attachments, name), 0);
    return value && value->kind == IR_VALUE_INT ? value->words[0] : 0;
}

Cells apply_metadata(Decoder *d, Cells cells, const IrInst *inst)
{
    const IrType *type = inst->type;
    if (!inst->attachments || cells.count != cell_count(type))
        return cells;
    const IrMetadata *range = ir_attachment(inst->attachments, "range");
    if (range && range->count >= 2) {
        const IrValue **bounds = ARENA_NEW(&d->scratch, const IrValue *, range->count);
        for (size_t i = 0; i < range->count; i++)
            bounds[i] = ir_metadata_value(range, i);
        cells = within_ranges(d, cells, type, bounds, range->count);
    }
    if (ir_attachment(inst->attachments, "nonnull"))
        cells = not_null(d, cells, type);
    cells = aligned(d, cells, type, attached_number(inst, "align"));
    if (ir_attachment(inst->attachments, "noundef"))
        require_defined(d, cells, "a value marked !noundef");
    assume_bytes(d, cells, type, attached_number(inst, "dereferenceable"), 0, "!dereferenceable");
    assume_bytes(d, cells, type, attached_number(inst, "dereferenceable_or_null"), READABLE_OR_NULL,
                 "!dereferenceable_or_null");
    return cells;
}

void assume_equal(Decoder *d, Cells a, Cells b, const char *promise)
{
    for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
        if (cell_width(d, a.ids[i]) == cell_width(d, b.ids[i]))
            add_op(d, run_assume_equal, 0, a.ids[i], b.ids[i], NO_CELL)->detail = promise;
}

void assume_uniform(Decoder *d, Cells cells)
{
    for (uint32_t i = 0; i < cells.count; i++)
        add_op(d, run_assume_uniform, 0, cells.ids[i], NO_CELL, NO_CELL)->detail =
            "!amdgpu.uniform";
}

static bool only_renames(const IrValue *pointer)
{
    for (uint32_t i = 1; pointer->op == IR_GETELEMENTPTR && i < pointer->operand_count; i++)
        if (!ir_is_zero(pointer->operands[i]))
            return false;
    return pointer->op == IR_GETELEMENTPTR || pointer->op == IR_BITCAST;
}

/* The group is that of one SSA value, so one that a loop defines starts a new group each time. */
void assume_group_invariant(Decoder *d, const IrInst *access, Cells value)
{
    const IrValue *root = ir_address_of(access);
    while (only_renames(root))
        root = root->operands[0];
    if (root->kind == IR_VALUE_INST && d->loops.innermost[root->parent->id]) {
        d->program->not_understood = "the metadata !invariant.group on a pointer that a loop makes";
        return;
    }
    const IrType *type = access->op == IR_LOAD ? access->type : access->operands[0]->type;
    Cells pointer = cells_of(d, ir_address_of(access));
    for (uint32_t i = 0; pointer.count && i < value.count; i++) {
        const uint64_t name[] = {ir_is_constant(root), root->id, type->id, i};
        InterpOp *op =
            add_op(d, run_assume_group_invariant, 0, pointer.ids[0], value.ids[i], NO_CELL);
        op->number = hash_bytes(name, sizeof name);
        op->detail = "!invariant.group";
    }
}

static CellId number_operand(Decoder *d, const IrValue *value)
{
    Cells cells = cells_of(d, value);
    return cells.count ? cells.ids[0] : NO_CELL;
}

static void assume_bundle(Decoder *d, const IrBundle *bundle, IrValue *const *operands)
{
    const IrType *type = operands[0]->type;
    Cells value = cells_of(d, operands[0]);
    CellId second = bundle->count > 1 ? number_operand(d, operands[1]) : NO_CELL;
    bool or_null = string_equal(bundle->tag, "dereferenceable_or_null");
    if (!value.count)
        return;
    if (string_equal(bundle->tag, "noundef")) {
        require_defined(d, value, "a value that is assumed noundef");
    } else if (string_equal(bundle->tag, "nonnull")) {
        require_defined(d, not_null(d, value, type), "a pointer that is assumed nonnull");
    } else if (string_equal(bundle->tag, "align") && second != NO_CELL) {
        CellId offset = bundle->count > 2 ? number_operand(d, operands[2]) : NO_CELL;
        require_defined(d, value, "a pointer that is assumed aligned");
        add_op(d, run_assume_aligned, 0, value.ids[0], second, offset)->detail =
            "the assumption \"align\"";
    } else if (or_null || string_equal(bundle->tag, "dereferenceable")) {
        assume_readable(d, value, type, second, READABLE_OR_NULL * or_null, bundle->tag);
    } else if (string_equal(bundle->tag, "separate_storage") && points_into_memory(type) &&
               second != NO_CELL) {
        assume_of_pointer(d, run_assume_separate, value, type, second,
                          "the assumption \"separate_storage\"")
            ->number = operands[1]->type->space;
    }
}

void assume_from_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic)
{
    uint32_t count = ir_argument_count(call), at = count;
    for (uint32_t i = 0; intrinsic == IN_ASSUME && i < call->call->bundle_count; i++) {
        if (call->call->bundles[i].count)
            assume_bundle(d, &call->call->bundles[i], &call->operands[at]);
        at += call->call->bundles[i].count;
    }
    if (intrinsic == IN_NOALIAS_SCOPE_DECL && count &&
        call->operands[0]->kind == IR_VALUE_METADATA) {
        const IrMetadata *scopes = call->operands[0]->metadata;
        for (size_t i = 0; i < scopes->count; i++)
            add_op(d, run_declare_scope, 0, NO_CELL, NO_CELL, NO_CELL)->detail = scopes->items[i];
    }
    if ((intrinsic == IN_INVARIANT_START || intrinsic == IN_INVARIANT_END) && count >= 2) {
        const IrValue *pointer = call->operands[count - 1];
        Cells cells = cells_of(d, pointer);
        if (points_into_memory(pointer->type) && cells.count)
            assume_of_pointer(d, run_set_invariant, cells, pointer->type,
                              number_operand(d, call->operands[count - 2]), NULL)
                ->number = intrinsic == IN_INVARIANT_START;
    }
}
