/*
 * Registers used before their loads are certain to have returned. Each operation takes a number in
 * a queue whose members finish in order, so a wait for N proves all but the last N of a queue done.
 */
#include "sim/check/waitcnt.h"

static const struct {
    Counter counter;
    bool ordered; /* else only a wait for 0 proves anything */
} wait_queues[WAIT_QUEUE_COUNT] = {
    [WAIT_VMEM] = {COUNTER_VM, true},        [WAIT_LDS] = {COUNTER_LGKM, true},
    [WAIT_GDS] = {COUNTER_LGKM, true},       [WAIT_SMEM] = {COUNTER_KM, false},
    [WAIT_SIGNAL] = {COUNTER_KM, false},     [WAIT_STORE] = {COUNTER_STORE, true},
    [WAIT_FLAT_LDS] = {COUNTER_LGKM, false}, [WAIT_STORE_DATA] = {COUNTER_EXP, true},
    [WAIT_GDS_DATA] = {COUNTER_EXP, true},
};

/* No register is held under both COUNTER_KM and COUNTER_LGKM. */
static unsigned slot_of(WaitQueue queue)
{
    return MIN_OF(wait_queues[queue].counter, COUNTER_LGKM);
}

static bool is_pending(const WaveWaits *waits, const Hold *hold)
{
    return hold->number > waits->done[hold->queue] &&
           hold->whole_number > waits->done[hold->whole_queue];
}

/* How many of a queue are certain to be done after a wait. */
static inline uint64_t done_after(const WaveWaits *waits, WaitQueue queue, Waitcnt wait)
{
    unsigned count = wait.count[waits->counters[queue]];
    bool proves = count < waits->limits[queue] && (wait_queues[queue].ordered || !count) &&
                  waits->issued[queue] - waits->done[queue] > count;
    return proves ? waits->issued[queue] - count : waits->done[queue];
}

void apply_wait(WaveWaits *waits, Counter counter, unsigned count)
{
    for (WaitQueue queue = 0; queue < WAIT_QUEUE_COUNT; queue++)
        if (waits->counters[queue] == counter && (wait_queues[queue].ordered || !count) &&
            waits->issued[queue] - waits->done[queue] > count)
            waits->done[queue] = waits->issued[queue] - count;
}

bool begin_wait_report(const Watch *watch, uint64_t cause, int lane, unsigned count, Report *report)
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

NOT_INLINED void report_hold(const Watch *watch, unsigned code, const Hold *hold, uint64_t lanes,
                             bool writes)
{
    WaveWaits *waits = watch->wave;
    Counter counter = waits->counters[hold->queue];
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
        Waitcnt wait = wait_for(counter, count);
        if (waits_for_both(waits, code, hold))
            wait.count[COUNTER_VM] = wait.count[COUNTER_LGKM] = 0;
        report_needs_wait(watch, &report, wait);
        report_finish(watch, &report);
    }
    apply_wait(waits, counter, count); /* as the fix would, so that one fault is one finding */
}

/* A load may overwrite what an earlier one in `own_queue` has yet to write. */
NOT_INLINED void check_range(const Watch *watch, RegRange range, uint64_t lanes, bool writes,
                             WaitQueue own_queue)
{
    WaveWaits *waits = watch->wave;
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        FOR_EACH_BIT(slot, skips_register(watch, range, code) ? 0 : waits->held[code]) {
            const Hold *hold = &waits->holds[code][slot];
            uint64_t shared = code_is_vgpr(code) ? hold->lanes & lanes : 1;
            if (!is_pending(waits, hold))
                waits->held[code] &= (uint8_t) ~(1u << slot);
            else if (shared && (writes || slot != COUNTER_EXP) &&
                     !(hold->queue == own_queue && wait_queues[own_queue].ordered))
                report_hold(watch, code, hold, shared, writes);
        }
    }
}

