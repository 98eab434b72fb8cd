/* The intrinsics that access memory: blocks, masked vectors, atomics and buffers. */
#include "frontend/interp/decode/decoder.h"

enum { DWORD = 4, BUFFER_BASE_BITS = 48 };

static Location pointer_operand(Decoder *d, const IrInst *call, uint32_t which, uint32_t element,
                                uint64_t align)
{
    const IrType *type = ir_scalar(call->operands[which]->type);
    if (!ir_is_pointer(type)) {
        refuse_inst(d, "this form of llvm.%s", ir_intrinsic_name(ir_intrinsic_of(call)));
        return (Location){.align = 1};
    }
    return location_of(d, operand_element(d, call, which, element), type->space, align);
}

static uint64_t stated_align(const IrInst *call, uint32_t which)
{
    return call->call->arguments ? call->call->arguments[which].align : 1;
}

static Location block_operand(Decoder *d, const IrInst *call, uint32_t which)
{
    return pointer_operand(d, call, which, 0, stated_align(call, which));
}

static void require_apart(Decoder *d, CellId to, CellId from, uint64_t size)
{
    if (cell_width(d, to) != CELL_BITS || cell_width(d, from) != CELL_BITS)
        return;
    Scalar ahead = apply_binary(d, PLAIN(SUB), cell_scalar(d, to), cell_scalar(d, from));
    Scalar behind = apply_binary(d, PLAIN(SUB), cell_scalar(d, from), cell_scalar(d, to));
    /* A block may be copied onto itself: a distance of 0 wraps. */
    Scalar gap = apply_binary(d, PLAIN(SUB), apply_binary(d, PLAIN(UMIN), ahead, behind),
                              number_of(d, CELL_BITS, 1));
    Scalar apart = compare_scalars(d, IR_UGE, 0, gap, number_of(d, CELL_BITS, size - 1));
    add_op(d, run_assume, 0, apart.cells.ids[0], NO_CELL, NO_CELL)->detail =
        "the blocks of a memcpy overlap";
}

/* Through a fat pointer, each piece needs its own range check. */
static void move_unrolled(Decoder *d, const IrInst *call, const Location *to, const Location *from)
{
    uint64_t size;
    if (!ir_constant_bits(call->operands[2], &size) || size > MAX_VALUE_CELLS) {
        refuse_inst(d, "a block of this size in a buffer");
        return;
    }
    CellList pieces = {0};
    CellId source = NO_CELL;
    for (uint64_t done = 0; done < size; done += DWORD) {
        unsigned width = 8 * (unsigned)MIN_OF(size - done, DWORD);
        CellId piece;
        if (from) {
            InterpOp *op = emit_access(d, run_load, from, done, width, NO_CELL);
            op->flags |= OP_KEEPS_PARTS;
            piece = op->out;
            source = done ? source : op->in[0];
        } else {
            piece = apply_binary(d, PLAIN(MUL), resize_scalar(d, scalar_operand(d, call, 1), width),
                                 number_of(d, width, UINT64_MAX / UINT8_MAX))
                        .cells.ids[0];
        }
        VEC_PUSH_IN(&d->scratch, &pieces, piece);
    }
    for (size_t i = 0; i < pieces.count; i++) {
        CellId piece = pieces.items[i];
        InterpOp *store = emit_access(d, run_store, to, i * DWORD, cell_width(d, piece), piece);
        if (!i && from && ir_intrinsic_of(call) != IN_MEMMOVE)
            require_apart(d, store->in[0], source, size);
    }
}

static void decode_block(Decoder *d, const IrInst *call, bool sets)
{
    Location to = block_operand(d, call, 0), from = sets ? to : block_operand(d, call, 1);
    if (to.resource.count || from.resource.count) {
        move_unrolled(d, call, &to, sets ? NULL : &from);
        return;
    }
    /* No buffer of a trial is this large, and finding that out by growing one takes minutes. */
    uint64_t bytes;
    if (d->program->against_ir && ir_constant_bits(call->operands[2], &bytes) && bytes >> 30)
        refuse_inst(d, "a block of 1 GiB or more");
    CellId size = resize_scalar(d, scalar_operand(d, call, 2), CELL_BITS).cells.ids[0];
    CellId source = sets ? scalar_operand(d, call, 1).cells.ids[0] : from.pointer;
    InterpOp *op =
        add_op(d, sets ? run_set_bytes : run_move_bytes, CELL_BITS, to.pointer, source, size);
    op->space = (uint8_t)MIN_OF(to.space, UINT8_MAX);
    op->number = from.space;
    op->align_log2 = (uint8_t)__builtin_ctzll(MIN_OF(to.align, from.align));
    op->flags = OP_KEEPS_PARTS | (immediate_operand(d, call, 3) ? OP_SYNCHRONOUS : 0);
}

