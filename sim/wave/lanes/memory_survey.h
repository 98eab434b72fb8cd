/* Tests the addresses of a whole wave, and finds their Shape. */
#ifndef SIM_WAVE_LANES_MEMORY_SURVEY_H
#define SIM_WAVE_LANES_MEMORY_SURVEY_H

#include "sim/wave/lanes/memory.h"

/* What each active lane's address must satisfy. */
typedef struct {
    const Vreg *low, *high; /* `high` may be NULL */
    uint32_t first, span;   /* `low` lies from `first` to `first` + `span`, which does not wrap */
    uint32_t wanted_high;
    uint32_t misalignment; /* the bits of `low` that must be clear */
    uint32_t bytes;        /* of one lane's access */
} Survey;

/* Admits the offsets up to `most` that give at most `room` when added to `zero`. False if none. */
INLINE bool survey_bound(Survey *survey, uint64_t zero, uint64_t room, uint32_t most)
{
    uint64_t first = zero > room ? -zero : 0, last = MIN_OF(room - zero, most);
    survey->first = (uint32_t)first;
    survey->span = (uint32_t)(last - first);
    return first <= last;
}

INLINE U32 foreign_bits(Survey survey, unsigned chunk)
{
    return survey.high ? ((const U32 *)survey.high)[chunk] ^ survey.wanted_high : splat(0);
}

/* With `stride`, also demands that the lanes of each chunk are that far apart. */
INLINE bool all_inside(Survey survey, uint64_t exec, const uint32_t *stride)
{
    U32 furthest = {0}, wrong = {0};
    FOR_CHUNKS_OF(chunk, lanes_in_use(exec)) {
        U32 low = ((const U32 *)survey.low)[chunk];
        furthest = max_u32(furthest, only_active(exec, chunk, low - survey.first));
        wrong |=
            only_active(exec, chunk, foreign_bits(survey, chunk) | (low & survey.misalignment));
        if (stride)
            wrong |= (low - lane_numbers(0) * *stride) ^ survey.low->u32[chunk * CHUNK_LANES];
    }
    return all_zero(wrong | (U32)(furthest > survey.span));
}

#if MASKED_MOVERS

INLINE Shape scattered_shape(uint64_t exec UNUSED)
{
    return SHAPE_PARTIAL;
}

INLINE Shape survey_lanes(Survey survey, uint64_t exec)
{
    return all_inside(survey, exec, NULL) ? SHAPE_PARTIAL : SHAPE_STRAY;
}

#else

/* One of the shapes of a whole wave64, for an `exec` that has_whole_halves(). */
INLINE Shape full_shape(Shape shape, uint64_t exec)
{
    return exec == UINT64_MAX ? shape : shape - SHAPE_RUNS + SHAPE_RUNS_32;
}

INLINE Shape scattered_shape(uint64_t exec)
{
    return has_whole_halves(exec) ? full_shape(SHAPE_SCATTERED, exec) : SHAPE_PARTIAL;
}

INLINE bool lane_strays(Survey survey, unsigned lane)
{
    uint32_t low = survey.low->u32[lane];
    return (low - survey.first > survey.span) | ((low & survey.misalignment) != 0) |
           (survey.high && survey.high->u32[lane] != survey.wanted_high);
}

/* Whether the active lanes have addresses `stride` apart, as if from `start` in lane 0. */
INLINE bool is_linear(Survey survey, uint64_t exec, uint32_t start, uint32_t stride)
{
    U32 wanted = start + lane_numbers(0) * stride, wrong = {0};
    FOR_CHUNKS_OF(chunk, lanes_in_use(exec)) {
        U32 differences = (((const U32 *)survey.low)[chunk] ^ wanted) | foreign_bits(survey, chunk);
        wrong |= only_active(exec, chunk, differences);
        wanted += CHUNK_LANES * stride;
    }
    return all_zero(wrong);
}

INLINE bool is_one_run(Survey survey, uint64_t exec)
{
    unsigned first = first_active(exec), last = last_active(exec);
    const uint32_t *low = survey.low->u32;
    return (uint64_t)low[last] - low[first] == (last - first) * survey.bytes &&
           !(survey.bytes & survey.misalignment) && !lane_strays(survey, first) &&
           !lane_strays(survey, last) &&
           is_linear(survey, exec, low[first] - first * survey.bytes, survey.bytes);
}

INLINE Shape survey_some(Survey survey, uint64_t exec)
{
    if (__builtin_popcountll(exec) <= FEW_LANES) {
        bool strays = false;
        FOR_EACH_BIT(lane, exec)
            strays |= lane_strays(survey, lane);
        return strays ? SHAPE_STRAY : SHAPE_PARTIAL;
    }
    if (is_one_run(survey, exec))
        return SHAPE_PARTIAL_RUN;
    return all_inside(survey, exec, NULL) ? SHAPE_PARTIAL : SHAPE_STRAY;
}

/* `exec` is a constant. */
INLINE Shape survey_all(Survey survey, uint64_t exec)
{
    if (is_one_run(survey, exec))
        return full_shape(SHAPE_RUNS, exec);
    uint32_t reach = survey.low->u32[CHUNK_LANES - 1] - survey.low->u32[0];
    uint32_t stride = reach ? survey.bytes : 0;
    if (reach == (CHUNK_LANES - 1) * stride && all_inside(survey, exec, &stride))
        return full_shape(reach ? SHAPE_RUNS : SHAPE_UNIFORM, exec);
    return all_inside(survey, exec, NULL) ? full_shape(SHAPE_SCATTERED, exec) : SHAPE_STRAY;
}

/* Some lane must be active. */
INLINE Shape survey_lanes(Survey survey, uint64_t exec)
{
    if (exec == UINT64_MAX)
        return survey_all(survey, UINT64_MAX);
    return exec == UINT32_MAX ? survey_all(survey, UINT32_MAX) : survey_some(survey, exec);
}

#endif
#endif
