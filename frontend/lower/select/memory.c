/* Loads and stores, and their addressing modes. */
#include "frontend/lower/select/selector.h"

#include "isa/memory_rules.h"

enum {
    MAX_LDS_OFFSET = 0xffff,
    /* The last dword of a descriptor: any valid data format. */
    DESCRIPTOR_FORMAT = 0xf000,
    MAX_ACCESS_BYTES = 16,
};

Format format_for(const Selector *s, unsigned space)
{
    const Target *target = s->builder.target;
    if (space == IR_SPACE_LOCAL)
        return FORMAT_DS;
    if (space == IR_SPACE_PRIVATE && !has_scratch_descriptor(target))
        return FORMAT_SCRATCH;
    if (space == IR_SPACE_PRIVATE || space == IR_SPACE_BUFFER_FAT ||
        !target_has(target, FEATURE_FLAT))
        return FORMAT_MUBUF;
    if (space == IR_SPACE_FLAT)
        return FORMAT_FLAT;
    if (isa_available(target, OP_global_load_dword))
        return FORMAT_GLOBAL;
    return target_has(target, FEATURE_ADDR64) ? FORMAT_MUBUF : FORMAT_FLAT;
}

/* Leaves an offset from `least` to `most`, adding the rest to the address. Neighbouring accesses
 * get the same rest, and so share the sum. */
static void fit_offset(Selector *s, Address *address, int64_t least, int64_t most)
{
    Builder *b = &s->builder;
    if (address->sum.count == 1)
        address->offset = (int32_t)address->offset;
    if (address->offset >= least && address->offset <= most)
        return;
    int64_t kept = most ? address->offset & (int64_t)low_bits(63 - __builtin_clzll(most + 1)) : 0;
    Vals rest = int_constant(b, (uint64_t)address->offset - (uint64_t)kept, address->sum.count);
    bool has_scalar = !equals(address->scalar.at[0], 0) || int_is_scalar(address->sum);
    Vals *part = has_scalar ? &address->scalar : &address->vector;
    *part = int_add(b, *part, rest);
    address->sum = int_add(b, address->scalar, address->vector);
    address->offset = kept;
    address->in_frame = false;
}

/* The hardware's sum does not wrap as the IR's does, so neither part may be negative. */
static void fit_buffer_offset(Selector *s, Address *address)
{
    bool safe = known_zeros(&s->builder, address->sum.at[0]) && (int32_t)address->offset >= 0;
    fit_offset(s, address, 0, safe ? MAX_BUFFER_OFFSET : 0);
}

static void aim_at_private(Selector *s, MInst *inst, Address *address)
{
    bool from_stack_pointer = address->in_frame && s->machine->role == ROLE_CALLEE;
    aim_at_scratch(s->machine, inst, from_stack_pointer ? physical(REG_STACK_POINTER) : NO_VAL,
                   from_stack_pointer || equals(address->sum.at[0], 0) ? NO_VAL
                                                                       : address->sum.at[0]);
}

static void aim_through_descriptor(Selector *s, MInst *inst, Address *address)
{
    Builder *b = &s->builder;
    fit_offset(s, address, 0, MAX_BUFFER_OFFSET);
    inst->inst.addr64 = !int_is_scalar(address->sum);
    Vals base = inst->inst.addr64 ? address->scalar : address->sum;
    /* A descriptor's base has 48 bits, so it must be a true address. */
    if (inst->inst.addr64 && !address->scalar_is_pointer) {
        base = int_constant(b, 0, 2);
        address->vector = address->sum;
    }
    Pair rest = {constant(inst->inst.addr64 ? 0 : UINT32_MAX), constant(DESCRIPTOR_FORMAT)};
    inst->src[SRC_BASE] = concatenate(s, base, vals_of(s->machine, rest));
    inst->src[SRC_OFFSET] = one_part(s, constant(0));
    if (inst->inst.addr64)
        inst->src[SRC_ADDRESS] = address->vector;
}

static void aim_global(Selector *s, MInst *inst, Address *address)
{
    OffsetRange range = isa_offset_range(s->builder.target, inst->inst.op);
    fit_offset(s, address, range.low, range.high);
    if (equals(address->vector.at[1], 0) && !is_constant(address->scalar.at[0])) {
        inst->src[SRC_ADDRESS] = one_part(s, address->vector.at[0]);
        inst->src[SRC_BASE] = address->scalar;
    } else {
        inst->src[SRC_ADDRESS] = address->sum;
    }
}

