/* Reads the operations that may be instructions or constant expressions. */
#include "frontend/ir/parse/parser.h"

#include <string.h>

void learn_opcodes(Parser *p)
{
    IrOp *ops = ARENA_NEW(&p->arena, IrOp, IR_OP_COUNT);
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        ops[op] = op;
        name_map_put(&p->opcodes, ir_op_name(op), strlen(ir_op_name(op)), &ops[op]);
    }
}

IrOp current_opcode(const Parser *p)
{
    const IrOp *op = p->token.kind == TOKEN_WORD
                         ? name_map_get(&p->opcodes, p->token.text, p->token.length)
                         : NULL;
    return op ? *op : IR_OP_COUNT;
}

void parse_flags(Parser *p, IrValue *value)
{
    uint32_t allowed = ir_allowed_flags(value->op);
    for (const IrFlagWord *flag = ir_flag_words; flag->word;) {
        if ((flag->flags & allowed) && accept_word(p, flag->word)) {
            value->flags |= flag->flags;
            flag = ir_flag_words;
        } else {
            flag++;
        }
    }
}

/* The array doubles whenever its count reaches a power of two. */
void add_operand(Parser *p, IrValue *value, IrValue *operand)
{
    uint32_t count = value->operand_count++;
    if (count != 1 && (count & (count - 1)) == 0) {
        IrValue **grown = ARENA_NEW(&p->module->arena, IrValue *, MAX_OF(2 * count, 2));
        for (uint32_t i = 0; i < count; i++)
            grown[i] = value->operands[i];
        value->operands = grown;
    }
    value->operands[count] = operand;
}

bool accept_operand_comma(Parser *p)
{
    return at_mark(p, ',') && peek(p).kind != TOKEN_META && accept_mark(p, ',');
}

static IrValue *take_operand(Parser *p, IrValue *value)
{
    IrValue *operand =
        value->kind == IR_VALUE_EXPR ? parse_typed_constant(p) : parse_typed_value(p);
    add_operand(p, value, operand);
    return operand;
}

static void take_operands(Parser *p, IrValue *value, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (i)
            expect_mark(p, ',');
        take_operand(p, value);
    }
}

/* An instruction gives the type of a pair once, and an expression twice. */
static const IrType *take_pair(Parser *p, IrValue *value)
{
    const IrType *type = take_operand(p, value)->type;
    expect_mark(p, ',');
    if (value->kind == IR_VALUE_EXPR)
        take_operand(p, value);
    else
        add_operand(p, value, parse_value(p, type));
    return type;
}

static IrPredicate parse_predicate(Parser *p, IrOp op)
{
    IrPredicate predicate = op == IR_ICMP ? IR_EQ : IR_FCMP_FALSE;
    for (; ir_predicate_name(predicate); predicate++)
        if (accept_word(p, ir_predicate_name(predicate)))
            return predicate;
    fail_expected(p, op == IR_ICMP ? "a predicate of integers" : "a predicate of floats");
}

static const IrType *step_into(Parser *p, Loc loc, const IrType *type, const IrValue *index)
{
    uint64_t field = 0;
    if (!ir_is_aggregate(type) && !ir_is_vector(type))
        fail_at(p, loc, "this index goes into a type that has no members");
    if (type->kind == IR_TYPE_STRUCT && (!ir_constant_bits(index, &field) || field >= type->count))
        fail_at(p, loc, "this is not the constant number of a field of the struct");
    return ir_member_type(type, field);
}

static const IrType *parse_element_pointer(Parser *p, IrValue *value)
{
    const IrType *reached = value->subject_type = parse_type(p);
    expect_mark(p, ',');
    const IrType *base = take_operand(p, value)->type, *shape = base;
    while (accept_operand_comma(p)) {
        Loc loc = here(p);
        accept_word(p, "inrange");
        const IrValue *index = take_operand(p, value);
        if (value->operand_count > 2)
            reached = step_into(p, loc, reached, index);
        if (ir_is_vector(index->type))
            shape = index->type;
    }
    return ir_type_like(p->module, shape,
                        ir_pointer_type(p->module, ir_scalar(base)->space, reached));
}

