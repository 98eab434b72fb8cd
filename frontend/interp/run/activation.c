/* The promises that last for a call: those of the function, its parameters and the call site. */
#include "frontend/interp/run/promises.h"

#include <inttypes.h>

enum { ANY_ACCESS = IR_READS | IR_WRITES };

static const CallPromises NO_PROMISES = {.effects = {ANY_ACCESS, ANY_ACCESS}};

static void *keep(IrWave *wave, const void *item, size_t size)
{
    wave->worker->shadow_bytes += size;
    return arena_copy(&pool_of(wave)->arena, item, size);
}

static const char *broken_by_launch(const CallPromises *promises, const Launch *launch)
{
    int64_t items = (int64_t)launch->group[0] * launch->group[1] * launch->group[2];
    if (promises->group_items[1] && items > promises->group_items[1])
        return "amdgpu-flat-work-group-size";
    for (unsigned axis = 0; axis < 3; axis++) {
        if (promises->group[axis] && launch->group[axis] != promises->group[axis])
            return "reqd_work_group_size";
        if (promises->most_groups[axis] &&
            launch_groups_along(launch, axis) > promises->most_groups[axis])
            return "amdgpu-max-num-workgroups";
        if (promises->uniform_groups && launch->grid[axis] % launch->group[axis])
            return "uniform-work-group-size";
    }
    return NULL;
}

static bool lists_function(const IrMetadata *list, const IrFunction *function)
{
    for (size_t i = 0; i < list->count; i++)
        if (ir_metadata_value(list, i) == function->global->address)
            return true;
    return false;
}

static const char *broken_by_call(const IrWave *wave, const Activation *call,
                                  const CallPromises *promises)
{
    for (const Activation *outer = call->caller; promises->norecurse && outer;
         outer = outer->caller)
        if (outer->function == call->function)
            return "norecurse";
    if (call->site && call->site->callees && !lists_function(call->site->callees, call->function))
        return "!callees";
    return broken_by_launch(promises, wave->worker->run->launch);
}

static PointerPromises both_promises(PointerPromises own, const CallPromises *site, uint32_t index)
{
    if (index >= site->argument_count)
        return own;
    const PointerPromises *other = &site->arguments[index];
    own.effects &= other->effects;
    own.captures.result &= other->captures.result;
    own.captures.other &= other->captures.other;
    own.noalias |= other->noalias;
    own.dead_on_return |= other->dead_on_return;
    if (!own.initialized_ranges) {
        own.initializes = other->initializes;
        own.initialized_ranges = other->initialized_ranges;
    }
    return own;
}

/* Leaves out the calls that are over and no longer restrict the pointer. */
static const Provenance *without_ended(const Provenance *provenance)
{
    while (provenance && provenance_has_ended(provenance) &&
           provenance->promises.captures.other == IR_CAPTURES_ALL)
        provenance = provenance->parent;
    return provenance;
}

static void base_on_argument(IrWave *wave, Cell *cell, Provenance model)
{
    const Provenance *last = NULL;
    FOR_EACH_BIT(lane, wave->active) {
        model.parent = without_ended(cell_provenance(cell, lane));
        if (model.promises.initialized_ranges)
            model.address = flat_address(model.argument->type->space, cell->bits[lane]);
        if (!last || last->parent != model.parent || last->address != model.address)
            last = keep(wave, &model, sizeof model);
        cell_set_provenance(wave, cell, lane, last);
    }
}

static void begin_arguments(IrWave *wave, Activation *call, const CallPromises *site)
{
    const Routine *routine = wave->frame->routine;
    for (uint32_t i = 0; i < call->function->argument_count; i++) {
        const IrValue *argument = call->function->arguments[i];
        const IrType *type = ir_scalar(argument->type);
        if (!ir_is_pointer(type))
            continue;
        Provenance model = {.activation = call, .argument = argument};
        model.promises = both_promises(routine->promises->arguments[i], site, i);
        model.is_constant = is_constant_pointer(type);
        call->keeps_history |= (model.promises.noalias && !call->is_kernel) ||
                               model.promises.effects == IR_WRITES ||
                               model.promises.initialized_ranges;
        for (uint32_t j = 0; j < routine->values[i].count; j++)
            base_on_argument(wave, &wave->cells[routine->values[i].ids[j]], model);
    }
}

