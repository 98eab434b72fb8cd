/* Missing wait states. The rules are those of isa/hazard.h. */
#include "sim/check/checker.h"

enum { REMEMBERED = 32 }; /* instructions */
_Static_assert((int)REMEMBERED >= HAZARD_LONGEST, "each supplies a wait state");

/* The tracker is run over these only when one of them opens a rule that the next meets. */
typedef struct {
    const Facts *facts[REMEMBERED];
    uint64_t issued, wait_states; /* so far */
    uint64_t open; /* a bit for each rule that may be pending, which it is until its `expiry` */
    uint64_t expiry[HAZARD_COUNT];
} Recent;

static const Facts *recent_facts(const Recent *recent, unsigned age)
{
    return recent->facts[(recent->issued - age) % REMEMBERED];
}

static bool outranks(Hazard a, Hazard b)
{
    if (a.missing && b.missing && a.rule->disputed != b.rule->disputed)
        return b.rule->disputed;
    return a.missing > b.missing;
}

static bool leaves_function(const Facts *facts)
{
    Flow flow = isa_flow(&facts->inst);
    return flow >= FLOW_CALL && flow != FLOW_END;
}

/* Whether they have a register in common under one of `rules`. Most pairs have none. */
static bool may_meet(const HazardFacts *first, const HazardFacts *next, uint64_t rules)
{
    for (unsigned i = 0; i < first->open_count && first->opened & rules; i++) {
        HazardPoint a = first->opens[i].point;
        for (unsigned j = 0; j < next->meet_count && rules >> a.rule & 1; j++) {
            HazardPoint b = next->meets[j];
            if (a.rule == b.rule && a.first < b.first + b.count && b.first < a.first + a.count)
                return true;
        }
    }
    return false;
}

static Hazard find_hazard(const Recent *recent, const HazardFacts *next, uint64_t rules)
{
    unsigned longest = 0, oldest = 0;
    FOR_EACH_BIT(rule, rules)
        longest = MAX_OF(longest, next->family->hazards[rule].wait_states);
    for (unsigned age = 1, since = 0; since < longest && age <= recent->issued; age++) {
        const HazardFacts *facts = &recent_facts(recent, age)->hazards;
        oldest = may_meet(facts, next, rules) ? age : oldest;
        since += facts->wait_states;
    }
    HazardTracker tracker;
    tracker.rules = tracker.count = 0;
    for (unsigned age = oldest; age; age--) {
        const Facts *facts = recent_facts(recent, age);
        if ((facts->hazards.opened | facts->hazards.arms) & rules)
            hazard_issue(&tracker, &facts->hazards, facts->address);
        else
            hazard_wait(&tracker, facts->hazards.wait_states);
    }
    /* Rule by rule, so that a disputed one hides no other. */
    Hazard worst = {0};
    uint64_t pending = tracker.rules & rules;
    FOR_EACH_BIT(rule, pending) {
        tracker.rules = UINT64_C(1) << rule;
        Hazard hazard = hazard_check(&tracker, next);
        if (outranks(hazard, worst))
            worst = hazard;
    }
    return worst;
}

/* A taken jump lasts longer than the one wait state that it counts for, but by no known amount. */
static bool is_doubtful(const Recent *recent, Hazard hazard)
{
    for (unsigned age = 1; hazard.rule->ends_at_calls; age++) {
        if (recent_facts(recent, age)->address == hazard.tag)
            break;
        if (leaves_function(recent_facts(recent, age)))
            return true;
    }
    return hazard.rule->disputed;
}

