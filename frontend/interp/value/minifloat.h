/* Floats of 8 bits and fewer. They occur only inside intrinsics, so values hold them as bits. */
#ifndef FRONTEND_INTERP_VALUE_MINIFLOAT_H
#define FRONTEND_INTERP_VALUE_MINIFLOAT_H

#include "frontend/interp/value/format.h"

typedef enum {
    MINIFLOAT_FINITE,   /* every pattern is a number */
    MINIFLOAT_TOP_NAN,  /* the greatest magnitude is NaN */
    MINIFLOAT_IEEE,     /* the greatest exponent holds infinity and NaNs */
    MINIFLOAT_SIGN_NAN, /* what would be -0 is NaN */
} MinifloatSpecials;

typedef struct {
    unsigned width, fraction_bits;
    int bias;
    MinifloatSpecials specials;
} Minifloat;

/* The formats of the Open Compute Project, and gfx942's own. */
extern const Minifloat MINIFLOAT_E4M3, MINIFLOAT_E5M2, MINIFLOAT_E2M3, MINIFLOAT_E3M2,
    MINIFLOAT_E2M1, MINIFLOAT_E4M3_FNUZ, MINIFLOAT_E5M2_FNUZ;

double minifloat_value(const Minifloat *format, uint64_t bits);
double minifloat_smallest_normal(const Minifloat *format);
/* What is too large becomes infinity, or else NaN, or else the greatest number. */
uint64_t minifloat_round(const Minifloat *format, double value, Rounding rounding);

enum { SCALE_BITS = 8, SCALE_ONE = 127, SCALE_NAN = 255 };

/* The power of two that a scale of 8 bits stands for, or NaN. */
double scale_value(uint64_t exponent);

#endif
