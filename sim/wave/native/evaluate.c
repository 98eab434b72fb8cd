#include "sim/wave/native/evaluate.h"

enum { MOST_ARGUMENTS = 6, MOST_ITERATIONS = 32 };

Datum evaluation_fails(Evaluator *e)
{
    e->failed = true;
    return (Datum){0};
}

/* Constants */

Datum integer_datum(CType type, uint64_t value)
{
    unsigned spare = (64u - type.bits) % 64;
    if (type.bits == 1)
        value = value != 0;
    else
        value = type.is_signed ? (uint64_t)((int64_t)(value << spare) >> spare)
                               : value << spare >> spare;
    return (Datum){type, .integer = value};
}

static Datum truth(bool holds)
{
    return integer_datum(integer_type(32, true), holds);
}

static CType promoted(CType type)
{
    return type.bits < 32 ? integer_type(32, true) : type;
}

CType common_type(int symbol, CType a, CType b)
{
    a = promoted(a);
    b = symbol == SHIFT_LEFT || symbol == SHIFT_RIGHT ? a : promoted(b);
    return a.bits == b.bits  ? integer_type(a.bits, a.is_signed && b.is_signed)
           : a.bits > b.bits ? a
                             : b;
}

Datum datum_converted(Evaluator *e, Datum a, CType type)
{
    if (e->failed || !type.bits || !memcmp(&a.type, &type, sizeof type))
        return a;
    if (!is_known(a) || type.is_vector)
        return e->dialect->convert(e, a, type);
    if (a.type.is_float)
        return evaluation_fails(e);
    if (type.is_float)
        return (Datum){type, .real = (double)(int64_t)a.integer};
    return integer_datum(type, a.integer);
}

static Datum folded(Evaluator *e, int symbol, Datum left, Datum right)
{
    CType type = common_type(symbol, left.type, right.type);
    uint64_t a = integer_datum(type, left.integer).integer;
    uint64_t b = integer_datum(type, right.integer).integer;
    bool less = type.is_signed ? (int64_t)a < (int64_t)b : a < b;
    if (left.type.is_float || right.type.is_float ||
        ((symbol == SHIFT_LEFT || symbol == SHIFT_RIGHT) && b >= type.bits) ||
        (symbol == '/' && (!b || (a | b) > INT32_MAX)))
        return evaluation_fails(e);
    switch (symbol) {
    case '+': return integer_datum(type, a + b);
    case '-': return integer_datum(type, a - b);
    case '*': return integer_datum(type, a * b);
    case '/': return integer_datum(type, a / b);
    case '&': return integer_datum(type, a & b);
    case '|': return integer_datum(type, a | b);
    case '^': return integer_datum(type, a ^ b);
    case SHIFT_LEFT: return integer_datum(type, a << b);
    case SHIFT_RIGHT:
        return integer_datum(type, type.is_signed ? (uint64_t)((int64_t)a >> b) : a >> b);
    case EQUALS: return truth(a == b);
    case DIFFERS: return truth(a != b);
    case '<': return truth(less);
    case '>': return truth(!less && a != b);
    case AT_MOST: return truth(less || a == b);
    case AT_LEAST: return truth(!less);
    default: return evaluation_fails(e);
    }
}

Datum datum_binary(Evaluator *e, int symbol, Datum a, Datum b)
{
    if (e->failed)
        return a;
    return (is_known(a) && is_known(b) ? folded : e->dialect->binary)(e, symbol, a, b);
}

static Datum unary(Evaluator *e, int symbol, Datum a)
{
    if (a.type.is_vector)
        return e->dialect->unary(e, symbol, a);
    if (a.type.is_float && symbol == '-')
        return (Datum){a.type, .real = -a.real};
    if (symbol == '~')
        return datum_binary(e, '^', a, integer_datum(integer_type(32, true), UINT64_MAX));
    return datum_binary(e, symbol == '!' ? EQUALS : '-', truth(false), a);
}

/* Variables */

void evaluator_start(Evaluator *e, const Dialect *dialect, Rows *rows, Graph *graph)
{
    e->dialect = dialect;
    e->rows = rows;
    e->graph = graph;
    e->failed = false;
    e->count = e->shared = e->frame = 0;
}

static Datum *declare(Evaluator *e, Token name, Datum datum)
{
    if (e->count == MOST_VARIABLES) {
        e->failed = true;
        e->count--;
    }
    e->variables[e->count].name = name;
    e->variables[e->count].datum = datum;
    return &e->variables[e->count++].datum;
}

Datum *evaluator_define(Evaluator *e, const char *name, Datum datum)
{
    e->shared = e->frame = e->count + 1;
    return declare(e, (Token){name, strlen(name)}, datum);
}

static Datum *variable(Evaluator *e, Token name)
{
    for (unsigned i = e->count; i--;) {
        Token known = e->variables[i].name;
        if ((i >= e->frame || i < e->shared) && known.length == name.length &&
            !memcmp(known.text, name.text, name.length))
            return &e->variables[i].datum;
    }
    return NULL;
}

