/* The cache lines and LDS banks that one instruction touches. */
#ifndef SIM_TIMING_FOOTPRINT_H
#define SIM_TIMING_FOOTPRINT_H

#include "sim/machine/observer.h"
#include "sim/timing/board.h"

enum {
    LINE_BYTES = 64,
    /* Each lane's four dwords may lie apart, and each may straddle two lines. */
    MAX_LINES = WAVE_LANES * 4 * 2,
    LINE_SLOTS = 2 * MAX_LINES,
    LDS_DWORDS = 16384,
};

/* Ready when zeroed. */
typedef struct {
    AccessKind kind;
    unsigned line_count;
    unsigned address_cycles;  /* that the L1 needs for the lanes, however few lines they reach */
    unsigned lds_passes;      /* without conflicts */
    unsigned conflict_cycles; /* on top of those */
    uint64_t lines[MAX_LINES];
    uint16_t passes[MAX_LINES]; /* of an atomic: the most lanes on one address of each line */

    /* Sets that are emptied by moving on to a new stamp. */
    uint64_t line_stamp, bank_stamp;
    struct {
        uint64_t stamp;
        unsigned index;
    } slots[LINE_SLOTS];
    uint64_t dword_stamps[LDS_DWORDS];
} Footprint;

static inline void footprint_clear(Footprint *footprint)
{
    footprint->line_count = footprint->address_cycles = 0;
    footprint->lds_passes = footprint->conflict_cycles = 0;
}

/* `base` is added to the addresses, to tell one wave's scratch from another's. */
void footprint_add_lines(Footprint *footprint, const Board *board, const Access *access,
                         uint64_t base);
void footprint_add_banks(Footprint *footprint, const Board *board, const Access *access);

#endif
