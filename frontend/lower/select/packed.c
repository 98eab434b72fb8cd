/* gfx9's instructions that work on two 16-bit elements at once. */
#include "frontend/lower/select/selector.h"

enum { PACKED_BITS = 16 };

bool keeps_packed(const Selector *s, const IrType *type)
{
    return s->machine->optimise && ir_is_vector(type) && type->count % 2 == 0 &&
           type->element->bits == PACKED_BITS && type->element->kind != IR_TYPE_BFLOAT &&
           isa_available(s->builder.target, OP_v_pk_add_u16);
}

static Opcode packed_intrinsic_op(const IrInst *inst)
{
    bool cannot_signal = inst->flags & IR_NNAN;
    switch (ir_intrinsic_of(inst)) {
    case IN_SMIN: return OP_v_pk_min_i16;
    case IN_SMAX: return OP_v_pk_max_i16;
    case IN_UMIN: return OP_v_pk_min_u16;
    case IN_UMAX: return OP_v_pk_max_u16;
    case IN_FMA:
    case IN_FMULADD: return OP_v_pk_fma_f16;
    case IN_MINNUM: return cannot_signal ? OP_v_pk_min_f16 : OP_COUNT;
    case IN_MAXNUM: return cannot_signal ? OP_v_pk_max_f16 : OP_COUNT;
    default: return OP_COUNT;
    }
}

static Opcode packed_op(const IrInst *inst)
{
    switch (inst->op) {
    case IR_ADD: return OP_v_pk_add_u16;
    case IR_SUB: return OP_v_pk_sub_i16;
    case IR_MUL: return OP_v_pk_mul_lo_u16;
    case IR_SHL: return OP_v_pk_lshlrev_b16;
    case IR_LSHR: return OP_v_pk_lshrrev_b16;
    case IR_ASHR: return OP_v_pk_ashrrev_i16;
    case IR_AND: return OP_v_and_b32;
    case IR_OR: return OP_v_or_b32;
    case IR_XOR: return OP_v_xor_b32;
    case IR_FADD:
    case IR_FSUB: return OP_v_pk_add_f16;
    case IR_FMUL: return OP_v_pk_mul_f16;
    default: return packed_intrinsic_op(inst);
    }
}

static bool packs_for_nothing(const Builder *b, Vals value)
{
    return int_is_scalar(value) || unpacked_from(b, value.at, 2, PACKED_BITS).kind != VAL_NONE;
}

bool select_packed(Selector *s, const IrInst *inst, Vals *result)
{
    Builder *b = &s->builder;
    Opcode op = keeps_packed(s, inst->type) ? packed_op(inst) : OP_COUNT;
    if (op == OP_COUNT)
        return false;
    uint32_t count = inst->op == IR_CALL ? ir_argument_count(inst) : 2, loose = 0;
    Vals x[3] = {0};
    bool scalar = true;
    for (uint32_t k = 0; k < count; k++) {
        x[k] = value_of(s, inst->operands[k]);
        loose += !packs_for_nothing(b, x[k]);
        scalar &= int_is_scalar(x[k]);
    }
    if (scalar || loose == count)
        return false;
    for (uint32_t k = 0; k < count; k++)
        x[k] = pack_bits(b, x[k], PACKED_BITS, ir_length(inst->type));
    bool reversed = isa_rows[op].flags & REVERSED;
    Vals packed = new_vals(s->machine, x[0].count);
    for (uint32_t i = 0; i < packed.count; i++) {
        MInst *made = put_alu(b, op, single(x[reversed].at[i]), single(x[!reversed].at[i]),
                              count > 2 ? single(x[2].at[i]) : NO_PAIR);
        made->inst.src[1].neg = made->inst.src[1].neg_hi = inst->op == IR_FSUB;
        packed.at[i] = made->dst[0].at[0];
    }
    *result = unpack_bits(b, packed, PACKED_BITS, ir_length(inst->type));
    return true;
}
