/* Conversions to and from the 8-, 6- and 4-bit floats, and those that round stochastically. */
#ifndef SIM_WAVE_CONVERSIONS_H
#define SIM_WAVE_CONVERSIONS_H

#include "isa/element.h"
#include "isa/inst.h"

enum { MOST_CONVERTED = 32 };

/* One instruction's work, as its handler finds it in op->table. The sources are all vectors. */
typedef struct {
    const ElementFormat *from, *to;
    unsigned count;
    unsigned data_sources; /* 1, or 2 that supply the elements in turn */
    bool stochastic, scaled;
    bool flushes;   /* denormal sources */
    bool saturates; /* a result that overflows */
    bool canonical; /* every NaN becomes the negative one, and no infinity saturates */
    bool absolute[2], negate[2];
    /* Of the bits that are read, and of those that the result is to be moved to. */
    unsigned source_shift, result_shift;
} Conversion;

/* False if the instruction is not one of these. */
bool find_conversion(const Target *target, const Inst *inst, uint32_t mode, Conversion *conversion);

#endif
