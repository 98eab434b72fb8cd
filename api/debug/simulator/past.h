/*
 * What the debug information leaves out, and only the run so far can tell: which bytes of scratch
 * hold anything, what a caller's registers were, and for which lanes a location is true.
 *
 * LLVM works out locations as if there were one lane. After `if (c) x = 1;` it may say that x is 1,
 * though the other lanes went by with their EXEC bits off. So a location counts for a lane only if
 * that lane was active when the variable moved there.
 */
#ifndef API_DEBUG_SIMULATOR_PAST_H
#define API_DEBUG_SIMULATOR_PAST_H

#include "api/debug/machine.h"

typedef struct {
    Machine *machine;
    IntMap notes;    /* which go back with time */
    IntMap changes;  /* the addresses at which some variable moves */
    IntMap followed; /* for each function, the SourceVariables that can move */
} Past;

enum { STACK_POINTER = 32 };

void past_start(Past *past, Machine *machine);
void past_free(Past *past);

void past_note_group(Past *past, const Group *group, GroupEvent event);
void past_note_store(Past *past, uint64_t wave, const Touch *touch);
/* After an instruction, with the depth of calls that the wave now has. */
void past_note_step(Past *past, const Step *step, uint64_t wave, unsigned depth);

uint64_t past_lanes_that_set(const Past *past, uint64_t wave, uint64_t address);
uint64_t past_lanes_at(const Past *past, uint64_t wave, unsigned depth,
                       const SourceVariable *variable, uint32_t place);
/* As they were when the frame made its call, if a location there names the register. */
uint32_t past_register(const Past *past, uint64_t wave, unsigned depth, unsigned code,
                       unsigned lane);
uint64_t past_exec(const Past *past, uint64_t wave, unsigned depth);
uint32_t past_entry_stack_pointer(const Past *past, uint64_t wave, unsigned depth);

/* A register that points into the stack counts the bytes of all lanes, unless scratch is flat. */
uint64_t private_address(const Machine *machine, uint32_t stack_register);

#endif
