/* Finds the pass that a crash is in, or the earlier one that broke what it was given. */
#ifndef FRONTEND_VERIFY_BLAME_CRASHED_PASS_H
#define FRONTEND_VERIFY_BLAME_CRASHED_PASS_H

#include "frontend/verify/blame/probe.h"

/* Its texts live in `arena`. */
GuiltyPass blame_crash(const Prober *prober, Arena *arena);

#endif
