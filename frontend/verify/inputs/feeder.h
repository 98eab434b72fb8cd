/*
 * Generates a trial's inputs as the interpreter first reads them, so that each has the type of its
 * load and suits the instructions that use it.
 */
#ifndef FRONTEND_VERIFY_INPUTS_FEEDER_H
#define FRONTEND_VERIFY_INPUTS_FEEDER_H

#include "frontend/verify/inputs/trial.h"

/* Values to use before any are drawn: those of one work-item of another trial. */
typedef struct {
    const Cells *cells;
    uint64_t item;
} Script;

/* Serves one run. The first five members are the caller's to set. */
typedef struct {
    Plan *plan;
    Trial *trial;
    Stage *stage;
    const IntMap *failures; /* by work-item: how often its values made the IR undefined */
    const Script *script;   /* may be NULL */

    Arena arena;
    uint8_t **marks; /* by slot and byte */
    IntMap drawers;  /* by work-item */
    IntMap recited;  /* positions in the script */
} Feeder;

/* Gives values to the by-value arguments that have none. */
void feeder_begin(Feeder *feeder);
/* The interpreter's before_access hook, whose context is the feeder. */
void feeder_access(void *context, const InterpAccess *access);
/* After a whole run, forgets the cells that nothing touched. True if there were any. */
bool feeder_prune(Feeder *feeder);
void feeder_free(Feeder *feeder);

#endif