void aim_access(Selector *s, MInst *inst, Address address)
{
    const Target *target = s->builder.target;
    switch (isa_row(&inst->inst)->format) {
    case FORMAT_SMEM:
        fit_offset(s, &address, 0,
                   address.offset % 4
                       ? 0
                       : (target->family->smem_offset_unit << target->family->smem_offset_bits) -
                             1);
        inst->src[SRC_BASE] = address.sum;
        break;
    case FORMAT_DS: {
        bool wraps_well = target_has(target, FEATURE_LDS_OFFSET_WRAPS) ||
                          known_zeros(&s->builder, address.sum.at[0]);
        fit_offset(s, &address, 0, wraps_well && (int32_t)address.offset >= 0 ? MAX_LDS_OFFSET : 0);
        inst->src[SRC_ADDRESS] = address.sum;
        s->machine->uses_lds = true;
        break;
    }
    case FORMAT_SCRATCH:
    case FORMAT_MUBUF:
        if (address.sum.count > 1) {
            aim_through_descriptor(s, inst, &address);
            break;
        }
        fit_buffer_offset(s, &address);
        (address.space == IR_SPACE_PRIVATE ? aim_at_private : aim_at_buffer)(s, inst, &address);
        break;
    case FORMAT_GLOBAL: aim_global(s, inst, &address); break;
    default:
        /* The aperture is chosen before the offset is added, so a generic address gets none. */
        fit_offset(s, &address, 0, 0);
        inst->src[SRC_ADDRESS] = address.sum;
        inst->flags |= address.space == IR_SPACE_FLAT ? 0 : M_GLOBAL_ONLY;
        s->machine->uses_lds |= address.space == IR_SPACE_FLAT;
    }
    inst->inst.offset = address.offset;
}

bool reach_memory(Selector *s, Address *address)
{
    if (address->space == IR_SPACE_CONSTANT_32BIT) {
        Vals wide = cast_address_space(s, pointer_to(s, *address), address->space,
                                       IR_SPACE_CONSTANT, false);
        *address = address_at(s, wide, IR_SPACE_CONSTANT);
    }
    if (address->space == IR_SPACE_REGION || address->sum.count > 2) {
        refuse(s, "an access to address space %u", address->space);
        return false;
    }
    return s->machine->status == LOWER_OK;
}

static uint64_t align_at(uint64_t align, uint64_t offset)
{
    return offset ? MIN_OF(align, offset & -offset) : align;
}

static Opcode access_op(const Selector *s, unsigned space, bool store, unsigned bytes, bool extend)
{
    Format format = format_for(s, space);
    return store ? store_op(s->builder.target, format, bytes)
                 : load_op(s->builder.target, format, bytes, extend);
}

/* How many of the `left` bytes the next access takes. Plain dwords are merged later, where they
 * share their address. */
static unsigned piece_size(const Selector *s, unsigned space, uint64_t left, uint64_t align,
                           bool whole)
{
    bool global = space == IR_SPACE_GLOBAL || space == IR_SPACE_CONSTANT;
    bool any_alignment = global && target_has(s->builder.target, FEATURE_UNALIGNED_GLOBAL);
    bool wide = space != IR_SPACE_PRIVATE && (whole || format_for(s, space) == FORMAT_FLAT);
    for (unsigned size = wide ? MAX_ACCESS_BYTES : 4; size > 1;
         size = size > 4 ? size - 4 : size / 2) {
        unsigned needed = needs_natural_alignment(s->builder.target, format_for(s, space))
                              ? (size == 12 ? 16 : size)
                              : MIN_OF(size, 4);
        if (size <= left && (any_alignment || align >= needed) &&
            access_op(s, space, true, size, false) != OP_COUNT)
            return size;
    }
    return 1;
}

static MInst *put_access(Selector *s, Opcode op, Address address, Access access, unsigned size)
{
    MInst *inst = new_inst(s->machine, op);
    aim_access(s, inst, address);
    Format format = isa_row(&inst->inst)->format;
    inst->flags |= access.ordered ? M_EFFECT : M_PLAIN_ACCESS;
    if (size == 4 && address.space != IR_SPACE_PRIVATE)
        inst->align = (uint8_t)MIN_OF(access.align, MAX_ACCESS_BYTES);
    if (format != FORMAT_DS && format != FORMAT_SMEM)
        set_cache_policy(s->builder.target, inst, access);
    return inst;
}

