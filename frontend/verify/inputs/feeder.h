/*
 * Generates a trial's inputs as the interpreter first reads them, so that each has the type of its
 * load and suits the instructions that use it.
 */
#ifndef FRONTEND_VERIFY_INPUTS_FEEDER_H
#define FRONTEND_VERIFY_INPUTS_FEEDER_H

#include "frontend/verify/inputs/stage.h"

#define OWN_ITEM (UNIFORM_ITEM - 1)

/* Values to use before any are drawn: those of one work-item of another trial, or each its own. */
typedef struct {
    const Cells *cells;
    uint64_t item;
} Script;

/* Serves one run. The first five members are the caller's to set. */
struct Feeder {
    Plan *plan;
    Trial *trial;
    Stage *stage;
    const IntMap *failures; /* by work-item: how often its values made the IR undefined */
    const Script *script;   /* may be NULL */

    Arena arena;
    uint8_t **marks; /* by slot and byte */
    IntMap drawers;  /* by work-item */
    IntMap recited;  /* positions in the script */
};

/* Gives values to the by-value arguments that have none. */
void feeder_begin(Feeder *feeder);
/* The interpreter's hooks, whose context is the feeder. */
void feeder_access(void *context, const InterpAccess *access);
void feeder_arrive(void *context, const InterpArrival *arrival);
/* Finds the slot that holds those bytes, and their offset from its origin. */
bool feeder_locate(const Feeder *feeder, uint64_t address, uint32_t size, uint32_t *slot,
                   int64_t *offset);
/* After a whole run, forgets the cells that nothing touched. True if there were any. */
bool feeder_prune(Feeder *feeder);
void feeder_free(Feeder *feeder);

#endif
