/* The handlers of memory instructions; see sim/wave/lanes/memory.h. */
#include "sim/memory/resource.h"
#include "sim/wave/lanes/chunk_move.h"
#include "sim/wave/lanes/memory_survey.h"
#include "sim/wave/semantics.h"

/*
 * The part of a region that an instruction reached last: addresses that are `origin`, plus `high`
 * as the high dword, plus a low dword from `first` to `first` + `span`.
 */
typedef struct {
    uint64_t launch, origin;
    uint32_t high, first, span, most;
    uintptr_t base; /* the host address for a low dword of 0 */
} Window;

/* An Op has the address in src[0], the data in dst, and the second data of DS in src[1]. */
typedef struct {
    Window window;
    Mover *const *movers, *const *dword_movers;
    uint32_t misalignment;           /* address bits that the hardware would drop */
    uint32_t extent;                 /* DS: of the bytes that a lane reaches, from its address */
    bool adjusts;                    /* narrow data is not just zero-extended or cut */
    bool m0_limits_lds, checks_base; /* the second: no offset brings a negative one into range */
    MemoryPlan plan;
} FastPlan;

enum { CACHE_LINE = 64, PREFETCHED_WAVES = 8 };

OUT_OF_LINE Op *run_general(Wave *wave, Op *op)
{
    const MemoryPlan *plan = &((const FastPlan *)op->data)->plan;
    const WavePort *port = wave->port;
    if (!plan->execute(wave, plan))
        return op_fault(wave, op, port->fault_kind, port->fault_lane, "%s", port->fault_message);
    return op_next(wave, op);
}

/* Shows observers a piece whose lanes' addresses are at `offset` from `zero`. */
OUT_OF_LINE void observe(const Wave *wave, const FastPlan *fast, Space space, uint64_t zero,
                         const Vreg *offset, Shape shape, unsigned part)
{
    uint64_t addr[WAVE_LANES],
        later_in_chunk = wave_exec(wave) & ~(UINT64_MAX / low_bits(CHUNK_LANES));
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        addr[lane] = zero + offset->u32[lane];
    Access access = {
        .space = space,
        .kind = fast->plan.kind,
        .bytes = space == SPACE_SCRATCH ? MIN_OF(fast->plan.bytes, 4) : fast->plan.bytes,
        .lanes = wave_exec(wave),
        .part = part,
        .addr = addr,
        .following = shape == SHAPE_RUNS || shape == SHAPE_RUNS_32 ? later_in_chunk : 0,
        .repeating = shape == SHAPE_UNIFORM || shape == SHAPE_UNIFORM_32 ? later_in_chunk : 0};
    port_notify(wave->port, &access);
}

OUT_OF_LINE void observe_rows(const Wave *wave, const FastPlan *fast, uint64_t zero,
                              const Vreg *position, Shape shape)
{
    for (unsigned part = 0; part < fast->plan.bytes; part += 4, zero += 4 * wave_lanes(wave))
        observe(wave, fast, SPACE_SCRATCH, zero, position, shape, part);
}

INLINE void observe_lds(const Wave *wave, const FastPlan *fast, uint32_t zero, const Vreg *offset,
                        Shape shape, unsigned part)
{
    if (wave->port->step)
        observe(wave, fast, SPACE_LDS, zero, offset, shape, part);
}

OUT_OF_LINE void move_adjusted(Wave *wave, const MemoryPlan *plan, Mover *mover, uintptr_t base,
                               const uint32_t *offset, Vreg *registers)
{
    U32 *staged = (U32 *)&wave->temporary[1], *data = (U32 *)registers;
    unsigned shift = plan->shift, spare_bits = plan->sign_extends ? 32 - 8 * plan->bytes : 0;
    uint32_t kept = plan->keep_mask, field = plan->field_mask;
    bool loads = plan->kind == ACCESS_LOAD;
    for (unsigned chunk = 0; !loads && chunk < CHUNKS; chunk++)
        staged[chunk] = data[chunk] >> shift;
    mover(wave, plan, base, offset, (Vreg *)staged);
    uint64_t exec = wave_exec(wave);
    for (unsigned chunk = 0; loads && chunk < CHUNKS; chunk++) {
        U32 extended = (U32)((I32)(staged[chunk] << spare_bits) >> spare_bits);
        U32 merged = (data[chunk] & kept) | (extended << shift & field);
        data[chunk] = blend_by_mask(exec, chunk, merged, data[chunk]);
    }
}

