/* Runs the chosen checkers as one observer. */
#include "sim/check/checker.h"
#include "sim/memory/lds_direct.h"

static const CheckerClass *const classes[] = {
    &waitcnt_checker,      &hazard_checker,     &errata_checker,
    &swap_loop_checker,    &race_checker,       &barrier_divergence_checker,
    &uninit_checker,       &bounds_checker,     &resources_checker,
    &scalar_cache_checker, &addressing_checker, &calls_checker};
enum { CLASS_COUNT = COUNT_OF(classes) };

typedef struct {
    void *group[CLASS_COUNT];
    void *waves[CLASS_COUNT][MAX_GROUP_WAVES];
} SlotState;

struct Checker {
    const Target *target; /* of the launch at hand */
    unsigned kinds;
    Arena arena;
    Reports reports;
    VEC(Facts *) facts;
    VEC(SlotState *) slots;

    const CheckerClass *active[CLASS_COUNT];
    Watch watches[CLASS_COUNT];
    size_t active_count;
    unsigned running;         /* a bit for each of those that watches this launch */
    const Wave *watched;      /* the wave that `watches` are set up for */
    unsigned memory_watchers; /* of the instruction at hand, if it reaches memory */
    Effects displaced;
    Spans spans; /* of the access at hand, once they are asked for */
};

Checker *checker_create(const Program *program, unsigned kinds, Findings *findings)
{
    Checker *checker = HEAP_NEW(Checker, 1);
    checker->target = program->target;
    checker->kinds = kinds;
    checker->reports = (Reports){.program = program, .findings = findings};
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        if (!(kinds & classes[i]->kinds))
            continue;
        checker->watches[checker->active_count] =
            (Watch){.checker = checker, .self = heap_array(1, classes[i]->self_bytes + 1)};
        checker->active[checker->active_count++] = classes[i];
    }
    checker->running = (unsigned)low_bits((unsigned)checker->active_count);
    return checker;
}

void checker_set_source(Checker *checker, const SourceBehaviour *source)
{
    checker->kinds = source->kinds;
    checker->running = 0;
    for (size_t i = 0; i < checker->active_count; i++) {
        checker->watches[i].source = source;
        checker->running |= (unsigned)((checker->active[i]->kinds & source->kinds) != 0) << i;
    }
}

bool checker_withdrew(const Checker *checker, size_t index)
{
    return reports_withdrew(&checker->reports, index);
}

static void free_slot(const Checker *checker, SlotState *slot)
{
    for (size_t i = 0; slot && i < checker->active_count; i++) {
        for (unsigned wave = 0; wave < MAX_GROUP_WAVES; wave++) {
            if (slot->waves[i][wave] && checker->active[i]->free_wave)
                checker->active[i]->free_wave(slot->waves[i][wave]);
            free(slot->waves[i][wave]);
        }
        free(slot->group[i]);
    }
    free(slot);
}

void checker_free(Checker *checker)
{
    if (!checker)
        return;
    FOR_EACH(slot, &checker->slots)
        free_slot(checker, *slot);
    for (size_t i = 0; i < checker->active_count; i++) {
        if (checker->active[i]->free_self)
            checker->active[i]->free_self(checker->watches[i].self);
        free(checker->watches[i].self);
    }
    VEC_FREE(&checker->slots);
    VEC_FREE(&checker->facts);
    reports_free(&checker->reports);
    arena_free(&checker->arena);
    free(checker);
}

const Target *checker_target(const Checker *checker)
{
    return checker->target;
}

Reports *checker_reports(Checker *checker)
{
    return &checker->reports;
}

bool checker_has(const Checker *checker, CheckKind kind)
{
    return checker->kinds & kind;
}

const Facts *checker_facts_of(const Checker *checker, uint32_t inst_index)
{
    return inst_index < checker->facts.count ? checker->facts.items[inst_index] : NULL;
}

uint64_t checker_address_of(const Checker *checker, uint32_t inst_index)
{
    const Facts *facts = checker_facts_of(checker, inst_index);
    return facts ? facts->address : NO_CAUSE;
}

Waitcnt watched_wait(const Watch *watch)
{
    Waitcnt wait = watch->facts->wait;
    const Operand *added = &watch->step->inst->src[0];
    for (Counter c = 0; added->dwords && added->code != REG_NULL && c < COUNTER_KINDS; c++) {
        unsigned limit = counter_limit(watch->facts->target, c);
        unsigned sum = wait.count[c] + (register_read(watch->step->wave, added->code, 0) & limit);
        wait.count[c] = (uint8_t)MIN_OF(sum, limit);
    }
    return wait;
}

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

/* Observing */

