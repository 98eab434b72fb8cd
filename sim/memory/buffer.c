/* MUBUF and MTBUF instructions: addressing and range checks. */
#include "isa/buffer_format.h"
#include "sim/machine/fault.h"
#include "sim/memory/format.h"
#include "sim/memory/resource.h"

typedef struct {
    Transfer transfer;
    Resource resource;
    uint32_t soffset;
    uint32_t index[WAVE_LANES];
    uint64_t offset[WAVE_LANES];
    uint64_t dropped; /* the lanes that were out of range */
} BufferAccess;

static uint64_t position_of(const Resource *resource, uint32_t index, uint64_t offset)
{
    if (!resource->swizzled)
        return (uint32_t)(index * resource->stride) + offset;
    uint64_t within = offset & (resource->element_bytes - 1);
    uint64_t neighbour = index & (resource->index_stride - 1);
    return (index - neighbour) * resource->stride + (offset - within) * resource->index_stride +
           neighbour * resource->element_bytes + within;
}

static bool in_selected_bounds(const Resource *resource, uint32_t index, uint64_t offset,
                               uint32_t byte_limit)
{
    if (resource->bounds == BOUNDS_EMPTY)
        return resource->records != 0;
    if (resource->bounds == BOUNDS_BYTES && !(resource->swizzled && resource->stride))
        return offset < byte_limit;
    return index < resource->records &&
           (resource->bounds == BOUNDS_INDEX || offset < resource->stride);
}

/* Whether the byte that is `part` bytes into the lane's access is in range. No part wraps. */
static bool in_range(const BufferAccess *access, uint64_t lane, unsigned part)
{
    const Resource *resource = &access->resource;
    const MemoryPlan *plan = access->transfer.plan;
    RangeCheck check = plan->target->family->range_check;
    uint32_t index = access->index[lane];
    uint64_t offset = access->offset[lane] + part;
    uint32_t byte_limit = resource_byte_limit(resource, access->soffset);
    if (resource->unbound)
        return false;
    if (check == RANGE_CHECK_BY_OOB_SELECT)
        return in_selected_bounds(resource, index, offset, byte_limit);
    if (check == RANGE_CHECK_BY_IDXEN) {
        if (plan->inst->idxen && resource->stride)
            return index < resource->records;
        return (resource->adds_lane && !plan->inst->idxen) || offset < byte_limit;
    }
    if (!resource->stride || (check == RANGE_CHECK_BY_SWIZZLE && !resource->swizzled))
        return position_of(resource, index, offset) < byte_limit;
    bool checks_offset =
        check == RANGE_CHECK_BY_SWIZZLE || plan->inst->idxen || resource->adds_lane;
    return index < resource->records && (!checks_offset || offset < resource->stride);
}

static uint64_t alignment_mask(const MemoryPlan *plan, unsigned bytes)
{
    return target_has(plan->target, FEATURE_UNALIGNED_GLOBAL) ? UINT64_MAX
                                                              : ~(uint64_t)(MIN_OF(bytes, 4) - 1);
}

/* Sets the addresses of a piece, and drops the lanes whose byte at `checked` is out of range. */
static Access place_piece(BufferAccess *access, Access piece, unsigned checked, uint64_t alignment)
{
    uint64_t origin = access->resource.base + access->soffset;
    FOR_EACH_BIT(lane, piece.lanes) {
        uint64_t position =
            position_of(&access->resource, access->index[lane], access->offset[lane] + piece.part);
        access->transfer.addr[lane] = ((origin + position) & alignment);
        if (!in_range(access, lane, checked))
            piece.dropped |= UINT64_C(1) << lane;
    }
    piece.lanes &= ~piece.dropped;
    access->dropped |= piece.dropped;
    return piece;
}

/* The largest piece that no lane's access carries over the edge of a swizzled element. */
static unsigned unbroken_bytes(const BufferAccess *access, Access whole)
{
    if (!access->resource.swizzled || whole.kind == ACCESS_ATOMIC)
        return whole.bytes;
    unsigned element = access->resource.element_bytes;
    unsigned bytes = MIN_OF(MIN_OF(whole.bytes, 4), element);
    FOR_EACH_BIT(lane, whole.lanes)
        if (access->offset[lane] & (bytes - 1))
            return 1;
    return bytes;
}

