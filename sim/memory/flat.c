/* Flat, global and scratch instructions. */
#include "sim/machine/fault.h"
#include "sim/memory/transfer.h"
#include "sim/memory/transpose.h"

static uint64_t lane_pair(const Vreg *pair, uint64_t lane)
{
    return pair[0].u32[lane] | (uint64_t)pair[1].u32[lane] << 32;
}

/* A lane's bytes are adjacent only within a dword, so the access goes in pieces. */
static bool move_private(Transfer *transfer, uint64_t lanes, const uint32_t *address)
{
    const MemoryPlan *plan = transfer->plan;
    uint64_t block = flat_scratch_position(transfer->wave, plan->target);
    Access piece = whole_piece(transfer, SPACE_SCRATCH, lanes);
    piece.bytes = MIN_OF(plan->bytes, 4);
    FOR_EACH_BIT(lane, lanes)
        if (address[lane] % piece.bytes)
            piece.bytes = 1;
    if (plan->kind == ACCESS_ATOMIC && piece.bytes != plan->bytes)
        return port_fault(transfer->wave->port, FAULT_UNSUPPORTED, __builtin_ctzll(lanes),
                          "an atomic on scratch must be one aligned dword");
    for (; piece.part < plan->bytes; piece.part += piece.bytes) {
        FOR_EACH_BIT(lane, lanes)
            transfer->addr[lane] =
                block + scratch_position_in(wave_lanes(transfer->wave), address[lane] + piece.part,
                                            (unsigned)lane);
        if (!transfer_move(transfer, piece))
            return false;
    }
    return true;
}

bool execute_flat(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    const Vreg *pair = operand_vgprs(wave, plan->inst->src[SRC_ADDRESS]);
    bool aligns_lds =
        !target_has(plan->target, FEATURE_UNALIGNED_LDS) || plan->kind == ACCESS_ATOMIC;
    uint64_t lds_alignment = !aligns_lds                   ? 1
                             : plan->kind == ACCESS_ATOMIC ? plan->bytes
                                                           : MIN_OF(plan->bytes, 4);
    uint64_t lds_bits = target_has(plan->target, FEATURE_LONG_OFFSETS) ? low_bits(17) : UINT64_MAX;
    bool loses_offset = target_has(plan->target, FEATURE_FLAT_SEGMENT_OFFSET_BUG);
    uint64_t lds_lanes = 0, private_lanes = 0;
    uint32_t private_address[WAVE_LANES];
    FOR_EACH_BIT(lane, transfer.exec) {
        /* The space is chosen before the offset is added. */
        uint32_t aperture = pair[1].u32[lane];
        uint64_t address = lane_pair(pair, lane) + (uint64_t)plan->inst->offset;
        transfer.addr[lane] = loses_offset ? lane_pair(pair, lane) : address;
        if (aperture == ADDRESS_LDS_APERTURE >> 32) {
            lds_lanes |= UINT64_C(1) << lane;
            transfer.addr[lane] =
                (address - ADDRESS_LDS_APERTURE) & lds_bits & ~(lds_alignment - 1);
        } else if (aperture == ADDRESS_SCRATCH_APERTURE >> 32) {
            private_lanes |= UINT64_C(1) << lane;
            private_address[lane] = (uint32_t)address;
        }
    }
    uint64_t global_lanes = transfer.exec & ~lds_lanes & ~private_lanes;
    return transfer_move(&transfer, whole_piece(&transfer, SPACE_GLOBAL, global_lanes)) &&
           (!private_lanes || move_private(&transfer, private_lanes, private_address)) &&
           transfer_move_within(&transfer, whole_piece(&transfer, SPACE_LDS, lds_lanes),
                                wave->port->lds_bytes) &&
           transfer_end(&transfer);
}

static void find_global_addresses(Wave *wave, const Inst *inst, uint64_t address[WAVE_LANES])
{
    Operand base = inst->src[SRC_BASE], per_lane = inst->src[SRC_ADDRESS];
    uint64_t origin = scalar_base_address(wave, inst) + (uint64_t)inst->offset;
    FOR_EACH_BIT(lane, wave_exec(wave))
        address[lane] = origin + (!per_lane.dwords ? 4 * lane
                                  : base.dwords    ? operand_vgprs(wave, per_lane)->u32[lane]
                                                : lane_pair(operand_vgprs(wave, per_lane), lane));
}

/* A load that transposes should have all lanes active. Here one that is not supplies zeros. */
bool execute_global(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    find_global_addresses(wave, plan->inst, transfer.addr);
    uint64_t lanes = transfer.exec;
    if (plan->element_bits) {
        lanes &= low_bits(TRANSPOSING_LANES);
        memset(transfer.stage, 0, sizeof transfer.stage);
    }
    if (!transfer_move(&transfer, whole_piece(&transfer, SPACE_GLOBAL, lanes)))
        return false;
    if (plan->element_bits)
        transpose_rows(plan, transfer.stage);
    return transfer_end(&transfer);
}

static void find_private_addresses(Wave *wave, const Inst *inst, uint32_t address[WAVE_LANES])
{
    Operand base = inst->src[SRC_BASE], per_lane = inst->src[SRC_ADDRESS];
    uint32_t origin = (base.dwords ? wave->sgpr[base.code] : 0) + (uint32_t)inst->offset;
    FOR_EACH_BIT(lane, wave_exec(wave))
        address[lane] = origin + (per_lane.dwords ? operand_vgprs(wave, per_lane)->u32[lane] : 0);
}

bool execute_scratch(Wave *wave, const MemoryPlan *plan)
{
    Transfer transfer;
    transfer_begin(&transfer, wave, plan);
    uint32_t address[WAVE_LANES];
    find_private_addresses(wave, plan->inst, address);
    return move_private(&transfer, transfer.exec, address) && transfer_end(&transfer);
}

/* Each bit of M0 asks for one register, which moves as if by an instruction of its own. */
bool execute_block(Wave *wave, const MemoryPlan *plan)
{
    bool is_private = isa_row(plan->inst)->format == FORMAT_SCRATCH;
    uint64_t start[WAVE_LANES];
    uint32_t private_start[WAVE_LANES], private_address[WAVE_LANES];
    if (is_private)
        find_private_addresses(wave, plan->inst, private_start);
    else
        find_global_addresses(wave, plan->inst, start);
    FOR_EACH_BIT(index, wave->sgpr[REG_M0]) {
        Inst one = *plan->inst;
        Operand *data = plan->kind == ACCESS_LOAD ? &one.dst[0] : &one.src[SRC_DATA];
        *data = (Operand){.code = (uint16_t)(data->code + index), .type = TYPE_B32, .dwords = 1};
        MemoryPlan part = *plan;
        part.inst = &one;
        part.earlier_bytes = 4 * (unsigned)index;
        Transfer transfer;
        transfer_begin(&transfer, wave, &part);
        FOR_EACH_BIT(lane, transfer.exec)
            if (is_private)
                private_address[lane] = private_start[lane] + part.earlier_bytes;
            else
                transfer.addr[lane] = start[lane] + part.earlier_bytes;
        bool moved =
            is_private
                ? move_private(&transfer, transfer.exec, private_address)
                : transfer_move(&transfer, whole_piece(&transfer, SPACE_GLOBAL, transfer.exec));
        if (!moved || !transfer_end(&transfer))
            return false;
    }
    return true;
}
