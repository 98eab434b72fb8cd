#include "sim/wave/native/chunk_code.h"

typedef enum {
    LEAF,      /* no instruction: it is in memory */
    PLAIN,     /* one source or two, and perhaps a mask */
    NARROWING, /* one source, and the result in the place that may be memory */
    MERGING,   /* the result overwrites the first source, where the mask is set */
    TABLE,     /* it overwrites any of three sources */
    FUSED,     /* the same, as the addend or as a factor */
} InstructionForm;

enum {
    SYMMETRIC = 1 << 0,
    NO_MEMORY = 1 << 1,
    HAS_IMMEDIATE = 1 << 2, /* the node's value */
    IS_VEX = 1 << 3,
    IS_FLOAT = 1 << 4, /* it skips inactive lanes, as their junk may be denormal and so slow */
};

typedef struct {
    InstructionForm form;
    unsigned encoding, flags;
} Instruction;

static const Instruction instructions[NODE_KIND_COUNT] = {
#define INSTRUCTION(node, form, encoding, flags) [NODE_##node] = {form, encoding, flags},
#include "sim/wave/native/instructions.def"
};

enum {
    V_LOAD = 0x6f | MAP_0F | PREFIX_F3,
    V_STORE = 0x7f | MAP_0F | PREFIX_F3,
    V_BROADCAST = 0x58 | MAP_0F38 | PREFIX_66 | LOADS_DWORD,
    V_AND = 0xdb | MAP_0F | PREFIX_66,
    V_OR = 0xeb | MAP_0F | PREFIX_66,
    V_XOR = 0xef | MAP_0F | PREFIX_66,
    V_FMA_OF_FACTOR = 0xa8 | MAP_0F38 | PREFIX_66,
    K_LOAD = 0x90 | MAP_0F,
    K_STORE = 0x91 | MAP_0F,
    K_TO_GENERAL = 0x93 | MAP_0F,
};

/* This vector register is never given to a node. Those below it are the ones that SSE has. */
enum { SPARE_REGISTER = 16, MASK_REGISTERS = 0xfc };

void chunk_start(ChunkCode *chunk, Native *native, const uint16_t *uses, unsigned index,
                 bool in_loop, bool is_partial)
{
    const Graph *graph = &native->run.graph;
    memset(chunk, 0, offsetof(ChunkCode, nodes) + graph->count * sizeof *chunk->nodes);
    chunk->native = native;
    chunk->graph = graph;
    chunk->index = index;
    chunk->in_loop = in_loop;
    chunk->is_partial = is_partial;
    chunk->files[false].free = ~(1u << SPARE_REGISTER);
    chunk->files[true].free = MASK_REGISTERS;
    for (unsigned id = 1; id < graph->count; id++)
        chunk->nodes[id].uses = uses[id];
}

/* Places */

static bool is_mask(const ChunkCode *chunk, NodeId id)
{
    return chunk->graph->nodes[id].kind >= NODE_MASK;
}

static bool is_in_memory(const ChunkCode *chunk, NodeId id)
{
    bool is_leaf = instructions[chunk->graph->nodes[id].kind].form == LEAF;
    return chunk->nodes[id].spill || (is_leaf && !chunk->nodes[id].is_overwritten);
}

HostOperand chunk_mask_place(const ChunkCode *chunk, HostOperand whole)
{
    whole.adds_rdx = chunk->in_loop;
    whole.offset += (int32_t)chunk->index * RUN_LANES / 8;
    return whole;
}

static HostOperand vgpr_place(const ChunkCode *chunk, uint64_t at)
{
    return at_offset(chunk->in_loop ? RCX : RDI, at + chunk->index * RUN_LANES * sizeof(uint32_t));
}

