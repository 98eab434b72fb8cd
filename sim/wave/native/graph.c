#include "sim/wave/native/graph.h"

#include "sim/wave/native/syntax.h"

/* The host's predicates. */
enum {
    IS_EQUAL = 0,
    IS_LESS = 1,
    IS_AT_MOST = 2,
    IS_UNORDERED = 3,
    IS_NOT = 4,
    IS_ORDERED_AT_LEAST = 13,
    IS_ORDERED_GREATER = 14,
    IS_NAN_OR_DENORMAL = 0xa1, /* of NODE_CLASS */
};

void graph_clear(Graph *graph)
{
    graph->nodes[0] = (Node){0};
    graph->count = 1;
    graph->guard_count = 0;
    graph->is_full = false;
}

NodeId graph_add(Graph *graph, Node node)
{
    unsigned first = MAX_OF(MAX_OF(node.in[0], node.in[1]), node.in[2]) + 1u;
    for (unsigned id = first; id < graph->count; id++)
        if (!memcmp(&graph->nodes[id], &node, sizeof node))
            return (NodeId)id;
    if (graph->count == MOST_NODES) {
        graph->is_full = true;
        return 0;
    }
    graph->nodes[graph->count] = node;
    return (NodeId)graph->count++;
}

NodeId graph_constant(Graph *graph, uint64_t value)
{
    return graph_add(graph, (Node){NODE_CONSTANT, .value = value});
}

void graph_count_uses(const Graph *graph, uint16_t *uses)
{
    for (unsigned id = graph->count - 1; id; id--)
        for (unsigned i = 0; uses[id] && i < NODE_INPUTS; i++)
            uses[graph->nodes[id].in[i]]++;
}

static NodeId combine(Graph *graph, NodeKind kind, NodeId a, NodeId b, uint64_t value)
{
    return graph_add(graph, (Node){(uint16_t)kind, {a, b}, value});
}

static NodeId condition_of(Graph *graph, NodeId mask)
{
    return combine(graph, NODE_CONDITION, mask, 0, 0);
}

NodeId graph_mask_of(Graph *graph, NodeId condition)
{
    Node node = graph->nodes[condition];
    return node.kind == NODE_CONDITION ? node.in[0] : combine(graph, NODE_SIGNS, condition, 0, 0);
}

/* Arithmetic */

/* 0 unless it is that kind of shift, by a constant. */
static uint64_t shift_count(const Graph *graph, Node node, NodeKind kind)
{
    Node count = graph->nodes[node.in[1]];
    return node.kind == kind && count.kind == NODE_CONSTANT ? count.value : 0;
}

static NodeId shifted(Graph *graph, NodeKind kind, NodeId a, uint64_t count)
{
    Node node = graph->nodes[a];
    if (count > 31 && kind != NODE_SHIFT_SIGNED)
        return graph_constant(graph, 0);
    count = MIN_OF(count, 31);
    if (node.kind == NODE_CONSTANT)
        return graph_constant(graph, (uint32_t)(kind == NODE_SHIFT_LEFT ? node.value << count
                                                : kind == NODE_SHIFT_RIGHT
                                                    ? node.value >> count
                                                    : (uint64_t)((int32_t)node.value >> count)));
    if (!count)
        return a;
    if (shift_count(graph, node, kind))
        return shifted(graph, kind, node.in[0], count + shift_count(graph, node, kind));
    if (kind == NODE_SHIFT_RIGHT && shift_count(graph, node, NODE_SHIFT_LEFT) == count)
        return graph_logic(graph, '&', node.in[0], graph_constant(graph, UINT32_MAX >> count));
    return combine(graph, kind, a, graph_constant(graph, count), 0);
}

static NodeId with_constant(Graph *graph, NodeKind kind, NodeId a, uint32_t b)
{
    Node node = graph->nodes[a];
    if (node.kind == NODE_CONSTANT)
        return graph_constant(graph,
                              (uint32_t)(kind == NODE_ADD ? node.value + b : node.value * b));
    if (!b)
        return kind == NODE_ADD ? a : graph_constant(graph, 0);
    if (kind == NODE_MULTIPLY && !(b & (b - 1)))
        return shifted(graph, NODE_SHIFT_LEFT, a, (unsigned)__builtin_ctz(b));
    return combine(graph, kind, a, graph_constant(graph, b), 0);
}