/* Before LLVM 22 an alignment came between the pointer and the mask. */
static Cells decode_masked(Decoder *d, const IrInst *call, bool stores)
{
    uint32_t count = ir_argument_count(call), mask = count - 2 + stores;
    const IrType *type = stores ? call->operands[0]->type : call->type;
    if (count < 3 || !ir_is_vector(type) || type->element->bits % 8 ||
        call->operands[mask]->type->bits != type->count ||
        (!stores && call->operands[count - 1]->type != type))
        return refuse_inst(d, "this form of llvm.%s", ir_intrinsic_name(ir_intrinsic_of(call)));
    bool scattered = ir_is_vector(call->operands[stores]->type);
    uint64_t align = count > 3 ? immediate_operand(d, call, mask - 1) : 1;
    CellList result = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        Location location = pointer_operand(d, call, stores, i, align);
        uint64_t offset = scattered ? 0 : i * type->element->bits / 8;
        location.wanted = operand_element(d, call, mask, i).cells.ids[0];
        if (location.resource.count)
            return refuse_inst(d, "a masked access to a buffer");
        if (stores)
            emit_store(d, &location, type->element, offset, operand_element(d, call, 0, i).cells);
        else
            append_cells(d, &result,
                         choose_cells(d, location.wanted,
                                      emit_load(d, &location, type->element, offset),
                                      operand_element(d, call, count - 1, i).cells));
    }
    return list_cells(result);
}

static void decode_lifetime(Decoder *d, const IrInst *call)
{
    uint32_t last = ir_argument_count(call) - 1;
    if (last >= 2 || !ir_is_pointer(call->operands[last]->type))
        return;
    InterpOp *op = add_op(d, run_set_lifetime, 0, scalar_operand(d, call, last).cells.ids[0],
                          NO_CELL, NO_CELL);
    op->space = (uint8_t)call->operands[last]->type->space;
    op->number = ir_intrinsic_of(call) == IN_LIFETIME_START;
}

static Cells decode_old_atomic(Decoder *d, const IrInst *call, const Rule *rule)
{
    Location location = pointer_operand(d, call, 0, 0, call->type->align);
    return emit_atomic(d, &location, rule, call->type, cells_of(d, call->operands[1]), NO_CELLS);
}

static Scalar first_lane_of(Decoder *d, Scalar value)
{
    value.cells = each_cell(d, run_read_first_lane, value.cells, NO_CELL);
    return value;
}

/* One lane adds the number of active lanes, and all get the old count. */
static Cells decode_append(Decoder *d, const IrInst *call, const Rule *rule)
{
    Scalar lanes = emit_ballot(d, number_of(d, 1, 1), CELL_BITS);
    Scalar count = resize_scalar(d, apply_unary(d, PLAIN(CTPOP), lanes, lanes), 32);
    Scalar lane = cell_scalar(d, emit_special(d, SPECIAL_LANE, 32));
    Location location = pointer_operand(d, call, 0, 0, DWORD);
    location.wanted = compare_scalars(d, IR_EQ, 0, lane, first_lane_of(d, lane)).cells.ids[0];
    Cells old = emit_atomic(d, &location, rule, call->type, count.cells, NO_CELLS);
    return each_cell(d, run_read_first_lane, old, NO_CELL);
}

