/*
 * Tests' inputs that live in files. Paths start at the source tree, where the tests are run, and
 * returned strings last until the test ends.
 *
 * A file may hold many cases. Each starts at a line `; case: TITLE`. Its lines `; key: value`,
 * where the key is one lower-case word, are its settings and expectations, and the rest is its
 * text.
 */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "core/vec.h"
#include "tests/support/test.h"

const char *fixture_text(const char *path);

typedef struct {
    const char *key, *value;
    bool read;
} FixtureSetting;

typedef struct {
    const char *name; /* "path:line: title" */
    const char *text; /* without blank lines at its end */
    VEC(FixtureSetting) settings;
} FixtureCase;

/* The next value of `key` that has not been read yet, or else `fallback`. */
const char *fixture_setting(FixtureCase *fixture, const char *key, const char *fallback);
/* Expects `output` to hold each `has` of the case and none of its `lacks`; there must be one. */
void fixture_expect(FixtureCase *fixture, const char *output);

/* A case's text is the file k.s, and its `run` a shell command, whose output has both streams. */
void fixture_check_command(FixtureCase *fixture);

/* At least 1, so that a missing or empty file fails its test. */
int fixture_count(const char *path);
/* Also fails if `body` leaves a setting unread, as it would a misspelt one. */
void fixture_run(const char *path, int index, void (*body)(FixtureCase *fixture));

/* Calls `body` with each case of the file, each as a test of its own. */
#define TEST_CASES(name, path, body)     \
    TEST_ROWS(name, fixture_count(path)) \
    {                                    \
        fixture_run(path, row, body);    \
    }

#endif
