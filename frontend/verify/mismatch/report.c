#include "frontend/verify/mismatch/report.h"

#include "frontend/verify/mismatch/inputs.h"
#include "frontend/verify/mismatch/origin.h"

#include <inttypes.h>
#include <string.h>

static const char *take(Arena *arena, Text *text)
{
    const char *copy = arena_string(arena, text_string(text));
    text_free(text);
    return copy;
}

static const char *describe_call(Arena *arena, const InputPlan *plan, const Trial *trial,
                                 const StandIn *stand_in, uint64_t offset)
{
    uint64_t entry = offset / stand_in->call_bytes, at = offset % stand_in->call_bytes;
    uint32_t items = plan->harness->options.stand_ins->items;
    Text text = {0};
    for (uint32_t i = stand_in->function->argument_count; i-- > 0 && !text.length;) {
        const StandInParameter *parameter = &stand_in->parameters[i];
        if (parameter->reads && at >= parameter->read_at)
            text_printf(&text, "byte %" PRIu64 " behind argument %u of ", at - parameter->read_at,
                        i);
        else if (at > parameter->value_at)
            text_printf(&text, "byte %" PRIu64 " of argument %u of ", at - parameter->value_at, i);
        else if (at == parameter->value_at)
            text_printf(&text, "argument %u of ", i);
    }
    text_printf(&text, "%scall %" PRIu64 " (to @%s)", text.length ? "" : "the mark of ",
                entry / items + 1, stand_in->function->name);
    if (trial_items(trial) > 1)
        text_printf(&text, " in lane %" PRIu64, entry % items);
    return take(arena, &text);
}

static const char *describe_where(Arena *arena, const InputPlan *plan, const Witness *witness)
{
    const Outcome *outcome = &witness->outcome;
    int64_t offset = (int64_t)outcome->comparison.offset, size = outcome->comparison.size;
    const char *name = outcome->region->name;
    if (outcome->slot == SIZE_MAX) {
        name = arena_printf(arena, "@%s", name);
    } else {
        const Binding *binding = &plan->slots.items[outcome->slot].binding;
        const IrGlobal *variable = plan->slots.items[outcome->slot].variable;
        const StandIn *stand_in =
            variable ? stand_in_of(plan->harness->options.stand_ins, variable) : NULL;
        if (stand_in && variable == stand_in->calls)
            return describe_call(arena, plan, &witness->trial, stand_in, (uint64_t)offset);
        offset = (int64_t)((uint64_t)offset - witness->trial.extents[outcome->slot].before -
                           (uint64_t)witness->trial.pointers[outcome->slot].shift);
        if (binding->kind == BINDING_RESULTS && outcome->comparison.store) {
            int64_t whole = (int64_t)binding->type->size;
            name = trial_items(&witness->trial) == 1
                       ? "result"
                       : arena_printf(arena, "lane %" PRId64 "'s result", offset / whole);
            offset %= whole;
            if ((int64_t)binding->type->store_size == size)
                return name;
        }
    }
    return offset % size ? arena_printf(arena, "%s[byte %" PRId64 "]", name, offset)
                         : arena_printf(arena, "%s[%" PRId64 "]", name, offset / size);
}

static const char *describe_value(Arena *arena, const InterpComparison *comparison, uint64_t value)
{
    const IrType *type = comparison->type;
    bool typed = type && type->store_size == comparison->size;
    Text text = {0};
    print_number(typed ? number_kind(type) : NUMBER_INTEGER,
                 typed ? type->bits : 8 * comparison->size, value, &text);
    return take(arena, &text);
}

static Place copy_place(Arena *arena, Place place)
{
    place.file = place.file ? arena_string(arena, place.file) : NULL;
    place.text = place.text ? arena_string(arena, place.text) : NULL;
    return place;
}

/* The harness's own store stands for the function's `ret`, and has no line. */
static Place ir_place(Arena *arena, const IrInst *inst)
{
    if (!inst || !inst->loc.file)
        return (Place){0};
    Text text = {0};
    ir_print_inst(&text, inst);
    return (Place){.file = arena_string(arena, inst->loc.file->name),
                   .line = loc_line(inst->loc),
                   .column = loc_column(inst->loc),
                   .text = take(arena, &text)};
}

static Place code_place(Arena *arena, const Candidate *candidate, uint64_t address)
{
    return address ? copy_place(arena, program_place(candidate->program, address, arena))
                   : (Place){0};
}

static const char *describe_memory(Arena *arena, const Witness *witness, InputPlan *plan,
                                   const Candidate *candidate, Mismatch *mismatch)
{
    const InterpComparison *comparison = &witness->outcome.comparison;
    /* The padding of a narrow type is not worth a mention. */
    const char *rest = comparison->allowed + strspn(comparison->allowed, "0123456789abcdefx");
    bool one_value = starts_with(comparison->allowed, "0x") &&
                     (!*rest || (comparison->type && comparison->type->bits % 8 && *rest == ';'));
    mismatch->where = describe_where(arena, plan, witness);
    mismatch->actual = describe_value(arena, comparison, comparison->actual);
    mismatch->expected = one_value || !comparison->store
                             ? describe_value(arena, comparison, comparison->expected)
                             : arena_string(arena, comparison->allowed);
    if (comparison->store &&
        !stand_in_of(plan->harness->options.stand_ins, comparison->store->parent->parent->global))
        mismatch->reference = ir_place(arena, comparison->store);
    if (candidate->program) {
        Origin origin = origin_of(witness, plan, candidate);
        mismatch->writer = code_place(arena, candidate, origin.store);
        mismatch->producer = code_place(arena, candidate, origin.producer);
        mismatch->lane = origin.lane;
    } else if (comparison->actual == comparison->expected) {
        mismatch->actual = "poison, undef or less tightly defined";
    }
    if (!comparison->store)
        return arena_printf(arena, "%s became %s, but the IR never writes there", mismatch->where,
                            mismatch->actual);
    return arena_printf(arena, "%s is %s, but should be %s", mismatch->where, mismatch->actual,
                        mismatch->expected);
}

static const char *describe_finding(Arena *arena, const Outcome *outcome, Mismatch *mismatch)
{
    const Finding *finding = &outcome->findings.list.items[0];
    mismatch->writer = copy_place(arena, finding->place);
    mismatch->producer = copy_place(arena, finding->cause);
    mismatch->lane = finding->lane;
    mismatch->fix = finding->fix ? arena_string(arena, finding->fix) : NULL;
    return arena_printf(arena, "%s: %s", outcome->mismatch, finding->message);
}

void report_mismatch(Arena *arena, const Witness *witness, InputPlan *plan,
                     const Candidate *candidate, Judgement *judgement)
{
    const Outcome *outcome = &witness->outcome;
    Mismatch *mismatch = ARENA_NEW(arena, Mismatch, 1);
    *mismatch = (Mismatch){.kind = outcome->mismatch, .lane = NO_LANE};
    describe_inputs(arena, plan, &witness->trial, mismatch);
    judgement->mismatch = mismatch;
    judgement->reason = outcome->region ? describe_memory(arena, witness, plan, candidate, mismatch)
                                        : describe_finding(arena, outcome, mismatch);
    if (outcome->disputed) {
        mismatch->disputed = arena_string(arena, outcome->disputed);
        judgement->reason = arena_printf(arena, "%s; this may rest on a disputed rule: %s",
                                         judgement->reason, mismatch->disputed);
    }
}
