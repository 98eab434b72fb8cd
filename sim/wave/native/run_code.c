/* Emits a run: its chunks one after another, for a full EXEC and for any other. */
#include "sim/wave/native/chunk_code.h"

enum { MOST_UNROLLED_NODES = 28 };

enum {
    K_LOAD = 0x90 | MAP_0F,
    K_TEST = 0x98 | MAP_0F,
    K_TEST_BOTH = 0x99 | MAP_0F,
    X86_ROTATE = 0xc1,
    X86_INCREMENT = 0xff,
    ROTATES_RIGHT = 1,
};

typedef struct {
    Native *native;
    unsigned chunks;
    bool is_unrolled;
    /* Jumps that are taken when a guard is met, and the chunk that each leaves, or -1 in a loop. */
    struct {
        size_t jump;
        int chunk;
    } exits[2 * WAVE_LANES / RUN_LANES];
    unsigned exit_count;
} Emitter;

static void emit_chunk(Emitter *e, ChunkCode *chunk)
{
    Native *native = e->native;
    HostCode *code = &native->code;
    size_t skip = 0;
    if (chunk->is_partial)
        x86_vex(code, K_LOAD, K_EXEC, 0, chunk_mask_place(chunk, slot_place(SLOT_EXEC)));
    if (chunk->is_partial && chunk->in_loop) {
        x86_vex(code, K_TEST, K_EXEC, 0, in_register(K_EXEC));
        skip = x86_jump(code, IF_ZERO);
    }
    emit_nodes(chunk);
    if (native->run.graph.guard_count) {
        x86_vex(code, chunk->is_partial ? K_TEST_BOTH : K_TEST, K_GUARDS, 0,
                in_register(chunk->is_partial ? K_EXEC : K_GUARDS));
        e->exits[e->exit_count].jump = x86_jump(code, IF_NOT | IF_ZERO);
        e->exits[e->exit_count++].chunk = chunk->in_loop ? -1 : (int)chunk->index;
    }
    emit_stores(chunk);
    if (skip)
        x86_aim(code, skip, code->count);
    /* Each chunk's bits come in at the bottom, and are in place after the last. */
    for (unsigned i = 0; i < native->run.mask_count; i++) {
        x86_general(code, X86_ROTATE | mask_width(native), ROTATES_RIGHT,
                    in_register(mask_register(i)));
        x86_byte(code, RUN_LANES);
    }
}

static void emit_chunks(Emitter *e, const uint16_t *uses, bool is_partial)
{
    HostCode *code = &e->native->code;
    ChunkCode chunk;
    bool used_low_registers = false;
    if (!e->is_unrolled) {
        x86_general(code, X86_LOAD | WIDE, RCX, in_register(RDI));
        x86_general(code, X86_XOR, RDX, in_register(RDX));
    }
    size_t top = code->count;
    for (unsigned index = 0; index < (e->is_unrolled ? e->chunks : 1); index++) {
        chunk_start(&chunk, e->native, uses, index, !e->is_unrolled, is_partial);
        emit_chunk(e, &chunk);
        used_low_registers |= chunk.used_low_registers;
    }
    if (!e->is_unrolled) {
        x86_immediate(code, X86_ADD | WIDE, in_register(RCX), RUN_LANES * sizeof(uint32_t));
        x86_immediate(code, X86_ADD, in_register(RDX), RUN_LANES / 8);
        x86_immediate(code, X86_CMP, in_register(RDX), (int32_t)e->chunks * RUN_LANES / 8);
        x86_aim(code, x86_jump(code, IF_BELOW), top);
    }
    if (used_low_registers)
        x86_clear_upper_lanes(code);
}

static void emit_mask_stores(Native *native, bool is_partial)
{
    const Run *run = &native->run;
    for (unsigned i = 0; is_partial && i < run->mask_count; i++)
        x86_general(&native->code, X86_AND | mask_width(native), mask_register(i),
                    slot_place(SLOT_EXEC));
    for (unsigned i = 0; i < run->mask_count; i++)
        emit_slot_store(native, mask_width(native), mask_register(i), run->masks[i].at);
}

