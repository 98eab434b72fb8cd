/* Integer arithmetic over any number of dwords. */
#include "frontend/lower/arithmetic/builder.h"

static Vals slice(Vals x, uint32_t first, uint32_t count)
{
    return (Vals){x.at + first, count};
}

static Val top_of(Vals x)
{
    return x.at[x.count - 1];
}

static bool is_zero(Vals x)
{
    for (uint32_t i = 0; i < x.count; i++)
        if (!equals(x.at[i], 0))
            return false;
    return true;
}

bool int_is_scalar(Vals x)
{
    for (uint32_t i = 0; i < x.count; i++)
        if (is_vector(x.at[i]))
            return false;
    return true;
}

Vals int_constant(Builder *b, uint64_t value, uint32_t dwords)
{
    Vals parts = new_vals(b->function, dwords);
    for (uint32_t i = 0; i < dwords; i++)
        parts.at[i] = constant(i < 2 ? (uint32_t)(value >> 32 * i) : 0);
    return parts;
}

Vals int_extend(Builder *b, Vals x, unsigned bits, uint32_t dwords, bool is_signed)
{
    Vals result = new_vals(b->function, dwords);
    uint32_t top = dwords_for(bits) - 1;
    for (uint32_t i = 0; i < dwords; i++) {
        if (i <= top)
            result.at[i] = word_extend(b, x.at[i], i < top ? 32 : bits - 32 * top, is_signed);
        else
            result.at[i] = is_signed ? word_ashr(b, result.at[top], constant(31)) : constant(0);
    }
    return result;
}

/* The carry is in SCC, so the steps are shared all together or not at all. */
static void scalar_carry_chain(Builder *b, Vals result, Vals x, Vals y, bool subtract)
{
    static const Opcode ops[2][2] = {{OP_s_add_u32, OP_s_addc_u32}, {OP_s_sub_u32, OP_s_subb_u32}};
    Pair recipe[] = {{constant(subtract), NO_VAL}, pair_of(x), pair_of(y)};
    MInst *step = x.count == 2 ? recall(b, recipe, sizeof recipe) : NULL;
    if (!step) {
        step = put_alu(b, ops[subtract][0], single(x.at[0]), single(y.at[0]), NO_PAIR);
        for (uint32_t i = 1; i < x.count; i++)
            put_alu(b, ops[subtract][1], single(x.at[i]), single(y.at[i]), NO_PAIR);
        if (x.count == 2)
            memorise(b, recipe, sizeof recipe, step);
    }
    for (uint32_t i = 0; i < x.count; i++, step = step->next)
        result.at[i] = step->dst[0].at[0];
}

static void carry_chain(Builder *b, Vals result, Vals x, Vals y, bool subtract)
{
    static const Opcode ops[2][2] = {{OP_v_add_co_u32, OP_v_addc_co_u32},
                                     {OP_v_sub_co_u32, OP_v_subb_co_u32}};
    if (int_is_scalar(x) && int_is_scalar(y)) {
        scalar_carry_chain(b, result, x, y, subtract);
        return;
    }
    Pair carry = NO_PAIR;
    for (uint32_t i = 0; i < x.count; i++) {
        MInst *step = find_alu(b, ops[subtract][i != 0], single(x.at[i]), single(y.at[i]), carry);
        result.at[i] = step->dst[0].at[0];
        carry = pair_of(step->dst[1]);
    }
}

/* Whether a dword's step is known to pass no carry to the next. */
static bool carries_nothing(const Builder *b, Val x, Val y, bool subtract)
{
    if (is_constant(x) && is_constant(y))
        return subtract ? x.number >= y.number : x.number <= ~y.number;
    return equals(y, 0) ||
           (!subtract && (equals(x, 0) || (known_zeros(b, x) && known_zeros(b, y))));
}

