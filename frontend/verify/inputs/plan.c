#include "frontend/verify/inputs/plan.h"

#include "core/limits.h"

#include <inttypes.h>
#include <string.h>

enum {
    FIRST_BUFFER_BYTES = 512,
    FIRST_LDS_BYTES = 64,
    DYNAMIC_LDS_BYTES = 4096,
    LEAST_ALIGNMENT = 16,
    USUAL_GROUP_ITEMS = 256,
    USUAL_MAX_STEPS = 20000,
};

ScalarType scalar_type_of(const IrType *type)
{
    while (type && ir_is_aggregate(type) && type->count)
        type = ir_member_type(type, 0);
    if (!type)
        return SCALAR_UNKNOWN;
    type = ir_scalar(type);
    return scalar_of(ir_is_float(type) && type->kind != IR_TYPE_BFLOAT ? 'f' : 'u', type->size);
}

static bool is_per_lane(const Slot *slot)
{
    return slot->binding.kind == BINDING_LANE_VALUES || slot->binding.kind == BINDING_RESULTS;
}

static void widen_stride(InputPlan *plan, const IrAttrs *attrs)
{
    uint64_t bytes = attrs->type ? attrs->type->size : attrs->dereferenceable;
    uint64_t alignment = MAX_OF(plan->stride & -plan->stride, attrs->align);
    plan->stride = (uint32_t)align_up(MAX_OF(plan->stride, bytes), alignment);
}

static Slot parameter_slot(InputPlan *plan, uint32_t index)
{
    const Harness *harness = plan->harness;
    const IrFunction *function = harness->function;
    Slot slot = {.param = interp_signature(plan->program)->params[index],
                 .binding = harness->bindings[index],
                 .place = NO_SLOT};
    const char *name = slot.param.name;
    uint64_t number;
    slot.name = name && *name && !key_position(name, &number)
                    ? name
                    : arena_printf(&plan->arena, "arg%" PRIu32, index);
    slot.extent.after = slot.param.kind == PARAM_LDS ? FIRST_LDS_BYTES : FIRST_BUFFER_BYTES;
    if (slot.binding.argument != NO_ARGUMENT) {
        const IrValue *argument = function->arguments[slot.binding.argument];
        const IrAttrs *attrs = slot.attrs = &function->argument_attrs[argument->id];
        slot.type = argument->type;
        slot.usage = usage_of(&plan->usages, function, argument);
        slot.element = slot.usage->element;
        slot.extent.after = MAX_OF(slot.extent.after, attrs->dereferenceable);
        if (slot.binding.kind == BINDING_SPREAD)
            widen_stride(plan, attrs);
    }
    if (is_per_lane(&slot)) {
        slot.extent.after = MAX_OF(slot.binding.type->size * WAVE_LANES, 1);
        slot.param.type = scalar_type_of(slot.binding.type);
    } else if (slot.param.kind == PARAM_VALUE) {
        slot.extent.after = slot.param.size;
    } else {
        slot.param.type = scalar_type_of(slot.element);
    }
    if (slot.param.kind == PARAM_LDS)
        slot.param.pointee_align =
            (uint32_t)MAX_OF(MAX_OF(slot.param.pointee_align, slot.attrs->align),
                             MAX_OF(harness->summary.alignment, LEAST_ALIGNMENT));
    /* The LDS of a flat pointer takes room only in the trials that use it. */
    if (slot.param.kind == PARAM_LDS && slot.type->space == IR_SPACE_FLAT)
        slot.extent.after = 0;
    return slot;
}

static void note_pointer(InputPlan *plan, size_t index)
{
    Slot *slot = &plan->slots.items[index];
    BindingKind kind = slot->binding.kind;
    if (kind == BINDING_PLACE)
        for (Slot *other = plan->slots.items; other <= slot; other++)
            if (other->binding.argument == slot->binding.argument)
                other->place = index;
    bool is_passed =
        (kind == BINDING_DIRECT || kind == BINDING_SPREAD) && slot->param.kind != PARAM_VALUE;
    if (!is_passed && kind != BINDING_PLACE && index != plan->pointees)
        return;
    slot->is_movable = !slot->fixed_size &&
                       (!slot->attrs || !plan->slots.items[slot->binding.argument].fixed_size);
    slot->space = kind == BINDING_PLACE           ? IR_SPACE_PRIVATE
                  : slot->param.kind == PARAM_LDS ? IR_SPACE_LOCAL
                                                  : IR_SPACE_GLOBAL;
    slot->usual_space =
        slot->type && slot->type->space != IR_SPACE_FLAT ? slot->type->space : IR_SPACE_GLOBAL;
}

