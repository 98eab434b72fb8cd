/* Folds of the AMDGPU intrinsics. */
#include "frontend/ir/target.h"
#include "frontend/opt/pass.h"

/*
 * Only an idempotent reduction of a constant is that constant: a sum, a difference and an
 * exclusive or depend on how many lanes are active, unless the constant is zero.
 */
static IrValue *fold_reduction(IrValue *value, bool idempotent)
{
    if (value->kind == IR_VALUE_POISON || ir_is_zero(value))
        return value;
    return idempotent && (value->kind == IR_VALUE_INT || value->kind == IR_VALUE_UNDEF) ? value
                                                                                        : NULL;
}

static IrValue *extract_field(IrBuilder *b, IrIntrinsic intrinsic, IrValue *value, uint64_t offset,
                              uint64_t width)
{
    return ir_call_intrinsic(
        b, intrinsic, value->type,
        IR_VALUES(value, ir_const_int(b->module, 32, offset), ir_const_int(b->module, 32, width)));
}

/* The field lies within `source`, below its top bit. */
static IrValue *look_through(IrBuilder *b, IrIntrinsic intrinsic, IrValue *source, uint64_t offset,
                             uint64_t width)
{
    uint64_t constant, field = low_bits(width) << offset;
    if (ir_op_class(source->op) != IR_CLASS_INT_BINARY ||
        !ir_constant_bits(source->operands[1], &constant))
        return NULL;
    IrValue *inner = source->operands[0];
    switch (source->op) {
    case IR_AND:
        if ((constant & field) == field)
            return extract_field(b, intrinsic, inner, offset, width);
        constant = (constant & field) >> offset;
        if (intrinsic == IN_AMDGCN_UBFE && !(constant & (constant + 1)))
            return extract_field(b, intrinsic, inner, offset, __builtin_popcountll(constant));
        return NULL;
    case IR_OR:
    case IR_XOR: return constant & field ? NULL : extract_field(b, intrinsic, inner, offset, width);
    case IR_SHL:
        return constant <= offset ? extract_field(b, intrinsic, inner, offset - constant, width)
                                  : NULL;
    case IR_LSHR:
    case IR_ASHR:
        return constant <= opt_width(source) - offset - width
                   ? extract_field(b, intrinsic, inner, offset + constant, width)
                   : NULL;
    default: return NULL;
    }
}

/* Offset and width count modulo the width of the type. */
static IrValue *fold_field(IrBuilder *b, IrInst *inst, IrIntrinsic intrinsic)
{
    IrValue *source = inst->operands[0];
    bool is_signed = intrinsic == IN_AMDGCN_SBFE;
    unsigned size = inst->type->bits;
    uint64_t offset, width;
    if (!ir_is_int(inst->type) || (size != 32 && size != 64))
        return NULL;
    bool has_width = ir_constant_bits(inst->operands[2], &width);
    if (ir_is_zero(source) || (has_width && width % size == 0))
        return ir_zero(b->module, inst->type);
    if (!has_width || !ir_constant_bits(inst->operands[1], &offset))
        return NULL;
    if (offset >= size || width >= size)
        return extract_field(b, intrinsic, source, offset % size, width % size);
    if (offset + width >= size)
        return opt_with(b, is_signed ? IR_ASHR : IR_LSHR, source, (int64_t)offset);
    KnownBits known = opt_known_bits(source);
    uint64_t mask = low_bits(width), bits = known.ones >> offset & mask;
    if (((known.zeros | known.ones) >> offset & mask) == mask)
        return ir_const(b->module, inst->type,
                        is_signed ? (uint64_t)opt_signed(bits, width) : bits);
    IrValue *direct = look_through(b, intrinsic, source, offset, width);
    if (direct)
        return direct;
    if (is_signed)
        return !offset && opt_sign_bits(source) > size - width ? source : NULL;
    if (opt_significant_bits(source) <= offset + width)
        return offset ? opt_with(b, IR_LSHR, source, (int64_t)offset) : source;
    return offset ? NULL : opt_with(b, IR_AND, source, (int64_t)mask);
}

/* A shift or a mask of an extracted field is a narrower field. */
static IrValue *fold_around_field(IrBuilder *b, IrInst *inst)
{
    IrValue *field = inst->operands[0];
    uint64_t constant, offset, width;
    if (ir_intrinsic_of(field) != IN_AMDGCN_UBFE || !ir_is_int(inst->type) ||
        !ir_constant_bits(inst->operands[1], &constant) ||
        !ir_constant_bits(field->operands[1], &offset) ||
        !ir_constant_bits(field->operands[2], &width) || offset + width >= inst->type->bits)
        return NULL;
    if (inst->op == IR_LSHR && constant < width)
        return extract_field(b, IN_AMDGCN_UBFE, field->operands[0], offset + constant,
                             width - constant);
    if (inst->op == IR_AND && constant < low_bits(width) && !(constant & (constant + 1)))
        return extract_field(b, IN_AMDGCN_UBFE, field->operands[0], offset,
                             __builtin_popcountll(constant));
    return NULL;
}

/* A function that can be called runs in its caller's waves. */
static IrValue *fold_wave_size(const Pass *pass, const IrInst *inst)
{
    Target target = ir_function_target(pass->function, pass->options->target);
    if (target_has(&target, FEATURE_WAVE32) && !ir_is_kernel(pass->function) &&
        !ir_is_shader(pass->function))
        return NULL;
    return ir_const(pass->module, inst->type, target_wave_lanes(&target));
}

IrValue *opt_fold_amdgpu(Pass *pass, IrBuilder *b, IrInst *inst)
{
    if (inst->op == IR_LSHR || inst->op == IR_AND)
        return fold_around_field(b, inst);
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    switch (intrinsic) {
    case IN_AMDGCN_WAVE_REDUCE_ADD:
    case IN_AMDGCN_WAVE_REDUCE_SUB:
    case IN_AMDGCN_WAVE_REDUCE_XOR: return fold_reduction(inst->operands[0], false);
    case IN_AMDGCN_WAVE_REDUCE_MIN:
    case IN_AMDGCN_WAVE_REDUCE_UMIN:
    case IN_AMDGCN_WAVE_REDUCE_MAX:
    case IN_AMDGCN_WAVE_REDUCE_UMAX:
    case IN_AMDGCN_WAVE_REDUCE_AND:
    case IN_AMDGCN_WAVE_REDUCE_OR:
    case IN_AMDGCN_READFIRSTLANE:
    case IN_AMDGCN_READLANE: return fold_reduction(inst->operands[0], true);
    case IN_AMDGCN_UBFE:
    case IN_AMDGCN_SBFE: return fold_field(b, inst, intrinsic);
    case IN_AMDGCN_WAVEFRONTSIZE: return fold_wave_size(pass, inst);
    default: return NULL;
    }
}
