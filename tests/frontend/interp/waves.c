/* Work-items together: reconvergence, cross-lane intrinsics, races and atomics. */
#include "tests/frontend/interp/probe.h"

#include <inttypes.h>

#define ACTIVE \
    "%m = call i64 @llvm.amdgcn.ballot.i64(i1 true)\n%n = call i64 @llvm.ctpop.i64(i64 %m)\n"
#define LDS "@s = addrspace(3) global [128 x i32] poison\n---\n"
#define BARRIER "call void @llvm.amdgcn.s.barrier()\n"
#define ODD_OR_EVEN "%odd = trunc i32 %id to i1\nbr i1 %odd, label %a, label %b\n"
#define NEIGHBOURS                                                                     \
    "%p = getelementptr i32, ptr addrspace(3) @s, i32 %id\n%other = xor i32 %id, 65\n" \
    "%q = getelementptr i32, ptr addrspace(3) @s, i32 %other\n"
#define DROPPED UINT64_MAX

/* %r in work-items 0, 1, 17 and 63. */
/* clang-format off */
static const struct {
    uint32_t items;
    uint64_t expected[4];
    const char *body;
} LANES[] = {
    {64, {0, 32, 32, 32}, ODD_OR_EVEN "a:\n" ACTIVE "%t = trunc i64 %n to i32\nbr label %b\n"
     "b:\n%r = phi i32 [%t, %a], [0, %entry]"},
    {64, {64, 64, 64, 64}, ODD_OR_EVEN "a:\nbr label %b\nb:\n" ACTIVE "%r = trunc i64 %n to i32"},
    {64, {0, 0xaaaaaaaa, 0xaaaaaaaa, 0xaaaaaaaa}, ODD_OR_EVEN "a:\n"
     "%t = call i32 @llvm.read_register.i32(metadata !{!\"exec_lo\"})\nbr label %b\n"
     "b:\n%r = phi i32 [%t, %a], [0, %entry]"},
    {35, {7, 7, 7, 0}, "%r = call i32 @llvm.read_register.i32(metadata !{!\"exec_hi\"})"},
    {18, {DROPPED, DROPPED, DROPPED, 0}, "%r = call i32 @llvm.read_register.i32(metadata !{!\"m0\"})"},
    /* A lane keeps the value that it left the loop with. */
    {64, {64, 63, 47, 1}, "br label %l\nl:\n%i = phi i32 [0, %entry], [%j, %l]\n" ACTIVE
     "%j = add i32 %i, 1\n%c = icmp ult i32 %i, %id\nbr i1 %c, label %l, label %x\n"
     "x:\n%r = trunc i64 %n to i32"},
    /* Phis are written together. */
    {64, {1, 2, 2, 2}, "br label %l\nl:\n%i = phi i32 [0, %entry], [%j, %l]\n"
     "%r = phi i32 [1, %entry], [%s, %l]\n%s = phi i32 [2, %entry], [%r, %l]\n"
     "%j = add i32 %i, 1\n%c = icmp ult i32 %i, %id\nbr i1 %c, label %l, label %x\nx:"},
    /* A cycle with two entries. */
    {64, {10, 11, 22, 66}, ODD_OR_EVEN "a:\n%x = phi i32 [0, %entry], [%z, %b]\n%x1 = add i32 %x, 1\n"
     "br label %b\nb:\n%y = phi i32 [0, %entry], [%x1, %a]\n%z = add i32 %y, 10\n"
     "%c = icmp ult i32 %z, %id\nbr i1 %c, label %a, label %e\ne:\n%r = add i32 %z, 0"},
    {64, {7, 9, 9, 9}, "define i32 @f() {\nret i32 9\n}\ndefine i32 @g() {\nret i32 7\n}\n---\n"
     "%odd = trunc i32 %id to i1\n%f = select i1 %odd, ptr @f, ptr @g\n%r = call i32 %f()"},
    {64, {2016, 2016, 2016, 2016}, "%r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %id, i32 0)"},
    {18, {0xffffffee, 0xffffffee, 0xffffffee, 0}, "%r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 1, i32 0)"},
    {64, {99, 0, 16, 62}, "%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 99, i32 %id, i32 273, i32 15, i32 15, i1 false)"},
    {64, {99, 99, 15, 47}, "%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 99, i32 %id, i32 322, i32 10, i32 15, i1 false)"},
    {64, {1, 0, 16, 62}, "%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %id, i32 1055)"},
    {64, {0, 2, 34, 62}, "%a = mul i32 %id, 8\n%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %id)"},
    {18, {DROPPED, DROPPED, DROPPED, 0}, "%r = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 40)"},
    {18, {6, 6, 6, 0}, "%s = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 5)\n%t = add i32 %s, 1\n"
     "%l = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 40)\n%r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %l)"},
    {128, {65, 64, 80, 126}, LDS NEIGHBOURS "store i32 %id, ptr addrspace(3) %p\n" BARRIER
     "%r = load i32, ptr addrspace(3) %q"},
    {128, {DROPPED, DROPPED, DROPPED, DROPPED}, LDS NEIGHBOURS "store i32 1, ptr addrspace(3) %p\n" BARRIER
     "store i32 %id, ptr addrspace(3) %p\n%r = load i32, ptr addrspace(3) %q"},
    {64, {DROPPED, DROPPED, DROPPED, DROPPED}, LDS "store i32 0, ptr addrspace(3) @s\n"
     "%r = atomicrmw add ptr addrspace(3) @s, i32 %id monotonic"},
    {128, {8128, 8128, 8128, 8128}, LDS "store i32 0, ptr addrspace(3) @s\n" BARRIER
     "atomicrmw add ptr addrspace(3) @s, i32 %id monotonic\n" BARRIER "%r = load i32, ptr addrspace(3) @s"},
};
/* clang-format on */

