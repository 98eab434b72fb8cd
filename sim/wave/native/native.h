/*
 * Compiles the ALU operations and branches of a hot block to code for a host with AVX-512. Each
 * stretch of them becomes one Handler, which stands in for its first operation and goes on to the
 * handler that follows its last. The code is made from the text of the rows; see rows.h.
 *
 * Vector operations gather in a Run, which is computed for 16 lanes at a time in the host's
 * registers. Scalar operations go ahead of the run, unless they need one of its masks or change
 * EXEC.
 */
#ifndef SIM_WAVE_NATIVE_NATIVE_H
#define SIM_WAVE_NATIVE_NATIVE_H

#include "sim/wave/native/graph.h"
#include "sim/wave/native/rows.h"
#include "sim/wave/native/x86.h"

enum {
    RUN_LANES = 16,
    RUN_OPS = 32,
    RUN_INPUTS = RUN_OPS * (2 * OP_SOURCES + 1),
    RUN_RESULTS = 20,
    RUN_MASKS = 4,
    WORKSPACE_WORDS = 1 << 14,
};

/* What compiled code finds at R11, as it finds the Wave at RDI. */
typedef struct {
    uint64_t masks[RUN_MASKS]; /* of a run that meets a guard, so far */
    uint64_t saved[RUN_INPUTS];
    uint32_t words[WORKSPACE_WORDS]; /* constants and counters */
    _Alignas(64) uint32_t spills[MOST_NODES][RUN_LANES];
} Workspace;

/* SGPRs that a run reads. If a scalar operation overwrites them, it first saves them. */
typedef struct {
    uint16_t slot, dwords;
    bool is_saved;
    uint16_t saved_before; /* the index of the operation that followed */
} RunInput;

/* What a run leaves in a VGPR or a temporary, or in the mask that starts at a slot. */
typedef struct {
    uint32_t at;
    NodeId node;
} RunResult;

typedef struct {
    Graph graph;
    const Op *ops[RUN_OPS];
    RunInput inputs[RUN_INPUTS];
    RunResult results[RUN_RESULTS], masks[RUN_MASKS];
    unsigned op_count, input_count, result_count, mask_count;
} Run;

/* Code that is seldom run, and so stands after the block's. It returns to what follows its jump. */
typedef struct {
    size_t jump;       /* in Native.code */
    size_t start, end; /* in Native.aside */
} Detour;

typedef struct Native {
    Engine *engine;
    Rows rows;
    Workspace *workspace;
    IntMap constants; /* their offsets in it */
    unsigned word_count;
    VEC(uint8_t *) mappings;
    size_t mapping_used;
    bool has_stopped; /* it is out of room, or the system allows no code to be made */

    /* Of the block being compiled */
    const CodeBlock *block;
    Op *entry; /* the first operation of the stretch */
    HostCode code, aside;
    VEC(Detour) detours;
    Run run;
    Graph scalars;
} Native;

static inline unsigned native_lanes(const Native *native)
{
    return target_wave_lanes(&native->engine->target);
}

/* WIDE if a lane mask has 64 bits. */
static inline unsigned mask_width(const Native *native)
{
    return native_lanes(native) == 64 ? WIDE : 0;
}

static inline HostOperand slot_place(unsigned slot)
{
    return at_offset(RDI, offsetof(Wave, sgpr) + slot * sizeof(uint32_t));
}

/* Whether results that nothing will read may be left out. */
static inline bool is_lean(const CodeBlock *block)
{
    return block->kind == BLOCK_LEAN && !(block->mode & (MODE_GPR_INDEX | MODE_VSKIP));
}

/* For any operation but a block's first. */
static inline bool starts_instruction(const Op *op)
{
    return op->pc != op[-1].pc || op->steps != op[-1].steps;
}

/* block.c */
/* Returns how many operations it has taken: 0 if this one must keep its handler. */
unsigned compile_op(Native *native, const Op *op);
/* Makes a Detour of the code that follows this jump. */
void set_aside(Native *native, size_t jump);
HostOperand new_word(Native *native, uint32_t value);
HostOperand constant_word(Native *native, uint32_t value);
/* Stores a general register, of 64 bits if `width` is WIDE. */
void emit_slot_store(Native *native, unsigned width, unsigned reg, unsigned slot);

/* run.c. A run ends before `next`, and its code is then emitted. */
void run_clear(Run *run);
void run_end(Native *native, const Op *next);
/* False if the operation must keep its handler. Both may end the run first. */
bool run_add(Native *native, const Op *op, const Meaning *meaning);
bool run_add_mask_move(Native *native, const Op *op, const Row *row);
/* Lets `op`, which reads or writes these SGPRs, be emitted next. */
void run_give_way(Native *native, const Op *op, unsigned slot, unsigned dwords, bool writes);

/* element_select.c. The second is as compile_op(). */
bool selects_element(const Native *native, const Op *op);
unsigned compile_element_select(Native *native, const Op *op);

/* run_code.c */
void emit_run(Native *native);

/* fallback.c: the handlers of a run, for the lanes from the chunk that meets a guard. */
typedef struct Fallback Fallback;
Fallback *fallback_new(Native *native, HostOperand counter);
void fall_back(Wave *wave, Fallback *fallback, unsigned mask_bytes_done);

/* scalar_code.c. False if the operation must keep its handler. */
bool compile_scalar(Native *native, const Op *op, const Row *row);
bool compile_branch(Native *native, const Op *op, const Row *row);

#endif
