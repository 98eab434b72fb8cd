/* The handlers of memory instructions; see sim/wave/lanes/memory.h. */
#include "sim/wave/lanes/memory.h"

#include "isa/object/program.h"
#include "sim/memory/resource.h"

#define INLINE static inline __attribute__((always_inline))

/* Offsets are compared through their sign bits, which needs no unsigned vector comparison. */
#define MAX_FAST_OFFSET UINT32_C(0x7fffffff)

typedef struct {
    Plan plan;
    Mover *const *movers, *const *dword_movers;
    unsigned address, registers[2]; /* VGPR numbers */
    uint32_t misalignment;          /* address bits that the hardware would drop */
    size_t region;                  /* the index of the one that was used last */
} FastPlan;

/* What the lanes' offsets must satisfy. */
typedef struct {
    const Vreg *low, *high; /* `high` may be NULL */
    uint32_t origin, origin_high;
    uint32_t limit; /* of `low` - `origin` */
    uint32_t misalignment, stride;
} Survey;

INLINE uint32_t or_across(const Chunk *chunk)
{
    uint64_t part[4];
    memcpy(part, chunk, sizeof part);
    uint64_t both = part[0] | part[1] | part[2] | part[3];
    return (uint32_t)(both | both >> 32);
}

INLINE Shape survey_some(Wave *wave, Survey survey)
{
    uint32_t *offset = lane_offsets(wave)->u32, stray = 0;
    FOR_ACTIVE_LANES(lane, wave) {
        uint32_t at = offset[lane] = survey.low->u32[lane] - survey.origin;
        stray |= (at > survey.limit) | (at & survey.misalignment);
        if (survey.high)
            stray |= survey.high->u32[lane] ^ survey.origin_high;
    }
    return stray ? SHAPE_STRAY : SHAPE_PARTIAL;
}

/* Fills lane_offsets(). */
INLINE Shape survey_lanes(Wave *wave, Survey survey)
{
    if (wave_exec(wave) != UINT64_MAX)
        return survey_some(wave, survey);
    const Chunk steps = (Chunk){0, 1, 2, 3, 4, 5, 6, 7} * survey.stride;
    Chunk *offset = (Chunk *)lane_offsets(wave);
    Chunk bits = {0}, room = {0}, foreign = {0}, varied = {0}, scattered = {0};
    _Pragma("GCC unroll 8") for (size_t i = 0; i < CHUNKS; i++)
    {
        Chunk low = ((const Chunk *)survey.low)[i];
        Chunk from_first = low - survey.low->u32[i * CHUNK_LANES];
        Chunk at = offset[i] = low - survey.origin;
        bits |= at;
        room |= survey.limit - at;
        varied |= from_first;
        scattered |= from_first ^ steps;
        if (survey.high)
            foreign |= ((const Chunk *)survey.high)[i] ^ survey.origin_high;
    }
    Chunk stray = ((bits | room) & ~MAX_FAST_OFFSET) | (bits & survey.misalignment) | foreign;
    if (or_across(&stray))
        return SHAPE_STRAY;
    return !or_across(&scattered) ? SHAPE_RUNS
           : or_across(&varied)   ? SHAPE_SCATTERED
                                  : SHAPE_UNIFORM;
}

static const Region *find_region(const Wave *wave, FastPlan *fast, uint64_t address)
{
    const Region *region = memory_find(wave->port->memory, address);
    if (region)
        fast->region = region->index;
    return region;
}

/* The region that holds a whole access, if it allows it. */
INLINE const Region *region_at(const Wave *wave, FastPlan *fast, uint64_t address)
{
    const Memory *memory = wave->port->memory;
    const Region *region =
        fast->region < memory->regions.count ? memory->regions.items[fast->region] : NULL;
    if (!region || address - region->base >= region->size)
        region = find_region(wave, fast, address);
    if (!region || region->size - (address - region->base) < fast->plan.bytes)
        return NULL;
    return fast->plan.kind == ACCESS_LOAD || !region->read_only ? region : NULL;
}

INLINE bool move(Wave *wave, const FastPlan *fast, Shape shape, uint8_t *base)
{
    if (shape == SHAPE_STRAY)
        return false;
    fast->movers[shape](wave, &fast->plan, base, &wave->vgpr[fast->registers[0]]);
    return true;
}

