/* Turns the formula of a vector row into nodes. */
#ifndef SIM_WAVE_NATIVE_VECTOR_FORMULA_H
#define SIM_WAVE_NATIVE_VECTOR_FORMULA_H

#include "sim/wave/native/evaluate.h"
#include "sim/wave/semantics.h"

/* As the Operands of lanes/handler.h. */
typedef struct {
    NodeId low[OP_SOURCES], high[OP_SOURCES];
    NodeId flag; /* the condition read, then the one written */
    NodeId result, result_high;
    Parameters param;
} OperandNodes;

/*
 * Under `ANY(condition)` the formula is taken to find no lane, and the condition becomes a guard.
 * False if it uses what no node does.
 */
bool build_vector_formula(Rows *rows, Graph *graph, const Row *row, OperandNodes *operands);

#endif
