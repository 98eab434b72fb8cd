/* Walks every path from an entry, and into what it calls, until no join learns anything new. */
#include "isa/object/entry_values.h"
#include "isa/object/loader.h"

#include <string.h>

enum { RETURN_ADDRESS_SGPR = 30, MOST_JOINS = 8192, MOST_STEPS = 1 << 23 };

typedef struct {
    uint64_t address;
    Holdings holdings;
    bool is_pending;
} Join;

typedef struct {
    CodeSurvey *survey;
    Follower follower;
    VEC(Join *) joins;
    IntMap by_address;
    bool is_last_pass; /* only then are the holdings final, and their uses kept */
} Walk;

static bool decode_at(const Program *program, const Target *target, uint64_t address, Inst *inst)
{
    const Segment *code = program_segment_at(program, address);
    uint64_t offset = code ? address - code->address : 0;
    return code && code->executable && code->bytes &&
           isa_decode(target, code->bytes + offset, code->size - offset, inst);
}

static void find_undefined(CodeSurvey *survey)
{
    const Program *program = survey->program;
    const Object *object = &program->detail->object;
    FOR_EACH(section, &object->sections) {
        FOR_EACH(relocation, &section->relocations) {
            const Symbol *symbol =
                relocation->symbol == NO_SYMBOL
                    ? NULL
                    : program_find_symbol(program, object->symbols.items[relocation->symbol].name);
            if (symbol && symbol->kind == SYMBOL_UNDEFINED && section_is_code(section) &&
                !relocation_rows[relocation->type].high)
                int_map_at(&survey->undefined,
                           program->base + section->address + relocation->offset)
                    ->pointer = (void *)symbol;
        }
    }
}

static void prepare_survey(CodeSurvey *survey)
{
    const Program *program = survey->program;
    FOR_EACH(code, &program->segments) {
        for (uint64_t at = code->address; code->executable && at < code->address + code->size;) {
            if (++survey->steps > MOST_STEPS)
                break;
            Inst inst;
            bool decoded = decode_at(program, program_target_at(program, at), at, &inst);
            if (decoded && isa_row(&inst)->immediate == IMM_BRANCH)
                int_map_at(&survey->joins, isa_branch_target(&inst, at));
            at += decoded ? inst.size : sizeof(uint32_t);
        }
    }
    FOR_EACH(symbol, &program->symbols) {
        int_map_at(&survey->covered, symbol->address);
        if (symbol->kind == SYMBOL_FUNCTION)
            int_map_at(&survey->functions, symbol->address);
    }
    find_undefined(survey);
    survey->is_ready = true;
}

void code_survey_free(CodeSurvey *survey)
{
    int_map_free(&survey->joins);
    int_map_free(&survey->functions);
    int_map_free(&survey->undefined);
    int_map_free(&survey->covered);
}

/* What a loop starts with is read in its first round, whatever comes back to it later. */
static bool merge(Held *known, Held other, bool is_loop)
{
    Held before = *known;
    bool same =
        known->kind == other.kind && known->code == other.code && known->number == other.number;
    if (known->kind >= HOLDS_ENTRY)
        known->on_some_paths |= !is_loop && (!same || other.on_some_paths);
    else if (other.kind >= HOLDS_ENTRY)
        *known = (Held){other.kind, true, other.code, other.number};
    else if (!same)
        *known = (Held){0};
    return memcmp(&before, known, sizeof before) != 0;
}

static void reach(Walk *walk, uint64_t address, const Holdings *holdings, bool is_loop)
{
    if (walk->is_last_pass)
        return;
    const IntValue *found = int_map_find(&walk->by_address, address);
    Join *join = found ? found->pointer : NULL;
    if (join) {
        for (size_t i = 0; i < HELD_COUNT; i++)
            join->is_pending |= merge(&join->holdings.held[i], holdings->held[i], is_loop);
    } else if (walk->joins.count == MOST_JOINS) {
        walk->follower.reads->is_partial = true;
    } else {
        join = HEAP_NEW(Join, 1);
        *join = (Join){address, *holdings, true};
        int_map_at(&walk->by_address, address)->pointer = join;
        VEC_PUSH(&walk->joins, join);
    }
}

/* The caller goes on with what it held, since compilers know what a callee leaves alone. */
static void call(Walk *walk, uint64_t callee)
{
    Holdings *now = &walk->follower.now;
    bool was_in_callee = now->in_callee;
    now->in_callee = true;
    if (callee)
        reach(walk, callee, now, was_in_callee);
    now->in_callee = was_in_callee;
    now->held[REG_VGPR] = (Held){0};
}

/* False where the path ends. `pointer` is what the first source held. */
static bool take_flow(Walk *walk, const Inst *inst, uint64_t at, Held pointer)
{
    Holdings *now = &walk->follower.now;
    EntryReads *reads = walk->follower.reads;
    Flow flow = isa_flow(inst);
    uint64_t target = flow <= FLOW_CALL          ? isa_branch_target(inst, at)
                      : pointer.kind == HOLDS_PC ? walk->survey->program->base + pointer.number
                                                 : 0;
    now->has_branched |= flow != FLOW_NEXT;
    if (flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL)
        call(walk, target);
    else if (flow == FLOW_END)
        reads->ends |= !now->in_callee;
    else if (flow != FLOW_NEXT && target)
        reach(walk, target, now, target <= at);
    else if (flow == FLOW_INDIRECT && !now->in_callee)
        reads->returns |= (pointer.kind == HOLDS_ENTRY && pointer.code == RETURN_ADDRESS_SGPR) ||
                          (!pointer.kind && inst->src[0].code == RETURN_ADDRESS_SGPR);
    return flow != FLOW_JUMP && flow != FLOW_INDIRECT && flow != FLOW_END;
}

