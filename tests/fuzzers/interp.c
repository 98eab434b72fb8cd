/* Runs every function of whatever IR parses, tracked and not, with all pointers on one buffer. */
#include "frontend/interp/interp.h"
#include "frontend/ir/ir.h"

enum { BUFFER_BYTES = 1024, MAX_FUNCTIONS = 4, MAX_GLOBAL_BYTES = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void run(const InterpProgram *program, bool track)
{
    Memory memory = {0};
    Diag diag = {0};
    Launch launch = {.grid = {3, 1, 1}, .group = {3, 1, 1}, .dimensions = 1, .max_steps = 300};
    Region *buffer = memory_add(&memory, REGION_BUFFER, "the buffer", BUFFER_BYTES, &diag);
    const Signature *signature = interp_signature(program);
    for (size_t i = 0; i < signature->param_count; i++) {
        Argument argument = {.param = signature->params[i], .lds_bytes = BUFFER_BYTES};
        if (argument.param.kind == PARAM_BUFFER)
            argument.value = (const uint8_t *)&buffer->base;
        VEC_PUSH_IN(&memory.arena, &launch.arguments, argument);
    }
    Interp *interp = interp_start(program, &launch, &memory,
                                  &(InterpOptions){.track = track, .results = buffer});
    InterpComparison comparison;
    if (interp_run(interp)->outcome == INTERP_DONE && track &&
        !interp_compare(interp, buffer, buffer->bytes, &comparison))
        abort(); /* its own result must be an allowed one */
    interp_free(interp);
    memory_free(&memory);
    diag_free(&diag);
}

static bool has_large_global(const IrModule *module)
{
    FOR_EACH(global, &module->globals)
        if ((*global)->type && (*global)->type->size > MAX_GLOBAL_BYTES)
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    Source *source = source_from_bytes("fuzz.ll", data, size, &diag);
    IrModule *module = source ? ir_parse_tolerant(source, &diag) : NULL;
    size_t count = module && !has_large_global(module) ? module->functions.count : 0;
    for (size_t i = 0, tried = 0; i < count && tried < MAX_FUNCTIONS; i++) {
        if (!module->functions.items[i]->first)
            continue;
        InterpProgram *program = interp_prepare(module, module->functions.items[i], NULL);
        run(program, true);
        run(program, false);
        interp_program_free(program);
        tried++;
    }
    ir_module_free(module);
    if (source)
        source_free(source);
    diag_free(&diag);
    return 0;
}
