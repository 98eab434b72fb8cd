/* llvm.amdgcn.trig.preop: a piece of 2/pi, for reducing large angles. */
#include "frontend/interp/rules/rule.h"

#include <gmp.h>
#include <math.h>

enum {
    TABLE_BITS = 1201,
    GUARD_BITS = 64,
    PIECE_BITS = 53,
    SKIPPING_EXPONENT = 1077, /* above it, the leading bits only give whole turns */
    SCALING_EXPONENT = 1968,  /* from here on, the piece is scaled clear of the denormals */
    SCALE = 128,
};

/* Adds factor * atan(1 / n), in fixed point. */
static void add_arctangent(mpz_t sum, long factor, unsigned long n)
{
    mpz_t power, term;
    mpz_init(term);
    mpz_init_set_si(power, factor * (long)n);
    mpz_mul_2exp(power, power, TABLE_BITS + GUARD_BITS);
    for (unsigned long k = 1; mpz_sgn(power); k += 2) {
        mpz_tdiv_q_ui(power, power, n * n);
        mpz_tdiv_q_ui(term, power, k);
        mpz_add(sum, sum, term);
        mpz_neg(power, power);
    }
    mpz_clears(power, term, NULL);
}

const bool *two_over_pi_bits(Arena *arena)
{
    mpz_t pi, quotient;
    mpz_inits(pi, quotient, NULL);
    add_arctangent(pi, 16, 5); /* Machin's formula */
    add_arctangent(pi, -4, 239);
    mpz_setbit(quotient, 2 * TABLE_BITS + GUARD_BITS + 1);
    mpz_tdiv_q(quotient, quotient, pi);
    bool *bits = ARENA_NEW(arena, bool, TABLE_BITS);
    for (unsigned i = 0; i < TABLE_BITS; i++)
        bits[i] = mpz_tstbit(quotient, TABLE_BITS - 1 - i);
    mpz_clears(pi, quotient, NULL);
    return bits;
}

static uint64_t piece_for(const InterpOp *op, uint64_t angle, uint64_t index)
{
    const bool *bits = op->detail;
    int exponent =
        (int)(format_magnitude(FORMAT_DOUBLE, angle) >> format_fraction_bits(FORMAT_DOUBLE));
    int first = (int)(index & 31) * PIECE_BITS + MAX_OF(exponent - SKIPPING_EXPONENT, 0);
    uint64_t piece = 0;
    for (int i = first; i < first + PIECE_BITS; i++)
        piece = piece << 1 | (i < TABLE_BITS && bits[i]);
    int scale = (exponent >= SCALING_EXPONENT ? SCALE : 0) - first - PIECE_BITS;
    return bits_of_double(ldexp((double)piece, scale));
}

/* The manuals do not say how a piece is rounded among the denormals. */
static void also_truncated(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    uint64_t piece = piece_for(op, in[0], in[1]);
    if (format_is_denormal(FORMAT_DOUBLE, piece))
        choices_add(choices, piece - 1);
}

RULE(TRIG_PREOP, 2, piece_for(op, a, b), .floats = FIRST, .also = also_truncated)
