/* Gives the nodes of a run registers, and emits them for one chunk of lanes. */
#ifndef SIM_WAVE_NATIVE_CHUNK_CODE_H
#define SIM_WAVE_NATIVE_CHUNK_CODE_H

#include "sim/wave/native/native.h"

/* The first two mask registers hold the lanes that meet a guard, and the chunk's part of EXEC. */
enum { K_GUARDS, K_EXEC };

enum { VECTOR_REGISTERS = 32 };

typedef struct {
    NodeId holds[VECTOR_REGISTERS];
    uint32_t free, in_use_now;
} RegisterFile;

typedef struct {
    Native *native;
    const Graph *graph;
    /* In a loop RCX is the Wave plus the chunk's offset in a VGPR, and RDX its offset in a mask. */
    unsigned index;
    bool in_loop, is_partial;
    bool used_low_registers; /* which SSE code would then have to merge with */
    bool has_guard;
    RegisterFile files[2]; /* of vectors and of masks */
    unsigned spill_count;
    struct {
        uint16_t uses, spill; /* those still to come, and 0 or the index of its spill plus 1 */
        uint8_t reg;          /* 0, or the number plus 1 */
        bool is_overwritten;  /* a VGPR's old value, which cannot be read again */
    } nodes[MOST_NODES];
} ChunkCode;

/* Where the bits of a run's mask gather. */
static inline unsigned mask_register(unsigned index)
{
    return index ? R8 + index - 1 : RSI;
}

void chunk_start(ChunkCode *chunk, Native *native, const uint16_t *uses, unsigned index,
                 bool in_loop, bool is_partial);
HostOperand chunk_mask_place(const ChunkCode *chunk, HostOperand whole);
/* These write nothing to the Wave. */
void emit_nodes(ChunkCode *chunk);
void emit_stores(ChunkCode *chunk);

#endif