static HostOperand place_of(const ChunkCode *chunk, NodeId id)
{
    Node node = chunk->graph->nodes[id];
    if (chunk->nodes[id].reg)
        return in_register(chunk->nodes[id].reg - 1u);
    if (chunk->nodes[id].spill)
        return at_offset(R11, offsetof(Workspace, spills) +
                                  (chunk->nodes[id].spill - 1u) * RUN_LANES * sizeof(uint32_t));
    if (node.kind == NODE_CONSTANT)
        return constant_word(chunk->native, (uint32_t)node.value);
    if (node.kind == NODE_VGPR)
        return vgpr_place(chunk, node.value);
    RunInput input = chunk->native->run.inputs[node.value];
    HostOperand place =
        input.is_saved ? at_offset(R11, offsetof(Workspace, saved) + node.value * sizeof(uint64_t))
                       : slot_place(input.slot);
    place.is_dword = node.kind == NODE_SGPR;
    return node.kind == NODE_MASK ? chunk_mask_place(chunk, place) : place;
}

static void copy_to(ChunkCode *chunk, unsigned reg, NodeId id, unsigned masking)
{
    HostOperand from = place_of(chunk, id);
    if (is_mask(chunk, id))
        x86_vex(&chunk->native->code, K_LOAD, reg, 0, from);
    else
        x86_evex(&chunk->native->code, from.is_dword ? V_BROADCAST : V_LOAD, reg, 0, from, masking);
}

/* Registers */

static void free_register(ChunkCode *chunk, NodeId id)
{
    if (chunk->nodes[id].reg)
        chunk->files[is_mask(chunk, id)].free |= 1u << (chunk->nodes[id].reg - 1);
    chunk->nodes[id].reg = 0;
}

/* Prefers what is in memory already, and then the oldest. */
static void evict(ChunkCode *chunk, bool of_masks)
{
    const RegisterFile *file = &chunk->files[of_masks];
    unsigned least = UINT32_MAX;
    FOR_EACH_BIT(reg, (of_masks ? MASK_REGISTERS : ~(1u << SPARE_REGISTER)) & ~file->in_use_now) {
        NodeId id = file->holds[reg];
        least = MIN_OF(least, id + (is_in_memory(chunk, id) ? 0u : MOST_NODES));
    }
    NodeId id = least % MOST_NODES;
    unsigned reg = chunk->nodes[id].reg - 1u;
    free_register(chunk, id);
    if (is_in_memory(chunk, id))
        return;
    chunk->nodes[id].spill = (uint16_t)++chunk->spill_count;
    if (of_masks)
        x86_vex(&chunk->native->code, K_STORE, reg, 0, place_of(chunk, id));
    else
        x86_evex(&chunk->native->code, V_STORE, reg, 0, place_of(chunk, id), 0);
}

static unsigned unused_register(ChunkCode *chunk, bool of_masks)
{
    if (!chunk->files[of_masks].free)
        evict(chunk, of_masks);
    unsigned reg = 31u - (unsigned)__builtin_clz(chunk->files[of_masks].free);
    chunk->used_low_registers |= !of_masks && reg < SPARE_REGISTER;
    return reg;
}

static unsigned give_register(ChunkCode *chunk, NodeId id, unsigned reg)
{
    RegisterFile *file = &chunk->files[is_mask(chunk, id)];
    file->holds[reg] = id;
    file->free &= ~(1u << reg);
    file->in_use_now |= 1u << reg;
    chunk->nodes[id].reg = (uint8_t)(reg + 1);
    return reg;
}

/* It stays there until the present instruction is done. */
static unsigned loaded(ChunkCode *chunk, NodeId id)
{
    if (chunk->nodes[id].reg)
        return give_register(chunk, id, chunk->nodes[id].reg - 1u);
    unsigned reg = unused_register(chunk, is_mask(chunk, id));
    copy_to(chunk, reg, id, 0);
    return give_register(chunk, id, reg);
}

/* A VGPR that will be wanted again is read only once. */
static HostOperand loaded_or_in_memory(ChunkCode *chunk, NodeId id, unsigned flags)
{
    bool is_wanted_again = chunk->nodes[id].uses > 1 && !node_is_uniform(chunk->graph, id);
    if (flags & NO_MEMORY || chunk->nodes[id].reg || is_wanted_again)
        loaded(chunk, id);
    return place_of(chunk, id);
}

