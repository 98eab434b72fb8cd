/* Finds the pass of an LLVM tool that a failure comes from. */
#ifndef FRONTEND_VERIFY_BLAME_BISECT_H
#define FRONTEND_VERIFY_BLAME_BISECT_H

#include "frontend/verify/blame/probe.h"

/* Its texts live in `arena`. */
GuiltyPass blame_pass(const Prober *prober, Arena *arena);

#endif