INLINE void move(Wave *wave, const FastPlan *fast, Mover *mover, uintptr_t base,
                 const Vreg *offsets, uint32_t registers)
{
    if (fast->adjusts)
        move_adjusted(wave, &fast->plan, mover, base, offsets->u32, vreg_at(wave, registers));
    else
        mover(wave, &fast->plan, base, offsets->u32, vreg_at(wave, registers));
}

/* Global memory */

/* Moves the window to the region that holds this address, if that allows the access. */
OUT_OF_LINE bool open_window(const Wave *wave, FastPlan *fast, uint64_t origin, uint32_t high,
                             uint32_t low, uint32_t most)
{
    uint64_t zero = origin + ((uint64_t)high << 32);
    const Region *region = memory_find(wave->port->memory, zero + low);
    if (!region || !region_holds(region, zero + low, fast->plan.bytes) ||
        origin & fast->misalignment || (region->read_only && fast->plan.kind != ACCESS_LOAD))
        return false;
    int64_t start = (int64_t)(region->base - zero), first = MAX_OF(start, 0);
    int64_t last = MIN_OF(start + (int64_t)(region->size - fast->plan.bytes), (int64_t)most);
    last = MIN_OF(last, UINT32_MAX - CHUNK_LANES * fast->plan.bytes); /* so that no run wraps */
    if (low > last)
        return false;
    fast->window = (Window){wave->port->launch,
                            origin,
                            high,
                            (uint32_t)first,
                            (uint32_t)(last - first),
                            most,
                            (uintptr_t)region->bytes - (uintptr_t)start};
    return true;
}

INLINE bool window_shows(const Wave *wave, FastPlan *fast, uint64_t origin, uint32_t high,
                         uint32_t low, uint32_t most)
{
    const Window *window = &fast->window;
    return (window->launch == wave->port->launch && window->origin == origin &&
            window->high == high && window->most == most && low - window->first <= window->span) ||
           open_window(wave, fast, origin, high, low, most);
}

/* Later waves will want what follows, and the host does not see a stream that moves this slowly. */
INLINE void prefetch_stream(const Window *window, const Vreg *low, unsigned lanes, unsigned bytes)
{
    uintptr_t size = lanes * bytes, ahead = window->base + low->u32[0] + PREFETCHED_WAVES * size;
    if (low->u32[lanes - 1] - low->u32[0] > size)
        return;
    for (uintptr_t line = 0; line < size; line += CACHE_LINE)
        __builtin_prefetch((const void *)(ahead + line));
}

/* Each lane's address is `origin` plus its `low` (and `high`); `low` may be at most `most`. */
INLINE bool try_global(Wave *wave, const Op *op, uint64_t origin, const Vreg *low, const Vreg *high,
                       uint32_t most)
{
    FastPlan *fast = op->data;
    uint64_t exec = wave_exec(wave);
    unsigned lane = (unsigned)__builtin_ctzll(exec), bytes = fast->plan.bytes;
    if (!window_shows(wave, fast, origin, high ? high->u32[lane] : 0, low->u32[lane], most))
        return false;
    const Window *window = &fast->window;
    Survey survey = {low,  high, window->first, window->span, window->high, fast->misalignment,
                     bytes};
    Shape shape = survey_lanes(survey, exec);
    if (shape == SHAPE_STRAY)
        return false;
    if (exec > UINT32_MAX)
        prefetch_stream(window, low, WAVE_LANES, bytes);
    else
        prefetch_stream(window, low, WAVE_LANES / 2, bytes);
    if (wave->port->step)
        observe(wave, fast, SPACE_GLOBAL, origin + ((uint64_t)window->high << 32), low, shape, 0);
    order_before_store();
    move(wave, fast, fast->movers[shape], window->base, low, op->dst);
    return true;
}

INLINE bool try_vector_address(Wave *wave, const Op *op)
{
    const Vreg *pair = vreg_at(wave, op->src[0].at);
    return try_global(wave, op, (uint64_t)op->inst->offset, pair, pair + 1, UINT32_MAX);
}

/* In halves, as they were most likely just written: a wider load would wait for both. */
INLINE uint64_t scalar_base(const Wave *wave, const Op *op)
{
    const volatile uint32_t *halves = &wave->sgpr[op->src[2].at];
    return halves[0] + ((uint64_t)halves[1] << 32) + (uint64_t)op->inst->offset;
}

