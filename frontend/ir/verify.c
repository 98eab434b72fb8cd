/* Checks the types and the SSA form of a function. */
#include "frontend/ir/cfg.h"
#include "frontend/ir/internal.h"

static bool holds_ints(const IrType *type)
{
    return ir_is_int(ir_scalar(type));
}

static bool holds_floats(const IrType *type)
{
    return ir_is_float(ir_scalar(type)) || ir_scalar(type)->kind == IR_TYPE_FOREIGN;
}

static bool holds_pointers(const IrType *type)
{
    return ir_is_pointer(ir_scalar(type));
}

static bool holds_bools(const IrType *type)
{
    return holds_ints(type) && ir_scalar(type)->bits == 1;
}

static bool same_shape(const IrType *a, const IrType *b)
{
    return ir_is_vector(a) == ir_is_vector(b) && ir_length(a) == ir_length(b);
}

static bool is_valid_bitcast(const IrType *from, const IrType *to)
{
    if (holds_pointers(from) != holds_pointers(to) || !from->bits || from->bits != to->bits)
        return false;
    return ir_scalar(from)->space == ir_scalar(to)->space;
}

static bool is_valid_cast(IrOp op, const IrType *from, const IrType *to)
{
    if (op == IR_BITCAST)
        return is_valid_bitcast(from, to);
    if (!same_shape(from, to))
        return false;
    switch (op) {
    case IR_TRUNC: return holds_ints(from) && holds_ints(to) && to->bits < from->bits;
    case IR_ZEXT:
    case IR_SEXT: return holds_ints(from) && holds_ints(to) && to->bits > from->bits;
    case IR_FPTRUNC: return holds_floats(from) && holds_floats(to) && to->bits < from->bits;
    case IR_FPEXT: return holds_floats(from) && holds_floats(to) && to->bits > from->bits;
    case IR_FPTOUI:
    case IR_FPTOSI: return holds_floats(from) && holds_ints(to);
    case IR_UITOFP:
    case IR_SITOFP: return holds_ints(from) && holds_floats(to);
    case IR_PTRTOINT:
    case IR_PTRTOADDR: return holds_pointers(from) && holds_ints(to);
    case IR_INTTOPTR: return holds_ints(from) && holds_pointers(to);
    default:
        return holds_pointers(from) && holds_pointers(to) &&
               ir_scalar(from)->space != ir_scalar(to)->space;
    }
}

static const char *element_pointer_fault(const IrValue *value)
{
    if (!holds_pointers(value->operands[0]->type))
        return "needs a pointer as its base";
    if (value->operand_count > 1 && !value->subject_type->sized)
        return "needs a type that has a size";
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrType *type = value->operands[i]->type;
        if (i && !holds_ints(type))
            return "needs integers as indices";
        if (ir_is_vector(type) && !same_shape(type, value->type))
            return "needs vectors of one length";
    }
    return NULL;
}

static bool is_atomic_size(const IrType *type)
{
    return type->bits >= 8 && (type->bits & (type->bits - 1)) == 0;
}

static const char *access_fault(const IrInst *inst)
{
    const IrType *type =
        inst->op == IR_LOAD ? inst->type : inst->operands[inst->op != IR_STORE]->type;
    if (!ir_is_pointer(ir_address_of(inst)->type))
        return "needs a pointer as its address";
    if (!type->sized)
        return "needs a type that has a size";
    if (inst->ordering && !is_atomic_size(type) && !ir_is_pointer(type))
        return "can be atomic only on a power of two of bytes";
    if (inst->op == IR_LOAD || inst->op == IR_STORE) {
        IrOrdering barred = inst->op == IR_LOAD ? IR_RELEASE : IR_ACQUIRE;
        return inst->ordering == barred || inst->ordering == IR_ACQ_REL
                   ? "cannot have this ordering"
                   : NULL;
    }
    if (inst->ordering == IR_UNORDERED)
        return "cannot be unordered";
    if (inst->op == IR_CMPXCHG)
        return inst->operands[2]->type == type && (ir_is_int(type) || ir_is_pointer(type))
                   ? NULL
                   : "needs two integers or pointers of one type";
    if (inst->rmw >= IR_RMW_FADD)
        return holds_floats(type) ? NULL : "needs floats for this operation";
    return inst->rmw == IR_RMW_XCHG || ir_is_int(type) ? NULL
                                                       : "needs an integer for this operation";
}

