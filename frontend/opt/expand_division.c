/* Integer division and remainder, for which GCN has no instruction. */
#include "frontend/opt/pass.h"

#include <gmp.h>

/* A float's reciprocal is off by under 2^-22, which changes no quotient of these by a whole 1. */
enum { SMALL_BITS = 20 };

typedef struct {
    IrValue *quotient, *remainder;
} Division;

static IrValue *multiply_high(IrBuilder *b, IrValue *x, IrValue *y, bool is_signed)
{
    const IrType *wide = ir_int_type(b->module, 2 * x->type->bits);
    IrValue *left = ir_resize(b, x, wide, is_signed), *right = ir_resize(b, y, wide, is_signed);
    IrValue *high = opt_with(b, IR_LSHR, ir_binary(b, IR_MUL, left, right), x->type->bits);
    return ir_cast(b, IR_TRUNC, high, x->type);
}

static Division with_remainder(IrBuilder *b, IrValue *x, IrValue *y, IrValue *quotient)
{
    return (Division){quotient, ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y))};
}

/* From a quotient that is at most `shortfall` too small. */
static Division correct(IrBuilder *b, IrValue *x, IrValue *y, IrValue *estimate, unsigned shortfall)
{
    Division d = with_remainder(b, x, y, estimate);
    while (shortfall--) {
        IrValue *again = ir_compare(b, IR_UGE, d.remainder, y);
        d.quotient = ir_select(b, again, opt_with(b, IR_ADD, d.quotient, 1), d.quotient);
        d.remainder = ir_select(b, again, ir_binary(b, IR_SUB, d.remainder, y), d.remainder);
    }
    return d;
}

static IrValue *to_float(IrBuilder *b, IrValue *integer)
{
    integer = ir_resize(b, integer, ir_int_type(b->module, 32), false);
    return ir_cast(b, IR_UITOFP, integer, ir_type(b->module, IR_TYPE_FLOAT));
}

/* IR allows the reciprocal more error than the hardware has, and so a result out of range. */
static IrValue *from_float(IrBuilder *b, IrValue *real, const IrType *type)
{
    IrValue *integer = ir_cast(b, IR_FPTOUI, real, ir_int_type(b->module, 32));
    return ir_resize(b, ir_unary(b, IR_FREEZE, integer), type, false);
}

static IrValue *scaled(IrBuilder *b, IrValue *real, double factor)
{
    return ir_binary(b, IR_FMUL, real, ir_const_real(b->module, real->type, factor));
}

static IrValue *reciprocal(IrBuilder *b, IrValue *real)
{
    return ir_call_intrinsic(b, IN_AMDGCN_RCP, real->type, &real, 1);
}

/* (x + 1/2) / y is at least 1 / 2y from a whole number, which is more than its error. */
static Division divide_small(IrBuilder *b, IrValue *x, IrValue *y)
{
    IrValue *dividend = to_float(b, x);
    dividend = ir_binary(b, IR_FADD, dividend, ir_const_real(b->module, dividend->type, 0.5));
    IrValue *quotient = ir_binary(b, IR_FMUL, dividend, reciprocal(b, to_float(b, y)));
    return with_remainder(b, x, y, from_float(b, quotient, x->type));
}

/* Just under 2^width / y, to about 22 bits. */
static IrValue *estimate_inverse(IrBuilder *b, IrValue *y)
{
    if (y->type->bits == 32)
        return from_float(b, scaled(b, reciprocal(b, to_float(b, y)), 0x1.fffffcp31), y->type);
    IrValue *upper = scaled(b, to_float(b, opt_with(b, IR_LSHR, y, 32)), 0x1p32);
    IrValue *real = ir_binary(b, IR_FADD, upper, to_float(b, y));
    IrValue *inverse = scaled(b, reciprocal(b, real), 0x1.fffff8p63);
    IrValue *high =
        ir_call_intrinsic(b, IN_TRUNC, real->type, IR_VALUES(scaled(b, inverse, 0x1p-32)));
    IrValue *low = from_float(b, ir_binary(b, IR_FADD, scaled(b, high, -0x1p32), inverse), y->type);
    return ir_binary(b, IR_OR, opt_with(b, IR_SHL, from_float(b, high, y->type), 32), low);
}

