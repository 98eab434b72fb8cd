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
    if (comparison->mismatch && comparison->offset <= offset)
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

static void judge(const Piece *piece, uint64_t offset, const uint8_t *actual,
                  InterpComparison *comparison)
{
    uint64_t bits = bytes_read(actual + offset, piece->size);
    if (!value_allows(piece->value, 8 * piece->size, bits))
        disagree(comparison, piece, offset, bits, "");
    if (piece->stored && piece->stored->op) {
        unsigned open = count_open_bytes(piece->value, 8 * piece->size);
        comparison->bytes_dropped += open;
        comparison->bytes_compared += piece->size - open;
    }
}

bool interp_compare(const Interp *run, const Region *region, const uint8_t *actual,
                    InterpComparison *comparison)
{
    *comparison = (InterpComparison){0};
    const Object *object = object_of_region(run->workers, region);
    const Object untouched = {.bytes = region->bytes};
    object = object ? object : &untouched;
    ValuePool pool = {0};
    for (uint64_t offset = 0; offset < region->size;) {
        uint64_t plain = shadow_unvisited(object, offset, region->size - offset);
        if (plain && (object->initial || !memcmp(actual + offset, region->bytes + offset, plain))) {
            offset += plain;
            continue;
        }
        for (uint64_t end = offset + MAX_OF(plain, 1); offset < end;) {
            Piece piece = piece_at(&pool, object, offset);
            judge(&piece, offset, actual, comparison);
            offset += piece.size;
        }
    }
    arena_free(&pool.arena);
    return !comparison->mismatch;
}

/* The bits that are poison or undef. */
static uint64_t undefined_bits(Value value, unsigned width)
{
    if (!value_is(value, ALLOW_PAIR))
        return value_has_poison(value) || value_has_undef(value) ? value_free_bits(value, width)
                                                                 : 0;
    unsigned split = value.allowed->split;
    return undefined_bits(value.allowed->parts[0], split) |
           undefined_bits(value.allowed->parts[1], width - split) << split;
}

bool interp_refines(const Interp *run, const Region *region, const Interp *other,
                    const Region *other_region, InterpComparison *comparison)
{
    interp_compare(run, region, other_region->bytes, comparison);
    const Object *ours = object_of_region(run->workers, region);
    const Object *theirs = object_of_region(other->workers, other_region);
    if (!ours || !theirs)
        return !comparison->mismatch;
    ValuePool pool = {0};
    for (uint64_t offset = theirs->touched.begin; offset < theirs->touched.end;) {
        Piece piece = piece_at(&pool, ours, offset);
        uint64_t undefined = 0;
        for (unsigned done = 0; done < piece.size;) {
            Piece part = piece_at(&pool, theirs, offset + done);
            undefined |= undefined_bits(part.value, 8 * part.size) << 8 * done;
            done += part.size;
        }
        unsigned width = 8 * piece.size;
        bool listed = value_is(piece.value, ALLOW_SET) || value_is(piece.value, ALLOW_RANGE);
        uint64_t free =
            listed && !value_is_open(piece.value, width) ? 0 : value_free_bits(piece.value, width);
        if (undefined & low_bits(width) & ~free)
            disagree(comparison, &piece, offset,
                     bytes_read(other_region->bytes + offset, piece.size), ", not poison or undef");
        offset += piece.size;
    }
    arena_free(&pool.arena);
    return !comparison->mismatch;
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