static Vals add_or_subtract(Builder *b, Vals x, Vals y, bool subtract)
{
    Vals result = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++) {
        uint32_t rest = x.count - i;
        if (rest > 1 && !carries_nothing(b, x.at[i], y.at[i], subtract)) {
            carry_chain(b, slice(result, i, rest), slice(x, i, rest), slice(y, i, rest), subtract);
            break;
        }
        result.at[i] = (subtract ? word_sub : word_add)(b, x.at[i], y.at[i]);
    }
    if (!subtract && x.count > 1)
        note_zeros(b, top_of(result),
                   (int)MIN_OF(known_zeros(b, top_of(x)), known_zeros(b, top_of(y))) - 1);
    return result;
}

Vals int_add(Builder *b, Vals x, Vals y)
{
    return add_or_subtract(b, x, y, false);
}

Vals int_sub(Builder *b, Vals x, Vals y)
{
    return add_or_subtract(b, x, y, true);
}

static bool extends_sign(const Builder *b, Vals x)
{
    Val source;
    unsigned amount;
    if (is_constant(x.at[1]) && is_constant(x.at[0]))
        return x.at[1].number == (x.at[0].number & SIGN_BIT ? UINT32_MAX : 0);
    if (equals(x.at[1], 0))
        return known_zeros(b, x.at[0]) != 0;
    return match_shift_right(b, x.at[1], true, &source, &amount) && amount == 31 &&
           same_val(source, x.at[0]);
}

/* x * y + addend, in two dwords. */
static Vals widening_mul_add(Builder *b, Val x, Val y, Vals addend, bool is_signed)
{
    Opcode op = is_signed ? OP_v_mad_i64_i32 : OP_v_mad_u64_u32;
    bool fits_dword = known_zeros(b, x) + known_zeros(b, y) >= 32;
    if ((is_vector(x) || is_vector(y)) && !fits_dword && isa_available(b->target, op)) {
        MInst *mad = find_alu(b, op, single(x), single(y), pair_of(addend));
        mad->flags |= target_has(b->target, FEATURE_MAD_INTRA_FORWARD_BUG) ? M_EARLY_CLOBBER : 0;
        return mad->dst[0];
    }
    Val low = word_mul(b, x, y);
    Val high = word_mul_high(b, x, y, is_signed && !fits_dword);
    return int_add(b, vals_of(b->function, (Pair){low, high}), addend);
}

static Vals mul_add_64(Builder *b, Vals x, Vals y, Vals addend)
{
    bool unsigned_halves = equals(x.at[1], 0) && equals(y.at[1], 0);
    if (!unsigned_halves && extends_sign(b, x) && extends_sign(b, y))
        return widening_mul_add(b, x.at[0], y.at[0], addend, true);
    Pair low = pair_of(widening_mul_add(b, x.at[0], y.at[0], addend, false));
    Val high = word_add(b, low.hi, word_mul(b, x.at[0], y.at[1]));
    return vals_of(b->function, (Pair){low.lo, word_add(b, high, word_mul(b, x.at[1], y.at[0]))});
}

static int exact_log2(Vals x)
{
    if (x.count != 2 || !is_constant(x.at[0]) || !is_constant(x.at[1]))
        return -1;
    uint64_t value = (uint64_t)x.at[1].number << 32 | x.at[0].number;
    return value && !(value & (value - 1)) ? __builtin_ctzll(value) : -1;
}

/* The code of a product grows with the square of its width. */
enum { LIMIT_PRODUCT_BITS = 8192 };

