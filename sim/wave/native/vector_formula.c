/* A lane of 64 bits is two of 32, which is how the registers hold it. */
#include "sim/wave/native/vector_formula.h"

static CType vector_type(unsigned bits, bool is_signed)
{
    return (CType){(uint8_t)bits, is_signed, false, true};
}

static const CType f32_type = {32, true, true, true};

static Datum narrow_datum(CType type, NodeId node)
{
    return (Datum){type, .low = node};
}

/* A constant goes to every lane, and a vector keeps its bits. */
static Datum convert(Evaluator *e, Datum a, CType type)
{
    if (!type.is_vector ||
        (a.type.is_vector ? a.type.bits != type.bits : a.type.is_float && !type.is_float))
        return evaluation_fails(e);
    if (a.type.is_vector)
        return (Datum){type, .low = a.low, .high = a.high};
    if (type.is_float) {
        float real = a.type.is_float ? (float)a.real : (float)(int64_t)a.integer;
        uint32_t bits;
        memcpy(&bits, &real, sizeof bits);
        a.integer = bits;
    }
    NodeId low = graph_constant(e->graph, (uint32_t)a.integer);
    return (Datum){type, low,
                   .high = type.bits == 64 ? graph_constant(e->graph, a.integer >> 32) : 0};
}

/* Operators */

static NodeId float_binary(Evaluator *e, int symbol, NodeId a, NodeId b)
{
    Graph *graph = e->graph;
    /* This is how a formula writes a constant. */
    if (symbol == '+' && node_is_constant(graph, a, 0) && graph->nodes[b].kind == NODE_CONSTANT &&
        !node_is_constant(graph, b, 0x80000000))
        return b;
    switch (symbol) {
    case '+': return graph_arithmetic(graph, NODE_ADD_F32, a, b);
    case '-': return graph_arithmetic(graph, NODE_SUBTRACT_F32, a, b);
    case '*': return graph_arithmetic(graph, NODE_MULTIPLY_F32, a, b);
    case '/': return graph_arithmetic(graph, NODE_DIVIDE_F32, a, b);
    default: return evaluation_fails(e).low;
    }
}

static NodeId narrow_binary(Evaluator *e, int symbol, bool is_signed, NodeId a, NodeId b)
{
    Graph *graph = e->graph;
    if (is_comparison(symbol))
        return graph_compare(graph, is_signed ? NODE_COMPARE_SIGNED : NODE_COMPARE_UNSIGNED, symbol,
                             a, b);
    switch (symbol) {
    case '+': return graph_arithmetic(graph, NODE_ADD, a, b);
    case '-': return graph_arithmetic(graph, NODE_SUBTRACT, a, b);
    case '*': return graph_arithmetic(graph, NODE_MULTIPLY, a, b);
    case '&':
    case '|':
    case '^': return graph_logic(graph, symbol, a, b);
    case SHIFT_LEFT: return graph_arithmetic(graph, NODE_SHIFT_LEFT, a, b);
    case SHIFT_RIGHT:
        return graph_arithmetic(graph, is_signed ? NODE_SHIFT_SIGNED : NODE_SHIFT_RIGHT, a, b);
    default: return evaluation_fails(e).low;
    }
}

static NodeId unsigned_binary(Evaluator *e, int symbol, NodeId a, NodeId b)
{
    return narrow_binary(e, symbol, false, a, b);
}

/* `from` is the dword whose bits cross to the other. A count that wraps below 0 shifts all out. */
static void wide_shift(Evaluator *e, int symbol, bool is_signed, NodeId count, NodeId *from,
                       NodeId *to)
{
    NodeId width = graph_constant(e->graph, 32);
    NodeId crossing = unsigned_binary(e, symbol == SHIFT_LEFT ? SHIFT_RIGHT : SHIFT_LEFT, *from,
                                      unsigned_binary(e, '-', width, count));
    NodeId staying = unsigned_binary(e, symbol, *to, count);
    NodeId near = symbol == SHIFT_LEFT ? unsigned_binary(e, '|', crossing, staying)
                                       : unsigned_binary(e, '|', staying, crossing);
    NodeId far = narrow_binary(e, symbol, is_signed, *from, unsigned_binary(e, '-', count, width));
    *to = graph_choose(e->graph, unsigned_binary(e, '<', count, width), near, far);
    *from = narrow_binary(e, symbol, is_signed, *from, count);
}

