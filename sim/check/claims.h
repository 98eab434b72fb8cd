/* Makes sure that the groups of a split launch are independent. See split.c. */
#ifndef SIM_CHECK_CLAIMS_H
#define SIM_CHECK_CLAIMS_H

#include "sim/check/checker.h"
#include "sim/check/claim_table.h"

/* Readies the `self` of claims_checker, which is the first checker of every part. */
void claims_begin(void *self, ClaimTable *table, bool host_looks_on);

/* Whether the host could tell that the instruction had been undone and run again. */
bool may_signal_host(const Inst *inst);

/* These two are false outside a part. */

/* Whether the global access at hand reads only regions that the launch never writes. */
bool reads_constants(const Watch *watch);
/* Whether the launch never writes a region that the access at hand reaches, if that is still open.
 */
bool is_held_constant(const Watch *watch, const Region *region);

#endif