static const IrType *parse_shuffle(Parser *p, IrValue *value)
{
    take_operands(p, value, 2);
    expect_mark(p, ',');
    Loc loc = here(p);
    const IrValue *mask = parse_typed_constant(p);
    const IrType *input = value->operands[0]->type;
    if (!ir_is_vector(mask->type) || mask->type->element != ir_int_type(p->module, 32) ||
        mask->kind == IR_VALUE_EXPR)
        fail_at(p, loc, "a mask is a constant vector of i32");
    if (!ir_is_vector(input) || mask->type->count * input->element->bits > IR_LIMIT_VECTOR_BITS)
        fail_at(p, loc, "shufflevector takes and gives vectors of at most %d bits",
                IR_LIMIT_VECTOR_BITS);
    if (mask->type->scalable && mask->kind == IR_VALUE_AGGREGATE)
        fail_at(p, loc, "a scalable mask is zeroinitializer, undef or poison");
    int32_t *indices = ARENA_NEW(&p->module->arena, int32_t, mask->type->count);
    for (size_t i = 0; i < mask->type->count; i++) {
        const IrValue *index = ir_const_member(p->module, mask, i);
        if (index->kind == IR_VALUE_INT ? index->words[0] >= 2 * input->count
                                        : !ir_is_undefined(index))
            fail_at(p, loc, "element %zu of the mask is out of range", i);
        indices[i] = ir_is_undefined(index) ? -1 : (int32_t)index->words[0];
    }
    value->indices = indices;
    value->index_count = (uint32_t)mask->type->count;
    return ir_vector_like(p->module, mask->type, input->element, mask->type->count);
}

static const IrType *parse_member_access(Parser *p, IrValue *value)
{
    VEC(int32_t) indices = {0};
    take_operands(p, value, value->op == IR_INSERTVALUE ? 2 : 1);
    const IrType *type = value->operands[0]->type;
    expect_mark(p, ',');
    do {
        Loc loc = here(p);
        uint64_t index = parse_unsigned(p, INT32_MAX);
        if (!ir_is_aggregate(type) || index >= type->count)
            fail_at(p, loc, "the value has no such member");
        type = ir_member_type(type, index);
        VEC_PUSH_IN(&p->module->arena, &indices, (int32_t)index);
    } while (accept_operand_comma(p));
    value->indices = indices.items;
    value->index_count = (uint32_t)indices.count;
    return value->op == IR_INSERTVALUE ? value->operands[0]->type : type;
}

/* Returns the type of the result. */
static const IrType *parse_operands(Parser *p, IrValue *value)
{
    switch (ir_op_class(value->op)) {
    case IR_CLASS_INT_BINARY:
    case IR_CLASS_FLOAT_BINARY: return take_pair(p, value);
    case IR_CLASS_CAST:
        take_operand(p, value);
        expect_word(p, "to");
        return parse_value_type(p);
    default: break;
    }
    switch (value->op) {
    case IR_FNEG:
    case IR_FREEZE: return take_operand(p, value)->type;
    case IR_ICMP:
    case IR_FCMP: return ir_type_like(p->module, take_pair(p, value), ir_int_type(p->module, 1));
    case IR_SELECT: take_operands(p, value, 3); return value->operands[1]->type;
    case IR_EXTRACTELEMENT: take_operands(p, value, 2); return ir_scalar(value->operands[0]->type);
    case IR_INSERTELEMENT: take_operands(p, value, 3); return value->operands[0]->type;
    case IR_SHUFFLEVECTOR: return parse_shuffle(p, value);
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return parse_member_access(p, value);
    case IR_GETELEMENTPTR: return parse_element_pointer(p, value);
    default: fail_at(p, here(p), "%s cannot be a constant", ir_op_name(value->op));
    }
}

void parse_operation(Parser *p, IrValue *value)
{
    bool is_expression = value->kind == IR_VALUE_EXPR;
    parse_flags(p, value);
    if (value->op == IR_ICMP || value->op == IR_FCMP)
        value->predicate = parse_predicate(p, value->op);
    if (is_expression && accept_word(p, "inrange"))
        skip_parentheses(p);
    if (is_expression)
        expect_mark(p, '(');
    value->type = parse_operands(p, value);
    if (is_expression)
        expect_mark(p, ')');
}