static NodeId wide_comparison(Evaluator *e, int symbol, Datum a, Datum b)
{
    if (symbol != EQUALS && symbol != '<')
        return evaluation_fails(e).low;
    NodeId ties = unsigned_binary(e, EQUALS, a.high, b.high);
    NodeId by_low = unsigned_binary(e, '&', ties, unsigned_binary(e, symbol, a.low, b.low));
    if (symbol == EQUALS)
        return by_low;
    return unsigned_binary(e, '|', by_low, narrow_binary(e, '<', a.type.is_signed, a.high, b.high));
}

static Datum wide_binary(Evaluator *e, int symbol, Datum a, Datum b)
{
    Datum result = a;
    if (is_comparison(symbol)) {
        result.type.is_signed = true;
        result.low = result.high = wide_comparison(e, symbol, a, b);
    } else if (symbol == SHIFT_LEFT) {
        wide_shift(e, symbol, false, b.low, &result.low, &result.high);
    } else if (symbol == SHIFT_RIGHT) {
        wide_shift(e, symbol, a.type.is_signed, b.low, &result.high, &result.low);
    } else {
        e->failed |= symbol == '*';
        result.low = unsigned_binary(e, symbol, a.low, b.low);
        result.high = unsigned_binary(e, symbol, a.high, b.high);
    }
    if (symbol == '+')
        result.high =
            unsigned_binary(e, '-', result.high, unsigned_binary(e, '<', result.low, a.low));
    else if (symbol == '-')
        result.high = unsigned_binary(e, '+', result.high, unsigned_binary(e, '<', a.low, b.low));
    return result;
}

static Datum binary(Evaluator *e, int symbol, Datum a, Datum b)
{
    CType type = a.type.is_vector ? a.type : b.type;
    a = datum_converted(e, a, type);
    b = datum_converted(e, b, type);
    if (type.bits == 64)
        return wide_binary(e, symbol, a, b);
    NodeId node = !type.is_float ? narrow_binary(e, symbol, type.is_signed, a.low, b.low)
                  : is_comparison(symbol)
                      ? graph_compare(e->graph, NODE_COMPARE_F32, symbol, a.low, b.low)
                      : float_binary(e, symbol, a.low, b.low);
    return narrow_datum(is_comparison(symbol) ? vector_type(32, true) : type, node);
}

static Datum unary(Evaluator *e, int symbol, Datum a)
{
    CType type = integer_type(32, true);
    if (symbol == '!')
        return evaluation_fails(e);
    if (a.type.is_float)
        return narrow_datum(
            a.type, graph_logic(e->graph, '^', a.low, graph_constant(e->graph, 0x80000000)));
    return symbol == '~' ? binary(e, '^', a, integer_datum(type, UINT64_MAX))
                         : binary(e, '-', integer_datum(type, 0), a);
}

/* What lanes/chunk.h does with intrinsics */

static Datum splat(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    return convert(e, arguments[0], vector_type(32, false));
}

static Datum choose(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    e->failed |= arguments[1].type.bits != 32;
    return narrow_datum(arguments[1].type, graph_choose(e->graph, arguments[0].low,
                                                        arguments[1].low, arguments[2].low));
}

static Datum any(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    e->failed |=
        arguments[0].type.bits != 32 || node_is_constant(e->graph, arguments[0].low, UINT32_MAX);
    graph_guard(e->graph, arguments[0].low);
    return integer_datum(integer_type(32, true), 0);
}

static Datum one_node(Evaluator *e, const Datum *arguments, unsigned kind)
{
    Node node = {(uint16_t)kind, {arguments[0].low, arguments[1].low, arguments[2].low}, 0};
    return narrow_datum(arguments[0].type, graph_add(e->graph, node));
}

static Datum high_product(Evaluator *e, const Datum *arguments, unsigned is_signed)
{
    return narrow_datum(
        vector_type(32, false),
        graph_high_product(e->graph, is_signed, arguments[0].low, arguments[1].low));
}

static Datum product(Evaluator *e, const Datum *arguments, unsigned is_signed)
{
    NodeId low = unsigned_binary(e, '*', arguments[0].low, arguments[1].low);
    return (Datum){vector_type(64, false), low, .high = high_product(e, arguments, is_signed).low};
}

static Datum flushed(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    return narrow_datum(f32_type, graph_flushed(e->graph, arguments[0].low));
}

