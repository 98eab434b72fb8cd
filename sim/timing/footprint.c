#include "sim/timing/footprint.h"

#include <string.h>

enum { QUAD = 4, ROW = 16, HALF_WAVE = 32, LINE_DWORDS = LINE_BYTES / 4, MAX_BANKS = 64 };

static unsigned add_line(Footprint *footprint, uint64_t line)
{
    size_t slot = (size_t)((line * 0x9e3779b97f4a7c15) >> 40) % LINE_SLOTS;
    for (; footprint->slots[slot].stamp == footprint->line_stamp; slot = (slot + 1) % LINE_SLOTS)
        if (footprint->lines[footprint->slots[slot].index] == line)
            return footprint->slots[slot].index;
    unsigned index = footprint->line_count++;
    footprint->slots[slot].stamp = footprint->line_stamp;
    footprint->slots[slot].index = index;
    footprint->lines[index] = line;
    footprint->passes[index] = 1;
    return index;
}

/* Four neighbouring lanes are served as one if they stay within four elements of each other. */
static bool row_coalesces(const Access *access, unsigned first)
{
    uint64_t reach = QUAD * (uint64_t)MAX_OF(access->bytes, 4);
    for (unsigned quad = first; quad < first + ROW; quad += QUAD) {
        uint64_t low = UINT64_MAX, high = 0;
        FOR_EACH_BIT(lane, access->lanes >> quad & low_bits(QUAD)) {
            low = MIN_OF(low, access->addr[quad + lane]);
            high = MAX_OF(high, access->addr[quad + lane]);
        }
        if (high > low && high - low >= reach)
            return false;
    }
    return true;
}

static bool is_contiguous(const Access *access)
{
    if (access->lanes != UINT64_MAX)
        return false;
    uint64_t differences = 0, expected = access->addr[0];
    for (unsigned lane = 0; lane < WAVE_LANES; lane++, expected += access->bytes)
        differences |= access->addr[lane] ^ expected;
    return !differences;
}

/* From perftest's L1 throughput, for a wave whose rows all coalesce and one whose rows do not. */
static unsigned address_cycles(const Board *board, const Access *access, bool contiguous)
{
    enum { ROWS = WAVE_LANES / ROW, WRITE_CYCLES = 16 };
    const unsigned cycles[4][2] = {
        {4, 16}, {board->load_x2_cycles, board->load_x2_cycles}, {16, 32}, {16, 18}};
    const unsigned *of_width = cycles[MIN_OF((access->bytes - 1) / 4, 3)];
    unsigned sum = 0;
    if (access->kind != ACCESS_LOAD && access->space != SPACE_SCRATCH)
        return WRITE_CYCLES;
    for (unsigned row = 0; row < ROWS; row++)
        sum += of_width[!contiguous && !row_coalesces(access, row * ROW)];
    return sum / ROWS;
}

static void add_atomic_lines(Footprint *footprint, const Access *access, uint64_t base)
{
    uint8_t lanes_at[WAVE_LANES][LINE_DWORDS] = {0};
    FOR_EACH_BIT(lane, access->lanes) {
        uint64_t address = base + access->addr[lane];
        unsigned index = add_line(footprint, address / LINE_BYTES);
        unsigned count = ++lanes_at[index % WAVE_LANES][address / 4 % LINE_DWORDS];
        footprint->passes[index] = (uint16_t)MAX_OF(footprint->passes[index], count);
    }
}

static void add_range(Footprint *footprint, uint64_t address, unsigned bytes, uint64_t *previous)
{
    uint64_t last = (address + bytes - 1) / LINE_BYTES;
    for (uint64_t line = address / LINE_BYTES; line <= last; line++)
        if (line != *previous && footprint->line_count < MAX_LINES)
            add_line(footprint, *previous = line);
}

void footprint_add_lines(Footprint *footprint, const Board *board, const Access *access,
                         uint64_t base)
{
    bool contiguous = is_contiguous(access);
    uint64_t previous = UINT64_MAX;
    footprint->kind = access->kind;
    footprint->line_stamp += !footprint->line_count;
    if (!access->scalar)
        footprint->address_cycles += address_cycles(board, access, contiguous);
    if (access->kind == ACCESS_ATOMIC)
        add_atomic_lines(footprint, access, base);
    else if (contiguous)
        add_range(footprint, base + access->addr[0], access->bytes * WAVE_LANES, &previous);
    else
        FOR_EACH_BIT(lane, access->lanes)
            add_range(footprint, base + access->addr[lane], access->bytes, &previous);
}

/*
 * The fullest bank's count of distinct dwords. A wide element is taken to be aligned, so that its
 * banks fill alike and can be counted as one. Atomics on one address are not broadcast.
 */
static unsigned half_wave_passes(Footprint *footprint, const Access *access, unsigned first,
                                 unsigned element_shift, unsigned banks)
{
    uint8_t load[MAX_BANKS] = {0};
    uint64_t stamp = ++footprint->bank_stamp;
    bool broadcasts = access->kind != ACCESS_ATOMIC;
    unsigned fullest = 0, previous = UINT32_MAX;
    FOR_EACH_BIT(lane, access->lanes >> first & low_bits(HALF_WAVE)) {
        unsigned element = (unsigned)(access->addr[first + lane] >> element_shift) % LDS_DWORDS;
        if (broadcasts && (element == previous || footprint->dword_stamps[element] == stamp))
            continue;
        footprint->dword_stamps[previous = element] = stamp;
        unsigned count = ++load[element & (banks - 1)];
        fullest = MAX_OF(fullest, count);
    }
    return fullest;
}

/* Lanes that stay within one aligned block of `bytes` cannot overload a bank. */
static bool within_block(const uint64_t *addresses, uint64_t bytes)
{
    uint64_t differences = 0;
    for (unsigned lane = 0; lane < HALF_WAVE; lane++)
        differences |= addresses[lane] ^ addresses[0];
    return differences < bytes;
}

void footprint_add_banks(Footprint *footprint, const Board *board, const Access *access)
{
    unsigned width_shift = access->bytes > 8 ? 2 : access->bytes > 4, ideal = 1u << width_shift;
    unsigned banks = board->lds_banks >> width_shift;
    for (unsigned first = 0; first < WAVE_LANES; first += HALF_WAVE) {
        bool all_active = (uint32_t)(access->lanes >> first) == UINT32_MAX;
        bool spread = all_active && access->kind != ACCESS_ATOMIC &&
                      within_block(access->addr + first, 4 * ideal * board->lds_banks);
        unsigned passes =
            spread ? ideal : half_wave_passes(footprint, access, first, 2 + width_shift, banks);
        footprint->lds_passes += ideal;
        footprint->conflict_cycles += passes > ideal ? passes - ideal : 0;
    }
}
