/* Spells out the target-independent intrinsics, and the conversions, that GCN has nothing for. */
#include "core/enum_order.h"
#include "frontend/opt/pass.h"

#include <math.h>

static IrValue *sign_of(IrBuilder *b, IrValue *value)
{
    return opt_with(b, IR_ASHR, value, opt_width(value) - 1);
}

static IrValue *signed_maximum(IrBuilder *b, const IrType *type)
{
    return opt_with(b, IR_LSHR, ir_const_signed(b->module, type, -1), 1);
}

/* The least value if `direction` is negative, and else the greatest. */
static IrValue *signed_limit(IrBuilder *b, IrValue *direction)
{
    IrValue *sign = sign_of(b, direction);
    return ir_binary(b, IR_XOR, sign, signed_maximum(b, direction->type));
}

/* Returns the wrapped result. */
static IrValue *checked(IrBuilder *b, IrOp op, bool is_signed, IrValue *x, IrValue *y,
                        IrValue **overflow)
{
    if (op == IR_MUL) {
        const IrType *wide = opt_ints_like(b, x->type, 2 * opt_width(x));
        IrValue *left = ir_resize(b, x, wide, is_signed);
        IrValue *exact = ir_binary(b, IR_MUL, left, ir_resize(b, y, wide, is_signed));
        IrValue *result = ir_cast(b, IR_TRUNC, exact, x->type);
        *overflow = ir_compare(b, IR_NE, exact, ir_resize(b, result, wide, is_signed));
        return result;
    }
    IrValue *result = ir_binary(b, op, x, y);
    if (is_signed) {
        IrValue *should_fall = opt_test(b, op == IR_ADD ? IR_SLT : IR_SGT, y, 0);
        *overflow = ir_binary(b, IR_XOR, should_fall, ir_compare(b, IR_SLT, result, x));
    } else {
        *overflow = op == IR_ADD ? ir_compare(b, IR_ULT, result, x) : ir_compare(b, IR_ULT, x, y);
    }
    return result;
}

static IrValue *with_overflow(IrBuilder *b, IrInst *call, IrOp op, bool is_signed)
{
    IrValue *overflow;
    if (call->type->fields[1] != opt_ints_like(b, call->type->fields[0], 1))
        return NULL;
    IrValue *result = checked(b, op, is_signed, call->operands[0], call->operands[1], &overflow);
    return ir_insert_value(b, ir_insert_value(b, ir_poison(b->module, call->type), result, 0),
                           overflow, 1);
}

static IrValue *saturating(IrBuilder *b, IrOp op, bool is_signed, IrValue *x, IrValue *y)
{
    IrValue *result, *overflow;
    if (op == IR_SHL) {
        result = ir_binary(b, IR_SHL, x, y);
        overflow = ir_compare(b, IR_NE, x, ir_binary(b, is_signed ? IR_ASHR : IR_LSHR, result, y));
    } else {
        result = checked(b, op, is_signed, x, y, &overflow);
    }
    /* A signed operation can overflow only away from zero, on the side of `x`. */
    IrValue *limit =
        is_signed ? signed_limit(b, x) : ir_const_signed(b->module, x->type, op == IR_SUB ? 0 : -1);
    return ir_select(b, overflow, limit, result);
}

ASSERT_CONSECUTIVE(IN_SMUL_FIX, IN_UMUL_FIX, IN_SMUL_FIX_SAT, IN_UMUL_FIX_SAT, IN_SDIV_FIX,
                   IN_UDIV_FIX, IN_SDIV_FIX_SAT, IN_UDIV_FIX_SAT);

static IrValue *fixed_point(IrBuilder *b, IrInst *call, unsigned variant)
{
    bool is_signed = !(variant & 1), saturates = variant & 2, divides = variant & 4;
    unsigned width = opt_width(call);
    uint64_t scale;
    if (!ir_constant_bits(call->operands[2], &scale) || scale > width)
        return NULL;
    const IrType *wide = opt_ints_like(b, call->type, 2 * width);
    IrValue *x = ir_resize(b, call->operands[0], wide, is_signed);
    IrValue *y = ir_resize(b, call->operands[1], wide, is_signed);
    IrValue *exact = divides ? ir_binary(b, is_signed ? IR_SDIV : IR_UDIV,
                                         opt_with(b, IR_SHL, x, (int64_t)scale), y)
                             : opt_with(b, is_signed ? IR_ASHR : IR_LSHR,
                                        ir_binary(b, IR_MUL, x, y), (int64_t)scale);
    IrValue *result = ir_cast(b, IR_TRUNC, exact, call->type);
    if (!saturates)
        return result;
    IrValue *fits = ir_compare(b, IR_EQ, exact, ir_resize(b, result, wide, is_signed));
    IrValue *limit = is_signed
                         ? signed_limit(b, ir_cast(b, IR_TRUNC, sign_of(b, exact), call->type))
                         : ir_const_signed(b->module, call->type, -1);
    return ir_select(b, fits, result, limit);
}

