/* Allocas. Those of a fixed size are in the frame; the rest follow it, up to REG_STACK_TOP. */
#include "frontend/lower/select/selector.h"

static Val scale_shift(const Selector *s)
{
    return constant((uint32_t)__builtin_ctz(stack_scale(s->builder.target)));
}

Val frame_bottom(Selector *s)
{
    if (s->machine->role != ROLE_CALLEE)
        return constant(0);
    Builder *b = &s->builder;
    Val pointer = physical(REG_STACK_POINTER);
    if (has_scratch_descriptor(b->target))
        return word_lshr(b, pointer, scale_shift(s));
    return note_zeros(b, alu(b, OP_s_mov_b32, pointer, NO_VAL, NO_VAL), 1);
}

Address new_frame_slot(Selector *s, uint64_t size, uint64_t align)
{
    uint64_t offset = align_up(s->machine->frame_bytes, MAX_OF(align, 4));
    if (offset + size > LIMIT_FRAME_BYTES)
        refuse(s, "a frame of more than %d bytes", LIMIT_FRAME_BYTES);
    else
        s->machine->frame_bytes = (uint32_t)(offset + size);
    s->machine->uses_scratch = true;
    Address address = address_at(s, one_part(s, frame_bottom(s)), IR_SPACE_PRIVATE);
    address.offset = (int64_t)offset;
    address.in_frame = true;
    return address;
}

static bool is_fixed(const Selector *s, const IrInst *alloca)
{
    return alloca->operands[0]->kind == IR_VALUE_INT && !s->loops.innermost[alloca->parent->id];
}

void open_stack(Selector *s)
{
    FOR_EACH_BLOCK(block, s->function)
        FOR_EACH_INST(inst, block)
            s->machine->stack_grows |= inst->op == IR_ALLOCA && !is_fixed(s, inst);
    if (!s->machine->stack_grows)
        return;
    s->machine->uses_scratch = true;
    if (s->machine->role == ROLE_CALLEE)
        s->callers_stack_top = stack_top(s);
    put_inst(&s->builder, new_pseudo(s->machine, M_OPEN_STACK))->flags |= M_EFFECT;
}

Val stack_top(Selector *s)
{
    if (!s->machine->stack_grows)
        return constant(0);
    MInst *read =
        put_alu(&s->builder, OP_s_mov_b32, single(physical(REG_STACK_TOP)), NO_PAIR, NO_PAIR);
    return read->dst[0].at[0];
}

void set_stack_top(Selector *s, Val top)
{
    if (s->machine->stack_grows && top.kind != VAL_NONE)
        put_move(&s->builder, OP_s_mov_b32, single(physical(REG_STACK_TOP)),
                 single(to_scalar(&s->builder, top)));
}

static Val round_up(Builder *b, Val value, uint64_t align)
{
    return word_and(b, word_add(b, value, constant((uint32_t)align - 1)),
                    constant((uint32_t)-align));
}

/* Every lane gets as much as the one that asks for most. */
static Vals grow_stack(Selector *s, const IrInst *inst)
{
    Builder *b = &s->builder;
    const IrValue *count = inst->operands[0];
    Val size = int_extend(b, numbers_of(s, count), count->type->bits, 1, false).at[0];
    size = word_mul(b, wave_maximum(b, size), constant((uint32_t)inst->subject_type->size));
    Val start = round_up(b, word_lshr(b, stack_top(s), scale_shift(s)), inst->align);
    Val end = round_up(b, word_add(b, start, size), s->machine->frame_align);
    set_stack_top(s, word_shl(b, end, scale_shift(s)));
    return one_part(s, start);
}

Vals select_alloca(Selector *s, const IrInst *inst)
{
    if (inst->type->space != IR_SPACE_PRIVATE)
        return refuse(s, "an alloca in address space %u", inst->type->space);
    if (!is_fixed(s, inst))
        return grow_stack(s, inst);
    uint64_t count = MIN_OF(inst->operands[0]->words[0], UINT32_MAX);
    uint64_t size = count * MIN_OF(inst->subject_type->size, UINT32_MAX);
    return remember_address(s, inst, new_frame_slot(s, MIN_OF(size, UINT32_MAX), inst->align));
}
