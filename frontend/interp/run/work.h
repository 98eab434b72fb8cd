/* The interpreter's side of the hang rule. */
#ifndef FRONTEND_INTERP_RUN_WORK_H
#define FRONTEND_INTERP_RUN_WORK_H

#include "frontend/interp/run/machine.h"

/* One turn in so many is weighed. It is prime, so that every wave of a group has its share. */
enum { TURNS_PER_SAMPLE = 17 };
enum { STEPPING_SLOWDOWN = 4 };

/* Counts an operation that is about to run as if it ran `times` times. */
void work_weigh(InterpWorker *worker, const InterpOp *op, unsigned times);
void work_note_end(InterpWorker *worker); /* of a wave */
bool work_shows_hang(InterpWorker *worker);

#endif
