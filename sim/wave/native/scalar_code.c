/* Compiles scalar operations and branches, one at a time, from the Wave to the Wave. */
#include "sim/wave/liveness.h"
#include "sim/wave/native/native.h"
#include "sim/wave/native/scalar_formula.h"

enum {
    X86_LOAD_SIGNED_DWORD = 0x63 | WIDE,
    X86_MULTIPLY = 0xaf | MAP_0F | WIDE,
    X86_MOVE_IF = 0x40 | MAP_0F | WIDE,
    X86_SET_IF = 0x90 | MAP_0F,
    X86_LOAD_BYTE = 0xb6 | MAP_0F,
    X86_LOAD_SIGNED_BYTE = 0xbe | MAP_0F | WIDE,
    X86_SHIFT = 0xf7 | MAP_0F38 | WIDE,
    GENERAL_REGISTERS = 1 << RAX | 1 << RCX | 1 << RDX | 1 << RSI | 1 << R8 | 1 << R9 | 1 << R10,
    MOST_SCALAR_NODES = 64,
};

typedef struct {
    HostCode *code;
    const Graph *graph;
    uint16_t uses[MOST_SCALAR_NODES];
    uint8_t reg[MOST_SCALAR_NODES]; /* 0, or the number plus 1 */
    unsigned free;
    bool failed;
} Generator;

static unsigned take_register(Generator *g)
{
    g->failed |= !g->free;
    unsigned reg = g->free ? (unsigned)__builtin_ctz(g->free) : RAX;
    g->free &= ~(1u << reg);
    return reg;
}

static unsigned computed(Generator *g, NodeId id);

static void use_up(Generator *g, NodeId id)
{
    if (!--g->uses[id] && g->reg[id])
        g->free |= 1u << (g->reg[id] - 1);
}

/* Uses up the node. */
static unsigned overwritable(Generator *g, NodeId id)
{
    unsigned from = computed(g, id);
    if (!--g->uses[id])
        return from;
    unsigned reg = take_register(g);
    x86_general(g->code, X86_LOAD | WIDE, reg, in_register(from));
    return reg;
}

static bool is_immediate(const Generator *g, NodeId id)
{
    Node node = g->graph->nodes[id];
    return node.kind == NODE_CONSTANT && (int64_t)node.value == (int32_t)node.value;
}

static Condition condition_of(Node node)
{
    bool is_signed = node.kind == NODE_SIGNED_SCALAR;
    switch (node.value) {
    case EQUALS: return IF_ZERO;
    case DIFFERS: return IF_NOT | IF_ZERO;
    case '<': return is_signed ? IF_LESS : IF_BELOW;
    case AT_LEAST: return IF_NOT | (is_signed ? IF_LESS : IF_BELOW);
    case AT_MOST: return is_signed ? IF_NOT_GREATER : IF_NOT_ABOVE;
    default: return IF_NOT | (is_signed ? IF_NOT_GREATER : IF_NOT_ABOVE);
    }
}

static unsigned emit_operator(Generator *g, Node node)
{
    HostCode *code = g->code;
    int symbol = (int)node.value;
    bool shifts = symbol == SHIFT_LEFT || symbol == SHIFT_RIGHT;
    bool takes_immediate = !shifts && symbol != '*' && is_immediate(g, node.in[1]);
    HostOperand right = in_register(takes_immediate ? 0 : computed(g, node.in[1]));
    unsigned reg = overwritable(g, node.in[0]);
    unsigned encoding = symbol == '+'   ? X86_ADD
                        : symbol == '-' ? X86_SUB
                        : symbol == '&' ? X86_AND
                        : symbol == '|' ? X86_OR
                        : symbol == '^' ? X86_XOR
                        : symbol == '*' ? X86_MULTIPLY
                                        : X86_CMP;
    unsigned direction = symbol == SHIFT_LEFT       ? PREFIX_66
                         : node.kind == NODE_SCALAR ? PREFIX_F2
                                                    : PREFIX_F3;
    if (shifts)
        x86_vex(code, X86_SHIFT | direction, reg, right.number, in_register(reg));
    else if (takes_immediate)
        x86_immediate(code, encoding | WIDE, in_register(reg),
                      (int32_t)g->graph->nodes[node.in[1]].value);
    else
        x86_general(code, encoding | WIDE, reg, right);
    if (is_comparison(symbol)) {
        x86_general(code, X86_SET_IF | condition_of(node), 0, in_register(reg));
        x86_general(code, X86_LOAD_BYTE, reg, in_register(reg));
    }
    use_up(g, node.in[1]);
    return reg;
}