static IrValue *three_way(IrBuilder *b, IrInst *call, bool is_signed)
{
    IrValue *x = call->operands[0], *y = call->operands[1];
    IrValue *above =
        ir_resize(b, ir_compare(b, is_signed ? IR_SGT : IR_UGT, x, y), call->type, false);
    IrValue *below = ir_compare(b, is_signed ? IR_SLT : IR_ULT, x, y);
    return ir_select(b, below, ir_const_signed(b->module, call->type, -1), above);
}

static IrValue *floats_like(IrBuilder *b, IrOp op, IrValue *value, IrTypeKind kind)
{
    return ir_cast(b, op, value, ir_type_like(b->module, value->type, ir_type(b->module, kind)));
}

/* The top bits, with all below them folded into the last, round as the whole number does. */
static IrValue *wide_to_float(IrBuilder *b, IrValue *x, const IrType *type, bool is_signed)
{
    unsigned width = opt_width(x), kept = ir_scalar(type)->bits;
    IrValue *negative = is_signed ? opt_test(b, IR_SLT, x, 0) : NULL;
    if (is_signed)
        x = opt_negate_if(b, x, sign_of(b, x));
    IrValue *zeros = opt_call2(b, IN_CTLZ, opt_with(b, IR_OR, x, 1), ir_const_int(b->module, 1, 0));
    x = ir_binary(b, IR_SHL, x, zeros);
    const IrType *narrow = opt_ints_like(b, type, kept);
    IrValue *top = ir_cast(b, IR_TRUNC, opt_with(b, IR_LSHR, x, width - kept), narrow);
    IrValue *inexact = opt_test(b, IR_NE, opt_with(b, IR_SHL, x, kept), 0);
    top = ir_binary(b, IR_OR, top, ir_cast(b, IR_ZEXT, inexact, narrow));
    IrValue *real = floats_like(b, IR_UITOFP, top, kept == 64 ? IR_TYPE_DOUBLE : IR_TYPE_FLOAT);
    zeros = ir_cast(b, IR_TRUNC, zeros, opt_ints_like(b, type, 32));
    IrValue *exponent = ir_binary(b, IR_SUB, ir_const(b->module, zeros->type, width - kept), zeros);
    real = ir_cast(b, IR_FPTRUNC, opt_call2(b, IN_LDEXP, real, exponent), type);
    return is_signed ? ir_select(b, negative, ir_unary(b, IR_FNEG, real), real) : real;
}

static IrValue *float_to_wide(IrBuilder *b, IrValue *real, const IrType *type)
{
    enum { FRACTION = 52, EXPONENT_MASK = 0x7ff, BIAS = 1023 };
    real = floats_like(b, IR_FPEXT, real, IR_TYPE_DOUBLE);
    IrValue *bits = ir_cast(b, IR_BITCAST, real, opt_ints_like(b, type, 64));
    IrValue *exponent = opt_with(b, IR_AND, opt_with(b, IR_LSHR, bits, FRACTION), EXPONENT_MASK);
    exponent = opt_with(b, IR_SUB, exponent, BIAS + FRACTION);
    IrValue *digits = opt_with(b, IR_AND, bits, (int64_t)low_bits(FRACTION));
    digits = opt_with(b, IR_OR, digits, INT64_C(1) << FRACTION);
    IrValue *up = opt_call2(b, IN_SMAX, exponent, ir_zero(b->module, bits->type));
    IrValue *down = opt_call2(b, IN_UMIN, ir_binary(b, IR_SUB, up, exponent),
                              ir_const(b->module, bits->type, 63));
    IrValue *whole = ir_cast(b, IR_ZEXT, ir_binary(b, IR_LSHR, digits, down), type);
    whole = ir_binary(b, IR_SHL, whole, ir_cast(b, IR_ZEXT, up, type));
    return opt_negate_if(b, whole, ir_cast(b, IR_SEXT, sign_of(b, bits), type));
}