/* Each lane gets a dword of LDS, or four if it loads more, from the first lane's pointer on. */
static void move_to_lds(Decoder *d, const IrInst *call, const Location *from, uint64_t offset)
{
    uint64_t size = immediate_operand(d, call, 2);
    if ((size != 1 && size != 2 && size != DWORD && size != 3 * DWORD && size != 4 * DWORD) ||
        !ir_is_pointer(call->operands[1]->type)) {
        refuse_inst(d, "a load to LDS of %u bytes", (unsigned)size);
        return;
    }
    CellList data = {0};
    for (uint64_t done = 0; done < size; done += DWORD) {
        InterpOp *load =
            emit_access(d, run_load, from, offset + done, 8 * MIN_OF(size, DWORD), NO_CELL);
        VEC_PUSH_IN(d->arena, &data, load->out);
    }
    Scalar lane = cell_scalar(d, emit_special(d, SPECIAL_LANE, 32));
    Action step = {.rule = &RULE_OFFSET, .number = size > DWORD ? 4 * DWORD : DWORD};
    Scalar address = apply_binary(d, step, first_lane_of(d, scalar_operand(d, call, 1)), lane);
    Location to = location_of(d, address, IR_SPACE_LOCAL, DWORD);
    BitReader reader = {.cells = list_cells(data), .fill = UNKNOWN(0)};
    for (uint64_t done = 0; done < size; done += DWORD)
        emit_access(d, run_store, &to, offset + done, 8 * DWORD, read_bits(d, &reader, 8 * DWORD));
}

static Cells decode_transposing_read(Decoder *d, const IrInst *call, unsigned width)
{
    unsigned bits = call->type->bits;
    Location from = pointer_operand(d, call, 0, 0, bits == 2 * 8 * DWORD ? 2 * DWORD : DWORD);
    add_op(d, run_need_all_lanes, 0, NO_CELL, NO_CELL, NO_CELL);
    BitReader reader = {.cells = emit_load(d, &from, call->type, 0)};
    Cells columns = transpose_in_rows(d, read_elements(d, &reader, bits / width, width));
    return read_type(d, &(BitReader){.cells = columns, .flags = OP_KEEPS_PARTS}, call->type);
}

/* Only the first 32 lanes load, so each lane of a wave64 gets half as much. */
static Cells decode_transposing_load(Decoder *d, const IrInst *call, unsigned width)
{
    enum { LOADING_LANES = 32, COUNT = 8 };
    if (call->type->bits * d->program->wave_lanes != LOADING_LANES * COUNT * width)
        return refuse_inst(d, "this form of llvm.%s in a wave%u",
                           ir_intrinsic_name(ir_intrinsic_of(call)), d->program->wave_lanes);
    Location from = pointer_operand(d, call, 0, 0, DWORD);
    Scalar lane = cell_scalar(d, emit_special(d, SPECIAL_LANE, 32));
    from.wanted = compare_scalars(d, IR_ULT, 0, lane, number_of(d, 32, LOADING_LANES)).cells.ids[0];
    add_op(d, run_need_all_lanes, 0, NO_CELL, NO_CELL, NO_CELL);
    CellList elements = {0};
    for (unsigned i = 0; i < COUNT; i++, from.align = 1)
        VEC_PUSH_IN(d->arena, &elements,
                    emit_access(d, run_load, &from, i * width / 8, width, NO_CELL)->out);
    BitReader reader = {.cells = transpose_in_eights(d, list_cells(elements)),
                        .flags = OP_KEEPS_PARTS};
    return read_type(d, &reader, call->type);
}

static void decode_load_to_lds(Decoder *d, const IrInst *call)
{
    Location from = pointer_operand(d, call, 0, 0, 1);
    move_to_lds(d, call, &from, (uint64_t)sign_extend(immediate_operand(d, call, 3), 32));
}

static Cells make_resource(Decoder *d, const IrInst *call)
{
    CellList fields = {0};
    if (call->type->space == IR_SPACE_BUFFER_FAT)
        append_cells(d, &fields, number_of(d, BUFFER_OFFSET_BITS, 0).cells);
    append_cells(d, &fields, resize_scalar(d, scalar_operand(d, call, 0), BUFFER_BASE_BITS).cells);
    append_cells(d, &fields, scalar_operand(d, call, 1).cells);
    append_cells(d, &fields, resize_scalar(d, scalar_operand(d, call, 2), 32).cells);
    append_cells(d, &fields, scalar_operand(d, call, 3).cells);
    return as_integer(d, list_cells(fields), call->type->bits).cells;
}