void run_begin_call(IrWave *wave, const InterpOp *op)
{
    if (!wave->tracks)
        return;
    const Frame *frame = wave->frame;
    const SitePromises *place = frame->caller->call->promises;
    const CallPromises *own = frame->routine->promises;
    const CallPromises *site = place && place->call ? place->call : &NO_PROMISES;
    Activation *caller = frame->caller->routine->function ? wave->activation : NULL;
    Activation *call = keep(wave, caller ? caller : &(Activation){0}, sizeof *call);
    call->caller = caller;
    call->function = frame->routine->function;
    call->site = place;
    call->running = wave->active;
    call->began = ++wave->worker->promise_clock;
    call->alloca_count = frame->alloca_count;
    call->effects = (IrMemoryEffects){own->effects.arguments & site->effects.arguments,
                                      own->effects.other & site->effects.other};
    call->denials |= own->denials | site->denials;
    call->is_kernel = !caller && ir_is_kernel(call->function);
    call->noreturn = own->noreturn || site->noreturn;
    call->limits_effects |= (call->effects.arguments & call->effects.other) != ANY_ACCESS;
    call->keeps_history |= call->effects.arguments == IR_WRITES || call->effects.other == IR_WRITES;
    call->has_scopes |= place && (place->scopes || place->noalias);
    call->in_loop |= place && place->in_loop;
    memset(&call->dead_stores, 0, sizeof call->dead_stores);
    wave->activation = call;
    const char *broken = broken_by_call(wave, call, own);
    if (broken)
        wave_fail(wave, op, first_lane(wave->active), INTERP_UNDEFINED, "undefined",
                  "running @%s here breaks %s", call->function->name, broken);
    else if (own->follows_pointers || site->follows_pointers)
        begin_arguments(wave, call, site);
}

void run_check_denial(IrWave *wave, const InterpOp *op)
{
    if (wave->tracks && wave->activation->denials >> op->number & 1)
        wave_fail(wave, op, first_lane(wave->active), INTERP_UNDEFINED, "undefined",
                  "this breaks %s, which a function or a call on the way here has",
                  (const char *)op->detail);
}

static bool is_local(const IrWave *wave, const Activation *call, const Object *object)
{
    return object->lane_stride && (size_t)(object - wave->allocas.items) >= call->alloca_count;
}

static void note_dead_store(IrWave *wave, Activation *call, Touch touch, const Provenance *holding)
{
    if (is_local(wave, call, touch.object))
        return;
    DeadStore store = {touch, touch.object->base, holding};
    wave->worker->shadow_bytes += 2 * sizeof store;
    VEC_PUSH_IN(&pool_of(wave)->arena, &call->dead_stores, store);
}

void note_stored_pointer(IrWave *wave, const Touch *touch, const Provenance *provenance)
{
    for (; provenance && provenance->activation; provenance = provenance->parent)
        if (!provenance->promises.captures.other && provenance->activation->running & touch->lanes)
            note_dead_store(wave, provenance->activation, *touch, provenance);
}

/* Makes poison of what is read before the call has written it. */
static bool check_initialised(IrWave *wave, LaneAccess *access, const Provenance *argument)
{
    const Object *object = access->object;
    uint64_t first = object->base + access->offset - access->lane * object->lane_stride;
    for (size_t i = 0; i < argument->promises.initialized_ranges; i++) {
        const int64_t *range = &argument->promises.initializes[2 * i];
        int64_t begin = (int64_t)(first - argument->address);
        int64_t from = MAX_OF(begin, range[0]), to = MIN_OF(begin + access->size, range[1]);
        if (from >= to)
            continue;
        LaneAccess part = *access;
        part.offset += (uint64_t)(from - begin);
        part.size = (unsigned)(to - from);
        if (history_has_written(wave, &part, argument->activation, argument))
            continue;
        if (access->effects & IR_WRITES && access->op->flags & OP_SYNCHRONOUS)
            return fail_promise(wave, access, "initializes: it is volatile or atomic");
        access->gives_poison = true;
    }
    return true;
}

