/* Hooks through which checkers, the trace, the timing model and the debugger watch a run. */
#ifndef SIM_MACHINE_OBSERVER_H
#define SIM_MACHINE_OBSERVER_H

#include "core/enum_order.h"
#include "core/memory.h"
#include "isa/inst.h"

typedef struct Dispatch Dispatch;
typedef struct Group Group;
typedef struct Observer Observer;
typedef struct Wave Wave;

typedef enum { SPACE_GLOBAL, SPACE_LDS, SPACE_GDS, SPACE_SCRATCH } Space;
enum { SPACE_COUNT = SPACE_SCRATCH + 1 };
ASSERT_CONSECUTIVE(SPACE_LDS, SPACE_GDS, SPACE_SCRATCH);
typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

/*
 * Some lanes' accesses to one space. An instruction may make several: one for each space that a
 * flat address reaches, each half of a read2 or write2, and each dword of a wide access that is
 * swizzled or partly out of range. None is made if no lane is active.
 */
typedef struct {
    Space space;
    AccessKind kind;
    unsigned bytes; /* per lane */
    uint64_t lanes; /* 1 for a scalar access */
    /* Out of range, so that they read 0 and write nothing. They are not among `lanes`. */
    uint64_t dropped;
    bool scalar;
    unsigned part; /* how many bytes of the instruction's data come before these */
    /* [WAVE_LANES]. LDS and GDS addresses count from 0; those of scratch from the start of the
     * wave's block, in which the lanes' dwords are interleaved (see sim/memory/scratch.h). */
    const uint64_t *addr;
    /* Hints: lanes that are known to go on where the one before stops, or to have its address. */
    uint64_t following, repeating;
    bool in_one_region; /* a hint too, for global memory */
} Access;

/* One instruction of one wave. */
typedef struct {
    const Group *group;
    const Wave *wave;
    unsigned wave_index; /* in its group */
    const Inst *inst;
    uint64_t address; /* of the instruction */
    /* Instructions are numbered densely from 0 by each thread, for side tables. */
    uint32_t inst_index;
    uint64_t exec; /* before it ran */
    /* Those that watch this wave's thread. */
    const Observer *observers;
    size_t observer_count;
} Step;

typedef enum {
    GROUP_BEGIN,   /* its waves have their first values */
    GROUP_BARRIER, /* the last wave has reached a barrier, or has signalled a split one */
    GROUP_END,     /* all of its waves have ended */
} GroupEvent;

typedef enum {
    SPLIT_DONE,     /* the parts have seen all that one observer would have */
    SPLIT_AGAIN,    /* they have learnt something, and the launch is to be split anew */
    SPLIT_IN_ORDER, /* the launch is to be run on one thread */
} SplitOutcome;

/* Any hook may be NULL. Observers never change the state of a launch that is running. */
struct Observer {
    void *self;
    void (*before)(void *self, const Step *step);
    void (*access)(void *self, const Step *step, const Access *access); /* before memory changes */
    void (*after)(void *self, const Step *step);                        /* unless it faulted */
    void (*group)(void *self, const Group *group, GroupEvent event);
    /*
     * Asked first, if no other observer has `before` or `after`. Returns how many instructions from
     * this one on, up to `most`, the wave may run as one block and unseen; see wave_run_stretch.
     */
    unsigned (*pass)(void *self, const Step *step, unsigned most);
    /*
     * Only an observer that is alone can be split. It gives a part of itself for each thread, or
     * returns false. A part sees whole groups, one at a time and in rising order. `join` follows
     * the run, and unless it returns SPLIT_DONE has put memory back as it was; see
     * dispatch_abandon.
     */
    bool (*split)(void *self, const Dispatch *dispatch, unsigned threads, Observer *parts);
    SplitOutcome (*join)(void *self, const Dispatch *dispatch);
};

/* Tells the observers of an access that the instruction is about to make. */
static inline void step_notify(const Step *step, const Access *access)
{
    for (size_t i = 0; i < step->observer_count; i++)
        if (step->observers[i].access)
            step->observers[i].access(step->observers[i].self, step, access);
}

#endif
