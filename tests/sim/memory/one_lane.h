/* Runs a case of values/moves.txt or values/atomics.txt, where the notation is explained. */
#ifndef TESTS_SIM_MEMORY_ONE_LANE_H
#define TESTS_SIM_MEMORY_ONE_LANE_H

#include "isa/inst.h"
#include "tests/sim/wave/cases.h"

void expect_one_lane(const Target *target, Opcode op, const char *modifiers,
                     const WaveCase *wanted);

#endif
