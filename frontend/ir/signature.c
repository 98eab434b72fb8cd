#include "frontend/ir/signature.h"

#include "core/limits.h"

#include <string.h>

enum { NEWEST_CODE_OBJECT = 6, TYPED_POINTER_CODE_OBJECT = 4 };

static ScalarType scalar_type_of(const IrType *type)
{
    while (type && (type->kind == IR_TYPE_ARRAY || ir_is_vector(type)))
        type = type->element;
    switch (type ? type->kind : IR_TYPE_VOID) {
    case IR_TYPE_HALF: return SCALAR_F16;
    case IR_TYPE_FLOAT: return SCALAR_F32;
    case IR_TYPE_DOUBLE: return SCALAR_F64;
    case IR_TYPE_INT:
        return type->size == 1   ? SCALAR_I8
               : type->size == 2 ? SCALAR_I16
               : type->size == 4 ? SCALAR_I32
                                 : SCALAR_I64;
    case IR_TYPE_BFLOAT:
    case IR_TYPE_POINTER: return scalar_unsigned((unsigned)type->size);
    default: return SCALAR_UNKNOWN;
    }
}

/* The type of the first access through each argument, which opaque pointers leave unsaid. */
static const IrType **accessed_types(Arena *arena, const IrFunction *function)
{
    enum { MAX_STEPS_BACK = 8 };
    const IrType **types = ARENA_NEW(arena, const IrType *, function->argument_count);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, block) {
            const IrValue *base = ir_address_of(inst);
            for (unsigned i = 0; base && i < MAX_STEPS_BACK; i++)
                if (base->op == IR_GETELEMENTPTR || base->op == IR_BITCAST ||
                    base->op == IR_ADDRSPACECAST)
                    base = base->operands[0];
            if (base && base->kind == IR_VALUE_ARGUMENT && !types[base->id])
                types[base->id] =
                    inst->op == IR_LOAD ? inst->type : inst->operands[inst->op != IR_STORE]->type;
        }
    }
    return types;
}

const IrType *referenced_type(const IrFunction *function, uint32_t index)
{
    const IrAttrs *attrs = &function->argument_attrs[index];
    return ir_is_kernel(function) && attrs->flags & IR_ATTR_BYREF ? attrs->type : NULL;
}

static ParamKind kind_of(const IrType *type)
{
    if (ir_is_pointer(type) && type->space == IR_SPACE_LOCAL)
        return PARAM_LDS;
    return ir_is_pointer(type) && type->bits == 64 ? PARAM_BUFFER : PARAM_VALUE;
}

static bool has_uniform_groups(const IrFunction *function)
{
    const IrAttr *attr = ir_find_attr(&function->attrs, "uniform-work-group-size");
    return attr && !(attr->value && string_equal(attr->value, "false"));
}

static uint32_t max_group_items(const IrFunction *function)
{
    const char *sizes = ir_attr_value(&function->attrs, "amdgpu-flat-work-group-size");
    const char *comma = sizes ? strchr(sizes, ',') : NULL;
    return comma ? (uint32_t)strtoul(comma + 1, NULL, 10) : LIMIT_GROUP_ITEMS;
}

Signature function_signature(Arena *arena, const IrFunction *function, uint64_t *bytes)
{
    Param *params = ARENA_NEW(arena, Param, function->argument_count);
    const IrType **accessed = accessed_types(arena, function);
    uint64_t end = 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const IrType *referenced = referenced_type(function, i);
        const IrType *type = referenced ? referenced : function->arguments[i]->type;
        uint64_t align = function->argument_attrs[i].align;
        Param *param = &params[i];
        param->name = function->arguments[i]->name;
        param->kind = referenced ? PARAM_VALUE : kind_of(type);
        param->type = scalar_type_of(param->kind == PARAM_VALUE ? type
                                     : accessed[i]              ? accessed[i]
                                                                : type->element);
        param->pointee_align = param->kind == PARAM_LDS ? (uint32_t)align : 0;
        end = align_up(end, referenced && align ? align : MAX_OF(type->align, 1));
        param->offset = (uint32_t)MIN_OF(end, LIMIT_ARGUMENT_BYTES);
        param->size = (uint32_t)MIN_OF(type->size, LIMIT_ARGUMENT_BYTES - param->offset);
        end = MIN_OF(end + type->size, LIMIT_ARGUMENT_BYTES + 1);
    }
    Signature signature = {.name = function->name,
                           .params = params,
                           .param_count = function->argument_count,
                           .max_group_items = max_group_items(function),
                           .uniform_groups = has_uniform_groups(function)};
    ir_required_group_size(function, signature.required_group);
    *bytes = end;
    return signature;
}

unsigned code_object_version(const IrModule *module)
{
    FOR_EACH(node, &module->metadata) {
        const IrMetadata *flag = *node;
        uint64_t version;
        if (flag->kind == IR_MD_TUPLE && flag->count == 3 && flag->items[1] &&
            flag->items[1]->kind == IR_MD_STRING &&
            string_equal(flag->items[1]->text, "amdhsa_code_object_version") &&
            ir_metadata_value(flag, 2) && ir_constant_bits(ir_metadata_value(flag, 2), &version))
            return (unsigned)(version / 100);
    }
    return module->typed_pointers ? TYPED_POINTER_CODE_OBJECT : NEWEST_CODE_OBJECT;
}
