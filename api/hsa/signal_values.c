/* Reading, changing and waiting for the value of a signal. */
#include "api/hsa/orders.h"
#include "api/hsa/signal.h"

static hsa_signal_value_t announce(hsa_signal_value_t old)
{
    runtime_lock();
    runtime_notify();
    runtime_unlock();
    return old;
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal)
{
    return signal_value(signal);
}
ALSO_ACQUIRING(hsa_signal_load);

void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
    __atomic_store_n(&signal_of(signal)->value, value, __ATOMIC_SEQ_CST);
}
ALSO_NAMED(hsa_signal_silent_store, screlease);

/* A doorbell keeps the highest index, since threads that share a queue may ring out of turn. */
void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
    runtime_lock();
    if (signal_of(signal)->kind != AMD_SIGNAL_KIND_DOORBELL || value > signal_value(signal))
        hsa_signal_silent_store_relaxed(signal, value);
    runtime_notify();
    runtime_unlock();
}
ALSO_RELEASING(hsa_signal_store);

hsa_signal_value_t hsa_signal_exchange_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
    return announce(__atomic_exchange_n(&signal_of(signal)->value, value, __ATOMIC_SEQ_CST));
}
ALSO_IN_EVERY_ORDER(hsa_signal_exchange);

hsa_signal_value_t hsa_signal_cas_relaxed(hsa_signal_t signal, hsa_signal_value_t expected,
                                          hsa_signal_value_t value)
{
    return announce(__sync_val_compare_and_swap(&signal_of(signal)->value, expected, value));
}
ALSO_IN_EVERY_ORDER(hsa_signal_cas);

#define UPDATE(name, builtin)                                                       \
    void hsa_signal_##name##_relaxed(hsa_signal_t signal, hsa_signal_value_t value) \
    {                                                                               \
        announce(builtin(&signal_of(signal)->value, value, __ATOMIC_SEQ_CST));      \
    }                                                                               \
    ALSO_IN_EVERY_ORDER(hsa_signal_##name)

UPDATE(add, __atomic_fetch_add);
UPDATE(subtract, __atomic_fetch_sub);
UPDATE(and, __atomic_fetch_and);
UPDATE(or, __atomic_fetch_or);
UPDATE(xor, __atomic_fetch_xor);

typedef struct {
    uint32_t count;
    const hsa_signal_t *signals;
    const hsa_signal_condition_t *conditions;
    const hsa_signal_value_t *operands;
    /* The first test that passed, and its value, which may have changed since. */
    uint32_t passed;
    hsa_signal_value_t value;
} Wait;

#define NONE_PASSED UINT32_MAX

static bool any_passed(void *context)
{
    Wait *wait = context;
    for (uint32_t i = 0; i < wait->count && wait->passed == NONE_PASSED; i++) {
        SignalTest test = {wait->signals[i], wait->conditions[i], wait->operands[i]};
        wait->value = signal_value(test.signal);
        if (signal_test_passes(&test, wait->value))
            wait->passed = i;
    }
    return wait->passed != NONE_PASSED;
}

static void wait_for_any(Wait *wait, uint64_t timeout)
{
    if (any_passed(wait))
        return;
    runtime_lock();
    runtime_poll(any_passed, wait, timeout);
    runtime_unlock();
}

/* Even an active wait sleeps, because the core is better spent on the kernel. */
hsa_signal_value_t hsa_signal_wait_relaxed(hsa_signal_t signal, hsa_signal_condition_t condition,
                                           hsa_signal_value_t compare_value, uint64_t timeout_hint,
                                           hsa_wait_state_t wait_state_hint UNUSED)
{
    Wait wait = {1, &signal, &condition, &compare_value, .passed = NONE_PASSED};
    wait_for_any(&wait, timeout_hint);
    return wait.value;
}
ALSO_ACQUIRING(hsa_signal_wait);

uint32_t hsa_amd_signal_wait_any(uint32_t signal_count, hsa_signal_t *signals,
                                 hsa_signal_condition_t *conds, hsa_signal_value_t *values,
                                 uint64_t timeout_hint, hsa_wait_state_t wait_hint UNUSED,
                                 hsa_signal_value_t *satisfying_value)
{
    Wait wait = {signal_count, signals, conds, values, .passed = NONE_PASSED};
    wait_for_any(&wait, timeout_hint);
    if (satisfying_value)
        *satisfying_value = wait.value;
    return wait.passed;
}
