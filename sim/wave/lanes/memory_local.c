/* The handlers of the LDS and of scratch, which no other thread can see. */
#include "sim/wave/lanes/chunk_masked.h"
#include "sim/wave/lanes/memory_survey.h"

/* LDS */

INLINE void observe_lds(const Wave *wave, const FastPlan *fast, uint32_t zero, const Vreg *offset,
                        unsigned part)
{
    if (wave->port->step)
        HOSTED(observe)(wave, &fast->plan, SPACE_LDS, zero, offset, part);
}

INLINE bool try_lds(Wave *wave, const Op *op)
{
    const FastPlan *fast = op->data;
    const MemoryPlan *plan = &fast->plan;
    uint32_t size = lds_limit(wave, fast);
    const Vreg *address = vreg_at(wave, op->src[0].at);
    Survey survey = {address, NULL, 0, size - fast->extent, 0, fast->misalignment, plan->bytes};
    Shape shape = size < fast->extent ? SHAPE_STRAY : survey_lanes(survey, wave_exec(wave));
    if (shape == SHAPE_STRAY)
        return false;
    uintptr_t lds = (uintptr_t)wave->port->lds;
    observe_lds(wave, fast, plan->offsets[0], address, 0);
    if (!plan->two_accesses) {
        move(wave, fast, fast->movers[shape], lds + plan->offsets[0], address, op->dst);
        return true;
    }
    observe_lds(wave, fast, plan->offsets[1], address, plan->bytes);
    /* A load leaves for last the half that may overwrite the addresses. */
    unsigned last = plan->kind != ACCESS_LOAD || op->src[0].at >= op->src[1].at;
    uint32_t registers[2] = {op->dst, op->src[1].at};
    fast->movers[shape](wave, plan, lds + plan->offsets[!last], address->u32,
                        vreg_at(wave, registers[!last]));
    fast->movers[shape](wave, plan, lds + plan->offsets[last], address->u32,
                        vreg_at(wave, registers[last]));
    return true;
}

VECTOR_HANDLER(lds)

/* Scratch */

OUT_OF_LINE void observe_rows(const Wave *wave, const MemoryPlan *plan, uint64_t zero,
                              const Vreg *position)
{
    for (unsigned part = 0; part < plan->bytes; part += 4, zero += 4 * wave_lanes(wave))
        HOSTED(observe)(wave, plan, SPACE_SCRATCH, zero, position, part);
}

OUT_OF_LINE void observe_whole_rows(Wave *wave, const MemoryPlan *plan, uint64_t zero)
{
    for (unsigned chunk = 0; chunk < CHUNKS; chunk++)
        ((U32 *)&wave->temporary[2])[chunk] = lane_numbers(chunk) * 4;
    observe_rows(wave, plan, zero, &wave->temporary[2]);
}

/* A row of scratch is laid out as a register is. */
INLINE void copy_rows(uint8_t *scratch, Vreg *registers, bool loads, unsigned rows, unsigned lanes,
                      uint64_t exec)
{
    uint8_t *to = loads ? (uint8_t *)registers : scratch;
    const uint8_t *from = loads ? scratch : (uint8_t *)registers;
    size_t to_step = loads ? sizeof(Vreg) : 4 * lanes, from_step = loads ? 4 * lanes : sizeof(Vreg);
    for (; rows; rows--, to += to_step, from += from_step) {
        FOR_CHUNKS_OF(chunk, lanes) {
            uint8_t *at = to + chunk * CHUNK_BYTES;
            U32 data = load_widened(from + chunk * CHUNK_BYTES, 4);
            store_narrowed(at, blend_by_mask(exec, chunk, data, load_widened(at, 4)), 4);
        }
    }
}

