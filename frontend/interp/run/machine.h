/* The state of a run. */
#ifndef FRONTEND_INTERP_RUN_MACHINE_H
#define FRONTEND_INTERP_RUN_MACHINE_H

#include "core/limits.h"
#include "core/watchdog.h"
#include "frontend/interp/program.h"
#include "frontend/interp/rules/rule.h"

#include <stdatomic.h>

typedef struct Activation Activation;
typedef struct Provenance Provenance;

typedef struct {
    uint64_t bits[WAVE_LANES];
    uint64_t poison;
    uint64_t loose;                /* the lanes that have an entry in `allowed` */
    const Allowed **allowed;       /* [WAVE_LANES], made when it is first needed */
    const Provenance **provenance; /* the same; see promises.h */
} Cell;

/* Something that can be addressed. */
typedef struct {
    uint64_t base, size; /* flat */
    uint8_t *bytes;
    uint64_t lane_stride; /* each lane has its own alloca */
    size_t capacity;      /* of `bytes` if the object owns them, or 0 */
    const char *name;
    const Region *region;   /* that holds the bytes, if any does */
    const Allowed *initial; /* of bytes that were never written; NULL if they are as they stand */
    const Allowed *address; /* for pointers to it; NULL unless the compiler places it */
    bool read_only;
    bool fixed_size;            /* the IR says where it ends */
    uint64_t align;             /* as the IR states it, where the compiler places it; else 0 */
    uint64_t dead_lanes;        /* for which an alloca is outside its lifetime */
    IntMap history, provenance; /* of its accesses, and of the pointers that it holds */
    IntMap pages;               /* of its shadow */
    InterpRange touched, shadowed;
} Object;

typedef struct Frame {
    const Routine *routine;
    Cell *cells;
    uint64_t *waiting; /* the lanes, for each block */
    uint32_t block;
    uint64_t lanes; /* that made the call */
    struct Frame *caller;
    size_t alloca_count; /* on entry */
    /* While it calls: */
    const InterpOp *call;
    uint64_t calling, yet_to_call;
} Frame;

typedef enum { WAVE_RUNNING, WAVE_YIELDED, WAVE_AT_BARRIER, WAVE_ENDED, WAVE_FAILED } WaveState;

typedef struct InterpWorker InterpWorker;
typedef struct SuspendedGroup SuspendedGroup;
typedef struct Handovers Handovers;

enum { MAX_TRACKED_BYTES = 1 << 30, TIME_SLICE = 1 << 12 /* steps */ };
enum { MOST_IR_WAVES = LIMIT_GROUP_ITEMS / 32 };

/* A plain barrier is a signal and a wait. */
enum { BARRIER_SIGNALS = 1, BARRIER_WAITS = 2 };

struct IrWave {
    const InterpOp *next;
    Cell *cells;
    uint64_t active;
    uint64_t steps, yield_at;
    WaveState state;
    bool tracks;
    bool hurries; /* it neither tracks nor has a hook to call */
    Frame *frame, *ended_frame;
    Activation *activation; /* of the innermost call, in a tracked run */
    unsigned depth;
    InterpWorker *worker;
    uint32_t index, lanes;
    uint64_t live;         /* the lanes that exist and have not ended */
    uint64_t narrow;       /* `active`, while the whole wave runs */
    uint64_t synced_at;    /* the worker's clock */
    uint64_t signalled_at; /* the same, when all had signalled; 0 once it has waited */
    unsigned barrier;      /* what it does at the barrier that holds it */
    VEC(Object) allocas;   /* slot - 1; those from `alloca_count` on are kept for reuse */
    size_t alloca_count;
    uint64_t stack_bytes; /* for each lane */
};

typedef enum {
    RUNTIME_ARGUMENTS,
    RUNTIME_IMPLICIT_ARGUMENTS,
    RUNTIME_PACKET,
    RUNTIME_QUEUE,
    RUNTIME_PRINTF,
    RUNTIME_COUNT
} RuntimeObject;
enum { RUNTIME_SPACING_BITS = 28 };

typedef struct {
    uint64_t group;
    size_t begin, end;
} Printout;

