#include "sim/check/links.h"

static uint32_t root_of(GroupLinks *far, uint32_t wave)
{
    uint32_t group = wave / MAX_GROUP_WAVES;
    while (group < far->count && far->items[group] != group) {
        far->items[group] = far->items[far->items[group]];
        group = far->items[group];
    }
    return group;
}

static void join_groups(GroupLinks *far, uint32_t wave, uint32_t other)
{
    uint32_t a = root_of(far, wave), b = root_of(far, other);
    for (uint32_t group = (uint32_t)far->count; group <= MAX_OF(a, b); group++)
        VEC_PUSH(far, group);
    far->items[MAX_OF(a, b)] = MIN_OF(a, b);
}

void links_add(GroupLinks *far, WaveLinks *near, uint32_t wave, uint32_t other)
{
    unsigned a = wave % MAX_GROUP_WAVES, b = other % MAX_GROUP_WAVES;
    uint32_t set = near->sets[a] | near->sets[b] | 1u << a | 1u << b;
    if (!in_same_group(wave, other)) {
        join_groups(far, wave, other);
        /* The other group may be passing on word from any wave of this one. */
        set = (uint32_t)low_bits(MAX_GROUP_WAVES);
    }
    if (set != near->sets[a]) {
        FOR_EACH_BIT(member, set)
            near->sets[member] = set;
    }
}

bool links_have(GroupLinks *far, const WaveLinks *near, uint32_t wave, uint32_t other)
{
    if (in_same_group(wave, other))
        return near->sets[wave % MAX_GROUP_WAVES] >> other % MAX_GROUP_WAVES & 1;
    return root_of(far, wave) == root_of(far, other);
}
