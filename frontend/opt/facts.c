/* What instructions may touch, and where pointers point. */
#include "frontend/opt/pass.h"

enum { ALL_MEMORY = (1 << MEMORY_KIND_COUNT) - 1, MAX_OFFSET_STEPS = 16 };

unsigned opt_memory_of(const IrType *pointer)
{
    switch (pointer->space) {
    case IR_SPACE_FLAT: return ALL_MEMORY;
    case IR_SPACE_LOCAL:
    case IR_SPACE_REGION: return 1 << MEMORY_LOCAL;
    case IR_SPACE_PRIVATE: return 1 << MEMORY_PRIVATE;
    default: return 1 << MEMORY_GLOBAL;
    }
}

/* What may order accesses, such as an atomic or a barrier, counts as writing everything. */
unsigned opt_memory_written(const IrInst *inst)
{
    unsigned effects = ir_effects(inst);
    if (inst->op == IR_STORE && effects == IR_WRITES)
        return opt_memory_of(inst->operands[1]->type);
    return effects & IR_WRITES ? ALL_MEMORY : 0;
}

bool opt_is_invariant_load(const IrInst *inst)
{
    if (inst->op != IR_LOAD || ir_effects(inst) != IR_READS)
        return false;
    uint32_t space = inst->operands[0]->type->space;
    return space == IR_SPACE_CONSTANT || space == IR_SPACE_CONSTANT_32BIT ||
           ir_attachment(inst->attachments, "invariant.load");
}

static bool demands_defined_values(const IrInst *call)
{
    uint32_t flags = call->call->result.flags;
    for (uint32_t i = 0; i < ir_argument_count(call); i++)
        flags |= ir_argument_flags(call, i);
    return flags & IR_ATTR_NOUNDEF || call->call->result.dereferenceable ||
           ir_attachment(call->attachments, "noundef");
}

bool opt_can_speculate(const IrInst *inst)
{
    uint64_t divisor;
    if (ir_attachment(inst->attachments, "amdgpu.uniform"))
        return false;
    switch (inst->op) {
    case IR_PHI:
    case IR_ALLOCA: return false;
    case IR_UDIV:
    case IR_UREM:
    case IR_SDIV:
    case IR_SREM:
        return ir_constant_bits(inst->operands[1], &divisor) && divisor &&
               divisor != low_bits(opt_width(inst));
    case IR_CALL:
        return !ir_effects(inst) && (!ir_argument_count(inst) || !demands_defined_values(inst));
    default: return ir_op_class(inst->op) != IR_CLASS_TERMINATOR && !ir_effects(inst);
    }
}

bool opt_constant_offset(const IrValue *gep, int64_t *offset)
{
    const IrType *type = gep->subject_type;
    uint64_t sum = 0;
    if (ir_is_vector(gep->type))
        return false;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const IrValue *operand = ir_resolve(gep->operands[i]);
        if (operand->kind != IR_VALUE_INT)
            return false;
        uint64_t index = (uint64_t)ir_signed_value(operand);
        if (i > 1 && type->kind == IR_TYPE_STRUCT)
            index = operand->words[0];
        sum += i == 1 ? index * type->size : ir_member_offset(type, index);
        type = i == 1 ? type : ir_member_type(type, index);
    }
    *offset = opt_signed(sum, ir_index_bits(gep->type->space));
    return true;
}

IrValue *opt_strip_offsets(IrValue *pointer, int64_t *offset)
{
    uint64_t sum = 0;
    for (unsigned steps = 0; steps < MAX_OFFSET_STEPS; steps++) {
        int64_t step = 0;
        if (pointer->op == IR_GETELEMENTPTR ? !opt_constant_offset(pointer, &step)
                                            : pointer->op != IR_BITCAST)
            break;
        if (!ir_is_pointer(pointer->operands[0]->type))
            break;
        sum += (uint64_t)step;
        pointer = ir_resolve(pointer->operands[0]);
    }
    *offset = opt_signed(sum, ir_index_bits(pointer->type->space));
    return pointer;
}
