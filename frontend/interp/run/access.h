/* The loads and stores that blocks are moved with. */
#ifndef FRONTEND_INTERP_RUN_ACCESS_H
#define FRONTEND_INTERP_RUN_ACCESS_H

#include "frontend/interp/run/machine.h"

typedef struct {
    const InterpOp *op;
    InterpAccessKind kind;
    const Cell *pointer;
    unsigned space;
    uint64_t offset; /* from the pointer */
    unsigned size;
    uint64_t lanes;
    const IrType *type;
} Access;

/* Both return false after failing the wave. A load may write any of the `writable` lanes. */
bool access_load(IrWave *wave, const Access *access, Cell *out, uint64_t writable);
bool access_store(IrWave *wave, const Access *access, const Cell *data);

#endif
