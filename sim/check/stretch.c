/* Finds the stretches of hot code, and lets a wave run one at full speed if no checker objects. */
#include "sim/check/runner.h"

enum {
    MAX_LENGTH = 128,
    /* A stretch is halved if it is refused this often, and on more than one visit in so many. */
    FEW_REFUSALS = 4,
};

/* Whether it uses just the active lanes, and leaves the wave to go on in the same mode. */
static bool is_ordinary(const Facts *facts)
{
    const Inst *inst = &facts->inst;
    Format format = isa_row(inst)->format;
    if (facts->reaches_memory || facts->communicates || facts->is_relative)
        return false;
    if (format_is_vector_alu(format))
        return uses_active_lanes(inst);
    if (facts->is_wait)
        return !wait_adds_register(inst);
    switch (inst->op) {
    case OP_s_setreg_b32:
    case OP_s_setreg_imm32_b32:
    case OP_s_setvskip:
    case OP_s_set_gpr_idx_on:
    case OP_s_set_gpr_idx_off:
    case OP_s_setkill:
    case OP_s_sleep:
    case OP_s_sleep_var: return false;
    default: return format_is_scalar_alu(format);
    }
}

static unsigned watchers_of(const Checker *checker, const Site *site)
{
    return site->before & checker->running;
}

static bool may_join(const Checker *checker, const Site *site)
{
    if (site->facts.target != checker->target || !is_ordinary(&site->facts))
        return false;
    FOR_EACH_BIT(i, watchers_of(checker, site) & ~checker->path_followers) {
        const CheckerClass *class = checker->active[i];
        if (!(class->admits || class->pass) ||
            (class->is_settled && !class->is_settled(checker->watches[i].self, &site->facts)))
            return false;
    }
    return true;
}

/* A stretch in the making. */
typedef struct {
    const Facts *insts[MAX_LENGTH];
    StretchRegister registers[REG_CODE_COUNT];
    uint16_t numbers[REG_CODE_COUNT]; /* 1 + a code's place in `registers`, or 0 */
    bool changes_exec;
    Stretch stretch;
} Draft;

static void add_registers(Draft *draft, const RegRange *ranges, unsigned count, bool reads,
                          bool writes)
{
    for (const RegRange *range = ranges; range < ranges + count; range++) {
        for (unsigned code = range->first; code < range->first + range->count; code++) {
            if (!draft->numbers[code]) {
                draft->registers[draft->stretch.register_count] =
                    (StretchRegister){.code = (uint16_t)code, .waited = draft->stretch.wait};
                draft->numbers[code] = (uint16_t)++draft->stretch.register_count;
            }
            StretchRegister *touched = &draft->registers[draft->numbers[code] - 1];
            bool is_exec = code / 2 == REG_EXEC / 2;
            touched->is_input |= (reads || is_exec) && !touched->is_output;
            touched->is_output |= writes;
            draft->changes_exec |= writes && is_exec;
        }
    }
}

static void add_instruction(Draft *draft, const Facts *facts)
{
    const Effects *effects = &facts->effects;
    Stretch *stretch = &draft->stretch;
    draft->insts[stretch->length++] = facts;
    add_registers(draft, effects->reads, effects->read_count, true, false);
    add_registers(draft, effects->writes, effects->write_count, effects->merges, true);
    stretch->waits |= facts->is_wait;
    for (Counter c = 0; facts->is_wait && c < COUNTER_KINDS; c++)
        stretch->wait.count[c] = MIN_OF(stretch->wait.count[c], facts->wait.count[c]);
}

static RegisterCodes list_codes(Arena *arena, const Draft *draft, bool outputs)
{
    uint16_t codes[REG_CODE_COUNT];
    unsigned count = 0, scalars = 0;
    for (unsigned vector = 0; vector < 2; vector++) {
        scalars = count;
        for (unsigned i = 0; i < draft->stretch.register_count; i++) {
            StretchRegister touched = draft->registers[i];
            if (code_is_vgpr(touched.code) == vector &&
                (outputs ? touched.is_output : touched.is_input))
                codes[count++] = touched.code;
        }
    }
    return (RegisterCodes){arena_copy(arena, codes, count * sizeof *codes), scalars, count};
}

/* NULL where the code ends, or has not been run. */
static const Site *next_site(const Checker *checker, const Facts *facts)
{
    Flow flow = isa_flow(&facts->inst);
    uint64_t address = flow == FLOW_JUMP ? isa_branch_target(&facts->inst, facts->address)
                                         : facts->address + facts->inst.size;
    const IntValue *next = int_map_find(&checker->sites_by_address, address);
    return next && (flow == FLOW_NEXT || flow == FLOW_JUMP) && address != checker->kernel->end
               ? next->pointer
               : NULL;
}

