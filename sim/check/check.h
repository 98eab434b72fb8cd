/* The checkers: observers that find what a GPU would get wrong in silence. */
#ifndef SIM_CHECK_CHECK_H
#define SIM_CHECK_CHECK_H

#include "sim/sim.h"

typedef enum {
    CHECK_WAITCNT = 1 << 0,
    CHECK_HAZARD = 1 << 1,
    CHECK_RACE = 1 << 2,
    CHECK_UNINIT = 1 << 3,
    CHECK_BOUNDS = 1 << 4,
    CHECK_ALL = (1 << 5) - 1,
} CheckKind;

/* Adds the kinds in "waitcnt,race" to `*kinds`; all of them for NULL, "" or "all". */
bool check_parse_kinds(const char *list, Loc loc, unsigned *kinds, Diag *diag);

typedef struct Checker Checker;

/*
 * It may watch any number of launches of the program, one after another. Each finding is added to
 * `findings` when it first occurs, and counted from then on.
 */
Checker *checker_create(const Program *program, unsigned kinds, Findings *findings);
Observer checker_observer(Checker *checker);
/* Call it before `findings` is listed or freed: it removes those that a later one explained. */
void checker_free(Checker *checker);

#endif
