/* Pools, locked memory and copies. */
#include "tests/api/hsa/client.h"

static hsa_amd_pointer_info_t info_of(const void *pointer)
{
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    OK(hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL));
    return info;
}

TEST(an_allocation_is_known_to_the_byte_until_it_is_freed)
{
    Client *client = client_start_without_kernels(NULL);
    char *bytes = client_allocate(client->device_pool, 1001);
    hsa_amd_pointer_info_t info = info_of(bytes + 1000);
    ck_assert(info.type == HSA_EXT_POINTER_TYPE_HSA && info.agentBaseAddress == bytes &&
              info.sizeInBytes == 1001 && info.agentOwner.handle == client->gpu.handle);
    ck_assert(info_of(bytes + 1001).type == HSA_EXT_POINTER_TYPE_UNKNOWN);
    FAILS(hsa_amd_memory_pool_free(bytes + 1), INVALID_ALLOCATION);
    OK(hsa_amd_memory_pool_free(bytes));
    ck_assert(info_of(bytes).type == HSA_EXT_POINTER_TYPE_UNKNOWN);
    FAILS(hsa_amd_memory_pool_free(bytes), INVALID_ALLOCATION);
    void *vast;
    FAILS(hsa_amd_memory_pool_allocate(client->device_pool, SIZE_MAX, 0, &vast),
          INVALID_ALLOCATION);
}

TEST(locked_memory_is_reached_until_its_last_unlock)
{
    Client *client = client_start(NULL);
    uint32_t words[64] = {[63] = 5};
    void *whole, *part;
    FAILS(hsa_amd_memory_lock(as_pointer(4096), 1, NULL, 0, &whole), INVALID_ARGUMENT);
    OK(hsa_amd_memory_lock(words, sizeof words, NULL, 0, &whole));
    OK(hsa_amd_memory_lock(words, sizeof *words, NULL, 0, &part));
    ck_assert(whole != words && info_of(whole).hostBaseAddress == words);
    OK(hsa_amd_memory_unlock(words));
    client_run(client, "double", 64, whole, words);
    client_run(client, "double", 1, part, part);
    ck_assert(!client->error && words[0] == 3 && words[63] == 11);
    OK(hsa_amd_memory_unlock(words));
    FAILS(hsa_amd_memory_unlock(words), INVALID_ARGUMENT);
    client_run(client, "double", 1, words, words);
    ck_assert(client->error == HSA_STATUS_ERROR_EXCEPTION && words[0] == 3);
}

TEST(a_copy_waits_for_its_signals_and_for_earlier_ones_in_its_direction)
{
    Client *client = client_start_without_kernels(NULL);
    char *device = client_allocate(client->device_pool, 4), back[5] = "";
    hsa_signal_t gate = client_signal(1), done = client_signal(2);
    OK(hsa_amd_memory_async_copy(device, client->gpu, "abcd", client->cpu, 4, 1, &gate, done));
    OK(hsa_amd_memory_async_copy(device + 1, client->gpu, "XY", client->cpu, 2, 0, NULL, done));
    client_expect_pending(done);
    ck_assert_int_eq(hsa_signal_load_relaxed(done), 2);
    hsa_signal_store_screlease(gate, 0);
    client_await(done, 0);
    OK(hsa_memory_copy(back, device, 4));
    ck_assert_str_eq(back, "aXYd");
}

TEST(a_box_is_copied_between_pitches)
{
    Client *client = client_start_without_kernels(NULL);
    char from[] = "abcdefghijklmnopqrstuvwx", to[] = "............";
    hsa_signal_t done = client_signal(1);
    OK(hsa_amd_memory_async_copy_rect(
        &(hsa_pitched_ptr_t){to, 3, 6}, &(hsa_dim3_t){1, 0, 0}, &(hsa_pitched_ptr_t){from, 4, 12},
        &(hsa_dim3_t){2, 1, 0}, &(hsa_dim3_t){2, 2, 2}, client->gpu, hsaHostToHost, 0, NULL, done));
    client_await(done, 0);
    ck_assert_str_eq(to, ".gh.kl.st.wx");
}

TEST(a_copy_or_fill_past_the_end_is_refused)
{
    Client *client = client_start_without_kernels(NULL);
    uint32_t *device = client_allocate(client->device_pool, 8), words[3] = {0};
    OK(hsa_amd_memory_fill(device, 7, 2));
    FAILS(hsa_amd_memory_fill(device, 8, 3), INVALID_ALLOCATION);
    FAILS(hsa_memory_copy(device + 1, words, 5), INVALID_ARGUMENT);
    EXPECT_CONTAINS(client_said(),
                    "a copy to 5 bytes at offset 4 runs past the end of a buffer (8");
    OK(hsa_memory_copy(words, device, 8));
    ck_assert(words[0] == 7 && words[1] == 7);
}
