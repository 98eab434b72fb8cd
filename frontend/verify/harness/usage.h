/* What a function does with its inputs, which tells the harness what to give it. */
#ifndef FRONTEND_VERIFY_HARNESS_USAGE_H
#define FRONTEND_VERIFY_HARNESS_USAGE_H

#include "frontend/ir/ir.h"
#include "frontend/verify/values/values.h"

/* Of an argument or an instruction's result. */
typedef struct {
    Views views;
    bool counts;                 /* it is an index or a shift, as a whole */
    bool dereferenced, written;  /* memory is reached through it */
    bool by_descriptor, indexed; /* with buffer instructions; with those that take an index */
    bool compared;               /* or made an integer, so that null may be told from the rest */
    bool must_not_wrap;          /* or it would show that its base lies outside the address space */
    const IrType *element;       /* the first scalar that is accessed there; may be NULL */
} Usage;

/* Remembers its answers, so it is good until the IR changes. Ready when zeroed. */
typedef struct {
    Arena arena;
    IntMap functions, values;
} Usages;

const Usage *usage_of(Usages *usages, const IrFunction *function, const IrValue *value);
/* Adds the uses of another value, so that one input can stand for both. */
void usage_merge(Arena *arena, Usage *usage, const Usage *other);
void usages_free(Usages *usages);

NumberKind number_kind(const IrType *scalar);
bool same_layout(const IrType *a, const IrType *b); /* they may be of two modules */
bool space_is_buffer(uint32_t space);     /* a kernel's pointer argument there is a buffer */
bool space_is_descriptor(uint32_t space); /* a pointer there holds a buffer descriptor */
/* Whether this operand is the address that the instruction itself accesses. */
bool operand_is_address(const IrInst *inst, uint32_t operand);

#endif
