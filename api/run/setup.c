#include "api/run/setup.h"

#include "api/call/registers.h"
#include "api/run/state.h"
#include "frontend/ir/ir.h"

#include <inttypes.h>
#include <string.h>

static bool check_wave(const Setup *setup, Diag *diag)
{
    unsigned asked = setup->request->wave_lanes, own = target_wave_lanes(&setup->entry->target);
    return !asked || asked == own ||
           diag_error(diag, NO_LOC, "--wave is %u, but %s is made for waves of %u lanes", asked,
                      setup->entry->signature->name, own);
}

static bool check_lane_values(const Setup *setup, Diag *diag)
{
    unsigned lanes = target_wave_lanes(&setup->entry->target);
    FOR_EACH(setting, &setup->launch.settings)
        for (unsigned lane = lanes; setting->kind == SETTING_PER_LANE && lane < WAVE_LANES; lane++)
            if (setting->lanes[lane])
                return diag_error(diag, setting->loc, "%s holds at most %u values in a wave%u",
                                  setting->name, lanes, lanes);
    return true;
}

/* The entry of a function in machine code gets the signature that the call has worked out. */
static bool prepare_call(Setup *setup, Diag *diag)
{
    Module *module = setup->module;
    const Kernel *kernel = setup->entry->kernel;
    setup->call = module->call;
    if (setup->call || !kernel || !call_is_wanted(kernel, setup->request))
        return !setup->request->returns ||
               diag_error(diag, NO_LOC,
                          "--returns is for a function in machine code, which %s is not",
                          setup->entry->signature->name);
    FunctionCall *call = ARENA_NEW(&module->arena, FunctionCall, 1);
    call->arena = &module->arena;
    if (!call_in_registers(call, kernel, setup->request, diag))
        return false;
    Signature signature = call_signature(call, NULL);
    EntryPoint entry = *setup->entry;
    entry.signature = arena_copy(call->arena, &signature, sizeof signature);
    setup->entry = arena_copy(call->arena, &entry, sizeof entry);
    setup->call = call;
    return true;
}

bool setup_open(Setup *setup, const char *path, const LaunchRequest *request, bool interpret,
                Diag *diag)
{
    return setup_open_bytes(setup, path, NULL, request, interpret, diag);
}

bool setup_open_bytes(Setup *setup, const char *path, const Text *bytes,
                      const LaunchRequest *request, bool interpret, Diag *diag)
{
    ModuleOptions options = {.mcpu = request->mcpu,
                             .wave_lanes = request->wave_lanes,
                             .host = request->host,
                             .base = request->load_address,
                             .assembly = request->assembly,
                             .source = request->source,
                             .interpret = interpret,
                             .only_launch = request};
    *setup = (Setup){.request = request, .device = gcnsim_open()};
    setup->module =
        bytes ? module_open(setup->device, path, text_string(bytes), bytes->length, &options, diag)
              : module_open_file(setup->device, path, &options, diag);
    setup->entry = setup->module ? module_entry(setup->module, request->kernel, diag) : NULL;
    if (!setup->entry)
        return false;
    if (!check_wave(setup, diag) || !prepare_call(setup, diag))
        return false;
    if (interpret && request->settings.count)
        return diag_error(diag, request->settings.items[0].loc,
                          "--set names a register, and the interpreter has none");
    if (!setup_reset(setup, diag) || !check_lane_values(setup, diag))
        return false;
    request_check_types(request, setup->entry->signature, diag);
    launch_check_uniform(&setup->launch, setup->entry->signature, diag);
    return true;
}

static bool is_variable(const ArgumentRequest *given)
{
    return given->key[0] == '@';
}

/* One that has a value already may be given another if the compiler has allowed for that, as it
 * does for HIP's, which hipMemcpyToSymbol can set. */
static bool host_may_set(const Module *module, const char *name)
{
    const IrGlobal *global = module->ir ? ir_find_global(module->ir, name) : NULL;
    return module->ir ? global && global->externally_initialized && global->initializer
                      : declarations_let_host_set(&module->declarations, name);
}