static void note_place(Walk *walk, const Inst *inst, uint64_t at)
{
    CodeSurvey *survey = walk->survey;
    IntValue *label = int_map_find(&survey->covered, at);
    if (label)
        label->number |= !walk->follower.now.in_callee;
    const IntValue *found = int_map_find(&survey->undefined, at + inst->size - sizeof(uint32_t));
    if (found)
        VEC_PUSH_IN(survey->arena, &walk->follower.reads->undefined,
                    (UndefinedUse){found->pointer, at});
}

static void walk_from(Walk *walk, const Join *join)
{
    CodeSurvey *survey = walk->survey;
    Follower *follower = &walk->follower;
    follower->now = join->holdings;
    Inst inst;
    for (uint64_t at = join->address; decode_at(survey->program, follower->target, at, &inst);) {
        if (++survey->steps > MOST_STEPS) {
            follower->reads->is_partial = true;
            return;
        }
        if (walk->is_last_pass)
            note_place(walk, &inst, at);
        Held pointer =
            inst.src[0].code < REG_SCALAR_COUNT ? follower->now.held[inst.src[0].code] : (Held){0};
        follow_instruction(follower, &inst, at);
        if (!take_flow(walk, &inst, at, pointer))
            return;
        at += inst.size;
        if (int_map_find(&survey->functions, at))
            return;
        if (int_map_find(&survey->joins, at)) {
            reach(walk, at, &follower->now, false);
            return;
        }
    }
}

/* Loads of arguments, a wait, and a branch past where the hardware would have started. */
static uint8_t find_preloaded_end(const Program *program, const Kernel *entry)
{
    unsigned end = 0;
    Inst inst;
    for (uint64_t at = entry->entry; decode_at(program, entry->target, at, &inst);
         at += inst.size) {
        if (inst.op == OP_s_branch)
            return end <= ENTRY_SGPRS ? (uint8_t)end : 0;
        if (isa_row(&inst)->method == METHOD_SCALAR)
            end = MAX_OF(end, (unsigned)inst.dst[0].code + inst.dst[0].dwords);
        else if (inst.op != OP_s_waitcnt)
            break;
    }
    return 0;
}

static int compare_loads(const void *left, const void *right)
{
    const LoadedDword *a = left, *b = right;
    return a->base != b->base ? a->base - b->base
                              : (a->offset > b->offset) - (a->offset < b->offset);
}

static void list_loads(Arena *arena, const IntMap *loads, EntryReads *reads)
{
    for (size_t i = 0; i < loads->capacity; i++) {
        const struct IntSlot *slot = &loads->slots[i];
        if (slot->used)
            VEC_PUSH_IN(arena, &reads->loads,
                        (LoadedDword){(uint8_t)(slot->key >> 32), (uint8_t)slot->value.number,
                                      (uint32_t)slot->key});
    }
    if (reads->loads.count)
        qsort(reads->loads.items, reads->loads.count, sizeof(LoadedDword), compare_loads);
}

static void settle(Walk *walk)
{
    for (bool changed = true; changed && !walk->follower.reads->is_partial;) {
        changed = false;
        for (size_t i = 0; i < walk->joins.count; i++) {
            Join *join = walk->joins.items[i];
            if (!join->is_pending)
                continue;
            join->is_pending = false;
            changed = true;
            walk_from(walk, join);
        }
    }
}

void entry_reads_find(CodeSurvey *survey, const Kernel *entry, EntryReads *reads)
{
    if (!survey->is_ready)
        prepare_survey(survey);
    *reads = (EntryReads){0};
    Walk *walk = HEAP_NEW(Walk, 1);
    Follower *follower = &walk->follower;
    walk->survey = survey;
    follower->program = survey->program;
    follower->target = entry->target;
    follower->reads = reads;
    for (unsigned i = 0; i < ENTRY_SGPRS; i++)
        follower->now.held[i] = (Held){.kind = HOLDS_ENTRY, .code = (uint16_t)i};
    for (unsigned i = REG_VGPR; i < REG_VGPR + ENTRY_VGPRS; i++)
        follower->now.held[i] = (Held){.kind = HOLDS_ENTRY, .code = (uint16_t)i};
    reach(walk, entry->entry, &follower->now, false);
    settle(walk);

    *reads = (EntryReads){.scratch_offset_sgpr = NO_ENTRY_SGPR,
                          .flat_scratch_sgpr = NO_ENTRY_SGPR,
                          .preloaded_end = find_preloaded_end(survey->program, entry),
                          .is_partial = reads->is_partial};
    int_map_free(&follower->loads);
    walk->is_last_pass = true;
    FOR_EACH(join, &walk->joins) {
        walk_from(walk, *join);
        free(*join);
    }
    list_loads(survey->arena, &follower->loads, reads);
    int_map_free(&follower->loads);
    int_map_free(&walk->by_address);
    VEC_FREE(&walk->joins);
    free(walk);
}