INLINE bool try_scalar_address(Wave *wave, const Op *op)
{
    return try_global(wave, op, scalar_base(wave, op), vreg_at(wave, op->src[0].at), NULL,
                      UINT32_MAX);
}

/* Scratch */

static const Vreg zeros;

/* A row of scratch is laid out as a register is, and no other wave can see it. */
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

/* Where each lane's private address lies in the wave's block; out of range if it is too large. */
INLINE const Vreg *interleave(Wave *wave, const Vreg *address, uint32_t origin, unsigned lanes)
{
    U32 *position = (U32 *)&wave->temporary[2];
    FOR_CHUNKS_OF(chunk, lanes) {
        U32 at = min_u32(((const U32 *)address)[chunk] + origin, splat(MAX_WAVE_SCRATCH_BYTES));
        position[chunk] = at / 4 * (4 * lanes) + at % 4 + lane_numbers(chunk) * 4;
    }
    return (const Vreg *)position;
}

INLINE bool is_same_in_all(const Vreg *address, uint64_t exec, uint32_t value, unsigned lanes)
{
    Survey survey = {.low = address};
    return exec == low_bits(lanes) ? is_linear(survey, low_bits(lanes), value, 0)
                                   : is_linear(survey, exec, value, 0);
}

/* Each lane's private address is `origin` plus its `address`, in the block at position `block`. */
INLINE bool try_private_in(Wave *wave, const Op *op, uint64_t block, uint32_t origin,
                           const Vreg *address, unsigned lanes)
{
    const FastPlan *fast = op->data;
    WavePort *port = wave->port;
    uint64_t exec = wave_exec(wave);
    unsigned bytes = MIN_OF(fast->plan.bytes, 4), rows = (fast->plan.bytes + 3) / 4;
    uint32_t leader = address->u32[__builtin_ctzll(exec)], first = leader + origin;
    uint64_t row_bytes = 4 * lanes, row = first / 4 * row_bytes,
             needed = block + row + rows * row_bytes;
    if (block >= port->scratch_limit || (block | first) & (bytes - 1) ||
        (needed > port->scratch_ready && !port_prepare_scratch(port, needed)))
        return false;

    uintptr_t base = (uintptr_t)port->scratch + block;
    if (bytes == 4 && (address == &zeros || is_same_in_all(address, exec, leader, lanes))) {
        uint8_t *memory = port->scratch + block + row;
        bool loads = fast->plan.kind == ACCESS_LOAD;
        if (port->step)
            observe_rows(wave, fast, block + row, interleave(wave, &zeros, 0, lanes),
                         is_full(exec) ? SHAPE_RUNS : SHAPE_PARTIAL);
        copy_rows(memory, vreg_at(wave, op->dst), loads, rows, lanes, exec);
        return true;
    }
    const Vreg *position = interleave(wave, address, origin, lanes);
    uint64_t span = port->scratch_ready - block - (rows - 1) * row_bytes - bytes;
    if (!all_inside((Survey){position, NULL, 0, (uint32_t)span, 0, bytes - 1, bytes}, exec, NULL))
        return false;
    Shape shape = is_full(exec) ? full_shape(SHAPE_SCATTERED, exec) : SHAPE_PARTIAL;
    if (port->step)
        observe_rows(wave, fast, block, position, shape);
    for (unsigned i = 0; i < rows; i++)
        move(wave, fast, fast->dword_movers[shape], base + i * row_bytes, position,
             op->dst + i * (uint32_t)sizeof(Vreg));
    return true;
}

#define PRIVATE_ACCESS(lanes)                                                      \
    OUT_OF_LINE bool try_private_##lanes(Wave *wave, const Op *op, uint64_t block, \
                                         uint32_t origin, const Vreg *address)     \
    {                                                                              \
        return try_private_in(wave, op, block, origin, address, lanes);            \
    }

PRIVATE_ACCESS(32)
PRIVATE_ACCESS(64)

INLINE bool try_private(Wave *wave, const Op *op, unsigned lanes, uint64_t block, uint32_t origin,
                        const Vreg *address)
{
    return (lanes == 32 ? try_private_32 : try_private_64)(wave, op, block, origin, address);
}

