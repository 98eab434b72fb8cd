/* Loads, stores and atomics: finding each lane's bytes, and refusing stray ones. */
#include "frontend/interp/run/access.h"

#include "frontend/interp/run/order.h"
#include "frontend/interp/run/promises.h"

#include <inttypes.h>

typedef struct {
    Object *objects[WAVE_LANES];
    uint64_t offsets[WAVE_LANES]; /* in the objects' bytes */
    bool ascending;               /* so no two are the same */
    uint64_t poisoned;            /* the lanes for which a promise makes poison of what is read */
} Targets;

static const char *const VERBS[] = {"a load", "a store", "an atomic"};

/* The address as the caller knows it: LDS that a region backs lies in that region. */
static uint64_t outer_address(const Object *object, uint64_t address)
{
    return object && object->region ? address - object->base + object->region->base : address;
}

static bool fail_out_of_bounds(IrWave *wave, const Access *access, unsigned lane,
                               const Object *object, uint64_t address)
{
    Text where = {0};
    if (object && (!object->region || object->base != object->region->base))
        text_printf(&where, "at offset %" PRId64 " of %s (%" PRIu64 " bytes)",
                    (int64_t)(address - object->base), object->name, object->size);
    else if (access->space == IR_SPACE_LOCAL || access->space == IR_SPACE_PRIVATE)
        text_printf(&where, "at %s address 0x%" PRIx32 ", which is in no object",
                    access->space == IR_SPACE_LOCAL ? "LDS" : "scratch", (uint32_t)address);
    else
        memory_describe(wave->worker->run->memory, address, &where);
    wave_fail(wave, access->op, lane, INTERP_OUT_OF_BOUNDS, "address",
              "%s of %u byte%s is out of bounds: %s", VERBS[access->kind], access->size,
              plural(access->size), text_string(&where));
    text_free(&where);
    return false;
}

bool fail_promise(IrWave *wave, const LaneAccess *access, const char *format, ...)
{
    Text promise = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&promise, format, arguments);
    va_end(arguments);
    const Object *object = access->object;
    wave_fail(wave, access->op, access->lane, INTERP_UNDEFINED, "undefined",
              "%s at offset %" PRIu64 " of %s breaks %s",
              VERBS[access->effects == IR_READS    ? INTERP_LOAD
                    : access->effects == IR_WRITES ? INTERP_STORE
                                                   : INTERP_ATOMIC],
              access->offset - access->lane * object->lane_stride, object->name,
              text_string(&promise));
    text_free(&promise);
    return false;
}

Object *object_pointed_to(const IrWave *wave, Value pointer, unsigned space)
{
    return object_at(wave, value_is(pointer, ALLOW_ADDRESS) ? pointer.allowed->object
                                                            : flat_address(space, pointer.bits));
}

Object *require_bytes(IrWave *wave, const InterpOp *op, unsigned lane, Value pointer,
                      unsigned space, uint64_t size, const char *promise)
{
    Object *object = object_pointed_to(wave, pointer, space);
    uint64_t address = flat_address(space, pointer.bits);
    if (object && object_holds(object, address, size))
        return object;
    wave->worker->result.address = outer_address(object, address);
    wave->worker->result.size = (uint32_t)MIN_OF(size, UINT32_MAX);
    wave_fail(wave, op, lane, INTERP_OUT_OF_BOUNDS, "address",
              "a pointer breaks %s: %" PRIu64 " bytes from it are not all in %s", promise, size,
              object ? object->name : "any object");
    return NULL;
}

static bool keeps_promises(IrWave *wave, const Access *access, unsigned lane, Targets *targets)
{
    static const unsigned effects[] = {IR_READS, IR_WRITES, IR_READS | IR_WRITES};
    LaneAccess own = {.op = access->op,
                      .lane = lane,
                      .effects = effects[access->kind],
                      .object = targets->objects[lane],
                      .offset = targets->offsets[lane],
                      .position = access->offset,
                      .size = access->size,
                      .space = access->space,
                      .provenance = cell_provenance(access->pointer, lane)};
    bool kept = check_promises(wave, &own);
    targets->poisoned |= (uint64_t)own.gives_poison << lane;
    return kept;
}

