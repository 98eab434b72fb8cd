/* Finds where a wrong value came from, by watching the launch run again. */
#ifndef FRONTEND_VERIFY_MISMATCH_ORIGIN_H
#define FRONTEND_VERIFY_MISMATCH_ORIGIN_H

#include "frontend/verify/mismatch/witness.h"

/* Addresses of instructions; 0 where there is none. */
typedef struct {
    uint64_t store;    /* the last to write the bytes */
    uint64_t producer; /* that computed what it stored, copies aside */
    int lane;
} Origin;

/* For a witness whose memory differs, in compiled code. */
Origin origin_of(const Witness *witness, InputPlan *plan, const Candidate *candidate);

#endif
