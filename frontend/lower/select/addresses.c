/* Pointers: of globals, of elements, and in other address spaces. */
#include "frontend/lower/select/selector.h"

enum {
    QUEUE_SHARED_BASE = 0x40,
    QUEUE_PRIVATE_BASE = 0x44,
};

static Vals address_in_lds(Selector *s, const IrGlobal *global)
{
    bool is_callee = s->machine->role == ROLE_CALLEE;
    const IntValue *offset = int_map_find(&s->lds.offsets, global->id);
    if (is_callee && !offset)
        refuse(s, "@%s, an LDS variable of no fixed size, outside a kernel", global->name);
    if (global->initializer && !ir_is_undefined(global->initializer))
        refuse(s, "@%s, an LDS variable with an initialiser", global->name);
    return one_part(s, constant((uint32_t)(offset ? offset->number : s->interface->lds_bytes)));
}

Vals address_of_global(Selector *s, const IrGlobal *global)
{
    uint32_t dwords = dwords_in(global->address->type);
    if (global->space == IR_SPACE_LOCAL && global->kind == IR_GLOBAL_VARIABLE)
        return address_in_lds(s, global);
    if (global->broken)
        refuse(s, "@%s: %s", global->name, global->broken);
    if (dwords != 2 || global->kind == IR_GLOBAL_ALIAS) {
        refuse(s, "@%s, %s in address space %u", global->name,
               global->kind == IR_GLOBAL_ALIAS ? "an alias" : "a variable", global->space);
        return int_constant(&s->builder, 0, dwords);
    }
    MInst *inst = new_pseudo(s->machine, M_ADDRESS);
    inst->symbol = s->compilation->symbols[global->id];
    inst->dst[0] = new_temps(s->machine, VAL_SGPR, 2);
    put_inst(&s->builder, inst);
    if (global->function ? global->function->first != NULL : global->initializer != NULL)
        return inst->dst[0];
    inst->flags |= M_THROUGH_GOT;
    return load_value(s, address_at(s, inst->dst[0], IR_SPACE_CONSTANT), global->address->type,
                      (Access){.align = 8, .unchanged = true});
}

Address address_at(Selector *s, Vals pointer, unsigned space)
{
    Vals zero = int_constant(&s->builder, 0, pointer.count);
    bool scalar = int_is_scalar(pointer);
    Address address = {scalar ? pointer : zero, scalar ? zero : pointer, pointer, .space = space};
    address.scalar_is_pointer = scalar && !is_constant(pointer.at[0]);
    if (pointer.count == 1 && is_constant(pointer.at[0])) {
        address.offset = pointer.at[0].number;
        address.scalar = address.sum = zero;
    }
    return address;
}

Address address_in(Selector *s, const IrValue *pointer)
{
    while (pointer->kind == IR_VALUE_INST && pointer->op == IR_BITCAST &&
           ir_is_pointer(pointer->operands[0]->type))
        pointer = pointer->operands[0];
    if (!ir_is_constant(pointer) && s->addresses[pointer->id])
        return *s->addresses[pointer->id];
    if (pointer->type->space == IR_SPACE_BUFFER_FAT)
        return address_in_buffer(s, pointer);
    return address_at(s, value_of(s, pointer), pointer->type->space);
}

Vals pointer_to(Selector *s, Address address)
{
    Builder *b = &s->builder;
    Vals sum =
        int_add(b, address.sum, int_constant(b, (uint64_t)address.offset, address.sum.count));
    return address.descriptor.count ? concatenate(s, sum, address.descriptor) : sum;
}

Vals remember_address(Selector *s, const IrValue *pointer, Address address)
{
    s->addresses[pointer->id] = arena_copy(s->arena, &address, sizeof address);
    return pointer_to(s, address);
}

static bool never_wraps(const IrValue *sum, uint32_t flag)
{
    return sum->op == IR_OR || (sum->flags & flag);
}

/* Takes an added constant off an index, where extending the rest gives the same. */
static Vals split_index(Selector *s, const IrValue *index, uint32_t dwords, int64_t *constant_part)
{
    bool is_signed = true;
    const IrValue *inner = index;
    if (index->kind == IR_VALUE_INST && (index->op == IR_ZEXT || index->op == IR_SEXT)) {
        is_signed = index->op == IR_SEXT;
        inner = index->operands[0];
    }
    uint64_t bits;
    bool is_sum = inner->kind == IR_VALUE_INST &&
                  (inner->op == IR_ADD || (inner->op == IR_OR && (inner->flags & IR_DISJOINT)));
    if (!is_sum || !ir_constant_bits(inner->operands[1], &bits) ||
        (inner->type->bits < 32 * dwords && !never_wraps(inner, is_signed ? IR_NSW : IR_NUW)))
        return int_extend(&s->builder, numbers_of(s, index), index->type->bits, dwords, true);
    *constant_part = is_signed ? ir_signed_value(inner->operands[1]) : (int64_t)bits;
    return int_extend(&s->builder, numbers_of(s, inner->operands[0]), inner->type->bits, dwords,
                      is_signed);
}

static void add_scaled(Selector *s, Address *address, Vals index, uint64_t scale)
{
    Builder *b = &s->builder;
    Vals *part = int_is_scalar(index) ? &address->scalar : &address->vector;
    *part = int_mul_add(b, index, int_constant(b, scale, index.count), *part);
    address->dword_aligned &= scale % 4 == 0;
    address->in_frame = false;
}

