#include "sim/memory/transfer.h"

#include "sim/machine/fault.h"

#include <inttypes.h>

/* Registers */

static void stage_operand(Transfer *transfer, Operand operand, unsigned skip, unsigned at)
{
    const MemoryPlan *plan = transfer->plan;
    const Vreg *from = operand_vgprs(transfer->wave, operand) + skip;
    for (unsigned done = 0; done < plan->bytes; done += 4, from++) {
        FOR_EACH_BIT(lane, transfer->exec) {
            uint32_t value = from->u32[lane] >> plan->shift;
            memcpy(transfer_row(transfer, lane) + at + done, &value, sizeof value);
        }
    }
}

static void stage_ds_data(Transfer *transfer)
{
    const MemoryPlan *plan = transfer->plan;
    Operand first = plan->inst->src[SRC_DATA], second = plan->inst->src[SRC_DATA1];
    bool new_value_last = plan_has_new_value_last(plan);
    stage_operand(transfer, new_value_last ? second : first, 0, 0);
    if (second.dwords)
        stage_operand(transfer, new_value_last ? first : second, 0,
                      isa_is(plan->inst, TWO_OFFSETS) ? plan->bytes : STAGE_SECOND);
}

void transfer_begin(Transfer *transfer, Wave *wave, const MemoryPlan *plan)
{
    const Inst *inst = plan->inst;
    transfer->wave = wave;
    transfer->plan = plan;
    transfer->exec = wave_exec(wave);
    if (plan->kind == ACCESS_LOAD || !inst->src[SRC_DATA].dwords || plan->components)
        return;
    if (isa_row(inst)->format == FORMAT_DS) {
        stage_ds_data(transfer);
        return;
    }
    stage_operand(transfer, inst->src[SRC_DATA], 0, 0);
    if (plan->kind == ACCESS_ATOMIC && atomic_compares(plan->atomic))
        stage_operand(transfer, inst->src[SRC_DATA], plan->bytes / 4, STAGE_SECOND);
}

uint32_t transfer_extend(const MemoryPlan *plan, const uint8_t *row)
{
    if (plan->bytes == 1)
        return plan->sign_extends ? (uint32_t)(int8_t)row[0] : row[0];
    uint16_t half = (uint16_t)(row[0] | row[1] << 8);
    return plan->sign_extends ? (uint32_t)(int16_t)half : half;
}

bool transfer_end(Transfer *transfer)
{
    const MemoryPlan *plan = transfer->plan;
    const Inst *inst = plan->inst;
    if (inst->lds && plan->kind == ACCESS_LOAD) {
        if (plan->bytes < 4) {
            FOR_EACH_BIT(lane, transfer->exec) {
                uint32_t value = transfer_extend(plan, transfer_row(transfer, lane));
                memcpy(transfer_row(transfer, lane), &value, sizeof value);
            }
        }
        return transfer_move_lds_dwords(transfer, ACCESS_STORE);
    }
    if (!inst->dst[0].dwords)
        return true;
    Vreg *out = operand_vgprs(transfer->wave, inst->dst[0]);
    unsigned data_dwords = inst->dst[0].dwords - (inst->tfe && inst->dst[0].dwords > 1);
    for (unsigned dword = 0; dword < inst->dst[0].dwords; dword++, out++) {
        FOR_EACH_BIT(lane, transfer->exec) {
            const uint8_t *from = transfer_row(transfer, lane) + 4 * dword;
            if (dword == data_dwords)
                out->u32[lane] = 0; /* tfe's status: every page is resident */
            else if (plan->bytes < 4)
                out->u32[lane] = plan_merge(plan, out->u32[lane], transfer_extend(plan, from));
            else
                memcpy(&out->u32[lane], from, 4);
        }
    }
    return true;
}

/* Finding the bytes */

static const char *const access_names[] = {"load", "store", "atomic"};

static int lane_of(const Access *piece, uint64_t lane)
{
    return piece->scalar ? NO_LANE : (int)lane;
}

