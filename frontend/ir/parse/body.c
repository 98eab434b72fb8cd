/* Reads a function's body, and keeps track of its names. */
#include "frontend/ir/cfg.h"
#include "frontend/ir/parse/parser.h"

#include <inttypes.h>
#include <string.h>

/* Until it is defined, `value` is a stand-in that the definition replaces. */
struct Local {
    const char *key; /* '%' and a name, or '#' and a number */
    IrValue *value;
    IrBlock *block;
    bool defined;
    Loc first_use;
};

static Local *local_for_key(Parser *p, const char *key)
{
    Local *local = name_map_get(&p->locals, key, strlen(key));
    if (!local) {
        local = ARENA_NEW(&p->scratch, Local, 1);
        local->key = key;
        name_map_put(&p->locals, key, strlen(key), local);
    }
    return local;
}

static Local *local_named(Parser *p, const Token *token)
{
    Token with_sigil = *token;
    with_sigil.text--;
    with_sigil.length++;
    char *key = token_string(&p->scratch, &with_sigil, NULL);
    key[0] = token_is_numbered(token) ? '#' : '%';
    return local_for_key(p, key);
}

static Local *use_local(Parser *p)
{
    Local *local = local_named(p, &p->token);
    if (!local->value && !local->block) {
        local->first_use = here(p);
        VEC_PUSH_IN(&p->scratch, &p->forward_uses, local);
    }
    return local;
}

/* A token of kind TOKEN_END stands for no name: the next number is taken. */
static Local *define_local(Parser *p, const Token *token, Loc loc, const char **name)
{
    Local *local;
    if (token->kind == TOKEN_END) {
        local = local_for_key(p, arena_printf(&p->scratch, "#%" PRIu64, p->next_number++));
    } else if (token_is_numbered(token)) {
        local = local_named(p, token);
        uint64_t number = strtoull(token->text, NULL, 10);
        if (number < p->next_number)
            fail_at(p, loc, "this must be numbered %%%" PRIu64 " or higher", p->next_number);
        p->next_number = number + 1;
    } else {
        local = local_named(p, token);
        *name = local->key[1] ? arena_string(&p->module->arena, local->key + 1) : NULL;
    }
    if (local->defined)
        fail_at(p, loc, "%%%s is defined twice", local->key + 1);
    local->defined = true;
    return local;
}

static void define_value(Parser *p, const Token *token, IrValue *value)
{
    Local *local = define_local(p, token, value->loc, &value->name);
    if (local->block)
        fail_at(p, local->first_use, "%%%s is a value, not a block", local->key + 1);
    if (local->value) {
        expect_type(p, local->first_use, value, local->value->type);
        local->value->replacement = value;
    }
    local->value = value;
}

IrValue *parse_value(Parser *p, const IrType *type)
{
    if (type->kind == IR_TYPE_METADATA) {
        IrValue *wrapper = ir_new_constant(p->module, IR_VALUE_METADATA, type);
        wrapper->metadata = parse_metadata(p);
        return wrapper;
    }
    if (p->token.kind != TOKEN_LOCAL)
        return parse_constant(p, type);
    Local *local = use_local(p);
    if (local->block)
        fail_at(p, here(p), "%%%s is a block, not a value", local->key + 1);
    if (!local->value)
        local->value = ir_new_value(p->module, IR_VALUE_INST, type);
    expect_type(p, here(p), local->value, type);
    advance(p);
    return local->value;
}

IrValue *parse_typed_value(Parser *p)
{
    Loc loc = here(p);
    const IrType *type = parse_value_type(p);
    if (type->kind == IR_TYPE_METADATA)
        fail_at(p, loc, "metadata can only be an argument of a call");
    return parse_value(p, type);
}

static IrBlock *block_of(Parser *p, Local *local, Loc loc)
{
    if (local->value)
        fail_at(p, loc, "%%%s is used both as a value and as a block", local->key + 1);
    if (!local->block)
        local->block = ir_new_block(p->function);
    return local->block;
}

