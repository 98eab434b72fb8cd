/* Draws the numbers that compilers get wrong. */
#ifndef FRONTEND_VERIFY_VALUES_VALUES_H
#define FRONTEND_VERIFY_VALUES_VALUES_H

#include "core/enum_order.h"
#include "core/random.h"
#include "core/vec.h"

typedef enum { NUMBER_INTEGER, NUMBER_HALF, NUMBER_BFLOAT, NUMBER_FLOAT, NUMBER_DOUBLE } NumberKind;

typedef enum {
    ROLE_DATA,
    ROLE_SCALES, /* each byte is the exponent of a power of two */
    ROLE_DIVIDEND,
    ROLE_DIVISOR, /* zero is undefined */
    ROLE_AMOUNT,  /* a shift or a position: of interest from 0 to `limit` */
    ROLE_COUNT,   /* an index, a length or a loop's bound, which must stay small */
} Role;
ASSERT_CONSECUTIVE(ROLE_DATA, ROLE_SCALES, ROLE_DIVIDEND, ROLE_DIVISOR, ROLE_AMOUNT, ROLE_COUNT);

/* A field of an input, as some instruction sees it after shifts, masks and casts. */
typedef struct {
    uint8_t shift, bits;
    uint8_t kind; /* a NumberKind */
    uint8_t role; /* a Role */
    uint8_t limit;
    bool repeats; /* the input is a row of such fields */
    /* If `whole` is not 0, the field is put together with others into a value of that many bits, of
     * which `kind` and `role` then speak. */
    uint8_t whole, position;
} View;

enum { NEXT_POSITION = UINT8_MAX }; /* successive fields are successive parts */

typedef VEC(View) Views;

/* The constants of a function. */
typedef struct {
    VEC(uint64_t) integers; /* sign-extended */
    VEC(double) reals;
} Dictionary;

/* How all the values of one work-item lean, since many bugs need several at once. */
typedef enum {
    DISTRIBUTION_TAME,      /* small and positive, so that nearly any function is defined */
    DISTRIBUTION_CORNERS,   /* 0, 1, -1 and the extremes */
    DISTRIBUTION_CONSTANTS, /* the function's own, and their neighbours */
    DISTRIBUTION_RELATED,   /* equal to earlier values, next to them, or multiples */
    DISTRIBUTION_RANDOM,
    DISTRIBUTION_MIXED,
    /* For sums of products: near 1, of either sign. Integers are that too if they hold floats. */
    DISTRIBUTION_MODERATE,
    DISTRIBUTION_FEW_DIGITS, /* so that the sums are exact */
} Distribution;
ASSERT_CONSECUTIVE(DISTRIBUTION_MIXED, DISTRIBUTION_MODERATE, DISTRIBUTION_FEW_DIGITS);

enum { REMEMBERED_VALUES = 8 };

/* The state of one work-item's values, or of the by-value arguments. */
typedef struct {
    Distribution distribution;
    uint32_t round; /* DISTRIBUTION_CORNERS: successive rounds cover every pair of corners */
    bool aligned;   /* counts are multiples of any usual alignment */
    uint32_t drawn;
    uint64_t earlier[REMEMBERED_VALUES];
    uint64_t whole, unspent; /* a value that is given out in parts, and the bits that are left */
} Sampler;

/* `rounds` counts the samplers of corners that were made so far. */
Sampler sampler_choose(Random *random, uint32_t *rounds);
/* A value of 1 to 64 bits, which the function sees through `views`; that may be NULL. */
uint64_t draw_value(Sampler *sampler, Random *random, const Dictionary *dictionary, NumberKind kind,
                    unsigned bits, const Views *views);

unsigned number_bits(NumberKind kind); /* of a float */
double number_to_double(NumberKind kind, uint64_t bits);
uint64_t number_from_double(NumberKind kind, double value); /* rounds toward zero */

#endif
