/* Reads constants. */
#include "frontend/ir/parse/parser.h"

#include <gmp.h>
#include <math.h>
#include <string.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"

static const char *type_text(Parser *p, const IrType *type)
{
    text_truncate(&p->buffer, 0);
    ir_print_type(&p->buffer, type);
    return arena_string(&p->scratch, p->buffer.data);
}

void expect_type(Parser *p, Loc loc, const IrValue *value, const IrType *type)
{
    if (type && value->type != type)
        fail_at(p, loc, "this value has type %s, but %s is expected", type_text(p, value->type),
                type_text(p, type));
}

static _Noreturn void fail_for_type(Parser *p, const IrType *type)
{
    fail_expected(p, arena_printf(&p->scratch, "a value of type %s", type_text(p, type)));
}

/* Decimal, or u0x or s0x and hexadecimal. Like LLVM, it drops the bits that do not fit. */
static IrValue *parse_integer(Parser *p, const IrType *type)
{
    if (type->bits == 1 && (at_word(p, "true") || at_word(p, "false"))) {
        IrValue *truth = ir_const(p->module, type, at_word(p, "true"));
        advance(p);
        return truth;
    }
    const char *text = p->token.text;
    bool hex = starts_with(text, "u0x") || starts_with(text, "s0x");
    size_t skipped = hex ? strlen("u0x") : *text == '-';
    size_t digits = strspn(text + skipped, hex ? HEX_DIGITS : "0123456789");
    if (p->token.kind != (hex ? TOKEN_WORD : TOKEN_NUMBER) || !digits ||
        skipped + digits != p->token.length || digits > IR_LIMIT_INT_BITS)
        fail_for_type(p, type);
    advance(p);
    if (!hex && digits < 19)
        return ir_const_signed(p->module, type, strtoll(text, NULL, 10));
    mpz_t number;
    mpz_init_set_str(number, arena_substring(&p->scratch, text + skipped, digits), hex ? 16 : 10);
    if (*text == '-')
        mpz_neg(number, number);
    if (*text == 's')
        mpz_cdiv_r_2exp(number, number, mpz_sizeinbase(number, 2));
    mpz_fdiv_r_2exp(number, number, type->bits);
    uint64_t *words = ARENA_NEW(&p->scratch, uint64_t, divide_up(type->bits, 64));
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, number);
    mpz_clear(number);
    return ir_const_words(p->module, type, words);
}

/* NULL if the type cannot hold the double exactly. */
static IrValue *narrow_double(Parser *p, const IrType *type, uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    if (!isnan(real)) {
        IrValue *value = ir_const_real(p->module, type, real);
        return ir_real_value(type, value->words[0]) == real ? value : NULL;
    }
    unsigned width = ir_fraction_bits(type), dropped = 52 - width;
    if (bits & low_bits(dropped))
        return NULL;
    uint64_t infinity = ir_const_real(p->module, type, copysign(INFINITY, real))->words[0];
    return ir_const(p->module, type, infinity | (bits >> dropped & low_bits(width)));
}

static IrValue *parse_float(Parser *p, const IrType *type)
{
    const char *text = p->token.text, *token_end = text + p->token.length;
    bool hex = starts_with(text, "0x");
    const char *own_prefix = type->kind == IR_TYPE_HALF ? "0xH" : "0xR";
    bool own_bits = type->bits == 16 && starts_with(text, own_prefix);
    if (p->token.kind != TOKEN_NUMBER)
        fail_for_type(p, type);
    uint64_t bits;
    if (hex) {
        const char *digits = text + strlen("0x") + own_bits;
        size_t count = strspn(digits, HEX_DIGITS), zeros = strspn(digits, "0");
        if (!count || digits + count != token_end || count - zeros > (own_bits ? 4 : 16))
            fail_for_type(p, type);
        bits = strtoull(digits, NULL, 16);
    } else {
        char *end;
        double real = strtod(text, &end);
        if (end != token_end || !memchr(text, '.', p->token.length))
            fail_for_type(p, type);
        memcpy(&bits, &real, sizeof bits);
    }
    IrValue *value = own_bits ? ir_const(p->module, type, bits) : narrow_double(p, type, bits);
    if (!value)
        fail_at(p, here(p), "%s cannot hold this number exactly", type_text(p, type));
    advance(p);
    return value;
}

static IrValue *parse_characters(Parser *p, const IrType *type)
{
    Loc loc = here(p);
    size_t length;
    if (p->token.kind != TOKEN_STRING)
        fail_expected(p, "a string");
    const char *bytes = token_string(&p->scratch, &p->token, &length);
    advance(p);
    if (type != ir_array_type(p->module, ir_int_type(p->module, 8), length))
        fail_at(p, loc, "this string is a [%zu x i8], not a %s", length, type_text(p, type));
    IrValue **members = ARENA_NEW(&p->scratch, IrValue *, length);
    for (size_t i = 0; i < length; i++)
        members[i] = ir_const(p->module, type->element, (unsigned char)bytes[i]);
    return ir_const_aggregate(p->module, type, members);
}

