/* Work-items together: reconvergence, cross-lane intrinsics, races and atomics. */
#include "tests/frontend/interp/probe.h"
#include "tests/support/fixture.h"

#include <inttypes.h>

#define DROPPED UINT64_MAX

static uint64_t take_value(const char **list)
{
    const char *word = *list + strspn(*list, " ");
    EXPECT(*word, "a case lists too few values");
    *list = word + strcspn(word, " ");
    return *word == '*' ? DROPPED : strtoull(word, NULL, 0);
}

static void check_lanes(FixtureCase *fixture)
{
    static const unsigned lanes[] = {0, 1, 17, 63};
    const char *values = fixture_setting(fixture, "values", "");
    uint32_t items = (uint32_t)strtoul(fixture_setting(fixture, "items", ""), NULL, 10);
    Text body = {0};
    text_printf(&body, "%sstore i32 %%r, ptr addrspace(1) %%mine", fixture->text);
    Probe probe;
    probe_expect_done(&probe, body.data, items);
    for (unsigned pass = 0; pass < 2; pass++) {
        const char *list = values;
        for (unsigned i = 0; i < COUNT_OF(lanes); i++) {
            uint64_t expected = take_value(&list), actual = probe_value(&probe, 4 * lanes[i], 4);
            EXPECT(expected == DROPPED || actual == expected, "%s: lane %u has %" PRIu64,
                   fixture->name, lanes[i], actual);
            EXPECT(pass ||
                       probe_allows(&probe, 4 * lanes[i], 4, 0xabcdef01) == (expected == DROPPED),
                   "%s: lane %u", fixture->name, lanes[i]);
        }
        memset(probe.out->bytes, 0, PROBE_BYTES);
        probe_start(&probe, &(InterpOptions){.track = false});
        ck_assert_int_eq(interp_run(probe.run)->outcome, INTERP_DONE);
    }
    probe_free(&probe);
    text_free(&body);
}

TEST_CASES(lanes_get_their_values, "tests/frontend/interp/waves/lanes.ll", check_lanes)

TEST_CASES(so_do_those_of_rdna, "tests/frontend/interp/waves/rdna.ll", check_lanes)

TEST_ROWS(the_halves_of_a_barrier_must_alternate, 2)
{
    Probe probe;
    const InterpResult *result = probe_run(&probe,
                                           row ? "call void @llvm.amdgcn.s.barrier.wait(i16 -1)"
                                               : "call void @llvm.amdgcn.s.barrier.signal(i32 -1)\n"
                                                 "call void @llvm.amdgcn.s.barrier()",
                                           2 * WAVE_LANES);
    ck_assert_int_eq(result->outcome, INTERP_UNDEFINED);
    EXPECT_CONTAINS(result->finding.message, row ? "has not signalled" : "again");
    probe_free(&probe);
}

static void check_contest(FixtureCase *fixture)
{
    Probe probe;
    probe_expect_done(&probe, fixture->text, WAVE_LANES);
    for (const char *value; (value = fixture_setting(fixture, "allowed", NULL));)
        EXPECT(probe_allows(&probe, 0, 4, take_value(&value)), "%s: a value is refused",
               fixture->name);
    const char *refused = fixture_setting(fixture, "refused", "");
    EXPECT(!probe_allows(&probe, 0, 4, take_value(&refused)), "%s: too much is allowed",
           fixture->name);
    probe_free(&probe);
}

TEST_CASES(any_order_of_lanes_is_allowed, "tests/frontend/interp/waves/contests.ll", check_contest)

TEST(a_load_that_a_later_store_races_with_is_dropped)
{
    Probe probe;
    probe_expect_done(&probe,
                      "%next = getelementptr i32, ptr addrspace(1) %mine, i32 1\n"
                      "%v = load i32, ptr addrspace(1) %next\n%w = add i32 %v, 1\n"
                      "store i32 %w, ptr addrspace(1) %mine",
                      8);
    InterpComparison comparison = probe_compare(&probe);
    ck_assert(interp_result(probe.run)->raced);
    ck_assert_uint_eq(comparison.bytes_compared, 4); /* the last work-item's neighbour is idle */
    ck_assert_uint_eq(comparison.bytes_dropped, 28);
    ck_assert_uint_eq(probe_value(&probe, 0, 4), 1);
    probe_free(&probe);
}

TEST(threads_share_the_workgroups)
{
    Probe probe;
    probe_prepare(&probe,
                  "%g = call i32 @llvm.amdgcn.workgroup.id.x()\n"
                  "atomicrmw add ptr addrspace(1) %out, i32 %g monotonic",
                  100);
    probe.launch.grid[0] = 1010;
    probe.launch.threads = 3;
    probe_start(&probe, &(InterpOptions){0});
    const InterpResult *result = interp_run(probe.run);
    ck_assert_int_eq(result->outcome, INTERP_DONE);
    ck_assert_uint_eq(result->waves, 21);
    ck_assert_uint_eq(result->instructions, 21 * 5);
    ck_assert_uint_eq(probe_value(&probe, 0, 4), 45 * 100 + 10 * 10);
    probe_free(&probe);
}
