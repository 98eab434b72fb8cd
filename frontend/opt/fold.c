/*
 * Computes operations on constants. Where IR gives poison, any value is right, so flags are
 * ignored, and undef and poison are read as zero. Floats are folded only where no mode matters.
 */
#include "frontend/opt/pass.h"

#include <math.h>

enum { MAX_OPERANDS = 3, MAX_FOLDED_BITS = 2048 };

/* One element of an operation. */
typedef struct {
    IrModule *module;
    const IrInst *inst;
    const IrType *type, *source; /* of the result, and of the first operand */
    uint64_t bits[MAX_OPERANDS];
} Element;

static IrValue *integer(const Element *e, uint64_t bits)
{
    return ir_const(e->module, e->type, bits);
}

static IrValue *fold_division(const Element *e)
{
    uint64_t a = e->bits[0], b = e->bits[1];
    int64_t sa = opt_signed(a, e->type->bits), sb = opt_signed(b, e->type->bits);
    if (!b)
        return NULL;
    switch (e->inst->op) {
    case IR_UDIV: return integer(e, a / b);
    case IR_UREM: return integer(e, a % b);
    case IR_SDIV: return integer(e, sb == -1 ? -a : (uint64_t)(sa / sb));
    default: return integer(e, sb == -1 ? 0 : (uint64_t)(sa % sb));
    }
}

static IrValue *fold_integers(const Element *e)
{
    uint64_t a = e->bits[0], b = e->bits[1];
    unsigned width = e->type->bits;
    switch (e->inst->op) {
    case IR_ADD: return integer(e, a + b);
    case IR_SUB: return integer(e, a - b);
    case IR_MUL: return integer(e, a * b);
    case IR_AND: return integer(e, a & b);
    case IR_OR: return integer(e, a | b);
    case IR_XOR: return integer(e, a ^ b);
    case IR_SHL: return integer(e, b < width ? a << b : 0);
    case IR_LSHR: return integer(e, b < width ? a >> b : 0);
    case IR_ASHR: return integer(e, b < width ? (uint64_t)(opt_signed(a, width) >> b) : 0);
    default: return fold_division(e);
    }
}

static bool compare_integers(IrPredicate predicate, uint64_t a, uint64_t b, unsigned width)
{
    uint64_t flip = predicate >= IR_SGT ? UINT64_C(1) << (width - 1) : 0;
    switch (predicate) {
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_UGT:
    case IR_SGT: return (a ^ flip) > (b ^ flip);
    case IR_UGE:
    case IR_SGE: return (a ^ flip) >= (b ^ flip);
    case IR_ULT:
    case IR_SLT: return (a ^ flip) < (b ^ flip);
    default: return (a ^ flip) <= (b ^ flip);
    }
}

/* Neither a denormal nor a NaN. */
static bool is_ordinary(const IrType *type, uint64_t bits)
{
    uint64_t magnitude = bits & low_bits(type->bits - 1);
    return (!magnitude || magnitude >> ir_fraction_bits(type)) && !isnan(ir_real_value(type, bits));
}

/* A double has over twice the precision of the narrower types, so rounding twice is harmless. */
static IrValue *real(const Element *e, double value)
{
    IrValue *result = ir_const_real(e->module, e->type, value);
    return is_ordinary(e->type, result->words[0]) ? result : NULL;
}

static IrValue *fold_floats(const Element *e)
{
    double a = ir_real_value(e->source, e->bits[0]), b = ir_real_value(e->source, e->bits[1]);
    if (!is_ordinary(e->source, e->bits[0]) || !is_ordinary(e->source, e->bits[1]))
        return NULL;
    switch (e->inst->op) {
    case IR_FADD: return real(e, a + b);
    case IR_FSUB: return real(e, a - b);
    case IR_FMUL: return real(e, a * b);
    case IR_FDIV: return b != 0 ? real(e, a / b) : NULL;
    case IR_FREM: return real(e, fmod(a, b));
    case IR_FPTRUNC:
    case IR_FPEXT: return real(e, a);
    case IR_FPTOUI: return integer(e, a > -1 && a < 0x1p64 ? (uint64_t)a : 0);
    case IR_FPTOSI: return integer(e, a >= -0x1p63 && a < 0x1p63 ? (uint64_t)(int64_t)a : 0);
    default: {
        IrPredicate relation = a < b ? IR_FCMP_OLT : a > b ? IR_FCMP_OGT : IR_FCMP_OEQ;
        return integer(e, (e->inst->predicate & relation) != 0);
    }
    }
}