/* One thread's share: it runs a workgroup at a time. */
struct InterpWorker {
    Interp *run;
    ValuePool pool;
    size_t shadow_bytes; /* of the regions */
    Object *regions;     /* by Region index */
    size_t region_count;
    VEC(Object) lds; /* slot - 1 */
    Object runtime[RUNTIME_COUNT];
    Object **variables; /* as in the program */
    Object *recent;
    Frame **spare_frames; /* a list for each routine */
    VEC(Frame *) frames;
    size_t cell_count; /* in those frames */

    uint64_t group_number;
    uint32_t group[3], size[3];
    IrWave waves[MOST_IR_WAVES];
    unsigned wave_count, current;
    uint64_t clock, barrier_at; /* the clock ticks when work-items synchronise */

    /* For the hang rule, since a wave last ended: */
    ThreadWork thread_work;
    uint64_t group_work, unjudged_work, turns;
    bool polled;

    VEC(SuspendedGroup *) suspended; /* workgroups that have begun, and wait for their turn */
    unsigned slices;                 /* that this workgroup has had in its turn */
    Handovers *handovers;            /* NULL unless a tracked run may wait on an atomic */

    uint64_t promise_clock; /* ticks when a call or an alias scope begins */
    IntMap scope_starts, invariant_groups;

    InterpResult result;
    Arena messages;
    Text printed;
    VEC(Printout) printouts;
};

struct Interp {
    const InterpProgram *program;
    const Routine *entry;
    Interp *constructors; /* their finished run, or NULL */
    Launch one_item;      /* its launch */
    const Launch *launch;
    Memory *memory;
    InterpOptions options;
    uint64_t max_steps, group_count;
    atomic_uint_fast64_t next_group;
    atomic_bool stopping;
    Watchdog watchdog;
    InterpWorker *workers;
    unsigned worker_count, thread_count; /* the workers made so far, and the room for them */
    /* Bytes that were written after another work-item had read them, in no fixed order. */
    IntMap racy;
    bool found_race;
    InterpResult result;
    Text printed;
};

/* cells.c */

static inline Value cell_get(const Cell *cell, unsigned lane)
{
    const Allowed *allowed = cell->poison >> lane & 1  ? &ALLOWED_POISON
                             : cell->loose >> lane & 1 ? cell->allowed[lane]
                                                       : NULL;
    return (Value){cell->bits[lane], allowed};
}

/* The hardware would read whatever a lane that is not running has in its register. */
static inline Value value_in_lane(const IrWave *wave, CellId cell, unsigned lane)
{
    return wave->active >> lane & 1 ? cell_get(&wave->cells[cell], lane) : UNKNOWN(0);
}

static inline const Provenance *cell_provenance(const Cell *cell, unsigned lane)
{
    return cell->provenance ? cell->provenance[lane] : NULL;
}

static inline uint64_t merge_lanes(uint64_t old, uint64_t new, uint64_t lanes)
{
    return (old & ~lanes) | (new &lanes);
}

static inline unsigned first_lane(uint64_t lanes)
{
    return (unsigned)__builtin_ctzll(lanes);
}

static inline ValuePool *pool_of(const IrWave *wave)
{
    return &wave->worker->pool;
}

/* The lanes that an operation may overwrite: its own, or all if the rest are of no more use. */
static inline uint64_t writable_lanes(const IrWave *wave, const InterpOp *op)
{
    return op->blends && wave->frame->lanes & ~wave->active ? wave->active : UINT64_MAX;
}

void cell_set(IrWave *wave, Cell *cell, unsigned lane, Value value);
void cell_fill(IrWave *wave, Cell *cell, uint64_t lanes, Value value);
void cell_set_provenance(IrWave *wave, Cell *cell, unsigned lane, const Provenance *provenance);
void cell_copy(IrWave *wave, Cell *to, const Cell *from, uint64_t lanes);
void blend_bits(uint64_t *restrict to, const uint64_t *restrict from, uint64_t lanes);
uint64_t cell_true_lanes(const Cell *cell); /* of an i1 */
uint64_t cell_lanes_equal_to(const Cell *cell, uint64_t bits);
uint64_t cell_inexact_lanes(const Cell *cell, uint64_t lanes);
/* Fails the wave unless the cell has one value in those lanes. `use` is "a branch depends on". */
bool require_exact(IrWave *wave, const InterpOp *op, const Cell *cell, uint64_t lanes,
                   const char *use);

