/* The inside of a Checker, shared by the files that call the checkers' hooks. */
#ifndef SIM_CHECK_RUNNER_H
#define SIM_CHECK_RUNNER_H

#include "sim/check/checker.h"

enum {
    CLASS_COUNT = 13,
    HOT_VISITS = 8, /* code that has run less often is not worth any preparation */
};

/* The state of the checker that follows only a wave's path, kept once for all waves that have it.
 */
typedef struct PathState PathState;

/* What some code has been seen to make of such states, without a finding. */
typedef struct {
    struct Transition {
        const PathState *from, *to;
    } recent[2];
    uint32_t number; /* from 1, once it has a transition */
} Transitions;

typedef struct {
    NameMap states;     /* by their bytes */
    IntMap transitions; /* from the numbers of some code and a state, to the next state */
    uint32_t numbered;
    size_t bytes;
} Paths;

/* An instruction, with what has been learnt from running it. */
typedef struct {
    uint16_t before, access, after; /* a bit for each active checker whose hook it needs */
    struct Shortcuts {
        uint32_t visits, refusals;
        Transitions alone, of_stretch;
        const Stretch *stretch; /* that begins here */
    } shortcuts;
    Facts facts;
} Site;

typedef struct {
    void *group[CLASS_COUNT];
    void *waves[CLASS_COUNT][MAX_GROUP_WAVES];
    const PathState *paths[MAX_GROUP_WAVES]; /* NULL while the state is in `waves` */
    unsigned ready_waves;                    /* those that have their states */
} SlotState;

struct Checker {
    const Target *target; /* of the launch at hand */
    const Kernel *kernel;
    unsigned kinds;
    Arena arena;
    Reports reports;
    VEC(Site *) sites; /* by Step.inst_index */
    IntMap sites_by_address;
    NamedRegisters named;
    VEC(SlotState *) slots;

    const CheckerClass *active[CLASS_COUNT];
    Watch watches[CLASS_COUNT];
    size_t active_count;
    /* Each of these has a bit for each of the active checkers. */
    unsigned running; /* it watches this launch */
    unsigned path_followers, drop_watchers, space_watchers[SPACE_COUNT];

    const Wave *watched; /* the wave that `watches` are set up for */
    const PathState **path;
    const Site *site; /* the instruction at hand */
    const Effects *effects;
    uint64_t instructions;
    Effects displaced;
    Spans spans; /* of the access at hand, once they are asked for */

    /* What is prepared for hot code holds for one kernel and one set of checkers. */
    Arena shortcuts;
    Paths paths;
    unsigned steps_due; /* of a stretch that could not be passed as one */

    struct Split *split; /* while a launch is split over threads */
};

Checker *checker_create_part(const Checker *whole);
void watch_wave(Checker *checker, const Group *group, unsigned wave);

/* stretch.c */
unsigned pass_stretch(void *self, const Step *step, unsigned most);
void forget_shortcuts(Checker *checker);

/* paths.c */
const PathState *path_start(void);
/* Takes the watched wave's path through instructions that `follower` cares about.
 * `transitions` is theirs, or NULL if they are not hot. */
void path_follow_anew(Checker *checker, unsigned follower, const Step *step,
                      const Facts *const *insts, unsigned count, Transitions *transitions);
void paths_free(Paths *paths);

/* The same, if that is one of the last transitions that they made. */
static inline bool path_follow_again(const Checker *checker, const Transitions *transitions)
{
    const PathState *from = *checker->path;
    const struct Transition *known = &transitions->recent[transitions->recent[0].from != from];
    if (!from || known->from != from)
        return false;
    *checker->path = known->to;
    return true;
}

/* split.c */
bool split_checker(void *self, const Dispatch *dispatch, unsigned threads, Observer *parts);
SplitOutcome join_checker(void *self, const Dispatch *dispatch);
void split_free(struct Split *split);

static inline Site *site_of(const Checker *checker, const Step *step)
{
    Site *site =
        step->inst_index < checker->sites.count ? checker->sites.items[step->inst_index] : NULL;
    return site && site->facts.address == step->address && site->facts.target == checker->target
               ? site
               : NULL;
}

#endif