static const char *call_fault(const IrInst *call)
{
    const IrType *type = call->subject_type;
    uint32_t count = ir_argument_count(call);
    if (!ir_is_pointer(ir_called_value(call)->type))
        return "needs a pointer to call";
    if (count < type->count || (count > type->count && !type->variadic))
        return "has the wrong number of arguments";
    for (uint32_t i = 0; i < type->count; i++)
        if (call->operands[i]->type != type->fields[i])
            return "has an argument of the wrong type";
    const IrFunction *callee = ir_callee(call);
    if (callee && callee->intrinsic && callee->type != type)
        return "does not agree with the intrinsic's declaration";
    return call->type == type->element ? NULL : "has the wrong type of result";
}

static const char *vector_fault(const IrValue *value)
{
    const IrType *vector = value->operands[0]->type;
    const IrType *last = value->operands[value->operand_count - 1]->type;
    if (!ir_is_vector(vector))
        return "needs a vector";
    if (value->op == IR_SHUFFLEVECTOR)
        return last == vector ? NULL : "needs two vectors of one type";
    if (value->op == IR_INSERTELEMENT && value->operands[1]->type != vector->element)
        return "needs an element of the vector's type";
    return ir_is_int(last) ? NULL : "needs an integer as its index";
}

static const char *insertion_fault(const IrValue *value)
{
    const IrType *type = value->type;
    for (uint32_t i = 0; i < value->index_count; i++)
        type = ir_member_type(type, (uint64_t)value->indices[i]);
    return type == value->operands[1]->type ? NULL : "needs a value of the member's type";
}

static bool operands_are(const IrValue *value, uint32_t first, const IrType *type)
{
    for (uint32_t i = first; i < value->operand_count; i++)
        if (value->operands[i]->type != type)
            return false;
    return true;
}

const char *ir_operation_fault(const IrValue *value)
{
    const IrType *first = value->operand_count ? value->operands[0]->type : value->type;
    bool alike = operands_are(value, 0, first);
    IrOpClass op_class = ir_op_class(value->op);
    if (value->flags & ~(ir_allowed_flags(value->op) | IR_TAIL | IR_MUSTTAIL | IR_NOTAIL))
        return "has a flag that it cannot have";
    if (op_class == IR_CLASS_INT_BINARY)
        return alike && holds_ints(first) ? NULL : "needs integers of one type";
    if (op_class == IR_CLASS_FLOAT_BINARY || value->op == IR_FNEG || value->op == IR_FCMP)
        return alike && holds_floats(first) ? NULL : "needs floats of one type";
    if (op_class == IR_CLASS_CAST)
        return is_valid_cast(value->op, first, value->type) ? NULL : "cannot convert these types";
    switch (value->op) {
    case IR_ICMP:
        return alike && (holds_ints(first) || holds_pointers(first))
                   ? NULL
                   : "needs integers or pointers of one type";
    case IR_SELECT:
        if (!holds_bools(first) || (ir_is_vector(first) && !same_shape(first, value->type)))
            return "needs an i1 as its condition, or one for each element";
        return operands_are(value, 1, value->type) ? NULL : "needs two values of one type";
    case IR_PHI: return operands_are(value, 0, value->type) ? NULL : "needs values of one type";
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT:
    case IR_SHUFFLEVECTOR: return vector_fault(value);
    case IR_INSERTVALUE: return insertion_fault(value);
    case IR_GETELEMENTPTR: return element_pointer_fault(value);
    case IR_ALLOCA: return ir_is_int(first) ? NULL : "needs an integer as its count";
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return access_fault(value);
    case IR_FENCE: return value->ordering >= IR_ACQUIRE ? NULL : "cannot have this ordering";
    case IR_VA_ARG: return ir_is_pointer(first) ? NULL : "needs a pointer";
    case IR_CALL: return call_fault(value);
    case IR_BR:
        return !value->operand_count || (ir_is_int(first) && first->bits == 1)
                   ? NULL
                   : "needs an i1 as its condition";
    case IR_SWITCH: return alike && ir_is_int(first) ? NULL : "needs integers of one type";
    default: return NULL;
    }
}

typedef struct {
    const IrFunction *function;
    IrDominators dominators;
    /* By block id, while a phi is checked: edges not yet matched, and the value that they carry. */
    uint32_t *edges;
    const IrValue **incoming;
} Verifier;

static const char *phi_fault(Verifier *v, const IrInst *phi)
{
    if (phi->previous && phi->previous->op != IR_PHI)
        return "must come before the other instructions of its block";
    FOR_EACH(pred, &phi->parent->preds) {
        v->edges[(*pred)->id]++;
        v->incoming[(*pred)->id] = NULL;
    }
    for (uint32_t i = 0; i < phi->block_count; i++) {
        uint32_t from = phi->blocks[i]->id;
        if (phi->blocks[i]->parent != v->function || !v->edges[from]--)
            return "has an entry that matches no edge into its block";
        if (v->incoming[from] && v->incoming[from] != phi->operands[i])
            return "has two values for one block";
        v->incoming[from] = phi->operands[i];
    }
    return phi->block_count == phi->parent->preds.count
               ? NULL
               : "lacks an entry for an edge into its block";
}