/* Where stores have a counter of their own, loads and stores can overtake each other. */
static void separate_volatile(Selector *s, Address address, Access access)
{
    if (access.is_volatile && address.space != IR_SPACE_LOCAL &&
        target_has(s->builder.target, FEATURE_VSCNT))
        put_inst(&s->builder, new_soft_wait(s->machine));
}

static Vals load_scalar(Selector *s, Address address, uint64_t bytes, Access access)
{
    unsigned skew = access.align >= 4 ? 0 : address.offset & 3;
    Vals dwords = new_temps(s->machine, VAL_SGPR, (uint32_t)divide_up(skew + bytes, 4));
    address.offset -= skew;
    for (uint32_t i = 0; i < dwords.count; i++, address.offset += 4) {
        MInst *inst = put_access(s, OP_s_load_dword, address, access, 4);
        inst->dst[0] = one_part(s, dwords.at[i]);
        put_inst(&s->builder, inst);
    }
    return skew ? int_shift(&s->builder, IR_LSHR, dwords, constant(8 * skew), 32 * dwords.count)
                : dwords;
}

Vals load_dwords(Selector *s, Address address, uint64_t bytes, Access access)
{
    Builder *b = &s->builder;
    Vals dwords = int_constant(b, 0, (uint32_t)divide_up(bytes, 4));
    if (!reach_memory(s, &address))
        return dwords;
    access.unchanged |= address.space == IR_SPACE_CONSTANT;
    if (access.unchanged && !access.ordered && address.space != IR_SPACE_FLAT &&
        address.sum.count == 2 && int_is_scalar(address.sum) &&
        (access.align >= 4 || address.dword_aligned))
        return load_scalar(s, address, bytes, access);
    uint64_t align = access.align;
    for (uint64_t at = 0, size; at < bytes; at += size, address.offset += (int64_t)size) {
        access.align = align_at(align, at);
        size = piece_size(s, address.space, bytes - at, access.align, access.ordered);
        bool extend = access.extend && size == bytes;
        MInst *inst =
            put_access(s, access_op(s, address.space, false, size, extend), address, access, size);
        Vals parts = inst->dst[0] = new_temps(s->machine, VAL_VGPR, dwords_for(8 * size));
        put_inst(b, inst);
        if (size < 4)
            (extend ? note_signs : note_zeros)(b, parts.at[0], 32 - 8 * (int)size);
        for (uint32_t i = 0; i < parts.count; i++) {
            Val *dword = &dwords.at[at / 4 + i];
            *dword = word_or(b, *dword, word_shl(b, parts.at[i], constant(at % 4 * 8)));
        }
    }
    separate_volatile(s, address, access);
    return dwords;
}

void store_dwords(Selector *s, Address address, Vals data, uint64_t bytes, Access access)
{
    Builder *b = &s->builder;
    if (!reach_memory(s, &address))
        return;
    /* A store for the whole system could pass earlier ones that stop at a nearer cache. */
    if (target_has(b->target, FEATURE_TH_SCOPE))
        separate_volatile(s, address, access);
    uint64_t align = access.align;
    for (uint64_t at = 0, size; at < bytes; at += size, address.offset += (int64_t)size) {
        access.align = align_at(align, at);
        size = piece_size(s, address.space, bytes - at, access.align, access.ordered);
        MInst *inst =
            put_access(s, access_op(s, address.space, true, size, false), address, access, size);
        Vals parts = copy_vals(s->machine, (Vals){&data.at[at / 4], dwords_for(8 * size)});
        parts.at[0] = word_lshr(b, parts.at[0], constant(at % 4 * 8));
        inst->src[SRC_DATA] = parts;
        put_inst(b, inst);
    }
    separate_volatile(s, address, access);
}

static Address member_address(Address address, const IrType *type, uint64_t index, Access *access,
                              uint64_t align)
{
    uint64_t offset = ir_member_offset(type, index);
    access->align = align_at(align, offset);
    address.offset += (int64_t)offset;
    return address;
}