/* One or two bytes of each dword of a row, from bit `low_bit` up. */
INLINE void copy_fields(uint8_t *row, U32 *data, const MemoryPlan *plan, unsigned low_bit,
                        unsigned lanes, uint64_t exec)
{
    const MemoryPlan form = *plan; /* which no store here can change */
    unsigned spare_bits = 32 - 8 * form.bytes;
    uint32_t field = UINT32_MAX >> spare_bits << low_bit;
    if (form.kind == ACCESS_LOAD) {
        FOR_CHUNKS_OF(chunk, lanes) {
            U32 loaded = load_widened(row + chunk * CHUNK_BYTES, 4) << (spare_bits - low_bit);
            data[chunk] =
                blend_by_mask(exec, chunk, merge_narrow(&form, data[chunk], loaded), data[chunk]);
        }
        return;
    }
    FOR_CHUNKS_OF(chunk, lanes) {
        U32 old = load_widened(row + chunk * CHUNK_BYTES, 4);
        U32 merged = (old & ~field) | (data[chunk] >> form.shift << low_bit & field);
        store_narrowed(row + chunk * CHUNK_BYTES, blend_by_mask(exec, chunk, merged, old), 4);
    }
}

INLINE bool scratch_has(WavePort *port, uint64_t bytes)
{
    return bytes <= port->scratch_ready || port_prepare_scratch(port, bytes);
}

/* The end of the rows that an access at this private address reaches. */
INLINE uint64_t rows_end(uint64_t block, uint32_t address, unsigned rows, unsigned lanes)
{
    return block + ((uint64_t)address / 4 + rows) * 4 * lanes;
}

#if MASKED_MOVERS

/* Each lane has its dwords to itself, so a narrow load takes the whole of one. */
INLINE void gather_row(U32 *data, uintptr_t row, const U32 *position, const MemoryPlan *plan,
                       unsigned lanes, uint64_t exec)
{
    const MemoryPlan form = *plan; /* which no store here can change */
    FOR_CHUNKS_OF(chunk, lanes) {
        unsigned active = exec >> chunk * CHUNK_LANES & low_bits(CHUNK_LANES);
        if (!active)
            continue;
        U32 value = gather_dwords(active, row, position[chunk] & ~3u);
        if (form.bytes < 4)
            value = merge_narrow(&form, data[chunk],
                                 value << (32 - 8 * form.bytes - position[chunk] % 4 * 8));
        data[chunk] = blend_by_mask(active, 0, value, data[chunk]);
    }
}

#endif

/* For lanes whose private addresses differ. The first one's rows are ready. */
INLINE bool try_interleaved(Wave *wave, const Op *op, uint64_t block, uint32_t origin,
                            const Vreg *address, unsigned lanes)
{
    const FastPlan *fast = op->data;
    WavePort *port = wave->port;
    uint64_t exec = wave_exec(wave);
    unsigned rows = (fast->plan.bytes + 3) / 4;
    uint32_t checked_base = fast->checks_base ? UINT32_MAX : 0;
    Vreg *position = &wave->temporary[2];
    U32 furthest = {0}, bits = {0};
    FOR_CHUNKS_OF(chunk, lanes) {
        U32 base = ((const U32 *)address)[chunk], at = base + origin;
        U32 active = blend_by_mask(exec, chunk, max_u32(at, base & checked_base), splat(0));
        furthest = max_u32(furthest, active);
        bits |= active;
        ((U32 *)position)[chunk] = at / 4 * (4 * lanes) + at % 4 + lane_numbers(chunk) * 4;
    }
    uint32_t last_ready = (uint32_t)((port->scratch_ready - block) / (4 * lanes) - rows) * 4 + 3;
    if (!all_zero(bits & (MIN_OF(fast->plan.bytes, 4) - 1)))
        return false;
    if (!all_zero((U32)(furthest > last_ready)) &&
        !scratch_has(port, rows_end(block, largest_lane(furthest), rows, lanes)))
        return false;
    if (port->step)
        observe_rows(wave, &fast->plan, block, position);
    for (unsigned i = 0; i < rows; i++) {
        uintptr_t row = (uintptr_t)port->scratch + block + i * 4 * lanes;
        uint32_t data = op->dst + i * (uint32_t)sizeof(Vreg);
#if MASKED_MOVERS
        if (fast->plan.kind == ACCESS_LOAD) {
            gather_row(chunks_at(wave, data), row, (U32 *)position, &fast->plan, lanes, exec);
            continue;
        }
#endif
        move(wave, fast, fast->dword_movers[scattered_shape(exec)], row, position, data);
    }
    return true;
}

