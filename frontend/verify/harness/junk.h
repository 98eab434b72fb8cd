/* Puts junk in the bits of a register that a narrow value leaves unspecified. */
#ifndef FRONTEND_VERIFY_HARNESS_JUNK_H
#define FRONTEND_VERIFY_HARNESS_JUNK_H

#include "frontend/ir/build.h"

#define JUNK_BITS UINT64_C(0xa5c3d96e5a3cb7d6)

/* The same value, to be passed or returned with those attributes. */
IrValue *with_junk(IrBuilder *b, IrValue *value, const IrAttrs *attrs);

#endif
