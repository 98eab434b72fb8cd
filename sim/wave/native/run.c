/* Gathers vector operations into a run, and finds which of its results are needed. */
#include "sim/wave/lanes/shape.h"
#include "sim/wave/liveness.h"
#include "sim/wave/native/native.h"
#include "sim/wave/native/vector_formula.h"
#include "sim/wave/translate.h"

/* A longer run would gain little, as the host could not overlap its chunks. */
enum { RUN_NODES = 256 };

void run_clear(Run *run)
{
    graph_clear(&run->graph);
    run->op_count = run->input_count = run->result_count = run->mask_count = 0;
}

static unsigned mask_dwords(const Native *native)
{
    return native_lanes(native) / 32;
}

static bool slots_overlap(unsigned a, unsigned a_dwords, unsigned b, unsigned b_dwords)
{
    return a < b + b_dwords && b < a + a_dwords;
}

/* The first mask of the run that overlaps these slots, or NULL. */
static const RunResult *mask_over(const Native *native, unsigned slot, unsigned dwords)
{
    const Run *run = &native->run;
    for (unsigned i = 0; i < run->mask_count; i++)
        if (slots_overlap(run->masks[i].at, mask_dwords(native), slot, dwords))
            return &run->masks[i];
    return NULL;
}

static void set_result(RunResult *results, unsigned *count, uint32_t at, NodeId node)
{
    unsigned i = 0;
    while (i < *count && results[i].at != at)
        i++;
    results[i] = (RunResult){at, node};
    *count = MAX_OF(*count, i + 1);
}

/* Ending */

static unsigned keep_live(RunResult *results, unsigned count, RangeSet live)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (live >> i & 1)
            results[kept++] = results[i];
    return kept;
}

/* Between instructions temporaries are dead, and in a lean block so is what nothing will read. */
static void drop_dead_results(Native *native, uint64_t pc)
{
    Run *run = &native->run;
    RegRange ranges[RUN_RESULTS + RUN_MASKS];
    RangeSet live = 0, searched = 0;
    for (unsigned i = 0; i < run->result_count; i++) {
        uint32_t at = run->results[i].at;
        if (at < vgpr_offset(0))
            continue;
        ranges[i] =
            (RegRange){(uint16_t)(REG_VGPR + (at - vgpr_offset(0)) / sizeof(Vreg)), 1, NO_OPERAND};
        searched |= 1u << i;
    }
    for (unsigned i = 0; i < run->mask_count; i++) {
        unsigned slot = run->masks[i].at;
        ranges[RUN_RESULTS + i] =
            (RegRange){(uint16_t)slot, (uint8_t)mask_dwords(native), NO_OPERAND};
        if (is_ordinary_mask(&native->engine->target, slot))
            searched |= 1u << (RUN_RESULTS + i);
        else if (slot < SLOT_REGISTERS)
            live |= 1u << (RUN_RESULTS + i);
    }
    bool exec_changes = mask_over(native, SLOT_EXEC, 1);
    live |= is_lean(native->block) ? live_ranges(native->engine, pc, ranges, searched, exec_changes)
                                   : searched;
    run->result_count = keep_live(run->results, run->result_count, live);
    run->mask_count = keep_live(run->masks, run->mask_count, live >> RUN_RESULTS);
}

void run_end(Native *native, const Op *next)
{
    if (native->run.op_count) {
        if (starts_instruction(next))
            drop_dead_results(native, next->pc);
        emit_run(native);
    }
    run_clear(&native->run);
}

void run_give_way(Native *native, const Op *op, unsigned slot, unsigned dwords, bool writes)
{
    Run *run = &native->run;
    if (mask_over(native, slot, dwords) || (writes && slots_overlap(slot, dwords, SLOT_EXEC, 2)))
        run_end(native, op);
    for (unsigned i = 0; writes && i < run->input_count; i++) {
        RunInput *input = &run->inputs[i];
        if (input->is_saved || !slots_overlap(slot, dwords, input->slot, input->dwords))
            continue;
        unsigned width = input->dwords == 2 ? WIDE : 0;
        x86_general(&native->code, X86_LOAD | width, RAX, slot_place(input->slot));
        x86_general(&native->code, X86_STORE | width, RAX,
                    at_offset(R11, offsetof(Workspace, saved) + i * sizeof(uint64_t)));
        input->is_saved = true;
        input->saved_before = (uint16_t)run->op_count;
    }
}

/* Operands */

static NodeId input_node(Run *run, NodeKind kind, unsigned slot, unsigned dwords)
{
    unsigned i = 0;
    while (i < run->input_count && (run->inputs[i].is_saved || run->inputs[i].slot != slot ||
                                    run->inputs[i].dwords != dwords))
        i++;
    if (i == run->input_count)
        run->inputs[run->input_count++] =
            (RunInput){.slot = (uint16_t)slot, .dwords = (uint16_t)dwords};
    return graph_add(&run->graph, (Node){(uint16_t)kind, .value = i});
}

static NodeId source_node(Run *run, const OpSource *source, bool is_scalar, unsigned dword)
{
    if (is_scalar && source->at == SLOT_ZERO)
        return graph_constant(&run->graph, dword ? source->high_bits : source->bits);
    if (is_scalar)
        return input_node(run, NODE_SGPR, source->at + dword, 1);
    uint32_t at = source->at + dword * (uint32_t)sizeof(Vreg);
    for (unsigned i = 0; i < run->result_count; i++)
        if (run->results[i].at == at)
            return run->results[i].node;
    return graph_add(&run->graph, (Node){NODE_VGPR, .value = at});
}

