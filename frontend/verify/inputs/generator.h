/*
 * Generates a trial's inputs as the interpreter first reads them, so that each has the type of its
 * load and suits the instructions that use it.
 */
#ifndef FRONTEND_VERIFY_INPUTS_GENERATOR_H
#define FRONTEND_VERIFY_INPUTS_GENERATOR_H

#include "frontend/verify/inputs/setup.h"

#define OWN_ITEM (UNIFORM_ITEM - 1)

/* Values to use before any are drawn: those of one work-item of another trial, or each its own. */
typedef struct {
    const InputCells *cells;
    uint64_t item;
} SeedInputs;

/* Serves one run. The first five members are the caller's to set. */
struct InputGenerator {
    InputPlan *plan;
    Trial *trial;
    TrialSetup *setup;
    const IntMap *failures;        /* by work-item: how often its values made the IR undefined */
    const SeedInputs *seed_inputs; /* may be NULL */

    Arena arena;
    uint8_t **marks;       /* by slot and byte */
    IntMap samplers;       /* by work-item */
    IntMap seed_positions; /* positions in the seed inputs */
};

/* Gives values to the by-value arguments that have none. */
void input_generator_begin(InputGenerator *generator);
/* The interpreter's hooks, whose context is the generator. */
void input_generator_access(void *context, const InterpAccess *access);
void input_generator_arrive(void *context, const InterpArrival *arrival);
/* Finds the slot that holds those bytes, and their offset from its origin. */
bool input_generator_locate(const InputGenerator *generator, uint64_t address, uint32_t size,
                            uint32_t *slot, int64_t *offset);
/* After a whole run, forgets the cells that nothing touched. True if there were any. */
bool input_generator_prune(InputGenerator *generator);
void input_generator_free(InputGenerator *generator);

#endif
