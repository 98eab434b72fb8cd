/*
 * Registers used before their loads are certain to have returned. Each operation takes a number in
 * a queue whose members finish in order, so a wait for N proves all but the last N of a queue done.
 */
#include "core/limits.h"
#include "sim/check/checker.h"
#include "sim/memory/transfer.h"

#include <inttypes.h>

typedef enum {
    WAIT_VMEM,
    WAIT_LDS,
    WAIT_GDS,
    WAIT_SMEM,
    WAIT_FLAT_LDS,   /* the lanes of a flat instruction that reach the LDS */
    WAIT_STORE_DATA, /* gfx6 reads a store's data late */
    WAIT_GDS_DATA,
    WAIT_QUEUE_COUNT,
    NO_WAIT_QUEUE = WAIT_QUEUE_COUNT,
} WaitQueue;

static const struct {
    Counter counter;
    bool ordered; /* else only a wait for 0 proves anything */
} wait_queues[WAIT_QUEUE_COUNT] = {
    [WAIT_VMEM] = {COUNTER_VM, true},        [WAIT_LDS] = {COUNTER_LGKM, true},
    [WAIT_GDS] = {COUNTER_LGKM, true},       [WAIT_SMEM] = {COUNTER_LGKM, false},
    [WAIT_FLAT_LDS] = {COUNTER_LGKM, false}, [WAIT_STORE_DATA] = {COUNTER_EXP, true},
    [WAIT_GDS_DATA] = {COUNTER_EXP, true},
};

/* An operation's hold on a register. */
typedef struct {
    uint64_t number, lanes, address;
    WaitQueue queue;
    /* A hold on data also ends when the operation itself is done. */
    WaitQueue whole_queue;
    uint64_t whole_number;
} Hold;

/* A piece of a store to the LDS, in case its bytes are used while it is unfinished. */
typedef struct {
    uint64_t number, lanes, address;
    WaitQueue queue; /* WAIT_VMEM for a load that goes straight to the LDS */
    unsigned bytes;
    AccessKind kind;
    uint32_t addr[WAVE_LANES];
} LdsStore;

enum { RECENT_STORES = 32, LDS_DWORDS = LIMIT_LDS_BYTES / 4 };

typedef struct {
    uint64_t issued[WAIT_QUEUE_COUNT], done[WAIT_QUEUE_COUNT];
    uint8_t held[REG_CODE_COUNT]; /* a bit for each Counter whose Hold may still apply */
    Hold holds[REG_CODE_COUNT][COUNTER_COUNT];
    uint64_t lds_lanes; /* of the flat instruction at hand */
    LdsStore stores[RECENT_STORES];
    unsigned next_store;
    uint64_t last_lds_load; /* the number of the last store in WAIT_VMEM */
} WaveWaits;

/* The LDS stores that were unfinished at the last barrier. */
typedef struct {
    size_t extent; /* of the dwords that are marked */
    struct LateStore {
        uint32_t store, barrier; /* program_pc of each */
        uint8_t wave;            /* plus 1 */
        uint8_t bytes;           /* of the dword, a bit for each */
        uint8_t counter;
        bool is_atomic;
    } dwords[LDS_DWORDS];
} GroupWaits;

static bool is_pending(const WaveWaits *waits, const Hold *hold)
{
    return hold->number > waits->done[hold->queue] &&
           hold->whole_number > waits->done[hold->whole_queue];
}

static void apply_wait(WaveWaits *waits, Counter counter, unsigned count)
{
    for (WaitQueue queue = 0; queue < WAIT_QUEUE_COUNT; queue++)
        if (wait_queues[queue].counter == counter && (wait_queues[queue].ordered || !count) &&
            waits->issued[queue] - waits->done[queue] > count)
            waits->done[queue] = waits->issued[queue] - count;
}

/* The wait for the lowest count serves every occurrence. */
static bool begin_wait_report(const Watch *watch, uint64_t cause, int lane, unsigned count,
                              Report *report)
{
    *report = (Report){.kind = "waitcnt",
                       .address = watch->step->address,
                       .cause = cause,
                       .demand = UINT32_MAX - count,
                       .lane = lane};
    return report_open(watch, report);
}

/* A flat load whose lanes reach both the LDS and other memory. */
static bool waits_for_both(const WaveWaits *waits, unsigned code, const Hold *hold)
{
    const Hold *other = &waits->holds[code][COUNTER_LGKM];
    return hold->queue == WAIT_VMEM && other->address == hold->address && is_pending(waits, other);
}

