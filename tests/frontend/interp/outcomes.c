/* How runs end, how their results are judged, and stepping. */
#include "tests/frontend/interp/probe.h"

#define BRANCH "\nbr i1 %c, label %e, label %e\ne:"

/* clang-format off */
static const struct {
    InterpOutcome outcome;
    const char *message, *body;
} FAILURES[] = {
    {INTERP_UNDEFINED, "division by zero", "%r = udiv i32 1, %id"},
    {INTERP_UNDEFINED, "division by zero", "%r = srem i128 1, 0"},
    {INTERP_UNDEFINED, "divided by -1", "%r = srem i8 -128, -1"},
    {INTERP_UNDEFINED, "divided by -1", "%r = sdiv i65 -18446744073709551616, -1"},
    {INTERP_UNDEFINED, "a branch depends on poison", "%c = add nuw i1 1, 1" BRANCH},
    {INTERP_UNDEFINED, "a branch depends on undef", "%c = icmp eq i32 undef, 1" BRANCH},
    {INTERP_INDETERMINATE, "leaves open", "%c = freeze i1 poison" BRANCH},
    {INTERP_INDETERMINATE, "an address", "%i = freeze i8 poison\n"
     "%p = getelementptr i8, ptr addrspace(1) %out, i8 %i\nstore i8 0, ptr addrspace(1) %p"},
    {INTERP_UNDEFINED, "an address is poison", "store i8 0, ptr addrspace(1) poison"},
    {INTERP_UNDEFINED, "alignment of 8", "store i32 0, ptr addrspace(1) %mine, align 8"},
    {INTERP_UNDEFINED, "which is constant", "@c = addrspace(1) constant i8 1\n---\nstore i8 0, ptr addrspace(1) @c"},
    {INTERP_UNDEFINED, "noundef", "define void @f(i8 noundef %x) {\nret void\n}\n---\ncall void @f(i8 undef)"},
    {INTERP_UNDEFINED, "assumption is false", "call void @llvm.assume(i1 false)"},
    {INTERP_UNDEFINED, "memcpy overlap",
     "%b = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 64, i32 159744)\n"
     "%p = getelementptr i8, ptr addrspace(7) %b, i32 4\n"
     "call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) align 4 %b, ptr addrspace(7) align 4 %p, i32 8, i1 false)"},
    {INTERP_UNDEFINED, "unreachable", "unreachable\nnext:"},
    {INTERP_OUT_OF_BOUNDS, "past the end of buffer out",
     "%p = getelementptr i8, ptr addrspace(1) %out, i32 4096\nstore i8 0, ptr addrspace(1) %p"},
    {INTERP_OUT_OF_BOUNDS, "offset 4 of a (4 bytes)", "%a = alloca i32, addrspace(5)\n"
     "%p = getelementptr i32, ptr addrspace(5) %a, i32 %id\nstore i32 0, ptr addrspace(5) %p"},
    {INTERP_TRAP, "traps", "call void @llvm.trap()"},
    {INTERP_STEP_LIMIT, "100000 instructions", "br label %l\nl:\nbr label %l\nnext:"},
    {INTERP_STEP_LIMIT, "stack overflows", "define void @f() {\ncall void @f()\nret void\n}\n---\ncall void @f()"},
    {INTERP_UNSUPPORTED, "inline assembly", "call void asm \"s_nop 0\", \"\"()"},
    {INTERP_UNSUPPORTED, "@f", "declare void @f()\n---\ncall void @f()"},
    {INTERP_UNSUPPORTED, "fp128", "%x = fpext float 1.0 to fp128"},
    {INTERP_UNSUPPORTED, "as large as", "store [99999 x i8] zeroinitializer, ptr addrspace(1) %out"},
};
/* clang-format on */

TEST_ROWS(failures_are_named_with_their_line, COUNT_OF(FAILURES))
{
    Probe probe;
    const InterpResult *result = probe_run(&probe, FAILURES[row].body, 2);
    ck_assert_int_eq(result->outcome, FAILURES[row].outcome);
    EXPECT_CONTAINS(result->finding.message, FAILURES[row].message);
    ck_assert_uint_gt(result->finding.place.line, 0);
    ck_assert_int_eq(interp_unsupported(probe.program, NULL) != NULL,
                     result->outcome == INTERP_UNSUPPORTED);
    probe_free(&probe);
}