static void check(const Watch *watch, uint64_t rules)
{
    Recent *recent = watch->wave;
    Hazard hazard = find_hazard(recent, &watch->facts->hazards, rules);
    if (!hazard.missing)
        return;
    bool doubtful = is_doubtful(recent, hazard);
    if (!doubtful || hazard.rule->supersedes)
        recent->issued = recent->open = 0; /* so that one fault is one finding */
    Report report = {.kind = "hazard",
                     .severity = doubtful ? FINDING_WARNING : FINDING_ERROR,
                     .address = watch->step->address,
                     .cause = hazard.tag,
                     .demand = hazard.missing,
                     .lane = NO_LANE};
    if (!report_open(watch, &report))
        return;
    text_printf(&report.message, "%s needs %u wait state%s after %s, but has %u", hazard.then,
                hazard.needed, plural(hazard.needed), hazard.rule->first,
                hazard.needed - hazard.missing);
    text_printf(&report.cause_message, "%s is here", hazard.rule->first);
    unsigned most = 1u << watch->facts->hazards.family->nop_bits;
    if (hazard.missing > most)
        report_needs(watch, &report, "s_nop %u` and `s_nop %u", most - 1,
                     hazard.missing - most - 1);
    else
        report_needs(watch, &report, "s_nop %u", hazard.missing - 1);
    report_finish(watch, &report);
}

/* No wait states help with this one. */
static void check_shift_count(const Watch *watch)
{
    const Kernel *kernel = watched_kernel(watch);
    const Target *target = checker_target(watch->checker);
    unsigned count = watch->facts->inst.src[0].code;
    uint64_t allocated = align_up(kernel->descriptor.vgpr_count + kernel->descriptor.agpr_count,
                                  target->family->vgpr_granule);
    Report report = {.kind = "hazard", .address = watch->step->address, .lane = NO_LANE};
    if (kernel->abi == ABI_LISTING || count + 1 != REG_VGPR + allocated ||
        !report_open(watch, &report))
        return;
    text_printf(&report.message,
                "on %s a 64-bit shift misreads a count in v%u, the last register that the wave has",
                target->name, count - REG_VGPR);
    text_add(&report.fix, "keep the count in another register");
    report_finish(watch, &report);
}

static bool is_wide_shift(Opcode op)
{
    return op == OP_v_lshlrev_b64 || op == OP_v_lshrrev_b64 || op == OP_v_ashrrev_i64;
}

static void before(const Watch *watch)
{
    Recent *recent = watch->wave;
    const HazardFacts *facts = &watch->facts->hazards;
    if (is_wide_shift(watch->facts->inst.op) &&
        target_has(checker_target(watch->checker), FEATURE_SHIFT64_HIGH_REG_BUG))
        check_shift_count(watch);
    FOR_EACH_BIT(rule, recent->open & facts->met)
        if (recent->expiry[rule] <= recent->wait_states)
            recent->open &= ~(UINT64_C(1) << rule);
    if (recent->open & facts->met)
        check(watch, recent->open & facts->met);
    recent->facts[recent->issued++ % REMEMBERED] = watch->facts;
    recent->wait_states += facts->wait_states;
    recent->open |= facts->opened;
    for (const HazardOpening *o = facts->opens; o < facts->opens + facts->open_count; o++)
        recent->expiry[o->point.rule] =
            MAX_OF(recent->expiry[o->point.rule], recent->wait_states + o->longest);
}

/* RDNA has errata instead. */
static bool cares(const Facts *facts)
{
    return !facts->errata.errata;
}

/* Keeps only the instructions that a rule can reach back to, and counts wait states from now. */
static void normalise(void *wave)
{
    Recent *recent = wave, kept = {0};
    for (unsigned since = 0; since < HAZARD_LONGEST && kept.issued < recent->issued;)
        since += recent_facts(recent, (unsigned)++kept.issued)->hazards.wait_states;
    for (unsigned age = 1; age <= kept.issued; age++)
        kept.facts[kept.issued - age] = recent_facts(recent, age);
    for (unsigned rule = 0; rule < HAZARD_COUNT; rule++) {
        if (recent->expiry[rule] <= recent->wait_states)
            continue;
        kept.expiry[rule] = recent->expiry[rule] - recent->wait_states;
        kept.open |= recent->open & UINT64_C(1) << rule;
    }
    *recent = kept;
}

_Static_assert(sizeof(Recent) <= MAX_PATH_BYTES, "it can be kept as a path's state");

const CheckerClass hazard_checker = {
    .kinds = CHECK_HAZARD,
    .wave_bytes = sizeof(Recent),
    .cares = cares,
    .before = before,
    .normalise = normalise,
};