NodeId graph_arithmetic(Graph *graph, NodeKind kind, NodeId a, NodeId b)
{
    Node left = graph->nodes[a], right = graph->nodes[b];
    bool commutes = kind == NODE_ADD || kind == NODE_MULTIPLY;
    bool shifts = kind >= NODE_SHIFT_LEFT && kind <= NODE_SHIFT_SIGNED;
    if (right.kind == NODE_CONSTANT && shifts)
        return shifted(graph, kind, a, right.value);
    if (right.kind == NODE_CONSTANT && kind == NODE_SUBTRACT)
        return with_constant(graph, NODE_ADD, a, -(uint32_t)right.value);
    if (right.kind == NODE_CONSTANT && commutes)
        return with_constant(graph, kind, a, (uint32_t)right.value);
    if (left.kind == NODE_CONSTANT && commutes)
        return with_constant(graph, kind, b, (uint32_t)left.value);
    if (right.kind == NODE_CONDITION && (kind == NODE_ADD || kind == NODE_SUBTRACT)) {
        NodeId step = graph_constant(graph, kind == NODE_ADD ? UINT32_MAX : 1);
        return graph_add(graph, (Node){NODE_ADD_WHERE, {a, step, right.in[0]}, 0});
    }
    return shifts && node_is_constant(graph, a, 0) ? a : combine(graph, kind, a, b, 0);
}

NodeId graph_high_product(Graph *graph, bool is_signed, NodeId a, NodeId b)
{
    enum { ODD_LANES = 0xf5, ODD_OF_EACH = 0xdd, INTERLEAVED = 0xd8 };
    NodeKind kind = is_signed ? NODE_EVEN_SIGNED_PRODUCTS : NODE_EVEN_PRODUCTS;
    NodeId odd[] = {a, b};
    for (unsigned i = 0; i < COUNT_OF(odd); i++)
        if (!node_is_uniform(graph, odd[i]))
            odd[i] = combine(graph, NODE_SHUFFLE, odd[i], 0, ODD_LANES);
    NodeId evens = combine(graph, kind, a, b, 0), odds = combine(graph, kind, odd[0], odd[1], 0);
    return combine(graph, NODE_SHUFFLE, combine(graph, NODE_SHUFFLE_TWO, evens, odds, ODD_OF_EACH),
                   0, INTERLEAVED);
}

/* Logic */

static uint32_t bitwise(int symbol, uint32_t a, uint32_t b)
{
    return symbol == '&' ? a & b : symbol == '|' ? a | b : a ^ b;
}

uint8_t table_applied(unsigned table, const uint8_t inputs[NODE_INPUTS])
{
    unsigned result = 0;
    for (unsigned bit = 0; bit < 8; bit++) {
        unsigned entry = 0;
        for (unsigned i = 0; i < NODE_INPUTS; i++)
            entry = 2 * entry + (inputs[i] >> bit & 1);
        result |= (table >> entry & 1) << bit;
    }
    return (uint8_t)result;
}

/* The column that `id` is in the table of `logic`, whose kind is lost if it lacks an input. */
static uint8_t column_of(const Graph *graph, Node *logic, NodeId id, bool looks_inside)
{
    static const uint8_t columns[] = {TABLE_FIRST, TABLE_SECOND, TABLE_THIRD};
    Node node = graph->nodes[id];
    if (!id || node_is_constant(graph, id, UINT32_MAX))
        return UINT8_MAX;
    if (looks_inside && node.kind == NODE_LOGIC) {
        uint8_t inputs[NODE_INPUTS];
        for (unsigned i = 0; i < NODE_INPUTS; i++)
            inputs[i] = column_of(graph, logic, node.in[i], false);
        return table_applied((unsigned)node.value, inputs);
    }
    for (unsigned i = 0; i < NODE_INPUTS; i++)
        if (!logic->in[i] || logic->in[i] == id) {
            logic->in[i] = id;
            return columns[i];
        }
    logic->kind = NODE_NONE;
    return 0;
}

static NodeId inverted_mask(Graph *graph, NodeId mask)
{
    Node node = graph->nodes[mask];
    if (node.kind < NODE_COMPARE_SIGNED || node.kind > NODE_COMPARE_F32)
        return combine(graph, NODE_MASK_NOT, mask, 0, 0);
    node.value ^= IS_NOT;
    return graph_add(graph, node);
}