/* Each step of Newton's method doubles the bits of the inverse. */
static Division divide_by_inverse(IrBuilder *b, IrValue *x, IrValue *y)
{
    IrValue *inverse = estimate_inverse(b, y);
    IrValue *negated = ir_binary(b, IR_SUB, ir_zero(b->module, y->type), y);
    for (unsigned step = 0; step < y->type->bits / 32; step++) {
        IrValue *error = ir_binary(b, IR_MUL, negated, inverse);
        inverse = ir_binary(b, IR_ADD, inverse, multiply_high(b, inverse, error, false));
    }
    return correct(b, x, y, multiply_high(b, x, inverse, false), 2);
}

/* A bit in each iteration; the dividend is shifted out of `bits` as the quotient is shifted in. */
static Division divide_by_loop(IrBuilder *b, IrValue *x, IrValue *y)
{
    const IrType *type = x->type;
    IrBlock *rest = opt_open_gap(b), *entry = b->block;
    IrBlock *loop = ir_add_block(entry->parent, entry, "divide");
    ir_br(b, loop);
    opt_enter_block(b, loop);
    IrInst *bits = ir_phi(b, type), *partial = ir_phi(b, type);
    IrInst *count = ir_phi(b, ir_int_type(b->module, 32));
    IrValue *doubled = opt_with(b, IR_SHL, partial, 1);
    IrValue *shifted = ir_binary(b, IR_OR, doubled, opt_with(b, IR_LSHR, bits, type->bits - 1));
    IrValue *fits = ir_compare(b, IR_UGE, shifted, y), *room = opt_with(b, IR_SHL, bits, 1);
    Division d = {ir_binary(b, IR_OR, room, ir_cast(b, IR_ZEXT, fits, type)), NULL};
    d.remainder = ir_select(b, fits, ir_binary(b, IR_SUB, shifted, y), shifted);
    IrValue *next = opt_with(b, IR_ADD, count, 1);
    ir_cond_br(b, opt_test(b, IR_ULT, next, type->bits), loop, rest);
    ir_add_incoming(bits, x, entry);
    ir_add_incoming(bits, d.quotient, loop);
    ir_add_incoming(partial, ir_zero(b->module, type), entry);
    ir_add_incoming(partial, d.remainder, loop);
    ir_add_incoming(count, ir_zero(b->module, count->type), entry);
    ir_add_incoming(count, next, loop);
    opt_enter_block(b, rest);
    return d;
}

typedef struct {
    uint64_t multiplier; /* its low `width` bits */
    bool overflows;      /* it has one more */
    unsigned shift;
} Magic;

/* The least shift for which x * multiplier >> width + shift is x / divisor, for x < 2^bits. */
static Magic find_magic(uint64_t divisor, unsigned width, unsigned bits)
{
    Magic magic = {0};
    mpz_t d, multiplier, excess;
    mpz_inits(d, multiplier, excess, NULL);
    mpz_import(d, 1, -1, sizeof divisor, 0, 0, &divisor);
    for (;; magic.shift++) {
        mpz_ui_pow_ui(multiplier, 2, width + magic.shift);
        mpz_cdiv_qr(multiplier, excess, multiplier, d);
        if (mpz_sizeinbase(excess, 2) + bits <= width + magic.shift)
            break;
    }
    magic.overflows = mpz_tstbit(multiplier, width);
    mpz_clrbit(multiplier, width);
    mpz_export(&magic.multiplier, NULL, -1, sizeof magic.multiplier, 0, 0, multiplier);
    mpz_clears(d, multiplier, excess, NULL);
    return magic;
}

static IrValue *unsigned_by_constant(IrBuilder *b, IrValue *x, uint64_t divisor, unsigned bits)
{
    unsigned twos = (unsigned)__builtin_ctzll(divisor), width = x->type->bits;
    if (divisor >> twos == 1)
        return opt_with(b, IR_LSHR, x, twos);
    Magic magic = find_magic(divisor, width, bits);
    if (magic.overflows && twos)
        return unsigned_by_constant(b, opt_with(b, IR_LSHR, x, twos), divisor >> twos, bits - twos);
    IrValue *high = multiply_high(b, x, ir_const(b->module, x->type, magic.multiplier), false);
    if (!magic.overflows)
        return opt_with(b, IR_LSHR, high, magic.shift);
    IrValue *half = opt_with(b, IR_LSHR, ir_binary(b, IR_SUB, x, high), 1);
    return opt_with(b, IR_LSHR, ir_binary(b, IR_ADD, half, high), magic.shift - 1);
}