static IrValue *fold_to_float(const Element *e)
{
    int64_t as_signed = opt_signed(e->bits[0], e->source->bits);
    bool negative = e->inst->op == IR_SITOFP && as_signed < 0;
    uint64_t magnitude = negative ? -(uint64_t)as_signed : e->bits[0];
    if (magnitude >> 53) /* a double would round it */
        return NULL;
    return real(e, negative ? -(double)magnitude : (double)magnitude);
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    uint64_t result = 0;
    FOR_EACH_BIT(bit, bits)
        result |= UINT64_C(1) << (width - 1 - bit);
    return result;
}

static IrValue *fold_intrinsic(const Element *e)
{
    uint64_t a = e->bits[0], b = e->bits[1];
    unsigned width = e->source->bits, by = (unsigned)(e->bits[2] % width);
    uint64_t sign = UINT64_C(1) << (width - 1);
    switch (ir_intrinsic_of(e->inst)) {
    case IN_UMIN: return integer(e, MIN_OF(a, b));
    case IN_UMAX: return integer(e, MAX_OF(a, b));
    case IN_SMIN: return integer(e, (a ^ sign) < (b ^ sign) ? a : b);
    case IN_SMAX: return integer(e, (a ^ sign) > (b ^ sign) ? a : b);
    case IN_ABS: return integer(e, a & sign ? -a : a);
    case IN_CTPOP: return integer(e, (uint64_t)__builtin_popcountll(a));
    case IN_CTLZ: return integer(e, a ? (uint64_t)__builtin_clzll(a) + width - 64 : width);
    case IN_CTTZ: return integer(e, a ? (uint64_t)__builtin_ctzll(a) : width);
    case IN_BSWAP: return integer(e, __builtin_bswap64(a) >> (64 - width));
    case IN_BITREVERSE: return integer(e, reversed(a, width));
    case IN_FSHL: return integer(e, by ? a << by | b >> (width - by) : a);
    case IN_FSHR: return integer(e, by ? a << (width - by) | b >> by : b);
    case IN_FABS: return integer(e, a & ~sign);
    case IN_COPYSIGN: return integer(e, (a & ~sign) | (b & sign));
    default: return NULL;
    }
}

static IrValue *fold_element(const Element *e, bool default_rounding)
{
    const IrInst *inst = e->inst;
    uint64_t a = e->bits[0];
    switch (inst->op) {
    case IR_TRUNC:
    case IR_ZEXT: return integer(e, a);
    case IR_SEXT: return ir_const_signed(e->module, e->type, opt_signed(a, e->source->bits));
    default: break;
    }
    if (e->type->bits > 64)
        return NULL;
    if (ir_op_class(inst->op) == IR_CLASS_INT_BINARY)
        return fold_integers(e);
    switch (inst->op) {
    case IR_ICMP:
        return integer(e, compare_integers(inst->predicate, a, e->bits[1], e->source->bits));
    case IR_FNEG: return integer(e, a ^ UINT64_C(1) << (e->type->bits - 1));
    case IR_CALL: return fold_intrinsic(e);
    case IR_UITOFP:
    case IR_SITOFP: return default_rounding ? fold_to_float(e) : NULL;
    default: return default_rounding ? fold_floats(e) : NULL;
    }
}

static bool is_number(const IrType *type)
{
    return ir_is_int(ir_scalar(type)) || ir_is_float(ir_scalar(type));
}