static bool global_fault(Transfer *transfer, const Access *piece, uint64_t lane, const char *why)
{
    WavePort *port = transfer->wave->port;
    uint64_t address = transfer->addr[lane];
    Text where = {0};
    memory_describe(port->memory, address, &where);
    port_fault(port, FAULT_ADDRESS, lane_of(piece, lane), "%u-byte %s at 0x%" PRIx64 "%s: %s",
               piece->bytes, access_names[piece->kind], address, why, text_string(&where));
    text_free(&where);
    return false;
}

/* Compilers widen a load to its naturally aligned block, past the end of the data. */
static bool is_widened_load(const Access *piece, uint64_t address)
{
    unsigned block = natural_alignment(piece->bytes);
    return piece->kind == ACCESS_LOAD && address % block + piece->bytes <= block;
}

static bool is_forgiven_load(const Transfer *transfer, const Access *piece, uint64_t address)
{
    const RegionLender *lender = transfer->wave->port->memory->lender;
    return piece->kind == ACCESS_LOAD && lender &&
           lender->forgives_load(lender->self, address, piece->bytes);
}

static bool is_in_aperture(uint64_t address)
{
    return address >> 32 == ADDRESS_LDS_APERTURE >> 32 ||
           address >> 32 == ADDRESS_SCRATCH_APERTURE >> 32;
}

/* A widened load reads zeros past the end, from a copy: the bytes there may be someone else's. */
static uint8_t *copy_tail(Transfer *transfer, const Access *piece, uint64_t lane,
                          const Region *region)
{
    uint64_t offset = transfer->addr[lane] - region->base;
    uint8_t *tail = memset(transfer->tails + lane * STAGE_BYTES, 0, piece->bytes);
    return memcpy(tail, region->bytes + offset, region->size - offset);
}

static bool find_global(Transfer *transfer, const Access *piece, uint8_t **host)
{
    const Region *region = NULL;
    FOR_EACH_BIT(lane, piece->lanes) {
        uint64_t address = transfer->addr[lane];
        if (!region || address - region->base >= region->size) {
            region = memory_find(transfer->wave->port->memory, address);
            if (!region && is_forgiven_load(transfer, piece, address)) {
                host[lane] = memset(transfer->tails + lane * STAGE_BYTES, 0, piece->bytes);
                continue;
            }
            if (!region && is_in_aperture(address))
                return global_fault(
                    transfer, piece, lane,
                    " is in an aperture, which only a flat instruction reaches, and "
                    "only if its address is there before the offset is added");
            if (!region && memory_was_removed(transfer->wave->port->memory, address))
                return global_fault(transfer, piece, lane, " is a use after free");
            if (!region)
                return global_fault(transfer, piece, lane, " is outside every buffer");
            if (region->read_only && piece->kind != ACCESS_LOAD)
                return global_fault(transfer, piece, lane, " is in read-only memory");
        }
        if (region_holds(region, address, piece->bytes))
            host[lane] = region->bytes + (address - region->base);
        else if (is_widened_load(piece, address))
            host[lane] = copy_tail(transfer, piece, lane, region);
        else
            return global_fault(transfer, piece, lane, " runs past the end of its buffer");
        if (piece->kind == ACCESS_ATOMIC && (uintptr_t)host[lane] % piece->bytes)
            return global_fault(transfer, piece, lane, " is misaligned");
    }
    return true;
}

static bool scratch_fault(Transfer *transfer, const Access *piece, uint64_t lane)
{
    WavePort *port = transfer->wave->port;
    const char *access = access_names[piece->kind];
    int64_t position = (int64_t)transfer->addr[lane];
    unsigned lanes = wave_lanes(transfer->wave);
    /* Observers see it as dropped, so that a checker can say what the kernel should declare. */
    Access stray = *piece;
    stray.lanes = 0;
    stray.dropped = UINT64_C(1) << lane;
    stray.addr = transfer->addr;
    if (port->step && position >= 0)
        step_notify(port->step, &stray);
    if (position < 0)
        return port_fault(
            port, FAULT_ADDRESS, lane_of(piece, lane),
            "scratch %s below this wave's block; is its descriptor or FLAT_SCRATCH set up?",
            access);
    return port_fault(
        port, FAULT_ADDRESS, lane_of(piece, lane),
        "scratch %s at private address %" PRIu64 ", but a work-item has %" PRIu64 " bytes%s",
        access, scratch_address_at(lanes, (uint64_t)position), port->scratch_limit / lanes,
        port->scratch_limit == MAX_WAVE_SCRATCH_BYTES ? " (stack overflow?)" : "");
}

