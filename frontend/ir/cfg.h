/* Analyses of a function as of its last ir_refresh. Arrays are by block id, and live in `arena`. */
#ifndef FRONTEND_IR_CFG_H
#define FRONTEND_IR_CFG_H

#include "frontend/ir/ir.h"

#define IR_UNREACHED UINT32_MAX

/* The blocks that the entry reaches, in reverse post-order. */
typedef struct {
    IrBlock **blocks;
    uint32_t count;
    uint32_t *position; /* IR_UNREACHED for the others */
} IrOrder;

IrOrder ir_reverse_post_order(Arena *arena, const IrFunction *function);

typedef struct {
    IrBlock **parent;   /* the immediate dominator; NULL for the entry or if unreached */
    IrBlock **preorder; /* the tree's blocks, each followed at once by all that it dominates */
    uint32_t count;
    uint32_t *enter, *leave; /* a block's subtree is preorder[enter] up to preorder[leave - 1] */
    uint32_t *depth;
} IrDominators;

IrDominators ir_dominators(Arena *arena, const IrFunction *function);
/* A block dominates itself. False if either is not in the tree. */
bool ir_dominates(const IrDominators *tree, const IrBlock *a, const IrBlock *b);

/* A cycle. Its header is the block that a depth-first search enters first. */
typedef struct IrLoop {
    uint32_t id; /* its position in `loops` */
    IrBlock *header;
    struct IrLoop *parent;
    uint32_t depth;   /* 1 if outermost */
    bool irreducible; /* it has entries other than the header */
    IrBlock **blocks; /* a slice of IrLoops.order: header first, inner loops included */
    uint32_t block_count;
} IrLoop;

typedef struct {
    IrLoop *loops; /* outer before inner */
    uint32_t count;
    IrLoop **innermost; /* NULL outside every loop */
    /* Every loop is contiguous, and (if all are reducible) only edges to a header go backwards. */
    IrOrder order;
    bool irreducible;
} IrLoops;

IrLoops ir_loops(Arena *arena, const IrFunction *function);
bool ir_loop_contains(const IrLoops *loops, const IrLoop *loop, const IrBlock *block);

typedef struct {
    IrInst *user;
    uint32_t operand;
} IrUse;

/* The uses of the argument or instruction with id v are uses[start[v]] up to uses[start[v + 1]]. */
typedef struct {
    IrUse *uses;
    uint32_t *start;
} IrUses;

IrUses ir_uses(Arena *arena, const IrFunction *function);

static inline uint32_t ir_use_count(const IrUses *uses, const IrValue *value)
{
    return uses->start[value->id + 1] - uses->start[value->id];
}

#endif
