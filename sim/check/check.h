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
    CHECK_RESOURCES = 1 << 5,
    CHECK_SCALAR_CACHE = 1 << 6,
    CHECK_ADDRESSING = 1 << 7,
    CHECK_ALL = (1 << 8) - 1,
    /* Only their user knows which convention calls follow, so these are not among "all". */
    CHECK_STACK_CALLS = 1 << 8, /* what all conventions preserve */
    CHECK_C_CALLS = 1 << 9,
    CHECK_GFX_CALLS = 1 << 10,
    CHECK_CALLS = CHECK_STACK_CALLS | CHECK_C_CALLS | CHECK_GFX_CALLS,
} CheckKind;

/* Adds the kinds in "waitcnt,race" to `*kinds`; all of them for NULL, "" or "all". */
bool check_parse_kinds(const char *list, Loc loc, unsigned *kinds, Diag *diag);

/* The reverse. */
void check_print_kinds(unsigned kinds, Text *out);

/* What the program did, in one launch, before it was compiled. */
typedef struct {
    unsigned kinds; /* the checkers whose faults it is free of; no others run */
    bool uses_unset, has_unbounded_stack, stores_atomically_to_lds;
    bool sets_wave_state;  /* EXEC, MODE or inactive lanes */
    bool fences_barriers;  /* each has the fences that order global memory within a workgroup */
    bool has_narrow_loads; /* which a compiler may widen to a dword */
    uint64_t callee;       /* the function whose calls CHECK_CALLS is about */
    /* Of a byte of global memory. */
    bool (*loads)(const void *self, uint64_t address);
    bool (*stores_atomically)(const void *self, uint64_t address);
    const void *self;
} SourceBehaviour;

typedef struct Checker Checker;

/*
 * It may watch any number of launches of the program, one after another. Each finding is added to
 * `findings` when it first occurs, and counted from then on.
 */
Checker *checker_create(const Program *program, unsigned kinds, Findings *findings);
Observer checker_observer(Checker *checker);
/* Between launches: report only what the compiler is to blame for. `source` must outlast the
 * launch. */
void checker_set_source(Checker *checker, const SourceBehaviour *source);
/* Whether the finding with this index has been explained by something later. */
bool checker_withdrew(const Checker *checker, size_t index);
/* Call it before `findings` is listed or freed: it removes those that a later one explained. */
void checker_free(Checker *checker);

#endif
