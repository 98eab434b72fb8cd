#include "frontend/ir/constructors.h"

#include "frontend/ir/build.h"

enum { FIELD_PRIORITY, FIELD_CALLEE, FIELD_KEY };

static int by_priority(const void *left, const void *right)
{
    const IrListedCall *a = left, *b = right;
    return a->priority != b->priority ? (a->priority > b->priority) - (a->priority < b->priority)
                                      : (a->position > b->position) - (a->position < b->position);
}

/* An entry belongs to the module that defines its key. */
static bool belongs_elsewhere(const IrValue *entry)
{
    const IrValue *key = entry->operand_count > FIELD_KEY ? entry->operands[FIELD_KEY] : NULL;
    while (key && key->kind == IR_VALUE_EXPR)
        key = key->operands[0];
    if (!key || key->kind != IR_VALUE_GLOBAL)
        return false;
    return key->global->function ? !key->global->function->first : !key->global->initializer;
}

IrListedCalls ir_listed_calls(Arena *arena, const IrModule *module, const char *list)
{
    IrListedCalls calls = {0};
    const IrGlobal *global = ir_find_global(module, list);
    const IrValue *entries = global ? global->initializer : NULL;
    for (uint32_t i = 0; entries && i < entries->operand_count; i++) {
        const IrValue *entry = entries->operands[i];
        /* A null function ends the list. */
        if (entry->operand_count <= FIELD_CALLEE || ir_is_zero(entry->operands[FIELD_CALLEE]))
            break;
        uint64_t priority;
        if (ir_constant_bits(entry->operands[FIELD_PRIORITY], &priority) &&
            !belongs_elsewhere(entry))
            VEC_PUSH_IN(arena, &calls,
                        (IrListedCall){(uint32_t)MIN_OF(priority, IR_DEFAULT_PRIORITY), i,
                                       entry->operands[FIELD_CALLEE]});
    }
    if (calls.count)
        qsort(calls.items, calls.count, sizeof *calls.items, by_priority);
    return calls;
}

bool ir_is_init_kernel(const IrFunction *function)
{
    return function->first && ir_is_kernel(function) &&
           ir_find_attr(&function->attrs, IR_INIT_ATTRIBUTE);
}

/* A module may have its own IR_INIT_KERNEL. If that walks the linker's array, it stands for the
 * constructors; otherwise it runs in their place. */
IrListedCalls ir_startup_calls(Arena *arena, const IrModule *module)
{
    const IrFunction *own = ir_find_function(module, IR_INIT_KERNEL);
    bool replaced = own && ir_is_init_kernel(own) && !ir_find_global(module, "__init_array_start");
    IrListedCalls calls =
        replaced ? (IrListedCalls){0} : ir_listed_calls(arena, module, IR_CONSTRUCTORS);
    FOR_EACH(function, &module->functions)
        if (ir_is_init_kernel(*function) && (*function != own || replaced))
            VEC_PUSH_IN(arena, &calls, (IrListedCall){.callee = (*function)->global->address});
    return calls;
}

IrModule *ir_extract_program(const IrModule *module, const IrGlobal *const *roots, size_t count)
{
    VEC(const IrGlobal *) all = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&all, roots[i]);
    const IrGlobal *constructors = ir_find_global(module, IR_CONSTRUCTORS);
    if (constructors)
        VEC_PUSH(&all, constructors);
    FOR_EACH(function, &module->functions)
        if (ir_is_init_kernel(*function))
            VEC_PUSH(&all, (*function)->global);
    IrModule *program = ir_extract_module(module, all.items, all.count);
    VEC_FREE(&all);
    return program;
}
