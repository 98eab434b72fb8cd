/* What each lane's variables are, by the records that it has passed. */
#ifndef API_DEBUG_INTERPRETER_BINDINGS_H
#define API_DEBUG_INTERPRETER_BINDINGS_H

#include "api/debug/interpreter/records.h"
#include "api/debug/machine.h"

typedef struct {
    Arena arena;
    IntMap pieces;      /* by the number of a variable */
    const IrInst *last; /* that was run */
} BoundFrame;

typedef struct {
    uint64_t number; /* of the wave, plus 1 */
    VEC(BoundFrame) frames;
    IntMap unset; /* lanes, by the address of a byte of scratch */
} BoundWave;

typedef struct {
    Machine *machine;
    Metadata metadata;
    IntMap records, read_functions;
    VEC(BoundWave) waves; /* by the index in the workgroup */
} Bindings;

/* These do nothing without debug information. */
void bindings_forget(Bindings *bindings); /* all that the run has shown */
void bindings_free(Bindings *bindings);
/* Takes in the records before the wave's next instruction. It may be called more than once. */
void bindings_arrive(Bindings *bindings, const Interp *run, const WaveView *wave);
/* `before` is the wave as it was before the step. */
void bindings_note_step(Bindings *bindings, const Interp *run, const WaveView *before);
void bindings_note_store(Bindings *bindings, unsigned wave, unsigned lane, uint64_t address,
                         unsigned size);

void bindings_locate(Bindings *bindings, const Interp *run, const SourceVariable *variable,
                     Arena *arena, SourceValue *value);
uint64_t bindings_lanes_that_set(const Bindings *bindings, unsigned wave, uint64_t address);

#endif
