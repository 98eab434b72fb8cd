/*
 * Follows a formula as C would, working out what is constant. The rest goes to a Dialect, which
 * builds nodes. Whatever neither of them knows makes the evaluation fail, and a handler is kept.
 */
#ifndef SIM_WAVE_NATIVE_EVALUATE_H
#define SIM_WAVE_NATIVE_EVALUATE_H

#include "sim/wave/native/graph.h"
#include "sim/wave/native/rows.h"

typedef struct {
    CType type;
    NodeId low, high; /* none for a constant; only vectors of 64 bits have both */
    uint64_t integer; /* a constant, extended as its type says */
    double real;
} Datum;

typedef struct Evaluator Evaluator;

typedef struct {
    const char *name;
    Datum (*apply)(Evaluator *e, const Datum *arguments, unsigned variant);
    unsigned variant;
} Primitive;

typedef struct {
    bool is_scalar;
    Datum (*unary)(Evaluator *e, int symbol, Datum a);
    Datum (*binary)(Evaluator *e, int symbol, Datum a, Datum b);
    Datum (*convert)(Evaluator *e, Datum a, CType type);
    Datum (*choose)(Evaluator *e, Datum condition, Datum yes, Datum no); /* may be NULL */
    const Primitive *primitives;                                         /* up to a null name */
} Dialect;

enum { MOST_VARIABLES = 128 };

struct Evaluator {
    const Dialect *dialect;
    Rows *rows;
    Graph *graph;
    bool failed;
    struct {
        Token name;
        Datum datum;
    } variables[MOST_VARIABLES];
    /* Those below `shared` are seen everywhere, and those from `frame` up by the present function.
     */
    unsigned count, shared, frame;
};

static inline CType integer_type(unsigned bits, bool is_signed)
{
    return (CType){(uint8_t)bits, is_signed, false, false};
}

static inline bool is_known(Datum datum)
{
    return !datum.low;
}

void evaluator_start(Evaluator *e, const Dialect *dialect, Rows *rows, Graph *graph);
/* The result shows what the formula leaves in the variable. */
Datum *evaluator_define(Evaluator *e, const char *name, Datum datum);
Datum evaluate_row(Evaluator *e, const Row *row);

Datum evaluation_fails(Evaluator *e);
Datum integer_datum(CType type, uint64_t value);
Datum datum_converted(Evaluator *e, Datum a, CType type);
Datum datum_binary(Evaluator *e, int symbol, Datum a, Datum b);
/* Of two integers under this operator, by C's usual conversions. */
CType common_type(int symbol, CType a, CType b);

#endif
