/* frem, modf and sincos from simpler operations on floats. */
#include "frontend/opt/pass.h"

#include <math.h>

static IrValue *call1(IrBuilder *b, IrIntrinsic intrinsic, IrValue *x)
{
    return ir_call_intrinsic(b, intrinsic, x->type, &x, 1);
}

static IrValue *is_infinite(IrBuilder *b, IrValue *x)
{
    return ir_compare(b, IR_FCMP_OEQ, call1(b, IN_FABS, x),
                      ir_const_real(b->module, x->type, INFINITY));
}

static IrValue *split_float(IrBuilder *b, IrValue *x, IrValue **exponent)
{
    const IrType *fields[] = {x->type, ir_int_type(b->module, 32)};
    IrValue *both =
        ir_call_intrinsic(b, IN_FREXP, ir_struct_type(b->module, fields, 2, false), &x, 1);
    *exponent = ir_extract_value(b, both, 1);
    return ir_extract_value(b, both, 0);
}

/*
 * The remainder of `dividend` * 2^`shift` by `divisor`, both from 1/2 up to 1: long division, half
 * a fraction at a time. A quotient that short is good to a unit, and each remainder is exact.
 */
static IrValue *long_division(IrBuilder *b, IrValue *dividend, IrValue *divisor, IrValue *shift)
{
    const IrType *type = dividend->type;
    IrValue *inverse = ir_binary(b, IR_FDIV, ir_const_real(b->module, type, 1), divisor);
    IrBlock *rest = opt_open_gap(b), *entry = b->block;
    IrBlock *loop = ir_add_block(entry->parent, entry, "remainder");
    ir_br(b, loop);
    opt_enter_block(b, loop);
    IrInst *partial = ir_phi(b, type), *left = ir_phi(b, shift->type);
    IrValue *step =
        opt_call2(b, IN_SMIN, left, ir_const(b->module, left->type, ir_fraction_bits(type) / 2));
    IrValue *scaled = opt_call2(b, IN_LDEXP, partial, step);
    IrValue *quotient = call1(b, IN_RINT, ir_binary(b, IR_FMUL, scaled, inverse));
    IrValue *near = ir_call_intrinsic(b, IN_FMA, type,
                                      IR_VALUES(ir_unary(b, IR_FNEG, quotient), divisor, scaled));
    IrValue *overshot = ir_compare(b, IR_FCMP_OLT, near, ir_zero(b->module, type));
    IrValue *remainder = ir_select(b, overshot, ir_binary(b, IR_FADD, near, divisor), near);
    IrValue *still_left = ir_binary(b, IR_SUB, left, step);
    ir_cond_br(b, opt_test(b, IR_SGT, still_left, 0), loop, rest);
    ir_add_incoming(partial, dividend, entry);
    ir_add_incoming(partial, remainder, loop);
    ir_add_incoming(left, shift, entry);
    ir_add_incoming(left, still_left, loop);
    opt_enter_block(b, rest);
    return remainder;
}

static IrValue *expand_remainder(Pass *pass UNUSED, IrBuilder *b, IrInst *inst)
{
    IrModule *module = b->module;
    const IrType *type = inst->type->bits < 32 ? ir_type(module, IR_TYPE_FLOAT) : inst->type;
    IrValue *x = ir_cast(b, IR_FPEXT, inst->operands[0], type);
    IrValue *y = ir_cast(b, IR_FPEXT, inst->operands[1], type);
    IrValue *x_size = call1(b, IN_FABS, x), *y_size = call1(b, IN_FABS, y), *x_exponent,
            *y_exponent;
    IrValue *unbounded = ir_compare(b, IR_FCMP_UEQ, x_size, ir_const_real(module, type, INFINITY));
    IrValue *invalid =
        ir_binary(b, IR_OR, unbounded, ir_compare(b, IR_FCMP_UEQ, y, ir_zero(module, type)));
    IrValue *small = ir_compare(b, IR_FCMP_OLT, x_size, y_size);
    IrValue *dividend = split_float(b, x_size, &x_exponent);
    IrValue *divisor = split_float(b, y_size, &y_exponent);
    IrValue *shift = ir_binary(b, IR_SUB, x_exponent, y_exponent);
    shift = ir_select(b, ir_binary(b, IR_OR, invalid, small), ir_zero(module, shift->type), shift);
    IrValue *size = opt_call2(b, IN_LDEXP, long_division(b, dividend, divisor, shift), y_exponent);
    IrValue *result = ir_select(b, small, x, opt_call2(b, IN_COPYSIGN, size, x));
    result = ir_select(b, invalid, ir_const_real(module, type, NAN), result);
    return ir_cast(b, IR_FPTRUNC, result, inst->type);
}

static IrValue *pair(IrBuilder *b, const IrType *type, IrValue *first, IrValue *second)
{
    return ir_insert_value(b, ir_insert_value(b, ir_poison(b->module, type), first, 0), second, 1);
}

static IrValue *expand(Pass *pass, IrBuilder *b, IrInst *inst)
{
    IrIntrinsic intrinsic = ir_intrinsic_of(inst);
    if (inst->type->has_foreign)
        return NULL;
    if (inst->op == IR_FREM)
        return opt_expand_elements(pass, b, inst, expand_remainder);
    if ((intrinsic != IN_MODF && intrinsic != IN_SINCOS) ||
        inst->type->fields[0] != inst->type->fields[1])
        return NULL;
    IrValue *x = inst->operands[0];
    if (intrinsic == IN_SINCOS) {
        IrValue *sine = call1(b, IN_SIN, x);
        return pair(b, inst->type, sine, call1(b, IN_COS, x));
    }
    IrValue *whole = call1(b, IN_TRUNC, x), *fraction = ir_binary(b, IR_FSUB, x, whole);
    fraction = ir_select(b, is_infinite(b, x), ir_zero(b->module, x->type), fraction);
    return pair(b, inst->type, opt_call2(b, IN_COPYSIGN, fraction, x), whole);
}

void opt_expand_floats(Pass *pass)
{
    opt_expand_each(pass, expand);
}