static void announce(IrWave *wave, const Access *access, unsigned lane, const Object *object,
                     uint64_t address)
{
    const InterpOptions *options = &wave->worker->run->options;
    if (!options->before_access || address >> 32 == ADDRESS_INTERP_RUNTIME >> 32)
        return;
    InterpAccess event = {
        .inst = access->op->inst, .type = access->type, .kind = access->kind, .size = access->size};
    event.item = wave_item(wave, lane);
    event.address = outer_address(object, address);
    event.in_memory = event.address >> 32 != ADDRESS_LDS_APERTURE >> 32 &&
                      event.address >> 32 != ADDRESS_SCRATCH_APERTURE >> 32;
    options->before_access(options->context, &event);
}

static bool find_target(IrWave *wave, const Access *access, unsigned lane, Targets *targets)
{
    const InterpOp *op = access->op;
    Value pointer = cell_get(access->pointer, lane);
    bool placed = value_is(pointer, ALLOW_ADDRESS);
    if (pointer.allowed && !placed &&
        !require_exact(wave, op, access->pointer, UINT64_C(1) << lane, "an address is"))
        return false;
    uint64_t address = flat_address(access->space, pointer.bits + access->offset);
    Object *object = object_at(wave, placed ? pointer.allowed->object : address);
    /* A number cannot be the address of what the compiler places, nor a global pointer a flat one.
     */
    if ((object && wave->tracks && object->address && !placed) ||
        (address >= ADDRESS_LDS_APERTURE && address == pointer.bits + access->offset &&
         access->space != IR_SPACE_FLAT))
        object = NULL;
    announce(wave, access, lane, object, address);
    uint64_t offset = object ? address - object->base : 0;
    wave->worker->result.address = outer_address(object, address);
    wave->worker->result.size = access->size;
    if (!object || !object_holds(object, address, access->size))
        return fail_out_of_bounds(wave, access, lane, object, address);
    if (pointer.bits & low_bits(op->align_log2))
        return wave_fail(wave, op, lane, INTERP_UNDEFINED, "alignment",
                         "%s at offset %" PRIu64 " of %s claims an alignment of %" PRIu64,
                         VERBS[access->kind], offset - access->offset, object->name,
                         UINT64_C(1) << op->align_log2);
    if (access->kind != INTERP_LOAD && (object->read_only || access->space == IR_SPACE_CONSTANT))
        return wave_fail(wave, op, lane, INTERP_UNDEFINED, "undefined",
                         "%s writes to %s, which is constant", VERBS[access->kind], object->name);
    targets->objects[lane] = object;
    targets->offsets[lane] = offset + lane * object->lane_stride;
    return !wave->tracks || keeps_promises(wave, access, lane, targets);
}

static bool find_targets(IrWave *wave, const Access *access, Targets *targets)
{
    if (wave->worker->pool.bytes + wave->worker->shadow_bytes > MAX_TRACKED_BYTES)
        return wave_fail(wave, access->op, first_lane(access->lanes), INTERP_UNSUPPORTED,
                         "unsupported", "a launch that accesses this much memory");
    uint64_t least = 0;
    targets->ascending = true;
    targets->poisoned = 0;
    FOR_EACH_BIT(lane, access->lanes) {
        if (!find_target(wave, access, lane, targets))
            return false;
        targets->ascending &= targets->offsets[lane] >= least;
        least = targets->offsets[lane] + 1;
    }
    return true;
}

/* The common case of a run that does not track: all lanes are well inside one object. Returns its
 * bytes and each lane's offset, with inactive lanes on the first active one's, or else NULL. */
static uint8_t *find_quickly(IrWave *wave, const Access *access, uint64_t *restrict offsets)
{
    const uint64_t *pointers = access->pointer->bits;
    if (!wave->hurries || access->pointer->poison & access->lanes)
        return NULL;
    uint64_t first = pointers[first_lane(access->lanes)];
    uint64_t address = flat_address(access->space, first + access->offset);
    const Object *object = object_at(wave, address);
    if (!object || object->size < access->size ||
        (access->kind != INTERP_LOAD && (object->read_only || access->space == IR_SPACE_CONSTANT)))
        return NULL;
    uint64_t origin = first - (address - object->base), last = object->size - access->size;
    uint64_t outside = 0, low = 0;
    if (access->lanes != UINT64_MAX) {
        FOR_LANES(lane)
            offsets[lane] = first;
        blend_bits(offsets, pointers, access->lanes);
    } else {
        memcpy(offsets, pointers, WAVE_LANES * sizeof *offsets);
    }
    FOR_LANES(lane) {
        low |= offsets[lane];
        offsets[lane] -= origin;
        outside |= offsets[lane] | (last - offsets[lane]);
    }
    if (outside >> 63 || low & low_bits(access->op->align_log2))
        return NULL;
    for (unsigned lane = 0; object->lane_stride && lane < WAVE_LANES; lane++)
        offsets[lane] += lane * object->lane_stride;
    return object->bytes;
}