static void report_hold(const Watch *watch, unsigned code, const Hold *hold, uint64_t lanes,
                        bool writes)
{
    WaveWaits *waits = watch->wave;
    Counter counter = wait_queues[hold->queue].counter;
    unsigned count = wait_queues[hold->queue].ordered
                         ? (unsigned)(waits->issued[hold->queue] - hold->number)
                         : 0;
    Report report;
    if (begin_wait_report(watch, hold->address, code_is_vgpr(code) ? first_lane(lanes) : NO_LANE,
                          count, &report)) {
        bool is_data = counter == COUNTER_EXP;
        report_register(watch, code, &report.message);
        text_printf(&report.message, " is %s before %s", writes ? "overwritten" : "read",
                    is_data ? "a store is certain to have read it"
                            : "its load is certain to have returned");
        text_add(&report.cause_message, is_data ? "the store is here" : "the load is here");
        if (waits_for_both(waits, code, hold))
            report_needs(watch, &report, "s_waitcnt vmcnt(0) lgkmcnt(0)");
        else
            report_needs(watch, &report, "s_waitcnt %s(%u)", counter_name(counter), count);
        report_finish(watch, &report);
    }
    apply_wait(waits, counter, count); /* as the fix would, so that one fault is one finding */
}

/* A load may overwrite what an earlier one in `own_queue` has yet to write. */
static void check_range(const Watch *watch, RegRange range, uint64_t lanes, bool writes,
                        WaitQueue own_queue)
{
    WaveWaits *waits = watch->wave;
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        FOR_EACH_BIT(counter, waits->held[code]) {
            const Hold *hold = &waits->holds[code][counter];
            uint64_t shared = code_is_vgpr(code) ? hold->lanes & lanes : 1;
            if (!is_pending(waits, hold))
                waits->held[code] &= (uint8_t) ~(1u << counter);
            else if (shared && (writes || counter != COUNTER_EXP) &&
                     !(hold->queue == own_queue && wait_queues[own_queue].ordered))
                report_hold(watch, code, hold, shared, writes);
        }
    }
}

static void before(const Watch *watch)
{
    WaveWaits *waits = watch->wave;
    const Inst *inst = watch->step->inst;
    const Effects *effects = watch->effects;
    if (inst->op == OP_s_waitcnt) {
        const Target *target = checker_target(watch->checker);
        Waitcnt wait = waitcnt_unpack(target, (unsigned)inst->imm);
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            if (wait.count[counter] < counter_limit(target, counter))
                apply_wait(waits, counter, wait.count[counter]);
        return;
    }
    waits->lds_lanes = 0;
    unsigned held = waits->held[REG_EXEC] | waits->held[REG_EXEC_HI];
    for (size_t i = 0; i < FEW_REGISTERS; i++)
        held |= waits->held[watch->facts->registers[i]];
    if (!held && touches_few(watch))
        return;
    uint64_t lanes = lanes_touched(watch->step);
    for (unsigned i = 0; i < effects->read_count; i++)
        check_range(watch, effects->reads[i], lanes, false, NO_WAIT_QUEUE);
    for (unsigned i = 0; !watch->facts->is_memory && i < effects->write_count; i++)
        check_range(watch, effects->writes[i], lanes, true, NO_WAIT_QUEUE);
}

/* Issue stalls while the counter is full, which proves the oldest done. */
static Hold issue(const Watch *watch, WaitQueue queue, uint64_t lanes)
{
    WaveWaits *waits = watch->wave;
    uint64_t number = ++waits->issued[queue];
    unsigned limit = counter_limit(checker_target(watch->checker), wait_queues[queue].counter);
    if (wait_queues[queue].ordered && number - waits->done[queue] > limit)
        waits->done[queue] = number - limit;
    return (Hold){number, lanes, watch->step->address, queue, queue, number};
}

static void hold_registers(WaveWaits *waits, unsigned first, unsigned count, Hold hold)
{
    Counter counter = wait_queues[hold.queue].counter;
    for (unsigned code = first; hold.lanes && code < first + count; code++) {
        Hold *slot = &waits->holds[code][counter];
        uint64_t earlier = slot->queue == hold.queue && is_pending(waits, slot) ? slot->lanes : 0;
        *slot = hold;
        slot->lanes |= earlier;
        waits->held[code] |= (uint8_t)(1u << counter);
    }
}

static Hold issue_load(const Watch *watch, WaitQueue queue, uint64_t lanes)
{
    const Effects *effects = watch->effects;
    Hold hold = issue(watch, queue, lanes);
    for (unsigned i = 0; i < effects->write_count; i++) {
        check_range(watch, effects->writes[i], lanes, true, queue);
        hold_registers(watch->wave, effects->writes[i].first, effects->writes[i].count, hold);
    }
    return hold;
}

