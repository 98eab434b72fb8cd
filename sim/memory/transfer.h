/*
 * The general path of every memory instruction: data goes between registers and a staging row for
 * each lane, and between those rows and memory in one or more pieces, each checked and observed.
 */
#ifndef SIM_MEMORY_TRANSFER_H
#define SIM_MEMORY_TRANSFER_H

#include "sim/memory/plan.h"

/* An atomic's second operand lies STAGE_SECOND bytes after its first, which its result replaces. */
enum { STAGE_BYTES = 32, STAGE_SECOND = 16 };

typedef struct {
    Wave *wave;
    const MemoryPlan *plan;
    uint64_t exec;
    uint64_t addr[WAVE_LANES];               /* of the piece at hand */
    uint8_t stage[WAVE_LANES * STAGE_BYTES]; /* a scalar access may use several rows */
    uint8_t tails[WAVE_LANES * STAGE_BYTES]; /* likewise, for loads that overhang their buffer */
} Transfer;

static inline uint8_t *transfer_row(Transfer *transfer, uint64_t lane)
{
    return transfer->stage + lane * STAGE_BYTES;
}

/* Starts a vector transfer, and stages the data of a store or an atomic unless it is FORMATTED. */
void transfer_begin(Transfer *transfer, Wave *wave, const MemoryPlan *plan);
/* Writes what was loaded to the destination, if there is one, or on to the LDS. */
bool transfer_end(Transfer *transfer);

/*
 * Moves one piece, whose addresses are in `transfer->addr`. In SPACE_GLOBAL, addresses in the
 * scratch window go to the wave's scratch. LDS and GDS addresses must be in range.
 */
bool transfer_move(Transfer *transfer, Access piece);
/* Moves a piece in SPACE_LDS or SPACE_GDS, dropping the dwords that end past `limit`. */
bool transfer_move_within(Transfer *transfer, Access piece, uint64_t limit);
/* Moves each lane's dwords between its row and the LDS at M0, for the `lds` modifier. */
bool transfer_move_lds_dwords(Transfer *transfer, AccessKind kind);

/* The one or two bytes that a load has put in a row, extended to a dword. */
uint32_t transfer_extend(const MemoryPlan *plan, const uint8_t *row);

/* All of the instruction's data, for the given lanes. */
static inline Access whole_piece(const Transfer *transfer, Space space, uint64_t lanes)
{
    const MemoryPlan *plan = transfer->plan;
    return (Access){.space = space, .kind = plan->kind, .bytes = plan->bytes, .lanes = lanes};
}

/* The alignment that hardware forces on an access of this size, where it forces any. */
static inline unsigned natural_alignment(unsigned bytes)
{
    return bytes == 12 ? 16 : bytes;
}

#endif