static bool set_variable(const Setup *setup, const ArgumentRequest *given, Memory *memory,
                         Diag *diag)
{
    const char *name = given->key + 1;
    const Program *program = setup->module->program;
    const Symbol *symbol = program ? program_find_symbol(program, name) : NULL;
    if (!program && !interp_add_globals(setup->entry->interpreted, memory, diag))
        return false;
    if (symbol && !memory_find(memory, symbol->address) && !program_map(program, memory, diag))
        return false;
    const Region *region = symbol    ? memory_find(memory, symbol->address)
                           : program ? NULL
                                     : memory_named(memory, name);
    if (!region)
        return diag_error(diag, given->loc, "%s does not use the variable '%s'",
                          setup->entry->signature->name, name);
    uint64_t size = symbol ? symbol->size : region->size;
    if (given->data.size > size)
        return diag_error(diag, given->loc, "%s holds %" PRIu64 " bytes, but is given %" PRIu64,
                          name, size, given->data.size);
    uint8_t *bytes = region->bytes + (symbol ? symbol->address - region->base : 0);
    memset(bytes, 0, given->data.size);
    return data_fill(&given->data, request_seed_for(setup->request, name), bytes, diag);
}

static bool bind_variable(const Setup *setup, const ArgumentRequest *given, Memory *memory,
                          Diag *diag)
{
    const char *name = given->key + 1;
    const Symbol *symbol =
        setup->module->program ? program_find_symbol(setup->module->program, name) : NULL;
    const IrGlobal *global =
        setup->module->program ? NULL : ir_find_global(setup->module->ir, name);
    if (symbol ? symbol->kind != SYMBOL_UNDEFINED
               : !global || global->kind != IR_GLOBAL_VARIABLE || global->initializer)
        return diag_error(
            diag, given->loc,
            "the program uses no variable '%s' that it only declares, or lets the host set", name);
    return memory_named(memory, name) ||
           request_bind_variable(setup->request, given, symbol ? symbol->address : 0, memory, diag);
}

bool setup_bind(const Setup *setup, Memory *memory, Launch *launch, Diag *diag)
{
    const FunctionCall *call = setup->call;
    bool ok = request_bind(call ? &call->request : setup->request, setup->entry->signature, memory,
                           launch, diag);
    if (ok && call && call->in_registers)
        call_set_registers(call, setup->entry->kernel, memory, launch);
    for (size_t i = setup->request->arguments.count; ok && i-- > 0;) {
        const ArgumentRequest *given = &setup->request->arguments.items[i];
        ok = !is_variable(given) || host_may_set(setup->module, given->key + 1) ||
             bind_variable(setup, given, memory, diag);
    }
    ok = ok && state_restore(setup->request, setup->entry, memory, launch, diag);
    FOR_EACH(given, &setup->request->arguments)
        if (ok && is_variable(given) && host_may_set(setup->module, given->key + 1))
            ok = set_variable(setup, given, memory, diag);
    return ok;
}

/* The state of a device, or a variable, has needed the program already. */
static bool is_mapped(const Setup *setup)
{
    FOR_EACH(region, &setup->device->memory.regions)
        if (setup->module->program && (*region)->kind == REGION_PROGRAM)
            return true;
    return false;
}

bool setup_reset(Setup *setup, Diag *diag)
{
    memory_free(&setup->device->memory);
    return setup_bind(setup, &setup->device->memory, &setup->launch, diag) &&
           (is_mapped(setup) || entry_map(setup->entry, diag));
}

void setup_describe_engine(const Setup *setup, const char *interpreted, Text *out)
{
    const Target *target = &setup->entry->target;
    if (setup->module->program)
        text_printf(out, "on %s", target->name);
    else
        text_add(out, interpreted);
    if (target_has(target, FEATURE_WAVE32))
        text_printf(out, " (wave%u)", target_wave_lanes(target));
}

void setup_close(Setup *setup)
{
    gcnsim_close(setup->device);
    *setup = (Setup){0};
}