/* Returns its number. Issue stalls while the counter is full, which proves the oldest done. */
static inline uint64_t issue(WaveWaits *waits, WaitQueue queue)
{
    uint64_t number = ++waits->issued[queue];
    unsigned limit = waits->limits[queue];
    waits->busy_queues |= 1u << queue;
    if (wait_queues[queue].ordered && number - waits->done[queue] > limit)
        waits->done[queue] = number - limit;
    return number;
}

/* For the last operation of `queue`, which is part of the last of `whole_queue`. */
static inline void hold_registers(const Watch *watch, RegRange range, uint64_t lanes,
                                  WaitQueue queue, WaitQueue whole_queue)
{
    WaveWaits *waits = watch->wave;
    unsigned index = slot_of(queue);
    uint64_t number = waits->issued[queue], whole_number = waits->issued[whole_queue];
    uint64_t address = watch->step->address;
    if (!lanes)
        return;
    waits->holding_queues |= 1u << queue;
    waits->last_holder[queue] = number;
    if (code_is_vgpr(range.first))
        waits->held_vgprs_end = MAX_OF(waits->held_vgprs_end, (unsigned)range.first + range.count);
    for (unsigned code = range.first; code < range.first + range.count; code++) {
        if (skips_register(watch, range, code))
            continue;
        Hold *slot = &waits->holds[code][index];
        bool is_renewed =
            waits->held[code] >> index & 1 && slot->queue == queue && is_pending(waits, slot);
        uint64_t earlier = is_renewed ? slot->lanes : 0;
        *slot = (Hold){number, lanes | earlier, address, queue, whole_queue, whole_number};
        waits->held[code] |= (uint8_t)(1u << index);
    }
}

static inline bool is_held(const WaveWaits *waits, RegRange range)
{
    unsigned held = 0;
    for (unsigned code = range.first; code < range.first + range.count; code++)
        held |= waits->held[code];
    return held;
}

static void issue_load(const Watch *watch, WaitQueue queue, uint64_t lanes)
{
    const Effects *effects = watch->effects;
    issue(watch->wave, queue);
    bool lands_in_order =
        queue != WAIT_VMEM || !target_has(watch->facts->target, FEATURE_LOADS_WRITE_OUT_OF_ORDER);
    for (unsigned i = 0; i < effects->write_count; i++) {
        RegRange range = effects->writes[i];
        if (is_held(watch->wave, range))
            check_range(watch, range, lanes, true, lands_in_order ? queue : NO_WAIT_QUEUE);
        hold_registers(watch, range, lanes, queue, queue);
    }
}

static void hold_data(const Watch *watch, WaitQueue queue, WaitQueue whole_queue)
{
    issue(watch->wave, queue);
    for (unsigned i = SRC_DATA; i <= SRC_DATA1; i++) {
        Operand data = watch->step->inst->src[i];
        if (code_is_vgpr(data.code))
            hold_registers(watch, (RegRange){data.code, data.dwords, NO_OPERAND}, watch->step->exec,
                           queue, whole_queue);
    }
}

/* The hardware frees the wave's scratch with its VGPRs. */
static void check_deallocation(const Watch *watch)
{
    const WaveWaits *waits = watch->wave;
    const Hold *store = &waits->scratch_store;
    unsigned count = (unsigned)(waits->issued[WAIT_STORE] - store->number);
    Report report;
    if (store->number <= waits->done[WAIT_STORE] ||
        !begin_wait_report(watch, store->address, NO_LANE, count, &report))
        return;
    text_add(&report.message,
             "the wave gives up its VGPRs before a store to scratch is certain to be done");
    text_add(&report.cause_message, "the store is here");
    report_needs_wait(watch, &report, wait_for(COUNTER_STORE, count));
    report_finish(watch, &report);
}