static CellId dword_operand(Decoder *d, const IrInst *call, uint32_t which)
{
    if (which < ir_argument_count(call) && call->operands[which]->type->bits == 32)
        return as_integer(d, cells_of(d, call->operands[which]), 32).cells.ids[0];
    refuse_inst(d, "this form of llvm.%s", ir_intrinsic_name(ir_intrinsic_of(call)));
    return NO_CELL;
}

/* From operand `place` come an index if it is `indexed`, an offset and a scalar offset. */
static Location buffer_operands(Decoder *d, const IrInst *call, uint32_t resource, uint32_t place,
                                bool indexed, const IrType *type)
{
    Location location = {.align = type->store_size >= DWORD ? DWORD : 1 + (type->store_size == 2)};
    location.resource = as_integer(d, cells_of(d, call->operands[resource]), RESOURCE_BITS).cells;
    if (ir_is_pointer(call->operands[resource]->type))
        location.based_on = cells_of(d, call->operands[resource]).ids[0];
    location.index = indexed ? dword_operand(d, call, place++) : NO_CELL;
    location.offset = dword_operand(d, call, place);
    location.space = ir_intrinsic_of(call) == IN_AMDGCN_S_BUFFER_LOAD ? IR_SPACE_CONSTANT
                                                                      : IR_SPACE_BUFFER_RESOURCE;
    if (location.space != IR_SPACE_CONSTANT)
        location.scalar_offset = dword_operand(d, call, place + 1);
    if (!type->bits && type->kind != IR_TYPE_VOID)
        refuse_inst(d, "a buffer access with a status result");
    return location;
}

static const Rule *buffer_atomic_rule(const char *name)
{
    static const struct {
        const char *name;
        const Rule *rule;
    } atomics[] = {
        {"swap", &RULE_EXCHANGE},
        {"add", &RULE_ADD},
        {"sub", &RULE_SUB},
        {"smin", &RULE_SMIN},
        {"umin", &RULE_UMIN},
        {"smax", &RULE_SMAX},
        {"umax", &RULE_UMAX},
        {"and", &RULE_AND},
        {"or", &RULE_OR},
        {"xor", &RULE_XOR},
        {"inc", &RULE_UINC_WRAP},
        {"dec", &RULE_UDEC_WRAP},
        {"fadd", &RULE_FADD},
        {"fmin", &RULE_MINNUM},
        {"fmax", &RULE_MAXNUM},
        {"cmpswap", &RULE_COMPARE_EXCHANGE},
        {"cond.sub.u32", &RULE_USUB_COND},
        {"sub.clamp.u32", &RULE_USUB_SAT},
    };
    for (size_t i = 0; i < COUNT_OF(atomics); i++)
        if (starts_with(name, "atomic.") && string_equal(name + strlen("atomic."), atomics[i].name))
            return atomics[i].rule;
    return NULL;
}

/* The names are amdgcn.{raw,struct}[.ptr][.atomic].buffer.WHAT. */
static bool decode_buffer(Decoder *d, const IrInst *call, const char *name, Cells *result)
{
    bool indexed = starts_with(name, "amdgcn.struct.");
    const char *what = strstr(name, ".buffer.");
    if (!what || (!indexed && !starts_with(name, "amdgcn.raw.") && !starts_with(name, "amdgcn.s.")))
        return false;
    what += strlen(".buffer.");
    const Rule *rule = buffer_atomic_rule(what);
    if (string_equal(what, "load")) {
        Location location = buffer_operands(d, call, 0, 1, indexed, call->type);
        *result = emit_load(d, &location, call->type, 0);
    } else if (string_equal(what, "store")) {
        const IrType *type = call->operands[0]->type;
        Location location = buffer_operands(d, call, 1, 2, indexed, type);
        emit_store(d, &location, type, 0, cells_of(d, call->operands[0]));
    } else if (string_equal(what, "load.lds")) {
        Location location = buffer_operands(d, call, 0, 3, indexed, call->type);
        location.align = immediate_operand(d, call, 2) >= DWORD ? DWORD : 1;
        move_to_lds(d, call, &location, immediate_operand(d, call, 5 + indexed));
    } else if (rule && !rule->floats == !shape_of(call->type).format) {
        uint32_t resource = rule->arity - 1;
        Location location = buffer_operands(d, call, resource, resource + 1, indexed, call->type);
        location.align = MAX_OF(call->type->align, 1);
        *result = emit_atomic(d, &location, rule, call->type, cells_of(d, call->operands[0]),
                              resource == 2 ? cells_of(d, call->operands[1]) : NO_CELLS);
    } else {
        return false;
    }
    return true;
}

