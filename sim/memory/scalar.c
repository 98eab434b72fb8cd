/* Scalar memory instructions. */
#include "sim/memory/resource.h"
#include "sim/memory/transfer.h"

#define NO_LIMIT UINT64_MAX

/* Accesses `address`, of which only the first `room` bytes are in range. */
static bool access_scalar(Wave *wave, const MemoryPlan *plan, uint64_t address, uint64_t room)
{
    const Inst *inst = plan->inst;
    Transfer transfer;
    transfer.wave = wave;
    transfer.plan = plan;
    if (plan->kind != ACCESS_LOAD) {
        const uint32_t *data = &wave->sgpr[inst->src[SRC_DATA].code];
        memcpy(transfer.stage, data, plan->bytes);
        if (plan->kind == ACCESS_ATOMIC && atomic_compares(plan->atomic))
            memcpy(transfer.stage + STAGE_SECOND, data + plan->bytes / 4, plan->bytes);
    }

    Access piece = whole_piece(&transfer, SPACE_GLOBAL, 1);
    piece.scalar = true;
    if (room < plan->bytes && plan->kind != ACCESS_ATOMIC)
        piece.bytes = 4;
    for (; piece.part < plan->bytes; piece.part += piece.bytes) {
        transfer.addr[0] = (address & ~UINT64_C(3)) + piece.part;
        piece.dropped = piece.part + piece.bytes > room;
        piece.lanes = !piece.dropped;
        if (!transfer_move(&transfer, piece))
            return false;
    }
    if (inst->dst[0].dwords)
        memcpy(&wave->sgpr[inst->dst[0].code], transfer.stage, plan->bytes);
    return true;
}

static uint64_t base_and_immediate(const Wave *wave, const MemoryPlan *plan)
{
    uint64_t kept = scalar_part_mask(plan->target);
    return (wave_pair(wave, plan->inst->src[SRC_BASE].code) & kept) +
           ((uint64_t)plan->inst->offset & kept);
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
    uint32_t immediate = (uint32_t)((uint64_t)plan->inst->offset & scalar_part_mask(plan->target));
    uint32_t offset = (immediate + scalar_offset(wave, plan->inst)) & ~3u;
    return access_scalar(wave, plan, resource.base + offset, size - MIN_OF(offset, size));
}

/* The same on every run: each instruction of the wave takes four cycles. */
bool execute_clock(Wave *wave, const MemoryPlan *plan)
{
    wave_set_pair(wave, plan->inst->dst[0].code, 4 * wave->steps);
    return true;
}
