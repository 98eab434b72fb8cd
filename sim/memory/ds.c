/* DS instructions that access the LDS or the GDS. */
#include "sim/machine/fault.h"
#include "sim/memory/transfer.h"
#include "sim/memory/transpose.h"

/* The part of a data share that an instruction can reach. */
typedef struct {
    Space space;
    uint32_t base, limit;
} Share;

static Share find_share(const Wave *wave, const MemoryPlan *plan)
{
    uint32_t m0 = wave->sgpr[REG_M0], allocated = wave->port->lds_bytes;
    if (plan->inst->gds)
        return (Share){SPACE_GDS, m0 >> 16, MIN_OF((m0 >> 16) + (m0 & 0xffff), GDS_BYTES)};
    return (Share){SPACE_LDS, 0,
                   target_has(plan->target, FEATURE_LDS_LIMIT_IN_M0) ? MIN_OF(m0, allocated)
                                                                     : allocated};
}

/* For instructions whose M0 is an address, not a limit. */
static Share whole_share(const Wave *wave, const MemoryPlan *plan)
{
    uint32_t m0 = wave->sgpr[REG_M0];
    if (plan->inst->gds)
        return (Share){SPACE_GDS, m0 >> 16, GDS_BYTES};
    return (Share){SPACE_LDS, m0 & 0xffff, wave->port->lds_bytes};
}

static uint64_t force_alignment(const MemoryPlan *plan, uint64_t address)
{
    if (target_has(plan->target, FEATURE_UNALIGNED_LDS) && plan->kind != ACCESS_ATOMIC)
        return address;
    return address & ~(uint64_t)(natural_alignment(plan->bytes) - 1);
}

static bool move_at_offsets(Transfer *transfer)
{
    Wave *wave = transfer->wave;
    const MemoryPlan *plan = transfer->plan;
    Share share = find_share(wave, plan);
    const Vreg *address = operand_vgprs(wave, plan->inst->src[SRC_ADDRESS]);
    uint64_t wrap = target_has(plan->target, FEATURE_LDS_OFFSET_WRAPS) ? UINT32_MAX : UINT64_MAX;
    Access piece = whole_piece(transfer, share.space, transfer->exec);
    for (unsigned half = 0; half <= plan->two_accesses; half++) {
        FOR_EACH_BIT(lane, transfer->exec) {
            uint64_t sum = ((uint64_t)address->u32[lane] + plan->offsets[half]) & wrap;
            transfer->addr[lane] = force_alignment(plan, share.base + sum);
        }
        piece.part = half * plan->bytes;
        if (!transfer_move_within(transfer, piece, share.limit))
            return false;
    }
    return true;
}

bool execute_ds(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    if (!move_at_offsets(&transfer))
        return false;
    /* An exchange at two equal offsets gives its one result twice. */
    if (isa_is(plan->inst, TWO_OFFSETS | ATOMIC) && !plan->two_accesses) {
        FOR_EACH_BIT(lane, transfer.exec) {
            uint8_t *row = transfer_row(&transfer, lane);
            memcpy(row + plan->bytes, row, plan->bytes);
        }
    }
    return transfer_end(&transfer);
}

/* The manual asks for all lanes to be active. Here one that is not supplies zeros. */
bool execute_ds_transpose(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    if (~transfer.exec)
        memset(transfer.stage, 0, sizeof transfer.stage);
    if (!move_at_offsets(&transfer))
        return false;
    transpose_rows(plan, transfer.stage);
    return transfer_end(&transfer);
}

/* The operand is read from a second address, a signed 15-bit number of dwords from the first. */
bool execute_ds_src2(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    Share share = find_share(wave, plan);
    const Vreg *address = operand_vgprs(wave, plan->inst->src[SRC_ADDRESS]);
    bool distance_in_address = plan->offsets[0] & 0x8000;
    uint64_t target[WAVE_LANES];
    FOR_EACH_BIT(lane, transfer.exec) {
        uint32_t first = distance_in_address ? address->u32[lane] & 0x1ffff : address->u32[lane];
        uint32_t field = distance_in_address ? address->u32[lane] >> 17 : plan->offsets[0];
        uint32_t second = first + 4 * ((field ^ 0x4000) - 0x4000);
        target[lane] = force_alignment(plan, (uint64_t)share.base + first);
        transfer.addr[lane] = force_alignment(plan, (uint64_t)share.base + second);
    }
    Access piece = whole_piece(&transfer, share.space, transfer.exec);
    piece.kind = ACCESS_LOAD;
    if (!transfer_move_within(&transfer, piece, share.limit))
        return false;
    FOR_EACH_BIT(lane, transfer.exec)
        transfer.addr[lane] = target[lane];
    piece.kind = ACCESS_ATOMIC;
    return transfer_move_within(&transfer, piece, share.limit);
}

