#include "tests/frontend/lower/judge.h"

/* The first of the chips has no flat pointers to LDS. */
TEST_ROWS(accesses_that_may_overlap_stay_in_order, CHIP_COUNT - 1)
{
    expect_matches(fixture_text("tests/frontend/lower/ordering.ll"), chips[row + 1], "");
}
