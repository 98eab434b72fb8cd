#include "tests/frontend/lower/judge.h"

/* The first of the chips has no flat pointers to LDS. */
TEST_ROWS(accesses_that_may_overlap_stay_in_order, CHIP_COUNT - 1)
{
    expect_matches(shell("cat $SOURCE/tests/frontend/lower/ordering.ll").out, chips[row + 1], "");
}