static IrValue *saturating_conversion(IrBuilder *b, IrInst *call, bool is_signed)
{
    IrModule *module = b->module;
    IrValue *real = call->operands[0];
    const IrType *type = call->type;
    IrValue *result = opt_width(call) > 64
                          ? float_to_wide(b, real, type)
                          : ir_cast(b, is_signed ? IR_FPTOSI : IR_FPTOUI, real, type);
    /* A bound that the float cannot hold becomes infinity, which is as good. */
    double bound = ldexp(1, (int)opt_width(call) - is_signed);
    IrValue *most = is_signed ? signed_maximum(b, type) : ir_const_signed(module, type, -1);
    IrValue *least = opt_with(b, IR_XOR, most, -1);
    IrValue *high = ir_const_real(module, real->type, bound);
    IrValue *low = ir_const_real(module, real->type, is_signed ? -bound : 0);
    result = ir_select(b, ir_compare(b, IR_FCMP_OGE, real, high), most, result);
    result = ir_select(b, ir_compare(b, IR_FCMP_OLE, real, low), least, result);
    return ir_select(b, ir_compare(b, IR_FCMP_UNO, real, real), ir_zero(module, type), result);
}

static IrValue *with_flags_of(const IrInst *call, IrValue *value)
{
    if (value != call->operands[0])
        value->flags = call->flags & ir_allowed_flags(value->op);
    return value;
}

/* In order, as the float sum and product must be. */
static IrValue *reduce(IrBuilder *b, IrInst *call, IrOp op, IrIntrinsic step)
{
    bool has_start = op == IR_FADD || op == IR_FMUL;
    IrValue *vector = call->operands[has_start];
    IrValue *result = has_start ? call->operands[0] : ir_extract_element(b, vector, 0);
    for (uint32_t i = !has_start; i < vector->type->count; i++) {
        IrValue *element = ir_extract_element(b, vector, i);
        result = with_flags_of(call, step ? opt_call2(b, step, result, element)
                                          : ir_binary(b, op, result, element));
    }
    return result;
}

