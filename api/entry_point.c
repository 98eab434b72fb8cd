/* The entry points of a module, and how they run on either engine. */
#include "api/call/call.h"
#include "api/module.h"
#include "core/kernel_name.h"
#include "frontend/ir/target.h"
#include "frontend/load.h"
#include "sim/constructors.h"

/* A kernel or a function may also be named as it is in C++. */
static const Kernel *choose_kernel(const Program *program, const char *name, Diag *diag)
{
    Diag ignored = {0};
    VEC(const char *) symbols = {0};
    FOR_EACH(kernel, &program->kernels)
        VEC_PUSH_IN(&ignored.arena, &symbols, kernel->signature.name);
    FOR_EACH(symbol, &program->symbols)
        if (symbol->kind == SYMBOL_FUNCTION && !program_find_kernel(program, symbol->name))
            VEC_PUSH_IN(&ignored.arena, &symbols, symbol->name);
    size_t count = symbols.count;
    size_t chosen = name && !program_find_symbol(program, name)
                        ? kernel_choose(program->name, symbols.items, count, count, name, &ignored)
                        : count;
    name = chosen < count ? symbols.items[chosen] : name;
    diag_free(&ignored);
    return program_select_kernel(program, name, diag);
}

static const Signature *as_declared(Module *module, const Signature *signature)
{
    const Declaration *declaration = declarations_find(&module->declarations, signature->name);
    if (!declaration && !module->call)
        return signature;
    Signature declared = module->call ? call_signature(module->call, signature)
                                      : declaration_apply(declaration, *signature, &module->arena);
    return arena_copy(&module->arena, &declared, sizeof declared);
}

const EntryPoint *module_entry(Module *module, const char *name, Diag *diag)
{
    EntryPoint wanted = {.module = module};
    name = module->only_entry ? module->only_entry : name;
    if (module->program)
        wanted.kernel = choose_kernel(module->program, name, diag);
    else
        wanted.function = choose_ir_function(module->ir, name, diag);
    if (!wanted.kernel && !wanted.function)
        return NULL;
    FOR_EACH(known, &module->entries)
        if ((*known)->kernel == wanted.kernel && (*known)->function == wanted.function)
            return *known;

    EntryPoint *entry = HEAP_NEW(EntryPoint, 1);
    *entry = wanted;
    entry->target = entry->kernel ? *entry->kernel->target
                                  : ir_function_target(entry->function, &module->target);
    if (entry->function)
        entry->interpreted = interp_prepare(module->ir, entry->function, &entry->target);
    entry->signature = as_declared(module, entry->kernel ? &entry->kernel->signature
                                                         : interp_signature(entry->interpreted));
    VEC_PUSH(&module->entries, entry);
    return entry;
}

/* The device's memory, in which names now mean this module's variables. */
static Memory *memory_for(const Module *module)
{
    module->device->memory.scope = module;
    return &module->device->memory;
}

bool entry_map(const EntryPoint *entry, Diag *diag)
{
    Module *module = entry->module;
    module->constructed = false;
    return entry->kernel ? program_map(module->program, memory_for(module), diag)
                         : interp_add_globals(entry->interpreted, memory_for(module), diag);
}

bool module_start(Module *module, Diag *diag)
{
    if (!module->program)
        return true;
    Launch launch = {0};
    device_attach(module->device, &launch);
    SimJob job = {.launch = &launch, .memory = memory_for(module)};
    SimResult result = {0};
    bool ok = program_map(module->program, job.memory, diag) &&
              constructors_run_once(module->simulator, &job, &result, diag);
    text_add(&module->printed, text_string(&result.printed));
    device_note_fault(module->device, result.fault);
    if (ok && result.fault) {
        Text place = {0};
        place_render(&result.fault->place, &place);
        ok = diag_error_in(diag, text_string(&place), "an init kernel faulted: %s",
                           result.fault->message);
        text_free(&place);
    }
    sim_result_free(&result);
    return ok;
}

bool entry_take_result(const EntryPoint *entry, const Interp *run, SimResult *result, Diag *diag)
{
    const InterpResult *ended = interp_result(run);
    result->seconds = ended->seconds;
    result->waves = ended->waves;
    result->instructions = ended->instructions;
    text_add_bytes(&result->printed, interp_printed(run)->data, interp_printed(run)->length);
    if (ended->outcome == INTERP_UNSUPPORTED)
        return diag_error(diag, ended->inst ? ended->inst->loc : entry->function->global->loc, "%s",
                          ended->finding.message);
    if (ended->outcome != INTERP_DONE) {
        findings_add(&result->storage, &ended->finding);
        result->fault = result->storage.list.items;
    }
    return true;
}

static bool interpret(const EntryPoint *entry, const Launch *launch, SimResult *result, Diag *diag)
{
    Module *module = entry->module;
    InterpOptions options = {.constructed = module->constructed};
    Interp *run = interp_start(entry->interpreted, launch, memory_for(module), &options);
    module->constructed |= interp_result(run)->outcome <= INTERP_DONE;
    interp_run(run);
    bool ok = entry_take_result(entry, run, result, diag);
    interp_free(run);
    return ok;
}

SimJob entry_job(const EntryPoint *entry, const Launch *launch, const Observer *observers,
                 size_t observer_count)
{
    return (SimJob){.kernel = entry->kernel,
                    .launch = launch,
                    .memory = memory_for(entry->module),
                    .observers = observers,
                    .observer_count = observer_count};
}

bool entry_run(const EntryPoint *entry, const Launch *launch, const Observer *observers,
               size_t observer_count, SimResult *result, Diag *diag)
{
    Module *module = entry->module;
    SimJob job = entry_job(entry, launch, observers, observer_count);
    *result = (SimResult){0};
    bool ok = entry->kernel ? sim_run(module->simulator, &job, result, diag)
                            : interpret(entry, launch, result, diag);
    device_note_fault(module->device, result->fault);
    return ok;
}
