/* The passes over machine code, in the order in which they run. */
#ifndef FRONTEND_LOWER_MACHINE_PASSES_H
#define FRONTEND_LOWER_MACHINE_PASSES_H

#include "frontend/lower/machine/machine.h"

void remove_dead_code(MFunction *function);
/* Folds source modifiers, and pairs of instructions into one. */
void combine_instructions(MFunction *function);
/* Brings loads together, and merges neighbouring accesses into wide ones. */
void merge_accesses(MFunction *function);
/* Copies the operands that an instruction cannot take as they are. */
void legalise_operands(MFunction *function);
void isolate_whole_wave_work(MFunction *function);
void hoist_invariants(MFunction *function);
/* On the control flow of one lane: registers that its path leaves alone keep their values. */
void allocate_vgprs(MFunction *function);
/* Turns the control flow of a lane into that of the wave, with EXEC saying who takes part. */
void linearise(MFunction *function);
void assign_vcc(MFunction *function);
void allocate_sgprs(MFunction *function);
/* Expands what is left of pseudo-instructions, and makes every `inst` complete. */
void finish_instructions(MFunction *function);
/* Removes empty blocks and needless moves, compares and branches. */
void tidy_code(MFunction *function);
void insert_waits(MFunction *function);
void insert_wait_states(MFunction *function);

/* What they share. */

/* Between a VGPR and a byte of the frame. Past MAX_BUFFER_OFFSET it overwrites the VGPR `spare`. */
void insert_frame_access(MFunction *function, MBlock *block, MInst *before, bool store,
                         unsigned vgpr, uint32_t offset, unsigned spare);
/* Completes an instruction whose operands have their registers, in its shortest form. */
bool choose_encoding(const MFunction *function, MInst *inst, Problem *problem);
/* The same, recording a failure. */
void finish_inst(MFunction *function, MInst *inst);
/* The code of a source that is all constants; CODE_LITERAL unless it is an inline one. */
unsigned inline_code(const Target *target, const MInst *inst, unsigned source);
/* The first of two SGPRs that hold nothing, for use once they are all allocated. */
unsigned spare_sgpr_pair(const MFunction *function);

#endif
