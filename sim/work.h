/*
 * Measures a workgroup's work for the watchdog. Translated code only counts instructions, so at
 * fixed counts a few are stepped and weighed, and they stand for the rest.
 */
#ifndef SIM_WORK_H
#define SIM_WORK_H

#include "sim/dispatch.h"
#include "sim/wave/wave.h"

/* In instructions. A period is a prime number of turns, so that the samples go round the waves. */
enum { SAMPLE_PERIOD = 17 << 13, SAMPLE_LENGTH = 1 << 7 };

/* Ready when zeroed. */
typedef struct {
    uint64_t total;                  /* since one of the group's waves last ended */
    uint64_t steps;                  /* in this period */
    uint32_t sampled, sample_weight; /* how many instructions so far, and their weights */
    uint32_t polling_waves;          /* in this period, as a mask */
    uint32_t spared_periods;         /* since every thread stalled */
} GroupWork;

static inline bool work_is_sampling(const GroupWork *work)
{
    return work->steps >= SAMPLE_PERIOD;
}

void work_sample(GroupWork *work, const Engine *engine, const Step *step);
/* Once the sample is whole, begins another period and returns the work of the last. */
uint64_t work_end_period(GroupWork *work);

#endif
