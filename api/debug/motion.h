/* Running forwards. */
#ifndef API_DEBUG_MOTION_H
#define API_DEBUG_MOTION_H

#include "api/debug/debugger.h"

/* Where the focused wave should get to, unless something stops the run first. */
typedef struct {
    bool none; /* as for `continue`: any wave's breakpoints count */
    uint64_t wave, steps;
    unsigned least_depth, depth; /* the second is the most */
    const LineOrigin *origin;    /* it must leave this line */
    bool later_line;             /* for one further down, unless the function returns */
    uint64_t after_pc;           /* the same, where there are no lines */
    const Numbers *pcs;          /* it must get to one of these, unless the function returns */
    const SourceScope *inlined;  /* it must leave this function */
} Goal;

bool can_run(Debugger *debugger); /* false after an error */
/* True if it got to the goal with nothing else to tell. */
bool run_to_goal(Debugger *debugger, const Goal *goal, bool shows_first_step);
void show_stop(Debugger *debugger);

#endif