static IrValue *rearrange(Pass *pass, IrBuilder *b, IrInst *call, IrIntrinsic intrinsic)
{
    IrValue *vector = call->operands[intrinsic == IN_VECTOR_INSERT], *whole = call->operands[0];
    uint64_t start = 0;
    if (!ir_is_vector(vector->type) || !ir_is_vector(call->type) ||
        vector->type->element != call->type->element ||
        (intrinsic != IN_VECTOR_REVERSE &&
         !ir_constant_bits(call->operands[ir_argument_count(call) - 1], &start)))
        return NULL;
    uint32_t count = ir_length(intrinsic == IN_VECTOR_INSERT ? vector->type : call->type);
    if (start > whole->type->count || count > whole->type->count - start)
        return NULL;
    if (intrinsic == IN_VECTOR_INSERT) {
        for (uint32_t i = 0; i < count; i++)
            whole =
                ir_insert_element(b, whole, ir_extract_element(b, vector, i), (uint32_t)start + i);
        return whole;
    }
    int32_t *mask = ARENA_NEW(&pass->arena, int32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = (int32_t)(intrinsic == IN_VECTOR_REVERSE ? count - 1 - i : start + i);
    return ir_shuffle(b, vector, ir_poison(b->module, vector->type), mask, count);
}

static IrValue *count_up(Pass *pass, IrModule *module, const IrType *type)
{
    if (!ir_is_vector(type))
        return NULL;
    IrValue **members = ARENA_NEW(&pass->arena, IrValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = ir_const(module, type->element, i);
    return ir_const_aggregate(module, type, members);
}

/* Up to LLVM 21 the alignment is the argument after the address; since then, an attribute. */
static IrValue *masked_access(IrBuilder *b, IrInst *call, bool stores)
{
    uint32_t count = ir_argument_count(call);
    if (count < 3 || count > 4)
        return NULL;
    IrValue *address = call->operands[stores], *mask = call->operands[count - 2 + stores];
    IrValue *data = call->operands[stores ? 0 : count - 1];
    uint64_t align = call->call->arguments ? call->call->arguments[stores].align : 0;
    const IrType *element = data->type->element;
    if (!ir_is_vector(data->type) || element->bits != 8 * element->size ||
        mask->type != opt_ints_like(b, data->type, 1) || (!stores && data->type != call->type) ||
        (ir_is_vector(address->type) && address->type->count != data->type->count) ||
        (count == 4 && !ir_constant_bits(call->operands[stores + 1], &align)))
        return NULL;
    for (uint32_t i = 0; i < data->type->count; i++) {
        IrBlock *rest = opt_open_gap(b), *entry = b->block;
        IrBlock *access = ir_add_block(entry->parent, entry, NULL);
        ir_cond_br(b, ir_extract_element(b, mask, i), access, rest);
        opt_enter_block(b, access);
        IrValue *at = ir_is_vector(address->type)
                          ? ir_extract_element(b, address, i)
                          : opt_byte_offset(b, address, (int64_t)(i * element->size));
        uint64_t at_align = opt_align_at(MAX_OF(align, 1), element->size);
        IrValue *done = stores ? ir_store(b, ir_extract_element(b, data, i), at, at_align)
                               : ir_insert_element(b, data, ir_load(b, element, at, at_align), i);
        ir_br(b, rest);
        b->block = rest;
        b->before = call;
        if (!stores) {
            IrInst *phi = ir_phi(b, data->type);
            ir_add_incoming(phi, data, entry);
            ir_add_incoming(phi, done, access);
            data = phi;
        }
    }
    return data;
}

/* NULL unless the intrinsic is a constrained one. */
static IrValue *unconstrained(IrBuilder *b, IrInst *call, IrIntrinsic intrinsic)
{
    IrValue **x = call->operands;
    switch (intrinsic) {
    case IN_CONSTRAINED_FADD: return ir_binary(b, IR_FADD, x[0], x[1]);
    case IN_CONSTRAINED_FSUB: return ir_binary(b, IR_FSUB, x[0], x[1]);
    case IN_CONSTRAINED_FMUL: return ir_binary(b, IR_FMUL, x[0], x[1]);
    case IN_CONSTRAINED_FDIV: return ir_binary(b, IR_FDIV, x[0], x[1]);
    case IN_CONSTRAINED_FREM: return ir_binary(b, IR_FREM, x[0], x[1]);
    case IN_CONSTRAINED_FMA: return ir_call_intrinsic(b, IN_FMA, call->type, x, 3);
    case IN_CONSTRAINED_FMULADD: return ir_call_intrinsic(b, IN_FMULADD, call->type, x, 3);
    case IN_CONSTRAINED_SQRT: return ir_call_intrinsic(b, IN_SQRT, call->type, x, 1);
    case IN_CONSTRAINED_LDEXP: return ir_call_intrinsic(b, IN_LDEXP, call->type, x, 2);
    case IN_CONSTRAINED_FPTRUNC: return ir_cast(b, IR_FPTRUNC, x[0], call->type);
    case IN_CONSTRAINED_FPEXT: return ir_cast(b, IR_FPEXT, x[0], call->type);
    default: return NULL;
    }
}

static IrValue *expand_hint(IrBuilder *b, IrInst *call, IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IN_EXPECT:
    case IN_EXPECT_WITH_PROBABILITY:
    case IN_SSA_COPY:
    case IN_LAUNDER_INVARIANT_GROUP:
    case IN_STRIP_INVARIANT_GROUP: return call->operands[0];
    case IN_ASSUME:
    case IN_DONOTHING:
    case IN_SIDEEFFECT:
    case IN_FAKE_USE:
    case IN_PREFETCH:
    case IN_NOALIAS_SCOPE_DECL:
    case IN_LIFETIME_START:
    case IN_LIFETIME_END:
    case IN_INVARIANT_END: return call;
    case IN_INVARIANT_START: return call->type->sized ? ir_zero(b->module, call->type) : NULL;
    case IN_IS_CONSTANT:
        return ir_const(b->module, call->type, call->operands[0]->kind == IR_VALUE_INT);
    case IN_OBJECTSIZE:
        return ir_const_signed(b->module, call->type, ir_is_zero(call->operands[1]) ? -1 : 0);
    default: return NULL;
    }
}

static IrValue *expand_call(Pass *pass, IrBuilder *b, IrInst *call, IrIntrinsic intrinsic)
{
    IrValue *x = call->operands[0], *y = call->operands[call->operand_count > 1];
    const IrType *half = ir_type(b->module, IR_TYPE_HALF);
    IrValue *plain = unconstrained(b, call, intrinsic);
    if (plain)
        return with_flags_of(call, plain);
    if (intrinsic >= IN_SMUL_FIX && intrinsic <= IN_UDIV_FIX_SAT)
        return fixed_point(b, call, intrinsic - IN_SMUL_FIX);
    switch (intrinsic) {
    case IN_SADD_WITH_OVERFLOW: return with_overflow(b, call, IR_ADD, true);
    case IN_UADD_WITH_OVERFLOW: return with_overflow(b, call, IR_ADD, false);
    case IN_SSUB_WITH_OVERFLOW: return with_overflow(b, call, IR_SUB, true);
    case IN_USUB_WITH_OVERFLOW: return with_overflow(b, call, IR_SUB, false);
    case IN_SMUL_WITH_OVERFLOW: return with_overflow(b, call, IR_MUL, true);
    case IN_UMUL_WITH_OVERFLOW: return with_overflow(b, call, IR_MUL, false);
    case IN_SADD_SAT: return saturating(b, IR_ADD, true, x, y);
    case IN_UADD_SAT: return saturating(b, IR_ADD, false, x, y);
    case IN_SSUB_SAT: return saturating(b, IR_SUB, true, x, y);
    case IN_USUB_SAT: return ir_binary(b, IR_SUB, opt_call2(b, IN_UMAX, x, y), y);
    case IN_SSHL_SAT: return saturating(b, IR_SHL, true, x, y);
    case IN_USHL_SAT: return saturating(b, IR_SHL, false, x, y);
    case IN_SCMP: return three_way(b, call, true);
    case IN_UCMP: return three_way(b, call, false);
    case IN_FPTOSI_SAT: return saturating_conversion(b, call, true);
    case IN_FPTOUI_SAT: return saturating_conversion(b, call, false);
    case IN_CONVERT_FROM_FP16:
        return ir_cast(b, IR_FPEXT, ir_cast(b, IR_BITCAST, x, half), call->type);
    case IN_CONVERT_TO_FP16:
        return ir_cast(b, IR_BITCAST, ir_cast(b, IR_FPTRUNC, x, half), call->type);
    case IN_VECTOR_REDUCE_ADD: return reduce(b, call, IR_ADD, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_MUL: return reduce(b, call, IR_MUL, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_AND: return reduce(b, call, IR_AND, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_OR: return reduce(b, call, IR_OR, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_XOR: return reduce(b, call, IR_XOR, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_FADD: return reduce(b, call, IR_FADD, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_FMUL: return reduce(b, call, IR_FMUL, IR_NOT_INTRINSIC);
    case IN_VECTOR_REDUCE_SMAX: return reduce(b, call, IR_CALL, IN_SMAX);
    case IN_VECTOR_REDUCE_SMIN: return reduce(b, call, IR_CALL, IN_SMIN);
    case IN_VECTOR_REDUCE_UMAX: return reduce(b, call, IR_CALL, IN_UMAX);
    case IN_VECTOR_REDUCE_UMIN: return reduce(b, call, IR_CALL, IN_UMIN);
    case IN_VECTOR_REDUCE_FMAX: return reduce(b, call, IR_CALL, IN_MAXNUM);
    case IN_VECTOR_REDUCE_FMIN: return reduce(b, call, IR_CALL, IN_MINNUM);
    case IN_VECTOR_REDUCE_FMAXIMUM: return reduce(b, call, IR_CALL, IN_MAXIMUM);
    case IN_VECTOR_REDUCE_FMINIMUM: return reduce(b, call, IR_CALL, IN_MINIMUM);
    case IN_STEPVECTOR: return count_up(pass, b->module, call->type);
    case IN_VECTOR_REVERSE:
    case IN_VECTOR_EXTRACT:
    case IN_VECTOR_INSERT: return rearrange(pass, b, call, intrinsic);
    case IN_MASKED_LOAD:
    case IN_MASKED_GATHER: return masked_access(b, call, false);
    case IN_MASKED_STORE:
    case IN_MASKED_SCATTER: return masked_access(b, call, true);
    default: return expand_hint(b, call, intrinsic);
    }
}

static IrValue *expand(Pass *pass, IrBuilder *b, IrInst *inst)
{
    IrValue *x = inst->operand_count ? inst->operands[0] : inst;
    if (inst->type->has_foreign || x->type->has_foreign)
        return NULL;
    if ((inst->op == IR_UITOFP || inst->op == IR_SITOFP) && opt_width(x) > 64)
        return wide_to_float(b, x, inst->type, inst->op == IR_SITOFP);
    if ((inst->op == IR_FPTOUI || inst->op == IR_FPTOSI) && opt_width(inst) > 64)
        return float_to_wide(b, x, inst->type);
    return inst->op == IR_CALL ? expand_call(pass, b, inst, ir_intrinsic_of(inst)) : NULL;
}

void opt_expand_intrinsics(Pass *pass)
{
    /* The declarations of scopes, laundering and lifetime markers go, and they bound these. */
    static const char *const bounded[] = {"noalias", "invariant.group", "tbaa", "tbaa.struct"};
    FOR_EACH_BLOCK(block, pass->function)
        FOR_EACH_INST(inst, block)
            for (size_t i = 0; inst->attachments && i < COUNT_OF(bounded); i++)
                inst->attachments = ir_attach(pass->module, inst->attachments, bounded[i], NULL);
    opt_expand_each(pass, expand);
}
