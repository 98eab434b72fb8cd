/* Runs the chosen checkers as one observer. */
#include "sim/check/runner.h"
#include "sim/memory/lds_direct.h"

/* Claims come first, as no other checker may look at bytes that another thread is using. */
static const CheckerClass *const classes[] = {&claims_checker,
                                              &waitcnt_checker,
                                              &hazard_checker,
                                              &errata_checker,
                                              &swap_loop_checker,
                                              &race_checker,
                                              &barrier_divergence_checker,
                                              &uninit_checker,
                                              &bounds_checker,
                                              &resources_checker,
                                              &scalar_cache_checker,
                                              &addressing_checker,
                                              &calls_checker};
_Static_assert(COUNT_OF(classes) == CLASS_COUNT, "a Checker has room for each");

static void activate(Checker *checker, const CheckerClass *class)
{
    unsigned bit = 1u << checker->active_count;
    checker->watches[checker->active_count] =
        (Watch){.checker = checker, .self = heap_array(1, class->self_bytes + 1)};
    checker->active[checker->active_count++] = class;
    checker->running |= bit;
    checker->path_followers |= class->normalise ? bit : 0;
    checker->drop_watchers |= class->accesses & DROPPED_ACCESSES ? bit : 0;
    for (unsigned space = 0; space < SPACE_COUNT; space++)
        checker->space_watchers[space] |= class->accesses & ACCESSES_TO(space) ? bit : 0;
}

static Checker *create(const Program *program, unsigned kinds, Findings *findings, bool is_part)
{
    Checker *checker = HEAP_NEW(Checker, 1);
    checker->target = program->target;
    checker->kinds = kinds;
    checker->reports = (Reports){.program = program, .findings = findings, .is_part = is_part};
    for (size_t i = 0; i < CLASS_COUNT; i++)
        if (kinds & classes[i]->kinds &&
            classes[i]->runs != (is_part ? RUNS_IN_ORDER : RUNS_IN_PARTS))
            activate(checker, classes[i]);
    return checker;
}

Checker *checker_create(const Program *program, unsigned kinds, Findings *findings)
{
    return create(program, kinds, findings, false);
}

Checker *checker_create_part(const Checker *whole)
{
    return create(whole->reports.program, whole->kinds, NULL, true);
}