static Datum named(Evaluator *e, Token name)
{
    const Datum *datum = variable(e, name);
    int value;
    if (datum)
        return *datum;
    return find_enumerator(name, &value) ? integer_datum(integer_type(32, true), (uint64_t)value)
                                         : evaluation_fails(e);
}

/* Statements */

static Datum evaluate(Evaluator *e, const Term *term);

static bool holds(Evaluator *e, const Term *term)
{
    Datum condition = evaluate(e, term);
    e->failed |= !is_known(condition) || condition.type.is_float;
    return !e->failed && condition.integer;
}

static void assign(Evaluator *e, const Term *term)
{
    Datum value = evaluate(e, term->part[0]), *to = variable(e, term->name);
    if (to)
        *to = datum_converted(e, value, to->type);
    e->failed |= !to;
}

/* True if they return. */
static bool execute(Evaluator *e, const Term *statements, Datum *result)
{
    unsigned outer = e->count;
    bool returns = false;
    for (const Term *term = statements; term && !returns && !e->failed; term = term->next) {
        switch (term->kind) {
        case TERM_DECLARE:
            declare(e, term->name, datum_converted(e, evaluate(e, term->part[0]), term->type));
            break;
        case TERM_ASSIGN: assign(e, term); break;
        case TERM_BLOCK: returns = execute(e, term->part[0], result); break;
        case TERM_IF: returns = holds(e, term->part[0]) && execute(e, term->part[1], result); break;
        case TERM_WHILE:
            for (unsigned i = 0; !returns && holds(e, term->part[0]); i++) {
                e->failed |= i == MOST_ITERATIONS;
                returns = execute(e, term->part[1], result) || execute(e, term->part[2], result);
            }
            break;
        case TERM_RETURN:
            *result = evaluate(e, term->part[0]);
            returns = true;
            break;
        default: evaluate(e, term); break;
        }
    }
    e->count = outer;
    return returns;
}

/* Expressions */

static Datum call(Evaluator *e, const Term *term)
{
    Datum arguments[MOST_ARGUMENTS] = {0}, result = {0};
    unsigned count = 0;
    for (const Term *argument = term->part[0]; argument; argument = argument->next) {
        if (count == MOST_ARGUMENTS)
            return evaluation_fails(e);
        arguments[count++] = evaluate(e, argument);
    }
    for (const Primitive *known = e->dialect->primitives; known->name && !e->failed; known++)
        if (token_is(term->name, known->name))
            return known->apply(e, arguments, known->variant);
    const Term *function = find_function(e->rows, e->dialect->is_scalar, term->name);
    if (!function || function->kind != TERM_FUNCTION)
        return evaluation_fails(e);
    unsigned outer_frame = e->frame, outer_count = e->count;
    e->frame = e->count;
    const Term *parameter = function->part[0];
    for (unsigned i = 0; i < count && parameter; i++, parameter = parameter->next)
        declare(e, parameter->name, datum_converted(e, arguments[i], parameter->type));
    if (!execute(e, function->part[1], &result))
        e->failed = true;
    e->frame = outer_frame;
    e->count = outer_count;
    return datum_converted(e, result, function->type);
}

static Datum binary(Evaluator *e, const Term *term)
{
    if (term->symbol == AND_THEN)
        return truth(holds(e, term->part[0]) && holds(e, term->part[1]));
    if (term->symbol == OR_ELSE)
        return truth(holds(e, term->part[0]) || holds(e, term->part[1]));
    Datum left = evaluate(e, term->part[0]);
    return datum_binary(e, term->symbol, left, evaluate(e, term->part[1]));
}

/* A scalar has the type that both sides convert to, so both are followed. */
static Datum conditional(Evaluator *e, const Term *term)
{
    if (!e->dialect->choose)
        return evaluate(e, term->part[holds(e, term->part[0]) ? 1 : 2]);
    Datum condition = evaluate(e, term->part[0]);
    Datum yes = evaluate(e, term->part[1]), no = evaluate(e, term->part[2]);
    CType type = common_type('?', yes.type, no.type);
    yes = datum_converted(e, yes, type);
    no = datum_converted(e, no, type);
    if (is_known(condition))
        return condition.integer ? yes : no;
    return e->dialect->choose(e, condition, yes, no);
}

static Datum evaluate(Evaluator *e, const Term *term)
{
    switch (e->failed ? TERM_UNKNOWN : term->kind) {
    case TERM_NUMBER: return (Datum){term->type, .integer = term->integer, .real = term->real};
    case TERM_ZERO: return datum_converted(e, truth(false), term->type);
    case TERM_NAME: return named(e, term->name);
    case TERM_UNARY: return unary(e, term->symbol, evaluate(e, term->part[0]));
    case TERM_BINARY: return binary(e, term);
    case TERM_CONDITIONAL: return conditional(e, term);
    case TERM_CAST: return datum_converted(e, evaluate(e, term->part[0]), term->type);
    case TERM_CALL: return call(e, term);
    default: return evaluation_fails(e);
    }
}

Datum evaluate_row(Evaluator *e, const Row *row)
{
    Datum result = evaluate(e, row_formula(e->rows, row));
    e->failed |= e->graph->is_full;
    return result;
}
