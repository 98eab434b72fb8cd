#include "frontend/interp/run/machine.h"

static void give_room(IrWave *wave, Cell *cell)
{
    if (!cell->allowed)
        cell->allowed = ARENA_NEW(&pool_of(wave)->arena, const Allowed *, WAVE_LANES);
}

void cell_set(IrWave *wave, Cell *cell, unsigned lane, Value value)
{
    uint64_t bit = UINT64_C(1) << lane;
    cell->bits[lane] = value.bits;
    cell->poison &= ~bit;
    cell->loose &= ~bit;
    if (value_is(value, ALLOW_POISON)) {
        cell->poison |= bit;
    } else if (value.allowed && wave->tracks) {
        give_room(wave, cell);
        cell->allowed[lane] = value.allowed;
        cell->loose |= bit;
    }
}

void cell_fill(IrWave *wave, Cell *cell, uint64_t lanes, Value value)
{
    bool loose = value.allowed && wave->tracks && !value_is(value, ALLOW_POISON);
    if (lanes == UINT64_MAX && !loose) {
        FOR_LANES(lane)
            cell->bits[lane] = value.bits;
        cell->poison = value_is(value, ALLOW_POISON) ? UINT64_MAX : 0;
        cell->loose = 0;
        return;
    }
    FOR_EACH_BIT(lane, lanes)
        cell_set(wave, cell, lane, value);
}

#define KEEP(mask, bit) ((mask) >> (bit)&1 ? UINT64_MAX : 0)
#define QUAD(mask)                                                 \
    {                                                              \
        KEEP(mask, 0), KEEP(mask, 1), KEEP(mask, 2), KEEP(mask, 3) \
    }
#define QUADS(first) QUAD(first), QUAD(first + 1), QUAD(first + 2), QUAD(first + 3)

void blend_bits(uint64_t *restrict to, const uint64_t *restrict from, uint64_t lanes)
{
    static const uint64_t quads[16][4] = {QUADS(0), QUADS(4), QUADS(8), QUADS(12)};
    if (lanes == UINT64_MAX) {
        memcpy(to, from, WAVE_LANES * sizeof *to);
        return;
    }
    for (; lanes; lanes >>= 4, to += 4, from += 4) {
        const uint64_t *quad = quads[lanes & 15];
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            to[i] ^= (to[i] ^ from[i]) & quad[i];
    }
}

void cell_set_provenance(IrWave *wave, Cell *cell, unsigned lane, const Provenance *provenance)
{
    if (provenance && !cell->provenance)
        cell->provenance = ARENA_NEW(&pool_of(wave)->arena, const Provenance *, WAVE_LANES);
    if (cell->provenance)
        cell->provenance[lane] = provenance;
}

void cell_copy(IrWave *wave, Cell *to, const Cell *from, uint64_t lanes)
{
    FOR_EACH_BIT(lane, to->provenance || from->provenance ? lanes : 0)
        cell_set_provenance(wave, to, lane, cell_provenance(from, lane));
    blend_bits(to->bits, from->bits, lanes);
    to->poison = merge_lanes(to->poison, from->poison, lanes);
    to->loose = merge_lanes(to->loose, from->loose, lanes);
    if (!(from->loose & lanes))
        return;
    give_room(wave, to);
    FOR_EACH_BIT(lane, from->loose & lanes)
        to->allowed[lane] = from->allowed[lane];
}

uint64_t cell_true_lanes(const Cell *cell)
{
    uint64_t lanes = 0;
#pragma GCC unroll 64
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        lanes |= cell->bits[lane] << lane;
    return lanes;
}

uint64_t cell_lanes_equal_to(const Cell *cell, uint64_t bits)
{
    uint64_t lanes = 0;
    FOR_LANES(lane)
        lanes |= (uint64_t)(cell->bits[lane] == bits) << lane;
    return lanes;
}

uint64_t cell_inexact_lanes(const Cell *cell, uint64_t lanes)
{
    uint64_t inexact = cell->poison & lanes;
    FOR_EACH_BIT(lane, cell->loose & lanes)
        inexact |= (uint64_t)!value_is_exact(cell_get(cell, lane)) << lane;
    return inexact;
}

bool require_exact(IrWave *wave, const InterpOp *op, const Cell *cell, uint64_t lanes,
                   const char *use)
{
    uint64_t inexact = cell_inexact_lanes(cell, lanes);
    FOR_EACH_BIT(lane, inexact) {
        Value value = cell_get(cell, lane);
        if (value_has_poison(value) || value_has_undef(value))
            return wave_fail(wave, op, lane, INTERP_UNDEFINED, "poison", "%s %s", use,
                             value_has_poison(value) ? "poison" : "undef");
    }
    return !inexact || wave_fail(wave, op, first_lane(inexact), INTERP_INDETERMINATE,
                                 "indeterminate", "%s a value that the IR leaves open", use);
}
