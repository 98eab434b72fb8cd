/* Follows the errata that are pending, along one path or across the join of many. */
#include "isa/errata_facts.h"

#include <string.h>

typedef struct RecentValu RecentValu;

enum {
    ACCESSED_LDS = 1,
    ACCESSED_VMEM = 2,
    ATOMIC_WAIT_STATES = 3,
    /* The most instructions that may lie between two, for a fault to remain */
    TRANS_USE_VALUS = 5,
    TRANS_USE_TRANSCENDENTALS = 1,
    FORWARDING_VALUS_BEFORE_USE = 4,
    FORWARDING_VALUS_BETWEEN = 2,
};
_Static_assert(FORWARDING_VALUS_BEFORE_USE + FORWARDING_VALUS_BETWEEN + 2 <= RECENT_VALUS,
               "both writes are remembered");

static Erratum of_register(ErratumKind kind, ScalarSet set, const uint32_t *tags, unsigned depctr)
{
    unsigned number = lowest_number(set);
    return (Erratum){kind, scalar_code(number), depctr, .tag = tags[number]};
}

static Erratum of_pair(const ErrataTracker *tracker, ErratumKind kind, unsigned depctr)
{
    return (Erratum){kind, NO_REGISTER, depctr, .tag = tracker->tags[kind]};
}

static void tag_registers(uint32_t *tags, ScalarSet set, uint32_t tag)
{
    for (; set; set &= set - 1)
        tags[lowest_number(set)] = tag;
}

/* gfx10.1: registers that are overwritten before they have been read */

static unsigned access_of(const ErrataFacts *facts)
{
    return facts->unit == UNIT_LDS                                  ? ACCESSED_LDS
           : facts->unit == UNIT_VMEM && !(facts->traits & IS_FLAT) ? ACCESSED_VMEM
                                                                    : 0;
}

static Erratum check_overwrites(const ErrataTracker *tracker, const ErrataFacts *next)
{
    if (next->unit == UNIT_VALU && next->writes & tracker->smem_reads)
        return of_register(ERRATUM_SMEM_TO_VECTOR_WRITE, next->writes & tracker->smem_reads,
                           tracker->smem_tags, 0);
    if (next->unit == UNIT_VALU && next->writes & EXEC_SET && tracker->exec_is_read)
        return of_pair(tracker, ERRATUM_VCMPX_EXEC_WAR, DEPCTR_SA_SDST);
    if (next->unit != UNIT_VALU && next->named_writes & tracker->vmem_reads) {
        Erratum erratum =
            of_register(ERRATUM_VMEM_TO_SCALAR_WRITE, next->named_writes & tracker->vmem_reads,
                        tracker->vmem_tags, DEPCTR_VM_VSRC);
        erratum.disputed = !tracker->vmem_counters;
        return erratum;
    }
    if (access_of(next) && tracker->branched_access & ~access_of(next))
        return of_pair(tracker, ERRATUM_LDS_BRANCH_VMEM, 0);
    return (Erratum){0};
}

static void follow_memory_reads(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    tracker->vmem_counters &= (uint8_t)~facts->emptied;
    if (facts->unit == UNIT_VALU || facts->drains & DEPCTR_VM_VSRC) {
        tracker->vmem_reads = tracker->vmem_counters = 0;
    } else if ((facts->unit == UNIT_VMEM || facts->unit == UNIT_LDS) &&
               has_erratum(facts, ERRATUM_VMEM_TO_SCALAR_WRITE)) {
        tracker->vmem_reads |= facts->reads;
        tracker->vmem_counters |= facts->counters;
        tag_registers(tracker->vmem_tags, facts->reads, tag);
    }
    if (facts->traits & COMPUTES || facts->emptied & 1u << COUNTER_LGKM) {
        tracker->smem_reads = 0;
    } else if (facts->unit == UNIT_SMEM && has_erratum(facts, ERRATUM_SMEM_TO_VECTOR_WRITE)) {
        tracker->smem_reads |= facts->reads;
        tag_registers(tracker->smem_tags, facts->reads, tag);
    }
    if ((facts->unit == UNIT_VALU && facts->writes) || facts->traits & WRITES_NULL ||
        facts->drains & DEPCTR_SA_SDST) {
        tracker->exec_is_read = false;
    } else if (facts->unit != UNIT_VALU && facts->reads & EXEC_SET &&
               has_erratum(facts, ERRATUM_VCMPX_EXEC_WAR)) {
        tracker->exec_is_read = true;
        tracker->tags[ERRATUM_VCMPX_EXEC_WAR] = tag;
    }
}