INLINE bool try_private_in(Wave *wave, const Op *op, uint64_t block, uint32_t origin,
                           const Vreg *address, unsigned lanes)
{
    const FastPlan *fast = op->data;
    const MemoryPlan *plan = &fast->plan;
    WavePort *port = wave->port;
    uint64_t exec = wave_exec(wave);
    unsigned bytes = MIN_OF(plan->bytes, 4), rows = (plan->bytes + 3) / 4;
    uint32_t leader = address ? address->u32[first_active(exec)] : 0, first = leader + origin;
    if (block >= port->scratch_limit || (block | first) & (bytes - 1) ||
        (fast->checks_base && leader > first) ||
        !scratch_has(port, rows_end(block, first, rows, lanes)))
        return false;
    if (address) {
        U32 differences = {0};
        FOR_CHUNKS_OF(chunk, lanes)
            differences |=
                blend_by_mask(exec, chunk, ((const U32 *)address)[chunk] ^ leader, splat(0));
        if (!all_zero(differences))
            return try_interleaved(wave, op, block, origin, address, lanes);
    }
    uint64_t row = rows_end(block, first, 0, lanes);
    Vreg *data = vreg_at(wave, op->dst);
    if (port->step)
        observe_whole_rows(wave, plan, row + first % 4);
    if (bytes == 4)
        copy_rows(port->scratch + row, data, plan->kind == ACCESS_LOAD, rows, lanes, exec);
    else
        copy_fields(port->scratch + row, (U32 *)data, plan, first % 4 * 8, lanes, exec);
    return true;
}

bool HOSTED(try_private)(Wave *wave, const Op *op, uint64_t block, uint32_t origin,
                         const Vreg *address)
{
    if (wave->lane_count == WAVE_LANES / 2)
        return try_private_in(wave, op, block, origin, address, WAVE_LANES / 2);
    return try_private_in(wave, op, block, origin, address, WAVE_LANES);
}

INLINE bool try_scratch(Wave *wave, const Op *op)
{
    const FastPlan *fast = op->data;
    const Vreg *address = op->inst->src[SRC_ADDRESS].dwords ? vreg_at(wave, op->src[0].at) : NULL;
    return HOSTED(try_private)(wave, op, flat_scratch_position(wave, fast->plan.target),
                               wave->sgpr[op->src[2].at] + (uint32_t)fast->offset, address);
}

VECTOR_HANDLER(scratch)

/* Either, through a generic pointer */

bool HOSTED(try_flat_aperture)(Wave *wave, const Op *op, uint32_t high)
{
    const FastPlan *fast = op->data;
    const MemoryPlan *plan = &fast->plan;
    const Vreg *pair = vreg_at(wave, op->src[0].at);
    uint64_t exec = wave_exec(wave);
    uint32_t offset = (uint32_t)fast->offset, size = wave->port->lds_bytes, bytes = plan->bytes;
    if (high == ADDRESS_SCRATCH_APERTURE >> 32)
        return plan->kind != ACCESS_ATOMIC &&
               all_inside((Survey){pair, pair + 1, 0, MAX_WAVE_SCRATCH_BYTES, high, 0, 0}, exec,
                          NULL) &&
               HOSTED(try_private)(wave, op, flat_scratch_position(wave, plan->target), offset,
                                   pair);
    uint32_t misalignment = fast->misalignment | (MIN_OF(bytes, 4) - 1);
    if (size < (uint64_t)offset + bytes || offset & misalignment || atomic_is_float(plan->atomic))
        return false;
    Shape shape = survey_lanes(
        (Survey){pair, pair + 1, 0, size - offset - bytes, high, misalignment, bytes}, exec);
    if (shape == SHAPE_STRAY)
        return false;
    observe_lds(wave, fast, offset, pair, 0);
    move(wave, fast, fast->movers[shape], (uintptr_t)wave->port->lds + offset, pair, op->dst);
    return true;
}
