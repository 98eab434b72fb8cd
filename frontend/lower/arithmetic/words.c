/* Arithmetic on one dword. */
#include "frontend/lower/arithmetic/builder.h"

enum { SHIFT_MASK = 31, SPARE_BITS_OF_24 = 8, FIELD_WIDTH_SHIFT = 16 };

static bool both_constant(Val x, Val y)
{
    return is_constant(x) && is_constant(y);
}

static bool any_vector(Val x, Val y)
{
    return is_vector(x) || is_vector(y);
}

static Val either_unit(Builder *b, Opcode scalar, Opcode vector, Val x, Val y)
{
    return alu(b, any_vector(x, y) ? vector : scalar, x, y, NO_VAL);
}

static void constant_last(Val *x, Val *y)
{
    if (is_constant(*x)) {
        Val first = *y;
        *y = *x;
        *x = first;
    }
}

static int least_zeros(const Builder *b, Val x, Val y)
{
    return (int)MIN_OF(known_zeros(b, x), known_zeros(b, y));
}

static int least_signs(const Builder *b, Val x, Val y)
{
    return (int)MIN_OF(known_signs(b, x), known_signs(b, y));
}

Val word_unary(Builder *b, Opcode scalar, Opcode vector, Val x)
{
    return alu(b, is_vector(x) ? vector : scalar, x, NO_VAL, NO_VAL);
}

Val word_add(Builder *b, Val x, Val y)
{
    constant_last(&x, &y);
    if (both_constant(x, y))
        return constant(x.number + y.number);
    if (equals(y, 0))
        return x;
    Val sum = either_unit(b, OP_s_add_i32, vector_add_op(b->target, false), x, y);
    return note_zeros(b, note_signs(b, sum, least_signs(b, x, y) - 1), least_zeros(b, x, y) - 1);
}

Val word_sub(Builder *b, Val x, Val y)
{
    if (is_constant(y))
        return word_add(b, x, constant(-y.number));
    Val difference = either_unit(b, OP_s_sub_i32, vector_add_op(b->target, true), x, y);
    return note_signs(b, difference, least_signs(b, x, y) - 1);
}

Val word_mul(Builder *b, Val x, Val y)
{
    constant_last(&x, &y);
    if (both_constant(x, y))
        return constant(x.number * y.number);
    if (is_constant(y) && !(y.number & (y.number - 1)))
        return y.number ? word_shl(b, x, constant((uint32_t)__builtin_ctz(y.number))) : y;
    Opcode vector = least_zeros(b, x, y) >= SPARE_BITS_OF_24   ? OP_v_mul_u32_u24
                    : least_signs(b, x, y) >= SPARE_BITS_OF_24 ? OP_v_mul_i32_i24
                                                               : OP_v_mul_lo_u32;
    Val product = either_unit(b, OP_s_mul_i32, vector, x, y);
    note_signs(b, product, (int)(known_signs(b, x) + known_signs(b, y)) - 32);
    return note_zeros(b, product, (int)(known_zeros(b, x) + known_zeros(b, y)) - 32);
}

Val word_mul_high(Builder *b, Val x, Val y, bool is_signed)
{
    constant_last(&x, &y);
    int zeros = is_signed ? 0 : (int)(known_zeros(b, x) + known_zeros(b, y));
    if (zeros >= 32 || (!is_signed && equals(y, 1)))
        return constant(0);
    if (both_constant(x, y) && !is_signed)
        return constant((uint32_t)((uint64_t)x.number * y.number >> 32));
    Opcode scalar = is_signed ? OP_s_mul_hi_i32 : OP_s_mul_hi_u32;
    bool narrow = (is_signed ? least_signs(b, x, y) : least_zeros(b, x, y)) >= SPARE_BITS_OF_24;
    Opcode vector = is_signed ? (narrow ? OP_v_mul_hi_i32_i24 : OP_v_mul_hi_i32)
                              : (narrow ? OP_v_mul_hi_u32_u24 : OP_v_mul_hi_u32);
    Val high = either_unit(b, isa_available(b->target, scalar) ? scalar : vector, vector, x, y);
    return note_zeros(b, any_vector(x, y) ? high : to_scalar(b, high), zeros);
}

bool match_shift_right(const Builder *b, Val value, bool is_signed, Val *x, unsigned *amount)
{
    const MInst *def = def_of(b->function, value);
    bool reversed = is_op(def, is_signed ? OP_v_ashrrev_i32 : OP_v_lshrrev_b32);
    if ((!reversed && !is_op(def, is_signed ? OP_s_ashr_i32 : OP_s_lshr_b32)) ||
        !is_constant(def->src[!reversed].at[0]))
        return false;
    *x = def->src[reversed].at[0];
    *amount = def->src[!reversed].at[0].number;
    return true;
}

