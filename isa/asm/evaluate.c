/* Arithmetic on values, at once where it can be and otherwise when its symbols are defined. */
#include "isa/asm/operators.h"

struct Expr {
    Operator op;
    Value left, right; /* for DO_NAME, `left` is the symbol's first definition */
    AsmSymbol *symbol; /* DO_NAME, while it is undefined */
    Loc loc;
    enum { EXPR_WAITING, EXPR_VISITING, EXPR_KNOWN, EXPR_FAILED } state;
    uint64_t last_tried; /* shared operands are tried once in each evaluation */
};

/* As in GNU as, a comparison that holds gives -1. */
static int64_t fold_comparison(Operator op, int64_t a, int64_t b)
{
    bool holds = op == DO_EQUAL     ? a == b
                 : op == DO_UNEQUAL ? a != b
                 : op == DO_LESS    ? a < b
                 : op == DO_AT_MOST ? a <= b
                 : op == DO_GREATER ? a > b
                                    : a >= b;
    return -(int64_t)holds;
}

static int64_t fold(Operator op, int64_t a, int64_t b)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (op) {
    case DO_MULTIPLY: return (int64_t)(x * y);
    case DO_DIVIDE: return b == -1 ? (int64_t)-x : a / b;
    case DO_REMAINDER: return b == -1 ? 0 : a % b;
    case DO_SHIFT_LEFT: return (int64_t)(x << (y & 63));
    case DO_SHIFT_RIGHT: return (int64_t)(x >> (y & 63));
    case DO_AND: return a & b;
    case DO_OR: return a | b;
    case DO_XOR: return a ^ b;
    case DO_OR_NOT: return a | ~b;
    case DO_BOTH: return a && b;
    case DO_EITHER: return a || b;
    case DO_MAX: return MAX_OF(a, b);
    case DO_ALIGN: return (int64_t)align_up(x, y);
    default: return fold_comparison(op, a, b);
    }
}

static bool cancel(Value *sum, AsmSymbol **plus, AsmSymbol **minus)
{
    if (!*plus || !*minus || sum->specifier)
        return false;
    const ObjectSymbol *a = &(*plus)->entry, *b = &(*minus)->entry;
    if (a != b && (!symbol_is_in_section(a) || a->section != b->section))
        return false;
    sum->number = (int64_t)((uint64_t)sum->number + a->value - b->value);
    *plus = *minus = NULL;
    return true;
}

static const char *add(Value *left, Value right, bool subtract)
{
    if (subtract && right.specifier)
        return "a relocation cannot be subtracted";
    if (subtract)
        right =
            (Value){(int64_t) - (uint64_t)right.number, .base = right.minus, .minus = right.base};
    left->number = (int64_t)((uint64_t)left->number + (uint64_t)right.number);
    left->specifier = left->specifier ? left->specifier : right.specifier;
    cancel(left, &left->base, &right.minus);
    cancel(left, &right.base, &left->minus);
    if ((left->base && right.base) || (left->minus && right.minus))
        return "two addresses cannot be added";
    left->base = left->base ? left->base : right.base;
    left->minus = left->minus ? left->minus : right.minus;
    return NULL;
}

static const char *specify(Value *value, RelocationType specifier)
{
    const RelocationRow *row = &relocation_rows[specifier];
    if (value_is_constant(value) && !row->relative) {
        if (row->bytes == 4)
            value->number = (uint32_t)((uint64_t)value->number >> (row->high ? 32 : 0));
        return NULL;
    }
    if (!value->base || value->specifier)
        return "a relocation must follow a symbol that has an address";
    value->specifier = specifier;
    return NULL;
}

static const char *apply_known(Operator op, Value *left, const Value *right)
{
    if (op == DO_ADD || op == DO_SUBTRACT)
        return add(left, *right, op == DO_SUBTRACT);
    if (op == DO_SPECIFY)
        return specify(left, (RelocationType)right->number);
    if (!value_is_constant(left) || !value_is_constant(right))
        return "an address can only be added to or subtracted from";
    if ((op == DO_DIVIDE || op == DO_REMAINDER || op == DO_ALIGN) && right->number == 0)
        return "division by zero";
    left->number = fold(op, left->number, right->number);
    return NULL;
}

const char *value_apply(Assembler *as, Operator op, Value *left, const Value *right, Loc loc)
{
    if (!left->pending && !right->pending)
        return apply_known(op, left, right);
    if (!asm_may_defer(as))
        return TOO_MANY_DEFERRED;
    Expr *expr = ARENA_NEW(&as->arena, Expr, 1);
    *expr = (Expr){.op = op, .left = *left, .right = *right, .loc = loc};
    *left = (Value){.pending = expr};
    return NULL;
}

