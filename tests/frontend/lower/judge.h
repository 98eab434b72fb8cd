/* Running the compiler's output against the reference interpreter. */
#ifndef TESTS_FRONTEND_LOWER_JUDGE_H
#define TESTS_FRONTEND_LOWER_JUDGE_H

#include "tests/support/command.h"
#include "tests/support/fixture.h"

/* One chip of each generation. */
enum { CHIP_COUNT = 4 };
extern const char *const chips[CHIP_COUNT];

/* Every function of the module must match. `options` are more of diff's. */
void expect_matches(const char *module, const char *mcpu, const char *options);
/* The assembly, which must compile. */
const char *compile_text(const char *module, const char *options);
/* Compiles a case for its `mcpu`, and holds the assembly against its expectations. */
void check_choice(FixtureCase *fixture);

#endif