static void hold_data(const Watch *watch, WaitQueue queue, const Hold *whole)
{
    Hold hold = issue(watch, queue, whole->lanes);
    hold.whole_queue = whole->queue;
    hold.whole_number = whole->number;
    for (unsigned i = SRC_DATA; i <= SRC_DATA1; i++) {
        Operand data = watch->step->inst->src[i];
        if (code_is_vgpr(data.code))
            hold_registers(watch->wave, data.code, data.dwords, hold);
    }
}

static void after(const Watch *watch)
{
    const WaveWaits *waits = watch->wave;
    uint64_t exec = watch->step->exec;
    Hold hold;
    switch (watch->facts->queue) {
    case QUEUE_SMEM: issue_load(watch, WAIT_SMEM, 1); break;
    case QUEUE_LDS: issue_load(watch, WAIT_LDS, exec); break;
    case QUEUE_GDS:
        hold = issue_load(watch, WAIT_GDS, exec);
        hold_data(watch, WAIT_GDS_DATA, &hold);
        break;
    case QUEUE_VMEM:
        hold = issue_load(watch, WAIT_VMEM, exec);
        if (watch->facts->counters & 1u << COUNTER_EXP)
            hold_data(watch, WAIT_STORE_DATA, &hold);
        break;
    case QUEUE_FLAT:
        if (waits->lds_lanes)
            issue_load(watch, WAIT_FLAT_LDS, waits->lds_lanes);
        if (waits->lds_lanes != exec || !exec)
            issue_load(watch, WAIT_VMEM, exec & ~waits->lds_lanes);
        break;
    default: break;
    }
}

/* Bytes of the LDS that are used before a write to them is done */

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
    /* LLVM waits for DS instructions here, yet kernels that AMD ships do not. */
    report.severity = late.counter == COUNTER_LGKM ? FINDING_WARNING : FINDING_ERROR;
    text_printf(&report.message,
                "LDS address %" PRIu64
                " is used before wave %d's store to it is certain to be done, "
                "as s_barrier does not wait for stores",
                address, late.wave - 1);
    text_add(&report.cause_message, "the store is here");
    report_needs(watch, &at_barrier, "s_waitcnt %s(0)", counter_name(late.counter));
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
            report_needs(watch, &report, "s_waitcnt vmcnt(%u)", count);
            report_finish(watch, &report);
        }
        apply_wait(waits, COUNTER_VM, count);
    }
}

static void on_access(const Watch *watch, const Access *access)
{
    WaveWaits *waits = watch->wave;
    if (access->space != SPACE_LDS)
        return;
    waits->lds_lanes |= access->lanes | access->dropped;
    if (((const GroupWaits *)watch->group)->extent)
        check_late_stores(watch, access);
    Queue queue = watch->facts->queue;
    if (queue != QUEUE_VMEM && waits->last_lds_load > waits->done[WAIT_VMEM])
        check_lds_loads(watch, access);
    if (access->kind == ACCESS_LOAD || !access->lanes || queue == QUEUE_FLAT)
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
    FOR_EACH_BIT(lane, access->lanes)
        store->addr[lane] = (uint32_t)access->addr[lane];
}

static void mark_late_stores(GroupWaits *group, const WaveWaits *waits, const Wave *wave)
{
    for (const LdsStore *store = waits->stores; store < waits->stores + RECENT_STORES; store++) {
        if (store->number <= waits->done[store->queue])
            continue;
        struct LateStore late = {.store = (uint32_t)program_pc(store->address),
                                 .barrier = (uint32_t)program_pc(wave->pc - 4),
                                 .wave = (uint8_t)(wave->index + 1),
                                 .counter = (uint8_t)wait_queues[store->queue].counter,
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

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    const Group *group = watch->step->group;
    GroupWaits *state = watch->group;
    memset(state->dwords, 0, state->extent * sizeof state->dwords[0]);
    state->extent = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        WaveWaits *waits = waves[i];
        if (event == GROUP_BEGIN)
            memcpy(waits->done, waits->issued, sizeof waits->done);
        else if (group->waves[i].state == RUN_AT_BARRIER &&
                 (waits->done[WAIT_LDS] < waits->issued[WAIT_LDS] ||
                  waits->done[WAIT_VMEM] < waits->last_lds_load))
            mark_late_stores(state, waits, group->waves[i].wave);
    }
}

const CheckerClass waitcnt_checker = {
    .kinds = CHECK_WAITCNT,
    .group_bytes = sizeof(GroupWaits),
    .wave_bytes = sizeof(WaveWaits),
    .before = before,
    .access = on_access,
    .after = after,
    .group = on_group,
};
