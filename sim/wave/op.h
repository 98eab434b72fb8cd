/*
 * Pre-decoded operations. An instruction becomes a few of them, and straight-line code an array
 * in which each handler passes control to the next.
 */
#ifndef SIM_WAVE_OP_H
#define SIM_WAVE_OP_H

#include "sim/wave/wave.h"

typedef struct Op Op;

/* Ends in `return op_next(wave, op)` or `return op_fault(...)`. */
typedef Op *Handler(Wave *wave, Op *op);

/* A VGPR or temporary as a byte offset into the Wave, or a scalar as its slot ORed with bits. */
typedef struct {
    uint32_t at;
    uint32_t bits, high_bits;
} OpSource;

enum { OP_SOURCES = 3 };

struct Op {
    Handler *run;
    OpSource src[OP_SOURCES];
    uint32_t dst;  /* as OpSource.at */
    uint32_t sdst; /* the slot of a lane mask that is written */
    /* The handler's own. An Op belongs to one thread, so this may be a cache. */
    union {
        void *data;
        const void *table;
        Op *target;
        uint64_t number;
    };
    uint32_t steps; /* instructions from the start of the array up to and including this one */
    uint32_t aux;   /* the handler's own */
    uint64_t pc;
    const Inst *inst;
};

static inline uint32_t source_scalar(const Wave *wave, const OpSource *source)
{
    return wave->sgpr[source->at] | source->bits;
}

static inline uint64_t source_scalar_pair(const Wave *wave, const OpSource *source)
{
    return wave_pair(wave, source->at) | source->bits | (uint64_t)source->high_bits << 32;
}

static inline Vreg *vreg_at(Wave *wave, uint32_t at)
{
    return (Vreg *)((char *)wave + at);
}

static inline uint32_t vgpr_offset(unsigned index)
{
    return (uint32_t)wave_bytes(index);
}

static inline Op *op_next(Wave *wave, Op *op)
{
    return op[1].run(wave, op + 1);
}

/* Stops the wave at this instruction. `kind` must outlive the engine. */
Op *op_fault(Wave *wave, const Op *op, const char *kind, int lane, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* Names what a file under lanes/ exports: HOSTED(name) is name_avx2, say. */
#define HOSTED(name) HOSTED_FOR(name, HOST)
#define HOSTED_FOR(name, host) HOSTED_PASTE(name, host)
#define HOSTED_PASTE(name, host) name##_##host

/*
 * Sets op->run, and whatever else that handler wants, for the memory instruction op->inst (SMEM,
 * DS, buffer or flat). The arena lasts as long as the Op. False if it has no semantics.
 */
typedef bool MemoryPreparer(Op *op, const Target *target, Arena *arena);

#endif