/* `right | left` as one node, if they are a rotation or the top of a sign-extended value; else 0.
 */
static NodeId joined_shifts(Graph *graph, Node right, Node left)
{
    uint64_t count = shift_count(graph, right, NODE_SHIFT_RIGHT);
    if (!count || count + shift_count(graph, left, NODE_SHIFT_LEFT) != 32)
        return 0;
    Node above = graph->nodes[left.in[0]];
    if (shift_count(graph, above, NODE_SHIFT_SIGNED) == 31 && above.in[0] == right.in[0])
        return combine(graph, NODE_SHIFT_SIGNED, right.in[0], right.in[1], 0);
    return right.in[0] == left.in[0]
               ? combine(graph, NODE_ROTATE_RIGHT, right.in[0], right.in[1], 0)
               : 0;
}

NodeId graph_logic(Graph *graph, int symbol, NodeId a, NodeId b)
{
    Node left = graph->nodes[a], right = graph->nodes[b];
    if (left.kind == NODE_CONSTANT && right.kind == NODE_CONSTANT)
        return graph_constant(graph, bitwise(symbol, (uint32_t)left.value, (uint32_t)right.value));
    if (left.kind == NODE_CONSTANT)
        return graph_logic(graph, symbol, b, a);
    if (node_is_constant(graph, b, 0))
        return symbol == '&' ? b : a;
    if (node_is_constant(graph, b, UINT32_MAX) && symbol != '^')
        return symbol == '&' ? a : b;
    if (left.kind == NODE_CONDITION && node_is_constant(graph, b, UINT32_MAX))
        return condition_of(graph, inverted_mask(graph, left.in[0]));
    if (left.kind == NODE_CONDITION && right.kind == NODE_CONDITION) {
        NodeKind kind = symbol == '&'   ? NODE_MASK_AND
                        : symbol == '|' ? NODE_MASK_OR
                                        : NODE_MASK_XOR;
        return condition_of(graph, combine(graph, kind, left.in[0], right.in[0], 0));
    }
    NodeId joined = symbol == '|' ? joined_shifts(graph, left, right) : 0;
    if (joined)
        return joined;
    /* One table takes the place of several, while they have three inputs in all. */
    for (unsigned inside = 3;; inside--) {
        Node logic = {.kind = NODE_LOGIC};
        uint8_t first = column_of(graph, &logic, a, inside & 1);
        logic.value = bitwise(symbol, first, column_of(graph, &logic, b, inside & 2));
        if (logic.kind == NODE_LOGIC)
            return logic.value == TABLE_FIRST ? logic.in[0] : graph_add(graph, logic);
    }
}

NodeId graph_not(Graph *graph, NodeId a)
{
    return graph_logic(graph, '^', a, graph_constant(graph, UINT32_MAX));
}

/* Conditions */

static unsigned predicate_of(int symbol, bool is_float)
{
    switch (symbol) {
    case EQUALS: return IS_EQUAL;
    case DIFFERS: return IS_NOT | IS_EQUAL;
    case '<': return IS_LESS;
    case AT_MOST: return IS_AT_MOST;
    case '>': return is_float ? IS_ORDERED_GREATER : IS_NOT | IS_AT_MOST;
    default: return is_float ? IS_ORDERED_AT_LEAST : IS_NOT | IS_LESS;
    }
}

static int mirrored(int symbol)
{
    switch (symbol) {
    case '<': return '>';
    case '>': return '<';
    case AT_MOST: return AT_LEAST;
    case AT_LEAST: return AT_MOST;
    default: return symbol;
    }
}