static bool move_checked(BufferAccess *access, Access whole)
{
    const MemoryPlan *plan = access->transfer.plan;
    uint64_t alignment = alignment_mask(plan, whole.bytes);
    /* A dword or a short is in range only if its last byte is. */
    unsigned last_byte = whole.bytes - 1;
    bool all_or_nothing = plan->components || whole.kind == ACCESS_ATOMIC;
    FOR_EACH_BIT(lane, access->resource.swizzled ? whole.lanes : 0)
        access->offset[lane] &= alignment;

    Access piece = whole;
    piece.bytes = unbroken_bytes(access, whole);
    if (piece.bytes == whole.bytes) {
        Access placed = place_piece(access, whole, last_byte, alignment);
        if (all_or_nothing || whole.bytes <= 4 || !placed.dropped)
            return transfer_move(&access->transfer, placed);
        piece.bytes = 4;
    }
    for (; piece.part < whole.bytes; piece.part += piece.bytes) {
        unsigned checked = all_or_nothing ? last_byte : MIN_OF(piece.part | 3, last_byte);
        Access placed = place_piece(access, piece, checked, alignment_mask(plan, piece.bytes));
        if (!transfer_move(&access->transfer, placed))
            return false;
    }
    return true;
}

static bool move_buffer(BufferAccess *access, Access whole)
{
    Transfer *transfer = &access->transfer;
    const Inst *inst = transfer->plan->inst;
    Operand address = inst->src[SRC_ADDRESS];
    const Vreg *vgprs = address.dwords ? operand_vgprs(transfer->wave, address) : NULL;
    if (vgprs && inst->addr64) {
        uint64_t origin = access->resource.base + access->soffset + (uint32_t)inst->offset;
        FOR_EACH_BIT(lane, whole.lanes)
            transfer->addr[lane] =
                (origin + vgprs[0].u32[lane] + ((uint64_t)vgprs[1].u32[lane] << 32)) &
                alignment_mask(transfer->plan, whole.bytes);
        whole.dropped = access->dropped = access->resource.unbound ? whole.lanes : 0;
        whole.lanes &= ~whole.dropped;
        return transfer_move(transfer, whole);
    }
    bool wraps = !access->resource.swizzled ||
                 target_has(transfer->plan->target, FEATURE_SCRATCH_OFFSET_WRAPS);
    uint64_t common = (uint64_t)inst->offset;
    if (access->resource.swizzled && target_has(transfer->plan->target, FEATURE_SWIZZLED_SOFFSET)) {
        common += access->soffset;
        access->soffset = 0;
    }
    FOR_EACH_BIT(lane, whole.lanes) {
        access->index[lane] = (vgprs && inst->idxen ? vgprs[0].u32[lane] : 0) +
                              (access->resource.adds_lane ? (uint32_t)lane : 0);
        uint64_t offset = (vgprs && inst->offen ? vgprs[inst->idxen].u32[lane] : 0) + common;
        access->offset[lane] = wraps ? (uint32_t)offset : offset;
    }
    return move_checked(access, whole);
}

static BufferFormat find_format(const MemoryPlan *plan, const Resource *resource)
{
    const Inst *inst = plan->inst;
    bool is_typed = isa_row(inst)->format == FORMAT_MTBUF;
    SplitFormat split = is_typed ? (SplitFormat){inst->data_format, inst->number_format}
                                 : (SplitFormat){resource->data_format, resource->number_format};
    if (target_has(plan->target, FEATURE_UNIFIED_FORMATS))
        split = unified_format_split(plan->target,
                                     is_typed ? inst->unified_format : resource->unified_format);
    return is_typed ? typed_format(split.data, split.number)
                    : (BufferFormat){split.data, split.number, resource->selects};
}

static bool move_formatted(BufferAccess *access)
{
    Transfer *transfer = &access->transfer;
    BufferFormat format = find_format(transfer->plan, &access->resource);
    Access whole = whole_piece(transfer, SPACE_GLOBAL, transfer->exec);
    whole.bytes = format_bytes(format);
    if (whole.kind == ACCESS_STORE)
        format_stage_store(transfer, format);
    if (whole.bytes && !move_buffer(access, whole))
        return false;
    if (whole.kind == ACCESS_LOAD)
        format_convert_load(transfer, format, access->dropped);
    return true;
}

bool execute_buffer(Wave *wave, const MemoryPlan *plan)
{
    if (plan->bytes == 12 && !target_has(plan->target, FEATURE_DWORDX3))
        return port_fault(wave->port, FAULT_ILLEGAL, NO_LANE,
                          "%s has no %s, though assemblers accept it", plan->target->name,
                          isa_row(plan->inst)->name);
    BufferAccess access;
    Transfer *transfer = &access.transfer;
    transfer_begin(transfer, wave, plan);
    access.resource = resource_read(wave, plan);
    access.dropped = 0;
    access.soffset = scalar_offset(wave, plan->inst);
    if (plan->inst->op == OP_buffer_store_lds_dword &&
        !transfer_move_lds_dwords(transfer, ACCESS_LOAD))
        return false;
    bool moved = plan->components
                     ? move_formatted(&access)
                     : move_buffer(&access, whole_piece(transfer, SPACE_GLOBAL, transfer->exec));
    return moved && transfer_end(transfer);
}
