/* One wave's progress: what holds an instruction up, and what it occupies once it issues. */
#include "sim/timing/model.h"
#include "sim/wave/wave.h"

enum {
    SCALAR_DELAY = 16,   /* CLRX */
    QUEUE_CYCLES = 64,   /* of work that the L1 or the LDS accepts ahead of time; assumed */
    RETRY_CYCLES = 64,   /* of a wave that waits for a global wave sync */
    REAL_TIME_MHZ = 100, /* of s_memrealtime */
    SHORTEST_SPAN = 32,  /* shorter waits are left out of the timeline */
};

void wave_stall(Model *model, const ComputeUnit *unit, TimedWave *wave, Stall stall, uint64_t cycle)
{
    if (cycle <= wave->ready)
        return;
    wave->next->profile.cycles[stall] += cycle - wave->ready;
    if (model->record_timeline && unit->index == 0 && cycle - wave->ready >= SHORTEST_SPAN)
        timeline_add_span(model, unit, wave, stall, wave->ready, cycle);
    wave->ready = cycle;
}

static Cost *cost_at(Model *model, const TimedWave *wave, uint64_t address)
{
    IntValue *known = int_map_at(&model->costs, address);
    if (!known->pointer) {
        Cost *cost = known->pointer = ARENA_NEW(&model->arena, Cost, 1);
        cost_of(model->board, model->target, group_peek(wave->group, wave->index).inst, cost);
        cost->profile.address = address;
        VEC_PUSH_IN(&model->arena, &model->all_costs, cost);
    }
    return known->pointer;
}

static void raise_counter(TimedWave *wave, Counter counter, uint64_t done)
{
    wave->drained[counter] = MAX_OF(wave->drained[counter], done);
    wave->done[counter][wave->raised[counter]++ % COUNTER_DEPTH] =
        (struct Completion){wave->drained[counter], wave->next};
}

static void wait_for_counters(Model *model, const ComputeUnit *unit, TimedWave *wave, Waitcnt wait)
{
    for (Counter c = 0; c < WAITCNT_FIELDS; c++) {
        if (wave->drained[c] <= wave->ready || wave->raised[c] <= wait.count[c])
            continue;
        struct Completion awaited =
            wave->done[c][(wave->raised[c] - wait.count[c] - 1) % COUNTER_DEPTH];
        if (awaited.cycle > wave->ready)
            wave->next->profile.awaited = awaited.of->profile.address;
        wave_stall(model, unit, wave, c == COUNTER_LGKM ? STALL_LGKMCNT : STALL_VMCNT,
                   awaited.cycle);
    }
}

static void fetch(Model *model, const ComputeUnit *unit, TimedWave *wave, uint64_t line)
{
    uint64_t cache = UINT64_C(1) << unit->index / CLUSTER_UNITS;
    bool first_time = !(wave->next->fetched_by & cache);
    wave->next->fetched_by |= cache;
    wave->fetched_line = line;
    wave_stall(model, unit, wave, STALL_FETCH,
               hierarchy_fetch(&model->memory, unit->index, line, first_time, wave->ready));
}

void wave_prepare(Model *model, ComputeUnit *unit, TimedWave *wave, Cost *previous, uint64_t cycle)
{
    uint64_t address = wave->state->pc;
    bool jumped = previous && address != previous->profile.address + previous->inst->size;
    Cost *cost = previous ? previous->successors[jumped] : NULL;
    if (!cost || cost->profile.address != address)
        cost = cost_at(model, wave, address);
    wave->ready = cycle;
    if (previous)
        previous->successors[jumped] = cost;
    if (jumped) /* while `next` is still the branch, which is the one to blame */
        wave_stall(model, unit, wave, STALL_BRANCH,
                   cycle + model->board->taken_branch_cycles - SLOT_CYCLES);
    wave->next = cost;
    wave->port = cost->port;
    if (address / LINE_BYTES != wave->fetched_line)
        fetch(model, unit, wave, address / LINE_BYTES);
    if (previous && (previous->changes & cost->tests))
        wave_stall(model, unit, wave, STALL_BRANCH, cycle + SLOT_CYCLES);
    if (cost->unit == UNIT_SALU)
        wave_stall(model, unit, wave, STALL_DEPENDENCY, wave->scalar_from);
    if (cost->is_special)
        wait_for_counters(model, unit, wave, cost->wait);
}

/* Gives a unit that the four SIMDs share `busy` cycles of work, and returns when that starts. */
static uint64_t occupy(ComputeUnit *unit, Port port, uint64_t *free_at, unsigned busy,
                       uint64_t cycle)
{
    uint64_t start = MAX_OF(cycle, *free_at);
    *free_at = start + busy;
    for (Simd *simd = unit->simds; *free_at > QUEUE_CYCLES && simd < unit->simds + CU_SIMDS; simd++)
        simd->port_free[port] = MAX_OF(simd->port_free[port], *free_at - QUEUE_CYCLES);
    return start;
}

static uint64_t use_lds(Model *model, ComputeUnit *unit, Cost *cost, uint64_t cycle)
{
    const Footprint *footprint = &model->footprint;
    unsigned busy = MAX_OF(cost->lds_cycles, footprint->lds_passes) + footprint->conflict_cycles;
    cost->profile.conflict_cycles += footprint->conflict_cycles;
    if (cost->unit == UNIT_EXPORT)
        return hierarchy_gds(&model->memory, busy, cycle);
    model->busy[RESOURCE_LDS] += busy;
    cost->held += cost->port == PORT_LDS ? busy : 0;
    return occupy(unit, PORT_LDS, &unit->lds_free, busy, cycle) + busy + model->board->lds_latency;
}

