/*
 * What a sum of products of narrow floats may give. Each chip groups, aligns and rounds
 * the terms in a way of its own, but all keep 24 bits from the largest down. So the sum is exact if
 * all its terms fit in those, and otherwise each term adds a bounded error. A 16-bit sum is
 * narrowed on the way as well. On gfx11 there is an error even where the terms fit.
 */
#ifndef FRONTEND_INTERP_RULES_SUMS_H
#define FRONTEND_INTERP_RULES_SUMS_H

#include "frontend/interp/value/minifloat.h"
#include "frontend/interp/value/value.h"

/* How a factor is stored: as `minifloat` or, if that is NULL, as `format` less `ignored` bits. */
typedef struct {
    const Minifloat *minifloat;
    Format format;
    uint64_t ignored;
} Encoding;

typedef struct {
    double own;           /* the value of its own bits */
    double centre, error; /* of the finite values that it may have */
    double size;          /* at least theirs; a denormal is aligned as the smallest normal is */
    int lowest_bit;       /* the exponent of that of `centre` */
    uint8_t signs, oddities, taint;
} Factor;

typedef struct {
    Format format;
    bool is_inexact; /* as on gfx11 */
} SumRules;

typedef struct {
    SumRules rules;
    double own, centre, error, size;
    int lowest_bit;
    bool has_addend; /* that is not zero */
    unsigned products, nonzero_products;
    unsigned oddities, taint;
} Sum;

Factor factor_of(const Encoding *encoding, Value value);
void factor_scale(Factor *factor, Value scale);

Sum sum_begin(SumRules rules, Value addend);
void sum_add_product(Sum *sum, const Factor *a, const Factor *b);
void sum_make_open(Sum *sum, Value cause);
/* With `one_result`, it is that of the factors' own bits, unless one may be poison or anything. */
Value sum_finish(const Sum *sum, ValuePool *pool, bool one_result);

#endif
