/* Runs a sample (see tests/sim/sample.h) under the timing model. */
#ifndef TESTS_SIM_TIMING_TIMED_H
#define TESTS_SIM_TIMING_TIMED_H

#include "sim/timing/timing.h"
#include "tests/sim/sample.h"

typedef struct {
    const char *device; /* the lines of a device file; NULL for one compute unit of an R9 Nano */
    const char *setup, *body; /* of a listing that runs `body` so many times */
    unsigned repeats;
    unsigned waves, group_waves; /* 0 for one */
} TimedPlan;

/* Free it with timing_report_free. */
TimingReport timed_report(TimedPlan plan);
uint64_t timed_cycles(TimedPlan plan);
/* What one more repeat costs, with start-up left out. */
double timed_cycles_per_repeat(TimedPlan plan);

#define EXPECT_NEAR(value, wanted, share)                                          \
    do {                                                                           \
        double got = (value), expected = (wanted);                                 \
        EXPECT(got >= expected * (1 - (share)) && got <= expected * (1 + (share)), \
               "%s is %g, not %g", #value, got, expected);                         \
    } while (0)

#endif
