/* Kernels that are hard on control flow and register allocation, and easy on all else. */
#ifndef TESTS_FRONTEND_LOWER_MAZE_H
#define TESTS_FRONTEND_LOWER_MAZE_H

#include "core/text.h"

typedef struct {
    unsigned blocks;
    unsigned variables; /* half of them start out uniform */
    bool calls;
    bool few_registers;
} MazeShape;

/* What every maze needs. */
extern const char maze_prelude[];
/* Adds a kernel whose blocks branch to each other at random, and which always ends. */
void add_maze(Text *module, uint64_t seed, MazeShape shape);

#endif
