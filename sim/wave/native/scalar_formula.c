/* Each value is kept in 64 bits, extended as its type says. */
#include "sim/wave/native/scalar_formula.h"

typedef struct {
    Evaluator evaluator; /* first, so that a primitive can find the rest */
    const Op *op;
    unsigned lanes;
    ScalarWrites *writes;
} Scalars;

static NodeId node_of(Evaluator *e, Datum a)
{
    return is_known(a) ? graph_constant(e->graph, a.integer) : a.low;
}

static bool is_truth(const Evaluator *e, Datum a)
{
    Node node = e->graph->nodes[a.low];
    return (node.kind == NODE_SCALAR || node.kind == NODE_SIGNED_SCALAR) &&
           is_comparison((int)node.value);
}

static Datum extended(Evaluator *e, NodeId id, CType type)
{
    Node node = {type.is_signed ? NODE_EXTEND_SIGNED : NODE_EXTEND, {id}, type.bits};
    return (Datum){type, .low = type.bits == 64 ? id : graph_add(e->graph, node)};
}

static Datum binary(Evaluator *e, int symbol, Datum a, Datum b)
{
    CType type = common_type(symbol, a.type, b.type), truth_type = integer_type(32, true);
    if (symbol == DIFFERS && is_truth(e, a) && is_known(b) && !b.integer)
        return (Datum){truth_type, .low = a.low};
    if (symbol == '/')
        return evaluation_fails(e);
    NodeId left = node_of(e, datum_converted(e, a, type)),
           right = node_of(e, datum_converted(e, b, type));
    NodeId id = graph_add(
        e->graph,
        (Node){type.is_signed ? NODE_SIGNED_SCALAR : NODE_SCALAR, {left, right}, (uint64_t)symbol});
    return is_comparison(symbol) ? (Datum){truth_type, .low = id} : extended(e, id, type);
}

static Datum convert(Evaluator *e, Datum a, CType type)
{
    if (type.is_vector || type.is_float)
        return evaluation_fails(e);
    if (type.bits == 1)
        a = binary(e, DIFFERS, a, integer_datum(a.type, 0));
    bool fits =
        is_truth(e, a) || (type.bits > a.type.bits && (type.is_signed || !a.type.is_signed));
    return fits ? (Datum){type, .low = a.low} : extended(e, a.low, type);
}

static Datum choose(Evaluator *e, Datum condition, Datum yes, Datum no)
{
    Node node = {NODE_SELECT, {node_of(e, no), node_of(e, yes), condition.low}, 0};
    return (Datum){yes.type, .low = graph_add(e->graph, node)};
}

static Datum loaded(Evaluator *e, WaveField field, unsigned bits)
{
    return (Datum){integer_type(bits, false),
                   .low = graph_add(e->graph, (Node){NODE_LOAD, .value = field.bits})};
}

static Datum sgprs(Evaluator *e, unsigned slot, unsigned bits)
{
    return loaded(e, (WaveField){.slot = slot, .dwords = (uint16_t)(bits / 32)}, 64);
}

static void add_write(Scalars *s, WaveField field, Datum value)
{
    s->evaluator.failed |= s->writes->count == MOST_SCALAR_WRITES;
    if (s->evaluator.failed)
        return;
    s->writes->fields[s->writes->count] = field;
    s->writes->values[s->writes->count++] = node_of(&s->evaluator, value);
}

/* What the formulas ask of the Wave and the Op */

static Datum read_exec(Evaluator *e, const Datum *arguments UNUSED, unsigned variant UNUSED)
{
    return sgprs(e, SLOT_EXEC, 64);
}

static Datum read_mask(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    e->failed |= !is_known(arguments[1]);
    return sgprs(e, (unsigned)arguments[1].integer, ((Scalars *)e)->lanes);
}

static Datum write_exec(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    e->failed |= !is_known(arguments[1]);
    add_write((Scalars *)e,
              (WaveField){.slot = SLOT_EXEC, .dwords = (uint16_t)(arguments[1].integer / 32)},
              arguments[2]);
    return arguments[2];
}

static Datum next_pc(Evaluator *e, const Datum *arguments UNUSED, unsigned variant UNUSED)
{
    return integer_datum(integer_type(64, false), op_next_pc(((Scalars *)e)->op));
}

static Datum constant_low_bits(Evaluator *e, const Datum *arguments, unsigned variant UNUSED)
{
    e->failed |= !is_known(arguments[0]);
    return integer_datum(integer_type(64, false), low_bits((unsigned)arguments[0].integer));
}

static const Primitive primitives[] = {
    {"wave_exec", read_exec, 0}, {"wave_mask", read_mask, 0},        {"set_exec", write_exec, 0},
    {"op_next_pc", next_pc, 0},  {"low_bits", constant_low_bits, 0}, {0},
};

static const Dialect dialect = {true, NULL, binary, convert, choose, primitives};

/* A row, as scalar.c runs it */

static void define_source(Evaluator *e, const OpSource *source, unsigned bits,
                          const char *signed_name)
{
    Datum value =
        integer_datum(integer_type(bits, false), source->bits | (uint64_t)source->high_bits << 32);
    value = source->at == SLOT_ZERO ? datum_converted(e, value, integer_type(64, false))
                                    : sgprs(e, source->at, bits);
    evaluator_define(e, signed_name + 1, value);
    value = datum_converted(e, value, integer_type(bits, true));
    evaluator_define(e, signed_name, datum_converted(e, value, integer_type(64, true)));
}

bool build_scalar_formula(Rows *rows, Graph *graph, const Row *row, const Op *op, unsigned lanes,
                          ScalarWrites *writes)
{
    const WaveField scc_field = {.dwords = 1, .is_scc = true};
    Scalars s = {.op = op, .lanes = lanes, .writes = writes};
    Evaluator *e = &s.evaluator;
    graph_clear(graph);
    evaluator_start(e, &dialect, rows, graph);
    writes->count = 0;
    evaluator_define(e, "wave", (Datum){0});
    Datum old_scc = loaded(e, scc_field, 32), *scc = evaluator_define(e, "wave->scc", old_scc);
    if (row->kind == ROW_BRANCH) {
        add_write(&s, (WaveField){0}, evaluate_row(e, row));
        return !e->failed;
    }
    evaluator_define(e, "op", (Datum){0});
    define_source(e, &op->src[0], row->source_bits[0], "sa");
    define_source(e, &op->src[1], row->source_bits[1], "sb");
    evaluator_define(e, "old", sgprs(e, op->dst, row->bits));
    evaluator_define(e, "exec", sgprs(e, SLOT_EXEC, 64));
    Datum result = datum_converted(e, evaluate_row(e, row), integer_type(64, false));
    if (row->bits)
        add_write(&s, (WaveField){.slot = op->dst, .dwords = row->bits / 32}, result);
    if (row->sets_scc)
        *scc = datum_converted(
            e, datum_converted(e, result, integer_type(row->bits == 32 ? 32 : 64, false)),
            integer_type(1, false));
    if (scc->low != old_scc.low)
        add_write(&s, scc_field, *scc);
    return !e->failed;
}
