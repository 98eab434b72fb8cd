/* Decoding what attributes, metadata and operand bundles promise. */
#ifndef FRONTEND_INTERP_DECODE_PROMISES_H
#define FRONTEND_INTERP_DECODE_PROMISES_H

#include "frontend/interp/decode/decoder.h"
#include "frontend/interp/promises.h"

/* promises.c */

void begin_promises(Decoder *d); /* once the arguments have their cells */
Cells end_promises(Decoder *d, const IrInst *ret, Cells value);
void check_before_instruction(Decoder *d, const IrInst *inst);
/* The instruction's own operations and cells are those from `first_op` and `first_cell` on. */
void check_after_instruction(Decoder *d, const IrInst *inst, Cells result, size_t first_op,
                             CellId first_cell);
void emit_derive(Decoder *d, CellId result, CellId a, CellId b);

/* assumptions.c */

/* What is left of a value once the attributes have made poison of what they exclude. */
Cells apply_attributes(Decoder *d, Cells cells, const IrType *type, const IrAttrs *attrs,
                       const char *what);
/* Applies the action to each scalar, if they are floats of one type. */
Cells constrain_floats(Decoder *d, Cells cells, const IrType *type, Action action);
Cells apply_metadata(Decoder *d, Cells cells, const IrInst *inst);
void assume_equal(Decoder *d, Cells a, Cells b, const char *promise);
void assume_uniform(Decoder *d, Cells cells);
void assume_group_invariant(Decoder *d, const IrInst *access, Cells value);
/* For llvm.assume's bundles, the declarations of scopes, and llvm.invariant.start and end. */
void assume_from_intrinsic(Decoder *d, const IrInst *call, IrIntrinsic intrinsic);

#endif
