/* A scalar of at most 64 bits, with the set of values that the IR allows it to have. */
#ifndef FRONTEND_INTERP_VALUE_VALUE_H
#define FRONTEND_INTERP_VALUE_VALUE_H

#include "core/alloc.h"
#include "core/text.h"
#include "frontend/interp/value/format.h"

typedef struct Allowed Allowed;

typedef struct {
    uint64_t bits;          /* one of the allowed values, zero-extended */
    const Allowed *allowed; /* NULL if it is the only one */
} Value;

typedef enum {
    ALLOW_POISON,
    ALLOW_BITS,    /* anything that differs from `bits` only in `free` */
    ALLOW_SET,     /* `members`, and `nans` */
    ALLOW_RANGE,   /* the floats of ranks `low` to `high`, and `nans` */
    ALLOW_PAIR,    /* `parts` side by side, the first in the low `split` bits */
    ALLOW_ADDRESS, /* an address in `object`, which the compiler may put anywhere */
} AllowedKind;

/* Classes of NaNs, with any payload. */
enum {
    NAN_QUIET_POSITIVE = 1,
    NAN_QUIET_NEGATIVE = 2,
    NAN_SIGNALLING_POSITIVE = 4,
    NAN_SIGNALLING_NEGATIVE = 8,
    NAN_QUIET = NAN_QUIET_POSITIVE | NAN_QUIET_NEGATIVE,
    NAN_SIGNALLING = NAN_SIGNALLING_POSITIVE | NAN_SIGNALLING_NEGATIVE,
};

/* How a float was computed, where fast-math flags let its user rewrite that too. */
enum {
    ORIGIN_PRODUCT = 1,    /* of `parts`; an addition may fuse with it */
    ORIGIN_ROOT = 2,       /* a square root; a division may fuse with it */
    ORIGIN_UNIT_SUM = 4,   /* x + 1 or x - 1; a multiplication may distribute over it */
    ORIGIN_ARITHMETIC = 8, /* a user with `reassoc` may regroup it */
    ORIGIN_ROUNDED = 16,   /* and regrouping may change the value */
    ORIGIN_QUOTIENT = 32,  /* a user with `arcp` may turn it over */
    ORIGIN_EXTREME = 64,   /* and that may overflow or underflow */
};

/* What a value may be besides one of its listed results. */
enum {
    TAINT_UNDEF = 1,       /* each use may see another, so branching on it is undefined */
    TAINT_POISON = 2,      /* it was too loose to tell whether it is poison */
    TAINT_APPROXIMATE = 4, /* `afn` allows more: the set is what any usable approximation gives */
    TAINT_UNDEFINED = TAINT_UNDEF | TAINT_POISON,
};

/* Bounds each term of an expression, however that is regrouped. */
typedef struct {
    float magnitude;
    int fraction_bits;
} TermBound;

struct Allowed {
    AllowedKind kind;
    Format format; /* of `nans`, the ranks and the factors */
    uint8_t nans, origin, split;
    uint8_t taint;
    uint32_t count;
    union {
        uint64_t free;
        const uint64_t *members;
        uint64_t object; /* its flat address */
        struct {
            int64_t low, high;
        };
    };
    Value parts[2];
    TermBound terms;            /* with an origin that is not ORIGIN_ROUNDED */
    uint64_t dividend, divisor; /* of ORIGIN_QUOTIENT; zero if it is a product with one */
};

extern const Allowed ALLOWED_POISON, ALLOWED_UNDEF, ALLOWED_UNDEF_OR_POISON, ALLOWED_UNKNOWN;

#define EXACT(number) ((Value){number, NULL})
#define POISON ((Value){0, &ALLOWED_POISON})
#define UNDEF ((Value){0, &ALLOWED_UNDEF})
#define UNKNOWN(number) ((Value){number, &ALLOWED_UNKNOWN}) /* too loose to track */

/* Owns the sets of one run. Ready when zeroed. Once it is full, new sets become UNKNOWN. */
typedef struct {
    Arena arena;
    size_t bytes;
} ValuePool;

enum { MAX_MEMBERS = 256 };

Value value_new(ValuePool *pool, uint64_t bits, const Allowed *allowed);
Value value_with_free_bits(ValuePool *pool, uint64_t bits, uint64_t free, unsigned width,
                           unsigned taint);

static inline bool value_is(Value value, AllowedKind kind)
{
    return value.allowed && value.allowed->kind == kind;
}

static inline bool value_is_exact(Value value)
{
    return !value.allowed ||
           (value_is(value, ALLOW_SET) && value.allowed->count == 1 && !value.allowed->nans);
}

static inline unsigned value_origin(Value value)
{
    return value.allowed ? value.allowed->origin : 0;
}

bool value_has_poison(Value value); /* in any part */
bool value_has_undef(Value value);
unsigned value_taint(Value value); /* of all parts */
/* The bits in which the allowed values may differ. */
uint64_t value_free_bits(Value value, unsigned width);
/* Whether it allows anything at all, or so much that comparing would prove nothing. */
bool value_is_open(Value value, unsigned width);
bool value_allows(Value value, unsigned width, uint64_t bits);
/* Lists the allowed values; 0 if there are too many. Read as floats of `format`, one NaN stands for
 * each class. */
unsigned value_members(Value value, unsigned width, Format format, uint64_t members[MAX_MEMBERS]);
unsigned nan_class(Format format, uint64_t bits);
unsigned nan_examples(Format format, unsigned nans, uint64_t *examples);

/* Whether `outer` allows every result of `inner`. False if that is too costly to tell. */
bool value_includes(ValuePool *pool, Value outer, Value inner, unsigned width);
/* One allowed value, chosen by `random`. Poison and addresses stay as they are. */
Value value_draw(Value value, unsigned width, uint64_t random);

/* `count` bits from bit `first` of a value of `width` bits. */
Value value_slice(ValuePool *pool, Value value, unsigned width, unsigned first, unsigned count);
/* `high` above `low`. A poison part stays a part. */
Value value_join(ValuePool *pool, Value low, unsigned low_width, Value high, unsigned high_width);
Value value_with_taint(ValuePool *pool, Value value, unsigned taint); /* besides its own */
Value value_freeze(ValuePool *pool, Value value, unsigned width);
void value_describe(Value value, unsigned width, Text *out);

/* Collects the results that something may have. */
typedef struct {
    unsigned width;
    Format format; /* FORMAT_NONE for integers */
    uint64_t members[MAX_MEMBERS];
    unsigned count, nans;
    uint64_t free; /* further bits that may differ */
    int64_t low, high;
    bool as_range, as_bits; /* keep only the hull of the members, or the bits that they share */
    bool poison;
    bool strict; /* leave out what is only tolerated */
    unsigned taint;
} Choices;

void choices_begin(Choices *choices, unsigned width, Format format);
void choices_add(Choices *choices, uint64_t bits);
void choices_add_range(Choices *choices, int64_t low_rank, int64_t high_rank);
void choices_add_anything(Choices *choices);
void choices_add_value(Choices *choices, Value value);
/* `bits` is among the choices. */
Value choices_finish(const Choices *choices, ValuePool *pool, uint64_t bits);
/* One of the choices, among which is `bits`. A float that may be anything stays near `bits`. */
uint64_t choices_draw(const Choices *choices, uint64_t bits, uint64_t random);
/* Either of the two, with the bits of the first. */
Value value_union(ValuePool *pool, Value first, Value second, unsigned width);

#endif
