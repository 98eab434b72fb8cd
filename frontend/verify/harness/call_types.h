/* Lets stand-ins take calls whose arguments a declaration does not list. */
#ifndef FRONTEND_VERIFY_HARNESS_CALL_TYPES_H
#define FRONTEND_VERIFY_HARNESS_CALL_TYPES_H

#include "frontend/ir/ir.h"

/* Ends the name of what takes the calls that are not of their callee's type. */
#define MISTYPED_SUFFIX ".mistyped"

/* Redirects those, and the calls of a variadic declaration, to one that takes just their arguments,
 * such as `note.p0.i32`. Two versions of a module get the same names. */
void separate_call_types(IrModule *module);

#endif
