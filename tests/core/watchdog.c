#include "core/watchdog.h"

#include "tests/support/test.h"

static Watchdog watchdog = {.limit = 100};
static ThreadWork waiter, other;

static void stall_one_of_two_threads(void)
{
    watchdog_start_thread(&watchdog);
    watchdog_start_thread(&watchdog);
    ck_assert(!watchdog_add_work(&watchdog, &waiter, 1000000));
}

TEST(a_thread_waits_for_another_however_slowly_the_host_runs_that)
{
    stall_one_of_two_threads();
    ck_assert(!watchdog_add_work(&watchdog, &other, 149));
    watchdog_note_progress(&watchdog, &other);
    ck_assert(!watchdog_add_work(&watchdog, &other, 149));
    ck_assert(watchdog_add_work(&watchdog, &other, 1));
}

TEST(a_thread_has_time_to_see_what_a_finished_one_wrote)
{
    stall_one_of_two_threads();
    watchdog_finish_thread(&watchdog, &other);
    ck_assert(!watchdog_add_work(&watchdog, &waiter, 149));
    ck_assert(watchdog_add_work(&watchdog, &waiter, 1));
}
