#include "tests/frontend/interp/probe.h"

static void write_module(const char *body, Text *text)
{
    const char *divider = strstr(body, "---\n");
    if (divider) {
        text_add_bytes(text, body, (size_t)(divider - body));
        body = divider + strlen("---\n");
    }
    text_printf(text,
                "define amdgpu_kernel void @k(ptr addrspace(1) %%out) %s{\n"
                "entry:\n"
                "%%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                "%%mine = getelementptr i32, ptr addrspace(1) %%out, i32 %%id\n"
                "%s\nret void\n}\n",
                strstr(text_string(text), "attributes #0") ? "#0 " : "", body);
}

void probe_prepare_module(Probe *probe, const char *module, uint32_t items)
{
    *probe = (Probe){.launch = {.grid = {items, 1, 1}, .group = {items, 1, 1}, .dimensions = 1}};
    Diag diag = {0};
    probe->source = source_from_bytes("probe.ll", module, strlen(module), &diag);
    probe->module = ir_parse(probe->source, &diag);
    EXPECT(probe->module, "%s in:\n%s", diag_first_error(&diag)->message, module);
    probe->program = interp_prepare(probe->module, ir_find_function(probe->module, "k"), NULL);
    probe->out = memory_add(&probe->memory, REGION_BUFFER, "out", PROBE_BYTES, &diag);
    VEC_PUSH(&probe->launch.arguments,
             (Argument){.param = interp_signature(probe->program)->params[0],
                        .value = (const uint8_t *)&probe->out->base});
    probe->launch.max_steps = 100000;
    diag_free(&diag);
}

void probe_prepare(Probe *probe, const char *body, uint32_t items)
{
    Text text = {0};
    write_module(body, &text);
    probe_prepare_module(probe, text.data, items);
    text_free(&text);
}

void probe_start(Probe *probe, const InterpOptions *options)
{
    interp_free(probe->run);
    probe->run = interp_start(probe->program, &probe->launch, &probe->memory, options);
}

const InterpResult *probe_run(Probe *probe, const char *body, uint32_t items)
{
    probe_prepare(probe, body, items);
    probe_start(probe, &(InterpOptions){.track = true});
    return interp_run(probe->run);
}

void probe_expect_done(Probe *probe, const char *body, uint32_t items)
{
    const InterpResult *result = probe_run(probe, body, items);
    EXPECT(result->outcome == INTERP_DONE, "%s in:\n%s", result->finding.message, body);
}

uint64_t probe_value(const Probe *probe, uint64_t offset, unsigned size)
{
    uint64_t bits = 0;
    memcpy(&bits, probe->out->bytes + offset, size);
    return bits;
}

bool probe_allows(const Probe *probe, uint64_t offset, unsigned size, uint64_t bits)
{
    uint8_t actual[PROBE_BYTES];
    memcpy(actual, probe->out->bytes, PROBE_BYTES);
    memcpy(actual + offset, &bits, size);
    InterpComparison comparison;
    return interp_compare(probe->run, probe->out, actual, &comparison);
}

InterpComparison probe_compare(const Probe *probe)
{
    InterpComparison comparison;
    EXPECT(interp_compare(probe->run, probe->out, probe->out->bytes, &comparison),
           "the interpreter's own result is not allowed: only %s", comparison.allowed);
    return comparison;
}

void probe_free(Probe *probe)
{
    interp_free(probe->run);
    interp_program_free(probe->program);
    ir_module_free(probe->module);
    source_free(probe->source);
    memory_free(&probe->memory);
    VEC_FREE(&probe->launch.arguments);
}
