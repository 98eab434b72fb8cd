/* What a KEY of --dump or --expect names: a buffer, a global, a register or a result. */
#ifndef API_RUN_PROBE_H
#define API_RUN_PROBE_H

#include "api/run/setup.h"

typedef struct {
    const char *name;
    ScalarType type;
    uint64_t size;
    uint64_t address;         /* in memory */
    RegRange registers;       /* if its count is not 0 */
    const Argument *argument; /* if it is one's buffer; lasts until the setup is reset */
    const FunctionCall *call; /* if it is that call's result */
} Probe;

bool probe_find(const Setup *setup, Arena *arena, const char *key, Loc loc, Probe *probe,
                Diag *diag);
bool probe_is_same(const Probe *a, const Probe *b);
bool probe_is_vector(const Probe *probe);
Probe probe_of_registers(const Target *target, RegRange range);
/* Registers are copied into `arena`: those of one lane side by side, and the lanes in order. */
const uint8_t *probe_bytes(const Probe *probe, const Memory *memory, const Registers *registers,
                           Arena *arena);

#endif
