/* Counting, reversing, extracting and packing bits. */
#include "frontend/lower/arithmetic/builder.h"

enum { FIELD_WIDTH_SHIFT = 16, BYTE_SWAP_SELECTORS = 0x00010203, EVEN_BYTES = 0x00ff00ff };

Vals int_abs(Builder *b, Vals x, unsigned bits)
{
    x = int_extend(b, x, bits, x.count, true);
    if (x.count == 1 && int_is_scalar(x))
        return find_alu(b, OP_s_abs_i32, pair_of(x), NO_PAIR, NO_PAIR)->dst[0];
    if (x.count == 1)
        return int_pick(b, IR_SGT, x, int_sub(b, int_constant(b, 0, 1), x), 32);
    Vals sign = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++)
        sign.at[i] = word_ashr(b, x.at[x.count - 1], constant(31));
    return int_sub(b, int_logic(b, IR_XOR, x, sign), sign);
}

static Val note_at_most(Builder *b, Val value, uint32_t most)
{
    return note_zeros(b, value, (int)known_zeros(b, constant(most)));
}

Val int_count_ones(Builder *b, Vals x, unsigned bits)
{
    x = int_extend(b, x, bits, x.count, false);
    Val count = constant(0);
    for (uint32_t i = 0; i < x.count; i++)
        count = is_vector(x.at[i])
                    ? alu(b, OP_v_bcnt_u32_b32, x.at[i], count, NO_VAL)
                    : word_add(b, count, alu(b, OP_s_bcnt1_i32_b32, x.at[i], NO_VAL, NO_VAL));
    return note_at_most(b, count, bits);
}

/* A search of a zero dword gives -1, which stays the largest when its place is put in with `or`. */
Val int_count_zeros(Builder *b, Vals x, unsigned bits, bool leading, bool may_be_zero)
{
    x = int_extend(b, x, bits, x.count, false);
    uint32_t padding = leading ? 32 * x.count - bits : 0;
    Val count = NO_VAL;
    for (uint32_t i = 0; i < x.count; i++) {
        Val found = leading
                        ? word_unary(b, OP_s_flbit_i32_b32, OP_v_ffbh_u32, x.at[x.count - 1 - i])
                        : word_unary(b, OP_s_ff1_i32_b32, OP_v_ffbl_b32, x.at[i]);
        found = word_or(b, found, constant(32 * i));
        count = i ? word_pick(b, IR_ULT, count, found) : found;
    }
    if (!may_be_zero)
        return word_sub(b, count, constant(padding));
    count = word_pick(b, IR_ULT, count, constant(bits + padding));
    return note_at_most(b, word_sub(b, count, constant(padding)), bits);
}

static Val reverse_dword_bits(Builder *b, Val x)
{
    return word_unary(b, OP_s_brev_b32, OP_v_bfrev_b32, x);
}

static Val reverse_dword_bytes(Builder *b, Val x)
{
    if (is_vector(x) && isa_available(b->target, OP_v_perm_b32))
        return alu(b, OP_v_perm_b32, constant(0), x, constant(BYTE_SWAP_SELECTORS));
    Val even = word_funnel(b, x, x, constant(24));
    return word_blend(b, EVEN_BYTES, even, word_funnel(b, x, x, constant(8)));
}

static Vals reverse(Builder *b, Vals x, unsigned bits, Val (*reverse_dword)(Builder *, Val))
{
    Vals result = new_vals(b->function, x.count);
    for (uint32_t i = 0; i < x.count; i++)
        result.at[i] = reverse_dword(b, x.at[x.count - 1 - i]);
    return int_shift(b, IR_LSHR, result, constant(32 * x.count - bits), 32 * x.count);
}

Vals int_reverse_bits(Builder *b, Vals x, unsigned bits)
{
    return reverse(b, x, bits, reverse_dword_bits);
}

Vals int_reverse_bytes(Builder *b, Vals x, unsigned bits)
{
    return reverse(b, x, bits, reverse_dword_bytes);
}

/* By long division, 16 bits at a time, unless the modulus is a power of two. */
static Val modulo(Builder *b, Vals x, unsigned bits, uint32_t modulus)
{
    x = int_extend(b, x, bits, x.count, false);
    if (!(modulus & (modulus - 1)))
        return word_and(b, x.at[0], constant(modulus - 1));
    /* The reciprocal gives a quotient that is exact or one too small. */
    Val reciprocal = constant((uint32_t)((UINT64_C(1) << 32) / modulus)), rest = constant(0);
    for (uint32_t half = dwords_for(2 * (uint64_t)bits); half--;) {
        Val digit = word_field(b, x.at[half / 2], 16 * (half % 2), 16, false);
        rest = word_or(b, word_shl(b, rest, constant(16)), digit);
        Val quotient = word_mul_high(b, rest, reciprocal, false);
        rest = word_sub(b, rest, word_mul(b, quotient, constant(modulus)));
        if (is_constant(rest))
            rest.number %= modulus;
        else
            rest = word_pick(b, IR_ULT, rest, word_sub(b, rest, constant(modulus)));
    }
    return rest;
}

