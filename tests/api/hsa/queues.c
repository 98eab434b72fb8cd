/* Packets, their order, and their errors. */
#include "tests/api/hsa/client.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(packets_run_in_order_round_the_ring)
{
    Client *client = client_start(NULL);
    uint32_t *seen = client_allocate(client->host_pool, sizeof *seen);
    hsa_kernel_dispatch_packet_t packet = client_packet(client, "count", 1, seen, NULL);
    hsa_signal_store_relaxed(packet.completion_signal, 200);
    for (int i = 0; i < 200; i++)
        client_submit(client->queue, &packet);
    client_await(packet.completion_signal, 0);
    ck_assert_uint_eq(*seen, 40 + 199);
    ck_assert_uint_eq(hsa_queue_load_read_index_relaxed(client->queue), 200);
    OK(hsa_queue_destroy(client->queue));
    FAILS(hsa_queue_destroy(client->queue), INVALID_QUEUE);
}

TEST_ROWS(a_barrier_waits_for_all_its_signals_or_for_one, 2)
{
    Client *client = client_start_without_kernels(NULL);
    hsa_barrier_and_packet_t barrier = {
        .header = row ? HSA_PACKET_TYPE_BARRIER_OR : HSA_PACKET_TYPE_BARRIER_AND,
        .dep_signal = {[1] = client_signal(1), [4] = client_signal(1)},
        .completion_signal = client_signal(1)};
    hsa_signal_t done = client_submit(client->queue, &barrier);
    client_expect_pending(done);
    hsa_signal_store_relaxed(barrier.dep_signal[4], 0);
    if (barrier.header == HSA_PACKET_TYPE_BARRIER_AND) {
        client_expect_pending(done);
        hsa_signal_store_relaxed(barrier.dep_signal[1], 0);
    }
    client_await(done, 0);
}

TEST(a_barrier_waits_for_masked_bits)
{
    Client *client = client_start_without_kernels(NULL);
    hsa_amd_barrier_value_packet_t barrier = {
        .header = {HSA_PACKET_TYPE_VENDOR_SPECIFIC, HSA_AMD_PACKET_TYPE_BARRIER_VALUE, 0},
        .signal = client_signal(0x12),
        .value = 3,
        .mask = 0xf,
        .cond = HSA_SIGNAL_CONDITION_GTE,
        .completion_signal = client_signal(1)};
    client_expect_pending(client_submit(client->queue, &barrier));
    hsa_signal_store_relaxed(barrier.signal, 0x13);
    client_await(barrier.completion_signal, 0);
}

static hsa_signal_t start_waiting(Client *client, hsa_signal_t answer)
{
    hsa_signal_t bell = client_signal(0);
    hsa_kernel_dispatch_packet_t packet = client_packet(
        client, "ring_and_wait", 1, as_pointer(bell.handle), as_pointer(answer.handle));
    client_submit(client->queue, &packet);
    client_await(bell, 1);
    client_expect_pending(packet.completion_signal);
    return packet.completion_signal;
}

TEST(a_kernel_calls_the_host_and_waits_for_its_answer)
{
    Client *client = client_start(NULL);
    hsa_signal_t answer = client_signal(0), done = start_waiting(client, answer);
    OK(hsa_amd_memory_pool_free(client_allocate(client->device_pool, 64)));
    hsa_signal_store_screlease(answer, 1);
    client_await(done, 0);
    ck_assert(!client->error);
}

TEST(a_kernel_waits_for_one_of_another_queue)
{
    Client *client = client_start(NULL);
    hsa_signal_t answer = client_signal(0), done = start_waiting(client, answer);
    void *rung = as_pointer(answer.handle);
    hsa_kernel_dispatch_packet_t packet = client_packet(client, "ring_and_wait", 1, rung, rung);
    client_await(client_submit(client_queue(client), &packet), 0);
    client_await(done, 0);
    ck_assert(!client->error);
}

TEST(a_kernel_that_waits_in_vain_is_stopped)
{
    Client *client = client_start("GCNSIM_MAX_STEPS=10000");
    client_run(client, "ring_and_wait", 1, as_pointer(client_signal(0).handle),
               as_pointer(client_signal(0).handle));
    ck_assert(client->error == HSA_STATUS_ERROR_EXCEPTION);
    EXPECT_CONTAINS(client_said(), "[step-limit]");
}

static uint64_t duration_of(const Client *client, uint32_t items, uint32_t *words)
{
    hsa_amd_profiling_dispatch_time_t time;
    hsa_signal_t done = client_run(client, "double", items, words, words);
    OK(hsa_amd_profiling_get_dispatch_time(client->gpu, done, &time));
    ck_assert(time.start && time.start < time.end);
    return time.end - time.start;
}

TEST(times_are_modelled_if_asked_for)
{
    enum { ITEMS = 1 << 18 };
    Client *client = client_start("GCNSIM_TIMING=1");
    uint32_t *words = client_allocate(client->host_pool, ITEMS * sizeof *words);
    uint64_t small = duration_of(client, 64, words), large = duration_of(client, ITEMS, words);
    /* Two mebibytes take microseconds at a board's bandwidth, and far longer to simulate. */
    EXPECT(small < large && large < 50000, "%d and %d ns", (int)small, (int)large);
}

TEST(after_a_fault_the_queue_runs_nothing_and_keeps_nobody_waiting)
{
    Client *client = client_start(NULL);
    uint32_t *words = client_allocate(client->host_pool, 64 * sizeof *words);
    client_run(client, "double", 64, client_allocate(client->device_pool, 255), words);
    ck_assert(client->error == HSA_STATUS_ERROR_EXCEPTION);
    EXPECT_CONTAINS(client_said(), "(255 bytes at ");
    client_run(client, "double", 64, words, words);
    ck_assert_uint_eq(words[0], 0);
}

/* The program ends at once, with a second queue stuck for good. */
TEST(a_fault_stops_a_program_that_has_no_callback_even_as_it_ends)
{
    pid_t child = fork();
    if (!child) {
        Client *client = client_start(NULL);
        client_submit(client->queue,
                      &(hsa_barrier_and_packet_t){.header = HSA_PACKET_TYPE_BARRIER_AND,
                                                  .dep_signal = {client_signal(1)}});
        OK(hsa_queue_create(client->gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0,
                            &client->queue));
        hsa_kernel_dispatch_packet_t packet = client_packet(client, "double", 64, NULL, NULL);
        client_submit(client->queue, &packet);
        exit(0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
              WTERMSIG(status) == SIGABRT);
}

TEST_ROWS(a_bad_packet_is_refused_by_name, 6)
{
    static const char *const reasons[] = {
        "where no kernel is loaded",
        "arguments of double are not in a buffer",
        "has no dimensions",
        "only dispatch and barrier packets",
        "bytes of LDS",
        "at most 1024 work-items",
    };
    Client *client = client_start(NULL);
    hsa_kernel_dispatch_packet_t packet = client_packet(client, "double", 64, NULL, NULL);
    switch (row) {
    case 0: OK(hsa_executable_destroy(client->executable)); break;
    case 1: packet.kernarg_address = client_allocate(client->argument_pool, 15); break;
    case 2: packet.setup = 0; break;
    case 3: packet.header = HSA_PACKET_TYPE_AGENT_DISPATCH; break;
    case 4: packet.group_segment_size = 1 << 20; break;
    default: packet.workgroup_size_x = 2048;
    }
    client_await(client_submit(client->queue, &packet), 0);
    ck_assert(client->error == HSA_STATUS_ERROR_INVALID_PACKET_FORMAT);
    EXPECT_CONTAINS(client_said(), reasons[row]);
}
