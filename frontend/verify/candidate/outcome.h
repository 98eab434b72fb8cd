/* How the code under test did in one trial. */
#ifndef FRONTEND_VERIFY_CANDIDATE_OUTCOME_H
#define FRONTEND_VERIFY_CANDIDATE_OUTCOME_H

#include "frontend/verify/inputs/reference.h"

#define MISMATCH_VALUE "value"
#define MISMATCH_STRAY "stray-store"
#define MISMATCH_VOLATILE "volatile"
#define MISMATCH_FAULT "fault"

typedef struct {
    const char *mismatch;    /* its kind; NULL if there is none */
    const char *unsupported; /* why the code could not be run; NULL if it could */
    uint64_t bytes_compared, bytes_dropped;

    const Region *region; /* in the reference, where memory differs; else NULL */
    size_t slot;          /* of that region; SIZE_MAX for a variable */
    InterpComparison comparison;
    Findings findings;    /* a fault, or what a checker found */
    unsigned checker;     /* the CheckKind that found it; else 0 */
    const char *disputed; /* a rule that the mismatch may rest on; else NULL */
} Outcome;

void outcome_free(Outcome *outcome);
void outcome_give_up(Outcome *outcome, const char *reason);
void outcome_blame(Outcome *outcome, const char *kind, const Finding *finding);
/* Adds the comparison of one region. */
void outcome_note(Outcome *outcome, const Region *region, size_t slot,
                  const InterpComparison *comparison);
/* For a variable that the code under test lacks. `region` is the reference's, or NULL. */
void outcome_note_missing(Outcome *outcome, const Reference *reference, const IrGlobal *variable,
                          const Region *region);

/* The region of a variable whose bytes are part of the result; else NULL. */
const Region *result_variable(const IrGlobal *variable, const Memory *memory);
/* What became of a variable or function of the IR; NULL if nothing did. */
const Symbol *compiled_symbol(const Program *program, const char *name);

#endif