static bool find_scratch(Transfer *transfer, const Access *piece, uint8_t **host)
{
    WavePort *port = transfer->wave->port;
    FOR_EACH_BIT(lane, piece->lanes) {
        uint64_t position = transfer->addr[lane];
        if (position >= port->scratch_limit ||
            (position + piece->bytes > port->scratch_ready &&
             !port_prepare_scratch(port, position + piece->bytes)))
            return scratch_fault(transfer, piece, lane);
    }
    FOR_EACH_BIT(lane, piece->lanes)
        host[lane] = port->scratch + transfer->addr[lane];
    return true;
}

static bool find_bytes(Transfer *transfer, const Access *piece, uint8_t **host)
{
    WavePort *port = transfer->wave->port;
    if (piece->space == SPACE_GLOBAL)
        return find_global(transfer, piece, host);
    if (piece->space == SPACE_SCRATCH)
        return find_scratch(transfer, piece, host);
    uint8_t *base = piece->space == SPACE_LDS ? port->lds : shared_gds(port->shared)->bytes;
    FOR_EACH_BIT(lane, piece->lanes)
        host[lane] = base + transfer->addr[lane];
    return true;
}

/* Moving them */

static bool is_shared(const Access *piece)
{
    return piece->space == SPACE_GLOBAL || piece->space == SPACE_GDS;
}

/* Aligned words move whole, as another thread's wave may be using them as flags. */
#define MOVE_WORDS(Type)                                                 \
    FOR_EACH_BIT(lane, piece->lanes) {                                   \
        uint8_t *row = transfer_row(transfer, lane) + piece->part;       \
        void *host = hosts[lane];                                        \
        Type word;                                                       \
        if ((uintptr_t)host % sizeof word) {                             \
            memcpy(loads ? row : host, loads ? host : row, sizeof word); \
        } else if (loads) {                                              \
            word = __atomic_load_n((Type *)host, __ATOMIC_ACQUIRE);      \
            memcpy(row, &word, sizeof word);                             \
        } else {                                                         \
            memcpy(&word, row, sizeof word);                             \
            __atomic_store_n((Type *)host, word, __ATOMIC_RELEASE);      \
        }                                                                \
    }

static void copy_piece(Transfer *transfer, const Access *piece, uint8_t *const *hosts)
{
    bool loads = piece->kind == ACCESS_LOAD;
    switch (piece->bytes) {
    case 1: MOVE_WORDS(uint8_t) break;
    case 2: MOVE_WORDS(uint16_t) break;
    case 4: MOVE_WORDS(uint32_t) break;
    case 8: MOVE_WORDS(uint64_t) break;
    default:
        FOR_EACH_BIT(lane, piece->lanes) {
            uint8_t *row = transfer_row(transfer, lane) + piece->part, *host = hosts[lane];
            memcpy(loads ? row : host, loads ? host : row, piece->bytes);
        }
    }
}

static void update_piece(Transfer *transfer, const Access *piece, uint8_t *const *hosts)
{
    bool in_data_share = piece->space == SPACE_LDS || piece->space == SPACE_GDS;
    AtomicUpdate update = {transfer->plan->atomic, piece->bytes,
                           plan_float_rules(transfer->plan, transfer->wave, in_data_share), 0, 0};
    FOR_EACH_BIT(lane, piece->lanes) {
        uint8_t *row = transfer_row(transfer, lane) + piece->part;
        memcpy(&update.operand, row, sizeof update.operand);
        memcpy(&update.second, row + STAGE_SECOND, sizeof update.second);
        update.operand &= low_bits(8 * piece->bytes);
        update.second &= low_bits(8 * piece->bytes);
        uint64_t old = is_shared(piece) ? atomic_update_shared(&update, hosts[lane])
                                        : atomic_update_private(&update, hosts[lane]);
        memcpy(row, &old, piece->bytes);
    }
}

