/* memcpy, memmove and memset, in pieces of up to eight bytes. */
#include "frontend/interp/promises.h"
#include "frontend/interp/run/access.h"
#include "frontend/ir/alias.h"

/* Chooses the next piece of a block from `access->offset`, and the lanes that have it. */
static bool next_piece(IrWave *wave, const Cell *size, uint64_t lanes, Access *access)
{
    uint64_t least = sizeof(uint64_t);
    access->lanes = 0;
    FOR_EACH_BIT(lane, lanes) {
        if (size->bits[lane] > access->offset) {
            access->lanes |= UINT64_C(1) << lane;
            least = MIN_OF(least, size->bits[lane] - access->offset);
        }
    }
    access->size = (unsigned)least;
    wave->steps += access->offset != 0;
    return access->lanes != 0;
}

/* What lies between the fields of !tbaa.struct need not be copied. */
static void forget_padding(IrWave *wave, const Access *access, const IrMetadata *fields,
                           Cell *piece)
{
    uint64_t padding = low_bits(access->size), from, to;
    for (size_t i = 0; i < fields->count; i += 3)
        for (unsigned j = 0; j < access->size && ir_tbaa_field(fields, i, &from, &to); j++)
            padding &= ~((uint64_t)(access->offset + j - from < to - from) << j);
    FOR_EACH_BIT(lane, padding ? access->lanes : 0) {
        Value old = cell_get(piece, lane), value = EXACT(0);
        for (unsigned j = 0; j < access->size; j++) {
            Value byte = value_slice(pool_of(wave), old, 8 * access->size, 8 * j, 8);
            byte.allowed = padding >> j & 1 ? &ALLOWED_UNKNOWN : byte.allowed;
            value = j ? value_join(pool_of(wave), value, 8 * j, byte, 8) : byte;
        }
        cell_set(wave, piece, lane, value);
    }
}

static bool move_piece(IrWave *wave, const InterpOp *op, const Access *to)
{
    Access from = *to;
    from.kind = INTERP_LOAD;
    from.pointer = &wave->cells[op->in[1]];
    from.space = (unsigned)op->number;
    Cell *piece = &wave->cells[op->out];
    if (!access_load(wave, &from, piece, UINT64_MAX))
        return false;
    if (wave->tracks && op->promises && op->promises->tbaa_fields)
        forget_padding(wave, to, op->promises->tbaa_fields, piece);
    return access_store(wave, to, piece);
}

void run_move_bytes(IrWave *wave, const InterpOp *op)
{
    const Cell *size = &wave->cells[op->in[2]], *source = &wave->cells[op->in[1]];
    Access access = {op, INTERP_STORE, &wave->cells[op->in[0]], op->space, 0, 0, 0, NULL};
    if (!require_exact(wave, op, size, wave->active, "the size of a block is"))
        return;
    uint64_t backward = 0, longest = 0;
    FOR_EACH_BIT(lane, wave->active) {
        uint64_t ahead = flat_address(op->space, access.pointer->bits[lane]) -
                         flat_address((unsigned)op->number, source->bits[lane]);
        if (!ahead || MIN_OF(ahead, -ahead) >= size->bits[lane] || size->bits[lane] >> 32)
            continue;
        if (ir_intrinsic_of(op->inst) != IN_MEMMOVE) {
            wave_fail(wave, op, lane, INTERP_UNDEFINED, "undefined",
                      "the blocks of a memcpy overlap");
            return;
        }
        if (ahead < size->bits[lane]) {
            backward |= UINT64_C(1) << lane;
            longest = MAX_OF(longest, size->bits[lane]);
        }
    }
    for (; next_piece(wave, size, wave->active & ~backward, &access); access.offset += access.size)
        if (!move_piece(wave, op, &access))
            return;
    for (access.offset = longest; access.offset-- > 0;) {
        next_piece(wave, size, backward, &access);
        access.size = 1;
        if (!move_piece(wave, op, &access))
            return;
    }
}

void run_set_bytes(IrWave *wave, const InterpOp *op)
{
    const Cell *size = &wave->cells[op->in[2]], *byte = &wave->cells[op->in[1]];
    Access access = {op, INTERP_STORE, &wave->cells[op->in[0]], op->space, 0, 0, 0, NULL};
    if (!require_exact(wave, op, size, wave->active, "the size of a block is"))
        return;
    Cell *piece = &wave->cells[op->out];
    for (; next_piece(wave, size, wave->active, &access); access.offset += access.size) {
        if ((byte->poison | byte->loose) & access.lanes)
            access.size = 1;
        cell_copy(wave, piece, byte, UINT64_MAX);
        FOR_LANES(lane)
            piece->bits[lane] *= low_bits(8 * access.size) / UINT8_MAX;
        if (!access_store(wave, &access, piece))
            return;
    }
}
