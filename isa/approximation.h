/* The instructions whose results in gcnsim may differ from a chip's in their last bits. */
#ifndef ISA_APPROXIMATION_H
#define ISA_APPROXIMATION_H

#include "isa/inst.h"

/* Reciprocals, roots, exponentials, logarithms, sines and cosines. */
bool isa_is_transcendental(Opcode op);
/* Why the chip's bits are not known, as a phrase; NULL if they are. */
const char *isa_approximation(const Target *target, const Inst *inst);
/* Whether the chip itself misses even sums of small integers with it, as gfx11 does with the dot
 * products and WMMAs of floats. */
bool isa_sums_inexactly(const Target *target, const Inst *inst);

#endif
