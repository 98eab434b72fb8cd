/*
 * An unknown function may read and write any memory that other code could have told it of. So the
 * harness lists some such addresses, and its stand-ins note and change the byte at each. A pass
 * that moves an access across a call then gives another result.
 */
#ifndef FRONTEND_VERIFY_HARNESS_EXPOSED_H
#define FRONTEND_VERIFY_HARNESS_EXPOSED_H

#include "frontend/ir/build.h"

enum { MOST_EXPOSED = 2 };

/* Whether a callee could reach what the parameter points to, or the variable, in this way. */
bool parameter_is_exposed(const IrFunction *function, uint32_t index);
bool variable_is_exposed(const IrGlobal *variable);

/* Lists up to MOST_EXPOSED pointers for the work-item. */
void expose_pointers(IrBuilder *b, IrValue *item, IrValue *const *pointers, size_t count);
/* `effects` is a set of IR_READS and IR_WRITES. An input says which of them happen. */
void touch_exposed(IrBuilder *b, IrValue *item, unsigned effects);

#endif