static void use_up(ChunkCode *chunk, NodeId id)
{
    if (id && !--chunk->nodes[id].uses)
        free_register(chunk, id);
}

static bool dies_in_register(const ChunkCode *chunk, NodeId id)
{
    return id && chunk->nodes[id].reg && chunk->nodes[id].uses == 1;
}

/* A register with the value of `source`, for `id` to overwrite. */
static unsigned overwritable(ChunkCode *chunk, NodeId id, NodeId source)
{
    if (dies_in_register(chunk, source)) {
        unsigned reg = chunk->nodes[source].reg - 1u;
        chunk->nodes[source].reg = 0;
        return give_register(chunk, id, reg);
    }
    unsigned reg = unused_register(chunk, false);
    copy_to(chunk, reg, source, 0);
    return give_register(chunk, id, reg);
}

/* Instructions */

static void swap_inputs(Node *node, unsigned i, unsigned j)
{
    uint8_t columns[] = {TABLE_FIRST, TABLE_SECOND, TABLE_THIRD}, column = columns[i];
    NodeId input = node->in[i];
    node->in[i] = node->in[j];
    node->in[j] = input;
    columns[i] = columns[j];
    columns[j] = column;
    if (node->kind == NODE_LOGIC)
        node->value = table_applied((unsigned)node->value, columns);
}

/* Only the last of the two can be read from memory. */
static void put_memory_last(const ChunkCode *chunk, Node *node, unsigned first)
{
    if (!chunk->nodes[node->in[first]].reg && !node_is_uniform(chunk->graph, node->in[first + 1]))
        swap_inputs(node, first, first + 1);
}

static Instruction instruction_for(Node node)
{
    switch (node.kind == NODE_LOGIC && !node.in[2] && node.in[1] ? node.value : 0) {
    case TABLE_FIRST &TABLE_SECOND: return (Instruction){PLAIN, V_AND, SYMMETRIC};
    case TABLE_FIRST | TABLE_SECOND: return (Instruction){PLAIN, V_OR, SYMMETRIC};
    case TABLE_FIRST ^ TABLE_SECOND: return (Instruction){PLAIN, V_XOR, SYMMETRIC};
    default: return instructions[node.kind];
    }
}

/* Orders three inputs so that the first is to be overwritten. */
static void order_three(const ChunkCode *chunk, Node *node, Instruction *instruction)
{
    bool first_dies = dies_in_register(chunk, node->in[0]);
    if (!first_dies && dies_in_register(chunk, node->in[1])) {
        swap_inputs(node, 0, 1);
        first_dies = true;
    }
    if (instruction->form == FUSED && first_dies && !dies_in_register(chunk, node->in[2])) {
        instruction->encoding = V_FMA_OF_FACTOR;
        return;
    }
    if (instruction->form == FUSED || (!first_dies && dies_in_register(chunk, node->in[2])))
        swap_inputs(node, 0, 2);
    /* A table ignores the inputs that it lacks. */
    if (node->in[1] && node->in[2])
        put_memory_last(chunk, node, 1);
    else
        swap_inputs(node, 1, 2);
}