NOT_INLINED const Stretch *find_stretch(Checker *checker, const Site *site, unsigned most)
{
    Arena *arena = &checker->shortcuts;
    Draft draft;
    Stretch *stretch = &draft.stretch;
    *stretch = (Stretch){.wait = WAIT_FOR_NOTHING};
    draft.changes_exec = false;
    memset(draft.numbers, 0, sizeof draft.numbers);
    for (; site && stretch->length < most && may_join(checker, site);
         site = next_site(checker, &site->facts)) {
        if (draft.changes_exec && format_is_vector_alu(isa_row(&site->facts.inst)->format))
            break;
        add_instruction(&draft, &site->facts);
        FOR_EACH_BIT(i, watchers_of(checker, site)) {
            stretch->followers |= checker->path_followers & 1u << i;
            stretch->judges |= (unsigned)(checker->active[i]->admits != NULL) << i;
            stretch->passers |= (unsigned)(checker->active[i]->pass != NULL) << i;
        }
        if (ends_or_branches(&site->facts.inst))
            stretch->last_branch = site->facts.address;
    }
    stretch->insts = arena_copy(arena, draft.insts, stretch->length * sizeof(const Facts *));
    stretch->registers =
        arena_copy(arena, draft.registers, stretch->register_count * sizeof *draft.registers);
    stretch->inputs = list_codes(arena, &draft, false);
    stretch->outputs = list_codes(arena, &draft, true);
    return arena_copy(arena, stretch, sizeof *stretch);
}

/* It is first used on the next visit, so none of it passes now. */
NOT_INLINED unsigned prepare_stretch(Checker *checker, Site *site)
{
    site->shortcuts.stretch = find_stretch(checker, site, MAX_LENGTH);
    checker->steps_due = MAX_OF(site->shortcuts.stretch->length, 1) - 1;
    return 0;
}

/* What is refused is often one instruction, so halving the stretch lets most of it through. */
NOT_INLINED void note_refusal(Checker *checker, Site *site)
{
    struct Shortcuts *shortcuts = &site->shortcuts;
    unsigned length = shortcuts->stretch->length;
    checker->steps_due = length - 1;
    if (++shortcuts->refusals < FEW_REFUSALS || length == 1 ||
        shortcuts->refusals < shortcuts->visits / FEW_REFUSALS)
        return;
    *shortcuts = (struct Shortcuts){.visits = HOT_VISITS,
                                    .alone = shortcuts->alone,
                                    .stretch = find_stretch(checker, site, length / 2)};
}

NOT_INLINED unsigned try_stretch(Checker *checker, Site *site, const Step *step, unsigned most)
{
    struct Shortcuts *shortcuts = &site->shortcuts;
    const Stretch *stretch = shortcuts->stretch;
    if (stretch->length > most) {
        checker->steps_due = stretch->length - 1;
        return 0;
    }
    if (checker->watched != step->wave)
        watch_wave(checker, step->group, step->wave_index);
    FOR_EACH_BIT(i, stretch->judges) {
        checker->watches[i].step = step;
        if (!checker->active[i]->admits(&checker->watches[i], stretch)) {
            note_refusal(checker, site);
            return 0;
        }
    }
    FOR_EACH_BIT(i, stretch->passers) {
        checker->watches[i].step = step;
        checker->active[i]->pass(&checker->watches[i], stretch);
    }
    if (stretch->followers && !path_follow_again(checker, &shortcuts->of_stretch))
        path_follow_anew(checker, (unsigned)__builtin_ctz(stretch->followers), step, stretch->insts,
                         stretch->length, &shortcuts->of_stretch);
    return stretch->length;
}

unsigned pass_stretch(void *self, const Step *step, unsigned most)
{
    Checker *checker = self;
    Site *site = site_of(checker, step);
    if (!site)
        return 0;
    struct Shortcuts *shortcuts = &site->shortcuts;
    shortcuts->visits += shortcuts->visits < UINT32_MAX;
    if (checker->steps_due) {
        checker->steps_due--;
        return 0;
    }
    if (!shortcuts->stretch)
        return shortcuts->visits < HOT_VISITS ? 0 : prepare_stretch(checker, site);
    return shortcuts->stretch->length && !(step->wave->mode & (MODE_GPR_INDEX | MODE_VSKIP))
               ? try_stretch(checker, site, step, most)
               : 0;
}

void forget_shortcuts(Checker *checker)
{
    FOR_EACH(site, &checker->sites)
        if (*site)
            (*site)->shortcuts = (struct Shortcuts){0};
    FOR_EACH(slot, &checker->slots)
        memset((*slot)->paths, 0, sizeof(*slot)->paths);
    paths_free(&checker->paths);
    arena_free(&checker->shortcuts);
    checker->steps_due = 0;
}
