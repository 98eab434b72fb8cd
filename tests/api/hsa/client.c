#include "tests/api/hsa/client.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { QUEUE_PACKETS = 64, GROUP_ITEMS = 64, PENDING_NANOSECONDS = 20000000 };

static hsa_status_t note_pool(hsa_amd_memory_pool_t pool, void *data)
{
    Client *client = data;
    uint32_t flags;
    bool for_all;
    OK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
    OK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL, &for_all));
    if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT)
        client->argument_pool = pool;
    else if (for_all && flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED)
        client->host_pool = pool;
    else if (!for_all && flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
        client->device_pool = pool;
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t note_agent(hsa_agent_t agent, void *data)
{
    Client *client = data;
    hsa_device_type_t type;
    OK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(type == HSA_DEVICE_TYPE_GPU ? &client->gpu : &client->cpu) = agent;
    return hsa_amd_agent_iterate_memory_pools(agent, note_pool, client);
}

static void note_error(hsa_status_t status, hsa_queue_t *source UNUSED, void *client)
{
    ((Client *)client)->error = status;
}

Client *client_start_without_kernels(const char *setting)
{
    static Client client;
    static char variable[64];
    if (setting) {
        snprintf(variable, sizeof variable, "%s", setting);
        putenv(variable);
    }
    ck_assert(freopen(scratch_path("said"), "w", stderr));
    OK(hsa_init());
    OK(hsa_iterate_agents(note_agent, &client));
    client.queue = client_queue(&client);
    return &client;
}

Client *client_start(const char *setting)
{
    Outcome assembled = shell("gcnsim as $SOURCE/tests/api/hsa/kernels.s -o kernels.o");
    EXPECT_STATUS(assembled, 0);
    Client *client = client_start_without_kernels(setting);
    int file = open(scratch_path("kernels.o"), O_RDONLY);
    hsa_code_object_reader_t reader;
    OK(hsa_code_object_reader_create_from_file(file, &reader));
    OK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                 &client->executable));
    OK(hsa_executable_load_agent_code_object(client->executable, client->gpu, reader, NULL, NULL));
    OK(hsa_executable_freeze(client->executable, NULL));
    OK(hsa_code_object_reader_destroy(reader));
    close(file);
    return client;
}

const char *client_said(void)
{
    fflush(stderr);
    return scratch_read("said");
}

hsa_queue_t *client_queue(Client *client)
{
    hsa_queue_t *queue;
    OK(hsa_queue_create(client->gpu, QUEUE_PACKETS, HSA_QUEUE_TYPE_MULTI, note_error, client,
                        UINT32_MAX, UINT32_MAX, &queue));
    return queue;
}

void *client_allocate(hsa_amd_memory_pool_t pool, size_t size)
{
    void *bytes;
    OK(hsa_amd_memory_pool_allocate(pool, size, 0, &bytes));
    return bytes;
}

hsa_signal_t client_signal(hsa_signal_value_t value)
{
    hsa_signal_t signal;
    OK(hsa_signal_create(value, 0, NULL, &signal));
    return signal;
}

hsa_executable_symbol_t client_symbol(const Client *client, const char *name)
{
    hsa_executable_symbol_t symbol;
    OK(hsa_executable_get_symbol_by_name(client->executable, name, &client->gpu, &symbol));
    return symbol;
}

hsa_kernel_dispatch_packet_t client_packet(const Client *client, const char *kernel, uint32_t items,
                                           const void *first, const void *second)
{
    const void *arguments[] = {first, second};
    hsa_kernel_dispatch_packet_t packet = {
        .header = HSA_PACKET_TYPE_KERNEL_DISPATCH,
        .setup = 1,
        .workgroup_size_x = GROUP_ITEMS,
        .grid_size_x = items,
        .kernarg_address = memcpy(client_allocate(client->argument_pool, sizeof arguments),
                                  arguments, sizeof arguments),
        .completion_signal = client_signal(1),
    };
    char name[64];
    snprintf(name, sizeof name, "%s.kd", kernel);
    hsa_executable_symbol_t symbol = client_symbol(client, name);
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                      &packet.kernel_object));
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
                                      &packet.group_segment_size));
    return packet;
}

hsa_signal_t client_submit(hsa_queue_t *queue, const void *packet)
{
    hsa_kernel_dispatch_packet_t whole;
    memcpy(&whole, packet, sizeof whole);
    uint64_t index = hsa_queue_add_write_index_screlease(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size)
        usleep(100);
    hsa_kernel_dispatch_packet_t *slot = queue->base_address;
    slot += index % queue->size;
    memcpy(&slot->setup, &whole.setup, sizeof whole - sizeof whole.header);
    __atomic_store_n(&slot->header, whole.header, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
    return whole.completion_signal;
}

void client_await(hsa_signal_t signal, hsa_signal_value_t value)
{
    ck_assert_int_eq(hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, value, UINT64_MAX,
                                               HSA_WAIT_STATE_BLOCKED),
                     value);
}

void client_expect_pending(hsa_signal_t signal)
{
    ck_assert_int_ne(hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0,
                                               PENDING_NANOSECONDS, HSA_WAIT_STATE_BLOCKED),
                     0);
}

hsa_signal_t client_run(const Client *client, const char *kernel, uint32_t items, const void *first,
                        const void *second)
{
    hsa_kernel_dispatch_packet_t packet = client_packet(client, kernel, items, first, second);
    client_await(client_submit(client->queue, &packet), 0);
    return packet.completion_signal;
}
