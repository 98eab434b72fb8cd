/* Signals, and the handlers that watch them. */
#include "tests/api/hsa/client.h"

TEST(each_operation_changes_the_value)
{
    client_start_without_kernels(NULL);
    hsa_signal_t signal = client_signal(10);
    hsa_signal_add_relaxed(signal, 5);
    hsa_signal_subtract_scacq_screl(signal, 1);
    hsa_signal_and_acquire(signal, 7);
    hsa_signal_or_screlease(signal, 16);
    hsa_signal_xor_relaxed(signal, 3);
    ck_assert_int_eq(hsa_signal_cas_relaxed(signal, 0, 1), 21);
    ck_assert_int_eq(hsa_signal_cas_scacquire(signal, 21, -1), 21);
    ck_assert_int_eq(hsa_signal_exchange_relaxed(signal, INT64_MAX), -1);
    ck_assert_int_eq(hsa_signal_load_scacquire(signal), INT64_MAX);
    OK(hsa_signal_destroy(signal));
    FAILS(hsa_signal_destroy(signal), INVALID_SIGNAL);
    FAILS(hsa_signal_destroy((hsa_signal_t){64}), INVALID_SIGNAL);
}

TEST(signals_stay_apart_however_many_there_are)
{
    static hsa_signal_t signals[10000];
    client_start_without_kernels(NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        hsa_signal_t passing;
        EXPECT(!hsa_signal_create(-1, 0, NULL, &passing) &&
                   !hsa_signal_create((hsa_signal_value_t)i, 0, NULL, &signals[i]) &&
                   !hsa_signal_destroy(passing),
               "signal %zu", i);
    }
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        EXPECT(hsa_signal_load_relaxed(signals[i]) == (hsa_signal_value_t)i, "signal %zu", i);
}

TEST(a_wait_for_any_names_the_one_that_passed)
{
    client_start_without_kernels(NULL);
    hsa_signal_t signals[] = {client_signal(3), client_signal(4), client_signal(5)};
    hsa_signal_condition_t conditions[] = {HSA_SIGNAL_CONDITION_LT, HSA_SIGNAL_CONDITION_NE,
                                           HSA_SIGNAL_CONDITION_GTE};
    hsa_signal_value_t operands[] = {3, 4, 5}, value;
    ck_assert_uint_eq(hsa_amd_signal_wait_any(2, signals, conditions, operands, 1000,
                                              HSA_WAIT_STATE_ACTIVE, &value),
                      UINT32_MAX);
    ck_assert_uint_eq(hsa_amd_signal_wait_any(3, signals, conditions, operands, UINT64_MAX,
                                              HSA_WAIT_STATE_ACTIVE, &value),
                      2);
    ck_assert_int_eq(value, 5);
}

/* Adds what it sees to the second signal, clears the first, and stays until it sees 9. */
static bool accumulate(hsa_signal_value_t value, void *argument)
{
    const hsa_signal_t *signals = argument;
    hsa_signal_store_relaxed(signals[0], 0);
    hsa_signal_add_relaxed(signals[1], value);
    return value != 9;
}

TEST(a_handler_is_called_until_it_declines)
{
    client_start_without_kernels(NULL);
    hsa_signal_t signals[] = {client_signal(0), client_signal(0)};
    OK(hsa_amd_signal_async_handler(signals[0], HSA_SIGNAL_CONDITION_NE, 0, accumulate, signals));
    hsa_signal_store_relaxed(signals[0], 4);
    client_await(signals[1], 4);
    hsa_signal_store_relaxed(signals[0], 9);
    client_await(signals[1], 13);
    hsa_signal_store_relaxed(signals[0], 1);
    client_expect_pending(signals[0]);
}