/* Each lane's address is `origin` plus its `low` (and `high`), which may be at most `most`. */
INLINE bool try_global(Wave *wave, FastPlan *fast, uint64_t origin, const Vreg *low,
                       const Vreg *high, uint32_t most)
{
    unsigned first = (unsigned)__builtin_ctzll(wave_exec(wave));
    uint32_t first_high = high ? high->u32[first] : 0;
    origin += (uint64_t)first_high << 32;
    const Region *region = region_at(wave, fast, origin + low->u32[first]);
    if (!region || origin & fast->misalignment)
        return false;

    /* The values of `low` that lie in the region. */
    int64_t start = (int64_t)(region->base - origin);
    int64_t lowest = MAX_OF(start, 0);
    int64_t highest = MIN_OF(start + (int64_t)(region->size - fast->plan.bytes), (int64_t)most);
    lowest = MAX_OF(lowest, (int64_t)low->u32[first] - MAX_FAST_OFFSET / 2 - 1);
    if (highest < lowest || lowest & fast->misalignment)
        return false;
    Survey survey = {low,
                     high,
                     (uint32_t)lowest,
                     first_high,
                     (uint32_t)MIN_OF(highest - lowest, MAX_FAST_OFFSET),
                     fast->misalignment,
                     fast->plan.bytes};
    order_before_store();
    return move(wave, fast, survey_lanes(wave, survey), region->bytes + (lowest - start));
}

static bool try_vector_address(Wave *wave, FastPlan *fast)
{
    const Vreg *pair = &wave->vgpr[fast->address];
    return try_global(wave, fast, (uint64_t)fast->plan.inst->offset, pair, pair + 1, UINT32_MAX);
}

static bool try_scalar_address(Wave *wave, FastPlan *fast)
{
    const Inst *inst = fast->plan.inst;
    uint64_t origin = wave_pair(wave, inst->src[SRC_BASE].code) + (uint64_t)inst->offset;
    return try_global(wave, fast, origin, &wave->vgpr[fast->address], NULL, UINT32_MAX);
}

static const Vreg zeros;

/* Each lane's private address is `origin` plus its `address`, in the block at position `block`. */
static bool try_private(Wave *wave, FastPlan *fast, uint64_t block, uint32_t origin,
                        const Vreg *address)
{
    WavePort *port = wave->port;
    unsigned bytes = MIN_OF(fast->plan.bytes, 4), rows = (fast->plan.bytes + 3) / 4;
    uint32_t first = address->u32[__builtin_ctzll(wave_exec(wave))] + origin;
    if (block >= port->scratch_limit)
        return false;
    uint64_t extent = block + (rows - 1) * SCRATCH_ROW_BYTES + bytes;
    uint64_t needed = block + (first / 4 + rows) * (uint64_t)SCRATCH_ROW_BYTES;
    if (needed > port->scratch_ready && !port_prepare_scratch(port, needed))
        return false;

    /* A private address that is too large to interleave gets a position that is out of range. */
    Vreg *position = &wave->temporary[1];
    FOR_LANES(lane) {
        uint32_t at = address->u32[lane] + origin;
        position->u32[lane] =
            ((at / 4 * SCRATCH_ROW_BYTES) + lane * 4 + at % 4) | (at >> 24 ? ~MAX_FAST_OFFSET : 0);
    }
    Survey survey = {position,  NULL, 0, 0, (uint32_t)(port->scratch_ready - extent),
                     bytes - 1, bytes};
    Shape shape = survey_lanes(wave, survey);
    for (unsigned row = 0; shape != SHAPE_STRAY && row < rows; row++)
        fast->dword_movers[shape](wave, &fast->plan,
                                  port->scratch + block + row * SCRATCH_ROW_BYTES,
                                  &wave->vgpr[fast->registers[0] + row]);
    return shape != SHAPE_STRAY;
}

static bool try_scratch(Wave *wave, FastPlan *fast)
{
    const Inst *inst = fast->plan.inst;
    Operand base = inst->src[SRC_BASE];
    uint64_t block =
        wave_pair(wave, reg_flat_scratch(fast->plan.target)) - wave->port->scratch_address;
    return try_private(wave, fast, block,
                       (base.dwords ? wave->sgpr[base.code] : 0) + (uint32_t)inst->offset,
                       inst->src[SRC_ADDRESS].dwords ? &wave->vgpr[fast->address] : &zeros);
}

