#include "api/debug/location_stack.h"

bool location_is_space_mark(const LocationOp *op, const LocationOp *end)
{
    return end - op >= SPACE_MARK_OPS && op[0].code == DW_OP_constu && op[1].code == DW_OP_swap &&
           op[2].code == DW_OP_xderef;
}

bool location_push(LocationStack *stack, uint64_t bits, unsigned width)
{
    if (stack->count == COUNT_OF(stack->terms) || width > 64)
        return false;
    stack->terms[stack->count++] = (Term){bits, width, false};
    return true;
}

static uint64_t extend(uint64_t bits, unsigned width, bool is_signed)
{
    if (!width)
        return bits;
    bits &= low_bits(width);
    return is_signed && bits >> (width - 1) ? bits | ~low_bits(width) : bits;
}

static bool holds(unsigned code, int order)
{
    switch (code) {
    case DW_OP_eq: return order == 0;
    case DW_OP_ne: return order != 0;
    case DW_OP_lt: return order < 0;
    case DW_OP_le: return order <= 0;
    case DW_OP_gt: return order > 0;
    default: return order >= 0;
    }
}

static bool combine(const LocationOp *op, Term *left, Term right)
{
    unsigned width = MAX_OF(left->width, right.width);
    uint64_t raw = left->bits, x = extend(raw, width, false), y = extend(right.bits, width, false);
    int64_t a = (int64_t)extend(raw, width, true), b = (int64_t)extend(right.bits, width, true);
    *left = (Term){.width = width};
    if (location_compares(op)) {
        /* Signed and unsigned comparisons are written alike. */
        *left = (Term){holds(op->code, (x > y) - (x < y)), 1, false};
        return left->bits == holds(op->code, (a > b) - (a < b));
    }
    switch (op->code) {
    case DW_OP_plus: left->bits = x + y; return true;
    case DW_OP_minus: left->bits = x - y; return true;
    case DW_OP_mul: left->bits = x * y; return true;
    case DW_OP_and: left->bits = x & y; return true;
    case DW_OP_or: left->bits = x | y; return true;
    case DW_OP_xor: left->bits = x ^ y; return true;
    case DW_OP_shl: left->bits = x << y % 64; return y < 64;
    /* A shift by the whole width picks the high half of a register. */
    case DW_OP_shr: left->bits = (y == width ? raw : x) >> y % 64; return y < 64;
    case DW_OP_shra: left->bits = (uint64_t)(a >> y % 64); return y < 64;
    case DW_OP_div: left->bits = b == -1 ? -x : b ? (uint64_t)(a / b) : 0; return b != 0;
    case DW_OP_mod: left->bits = b && b != -1 ? (uint64_t)(a % b) : 0; return b != 0;
    default: return false;
    }
}

bool location_apply(LocationStack *stack, const LocationOp *op)
{
    if (op->code == DW_OP_constu)
        return location_push(stack, op->first, 0);
    if (!stack->count)
        return false;
    Term *top = &stack->terms[stack->count - 1];
    switch (op->code) {
    case DW_OP_plus_uconst: top->bits += op->first; return true;
    case DW_OP_not: top->bits = ~top->bits; return true;
    case DW_OP_neg: top->bits = -top->bits; return true;
    case DW_OP_convert:
        *top =
            (Term){extend(top->bits, top->width, top->is_signed), (unsigned)op->first, op->second};
        return op->first && op->first <= 64;
    default: return --stack->count && combine(op, top - 1, *top);
    }
}