TEST(a_mismatch_names_the_store_and_its_lane)
{
    Probe probe;
    probe_expect_done(&probe, "store i32 %id, ptr addrspace(1) %mine", 8);
    uint8_t actual[PROBE_BYTES];
    memcpy(actual, probe.out->bytes, PROBE_BYTES);
    actual[21] = 1;
    InterpComparison comparison;
    ck_assert(!interp_compare(probe.run, probe.out, actual, &comparison));
    ck_assert_uint_eq(comparison.offset, 20);
    ck_assert_uint_eq(comparison.item, 5);
    ck_assert_uint_eq(comparison.actual, 0x105);
    ck_assert_int_eq(comparison.store->op, IR_STORE);
    ck_assert_str_eq(comparison.allowed, "0x00000005");
    ck_assert_uint_eq(interp_touched(probe.run, probe.out).end, 32);
    ck_assert(!probe_allows(&probe, 32, 1, 1));
    ck_assert(!probe_allows(&probe, PROBE_BYTES - 1, 1, 1));
    probe_free(&probe);
}

TEST(poison_refines_only_poison)
{
    Probe zero, poison;
    probe_expect_done(&zero, "store i32 0, ptr addrspace(1) %out", 1);
    probe_expect_done(&poison, "store i32 poison, ptr addrspace(1) %out", 1);
    InterpComparison comparison;
    ck_assert(interp_refines(poison.run, poison.out, zero.run, zero.out, &comparison));
    probe_start(&poison, &(InterpOptions){.track = true, .sample_seed = 1});
    interp_run(poison.run);
    ck_assert(!interp_refines(zero.run, zero.out, poison.run, poison.out, &comparison));
    probe_free(&zero);
    probe_free(&poison);
}

TEST(what_the_other_run_cannot_track_is_dropped)
{
    Probe seven, loose;
    probe_expect_done(&seven, "store i64 7, ptr addrspace(1) %out", 1);
    probe_expect_done(
        &loose, "%t = call i64 @llvm.readcyclecounter()\nstore i64 %t, ptr addrspace(1) %out", 1);
    InterpComparison comparison;
    ck_assert(interp_refines(seven.run, seven.out, loose.run, loose.out, &comparison));
    ck_assert_uint_eq(comparison.bytes_compared, 0);
    ck_assert_uint_eq(comparison.bytes_dropped, 8);
    probe_free(&seven);
    probe_free(&loose);
}

TEST(a_plain_function_takes_arguments_by_lane)
{
    Probe probe;
    probe_prepare(&probe,
                  "define i16 @f(i8 %a, i16 %b) {\n%x = sext i8 %a to i16\n%r = add i16 %x, %b\n"
                  "ret i16 %r\n}\n---\n",
                  WAVE_LANES);
    interp_program_free(probe.program);
    probe.program = interp_prepare(probe.module, ir_find_function(probe.module, "f"), NULL);
    ck_assert_uint_eq(interp_argument_bytes(probe.program), 4);
    uint8_t arguments[4 * WAVE_LANES] = {1, 0, 1, 0, 0xff, 0, 0, 1, 2, 0, 3, 0};
    probe_start(&probe, &(InterpOptions){.track = true,
                                         .lane_arguments = arguments,
                                         .inactive_lanes = 1,
                                         .results = probe.out});
    ck_assert_int_eq(interp_run(probe.run)->outcome, INTERP_DONE);
    ck_assert_uint_eq(probe_value(&probe, 0, 6), 0x000500ff0000);
    ck_assert_uint_eq(probe_compare(&probe).bytes_compared, 2 * 63);
    probe_free(&probe);
}

TEST(buffers_check_their_range)
{
    Probe probe;
    probe_expect_done(
        &probe,
        "%b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, "
        "i16 0, i64 8, i32 159744)\n%f = addrspacecast ptr addrspace(8) %b to ptr addrspace(7)\n"
        "%p = getelementptr i32, ptr addrspace(7) %f, i32 %id\nstore i32 7, ptr addrspace(7) %p",
        4);
    ck_assert_uint_eq(probe_value(&probe, 0, 8), 0x700000007);
    ck_assert_uint_eq(probe_value(&probe, 8, 8), 0);
    probe_free(&probe);
}