static void follow_accesses(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    if (facts->traits & IS_BRANCH) {
        tracker->branched_access |= tracker->last_access;
    } else if (access_of(facts) || facts->traits & IS_FLAT ||
               facts->emptied & 1u << COUNTER_STORE) {
        tracker->last_access = (uint8_t)access_of(facts);
        tracker->branched_access = 0;
        tracker->tags[ERRATUM_LDS_BRANCH_VMEM] = tag;
    }
}

/* gfx11 and gfx12: SGPRs that the VALU has read, and that are then written and read again */

static unsigned valu_write_fields(ScalarSet writes)
{
    return (writes & VCC_SET ? DEPCTR_VA_VCC : 0) | (writes & ~VCC_SET ? DEPCTR_VA_SDST : 0);
}

static Erratum check_fresh_sgprs(const ErrataTracker *tracker, const ErrataFacts *next)
{
    ScalarSet by_salu = next->reads & tracker->salu_writes;
    ScalarSet by_valu = next->unit == UNIT_VALU ? next->reads & tracker->valu_writes : 0;
    ScalarSet all = by_salu | by_valu, certain = all & ~tracker->disputed_writes;
    if (!all || (next->unit != UNIT_VALU && !(next->traits & IS_SALU)))
        return (Erratum){0};
    Erratum erratum = of_register(has_erratum(next, ERRATUM_MASK_WRITE) ? ERRATUM_MASK_WRITE
                                                                        : ERRATUM_VALU_READ_SGPR,
                                  certain ? certain : all, tracker->write_tags,
                                  (by_salu ? DEPCTR_SA_SDST : 0) | valu_write_fields(by_valu));
    erratum.disputed = !certain;
    return erratum;
}

static void finish_writes(ErrataTracker *tracker, const ErrataFacts *facts)
{
    /* The scalar unit waits for the VALU of its own accord. */
    unsigned drains = facts->drains |
                      (facts->traits & IS_SALU ? valu_write_fields(facts->reads & GENERAL_SET) : 0);
    if (facts->traits & DRAINS_WRITES && has_erratum(facts, ERRATUM_VALU_READ_SGPR))
        drains = UINT16_MAX;
    if (drains & DEPCTR_SA_SDST)
        tracker->salu_writes = tracker->freshly_exposed = 0;
    if (drains & DEPCTR_VA_VCC)
        tracker->valu_writes &= ~VCC_SET;
    if (drains & DEPCTR_VA_SDST)
        tracker->valu_writes &= VCC_SET;
}

/* Returns the registers whose writes must be waited for. */
static ScalarSet note_writes(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    ScalarSet writes = facts->writes & tracker->exposed;
    if (!writes || facts->traits & LEAVES_FUNCTION || facts->unit == UNIT_SMEM)
        return 0;
    /* Of VCC, only the last write counts. */
    ScalarSet kept =
        writes & VCC_SET && has_erratum(facts, ERRATUM_VALU_READ_SGPR) ? ~VCC_SET : ~(ScalarSet)0;
    tracker->salu_writes &= kept;
    tracker->valu_writes &= kept;
    *(facts->unit == UNIT_VALU ? &tracker->valu_writes : &tracker->salu_writes) |= writes;
    tag_registers(tracker->write_tags, writes, tag);
    return writes;
}

static void follow_sgpr_reads(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    const ScalarSet even = ~(ScalarSet)0 / 3;
    finish_writes(tracker, facts);
    tracker->ds_nops = facts->op == OP_ds_nop ? tracker->ds_nops + 1 : 0;
    if (tracker->ds_nops == facts->clearing_nops)
        tracker->exposed = 0;
    if (facts->unit == UNIT_VALU)
        tracker->exposed |= ((facts->reads | facts->reads >> 1) & even & GENERAL_SET) * 3;
    note_writes(tracker, facts, tag);
}

/*
 * LLVM 19 waits only for a scalar write, and only if the VALU has read no other scalar value since
 * the mask. LLVM 22 always does.
 */
static void follow_masks(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    finish_writes(tracker, facts);
    ScalarSet certain = tracker->salu_writes & ~tracker->disputed_writes;
    ScalarSet writes = note_writes(tracker, facts, tag);
    certain |= facts->unit == UNIT_VALU ? 0 : writes & tracker->freshly_exposed;
    tracker->disputed_writes = ~certain;
    tracker->exposed &= ~facts->writes;
    if (facts->traits & USES_CONSTANT_BUS) {
        tracker->exposed |= facts->masks_read;
        tracker->freshly_exposed = facts->masks_read;
    }
}

