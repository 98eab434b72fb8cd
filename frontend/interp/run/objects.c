/* The objects of every address space, and how addresses find them. */
#include "frontend/interp/run/promises.h"

enum { MAX_STACK_BYTES = 1 << 18 };

uint64_t flat_address(unsigned space, uint64_t address)
{
    switch (space) {
    case IR_SPACE_LOCAL: return ADDRESS_LDS_APERTURE + (uint32_t)address;
    case IR_SPACE_PRIVATE: return ADDRESS_SCRATCH_APERTURE + (uint32_t)address;
    default: return address;
    }
}

static const Allowed *address_in(InterpWorker *worker, uint64_t base)
{
    Allowed allowed = {.kind = ALLOW_ADDRESS, .object = base};
    return arena_copy(&worker->pool.arena, &allowed, sizeof allowed);
}

Value object_pointer(const Object *object, unsigned width)
{
    return (Value){object->base & low_bits(width), object->address};
}

Object *object_at(const IrWave *wave, uint64_t address)
{
    InterpWorker *worker = wave->worker;
    size_t slot = (uint32_t)address >> SLOT_BITS;
    if (address >> 32 == ADDRESS_LDS_APERTURE >> 32)
        return slot - 1 < worker->lds.count ? &worker->lds.items[slot - 1] : NULL;
    if (address >> 32 == ADDRESS_SCRATCH_APERTURE >> 32)
        return slot - 1 < wave->alloca_count ? &wave->allocas.items[slot - 1] : NULL;
    if (address >> 32 == ADDRESS_INTERP_RUNTIME >> 32) {
        size_t index = (uint32_t)address >> RUNTIME_SPACING_BITS;
        return index < RUNTIME_COUNT ? &worker->runtime[index] : NULL;
    }
    if (worker->recent && address - worker->recent->base < worker->recent->size)
        return worker->recent;
    const Region *region = memory_find(worker->run->memory, address);
    if (!region || region->index >= worker->region_count)
        return NULL;
    return worker->recent = &worker->regions[region->index];
}

Object *object_of_region(const InterpWorker *worker, const Region *region)
{
    FOR_EACH(object, &worker->lds)
        if (object->region == region)
            return object;
    return region->index < worker->region_count ? &worker->regions[region->index] : NULL;
}

Value global_pointer(InterpWorker *worker, const IrGlobal *global)
{
    const InterpProgram *program = worker->run->program;
    if (global->kind == IR_GLOBAL_FUNCTION) {
        static const Allowed function = {.kind = ALLOW_ADDRESS, .object = ADDRESS_INTERP_FUNCTIONS};
        return (Value){ADDRESS_INTERP_FUNCTIONS + (uint64_t)global->id * FUNCTION_SPACING,
                       &function};
    }
    uint32_t index = program->variable_of[global->id] - 1;
    return object_pointer(worker->variables[index], ir_pointer_bits(global->space));
}

static void forget_accesses(Object *object)
{
    shadow_clear(object);
    int_map_free(&object->history);
    int_map_free(&object->provenance);
}

static void resize(Object *object, uint64_t bytes)
{
    if (object->capacity <= bytes) {
        object->capacity = bytes + 1;
        object->bytes = heap_resize(object->bytes, object->capacity, 1);
    }
    memset(object->bytes, 0, bytes);
}

static void add_lds(InterpWorker *worker, const char *name, uint64_t size, const Region *region)
{
    uint64_t base = ADDRESS_LDS_APERTURE + slot_address(worker->lds.count + 1);
    Object object = {.base = base, .name = name, .address = address_in(worker, base)};
    object.size = MIN_OF(region ? region->size : size, SLOT_ROOM);
    object.region = region;
    object.bytes = region ? region->bytes : NULL;
    object.initial = region ? NULL : &ALLOWED_UNDEF_OR_POISON;
    VEC_PUSH(&worker->lds, object);
}

static void create_lds(InterpWorker *worker)
{
    const Interp *run = worker->run;
    FOR_EACH(variable, &run->program->variables) {
        uint64_t size = variable->global->type->size;
        if (variable->slot > worker->lds.count)
            add_lds(worker, variable->global->name, size ? size : run->launch->dynamic_lds_bytes,
                    NULL);
    }
    for (size_t i = 0; i < run->launch->arguments.count; i++) {
        const Argument *argument = &run->launch->arguments.items[i];
        if (argument->param.kind == PARAM_LDS && launch_lds_owner(run->launch, i) == i)
            add_lds(worker, argument->param.name ? argument->param.name : "an LDS argument",
                    argument->lds_bytes,
                    argument->buffer ? memory_named(run->memory, argument->buffer) : NULL);
    }
}

static void mark_poison(InterpWorker *worker, const InterpPoison *poison)
{
    FOR_EACH(bytes, poison)
        shadow_preset(worker,
                      bytes->region ? object_of_region(worker, bytes->region)
                                    : &worker->runtime[RUNTIME_ARGUMENTS],
                      bytes->offset, bytes->size, POISON);
}

