/* The dot products of floats on gfx11 and gfx12. */
#include "sim/wave/lanes/dot_sums.h"
#include "sim/wave/measured.h"

OUT_OF_LINE F32 dot(Summation summation, Element of_a, Element of_b, Element result, U32 a, U32 b,
                    F32 c, uint32_t mode)
{
    const ElementFormat *formats[] = {&element_formats[of_a], &element_formats[of_b]};
    unsigned bits = formats[0]->bits, mask = (1u << bits) - 1;
    DotStep step = {summation, 32 / bits, 32 / bits, result, mode & MODE_FP16_OVERFLOW};
    bool flushes = summation == SUM_TRUNCATED && of_a == ELEMENT_BF16;
    Term products[MOST_STEP_TERMS] = {0};
    I32 has_nan_factor = {0}, all_finite = is_finite(c);
    for (unsigned i = 0; i < step.count; i++) {
        Term x = factor_term(a >> i * bits & mask, formats[0], flushes);
        Term y = factor_term(b >> i * bits & mask, formats[1], flushes);
        products[i] = product_term(x, y);
        has_nan_factor |= is_nan(x.value) | is_nan(y.value);
        all_finite &= is_finite(products[i].value);
    }
    F32 sum = finite_step(&step, products, c);
    return ANY(~all_finite) ? with_specials(&step, products, has_nan_factor, c, sum) : sum;
}

#define DOT(summation, of_a, of_b, result) \
    dot(SUM_##summation, ELEMENT_##of_a, ELEMENT_##of_b, ELEMENT_##result, a, b, z, param.mode)

#define FAMILY dot_semantics
#define ROWS "sim/wave/lanes/dots.def"
#include "sim/wave/lanes/rows.h"
