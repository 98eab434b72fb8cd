/* Replaces instructions by constants and by values that exist already. */
#include "frontend/opt/pass.h"

enum { MAX_CHAIN = 64 }; /* of insertions to look through, and of elements to build */

static bool equals(const IrValue *value, uint64_t wanted)
{
    uint64_t bits;
    return ir_constant_bits(value, &bits) && bits == (wanted & low_bits(opt_width(value)));
}

static IrValue *undoes(const IrValue *value, IrOp op, const IrValue *operand, bool commutes)
{
    if (value->op != op)
        return NULL;
    if (value->operands[1] == operand)
        return value->operands[0];
    return commutes && value->operands[0] == operand ? value->operands[1] : NULL;
}

static IrValue *simplify_logic(IrOp op, IrValue *x, IrValue *y)
{
    if (x == y)
        return x;
    if (opt_width(x) > 64)
        return ir_is_zero(y) ? (op == IR_AND ? y : x) : NULL;
    KnownBits a = opt_known_bits(x), b = opt_known_bits(y);
    uint64_t all = low_bits(opt_width(x));
    bool x_within_y = (a.zeros | b.ones) == all, y_within_x = (b.zeros | a.ones) == all;
    if (!x_within_y && !y_within_x)
        return NULL;
    return x_within_y == (op == IR_AND) ? x : y;
}

static IrValue *simplify_binary(Pass *pass, IrInst *inst)
{
    IrValue *x = inst->operands[0], *y = inst->operands[1];
    if (ir_is_commutative(inst->op) && ir_is_constant(x)) {
        x = y;
        y = inst->operands[0];
    }
    switch (inst->op) {
    case IR_ADD: return ir_is_zero(y) ? x : undoes(x, IR_SUB, y, false);
    case IR_SUB:
    case IR_XOR:
        if (x == y)
            return ir_zero(pass->module, inst->type);
        return ir_is_zero(y) ? x : undoes(x, inst->op == IR_SUB ? IR_ADD : IR_XOR, y, true);
    case IR_MUL: return ir_is_zero(y) ? y : equals(y, 1) ? x : NULL;
    case IR_AND:
    case IR_OR: return simplify_logic(inst->op, x, y);
    case IR_UDIV:
    case IR_SDIV: return equals(y, 1) || ir_is_zero(x) ? x : NULL;
    case IR_UREM:
    case IR_SREM: return equals(y, 1) || ir_is_zero(x) ? ir_zero(pass->module, inst->type) : NULL;
    default: return ir_is_zero(y) || ir_is_zero(x) ? x : NULL;
    }
}

/* 1 or 0 if the known bits decide it, else -1. */
static int decide_comparison(IrPredicate predicate, const IrValue *x, const IrValue *y)
{
    if (!ir_is_int(ir_scalar(x->type)) || opt_width(x) > 64)
        return -1;
    KnownBits a = opt_known_bits(x), b = opt_known_bits(y);
    uint64_t all = low_bits(opt_width(x)), sign = all ^ all >> 1;
    if (predicate == IR_EQ || predicate == IR_NE)
        return (a.zeros & b.ones) | (a.ones & b.zeros) ? predicate == IR_NE : -1;
    if (predicate >= IR_SGT) {
        if (!(a.zeros & b.zeros & sign))
            return -1;
        predicate -= IR_SGT - IR_UGT;
    }
    uint64_t most_a = ~a.zeros & all, most_b = ~b.zeros & all;
    if (predicate == IR_ULT || predicate == IR_UGE)
        return most_a < b.ones ? predicate == IR_ULT : a.ones >= most_b ? predicate == IR_UGE : -1;
    return a.ones > most_b ? predicate == IR_UGT : most_a <= b.ones ? predicate == IR_ULE : -1;
}

static IrValue *simplify_comparison(Pass *pass, IrInst *inst)
{
    IrPredicate p = inst->predicate;
    IrValue *x = inst->operands[0], *y = inst->operands[1];
    if (x == y)
        return ir_const(pass->module, inst->type,
                        p == IR_EQ || p == IR_UGE || p == IR_ULE || p == IR_SGE || p == IR_SLE);
    if (x->type == inst->type && (p == IR_EQ || p == IR_NE) && equals(y, p == IR_EQ))
        return x;
    int verdict = decide_comparison(p, x, y);
    return verdict < 0 ? NULL : ir_const(pass->module, inst->type, (uint64_t)verdict);
}

