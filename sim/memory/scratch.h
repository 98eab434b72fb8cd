/* A wave's block of scratch is a series of rows, each with one dword of every lane. */
#ifndef SIM_MEMORY_SCRATCH_H
#define SIM_MEMORY_SCRATCH_H

#include "core/base.h"

/* Where the byte at a lane's private address lies in the block of a wave of `lanes`. */
static inline uint64_t scratch_position_in(unsigned lanes, uint32_t address, unsigned lane)
{
    return (uint64_t)(address / 4) * 4 * lanes + lane * 4 + address % 4;
}

/* The private address of the byte at a position, in whichever lane owns it. */
static inline uint64_t scratch_address_at(unsigned lanes, uint64_t position)
{
    return position / (4 * lanes) * 4 + position % 4;
}

#endif