/* Messages and barriers */
NOT_INLINED void follow_control(const Watch *watch)
{
    WaveWaits *waits = watch->wave;
    const Inst *inst = watch->step->inst;
    if (signals_barrier(inst)) {
        memcpy(waits->at_barrier.issued, waits->issued, sizeof waits->issued);
        memcpy(waits->at_barrier.done, waits->done, sizeof waits->done);
        waits->barrier_address = watch->step->address;
    }
    if (inst->op == OP_s_barrier_wait)
        waits->done[WAIT_SIGNAL] = waits->issued[WAIT_SIGNAL];
    else if (isa_deallocates_vgprs(watch->facts->target, inst))
        check_deallocation(watch);
    else if (watch->facts->queue == QUEUE_MESSAGE)
        issue_load(watch, signals_barrier(inst) ? WAIT_SIGNAL : WAIT_SMEM, 1);
}

NOT_INLINED void check_registers(const Watch *watch)
{
    const Effects *effects = watch->effects;
    uint64_t lanes = lanes_read(watch->step);
    for (unsigned i = 0; i < effects->read_count; i++)
        if (is_held(watch->wave, effects->reads[i]))
            check_range(watch, effects->reads[i], lanes, false, NO_WAIT_QUEUE);
    lanes = lanes_touched(watch->step);
    for (unsigned i = 0; !watch->facts->is_memory && i < effects->write_count; i++)
        check_range(watch, effects->writes[i], lanes, true, NO_WAIT_QUEUE);
}

static inline bool may_touch_held(const Watch *watch)
{
    const WaveWaits *waits = watch->wave;
    unsigned held = waits->held[REG_EXEC] | waits->held[REG_EXEC_HI];
#pragma GCC unroll 8
    for (size_t i = 0; i < FEW_REGISTERS; i++)
        held |= waits->held[watch->facts->registers[i]];
    return held || !touches_few(watch);
}

static void release_registers(WaveWaits *waits)
{
    memset(waits->held, 0, MAX_OF(waits->held_vgprs_end, (unsigned)REG_VGPR));
    waits->held_vgprs_end = waits->holding_queues = 0;
}

static void apply_waits(WaveWaits *waits, Waitcnt wait)
{
    unsigned holding = waits->holding_queues;
    FOR_EACH_BIT(queue, waits->busy_queues) {
        uint64_t done = waits->done[queue] = done_after(waits, queue, wait);
        waits->busy_queues &= ~((unsigned)(done == waits->issued[queue]) << queue);
        holding &= ~((unsigned)(done >= waits->last_holder[queue]) << queue);
    }
    if (waits->holding_queues && !holding)
        release_registers(waits);
    waits->holding_queues = holding;
}

NOT_INLINED void follow_wait(const Watch *watch)
{
    apply_waits(watch->wave, watched_wait(watch));
}

static void before(const Watch *watch)
{
    WaveWaits *waits = watch->wave;
    waits->lds_lanes = 0;
    if (waits->holding_queues && may_touch_held(watch))
        check_registers(watch);
    if (watch->facts->is_wait)
        follow_wait(watch);
    else if (watch->facts->communicates)
        follow_control(watch);
}

NOT_INLINED bool waits_for_each(WaveWaits *waits, const Stretch *stretch)
{
    for (const StretchRegister *touched = stretch->registers;
         touched < stretch->registers + stretch->register_count; touched++) {
        FOR_EACH_BIT(slot, waits->held[touched->code]) {
            const Hold *hold = &waits->holds[touched->code][slot];
            if (!is_pending(waits, hold))
                waits->held[touched->code] &= (uint8_t) ~(1u << slot);
            else if ((touched->is_output || slot != COUNTER_EXP) &&
                     hold->number > done_after(waits, hold->queue, touched->waited) &&
                     hold->whole_number > done_after(waits, hold->whole_queue, touched->waited))
                return false;
        }
    }
    return true;
}

static bool admits(const Watch *watch, const Stretch *stretch)
{
    WaveWaits *waits = watch->wave;
    /* Most stretches that follow a load begin by waiting for everything. */
    FOR_EACH_BIT(queue, stretch->register_count ? waits->holding_queues : 0)
        if (stretch->registers[0].waited.count[waits->counters[queue]] || !waits->limits[queue])
            return waits_for_each(waits, stretch);
    return true;
}

