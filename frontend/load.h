/* From a file of IR to something that can run. */
#ifndef FRONTEND_LOAD_H
#define FRONTEND_LOAD_H

#include "frontend/ir/ir.h"
#include "isa/object/program.h"

/* By its extension or, where that does not say, by its having a line that starts with `define`. */
bool looks_like_ir(const char *name, const char *bytes, size_t size);

/* `mcpu` if it is not NULL; else the module's `target-cpu`, its first RUN line's, or gfx900. */
bool choose_ir_target(const IrModule *module, const char *mcpu, Target *target, Diag *diag);
/* The definition of that name or, for NULL, the only kernel or else the only definition. */
IrFunction *choose_ir_function(const IrModule *module, const char *name, Diag *diag);

/* Compiles the function `only`, or for NULL all of them, and rewrites `module` on the way. The
 * program is linked at `base`, or for 0 at ADDRESS_PROGRAM, and its places name lines of the IR. */
Program *compile_ir_program(IrModule *module, const Target *target, const char *only, uint64_t base,
                            Diag *diag);

#endif
