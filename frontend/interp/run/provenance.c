/* What each pointer is based on, as it passes through arithmetic and memory. */
#include "frontend/interp/run/promises.h"

enum { SHORTEST_POINTER = 4 /* bytes */ };

#define UNRESTRICTED                                                                      \
    {                                                                                     \
        .effects = IR_READS | IR_WRITES, .captures = { IR_CAPTURES_ALL, IR_CAPTURES_ALL } \
    }

const Provenance PROVENANCE_MIXED = {.promises = UNRESTRICTED};

static const Provenance *merge(const Provenance *a, const Provenance *b)
{
    return !a ? b : !b || a == b ? a : &PROVENANCE_MIXED;
}

bool provenance_is_mixed(const Provenance *provenance)
{
    while (provenance && provenance->parent)
        provenance = provenance->parent;
    return provenance == &PROVENANCE_MIXED;
}

const Provenance *provenance_in(const Provenance *provenance, const Activation *activation)
{
    for (; provenance && provenance->activation; provenance = provenance->parent)
        if (provenance->activation == activation ||
            (provenance->activation->is_kernel && activation->is_kernel))
            return provenance;
    return NULL;
}

const Provenance *provenance_load(const Object *object, uint64_t offset, unsigned size)
{
    const Provenance *provenance = NULL;
    for (unsigned i = 0; i < size && object->provenance.count; i += SHORTEST_POINTER) {
        const IntValue *held = int_map_find(&object->provenance, (offset + i) / SHORTEST_POINTER);
        provenance = merge(provenance, held ? held->pointer : NULL);
    }
    return provenance;
}

void provenance_store(Object *object, uint64_t offset, unsigned size, const Provenance *provenance)
{
    for (unsigned i = 0; i < size && (provenance || object->provenance.count);
         i += SHORTEST_POINTER)
        int_map_at(&object->provenance, (offset + i) / SHORTEST_POINTER)->pointer =
            (void *)provenance;
}

static void derive(IrWave *wave, Cell *out, const Cell *a, const Cell *b)
{
    FOR_EACH_BIT(lane, a->provenance || b->provenance || out->provenance ? wave->active : 0)
        cell_set_provenance(wave, out, lane,
                            merge(cell_provenance(a, lane), cell_provenance(b, lane)));
}

void run_derive(IrWave *wave, const InterpOp *op)
{
    derive(wave, &wave->cells[op->out], &wave->cells[op->in[0]], &wave->cells[op->in[1]]);
}

void run_keep_constant(IrWave *wave, const InterpOp *op)
{
    static const Provenance constant = {.promises = UNRESTRICTED, .is_constant = true};
    run_copy(wave, op);
    Cell *out = &wave->cells[op->out];
    FOR_EACH_BIT(lane, wave->tracks ? wave->active : 0)
        if (!cell_provenance(out, lane))
            cell_set_provenance(wave, out, lane, &constant);
}

/* The harness's buffers have no end that the IR knows of, so only other objects can be left. */
static bool leaves_object(const IrWave *wave, const InterpOp *op, Value base, uint64_t result)
{
    if (base.bits == result)
        return false;
    /* No object is larger than half the addresses, so a mere number lies in one for each half. */
    if (!base.allowed && wave->worker->run->program->against_ir && (base.bits ^ result) >> 63)
        return true;
    if (!base.allowed)
        return !(base.bits && result) && op->space == IR_SPACE_FLAT &&
               !(wave->frame->routine->function->attrs.flags & IR_ATTR_NULL_IS_VALID);
    const Object *object =
        value_is(base, ALLOW_ADDRESS) ? object_pointed_to(wave, base, op->space) : NULL;
    return object && object->fixed_size &&
           !(object_holds(object, flat_address(op->space, base.bits), 0) &&
             object_holds(object, flat_address(op->space, result), 0));
}

void run_offset(IrWave *wave, const InterpOp *op)
{
    run_rule(wave, op);
    if (!wave->tracks)
        return;
    const Cell *base = &wave->cells[op->in[0]], *index = &wave->cells[op->in[1]];
    Cell *out = &wave->cells[op->out];
    derive(wave, out, base, &wave->cells[NO_CELL]);
    if (!(op->flags & IR_INBOUNDS) || (op->space != IR_SPACE_FLAT && !base->loose))
        return;
    FOR_EACH_BIT(lane, wave->active & ~out->poison & ~cell_inexact_lanes(index, wave->active))
        if (leaves_object(wave, op, cell_get(base, lane), out->bits[lane]))
            cell_set(wave, out, lane, (Value){out->bits[lane], &ALLOWED_POISON});
}
