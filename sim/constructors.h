/* Runs a program's init kernels, which call its global constructors. */
#ifndef SIM_CONSTRUCTORS_H
#define SIM_CONSTRUCTORS_H

#include "sim/sim.h"

/* Runs them in the job's memory, unobserved, unless they have run there already or the job is one
 * of them. Their text and any fault are left in `result`, which is to be freed either way.
 * The job need not have a kernel. */
bool constructors_run_once(Simulator *simulator, const SimJob *job, SimResult *result, Diag *diag);
/* Notes that they have run in this memory. */
bool constructors_mark_run(Memory *memory, Diag *diag);

#endif
