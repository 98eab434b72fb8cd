/* The conversions of floats of 8 bits and fewer, and those that round stochastically. */
#include "frontend/ir/packed.h"
#include "frontend/lower/select/selector.h"

enum { OP_SEL_BYTE_SHIFT = 2 };

/* Where the part of a dword that the operand names begins, in bits. */
static unsigned part_position(Selector *s, const IrInst *call, uint32_t operand, IrElement element)
{
    unsigned width = ir_conversion(ir_intrinsic_of(call))->count * ir_element_bits(element);
    return immediate_argument(s, call, operand) * width % 32;
}

Vals select_conversion(Selector *s, const IrInst *call)
{
    Builder *b = &s->builder;
    const IrConversion *conversion = ir_conversion(ir_intrinsic_of(call));
    Opcode op = namesake_op(b->target, ir_intrinsic_of(call));
    if (op == OP_COUNT)
        return refuse(s, "%s, which %s lacks", ir_callee(call)->name, b->target->name);
    MInst *inst = new_inst(s->machine, op);
    for (uint32_t i = 0, next = 0; conversion->roles[i]; i++) {
        switch ((IrConversionRole)conversion->roles[i]) {
        case IR_CONVERSION_OLD:
            inst->src[KEPT_SOURCE] = packed_value(s, call->operands[i]);
            inst->flags |= M_TIED;
            inst->tied = KEPT_SOURCE;
            break;
        case IR_CONVERSION_SOURCE_PART:
            inst->src[0].at[0] = word_lshr(b, inst->src[0].at[0],
                                           constant(part_position(s, call, i, conversion->from)));
            break;
        case IR_CONVERSION_RESULT_PART:
            inst->inst.op_sel = part_position(s, call, i, conversion->to) / 8 << OP_SEL_BYTE_SHIFT;
            break;
        default: inst->src[next++] = packed_value(s, call->operands[i]);
        }
    }
    inst->dst[0] = new_temps(s->machine, VAL_VGPR, dwords_for(call->type->bits));
    inst->flags |= inst->dst[0].count > 2 ? M_EARLY_CLOBBER : 0;
    return unpacked_as(s, call->type, put_inst(b, inst)->dst[0]);
}
