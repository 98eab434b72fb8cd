#include "frontend/verify/mismatch/report.h"

#include "frontend/verify/mismatch/origin.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_PIECES = 12, PLAIN_NUMBERS = 10 };

static const char *take(Arena *arena, Text *text)
{
    const char *copy = arena_string(arena, text_string(text));
    text_free(text);
    return copy;
}

/* In decimal and, unless that says it all, as bits. */
static void print_number(NumberKind kind, unsigned bits, uint64_t value, Text *out)
{
    value &= low_bits(bits);
    if (kind != NUMBER_INTEGER && isnan(number_to_double(kind, value)))
        text_add(out, "nan");
    else if (kind == NUMBER_BFLOAT)
        text_printf(out, "%g", number_to_double(kind, value));
    else if (kind != NUMBER_INTEGER)
        scalar_print(scalar_of('f', bits / 8), value, out);
    else if (bits > 1 && value >> (bits - 1))
        text_printf(out, "%" PRId64, (int64_t)(value | ~low_bits(bits)));
    else
        text_printf(out, "%" PRIu64, value);
    if (kind != NUMBER_INTEGER || value >= PLAIN_NUMBERS)
        text_printf(out, " (0x%0*" PRIx64 ")", (int)divide_up(bits, 4), value);
}

static const char *describe_launch(Arena *arena, const Plan *plan, const Trial *trial)
{
    uint64_t items = trial_items(trial);
    const uint32_t *grid = trial->grid, *group = trial->group;
    if (items != group[0])
        return arena_printf(arena, "grid %u,%u,%u in workgroups of %u,%u,%u", grid[0], grid[1],
                            grid[2], group[0], group[1], group[2]);
    uint64_t all = low_bits((unsigned)MIN_OF(items, WAVE_LANES));
    FOR_EACH(slot, &plan->slots)
        if (slot->port.kind == PORT_MASK && (trial->mask & all) != all)
            return arena_printf(arena, "%" PRIu64 " lanes, of which 0x%" PRIx64 " are active",
                                items, trial->mask & all);
    return arena_printf(arena, "%" PRIu64 " lane%s", items, plural(items));
}

static int by_offset(const void *a, const void *b)
{
    const Cell *left = a, *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static void print_cell(const Cell *cell, Text *out)
{
    if (cell->is_address)
        text_printf(out, "0x%" PRIx64, cell->bits);
    else
        print_number(cell->kind, 8 * cell->size, cell->bits, out);
}

static bool follows(const Cell *earlier, const Cell *cell)
{
    return cell->size == earlier->size && cell->offset == earlier->offset + earlier->size;
}

/* Sorted cells of one slot: "[0] 7, 9, [4..63] 1". */
static void print_cells(const Cells *cells, bool is_buffer, Text *out)
{
    const Cell *items = cells->items;
    size_t pieces = 0, i = 0;
    for (bool labelled = false; i < cells->count && pieces < MOST_PIECES; pieces++) {
        size_t end = i + 1;
        while (is_buffer && end < cells->count && follows(&items[end - 1], &items[end]) &&
               items[end].bits == items[i].bits)
            end++;
        int64_t size = items[i].size, index = items[i].offset / size;
        text_add(out, i ? ", " : "");
        if (is_buffer && items[i].offset % size)
            text_printf(out, "[byte %" PRId64 "] ", items[i].offset);
        else if (end > i + 1)
            text_printf(out, "[%" PRId64 "..%" PRId64 "] ", index, index + (int64_t)(end - i - 1));
        else if (is_buffer && (!labelled || !follows(&items[i - 1], &items[i])))
            text_printf(out, "[%" PRId64 "] ", index);
        labelled = end == i + 1;
        print_cell(&items[i], out);
        i = end;
    }
    if (i < cells->count)
        text_printf(out, ", and %zu more", cells->count - i);
}

static void print_input(const Plan *plan, const Trial *trial, size_t index, Text *out)
{
    const Slot *slot = &plan->slots.items[index];
    Cells cells = {0};
    FOR_EACH(cell, &trial->cells)
        if (cell->slot == index)
            VEC_PUSH(&cells, *cell);
    if (cells.count) {
        bool lone_value = slot->port.kind == PORT_LANE_VALUES && trial_items(trial) == 1 &&
                          cells.count == 1 && cells.items[0].offset == 0;
        qsort(cells.items, cells.count, sizeof(Cell), by_offset);
        print_cells(&cells, slot->param.kind != PARAM_VALUE && !lone_value, out);
    } else if (slot->pinned) {
        text_printf(out, "%s (as given)", request_for(plan->request, index, &slot->param)->text);
    }
    VEC_FREE(&cells);
}

static void describe_inputs(Arena *arena, const Plan *plan, const Trial *trial, Mismatch *mismatch)
{
    InputShown *inputs = ARENA_NEW(arena, InputShown, plan->slots.count);
    for (size_t i = 0; i < plan->slots.count; i++) {
        Text value = {0};
        print_input(plan, trial, i, &value);
        if (value.length)
            inputs[mismatch->input_count++] = (InputShown){
                arena_string(arena, plan->slots.items[i].name), arena_string(arena, value.data)};
        text_free(&value);
    }
    mismatch->inputs = inputs;
}

static const char *describe_where(Arena *arena, const Plan *plan, const Witness *witness)
{
    const Outcome *outcome = &witness->outcome;
    int64_t offset = (int64_t)outcome->comparison.offset, size = outcome->comparison.size;
    const char *name = outcome->region->name;
    if (outcome->slot == SIZE_MAX) {
        name = arena_printf(arena, "@%s", name);
    } else {
        const Port *port = &plan->slots.items[outcome->slot].port;
        offset -= (int64_t)witness->trial.extents[outcome->slot].before;
        if (port->kind == PORT_RESULTS && outcome->comparison.store) {
            int64_t whole = (int64_t)port->type->size;
            name = trial_items(&witness->trial) == 1
                       ? "result"
                       : arena_printf(arena, "lane %" PRId64 "'s result", offset / whole);
            offset %= whole;
            if ((int64_t)port->type->store_size == size)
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

static const char *describe_memory(Arena *arena, const Witness *witness, Plan *plan,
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

void report_mismatch(Arena *arena, const Witness *witness, Plan *plan, const Candidate *candidate,
                     Judgement *judgement)
{
    const Outcome *outcome = &witness->outcome;
    Mismatch *mismatch = ARENA_NEW(arena, Mismatch, 1);
    *mismatch = (Mismatch){.kind = outcome->mismatch,
                           .launch = describe_launch(arena, plan, &witness->trial),
                           .lane = NO_LANE};
    if (witness->trial.straddles)
        mismatch->launch = arena_printf(arena, "%s, with buffers that cross a multiple of 4 GiB",
                                        mismatch->launch);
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
