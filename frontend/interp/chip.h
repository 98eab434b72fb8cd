/* The few meanings of intrinsics that depend on the chip. */
#ifndef FRONTEND_INTERP_CHIP_H
#define FRONTEND_INTERP_CHIP_H

#include "frontend/ir/ir.h"
#include "isa/target.h"

typedef struct {
    bool has_float8, float8_is_ocp;
    bool has_double_products, blgp_negates_doubles;
    bool dots_are_inexact; /* even those of small integers */
} ChipMeanings;

/* Those of `target`, which may be NULL. Where it has no such instruction, the function's own
 * "target-cpu" decides. */
ChipMeanings chip_meanings(const Target *target, const IrFunction *function);

#endif