static unsigned emit_select(Generator *g, Node node)
{
    unsigned yes = computed(g, node.in[1]), condition = computed(g, node.in[2]);
    unsigned reg = overwritable(g, node.in[0]);
    x86_general(g->code, X86_TEST | WIDE, condition, in_register(condition));
    x86_general(g->code, X86_MOVE_IF | IF_NOT | IF_ZERO, reg, in_register(yes));
    use_up(g, node.in[1]);
    use_up(g, node.in[2]);
    return reg;
}

static unsigned emit_extension(Generator *g, Node node)
{
    bool is_signed = node.kind == NODE_EXTEND_SIGNED;
    unsigned reg = overwritable(g, node.in[0]);
    unsigned encoding = (is_signed ? X86_LOAD_SIGNED_BYTE : X86_LOAD_BYTE) + (node.value == 16);
    if (node.value == 32)
        encoding = is_signed ? X86_LOAD_SIGNED_DWORD : X86_LOAD;
    x86_general(g->code, encoding, reg, in_register(reg));
    return reg;
}

static HostOperand field_place(WaveField field)
{
    return field.is_scc ? at_offset(RDI, offsetof(Wave, scc)) : slot_place(field.slot);
}

static unsigned emit_leaf(Generator *g, Node node)
{
    unsigned reg = take_register(g);
    WaveField field = {.bits = node.value};
    if (node.kind == NODE_CONSTANT)
        x86_constant(g->code, reg, node.value);
    else
        x86_general(g->code, X86_LOAD | (field.dwords == 2 ? WIDE : 0), reg, field_place(field));
    return reg;
}

static unsigned computed(Generator *g, NodeId id)
{
    Node node = g->graph->nodes[id];
    if (!g->reg[id]) {
        unsigned reg = !node.in[0]   ? emit_leaf(g, node)
                       : !node.in[1] ? emit_extension(g, node)
                       : !node.in[2] ? emit_operator(g, node)
                                     : emit_select(g, node);
        g->reg[id] = (uint8_t)(reg + 1);
    }
    return g->reg[id] - 1u;
}

/* Makes way in the run for what these nodes read, and gives each of them a register. */
static bool emit_values(Native *native, const Op *op, const NodeId *values, unsigned count,
                        unsigned *registers)
{
    const Graph *graph = &native->scalars;
    Generator g = {&native->code, graph, .free = GENERAL_REGISTERS};
    if (graph->count > MOST_SCALAR_NODES)
        return false;
    for (unsigned i = 0; i < count; i++)
        g.uses[values[i]]++;
    graph_count_uses(graph, g.uses);
    for (unsigned id = 1; id < graph->count; id++) {
        WaveField field = {.bits = graph->nodes[id].value};
        if (g.uses[id] && graph->nodes[id].kind == NODE_LOAD && !field.is_scc)
            run_give_way(native, op, field.slot, field.dwords, false);
    }
    size_t start = native->code.count;
    for (unsigned i = 0; i < count; i++)
        registers[i] = computed(&g, values[i]);
    if (g.failed)
        native->code.count = start;
    return !g.failed;
}

static bool scc_is_dead_after(const Native *native, const Op *op)
{
    const RegRange scc = {REG_SCC, 1, NO_OPERAND};
    return is_lean(native->block) && starts_instruction(op + 1) &&
           !live_ranges(native->engine, op[1].pc, &scc, 1, false);
}