static void emit_node(ChunkCode *chunk, NodeId id)
{
    HostCode *code = &chunk->native->code;
    Node node = chunk->graph->nodes[id];
    Instruction instruction = instruction_for(node);
    bool has_three = instruction.form == TABLE || instruction.form == FUSED;
    bool overwrites = has_three || instruction.form == MERGING;
    if (has_three)
        order_three(chunk, &node, &instruction);
    else if (instruction.flags & SYMMETRIC)
        put_memory_last(chunk, &node, 0);
    for (unsigned i = 0; i < NODE_INPUTS; i++)
        if (chunk->nodes[node.in[i]].reg)
            loaded(chunk, node.in[i]);

    NodeId last = has_three ? node.in[2] : node.in[1] ? node.in[1] : node.in[0];
    NodeId middle = has_three ? node.in[1] : node.in[1] && !overwrites ? node.in[0] : 0;
    unsigned source = middle ? loaded(chunk, middle) : 0;
    unsigned masking = !has_three && node.in[2] ? loaded(chunk, node.in[2]) : 0;
    if (instruction.flags & IS_FLOAT && chunk->is_partial)
        masking = K_EXEC | ZEROING;
    unsigned flags = instruction.flags | (instruction.form == NARROWING ? NO_MEMORY : 0);
    HostOperand place = last ? loaded_or_in_memory(chunk, last, flags) : in_register(0);
    unsigned reg = overwrites ? overwritable(chunk, id, node.in[0]) : 0;
    for (unsigned i = 0; i < NODE_INPUTS; i++)
        use_up(chunk, node.in[i]);
    if (!overwrites)
        reg = give_register(chunk, id, unused_register(chunk, is_mask(chunk, id)));
    if (overwrites && !middle)
        source = reg;
    if (!last)
        place = in_register(reg);

    if (instruction.flags & IS_VEX)
        x86_vex(code, instruction.encoding, reg, source, place);
    else if (instruction.form == NARROWING)
        x86_evex(code, instruction.encoding, place.number, 0, in_register(reg), 0);
    else
        x86_evex(code, instruction.encoding, reg, source, place, masking);
    if (instruction.flags & HAS_IMMEDIATE)
        x86_byte(code, (unsigned)node.value);
}

/* Masks leave their few registers as soon as they can. */
static void pass_mask_on(ChunkCode *chunk, NodeId id)
{
    HostCode *code = &chunk->native->code;
    const Run *run = &chunk->native->run;
    for (unsigned i = 0; i < run->mask_count; i++) {
        if (run->masks[i].node != id)
            continue;
        x86_vex(code, K_TO_GENERAL, RAX, 0, in_register(loaded(chunk, id)));
        x86_general(code, X86_OR | WIDE, mask_register(i), in_register(RAX));
        use_up(chunk, id);
    }
    for (unsigned i = 0; i < chunk->graph->guard_count; i++) {
        if (chunk->graph->guards[i] != id)
            continue;
        unsigned reg = loaded(chunk, id);
        x86_vex(code, instructions[NODE_MASK_OR].encoding, K_GUARDS,
                chunk->has_guard ? K_GUARDS : reg, in_register(reg));
        chunk->has_guard = true;
        use_up(chunk, id);
    }
}

static void release_registers(ChunkCode *chunk)
{
    chunk->files[false].in_use_now = chunk->files[true].in_use_now = 0;
}

void emit_nodes(ChunkCode *chunk)
{
    for (NodeId id = 1; id < chunk->graph->count; id++) {
        if (!chunk->nodes[id].uses)
            continue;
        if (instructions[chunk->graph->nodes[id].kind].form != LEAF)
            emit_node(chunk, id);
        if (is_mask(chunk, id))
            pass_mask_on(chunk, id);
        release_registers(chunk);
    }
}

void emit_stores(ChunkCode *chunk)
{
    HostCode *code = &chunk->native->code;
    const Run *run = &chunk->native->run;
    for (unsigned i = 0; i < run->result_count; i++) {
        NodeId id = run->results[i].node;
        if (chunk->graph->nodes[id].kind != NODE_VGPR)
            continue;
        loaded(chunk, id);
        chunk->nodes[id].is_overwritten = true;
        release_registers(chunk);
    }
    /* A store under a mask would hold up the load that follows it. */
    for (unsigned i = 0; i < run->result_count; i++) {
        NodeId id = run->results[i].node;
        HostOperand from = place_of(chunk, id), to = vgpr_place(chunk, run->results[i].at);
        bool is_direct = !from.in_memory && !chunk->is_partial;
        if (chunk->is_partial)
            x86_evex(code, V_LOAD, SPARE_REGISTER, 0, to, 0);
        if (!is_direct)
            copy_to(chunk, SPARE_REGISTER, id, chunk->is_partial ? K_EXEC : 0);
        x86_evex(code, V_STORE, is_direct ? from.number : SPARE_REGISTER, 0, to, 0);
    }
}
