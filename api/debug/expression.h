/* Expressions at the prompt: C's operators over registers, %values, lanes and memory. */
#ifndef API_DEBUG_EXPRESSION_H
#define API_DEBUG_EXPRESSION_H

#include "api/debug/datum.h"

typedef struct {
    Machine *machine;
    Focus focus;
    Arena *arena; /* for names and texts */
    const char *at;

    unsigned depth;
    bool uses_wave, uses_memory;
    bool unavailable;  /* the error is no slip: it may have a value at another time */
    bool hides_source; /* as for a watchpoint that was set where the source had no such name */
    bool uses_source;  /* it names something of the source */
    bool uses_locals;  /* a variable of a frame, other than an argument that is as it was passed */
    const char *assumed; /* an argument that has no value here, and was taken as it was passed */
    char error[256];
} Expression;

/* Reads an expression at `at`, and stops after it. */
bool expression_read(Expression *expression, Datum *datum);
/* The same, but nothing may follow. */
bool expression_evaluate(Expression *expression, Datum *datum);
bool expression_fail(Expression *expression, const char *format, ...) PRINTF_LIKE(2, 3);

/* Replaces `left` with the result. `op` is spelled as in C. */
bool expression_combine(Expression *expression, const char *op, Datum *left, const Datum *right);
/* Replaces a pointer, or a number taken as a global address, with the element that it points at. */
bool expression_load(Expression *expression, Datum *datum, int64_t index);
bool expression_unreadable(Expression *expression, Space space, uint64_t address); /* fails */
bool expression_is_lane(Expression *expression, int64_t index); /* fails if not */
/* False for an argument that is no number or pointer. */
bool launch_argument_datum(const Setup *setup, size_t index, Datum *datum);
bool expression_lookup(Expression *expression, const char *name, int lane, Datum *datum);
/* All that a name could be, for suggestions and completion. */
void expression_names(Machine *machine, Focus focus, Arena *arena, Names *names);

static inline Datum integer_datum(int64_t number)
{
    return (Datum){.type = SCALAR_I64, .bits = {(uint64_t)number}};
}

#endif