IrBlock *parse_block_name(Parser *p)
{
    if (p->token.kind != TOKEN_LOCAL)
        fail_expected(p, "the name of a block");
    IrBlock *block = block_of(p, use_local(p), here(p));
    advance(p);
    return block;
}

/* Variables' debug records bear on nothing that runs, so they are dropped. */
static bool skip_debug_record(Parser *p)
{
    if (p->token.kind == TOKEN_HASH && starts_with(p->token.text, "dbg_")) {
        advance(p);
        skip_parentheses(p);
        return true;
    }
    Token token = at_word(p, "tail") ? peek(p) : p->token;
    if (!token_is_word(&token, "call"))
        return false;
    token = lex(p->source, lex(p->source, token.end).end);
    if (token.kind != TOKEN_GLOBAL || !starts_with(token.text, "llvm.dbg."))
        return false;
    const IrAttachment *attachments = NULL;
    seek(p, token.end);
    skip_parentheses(p);
    parse_attrs(p);
    while (accept_mark(p, ','))
        parse_attachment(p, &attachments);
    return true;
}

static IrInst *parse_statement(Parser *p, IrBlock *block)
{
    IrInst *inst = ir_new_value(p->module, IR_VALUE_INST, ir_type(p->module, IR_TYPE_VOID));
    Token name = {.kind = TOKEN_END};
    inst->loc = here(p);
    if (p->token.kind == TOKEN_LOCAL) {
        name = p->token;
        advance(p);
        expect_mark(p, '=');
    } else if (p->token.kind == TOKEN_LABEL || at_mark(p, '}')) {
        fail_at(p, here(p),
                "the block before this does not end with ret, br, switch or unreachable");
    }
    parse_instruction(p, inst);
    if (inst->type->kind != IR_TYPE_VOID)
        define_value(p, &name, inst);
    else if (name.kind != TOKEN_END)
        fail_at(p, inst->loc, "this instruction has no result to name");
    ir_move(inst, block, NULL);
    return inst;
}

static void parse_block(Parser *p)
{
    Token label = p->token.kind == TOKEN_LABEL ? p->token : (Token){.kind = TOKEN_END};
    const char *name = NULL;
    IrBlock *block = block_of(p, define_local(p, &label, here(p), &name), here(p));
    block->name = name;
    block->loc = here(p);
    ir_link_block(block, NULL);
    if (label.kind == TOKEN_LABEL)
        advance(p);
    while (skip_debug_record(p) ||
           ir_op_class(parse_statement(p, block)->op) != IR_CLASS_TERMINATOR)
        continue;
}

/* The order of uses is of no account here. */
static void skip_use_list_orders(Parser *p)
{
    while (accept_word(p, "uselistorder"))
        while (p->token.kind != TOKEN_END && !accept_mark(p, '}'))
            advance(p);
}

static void limit_loop_depth(Parser *p)
{
    if (p->function->block_count <= IR_LIMIT_NESTING)
        return;
    IrLoops loops = ir_loops(&p->scratch, p->function);
    for (uint32_t i = 0; i < loops.count; i++)
        if (loops.loops[i].depth > IR_LIMIT_NESTING)
            fail_at(p, loops.loops[i].header->loc,
                    "this loop is nested deeper than the limit of %d", IR_LIMIT_NESTING);
}

void parse_body(Parser *p, IrFunction *function, const Token *argument_names)
{
    name_map_free(&p->locals);
    p->locals = (NameMap){0};
    p->function = function;
    p->next_number = 0;
    p->forward_uses.items = NULL;
    p->forward_uses.count = p->forward_uses.capacity = 0;
    for (uint32_t i = 0; i < function->argument_count; i++)
        define_value(p, &argument_names[i], function->arguments[i]);
    expect_mark(p, '{');
    do {
        parse_block(p);
        skip_use_list_orders(p);
        if (p->token.kind == TOKEN_END || at_word(p, "define"))
            fail_expected(p, "'}'");
    } while (!accept_mark(p, '}'));
    FOR_EACH(local, &p->forward_uses)
        if (!(*local)->defined)
            fail_at(p, (*local)->first_use, "%%%s is not defined", (*local)->key + 1);
    ir_refresh(function);
    limit_loop_depth(p);
}
