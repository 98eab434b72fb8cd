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
    const InterpOp *op = piece->stored ? piece->stored->op : NULL;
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

static void check_bits(InterpComparison *comparison, const Piece *piece, uint64_t offset,
                       uint64_t actual)
{
    if (value_allows(piece->value, 8 * piece->size, actual))
        return;
    if (value_taint(piece->value) & TAINT_APPROXIMATE)
        comparison->far_from_approximation = true;
    else
        disagree(comparison, piece, offset, actual, "");
}

static bool is_poison(Value value)
{
    return value_is(value, ALLOW_POISON);
}

static bool may_be_poison(Value value)
{
    return value_taint(value) & TAINT_POISON;
}

static bool is_tainted(Value value)
{
    return value_taint(value) & TAINT_UNDEFINED;
}

/* The bits of the parts that pass the test. */
static uint64_t bits_where(bool (*test)(Value part), Value value, unsigned width)
{
    if (!value_is(value, ALLOW_PAIR))
        return test(value) ? low_bits(width) : 0;
    unsigned split = value.allowed->split;
    return bits_where(test, value.allowed->parts[0], split) |
           bits_where(test, value.allowed->parts[1], width - split) << split;
}

typedef struct {
    ValuePool pool;
    const Object *ours;
    const Object *theirs; /* NULL unless `actual` comes from another tracked run */
    bool sampled;         /* that run is */
    const uint8_t *actual;
    InterpComparison *comparison;
} Judgement;

static Value other_value(Judgement *judgement, uint64_t offset, unsigned size)
{
    ValuePool *pool = &judgement->pool;
    Value value = EXACT(0);
    for (unsigned done = 0, count; done < size; done += count) {
        Piece piece = piece_at(pool, judgement->theirs, offset + done);
        count = MIN_OF(piece.size, size - done);
        Value part = value_slice(pool, piece.value, 8 * piece.size, 0, 8 * count);
        value = done ? value_join(pool, value, 8 * done, part, 8 * count) : part;
    }
    return value;
}

/* Returns whether all that the other run allows is known to be allowed. */
static bool check_other_run(Judgement *judgement, const Piece *piece, uint64_t offset,
                            uint64_t bits)
{
    InterpComparison *comparison = judgement->comparison;
    unsigned width = 8 * piece->size;
    Value ours = piece->value, theirs = other_value(judgement, offset, piece->size);
    uint64_t free = value_free_bits(theirs, width);
    uint64_t undef = bits_where(value_has_undef, theirs, width) & free;
    bool adds_poison =
        bits_where(is_poison, theirs, width) & ~bits_where(may_be_poison, ours, width);
    if (undef & ~bits_where(is_tainted, ours, width))
        disagree(comparison, piece, offset, bits, ", not undef");
    if (!adds_poison && value_includes(&judgement->pool, ours, theirs, width))
        return true;
    /* Only in a sampled run has no operation widened what is poison or undef. */
    if (judgement->sampled && (value_has_poison(theirs) || undef))
        disagree(comparison, piece, offset, bits,
                 value_has_poison(theirs) ? ", not poison" : ", not undef");
    if (!may_be_poison(theirs))
        check_bits(comparison, piece, offset, bits);
    comparison->looser = true;
    for (unsigned bit = 0; bit < width && !(value_taint(ours) & TAINT_APPROXIMATE); bit += 8)
        comparison->looser_than_exact |=
            free >> bit & UINT8_MAX && !(value_free_bits(ours, width) >> bit & UINT8_MAX);
    return false;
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
    if (known)
        check_bits(comparison, &piece, offset, bits);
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
                             .sampled = other->options.sample_seed != 0,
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
