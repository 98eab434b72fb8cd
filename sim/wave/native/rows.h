/* The text of the rows that the handlers were compiled from, and of the functions that they call.
 */
#ifndef SIM_WAVE_NATIVE_ROWS_H
#define SIM_WAVE_NATIVE_ROWS_H

#include "sim/wave/engine.h"
#include "sim/wave/native/syntax.h"

typedef enum { ROW_VECTOR, ROW_PAIR, ROW_SCALAR, ROW_BRANCH } RowKind;

typedef struct {
    RowKind kind;
    unsigned op;
    const char *formula;
    unsigned shape;         /* of a vector row; see lanes/shape.h */
    uint8_t bits;           /* of a vector row's lanes, or of a scalar row's result */
    uint8_t source_bits[2]; /* of a scalar row */
    bool sets_scc;          /* to whether the result is other than zero */
    unsigned parts[2];      /* the rows whose formulas it has instead of its own */
} Row;

/* What an operation is. */
typedef struct {
    const Row *row;
    unsigned scalars; /* as the index of Semantics.run */
} Meaning;

/* Each text is parsed when it is first wanted. */
typedef struct {
    Arena arena;
    IntMap meanings;      /* by handler */
    IntMap terms;         /* by text */
    NameMap functions[2]; /* their texts: for vector rows, and for the rest */
} Rows;

void rows_open(Rows *rows, const Engine *engine);
void rows_close(Rows *rows);

const Meaning *meaning_of(const Rows *rows, const Op *op); /* NULL if no row gave its handler */
const Row *vector_row(unsigned op);
const Term *row_formula(Rows *rows, const Row *row);
const Term *find_function(Rows *rows, bool is_scalar, Token name); /* NULL if there is none */
bool find_enumerator(Token name, int *value);

#endif
