/* The errata that may be pending where paths of control flow join. */
#include "isa/errata_facts.h"

static bool join_sets(ScalarSet *into, ScalarSet from)
{
    bool grows = from & ~*into;
    *into |= from;
    return grows;
}

static bool join_bits(uint8_t *into, uint8_t from)
{
    bool grows = from & ~*into;
    *into |= from;
    return grows;
}

static bool join_flags(bool *into, bool from)
{
    bool grows = from && !*into;
    *into |= from;
    return grows;
}

static bool same_halves(Halves a, Halves b)
{
    return a.first == b.first && a.end == b.end;
}

/* Widens `into` to cover both, and whatever lies between them. */
static bool join_halves(Halves *into, Halves from)
{
    Halves old = *into;
    if (from.end)
        *into = (Halves){old.end ? MIN_OF(old.first, from.first) : from.first,
                         MAX_OF(old.end, from.end)};
    return !same_halves(old, *into);
}

static bool join_valus(struct RecentValu *into, const struct RecentValu *from)
{
    bool changed = join_flags(&into->inexact, from->inexact);
    changed |= join_flags(&into->exec_changes, from->exec_changes);
    for (unsigned i = 0; i < MAX_DSTS; i++) {
        changed |= join_flags(&into->inexact, !same_halves(into->results[i], from->results[i]));
        changed |= join_halves(&into->results[i], from->results[i]);
    }
    if (from->transcendental.end &&
        (!into->transcendental.end || from->later_transcendentals < into->later_transcendentals)) {
        into->later_transcendentals = from->later_transcendentals;
        changed = true;
    }
    return join_halves(&into->transcendental, from->transcendental) || changed;
}

/* Tags, and what is disputed, are of no use to a compiler and are left alone. */
bool errata_merge(ErrataTracker *into, const ErrataTracker *from)
{
    bool changed = from->atomic_wait_states > into->atomic_wait_states;
    into->atomic_wait_states = MAX_OF(into->atomic_wait_states, from->atomic_wait_states);
    into->follows_nop = false;
    into->ds_nops = 0;
    changed |= join_sets(&into->vmem_reads, from->vmem_reads);
    changed |= join_sets(&into->smem_reads, from->smem_reads);
    changed |= join_sets(&into->exposed, from->exposed);
    changed |= join_sets(&into->salu_writes, from->salu_writes);
    changed |= join_sets(&into->valu_writes, from->valu_writes);
    changed |= join_flags(&into->exec_is_read, from->exec_is_read);
    changed |= join_flags(&into->follows_vcmpx, from->follows_vcmpx);
    changed |= join_bits(&into->last_access, from->last_access);
    changed |= join_bits(&into->branched_access, from->branched_access);
    changed |= join_halves(&into->matrix_result, from->matrix_result);
    for (unsigned age = 0; age < RECENT_VALUS; age++)
        changed |= join_valus(&into->recent[age], &from->recent[age]);
    return changed;
}