static IrValue *simplify_select(IrInst *inst)
{
    IrValue *condition = inst->operands[0], *x = inst->operands[1], *y = inst->operands[2];
    if (x == y || equals(condition, 1) || y->kind == IR_VALUE_POISON)
        return x;
    if (equals(condition, 0) || ir_is_undefined(condition) || x->kind == IR_VALUE_POISON)
        return y;
    return condition->type == inst->type && equals(x, 1) && equals(y, 0) ? condition : NULL;
}

static IrValue *simplify_phi(IrInst *phi)
{
    IrValue *only = NULL, *undefined = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        IrValue *value = phi->operands[i];
        if (ir_is_undefined(value))
            undefined = undefined && undefined->kind == IR_VALUE_UNDEF ? undefined : value;
        else if (value != phi && only && value != only)
            return NULL;
        else if (value != phi)
            only = value;
    }
    if (!only)
        return undefined;
    /* An instruction may not be available on the edges that bring nothing. */
    return undefined && only->kind == IR_VALUE_INST ? NULL : only;
}

static IrValue *simplify_cast(Pass *pass, IrInst *inst)
{
    IrValue *source = inst->operands[0];
    if (source->type == inst->type)
        return source;
    if (ir_is_undefined(source) && (inst->op == IR_BITCAST || inst->op == IR_TRUNC))
        return source->kind == IR_VALUE_UNDEF ? ir_undef(pass->module, inst->type)
                                              : ir_poison(pass->module, inst->type);
    if (ir_op_class(source->op) != IR_CLASS_CAST || source->operands[0]->type != inst->type)
        return NULL;
    IrValue *original = source->operands[0];
    unsigned middle = opt_width(source);
    switch (inst->op) {
    case IR_TRUNC: return source->op == IR_ZEXT || source->op == IR_SEXT ? original : NULL;
    case IR_ZEXT:
        return source->op == IR_TRUNC && opt_significant_bits(original) <= middle ? original : NULL;
    case IR_SEXT:
        return source->op == IR_TRUNC && opt_sign_bits(original) > opt_width(inst) - middle
                   ? original
                   : NULL;
    case IR_BITCAST: return source->op == IR_BITCAST ? original : NULL;
    case IR_PTRTOINT:
        return source->op == IR_INTTOPTR && middle >= opt_width(inst) ? original : NULL;
    case IR_INTTOPTR:
        return source->op == IR_PTRTOINT && middle >= opt_width(inst) ? original : NULL;
    case IR_ADDRSPACECAST:
        return source->op == IR_ADDRSPACECAST && ir_scalar(source->type)->space == IR_SPACE_FLAT
                   ? original
                   : NULL;
    default: return NULL;
    }
}

static IrValue *find_element(Pass *pass, IrValue *vector, uint64_t index)
{
    for (unsigned steps = 0; steps < MAX_CHAIN && index < vector->type->count; steps++) {
        uint64_t written;
        if (vector->op == IR_INSERTELEMENT && ir_constant_bits(vector->operands[2], &written)) {
            if (written == index)
                return vector->operands[1];
            vector = vector->operands[0];
        } else if (vector->op == IR_SHUFFLEVECTOR) {
            uint64_t length = vector->operands[0]->type->count;
            int32_t chosen = vector->indices[index];
            if (chosen < 0)
                return ir_poison(pass->module, vector->type->element);
            index = (uint64_t)chosen % length;
            vector = vector->operands[(uint64_t)chosen / length];
        } else {
            return ir_const_member(pass->module, vector, index);
        }
    }
    return NULL;
}

static IrValue *find_member(Pass *pass, const IrInst *inst)
{
    IrValue *value = inst->operands[0];
    uint32_t done = 0;
    for (unsigned steps = 0; value && done < inst->index_count; steps++) {
        if (ir_is_constant(value)) {
            value = ir_const_member(pass->module, value, (uint64_t)inst->indices[done++]);
            continue;
        }
        if (value->op != IR_INSERTVALUE || steps > MAX_CHAIN)
            return NULL;
        uint32_t same = 0, common = MIN_OF(value->index_count, inst->index_count - done);
        while (same < common && value->indices[same] == inst->indices[done + same])
            same++;
        if (same == common && same < value->index_count)
            return NULL;
        done += same == common ? same : 0;
        value = value->operands[same == common];
    }
    return value;
}

