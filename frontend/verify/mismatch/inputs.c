#include "frontend/verify/mismatch/inputs.h"

#include "frontend/verify/inputs/placement.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_PIECES = 12, PLAIN_NUMBERS = 10 };

void print_number(NumberKind kind, unsigned bits, uint64_t value, Text *out)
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

static const char *describe_launch(Arena *arena, const InputPlan *plan, const Trial *trial)
{
    uint64_t items = trial_items(trial);
    const uint32_t *grid = trial->grid, *group = trial->group;
    if (items != group[0])
        return arena_printf(arena, "grid %u,%u,%u in workgroups of %u,%u,%u", grid[0], grid[1],
                            grid[2], group[0], group[1], group[2]);
    uint64_t all = low_bits((unsigned)MIN_OF(items, WAVE_LANES));
    FOR_EACH(slot, &plan->slots)
        if (slot->binding.kind == BINDING_MASK && (trial->mask & all) != all)
            return arena_printf(arena, "%" PRIu64 " lanes, of which 0x%" PRIx64 " are active",
                                items, trial->mask & all);
    return arena_printf(arena, "%" PRIu64 " lane%s", items, plural(items));
}

static int by_offset(const void *a, const void *b)
{
    const InputCell *left = a, *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static void print_cell(const InputCell *cell, Text *out)
{
    if (cell->is_poison)
        text_add(out, "poison");
    else if (cell->is_address)
        text_printf(out, "0x%" PRIx64, cell->bits);
    else
        print_number(cell->kind, 8 * cell->size, cell->bits, out);
}

static bool follows(const InputCell *earlier, const InputCell *cell)
{
    return cell->size == earlier->size && cell->offset == earlier->offset + earlier->size;
}

/* Sorted cells of one slot: "[0] 7, 9, [4..63] 1". */
static void print_cells(const InputCells *cells, bool is_buffer, Text *out)
{
    const InputCell *items = cells->items;
    size_t pieces = 0, i = 0;
    for (bool labelled = false; i < cells->count && pieces < MOST_PIECES; pieces++) {
        size_t end = i + 1;
        while (is_buffer && end < cells->count && follows(&items[end - 1], &items[end]) &&
               items[end].bits == items[i].bits && items[end].is_poison == items[i].is_poison)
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

static void print_input(const InputPlan *plan, const Trial *trial, size_t index, Text *out)
{
    const Slot *slot = &plan->slots.items[index];
    InputCells cells = {0};
    FOR_EACH(cell, &trial->cells)
        if (cell->slot == index)
            VEC_PUSH(&cells, *cell);
    FOR_EACH(cell, &cells)
        cell->offset = (int64_t)((uint64_t)cell->offset - (uint64_t)trial->pointers[index].shift);
    if (cells.count) {
        bool lone_value = slot->binding.kind == BINDING_LANE_VALUES && trial_items(trial) == 1 &&
                          cells.count == 1 && cells.items[0].offset == 0;
        qsort(cells.items, cells.count, sizeof(InputCell), by_offset);
        print_cells(&cells, slot->param.kind != PARAM_VALUE && !lone_value, out);
    } else if (slot->pinned) {
        text_printf(out, "%s (as given)", request_for(plan->request, index, &slot->param)->text);
    }
    VEC_FREE(&cells);
}

static const char *input_name(const InputPlan *plan, size_t index)
{
    uint32_t argument = plan->slots.items[index].binding.argument;
    return plan->slots.items[argument == NO_ARGUMENT ? index : argument].name;
}

/* Nothing, if it lies as a user would expect. */
static void print_pointer(const InputPlan *plan, const Trial *trial, size_t index, Text *out)
{
    const Slot *slot = &plan->slots.items[index];
    const Pointer *pointer = &trial->pointers[index];
    if (!slot->is_movable || !pointer_is_in_use(plan, trial, index))
        return;
    int64_t distance = pointer->shift - trial->pointers[pointer->owner].shift;
    const char *space = slot->space == slot->usual_space || slot->space == IR_SPACE_GLOBAL ? ""
                        : slot->space == IR_SPACE_LOCAL ? " in the LDS"
                                                        : " in scratch";
    if (pointer->is_null)
        text_add(out, "null");
    else if (pointer->owner != index && distance)
        text_printf(out, "%s %c %" PRId64 " bytes", input_name(plan, pointer->owner),
                    distance < 0 ? '-' : '+', distance < 0 ? -distance : distance);
    else if (pointer->owner != index)
        text_add(out, input_name(plan, pointer->owner));
    else if (pointer->shift > 0 && pointer->shift != slot->shift)
        text_printf(out, "an address %" PRId64 " byte%s into an aligned block%s", pointer->shift,
                    plural((uint64_t)pointer->shift), space);
    else if (*space)
        text_printf(out, "an address%s", space);
}

void describe_inputs(Arena *arena, const InputPlan *plan, const Trial *trial, Mismatch *mismatch)
{
    mismatch->launch = arena_printf(
        arena, "%s%s%s", describe_launch(arena, plan, trial),
        trial->straddles ? ", with buffers that cross a multiple of 4 GiB" : "",
        trial->is_trimmed ? ", with buffers that end where the IR stops using them" : "");
    VEC(InputShown) inputs = {0};
    for (int is_pointer = 1; is_pointer >= 0; is_pointer--) {
        for (size_t i = 0; i < plan->slots.count; i++) {
            Text value = {0};
            (is_pointer ? print_pointer : print_input)(plan, trial, i, &value);
            if (value.length)
                VEC_PUSH_IN(arena, &inputs,
                            (InputShown){arena_string(arena, input_name(plan, i)),
                                         arena_string(arena, value.data)});
            text_free(&value);
        }
    }
    mismatch->inputs = inputs.items;
    mismatch->input_count = inputs.count;
}
