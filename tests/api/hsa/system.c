/* Starting and stopping, agents, executables, and what is not implemented. */
#include "isa/target.h"
#include "tests/api/hsa/client.h"

#include <stdio.h>

TEST(calls_need_as_many_starts_as_stops)
{
    hsa_signal_t signal;
    FAILS(hsa_signal_create(0, 0, NULL, &signal), NOT_INITIALIZED);
    client_start_without_kernels(NULL);
    OK(hsa_init());
    OK(hsa_shut_down());
    OK(hsa_signal_create(0, 0, NULL, &signal));
    OK(hsa_shut_down());
    FAILS(hsa_signal_destroy(signal), NOT_INITIALIZED);
    FAILS(hsa_shut_down(), NOT_INITIALIZED);
}

static hsa_status_t read_isa_name(hsa_isa_t isa, void *name)
{
    return hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name);
}

TEST_ROWS(the_agent_is_the_chosen_chip, target_count())
{
    const Target *target = target_at((size_t)row);
    char setting[64], name[128], wanted[128];
    snprintf(setting, sizeof setting, "GCNSIM_MCPU=%s", target->name);
    Client *client = client_start_without_kernels(setting);
    OK(hsa_agent_get_info(client->gpu, HSA_AGENT_INFO_NAME, name));
    ck_assert_str_eq(name, target->name);
    OK(hsa_agent_iterate_isas(client->gpu, read_isa_name, name));
    snprintf(wanted, sizeof wanted, "amdgcn-amd-amdhsa--%s%s%s", target->name,
             target->sramecc ? ":sramecc+" : "", target->xnack ? ":xnack-" : "");
    ck_assert_str_eq(name, wanted);
    uint32_t units;
    OK(hsa_agent_get_info(client->gpu, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT,
                          &units));
    ck_assert_uint_gt(units, 0);
    FAILS(hsa_agent_get_info(client->gpu, (hsa_agent_info_t)999, name), INVALID_ARGUMENT);
    FAILS(hsa_agent_get_info((hsa_agent_t){99}, HSA_AGENT_INFO_NAME, name), INVALID_AGENT);
}

TEST(a_missing_function_fails_and_is_named_once)
{
    client_start_without_kernels(NULL);
    ck_assert_int_eq(hsa_amd_ipc_memory_detach(NULL), HSA_STATUS_ERROR);
    ck_assert_int_eq(hsa_amd_ipc_memory_detach(NULL), HSA_STATUS_ERROR);
    ck_assert_str_eq(client_said(), "gcnsim: hsa_amd_ipc_memory_detach is not implemented\n");
}

TEST(a_variable_lasts_and_can_be_copied)
{
    Client *client = client_start(NULL);
    uint32_t *seen = client_allocate(client->host_pool, sizeof *seen), size, value = 7;
    void *counter;
    hsa_executable_symbol_t symbol = client_symbol(client, "counter");
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE, &size));
    OK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS,
                                      &counter));
    ck_assert_uint_eq(size, sizeof value);
    client_run(client, "count", 1, seen, NULL);
    client_run(client, "count", 1, seen, NULL);
    ck_assert_uint_eq(*seen, 41);
    OK(hsa_memory_copy(counter, &value, size));
    client_run(client, "count", 1, seen, NULL);
    OK(hsa_memory_copy(&value, counter, size));
    ck_assert(*seen == 7 && value == 8);
    FAILS(hsa_executable_get_symbol_by_name(client->executable, "absent", &client->gpu, &symbol),
          INVALID_SYMBOL_NAME);
}

TEST(a_bad_code_object_is_refused_with_the_reason)
{
    static const char truncated[] = "\177ELF\2\1\1";
    Client *client = client_start(NULL);
    hsa_code_object_reader_t reader;
    hsa_executable_t executable;
    OK(hsa_code_object_reader_create_from_memory(truncated, sizeof truncated, &reader));
    FAILS(
        hsa_executable_load_agent_code_object(client->executable, client->gpu, reader, NULL, NULL),
        FROZEN_EXECUTABLE);
    OK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                 &executable));
    FAILS(hsa_executable_load_agent_code_object(executable, client->gpu, reader, NULL, NULL),
          INVALID_CODE_OBJECT);
    EXPECT_CONTAINS(client_said(), "cannot be loaded:\ncode-object-2: error: ");
    OK(hsa_code_object_reader_destroy(reader));
    OK(hsa_executable_destroy(executable));
    FAILS(hsa_executable_destroy(executable), INVALID_EXECUTABLE);
}