/* The words of one element of a constant (of the constant, if it is a scalar); NULL if unknown. */
static const uint64_t *element_words(IrModule *module, const IrValue *value, uint32_t index)
{
    if (ir_is_vector(value->type))
        value = ir_const_member(module, value, index);
    if (value && ir_is_undefined(value))
        value = ir_zero(module, value->type);
    return value && (value->kind == IR_VALUE_INT || value->kind == IR_VALUE_FLOAT) ? value->words
                                                                                   : NULL;
}

static IrValue *assemble(Pass *pass, const IrType *type, IrValue **elements)
{
    return ir_is_vector(type) ? ir_const_aggregate(pass->module, type, elements) : elements[0];
}

static void copy_bits(uint64_t *to, size_t to_bit, const uint64_t *from, size_t from_bit,
                      size_t count)
{
    for (size_t i = 0; i < count; i++, to_bit++, from_bit++)
        to[to_bit / 64] |= (from[from_bit / 64] >> from_bit % 64 & 1) << to_bit % 64;
}

static IrValue *fold_bitcast(Pass *pass, const IrInst *inst)
{
    const IrValue *source = inst->operands[0];
    uint64_t all[MAX_FOLDED_BITS / 64] = {0};
    for (uint32_t i = 0; i < ir_length(source->type); i++) {
        const uint64_t *words = element_words(pass->module, source, i);
        if (!words)
            return NULL;
        copy_bits(all, i * opt_width(source), words, 0, opt_width(source));
    }
    IrValue **elements = ARENA_NEW(&pass->arena, IrValue *, ir_length(inst->type));
    for (uint32_t i = 0; i < ir_length(inst->type); i++) {
        uint64_t words[MAX_FOLDED_BITS / 64] = {0};
        copy_bits(words, 0, all, i * opt_width(inst), opt_width(inst));
        elements[i] = ir_const_words(pass->module, ir_scalar(inst->type), words);
    }
    return assemble(pass, inst->type, elements);
}

static bool is_elementwise(const IrInst *inst)
{
    IrOpClass op_class = ir_op_class(inst->op);
    return op_class == IR_CLASS_INT_BINARY || op_class == IR_CLASS_FLOAT_BINARY ||
           op_class == IR_CLASS_CAST || inst->op == IR_ICMP || inst->op == IR_FCMP ||
           inst->op == IR_FNEG || (inst->op == IR_CALL && !ir_effects(inst));
}

IrValue *opt_fold_constants(Pass *pass, const IrInst *inst)
{
    uint32_t count = inst->op == IR_CALL ? ir_argument_count(inst) : inst->operand_count;
    if (!count || count > MAX_OPERANDS || !ir_is_constant(inst->operands[0]) ||
        !is_elementwise(inst) || !is_number(inst->type) || inst->type->bits > MAX_FOLDED_BITS)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!ir_is_constant(inst->operands[i]) || !is_number(inst->operands[i]->type))
            return NULL;
    if (inst->op == IR_BITCAST)
        return fold_bitcast(pass, inst);
    Element e = {
        pass->module, inst, ir_scalar(inst->type), ir_scalar(inst->operands[0]->type), {0}};
    if ((e.source->bits > 64 && (inst->op != IR_TRUNC || e.type->bits > 64)) ||
        ir_length(inst->type) != ir_length(inst->operands[0]->type))
        return NULL;
    IrValue **elements = ARENA_NEW(&pass->arena, IrValue *, ir_length(inst->type));
    for (uint32_t element = 0; element < ir_length(inst->type); element++) {
        for (uint32_t i = 0; i < count; i++) {
            const IrValue *operand = inst->operands[i];
            const uint64_t *words =
                element < ir_length(operand->type) || !ir_is_vector(operand->type)
                    ? element_words(pass->module, operand, element)
                    : NULL;
            if (!words)
                return NULL;
            e.bits[i] = words[0];
        }
        elements[element] = fold_element(&e, !(pass->function->attrs.flags & IR_ATTR_STRICTFP));
        if (!elements[element])
            return NULL;
    }
    return assemble(pass, inst->type, elements);
}