static bool match_shift_left(const Builder *b, Val value, Val *x, unsigned *amount)
{
    const MInst *def = def_of(b->function, value);
    bool reversed = is_op(def, OP_v_lshlrev_b32);
    if ((!reversed && !is_op(def, OP_s_lshl_b32)) || !is_constant(def->src[!reversed].at[0]))
        return false;
    *x = def->src[reversed].at[0];
    *amount = def->src[!reversed].at[0].number;
    return true;
}

/* Whether `value` is `*x` cut to its low `*bits` bits. */
static bool match_low_bits(const Builder *b, Val value, Val *x, unsigned *bits)
{
    const MInst *def = def_of(b->function, value);
    if (!is_op(def, OP_v_and_b32) && !is_op(def, OP_s_and_b32))
        return false;
    Val mask = def->src[1].at[0];
    *x = def->src[0].at[0];
    *bits = 32 - known_zeros(b, mask);
    return is_constant(mask) && mask.number == low_bits(*bits);
}

static Val extract(Builder *b, Val x, unsigned offset, unsigned width, bool is_signed)
{
    Val field;
    if (is_vector(x))
        field =
            alu(b, is_signed ? OP_v_bfe_i32 : OP_v_bfe_u32, x, constant(offset), constant(width));
    else if (is_signed && !offset && (width == 8 || width == 16))
        field = alu(b, width == 8 ? OP_s_sext_i32_i8 : OP_s_sext_i32_i16, x, NO_VAL, NO_VAL);
    else
        field = alu(b, is_signed ? OP_s_bfe_i32 : OP_s_bfe_u32, x,
                    constant(offset | width << FIELD_WIDTH_SHIFT), NO_VAL);
    return is_signed ? note_signs(b, field, 32 - (int)width)
                     : note_zeros(b, field, 32 - (int)width);
}

Val word_field(Builder *b, Val x, unsigned offset, unsigned width, bool is_signed)
{
    Val inner;
    unsigned count;
    if (!width)
        return constant(0);
    unsigned known = is_signed ? known_signs(b, x) : known_zeros(b, x);
    if (offset + width + known >= 32)
        return is_signed ? word_ashr(b, x, constant(offset)) : word_lshr(b, x, constant(offset));
    if (is_constant(x)) {
        uint32_t field = x.number >> offset & (uint32_t)low_bits(width);
        uint32_t sign = is_signed ? 1u << (width - 1) : 0;
        return constant((field ^ sign) - sign);
    }
    if ((match_shift_right(b, x, false, &inner, &count) ||
         match_shift_right(b, x, true, &inner, &count)) &&
        count + offset + width <= 32)
        return word_field(b, inner, count + offset, width, is_signed);
    if (match_low_bits(b, x, &inner, &count) && offset + width <= count)
        return word_field(b, inner, offset, width, is_signed);
    if (offset || is_signed)
        return extract(b, x, offset, width, is_signed);
    Val masked = either_unit(b, OP_s_and_b32, OP_v_and_b32, x, constant((uint32_t)low_bits(width)));
    return note_zeros(b, masked, 32 - (int)width);
}

Val word_extend(Builder *b, Val x, unsigned bits, bool is_signed)
{
    return word_field(b, x, 0, bits, is_signed);
}

Val word_and(Builder *b, Val x, Val y)
{
    constant_last(&x, &y);
    if (both_constant(x, y))
        return constant(x.number & y.number);
    uint32_t possible = (uint32_t)low_bits(32 - known_zeros(b, x));
    if (same_val(x, y) || (is_constant(y) && !(possible & ~y.number)))
        return x;
    if (is_constant(y) && !(y.number & (y.number + 1)))
        return word_extend(b, x, 32 - known_zeros(b, y), false);
    if (is_constant(y) && !(possible & y.number))
        return constant(0);
    Val result = either_unit(b, OP_s_and_b32, OP_v_and_b32, x, y);
    return note_zeros(b, result, (int)MAX_OF(known_zeros(b, x), known_zeros(b, y)));
}

Val word_or(Builder *b, Val x, Val y)
{
    constant_last(&x, &y);
    if (both_constant(x, y))
        return constant(x.number | y.number);
    if (equals(y, 0) || equals(y, UINT32_MAX))
        return y.number ? y : x;
    return note_zeros(b, either_unit(b, OP_s_or_b32, OP_v_or_b32, x, y), least_zeros(b, x, y));
}

Val word_xor(Builder *b, Val x, Val y)
{
    constant_last(&x, &y);
    if (both_constant(x, y))
        return constant(x.number ^ y.number);
    if (equals(y, 0) || equals(y, UINT32_MAX))
        return y.number ? word_not(b, x) : x;
    return note_zeros(b, either_unit(b, OP_s_xor_b32, OP_v_xor_b32, x, y), least_zeros(b, x, y));
}

Val word_not(Builder *b, Val x)
{
    return is_constant(x) ? constant(~x.number) : word_unary(b, OP_s_not_b32, OP_v_not_b32, x);
}

