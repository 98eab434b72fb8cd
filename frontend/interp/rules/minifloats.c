/* Conversions to and from floats of 8 bits and fewer, and stochastic rounding. `detail` is the
 * Minifloat, and the second operand its scale. */
#include "frontend/interp/rules/rule.h"
#include "frontend/interp/value/minifloat.h"

#include <math.h>

static double scaled_down(const InterpOp *op, uint64_t bits, uint64_t scale)
{
    return format_value(op->from_format, bits) / scale_value(scale);
}

/* No manual says which NaN results, or what a format that has none gives for one. */
static void add_narrowed(const InterpOp *op, const uint64_t *in, Rounding rounding,
                         Choices *choices)
{
    const Minifloat *format = op->detail;
    double value = scaled_down(op, in[0], in[1]);
    uint64_t result = minifloat_round(format, value, rounding);
    choices_add(choices, result);
    if (isnan(value) && format->specials == MINIFLOAT_FINITE)
        choices_add_anything(choices);
    if (!isnan(minifloat_value(format, result)))
        return;
    for (uint64_t bits = 0; bits <= op->mask; bits++)
        if (isnan(minifloat_value(format, bits)))
            choices_add(choices, bits);
}

static void also_any_nan(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    add_narrowed(op, in, ROUND_NEAREST, choices);
}

/* Nor do they agree on how a seed decides between the two neighbours. */
static void also_either_neighbour(const InterpOp *op, const uint64_t *in, Choices *choices)
{
    for (Rounding rounding = ROUND_UP; rounding <= ROUND_DOWN; rounding++)
        if (op->format)
            choices_add(choices, format_round(op->format, single_of_bits(in[0]), rounding));
        else
            add_narrowed(op, in, rounding, choices);
}

#define NARROWED minifloat_round(op->detail, scaled_down(op, a, b), ROUND_NEAREST)

/* clang-format off */
RULE(FROM_MINIFLOAT, 2,
     format_round(op->format, minifloat_value(op->detail, a) * scale_value(b), ROUND_NEAREST),
     .traits = 0)
RULE(TO_MINIFLOAT, 2, NARROWED, .floats = FIRST, .also = also_any_nan)
RULE(TO_MINIFLOAT_STOCHASTIC, 2, NARROWED, .floats = FIRST, .also = also_either_neighbour)
FLOAT_RULE(FPTRUNC_STOCHASTIC, 1, x, .traits = TRAIT_MONOTONE, .also = also_either_neighbour)
/* clang-format on */
