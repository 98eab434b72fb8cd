#include "api/run/setup.h"

#include "core/file.h"
#include "core/limits.h"
#include "frontend/load.h"
#include "isa/asm/load.h"

#include <string.h>

static bool load_ir(Setup *setup, const char *name, const Text *bytes, bool interpret, Diag *diag)
{
    setup->source = source_from_bytes(name, bytes->data, bytes->length, diag);
    setup->module = setup->source ? ir_parse(setup->source, diag) : NULL;
    if (!setup->module ||
        !choose_ir_target(setup->module, setup->request->mcpu, &setup->target, diag))
        return false;
    const IrFunction *function = choose_ir_function(setup->module, setup->request->kernel, diag);
    if (!function)
        return false;
    if (interpret) {
        setup->function = function;
        setup->interpreted = interp_prepare(setup->module, function);
        setup->signature = interp_signature(setup->interpreted);
        return true;
    }
    const char *chosen = function->name;
    if (!ir_is_kernel(function) && !ir_is_shader(function))
        return diag_error(diag, function->global->loc,
                          "%s is not an amdgpu_kernel, so it cannot be launched; "
                          "'gcnsim diff' runs plain functions",
                          chosen);
    setup->program = compile_ir_program(setup->module, &setup->target, chosen, 0, diag);
    setup->kernel = setup->program ? program_select_kernel(setup->program, chosen, diag) : NULL;
    return setup->kernel != NULL;
}

static bool load_machine_code(Setup *setup, const char *name, const Text *bytes, Diag *diag)
{
    const char *mcpu = setup->request->mcpu;
    if (mcpu && !target_parse(mcpu, &setup->target, NO_LOC, diag))
        return false;
    ProgramOptions options = {.target = mcpu ? &setup->target : NULL,
                              .inputs = setup->request->assembly};
    setup->program = program_from_bytes(name, text_string(bytes), bytes->length, &options, diag);
    if (!setup->program)
        return false;
    setup->target = *setup->program->target;
    setup->kernel = program_select_kernel(setup->program, setup->request->kernel, diag);
    return setup->kernel != NULL;
}

static bool load(Setup *setup, const char *name, const Text *bytes, bool interpret, Diag *diag)
{
    if (file_has_extension(name, ".case"))
        return diag_error_in(diag, name, "this is a case file; write @%s, or use 'gcnsim test'",
                             name);
    if (file_has_extension(name, ".cl") || file_has_extension(name, ".hip"))
        return diag_error_in(
            diag, name,
            "this is source code; compile it with clang to IR, assembly or a code object");
    if (looks_like_ir(name, bytes->data, bytes->length))
        return load_ir(setup, name, bytes, interpret, diag);
    if (interpret)
        return diag_error_in(
            diag, name, "the interpreter takes LLVM IR (.ll); 'gcnsim run' takes machine code");
    return load_machine_code(setup, name, bytes, diag);
}

bool setup_open(Setup *setup, const char *path, const LaunchRequest *request, bool interpret,
                Diag *diag)
{
    *setup = (Setup){.request = request};
    Text bytes = {0};
    bool ok = file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, diag) &&
              load(setup, file_display_name(path), &bytes, interpret, diag);
    text_free(&bytes);
    if (ok && interpret && request->settings.count)
        return diag_error(diag, request->settings.items[0].loc,
                          "--set names a register, and the interpreter has none");
    if (ok && !interpret) {
        setup->signature = &setup->kernel->signature;
        setup->simulator = sim_create(setup->program, request->host, diag);
        ok = setup->simulator != NULL;
    }
    if (!ok || !setup_reset(setup, diag))
        return false;
    request_check_types(request, setup->signature, diag);
    launch_check_uniform(&setup->launch, setup->signature, diag);
    return true;
}

static bool bind_variable(const Setup *setup, const ArgumentRequest *given, Memory *memory,
                          Diag *diag)
{
    const char *name = given->key + 1;
    const Symbol *symbol = setup->program ? program_find_symbol(setup->program, name) : NULL;
    const IrGlobal *global = setup->program ? NULL : ir_find_global(setup->module, name);
    if (symbol ? symbol->kind != SYMBOL_UNDEFINED
               : !global || global->kind != IR_GLOBAL_VARIABLE || global->initializer)
        return diag_error(diag, given->loc,
                          "the program uses no variable '%s' that it only declares", name);
    return memory_named(memory, name) ||
           request_bind_variable(setup->request, given, symbol ? symbol->address : 0, memory, diag);
}

bool setup_bind(const Setup *setup, Memory *memory, Launch *launch, Diag *diag)
{
    bool ok = request_bind(setup->request, setup->signature, memory, launch, diag);
    for (size_t i = setup->request->arguments.count; ok && i-- > 0;) {
        const ArgumentRequest *given = &setup->request->arguments.items[i];
        ok = given->key[0] != '@' || bind_variable(setup, given, memory, diag);
    }
    return ok;
}

bool setup_reset(Setup *setup, Diag *diag)
{
    memory_free(&setup->memory);
    if (!setup_bind(setup, &setup->memory, &setup->launch, diag))
        return false;
    return setup->program ? program_map(setup->program, &setup->memory, diag)
                          : interp_add_globals(setup->interpreted, &setup->memory, diag);
}

void setup_close(Setup *setup)
{
    memory_free(&setup->memory);
    if (setup->simulator)
        sim_free(setup->simulator);
    if (setup->program)
        program_free(setup->program);
    if (setup->interpreted)
        interp_program_free(setup->interpreted);
    ir_module_free(setup->module);
    source_free(setup->source);
    *setup = (Setup){0};
}
