/* Reads types. */
#include "frontend/ir/parse/parser.h"

#include <string.h>

enum { MAX_SPACE = (1 << 24) - 1 };

typedef VEC(const IrType *) TypeList;

uint32_t parse_optional_space(Parser *p)
{
    if (!accept_word(p, "addrspace"))
        return IR_SPACE_FLAT;
    uint32_t space;
    expect_mark(p, '(');
    if (p->token.kind == TOKEN_STRING) {
        Loc loc = here(p);
        const char *name = parse_string(p);
        if (strlen(name) != 1 || !strchr("AGP", *name))
            fail_at(p, loc, "a symbolic address space is \"A\", \"G\" or \"P\"");
        space = *name == 'A' ? IR_SPACE_PRIVATE : *name == 'G' ? IR_SPACE_GLOBAL : IR_SPACE_FLAT;
    } else {
        space = (uint32_t)parse_unsigned(p, MAX_SPACE);
    }
    expect_mark(p, ')');
    return space;
}

static const IrType *parse_member_type(Parser *p)
{
    Loc loc = here(p);
    const IrType *type = parse_value_type(p);
    if (type->kind == IR_TYPE_METADATA || type->kind == IR_TYPE_TOKEN)
        fail_at(p, loc, "this type cannot be part of another");
    return type;
}

/* From `{` or `<{` on. */
static TypeList parse_fields(Parser *p, bool *packed)
{
    TypeList fields = {0};
    *packed = accept_mark(p, '<');
    expect_mark(p, '{');
    if (!at_mark(p, '}')) {
        do {
            const IrType *field = parse_member_type(p);
            VEC_PUSH_IN(&p->scratch, &fields, field);
        } while (accept_mark(p, ','));
    }
    expect_mark(p, '}');
    if (*packed)
        expect_mark(p, '>');
    return fields;
}

static bool at_struct(const Parser *p)
{
    if (!at_mark(p, '<'))
        return at_mark(p, '{');
    Token next = peek(p);
    return token_is_mark(&next, '{');
}

static const IrType *parse_sequence(Parser *p, bool is_vector)
{
    Loc loc = here(p);
    advance(p);
    IrType model = {.scalable = is_vector && accept_word(p, "vscale")};
    if (model.scalable && !p->tolerant)
        fail_at(p, loc, "scalable vectors are not supported");
    if (model.scalable)
        expect_word(p, "x");
    uint64_t count = parse_unsigned(p, is_vector ? IR_LIMIT_VECTOR_BITS : IR_LIMIT_TYPE_BYTES);
    expect_word(p, "x");
    const IrType *element = parse_member_type(p);
    expect_mark(p, is_vector ? '>' : ']');
    if (!is_vector)
        return ir_array_type(p->module, element, count);
    if (!count || !element->bits || ir_is_vector(element))
        fail_at(p, loc, "a vector holds one or more integers, floats or pointers");
    count *= model.scalable ? IR_VSCALE : 1;
    if (count * element->bits > IR_LIMIT_VECTOR_BITS)
        fail_at(p, loc, "this vector is over the limit of %d bits", IR_LIMIT_VECTOR_BITS);
    return ir_vector_like(p->module, &model, element, count);
}

/* A struct's body is left to parse_type_definition; any other type is only given another name. */
static const IrType *parse_type_name(Parser *p)
{
    const char *name = token_string(&p->scratch, &p->token, NULL);
    Definition *definition = name_map_get(&p->types, name, strlen(name));
    if (!definition)
        fail_at(p, here(p), "the type %%%s is not defined", name);
    uint32_t end = p->token.end;
    if (!definition->type) {
        seek(p, definition->offset);
        definition->type =
            at_struct(p) || at_word(p, "opaque") ? ir_named_type(p->module, name) : parse_type(p);
    }
    seek(p, end);
    return definition->type;
}