NodeId graph_compare(Graph *graph, NodeKind kind, int symbol, NodeId a, NodeId b)
{
    /* Only the second can be read from memory. */
    if (node_is_uniform(graph, a) && !node_is_uniform(graph, b))
        return graph_compare(graph, kind, mirrored(symbol), b, a);
    Node left = graph->nodes[a], right = graph->nodes[b];
    unsigned predicate = predicate_of(symbol, kind == NODE_COMPARE_F32);
    if (kind == NODE_COMPARE_F32)
        return condition_of(graph, combine(graph, kind, a, b, predicate));
    if (a == b || (left.kind == NODE_CONSTANT && right.kind == NODE_CONSTANT)) {
        uint64_t bias = kind == NODE_COMPARE_SIGNED ? 0x80000000 : 0;
        bool holds =
            ((predicate & ~IS_NOT) != IS_LESS && a == b) ||
            ((predicate & ~IS_NOT) != IS_EQUAL && (left.value ^ bias) < (right.value ^ bias));
        return graph_constant(graph, holds != (predicate >= IS_NOT) ? UINT32_MAX : 0);
    }
    if (symbol == EQUALS && node_is_constant(graph, b, 0) && left.kind == NODE_LOGIC &&
        left.value == (TABLE_FIRST & TABLE_SECOND))
        return condition_of(graph, combine(graph, NODE_DISJOINT, left.in[0], left.in[1], 0));
    return condition_of(graph, combine(graph, kind, a, b, predicate));
}

NodeId graph_choose(Graph *graph, NodeId condition, NodeId yes, NodeId no)
{
    if (graph->nodes[condition].kind == NODE_CONSTANT)
        return graph->nodes[condition].value ? yes : no;
    return graph_add(graph, (Node){NODE_BLEND, {no, yes, graph_mask_of(graph, condition)}, 0});
}

/* Guards */

static void guard_mask(Graph *graph, NodeId mask)
{
    Node node = graph->nodes[mask];
    if (node.kind == NODE_MASK_OR) {
        guard_mask(graph, node.in[0]);
        guard_mask(graph, node.in[1]);
        return;
    }
    for (unsigned i = 0; i < graph->guard_count; i++)
        if (graph->guards[i] == mask)
            return;
    graph->is_full |= graph->guard_count == MOST_GUARDS;
    if (!graph->is_full)
        graph->guards[graph->guard_count++] = mask;
}

void graph_guard(Graph *graph, NodeId condition)
{
    if (!node_is_constant(graph, condition, 0))
        guard_mask(graph, graph_mask_of(graph, condition));
}

NodeId graph_flushed(Graph *graph, NodeId x)
{
    const uint32_t sign = 0x80000000, exponent = 0x7f800000;
    Node node = graph->nodes[x];
    if (node.kind == NODE_CONSTANT)
        return node.value & exponent ? x : graph_constant(graph, node.value & sign);
    if (node.kind != NODE_F32_FROM_I32)
        guard_mask(graph, combine(graph, NODE_CLASS, x, 0, IS_NAN_OR_DENORMAL));
    return x;
}

/* The node in which a guard looks for NaNs, if that is what it does. */
static NodeId searched_for_nans(const Graph *graph, NodeId guard)
{
    Node node = graph->nodes[guard];
    bool searches = node.kind == NODE_COMPARE_F32 && node.value == (IS_NOT | IS_EQUAL) &&
                    node.in[0] == node.in[1];
    return searches ? node.in[0] : 0;
}

void graph_merge_guards(Graph *graph)
{
    bool is_searched[MOST_NODES] = {0}, is_covered[MOST_NODES] = {0};
    unsigned kept = 0;
    for (unsigned i = 0; i < graph->guard_count; i++) {
        NodeId searched = searched_for_nans(graph, graph->guards[i]);
        Node guard = graph->nodes[graph->guards[i]];
        is_searched[searched] = true;
        is_covered[guard.in[0]] |= guard.kind == NODE_CLASS;
        if (!searched)
            graph->guards[kept++] = graph->guards[i];
    }
    graph->guard_count = kept;
    NodeId waiting = 0;
    for (NodeId id = (NodeId)(graph->count - 1); id; id--) {
        Node node = graph->nodes[id];
        bool is_arithmetic = node.kind >= NODE_ADD_F32 && node.kind <= NODE_FMA_F32;
        for (unsigned i = 0;
             i < NODE_INPUTS && is_arithmetic && (is_searched[id] || is_covered[id]); i++)
            is_covered[node.in[i]] = true;
        if (!is_searched[id] || is_covered[id])
            continue;
        if (waiting)
            guard_mask(graph, combine(graph, NODE_COMPARE_F32, waiting, id, IS_UNORDERED));
        waiting = waiting ? 0 : id;
    }
    if (waiting)
        guard_mask(graph, combine(graph, NODE_COMPARE_F32, waiting, waiting, IS_UNORDERED));
}
