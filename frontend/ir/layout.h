/* Holds a module's data layout against AMDGPU's, by which all types are laid out here. */
#ifndef FRONTEND_IR_LAYOUT_H
#define FRONTEND_IR_LAYOUT_H

#include "frontend/ir/ir.h"

/* These take the text of a data layout. An empty one gives LLVM's defaults. */
bool ir_layout_is_big_endian(const char *layout);
/* A type in the function that it gives another size, other offsets or more alignment; or NULL. */
const IrType *ir_type_laid_out_otherwise(const char *layout, const IrFunction *function);

#endif