bool compile_scalar(Native *native, const Op *op, const Row *row)
{
    ScalarWrites writes;
    unsigned registers[MOST_SCALAR_WRITES];
    if (!build_scalar_formula(&native->rows, &native->scalars, row, op, native_lanes(native),
                              &writes))
        return false;
    if (writes.count && writes.fields[writes.count - 1].is_scc && scc_is_dead_after(native, op))
        writes.count--;
    for (unsigned i = 0; i < writes.count; i++)
        if (!writes.fields[i].is_scc)
            run_give_way(native, op, writes.fields[i].slot, writes.fields[i].dwords, true);
    if (!emit_values(native, op, writes.values, writes.count, registers))
        return false;
    for (unsigned i = 0; i < writes.count; i++) {
        WaveField field = writes.fields[i];
        if (field.is_scc)
            x86_general(&native->code, X86_STORE, registers[i], field_place(field));
        else
            emit_slot_store(native, field.dwords == 2 ? WIDE : 0, registers[i], field.slot);
    }
    return true;
}

/* As op_branch(), and then as wave_run(), if no handler that may have a frame has run before. */
static void emit_taken_branch(Native *native, const Op *op)
{
    HostCode *code = &native->code;
    HostOperand steps = at_offset(RDI, offsetof(Wave, steps));
    x86_constant(code, RSI, (uintptr_t)op);
    x86_general(code, X86_LOAD | WIDE, RAX, at_offset(RSI, offsetof(Op, target)));
    x86_general(code, X86_TEST | WIDE, RAX, in_register(RAX));
    size_t if_unknown = x86_jump(code, IF_ZERO);
    x86_general(code, X86_LOAD | WIDE, RDX, steps);
    x86_immediate(code, X86_ADD | WIDE, in_register(RDX), (int32_t)op->steps);
    x86_general(code, X86_STORE | WIDE, RDX, steps);
    if (native->entry == native->block->ops) {
        x86_constant(code, RCX, (uintptr_t)&native->engine->step_limit);
        x86_general(code, X86_CMP | WIDE, RDX, at_offset(RCX, 0));
        size_t if_late = x86_jump(code, IF_NOT | IF_BELOW);
        x86_general(code, X86_LOAD | WIDE, RSI, in_register(RAX));
        x86_jump_to(code, at_offset(RSI, offsetof(Op, run)));
        x86_aim(code, if_late, code->count);
    }
    x86_byte(code, X86_RETURN);
    x86_aim(code, if_unknown, code->count);
    x86_constant(code, RAX, (uintptr_t)op->run);
    x86_jump_to(code, in_register(RAX));
}

bool compile_branch(Native *native, const Op *op, const Row *row)
{
    ScalarWrites writes;
    if (!build_scalar_formula(&native->rows, &native->scalars, row, op, native_lanes(native),
                              &writes))
        return false;
    const Graph *graph = &native->scalars;
    Node node = graph->nodes[writes.values[0]];
    bool if_zero =
        node.kind == NODE_SCALAR && node.value == EQUALS && node_is_constant(graph, node.in[0], 0);
    node = if_zero ? graph->nodes[node.in[1]] : node;
    bool always = node.kind == NODE_CONSTANT && node.value;
    if (!always && node.kind != NODE_LOAD)
        return false;
    run_end(native, op);
    HostCode *code = &native->code;
    if (always) {
        emit_taken_branch(native, op);
        return true;
    }
    WaveField field = {.bits = node.value};
    x86_immediate(code, X86_CMP | (field.dwords == 2 ? WIDE : 0), field_place(field), 0);
    size_t if_not_taken = x86_jump(code, if_zero ? IF_NOT | IF_ZERO : IF_ZERO);
    emit_taken_branch(native, op);
    x86_aim(code, if_not_taken, code->count);
    return true;
}