INLINE bool try_scratch(Wave *wave, const Op *op)
{
    const Target *target = ((const FastPlan *)op->data)->plan.target;
    uint64_t block = flat_scratch_position(wave, target);
    return try_private(wave, op, wave_lanes(wave), block,
                       wave->sgpr[op->src[2].at] + (uint32_t)op->inst->offset,
                       op->inst->src[SRC_ADDRESS].dwords ? vreg_at(wave, op->src[0].at) : &zeros);
}

/* Buffers */

INLINE bool try_buffer_addr64(Wave *wave, const Op *op)
{
    const MemoryPlan *plan = &((const FastPlan *)op->data)->plan;
    Resource resource = resource_read_as(wave, plan, false);
    uint64_t origin = resource.base + source_scalar(wave, &op->src[1]);
    const Vreg *pair = vreg_at(wave, op->src[0].at);
    return !resource.unbound &&
           try_global(wave, op, origin + (uint32_t)op->inst->offset, pair, pair + 1, UINT32_MAX);
}

INLINE bool try_buffer_as(Wave *wave, const Op *op, bool is_rdna)
{
    const FastPlan *fast = op->data;
    const MemoryPlan *plan = &fast->plan;
    Resource resource = resource_read_as(wave, plan, is_rdna);
    unsigned lanes = is_rdna ? wave_lanes(wave) : WAVE_LANES;
    uint32_t soffset = source_scalar(wave, &op->src[1]), offset = (uint32_t)op->inst->offset;
    uint64_t origin = resource.base + soffset;
    const Vreg *address = op->inst->offen ? vreg_at(wave, op->src[0].at) : &zeros;
    uint32_t limit = resource_sure_limit(&resource, soffset);
    if (resource.stride || resource.unbound)
        return false;
    if (resource.swizzled && fast->checks_base &&
        !all_inside((Survey){address, .span = MAX_WAVE_SCRATCH_BYTES}, wave_exec(wave), NULL))
        return false;
    if (resource.swizzled)
        return resource.adds_lane && resource.element_bytes == 4 && plan->kind != ACCESS_ATOMIC &&
               resource.index_stride == lanes &&
               !(is_rdna && soffset && target_has(plan->target, FEATURE_SWIZZLED_SOFFSET)) &&
               limit >= MAX_WAVE_SCRATCH_BYTES &&
               try_private(wave, op, lanes, origin - wave->port->scratch_address, offset, address);
    return limit >= offset + plan->bytes &&
           try_global(wave, op, origin + offset, address, NULL, limit - offset - plan->bytes);
}

INLINE bool try_buffer(Wave *wave, const Op *op)
{
    return try_buffer_as(wave, op, false);
}

INLINE bool try_rdna_buffer(Wave *wave, const Op *op)
{
    return try_buffer_as(wave, op, true);
}

/* LDS */

INLINE bool try_lds(Wave *wave, const Op *op)
{
    const FastPlan *fast = op->data;
    const MemoryPlan *plan = &fast->plan;
    uint32_t size = wave->port->lds_bytes;
    if (fast->m0_limits_lds)
        size = MIN_OF(size, wave->sgpr[REG_M0]);
    const Vreg *address = vreg_at(wave, op->src[0].at);
    Survey survey = {address, NULL, 0, size - fast->extent, 0, fast->misalignment, plan->bytes};
    Shape shape = size < fast->extent ? SHAPE_STRAY : survey_lanes(survey, wave_exec(wave));
    if (shape == SHAPE_STRAY)
        return false;
    uintptr_t lds = (uintptr_t)wave->port->lds;
    observe_lds(wave, fast, plan->offsets[0], address, shape, 0);
    if (!plan->two_accesses) {
        move(wave, fast, fast->movers[shape], lds + plan->offsets[0], address, op->dst);
        return true;
    }
    observe_lds(wave, fast, plan->offsets[1], address, shape, plan->bytes);
    /* A load leaves for last the half that may overwrite the addresses. */
    unsigned last = plan->kind != ACCESS_LOAD || op->src[0].at >= op->src[1].at;
    uint32_t registers[2] = {op->dst, op->src[1].at};
    fast->movers[shape](wave, plan, lds + plan->offsets[!last], address->u32,
                        vreg_at(wave, registers[!last]));
    fast->movers[shape](wave, plan, lds + plan->offsets[last], address->u32,
                        vreg_at(wave, registers[last]));
    return true;
}