Vals load_value(Selector *s, Address address, const IrType *type, Access access)
{
    if (!ir_is_aggregate(type))
        return unpack_bits(&s->builder, load_dwords(s, address, type->store_size, access),
                           ir_scalar(type)->bits, ir_length(type));
    Vals value = new_vals(s->machine, dwords_in(type));
    Val *next = value.at;
    for (uint64_t i = 0, align = access.align; i < type->count && value.count; i++) {
        Address at = member_address(address, type, i, &access, align);
        Vals member = load_value(s, at, ir_member_type(type, i), access);
        for (uint32_t k = 0; k < member.count; k++)
            *next++ = member.at[k];
    }
    return value;
}

void store_value(Selector *s, Address address, const IrType *type, Vals value, Access access)
{
    Builder *b = &s->builder;
    if (!ir_is_aggregate(type)) {
        Vals packed = pack_bits(b, value, ir_scalar(type)->bits, ir_length(type));
        if (type->bits % 8)
            packed = int_extend(b, packed, type->bits, packed.count, false);
        store_dwords(s, address, packed, type->store_size, access);
        return;
    }
    for (uint64_t i = 0, align = access.align; i < type->count && value.count; i++) {
        Address at = member_address(address, type, i, &access, align);
        store_value(s, at, ir_member_type(type, i), member_in(type, value, i), access);
    }
}

bool writes_global_memory(const IrInst *inst)
{
    const IrValue *pointer = ir_address_of(inst);
    if (pointer) {
        unsigned space = pointer->type->space;
        bool writes = inst->op != IR_LOAD && space != IR_SPACE_LOCAL && space != IR_SPACE_PRIVATE;
        return writes || inst->ordering >= IR_ACQUIRE;
    }
    /* What another workgroup wrote may become visible here. */
    if (inst->op == IR_FENCE)
        return reach_of(inst->scope) > REACH_WORKGROUP;
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    return (ir_effects(inst) & IR_WRITES) && intrinsic != IN_AMDGCN_S_BARRIER &&
           intrinsic != IN_AMDGCN_S_BARRIER_SIGNAL && intrinsic != IN_AMDGCN_S_BARRIER_WAIT;
}

static bool is_unchanged(const Selector *s, const IrInst *load)
{
    const IrValue *base = load->operands[0];
    while (base->kind == IR_VALUE_INST && (base->op == IR_GETELEMENTPTR || base->op == IR_BITCAST))
        base = base->operands[0];
    uint32_t read_only = IR_ATTR_NOALIAS | IR_ATTR_READONLY;
    if (base->kind == IR_VALUE_ARGUMENT && s->machine->role == ROLE_KERNEL &&
        (s->function->argument_attrs[base->id].flags & read_only) == read_only)
        return true;
    return !s->has_written || ir_attachment(load->attachments, "invariant.load") ||
           (base->kind == IR_VALUE_GLOBAL && base->global->is_constant);
}

static Access access_of(const IrInst *inst)
{
    return (Access){.align = inst->align,
                    .ordered = (inst->flags & IR_VOLATILE) || inst->ordering > IR_UNORDERED,
                    .is_volatile = inst->flags & IR_VOLATILE,
                    .reach = inst->flags & IR_VOLATILE ? REACH_SYSTEM : reach_of(inst->scope),
                    .streaming = ir_attachment(inst->attachments, "nontemporal") != NULL};
}

Vals select_load(Selector *s, const IrInst *inst)
{
    const IrInst *user = sole_user(s, inst);
    Access access = access_of(inst);
    access.unchanged = is_unchanged(s, inst);
    access.extend = ir_is_int(inst->type) && inst->type->bits % 8 == 0 && user &&
                    (user->op == IR_SEXT || user->op == IR_SITOFP);
    if (inst->ordering == IR_SEQ_CST)
        order_before(s, inst->ordering, inst->scope);
    Vals value = load_value(s, address_in(s, inst->operands[0]), inst->type, access);
    order_after(s, inst->ordering, inst->scope);
    return value;
}

void select_store(Selector *s, const IrInst *inst)
{
    order_before(s, inst->ordering, inst->scope);
    store_value(s, address_in(s, inst->operands[1]), inst->operands[0]->type,
                value_of(s, inst->operands[0]), access_of(inst));
}