/* The lanes from the first of `*rest` on that have its target. */
static Touch next_touch(const Access *access, const Targets *targets, uint64_t *rest)
{
    unsigned first = first_lane(*rest);
    Touch touch = {access->op, targets->objects[first], targets->offsets[first], access->size, 0};
    FOR_EACH_BIT(lane, targets->ascending ? *rest & -*rest : *rest)
        touch.lanes |= (uint64_t)(targets->offsets[lane] == touch.offset &&
                                  targets->objects[lane] == touch.object)
                       << lane;
    *rest &= ~touch.lanes;
    return touch;
}

#define GATHER(Type)                                       \
    FOR_LANES(lane) {                                      \
        Type word;                                         \
        memcpy(&word, bytes + offsets[lane], sizeof word); \
        bits[lane] = word;                                 \
    }                                                      \
    return

static void gather(const uint8_t *bytes, const uint64_t *offsets, unsigned size, uint64_t *bits)
{
    switch (size) {
    case 1: GATHER(uint8_t);
    case 2: GATHER(uint16_t);
    case 4: GATHER(uint32_t);
    case 8: GATHER(uint64_t);
    default: FOR_LANES(lane) bits[lane] = bytes_read(bytes + offsets[lane], size);
    }
}

bool access_load(IrWave *wave, const Access *access, Cell *out, uint64_t writable)
{
    Targets targets;
    const uint8_t *bytes = find_quickly(wave, access, targets.offsets);
    if (bytes) {
        uint64_t aside[WAVE_LANES];
        gather(bytes, targets.offsets, access->size, writable == UINT64_MAX ? out->bits : aside);
        if (writable != UINT64_MAX)
            blend_bits(out->bits, aside, writable);
        out->poison &= ~writable;
        return true;
    }
    if (!find_targets(wave, access, &targets))
        return false;
    for (uint64_t rest = access->lanes; rest;) {
        Touch touch = next_touch(access, &targets, &rest);
        Value value = wave->tracks
                          ? shadow_load(wave, &touch)
                          : EXACT(bytes_read(touch.object->bytes + touch.offset, touch.size));
        if (!(access->op->flags & OP_KEEPS_PARTS) && value_has_poison(value))
            value.allowed = &ALLOWED_POISON;
        cell_fill(wave, out, touch.lanes, value);
        const Provenance *held = provenance_load(touch.object, touch.offset, touch.size);
        FOR_EACH_BIT(lane, held || out->provenance ? touch.lanes : 0)
            cell_set_provenance(wave, out, lane, held);
    }
    out->poison |= targets.poisoned;
    return true;
}

/* Any of the lanes' values, with the last lane's bits. */
static Value any_of(IrWave *wave, const Cell *data, const Touch *touch)
{
    Value last = cell_get(data, 63 - (unsigned)__builtin_clzll(touch->lanes));
    uint64_t others = 0;
    FOR_EACH_BIT(lane, touch->lanes) {
        Value value = cell_get(data, lane);
        others |= (uint64_t)(value.bits != last.bits || value.allowed != last.allowed) << lane;
    }
    if (!others)
        return last;
    shadow_note_race(wave, touch->op, scope_of(touch->op) < SCOPE_WAVE);
    if (value_is(last, ALLOW_PAIR) || value_is(last, ALLOW_ADDRESS)) {
        FOR_EACH_BIT(lane, others)
            last = value_union(pool_of(wave), last, cell_get(data, lane), 8 * touch->size);
        return last;
    }
    Choices choices;
    choices_begin(&choices, 8 * touch->size, FORMAT_NONE);
    choices_add_value(&choices, last);
    FOR_EACH_BIT(lane, others)
        choices_add_value(&choices, cell_get(data, lane));
    return choices_finish(&choices, pool_of(wave), last.bits);
}

static void store_provenance(IrWave *wave, const Access *access, const Touch *touch,
                             const Cell *data)
{
    const Provenance *held = cell_provenance(data, 63 - (unsigned)__builtin_clzll(touch->lanes));
    provenance_store(touch->object, touch->offset, touch->size, held);
    if (held && access->type && ir_is_pointer(access->type))
        note_stored_pointer(wave, touch, held);
}

