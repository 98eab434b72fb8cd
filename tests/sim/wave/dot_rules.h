/* One step of the sums of gfx11 and gfx12, from the rules of docs/arithmetic.md, in doubles. */
#ifndef TESTS_SIM_WAVE_DOT_RULES_H
#define TESTS_SIM_WAVE_DOT_RULES_H

#include "isa/element.h"

typedef struct {
    bool is_gfx11;
    Element a, b, result;
    bool saturates;
} DotRules;

/* The factors, C and the result are bits of their formats. */
uint32_t dot_step_by_rules(const DotRules *rules, const uint32_t *a, const uint32_t *b,
                           unsigned count, uint32_t c);

#endif
