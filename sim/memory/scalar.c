/* Scalar memory instructions. */
#include "sim/memory/resource.h"
#include "sim/memory/transfer.h"

#define NO_LIMIT UINT64_MAX

/* The bits of an address that count: an access is aligned to its size, or else to a dword. */
static uint64_t alignment_mask(const MemoryPlan *plan)
{
    return ~(uint64_t)(MIN_OF(plan->bytes, 4) - 1);
}

/* What is kept of the base, and of the instruction's offset, before the parts are added. */
static uint64_t part_mask(const MemoryPlan *plan)
{
    return scalar_part_mask(plan->target) | alignment_mask(plan);
}

static void write_result(Wave *wave, const MemoryPlan *plan, const void *bytes)
{
    Operand result = plan->inst->dst[0];
    if (result.code != REG_NULL)
        memcpy(&wave->sgpr[result.code], bytes, sizeof(uint32_t) * result.dwords);
}

/* Accesses `address`, of which only the first `room` bytes are in range. */
static bool access_scalar(Wave *wave, const MemoryPlan *plan, uint64_t address, uint64_t room)
{
    const Inst *inst = plan->inst;
    Transfer transfer;
    transfer.wave = wave;
    transfer.plan = plan;
    if (plan->kind != ACCESS_LOAD) {
        static const uint32_t zeros[4];
        unsigned code = inst->src[SRC_DATA].code;
        const uint32_t *data = code == REG_NULL ? zeros : &wave->sgpr[code];
        memcpy(transfer.stage, data, plan->bytes);
        if (plan->kind == ACCESS_ATOMIC && atomic_compares(plan->atomic))
            memcpy(transfer.stage + STAGE_SECOND, data + plan->bytes / 4, plan->bytes);
    }

    Access piece = whole_piece(&transfer, SPACE_GLOBAL, 1);
    piece.scalar = true;
    if (room < plan->bytes && plan->kind != ACCESS_ATOMIC)
        piece.bytes = MIN_OF(plan->bytes, 4);
    for (; piece.part < plan->bytes; piece.part += piece.bytes) {
        transfer.addr[0] = (address & alignment_mask(plan)) + piece.part;
        piece.dropped = piece.part + piece.bytes > room;
        piece.lanes = !piece.dropped;
        if (!transfer_move(&transfer, piece))
            return false;
    }
    uint32_t extended = plan->bytes < 4 ? transfer_extend(plan, transfer.stage) : 0;
    write_result(wave, plan, plan->bytes < 4 ? (const void *)&extended : transfer.stage);
    return true;
}

static uint64_t base_and_immediate(const Wave *wave, const MemoryPlan *plan)
{
    return (scalar_base_address(wave, plan->inst) & part_mask(plan)) +
           ((uint64_t)plan->inst->offset & part_mask(plan));
}

bool execute_scalar(Wave *wave, const MemoryPlan *plan)
{
    uint64_t address = base_and_immediate(wave, plan) + scalar_offset(wave, plan->inst);
    return access_scalar(wave, plan, address, NO_LIMIT);
}

bool execute_scalar_scratch(Wave *wave, const MemoryPlan *plan)
{
    uint64_t offset = (uint64_t)scalar_offset(wave, plan->inst) * WAVE_LANES;
    return access_scalar(wave, plan, base_and_immediate(wave, plan) + offset, NO_LIMIT);
}

bool execute_scalar_buffer(Wave *wave, const MemoryPlan *plan)
{
    Resource resource = resource_read(wave, plan);
    uint64_t size = (uint64_t)resource.records * MAX_OF(resource.stride, 1);
    uint32_t immediate = (uint32_t)((uint64_t)plan->inst->offset & part_mask(plan));
    uint32_t offset =
        (immediate + scalar_offset(wave, plan->inst)) & (uint32_t)alignment_mask(plan);
    return access_scalar(wave, plan, resource.base + offset, size - MIN_OF(offset, size));
}

/* The same on every run: each instruction of the wave takes four cycles. */
bool execute_clock(Wave *wave, const MemoryPlan *plan)
{
    write_result(wave, plan, &(uint64_t){4 * wave->steps});
    return true;
}

bool execute_wave_id(Wave *wave, const MemoryPlan *plan)
{
    write_result(wave, plan, &wave->index);
    return true;
}
