/*
 * The whole address space that a kernel sees, from the bottom up. Everything but the apertures
 * stays under 2^47, because buffer descriptors hold only 48 bits.
 *
 * A buffer adopted from the host keeps its host address. Linux puts a process's heap, mappings and
 * stacks below ADDRESS_BUFFERS or from ADDRESS_HOST up, so all that we place lies between the two.
 */
#ifndef CORE_ADDRESS_MAP_H
#define CORE_ADDRESS_MAP_H

#include "core/base.h"
#include "core/limits.h"

/* Below this, buffers lie only where the user puts them. Stored cases and findings hold addresses
 * from here up, so the first two zones and their gaps must never change. */
#define ADDRESS_BUFFERS UINT64_C(0x100000000000)
#define WIDE_GAP (UINT64_C(1) << 37) /* which a scaled 32-bit index cannot cross */
#define ADDRESS_NARROW_BUFFERS UINT64_C(0x300000000000)
#define NARROW_GAP (UINT64_C(1) << 30)
#define ADDRESS_TIGHT_BUFFERS UINT64_C(0x400000000000)
#define TIGHT_GAP (UINT64_C(1) << 24)
#define ADDRESS_BUFFERS_END UINT64_C(0x440000000000)

/* The interpreter's functions, and its kernel arguments and dispatch packet. */
#define ADDRESS_INTERP_FUNCTIONS UINT64_C(0x440000000000)
#define ADDRESS_INTERP_RUNTIME UINT64_C(0x448000000000)
#define INTERP_PART_BYTES (UINT64_C(1) << 32)

/* Undefined symbols, each in an unmapped span of its own. */
#define ADDRESS_UNDEFINED UINT64_C(0x450000000000)
#define UNDEFINED_SYMBOL_SPAN (UINT64_C(1) << 24)
#define UNDEFINED_SYMBOLS (UINT64_C(1) << 16)

/* A global address in this window means scratch, as the scratch descriptor's base does. */
#define ADDRESS_SCRATCH UINT64_C(0x460000000000)
#define SCRATCH_WINDOW_BYTES (UINT64_C(1) << 30)

/* The code and data of the first program to be loaded. */
#define ADDRESS_PROGRAM UINT64_C(0x470000000000)
#define PROGRAM_SPAN (UINT64_C(1) << 32)

/* What a driver gives a launch. Each region's address has the same low half, so that each of them
 * names PAL's table as well, which lies at that offset in its program's span. */
#define ADDRESS_RUNTIME UINT64_C(0x471000000000)
#define RUNTIME_LOW_HALF UINT32_C(0xffff0000)
#define RUNTIME_SPACING (UINT64_C(1) << 34)
#define RUNTIME_REGIONS UINT64_C(48)

/* A span for each of the other programs. */
#define ADDRESS_MORE_PROGRAMS UINT64_C(0x480000000000)
#define PROGRAM_SPANS UINT64_C(2048) /* with the first */

#define ADDRESS_HOST UINT64_C(0x500000000000)

/* Flat addresses of LDS and scratch: the aperture's base plus the 32-bit segment address. */
#define ADDRESS_LDS_APERTURE UINT64_C(0x1000000000000)
#define ADDRESS_SCRATCH_APERTURE UINT64_C(0x2000000000000)
#define APERTURE_BYTES (UINT64_C(1) << 32)

#define ASSERT_ENDS_BY(end, next) _Static_assert((end) <= (next), #end " reaches past " #next)
ASSERT_ENDS_BY(ADDRESS_BUFFERS + 256 * WIDE_GAP, ADDRESS_NARROW_BUFFERS);
ASSERT_ENDS_BY(ADDRESS_NARROW_BUFFERS + NARROW_GAP, ADDRESS_TIGHT_BUFFERS);
ASSERT_ENDS_BY(ADDRESS_TIGHT_BUFFERS + LIMIT_MEMORY_BYTES, ADDRESS_BUFFERS_END);
ASSERT_ENDS_BY(ADDRESS_BUFFERS_END, ADDRESS_INTERP_FUNCTIONS);
ASSERT_ENDS_BY(ADDRESS_INTERP_FUNCTIONS + INTERP_PART_BYTES, ADDRESS_INTERP_RUNTIME);
ASSERT_ENDS_BY(ADDRESS_INTERP_RUNTIME + INTERP_PART_BYTES, ADDRESS_UNDEFINED);
ASSERT_ENDS_BY(ADDRESS_UNDEFINED + UNDEFINED_SYMBOLS * UNDEFINED_SYMBOL_SPAN, ADDRESS_SCRATCH);
ASSERT_ENDS_BY(ADDRESS_SCRATCH + SCRATCH_WINDOW_BYTES, ADDRESS_PROGRAM);
ASSERT_ENDS_BY(ADDRESS_PROGRAM + PROGRAM_SPAN, ADDRESS_RUNTIME);
ASSERT_ENDS_BY(RUNTIME_LOW_HALF + LIMIT_BUFFER_BYTES, RUNTIME_SPACING);
ASSERT_ENDS_BY(ADDRESS_RUNTIME + RUNTIME_REGIONS * RUNTIME_SPACING, ADDRESS_MORE_PROGRAMS);
ASSERT_ENDS_BY(ADDRESS_MORE_PROGRAMS + (PROGRAM_SPANS - 1) * PROGRAM_SPAN, ADDRESS_HOST);
ASSERT_ENDS_BY(ADDRESS_HOST, UINT64_C(1) << 47);
ASSERT_ENDS_BY(UINT64_C(1) << 48, ADDRESS_LDS_APERTURE);
ASSERT_ENDS_BY(ADDRESS_LDS_APERTURE + APERTURE_BYTES, ADDRESS_SCRATCH_APERTURE);
#undef ASSERT_ENDS_BY

static inline uint64_t program_span_address(uint64_t span)
{
    return span ? ADDRESS_MORE_PROGRAMS + (span - 1) * PROGRAM_SPAN : ADDRESS_PROGRAM;
}

/* Two results depend on the number of an address: the pc of a wild jump, and the L2 set of a line.
 * They use this number, which stays as it is wherever the map puts the device's own regions. */
static inline uint64_t address_stable(uint64_t address)
{
    bool is_own = address >= ADDRESS_BUFFERS_END && address < ADDRESS_HOST;
    return is_own ? address - ADDRESS_PROGRAM + UINT64_C(0x7f0000000000) : address;
}

/* Whether these bytes touch a part of the map that no buffer may share. */
static inline bool address_is_reserved(uint64_t address, uint64_t size)
{
    return (address < ADDRESS_HOST && address + size > ADDRESS_BUFFERS_END) ||
           address >= ADDRESS_LDS_APERTURE || address + size > ADDRESS_LDS_APERTURE;
}

#endif
