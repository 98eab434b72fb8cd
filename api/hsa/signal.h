/* Signals. A handle is the address of an amd_signal_t, which kernels can reach and change. */
#ifndef API_HSA_SIGNAL_H
#define API_HSA_SIGNAL_H

#include "api/hsa/runtime.h"

/* What a thread or a packet waits for. */
typedef struct {
    hsa_signal_t signal;
    hsa_signal_condition_t condition;
    hsa_signal_value_t operand;
} SignalTest;

static inline amd_signal_t *signal_of(hsa_signal_t signal)
{
    return as_pointer(signal.handle);
}

static inline hsa_signal_value_t signal_value(hsa_signal_t signal)
{
    return __atomic_load_n(&signal_of(signal)->value, __ATOMIC_SEQ_CST);
}

bool signal_test_passes(const SignalTest *test, hsa_signal_value_t value);

/* These need the runtime's lock. */
bool signal_create(amd_signal_kind64_t kind, hsa_signal_value_t value, hsa_signal_t *signal);
void signal_destroy(hsa_signal_t signal);
bool signal_is_valid(hsa_signal_t signal);
/* Ends an operation: notes its times, and takes 1 from its signal if it has one. */
void signal_complete(hsa_signal_t signal, uint64_t start, uint64_t end);

#endif