/* Generic pointers: all lanes must point into one space. */
INLINE bool try_flat(Wave *wave, const Op *op)
{
    const FastPlan *fast = op->data;
    const Vreg *pair = vreg_at(wave, op->src[0].at);
    uint64_t exec = wave_exec(wave);
    uint32_t high = pair[1].u32[__builtin_ctzll(exec)], offset = (uint32_t)op->inst->offset;
    if (high == ADDRESS_SCRATCH_APERTURE >> 32)
        return fast->plan.kind != ACCESS_ATOMIC &&
               all_inside((Survey){pair, pair + 1, 0, MAX_WAVE_SCRATCH_BYTES, high, 0, 0}, exec,
                          NULL) &&
               try_private(wave, op, wave_lanes(wave),
                           flat_scratch_position(wave, fast->plan.target), offset, pair);
    if (high != ADDRESS_LDS_APERTURE >> 32)
        return try_vector_address(wave, op);
    uint32_t size = wave->port->lds_bytes, bytes = fast->plan.bytes,
             misalignment = MIN_OF(bytes, 4) - 1;
    if (size < (uint64_t)offset + bytes || offset & misalignment ||
        atomic_is_float(fast->plan.atomic))
        return false;
    Shape shape = survey_lanes(
        (Survey){pair, pair + 1, 0, size - offset - bytes, high, misalignment, bytes}, exec);
    if (shape == SHAPE_STRAY)
        return false;
    observe_lds(wave, fast, offset, pair, shape, 0);
    move(wave, fast, fast->movers[shape], (uintptr_t)wave->port->lds + offset, pair, op->dst);
    return true;
}

