/* Holds the finished run against --expect. */
#include "api/debug/debugger.h"
#include "api/run/execute.h"
#include "api/run/expect.h"
#include "api/run/returned.h"

#include <inttypes.h>
#include <string.h>

static void copy_memory(const Memory *from, Memory *to)
{
    FOR_EACH(region, &to->regions) {
        const Region *original = memory_find(from, (*region)->base);
        if (original && original->size == (*region)->size)
            memcpy((*region)->bytes, original->bytes, original->size);
    }
}

/* Judging runs the launch again to lay blame, so it is given a setup of its own. */
static bool judge(Debugger *debugger, Setup *twin, Expected *expected, Diag *diag)
{
    const Setup *setup = debugger->machine->setup;
    if (!setup_open(twin, debugger->path, setup->request, debugger->results->interpret, diag) ||
        !expected_prepare(expected, twin, debugger->results, &debugger->scratch, diag))
        return false;
    bool needs_registers = false;
    FOR_EACH(judged, expected)
        needs_registers |= judged->probe.registers.count != 0;
    Execution execution = {0};
    bool ok = !needs_registers || execute(twin, &(ResultOptions){0}, NULL, &execution, diag);
    copy_memory(&setup->device->memory, &twin->device->memory);
    ok =
        ok && expected_judge(expected, twin, &execution.result.registers, &debugger->scratch, diag);
    execution_free(&execution);
    return ok;
}

static void suggest_why(const Judged *judged, Text *out)
{
    if (judged->type == judged->probe.type)
        text_printf(out, "  'why %s", judged->probe.name);
    else
        text_printf(out, "  'why %s(%s)", scalar_name(judged->type), judged->probe.name);
    text_printf(out, "[%" PRIu64 "]' shows the store and its inputs\n",
                judged->comparison.first[0]);
}

void show_returned(Debugger *debugger)
{
    const Setup *setup = debugger->machine->setup;
    if (!machine_has_added_caller(debugger->machine) || !setup->call->result.size)
        return;
    Returned returned = {
        .bytes = returned_bytes(setup->call, &setup->device->memory, NULL, &debugger->scratch)};
    Text text = {0};
    returned_render(&returned, setup, debugger->console->colour[CHANNEL_OUTPUT], &text);
    console_take_text(debugger->console, CHANNEL_OUTPUT, &text);
}

void show_verdict(Debugger *debugger)
{
    if (!debugger->results->expectations.count)
        return;
    Setup twin = {0};
    Expected expected = {0};
    Diag diag = {0};
    Text text = {0};
    bool judged_all = judge(debugger, &twin, &expected, &diag);
    FOR_EACH(judged, &expected) {
        if (judged_all)
            judged_render(judged, debugger->console->colour[CHANNEL_OUTPUT], &text);
        if (judged_all && judged->comparison.differing && !judged->probe.registers.count)
            suggest_why(judged, &text);
    }
    debugger->saw_mismatch = !judged_all || !expected_all_match(&expected);
    console_add(debugger->console, text_string(&text));
    text_free(&text);
    console_take_diag(debugger->console, &diag);
    setup_close(&twin);
}
