/* Judges another implementation's memory by what a tracked run allows. */
#include "frontend/interp/run/machine.h"

#include <stdio.h>

/* What remains in memory of one stored scalar. */
typedef struct {
    const Stored *stored; /* NULL for a byte that was never written */
    unsigned size;
    Value value;
} Piece;

static Piece piece_at(ValuePool *pool, const Object *object, uint64_t offset)
{
    unsigned first, index, size = 1;
    const Stored *stored = shadow_find(object, offset, &first);
    if (!stored)
        return (Piece){NULL, 1, {object->bytes[offset], object->initial}};
    while (first + size < stored->size && shadow_find(object, offset + size, &index) == stored)
        size++;
    return (Piece){stored, size,
                   value_slice(pool, stored->value, 8 * stored->size, 8 * first, 8 * size)};
}

static unsigned count_open_bytes(Value value, unsigned width)
{
    if (value_is_open(value, width))
        return width / 8;
    if (value_is(value, ALLOW_PAIR) && value.allowed->split % 8 == 0)
        return count_open_bytes(value.allowed->parts[0], value.allowed->split) +
               count_open_bytes(value.allowed->parts[1], width - value.allowed->split);
    if (value_is(value, ALLOW_SET) || value_is(value, ALLOW_RANGE))
        return 0;
    uint64_t free = value_free_bits(value, width);
    unsigned count = 0;
    for (unsigned bit = 0; bit < width; bit += 8)
        count += (free >> bit & UINT8_MAX) == UINT8_MAX;
    return count;
}

static void disagree(InterpComparison *comparison, const Piece *piece, uint64_t offset,
                     uint64_t actual, const char *remark)
{
    if (comparison->mismatch)
        return;
    const Op *op = piece->stored ? piece->stored->op : NULL;
    comparison->mismatch = true;
    comparison->offset = offset;
    comparison->size = piece->size;
    comparison->actual = actual;
    comparison->expected = piece->value.bits;
    comparison->store = op ? op->inst : NULL;
    comparison->type = op && piece->size == piece->stored->size ? op->detail : NULL;
    comparison->item = op ? piece->stored->item : 0;
    Text text = {0};
    value_describe(piece->value, 8 * piece->size, &text);
    snprintf(comparison->allowed, sizeof comparison->allowed, "%s%s", text_string(&text), remark);
    text_free(&text);
}

/* The bits that are poison or undef, or else those that were too loose to track. */
static uint64_t open_bits(Value value, unsigned width, bool undefined)
{
    if (value_is(value, ALLOW_PAIR)) {
        unsigned split = value.allowed->split;
        return open_bits(value.allowed->parts[0], split, undefined) |
               open_bits(value.allowed->parts[1], width - split, undefined) << split;
    }
    if (value_is(value, ALLOW_SET) || value_is(value, ALLOW_RANGE))
        return 0;
    bool is_undefined = value_has_poison(value) || value_has_undef(value);
    return is_undefined == undefined ? value_free_bits(value, width) : 0;
}

typedef struct {
    ValuePool pool;
    const Object *ours;
    const Object *theirs; /* NULL unless `actual` comes from another tracked run */
    const uint8_t *actual;
    InterpComparison *comparison;
} Judgement;

/* Returns whether the other run's value is known well enough to be compared. */
static bool check_other_run(Judgement *judgement, const Piece *piece, uint64_t offset,
                            uint64_t bits)
{
    unsigned width = 8 * piece->size;
    uint64_t undefined = 0, unknown = 0;
    for (unsigned done = 0; done < piece->size;) {
        Piece part = piece_at(&judgement->pool, judgement->theirs, offset + done);
        undefined |= open_bits(part.value, 8 * part.size, true) << 8 * done;
        unknown |= open_bits(part.value, 8 * part.size, false) << 8 * done;
        done += part.size;
    }
    uint64_t constrained = value_is_open(piece->value, width)
                               ? 0
                               : low_bits(width) & ~open_bits(piece->value, width, true) &
                                     ~open_bits(piece->value, width, false);
    if (undefined & constrained)
        disagree(judgement->comparison, piece, offset, bits, ", not poison or undef");
    return !(unknown & constrained);
}

/* Returns the size of the piece at `offset`. */
static unsigned judge_piece(Judgement *judgement, uint64_t offset)
{
    InterpComparison *comparison = judgement->comparison;
    Piece piece = piece_at(&judgement->pool, judgement->ours, offset);
    /* What a constructor left need not be there for a version that never uses the variable. */
    if (piece.stored && !piece.stored->op && judgement->theirs && !judgement->theirs->address)
        return piece.size;
    uint64_t bits = bytes_read(judgement->actual + offset, piece.size);
    bool known = !judgement->theirs || check_other_run(judgement, &piece, offset, bits);
    if (known && !value_allows(piece.value, 8 * piece.size, bits))
        disagree(comparison, &piece, offset, bits, "");
    if (!known || (piece.stored && piece.stored->op)) {
        unsigned open = known ? count_open_bytes(piece.value, 8 * piece.size) : piece.size;
        comparison->bytes_dropped += open;
        comparison->bytes_compared += piece.size - open;
    }
    return piece.size;
}

static bool judge(const Interp *run, const Region *region, Judgement judgement)
{
    *judgement.comparison = (InterpComparison){0};
    const Object untouched = {.bytes = region->bytes};
    const Object *object = object_of_region(run->workers, region);
    judgement.ours = object = object ? object : &untouched;
    for (uint64_t offset = 0; offset < region->size;) {
        uint64_t plain = shadow_unvisited(object, offset, region->size - offset);
        if (judgement.theirs)
            plain = shadow_unvisited(judgement.theirs, offset, plain);
        uint64_t end = offset + MAX_OF(plain, 1);
        if (plain &&
            (object->initial || !memcmp(judgement.actual + offset, region->bytes + offset, plain)))
            offset = end;
        while (offset < end)
            offset += judge_piece(&judgement, offset);
    }
    arena_free(&judgement.pool.arena);
    return !judgement.comparison->mismatch;
}

bool interp_compare(const Interp *run, const Region *region, const uint8_t *actual,
                    InterpComparison *comparison)
{
    return judge(run, region, (Judgement){.actual = actual, .comparison = comparison});
}

bool interp_refines(const Interp *run, const Region *region, const Interp *other,
                    const Region *other_region, InterpComparison *comparison)
{
    return judge(run, region,
                 (Judgement){.theirs = object_of_region(other->workers, other_region),
                             .actual = other_region->bytes,
                             .comparison = comparison});
}

InterpRange interp_touched(const Interp *run, const Region *region)
{
    const Object *object = object_of_region(run->workers, region);
    return object ? object->touched : (InterpRange){0};
}

bool interp_byte_is_exact(const Interp *run, const Region *region, uint64_t offset)
{
    const Object *object = object_of_region(run->workers, region);
    unsigned index;
    const Stored *stored = object ? shadow_find(object, offset, &index) : NULL;
    if (!stored)
        return !object || !object->initial;
    return !(value_free_bits(stored->value, 8 * stored->size) >> 8 * index & UINT8_MAX);
}

const IrInst *interp_last_writer(const Interp *run, const Region *region, uint64_t offset,
                                 uint64_t *item)
{
    const Object *object = object_of_region(run->workers, region);
    unsigned index;
    const Stored *stored = object ? shadow_find(object, offset, &index) : NULL;
    if (!stored || !stored->op)
        return NULL;
    *item = stored->item;
    return stored->op->inst;
}
