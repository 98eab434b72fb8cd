#include "frontend/verify/inputs/harden.h"

enum { TRIMMING_PERIOD = 7, POISON_PERIOD = 2, SCALAR_LOAD_BYTES = 4 };

/* The LangRef lets a load be widened up to its alignment. Hardware reads a whole word at least. */
static uint64_t safe_grain(const InputPlan *plan)
{
    uint64_t grain =
        MAX_OF(plan->harness->summary.alignment, plan->options.against_ir ? 1 : SCALAR_LOAD_BYTES);
    FOR_EACH(slot, &plan->slots)
        grain = MAX_OF(grain, slot->attrs ? slot->attrs->align : 0);
    return grain;
}

/* From the buffer's origin. */
static uint64_t needed_bytes(const InputPlan *plan, const Trial *trial, const Reference *reference,
                             size_t owner)
{
    int64_t before = (int64_t)trial->extents[owner].before;
    InterpRange touched = interp_touched(reference->run, reference->setup.regions[owner]);
    int64_t end = touched.end > touched.begin ? (int64_t)touched.end - before : 0;
    FOR_EACH(cell, &trial->cells)
        if (cell->slot == owner)
            end = MAX_OF(end, cell->offset + cell->size);
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (trial->pointers[i].owner != owner || !slot->attrs)
            continue;
        uint64_t promised = slot->attrs->type ? slot->attrs->type->size
                            : ir_find_attr(slot->attrs, "dereferenceable_or_null")
                                ? slot->extent.after
                                : slot->attrs->dereferenceable;
        uint64_t lanes = slot->binding.kind == BINDING_SPREAD ? trial_items(trial) : 1;
        if (promised)
            end = MAX_OF(end, trial->pointers[i].shift +
                                  (int64_t)((lanes - 1) * trial->stride + promised));
    }
    return (uint64_t)MAX_OF((int64_t)align_up((uint64_t)(end + before), safe_grain(plan)) - before,
                            0);
}

/* A stray access to the LDS does no harm on the hardware, so only other IR is held to it. */
static bool trim(const InputPlan *plan, Trial *trial, const Reference *reference)
{
    for (size_t i = 0; i < plan->param_count; i++) {
        const Slot *slot = &plan->slots.items[i];
        if (!slot->is_movable || !reference->setup.regions[i] || i == plan->pointees ||
            slot->usage->by_descriptor ||
            (slot->space == IR_SPACE_LOCAL && !plan->options.against_ir))
            continue;
        trial->extents[i].after =
            MIN_OF(trial->extents[i].after, needed_bytes(plan, trial, reference, i));
        trial->is_trimmed = true;
    }
    return trial->is_trimmed;
}

static bool may_be_poison(const InputPlan *plan, const InputCell *cell)
{
    const Slot *slot = &plan->slots.items[cell->slot];
    bool is_argument =
        slot->param.kind == PARAM_VALUE ||
        (slot->binding.kind == BINDING_LANE_VALUES && slot->binding.type == slot->type);
    return !cell->is_address && !(is_argument && slot->attrs->flags & IR_ATTR_NOUNDEF);
}

/* Poison in a divisor, a condition or an index is undefined, so most trials choose one slot. */
static bool poison(InputPlan *plan, Trial *trial)
{
    if (!trial->cells.count)
        return false;
    uint32_t slot = trial->cells.items[random_below(&plan->random, trial->cells.count)].slot;
    bool everywhere = random_chance(&plan->random, 20), any = false;
    FOR_EACH(cell, &trial->cells) {
        cell->is_poison = (everywhere || cell->slot == slot) && may_be_poison(plan, cell) &&
                          random_chance(&plan->random, everywhere ? 30 : 60);
        any |= cell->is_poison;
    }
    return any;
}

void harden_trial(InputPlan *plan, uint32_t number, Trial *trial, Reference *reference)
{
    bool trims = number % TRIMMING_PERIOD == 1 || (trial_items(trial) == 1 && number % 2);
    bool poisons = plan->options.against_ir && !trial->tame && number % POISON_PERIOD == 0;
    if (!trims && !poisons)
        return;
    Trial harder = trial_clone(plan, trial);
    Reference rerun = {0};
    bool changed = (trims && trim(plan, &harder, reference)) || (poisons && poison(plan, &harder));
    harder.tame = false;
    if (changed && reference_run(plan, &harder, NULL, false, &rerun)) {
        trial_free(trial);
        reference_free(reference);
        *trial = harder;
        *reference = rerun;
        return;
    }
    reference_free(&rerun);
    trial_free(&harder);
}