bool access_store(IrWave *wave, const Access *access, const Cell *data)
{
    Targets targets;
    uint8_t *bytes = find_quickly(wave, access, targets.offsets);
    if (bytes && access->size == sizeof(uint32_t)) {
        FOR_EACH_BIT(lane, access->lanes)
            memcpy(bytes + targets.offsets[lane], &(uint32_t){(uint32_t)data->bits[lane]},
                   sizeof(uint32_t));
        return true;
    }
    if (!bytes && !find_targets(wave, access, &targets))
        return false;
    FOR_EACH_BIT(lane, wave->tracks ? 0 : access->lanes)
        bytes_write((bytes ? bytes : targets.objects[lane]->bytes) + targets.offsets[lane],
                    access->size, data->bits[lane]);
    for (uint64_t rest = wave->tracks ? access->lanes : 0; rest;) {
        Touch touch = next_touch(access, &targets, &rest);
        shadow_store(wave, &touch, any_of(wave, data, &touch));
        store_provenance(wave, access, &touch, data);
    }
    return true;
}

/* False if no lane takes part. Lanes that are left out get zero. */
static bool describe(IrWave *wave, const InterpOp *op, InterpAccessKind kind, Access *access)
{
    *access = (Access){op,           kind,       &wave->cells[op->in[0]],
                       op->space,    op->number, op->width / 8U,
                       wave->active, op->detail};
    if (op->in[3] == NO_CELL)
        return true;
    const Cell *wanted = &wave->cells[op->in[3]];
    if (!require_exact(wave, op, wanted, wave->active, "whether to access memory depends on"))
        return false;
    access->lanes &= cell_true_lanes(wanted);
    /* LLVM promises nothing of what an atomic returns there, and its optimiser adds to it. */
    if (kind != INTERP_STORE)
        cell_fill(wave, &wave->cells[op->out], wave->active & ~access->lanes,
                  kind == INTERP_ATOMIC && wave->tracks ? UNKNOWN(0) : EXACT(0));
    return access->lanes != 0;
}

void run_load(IrWave *wave, const InterpOp *op)
{
    Access access;
    if (describe(wave, op, INTERP_LOAD, &access))
        access_load(wave, &access, &wave->cells[op->out],
                    access.lanes == wave->active ? writable_lanes(wave, op) : access.lanes);
}

void run_store(IrWave *wave, const InterpOp *op)
{
    Access access;
    if (describe(wave, op, INTERP_STORE, &access))
        access_store(wave, &access, &wave->cells[op->in[1]]);
}

/* Which of the pointers ends up where may depend on the order. */
static void exchange_provenance(IrWave *wave, const Touch *touch)
{
    Cell *out = &wave->cells[touch->op->out];
    bool is_pointer = provenance_load(touch->object, touch->offset, touch->size) ||
                      wave->cells[touch->op->in[1]].provenance;
    FOR_EACH_BIT(lane, is_pointer || out->provenance ? touch->lanes : 0)
        cell_set_provenance(wave, out, lane, is_pointer ? &PROVENANCE_MIXED : NULL);
    if (is_pointer)
        provenance_store(touch->object, touch->offset, touch->size, &PROVENANCE_MIXED);
}

void run_atomic(IrWave *wave, const InterpOp *op)
{
    Access access;
    Targets targets;
    if (!describe(wave, op, INTERP_ATOMIC, &access))
        return;
    uint8_t *bytes = find_quickly(wave, &access, targets.offsets);
    if (!bytes && !find_targets(wave, &access, &targets))
        return;
    for (uint64_t rest = wave->tracks ? access.lanes : 0; rest;) {
        Touch touch = next_touch(&access, &targets, &rest);
        atomic_track(wave, &touch);
        wave->cells[op->out].poison |= targets.poisoned & touch.lanes;
        exchange_provenance(wave, &touch);
    }
    const Cell *operand = &wave->cells[op->in[1]], *comparand = &wave->cells[op->in[2]];
    FOR_EACH_BIT(lane, wave->tracks ? 0 : access.lanes) {
        uint8_t *word = (bytes ? bytes : targets.objects[lane]->bytes) + targets.offsets[lane];
        cell_set(wave, &wave->cells[op->out], lane,
                 EXACT(atomic_apply(op, word, operand->bits[lane], comparand->bits[lane])));
    }
}
