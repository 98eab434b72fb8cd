#include "sim/timing/board.h"
#include "tests/support/test.h"

static bool parse(const char *text, Board *board, Diag *diag)
{
    Source *source = source_from_bytes("my.device", text, strlen(text), diag);
    bool ok = board_parse(source, board, diag);
    source_free(source);
    return ok;
}

TEST_ROWS(a_built_in_board_sets_every_parameter, board_count())
{
    Board b = board_at((size_t)row);
    const double values[] = {b.clock_mhz,
                             b.compute_units,
                             b.integer_multiply_cycles,
                             b.taken_branch_cycles,
                             b.load_x2_cycles,
                             b.lds_banks,
                             b.lds_latency,
                             b.scalar_latency,
                             b.l1_kib,
                             b.l1_latency,
                             b.l2_kib,
                             b.l2_slices,
                             b.l2_latency,
                             b.dram_gbps,
                             b.dram_read_efficiency,
                             b.dram_write_efficiency,
                             b.dram_latency};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        ck_assert_double_gt(values[i], 0);
}

TEST_ROWS(every_gcn_target_has_a_board_of_its_family, target_count())
{
    const Target *target = target_at((size_t)row);
    Board board = board_for_target(target);
    bool is_gcn = !target_has(target, FEATURE_AGPRS) && !target_has(target, FEATURE_WAVE32);
    ck_assert_int_eq(board.compute_units != 0, is_gcn);
    ck_assert(!board.compute_units || target_same_family(&board.target, target));
}

TEST(a_file_changes_its_base_however_it_was_saved)
{
    Board board;
    Diag diag = {0};
    ck_assert(parse("\xef\xbb\xbf# mine\r\n\r\nBase=R9-Nano\r\n\tclock_mhz\t= 1050.5 # boost",
                    &board, &diag));
    ck_assert_double_eq(board.clock_mhz, 1050.5);
    ck_assert_uint_eq(board.compute_units, 64);
    ck_assert(parse("target = hawaii\n", &board, &diag));
    ck_assert_uint_eq(board.target.f64_rate, 2);
}

static const char *const refusals[][2] = {
    {"", "no parameters"},
    {"clock_mhz = 900", "begin with 'base"},
    {"base = r9nano", "did you mean 'r9-nano'"},
    {"base = mi50\nbase = mi50", "only once"},
    {"base = mi50\nclock_mz = 1", "did you mean 'clock_mhz'"},
    {"base = mi50\ncompute_units = 0", "from 1 to 256"},
    {"base = mi50\ncompute_units = 1.5", "whole number"},
    {"base = mi50\nlds_banks = 24", "power of two"},
    {"base = mi50\ndram_gbps = nan", "must be a number"},
    {"base = mi50\nclock_mhz = 1000 MHz", "expected 'parameter = value'"},
    {"base = mi50\nl2_latency = 10", "latencies are totals"},
};

TEST_ROWS(a_bad_file_is_explained, COUNT_OF(refusals))
{
    Board board;
    Diag diag = {0};
    ck_assert(!parse(refusals[row][0], &board, &diag));
    EXPECT_CONTAINS(diag_first_error(&diag)->message, refusals[row][1]);
    diag_free(&diag);
}
