/*
 * Decoded IR. Every value is flattened into cells, each a scalar of at most 64 bits in all lanes,
 * and every instruction into operations on cells.
 */
#ifndef FRONTEND_INTERP_OP_H
#define FRONTEND_INTERP_OP_H

#include "frontend/interp/value/value.h"
#include "frontend/ir/ir.h"

typedef struct InterpOp InterpOp;
typedef struct Rule Rule;
typedef struct SitePromises SitePromises;
typedef struct IrWave IrWave;
typedef uint32_t CellId;
typedef void Handler(IrWave *wave, const InterpOp *op);

/* Cell 0 holds zero, and stands for an operand or a result that is absent. */
enum { NO_CELL = 0, MAX_OPERANDS = 4, CELL_BITS = 64 };

/* Further to IrFlag. */
enum {
    OP_LIBRARY = 1 << 22,        /* as exact as a C library's function, whatever a GPU would give */
    OP_STARTS_DEAD = 1 << 23,    /* an alloca that waits for llvm.lifetime.start */
    OP_EDGE_IS_POISON = 1 << 24, /* ctlz of zero, abs of the least integer */
    OP_KEEPS_PARTS = 1 << 25,    /* poison in some bits leaves the others as they are */
    OP_SYNCHRONOUS = 1 << 26,    /* volatile or atomic: the compiler keeps its place */
    OP_RESULT_UNUSED = 1 << 27,
    OP_NO_QUIETING = 1 << 28, /* the function runs with the IEEE bit off */
    OP_SIGNED = 1 << 29,
    OP_SATURATES = 1 << 30,
};

/* In the `number` of RULE_DOT, above the width of an element. */
enum { DOT_FIRST_UNSIGNED = 1 << 8, DOT_SECOND_UNSIGNED = 1 << 9 };

/* What a denormal may become besides itself. */
enum { FLUSH_TO_SIGNED_ZERO = 1, FLUSH_TO_POSITIVE_ZERO = 2, FLUSH_IS_CERTAIN = 4 };

struct InterpOp {
    Handler *run;
    const Rule *rule;
    CellId out, in[MAX_OPERANDS];
    uint32_t flags;
    uint8_t width, widths[MAX_OPERANDS]; /* in bits, of the result and the operands */
    uint8_t format, from_format;         /* Format of the result and of the float operands */
    uint8_t flush_in, flush_out;
    uint8_t space, align_log2; /* of an access */
    bool begins;               /* the first operation of an IR instruction */
    bool blends;               /* inactive lanes of `out` must be kept */
    bool may_poison;           /* rule->is_poison must be asked */
    float ulps;
    uint64_t mask; /* `width` ones */
    uint64_t number;
    const void *detail;           /* the handler's own */
    const IrInst *inst;           /* NULL in the code that passes arguments and results */
    const SitePromises *promises; /* of `inst`, if it accesses memory or calls; may be NULL */
};

typedef struct {
    const CellId *ids;
    uint32_t count;
} Cells;

#endif