static const IrType *parse_type_word(Parser *p)
{
    static const struct {
        const char *word;
        IrTypeKind kind;
        uint32_t bits;
    } words[] = {
        {"float", IR_TYPE_FLOAT, 0},       {"void", IR_TYPE_VOID, 0},
        {"half", IR_TYPE_HALF, 0},         {"double", IR_TYPE_DOUBLE, 0},
        {"bfloat", IR_TYPE_BFLOAT, 0},     {"label", IR_TYPE_LABEL, 0},
        {"metadata", IR_TYPE_METADATA, 0}, {"token", IR_TYPE_TOKEN, 0},
        {"fp128", IR_TYPE_FOREIGN, 128},   {"ppc_fp128", IR_TYPE_FOREIGN, 128},
        {"x86_fp80", IR_TYPE_FOREIGN, 80},
    };
    Token width = {.text = p->token.text + 1, .length = p->token.length - 1};
    if (p->token.text[0] == 'i' && token_is_numbered(&width)) {
        unsigned long bits = strtoul(width.text, NULL, 10);
        if (!bits || bits > IR_LIMIT_INT_BITS)
            fail_at(p, here(p), "an integer has from 1 to %d bits", IR_LIMIT_INT_BITS);
        advance(p);
        return ir_int_type(p->module, (uint32_t)bits);
    }
    if (accept_word(p, "ptr"))
        return ir_pointer_type(p->module, parse_optional_space(p), NULL);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (accept_word(p, words[i].word))
            return words[i].bits ? ir_foreign_type(p->module, words[i].word, words[i].bits)
                                 : ir_type(p->module, words[i].kind);
    uint32_t start = p->token.start;
    if (!accept_word(p, "target"))
        fail_expected(p, "a type");
    skip_parentheses(p);
    return ir_foreign_type(p->module, text_since(p, start), 128);
}

static const IrType *parse_base_type(Parser *p)
{
    if (p->token.kind == TOKEN_WORD)
        return parse_type_word(p);
    if (p->token.kind == TOKEN_LOCAL)
        return parse_type_name(p);
    if (at_struct(p)) {
        bool packed;
        TypeList fields = parse_fields(p, &packed);
        return ir_struct_type(p->module, fields.items, fields.count, packed);
    }
    if (!at_mark(p, '<') && !at_mark(p, '['))
        fail_expected(p, "a type");
    return parse_sequence(p, at_mark(p, '<'));
}

static const IrType *parse_function_type(Parser *p, const IrType *result)
{
    TypeList parameters = {0};
    bool variadic = false;
    if (result->kind == IR_TYPE_FUNCTION || result->kind == IR_TYPE_LABEL)
        fail_at(p, here(p), "a function cannot return this type");
    expect_mark(p, '(');
    if (!at_mark(p, ')')) {
        do {
            variadic = accept_word(p, "...");
            if (variadic)
                break;
            const IrType *parameter = parse_value_type(p);
            VEC_PUSH_IN(&p->scratch, &parameters, parameter);
        } while (accept_mark(p, ','));
    }
    expect_mark(p, ')');
    return ir_function_type(p->module, result, parameters.items, parameters.count, variadic);
}

const IrType *parse_type(Parser *p)
{
    unsigned depth = p->depth;
    descend(p);
    const IrType *type = parse_base_type(p);
    for (;; descend(p)) {
        if (at_mark(p, '(')) {
            type = parse_function_type(p, type);
        } else if (at_mark(p, '*') || at_word(p, "addrspace")) {
            if (type->kind == IR_TYPE_VOID)
                fail_at(p, here(p), "there are no pointers to void: use i8* or ptr");
            uint32_t space = parse_optional_space(p);
            expect_mark(p, '*');
            type = ir_pointer_type(p->module, space, type);
        } else {
            p->depth = depth;
            return type;
        }
    }
}

const IrType *parse_value_type(Parser *p)
{
    Loc loc = here(p);
    const IrType *type = parse_type(p);
    if (type->kind == IR_TYPE_VOID || type->kind == IR_TYPE_FUNCTION || type->kind == IR_TYPE_LABEL)
        fail_at(p, loc, "a value cannot have this type");
    return type;
}

const IrType *parse_sized_type(Parser *p)
{
    Loc loc = here(p);
    const IrType *type = parse_type(p);
    if (!type->sized)
        fail_at(p, loc, "this type has no size, or is past the limits on size and nesting");
    return type;
}

void parse_type_definition(Parser *p)
{
    const IrType *named = parse_type_name(p);
    expect_mark(p, '=');
    expect_word(p, "type");
    if (at_struct(p)) {
        bool packed;
        TypeList fields = parse_fields(p, &packed);
        ir_set_struct_body(p->module, p->module->types.items[named->id], fields.items, fields.count,
                           packed);
    } else if (!accept_word(p, "opaque")) {
        parse_type(p);
    }
}