static const char *cases_fault(const IrInst *inst)
{
    IntMap seen = {0};
    const char *fault = NULL;
    for (uint32_t i = 1; i < inst->operand_count && !fault; i++) {
        if (inst->operands[i]->kind != IR_VALUE_INT)
            fault = "needs constants as its cases";
        else if (int_map_at(&seen, inst->operands[i]->id)->number++)
            fault = "has one case twice";
    }
    int_map_free(&seen);
    return fault;
}

static const char *placement_fault(Verifier *v, const IrInst *inst)
{
    const IrType *result = v->function->type->element;
    if ((ir_op_class(inst->op) == IR_CLASS_TERMINATOR) != !inst->next)
        return inst->next ? "must end its block" : "cannot end a block";
    if (inst->op == IR_PHI)
        return phi_fault(v, inst);
    if (inst->op == IR_RET &&
        (inst->operand_count ? inst->operands[0]->type : inst->type) != result)
        return "does not give the type that the function returns";
    for (uint32_t i = 0; i < inst->block_count; i++) {
        if (inst->blocks[i]->parent != v->function)
            return "goes to a block that is not in the function";
        if (inst->blocks[i] == v->function->first)
            return "cannot go to the entry block";
    }
    return inst->op == IR_SWITCH ? cases_fault(inst) : NULL;
}

static bool is_available(const Verifier *v, const IrInst *user, uint32_t index)
{
    const IrValue *value = user->operands[index];
    if (value->kind == IR_VALUE_ARGUMENT)
        return value->id < v->function->argument_count &&
               v->function->arguments[value->id] == value;
    if (value->kind != IR_VALUE_INST)
        return true;
    const IrBlock *at = user->op == IR_PHI ? user->blocks[index] : user->parent;
    if (!value->parent || value->parent->parent != v->function)
        return false;
    if (!ir_dominates(&v->dominators, at, at))
        return true;
    if (value->parent == at)
        return user->op == IR_PHI || value->id < user->id;
    return ir_dominates(&v->dominators, value->parent, at);
}

static bool lacks_size(const IrType *type)
{
    return ir_is_aggregate(type) && !type->sized;
}

static bool verify_inst(Verifier *v, const IrInst *inst, Diag *diag)
{
    const char *fault = ir_operation_fault(inst);
    if (!fault)
        fault = placement_fault(v, inst);
    if (lacks_size(inst->type))
        fault = "gives a type that has no size";
    for (uint32_t i = 0; !fault && i < inst->operand_count; i++)
        if (lacks_size(inst->operands[i]->type))
            fault = "has an operand whose type has no size";
    if (fault)
        return diag_error(diag, inst->loc, "%s %s", ir_op_name(inst->op), fault);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (is_available(v, inst, i))
            continue;
        Text name = {0};
        ir_print_value(&name, inst->operands[i]);
        diag_error(diag, inst->loc, "%s is not defined on every path to this %s", name.data,
                   ir_op_name(inst->op));
        text_free(&name);
        return false;
    }
    return true;
}

static bool verify_signature(const IrFunction *function, Diag *diag)
{
    Loc loc = function->global->loc;
    if (function->intrinsic)
        return diag_error(diag, loc, "an intrinsic cannot have a body");
    if (ir_is_kernel(function) && function->type->element->kind != IR_TYPE_VOID)
        return diag_error(diag, loc, "a kernel must return void");
    if (!function->type->element->sized && function->type->element->kind != IR_TYPE_VOID)
        return diag_error(diag, loc, "the result's type has no size");
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!function->arguments[i]->type->sized)
            return diag_error(diag, function->arguments[i]->loc, "this argument has no size");
    FOR_EACH_BLOCK(block, function)
        if (!block->first)
            return diag_error(diag, block->loc, "a block cannot be empty");
    return true;
}

bool ir_verify_function(IrFunction *function, Diag *diag)
{
    if (!function->first)
        return true;
    if (!verify_signature(function, diag))
        return false;
    Arena arena = {0};
    Verifier v = {function, ir_dominators(&arena, function),
                  ARENA_NEW(&arena, uint32_t, function->block_count),
                  ARENA_NEW(&arena, const IrValue *, function->block_count)};
    bool valid = true;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INST(inst, block)
            valid = valid && verify_inst(&v, inst, diag);
    arena_free(&arena);
    return valid;
}
