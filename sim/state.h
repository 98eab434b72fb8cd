/* The simulator's insides, shared by the files of sim/ and its checkers. */
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "core/map.h"
#include "core/watchdog.h"
#include "sim/dispatch.h"
#include "sim/memory/port.h"
#include "sim/wave/wave.h"
#include "sim/work.h"

typedef struct Worker Worker;

/* Room for one workgroup, used again and again. */
typedef struct {
    Group group; /* first, so that a Group is its GroupSlot */
    Worker *worker;
    uint32_t lds_capacity;
    unsigned next_wave; /* to run when the group has its next turn */
    GroupWork work;
    WavePort ports[MAX_GROUP_WAVES];
    void *allocations[MAX_GROUP_WAVES], *lds_allocation;
} GroupSlot;

typedef struct {
    uint64_t address;
    const Inst *inst;
    uint32_t inst_index;
} Fetched;

enum { RECENT_FETCHES = 1024 };

/* What one thread needs, kept from launch to launch. */
struct Worker {
    Engine *engine;
    uint64_t engine_end;
    const Target *engine_target;
    VEC(GroupSlot *) slots, free_slots;
    Fetched fetches[RECENT_FETCHES];   /* by pc; they last as long as the engine */
    IntMap inst_indices;               /* from an address to 1 + its Step.inst_index */
    unsigned dirty_vgprs, dirty_agprs; /* in its slots' waves, those from here up are zero */

    uint32_t (*item_ids)[WAVE_LANES]; /* [3 * wave + axis], for groups of `item_id_size` */
    uint32_t item_id_size[3];

    const Observer *observers;    /* SimJob.observer_count of them, in this launch */
    uint64_t waves, instructions; /* ended and run, in this launch */
    ThreadWork work;
    bool runs_alone; /* see dispatch_run_alone */
};

struct Simulator {
    const Program *program;
    HostPath host;
    Memory code;
    uint64_t launches;
    bool calls_host;
    VEC(Worker *) workers;
};

typedef struct {
    RegRange range;
    const RegisterSetting *source;
    uint64_t value;
} Preset;

/* A PARAM_LDS argument with contents. */
typedef struct {
    uint32_t address, size;
    Region *region;
    const uint8_t *initial;
} LdsImage;

/* What the ABI gives every wave. */
typedef struct {
    uint32_t sgprs[REG_SCALAR_COUNT];
    uint8_t group_id_sgprs[3], group_info_sgpr, scratch_offset_sgpr; /* or NO_SGPR */
    bool has_id_ttmps;
    VEC(Preset) presets;
    bool defined[REG_CODE_COUNT]; /* the registers that all of this sets */
    unsigned vgprs, agprs;        /* that it sets, or fills with junk */

    uint32_t lds_bytes;
    VEC(LdsImage) lds_images;
    uint64_t scratch_bytes;                  /* of each wave */
    Region *printf_buffer, *hostcall_buffer; /* NULL if the kernel has no use for them */
} Startup;

enum { NO_SGPR = 0xff };
#define NO_GROUP UINT64_MAX

struct Dispatch {
    Simulator *simulator;
    SimJob job;
    Arena arena;
    Startup startup;
    SharedState shared;
    uint32_t groups_along[3];
    uint64_t group_count, step_limit;
    Watchdog watchdog;
    atomic_bool hung; /* by the watchdog's rule */
    bool splits_barriers;
    unsigned worker_count;

    bool passes;   /* its first observer may let stretches of code pass unseen */
    bool is_split; /* each thread has a part of its observer */
    _Atomic(SplitOutcome) split_outcome; /* SPLIT_DONE until it is abandoned */
    pthread_rwlock_t running;            /* held for reading by each thread of a split launch */

    _Atomic uint64_t next_group;
    /* The lowest group's fault is kept, so that it does not depend on the threads. */
    _Atomic uint64_t faulted_group;
    Findings faults;

    Registers registers;
    Text printed;
    const char *printed_by_constructors;
};

static inline GroupSlot *group_slot(const Group *group)
{
    return (GroupSlot *)group;
}

/* Makes workers 0 to `count` - 1 ready for the launch. */
void dispatch_prepare_workers(Dispatch *dispatch, unsigned count);
void dispatch_report(Dispatch *dispatch, const Group *group, unsigned wave, WaveFault fault);

/* Stops a split launch: no thread begins another instruction. Of two reasons, the greater counts.
 */
void dispatch_abandon(const Group *group, SplitOutcome reason);
/* The same, and then waits until the others have stopped, so that this one can finish its own. */
void dispatch_run_alone(const Group *group, SplitOutcome reason);
/* Makes an abandoned launch ready to begin again. Its memory has been put back. */
void dispatch_restart(Dispatch *dispatch);

static inline bool dispatch_is_abandoned(const Dispatch *dispatch)
{
    return atomic_load_explicit(&dispatch->split_outcome, memory_order_relaxed) != SPLIT_DONE;
}

/* Tells the observers. */
void group_announce(const Group *group, GroupEvent event);
/* Gives a group its waves and LDS, whose contents are left as they were. */
Group *group_allocate(Dispatch *dispatch, Worker *worker, uint64_t index);
/* The same, with everything at its first value. */
Group *group_start(Dispatch *dispatch, Worker *worker, uint64_t index);
/*
 * Runs a RUN_READY wave for about `budget` instructions, or exactly that many if it is stepped,
 * or until it changes state. True if it asks that others run first.
 */
bool group_run(Group *group, unsigned wave, uint64_t budget, bool stepped);
void group_end_wave(Group *group, unsigned wave);
void group_signal(Group *group, unsigned wave); /* it has run s_barrier_signal */
void group_wait(Group *group, unsigned wave);   /* it has run s_barrier_wait */
/* Brings dirty_vgprs and dirty_agprs up to date. */
void worker_note_dirty(Worker *worker);
void worker_free(Worker *worker);

/* Runs the groups that this worker can take from the launch's queue. */
void scheduler_run_all(Dispatch *dispatch, Worker *worker);

#endif
