/* Check tests that register themselves: each file is a suite, and each TEST a test in it. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "core/base.h"

#include <check.h>
#include <string.h>

void test_register(const char *file, const TTest *test, int count);

/* Runs the body `count` times, with `row` from 0. */
#define TEST_ROWS(name, count)                                     \
    static void name##_body(int row);                              \
    START_TEST(name)                                               \
    {                                                              \
        name##_body(_i);                                           \
    }                                                              \
    END_TEST                                                       \
    __attribute__((constructor)) static void name##_register(void) \
    {                                                              \
        test_register(__FILE__, name, (int)(count));               \
    }                                                              \
    static void name##_body(int row UNUSED)

#define TEST(name) TEST_ROWS(name, 1)

/* For loops: unlike ck_assert_msg, it makes no system call when it passes. */
#define EXPECT(condition, ...)         \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define EXPECT_CONTAINS(text, part) EXPECT(strstr(text, part), "no \"%s\" in:\n%.3000s", part, text)
#define EXPECT_LACKS(text, part) EXPECT(!strstr(text, part), "\"%s\" in:\n%.3000s", part, text)

#endif
