/* What an instruction costs on a board, as far as that does not depend on its data. */
#ifndef SIM_TIMING_COST_H
#define SIM_TIMING_COST_H

#include "core/enum_order.h"
#include "sim/timing/timing.h"

enum { SLOT_CYCLES = 4 }; /* a SIMD is served once in this many */

/* A SIMD issues at most one instruction to each port in a slot; PORT_NONE has no such limit. */
typedef enum {
    PORT_VALU,
    PORT_SCALAR,
    PORT_VMEM,
    PORT_LDS,
    PORT_BRANCH,
    PORT_NONE,
    PORT_COUNT
} Port;
/* Tables are in this order, and the ports that have queues come first. */
ASSERT_CONSECUTIVE(PORT_VALU, PORT_SCALAR, PORT_VMEM, PORT_LDS, PORT_BRANCH, PORT_NONE, PORT_COUNT);

/* What a wave is doing while others have its port. */
static inline Stall port_stall(Port port)
{
    static const uint8_t stalls[PORT_COUNT] = {STALL_VALU, STALL_SCALAR, STALL_VMEM,
                                               STALL_LDS,  STALL_BRANCH, STALL_NONE};
    return stalls[port];
}

enum { CONDITION_SCC = 1, CONDITION_VCC = 2, CONDITION_EXEC = 4 };

typedef struct Cost {
    uint8_t port, unit;
    uint8_t counters;          /* a bit for each Counter that it raises */
    uint8_t changes, tests;    /* sets of conditions */
    uint8_t flops, operations; /* per lane */
    uint8_t lds_cycles;        /* without conflicts */
    bool delays_scalar;        /* a scalar instruction after it must wait */
    bool is_special;           /* waits, sets a priority or reads the clock */
    uint32_t cycles;           /* before the wave's next instruction */
    Waitcnt wait;
    const Inst *inst;           /* NULL where nothing can be decoded */
    struct Cost *successors[2]; /* the last seen: in line, and elsewhere */
    uint64_t fetched_by;        /* a bit for each instruction cache */
    uint64_t held;              /* cycles for which it kept its port or unit from other waves */
    InstProfile profile;
} Cost;

void cost_of(const Board *board, const Target *target, const Inst *inst, Cost *cost);

#endif
