/*
 * Which waves are linked by a flag or an atomic, directly or by way of others. Only
 * those can be ordered by a release and an acquire. Waves are numbered as in a Record.
 */
#ifndef SIM_CHECK_LINKS_H
#define SIM_CHECK_LINKS_H

#include "sim/dispatch.h"

/* Disjoint sets of a launch's groups. Ready when zeroed. */
typedef VEC(uint32_t) GroupLinks;

/* For each wave of one group, a bit for each wave in its set. Ready when zeroed. */
typedef struct {
    uint32_t sets[MAX_GROUP_WAVES];
} WaveLinks;

static inline bool in_same_group(uint32_t wave, uint32_t other)
{
    return wave / MAX_GROUP_WAVES == other / MAX_GROUP_WAVES;
}

/* In both, `near` is that of the group of `wave`. */
void links_add(GroupLinks *far, WaveLinks *near, uint32_t wave, uint32_t other);
bool links_have(GroupLinks *far, const WaveLinks *near, uint32_t wave, uint32_t other);

#endif
