#include "api/loading.h"

#include "api/call/caller.h"
#include "api/call/ir_types.h"
#include "api/clang/source.h"
#include "api/clang/translation.h"
#include "core/kernel_name.h"
#include "frontend/load.h"
#include "isa/asm/load.h"
#include "isa/object/wave_size.h"

static FunctionCall *new_call(Module *module)
{
    module->call = ARENA_NEW(&module->arena, FunctionCall, 1);
    module->call->arena = &module->arena;
    return module->call;
}

/* A compiled shader is not called: it starts with the registers that --set gives it. */
static bool choose_only_entry(Module *module, const ModuleOptions *options, Diag *diag)
{
    IrFunction *function = choose_ir_function(module->ir, options->only_launch->kernel, diag);
    if (function && !ir_is_kernel(function) && (options->interpret || !ir_is_shader(function)))
        function = caller_add(new_call(module), function, NULL, options->only_launch, diag);
    module->only_entry = function ? function->name : NULL;
    return function != NULL;
}

/* Takes `source`, which is NULL if reading it failed. */
static bool load_ir(Module *module, Source *source, const ModuleOptions *options, Diag *diag)
{
    module->source = source;
    module->ir = module->source ? ir_parse(module->source, diag) : NULL;
    if (!module->ir || !choose_ir_target(module->ir, options->mcpu, &module->target, diag) ||
        !target_choose_wave(&module->target, options->wave_lanes, diag) ||
        (options->only_launch && !module->only_entry && !choose_only_entry(module, options, diag)))
        return false;
    declare_ir_kernels(module->ir, &module->declarations);
    if (options->interpret)
        return true;
    module->program =
        compile_ir_program(module->ir, &module->target, module->only_entry, module->base, diag);
    return module->program != NULL;
}

static bool load_machine_code(Module *module, const char *name, const void *bytes, size_t size,
                              const ModuleOptions *options, Diag *diag)
{
    if (options->interpret)
        return diag_error_in(
            diag, name,
            "the interpreter takes LLVM IR or source code; 'gcnsim run' takes machine code");
    if (options->mcpu && !target_parse(options->mcpu, &module->target, NO_LOC, diag))
        return false;
    ProgramOptions linking = {.target = options->mcpu ? &module->target : NULL,
                              .wave_lanes = options->wave_lanes,
                              .base = module->base,
                              .inputs = options->assembly};
    module->program = program_from_bytes(name, bytes, size, &linking, diag);
    if (module->program)
        module->target = *module->program->target;
    return module->program != NULL;
}

static bool load_bitcode(Module *module, const SourceFile *file, const ModuleOptions *options,
                         Diag *diag)
{
    Text ir = {0};
    bool ok = disassemble_bitcode(file, &ir, diag) &&
              load_ir(module, source_of_generated_ir(file->name, &ir, diag), options, diag);
    text_free(&ir);
    return ok;
}

/* Only the author's own functions are offered. NULL after an error. */
static const Declaration *choose_declared(const Translation *translation, const char *name,
                                          Diag *diag)
{
    const Declarations *all = &translation->declarations;
    VEC(const char *) symbols = {0};
    FOR_EACH(declaration, &all->list)
        if (declaration->is_kernel)
            VEC_PUSH(&symbols, declaration->symbol);
    size_t kernels = symbols.count;
    FOR_EACH(declaration, &all->list)
        if (!declaration->is_kernel)
            VEC_PUSH(&symbols, declaration->symbol);
    size_t chosen =
        kernel_choose(translation->file->name, symbols.items, symbols.count, kernels, name, diag);
    const Declaration *found =
        chosen < symbols.count ? declarations_find(all, symbols.items[chosen]) : NULL;
    VEC_FREE(&symbols);
    return found;
}

static bool load_translation(Module *module, Translation *translation, const ModuleOptions *options,
                             Diag *diag)
{
    const char *name = translation->file->name;
    if (options->only_launch) {
        const Declaration *chosen =
            choose_declared(translation, options->only_launch->kernel, diag);
        if (!chosen)
            return false;
        module->only_entry = chosen->is_kernel
                                 ? chosen->symbol
                                 : caller_append(new_call(module), &translation->ir, name, chosen,
                                                 options->only_launch, diag);
        if (!module->only_entry)
            return false;
    }
    Text made = {0};
    bool ok = translation_finish(translation, true, &made, diag) &&
              (options->interpret
                   ? load_ir(module, source_of_generated_ir(name, &made, diag), options, diag)
                   : load_machine_code(module, arena_printf(&module->arena, "%s (compiled)", name),
                                       made.data, made.length, options, diag));
    text_free(&made);
    return ok;
}

static bool load_source_code(Module *module, const SourceFile *file, const ModuleOptions *options,
                             Diag *diag)
{
    Translation translation;
    bool ok = translation_begin(&translation, file, diag) &&
              load_translation(module, &translation, options, diag);
    arena_free(&module->declarations.arena);
    module->declarations = translation.declarations;
    translation.declarations = (Declarations){0};
    translation_free(&translation);
    return ok;
}

bool module_read(Module *module, const char *name, const void *bytes, size_t size,
                 const ModuleOptions *options, Diag *diag)
{
    SourceFile file = {.name = name,
                       .bytes = bytes,
                       .size = size,
                       .mcpu = options->mcpu,
                       .wave_lanes = options->wave_lanes,
                       .inputs = &options->source,
                       .keeps_debug_info = true,
                       .ends_as_ir = options->interpret};
    if (is_source_code(name))
        return load_source_code(module, &file, options, diag);
    if (is_bitcode(name, bytes, size))
        return load_bitcode(module, &file, options, diag);
    return looks_like_ir(name, bytes, size)
               ? load_ir(module, source_from_bytes(name, bytes, size, diag), options, diag)
               : load_machine_code(module, name, bytes, size, options, diag);
}