static uint64_t use_vector_memory(Model *model, ComputeUnit *unit, Cost *cost, uint64_t cycle)
{
    const Footprint *footprint = &model->footprint;
    const HitCount *l1 = &model->memory.counts[CACHE_L1];
    /* A line a cycle; but perftest shows that a run which straddles one more pays nothing for it.
     */
    unsigned busy = MAX_OF(footprint->address_cycles, SLOT_CYCLES);
    if (footprint->line_count > busy + 1)
        busy = footprint->line_count;
    uint64_t start = occupy(unit, PORT_VMEM, &unit->l1_free, busy, cycle), hits = l1->hits;
    uint64_t done =
        hierarchy_vector(&model->memory, unit->index, footprint, cost->inst->glc, start);
    model->busy[RESOURCE_L1] += busy;
    cost->held += busy;
    cost->profile.lines += footprint->line_count;
    cost->profile.l1_misses += footprint->line_count - (l1->hits - hits);
    if (cost->inst->dst[0].dwords)
        done = unit->last_return = MAX_OF(done, unit->last_return);
    return done;
}

static void use_memory(Model *model, ComputeUnit *unit, TimedWave *wave, uint64_t cycle)
{
    Cost *cost = wave->next;
    uint64_t soon = cycle + cost->cycles, done[WAITCNT_FIELDS] = {soon, soon, soon};
    if (cost->unit == UNIT_VMEM) {
        done[COUNTER_VM] = use_vector_memory(model, unit, cost, cycle);
        done[COUNTER_EXP] = unit->l1_free;
    }
    if (cost->unit == UNIT_SMEM)
        done[COUNTER_LGKM] = hierarchy_scalar(&model->memory, unit->index, &model->footprint,
                                              cost->inst->glc, cycle);
    else if (cost->port == PORT_LDS || model->footprint.lds_passes)
        done[COUNTER_LGKM] = use_lds(model, unit, cost, cycle);
    FOR_EACH_BIT(counter, cost->counters)
        raise_counter(wave, counter, done[counter]);
    footprint_clear(&model->footprint);
}

static void issue_special(Model *model, ComputeUnit *unit, TimedWave *wave, uint64_t cycle)
{
    const Inst *inst = wave->next->inst;
    if (wave->next->counters)
        use_memory(model, unit, wave, cycle);
    if (inst->op == OP_s_setprio)
        wave->priority = (uint8_t)(inst->imm & 3);
    else if (inst->op == OP_s_memtime)
        wave_set_pair(wave->state, inst->dst[0].code, cycle);
    else if (inst->op == OP_s_memrealtime)
        wave_set_pair(wave->state, inst->dst[0].code,
                      (uint64_t)((double)cycle * REAL_TIME_MHZ / model->board->clock_mhz));
}

static void follow(Model *model, const TimedWave *wave, uint64_t cycle)
{
    Followed *followed = &model->followed;
    if (wave->group->index != followed->group || wave->index != followed->wave)
        return;
    VEC_PUSH(followed->cycles, cycle);
    if (wave->ended)
        VEC_PUSH(followed->cycles, wave->ready);
    model->stopped |= wave->ended || followed->cycles->count >= MAX_FOLLOWED_STEPS;
}

static void occupy_port(Model *model, Simd *simd, Cost *cost, uint64_t cycle)
{
    unsigned busy = cost->port == PORT_VALU ? cost->cycles : SLOT_CYCLES;
    if (cost->port != PORT_NONE)
        simd->port_free[cost->port] = MAX_OF(simd->port_free[cost->port], cycle + busy);
    if (cost->port == PORT_VALU || cost->port == PORT_SCALAR)
        cost->held += busy;
    if (cost->port == PORT_VALU)
        model->busy[RESOURCE_VALU] += busy;
    else if (cost->port == PORT_SCALAR)
        model->busy[RESOURCE_SCALAR]++;
}

RunState wave_issue(Model *model, ComputeUnit *unit, TimedWave *wave, uint64_t cycle)
{
    Cost *cost = wave->next;
    uint64_t exec = wave_exec(wave->state), steps = wave->state->steps;
    /* The wait for the SIMD's next slot belongs to whatever came before. */
    Stall stall = cycle - wave->ready < SLOT_CYCLES ? STALL_NONE : port_stall(cost->port);
    wave_stall(model, unit, wave, stall, cycle);
    RunState state = group_step(wave->group, wave->index);
    if (state == RUN_FAULTED)
        return state;
    if (state == RUN_READY && wave->state->steps == steps) {
        footprint_clear(&model->footprint);
        wave_stall(model, unit, wave, STALL_BARRIER, cycle + RETRY_CYCLES);
        return state;
    }

    cost->profile.executed += cost->inst != NULL;
    cost->profile.cycles[STALL_NONE] += cost->cycles;
    if (cost->port == PORT_VALU || cost->port == PORT_VMEM || cost->port == PORT_LDS)
        cost->profile.lanes +=
            exec == UINT64_MAX ? WAVE_LANES : (unsigned)__builtin_popcountll(exec);
    occupy_port(model, &unit->simds[wave->simd], cost, cycle);
    if (cost->delays_scalar)
        wave->scalar_from = cycle + SCALAR_DELAY;
    if (cost->is_special)
        issue_special(model, unit, wave, cycle);
    wave->ready = cycle + cost->cycles;
    wave->ended = state == RUN_ENDED;
    if (wave->ended) {
        wave->port = PORT_NONE;
        wait_for_counters(model, unit, wave, (Waitcnt){{0}});
    } else if (state == RUN_AT_BARRIER) {
        wave->barrier_from = wave->ready;
        wave->ready = NEVER;
    } else {
        wave_prepare(model, unit, wave, cost, wave->ready);
    }
    if (model->followed.cycles)
        follow(model, wave, cycle);
    return state;
}
