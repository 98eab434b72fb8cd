/* The checkers stand in for the runs that a trial does not make: what the IR is free of, its code
 * must be too. */
#ifndef FRONTEND_VERIFY_CANDIDATE_CHECKS_H
#define FRONTEND_VERIFY_CANDIDATE_CHECKS_H

#include "frontend/verify/candidate/outcome.h"
#include "frontend/verify/candidate/traits.h"
#include "sim/check/check.h"

/* Those of one compiled function, kept from trial to trial. */
typedef struct Checks Checks;

Checks *checks_create(const Program *program, const Harness *harness);
void checks_free(Checks *checks); /* NULL will do */

const Traits *checks_traits(const Checks *checks);

/* Chooses the checkers for a trial. The reference must last until checks_conclude. */
Observer checks_begin(Checks *checks, const Reference *reference);
/* Call it once the results are compared. It turns a finding into a mismatch, and returns the work
 * that the checkers did. */
uint64_t checks_conclude(Checks *checks, const SimResult *result, Outcome *outcome);

#endif