TEST_ROWS(lanes_get_their_values, COUNT_OF(LANES))
{
    static const unsigned lanes[] = {0, 1, 17, 63};
    Text body = {0};
    text_printf(&body, "%s\nstore i32 %%r, ptr addrspace(1) %%mine", LANES[row].body);
    Probe probe;
    probe_expect_done(&probe, body.data, LANES[row].items);
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < COUNT_OF(lanes); i++) {
            uint64_t expected = LANES[row].expected[i],
                     actual = probe_value(&probe, 4 * lanes[i], 4);
            EXPECT(expected == DROPPED || actual == expected, "lane %u has %" PRIu64, lanes[i],
                   actual);
            EXPECT(pass ||
                       probe_allows(&probe, 4 * lanes[i], 4, 0xabcdef01) == (expected == DROPPED),
                   "lane %u", lanes[i]);
        }
        memset(probe.out->bytes, 0, PROBE_BYTES);
        probe_start(&probe, &(InterpOptions){.track = false});
        ck_assert_int_eq(interp_run(probe.run)->outcome, INTERP_DONE);
    }
    probe_free(&probe);
    text_free(&body);
}

/* The first dword may hold the first two values, and not the third. */
/* clang-format off */
static const struct {
    uint64_t values[3];
    const char *body;
} CONTESTS[] = {
    {{0, 63, 64}, "store i32 %id, ptr addrspace(1) %out"},
    {{1, 2, 3}, ODD_OR_EVEN "a:\nstore volatile i32 1, ptr addrspace(1) %out\nbr label %e\n"
     "b:\nstore volatile i32 2, ptr addrspace(1) %out\nbr label %e\ne:"},
    {{5, 5, 1}, "store i32 1, ptr addrspace(1) %out\nstore i32 5, ptr addrspace(1) %out"},
    {{1, 1, 64}, "%v = load i32, ptr addrspace(1) %out\n%w = add i32 %v, 1\nstore i32 %w, ptr addrspace(1) %out"},
    {{3, 60, 64}, "atomicrmw xchg ptr addrspace(1) %out, i32 %id monotonic"},
    {{64, 64, 63}, "atomicrmw uinc_wrap ptr addrspace(1) %out, i32 100 monotonic"},
    {{0, 126, 1}, "%p = getelementptr i32, ptr addrspace(1) %out, i32 100\n"
     "%r = atomicrmw add ptr addrspace(1) %p, i32 2 monotonic\nstore i32 %r, ptr addrspace(1) %mine"},
};
/* clang-format on */

TEST_ROWS(any_order_of_lanes_is_allowed, COUNT_OF(CONTESTS))
{
    Probe probe;
    probe_expect_done(&probe, CONTESTS[row].body, WAVE_LANES);
    for (unsigned i = 0; i < 3; i++)
        ck_assert_int_eq(probe_allows(&probe, 0, 4, CONTESTS[row].values[i]), i < 2);
    probe_free(&probe);
}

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
