/* Neither threads nor stretches change what the checkers find. */
#include "core/random.h"
#include "tests/sim/check/in_order.h"
#include "tests/support/fixture.h"

enum { GROUPS = 12, GROUP_ITEMS = 128, AREA_BYTES = 8192 };

static const char prologue[] = "s_load_dwordx2 s[4:5], s[0:1], 0\n"
                               "v_lshlrev_b32 v1, 2, v0\n"
                               "v_lshl_add_u32 v2, s2, 9, v1\n"
                               "v_mov_b32 v3, v2\n"
                               "s_waitcnt lgkmcnt(0)\n"
                               "s_add_u32 s6, s4, 8192\n"
                               "s_addc_u32 s7, s5, 0\n"
                               "s_add_u32 s8, s4, 16384\n"
                               "s_addc_u32 s9, s5, 0\n"
                               "s_mov_b64 s[16:17], s[6:7]\n"
                               "s_mov_b32 s18, 256\n"
                               "s_mov_b32 s19, 0x31027fac\n";

static SamplePlan plan_kernel(Text *code, const char *mcpu, const char *body, unsigned threads)
{
    text_truncate(code, 0);
    text_printf(code, KERNEL(".amdhsa_group_segment_fixed_size 512", "%s%s"), prologue, body);
    return (SamplePlan){mcpu,
                        code->data,
                        .grid = {GROUPS * GROUP_ITEMS},
                        .group = {GROUP_ITEMS},
                        .buffer_bytes = 3 * AREA_BYTES,
                        .threads = threads,
                        .checks = CHECK_ALL};
}

static void add_piece(Text *body, const char *pieces, Random *random)
{
    const char *piece = NULL;
    unsigned count = 0;
    for (const char *gap = pieces; (gap = strstr(gap, "\n\n")); gap += 2)
        if (!random_below(random, ++count))
            piece = gap + 2;
    for (const char *line = piece; line && *line && *line != '\n'; line = strchr(line, '\n') + 1) {
        bool is_optional = *line == '?';
        if (!is_optional || random_chance(random, 80))
            text_add_bytes(body, line + is_optional, strcspn(line, "\n") + 1 - is_optional);
    }
}

/* As in a whole program, where what one launch leaves unwritten stays so for the next. */
static void leave_output_unwritten(Sample *sample)
{
    Region *buffer = sample->buffer;
    buffer->written = ARENA_NEW(&sample->memory.arena, uint8_t, buffer->size);
    memset(buffer->written + AREA_BYTES / 2, UINT8_MAX, buffer->size - AREA_BYTES / 2);
}

static const char *const chips[] = {"gfx900", "gfx1010/64", "gfx1100/64"};

TEST_ROWS(random_kernels_give_what_they_do_in_order, COUNT_OF(chips))
{
    const char *pieces = fixture_text("tests/sim/check/pieces.s");
    Random random = {(uint64_t)row};
    Coverage coverage = {0};
    Text body = {0}, code = {0};
    for (unsigned trial = 0; trial < 40; trial++) {
        text_truncate(&body, 0);
        for (uint64_t left = 1 + random_below(&random, 5); left; left--)
            add_piece(&body, pieces, &random);
        text_add(&body, "global_store_dword v2, v3, s[4:5]");
        expect_as_in_order(plan_kernel(&code, chips[row], body.data, 1 + trial % 4),
                           trial % 5 ? NULL : leave_output_unwritten, &coverage);
    }
    ck_assert_uint_gt(coverage.joins[SPLIT_DONE], 10);
    ck_assert_uint_gt(coverage.joins[SPLIT_IN_ORDER], 3);
    ck_assert_uint_gt(coverage.merged_findings, 3);
    ck_assert_uint_gt(coverage.passed, coverage.instructions / 4);
    text_free(&body);
    text_free(&code);
}

#define IN_LAST_GROUP(code) "s_cmp_eq_u32 s2, 11\ns_cbranch_scc0 1f\n" code "\n1:\n"
#define LOAD_OFTEN                                                                      \
    "s_movk_i32 s12, 20\n2:\nglobal_load_dword v4, v2, s[4:5]\ns_sub_u32 s12, s12, 1\n" \
    "s_cbranch_scc0 2b\n"
#define READ_LDS_OFTEN                                                                       \
    "s_movk_i32 s12, 2100\nv_mov_b32 v5, 0\n2:\nds_read_b32 v4, v5\ns_sub_u32 s12, s12, 1\n" \
    "s_cbranch_scc0 2b\ns_waitcnt lgkmcnt(0)\n"                                              \
    "v_xor_b32 v1, 256, v1\n"

