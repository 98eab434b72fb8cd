/* The bytes that compiled code writes. A volatile store must happen even if it changes nothing, so
 * the values that are left in memory cannot show that one is missing. */
#ifndef FRONTEND_VERIFY_CANDIDATE_WRITES_H
#define FRONTEND_VERIFY_CANDIDATE_WRITES_H

#include "core/map.h"
#include "frontend/interp/interp.h"
#include "sim/machine/observer.h"

/* Ready when zeroed. */
typedef struct {
    IntMap global, lds; /* from an address / 64 to a bit for each of those bytes */
} Writes;

Observer writes_observer(Writes *writes);
void writes_free(Writes *writes);

/* Whether they include each byte of the region that the run stored as volatile. The code has the
 * region at `base` in `space`. */
bool writes_cover_volatile(const Writes *writes, const Interp *run, const Region *region,
                           Space space, uint64_t base);

#endif