/* gfx11: VGPRs that are forwarded wrongly */

static Erratum of_vgpr(ErratumKind kind, Halves source, const RecentValu *writer)
{
    return (Erratum){kind, REG_VGPR + source.first / 2u, DEPCTR_VA_VDST, .tag = writer->tag};
}

static Erratum check_trans_use(const ErrataTracker *tracker, const ErrataFacts *next)
{
    for (const RecentValu *valu = tracker->recent; valu <= tracker->recent + TRANS_USE_VALUS;
         valu++) {
        if (!valu->transcendental.end || valu->later_transcendentals > TRANS_USE_TRANSCENDENTALS)
            continue;
        for (const Halves *source = next->sources; source < next->sources + MAX_SRCS; source++)
            if (halves_overlap(*source, valu->transcendental))
                return of_vgpr(ERRATUM_TRANS_USE, valu->transcendental, valu);
    }
    return (Erratum){0};
}

/* A bit for each source. */
static unsigned sources_written(const RecentValu *valu, const ErrataFacts *next)
{
    unsigned written = 0;
    for (unsigned i = 0; i < MAX_SRCS; i++)
        for (unsigned k = 0; k < MAX_DSTS; k++)
            written |= (unsigned)halves_overlap(next->sources[i], valu->results[k]) << i;
    return written;
}

/* One source is written before a change of EXEC, and another after it. */
static Erratum check_forwarding(const ErrataTracker *tracker, const ErrataFacts *next)
{
    for (unsigned last = 0; last <= FORWARDING_VALUS_BEFORE_USE; last++) {
        const RecentValu *valu = &tracker->recent[last];
        unsigned later = sources_written(valu, next);
        if (!later)
            continue;
        bool exec_changes = false;
        for (const RecentValu *older = valu + 1; older <= valu + 1 + FORWARDING_VALUS_BETWEEN;
             older++) {
            unsigned written = sources_written(older, next) & (valu->inexact ? ~0u : ~later);
            exec_changes |= older->exec_changes;
            if (exec_changes && written)
                return of_vgpr(ERRATUM_PARTIAL_FORWARDING, next->sources[__builtin_ctz(written)],
                               older);
            later |= older->inexact ? 0 : written;
        }
        if (!valu->inexact)
            break;
    }
    return (Erratum){0};
}

static void follow_vgpr_writes(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    RecentValu *recent = tracker->recent;
    if (facts->unit == UNIT_VMEM || facts->unit == UNIT_LDS || facts->drains & DEPCTR_VA_VDST) {
        memset(recent, 0, sizeof tracker->recent);
    } else if (facts->unit == UNIT_VALU) {
        memmove(recent + 1, recent, sizeof tracker->recent - sizeof *recent);
        *recent = (RecentValu){.results = {facts->results[0], facts->results[1]}, .tag = tag};
        if (!(facts->traits & IS_TRANSCENDENTAL) || !has_erratum(facts, ERRATUM_TRANS_USE))
            return;
        recent->transcendental = facts->results[0];
        for (unsigned age = 1; age < RECENT_VALUS; age++)
            recent[age].later_transcendentals++;
    } else if (facts->writes & EXEC_SET) {
        recent->exec_changes = true;
    }
}

/* Pairs of instructions that need only something between them */

static Erratum check_neighbours(const ErrataTracker *tracker, const ErrataFacts *next)
{
    if (next->traits & IS_PERMLANE && tracker->follows_vcmpx)
        return of_pair(tracker, ERRATUM_VCMPX_PERMLANE, 0);
    for (unsigned i = 0; i < next->factors; i++)
        if (halves_overlap(next->sources[i], tracker->matrix_result))
            return of_pair(tracker, ERRATUM_WMMA, 0);
    if (next->op == OP_s_denorm_mode && tracker->atomic_wait_states)
        return (Erratum){ERRATUM_ATOMIC_DENORM_MODE, NO_REGISTER,
                         .wait_states = tracker->atomic_wait_states,
                         .tag = tracker->tags[ERRATUM_ATOMIC_DENORM_MODE]};
    if (next->traits & DEALLOCATES && !tracker->follows_nop)
        return (Erratum){ERRATUM_DEALLOCATION, NO_REGISTER, .wait_states = 1, .disputed = true};
    return (Erratum){0};
}

