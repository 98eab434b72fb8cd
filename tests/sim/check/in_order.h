/* Compares the checkers with themselves, as they are when they watch every step on one thread. */
#ifndef TESTS_SIM_CHECK_IN_ORDER_H
#define TESTS_SIM_CHECK_IN_ORDER_H

#include "tests/sim/sample.h"

/* What the runs that were compared have done. */
typedef struct {
    uint64_t instructions, passed; /* those that went by in stretches */
    unsigned joins[SPLIT_IN_ORDER + 1];
    unsigned merged_findings; /* of the launches that stayed split */
} Coverage;

/* Changes a sample before it runs. */
typedef void Adjustment(Sample *sample);

/* Expects the same findings, fault, counts and bytes, and adds to `coverage`. `adjust` may be NULL.
 */
void expect_as_in_order(SamplePlan plan, Adjustment *adjust, Coverage *coverage);

#endif
