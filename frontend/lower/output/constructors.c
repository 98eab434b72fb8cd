/* Constructors and destructors as LLVM emits them: arrays that a linker joins, and a kernel that
 * calls each function between the linker's two symbols. */
#include "frontend/ir/constructors.h"

#include "frontend/ir/build.h"
#include "frontend/lower/output/output.h"

typedef struct {
    const char *list, *kernel, *attribute, *array;
    bool backwards;
} Phase;

static const Phase phases[] = {
    {IR_CONSTRUCTORS, IR_INIT_KERNEL, IR_INIT_ATTRIBUTE, "init_array", false},
    {IR_DESTRUCTORS, IR_FINI_KERNEL, IR_FINI_ATTRIBUTE, "fini_array", true},
};

static IrValue *array_bound(IrBuilder *b, const Phase *phase, const char *which)
{
    const char *name = arena_printf(&b->module->arena, "__%s_%s", phase->array, which);
    const IrType *word = ir_int_type(b->module, 64);
    IrGlobal *bound = ir_find_global(b->module, name);
    if (!bound)
        bound = ir_add_variable(b->module, name, word, IR_SPACE_GLOBAL);
    return ir_cast(b, IR_PTRTOINT, bound->address, word);
}

static void call_through(IrBuilder *b, IrFunction *model, IrValue *slot)
{
    const IrType *pointer = ir_pointer_type(b->module, IR_SPACE_FLAT, model->type);
    IrValue *address =
        ir_cast(b, IR_INTTOPTR, slot, ir_pointer_type(b->module, IR_SPACE_GLOBAL, pointer));
    IrValue *callee = ir_load(b, pointer, address, 0);
    ir_call(b, model, NULL, 0)->operands[0] = callee;
}

/* It runs in waves of the size that `first`, one of the functions that it calls, asks for. */
static void add_kernel(IrModule *module, const Phase *phase, const IrFunction *first)
{
    IrFunction *kernel =
        ir_add_function(module, phase->kernel,
                        ir_function_type(module, ir_type(module, IR_TYPE_VOID), NULL, 0, false));
    IrBlock *entry = ir_add_block(kernel, NULL, "entry"),
            *test = ir_add_block(kernel, NULL, "test");
    IrBlock *call = ir_add_block(kernel, NULL, "call"), *done = ir_add_block(kernel, NULL, "done");
    IrBuilder b = ir_at_end(entry);
    IrValue *start = array_bound(&b, phase, "start"), *end = array_bound(&b, phase, "end");
    ir_br(&b, test);
    b = ir_at_end(test);
    IrInst *at = ir_phi(&b, start->type);
    ir_cond_br(&b, ir_compare(&b, IR_EQ, at, phase->backwards ? start : end), done, call);
    b = ir_at_end(call);
    IrValue *next = ir_binary(&b, phase->backwards ? IR_SUB : IR_ADD, at,
                              ir_const_int(module, 64, sizeof(uint64_t)));
    call_through(&b, kernel, phase->backwards ? next : at);
    ir_br(&b, test);
    ir_add_incoming(at, phase->backwards ? end : start, entry);
    ir_add_incoming(at, next, call);
    b = ir_at_end(done);
    ir_ret(&b, NULL);
    kernel->convention = IR_CC_KERNEL;
    kernel->global->linkage = "weak_odr";
    ir_set_attr(module, &kernel->attrs, phase->attribute, "");
    ir_set_attr(module, &kernel->attrs, "amdgpu-flat-work-group-size", "1,1");
    const char *features = first ? ir_attr_value(&first->attrs, "target-features") : NULL;
    if (features)
        ir_set_attr(module, &kernel->attrs, "target-features", features);
    ir_refresh(kernel);
}

void add_constructor_kernels(IrModule *module)
{
    for (const Phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        IrListedCalls calls = ir_listed_calls(&module->arena, module, phase->list);
        if (calls.count && !ir_find_global(module, phase->kernel))
            add_kernel(module, phase, ir_function_at(calls.items[0].callee));
    }
}

static const Phase *phase_of_list(const IrGlobal *global)
{
    for (const Phase *phase = phases; phase < phases + COUNT_OF(phases); phase++)
        if (string_equal(global->name, phase->list))
            return phase;
    return NULL;
}

bool lists_constructors(const IrGlobal *global)
{
    return phase_of_list(global) != NULL;
}

const char *kernel_kind(const IrFunction *kernel)
{
    return ir_find_attr(&kernel->attrs, IR_INIT_ATTRIBUTE)   ? "init"
           : ir_find_attr(&kernel->attrs, IR_FINI_ATTRIBUTE) ? "fini"
                                                             : NULL;
}

const char *write_constructors(const Compilation *compilation, const IrGlobal *list, Text *out)
{
    IrModule *module = compilation->module;
    const char *array = phase_of_list(list)->array;
    IrListedCalls calls = ir_listed_calls(&module->arena, module, list->name);
    FOR_EACH(call, &calls) {
        const IrFunction *function = ir_function_at(call->callee);
        if (!function)
            return "a constructor or destructor that is not a function";
        text_printf(out, "\n\t.section .%s", array);
        if (call->priority != IR_DEFAULT_PRIORITY)
            text_printf(out, ".%u", call->priority);
        text_printf(out, ",\"aw\",@%s\n\t.p2align 3\n\t.quad %s\n", array,
                    compilation->symbols[function->global->id]);
    }
    return NULL;
}