static const char *argument_name(IrWave *wave, const Provenance *provenance)
{
    const IrValue *argument = provenance->argument;
    Arena *arena = &wave->worker->messages;
    const char *function = provenance->activation->function->name;
    return argument->name ? arena_printf(arena, "%%%s of @%s", argument->name, function)
                          : arena_printf(arena, "parameter %u of @%s", argument->id, function);
}

static bool check_argument(IrWave *wave, LaneAccess *access, const Provenance *argument)
{
    const PointerPromises *promises = &argument->promises;
    if (provenance_has_ended(argument))
        return !(access->effects & ~promises->captures.other) ||
               fail_promise(wave, access, "captures on %s: that call is over",
                            argument_name(wave, argument));
    if (!promises->effects || access->effects & ~promises->effects & IR_WRITES)
        return fail_promise(wave, access, "%s on %s", promises->effects ? "readonly" : "readnone",
                            argument_name(wave, argument));
    if (access->effects & ~promises->effects &&
        !history_has_written(wave, access, argument->activation, NULL))
        access->gives_poison = true;
    if (promises->dead_on_return && access->effects & IR_WRITES)
        note_dead_store(wave, argument->activation,
                        (Touch){access->op, access->object, access->offset, access->size,
                                UINT64_C(1) << access->lane},
                        NULL);
    return check_initialised(wave, access, argument);
}

static bool check_effects(IrWave *wave, LaneAccess *access, const Activation *call)
{
    unsigned allowed = provenance_in(access->provenance, call) ? call->effects.arguments
                       : provenance_is_mixed(access->provenance)
                           ? call->effects.arguments | call->effects.other
                           : call->effects.other;
    unsigned excess = access->effects & ~allowed;
    if (!excess || is_local(wave, call, access->object))
        return true;
    if (excess & IR_WRITES)
        return fail_promise(wave, access, "the memory attribute of @%s", call->function->name);
    access->gives_poison |= !access->is_invariant && !history_has_written(wave, access, call, NULL);
    return true;
}

static bool check_tail_calls(IrWave *wave, const LaneAccess *access)
{
    const Activation *call = wave->activation;
    while (call->caller && !is_local(wave, call->caller, access->object))
        call = call->caller;
    return !call->site || !call->site->is_tail_call || is_local(wave, call, access->object) ||
           fail_promise(wave, access, "tail: it is the caller's alloca");
}

static bool check_address_space(IrWave *wave, const LaneAccess *access, const IrMetadata *ranges)
{
    uint64_t aperture = access->object->base >> 32 << 32, from, to;
    uint64_t space = aperture == ADDRESS_LDS_APERTURE       ? IR_SPACE_LOCAL
                     : aperture == ADDRESS_SCRATCH_APERTURE ? IR_SPACE_PRIVATE
                                                            : IR_SPACE_GLOBAL;
    for (size_t i = 0; ir_metadata_value(ranges, i) && ir_metadata_value(ranges, i + 1); i += 2)
        if (ir_constant_bits(ir_metadata_value(ranges, i), &from) &&
            ir_constant_bits(ir_metadata_value(ranges, i + 1), &to) && space - from < to - from)
            return fail_promise(wave, access, "!noalias.addrspace");
    return true;
}

bool check_promises(IrWave *wave, LaneAccess *access)
{
    const SitePromises *site = access->op->promises;
    if (access->object->dead_lanes >> access->lane & 1) {
        access->gives_poison = true;
        return !(access->effects & IR_WRITES) || fail_promise(wave, access, "its lifetime markers");
    }
    if (!wave->activation)
        return true;
    if (object_is_less_aligned(access->object, UINT64_C(1) << access->op->align_log2))
        return fail_promise(wave, access, "its alignment: the object has only %" PRIu64,
                            access->object->align);
    if (site && site->excluded_spaces && !check_address_space(wave, access, site->excluded_spaces))
        return false;
    if (access->object->lane_stride && !check_tail_calls(wave, access))
        return false;
    access->is_invariant = access->object->read_only || access->space == IR_SPACE_CONSTANT ||
                           (site && site->invariant);
    for (const Provenance *from = access->provenance; from; from = from->parent) {
        access->is_invariant |= from->is_constant;
        if (!check_argument(wave, access, from))
            return false;
    }
    for (const Activation *call = wave->activation; call && call->limits_effects;
         call = call->caller)
        if (!check_effects(wave, access, call))
            return false;
    return access->object->read_only || history_check(wave, access);
}

