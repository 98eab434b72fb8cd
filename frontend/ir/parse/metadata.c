/* Reads metadata. */
#include "frontend/ir/parse/parser.h"

static IrMetadata *find_node(Parser *p)
{
    IrMetadata *node = name_map_get(&p->nodes, p->token.text, p->token.length);
    if (!node)
        fail_at(p, here(p), "!%.*s is not defined", (int)p->token.length, p->token.text);
    advance(p);
    return node;
}

static void parse_tuple(Parser *p, IrMetadata *node)
{
    VEC(IrMetadata *) items = {0};
    expect_mark(p, '{');
    if (!at_mark(p, '}')) {
        do {
            IrMetadata *item = accept_word(p, "null") ? NULL : parse_metadata(p);
            VEC_PUSH_IN(&p->module->arena, &items, item);
        } while (accept_mark(p, ','));
    }
    expect_mark(p, '}');
    node->kind = IR_MD_TUPLE;
    node->items = items.items;
    node->count = items.count;
}

static void parse_node_body(Parser *p, IrMetadata *node)
{
    uint32_t start = p->token.start;
    descend(p);
    if (p->token.kind == TOKEN_META) {
        advance(p);
        skip_parentheses(p);
        node->text = text_since(p, start);
        node->kind = IR_MD_SPECIAL;
    } else if (!accept_mark(p, '!')) {
        node->value = parse_typed_constant(p);
        node->kind = IR_MD_VALUE;
    } else if (p->token.kind == TOKEN_STRING) {
        node->text = parse_string(p);
        node->kind = IR_MD_STRING;
    } else {
        parse_tuple(p, node);
    }
    p->depth--;
}

IrMetadata *parse_metadata(Parser *p)
{
    if (p->token.kind == TOKEN_META && token_is_numbered(&p->token))
        return find_node(p);
    IrMetadata *node = ARENA_NEW(&p->module->arena, IrMetadata, 1);
    parse_node_body(p, node);
    return node;
}

void parse_metadata_definition(Parser *p)
{
    IrMetadata *node = find_node(p);
    expect_mark(p, '=');
    node->distinct = accept_word(p, "distinct");
    if (p->token.kind != TOKEN_META && !at_mark(p, '!'))
        fail_expected(p, "a metadata node");
    parse_node_body(p, node);
}

void parse_attachment(Parser *p, const IrAttachment **list)
{
    IrAttachment *attachment = ARENA_NEW(&p->module->arena, IrAttachment, 1);
    if (p->token.kind != TOKEN_META || token_is_numbered(&p->token))
        fail_expected(p, "the name of a kind of metadata");
    for (unsigned count = 0; *list; list = &((IrAttachment *)*list)->next)
        if (++count > IR_LIMIT_ATTRIBUTES)
            fail_at(p, here(p), "a list has at most %d attachments", IR_LIMIT_ATTRIBUTES);
    attachment->name = arena_substring(&p->module->arena, p->token.text, p->token.length);
    advance(p);
    attachment->node = parse_metadata(p);
    *list = attachment;
}
