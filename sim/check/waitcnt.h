/* The state of the waitcnt checker, shared by the files that follow registers and the LDS. */
#ifndef SIM_CHECK_WAITCNT_H
#define SIM_CHECK_WAITCNT_H

#include "core/limits.h"
#include "sim/check/checker.h"

typedef enum {
    WAIT_VMEM,
    WAIT_LDS,
    WAIT_GDS,
    WAIT_SMEM,       /* and messages that are answered */
    WAIT_SIGNAL,     /* of s_barrier_signal_isfirst, which is answered in SCC */
    WAIT_STORE,      /* where stores have a counter of their own */
    WAIT_FLAT_LDS,   /* the lanes of a flat instruction that reach the LDS */
    WAIT_STORE_DATA, /* gfx6 reads a store's data late */
    WAIT_GDS_DATA,
    WAIT_QUEUE_COUNT,
    NO_WAIT_QUEUE = WAIT_QUEUE_COUNT,
} WaitQueue;

/* An operation's hold on a register. */
typedef struct {
    uint64_t number, lanes, address;
    WaitQueue queue;
    /* A hold on data also ends when the operation itself is done. */
    WaitQueue whole_queue;
    uint64_t whole_number;
} Hold;

/* A piece of a store to the LDS, in case its bytes are used while it is unfinished. */
typedef struct {
    uint64_t number, lanes, address;
    WaitQueue queue; /* WAIT_VMEM for a load that goes straight to the LDS */
    unsigned bytes;
    AccessKind kind;
    uint32_t addr[WAVE_LANES];
} LdsStore;

enum { RECENT_STORES = 32, LDS_DWORDS = LIMIT_LDS_BYTES / 4 };

typedef struct {
    uint64_t issued[WAIT_QUEUE_COUNT], done[WAIT_QUEUE_COUNT];
} Progress;

typedef struct {
    uint64_t issued[WAIT_QUEUE_COUNT], done[WAIT_QUEUE_COUNT];
    const Target *target;
    uint8_t counters[WAIT_QUEUE_COUNT], limits[WAIT_QUEUE_COUNT]; /* of each, on that chip */
    uint8_t held[REG_CODE_COUNT]; /* a bit for each slot_of() whose Hold may still apply */
    unsigned held_vgprs_end;      /* no VGPR's code from here up has a bit there */
    /* A bit for each queue that may have something unfinished, and for each that may hold a
     * register. */
    unsigned busy_queues, holding_queues;
    uint64_t last_holder[WAIT_QUEUE_COUNT];
    Hold holds[REG_CODE_COUNT][WAITCNT_FIELDS];
    uint64_t lds_lanes; /* of the flat instruction at hand */
    LdsStore stores[RECENT_STORES];
    unsigned next_store;
    uint64_t last_lds_load; /* the number of the last store in WAIT_VMEM */
    Hold scratch_store;     /* the last, in WAIT_STORE */
    /* When it reached the barrier that is yet to be complete, and where; else the address is 0. */
    Progress at_barrier;
    uint64_t barrier_address;
} WaveWaits;

/* The LDS stores that were unfinished at the last barrier. */
typedef struct {
    size_t extent; /* of the dwords that are marked */
    struct LateStore {
        uint32_t store, barrier; /* program_pc of each */
        uint8_t wave;            /* plus 1 */
        uint8_t bytes;           /* of the dword, a bit for each */
        uint8_t counter;
        bool is_atomic;
    } dwords[LDS_DWORDS];
} GroupWaits;

static inline Waitcnt wait_for(Counter counter, unsigned count)
{
    Waitcnt wait = WAIT_FOR_NOTHING;
    wait.count[counter] = (uint8_t)count;
    return wait;
}

void apply_wait(WaveWaits *waits, Counter counter, unsigned count);
/* Of the occurrences at one place, the wait for the lowest count serves all. */
bool begin_wait_report(const Watch *watch, uint64_t cause, int lane, unsigned count,
                       Report *report);

void follow_lds_access(const Watch *watch, const Access *access);
/* Notes the stores that were unfinished when the waves reached a barrier, and forgets the last. */
void follow_lds_barrier(const Watch *watch, void *const *waves);

#endif
