/* Reads the input as commands for the debugger. */
#include "api/debug/debugger.h"
#include "sim/check/check.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char kernel[] = "start: s_load_dwordx2 s[0:1], s[0:1], 0\n"
                             "loop: s_call_b64 s[30:31], bump\n"
                             "s_add_u32 s4, s4, 1\n"
                             "s_cmp_lt_u32 s4, 3\n"
                             "s_cbranch_scc1 loop\n"
                             "v_lshlrev_b32 v2, 2, v0\n"
                             "ds_write_b32 v2, v1\n"
                             "s_barrier\n"
                             "global_store_dword v2, v1, s[0:1]\n"
                             "s_endpgm\n"
                             "bump: v_add_u32 v1, 10, v0\n"
                             "s_setpc_b64 s[30:31]\n";

static void discard(void *self UNUSED, Channel channel UNUSED, const char *text UNUSED,
                    size_t length UNUSED)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    LaunchRequest request = {
        .grid = {200, 1, 1}, .group = {128, 1, 1}, .dimensions = 1, .max_steps = 200};
    Setup setup = {.request = &request, .device = gcnsim_open()};
    setup.module =
        module_open(setup.device, "k.s", kernel, strlen(kernel), &(ModuleOptions){0}, &diag);
    setup.entry = module_entry(setup.module, NULL, &diag);
    setup_reset(&setup, &diag);
    ResultOptions results = {.checks = size % 2 ? CHECK_WAITCNT : 0};
    volatile sig_atomic_t interrupted = false;
    Console console = {.write = discard};
    Debugger *debugger = debugger_open(
        &(DebugOptions){&setup, "k.s", &results, &console, &interrupted, true}, &diag);
    char *rest = arena_substring(&debugger->arena, (const char *)data, size);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const DebugCommand *command = debugger_find_command(debug_commands, line);
        if (!command || command->completion != COMPLETE_FILE)
            debugger_execute(debugger, line);
    }
    debugger_close(debugger);
    setup_close(&setup);
    diag_free(&diag);
    return 0;
}
