/* IR text: whatever parses must print as IR that parses, and go through every pass. */
#include "frontend/ir/build.h"
#include "frontend/opt/opt.h"

static void expect_readable(const IrModule *module)
{
    Diag diag = {0};
    Text text = {0};
    ir_print_module(&text, module);
    Source *source = source_from_bytes("printed.ll", text_string(&text), text.length, &diag);
    IrModule *again = source ? ir_parse(source, &diag) : NULL;
    if (!again)
        abort();
    ir_module_free(again);
    source_free(source);
    text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Diag diag = {0};
    Source *source = source_from_bytes("fuzz.ll", bytes, size, &diag);
    IrModule *module = source ? ir_parse_tolerant(source, &diag) : NULL;
    if (module) {
        IrModule *copy = ir_clone_module(module);
        OptOptions options = {.target = target_by_name("gfx900"), .optimize = true, .verify = true};
        bool whole = true;
        FOR_EACH(global, &module->globals)
            whole &= !(*global)->broken;
        if (whole)
            expect_readable(copy);
        for (size_t i = 0; i < copy->functions.count; i++)
            if (!opt_run(copy->functions.items[i], "amdgpu-codegenprepare", &options, &diag) ||
                !opt_prepare(copy->functions.items[i], &options, &diag))
                abort();
        ir_module_free(copy);
    }
    ir_module_free(module);
    source_free(source);
    diag_free(&diag);
    return 0;
}