void checker_set_source(Checker *checker, const SourceBehaviour *source)
{
    unsigned running = 0;
    checker->kinds = source->kinds;
    for (size_t i = 0; i < checker->active_count; i++) {
        checker->watches[i].source = source;
        running |= (unsigned)((checker->active[i]->kinds & source->kinds) != 0) << i;
    }
    if (running != checker->running)
        forget_shortcuts(checker);
    checker->running = running;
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
    split_free(checker->split);
    forget_shortcuts(checker);
    FOR_EACH(slot, &checker->slots)
        free_slot(checker, *slot);
    for (size_t i = 0; i < checker->active_count; i++) {
        if (checker->active[i]->free_self)
            checker->active[i]->free_self(checker->watches[i].self);
        free(checker->watches[i].self);
    }
    VEC_FREE(&checker->slots);
    VEC_FREE(&checker->sites);
    int_map_free(&checker->sites_by_address);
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

uint64_t checker_instructions(const Checker *checker)
{
    return checker->instructions;
}

const NamedRegisters *checker_named_registers(const Checker *checker)
{
    return &checker->named;
}

const Facts *checker_facts_of(const Checker *checker, uint32_t inst_index)
{
    const Site *site = inst_index < checker->sites.count ? checker->sites.items[inst_index] : NULL;
    return site ? &site->facts : NULL;
}

uint64_t checker_address_of(const Checker *checker, uint32_t inst_index)
{
    const Facts *facts = checker_facts_of(checker, inst_index);
    return facts ? facts->address : NO_CAUSE;
}

const Spans *access_spans(const Watch *watch, const Access *access)
{
    Spans *spans = &watch->checker->spans;
    if (!spans->count)
        spans_find(spans, access);
    return spans;
}

/* Observing */

static void name_ranges(NamedRegisters *named, const RegRange *ranges, unsigned count)
{
    for (const RegRange *range = ranges; range < ranges + count; range++) {
        for (unsigned code = range->first; code < range->first + range->count; code++) {
            if (!named->has[code])
                named->codes[named->count++] = (uint16_t)code;
            named->has[code] = true;
        }
    }
}

static void name_registers(Checker *checker, const Effects *effects)
{
    name_ranges(&checker->named, effects->reads, effects->read_count);
    name_ranges(&checker->named, effects->writes, effects->write_count);
}

NOT_INLINED Site *learn_site(Checker *checker, const Step *step)
{
    Site *site = ARENA_NEW(&checker->arena, Site, 1);
    facts_learn(&site->facts, checker->target, step);
    name_registers(checker, &site->facts.effects);
    for (size_t i = 0; i < checker->active_count; i++) {
        const CheckerClass *class = checker->active[i];
        uint16_t bit = (uint16_t)(1u << i);
        if (class->cares && !class->cares(&site->facts))
            continue;
        if (class->before && (!class->cares_before || class->cares_before(&site->facts)))
            site->before |= bit;
        site->access |= site->facts.reaches_memory && class->access ? bit : 0;
        site->after |= site->facts.reaches_memory && class->after ? bit : 0;
    }
    while (checker->sites.count <= step->inst_index)
        VEC_PUSH(&checker->sites, NULL);
    int_map_at(&checker->sites_by_address, step->address)->pointer = site;
    return checker->sites.items[step->inst_index] = site;
}

static SlotState *prepare_slot(Checker *checker, const Group *group)
{
    while (checker->slots.count <= group->slot)
        VEC_PUSH(&checker->slots, HEAP_NEW(SlotState, 1));
    SlotState *slot = checker->slots.items[group->slot];
    for (; slot->ready_waves < group->wave_count; slot->ready_waves++) {
        for (size_t i = 0; i < checker->active_count; i++) {
            if (!slot->group[i])
                slot->group[i] = heap_array(1, checker->active[i]->group_bytes + 1);
            slot->waves[i][slot->ready_waves] = heap_array(1, checker->active[i]->wave_bytes + 1);
        }
    }
    return slot;
}

void watch_wave(Checker *checker, const Group *group, unsigned wave)
{
    SlotState *slot = prepare_slot(checker, group);
    for (size_t i = 0; i < checker->active_count; i++) {
        checker->watches[i].group = slot->group[i];
        checker->watches[i].wave = slot->waves[i][wave];
    }
    checker->path = &slot->paths[wave];
    checker->watched = group->waves[wave].wave;
}

static inline const Watch *watch_instruction(Checker *checker, uint64_t watcher, const Step *step)
{
    Watch *watch = &checker->watches[watcher];
    watch->step = step;
    watch->facts = &checker->site->facts;
    watch->effects = checker->effects;
    return watch;
}

static void on_access(void *self, const Step *step, const Access *access)
{
    Checker *checker = self;
    unsigned watchers =
        checker->space_watchers[access->space] | (access->dropped ? checker->drop_watchers : 0);
    checker->spans.count = 0;
    FOR_EACH_BIT(i, watchers & checker->site->access & checker->running)
        checker->active[i]->access(watch_instruction(checker, i, step), access);
}

/* The ALU reads this operand, and tells no observer. */
NOT_INLINED void watch_lds_direct(Checker *checker, const Step *step)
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

static inline void follow_path(Checker *checker, unsigned follower, const Step *step, Site *site)
{
    const Facts *facts = &site->facts;
    Transitions *transitions = &site->shortcuts.alone;
    if (!path_follow_again(checker, transitions))
        path_follow_anew(checker, follower, step, &facts, 1,
                         site->shortcuts.visits < HOT_VISITS ? NULL : transitions);
}

NOT_INLINED void displace_registers(Checker *checker, const Step *step)
{
    register_effects(checker_target(checker), step->wave, step->inst, &checker->displaced);
    name_registers(checker, &checker->displaced);
    checker->effects = &checker->displaced;
}

static void on_before(void *self, const Step *step)
{
    Checker *checker = self;
    if (checker->watched != step->wave)
        watch_wave(checker, step->group, step->wave_index);
    Site *site = site_of(checker, step);
    if (!site)
        site = learn_site(checker, step);
    const Facts *facts = &site->facts;
    checker->site = site;
    checker->effects = &facts->effects;
    checker->instructions++;
    if (facts->is_relative || step->wave->mode & MODE_GPR_INDEX)
        displace_registers(checker, step);
    FOR_EACH_BIT(i, site->before & checker->running) {
        if (checker->path_followers >> i & 1)
            follow_path(checker, (unsigned)i, step, site);
        else
            checker->active[i]->before(watch_instruction(checker, i, step));
    }
    if (facts->reaches_memory && !facts->is_memory && lanes_touched(step))
        watch_lds_direct(checker, step);
}

static void on_after(void *self, const Step *step)
{
    Checker *checker = self;
    FOR_EACH_BIT(i, checker->site->after & checker->running)
        checker->active[i]->after(watch_instruction(checker, i, step));
}

static void on_group(void *self, const Group *group, GroupEvent event)
{
    Checker *checker = self;
    if (checker->kernel != group->dispatch->job.kernel)
        forget_shortcuts(checker);
    checker->kernel = group->dispatch->job.kernel;
    checker->target = checker->kernel->target;
    checker->watched = NULL;
    SlotState *slot = prepare_slot(checker, group);
    for (unsigned wave = 0; event == GROUP_BEGIN && wave < group->wave_count; wave++)
        slot->paths[wave] = path_start();
    const Step step = {.group = group};
    FOR_EACH_BIT(i, checker->running) {
        if (!checker->active[i]->group)
            continue;
        Watch watch = {.checker = checker,
                       .step = &step,
                       .self = checker->watches[i].self,
                       .group = slot->group[i],
                       .source = checker->watches[i].source};
        checker->active[i]->group(&watch, event, slot->waves[i]);
    }
}

Observer checker_observer(Checker *checker)
{
    return (Observer){.self = checker,
                      .before = on_before,
                      .access = on_access,
                      .after = on_after,
                      .group = on_group,
                      .pass = pass_stretch,
                      .split = split_checker,
                      .join = join_checker};
}
