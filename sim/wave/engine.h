/* The inside of an engine: its blocks, and how handlers leave one. */
#ifndef SIM_WAVE_ENGINE_H
#define SIM_WAVE_ENGINE_H

#include "core/map.h"
#include "sim/wave/op.h"

/* The bits of MODE that decide how code is translated. */
#define MODE_TRANSLATED \
    (0xffu | MODE_DX10_CLAMP | MODE_IEEE | MODE_FP16_OVERFLOW | MODE_GPR_INDEX | MODE_VSKIP)

typedef enum {
    BLOCK_STEP,  /* one instruction */
    BLOCK_EXACT, /* writes every register that the code does */
    BLOCK_LEAN,  /* for Wave.unwatched */
} BlockKind;

/*
 * Operations for the code that runs from `pc` while no conditional branch is taken. A block is
 * entered only at its start, and its length bounds the depth of calls between handlers.
 */
typedef struct CodeBlock {
    uint64_t pc;
    uint32_t mode;
    BlockKind kind;
    unsigned length;         /* as Engine.length was */
    unsigned count;          /* of its operations */
    unsigned runs;           /* until it is hot */
    Handler *first_handler;  /* the same; ops[0] counts the runs meanwhile */
    struct CodeBlock *other; /* at the same pc */
    Op ops[];
} CodeBlock;

enum { RECENT_BLOCKS = 256, RECENT_SEMANTICS = 128 };

struct Engine {
    Target target;
    const Memory *memory;
    HostPath path;
    BlockKind kind;  /* of the run in progress */
    unsigned length; /* its instructions, if it is one block that then stops; else 0 */
    uint64_t step_limit;
    unsigned hot_runs; /* after which a block is compiled; 0 for never */
    unsigned compiled_ops;
    struct Native *native;
    bool has_end;
    uint64_t end_pc;
    unsigned vgprs_touched, agprs_touched;
    Arena arena;
    IntMap blocks, insts; /* by pc */
    CodeBlock *recent[RECENT_BLOCKS];
    const struct Semantics **recent_semantics; /* RECENT_SEMANTICS of them, by operation */
    VEC(Op) draft;                             /* of the block being translated */
    WaveFault fault;
    Text fault_text;
};

static inline bool engine_ends_at(const Engine *engine, uint64_t pc)
{
    return engine->has_end && pc == engine->end_pc;
}

CodeBlock *translate(Engine *engine, uint64_t pc, uint32_t mode);

/* These are in native/. The first returns how many of the block's operations are now host code. */
unsigned compile_block(Engine *engine, CodeBlock *block);
void native_free(struct Native *native);

static inline CodeBlock *block_of(Op *first)
{
    return (CodeBlock *)((char *)first - offsetof(CodeBlock, ops));
}

/* These three end the block at `op`, which has been executed, and are what its handler returns. */
Op *op_stop(Wave *wave, const Op *op, WaveStatus status, uint64_t next_pc);
/* To a pc, or in a mode, that may differ each time. */
Op *op_jump(Wave *wave, Op *op, uint64_t pc);

/* To the constant op->src[0], in the same mode. */
static inline Op *op_branch(Wave *wave, Op *op)
{
    if (!op->target)
        return op_jump(wave, op, source_scalar_pair(wave, &op->src[0]));
    wave->steps += op->steps;
    return op->target;
}

static inline uint64_t op_next_pc(const Op *op)
{
    return op->pc + op->inst->size;
}

#endif