Vals int_mul_add(Builder *b, Vals x, Vals y, Vals addend)
{
    uint32_t count = x.count;
    Vals sum = addend.count ? copy_vals(b->function, addend) : int_constant(b, 0, count);
    if (exact_log2(y) >= 0)
        return int_add(b, int_shift(b, IR_SHL, x, constant((uint32_t)exact_log2(y)), 64), sum);
    if (count == 2)
        return mul_add_64(b, x, y, sum);
    if (count > LIMIT_PRODUCT_BITS / 32)
        machine_fail(b->function, LOWER_UNSUPPORTED, b->loc, "a product of more than %d bits",
                     LIMIT_PRODUCT_BITS);
    if (!has_room_for(b->function, (uint64_t)count * count, b->loc))
        return sum;
    /* A product of two dwords, plus two more, still fits in two. */
    for (uint32_t i = 0; i < count; i++) {
        Val carry = constant(0);
        for (uint32_t k = 0; i + k + 1 < count; k++) {
            Vals extra = int_add(b, vals_of(b->function, (Pair){sum.at[i + k], constant(0)}),
                                 vals_of(b->function, (Pair){carry, constant(0)}));
            Vals step = widening_mul_add(b, x.at[k], y.at[i], extra, false);
            sum.at[i + k] = step.at[0];
            carry = step.at[1];
        }
        Val last = word_mul(b, x.at[count - 1 - i], y.at[i]);
        sum.at[count - 1] = word_add(b, word_add(b, last, sum.at[count - 1]), carry);
    }
    return sum;
}

Vals int_logic(Builder *b, IrOp op, Vals x, Vals y)
{
    bool registers = x.count == 2;
    for (uint32_t i = 0; i < x.count; i++)
        registers &= x.at[i].kind == VAL_SGPR && y.at[i].kind == VAL_SGPR;
    if (registers) {
        Opcode opcode = op == IR_AND ? OP_s_and_b64 : op == IR_OR ? OP_s_or_b64 : OP_s_xor_b64;
        return find_alu(b, opcode, pair_of(x), pair_of(y), NO_PAIR)->dst[0];
    }
    Vals result = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++)
        result.at[i] = word_logic(b, op, x.at[i], y.at[i]);
    return result;
}

static Vals shift_64(Builder *b, IrOp op, Vals x, Val amount)
{
    static const Opcode ops[3][3] = {{OP_s_lshl_b64, OP_s_lshr_b64, OP_s_ashr_i64},
                                     {OP_v_lshl_b64, OP_v_lshr_b64, OP_v_ashr_i64},
                                     {OP_v_lshlrev_b64, OP_v_lshrrev_b64, OP_v_ashrrev_i64}};
    unsigned which = op - IR_SHL;
    bool scalar = int_is_scalar(x) && !is_vector(amount);
    if (!scalar && isa_available(b->target, ops[2][which]))
        return find_alu(b, ops[2][which], single(amount), pair_of(x), NO_PAIR)->dst[0];
    return find_alu(b, ops[!scalar][which], pair_of(x), single(amount), NO_PAIR)->dst[0];
}

/* Dword `index` of `x`, which goes on with zeros below and with `fill` above. */
static Val dword_at(Vals x, int64_t index, Val fill)
{
    return index < 0 ? constant(0) : index < x.count ? x.at[index] : fill;
}

static Vals shift_by_constant(Builder *b, IrOp op, Vals x, uint32_t amount, Val fill)
{
    /* Result dword i starts at bit 32 * i + start of x. */
    int64_t start = op == IR_SHL ? -(int64_t)amount : amount;
    Val within = constant((uint32_t)start & 31);
    Vals result = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++) {
        int64_t index = i + (start - within.number) / 32;
        Val low = dword_at(x, index, fill);
        result.at[i] = op == IR_ASHR && index + 1 >= x.count
                           ? word_ashr(b, low, within)
                           : word_funnel(b, dword_at(x, index + 1, fill), low, within);
    }
    return result;
}

static Vals shift_by_variable(Builder *b, IrOp op, Vals x, Val amount, Val fill)
{
    for (uint32_t step = 32; step < 32 * x.count; step *= 2) {
        Val taken = condition_compare(b, IR_NE, single(word_and(b, amount, constant(step))),
                                      single(constant(0)));
        x = choose_all(b, taken, shift_by_constant(b, op, x, step, fill), x);
    }
    Vals result = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++) {
        if (op != IR_SHL) {
            result.at[i] = word_funnel(b, dword_at(x, i + 1, fill), x.at[i], amount);
            continue;
        }
        Vals pair = vals_of(b->function, (Pair){dword_at(x, (int64_t)i - 1, fill), x.at[i]});
        result.at[i] = shift_64(b, IR_SHL, pair, word_and(b, amount, constant(31))).at[1];
    }
    return result;
}

