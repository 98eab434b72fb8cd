/* Host instructions before they have registers. Equal nodes are one, and each follows its inputs.
 */
#ifndef SIM_WAVE_NATIVE_GRAPH_H
#define SIM_WAVE_NATIVE_GRAPH_H

#include "core/base.h"

typedef enum {
    NODE_NONE,
    NODE_CONSTANT,
    /* On 16 lanes */
    NODE_SGPR, /* in every lane; its value is an index of Run.inputs */
    NODE_VGPR, /* its value is as OpSource.at */
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_SHIFT_LEFT, /* as the host's, these three take any count */
    NODE_SHIFT_RIGHT,
    NODE_SHIFT_SIGNED,
    NODE_ROTATE_RIGHT,
    NODE_MIN_SIGNED,
    NODE_MIN_UNSIGNED,
    NODE_MAX_SIGNED,
    NODE_MAX_UNSIGNED,
    NODE_EVEN_PRODUCTS,
    NODE_EVEN_SIGNED_PRODUCTS,
    NODE_SHUFFLE,
    NODE_SHUFFLE_TWO,
    NODE_LOGIC, /* its value is a truth table */
    NODE_BLEND, /* no, yes, mask */
    NODE_ADD_WHERE,
    NODE_ADD_F32,
    NODE_SUBTRACT_F32,
    NODE_MULTIPLY_F32,
    NODE_DIVIDE_F32,
    NODE_SQRT_F32,
    NODE_FMA_F32,
    NODE_F32_FROM_I32,
    NODE_I32_FROM_F32,
    NODE_F32_FROM_PACKED_F16,
    NODE_PACKED_F16_FROM_F32,
    NODE_PACK_HALVES,
    NODE_UNPACK_HALVES,
    NODE_CONDITION, /* all ones where a mask is set */
    /* Masks of 16 lanes */
    NODE_MASK, /* as NODE_SGPR */
    NODE_SIGNS,
    NODE_COMPARE_SIGNED, /* the value of these three is the host's predicate */
    NODE_COMPARE_UNSIGNED,
    NODE_COMPARE_F32,
    NODE_DISJOINT,
    NODE_CLASS,
    NODE_MASK_AND,
    NODE_MASK_OR,
    NODE_MASK_XOR,
    NODE_MASK_NOT,
    /* On 64 bits, in a general register */
    NODE_LOAD,   /* its value is a WaveField */
    NODE_SCALAR, /* its value is an operator of C */
    NODE_SIGNED_SCALAR,
    NODE_EXTEND, /* from as many bits as its value */
    NODE_EXTEND_SIGNED,
    NODE_SELECT, /* no, yes, condition */
    NODE_KIND_COUNT,
} NodeKind;

typedef uint16_t NodeId; /* 0 for none */

enum { NODE_INPUTS = 3, MOST_NODES = 1024, MOST_GUARDS = 128 };

typedef struct {
    uint16_t kind;
    NodeId in[NODE_INPUTS];
    uint64_t value;
} Node;

typedef struct {
    Node nodes[MOST_NODES];
    unsigned count; /* 1 when empty */
    /* Masks of the lanes for which the nodes do not give the result. */
    NodeId guards[MOST_GUARDS];
    unsigned guard_count;
    bool is_full; /* something did not fit */
} Graph;

void graph_clear(Graph *graph);
NodeId graph_add(Graph *graph, Node node);
NodeId graph_constant(Graph *graph, uint64_t value);
/* To the uses from outside the graph, adds those by each node that is used. */
void graph_count_uses(const Graph *graph, uint16_t *uses);

static inline bool node_is_constant(const Graph *graph, NodeId id, uint64_t value)
{
    return graph->nodes[id].kind == NODE_CONSTANT && graph->nodes[id].value == value;
}

static inline bool node_is_uniform(const Graph *graph, NodeId id)
{
    return graph->nodes[id].kind == NODE_CONSTANT || graph->nodes[id].kind == NODE_SGPR;
}

/* The columns of a truth table that are its three inputs. */
enum { TABLE_FIRST = 0xf0, TABLE_SECOND = 0xcc, TABLE_THIRD = 0xaa };

/* Applies a truth table to each bit of its inputs. */
uint8_t table_applied(unsigned table, const uint8_t inputs[NODE_INPUTS]);

/* These build on 16 lanes, and simplify what they can. A `symbol` is an operator of C. */
NodeId graph_arithmetic(Graph *graph, NodeKind kind, NodeId a, NodeId b);
NodeId graph_logic(Graph *graph, int symbol, NodeId a, NodeId b);
NodeId graph_not(Graph *graph, NodeId a);
/* Gives a condition. */
NodeId graph_compare(Graph *graph, NodeKind kind, int symbol, NodeId a, NodeId b);
NodeId graph_choose(Graph *graph, NodeId condition, NodeId yes, NodeId no);
NodeId graph_high_product(Graph *graph, bool is_signed, NodeId a, NodeId b);
/* Gives x itself, under a guard. */
NodeId graph_flushed(Graph *graph, NodeId x);
/* The top bit of each lane. */
NodeId graph_mask_of(Graph *graph, NodeId condition);
void graph_guard(Graph *graph, NodeId condition);
/* Drops each search for NaNs that a later one covers, and pairs the rest. */
void graph_merge_guards(Graph *graph);

#endif