void run_return_pointer(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    Cell *out = &wave->cells[op->out];
    FOR_EACH_BIT(lane, out->provenance ? wave->active : 0) {
        const Provenance *argument = without_ended(cell_provenance(out, lane));
        if (!argument || argument->activation != wave->activation)
            continue;
        Provenance returned = *argument;
        returned.promises.captures.other = returned.promises.captures.result;
        if (!returned.promises.captures.result)
            cell_set(wave, out, lane, (Value){out->bits[lane], &ALLOWED_POISON});
        cell_set_provenance(wave, out, lane,
                            returned.promises.captures.result == IR_CAPTURES_ALL
                                ? argument->parent
                                : keep(wave, &returned, sizeof returned));
    }
}

/* What the lane has left of a range that it was to initialise becomes undef. */
static bool end_range(IrWave *wave, const InterpOp *op, unsigned lane, const Cell *pointer,
                      const int64_t *range)
{
    const Provenance *argument = cell_provenance(pointer, lane);
    unsigned space = argument->argument->type->space;
    Value start = cell_get(pointer, lane);
    uint64_t size = (uint64_t)range[1] - (uint64_t)range[0];
    start.bits += (uint64_t)range[0];
    Object *object = require_bytes(wave, op, lane, start, space, size, "initializes");
    if (!object)
        return false;
    LaneAccess byte = {.lane = lane, .object = object, .size = 1};
    byte.offset = flat_address(space, start.bits) - object->base + lane * object->lane_stride;
    for (; size-- > 0 && !object->read_only; byte.offset++)
        if (!history_has_written(wave, &byte, argument->activation, argument))
            shadow_store(wave, &(Touch){op, object, byte.offset, 1, UINT64_C(1) << lane}, UNDEF);
    return true;
}

static bool end_ranges(IrWave *wave, const InterpOp *op)
{
    const Routine *routine = wave->frame->routine;
    for (uint32_t i = 0; i < routine->function->argument_count; i++) {
        const IrType *type = routine->function->arguments[i]->type;
        if (!ir_is_pointer(type) || type->bits > CELL_BITS ||
            type->space == IR_SPACE_CONSTANT_32BIT)
            continue;
        const Cell *pointer = &wave->cells[routine->values[i].ids[0]];
        FOR_EACH_BIT(lane, pointer->provenance ? wave->active : 0) {
            const Provenance *own = cell_provenance(pointer, lane);
            size_t count =
                own && own->activation == wave->activation ? own->promises.initialized_ranges : 0;
            for (size_t j = 0; j < count; j++)
                if (!end_range(wave, op, lane, pointer, &own->promises.initializes[2 * j]))
                    return false;
        }
    }
    return true;
}

void run_end_call(IrWave *wave, const InterpOp *op)
{
    if (!wave->tracks)
        return;
    Activation *call = wave->activation;
    if (call->noreturn) {
        wave_fail(wave, op, first_lane(wave->active), INTERP_UNDEFINED, "undefined",
                  "@%s returns, which breaks noreturn", call->function->name);
        return;
    }
    if (call->keeps_history && !end_ranges(wave, op))
        return;
    FOR_EACH(dead, &call->dead_stores) {
        Touch touch = dead->touch;
        touch.lanes &= wave->active;
        touch.object = touch.lanes ? object_at(wave, dead->object) : NULL;
        if (touch.object && (!dead->holding ||
                             provenance_in(provenance_load(touch.object, touch.offset, touch.size),
                                           call) == dead->holding))
            shadow_store(wave, &touch,
                         (Value){bytes_read(touch.object->bytes + touch.offset, touch.size),
                                 &ALLOWED_POISON});
    }
    call->running &= ~wave->active;
    if (!call->running)
        wave->activation = call->caller;
}
