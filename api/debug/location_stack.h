/*
 * The arithmetic of a variable's location. LLVM writes the IR's operations as DWARF's, which have
 * 64 bits, so each is done here at the width that it had in the IR.
 */
#ifndef API_DEBUG_LOCATION_STACK_H
#define API_DEBUG_LOCATION_STACK_H

#include "isa/object/debug_info.h"

#include <dwarf.h>

typedef struct {
    uint64_t bits;  /* those above `width` may be junk */
    unsigned width; /* 0 for a literal, which takes that of the other operand */
    bool is_signed;
} Term;

typedef struct {
    Term terms[16];
    unsigned count;
} LocationStack;

/* Both are false if the result is not certain. */
bool location_push(LocationStack *stack, uint64_t bits, unsigned width);
bool location_apply(LocationStack *stack, const LocationOp *op);

/*
 * Whether the operations from `op` on are `N, swap, xderef`. clang puts them in each location to
 * name the address space of the variable's first home, and LLVM keeps them when the variable moves
 * to a register or becomes a constant. So they read nothing.
 */
bool location_is_space_mark(const LocationOp *op, const LocationOp *end);
enum { SPACE_MARK_OPS = 3 };

static inline bool location_compares(const LocationOp *op)
{
    return op->code >= DW_OP_eq && op->code <= DW_OP_ne;
}

#endif
