#include "frontend/verify/inputs/setup.h"

#include "frontend/verify/inputs/placement.h"

#include <string.h>

enum { STAGE_WORK = 300, BYTES_PER_WORK = 16 };

/* A missing or stray store shows only against bytes that differ from what is stored. */
static void fill_with_noise(uint8_t *bytes, uint64_t size, uint64_t seed)
{
    Random random = {mix_bits(seed)};
    uint64_t word, whole = size - size % sizeof word;
    for (uint64_t offset = 0; offset < whole; offset += sizeof word) {
        word = random_bits(&random);
        memcpy(bytes + offset, &word, sizeof word);
    }
    word = random_bits(&random);
    memcpy(bytes + whole, &word, size - whole);
}

static bool promises_wide_alignment(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->argument_attrs[i].align > REGION_ALIGNMENT)
            return true;
    return false;
}

uint64_t straddling_base(const InputPlan *plan, const Trial *trial, size_t index)
{
    const uint64_t spacing = UINT64_C(1) << 36;
    const Slot *slot = &plan->slots.items[index];
    uint64_t boundary = (index + 1) * spacing;
    /* Inputs hold addresses of the pointees, so those stay where they are. */
    if (!trial->straddles || index >= plan->param_count || index == plan->pointees ||
        slot->param.kind != PARAM_BUFFER || boundary >= ADDRESS_BUFFERS ||
        promises_wide_alignment(plan->harness->function))
        return 0;
    return boundary - (trial->extents[index].before / REGION_ALIGNMENT + 1) * REGION_ALIGNMENT;
}

static Region *add_region(const Slot *slot, uint64_t base, uint64_t size, const Program *program,
                          Memory *memory, Diag *diag)
{
    const Symbol *symbol =
        slot->variable && program ? program_find_symbol(program, slot->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_UNDEFINED)
        base = symbol->address;
    return base ? memory_add_at(memory, REGION_BUFFER, slot->name, base, size, diag)
                : memory_add(memory, REGION_BUFFER, slot->name, size, diag);
}

static bool make_slot(InputPlan *plan, const Trial *trial, size_t index, const Program *program,
                      TrialSetup *setup, Diag *diag)
{
    const Slot *slot = &plan->slots.items[index];
    Extent extent = trial->extents[index];
    uint64_t size = extent.before + extent.after;
    uint8_t *bytes;
    if (slot->param.kind != PARAM_VALUE &&
        (trial->pointers[index].owner != index || trial->pointers[index].is_null))
        return true;
    if (slot->param.kind == PARAM_VALUE) {
        bytes = arena_array(&setup->memory.arena, size + sizeof(uint64_t), 1);
    } else {
        Region *region = add_region(slot, straddling_base(plan, trial, index), size, program,
                                    &setup->memory, diag);
        if (!region)
            return false;
        region->type = slot->param.type;
        setup->regions[index] = region;
        bytes = region->bytes;
    }
    if (slot->pinned)
        memcpy(bytes, slot->pinned, size);
    else if (slot->binding.kind == BINDING_STRIDE)
        memcpy(bytes, &trial->stride, sizeof trial->stride);
    else if (slot->binding.kind == BINDING_MASK)
        memcpy(bytes, &trial->mask, sizeof trial->mask);
    else if (slot->binding.kind == BINDING_PLACE)
        memcpy(bytes, &(uint32_t){place_word(plan, trial, index)}, sizeof(uint32_t));
    else if (trial->noise)
        fill_with_noise(bytes, size, trial->noise + index);
    setup->bytes[index] = bytes + extent.before;
    plan->work += size / BYTES_PER_WORK;
    return true;
}

static Argument make_argument(const InputPlan *plan, const Trial *trial, size_t index,
                              TrialSetup *setup)
{
    Argument argument = {.param = plan->slots.items[index].param};
    const Pointer *pointer = &trial->pointers[index];
    if (argument.param.kind == PARAM_VALUE) {
        argument.value = setup->bytes[index];
        return argument;
    }
    const Region *region = setup->regions[pointer->owner];
    uint64_t offset = trial->extents[pointer->owner].before + (uint64_t)pointer->shift;
    argument.buffer = region ? region->name : NULL;
    if (argument.param.kind == PARAM_LDS) {
        argument.lds_bytes = (uint32_t)region->size;
        argument.lds_offset = (int32_t)offset;
        return argument;
    }
    uint64_t address = region ? region->base + offset : 0;
    argument.value = arena_copy(&setup->memory.arena, &address, sizeof address);
    return argument;
}

static void put_cell(const InputPlan *plan, const Trial *trial, const InputCell *cell,
                     TrialSetup *setup)
{
    const Region *region = setup->regions[cell->slot];
    uint64_t origin =
        region ? trial->extents[cell->slot].before : plan->slots.items[cell->slot].param.offset;
    memcpy(setup->bytes[cell->slot] + cell->offset, &cell->bits, cell->size);
    if (cell->is_poison)
        VEC_PUSH_IN(&setup->memory.arena, &setup->poison,
                    (InterpBytes){region, origin + (uint64_t)cell->offset, cell->size});
}

bool trial_setup_build(InputPlan *plan, const Trial *trial, const Program *program,
                       TrialSetup *setup, Diag *diag)
{
    *setup = (TrialSetup){.launch = {.dynamic_lds_bytes = plan->dynamic_lds_bytes,
                                     .max_steps = trial->max_steps,
                                     .garbage_seed = trial->noise,
                                     .dimensions = MAX_OF(plan->request->dimensions, 1),
                                     .threads = 1}};
    Arena *arena = &setup->memory.arena;
    Launch *launch = &setup->launch;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = trial->grid[axis];
        launch->group[axis] = trial->group[axis];
        launch->offset[axis] = plan->request->global_offset[axis];
        if (trial->grid[axis] > 1)
            launch->dimensions = MAX_OF(launch->dimensions, axis + 1);
    }
    setup->regions = ARENA_NEW(arena, Region *, plan->slots.count);
    setup->bytes = ARENA_NEW(arena, uint8_t *, plan->slots.count);
    for (size_t i = 0; i < plan->slots.count; i++) {
        if (!make_slot(plan, trial, i, program, setup, diag))
            return false;
        if (i < plan->param_count)
            VEC_PUSH_IN(arena, &launch->arguments, make_argument(plan, trial, i, setup));
    }
    FOR_EACH(cell, &trial->cells)
        put_cell(plan, trial, cell, setup);
    plan->work += STAGE_WORK;
    return true;
}

void trial_setup_free(TrialSetup *setup)
{
    memory_free(&setup->memory);
}
