/* Turns the formula of a scalar row or of a branch into nodes. */
#ifndef SIM_WAVE_NATIVE_SCALAR_FORMULA_H
#define SIM_WAVE_NATIVE_SCALAR_FORMULA_H

#include "sim/wave/native/evaluate.h"

typedef union {
    uint64_t bits; /* as the value of a NODE_LOAD */
    struct {
        uint32_t slot;
        uint16_t dwords, is_scc;
    };
} WaveField;

enum { MOST_SCALAR_WRITES = 3 };

/* In order, with SCC last. A branch has only a value, which is its condition. */
typedef struct {
    WaveField fields[MOST_SCALAR_WRITES];
    NodeId values[MOST_SCALAR_WRITES];
    unsigned count;
} ScalarWrites;

/* Starts the graph afresh. False if the formula uses what no node does. */
bool build_scalar_formula(Rows *rows, Graph *graph, const Row *row, const Op *op, unsigned lanes,
                          ScalarWrites *writes);

#endif