static Value defined_value(AsmSymbol *symbol)
{
    return symbol->state == STATE_VARIABLE ? symbol->value : (Value){.base = symbol};
}

Value symbol_value(Assembler *as, AsmSymbol *symbol, Loc use)
{
    if (symbol->state != STATE_UNDEFINED)
        return defined_value(symbol);
    if (!symbol->forward) {
        symbol->forward = ARENA_NEW(&as->arena, Expr, 1);
        *symbol->forward = (Expr){.op = DO_NAME, .symbol = symbol, .loc = use};
        symbol->loc = use;
    }
    return (Value){.pending = symbol->forward};
}

void symbol_publish(AsmSymbol *symbol)
{
    if (!symbol->forward)
        return;
    symbol->forward->left = defined_value(symbol);
    symbol->forward->symbol = NULL;
    symbol->forward = NULL;
}

typedef struct {
    Assembler *as;
    bool final;
} Evaluation;

static bool fail(Evaluation *evaluation, Expr *expr, const char *message)
{
    if (evaluation->final)
        diag_error(evaluation->as->diag, expr->loc, "%s", message);
    return false;
}

static const AsmSymbol *undefined_in(const Value *value)
{
    if (value->base && value->base->state == STATE_UNDEFINED)
        return value->base;
    return value->minus && value->minus->state == STATE_UNDEFINED ? value->minus : NULL;
}

static bool resolve(Evaluation *evaluation, Value *value, unsigned depth);

static bool compute(Evaluation *evaluation, Expr *expr, unsigned depth)
{
    if (expr->symbol) {
        expr->left = (Value){.base = expr->symbol};
        return evaluation->final;
    }
    if (!resolve(evaluation, &expr->left, depth) || !resolve(evaluation, &expr->right, depth))
        return false;
    Value result = expr->left;
    const char *error = expr->op == DO_NAME ? NULL : apply_known(expr->op, &result, &expr->right);
    if (!error) {
        expr->left = result;
        return true;
    }
    const AsmSymbol *undefined = undefined_in(&expr->left);
    undefined = undefined ? undefined : undefined_in(&expr->right);
    if (undefined)
        error = arena_printf(&evaluation->as->arena, "'%s' is not defined", undefined->entry.name);
    return fail(evaluation, expr, error);
}

static bool resolve(Evaluation *evaluation, Value *value, unsigned depth)
{
    Expr *expr = value->pending;
    if (!expr)
        return true;
    if (expr->state == EXPR_VISITING)
        return fail(evaluation, expr, "this is defined in terms of itself");
    if (expr->state == EXPR_WAITING && expr->last_tried != evaluation->as->evaluations) {
        expr->last_tried = evaluation->as->evaluations;
        expr->state = EXPR_VISITING;
        bool known =
            depth < LIMIT_DEFINITION_DEPTH
                ? compute(evaluation, expr, depth + 1)
                : fail(evaluation, expr, "this depends on too long a chain of later symbols");
        expr->state = known ? EXPR_KNOWN : evaluation->final ? EXPR_FAILED : EXPR_WAITING;
    }
    if (expr->state == EXPR_KNOWN)
        *value = expr->left;
    return expr->state == EXPR_KNOWN;
}

void value_refresh(Assembler *as, Value *value)
{
    as->evaluations++;
    resolve(&(Evaluation){as, false}, value, 0);
}

bool value_settle(Assembler *as, Value *value)
{
    as->evaluations++;
    return resolve(&(Evaluation){as, true}, value, 0);
}

bool value_settle_constant(Assembler *as, Value value, Loc loc, int64_t *number)
{
    if (!value_settle(as, &value))
        return false;
    *number = value.number;
    const AsmSymbol *undefined = undefined_in(&value);
    if (undefined)
        return diag_error(as->diag, loc, "'%s' is not defined", undefined->entry.name);
    return value_is_constant(&value) ||
           diag_error(as->diag, loc, "expected a number, not an address");
}

const char *value_awaited_name(const Value *value)
{
    const Expr *expr = value->pending;
    for (unsigned i = 0; expr && !expr->symbol && i < LIMIT_DEFINITION_DEPTH; i++)
        expr = expr->left.pending ? expr->left.pending : expr->right.pending;
    return expr && expr->symbol ? expr->symbol->entry.name : NULL;
}