static NodeId condition_node(Native *native, unsigned slot)
{
    const RunResult *own = mask_over(native, slot, mask_dwords(native));
    NodeId mask = own ? own->node : input_node(&native->run, NODE_MASK, slot, mask_dwords(native));
    return graph_add(&native->run.graph, (Node){NODE_CONDITION, {mask}, 0});
}

/* Adding */

/* One row's part in an operation. */
typedef struct {
    const Op *op;
    const Row *row;
    unsigned shape, scalars;
    OperandNodes operands;
} Part;

static unsigned source_dwords(const Part *part, unsigned i)
{
    return (part->shape >> i & 1) + (part->shape >> (PAIR_SHIFT + i) & 1);
}

/* Whether the slots are none of the run's masks, or else just one of them. */
static bool is_whole_mask(const Native *native, unsigned slot)
{
    for (unsigned i = 0; i < mask_dwords(native); i++) {
        const RunResult *mask = mask_over(native, slot + i, 1);
        if (mask && mask->at != slot)
            return false;
    }
    return true;
}

static bool has_room_for_mask(const Native *native, unsigned slot)
{
    return is_whole_mask(native, slot) &&
           (native->run.mask_count < RUN_MASKS || mask_over(native, slot, 1));
}

static bool has_room(const Native *native)
{
    const Run *run = &native->run;
    return run->op_count + 2 <= RUN_OPS && run->result_count + 2 <= RUN_RESULTS &&
           run->graph.count < RUN_NODES && run->graph.guard_count < MOST_GUARDS / 2 &&
           !mask_over(native, SLOT_EXEC, 1);
}

static bool can_join(const Native *native, const Part *part)
{
    const Op *op = part->op;
    FOR_EACH_BIT(i, part->scalars)
        if (mask_over(native, op->src[i].at, source_dwords(part, i)))
            return false;
    return has_room(native) && (!(part->shape & MASK_IN) || is_whole_mask(native, op->aux)) &&
           (!(part->shape & MASK_OUT) || has_room_for_mask(native, op->sdst));
}

/* A fallback narrows EXEC, so it could not read that as a number. */
static bool reads_exec_as_data(const Part *part)
{
    FOR_EACH_BIT(i, part->scalars)
        if (slots_overlap(part->op->src[i].at, source_dwords(part, i), SLOT_EXEC, 2))
            return true;
    return false;
}

static bool add_part(Native *native, Part *part, NodeId carry)
{
    Run *run = &native->run;
    Graph *graph = &run->graph;
    const Op *op = part->op;
    OperandNodes *operands = &part->operands;
    NodeId zero = graph_constant(graph, 0);
    for (unsigned i = 0; i < OP_SOURCES; i++) {
        bool is_scalar = part->scalars >> i & 1;
        unsigned dwords = source_dwords(part, i);
        operands->low[i] = dwords ? source_node(run, &op->src[i], is_scalar, 0) : zero;
        operands->high[i] = dwords == 2 ? source_node(run, &op->src[i], is_scalar, 1) : zero;
    }
    operands->flag = part->shape & MASK_IN ? condition_node(native, op->aux) : carry ? carry : zero;
    operands->param.bits = op->number;
    if (!build_vector_formula(&native->rows, graph, part->row, operands))
        return false;
    if (part->shape & MASK_OUT && op->sdst != SLOT_DISCARDED) {
        NodeId condition = part->shape & D ? operands->flag
                           : op->aux       ? graph_not(graph, operands->result)
                                           : operands->result;
        set_result(run->masks, &run->mask_count, op->sdst, graph_mask_of(graph, condition));
    }
    if (part->shape & D)
        set_result(run->results, &run->result_count, op->dst, operands->result);
    if (part->shape & D << PAIR_SHIFT)
        set_result(run->results, &run->result_count, op->dst + (uint32_t)sizeof(Vreg),
                   operands->result_high);
    run->ops[run->op_count++] = op;
    return true;
}

bool run_add(Native *native, const Op *op, const Meaning *meaning)
{
    Run *run = &native->run;
    const Row *row = meaning->row;
    Part parts[2] = {{op, row->formula ? row : vector_row(row->parts[0]), row->shape,
                      .scalars = meaning->scalars}};
    bool is_pair = row->kind == ROW_PAIR;
    for (unsigned i = 0; is_pair && i < 2; i++)
        parts[i] = (Part){op + i, vector_row(row->parts[i]), D | A | B,
                          .scalars = meaning->scalars >> i & 1};
    if (reads_exec_as_data(&parts[0]) || reads_exec_as_data(&parts[1]))
        return false;
    if (!can_join(native, &parts[0]) || (is_pair && !can_join(native, &parts[1])))
        run_end(native, op);
    unsigned nodes = run->graph.count, guards = run->graph.guard_count;
    if (!add_part(native, &parts[0], 0)) {
        run->graph.count = nodes;
        run->graph.guard_count = guards;
        run->graph.is_full = false;
        return false;
    }
    /* The first half cannot be taken back. */
    if (is_pair && !add_part(native, &parts[1], parts[0].operands.flag))
        native->has_stopped = true;
    return true;
}

bool run_add_mask_move(Native *native, const Op *op, const Row *row)
{
    Run *run = &native->run;
    const RunResult *from = mask_over(native, op->src[0].at, 1);
    if (row->op != (mask_width(native) ? OP_s_mov_b64 : OP_s_mov_b32) || !from ||
        from->at != op->src[0].at || run->op_count == RUN_OPS || mask_over(native, SLOT_EXEC, 1) ||
        !has_room_for_mask(native, op->dst))
        return false;
    set_result(run->masks, &run->mask_count, op->dst, from->node);
    run->ops[run->op_count++] = op;
    return true;
}
