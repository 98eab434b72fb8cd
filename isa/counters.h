/* The counters of unfinished memory operations, and the instructions that wait for them. */
#ifndef ISA_COUNTERS_H
#define ISA_COUNTERS_H

#include "isa/inst.h"

/* gfx12's samplecnt and bvhcnt are not here, since only image instructions raise them. */
typedef enum {
    COUNTER_VM, /* with FEATURE_VSCNT, only what returns a value; gfx12's loadcnt */
    COUNTER_EXP,
    COUNTER_LGKM,  /* gfx12's dscnt, which leaves scalar loads and messages to COUNTER_KM */
    COUNTER_STORE, /* vscnt, or gfx12's storecnt */
    COUNTER_KM,
    COUNTER_KINDS,
    /* The first three are the fields of s_waitcnt, and all that GCN has. */
    WAITCNT_FIELDS = COUNTER_LGKM + 1,
} Counter;

/* Operations of one queue and counter finish in order, but for QUEUE_SMEM's and QUEUE_MESSAGE's. */
typedef enum {
    QUEUE_NONE,
    QUEUE_VMEM,
    QUEUE_FLAT, /* in order with QUEUE_VMEM, or QUEUE_LDS for lanes that reach LDS */
    QUEUE_LDS,
    QUEUE_GDS,
    QUEUE_SMEM,
    QUEUE_MESSAGE,
    QUEUE_EXPORT,
} Queue;

Queue isa_queue(const Inst *inst);
/* Bit c is set if the instruction raises Counter c. While expcnt is up, its data is in use. */
unsigned isa_counters(const Target *target, const Inst *inst);

const char *counter_name(Counter counter); /* "vmcnt", as before gfx12 */
/* The largest value of a counter; as a field of s_waitcnt it waits for nothing. */
unsigned counter_limit(const Target *target, Counter counter);

/* The most that each counter may be, once a wait is over. */
typedef struct {
    uint8_t count[COUNTER_KINDS];
} Waitcnt;

enum { ANY_COUNT = UINT8_MAX };
#define WAIT_FOR_NOTHING ((Waitcnt){{ANY_COUNT, ANY_COUNT, ANY_COUNT, ANY_COUNT, ANY_COUNT}})

/* The immediate of s_waitcnt. */
Waitcnt waitcnt_unpack(const Target *target, unsigned imm);
unsigned waitcnt_pack(const Target *target, Waitcnt wait); /* larger counts become the limit */

/*
 * Whether the instruction waits for counters, and if so for what. s_waitcnt_vscnt and its kin also
 * add a register to their count, which is left to the caller.
 */
bool isa_waits(const Target *target, const Inst *inst, Waitcnt *wait);
/* The fewest instructions that wait so; returns how many. */
unsigned wait_instructions(const Target *target, Waitcnt wait, Inst insts[COUNTER_KINDS]);

/* Whether it is the message by which a wave gives up its VGPRs before its stores are done. */
bool isa_deallocates_vgprs(const Target *target, const Inst *inst);

#endif