static void list_registers(Facts *facts)
{
    const Effects *effects = &facts->effects;
    size_t count = 0;
    for (unsigned i = 0; i < effects->read_count + effects->write_count; i++) {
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

static const Facts *learn_facts(Checker *checker, const Step *step)
{
    const Target *target = checker_target(checker);
    Facts *facts = ARENA_NEW(&checker->arena, Facts, 1);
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
    list_registers(facts);
    for (size_t i = 0; i < checker->active_count; i++)
        if (!checker->active[i]->cares || checker->active[i]->cares(facts))
            facts->watchers |= (uint16_t)(1u << i);

    while (checker->facts.count <= step->inst_index)
        VEC_PUSH(&checker->facts, NULL);
    return checker->facts.items[step->inst_index] = facts;
}

static SlotState *watch_wave(Checker *checker, const Group *group, unsigned wave)
{
    while (checker->slots.count <= group->slot)
        VEC_PUSH(&checker->slots, HEAP_NEW(SlotState, 1));
    SlotState *slot = checker->slots.items[group->slot];
    for (size_t i = 0; i < checker->active_count; i++) {
        if (!slot->group[i])
            slot->group[i] = heap_array(1, checker->active[i]->group_bytes + 1);
        if (!slot->waves[i][wave])
            slot->waves[i][wave] = heap_array(1, checker->active[i]->wave_bytes + 1);
        checker->watches[i].group = slot->group[i];
        checker->watches[i].wave = slot->waves[i][wave];
    }
    checker->watched = group->waves[wave].wave;
    return slot;
}

static void on_access(void *self, const Step *step UNUSED, const Access *access)
{
    Checker *checker = self;
    checker->spans.count = 0;
    FOR_EACH_BIT(i, checker->memory_watchers)
        if (checker->active[i]->access)
            checker->active[i]->access(&checker->watches[i], access);
}

/* The ALU reads this operand, and tells no observer. */
static void watch_lds_direct(Checker *checker, const Step *step)
{
    LdsDirect source = lds_direct_unpack(step->wave->sgpr[REG_M0]);
    const uint64_t addr[WAVE_LANES] = {source.address};
    bool fits = source.address + source.bytes <= step->group->lds_bytes;
    Access access = {.space = SPACE_LDS,
                     .kind = ACCESS_LOAD,
                     .bytes = source.bytes,
                     .lanes = fits,
                     .dropped = !fits,
                     .scalar = true,
                     .addr = addr};
    on_access(checker, step, &access);
}

static void on_before(void *self, const Step *step)
{
    Checker *checker = self;
    if (checker->watched != step->wave)
        watch_wave(checker, step->group, step->wave_index);
    const Facts *facts = checker_facts_of(checker, step->inst_index);
    if (!facts || facts->address != step->address || facts->target != checker->target)
        facts = learn_facts(checker, step);
    const Effects *effects = &facts->effects;
    if (facts->is_relative || step->wave->mode & MODE_GPR_INDEX) {
        register_effects(checker_target(checker), step->wave, step->inst, &checker->displaced);
        effects = &checker->displaced;
    }
    unsigned watchers = facts->watchers & checker->running;
    checker->memory_watchers = facts->reaches_memory ? watchers : 0;
    FOR_EACH_BIT(i, watchers) {
        Watch *watch = &checker->watches[i];
        watch->step = step;
        watch->facts = facts;
        watch->effects = effects;
        if (checker->active[i]->before)
            checker->active[i]->before(watch);
    }
    if (facts->reaches_memory && !facts->is_memory && lanes_touched(step))
        watch_lds_direct(checker, step);
}

static void on_after(void *self, const Step *step UNUSED)
{
    const Checker *checker = self;
    FOR_EACH_BIT(i, checker->memory_watchers)
        if (checker->active[i]->after)
            checker->active[i]->after(&checker->watches[i]);
}

static void add_span(Spans *spans, struct Span span)
{
    const struct Span *last = spans->count ? &VEC_LAST(spans) : NULL;
    if (!last || last->start != span.start || last->end != span.end)
        spans->items[spans->count++] = span;
}

const Spans *access_spans(const Watch *watch, const Access *access)
{
    Spans *spans = &watch->checker->spans;
    if (spans->count || !access->lanes)
        return spans;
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
    return spans;
}

static void on_group(void *self, const Group *group, GroupEvent event)
{
    Checker *checker = self;
    checker->target = dispatch_target(group->dispatch);
    SlotState *slot = watch_wave(checker, group, 0);
    for (unsigned wave = 1; wave < group->wave_count; wave++)
        if (event == GROUP_BEGIN || !slot->waves[0][wave])
            watch_wave(checker, group, wave);
    const Step step = {.group = group};
    FOR_EACH_BIT(i, checker->running) {
        Watch watch = {.checker = checker,
                       .step = &step,
                       .self = checker->watches[i].self,
                       .group = slot->group[i],
                       .source = checker->watches[i].source};
        if (checker->active[i]->group)
            checker->active[i]->group(&watch, event, slot->waves[i]);
    }
}

Observer checker_observer(Checker *checker)
{
    return (Observer){checker, on_before, on_access, on_after, on_group};
}
