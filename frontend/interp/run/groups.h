/* Workgroups may wait for each other, so one that runs for long takes turns with the next ones. */
#ifndef FRONTEND_INTERP_RUN_GROUPS_H
#define FRONTEND_INTERP_RUN_GROUPS_H

#include "frontend/interp/run/machine.h"

/* Counts a time slice. If that ends the workgroup's turn, another takes its place: one that was
 * suspended, or else the worker is left with no waves, ready to begin one. */
void group_end_slice(InterpWorker *worker);
/* In place of a workgroup that has ended. False if none is suspended. */
bool group_resume(InterpWorker *worker);
void groups_free(InterpWorker *worker); /* those that are suspended */

#endif
