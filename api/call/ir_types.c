#include "api/call/ir_types.h"

static ScalarType scalar_type(const IrType *type)
{
    if (type->kind == IR_TYPE_BFLOAT)
        return SCALAR_BF16;
    bool fills_its_size = type->bits == 8 * type->size;
    return scalar_of(ir_is_float(type)                   ? 'f'
                     : ir_is_int(type) && fills_its_size ? 'i'
                                                         : 'u',
                     type->size);
}

static void add_fields(const IrType *type, uint32_t offset, Fields *fields, Arena *arena)
{
    const IrType *scalar = ir_scalar(type);
    bool is_whole = scalar->bits == 8 * scalar->size;
    if (!type->size)
        return;
    if (ir_is_aggregate(type) || (ir_is_vector(type) && is_whole)) {
        for (uint64_t i = 0; i < type->count; i++)
            add_fields(ir_member_type(type, i), offset + (uint32_t)ir_member_offset(type, i),
                       fields, arena);
    } else if (!ir_is_vector(type) && scalar_type(type)) {
        VEC_PUSH_IN(arena, &fields->list,
                    (Field){.name = "",
                            .offset = offset,
                            .type = scalar_type(type),
                            .bits = is_whole ? 0 : type->bits,
                            .is_address = ir_is_pointer(type)});
    } else if (type->bits < 64 && scalar_unsigned((unsigned)type->size)) {
        /* The elements of such a vector are packed bit to bit. */
        VEC_PUSH_IN(arena, &fields->list,
                    (Field){.name = "",
                            .offset = offset,
                            .type = scalar_unsigned((unsigned)type->size),
                            .bits = type->bits == 8 * type->size ? 0 : type->bits});
    } else {
        fields_add_words(arena, fields, "", offset, (uint32_t)type->store_size);
    }
}

Fields ir_type_fields(const IrType *type, Arena *arena)
{
    Fields fields = {0};
    if (type->size > LIMIT_FIELDS_BYTES)
        return fields;
    fields.size = (uint32_t)type->size;
    add_fields(type, 0, &fields, arena);
    return fields;
}

const IrType *ir_passed_type(const IrFunction *function, uint32_t index)
{
    const IrAttrs *attrs = &function->argument_attrs[index];
    return attrs->flags & (IR_ATTR_BYVAL | IR_ATTR_BYREF | IR_ATTR_SRET) && attrs->type
               ? attrs->type
               : function->arguments[index]->type;
}

const IrType *ir_returned_type(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->argument_attrs[i].flags & IR_ATTR_SRET)
            return ir_passed_type(function, i);
    return function->type->element;
}

void declare_ir_kernels(const IrModule *module, Declarations *declarations)
{
    Arena *arena = &declarations->arena;
    FOR_EACH(function, &module->functions) {
        Declaration declaration = {.is_kernel = true};
        bool has_struct = false;
        for (uint32_t i = 0; ir_is_kernel(*function) && i < (*function)->argument_count; i++) {
            const IrType *type = ir_passed_type(*function, i);
            DeclaredParam param = {.pieces = 1};
            if (ir_is_aggregate(type))
                param.fields = ir_type_fields(type, arena);
            has_struct |= ir_is_aggregate(type);
            VEC_PUSH_IN(arena, &declaration.params, param);
        }
        if (!has_struct)
            continue;
        declaration.name = declaration.symbol = arena_string(arena, (*function)->name);
        VEC_PUSH_IN(arena, &declarations->list, declaration);
    }
}
