/* A report in JUnit's XML, which CI services show as a list of tests. */
#ifndef API_JUDGE_JUNIT_H
#define API_JUDGE_JUNIT_H

#include "api/options/options.h"
#include "core/console.h"

typedef enum { JUNIT_PASSED, JUNIT_FAILED, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_RESULTS } JunitResult;

typedef struct {
    const char *group, *name;
    JunitResult result;
    const char *message, *details; /* either may be NULL */
} JunitTest;

/* Ready when zeroed, and does nothing until it has a path. */
typedef struct {
    char *path;
    Text tests;
    uint64_t counts[JUNIT_RESULTS];
} Junit;

#define JUNIT_OPTION(id)                                               \
    {                                                                  \
        (id), "junit", 0, "FILE", "write the results as JUnit XML too" \
    }

bool junit_set_path(Junit *junit, const Word *value, Diag *diag);
bool junit_spares(const Junit *junit, const char *input, Diag *diag);
/* A console that keeps a report in `details`, without colour. */
Console console_into(Text *details);
void junit_add(Junit *junit, JunitTest test);
/* Adds a test that is an error, if `diag` has one. */
void junit_add_errors(Junit *junit, const char *group, const char *name, const Diag *diag);
bool junit_write(const Junit *junit, const char *suite, Diag *diag);
void junit_free(Junit *junit);

#endif
