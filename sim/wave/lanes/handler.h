/* Turns an expression on one chunk into the handlers of an instruction. See rows.h. */
#ifndef SIM_WAVE_LANES_HANDLER_H
#define SIM_WAVE_LANES_HANDLER_H

#include "sim/wave/lanes/chunk.h"
#include "sim/wave/lanes/shape.h"
#include "sim/wave/semantics.h"

typedef struct {
    U32 low[OP_SOURCES], high[OP_SOURCES];
    U32 flag; /* the mask read, then the mask written */
    U32 result, result_high;
    Parameters param;
    unsigned chunk;
    bool ignores_nans; /* a result that is a NaN may be any NaN */
} Operands;

typedef void Compute(Operands *operands);

/* What a handler reads once, before it writes anything. */
typedef struct {
    Operands operands;
    const U32 *source[OP_SOURCES];
    U32 *result;
    uint64_t exec, mask_in, mask_out;
    unsigned shape, scalars;
} Loop;

INLINE void open_source(Loop *loop, Wave *wave, const Op *op, unsigned i)
{
    if (!(loop->shape >> i & 1))
        return;
    if (!(loop->scalars >> i & 1)) {
        loop->source[i] = chunks_at(wave, op->src[i].at);
        return;
    }
    loop->operands.low[i] = splat(source_scalar(wave, &op->src[i]));
    if (loop->shape >> (PAIR_SHIFT + i) & 1)
        loop->operands.high[i] = splat(wave->sgpr[op->src[i].at + 1] | op->src[i].high_bits);
}

INLINE void open_loop(Loop *loop, Wave *wave, const Op *op)
{
    open_source(loop, wave, op, 0);
    open_source(loop, wave, op, 1);
    open_source(loop, wave, op, 2);
    loop->operands.param.bits = op->number;
    loop->exec = wave_exec(wave);
    if (loop->shape & D)
        loop->result = chunks_at(wave, op->dst);
    if (loop->shape & MASK_IN)
        loop->mask_in = wave_pair(wave, op->aux);
}

INLINE void load_source(Loop *loop, unsigned i, unsigned chunk)
{
    if (!(loop->shape >> i & 1) || loop->scalars >> i & 1)
        return;
    loop->operands.low[i] = loop->source[i][chunk];
    if (loop->shape >> (PAIR_SHIFT + i) & 1)
        loop->operands.high[i] = loop->source[i][CHUNKS + chunk];
}

INLINE void store_chunk(const Loop *loop, U32 *to, unsigned chunk, U32 value, bool partial)
{
    to[chunk] = partial ? blend_by_mask(loop->exec, chunk, value, to[chunk]) : value;
}

INLINE void run_chunk(Loop *loop, Compute *compute, unsigned chunk, bool partial)
{
    Operands *operands = &loop->operands;
    load_source(loop, 0, chunk);
    load_source(loop, 1, chunk);
    load_source(loop, 2, chunk);
    if (loop->shape & MASK_IN)
        operands->flag = mask_condition(loop->mask_in, chunk);
    operands->chunk = chunk;
    compute(operands);
    if (loop->shape & D)
        store_chunk(loop, loop->result, chunk, operands->result, partial);
    if (loop->shape & D << PAIR_SHIFT)
        store_chunk(loop, loop->result + CHUNKS, chunk, operands->result_high, partial);
    if (loop->shape & MASK_OUT) {
        U32 flag = loop->shape & D ? operands->flag : operands->result;
        loop->mask_out |= (uint64_t)condition_bits(flag) << chunk * CHUNK_LANES;
    }
}

INLINE Op *close_loop(const Loop *loop, Wave *wave, Op *op)
{
    if (loop->shape & MASK_OUT) {
        uint64_t invert = loop->shape & D ? 0 : -(uint64_t)op->aux;
        wave_set_pair(wave, op->sdst, (loop->mask_out ^ invert) & loop->exec);
    }
    return op_next(wave, op);
}

/* The chunks of the lower or upper 32 lanes. A wave32 has no upper ones. */
#define FOR_HALF(chunk, upper) \
    UNROLLED for (unsigned chunk = (upper)*CHUNKS / 2; chunk < ((upper) + 1) * CHUNKS / 2; chunk++)

/* Returns the sum of the results. */
INLINE F32 compute_half(Loop *loop, Compute *compute, unsigned upper, U32 *results)
{
    F32 sum = {0};
    FOR_HALF(chunk, upper) {
        load_source(loop, 0, chunk);
        load_source(loop, 1, chunk);
        load_source(loop, 2, chunk);
        compute(&loop->operands);
        results[chunk] = loop->operands.result;
        sum = chunk % (CHUNKS / 2) ? sum + (F32)results[chunk] : (F32)results[chunk];
    }
    return sum;
}