static const struct {
    const char *body;
    unsigned joins[SPLIT_IN_ORDER + 1];
} launches[] = {
    /* The groups share a line, and no byte of it. */
    {"v_mov_b32 v4, s2\nv_cmpx_eq_u32 vcc, 0, v0\nglobal_store_byte v4, v3, s[4:5]", {1, 0, 0}},
    {"global_atomic_add v1, v3, s[4:5]\nglobal_atomic_sub v1, v0, s[4:5]", {1, 0, 0}},
    {"global_atomic_add v1, v3, s[4:5]\nglobal_atomic_xor v1, v0, s[4:5]", {0, 0, 1}},
    {"global_atomic_add v4, v1, v3, s[4:5] glc", {0, 0, 1}},
    {"global_atomic_add v4, v2, v3, s[4:5] glc", {1, 0, 0}},
    /* The last group meets the first. */
    {"global_store_dword v2, v3, s[4:5]\n" IN_LAST_GROUP("global_store_byte v1, v3, s[4:5]"),
     {0, 0, 1}},
    {"global_store_dword v2, v3, s[4:5]\n" IN_LAST_GROUP("global_load_ubyte v4, v1, s[4:5]"),
     {0, 0, 1}},
    {"global_load_dword v4, v1, s[4:5]\n" IN_LAST_GROUP("global_store_dword v1, v3, s[4:5]"),
     {0, 0, 1}},
    /* It writes a buffer that has come to be taken as constant. */
    {LOAD_OFTEN IN_LAST_GROUP("global_store_dword v2, v3, s[4:5]"), {1, 1, 0}},
    {LOAD_OFTEN IN_LAST_GROUP("global_store_dword v2, v3, s[4:5] offset:-512"), {0, 1, 1}},
    /* It loads from the LDS more often than is listed, and then stores with or without a barrier.
     */
    {IN_LAST_GROUP(READ_LDS_OFTEN "s_barrier\nds_write_b32 v1, v3"), {1, 0, 0}},
    {IN_LAST_GROUP(READ_LDS_OFTEN "ds_write_b32 v1, v3"), {0, 0, 1}},
    /* The first group waits for it. */
    {IN_LAST_GROUP(
         "global_store_dword v1, v3, s[4:5] offset:1024") "2:\ns_sleep 1\n"
                                                          "global_load_ubyte v4, v1, s[4:5] "
                                                          "offset:1025 glc\ns_waitcnt vmcnt(0)\n"
                                                          "v_cmp_gt_u32 vcc, 0x18, "
                                                          "v4\nv_cmp_lt_u32 s[12:13], 0x15, "
                                                          "v4\ns_and_b64 vcc, vcc, s[12:13]\n"
                                                          "s_cmp_eq_u64 vcc, exec\ns_cbranch_scc0 "
                                                          "2b",
     {0, 0, 1}},
};

TEST_ROWS(a_launch_stays_split_unless_its_groups_meet, COUNT_OF(launches))
{
    Text code = {0};
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        Coverage coverage = {0};
        expect_as_in_order(plan_kernel(&code, "gfx900", launches[row].body, threads), NULL,
                           &coverage);
        ck_assert_uint_eq(coverage.joins[SPLIT_DONE], launches[row].joins[SPLIT_DONE]);
        ck_assert_uint_eq(coverage.joins[SPLIT_IN_ORDER], launches[row].joins[SPLIT_IN_ORDER]);
        /* Another thread may come to the store first. */
        if (threads == 1)
            ck_assert_uint_eq(coverage.joins[SPLIT_AGAIN], launches[row].joins[SPLIT_AGAIN]);
    }
    text_free(&code);
}

static void adopt_host_bytes(Sample *sample)
{
    Diag diag = {0};
    ck_assert(memory_adopt(&sample->memory, "host", ARENA_NEW(&sample->memory.arena, uint8_t, 64),
                           64, &diag));
}

TEST(what_the_host_could_see_is_never_undone)
{
    Text code = {0};
    Coverage coverage = {0};
    expect_as_in_order(plan_kernel(&code, "gfx900", "global_atomic_add v1, v3, s[4:5]", 2),
                       adopt_host_bytes, &coverage);
    ck_assert_uint_eq(coverage.joins[SPLIT_DONE] + coverage.joins[SPLIT_IN_ORDER], 0);
    expect_as_in_order(plan_kernel(&code, "gfx900", "global_store_dword v2, v3, s[4:5]", 2),
                       adopt_host_bytes, &coverage);
    ck_assert_uint_eq(coverage.joins[SPLIT_DONE], 1);
    text_free(&code);
}

/* The buffer can also be reached at the address that its bytes have on the host. */
static void alias_buffer(Sample *sample)
{
    Diag diag = {0};
    uint8_t *bytes = sample->buffer->bytes;
    const Region *alias = memory_adopt(&sample->memory, "alias", bytes, AREA_BYTES, &diag);
    ck_assert(alias);
    VEC_PUSH_IN(&sample->memory.arena, &sample->launch.settings,
                (RegisterSetting){.name = "s[12:13]", .number = alias->base});
}

TEST(buffers_that_share_bytes_are_checked_in_order)
{
    Text code = {0};
    Coverage coverage = {0};
    SamplePlan plan = plan_kernel(&code, "gfx900",
                                  "global_load_dword v4, v2, s[4:5]\n"
                                  "s_waitcnt vmcnt(0)\n"
                                  "v_not_b32 v4, v4\n"
                                  "global_store_dword v2, v4, s[12:13] offset:512",
                                  3);
    expect_as_in_order(plan, alias_buffer, &coverage);
    ck_assert_uint_eq(coverage.joins[SPLIT_IN_ORDER], 1);
    text_free(&code);
}