/* An insertion or a shuffle whose elements are all constants. */
static IrValue *constant_vector(Pass *pass, IrInst *inst)
{
    IrValue *elements[MAX_CHAIN];
    if (inst->type->count > MAX_CHAIN || !ir_is_constant(inst->operands[0]))
        return NULL;
    for (uint32_t i = 0; i < inst->type->count; i++) {
        elements[i] = find_element(pass, inst, i);
        if (!elements[i] || !ir_is_constant(elements[i]))
            return NULL;
    }
    return ir_const_aggregate(pass->module, inst->type, elements);
}

static IrValue *simplify_shuffle(Pass *pass, IrInst *inst)
{
    bool identity = inst->type == inst->operands[0]->type;
    for (uint32_t i = 0; identity && i < inst->index_count; i++)
        identity = inst->indices[i] < 0 || (uint32_t)inst->indices[i] == i;
    return identity ? inst->operands[0] : constant_vector(pass, inst);
}

static IrValue *simplify_load(Pass *pass, IrInst *load)
{
    int64_t offset;
    const IrValue *base = opt_strip_offsets(load->operands[0], &offset);
    if (base->kind != IR_VALUE_GLOBAL || !base->global->is_constant || offset < 0 ||
        base->global->externally_initialized || ir_effects(load) != IR_READS)
        return NULL;
    IrValue *value = base->global->initializer;
    uint64_t rest = (uint64_t)offset;
    while (value && ir_is_aggregate(value->type) && rest < value->type->size) {
        const IrType *type = value->type;
        uint64_t index = type->kind == IR_TYPE_ARRAY ? rest / type->element->size : type->count - 1;
        while (ir_member_offset(type, index) > rest)
            index--;
        rest -= ir_member_offset(type, index);
        value = ir_const_member(pass->module, value, index);
    }
    return value && !rest && value->type == load->type ? value : NULL;
}

static IrValue *simplify_other(Pass *pass, IrInst *inst)
{
    IrValue *first = inst->operand_count ? inst->operands[0] : NULL;
    uint64_t index;
    int64_t offset;
    switch (inst->op) {
    case IR_ICMP: return simplify_comparison(pass, inst);
    case IR_SELECT: return simplify_select(inst);
    case IR_PHI: return simplify_phi(inst);
    case IR_FNEG: return first->op == IR_FNEG ? first->operands[0] : NULL;
    case IR_FREEZE:
        if (ir_is_undefined(first))
            return ir_zero(pass->module, inst->type);
        return first->op == IR_FREEZE || ir_constant_bits(first, &index) ? first : NULL;
    case IR_EXTRACTELEMENT:
        return ir_constant_bits(inst->operands[1], &index) ? find_element(pass, first, index)
                                                           : NULL;
    case IR_INSERTELEMENT: return constant_vector(pass, inst);
    case IR_SHUFFLEVECTOR: return simplify_shuffle(pass, inst);
    case IR_EXTRACTVALUE: return find_member(pass, inst);
    case IR_GETELEMENTPTR:
        return first->type == inst->type && opt_constant_offset(inst, &offset) && !offset ? first
                                                                                          : NULL;
    case IR_LOAD: return simplify_load(pass, inst);
    default: return NULL;
    }
}

IrValue *opt_simplify_inst(Pass *pass, IrInst *inst)
{
    IrOpClass op_class = ir_op_class(inst->op);
    IrValue *value = op_class == IR_CLASS_CAST ? simplify_cast(pass, inst) : NULL;
    if (!value)
        value = opt_fold_constants(pass, inst);
    if (!value && op_class != IR_CLASS_CAST)
        value = op_class == IR_CLASS_INT_BINARY ? simplify_binary(pass, inst)
                                                : simplify_other(pass, inst);
    if (value)
        return ir_resolve(value);
    if (!ir_is_int(inst->type) || inst->type->bits > 64 || (ir_effects(inst) & IR_WRITES))
        return NULL;
    KnownBits known = opt_known_bits(inst);
    bool all_known = (known.zeros | known.ones) == low_bits(inst->type->bits);
    return all_known ? ir_const(pass->module, inst->type, known.ones) : NULL;
}

static IrValue *simplify(Pass *pass, IrBuilder *b, IrInst *inst)
{
    IrValue *value = opt_simplify_inst(pass, inst);
    return value ? value : opt_fold_amdgpu(pass, b, inst);
}

void opt_simplify(Pass *pass)
{
    opt_rewrite_each(pass, simplify);
}