static bool pin_each_lane(InputPlan *plan, Slot *slot, const ArgumentRequest *given, Diag *diag)
{
    const IrType *type = slot->binding.type;
    Param one = {.name = slot->name, .type = slot->param.type, .size = (uint32_t)type->size};
    size_t lanes = MAX_OF(plan->request->group[0], WAVE_LANES);
    uint8_t *bytes = arena_array(&plan->arena, lanes, type->size);
    if (!request_value(given, &one, bytes, diag))
        return false;
    for (size_t lane = 1; lane < lanes; lane++)
        memcpy(bytes + lane * type->size, bytes, type->size);
    slot->pinned = bytes;
    slot->extent.after = lanes * type->size;
    return true;
}

static bool pin_buffer(InputPlan *plan, size_t index, const ArgumentRequest *given, Diag *diag)
{
    Slot *slot = &plan->slots.items[index];
    const uint64_t most = slot->param.kind == PARAM_LDS
                              ? target_lds_bytes(plan->harness->options.target)
                              : UINT64_C(256) << 20;
    if (given->data.size > most)
        return diag_error(diag, given->loc, "%s is over the %" PRIu64 " bytes that can be judged",
                          given->key, most);
    FOR_EACH(placement, &plan->request->placements)
        if (key_names(placement->key, index, &slot->param))
            slot->extent.before = MIN_OF(placement->number, given->data.size);
    slot->extent.after = given->data.size - slot->extent.before;
    if (given->data.type)
        slot->param.type = given->data.type;
    uint8_t *bytes = arena_array(&plan->arena, given->data.size, 1);
    slot->pinned = bytes;
    return data_fill(&given->data, request_seed_for(plan->request, slot->name), bytes, diag);
}

static bool pin(InputPlan *plan, size_t index, Diag *diag)
{
    static const char *const options[] = {
        [PARAM_VALUE] = "--arg", [PARAM_BUFFER] = "--buf", [PARAM_LDS] = "--lds or --buf"};
    Slot *slot = &plan->slots.items[index];
    const ArgumentRequest *given = request_for(plan->request, index, &slot->param);
    if (!given)
        return true;
    slot->fixed_size = true;
    if (given->kind == PARAM_VALUE && slot->binding.kind == BINDING_LANE_VALUES)
        return pin_each_lane(plan, slot, given, diag);
    if (given->kind == PARAM_BUFFER && slot->param.kind != PARAM_VALUE)
        return pin_buffer(plan, index, given, diag);
    if (given->kind != slot->param.kind)
        return diag_error(diag, given->loc, "argument %s is given with %s", given->key,
                          options[slot->param.kind]);
    if (given->kind == PARAM_LDS) {
        slot->extent.after = given->lds_bytes;
        return true;
    }
    uint8_t *bytes = arena_array(&plan->arena, slot->param.size, 1);
    slot->pinned = bytes;
    return request_value(given, &slot->param, bytes, diag);
}

static void add_other_memory(InputPlan *plan)
{
    const FunctionSummary *summary = &plan->harness->summary;
    Slot slot = {.param.kind = PARAM_BUFFER,
                 .binding.argument = NO_ARGUMENT,
                 .extent.after = FIRST_BUFFER_BYTES,
                 .place = NO_SLOT};
    if (summary->follows_pointers && plan->pointees == NO_SLOT) {
        plan->pointees = plan->slots.count;
        slot.name = "harness.pointees";
        VEC_PUSH_IN(&plan->arena, &plan->slots, slot);
    }
    FOR_EACH(variable, &summary->variables) {
        if ((*variable)->initializer)
            continue;
        slot.name = (*variable)->name;
        slot.variable = *variable;
        const StandIn *stand_in = stand_in_of(plan->harness->options.stand_ins, *variable);
        slot.usage = stand_in && *variable == stand_in->results ? &stand_in->usage : NULL;
        slot.extent.after = MAX_OF((*variable)->type->size, FIRST_BUFFER_BYTES);
        VEC_PUSH_IN(&plan->arena, &plan->slots, slot);
    }
}