/* Whether one 64-bit shift beats working out the two dwords apart. */
static bool wants_shift_64(const Builder *b, IrOp op, Vals x, Val amount)
{
    if (!is_constant(amount))
        return true;
    if (!amount.number || amount.number >= 32 || is_constant(x.at[0]))
        return false;
    return !equals(x.at[1], 0) ||
           (op == IR_SHL && b->block->loop && known_zeros(b, x.at[0]) < amount.number);
}

Vals int_shift(Builder *b, IrOp op, Vals x, Val amount, unsigned bits)
{
    if (op != IR_SHL)
        x = int_extend(b, x, bits, x.count, op == IR_ASHR);
    if (x.count == 1) {
        Val (*shift)(Builder *, Val, Val) = op == IR_SHL    ? word_shl
                                            : op == IR_LSHR ? word_lshr
                                                            : word_ashr;
        return vals_of(b->function, single(shift(b, x.at[0], amount)));
    }
    if (x.count == 2 && wants_shift_64(b, op, x, amount))
        return shift_64(b, op, x, amount);
    Val fill = op == IR_ASHR ? word_ashr(b, top_of(x), constant(31)) : constant(0);
    return is_constant(amount) ? shift_by_constant(b, op, x, amount.number, fill)
                               : shift_by_variable(b, op, x, amount, fill);
}

static IrPredicate without_sign(IrPredicate predicate)
{
    return predicate >= IR_SGT ? predicate - (IR_SGT - IR_UGT) : predicate;
}

static Val compare_dwords(Builder *b, IrPredicate predicate, Vals x, Vals y)
{
    while (x.count > 1 && equals(top_of(x), 0) && equals(top_of(y), 0)) {
        y.count = --x.count;
        predicate = without_sign(predicate);
    }
    if (x.count > 1 && (predicate == IR_SLT || predicate == IR_SGE) && is_zero(y))
        return condition_compare(b, predicate, single(top_of(x)), single(constant(0)));
    if (x.count <= 2)
        return condition_compare(b, predicate, pair_of(x), pair_of(y));
    uint32_t split = (x.count - 1) & ~1u;
    Vals x_high = slice(x, split, x.count - split), y_high = slice(y, split, x.count - split);
    Val low = compare_dwords(b, without_sign(predicate), slice(x, 0, split), slice(y, 0, split));
    Val high = compare_dwords(b, predicate, x_high, y_high);
    if (predicate <= IR_NE)
        return condition_logic(b, predicate == IR_EQ ? IR_AND : IR_OR, low, high);
    Val tie = compare_dwords(b, IR_EQ, x_high, y_high);
    Val by_low = condition_logic(b, IR_AND, tie, low);
    return condition_logic(b, IR_OR, by_low,
                           condition_logic(b, IR_AND, high, condition_not(b, tie)));
}

Val int_compare(Builder *b, IrPredicate predicate, Vals x, Vals y, unsigned bits)
{
    Opcode narrow = vector_compare_op(predicate, 16);
    if (bits == 16 && !(int_is_scalar(x) && int_is_scalar(y)) && isa_available(b->target, narrow))
        return condition_of_mask(b, alu_pair(b, narrow, pair_of(x), pair_of(y), NO_PAIR));
    x = int_extend(b, x, bits, x.count, predicate >= IR_SGT);
    return compare_dwords(b, predicate, x, int_extend(b, y, bits, y.count, predicate >= IR_SGT));
}

Vals int_pick(Builder *b, IrPredicate predicate, Vals x, Vals y, unsigned bits)
{
    if (x.count > 1)
        return choose_all(b, int_compare(b, predicate, x, y, bits), x, y);
    Val first = word_extend(b, x.at[0], bits, predicate >= IR_SGT);
    Val second = word_extend(b, y.at[0], bits, predicate >= IR_SGT);
    return vals_of(b->function, single(word_pick(b, predicate, first, second)));
}