Vals int_funnel(Builder *b, bool left, Vals high, Vals low, Vals amount, unsigned bits)
{
    Val count = modulo(b, amount, bits, bits), one = constant(1);
    if (equals(count, 0))
        return left ? high : low;
    if (bits == 32 && (!left || is_constant(count) || same_vals(high, low))) {
        Val right = left ? word_sub(b, constant(0), amount.at[0]) : amount.at[0];
        return vals_of(b->function, single(word_funnel(b, high.at[0], low.at[0], right)));
    }
    /* The other side moves in two steps, so that neither is the whole width. */
    IrOp near = left ? IR_SHL : IR_LSHR, far = left ? IR_LSHR : IR_SHL;
    Vals other = left ? low : high;
    if (is_constant(count)) {
        other = int_shift(b, far, other, constant(bits - count.number), bits);
    } else {
        other = int_shift(b, far, other, one, bits);
        other = int_shift(b, far, other, word_sub(b, constant(bits - 1), count), bits);
    }
    return int_logic(b, IR_OR, int_shift(b, near, left ? high : low, count, bits), other);
}

/* The scalar instruction reads more bits of the width than the intrinsic does. */
static Vals scalar_field(Builder *b, Vals x, Val offset, Val width, bool is_signed)
{
    Opcode op = x.count == 1 ? (is_signed ? OP_s_bfe_i32 : OP_s_bfe_u32)
                             : (is_signed ? OP_s_bfe_i64 : OP_s_bfe_u64);
    Val control = word_or(b, offset, word_shl(b, width, constant(FIELD_WIDTH_SHIFT)));
    return find_alu(b, op, pair_of(x), single(control), NO_PAIR)->dst[0];
}

Vals int_field(Builder *b, Vals x, Val offset, Val width, bool is_signed)
{
    unsigned bits = 32 * x.count;
    bool scalar = int_is_scalar(x) && !is_vector(offset) && !is_vector(width);
    if (bits == 32 && is_constant(offset) && is_constant(width))
        return vals_of(b->function, single(word_field(b, x.at[0], offset.number % bits,
                                                      width.number % bits, is_signed)));
    if (bits == 32 && !scalar)
        return find_alu(b, is_signed ? OP_v_bfe_i32 : OP_v_bfe_u32, pair_of(x), single(offset),
                        single(width))
            ->dst[0];
    offset = word_and(b, offset, constant(bits - 1));
    width = word_and(b, width, constant(bits - 1));
    if (scalar)
        return scalar_field(b, x, offset, width, is_signed);
    IrOp down = is_signed ? IR_ASHR : IR_LSHR;
    Val rest = word_and(b, word_sub(b, constant(0), width), constant(bits - 1));
    x = int_shift(b, IR_SHL, int_shift(b, down, x, offset, bits), rest, bits);
    x = int_shift(b, down, x, rest, bits);
    Val empty = condition_compare(b, IR_EQ, single(width), single(constant(0)));
    return choose_all(b, empty, int_constant(b, 0, x.count), x);
}

Val unpacked_from(const Builder *b, const Val *elements, uint32_t count, unsigned bits)
{
    for (uint32_t i = 1; i < count; i++) {
        Val source;
        unsigned amount;
        if (!match_shift_right(b, elements[i], false, &source, &amount) || amount != i * bits ||
            !same_val(source, elements[0]))
            return NO_VAL;
    }
    return elements[0];
}

static void deposit(Builder *b, Vals packed, uint64_t at, Val piece, unsigned bits, bool last)
{
    unsigned within = at % 32;
    Val *word = &packed.at[at / 32];
    if (!last && within + bits != 32)
        piece = word_extend(b, piece, bits, false);
    *word = word_or(b, *word, word_shl(b, piece, constant(within)));
    if (within + bits > 32)
        word[1] = word_lshr(b, piece, constant(32 - within));
}

Vals pack_bits(Builder *b, Vals elements, unsigned bits, uint32_t count)
{
    elements = as_numbers(b, elements);
    if (bits % 32 == 0 || count == 1)
        return elements;
    Vals packed = int_constant(b, 0, dwords_for((uint64_t)bits * count));
    uint32_t dwords = dwords_for(bits);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t at = (uint64_t)i * bits;
        if (32 % bits == 0 && at % 32 == 0) {
            uint32_t sharing = MIN_OF(32 / bits, count - i);
            Val whole = unpacked_from(b, &elements.at[i], sharing, bits);
            if (whole.kind != VAL_NONE) {
                packed.at[at / 32] = whole;
                i += sharing - 1;
                continue;
            }
        }
        for (uint32_t k = 0; k < dwords; k++)
            deposit(b, packed, at + 32 * k, elements.at[i * dwords + k], MIN_OF(32, bits - 32 * k),
                    i + 1 == count && k + 1 == dwords);
    }
    return packed;
}

Vals unpack_bits(Builder *b, Vals packed, unsigned bits, uint32_t count)
{
    uint32_t dwords = dwords_for(bits);
    Vals elements = new_vals(b->function, dwords * count);
    for (uint32_t i = 0; i < elements.count; i++) {
        uint32_t k = i % dwords;
        uint64_t at = (uint64_t)(i / dwords) * bits + 32 * k;
        bool straddles = at % 32 + MIN_OF(32, bits - 32 * k) > 32;
        elements.at[i] = word_funnel(b, straddles ? packed.at[at / 32 + 1] : constant(0),
                                     packed.at[at / 32], constant(at % 32));
    }
    return elements;
}
