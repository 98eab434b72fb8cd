/*
 * Makes machine instructions at the end of a block. Work goes to the scalar unit whenever its
 * inputs are there; constants fold; and what was made before is used again. Operands are not yet
 * made legal.
 */
#ifndef FRONTEND_LOWER_ARITHMETIC_BUILDER_H
#define FRONTEND_LOWER_ARITHMETIC_BUILDER_H

#include "frontend/lower/machine/opcodes.h"
#include "isa/effects.h"

/* An i1, until some use decides which form it should take. */
typedef struct {
    Opcode compare; /* of `a` and `b`, which sets SCC; OP_COUNT if `a` is a lane mask instead */
    Pair a, b;
    bool inverted;
} Condition;

typedef struct {
    MFunction *function;
    const Target *target;
    MBlock *block;
    Loc loc;
    bool pinned; /* MODE or EXEC is not as usual */
    IrDenormalMode f16_denormals, f32_denormals;
    NameMap made;
    VEC(Condition) conditions;
} Builder;

MInst *put_inst(Builder *b, MInst *inst);
/* An ALU instruction with new results, which takes as many dwords of each source as it reads. */
MInst *put_alu(Builder *b, Opcode op, Pair x, Pair y, Pair z);
/* The same for one that is neither moved nor shared. */
MInst *put_pinned(Builder *b, Opcode op, Pair x, Pair y);
/* The same for a pure one, which may be there already. */
MInst *find_alu(Builder *b, Opcode op, Pair x, Pair y, Pair z);
Pair alu_pair(Builder *b, Opcode op, Pair x, Pair y, Pair z);
Val alu(Builder *b, Opcode op, Val x, Val y, Val z);
/* What was made from `recipe`, any bytes, if it can be used here; else NULL. */
MInst *recall(const Builder *b, const void *recipe, size_t size);
void memorise(Builder *b, const void *recipe, size_t size, MInst *inst);
/* Writes a register by name. */
void put_move(Builder *b, Opcode op, Pair to, Pair from);

/* Those of `lanes` that are active. */
Pair put_active(Builder *b, Pair lanes);
void set_exec(Builder *b, Pair lanes);

/* s_getreg_b32, which gives the field, or an s_setreg of `value`. */
Val touch_hwreg(Builder *b, Opcode op, Hwreg field, Val value);

Val to_scalar(Builder *b, Val uniform);
Val fresh_vector(Builder *b, Val value); /* a copy that nothing else uses */

unsigned known_zeros(const Builder *b, Val value);
unsigned known_signs(const Builder *b, Val value);
Val note_zeros(Builder *b, Val value, int zeros);
Val note_signs(Builder *b, Val value, int signs);

/* Dwords (words.c). A shift takes its amount modulo 32. */

Val word_add(Builder *b, Val x, Val y);
Val word_sub(Builder *b, Val x, Val y);
Val word_mul(Builder *b, Val x, Val y);
Val word_mul_high(Builder *b, Val x, Val y, bool is_signed);
Val word_and(Builder *b, Val x, Val y);
Val word_or(Builder *b, Val x, Val y);
Val word_xor(Builder *b, Val x, Val y);
Val word_not(Builder *b, Val x);
Val word_logic(Builder *b, IrOp op, Val x, Val y);
Val word_shl(Builder *b, Val x, Val amount);
Val word_lshr(Builder *b, Val x, Val amount);
Val word_ashr(Builder *b, Val x, Val amount);
Val word_funnel(Builder *b, Val high, Val low, Val amount); /* the low dword, shifted right */
Val word_field(Builder *b, Val x, unsigned offset, unsigned width, bool is_signed);
Val word_extend(Builder *b, Val x, unsigned bits, bool is_signed);
Val word_blend(Builder *b, uint32_t mask, Val where_set, Val where_clear);
Val word_pick(Builder *b, IrPredicate predicate, Val x, Val y); /* a minimum or a maximum */
Val word_unary(Builder *b, Opcode scalar, Opcode vector, Val x);
/* Whether `value` is something shifted right by a constant, and if so what and how far. */
bool match_shift_right(const Builder *b, Val value, bool is_signed, Val *x, unsigned *amount);

/* Conditions (conditions.c). Any dword will do for one: its lowest bit counts. */

Val condition_compare(Builder *b, IrPredicate predicate, Pair x, Pair y); /* 1 or 2 dwords */
Val condition_of_mask(Builder *b, Pair mask);
Val condition_not(Builder *b, Val condition);
Val condition_logic(Builder *b, IrOp op, Val x, Val y);
bool condition_is_scalar(Builder *b, Val condition);
Pair condition_mask(Builder *b, Val value); /* inactive lanes' bits mean nothing */
Val choose(Builder *b, Val value, Val if_true, Val if_false);
Pair choose_pair(Builder *b, Val condition, Pair if_true, Pair if_false);
Vals choose_all(Builder *b, Val condition, Vals if_true, Vals if_false);
Vals as_numbers(Builder *b, Vals parts); /* each condition as 0 or 1 */
/* Ends the block, whose first successor is for true. May exchange the successors. */
void put_branch(Builder *b, Val value, bool divergent);

/* Integers of any width (integers.c), least dword first. Bits past the width hold anything. */

static inline uint32_t dwords_for(uint64_t bits)
{
    return (uint32_t)divide_up(bits, 32);
}

Vals int_constant(Builder *b, uint64_t value, uint32_t dwords);
bool int_is_scalar(Vals x);
/* Fills `dwords` whole dwords, which may be fewer than `x` has. */
Vals int_extend(Builder *b, Vals x, unsigned bits, uint32_t dwords, bool is_signed);
Vals int_add(Builder *b, Vals x, Vals y);
Vals int_sub(Builder *b, Vals x, Vals y);
Vals int_mul_add(Builder *b, Vals x, Vals y, Vals addend); /* `addend` may be empty */
Vals int_logic(Builder *b, IrOp op, Vals x, Vals y);
Vals int_shift(Builder *b, IrOp op, Vals x, Val amount, unsigned bits);
Val int_compare(Builder *b, IrPredicate predicate, Vals x, Vals y, unsigned bits);
Vals int_pick(Builder *b, IrPredicate predicate, Vals x, Vals y, unsigned bits);

/* Bit twiddling (bits.c) */

Vals int_abs(Builder *b, Vals x, unsigned bits);
Val int_count_ones(Builder *b, Vals x, unsigned bits);
Val int_count_zeros(Builder *b, Vals x, unsigned bits, bool leading, bool may_be_zero);
Vals int_reverse_bits(Builder *b, Vals x, unsigned bits);
Vals int_reverse_bytes(Builder *b, Vals x, unsigned bits);
Vals int_funnel(Builder *b, bool left, Vals high, Vals low, Vals amount, unsigned bits);
Vals int_field(Builder *b, Vals x, Val offset, Val width, bool is_signed); /* ubfe and sbfe */
/* Between `count` elements in dwords of their own, and the same packed bit to bit. */
Vals pack_bits(Builder *b, Vals elements, unsigned bits, uint32_t count);
Vals unpack_bits(Builder *b, Vals packed, unsigned bits, uint32_t count);
/* The dword that `count` elements were unpacked from, or NO_VAL. */
Val unpacked_from(const Builder *b, const Val *elements, uint32_t count, unsigned bits);

#endif
