/* How many waves of a kernel a compute unit can hold. */
#ifndef SIM_TIMING_OCCUPANCY_H
#define SIM_TIMING_OCCUPANCY_H

#include "sim/dispatch.h"
#include "sim/timing/timing.h"

/* Fills all but `achieved`. False, after an error, if one workgroup does not fit. */
bool occupancy_of(const Dispatch *dispatch, const Board *board, Occupancy *occupancy, Diag *diag);

#endif