/* Calls fall_back(), whose last argument is what RDX holds in a loop. */
static void emit_fallback(Emitter *e, HostOperand counter)
{
    Native *native = e->native;
    HostCode *code = &native->code;
    for (unsigned i = 0; i < e->exit_count; i++) {
        x86_aim(code, e->exits[i].jump, code->count);
        if (e->exits[i].chunk >= 0)
            x86_constant(code, RDX, (unsigned)e->exits[i].chunk * RUN_LANES / 8);
        e->exits[i].jump = x86_jump(code, ALWAYS);
    }
    for (unsigned i = 0; i < e->exit_count; i++)
        x86_aim(code, e->exits[i].jump, code->count);
    for (unsigned i = 0; i < native->run.mask_count; i++)
        x86_general(code, X86_STORE | WIDE, mask_register(i),
                    at_offset(R11, offsetof(Workspace, masks) + i * sizeof(uint64_t)));
    x86_clear_upper_lanes(code);
    x86_byte(code, X86_PUSH_RDI); /* which also aligns the stack */
    x86_constant(code, RSI, (uintptr_t)fallback_new(native, counter));
    x86_constant(code, RAX, (uintptr_t)fall_back);
    x86_call(code, in_register(RAX));
    x86_byte(code, X86_POP_RDI);
    x86_constant(code, R11, (uintptr_t)native->workspace);
}

/* Returns how many nodes and stores a chunk has. */
static unsigned count_uses(Run *run, uint16_t *uses)
{
    const Graph *graph = &run->graph;
    unsigned size = 0;
    for (unsigned i = 0; i < run->result_count; i++) {
        Node node = graph->nodes[run->results[i].node];
        if (node.kind != NODE_VGPR || node.value != run->results[i].at)
            run->results[size++] = run->results[i];
    }
    run->result_count = size;
    memset(uses, 0, graph->count * sizeof *uses);
    for (unsigned i = 0; i < run->result_count; i++)
        uses[run->results[i].node]++;
    for (unsigned i = 0; i < run->mask_count; i++)
        uses[run->masks[i].node]++;
    for (unsigned i = 0; i < graph->guard_count; i++)
        uses[graph->guards[i]]++;
    graph_count_uses(graph, uses);
    for (NodeId id = 1; id < graph->count; id++)
        size += uses[id] && !node_is_uniform(graph, id);
    return size;
}

void emit_run(Native *native)
{
    Run *run = &native->run;
    HostCode *code = &native->code;
    uint16_t uses[MOST_NODES];
    /* A result that seems to be the old value counts here, as it may differ under a guard. */
    if (!run->result_count && !run->mask_count)
        return;
    graph_merge_guards(&run->graph);
    unsigned size = count_uses(run, uses);
    native->has_stopped |= run->graph.is_full;
    Emitter e = {native, native_lanes(native) / RUN_LANES,
                 .is_unrolled = size <= MOST_UNROLLED_NODES};
    HostOperand counter = {0};
    if (run->graph.guard_count) {
        counter = new_word(native, 0);
        x86_general(code, X86_INCREMENT, 0, counter);
    }
    for (unsigned i = 0; i < run->mask_count; i++)
        x86_general(code, X86_XOR, mask_register(i), in_register(mask_register(i)));
    x86_immediate(code, X86_CMP | mask_width(native), slot_place(SLOT_EXEC), -1);
    size_t to_full = x86_jump(code, IF_ZERO), to_end[2] = {0};
    emit_chunks(&e, uses, true);
    emit_mask_stores(native, true);
    to_end[0] = x86_jump(code, ALWAYS);
    x86_aim(code, to_full, code->count);
    emit_chunks(&e, uses, false);
    emit_mask_stores(native, false);
    if (e.exit_count) {
        to_end[1] = x86_jump(code, ALWAYS);
        emit_fallback(&e, counter);
        x86_aim(code, to_end[1], code->count);
    }
    x86_aim(code, to_end[0], code->count);
}
