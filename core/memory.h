/* A sparse 64-bit address space. Each buffer sits alone, so stray addresses fault. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "core/address_map.h"
#include "core/diag.h"
#include "core/scalar.h"

enum { REGION_ALIGNMENT = 64 };     /* of its bytes on the host, unless they are adopted */
enum { REMEMBERED_REGIONS = 1024 }; /* the last that were removed */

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
    /* Its place in Memory.regions. It keys side tables, which must not outlast a removal. */
    uint32_t index;
    const void *owner; /* see Memory.scope */
    uint64_t base, size;
    uint8_t *bytes;   /* nothing outside these `size` bytes may be written or used */
    void *allocation; /* NULL if the bytes are the host's */
    /* A bit for each bit of `bytes`, set once it holds something. NULL if all of them do. */
    uint8_t *written;
} Region;

/* Regions that are kept elsewhere, and may come and go during a run. Any thread may ask. */
typedef struct {
    void *self;
    Region *(*find)(void *self, uint64_t address);
    bool (*was_removed)(void *self, uint64_t address);
    void (*describe)(void *self, uint64_t address, Text *out);
    /* Whether a load from no region is to read zeros rather than fault. */
    bool (*forgives_load)(void *self, uint64_t address, unsigned bytes);
} RegionLender;

/* Ready when zeroed. Regions never move, and threads may look them up while none comes or goes. */
typedef struct {
    Arena arena;
    VEC(Region *) regions; /* by index, which is the order of creation until one is removed */
    VEC(Region *) by_address;
    VEC(Region *) removed; /* oldest first, and without their bytes */
    uint64_t next_base, total_bytes;
    /* The program that is being loaded or run, where there are several. It owns each new region
     * that is no buffer, and memory_named passes over the regions of other owners. */
    const void *scope;
    const RegionLender *lender; /* asked about addresses that are in no region here; may be NULL */
} Memory;

/* A zeroed region, far from all others. NULL, after an error, if it is too large. */
Region *memory_add(Memory *memory, RegionKind kind, const char *name, uint64_t size, Diag *diag);
/* The same at a chosen address, which must not overlap another region. */
Region *memory_add_at(Memory *memory, RegionKind kind, const char *name, uint64_t base,
                      uint64_t size, Diag *diag);
/* A buffer of the caller's bytes, at their host address. NULL after an error. */
Region *memory_adopt(Memory *memory, const char *name, void *bytes, uint64_t size, Diag *diag);
/* Frees its bytes, and gives its index to the last region. memory_add keeps clear of its addresses
 * for as long as it is remembered. */
void memory_remove(Memory *memory, Region *region);
void memory_remove_owned(Memory *memory, const void *owner);

/* These return NULL if there is none. */
Region *memory_find(const Memory *memory, uint64_t address);
Region *memory_named(const Memory *memory, const char *name);
bool memory_was_removed(const Memory *memory, uint64_t address);

/* "out+0x40", or for a stray address "12 bytes past the end of buffer out (256 bytes at 0x...)". */
void memory_describe(const Memory *memory, uint64_t address, Text *out);
void memory_free(Memory *memory);

/* How many regions of a sorted list start at or below `address`. */
size_t regions_rank(Region *const *by_address, size_t count, uint64_t address);
/* Of the buffers, unless the address is plainly close to some other region. NULL if there is none.
 */
const Region *regions_nearest(Region *const *regions, size_t count, uint64_t address);
/* Where an address lies in or beside a region, with the region's size. `region` may be NULL. */
void region_describe_address(const Region *region, bool removed, uint64_t address, Text *out);

/* Of a buffer, the part that its maker is taken to fill. */
enum { DENSE_BUFFER_BYTES = 64 << 20 };
/* For the start of a region, if it will be used densely. Huge pages spare a kernel that streams
 * through it page faults and TLB misses, but one word written takes 2 MiB. */
void region_prefer_huge_pages(const Region *region, uint64_t dense_bytes);

/* Gives a new region its pages now, as filling it would, unless it is huge. A launch's threads
 * would otherwise take the faults, twice for a page that is first read, and wait for each other. */
void region_commit(const Region *region);

static inline bool region_holds(const Region *region, uint64_t address, uint64_t size)
{
    return address - region->base < region->size && size <= region->size - (address - region->base);
}

#endif