/* Stores two dwords through a descriptor of 8 bytes. */
static const struct {
    int flags, offset, scalar_offset;
    InterpOutcome outcome;
    uint64_t stored;
} buffer_stores[] = {
    {0x20000, 0, 0, INTERP_DONE, 0x200000001}, {0x20000, 4, 0, INTERP_DONE, 0x100000000},
    {0x07fff, 0, 0, INTERP_DONE, 0}, /* data format 0 */
    {0x20000, -4, 0, INTERP_DONE, 0},          {0x20000, 0, 8, INTERP_INDETERMINATE, 0},
};

TEST_ROWS(a_buffer_store_counts_where_all_sources_agree, COUNT_OF(buffer_stores))
{
    Text body = {0};
    text_printf(
        &body,
        "%%b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %%out, "
        "i16 0, i64 8, i32 %d)\ncall void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32> "
        "<i32 1, i32 2>, ptr addrspace(8) %%b, i32 %d, i32 %d, i32 0)",
        buffer_stores[row].flags, buffer_stores[row].offset, buffer_stores[row].scalar_offset);
    Probe probe;
    ck_assert_int_eq(probe_run(&probe, body.data, 1)->outcome, buffer_stores[row].outcome);
    ck_assert_uint_eq(probe_value(&probe, 0, 8), buffer_stores[row].stored);
    probe_free(&probe);
    text_free(&body);
}

TEST(printf_prints_lane_by_lane)
{
    Probe probe;
    probe_expect_done(&probe,
                      "@f = addrspace(4) constant [14 x i8] c\"%d%% %s %.1f\\0A\\00\"\n"
                      "@s = addrspace(4) constant [3 x i8] c\"ok\\00\"\n"
                      "declare i32 @printf(ptr addrspace(4), ...)\n---\n"
                      "call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @f, i32 %id, "
                      "ptr addrspace(4) @s, double 2.5)",
                      2);
    ck_assert_str_eq(text_string(interp_printed(probe.run)), "0% ok 2.5\n1% ok 2.5\n");
    probe_free(&probe);
}

TEST(printf_prints_what_was_lowered_to_records)
{
    Probe probe;
    probe_expect_done(&probe,
                      "declare ptr addrspace(1) @__printf_alloc(i32)\n"
                      "!llvm.printf.fmts = !{!0}\n!0 = !{!\"1:1:4:id\\5C72 %d\\5Cn\"}\n---\n"
                      "%p = call ptr addrspace(1) @__printf_alloc(i32 8)\n"
                      "%v = insertelement <2 x i32> <i32 1, i32 0>, i32 %id, i32 1\n"
                      "store <2 x i32> %v, ptr addrspace(1) %p",
                      2);
    ck_assert_str_eq(text_string(interp_printed(probe.run)), "id: 0\nid: 1\n");
    probe_free(&probe);
}

TEST(steps_enter_calls_and_show_values)
{
    Probe probe;
    probe_prepare(&probe,
                  "define <2 x i32> @f(i32 %x) {\n"
                  "%v = insertelement <2 x i32> poison, i32 %x, i32 0\nret <2 x i32> %v\n}\n---\n"
                  "%r = call <2 x i32> @f(i32 %id)",
                  3);
    probe_start(&probe, &(InterpOptions){.track = true});
    ck_assert_str_eq(interp_frame_inst(probe.run, 0, 0)->name, "id");
    for (unsigned i = 0; i < 3; i++)
        ck_assert(interp_step(probe.run));
    ck_assert_uint_eq(interp_wave(probe.run, 0).depth, 2);
    ck_assert_uint_eq(interp_wave(probe.run, 0).active, 7);
    ck_assert_str_eq(interp_frame_inst(probe.run, 0, 0)->name, "v");
    const IrInst *call = interp_frame_inst(probe.run, 0, 1);
    while (interp_step(probe.run))
        continue;
    Text text = {0};
    ck_assert(interp_print_value(probe.run, 0, 0, call, 2, &text));
    ck_assert_str_eq(text.data, "<2, poison>");
    ck_assert_uint_eq(interp_result(probe.run)->instructions, 6);
    text_free(&text);
    probe_free(&probe);
}
