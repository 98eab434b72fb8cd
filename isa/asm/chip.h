/* Finds the chip that assembly is for, when it does not fit the one that it was read for. */
#ifndef ISA_ASM_CHIP_H
#define ISA_ASM_CHIP_H

#include "isa/asm/assemble.h"

/* One chip of each kind that code can tell apart, the likeliest first; NULL after the last. */
const Target *likely_chip(size_t index);
/* Whether a paste gives bytes, and most are not those of its text on the chip that it was read for.
 */
bool bytes_contradict_chip(const ListingFacts *facts);
/*
 * If all of the code is for another chip than the object's, replaces the messages since `before` by
 * one that says so.
 */
void explain_other_chip(const Source *source, const AssemblyOptions *options, const Object *object,
                        const Diag *before, Diag *diag);
/* Forgets the messages that came after `before`, which is an earlier copy of `diag`. */
void diag_rewind(Diag *diag, const Diag *before);

#endif
