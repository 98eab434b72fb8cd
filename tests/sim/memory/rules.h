/* Tables of short programs, each with the values that it must leave on both paths. */
#ifndef TESTS_SIM_MEMORY_RULES_H
#define TESTS_SIM_MEMORY_RULES_H

#include "tests/sim/sample.h"

typedef struct {
    const char *mcpu, *code, *values;
} Rule;

#define CHECK_RULES(name, ...)                                      \
    static const Rule name##_rules[] = {__VA_ARGS__};               \
    TEST_ROWS(name, COUNT_OF(name##_rules))                         \
    {                                                               \
        const Rule *rule = &name##_rules[row];                      \
        expect_on_both_paths(rule->mcpu, rule->code, rule->values); \
    }

#define STRIDE(bytes) "s_or_b32 s9, s9, " #bytes " << 16\n"
#define FILL_LDS "v_or_b32 v4, 0x100, v0\nds_write_b32 v1, v4\n"
#define APERTURE(name) "s_mov_b64 s[20:21], src_" name "_base\nv_mov_b32 v7, s21\n"

#endif