static bool move_in_space(Transfer *transfer, Access piece)
{
    WavePort *port = transfer->wave->port;
    uint8_t *host[WAVE_LANES];
    if (!(piece.lanes | piece.dropped))
        return true;
    if (!find_bytes(transfer, &piece, host))
        return false;
    piece.addr = transfer->addr;
    if (port->step) {
        Access seen = piece;
        seen.part += transfer->plan->earlier_bytes;
        step_notify(port->step, &seen);
    }

    if (piece.kind == ACCESS_ATOMIC)
        update_piece(transfer, &piece, host);
    else
        copy_piece(transfer, &piece, host);
    if (piece.kind != ACCESS_STORE) {
        FOR_EACH_BIT(lane, piece.dropped)
            memset(transfer_row(transfer, lane) + piece.part, 0, piece.bytes);
        port->polled |= is_shared(&piece) &&
                        (isa_is_coherent(transfer->plan->inst) || piece.space == SPACE_GDS);
    }
    return true;
}

bool transfer_move(Transfer *transfer, Access piece)
{
    Access private_part = piece;
    private_part.space = SPACE_SCRATCH;
    private_part.lanes = private_part.dropped = 0;
    if (piece.space == SPACE_GLOBAL) {
        FOR_EACH_BIT(lane, piece.lanes) {
            if (transfer->addr[lane] - ADDRESS_SCRATCH < SCRATCH_WINDOW_BYTES) {
                transfer->addr[lane] -= transfer->wave->port->scratch_address;
                private_part.lanes |= UINT64_C(1) << lane;
            }
        }
        piece.lanes &= ~private_part.lanes;
    }
    return move_in_space(transfer, piece) && move_in_space(transfer, private_part);
}

static Access drop_past(const Transfer *transfer, Access piece, uint64_t limit)
{
    FOR_EACH_BIT(lane, piece.lanes)
        if (transfer->addr[lane] + piece.bytes > limit)
            piece.dropped |= UINT64_C(1) << lane;
    piece.lanes &= ~piece.dropped;
    return piece;
}

bool transfer_move_within(Transfer *transfer, Access piece, uint64_t limit)
{
    Access whole = drop_past(transfer, piece, limit);
    if (!whole.dropped || piece.bytes <= 4 || piece.kind == ACCESS_ATOMIC)
        return move_in_space(transfer, whole);
    unsigned end = piece.part + piece.bytes;
    for (piece.bytes = 4; piece.part < end; piece.part += 4) {
        if (!move_in_space(transfer, drop_past(transfer, piece, limit)))
            return false;
        FOR_EACH_BIT(lane, piece.lanes)
            transfer->addr[lane] += 4;
    }
    return true;
}

bool transfer_move_lds_dwords(Transfer *transfer, AccessKind kind)
{
    const Wave *wave = transfer->wave;
    const MemoryPlan *plan = transfer->plan;
    uint32_t m0_bits = target_has(plan->target, FEATURE_WIDE_LDS_LOADS) ? 0x3fffc : 0xffff;
    uint32_t first = (wave->sgpr[REG_M0] & m0_bits) + (uint32_t)plan->inst->offset;
    unsigned bytes = MAX_OF(plan->bytes, 4);
    FOR_EACH_BIT(lane, transfer->exec)
        transfer->addr[lane] = first + natural_alignment(bytes) * (uint32_t)lane;
    Access piece = {.space = SPACE_LDS, .kind = kind, .bytes = bytes, .lanes = transfer->exec};
    return transfer_move_within(transfer, piece, wave->port->lds_bytes);
}
