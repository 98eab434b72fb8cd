/* What a driver would give a kernel: its arguments, the hidden ones, and the dispatch packet. */
#include "frontend/interp/run/machine.h"
#include "frontend/ir/attributes.h"

enum {
    PACKET_DIMENSIONS = 2,
    PACKET_GROUP_SIZE = 4,
    PACKET_GRID_SIZE = 12,
    PACKET_BYTES = 64,
    QUEUE_BYTES = 256,

    /* The hidden arguments, from code object version 5. Before, they began with the offsets. */
    HIDDEN_GROUP_COUNT = 0,
    HIDDEN_GROUP_SIZE = 12,
    HIDDEN_REMAINDER = 18,
    HIDDEN_GLOBAL_OFFSET = 40,
    HIDDEN_DIMENSIONS = 64,
    HIDDEN_BYTES = 256,
    OLD_HIDDEN_BYTES = 56,
};

static Object *allocate(InterpWorker *worker, RuntimeObject which, const char *name, uint64_t size)
{
    Object *object = &worker->runtime[which];
    object->name = name;
    object->size = size;
    object->bytes = arena_array(&worker->pool.arena, size + 1, 1);
    object->initial = which == RUNTIME_ARGUMENTS ? NULL : &ALLOWED_UNKNOWN;
    return object;
}

static void put(InterpWorker *worker, Object *object, uint64_t offset, unsigned size, Value value)
{
    bytes_write(object->bytes + offset, size, value.bits);
    if (worker->run->options.track)
        shadow_preset(worker, object, offset, size, value);
}

static Value lds_pointer(const InterpWorker *worker, const Argument *argument)
{
    const Launch *launch = worker->run->launch;
    size_t slot = worker->run->program->lds_slots;
    size_t owner = launch_lds_owner(launch, (size_t)(argument - launch->arguments.items));
    for (size_t i = 0; i < owner; i++)
        slot +=
            launch->arguments.items[i].param.kind == PARAM_LDS && launch_lds_owner(launch, i) == i;
    Value pointer = object_pointer(&worker->lds.items[slot], 8 * argument->param.size);
    pointer.bits = (uint32_t)(pointer.bits + (uint32_t)argument->lds_offset);
    return pointer;
}

static void create_arguments(InterpWorker *worker)
{
    const Interp *run = worker->run;
    uint64_t size = run->program->argument_bytes;
    const uint8_t *per_lane = run->options.lane_arguments;
    Object *object =
        allocate(worker, RUNTIME_ARGUMENTS, "the arguments", per_lane ? size * WAVE_LANES : size);
    if (per_lane) {
        memcpy(object->bytes, per_lane, object->size);
        return;
    }
    FOR_EACH(argument, &run->launch->arguments) {
        const Param *param = &argument->param;
        bool fits = (uint64_t)param->offset + param->size <= size;
        if (param->kind == PARAM_LDS && fits)
            put(worker, object, param->offset, param->size, lds_pointer(worker, argument));
        else if (argument->value && fits)
            memcpy(object->bytes + param->offset, argument->value, param->size);
    }
}

static void create_hidden_arguments(InterpWorker *worker)
{
    const Launch *launch = worker->run->launch;
    const InterpProgram *program = worker->run->program;
    bool old = program->code_object_version < 5;
    int64_t stated = old ? OLD_HIDDEN_BYTES : HIDDEN_BYTES;
    if (ir_is_kernel(program->function))
        ir_attr_numbers(&program->function->attrs, "amdgpu-implicitarg-num-bytes", &stated, 1);
    uint64_t size = MIN_OF((uint64_t)stated, LIMIT_ARGUMENT_BYTES);
    Object *object = allocate(worker, RUNTIME_IMPLICIT_ARGUMENTS, "the hidden arguments",
                              MAX_OF(size, HIDDEN_BYTES));
    object->size = size;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t grid = launch->grid[axis], group = launch->group[axis];
        put(worker, object, (old ? 0 : HIDDEN_GLOBAL_OFFSET) + 8 * axis, 8,
            EXACT(launch->offset[axis]));
        if (old)
            continue;
        put(worker, object, HIDDEN_GROUP_COUNT + 4 * axis, 4, EXACT(grid / group));
        put(worker, object, HIDDEN_GROUP_SIZE + 2 * axis, 2, EXACT(group));
        put(worker, object, HIDDEN_REMAINDER + 2 * axis, 2, EXACT(grid % group));
    }
    if (!old)
        put(worker, object, HIDDEN_DIMENSIONS, 2, EXACT(launch->dimensions));
}

static void create_packet(InterpWorker *worker)
{
    const Launch *launch = worker->run->launch;
    Object *object = allocate(worker, RUNTIME_PACKET, "the dispatch packet", PACKET_BYTES);
    put(worker, object, PACKET_DIMENSIONS, 2, EXACT(launch->dimensions));
    for (unsigned axis = 0; axis < 3; axis++) {
        put(worker, object, PACKET_GROUP_SIZE + 2 * axis, 2, EXACT(launch->group[axis]));
        put(worker, object, PACKET_GRID_SIZE + 4 * axis, 4, EXACT(launch->grid[axis]));
    }
}

void runtime_create(InterpWorker *worker)
{
    create_arguments(worker);
    if (!worker->run->program->reads_runtime)
        return;
    create_hidden_arguments(worker);
    create_packet(worker);
    allocate(worker, RUNTIME_QUEUE, "the queue", QUEUE_BYTES);
}
