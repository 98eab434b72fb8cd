/* A program's use of the HSA runtime, with the kernels of kernels.s. Each test has a process. */
#ifndef TESTS_API_HSA_CLIENT_H
#define TESTS_API_HSA_CLIENT_H

#include "api/hsa/interface.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdatomic.h>

#define OK(call) ck_assert_int_eq(call, HSA_STATUS_SUCCESS)
#define FAILS(call, error) ck_assert_int_eq(call, HSA_STATUS_ERROR_##error)

typedef struct {
    hsa_agent_t cpu, gpu;
    hsa_amd_memory_pool_t host_pool, argument_pool, device_pool;
    hsa_executable_t executable;
    hsa_queue_t *queue;
    atomic_int error; /* the last that a queue reported */
} Client;

/* Sets the runtime's environment first, with a `setting` such as "GCNSIM_CHECK=all". */
Client *client_start(const char *setting);
Client *client_start_without_kernels(const char *setting);
const char *client_said(void); /* on standard error, so far */

hsa_queue_t *client_queue(Client *client);
void *client_allocate(hsa_amd_memory_pool_t pool, size_t size);
hsa_signal_t client_signal(hsa_signal_value_t value);
hsa_executable_symbol_t client_symbol(const Client *client, const char *name);

/* In workgroups of 64, with a new completion signal. */
hsa_kernel_dispatch_packet_t client_packet(const Client *client, const char *kernel, uint32_t items,
                                           const void *first, const void *second);
/* Takes a packet of any kind, and returns its completion signal. */
hsa_signal_t client_submit(hsa_queue_t *queue, const void *packet);
void client_await(hsa_signal_t signal, hsa_signal_value_t value);
/* Expects that it is still not 0 after a while. */
void client_expect_pending(hsa_signal_t signal);
/* The three steps together; returns the signal. */
hsa_signal_t client_run(const Client *client, const char *kernel, uint32_t items, const void *first,
                        const void *second);

#endif