void objects_create(InterpWorker *worker)
{
    const Interp *run = worker->run;
    worker->region_count = run->memory->regions.count;
    worker->regions = ARENA_NEW(&worker->pool.arena, Object, worker->region_count);
    for (size_t i = 0; i < worker->region_count; i++) {
        const Region *region = run->memory->regions.items[i];
        worker->regions[i] = (Object){.base = region->base,
                                      .size = region->size,
                                      .bytes = region->bytes,
                                      .name = region->name,
                                      .region = region,
                                      .read_only = region->read_only};
    }
    create_lds(worker);
    worker->variables = ARENA_NEW(&worker->pool.arena, Object *, run->program->variables.count);
    for (size_t i = 0; i < run->program->variables.count; i++) {
        const Variable *variable = &run->program->variables.items[i];
        Object *object =
            variable->slot
                ? &worker->lds.items[variable->slot - 1]
                : &worker->regions[memory_named(run->memory, variable->global->name)->index];
        object->address = address_in(worker, object->base);
        object->read_only |= variable->global->is_constant;
        object->fixed_size = variable->global->type->size && variable->global->initializer;
        object->align = object->fixed_size ? variable->global->align : 0;
        worker->variables[i] = object;
    }
    for (unsigned i = 0; i < RUNTIME_COUNT; i++) {
        uint64_t base = ADDRESS_INTERP_RUNTIME + ((uint64_t)i << RUNTIME_SPACING_BITS);
        worker->runtime[i] =
            (Object){.base = base, .address = address_in(worker, base), .read_only = true};
    }
    runtime_create(worker);
    if (run->options.track && run->options.poison)
        mark_poison(worker, run->options.poison);
    if (run->options.track)
        globals_mark_initialisers(worker);
}

void objects_begin_group(InterpWorker *worker)
{
    FOR_EACH(object, &worker->lds) {
        if (!object->region) {
            resize(object, object->size);
            forget_accesses(object);
        }
    }
}

void object_release(Object *object)
{
    forget_accesses(object);
    if (object->capacity)
        free(object->bytes);
}

void wave_free_allocas(IrWave *wave)
{
    FOR_EACH(object, &wave->allocas)
        object_release(object);
    VEC_FREE(&wave->allocas);
}

void objects_free(InterpWorker *worker)
{
    for (size_t i = 0; i < worker->region_count; i++)
        object_release(&worker->regions[i]);
    for (unsigned i = 0; i < RUNTIME_COUNT; i++)
        object_release(&worker->runtime[i]);
    FOR_EACH(object, &worker->lds)
        object_release(object);
    VEC_FREE(&worker->lds);
    int_map_free(&worker->scope_starts);
    int_map_free(&worker->invariant_groups);
    for (size_t i = 0; i < COUNT_OF(worker->waves); i++)
        wave_free_allocas(&worker->waves[i]);
}

void wave_pop_allocas(IrWave *wave, size_t count)
{
    while (wave->alloca_count > count)
        wave->stack_bytes -= wave->allocas.items[--wave->alloca_count].size;
}

/* Where lanes ask for different sizes, all get the largest. */
void run_alloca(IrWave *wave, const InterpOp *op)
{
    const Cell *count = &wave->cells[op->in[0]];
    if (!require_exact(wave, op, count, wave->active, "the size of an alloca is"))
        return;
    uint64_t most = 0, size;
    FOR_EACH_BIT(lane, wave->active)
        most = MAX_OF(most, count->bits[lane]);
    if (__builtin_mul_overflow(most, op->number, &size) ||
        size > MAX_STACK_BYTES - wave->stack_bytes || wave->alloca_count + 1 == SLOT_COUNT) {
        wave_fail(wave, op, first_lane(wave->active), INTERP_UNDEFINED, "undefined",
                  "the stack overflows: it holds %d bytes in %d allocas", MAX_STACK_BYTES,
                  SLOT_COUNT - 1);
        return;
    }
    if (wave->alloca_count == wave->allocas.count) {
        uint64_t base = ADDRESS_SCRATCH_APERTURE + slot_address(wave->alloca_count + 1);
        VEC_PUSH(&wave->allocas, (Object){.base = base,
                                          .initial = &ALLOWED_UNDEF,
                                          .address = address_in(wave->worker, base)});
    }
    Object *object = &wave->allocas.items[wave->alloca_count++];
    object->name = op->inst && op->inst->name ? op->inst->name : "an alloca";
    object->size = size;
    object->fixed_size = true;
    object->align = op->inst && !op->inst->default_align ? op->inst->align : 0;
    object->dead_lanes = op->flags & OP_STARTS_DEAD ? UINT64_MAX : 0;
    object->lane_stride = MAX_OF(align_up(size, sizeof(uint64_t)), 1);
    resize(object, object->lane_stride * WAVE_LANES);
    forget_accesses(object);
    wave->stack_bytes += size;
    cell_fill(wave, &wave->cells[op->out], writable_lanes(wave, op),
              object_pointer(object, op->width));
}

void run_set_lifetime(IrWave *wave, const InterpOp *op)
{
    const Cell *pointer = &wave->cells[op->in[0]];
    FOR_EACH_BIT(lane, pointer->loose & ~pointer->poison & wave->active) {
        Value value = cell_get(pointer, lane);
        Object *object =
            value_is(value, ALLOW_ADDRESS) ? object_at(wave, value.allowed->object) : NULL;
        if (!object || !object->lane_stride || flat_address(op->space, value.bits) != object->base)
            continue;
        shadow_forget(object, lane * object->lane_stride, object->size);
        history_forget(wave, object, lane);
        object->dead_lanes =
            merge_lanes(object->dead_lanes, op->number ? 0 : UINT64_MAX, UINT64_C(1) << lane);
    }
}
