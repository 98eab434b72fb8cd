#include "frontend/verify/harness/inreg.h"

#include "frontend/ir/build.h"

/* Under the name without a type, which every release of LLVM reads. */
static IrFunction *readfirstlane(IrModule *module)
{
    static const char name[] = "llvm.amdgcn.readfirstlane";
    const IrType *word = ir_int_type(module, 32);
    IrFunction *known = ir_find_function(module, name);
    return known ? known
                 : ir_add_function(module, name, ir_function_type(module, word, &word, 1, false));
}

static IrValue *uniform_integer(IrBuilder *b, IrValue *integer)
{
    IrModule *module = b->module;
    uint32_t count = (uint32_t)divide_up(integer->type->bits, 32);
    const IrType *whole = ir_int_type(module, 32 * count);
    IrValue *wide = ir_resize(b, integer, whole, false);
    if (count == 1)
        return ir_resize(b, ir_call(b, readfirstlane(module), &wide, 1), integer->type, false);
    IrValue *words =
        ir_cast(b, IR_BITCAST, wide, ir_vector_type(module, ir_int_type(module, 32), count));
    IrValue *result = ir_poison(module, words->type);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *word = ir_extract_element(b, words, i);
        result = ir_insert_element(b, result, ir_call(b, readfirstlane(module), &word, 1), i);
    }
    return ir_resize(b, ir_cast(b, IR_BITCAST, result, whole), integer->type, false);
}

/* The value is the same in all lanes already, but a compiler must be shown that it is. */
static IrValue *uniform_value(IrBuilder *b, IrValue *value)
{
    const IrType *type = value->type;
    if (ir_is_aggregate(type)) {
        IrValue *result = ir_poison(b->module, type);
        for (uint32_t i = 0; i < type->count; i++)
            result = ir_insert_value(b, result, uniform_value(b, ir_extract_value(b, value, i)), i);
        return result;
    }
    const IrType *scalar = ir_scalar(type);
    if (ir_is_pointer(scalar)) {
        const IrType *numbers = ir_type_like(b->module, type, ir_int_type(b->module, scalar->bits));
        return ir_cast(b, IR_INTTOPTR, uniform_value(b, ir_cast(b, IR_PTRTOINT, value, numbers)),
                       type);
    }
    IrValue *integer = ir_cast(b, IR_BITCAST, value, ir_int_type(b->module, type->bits));
    return ir_cast(b, IR_BITCAST, uniform_integer(b, integer), type);
}

static void make_uniform(IrFunction *function, uint32_t index)
{
    IrValue *old = function->arguments[index];
    IrValue *plain = function->arguments[index] =
        arena_copy(&function->module->arena, old, sizeof *old);
    IrBuilder b = ir_before(function->first->first);
    old->replacement = uniform_value(&b, plain);
    ir_remove_attr(function->module, &function->argument_attrs[index], "inreg");
}

IrFunction *without_inreg(IrFunction *function)
{
    uint32_t count = function->argument_count, flags = 0;
    for (uint32_t i = 0; i < count; i++)
        flags |= function->argument_attrs[i].flags;
    if (!(flags & IR_ATTR_INREG) || ir_is_shader(function))
        return function;
    IrModule *module = function->module;
    IrFunction *copy =
        ir_clone_function(function, arena_printf(&module->arena, "%s.uniform", function->name));
    for (uint32_t i = 0; i < count; i++)
        if (copy->argument_attrs[i].flags & IR_ATTR_INREG)
            make_uniform(copy, i);
    ir_refresh(copy);
    return copy;
}
