/* What the checkers say of the habits of HIP's libraries, and of the faults that resemble them. */
#include "tests/api/hsa/client.h"

enum { GRID_ITEMS = 192 };

static void expect_finding(const char *finding)
{
    if (finding)
        EXPECT_CONTAINS(client_said(), finding);
    else
        ck_assert_str_eq(client_said(), "");
}

typedef struct {
    const char *kernel, *finding;
} Verdict;

static const Verdict syncs[] = {
    {"exchange", NULL},
    {"exchange_uncleared", "the cache may hold older bytes"},
    {"exchange_by_runtime_counter", NULL},
    {"exchange_by_own_counter", "the cache may hold older bytes"},
};

TEST_ROWS(only_a_grid_sync_may_clear_the_cache_before_it_waits, COUNT_OF(syncs))
{
    Client *client = client_start("GCNSIM_CHECK=all");
    uint32_t *out = client_allocate(client->host_pool, 2 * sizeof *out * GRID_ITEMS);
    void *between = client_allocate(client->host_pool, GRID_ITEMS * sizeof *out);
    client_run(client, "prepare_barrier", 1, NULL, NULL);
    client_run(client, syncs[row].kernel, GRID_ITEMS, out, between);
    for (uint32_t i = 0; i < GRID_ITEMS; i++)
        EXPECT(out[i] == 4 * (GRID_ITEMS - 1 - i), "word %u is %u", i, out[i]);
    expect_finding(syncs[row].finding);
}

static const Verdict accesses[] = {
    {"stores_one_value", NULL},
    {"stores_in_library", NULL},
    {"stores_group_id", "races with a store"},
    {"polls_flag", NULL},
    {"reads_sum_early", "with no s_barrier between them"},
};

TEST_ROWS(accesses_that_may_be_atomic_do_not_race, COUNT_OF(accesses))
{
    Client *client = client_start("GCNSIM_CHECK=all");
    hsa_kernel_dispatch_packet_t packet = client_packet(
        client, accesses[row].kernel, 256, client_allocate(client->device_pool, 4), NULL);
    packet.workgroup_size_x = 128;
    client_await(client_submit(client->queue, &packet), 0);
    expect_finding(accesses[row].finding);
}

static const Verdict tiles[] = {
    {"partial_tile", NULL},
    {"stores_whole_tile", "the value that this stores depends on a register"},
    {"indexes_by_tile", "this address depends on a register"},
    {"stores_unset_sum", "the value that this stores depends on a register"},
    {"branches_on_lds", "this branch depends on memory that was never written (LDS)"},
};

TEST_ROWS(unset_values_may_pad_a_tile, COUNT_OF(tiles))
{
    Client *client = client_start("GCNSIM_CHECK=all");
    client_run(client, tiles[row].kernel, 64, client_allocate(client->device_pool, 256),
               client_allocate(client->host_pool, 160));
    expect_finding(tiles[row].finding);
}

TEST(the_carry_of_a_partial_tile_stays_unwritten)
{
    Client *client = client_start("GCNSIM_CHECK=all");
    uint32_t *carry = client_allocate(client->device_pool, 4);
    client_run(client, "partial_tile", 64, carry, client_allocate(client->host_pool, 160));
    client_run(client, "double", 1, carry, carry);
    expect_finding("memory that was never written");
}

TEST(a_copy_carries_what_is_unwritten)
{
    Client *client = client_start("GCNSIM_CHECK=all");
    uint32_t *first = client_allocate(client->device_pool, 256);
    uint32_t *second = client_allocate(client->device_pool, 256);
    OK(hsa_amd_memory_fill(first, 1, 63));
    OK(hsa_amd_memory_fill(second, 1, 64));
    OK(hsa_memory_copy(second, first, 256));
    client_run(client, "double", 63, first, second);
    expect_finding(NULL);
    client_run(client, "double", 64, first, second);
    expect_finding("never written: offset 0xfc");
}