static bool try_buffer(Wave *wave, FastPlan *fast)
{
    const Plan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    Resource resource = resource_read(wave, plan);
    uint32_t soffset = scalar_offset(wave, inst), offset = (uint32_t)inst->offset;
    uint64_t origin = resource.base + soffset;
    const Vreg *address = inst->offen || inst->addr64 ? &wave->vgpr[fast->address] : &zeros;
    if (inst->addr64)
        return try_global(wave, fast, origin + offset, address, address + 1, UINT32_MAX);
    if (resource.stride)
        return false;

    uint32_t limit = resource_byte_limit(&resource, plan, soffset);
    if (resource.swizzled && resource.adds_lane && resource.element_bytes == 4 &&
        resource.index_stride == WAVE_LANES && limit >= MAX_WAVE_SCRATCH_BYTES)
        return try_private(wave, fast, origin - wave->port->scratch_address, offset, address);
    if (resource.swizzled || limit < offset + plan->bytes)
        return false;
    return try_global(wave, fast, origin + offset, address, NULL, limit - offset - plan->bytes);
}

static bool try_lds(Wave *wave, FastPlan *fast)
{
    const Plan *plan = &fast->plan;
    uint32_t size = wave->port->lds_bytes;
    if (plan->target->generation < GFX9)
        size = MIN_OF(size, wave->sgpr[REG_M0]);
    uint32_t extent = MAX_OF(plan->offsets[0], plan->offsets[1]) + plan->bytes;
    if (size < extent)
        return false;
    Survey survey = {&wave->vgpr[fast->address], NULL,       0, 0, size - extent,
                     fast->misalignment,         plan->bytes};
    Shape shape = survey_lanes(wave, survey);
    if (!move(wave, fast, shape, wave->port->lds + plan->offsets[0]))
        return false;
    if (fast->registers[1] < WAVE_VGPRS)
        fast->movers[shape](wave, plan, wave->port->lds + plan->offsets[1],
                            &wave->vgpr[fast->registers[1]]);
    return true;
}

/* Flat addresses that all lie in the LDS aperture, as generic pointers to local memory do. */
static bool try_flat(Wave *wave, FastPlan *fast)
{
    const Plan *plan = &fast->plan;
    const Vreg *pair = &wave->vgpr[fast->address];
    uint32_t aperture = ADDRESS_LDS_APERTURE >> 32, offset = (uint32_t)plan->inst->offset;
    if (pair[1].u32[__builtin_ctzll(wave_exec(wave))] != aperture)
        return try_vector_address(wave, fast);
    uint32_t size = wave->port->lds_bytes, misalignment = MIN_OF(plan->bytes, 4) - 1;
    if (size < offset + plan->bytes || offset & misalignment)
        return false;
    Survey survey = {pair,         pair + 1,   0, aperture, size - offset - plan->bytes,
                     misalignment, plan->bytes};
    return move(wave, fast, survey_lanes(wave, survey), wave->port->lds + offset);
}

static Op *run_general(Wave *wave, Op *op)
{
    const Plan *plan = op->data;
    const WavePort *port = wave->port;
    if (!plan->execute(wave, plan))
        return op_fault(wave, op, port->fault_kind, port->fault_lane, "%s", port->fault_message);
    return op_next(wave, op);
}

#define VECTOR_HANDLER(name, attempt)                                          \
    static Op *name(Wave *wave, Op *op)                                        \
    {                                                                          \
        if (wave->port->step || (wave_exec(wave) && !attempt(wave, op->data))) \
            return run_general(wave, op);                                      \
        return op_next(wave, op);                                              \
    }

VECTOR_HANDLER(run_vector_address, try_vector_address)
VECTOR_HANDLER(run_scalar_address, try_scalar_address)
VECTOR_HANDLER(run_flat, try_flat)
VECTOR_HANDLER(run_scratch, try_scratch)
VECTOR_HANDLER(run_buffer, try_buffer)
VECTOR_HANDLER(run_lds, try_lds)