/* For a vector of pointers, `address` is that of element s->element. */
static Address walk_indices(Selector *s, const IrInst *inst, Address address)
{
    Builder *b = &s->builder;
    const IrType *type = NULL;
    uint32_t dwords = address.sum.count;
    bool varies = false;
    for (uint32_t i = 1; i < inst->operand_count; i++) {
        const IrValue *index = inst->operands[i];
        Vals parts = element_in(index->type, numbers_of(s, index), s->element);
        if (type && type->kind == IR_TYPE_STRUCT) {
            address.offset += (int64_t)type->offsets[parts.at[0].number];
            type = type->fields[parts.at[0].number];
            continue;
        }
        type = type ? type->element : inst->subject_type;
        int64_t known = 0;
        if (index->kind == IR_VALUE_INT) {
            known = ir_signed_value(index);
        } else {
            parts = ir_is_vector(index->type)
                        ? int_extend(b, parts, index->type->element->bits, dwords, true)
                        : split_index(s, index, dwords, &known);
            /* Only in bounds, and before any lane's own part, is a partial sum an address too. */
            address.scalar_is_pointer &= !int_is_scalar(parts) || ((inst->flags & IR_INBOUNDS) &&
                                                                   int_is_scalar(address.vector));
            add_scaled(s, &address, parts, type->size);
            varies = true;
        }
        address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)known * type->size);
    }
    if (varies)
        address.sum = int_add(b, address.scalar, address.vector);
    return address;
}

Vals select_element_pointer(Selector *s, const IrInst *inst)
{
    const IrValue *base = inst->operands[0];
    unsigned space = ir_scalar(inst->type)->space;
    if (ir_pointer_bits(space) > 64 && (space != IR_SPACE_BUFFER_FAT || ir_is_vector(inst->type)))
        return refuse(s, "getelementptr in address space %u", space);
    s->element = 0;
    if (!ir_is_vector(inst->type))
        return remember_address(s, inst, walk_indices(s, inst, address_in(s, base)));
    Vals result = new_vals(s->machine, dwords_in(inst->type)), bases = value_of(s, base);
    for (; s->element < inst->type->count; s->element++) {
        Address address = address_at(s, element_in(base->type, bases, s->element), space);
        Vals pointer = pointer_to(s, walk_indices(s, inst, address));
        for (uint32_t k = 0; k < pointer.count; k++)
            result.at[s->element * pointer.count + k] = pointer.at[k];
    }
    return result;
}

Val aperture_of(Selector *s, unsigned space)
{
    Builder *b = &s->builder;
    bool shared = space == IR_SPACE_LOCAL;
    if (!target_has(b->target, FEATURE_FLAT))
        refuse(s, "a flat address of LDS or scratch memory, which gfx6 lacks");
    if (target_has(b->target, FEATURE_APERTURE_REGS)) {
        Pair base = physical_pair(shared ? REG_SHARED_BASE : REG_PRIVATE_BASE);
        return put_alu(b, OP_s_mov_b64, base, NO_PAIR, NO_PAIR)->dst[0].at[1];
    }
    bool in_queue = aperture_input(s->compilation) == INPUT_QUEUE_PTR;
    Address address = in_queue ? input_address(s, INPUT_QUEUE_PTR) : hidden_arguments(s);
    if (in_queue)
        address.offset += shared ? QUEUE_SHARED_BASE : QUEUE_PRIVATE_BASE;
    else
        address.offset += shared ? HIDDEN_SHARED_BASE_OFFSET : HIDDEN_PRIVATE_BASE_OFFSET;
    return load_dwords(s, address, 4, (Access){.align = 4, .unchanged = true}).at[0];
}

static bool is_segment(unsigned space)
{
    return space == IR_SPACE_LOCAL || space == IR_SPACE_PRIVATE;
}

/* A segment's null pointer is all ones. */
Vals cast_address_space(Selector *s, Vals pointer, unsigned from, unsigned to, bool may_be_null)
{
    Builder *b = &s->builder;
    Val segment_null = constant(UINT32_MAX), is_set = constant(1);
    if (from == IR_SPACE_FLAT && is_segment(to)) {
        if (may_be_null)
            is_set = int_compare(b, IR_NE, pointer, int_constant(b, 0, 2), 64);
        return one_part(s, choose(b, is_set, pointer.at[0], segment_null));
    }
    if (is_segment(from) && to == IR_SPACE_FLAT) {
        s->machine->uses_flat_scratch |= from == IR_SPACE_PRIVATE;
        if (may_be_null)
            is_set = condition_compare(b, IR_NE, single(pointer.at[0]), single(segment_null));
        Pair flat = {pointer.at[0], aperture_of(s, from)};
        return vals_of(s->machine, choose_pair(b, is_set, flat, constant_pair(0)));
    }
    if (from == IR_SPACE_BUFFER_RESOURCE && to == IR_SPACE_BUFFER_FAT)
        return concatenate(s, int_constant(b, 0, 1), pointer);
    if (from == IR_SPACE_CONSTANT_32BIT && ir_pointer_bits(to) == 64) {
        const char *high = ir_attr_value(&s->function->attrs, "amdgpu-32bit-address-high-bits");
        return concatenate(s, pointer, int_constant(b, high ? strtoul(high, NULL, 0) : 0, 1));
    }
    if (pointer.count == 2 && (ir_pointer_bits(to) == 64 || to == IR_SPACE_CONSTANT_32BIT))
        return (Vals){pointer.at, dwords_for(ir_pointer_bits(to))};
    return refuse(s, "a cast from address space %u to %u", from, to);
}
