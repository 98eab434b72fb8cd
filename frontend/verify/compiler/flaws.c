#include "frontend/verify/compiler/flaws.h"

#include <ctype.h>
#include <string.h>

enum { MOST_QUOTED_BYTES = 120 };

/* The assembler and the loader use these words for what is valid, and for nothing else. */
static bool names_a_gap(const char *message)
{
    return strstr(message, "not supported") || strstr(message, "are supported") ||
           strstr(message, "the limit of");
}

void explain_refusal(Build *build, const Diagnostic *error)
{
    bool valid = names_a_gap(error->message);
    build->verdict = valid ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
    text_printf(&build->reason, "the compiled code %s: %s",
                valid ? "cannot be loaded" : "is not valid", error->message);
    const char *line = error->excerpt ? error->excerpt + strspn(error->excerpt, " \t") : "";
    size_t length = MIN_OF(strcspn(line, "\n"), MOST_QUOTED_BYTES);
    if (length)
        text_add(&build->reason, ", in: ");
    for (size_t i = 0; i < length; i++)
        text_add_char(&build->reason, isprint((unsigned char)line[i]) ? line[i] : ' ');
}

/* A variable in LDS has an offset rather than a definition. */
static bool must_be_emitted(const IrGlobal *global)
{
    if (global->space == IR_SPACE_LOCAL)
        return false;
    bool defined = global->function ? global->function->first != NULL : global->initializer != NULL;
    return defined && !(global->linkage && string_equal(global->linkage, "available_externally"));
}

/* Any other undefined symbol may be one of a runtime library's. */
static const Symbol *missing_definition(const Program *program, const IrModule *module)
{
    FOR_EACH(symbol, &program->symbols) {
        if (symbol->kind != SYMBOL_UNDEFINED)
            continue;
        const IrGlobal *global = ir_find_global(module, symbol->name);
        if (global && must_be_emitted(global))
            return symbol;
    }
    return NULL;
}

/* A compiler takes an intrinsic that it does not know for a function. */
static const Symbol *called_intrinsic(const Program *program)
{
    FOR_EACH(symbol, &program->symbols)
        if (symbol->kind == SYMBOL_UNDEFINED && starts_with(symbol->name, "llvm.") &&
            ir_intrinsic_named(symbol->name) > IR_UNKNOWN_INTRINSIC)
            return symbol;
    return NULL;
}

bool is_incomplete(const Program *program, const Harness *harness, Text *reason)
{
    const IrFunction *entry = harness_entry(harness);
    const Kernel *kernel = program_find_entry(program, entry->name);
    const Symbol *missing = missing_definition(program, entry->module);
    const Symbol *intrinsic = called_intrinsic(program);
    if (!kernel)
        text_add(reason, "the compiled code does not have this function");
    else if (ir_is_kernel(entry) && (kernel->abi == ABI_SHADER ||
                                     (kernel->abi == ABI_LISTING && program->code_object_version)))
        text_add(reason, "the compiled code has no descriptor for this kernel");
    else if (missing)
        text_printf(reason, "the compiled code uses %s, but does not define it", missing->name);
    else if (intrinsic)
        text_printf(reason, "the compiled code calls %s as a function", intrinsic->name);
    else
        return false;
    return true;
}