static void follow_neighbours(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    bool is_valu = facts->unit == UNIT_VALU;
    tracker->follows_nop = facts->op == OP_s_nop;
    if (is_valu && facts->op != OP_v_nop) {
        tracker->follows_vcmpx =
            facts->traits & IS_VCMPX && has_erratum(facts, ERRATUM_VCMPX_PERMLANE);
        tracker->tags[ERRATUM_VCMPX_PERMLANE] = tag;
    }
    if (is_valu) {
        tracker->matrix_result = facts->traits & IS_MATRIX ? facts->results[0] : (Halves){0};
        tracker->tags[ERRATUM_WMMA] = tag;
    }
    if (facts->traits & IS_FLOAT_ATOMIC && has_erratum(facts, ERRATUM_ATOMIC_DENORM_MODE)) {
        tracker->atomic_wait_states = ATOMIC_WAIT_STATES;
        tracker->tags[ERRATUM_ATOMIC_DENORM_MODE] = tag;
    } else if (is_valu || facts->traits & IS_WAIT) {
        tracker->atomic_wait_states = 0;
    } else {
        tracker->atomic_wait_states -= MIN_OF(tracker->atomic_wait_states, facts->wait_states);
    }
}

/* All of them */

enum {
    OVERWRITES = 1 << ERRATUM_VMEM_TO_SCALAR_WRITE | 1 << ERRATUM_SMEM_TO_VECTOR_WRITE |
                 1 << ERRATUM_VCMPX_EXEC_WAR | 1 << ERRATUM_LDS_BRANCH_VMEM,
    FRESH_SGPRS = 1 << ERRATUM_MASK_WRITE | 1 << ERRATUM_VALU_READ_SGPR,
    FORWARDING = 1 << ERRATUM_TRANS_USE | 1 << ERRATUM_PARTIAL_FORWARDING,
};

Erratum errata_check(const ErrataTracker *tracker, const ErrataFacts *next)
{
    Erratum erratum = check_neighbours(tracker, next);
    if (!erratum.kind && next->errata & OVERWRITES)
        erratum = check_overwrites(tracker, next);
    if (!erratum.kind && next->errata & FRESH_SGPRS)
        erratum = check_fresh_sgprs(tracker, next);
    if (!erratum.kind && next->unit == UNIT_VALU && has_erratum(next, ERRATUM_TRANS_USE))
        erratum = check_trans_use(tracker, next);
    if (!erratum.kind && next->unit == UNIT_VALU && has_erratum(next, ERRATUM_PARTIAL_FORWARDING))
        erratum = check_forwarding(tracker, next);
    return erratum;
}

/* LLVM looks across no call or return, but it does wait for writes of SGPRs before one. */
static void leave_function(ErrataTracker *tracker, const ErrataFacts *facts)
{
    tracker->vmem_reads = tracker->smem_reads = 0;
    tracker->exec_is_read = tracker->follows_vcmpx = false;
    tracker->last_access = tracker->branched_access = tracker->atomic_wait_states = 0;
    tracker->matrix_result = (Halves){0};
    memset(tracker->recent, 0, sizeof tracker->recent);
    if (has_erratum(facts, ERRATUM_MASK_WRITE))
        tracker->exposed = 0;
}

void errata_issue(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag)
{
    follow_neighbours(tracker, facts, tag);
    if (facts->errata & OVERWRITES)
        follow_memory_reads(tracker, facts, tag);
    if (has_erratum(facts, ERRATUM_LDS_BRANCH_VMEM))
        follow_accesses(tracker, facts, tag);
    if (has_erratum(facts, ERRATUM_VALU_READ_SGPR))
        follow_sgpr_reads(tracker, facts, tag);
    if (has_erratum(facts, ERRATUM_MASK_WRITE))
        follow_masks(tracker, facts, tag);
    if (facts->errata & FORWARDING)
        follow_vgpr_writes(tracker, facts, tag);
    if (facts->traits & LEAVES_FUNCTION)
        leave_function(tracker, facts);
}

void errata_follow_unknown_code(ErrataTracker *tracker, const Target *target)
{
    if (target_has(target, FEATURE_VALU_READ_SGPR_HAZARD))
        tracker->exposed = GENERAL_SET;
}

unsigned errata_pending_fields(const ErrataTracker *tracker)
{
    unsigned fields =
        (tracker->salu_writes ? DEPCTR_SA_SDST : 0) | valu_write_fields(tracker->valu_writes);
    for (unsigned age = 0; age <= TRANS_USE_VALUS; age++)
        fields |= tracker->recent[age].transcendental.end ? DEPCTR_VA_VDST : 0;
    return fields;
}
