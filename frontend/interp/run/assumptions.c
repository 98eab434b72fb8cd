/* The promises about one value at one point. */
#include "frontend/interp/run/promises.h"

#define OPERAND(index) (&wave->cells[op->in[index]])

static bool fail_assumption(IrWave *wave, const InterpOp *op, unsigned lane)
{
    return wave_fail(wave, op, lane, INTERP_UNDEFINED, "undefined", "a value breaks %s",
                     (const char *)op->detail);
}

/* The lanes in which the value is one number, or one place in an object. */
static uint64_t known_lanes(const IrWave *wave, const Cell *cell)
{
    uint64_t lanes = wave->tracks ? wave->active & ~cell->poison : 0;
    FOR_EACH_BIT(lane, lanes & cell_inexact_lanes(cell, lanes))
        if (!value_is(cell_get(cell, lane), ALLOW_ADDRESS))
            lanes &= ~(UINT64_C(1) << lane);
    return lanes;
}

void run_align(IrWave *wave, const InterpOp *op)
{
    run_copy(wave, op);
    Cell *out = &wave->cells[op->out];
    FOR_EACH_BIT(lane, wave->tracks ? known_lanes(wave, out) : 0) {
        Value pointer = cell_get(out, lane);
        if (pointer.bits & (op->number - 1) ||
            (value_is(pointer, ALLOW_ADDRESS) &&
             object_is_less_aligned(object_at(wave, pointer.allowed->object), op->number)))
            cell_set(wave, out, lane, (Value){pointer.bits, &ALLOWED_POISON});
    }
}

void run_assume_aligned(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, known_lanes(wave, OPERAND(0)) & known_lanes(wave, OPERAND(1)) &
                           known_lanes(wave, OPERAND(2))) {
        uint64_t address = OPERAND(0)->bits[lane], align = OPERAND(1)->bits[lane];
        bool is_power_of_two = align && !(align & (align - 1));
        if (is_power_of_two ? (address - OPERAND(2)->bits[lane]) & (align - 1) : address) {
            fail_assumption(wave, op, lane);
            return;
        }
    }
}

void run_assume_readable(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, known_lanes(wave, OPERAND(0)) & known_lanes(wave, OPERAND(1))) {
        Value pointer = cell_get(OPERAND(0), lane);
        uint64_t size = OPERAND(1)->bits[lane];
        /* How much a driver provides beyond what the IR can name is its own affair. */
        if (!size || (op->number & READABLE_OR_NULL && !pointer.bits) ||
            pointer.bits >> 32 == ADDRESS_INTERP_RUNTIME >> 32)
            continue;
        const Object *object = require_bytes(wave, op, lane, pointer, op->space, size, op->detail);
        if (!object)
            return;
        if (op->number & READABLE_AND_WRITABLE && object->read_only) {
            wave_fail(wave, op, lane, INTERP_UNDEFINED, "undefined",
                      "a pointer breaks writable: %s is constant", object->name);
            return;
        }
    }
}

void run_assume_separate(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, known_lanes(wave, OPERAND(0)) & known_lanes(wave, OPERAND(1))) {
        const Object *object = object_pointed_to(wave, cell_get(OPERAND(0), lane), op->space);
        if (object &&
            object == object_pointed_to(wave, cell_get(OPERAND(1), lane), (unsigned)op->number)) {
            fail_assumption(wave, op, lane);
            return;
        }
    }
}

void run_assume_equal(IrWave *wave, const InterpOp *op)
{
    FOR_EACH_BIT(lane, known_lanes(wave, OPERAND(0)) & known_lanes(wave, OPERAND(1))) {
        if (OPERAND(0)->bits[lane] != OPERAND(1)->bits[lane]) {
            fail_assumption(wave, op, lane);
            return;
        }
    }
}

void run_assume_uniform(IrWave *wave, const InterpOp *op)
{
    const Cell *cell = OPERAND(0);
    uint64_t lanes = known_lanes(wave, cell);
    uint64_t others = lanes ? lanes & ~cell_lanes_equal_to(cell, cell->bits[first_lane(lanes)]) : 0;
    if (others)
        fail_assumption(wave, op, first_lane(others));
}

void run_assume_group_invariant(IrWave *wave, const InterpOp *op)
{
    IntMap *seen = &wave->worker->invariant_groups;
    FOR_EACH_BIT(lane, known_lanes(wave, OPERAND(0)) & known_lanes(wave, OPERAND(1))) {
        const uint64_t parts[] = {wave->activation->began, lane, op->number,
                                  OPERAND(0)->bits[lane]};
        size_t count = seen->count;
        IntValue *value = int_map_at(seen, hash_bytes(parts, sizeof parts));
        if (seen->count == count && value->number != OPERAND(1)->bits[lane]) {
            fail_assumption(wave, op, lane);
            return;
        }
        value->number = OPERAND(1)->bits[lane];
    }
}
