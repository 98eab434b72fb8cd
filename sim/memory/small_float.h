/* Floats of up to 32 bits, converted without regard to the host's rounding and flushing modes. */
#ifndef SIM_MEMORY_SMALL_FLOAT_H
#define SIM_MEMORY_SMALL_FLOAT_H

#include "core/base.h"

typedef struct {
    unsigned exponent_bits, fraction_bits;
} FloatLayout;

#define LAYOUT_F32 ((FloatLayout){8, 23})
#define LAYOUT_F16 ((FloatLayout){5, 10})
#define LAYOUT_BF16 ((FloatLayout){8, 7})

double small_float_value(FloatLayout layout, uint32_t bits);
uint32_t small_float_bits(FloatLayout layout, double value); /* rounds to nearest even */
double round_half_even(double value);

#endif