#define SCALAR_LOAD_HANDLER(name, size)                                                         \
    static Op *name(Wave *wave, Op *op)                                                         \
    {                                                                                           \
        const Inst *inst = op->inst;                                                            \
        uint64_t address = wave_pair(wave, inst->src[SRC_BASE].code) + (uint64_t)inst->offset;  \
        address = (address + wave->sgpr[op->aux]) & ~UINT64_C(3);                               \
        const Region *region = region_at(wave, op->data, address);                              \
        if (!region || wave->port->step)                                                        \
            return run_general(wave, op);                                                       \
        memcpy(&wave->sgpr[inst->dst[0].code], region->bytes + (address - region->base), size); \
        return op_next(wave, op);                                                               \
    }

SCALAR_LOAD_HANDLER(run_scalar_load_1, 4)
SCALAR_LOAD_HANDLER(run_scalar_load_2, 8)
SCALAR_LOAD_HANDLER(run_scalar_load_4, 16)
SCALAR_LOAD_HANDLER(run_scalar_load_8, 32)
SCALAR_LOAD_HANDLER(run_scalar_load_16, 64)

static Handler *choose_scalar_handler(Op *op, const Plan *plan)
{
    static Handler *const loads[] = {run_scalar_load_1, run_scalar_load_2, run_scalar_load_4,
                                     run_scalar_load_8, run_scalar_load_16};
    Operand offset = plan->inst->src[SRC_OFFSET];
    if (plan->kind != ACCESS_LOAD || (offset.dwords && !code_is_scalar_register(offset.code)))
        return run_general;
    op->aux = offset.dwords ? offset.code : SLOT_ZERO;
    return loads[__builtin_ctz(plan->bytes / 4)];
}

static Handler *choose_lds_handler(FastPlan *fast)
{
    const Plan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    if (plan->target->generation < GFX9 || plan->kind == ACCESS_ATOMIC)
        fast->misalignment = (plan->bytes == 12 ? 16 : plan->bytes) - 1;
    if (isa_is(inst, TWO_OFFSETS))
        fast->registers[1] = plan->kind == ACCESS_LOAD
                                 ? fast->registers[0] + plan->bytes / 4
                                 : (unsigned)inst->src[SRC_DATA1].code - REG_VGPR;
    return inst->gds || plan->offsets[0] & fast->misalignment ? run_general : run_lds;
}

static Handler *choose_vector_handler(FastPlan *fast)
{
    const Plan *plan = &fast->plan;
    const Inst *inst = plan->inst;
    Operand data = plan->kind == ACCESS_LOAD ? inst->dst[0] : inst->src[SRC_DATA];
    if (!data.dwords || !code_is_vgpr(data.code) || plan->components || inst->lds || inst->tfe ||
        inst->idxen)
        return run_general;
    fast->movers = HOSTED(memory_movers)(plan, plan->bytes);
    fast->dword_movers = HOSTED(memory_movers)(plan, MIN_OF(plan->bytes, 4));
    if (!fast->movers)
        return run_general;
    fast->address = inst->src[SRC_ADDRESS].dwords ? inst->src[SRC_ADDRESS].code - REG_VGPR : 0;
    fast->registers[0] = data.code - REG_VGPR;
    fast->registers[1] = WAVE_VGPRS;
    if (plan->execute == execute_ds)
        return choose_lds_handler(fast);
    if (plan->target->generation == GFX6)
        fast->misalignment = MIN_OF(plan->bytes, 4) - 1;
    if (plan->execute == execute_global)
        return inst->src[SRC_BASE].dwords ? run_scalar_address : run_vector_address;
    return plan->execute == execute_flat      ? run_flat
           : plan->execute == execute_buffer  ? run_buffer
           : plan->execute == execute_scratch ? run_scratch
                                              : run_general;
}

bool HOSTED(memory_prepare)(Op *op, const Target *target, Arena *arena)
{
    FastPlan *fast = ARENA_NEW(arena, FastPlan, 1);
    const Plan *plan = &fast->plan;
    if (!plan_make(target, op->inst, &fast->plan))
        return false;
    op->data = fast;
    /* With glc, a load may be watching for another thread's store. */
    if (op->inst->glc && plan->kind == ACCESS_LOAD)
        op->run = run_general;
    else if (plan->execute == execute_scalar)
        op->run = choose_scalar_handler(op, plan);
    else
        op->run = choose_vector_handler(fast);
    return true;
}