bool decode_memory_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic, Cells *result)
{
    if (ir_transposed_element_bits(intrinsic)) {
        *result = decode_transposing_read(d, call, ir_transposed_element_bits(intrinsic));
        return true;
    }
    switch (intrinsic) {
    case IR_UNKNOWN_INTRINSIC: return false;
    case IN_MEMCPY:
    case IN_MEMCPY_INLINE:
    case IN_MEMMOVE: decode_block(d, call, false); break;
    case IN_MEMSET:
    case IN_MEMSET_INLINE: decode_block(d, call, true); break;
    case IN_MASKED_LOAD:
    case IN_MASKED_GATHER: *result = decode_masked(d, call, false); break;
    case IN_MASKED_STORE:
    case IN_MASKED_SCATTER: decode_masked(d, call, true); break;
    case IN_LIFETIME_START:
    case IN_LIFETIME_END: decode_lifetime(d, call); break;
    case IN_AMDGCN_ATOMIC_INC: *result = decode_old_atomic(d, call, &RULE_UINC_WRAP); break;
    case IN_AMDGCN_ATOMIC_DEC: *result = decode_old_atomic(d, call, &RULE_UDEC_WRAP); break;
    case IN_AMDGCN_ATOMIC_COND_SUB_U32:
        *result = decode_old_atomic(d, call, &RULE_USUB_COND);
        break;
    case IN_AMDGCN_GLOBAL_ATOMIC_CSUB: *result = decode_old_atomic(d, call, &RULE_USUB_SAT); break;
    case IN_AMDGCN_DS_FADD:
    case IN_AMDGCN_GLOBAL_ATOMIC_FADD:
    case IN_AMDGCN_FLAT_ATOMIC_FADD: *result = decode_old_atomic(d, call, &RULE_FADD); break;
    case IN_AMDGCN_DS_FMIN:
    case IN_AMDGCN_GLOBAL_ATOMIC_FMIN_NUM:
    case IN_AMDGCN_FLAT_ATOMIC_FMIN_NUM:
    case IN_AMDGCN_GLOBAL_ATOMIC_FMIN:
    case IN_AMDGCN_FLAT_ATOMIC_FMIN: *result = decode_old_atomic(d, call, &RULE_MINNUM); break;
    case IN_AMDGCN_DS_FMAX:
    case IN_AMDGCN_GLOBAL_ATOMIC_FMAX_NUM:
    case IN_AMDGCN_FLAT_ATOMIC_FMAX_NUM:
    case IN_AMDGCN_GLOBAL_ATOMIC_FMAX:
    case IN_AMDGCN_FLAT_ATOMIC_FMAX: *result = decode_old_atomic(d, call, &RULE_MAXNUM); break;
    case IN_AMDGCN_DS_APPEND: *result = decode_append(d, call, &RULE_ADD); break;
    case IN_AMDGCN_DS_CONSUME: *result = decode_append(d, call, &RULE_SUB); break;
    case IN_AMDGCN_GLOBAL_LOAD_TR_B64: *result = decode_transposing_load(d, call, 8); break;
    case IN_AMDGCN_GLOBAL_LOAD_TR_B128: *result = decode_transposing_load(d, call, 16); break;
    case IN_AMDGCN_GLOBAL_LOAD_LDS:
    case IN_AMDGCN_LOAD_TO_LDS: decode_load_to_lds(d, call); break;
    case IN_AMDGCN_MAKE_BUFFER_RSRC: *result = make_resource(d, call); break;
    default: return decode_buffer(d, call, ir_intrinsic_name(intrinsic), result);
    }
    return true;
}
