/* Makes instructions. */
#include "frontend/ir/internal.h"

#include <string.h>

IrBuilder ir_before(IrInst *inst)
{
    return (IrBuilder){inst->parent->parent->module, inst->parent, inst, inst->loc};
}

IrBuilder ir_at_end(IrBlock *block)
{
    return (IrBuilder){block->parent->module, block, NULL, block->loc};
}

static void *copy_array(IrBuilder *b, const void *items, size_t count, size_t size)
{
    if (!count)
        return NULL;
    return items ? arena_copy(&b->module->arena, items, count * size)
                 : arena_array(&b->module->arena, count, size);
}

static IrInst *insert(IrBuilder *b, IrInst *inst)
{
    inst->id = b->block->parent->value_count++;
    ir_move(inst, b->block, b->before);
    return inst;
}

IrInst *ir_emit(IrBuilder *b, IrOp op, const IrType *type, IrValue *const *operands, size_t count)
{
    static const IrCallSite plain_call;
    IrInst *inst = ir_new_value(b->module, IR_VALUE_INST, type);
    inst->op = op;
    inst->loc = b->loc;
    inst->operands = copy_array(b, operands, count, sizeof *operands);
    inst->operand_count = (uint32_t)count;
    if (op == IR_CALL)
        inst->call = &plain_call;
    return insert(b, inst);
}

IrInst *ir_emit_copy(IrBuilder *b, const IrInst *model)
{
    IrInst *inst = arena_copy(&b->module->arena, model, sizeof *model);
    inst->kind = IR_VALUE_INST;
    inst->loc = model->loc.file ? model->loc : b->loc;
    inst->operands = copy_array(b, model->operands, model->operand_count, sizeof(IrValue *));
    inst->blocks = copy_array(b, model->blocks, model->block_count, sizeof(IrBlock *));
    inst->phi_capacity = 0;
    inst->parent = NULL;
    inst->replacement = NULL;
    return insert(b, inst);
}

IrInst *ir_binary(IrBuilder *b, IrOp op, IrValue *left, IrValue *right)
{
    return ir_emit(b, op, left->type, IR_VALUES(left, right));
}

IrInst *ir_unary(IrBuilder *b, IrOp op, IrValue *value)
{
    return ir_emit(b, op, value->type, &value, 1);
}

IrInst *ir_compare(IrBuilder *b, IrPredicate predicate, IrValue *left, IrValue *right)
{
    const IrType *type = ir_type_like(b->module, left->type, ir_int_type(b->module, 1));
    IrInst *inst = ir_emit(b, predicate >= IR_EQ ? IR_ICMP : IR_FCMP, type, IR_VALUES(left, right));
    inst->predicate = predicate;
    return inst;
}

IrInst *ir_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false)
{
    return ir_emit(b, IR_SELECT, if_true->type, IR_VALUES(condition, if_true, if_false));
}

IrValue *ir_cast(IrBuilder *b, IrOp op, IrValue *value, const IrType *type)
{
    return value->type == type ? value : ir_emit(b, op, type, &value, 1);
}

IrValue *ir_resize(IrBuilder *b, IrValue *integer, const IrType *type, bool is_signed)
{
    IrOp op = type->bits < integer->type->bits ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    return ir_cast(b, op, integer, type);
}

IrInst *ir_phi(IrBuilder *b, const IrType *type)
{
    IrBuilder top = {b->module, b->block, b->block->first, b->loc};
    return ir_emit(&top, IR_PHI, type, NULL, 0);
}

IrInst *ir_extract_element(IrBuilder *b, IrValue *vector, uint32_t index)
{
    return ir_emit(b, IR_EXTRACTELEMENT, vector->type->element,
                   IR_VALUES(vector, ir_const_int(b->module, 32, index)));
}

IrInst *ir_insert_element(IrBuilder *b, IrValue *vector, IrValue *element, uint32_t index)
{
    return ir_emit(b, IR_INSERTELEMENT, vector->type,
                   IR_VALUES(vector, element, ir_const_int(b->module, 32, index)));
}

static IrInst *with_indices(IrBuilder *b, IrInst *inst, const int32_t *indices, size_t count)
{
    inst->indices = copy_array(b, indices, count, sizeof *indices);
    inst->index_count = (uint32_t)count;
    return inst;
}

IrInst *ir_shuffle(IrBuilder *b, IrValue *first, IrValue *second, const int32_t *mask, size_t count)
{
    const IrType *type = ir_vector_type(b->module, first->type->element, count);
    return with_indices(b, ir_emit(b, IR_SHUFFLEVECTOR, type, IR_VALUES(first, second)), mask,
                        count);
}

IrInst *ir_extract_value(IrBuilder *b, IrValue *aggregate, uint32_t index)
{
    IrInst *inst =
        ir_emit(b, IR_EXTRACTVALUE, ir_member_type(aggregate->type, index), &aggregate, 1);
    return with_indices(b, inst, &(int32_t){(int32_t)index}, 1);
}

IrInst *ir_insert_value(IrBuilder *b, IrValue *aggregate, IrValue *member, uint32_t index)
{
    IrInst *inst = ir_emit(b, IR_INSERTVALUE, aggregate->type, IR_VALUES(aggregate, member));
    return with_indices(b, inst, &(int32_t){(int32_t)index}, 1);
}