/* control.c */

void wave_enter(IrWave *wave, const Routine *routine, uint64_t lanes);
void wave_release_frames(IrWave *wave);
uint64_t wave_item(const IrWave *wave, unsigned lane);
/* Returns false. */
bool wave_fail(IrWave *wave, const InterpOp *op, unsigned lane, InterpOutcome outcome,
               const char *kind, const char *format, ...) PRINTF_LIKE(6, 7);

/* barriers.c */

bool barrier_release(InterpWorker *worker); /* when no wave can run; false if none is held */

/* objects.c */

static inline bool object_holds(const Object *object, uint64_t address, uint64_t size)
{
    return address - object->base <= object->size &&
           size <= object->size - (address - object->base);
}

void objects_create(InterpWorker *worker);
void objects_begin_group(InterpWorker *worker);
void objects_free(InterpWorker *worker);
void object_release(Object *object);
void wave_free_allocas(IrWave *wave);
void wave_pop_allocas(IrWave *wave, size_t count);
uint64_t flat_address(unsigned space, uint64_t address);
/* The object that holds a flat address or, in LDS and scratch, whose slot does. */
Object *object_at(const IrWave *wave, uint64_t address);
Object *object_of_region(const InterpWorker *worker, const Region *region);
Value object_pointer(const Object *object, unsigned width);
Value global_pointer(InterpWorker *worker, const IrGlobal *global);

/* runtime.c, globals.c and printf.c */

void runtime_create(InterpWorker *worker);
void globals_mark_initialisers(InterpWorker *worker);
void printf_flush_records(InterpWorker *worker);

/* As interp_start, from either of the program's entries. */
Interp *launch_routine(const InterpProgram *program, const Routine *entry, const Launch *launch,
                       Memory *memory, const InterpOptions *options);
bool constructors_run(Interp *run); /* false if they fail */
void constructors_mark_stores(InterpWorker *worker);

/* shadow.c: what each byte of a tracked run may hold, and who used it last */

typedef struct {
    Value value;
    unsigned size;
    const InterpOp *op; /* NULL if it was there from the start */
    uint64_t item;
} Stored;

/* The same bytes, accessed by some lanes of one instruction. */
typedef struct {
    const InterpOp *op;
    Object *object;
    uint64_t offset; /* in the object's bytes */
    unsigned size;
    uint64_t lanes;
} Touch;

uint64_t bytes_read(const uint8_t *bytes, unsigned size);
void bytes_write(uint8_t *bytes, unsigned size, uint64_t bits);
void shadow_preset(InterpWorker *worker, Object *object, uint64_t offset, unsigned size,
                   Value value);
Value shadow_load(IrWave *wave, const Touch *touch);
void shadow_store(IrWave *wave, const Touch *touch, Value value);
/* Returns what is there. `contested` tells whether another write is unordered with this one, and
 * `commutes` whether all such are atomics of the same `kind`, which may be NULL. */
Value shadow_begin_atomic(IrWave *wave, const Touch *touch, const Rule *kind, bool *contested,
                          bool *commutes);
void shadow_end_atomic(IrWave *wave, const Touch *touch, const Rule *kind, Value value);
void shadow_note_race(IrWave *wave, const InterpOp *op, bool is_data_race);
bool shadow_is_racy(const IrWave *wave, const Touch *touch);
/* What wrote the byte, and which of its bytes this is; NULL if nothing did. */
const Stored *shadow_find(const Object *object, uint64_t offset, unsigned *index);
/* How many bytes from there on, up to `limit`, are known to have no shadow. */
uint64_t shadow_unvisited(const Object *object, uint64_t offset, uint64_t limit);
void shadow_forget(Object *object, uint64_t offset, uint64_t size);
void shadow_undo(Object *object);
void shadow_clear(Object *object);

/* atomic.c */

uint64_t atomic_apply(const InterpOp *op, uint8_t *bytes, uint64_t operand, uint64_t comparand);
void atomic_track(IrWave *wave, const Touch *touch);

#endif