Val word_logic(Builder *b, IrOp op, Val x, Val y)
{
    return op == IR_AND ? word_and(b, x, y) : op == IR_OR ? word_or(b, x, y) : word_xor(b, x, y);
}

static Val shift(Builder *b, Opcode scalar, Opcode reversed, Val x, Val amount)
{
    return any_vector(x, amount) ? alu(b, reversed, amount, x, NO_VAL)
                                 : alu(b, scalar, x, amount, NO_VAL);
}

/* The hardware looks at five bits alone. */
static Val shift_amount(const Builder *b, Val amount)
{
    Val inner;
    unsigned bits;
    if (match_low_bits(b, amount, &inner, &bits) && bits >= 5)
        return inner;
    return is_constant(amount) ? constant(amount.number & SHIFT_MASK) : amount;
}

Val word_shl(Builder *b, Val x, Val amount)
{
    amount = shift_amount(b, amount);
    if (equals(amount, 0) || equals(x, 0))
        return x;
    if (both_constant(x, amount))
        return constant(x.number << amount.number);
    if (!is_constant(amount))
        return shift(b, OP_s_lshl_b32, OP_v_lshlrev_b32, x, amount);
    Val inner;
    unsigned bits;
    if (match_low_bits(b, x, &inner, &bits) && bits + amount.number >= 32)
        x = inner;
    Val result = shift(b, OP_s_lshl_b32, OP_v_lshlrev_b32, x, amount);
    note_signs(b, result, (int)known_signs(b, x) - (int)amount.number);
    return note_zeros(b, result, (int)known_zeros(b, x) - (int)amount.number);
}

static Val shift_right(Builder *b, Val x, Val amount, bool is_signed)
{
    amount = shift_amount(b, amount);
    unsigned count = is_constant(amount) ? amount.number : 0, earlier;
    Val inner;
    if (equals(amount, 0) || equals(x, 0))
        return x;
    if (both_constant(x, amount))
        return constant(is_signed ? ~(~x.number >> count) : x.number >> count);
    if (count && match_shift_left(b, x, &inner, &earlier) && earlier <= count)
        return word_field(b, inner, count - earlier, 32 - count, is_signed);
    if (count && !is_signed && match_low_bits(b, x, &inner, &earlier) && earlier > count)
        return word_field(b, inner, count, earlier - count, false);
    if (is_signed)
        return note_signs(b, shift(b, OP_s_ashr_i32, OP_v_ashrrev_i32, x, amount),
                          (int)(known_signs(b, x) + count));
    return note_zeros(b, shift(b, OP_s_lshr_b32, OP_v_lshrrev_b32, x, amount),
                      (int)(known_zeros(b, x) + count));
}

Val word_lshr(Builder *b, Val x, Val amount)
{
    return shift_right(b, x, amount, false);
}

Val word_ashr(Builder *b, Val x, Val amount)
{
    return known_signs(b, x) == 31 ? x : shift_right(b, x, amount, !known_zeros(b, x));
}

Val word_funnel(Builder *b, Val high, Val low, Val amount)
{
    amount = shift_amount(b, amount);
    if (equals(amount, 0) || equals(high, 0))
        return word_lshr(b, low, amount);
    if (is_constant(amount) &&
        (known_zeros(b, low) + amount.number >= 32 || both_constant(high, low)))
        return word_or(b, word_shl(b, high, constant(32 - amount.number)),
                       word_lshr(b, low, amount));
    if (any_vector(high, low) || is_vector(amount))
        return alu(b, OP_v_alignbit_b32, high, low, amount);
    Pair count = single(word_and(b, amount, constant(SHIFT_MASK)));
    return alu_pair(b, OP_s_lshr_b64, (Pair){low, high}, count, NO_PAIR).lo;
}

Val word_blend(Builder *b, uint32_t mask, Val where_set, Val where_clear)
{
    if (any_vector(where_set, where_clear))
        return alu(b, OP_v_bfi_b32, constant(mask), where_set, where_clear);
    return word_or(b, word_and(b, where_set, constant(mask)),
                   word_and(b, where_clear, constant(~mask)));
}

Val word_pick(Builder *b, IrPredicate predicate, Val x, Val y)
{
    int zeros = least_zeros(b, x, y), signs = least_signs(b, x, y);
    int most_zeros = (int)MAX_OF(known_zeros(b, x), known_zeros(b, y));
    Val picked;
    switch (predicate) {
    case IR_ULT: return note_zeros(b, either_unit(b, OP_s_min_u32, OP_v_min_u32, x, y), most_zeros);
    case IR_UGT: picked = either_unit(b, OP_s_max_u32, OP_v_max_u32, x, y); break;
    case IR_SLT: picked = either_unit(b, OP_s_min_i32, OP_v_min_i32, x, y); break;
    default: picked = either_unit(b, OP_s_max_i32, OP_v_max_i32, x, y);
    }
    return note_zeros(b, note_signs(b, picked, signs), zeros);
}
