/* Bytes of the LDS that are used before a write to them is done. */
#include "sim/check/waitcnt.h"
#include "sim/memory/transfer.h"

#include <inttypes.h>

/* The bytes from `address` to `end` that lie in the first one's dword, a bit for each. */
static uint8_t bytes_in_dword(uint64_t address, uint64_t end)
{
    return (uint8_t)(low_bits((unsigned)(end - address)) << address % 4 & 0xf);
}

static void report_late_store(const Watch *watch, struct LateStore late, uint64_t address, int lane)
{
    uint64_t base = dispatch_program(watch->step->group->dispatch)->base;
    Report report, at_barrier = {.address = base + late.barrier};
    if (!report_begin(watch, "waitcnt", base + late.store, lane, &report))
        return;
    /* LLVM waits for DS instructions here, yet kernels that AMD ships for GCN do not. */
    bool on_two_units = watched_kernel(watch)->descriptor.wgp_mode && !watch->source;
    report.severity =
        late.counter == COUNTER_LGKM && !on_two_units ? FINDING_WARNING : FINDING_ERROR;
    text_printf(&report.message,
                "LDS address %" PRIu64
                " is used before wave %d's store to it is certain to be done, "
                "as %s does not wait for stores",
                address, late.wave - 1, barrier_name(watch));
    text_add(&report.cause_message, "the store is here");
    report_needs_wait(watch, &at_barrier, wait_for(late.counter, 0));
    report.fix = at_barrier.fix;
    report_finish(watch, &report);
}

static void check_late_stores(const Watch *watch, const Access *access)
{
    const GroupWaits *group = watch->group;
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t end = access->addr[lane] + access->bytes;
        for (uint64_t at = access->addr[lane]; at < end; at = at / 4 * 4 + 4) {
            struct LateStore late = group->dwords[at / 4];
            if (late.bytes & bytes_in_dword(at, end) && late.wave != watch->step->wave_index + 1 &&
                !(late.is_atomic && access->kind == ACCESS_ATOMIC)) {
                report_late_store(watch, late, at, (int)lane);
                return;
            }
        }
    }
}

/* The lanes of `access` that reach what a load to the LDS writes, whose lanes are evenly spaced. */
static uint64_t lanes_reaching(const Access *access, const LdsStore *load)
{
    int first = first_lane(load->lanes);
    unsigned stride = natural_alignment(load->bytes);
    uint64_t lanes = 0, base = (uint64_t)load->addr[first] / 4 * 4 - stride * (unsigned)first;
    FOR_EACH_BIT(lane, access->lanes) {
        for (uint64_t at = access->addr[lane]; at < access->addr[lane] + access->bytes;
             at = at / 4 * 4 + 4) {
            uint64_t loader = (at - base) / stride;
            if (loader < WAVE_LANES && load->lanes >> loader & 1 &&
                (at - base) % stride < load->bytes)
                lanes |= UINT64_C(1) << lane;
        }
    }
    return lanes;
}

static void check_lds_loads(const Watch *watch, const Access *access)
{
    WaveWaits *waits = watch->wave;
    for (unsigned age = 1; age <= RECENT_STORES; age++) {
        const LdsStore *load = &waits->stores[(waits->next_store - age) % RECENT_STORES];
        if (load->queue != WAIT_VMEM || load->number <= waits->done[WAIT_VMEM])
            continue;
        int lane = first_lane(lanes_reaching(access, load));
        if (lane == NO_LANE)
            continue;
        unsigned count = (unsigned)(waits->issued[WAIT_VMEM] - load->number);
        Report report;
        if (begin_wait_report(watch, load->address, lane, count, &report)) {
            text_printf(&report.message,
                        "LDS address %" PRIu64
                        " is used before its load is certain to have returned",
                        access->addr[lane]);
            text_add(&report.cause_message, "the load is here");
            report_needs_wait(watch, &report, wait_for(COUNTER_VM, count));
            report_finish(watch, &report);
        }
        apply_wait(waits, COUNTER_VM, count);
    }
}

void follow_lds_access(const Watch *watch, const Access *access)
{
    WaveWaits *waits = watch->wave;
    waits->lds_lanes |= access->lanes | access->dropped;
    if (((const GroupWaits *)watch->group)->extent)
        check_late_stores(watch, access);
    Queue queue = watch->facts->queue;
    if (queue != QUEUE_VMEM && waits->last_lds_load > waits->done[WAIT_VMEM])
        check_lds_loads(watch, access);
    if (access->kind == ACCESS_LOAD || !access->lanes ||
        (queue == QUEUE_FLAT && !target_has(watch->facts->target, FEATURE_FLAT_COUNTS_IN_ORDER)))
        return;
    LdsStore *store = &waits->stores[waits->next_store++ % RECENT_STORES];
    store->queue = queue == QUEUE_VMEM ? WAIT_VMEM : WAIT_LDS;
    store->number = waits->issued[store->queue] + 1;
    if (store->queue == WAIT_VMEM)
        waits->last_lds_load = store->number;
    store->lanes = access->lanes;
    store->address = watch->step->address;
    store->bytes = access->bytes;
    store->kind = access->kind;
    copy_lds_addresses(store->addr, access);
}

static void mark_late_stores(GroupWaits *group, const WaveWaits *waits, const Wave *wave)
{
    const Progress *then = &waits->at_barrier;
    for (const LdsStore *store = waits->stores; store < waits->stores + RECENT_STORES; store++) {
        if (store->number <= then->done[store->queue] || store->number > then->issued[store->queue])
            continue;
        struct LateStore late = {.store = (uint32_t)program_pc(store->address),
                                 .barrier = (uint32_t)program_pc(waits->barrier_address),
                                 .wave = (uint8_t)(wave->index + 1),
                                 .counter = waits->counters[store->queue],
                                 .is_atomic = store->kind == ACCESS_ATOMIC};
        FOR_EACH_BIT(lane, store->lanes) {
            uint64_t end = store->addr[lane] + store->bytes;
            for (uint64_t at = store->addr[lane]; at < end; at = at / 4 * 4 + 4) {
                struct LateStore *marked = &group->dwords[at / 4];
                late.bytes =
                    bytes_in_dword(at, end) | (marked->wave == late.wave ? marked->bytes : 0);
                *marked = late;
                group->extent = MAX_OF(group->extent, at / 4 + 1);
            }
        }
    }
}

void follow_lds_barrier(const Watch *watch, void *const *waves)
{
    const Group *group = watch->step->group;
    GroupWaits *state = watch->group;
    memset(state->dwords, 0, state->extent * sizeof state->dwords[0]);
    state->extent = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        WaveWaits *waits = waves[i];
        const Progress *then = &waits->at_barrier;
        if (waits->barrier_address && (then->done[WAIT_LDS] < then->issued[WAIT_LDS] ||
                                       then->done[WAIT_VMEM] < waits->last_lds_load))
            mark_late_stores(state, waits, group->waves[i].wave);
        waits->barrier_address = 0;
    }
}
