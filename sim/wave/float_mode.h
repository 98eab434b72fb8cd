/* What MODE means for the instruction being translated, given its Traits. */
#ifndef SIM_WAVE_FLOAT_MODE_H
#define SIM_WAVE_FLOAT_MODE_H

#include "sim/wave/translate.h"

/* As MODE's fields hold them. */
typedef enum { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_ZERO } Rounding;
typedef enum { DENORMAL_INPUTS = 1, DENORMAL_OUTPUTS = 2 } Denormals;

/* Of a packed type, that of one half. */
OperandType element_type(OperandType type);

/* MODE, but with the rules for denormals and NaNs that this instruction follows. */
uint32_t effective_mode(const Translator *t, unsigned traits);
/* Whether these denormals need a flush of their own, before or after the computation. */
bool must_flush(const Translator *t, unsigned traits, OperandType type, Denormals denormals);
bool omod_applies(const Translator *t, OperandType type);

Rounding rounding_for(const Translator *t, OperandType type);
Rounding computation_rounding(const Translator *t, unsigned traits);

#endif