#define VECTOR_HANDLER(name)                          \
    static Op *run_##name(Wave *wave, Op *op)         \
    {                                                 \
        if (wave_exec(wave) && !try_##name(wave, op)) \
            return run_general(wave, op);             \
        return op_next(wave, op);                     \
    }

VECTOR_HANDLER(vector_address)
VECTOR_HANDLER(scalar_address)
VECTOR_HANDLER(flat)
VECTOR_HANDLER(scratch)
VECTOR_HANDLER(buffer)
VECTOR_HANDLER(rdna_buffer)
VECTOR_HANDLER(buffer_addr64)
VECTOR_HANDLER(lds)

/* Scalar loads */

#define SCALAR_LOAD_HANDLER(name, size)                                                            \
    static Op *name(Wave *wave, Op *op)                                                            \
    {                                                                                              \
        FastPlan *fast = op->data;                                                                 \
        uint64_t base = scalar_base(wave, op),                                                     \
                 address = base + (source_scalar(wave, &op->src[1]) & ~3u);                        \
        if (wave->port->step || base & 3 ||                                                        \
            !window_shows(wave, fast, 0, address >> 32, (uint32_t)address, UINT32_MAX))            \
            return run_general(wave, op);                                                          \
        memcpy(&wave->sgpr[op->dst], (const void *)(fast->window.base + (uint32_t)address), size); \
        return op_next(wave, op);                                                                  \
    }

SCALAR_LOAD_HANDLER(run_scalar_load_1, 4)
SCALAR_LOAD_HANDLER(run_scalar_load_2, 8)
SCALAR_LOAD_HANDLER(run_scalar_load_3, 12)
SCALAR_LOAD_HANDLER(run_scalar_load_4, 16)
SCALAR_LOAD_HANDLER(run_scalar_load_8, 32)
SCALAR_LOAD_HANDLER(run_scalar_load_16, 64)

/* Choosing a handler */

static uint32_t vgpr_operand(Operand operand)
{
    return vgpr_offset(operand.dwords ? operand.code - REG_VGPR : 0);
}

/* Puts SRC_OFFSET in src[1] and SRC_BASE in src[2]. False if they are unusual. */
static bool resolve_scalars(Op *op)
{
    Operand base = op->inst->src[SRC_BASE], offset = op->inst->src[SRC_OFFSET];
    op->src[2].at = base.dwords ? base.code : SLOT_ZERO;
    op->src[1].at = SLOT_ZERO;
    if (base.code == REG_NULL || offset.code == REG_EXEC_HI)
        return false;
    if (!offset.dwords)
        return true;
    if (code_is_constant(offset.code))
        op->src[1].bits = (uint32_t)constant_bits(offset.code, TYPE_B32, op->inst->literal);
    else
        op->src[1].at = offset.code;
    return code_is_constant(offset.code) || code_is_scalar_register(offset.code);
}

static Handler *choose_scalar_handler(Op *op, const MemoryPlan *plan)
{
    static Handler *const loads[] = {
        [1] = run_scalar_load_1, [2] = run_scalar_load_2, [3] = run_scalar_load_3,
        [4] = run_scalar_load_4, [8] = run_scalar_load_8, [16] = run_scalar_load_16};
    if (plan->kind != ACCESS_LOAD || plan->bytes < 4 || op->inst->dst[0].code == REG_NULL ||
        op->inst->offset % 4 || !resolve_scalars(op))
        return run_general;
    op->dst = op->inst->dst[0].code;
    return loads[plan->bytes / 4];
}

static Handler *choose_lds_handler(Op *op, FastPlan *fast)
{
    const MemoryPlan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    fast->m0_limits_lds = target_has(plan->target, FEATURE_LDS_LIMIT_IN_M0);
    if (!target_has(plan->target, FEATURE_UNALIGNED_LDS) || plan->kind == ACCESS_ATOMIC)
        fast->misalignment = (plan->bytes == 12 ? 16 : plan->bytes) - 1;
    fast->extent = MAX_OF(plan->offsets[0], plan->offsets[1]) + plan->bytes;
    op->src[1].at = plan->kind == ACCESS_LOAD ? op->dst + plan->bytes / 4 * (uint32_t)sizeof(Vreg)
                                              : vgpr_operand(inst->src[SRC_DATA1]);
    return inst->gds || plan->offsets[0] & fast->misalignment ? run_general : run_lds;
}

static Handler *choose_vector_handler(Op *op, FastPlan *fast)
{
    const MemoryPlan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    Operand data = plan->kind == ACCESS_LOAD ? inst->dst[0] : inst->src[SRC_DATA];
    if (!plan->bytes || !data.dwords || !code_is_vgpr(data.code) || plan->components || inst->lds ||
        inst->tfe || inst->idxen || plan->element_bits)
        return run_general;
    fast->movers = HOSTED(memory_movers)(plan, plan->bytes);
    fast->dword_movers = HOSTED(memory_movers)(plan, MIN_OF(plan->bytes, 4));
    if (!fast->movers)
        return run_general;
    fast->adjusts = plan->bytes < 4 && (plan->sign_extends || plan->shift ||
                                        (plan->kind == ACCESS_LOAD && plan->keep_mask));
    op->src[0].at = vgpr_operand(inst->src[SRC_ADDRESS]);
    op->dst = vgpr_operand(data);
    if (plan->execute == execute_ds)
        return choose_lds_handler(op, fast);
    if (!target_has(plan->target, FEATURE_UNALIGNED_GLOBAL) || plan->kind == ACCESS_ATOMIC)
        fast->misalignment = MIN_OF(plan->bytes, 4) - 1;
    if (!resolve_scalars(op) || (plan->bytes == 12 && !target_has(plan->target, FEATURE_DWORDX3)))
        return run_general;
    fast->checks_base =
        inst->offen && inst->offset && !target_has(plan->target, FEATURE_SCRATCH_OFFSET_WRAPS);
    if (plan->execute == execute_flat && inst->offset &&
        target_has(plan->target, FEATURE_FLAT_SEGMENT_OFFSET_BUG))
        return run_general;
    if (plan->execute == execute_global && inst->src[SRC_ADDRESS].dwords)
        return inst->src[SRC_BASE].dwords ? run_scalar_address : run_vector_address;
    if (plan->execute == execute_buffer && target_has(plan->target, FEATURE_UNIFIED_FORMATS))
        return run_rdna_buffer;
    if (plan->execute == execute_buffer)
        return inst->addr64 ? run_buffer_addr64 : run_buffer;
    return plan->execute == execute_flat      ? run_flat
           : plan->execute == execute_scratch ? run_scratch
                                              : run_general;
}

bool HOSTED(memory_prepare)(Op *op, const Target *target, Arena *arena)
{
    FastPlan *fast = ARENA_NEW(arena, FastPlan, 1);
    const MemoryPlan *plan = &fast->plan;
    if (!plan_make(target, op->inst, &fast->plan))
        return false;
    op->data = fast;
    /* What is read may be a flag that another thread sets, which the scheduler must know. */
    if (isa_is_coherent(op->inst) && plan->kind != ACCESS_STORE)
        op->run = run_general;
    else if (plan->execute == execute_scalar)
        op->run = choose_scalar_handler(op, plan);
    else
        op->run = choose_vector_handler(op, fast);
    return true;
}