bool execute_ds_addtid(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    Share share = whole_share(wave, plan);
    FOR_EACH_BIT(lane, transfer.exec)
        transfer.addr[lane] = share.base + plan->offsets[0] + 4 * lane;
    Access piece = whole_piece(&transfer, share.space, transfer.exec);
    return transfer_move_within(&transfer, piece, share.limit) && transfer_end(&transfer);
}

/* One atomic for the whole wave, whose result goes to each active lane. */
static bool update_once(Wave *wave, const MemoryPlan *plan, Share share, uint32_t offset,
                        uint32_t operand)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    if (!transfer.exec)
        return true;
    unsigned first = (unsigned)__builtin_ctzll(transfer.exec);
    uint8_t *result = transfer_row(&transfer, first);
    memcpy(result, &operand, sizeof operand);
    transfer.addr[first] = force_alignment(plan, share.base + offset);
    Access piece = whole_piece(&transfer, share.space, UINT64_C(1) << first);
    if (!transfer_move_within(&transfer, piece, share.limit))
        return false;
    FOR_EACH_BIT(lane, transfer.exec)
        memmove(transfer_row(&transfer, lane), result, sizeof operand);
    return transfer_end(&transfer);
}

/* In the LDS, AMD's own kernels need M0 ignored, though LLVM puts an address there. */
bool execute_ds_counter(Wave *wave, const MemoryPlan *plan)
{
    Share share = whole_share(wave, plan);
    if (share.space == SPACE_LDS)
        share.base = 0;
    return update_once(wave, plan, share, plan->offsets[0],
                       (uint32_t)__builtin_popcountll(wave_exec(wave)));
}

/* Waves take their turns in the order of the launch. */
bool execute_ordered_count(Wave *wave, const MemoryPlan *plan)
{
    enum { COUNTER_FIELD = 0xfc, RELEASES = 1 << 8, SWAPS = 1 << 12, OTHER_MODES = 7 << 13 };
    WavePort *port = wave->port;
    uint32_t control = plan->offsets[0], offset = control & COUNTER_FIELD;
    if (control & OTHER_MODES)
        return port_fault(port, FAULT_UNSUPPORTED, NO_LANE,
                          "ds_ordered_count can only add or swap, and only one dword");
    uint64_t *turn = &shared_gds(port->shared)->next_ticket[offset / 4 % ORDERED_QUEUES];
    if (__atomic_load_n(turn, __ATOMIC_ACQUIRE) < port->ticket)
        return port_fault(port, FAULT_BLOCKED, NO_LANE, "an earlier wave's ds_ordered_count");

    MemoryPlan chosen = *plan;
    chosen.atomic = control & SWAPS ? ATOMIC_SWAP : ATOMIC_ADD;
    uint64_t exec = wave_exec(wave);
    const Vreg *value = operand_vgprs(wave, plan->inst->src[SRC_ADDRESS]);
    if (!update_once(wave, &chosen, whole_share(wave, plan), offset,
                     exec ? value->u32[__builtin_ctzll(exec)] : 0))
        return false;
    if (control & RELEASES && __atomic_load_n(turn, __ATOMIC_RELAXED) == port->ticket)
        __atomic_store_n(turn, port->ticket + 1, __ATOMIC_RELEASE);
    return true;
}

bool execute_gs_register(Wave *wave, const MemoryPlan *plan)
{
    return port_fault(wave->port, FAULT_UNSUPPORTED, NO_LANE,
                      "%s reaches registers that only a geometry shader has",
                      isa_row(plan->inst)->name);
}