static IrValue *signed_by_constant(IrBuilder *b, IrValue *x, int64_t divisor)
{
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    unsigned twos = (unsigned)__builtin_ctzll(magnitude), width = x->type->bits;
    IrValue *quotient = x, *sign = opt_with(b, IR_ASHR, x, width - 1);
    if (magnitude >> twos != 1) {
        Magic magic = find_magic(magnitude, width, width - 1);
        quotient = multiply_high(b, x, ir_const(b->module, x->type, magic.multiplier), true);
        if (magic.multiplier >> (width - 1))
            quotient = ir_binary(b, IR_ADD, quotient, x);
        quotient = ir_binary(b, IR_SUB, opt_with(b, IR_ASHR, quotient, magic.shift), sign);
    } else if (twos) {
        IrValue *biased = ir_binary(b, IR_ADD, x, opt_with(b, IR_LSHR, sign, width - twos));
        quotient = opt_with(b, IR_ASHR, biased, twos);
    }
    return divisor < 0 ? ir_binary(b, IR_SUB, ir_zero(b->module, x->type), quotient) : quotient;
}

/* No magnitude has more than `bits` bits. */
static Division divide_unsigned(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits)
{
    if (x->type->bits > 64)
        return divide_by_loop(b, x, y);
    return bits <= SMALL_BITS ? divide_small(b, x, y) : divide_by_inverse(b, x, y);
}

static Division divide_signed(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits)
{
    IrValue *x_sign = opt_with(b, IR_ASHR, x, x->type->bits - 1);
    IrValue *y_sign = opt_with(b, IR_ASHR, y, y->type->bits - 1);
    IrValue *dividend = opt_negate_if(b, x, x_sign);
    Division d = divide_unsigned(b, dividend, opt_negate_if(b, y, y_sign), bits);
    d.quotient = opt_negate_if(b, d.quotient, ir_binary(b, IR_XOR, x_sign, y_sign));
    d.remainder = opt_negate_if(b, d.remainder, x_sign);
    return d;
}

/* For a signed value, one more than it needs: the least of them, negated, must fit as well. */
static unsigned bits_needed(const IrValue *value, bool is_signed)
{
    unsigned width = value->type->bits;
    unsigned bits = is_signed ? width - opt_sign_bits(value) + 2 : opt_significant_bits(value);
    return MIN_OF(bits, width);
}

static IrValue *expand_scalar(Pass *pass UNUSED, IrBuilder *b, IrInst *inst)
{
    bool is_signed = inst->op == IR_SDIV || inst->op == IR_SREM;
    IrValue *x = inst->operands[0], *y = inst->operands[1];
    unsigned x_bits = bits_needed(x, is_signed), y_bits = bits_needed(y, is_signed);
    unsigned bits = MAX_OF(x_bits, y_bits);
    const IrType *type = ir_int_type(b->module, bits <= 32 ? 32 : MAX_OF(bits, 64));
    Division d;
    x = ir_resize(b, x, type, is_signed);
    if (y->kind == IR_VALUE_INT && bits <= 64 && !ir_is_zero(y)) {
        uint64_t divisor = is_signed ? (uint64_t)ir_signed_value(y) : y->words[0];
        IrValue *quotient = is_signed ? signed_by_constant(b, x, (int64_t)divisor)
                                      : unsigned_by_constant(b, x, divisor, bits);
        d = with_remainder(b, x, ir_const(b->module, type, divisor), quotient);
    } else {
        y = ir_resize(b, y, type, is_signed);
        d = is_signed ? divide_signed(b, x, y, bits) : divide_unsigned(b, x, y, bits);
    }
    bool wants_quotient = inst->op == IR_UDIV || inst->op == IR_SDIV;
    return ir_resize(b, wants_quotient ? d.quotient : d.remainder, inst->type, is_signed);
}

static IrValue *expand(Pass *pass, IrBuilder *b, IrInst *inst)
{
    if (inst->op < IR_UDIV || inst->op > IR_SREM)
        return NULL;
    return opt_expand_elements(pass, b, inst, expand_scalar);
}

void opt_expand_division(Pass *pass)
{
    uint32_t before = pass->function->value_count;
    opt_expand_each(pass, expand);
    if (pass->function->value_count == before)
        return;
    ir_refresh(pass->function);
    opt_eliminate_dead(pass);
}