static void bound_group(InputPlan *plan)
{
    const Harness *harness = plan->harness;
    plan->wave_lanes = interp_wave_lanes(plan->program);
    const char *sizes = ir_attr_value(&harness->kernel->attrs, "amdgpu-flat-work-group-size");
    uint32_t allowed = interp_signature(plan->program)->max_group_items;
    bool several_waves = harness->kernel == harness->function &&
                         (harness->summary.item_axes || harness->summary.has_barrier);
    plan->most_items = several_waves ? USUAL_GROUP_ITEMS : plan->wave_lanes;
    const StandIns *stand_ins = harness->options.stand_ins;
    if (harness->summary.records_calls)
        plan->most_items =
            MIN_OF(plan->most_items, stand_ins->by_lane ? plan->wave_lanes : stand_ins->items);
    if (allowed)
        plan->most_items = MIN_OF(plan->most_items, allowed);
    uint64_t least = sizes ? strtoull(sizes, NULL, 10) : 1;
    plan->least_items = (uint32_t)MIN_OF(MAX_OF(least, 1), LIMIT_GROUP_ITEMS);
    plan->most_items = MAX_OF(plan->most_items, plan->least_items);
    plan->needs_full_waves = harness->summary.needs_full_waves &&
                             align_up(plan->least_items, plan->wave_lanes) <= plan->most_items;
}

/* A parameter must not take the name of a variable's region. */
static void avoid_variable_names(InputPlan *plan, Slot *slot)
{
    while (ir_find_global(plan->harness->function->module, slot->name) &&
           !ir_find_function(plan->harness->function->module, slot->name))
        slot->name = arena_printf(&plan->arena, "%%%s", slot->name);
}

bool plan_create(InputPlan *plan, const Harness *harness, const LaunchRequest *request,
                 PlanOptions options, Diag *diag)
{
    uint32_t free_lds_bytes = options.free_lds_bytes - options.free_lds_bytes % LEAST_ALIGNMENT;
    const IrFunction *kernel = harness->kernel;
    *plan =
        (InputPlan){.harness = harness,
                    .request = request,
                    .options = options,
                    .program = (options.against_ir ? interp_prepare_against_ir : interp_prepare)(
                        kernel->module, kernel, harness->options.target),
                    .param_count = kernel->argument_count,
                    .pointees = NO_SLOT,
                    .dynamic_lds_bytes = request->dynamic_lds_bytes,
                    .max_steps = request->max_steps ? request->max_steps : USUAL_MAX_STEPS,
                    .random = {mix_bits(request->seed)},
                    .stride = (uint32_t)MAX_OF(harness->summary.alignment, LEAST_ALIGNMENT)};
    if (harness->summary.has_dynamic_lds && !plan->dynamic_lds_bytes)
        plan->dynamic_lds_bytes = MIN_OF(DYNAMIC_LDS_BYTES, free_lds_bytes);
    plan->lds_room = free_lds_bytes - MIN_OF(plan->dynamic_lds_bytes, free_lds_bytes);
    bound_group(plan);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        Slot slot = parameter_slot(plan, i);
        avoid_variable_names(plan, &slot);
        VEC_PUSH_IN(&plan->arena, &plan->slots, slot);
        if (slot.binding.kind == BINDING_POINTEES)
            plan->pointees = i;
        if (!pin(plan, i, diag))
            return false;
    }
    add_other_memory(plan);
    for (size_t i = 0; i < plan->slots.count; i++)
        note_pointer(plan, i);
    Launch launch = {0};
    if (!request_shape(request, interp_signature(plan->program), &launch, diag))
        return false;
    uint64_t items = request->grid[0] || request->group[0]
                         ? (uint64_t)launch.grid[0] * launch.grid[1] * launch.grid[2]
                         : plan->least_items;
    return !ir_is_shader(harness->function) || options.against_ir || items <= plan->wave_lanes ||
           diag_error(diag, NO_LOC,
                      "a shader runs as one wave of %u lanes, not as %" PRIu64 " work-items",
                      plan->wave_lanes, items);
}

void plan_free(InputPlan *plan)
{
    interp_program_free(plan->program);
    usages_free(&plan->usages);
    arena_free(&plan->arena);
}

bool plan_lanes_differ(const InputPlan *plan)
{
    const FunctionSummary *summary = &plan->harness->summary;
    FOR_EACH(slot, &plan->slots)
        if (slot->binding.kind == BINDING_LANE_VALUES || slot->binding.kind == BINDING_SPREAD)
            return true;
    return summary->item_axes || summary->crosses_lanes || summary->has_barrier ||
           summary->stand_ins.count;
}
