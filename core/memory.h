/* The sparse 64-bit address space of a launch. Each buffer sits alone, so stray addresses fault. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "core/diag.h"
#include "core/scalar.h"

/* Addresses stay under 2^47, because buffer descriptors hold only 48 bits. */
#define ADDRESS_BUFFERS UINT64_C(0x100000000000) /* memory_add places regions from here up */
#define ADDRESS_PROGRAM UINT64_C(0x7f0000000000) /* a program's code and data */
/* Flat addresses of LDS and scratch: the aperture's base plus the 32-bit segment address. */
#define ADDRESS_LDS_APERTURE UINT64_C(0x1000000000000)
#define ADDRESS_SCRATCH_APERTURE UINT64_C(0x2000000000000)

/* Zeroed host bytes past a region's end, so that a widened load stays inside its allocation. */
enum { REGION_PADDING = 256 };
enum { REGION_ALIGNMENT = 64 }; /* of its bytes on the host */

typedef enum {
    REGION_BUFFER,  /* an argument's buffer */
    REGION_PROGRAM, /* code, constants and globals */
    REGION_RUNTIME, /* what a driver would supply: arguments, dispatch packet, printf buffer */
} RegionKind;

typedef struct {
    const char *name; /* as messages show it: "out", "arg0", ".rodata" */
    RegionKind kind;
    ScalarType type;
    bool read_only;
    uint32_t index; /* in order of creation; a key for side tables */
    uint64_t base, size;
    uint8_t *bytes;
    void *allocation;
} Region;

/* Ready when zeroed. Regions never move, and threads may look them up while none is added. */
typedef struct {
    Arena arena;
    VEC(Region *) regions; /* by index */
    VEC(Region *) by_address;
    uint64_t next_base, total_bytes;
} Memory;

/* A zeroed region, far from all others. NULL, after an error, if it is too large. */
Region *memory_add(Memory *memory, RegionKind kind, const char *name, uint64_t size, Diag *diag);
/* The same at a chosen address, which must not overlap another region. */
Region *memory_add_at(Memory *memory, RegionKind kind, const char *name, uint64_t base,
                      uint64_t size, Diag *diag);
Region *memory_find(const Memory *memory, uint64_t address); /* NULL if none holds it */
Region *memory_named(const Memory *memory, const char *name);
/* "out+0x40", or for a stray address "12 bytes past the end of buffer out (256 bytes at 0x...)". */
void memory_describe(const Memory *memory, uint64_t address, Text *out);
void memory_free(Memory *memory);

/* For the start of a region, if it will be used densely. Huge pages spare a kernel that streams
 * through it page faults and TLB misses, but one word written takes 2 MiB. */
void region_prefer_huge_pages(const Region *region, uint64_t dense_bytes);

static inline bool region_holds(const Region *region, uint64_t address, uint64_t size)
{
    return address - region->base < region->size && size <= region->size - (address - region->base);
}

#endif