IrInst *ir_alloca(IrBuilder *b, const IrType *type)
{
    IrInst *inst = ir_emit(b, IR_ALLOCA, ir_pointer_type(b->module, IR_SPACE_PRIVATE, type),
                           IR_VALUES(ir_const_int(b->module, 32, 1)));
    inst->subject_type = type;
    inst->align = type->align;
    return inst;
}

static IrValue *pointer_to(IrBuilder *b, const IrType *type, IrValue *pointer)
{
    const IrType *wanted = ir_pointer_type(b->module, ir_scalar(pointer->type)->space, type);
    return ir_cast(b, IR_BITCAST, pointer, ir_type_like(b->module, pointer->type, wanted));
}

IrInst *ir_gep(IrBuilder *b, const IrType *element, IrValue *base, IrValue *index)
{
    base = pointer_to(b, element, base);
    const IrType *type =
        ir_is_vector(base->type) ? base->type : ir_type_like(b->module, index->type, base->type);
    IrInst *inst = ir_emit(b, IR_GETELEMENTPTR, type, IR_VALUES(base, index));
    inst->subject_type = element;
    return inst;
}

IrInst *ir_load(IrBuilder *b, const IrType *type, IrValue *address, uint64_t align)
{
    IrInst *inst = ir_emit(b, IR_LOAD, type, IR_VALUES(pointer_to(b, type, address)));
    inst->align = align ? align : type->align;
    return inst;
}

IrInst *ir_store(IrBuilder *b, IrValue *value, IrValue *address, uint64_t align)
{
    address = pointer_to(b, value->type, address);
    IrInst *inst =
        ir_emit(b, IR_STORE, ir_type(b->module, IR_TYPE_VOID), IR_VALUES(value, address));
    inst->align = align ? align : value->type->align;
    return inst;
}

IrInst *ir_call(IrBuilder *b, IrFunction *callee, IrValue *const *arguments, size_t count)
{
    IrInst *inst = ir_emit(b, IR_CALL, callee->type->element, NULL, count + 1);
    for (size_t i = 0; i < count; i++)
        inst->operands[i] = arguments[i];
    inst->operands[count] = callee->global->address;
    inst->subject_type = callee->type;
    if (callee->intrinsic)
        return inst;
    IrAttrs *attrs = ARENA_NEW(&b->module->arena, IrAttrs, count);
    for (size_t i = 0; i < count && i < callee->argument_count; i++)
        attrs[i] = callee->argument_attrs[i];
    IrCallSite site = {
        .convention = callee->convention, .result = callee->result_attrs, .arguments = attrs};
    inst->call = arena_copy(&b->module->arena, &site, sizeof site);
    return inst;
}

IrInst *ir_call_intrinsic(IrBuilder *b, IrIntrinsic intrinsic, const IrType *result,
                          IrValue *const *arguments, size_t count)
{
    const IrType **parameters = HEAP_NEW(const IrType *, count + 1);
    for (size_t i = 0; i < count; i++)
        parameters[i] = arguments[i]->type;
    const IrType *type = ir_function_type(b->module, result, parameters, count, false);
    free(parameters);
    Text name = {0};
    ir_mangle_intrinsic(&name, intrinsic, type);
    IrFunction *callee;
    /* A file may have used the name loosely, for other types. */
    while ((callee = ir_find_function(b->module, name.data)) && callee->type != type)
        text_add(&name, ".i1");
    if (!callee) {
        callee = ir_add_function(b->module, name.data, type);
        callee->intrinsic = intrinsic;
    }
    text_free(&name);
    return ir_call(b, callee, arguments, count);
}

static IrInst *branch(IrBuilder *b, IrValue *condition, IrBlock *const *targets)
{
    size_t conditions = condition != NULL;
    IrInst *inst = ir_emit(b, IR_BR, ir_type(b->module, IR_TYPE_VOID), &condition, conditions);
    inst->block_count = (uint32_t)conditions + 1;
    inst->blocks = copy_array(b, targets, inst->block_count, sizeof *targets);
    return inst;
}

IrInst *ir_copy_bytes(IrBuilder *b, IrValue *to, IrValue *from, uint64_t size, uint64_t align)
{
    IrModule *module = b->module;
    to = pointer_to(b, ir_int_type(module, 8), to);
    from = pointer_to(b, ir_int_type(module, 8), from);
    IrInst *copy = ir_call_intrinsic(
        b, IN_MEMCPY, ir_type(module, IR_TYPE_VOID),
        IR_VALUES(to, from, ir_const_int(module, 32, size), ir_const_int(module, 1, 0)));
    IrAttrs *attrs = ARENA_NEW(&module->arena, IrAttrs, ir_argument_count(copy));
    IrAttr aligned = {"align", NULL, arena_printf(&module->arena, "align %u", (unsigned)align)};
    attrs[0] = attrs[1] =
        (IrAttrs){arena_copy(&module->arena, &aligned, sizeof aligned), 1, .align = align};
    copy->call = arena_copy(&module->arena, &(IrCallSite){.arguments = attrs}, sizeof(IrCallSite));
    return copy;
}

IrInst *ir_br(IrBuilder *b, IrBlock *target)
{
    return branch(b, NULL, &target);
}

IrInst *ir_cond_br(IrBuilder *b, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    return branch(b, condition, (IrBlock *[]){if_true, if_false});
}

IrInst *ir_ret(IrBuilder *b, IrValue *value)
{
    return ir_emit(b, IR_RET, ir_type(b->module, IR_TYPE_VOID), &value, value != NULL);
}
