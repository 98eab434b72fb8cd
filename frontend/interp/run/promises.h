/* How a tracked run keeps the IR's promises about memory (docs/attributes.md). */
#ifndef FRONTEND_INTERP_RUN_PROMISES_H
#define FRONTEND_INTERP_RUN_PROMISES_H

#include "frontend/interp/promises.h"
#include "frontend/interp/run/machine.h"

/* Bytes that become poison when a lane returns. */
typedef struct {
    Touch touch;
    uint64_t object;           /* its address, since allocas move when more are made */
    const Provenance *holding; /* only if they still hold a pointer based on this; may be NULL */
} DeadStore;

/* One call, by some lanes of a wave. */
struct Activation {
    Activation *caller;
    const IrFunction *function;
    const SitePromises *site; /* of the call; may be NULL */
    uint64_t running;         /* the lanes that have yet to return */
    uint64_t began;           /* by the worker's promise_clock */
    size_t alloca_count;      /* on entry */
    IrMemoryEffects effects;
    uint32_t denials;
    bool is_kernel, noreturn;
    /* For this call or one that it lies in: */
    bool limits_effects, keeps_history, has_scopes, in_loop;
    VEC(DeadStore) dead_stores;
};

/* A pointer is based on this argument, and on all that the argument was based on. NULL stands for
 * no argument. */
struct Provenance {
    const Provenance *parent;
    Activation *activation;
    const IrValue *argument;
    PointerPromises promises;
    uint64_t address; /* flat; kept only for `initializes` */
    bool is_constant; /* it was passed in a constant address space */
};

/* Of what was computed from several pointers. It breaks no promise about any of them. */
extern const Provenance PROVENANCE_MIXED;

/* One lane's access, once its bytes are found. */
typedef struct {
    const InterpOp *op;
    unsigned lane, effects;
    Object *object;
    uint64_t offset, position; /* in the object's bytes, and from the instruction's pointer */
    unsigned size, space;
    const Provenance *provenance;
    bool is_invariant, gives_poison; /* found by check_promises */
} LaneAccess;

/* Whether the compiler may place the object so that no address in it is sure to be that aligned. */
static inline bool object_is_less_aligned(const Object *object, uint64_t align)
{
    return object && object->align && object->align < align;
}

/* provenance.c */

/* A kernel's arguments are the same in all waves, and last as long as the launch. */
static inline bool provenance_has_ended(const Provenance *provenance)
{
    return provenance->activation && !provenance->activation->running &&
           !provenance->activation->is_kernel;
}

bool provenance_is_mixed(const Provenance *provenance);
const Provenance *provenance_in(const Provenance *provenance, const Activation *activation);
const Provenance *provenance_load(const Object *object, uint64_t offset, unsigned size);
void provenance_store(Object *object, uint64_t offset, unsigned size, const Provenance *provenance);

/* activation.c */

/* These return false after failing the wave. */
bool check_promises(IrWave *wave, LaneAccess *access);
void note_stored_pointer(IrWave *wave, const Touch *touch, const Provenance *provenance);

/* history.c */

bool history_check(IrWave *wave, LaneAccess *access);
/* Whether the lane has written all those bytes since the call began; through `through`, if given.
 */
bool history_has_written(const IrWave *wave, const LaneAccess *access, const Activation *since,
                         const Provenance *through);
void history_forget(const IrWave *wave, Object *object, unsigned lane); /* of an alloca */

/* access.c */

bool fail_promise(IrWave *wave, const LaneAccess *access, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* The object that holds `size` bytes at the pointer, without touching them; NULL after failing. */
Object *require_bytes(IrWave *wave, const InterpOp *op, unsigned lane, Value pointer,
                      unsigned space, uint64_t size, const char *promise);
Object *object_pointed_to(const IrWave *wave, Value pointer, unsigned space); /* may be NULL */

#endif
