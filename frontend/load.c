#include "frontend/load.h"

#include "core/file.h"
#include "core/kernel_name.h"
#include "frontend/ir/constructors.h"
#include "frontend/lower/lower.h"
#include "isa/asm/load.h"
#include "isa/run_line.h"

#include <string.h>

static bool has_definition_line(const char *bytes, size_t size)
{
    static const char word[] = "\ndefine ";
    size_t length = sizeof word - 1;
    return memmem(bytes, size, word, length) ||
           (size >= length && memcmp(bytes, word + 1, length - 1) == 0);
}

bool looks_like_ir(const char *name, const char *bytes, size_t size)
{
    if (file_has_extension(name, ".ll"))
        return true;
    return size && !file_has_extension(name, ".s") && !memchr(bytes, '\0', size) &&
           has_definition_line(bytes, size);
}

bool choose_ir_target(const IrModule *module, const char *mcpu, Target *target, Diag *diag)
{
    if (mcpu)
        return target_parse(mcpu, target, NO_LOC, diag);
    FOR_EACH(function, &module->functions) {
        const char *cpu =
            (*function)->first ? ir_attr_value(&(*function)->attrs, "target-cpu") : NULL;
        if (cpu && *cpu && !starts_with(cpu, "generic"))
            return target_parse(cpu, target, (*function)->global->loc, diag);
    }
    if (!run_line_target(module->source, target))
        *target = *default_target();
    return true;
}

static bool is_usual_choice(const IrFunction *function)
{
    return ir_is_kernel(function) && !ir_is_init_kernel(function);
}

IrFunction *choose_ir_function(const IrModule *module, const char *name, Diag *diag)
{
    name = name ? name + (name[0] == '@') : NULL;
    IrFunction *named = name ? ir_find_function(module, name) : NULL;
    if (named && named->first)
        return named;
    VEC(const char *) symbols = {0};
    FOR_EACH(function, &module->functions)
        if ((*function)->first && is_usual_choice(*function))
            VEC_PUSH(&symbols, (*function)->name);
    size_t kernels = symbols.count;
    FOR_EACH(function, &module->functions)
        if ((*function)->first && !is_usual_choice(*function))
            VEC_PUSH(&symbols, (*function)->name);
    size_t chosen =
        kernel_choose(module->source->name, symbols.items, symbols.count, kernels, name, diag);
    named = chosen < symbols.count ? ir_find_function(module, symbols.items[chosen]) : NULL;
    VEC_FREE(&symbols);
    return named;
}

Program *compile_ir_program(IrModule *module, const Target *target, const char *only, uint64_t base,
                            Diag *diag)
{
    Text text = {0};
    Source *assembly = NULL;
    if (lower_module(module, target, &(LowerOptions){.line_directives = true, .only = only}, &text,
                     diag) == LOWER_OK)
        assembly =
            source_from_bytes(arena_printf(&module->arena, "%s (compiled)", module->source->name),
                              text.data, text.length, diag);
    ProgramOptions options = {.target = target, .base = base, .compiled_from = module->source};
    Program *program = assembly ? program_from_assembly(assembly, &options, diag) : NULL;
    source_free(assembly);
    text_free(&text);
    return program;
}
