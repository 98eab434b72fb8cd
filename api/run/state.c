#include "api/run/state.h"

#include "sim/constructors.h"
#include "sim/memory/port.h"

#include <inttypes.h>
#include <string.h>

bool state_maps_program(const LaunchRequest *request)
{
    FOR_EACH(state, &request->state)
        if (state->kind == STATE_SEGMENT)
            return true;
    return false;
}

static bool fill(const LaunchRequest *request, const StateRequest *state, uint8_t *bytes,
                 uint64_t size, Diag *diag)
{
    if (state->data.size != size)
        return diag_error(diag, state->loc, "%s has %" PRIu64 " bytes, but is given %" PRIu64,
                          state->key, size, state->data.size);
    memset(bytes, 0, size);
    return data_fill(&state->data, request_seed_for(request, state->key), bytes, diag);
}

static bool restore_segment(const LaunchRequest *request, const StateRequest *state,
                            const Program *program, Memory *memory, Diag *diag)
{
    FOR_EACH(segment, &program->segments)
        if (!segment->executable && segment->size && string_equal(segment->name, state->key))
            return fill(request, state, memory_find(memory, segment->address)->bytes, segment->size,
                        diag);
    return diag_error(diag, state->loc, "%s has no data section '%s'", program->name, state->key);
}

static bool restore_written(const LaunchRequest *request, const StateRequest *state,
                            const Launch *launch, Memory *memory, Diag *diag)
{
    Region *region = launch_buffer(launch, memory, state->key);
    if (!region)
        return diag_error(diag, state->loc, "there is no buffer '%s'", state->key);
    region->written = arena_array(&memory->arena, region->size, 1);
    return fill(request, state, region->written, region->size, diag);
}

static bool restore_freed(const StateRequest *state, Memory *memory, Diag *diag)
{
    Region *region =
        memory_add_at(memory, REGION_BUFFER, state->key, state->number, state->size, diag);
    if (region)
        memory_remove(memory, region);
    return region != NULL;
}

static bool restore_hidden(const StateRequest *state, const Kernel *kernel, Memory *memory,
                           Launch *launch, Diag *diag)
{
    for (size_t i = 0; i < kernel->hidden_count; i++) {
        if (!string_equal(hidden_kind_name(kernel->hidden[i].kind), state->key))
            continue;
        VEC_PUSH_IN(&memory->arena, &launch->hidden,
                    (HiddenSetting){state->key, state->loc, state->number});
        return true;
    }
    return diag_error(diag, state->loc, "%s has no hidden argument '%s'", kernel->signature.name,
                      state->key);
}

static bool restore_gws(const StateRequest *state, Memory *memory, Launch *launch, Diag *diag)
{
    uint64_t resource;
    if (!key_position(state->key, &resource) || resource >= GWS_RESOURCES)
        return diag_error(diag, state->loc, "--gws takes a resource from 0 to %d, not '%s'",
                          GWS_RESOURCES - 1, state->key);
    VEC_PUSH_IN(&memory->arena, &launch->gws,
                (GwsSetting){(uint32_t)resource, (uint32_t)state->number});
    return true;
}

static bool restore(const LaunchRequest *request, const StateRequest *state,
                    const EntryPoint *entry, Memory *memory, Launch *launch, Diag *diag)
{
    switch (state->kind) {
    case STATE_SEGMENT:
        return restore_segment(request, state, entry->module->program, memory, diag);
    case STATE_WRITTEN: return restore_written(request, state, launch, memory, diag);
    case STATE_FREED: return restore_freed(state, memory, diag);
    case STATE_HIDDEN: return restore_hidden(state, entry->kernel, memory, launch, diag);
    default: return restore_gws(state, memory, launch, diag);
    }
}

bool state_restore(const LaunchRequest *request, const EntryPoint *entry, Memory *memory,
                   Launch *launch, Diag *diag)
{
    if (request->state.count && !entry->kernel)
        return diag_error(
            diag, request->state.items[0].loc,
            "the state of a device is for machine code, and the interpreter runs none");
    if (state_maps_program(request) && (!program_map(entry->module->program, memory, diag) ||
                                        !constructors_mark_run(memory, diag)))
        return false;
    FOR_EACH(state, &request->state)
        if (!restore(request, state, entry, memory, launch, diag))
            return false;
    return true;
}
