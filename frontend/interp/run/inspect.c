/* Looks into a run that is being stepped. */
#include "frontend/interp/run/machine.h"

#include <inttypes.h>

static const IrWave *wave_at(const Interp *run, unsigned index)
{
    return index < run->workers->wave_count ? &run->workers->waves[index] : NULL;
}

/* The routine that passes the arguments is not shown. */
static const Frame *frame_at(const IrWave *wave, unsigned depth)
{
    const Frame *frame = wave ? wave->frame : NULL;
    if (frame && !frame->caller)
        return depth ? NULL : wave->ended_frame;
    for (; frame && depth; depth--)
        frame = frame->caller;
    return frame && frame->routine->function ? frame : NULL;
}

unsigned interp_wave_count(const Interp *run)
{
    return run->workers->wave_count;
}

unsigned interp_current_wave(const Interp *run)
{
    return run->workers->current;
}

InterpWave interp_wave(const Interp *run, unsigned wave)
{
    const InterpWorker *worker = run->workers;
    const IrWave *state = wave_at(run, wave);
    InterpWave view = {.group = {worker->group[0], worker->group[1], worker->group[2]},
                       .wave = wave};
    if (state) {
        view.active = state->active;
        view.steps = state->steps;
        view.depth = state->state == WAVE_ENDED ? 0 : state->depth - 1;
        view.at_barrier = state->state == WAVE_AT_BARRIER;
    }
    return view;
}

const IrInst *interp_frame_inst(const Interp *run, unsigned wave, unsigned frame)
{
    const IrWave *state = wave_at(run, wave);
    const Frame *found = frame_at(state, frame);
    if (!found || state->state == WAVE_ENDED || found == state->ended_frame)
        return NULL;
    if (frame)
        return found->call->inst;
    const InterpOp *op = state->next, *end = found->routine->ops.items + found->routine->ops.count;
    while (state->state != WAVE_FAILED && op < end - 1 && !op->begins && op->run != run_branch)
        op++;
    return op->inst;
}

const IrFunction *interp_frame_function(const Interp *run, unsigned wave, unsigned frame)
{
    const Frame *found = frame_at(wave_at(run, wave), frame);
    return found ? found->routine->function : NULL;
}

static const Cells *cells_in(const Frame *frame, const IrValue *value)
{
    const IrFunction *function = frame ? frame->routine->function : NULL;
    if (!function || value->id >= function->value_count)
        return NULL;
    bool ours =
        value->kind == IR_VALUE_ARGUMENT
            ? value->id < function->argument_count && function->arguments[value->id] == value
            : value->kind == IR_VALUE_INST && value->parent->parent == function;
    return ours && frame->routine->values[value->id].count ? &frame->routine->values[value->id]
                                                           : NULL;
}

static void print_wide(const Frame *frame, const CellId *limbs, uint32_t count, unsigned lane,
                       Text *out)
{
    text_printf(out, "0x%" PRIx64, frame->cells[limbs[count - 1]].bits[lane]);
    for (count--; count-- > 0;)
        text_printf(out, "%016" PRIx64, frame->cells[limbs[count]].bits[lane]);
}

static void print_scalar(const IrType *type, uint64_t bits, Text *out)
{
    switch (type->kind) {
    case IR_TYPE_HALF: scalar_print(SCALAR_F16, bits, out); break;
    case IR_TYPE_BFLOAT: scalar_print(SCALAR_F32, bits << 16, out); break;
    case IR_TYPE_FLOAT: scalar_print(SCALAR_F32, bits, out); break;
    case IR_TYPE_DOUBLE: scalar_print(SCALAR_F64, bits, out); break;
    case IR_TYPE_POINTER: text_printf(out, "0x%" PRIx64, bits); break;
    default:
        if (type->bits == 1)
            text_add(out, bits ? "true" : "false");
        else
            text_printf(out, "%" PRId64, sign_extend(bits, type->bits));
    }
}

static void print_typed(const Frame *frame, const IrType *type, const CellId **cells, unsigned lane,
                        Text *out)
{
    if (ir_is_aggregate(type) || ir_is_vector(type)) {
        const char *brackets = ir_is_vector(type)            ? "<>"
                               : type->kind == IR_TYPE_ARRAY ? "[]"
                                                             : "{}";
        text_add_char(out, brackets[0]);
        for (uint64_t i = 0; i < type->count && type->size; i++) {
            text_add(out, i ? ", " : "");
            print_typed(frame, ir_member_type(type, i), cells, lane, out);
        }
        text_add_char(out, brackets[1]);
        return;
    }
    uint32_t count = (uint32_t)divide_up(type->bits, CELL_BITS);
    Value value = cell_get(&frame->cells[**cells], lane);
    if (value_has_poison(value))
        text_add(out, "poison");
    else if (value_has_undef(value) && value_is_open(value, MIN_OF(type->bits, CELL_BITS)))
        text_add(out, "undef");
    else if (count > 1)
        print_wide(frame, *cells, count, lane, out);
    else
        print_scalar(type, value.bits, out);
    *cells += count;
}

bool interp_print_value(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                        unsigned lane, Text *out)
{
    const Frame *found = frame_at(wave_at(run, wave), frame);
    const Cells *cells = cells_in(found, value);
    if (!cells || lane >= run->program->wave_lanes)
        return false;
    const CellId *next = cells->ids;
    print_typed(found, value->type, &next, lane, out);
    return true;
}

bool interp_read_value(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                       unsigned lane, uint64_t *bits)
{
    if (value->kind == IR_VALUE_GLOBAL) {
        uint32_t index = run->program->variable_of[value->global->id];
        uint32_t slot = index ? run->program->variables.items[index - 1].slot : 0;
        *bits = slot_address(slot);
        return slot != 0;
    }
    return interp_read_scalar(run, wave, frame, value, 0, lane, bits);
}

bool interp_read_scalar(const Interp *run, unsigned wave, unsigned frame, const IrValue *value,
                        uint32_t index, unsigned lane, uint64_t *bits)
{
    const Frame *found = frame_at(wave_at(run, wave), frame);
    const Cells *cells = cells_in(found, value);
    if (!cells || index >= cells->count || lane >= run->program->wave_lanes)
        return false;
    Value scalar = cell_get(&found->cells[cells->ids[index]], lane);
    *bits = scalar.bits;
    return !value_has_poison(scalar);
}

bool interp_read_memory(const Interp *run, unsigned wave, unsigned lane, unsigned space,
                        uint64_t address, void *bytes, size_t size)
{
    const IrWave *state = wave_at(run, wave);
    address = flat_address(space, address);
    const Object *object = state && lane < state->lanes ? object_at(state, address) : NULL;
    if (!object || !object_holds(object, address, size))
        return false;
    if (size)
        memcpy(bytes, object->bytes + lane * object->lane_stride + (address - object->base), size);
    return true;
}
