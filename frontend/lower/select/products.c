/* Matrix products. */
#include "frontend/ir/packed.h"
#include "frontend/lower/select/selector.h"

enum { SRC_ADDEND = 2, SRC_INDICES = 2, SRC_SPARSE_ADDEND = 3, SRC_SCALES = 3 };

static Opcode without_scales(Opcode op)
{
    return op == OP_v_mfma_scale_f32_16x16x128_f8f6f4 ? OP_v_mfma_f32_16x16x128_f8f6f4
                                                      : OP_v_mfma_f32_32x32x64_f8f6f4;
}

static void set_controls(Selector *s, const IrInst *call, const IrMatrixForm *form, MInst *product)
{
    Inst *inst = &product->inst;
    if (form->kind == IR_MATRIX_SCALED) {
        inst->cbsz = (uint8_t)form->elements[0];
        inst->blgp = (uint8_t)form->elements[1];
        inst->op_sel = inst->op_sel_hi = 0;
        for (uint32_t i = 0; i < 2 && ir_matrix_has_scales(call); i++) {
            uint32_t byte = immediate_argument(s, call, 5 + 2 * i);
            inst->op_sel |= (byte & 1) << i;
            inst->op_sel_hi |= (byte >> 1 & 1) << i;
            product->src[SRC_SCALES + i] = packed_value(s, call->operands[6 + 2 * i]);
        }
        return;
    }
    bool sparse = form->kind == IR_MATRIX_SPARSE;
    inst->cbsz = immediate_argument(s, call, 3 + sparse) % 8;
    inst->abid = immediate_argument(s, call, 4 + sparse) % 16;
    if (sparse)
        product->src[SRC_INDICES] = packed_value(s, call->operands[3]);
    else
        inst->blgp = immediate_argument(s, call, 5) % 8;
}

static Vals accumulate_in_vgprs(Selector *s, MInst *product, unsigned source, Vals addend)
{
    product->src[source] = addend;
    product->dst[0] = new_temps(s->machine, VAL_VGPR, addend.count);
    product->flags |= M_TIED | M_EARLY_CLOBBER;
    product->tied = (uint8_t)source;
    return put_inst(&s->builder, product)->dst[0];
}

/* gfx908 accumulates only in AGPRs, which are not allocated: each sum passes through those from a0,
 * and stays there for the next product of its block. */
static Vals accumulate_in_agprs(Selector *s, MInst *product, Vals addend)
{
    Builder *b = &s->builder;
    Vals agprs = physical_vals(s->machine, REG_AGPR, addend.count);
    bool is_there = s->accumulating == b->block && same_vals(s->accumulated, addend);
    for (uint32_t i = 0; i < agprs.count && !is_there; i++)
        put_move(b, OP_v_accvgpr_write_b32, single(agprs.at[i]), single(addend.at[i]));
    product->src[SRC_ADDEND] = product->dst[0] = agprs;
    put_inst(b, product);
    Vals sum = new_temps(s->machine, VAL_VGPR, agprs.count);
    for (uint32_t i = 0; i < agprs.count; i++)
        put_inst(b, new_alu(s->machine, OP_v_accvgpr_read_b32, single(sum.at[i]),
                            single(agprs.at[i]), NO_PAIR));
    s->accumulating = b->block;
    s->accumulated = copy_vals(s->machine, sum);
    return sum;
}

static Vals select_wave_product(Selector *s, const IrInst *call, const IrMatrixForm *form,
                                Opcode op)
{
    const Target *target = s->builder.target;
    if (form->lanes != target_wave_lanes(target) ||
        form->is_repeated != (target->family->matrix_core == MATRIX_CORE_RDNA3))
        return refuse(s, "%s, whose types are not those of %s in waves of %u lanes",
                      ir_callee(call)->name, target->name, target_wave_lanes(target));
    bool sparse = ir_matrix_is_sparse(form), integers = form->elements[2] == IR_ELEMENT_I32;
    uint32_t after_c = ir_matrix_operand(form, 3);
    MInst *product = new_inst(s->machine, op);
    product->flags |= M_PINNED;
    for (uint32_t i = 0; i < 2; i++) {
        product->src[i] = packed_value(s, call->operands[ir_matrix_operand(form, i)]);
        product->inst.src[i].neg = integers && immediate_argument(s, call, 2 * i);
    }
    if (sparse)
        product->src[SRC_INDICES] = packed_value(s, call->operands[after_c]);
    product->inst.clamp = integers && immediate_argument(s, call, after_c + sparse);
    if (!sparse && ir_element_bits(form->elements[2]) == 16 &&
        immediate_argument(s, call, after_c)) {
        if (!form->is_repeated)
            return refuse(s, "%s with a choice of halves, which %s lacks", ir_callee(call)->name,
                          target->name);
        product->inst.op_sel = 1 << SRC_ADDEND;
    }
    Vals addend = packed_value(s, call->operands[ir_matrix_operand(form, 2)]);
    Vals sum = accumulate_in_vgprs(s, product, sparse ? SRC_SPARSE_ADDEND : SRC_ADDEND, addend);
    return copy_vals(s->machine, unpacked_as(s, call->type, sum));
}

Vals select_matrix_product(Selector *s, const IrInst *call)
{
    const Target *target = s->builder.target;
    Opcode op = namesake_op(target, ir_matrix_untied(ir_intrinsic_of(call)));
    IrMatrixForm form;
    if (op == OP_COUNT)
        return refuse(s, "%s, which %s lacks", ir_callee(call)->name, target->name);
    if (!ir_matrix_form_of(call, &form))
        return refuse(s, "%s with these formats", ir_callee(call)->name);
    if (ir_matrix_is_of_wave(&form))
        return select_wave_product(s, call, &form, op);
    if (form.kind == IR_MATRIX_SCALED && !ir_matrix_has_scales(call))
        op = without_scales(op);
    MInst *product = new_inst(s->machine, op);
    product->flags |= M_PINNED;
    for (unsigned i = 0; i < 2; i++) {
        product->src[i] = packed_value(s, call->operands[i]);
        product->src[i].count = dwords_for(ir_matrix_bits(&form, i));
    }
    set_controls(s, call, &form, product);
    Vals addend = packed_value(s, call->operands[2]);
    unsigned source = form.kind == IR_MATRIX_SPARSE ? SRC_SPARSE_ADDEND : SRC_ADDEND;
    return copy_vals(s->machine, target_has(target, FEATURE_UNIFIED_VGPRS)
                                     ? accumulate_in_vgprs(s, product, source, addend)
                                     : accumulate_in_agprs(s, product, addend));
}