/* Writes nothing, and returns false, if some lane's result may be a NaN. */
INLINE bool try_without_nans(Loop loop, Compute *compute)
{
    U32 results[CHUNKS];
    loop.operands.ignores_nans = true;
    F32 sum = compute_half(&loop, compute, 0, results);
    if (loop.exec <= UINT32_MAX) {
        if (ANY(sum != sum)) // NOLINT(misc-redundant-expression)
            return false;
        FOR_HALF(chunk, 0)
            store_chunk(&loop, loop.result, chunk, results[chunk], true);
        return true;
    }
    sum += compute_half(&loop, compute, 1, results);
    if (ANY(sum != sum)) // NOLINT(misc-redundant-expression)
        return false;
    if (loop.exec == UINT64_MAX) {
        FOR_CHUNKS(chunk)
            store_chunk(&loop, loop.result, chunk, results[chunk], false);
    } else {
        FOR_CHUNKS(chunk)
            store_chunk(&loop, loop.result, chunk, results[chunk], true);
    }
    return true;
}

/* One small loop, which skips the chunks that have no active lane. */
INLINE void run_active_chunks(Loop *loop, Compute *compute)
{
    _Pragma("GCC unroll 1") for (unsigned chunk = 0; chunk < CHUNKS; chunk++)
    {
        if (loop->exec >> chunk * CHUNK_LANES & low_bits(CHUNK_LANES))
            run_chunk(loop, compute, chunk, true);
    }
}

INLINE void run_halves(Loop *loop, Compute *compute, bool partial)
{
    FOR_HALF(chunk, 0)
        run_chunk(loop, compute, chunk, partial);
    if (loop->exec > UINT32_MAX)
        FOR_HALF(chunk, 1)
            run_chunk(loop, compute, chunk, partial);
}

/* For cheap, common operations: straight-line code, with no blending when all lanes are active. */
INLINE Op *run_hot(Wave *wave, Op *op, Compute *compute, unsigned shape, unsigned scalars)
{
    Loop loop = {.shape = shape, .scalars = scalars};
    open_loop(&loop, wave, op);
    if (shape & F32_RESULT) {
        if (!try_without_nans(loop, compute))
            run_active_chunks(&loop, compute);
    } else if (!(shape & D) || has_whole_halves(loop.exec)) {
        run_halves(&loop, compute, false);
    } else {
        run_halves(&loop, compute, true);
    }
    return close_loop(&loop, wave, op);
}

INLINE void run_chunk_of_pair(Loop loops[2], Compute *first, Compute *second, unsigned chunk,
                              bool partial)
{
    run_chunk(&loops[0], first, chunk, partial);
    loops[1].operands.flag = loops[0].operands.flag;
    run_chunk(&loops[1], second, chunk, partial);
}

INLINE void run_halves_of_pair(Loop loops[2], Compute *first, Compute *second, bool partial)
{
    FOR_HALF(chunk, 0)
        run_chunk_of_pair(loops, first, second, chunk, partial);
    if (loops[0].exec > UINT32_MAX)
        FOR_HALF(chunk, 1)
            run_chunk_of_pair(loops, first, second, chunk, partial);
}

/* Two operations of two sources, whose masks are dead but for the carry from one to the other. */
INLINE Op *run_pair(Wave *wave, Op *op, Compute *first, Compute *second, unsigned scalars)
{
    Loop loops[2] = {{.shape = D | A | B, .scalars = scalars & 1},
                     {.shape = D | A | B, .scalars = scalars >> 1}};
    open_loop(&loops[0], wave, op);
    open_loop(&loops[1], wave, op + 1);
    if (has_whole_halves(loops[0].exec))
        run_halves_of_pair(loops, first, second, false);
    else
        run_halves_of_pair(loops, first, second, true);
    return op_next(wave, op + 1);
}

/* For the rest. */
INLINE Op *run_cold(Wave *wave, Op *op, Compute *compute, unsigned shape)
{
    Loop loop = {.shape = shape};
    open_loop(&loop, wave, op);
    run_active_chunks(&loop, compute);
    return close_loop(&loop, wave, op);
}