static void pass(const Watch *watch, const Stretch *stretch)
{
    if (stretch->waits)
        apply_waits(watch->wave, stretch->wait);
}

static WaitQueue vector_queue(const Watch *watch)
{
    return watch->facts->counters & 1u << COUNTER_STORE ? WAIT_STORE : WAIT_VMEM;
}

static void issue_flat(const Watch *watch)
{
    const WaveWaits *waits = watch->wave;
    uint64_t exec = watch->step->exec;
    bool in_order = target_has(watch->facts->target, FEATURE_FLAT_COUNTS_IN_ORDER);
    if (waits->lds_lanes || in_order)
        issue_load(watch, in_order ? WAIT_LDS : WAIT_FLAT_LDS, waits->lds_lanes);
    if (waits->lds_lanes != exec || !exec || in_order)
        issue_load(watch, vector_queue(watch), exec & ~waits->lds_lanes);
}

static void after(const Watch *watch)
{
    uint64_t exec = watch->step->exec;
    switch (watch->facts->queue) {
    case QUEUE_SMEM: issue_load(watch, WAIT_SMEM, 1); break;
    case QUEUE_LDS: issue_load(watch, WAIT_LDS, exec); break;
    case QUEUE_GDS:
        issue_load(watch, WAIT_GDS, exec);
        hold_data(watch, WAIT_GDS_DATA, WAIT_GDS);
        break;
    case QUEUE_VMEM:
        if (!watch->facts->counters)
            break;
        issue_load(watch, vector_queue(watch), exec);
        if (watch->facts->counters & 1u << COUNTER_EXP)
            hold_data(watch, WAIT_STORE_DATA, vector_queue(watch));
        break;
    case QUEUE_FLAT: issue_flat(watch); break;
    default: break;
    }
}

static void on_access(const Watch *watch, const Access *access)
{
    WaveWaits *waits = watch->wave;
    if (access->space == SPACE_SCRATCH && watch->facts->counters & 1u << COUNTER_STORE)
        waits->scratch_store =
            (Hold){.number = waits->issued[WAIT_STORE] + 1, .address = watch->step->address};
    if (access->space == SPACE_LDS)
        follow_lds_access(watch, access);
}

static void begin_wave(WaveWaits *waits, const Target *target)
{
    memcpy(waits->done, waits->issued, sizeof waits->done);
    waits->barrier_address = waits->busy_queues = 0;
    if (waits->holding_queues)
        release_registers(waits);
    if (waits->target == target)
        return;
    waits->target = target;
    for (WaitQueue queue = 0; queue < WAIT_QUEUE_COUNT; queue++) {
        Counter counter = wait_queues[queue].counter;
        bool is_shared = counter == COUNTER_KM && !target_has(target, FEATURE_SPLIT_COUNTERS);
        waits->counters[queue] = (uint8_t)(is_shared ? COUNTER_LGKM : counter);
        waits->limits[queue] = (uint8_t)counter_limit(target, waits->counters[queue]);
    }
}

static void on_group(const Watch *watch, GroupEvent event, void *const *waves)
{
    for (unsigned i = 0; event == GROUP_BEGIN && i < watch->step->group->wave_count; i++)
        begin_wave(waves[i], checker_target(watch->checker));
    follow_lds_barrier(watch, waves);
}

const CheckerClass waitcnt_checker = {
    .kinds = CHECK_WAITCNT,
    .group_bytes = sizeof(GroupWaits),
    .wave_bytes = sizeof(WaveWaits),
    .before = before,
    .accesses = ACCESSES_TO(SPACE_LDS) | ACCESSES_TO(SPACE_SCRATCH),
    .access = on_access,
    .after = after,
    .group = on_group,
    .admits = admits,
    .pass = pass,
};
