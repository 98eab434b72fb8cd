#include "sim/check/checker.h"
#include "sim/memory/permute.h"

static Sharing access_sharing(const Target *target, const Inst *inst)
{
    if (target_has(target, FEATURE_TH_SCOPE))
        return MIN_OF(inst->scope, SHARED_BY_DEVICE);
    if (isa_is(inst, ATOMIC))
        return SHARED_BY_DEVICE;
    if (!isa_is_coherent(inst))
        return SHARED_BY_UNIT;
    if (target_has(target, FEATURE_SCOPE_BITS) && isa_unit(inst) == UNIT_VMEM)
        return inst->sc1 ? SHARED_BY_DEVICE : SHARED_BY_GROUP;
    bool stops_at_gl1 =
        target_has(target, FEATURE_DLC) && !inst->dlc && !target_has(target, FEATURE_GLC_SKIPS_GL1);
    return stops_at_gl1 ? SHARED_BY_GROUP : SHARED_BY_DEVICE;
}

static void list_registers(Facts *facts)
{
    const Effects *effects = &facts->effects;
    size_t count = 0;
    unsigned writes = facts->loads_whole_registers ? 0 : effects->write_count;
    for (unsigned i = 0; i < effects->read_count + writes; i++) {
        RegRange range =
            i < effects->read_count ? effects->reads[i] : effects->writes[i - effects->read_count];
        for (unsigned code = range.first; code < range.first + range.count; code++)
            if (code / 2 != REG_EXEC / 2 && count++ < FEW_REGISTERS)
                facts->registers[count - 1] = (uint16_t)code;
    }
    facts->has_many_registers = count > FEW_REGISTERS;
    while (count < FEW_REGISTERS)
        facts->registers[count++] = REG_NULL;
}

void facts_learn(Facts *facts, const Target *target, const Step *step)
{
    facts->inst_index = step->inst_index;
    facts->address = step->address;
    facts->target = target;
    facts->inst = *step->inst;
    isa_effects(target, step->inst, &facts->effects);
    hazard_facts(target, step->inst, &facts->hazards);
    errata_facts(target, step->inst, &facts->errata);
    facts->is_wait = isa_waits(target, step->inst, &facts->wait);
    facts->queue = isa_queue(step->inst);
    facts->counters = isa_counters(target, step->inst);
    facts->is_memory = plan_make(target, &facts->inst, &facts->plan);
    facts->reaches_memory = facts->is_memory || step->inst->src[0].code == REG_LDS_DIRECT;
    facts->communicates = facts->queue == QUEUE_MESSAGE || signals_barrier(step->inst) ||
                          step->inst->op == OP_s_barrier_wait;
    facts->sharing = access_sharing(target, step->inst);
    facts->is_relative = register_is_relative(step->inst);
    facts->loads_whole_registers = facts->is_memory && !is_permute(step->inst) &&
                                   !facts->effects.merges && facts->plan.execute != execute_block &&
                                   step->inst->dst[0].code != REG_NULL;
    list_registers(facts);
}

Waitcnt watched_wait(const Watch *watch)
{
    Waitcnt wait = watch->facts->wait;
    const Inst *inst = watch->step->inst;
    for (Counter c = 0; wait_adds_register(inst) && c < COUNTER_KINDS; c++) {
        unsigned limit = counter_limit(watch->facts->target, c);
        unsigned added = register_read(watch->step->wave, inst->src[0].code, 0) & limit;
        wait.count[c] = (uint8_t)MIN_OF(wait.count[c] + added, limit);
    }
    return wait;
}

static void add_span(Spans *spans, struct Span span)
{
    const struct Span *last = spans->count ? &VEC_LAST(spans) : NULL;
    if (!last || last->start != span.start || last->end != span.end)
        spans->items[spans->count++] = span;
}

void spans_find(Spans *spans, const Access *access)
{
    spans->count = 0;
    if (!access->lanes)
        return;
    const uint64_t *addr = access->addr;
    struct Span span = {addr[first_lane(access->lanes)], addr[first_lane(access->lanes)]};
    FOR_EACH_BIT(lane, access->lanes & ~access->following & ~access->repeating) {
        uint64_t followers = (uint64_t)__builtin_ctzll(~(access->following >> lane >> 1));
        uint64_t end = addr[lane] + (followers + 1) * access->bytes;
        if (addr[lane] < span.start || addr[lane] > span.end) {
            add_span(spans, span);
            span = (struct Span){addr[lane], end};
        }
        span.end = MAX_OF(span.end, end);
    }
    add_span(spans, span);
}