/* The names that an expression may use. */
#define NAME_OPERANDS(Unsigned, Signed, Real)                     \
    UNUSED Signed sa = (Signed)a, sb = (Signed)b, sc = (Signed)c; \
    UNUSED Real x = (Real)a, y = (Real)b, z = (Real)c;            \
    UNUSED Parameters param = operands->param;                    \
    UNUSED unsigned chunk = operands->chunk

#define DEFINE_COMPUTE_32(name, ...)                                          \
    INLINE void compute_##name(Operands *operands)                            \
    {                                                                         \
        U32 a = operands->low[0], b = operands->low[1], c = operands->low[2]; \
        UNUSED U32 *flag = &operands->flag;                                   \
        NAME_OPERANDS(U32, I32, F32);                                         \
        operands->result = (U32)(__VA_ARGS__);                                \
    }

#define DEFINE_COMPUTE_64(name, ...)                                                  \
    INLINE U64 half_##name(const Operands *operands, unsigned half, UNUSED U64 *flag) \
    {                                                                                 \
        U64 a = join_dwords(operands->low[0], operands->high[0], half);               \
        U64 b = join_dwords(operands->low[1], operands->high[1], half);               \
        U64 c = join_dwords(operands->low[2], operands->high[2], half);               \
        NAME_OPERANDS(U64, I64, F64);                                                 \
        return (U64)(__VA_ARGS__);                                                    \
    }                                                                                 \
    INLINE void compute_##name(Operands *operands)                                    \
    {                                                                                 \
        U64 first_flag = join_dwords(operands->flag, operands->flag, 0);              \
        U64 second_flag = join_dwords(operands->flag, operands->flag, 1);             \
        U64 first = half_##name(operands, 0, &first_flag);                            \
        U64 second = half_##name(operands, 1, &second_flag);                          \
        operands->result = low_dwords(first, second);                                 \
        operands->result_high = high_dwords(first, second);                           \
        operands->flag = high_dwords(first_flag, second_flag);                        \
    }

/*
 * A row's speed says which handlers it gets, each numbered by the set of its scalar sources. COLD
 * is one small loop and WARM one unrolled; HOTn adds handlers for scalars in the first n sources.
 */
#define VARIANTS_COLD(variant, name, shape) variant##_COLD(name, shape, 0)
#if SPECIALISED
#define VARIANTS_WARM(variant, name, shape) variant(name, shape, 0)
#define VARIANTS_HOT1(variant, ...) variant(__VA_ARGS__, 0) variant(__VA_ARGS__, 1)
#define VARIANTS_HOT2(variant, ...) VARIANTS_HOT1(variant, __VA_ARGS__) variant(__VA_ARGS__, 2)
#define VARIANTS_HOT3(variant, ...) \
    VARIANTS_HOT2(variant, __VA_ARGS__) variant(__VA_ARGS__, 4) variant(__VA_ARGS__, 6)
#define VARIANTS_PAIR(variant, ...) VARIANTS_HOT2(variant, __VA_ARGS__) variant(__VA_ARGS__, 3)
#else
#define VARIANTS_PAIR(variant, ...) variant(__VA_ARGS__, 0)
#define VARIANTS_WARM VARIANTS_COLD
#define VARIANTS_HOT1 VARIANTS_COLD
#define VARIANTS_HOT2 VARIANTS_COLD
#define VARIANTS_HOT3 VARIANTS_COLD
#endif
/* The move that spreads a scalar over the lanes for all other handlers. */
#define VARIANTS_MOVE(variant, ...) variant(__VA_ARGS__, 0) variant(__VA_ARGS__, 1)

#define DEFINE_HANDLER(name, shape, scalars)                      \
    static Op *run_##name##_##scalars(Wave *wave, Op *op)         \
    {                                                             \
        return run_hot(wave, op, compute_##name, shape, scalars); \
    }
#define DEFINE_HANDLER_COLD(name, shape, scalars)         \
    static Op *run_##name##_##scalars(Wave *wave, Op *op) \
    {                                                     \
        return run_cold(wave, op, compute_##name, shape); \
    }
#define DEFINE_PAIR_HANDLER(name, first, second, scalars)                      \
    static Op *run_##name##_##scalars(Wave *wave, Op *op)                      \
    {                                                                          \
        return run_pair(wave, op, compute_##first, compute_##second, scalars); \
    }
#define LIST_PAIR_HANDLER(name, first, second, scalars) [scalars] = run_##name##_##scalars,
#define LIST_HANDLER(name, shape, scalars) [scalars] = run_##name##_##scalars,
#define LIST_HANDLER_COLD LIST_HANDLER

#endif
