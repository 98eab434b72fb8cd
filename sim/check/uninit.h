/* The state of the uninit checker, shared by the files that follow registers and memory. */
#ifndef SIM_CHECK_UNINIT_H
#define SIM_CHECK_UNINIT_H

#include "core/limits.h"
#include "sim/check/shadow.h"

/* The undefined bits of some memory. */
typedef struct {
    uint8_t *bits;
    Origin *origins; /* by dword */
} MemoryShadow;

typedef struct {
    uint64_t defined; /* no byte before this one has undefined bits */
    uint8_t bits[LIMIT_LDS_BYTES];
    Origin origins[LIMIT_LDS_BYTES / 4];
} LdsShadow;

typedef struct {
    Shadow registers;
    MemoryShadow scratch;
    uint64_t scratch_ready, scratch_capacity;
    uint64_t launch; /* of the Follower, when it last began */
} WaveShadow;

typedef struct {
    Prober *prober;
    uint64_t launches;
    uint64_t initial[REG_CODE_COUNT]; /* Shadow.some when a wave starts */
    /* What the instruction at hand has loaded, laid out as in a Transfer; valid if `loaded.known`.
     */
    uint8_t stage[WAVE_LANES * 4 * BLOCK_REGISTERS];
    Origin loaded;
    bool reported;

    bool tracks_global;
    IntMap unwritten_addresses; /* from the pc of a load, to the last such address that it read */
    IntMap blank_regions; /* from a base, to whether nothing at all was there when first read */
} Follower;

static inline uint64_t unwritten_address(const Watch *watch, Origin origin)
{
    const Follower *follower = watch->self;
    return int_map_find(&follower->unwritten_addresses, origin.pc)->number;
}

bool may_pad_a_tile(const Watch *watch, Origin origin);
void report_use(const Watch *watch, Origin origin, int lane, const char *use);
void check_address_registers(const Watch *watch, unsigned first, unsigned count);

void follow_undefined_access(const Watch *watch, const Access *access);
void follow_undefined_result(const Watch *watch);

#endif
