/* The verifier's groups of rules. Each may rely on those before it, and is false at a fault. */
#ifndef FRONTEND_LOWER_VERIFIER_RULES_H
#define FRONTEND_LOWER_VERIFIER_RULES_H

#include "frontend/lower/verifier/verifier.h"

typedef struct {
    MFunction *function;
    const char *pass;
    unsigned properties;
    Arena arena;
} Verifier;

bool verify_blocks(Verifier *verifier);
bool verify_operands(Verifier *verifier, const MInst *inst);
bool verify_registers(Verifier *verifier, const MInst *inst);
bool verify_ssa(Verifier *verifier);
/* Straight after the bank's allocation, while the control flow is still what that saw. */
bool verify_allocation(Verifier *verifier, ValKind bank);

/* Both return false. */
bool block_fault(Verifier *verifier, const MBlock *block, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool inst_fault(Verifier *verifier, const MInst *inst, const char *format, ...) PRINTF_LIKE(3, 4);
/* As --print-after shows it. */
const char *val_name(Verifier *verifier, Val value);

static inline bool has_property(const Verifier *verifier, MProperty property)
{
    return verifier->properties & property;
}

/* Whether it is a temporary that has been given its register. */
static inline bool is_allocated(const Verifier *verifier, Val value)
{
    return is_temp(value) && has_property(verifier, value.kind == VAL_VGPR ? HAS_VGPRS : HAS_SGPRS);
}

#endif
