/* What is certain about the bits of an integer, from the few instructions that lead to it. */
#include "core/limits.h"
#include "frontend/opt/pass.h"

enum { MAX_DEPTH = 5 };

static KnownBits known_at(const IrValue *value, unsigned depth);

static unsigned bit_length(uint64_t bits)
{
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

static KnownBits at_most(uint64_t limit)
{
    return (KnownBits){.zeros = ~low_bits(bit_length(limit))};
}

static uint64_t greatest(KnownBits known)
{
    return ~known.zeros;
}

static unsigned trailing_zeros(KnownBits known)
{
    return ~known.zeros ? (unsigned)__builtin_ctzll(~known.zeros) : 64;
}

static KnownBits either(KnownBits a, KnownBits b)
{
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
}

static KnownBits operand(const IrValue *value, uint32_t index, unsigned depth)
{
    return known_at(ir_resolve(value->operands[index]), depth + 1);
}

static KnownBits known_of_range(const IrValue *from, const IrValue *to, const IrValue *value)
{
    if (!from || !to || from->kind != IR_VALUE_INT || to->kind != IR_VALUE_INT ||
        to->type != ir_scalar(value->type) || from->words[0] >= to->words[0])
        return (KnownBits){0};
    return at_most(to->words[0] - 1);
}

static KnownBits known_of_annotations(const IrValue *value)
{
    if (value->op == IR_CALL && value->call->result.range[0])
        return known_of_range(value->call->result.range[0], value->call->result.range[1], value);
    const IrMetadata *range = ir_attachment(value->attachments, "range");
    if (!range || range->count != 2)
        return (KnownBits){0};
    return known_of_range(ir_metadata_value(range, 0), ir_metadata_value(range, 1), value);
}

static KnownBits known_of_item_id(const IrInst *call, unsigned axis)
{
    uint32_t size[3];
    bool required = call->parent && ir_required_group_size(call->parent->parent, size);
    return at_most((required ? size[axis] : LIMIT_GROUP_ITEMS) - 1);
}

static KnownBits known_of_call(const IrInst *call, unsigned depth)
{
    uint64_t width;
    IrIntrinsic intrinsic = ir_intrinsic_of(call);
    switch (intrinsic) {
    case IN_AMDGCN_WORKITEM_ID_X:
    case IN_AMDGCN_WORKITEM_ID_Y:
    case IN_AMDGCN_WORKITEM_ID_Z:
        return known_of_item_id(call, intrinsic - IN_AMDGCN_WORKITEM_ID_X);
    case IN_CTPOP:
    case IN_CTLZ:
    case IN_CTTZ: return at_most(opt_width(call));
    case IN_UMIN: {
        uint64_t a = greatest(operand(call, 0, depth)), b = greatest(operand(call, 1, depth));
        return at_most(MIN_OF(a, b));
    }
    case IN_UMAX:
    case IN_SMIN:
    case IN_SMAX: return either(operand(call, 0, depth), operand(call, 1, depth));
    case IN_AMDGCN_UBFE:
        if (ir_constant_bits(ir_resolve(call->operands[2]), &width))
            return at_most(low_bits(width % opt_width(call)));
        return (KnownBits){0};
    default: return (KnownBits){0};
    }
}

static KnownBits sign_extended(KnownBits known, unsigned width)
{
    return (KnownBits){(uint64_t)opt_signed(known.zeros, width),
                       (uint64_t)opt_signed(known.ones, width)};
}

static KnownBits known_of_shift(const IrValue *value, KnownBits a, KnownBits amount)
{
    unsigned width = opt_width(value);
    uint64_t by = amount.ones;
    if (~amount.zeros != by || by >= width) {
        if (value->op == IR_SHL)
            return (KnownBits){.zeros = low_bits(trailing_zeros(a))};
        return value->op == IR_LSHR ? at_most(greatest(a)) : (KnownBits){0};
    }
    if (value->op == IR_SHL)
        return (KnownBits){a.zeros << by | low_bits(by), a.ones << by};
    if (value->op == IR_LSHR)
        return (KnownBits){~(~a.zeros >> by), a.ones >> by};
    return sign_extended((KnownBits){a.zeros >> by, a.ones >> by}, width - by);
}

static KnownBits known_of_binary(const IrValue *value, KnownBits a, KnownBits b)
{
    unsigned low_a = trailing_zeros(a), low_b = trailing_zeros(b);
    uint64_t limit;
    switch (value->op) {
    case IR_AND: return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case IR_OR: return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case IR_XOR:
        return (KnownBits){(a.zeros & b.zeros) | (a.ones & b.ones),
                           (a.zeros & b.ones) | (a.ones & b.zeros)};
    case IR_ADD:
        if (__builtin_add_overflow(greatest(a), greatest(b), &limit))
            limit = UINT64_MAX;
        return (KnownBits){.zeros = at_most(limit).zeros | low_bits(MIN_OF(low_a, low_b))};
    case IR_SUB: return (KnownBits){.zeros = low_bits(MIN_OF(low_a, low_b))};
    case IR_MUL:
        if (__builtin_mul_overflow(greatest(a), greatest(b), &limit))
            limit = UINT64_MAX;
        return (KnownBits){.zeros = at_most(limit).zeros | low_bits(low_a + low_b)};
    case IR_UDIV: return at_most(greatest(a) / MAX_OF(b.ones, 1));
    case IR_UREM: return at_most(MIN_OF(greatest(a), greatest(b) - 1));
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return known_of_shift(value, a, b);
    default: return (KnownBits){0};
    }
}

static KnownBits known_of_operation(const IrValue *value, unsigned depth)
{
    if (ir_op_class(value->op) == IR_CLASS_INT_BINARY)
        return known_of_binary(value, operand(value, 0, depth), operand(value, 1, depth));
    switch (value->op) {
    case IR_ZEXT:
    case IR_TRUNC: return operand(value, 0, depth);
    case IR_SEXT: return sign_extended(operand(value, 0, depth), opt_width(value->operands[0]));
    case IR_SELECT: return either(operand(value, 1, depth), operand(value, 2, depth));
    case IR_EXTRACTELEMENT: return operand(value, 0, depth);
    case IR_LOAD: return known_of_annotations(value);
    case IR_CALL: {
        KnownBits known = known_of_call(value, depth);
        known.zeros |= known_of_annotations(value).zeros;
        return known;
    }
    default: return (KnownBits){0};
    }
}

/* Here the bits past the type's width count as known zeros. */
static KnownBits known_at(const IrValue *value, unsigned depth)
{
    uint64_t bits, mask = low_bits(opt_width(value));
    if (!ir_is_int(ir_scalar(value->type)) || opt_width(value) > 64)
        return (KnownBits){0};
    if (ir_constant_bits(value, &bits))
        return (KnownBits){~bits, bits};
    KnownBits known = depth <= MAX_DEPTH ? known_of_operation(value, depth) : (KnownBits){0};
    return (KnownBits){known.zeros | ~mask, known.ones & mask};
}

KnownBits opt_known_bits(const IrValue *value)
{
    KnownBits known = known_at(value, 0);
    known.zeros &= low_bits(opt_width(value));
    return known;
}

unsigned opt_significant_bits(const IrValue *value)
{
    if (opt_width(value) <= 64)
        return MIN_OF(bit_length(greatest(known_at(value, 0))), opt_width(value));
    if (value->kind == IR_VALUE_INT) {
        unsigned top = (opt_width(value) - 1) / 64;
        while (top && !value->words[top])
            top--;
        return 64 * top + bit_length(value->words[top]);
    }
    return value->op == IR_ZEXT ? opt_width(value->operands[0]) : opt_width(value);
}

static unsigned sign_bits_at(const IrValue *value, unsigned depth)
{
    unsigned width = opt_width(value), found = 1;
    uint64_t by;
    if (depth <= MAX_DEPTH && value->op == IR_SEXT) {
        const IrValue *source = ir_resolve(value->operands[0]);
        return width - opt_width(source) + sign_bits_at(source, depth + 1);
    }
    if (depth <= MAX_DEPTH && value->op == IR_ASHR &&
        ir_constant_bits(ir_resolve(value->operands[1]), &by) && by < width)
        found = (unsigned)by + sign_bits_at(ir_resolve(value->operands[0]), depth + 1);
    if (width > 64)
        return MAX_OF(width - opt_significant_bits(value), 1);
    KnownBits known = known_at(value, depth);
    unsigned by_zeros = width - bit_length(~known.zeros & low_bits(width));
    unsigned by_ones = width - bit_length(~known.ones & low_bits(width));
    found = MAX_OF(found, MAX_OF(by_zeros, by_ones));
    return MIN_OF(found, width);
}

unsigned opt_sign_bits(const IrValue *value)
{
    return sign_bits_at(value, 0);
}
