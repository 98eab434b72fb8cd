/* Random ALU instructions, and waves to run them on. */
#ifndef TESTS_SIM_WAVE_RANDOM_CODE_H
#define TESTS_SIM_WAVE_RANDOM_CODE_H

#include "core/random.h"
#include "tests/sim/wave/rig.h"

enum { RANDOM_REGISTERS = 16 }; /* of each kind */

bool suits_random_code(const Target *target, Opcode op);
void add_random_inst(const Target *target, Opcode op, Random *random, Text *code);
void randomise(Wave *wave, Random random);
bool same_state(const Wave *a, const Wave *b);

#endif
