/* What a wave's memory instructions can reach. */
#ifndef SIM_MEMORY_PORT_H
#define SIM_MEMORY_PORT_H

#include "sim/machine/observer.h"
#include "sim/memory/scratch.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    GDS_BYTES = 65536,
    GWS_RESOURCES = 64,
    ORDERED_QUEUES = 4,
    SCRATCH_ROW_BYTES = 4 * WAVE_LANES, /* one dword of each lane of a wave64 */
    MAX_WAVE_SCRATCH_BYTES = 8191 * 1024,
};

/* The global data share, with its semaphores and queues. */
typedef struct Gds {
    uint8_t bytes[GDS_BYTES];
    struct GwsResource {
        int64_t count;
        uint32_t waiting;
        uint64_t round; /* waiters go on when this changes */
    } resources[GWS_RESOURCES];
    uint64_t next_ticket[ORDERED_QUEUES];
} Gds;

/* Shared by all waves of a launch. */
typedef struct {
    uint64_t garbage_seed;
    _Atomic(Gds *) gds; /* made on first use */
    pthread_mutex_t lock;
} SharedState;

/* The kind of fault with which an instruction asks to be tried again later. */
#define FAULT_BLOCKED "blocked"

typedef struct WavePort {
    SharedState *shared;
    const Memory *memory;
    uint64_t launch;  /* from 1; while it stays the same, so do the regions */
    const Step *step; /* NULL unless observers are watching */

    uint8_t *lds;
    uint32_t lds_bytes;

    /* Scratch is made ready as far as it is used, so that a large stack costs nothing. */
    uint8_t *scratch; /* aligned for vectors */
    void *scratch_allocation;
    uint64_t scratch_address, scratch_limit, scratch_ready, scratch_capacity;

    uint64_t ticket;    /* the wave's place in the launch */
    uint64_t gws_round; /* 1 + the round that it waits to see out; 0 if it does not wait */
    bool polled;        /* it has read something that another wave may be about to write */

    const char *fault_kind;
    int fault_lane;
    char fault_message[320];
} WavePort;

Gds *shared_gds(SharedState *shared);
/* What memory holds before anything writes it: zeros for seed 0, else junk. */
void fill_unwritten(void *bytes, size_t size, uint64_t seed);

/* Makes at least `bytes` of scratch ready, which may move it. False if that is past the limit. */
bool port_prepare_scratch(WavePort *port, uint64_t bytes);
/* Records why the instruction cannot complete, and returns false. */
bool port_fault(WavePort *port, const char *kind, int lane, const char *format, ...)
    PRINTF_LIKE(4, 5);

#endif