static IrValue *parse_members(Parser *p, const IrType *type)
{
    const char *marks = ir_is_vector(type) ? "<>" : type->kind == IR_TYPE_ARRAY ? "[]" : "{}";
    Loc start = here(p);
    VEC(IrValue *) members = {0};
    if ((type->packed && !accept_mark(p, '<')) || !accept_mark(p, marks[0]))
        fail_for_type(p, type);
    if (!at_mark(p, marks[1])) {
        do {
            Loc loc = here(p);
            IrValue *member = parse_typed_constant(p);
            if (members.count < type->count)
                expect_type(p, loc, member, ir_member_type(type, members.count));
            VEC_PUSH_IN(&p->scratch, &members, member);
        } while (accept_mark(p, ','));
    }
    expect_mark(p, marks[1]);
    if (type->packed)
        expect_mark(p, '>');
    if (members.count != type->count)
        fail_at(p, start, "%s does not have %zu member%s", type_text(p, type), members.count,
                plural(members.count));
    return ir_const_aggregate(p->module, type, members.items);
}

static IrValue *parse_splat(Parser *p, const IrType *type)
{
    expect_mark(p, '(');
    Loc loc = here(p);
    IrValue *scalar = parse_typed_constant(p);
    expect_type(p, loc, scalar, type->element);
    expect_mark(p, ')');
    return ir_const_splat(p->module, type, scalar);
}

static IrValue *parse_expression(Parser *p)
{
    Loc loc = here(p);
    IrValue model = {.kind = IR_VALUE_EXPR, .op = current_opcode(p)};
    advance(p);
    parse_operation(p, &model);
    const char *fault = ir_operation_fault(&model);
    if (fault)
        fail_at(p, loc, "%s %s", ir_op_name(model.op), fault);
    return ir_const_expr(p->module, &model);
}

const char *global_name(Parser *p, const Token *token)
{
    const char *name = token_string(&p->scratch, token, NULL);
    return token_is_numbered(token) ? arena_printf(&p->scratch, "__unnamed_%s", name) : name;
}

static IrValue *parse_global_address(Parser *p)
{
    const char *name = global_name(p, &p->token);
    const IrGlobal *global = ir_find_global(p->module, name);
    if (!global)
        fail_at(p, here(p), "@%s is not defined", name);
    if (global->broken && !global->function)
        fail_at(p, here(p), "@%s cannot be used: %s", name, global->broken);
    advance(p);
    return global->address;
}

static IrValue *parse_literal(Parser *p, const IrType *type)
{
    if (accept_word(p, "poison"))
        return ir_poison(p->module, type);
    if (accept_word(p, "undef"))
        return ir_undef(p->module, type);
    if (accept_word(p, "zeroinitializer") || (ir_is_pointer(type) && accept_word(p, "null")) ||
        (type->kind == IR_TYPE_TOKEN && accept_word(p, "none")))
        return ir_zero(p->module, type);
    if (ir_is_int(type))
        return parse_integer(p, type);
    if (ir_is_float(type))
        return parse_float(p, type);
    if (ir_is_vector(type) && accept_word(p, "splat"))
        return parse_splat(p, type);
    if (type->kind == IR_TYPE_ARRAY && accept_word(p, "c"))
        return parse_characters(p, type);
    if ((ir_is_vector(type) && !type->scalable) || ir_is_aggregate(type))
        return parse_members(p, type);
    if (type->kind == IR_TYPE_FOREIGN)
        fail_at(p, here(p), "constants of type %s are not supported", type->name);
    fail_for_type(p, type);
}

IrValue *parse_constant(Parser *p, const IrType *type)
{
    static const char *const refused[] = {"blockaddress", "dso_local_equivalent", "no_cfi",
                                          "ptrauth", NULL};
    Loc loc = here(p);
    const char *word = accept_one_of(p, refused);
    if (word)
        fail_at(p, loc, "%s is not supported", word);
    IrValue *value;
    descend(p);
    if (p->token.kind == TOKEN_GLOBAL)
        value = parse_global_address(p);
    else if (current_opcode(p) != IR_OP_COUNT)
        value = parse_expression(p);
    else if (type && type->kind != IR_TYPE_METADATA)
        value = parse_literal(p, type);
    else
        fail_expected(p, "a constant");
    p->depth--;
    expect_type(p, loc, value, type);
    return value;
}

IrValue *parse_typed_constant(Parser *p)
{
    return parse_constant(p, parse_value_type(p));
}