static NodeId applied(Evaluator *e, NodeKind kind, NodeId input)
{
    return graph_add(e->graph, (Node){(uint16_t)kind, {input}, 0});
}

static Datum convert_lanes(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    CType from = arguments[0].type, to = arguments[1].type;
    e->failed |= from.bits != 32 || to.bits != 32 || !from.is_signed || !to.is_signed ||
                 from.is_float == to.is_float;
    return narrow_datum(
        to, applied(e, to.is_float ? NODE_F32_FROM_I32 : NODE_I32_FROM_F32, arguments[0].low));
}

static Datum widened_f16(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    NodeId packed = applied(e, NODE_PACK_HALVES, arguments[0].low);
    return narrow_datum(f32_type, applied(e, NODE_F32_FROM_PACKED_F16, packed));
}

static Datum narrowed_f16(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    enum { ROUNDS_AS_HOST = 4 };
    NodeId packed =
        graph_add(e->graph, (Node){NODE_PACKED_F16_FROM_F32, {arguments[0].low}, ROUNDS_AS_HOST});
    return narrow_datum(vector_type(32, false), applied(e, NODE_UNPACK_HALVES, packed));
}

static const Primitive primitives[] = {
    {"splat", splat, 0},
    {"CHOOSE", choose, 0},
    {"ANY", any, 0},
    {"min_i32", one_node, NODE_MIN_SIGNED},
    {"min_u32", one_node, NODE_MIN_UNSIGNED},
    {"max_i32", one_node, NODE_MAX_SIGNED},
    {"max_u32", one_node, NODE_MAX_UNSIGNED},
    {"fma_f32", one_node, NODE_FMA_F32},
    {"sqrt_f32", one_node, NODE_SQRT_F32},
    {"product_u32", product, false},
    {"product_i32", product, true},
    {"high_product_u32", high_product, false},
    {"high_product_i32", high_product, true},
    {"flushed", flushed, 0},
    {"__builtin_convertvector", convert_lanes, 0},
    {"widened_f16", widened_f16, 0},
    {"narrowed_f16", narrowed_f16, 0},
    {0},
};

static const Dialect dialect = {false, unary, binary, convert, NULL, primitives};

/* A row */

static void define_parameters(Evaluator *e, Parameters param)
{
#define DEFINE(member)                    \
    evaluator_define(e, "param." #member, \
                     integer_datum(integer_type(32, sizeof param.member < 4), param.member))
    DEFINE(mode);
    DEFINE(truth_table);
    DEFINE(negations);
    DEFINE(shift_left);
    DEFINE(shift_right);
    DEFINE(low_from);
    DEFINE(high_from);
    DEFINE(flipped_bits);
    DEFINE(least);
    DEFINE(most);
    DEFINE(half_at);
    DEFINE(flush);
    DEFINE(absolute);
    DEFINE(negate);
    /* By its byte, which is no bool if another part of the union is in use. */
    uint8_t has_frexp_bug = ((const uint8_t *)&param)[offsetof(Parameters, has_frexp_bug)];
    evaluator_define(e, "param.has_frexp_bug",
                     integer_datum(integer_type(1, false), has_frexp_bug));
}

bool build_vector_formula(Rows *rows, Graph *graph, const Row *row, OperandNodes *operands)
{
    static const char *const names[OP_SOURCES][3] = {
        {"a", "sa", "x"}, {"b", "sb", "y"}, {"c", "sc", "z"}};
    Evaluator e;
    evaluator_start(&e, &dialect, rows, graph);
    define_parameters(&e, operands->param);
    evaluator_define(&e, "flag", (Datum){0});
    const Datum *flag = evaluator_define(
        &e, "*", (Datum){vector_type(row->bits, false), operands->flag, .high = operands->flag});
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        Datum source = {vector_type(row->bits, false), operands->low[i], .high = operands->high[i]};
        evaluator_define(&e, names[i][0], source);
        source.type.is_signed = true;
        evaluator_define(&e, names[i][1], source);
        if (row->bits == 32)
            evaluator_define(&e, names[i][2], narrow_datum(f32_type, source.low));
    }
    Datum result = evaluate_row(&e, row);
    operands->result = result.low;
    operands->result_high = result.high;
    operands->flag = row->bits == 64 ? flag->high : flag->low;
    return !e.failed && result.type.is_vector && result.type.bits == row->bits;
}
