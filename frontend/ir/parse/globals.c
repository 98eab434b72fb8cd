/* Reads variables, aliases and the headers of functions. */
#include "frontend/ir/parse/parser.h"

#include <string.h>

static void parse_linkage(Parser *p, IrGlobal *traits)
{
    static const char *const linkages[] = {
        "private",   "internal",     "available_externally", "linkonce", "weak",     "common",
        "appending", "linkonce_odr", "extern_weak",          "weak_odr", "external", NULL};
    static const char *const qualifiers[] = {"dso_local", "dso_preemptable", "default",
                                             "hidden",    "protected",       "dllimport",
                                             "dllexport", "thread_local",    NULL};
    traits->linkage = accept_one_of(p, linkages);
    text_truncate(&p->buffer, 0);
    for (uint32_t start = p->token.start; accept_one_of(p, qualifiers); start = p->token.start) {
        if (at_mark(p, '('))
            skip_parentheses(p);
        text_printf(&p->buffer, "%s ", text_since(p, start));
    }
    traits->qualifiers = arena_string(&p->module->arena, text_string(&p->buffer));
}

static const char *parse_unnamed_addr(Parser *p)
{
    return accept_one_of(p, (const char *const[]){"unnamed_addr", "local_unnamed_addr", NULL});
}

static const char *parse_new_name(Parser *p, IrGlobal *traits)
{
    if (p->token.kind != TOKEN_GLOBAL)
        fail_expected(p, "a name that starts with @");
    const char *name = global_name(p, &p->token);
    traits->loc = here(p);
    if (ir_find_global(p->module, name))
        fail_at(p, here(p), "@%s is defined twice", name);
    advance(p);
    return name;
}

static void take_traits(IrGlobal *global, const IrGlobal *traits)
{
    global->loc = traits->loc;
    global->linkage = traits->linkage;
    global->qualifiers = traits->qualifiers;
    global->unnamed_addr = traits->unnamed_addr;
    global->attachments = traits->attachments;
}

/* Keeps what was read from `start` on, for printing. */
static void keep_property(Parser *p, IrGlobal *global, uint32_t start)
{
    const char *text = text_since(p, start), *earlier = global->properties;
    if (earlier && strlen(earlier) > IR_LIMIT_ATTRIBUTES)
        fail_at(p, here(p), "@%s has too many properties", global->name);
    global->properties = earlier ? arena_printf(&p->module->arena, "%s%s%s", earlier,
                                                global->function ? " " : ", ", text)
                                 : text;
}

static bool parse_placement(Parser *p, IrGlobal *global)
{
    uint32_t start = p->token.start;
    if (accept_word(p, "section")) {
        global->section = parse_string(p);
    } else if (accept_word(p, "align")) {
        global->align = parse_alignment(p);
    } else if (accept_word(p, "comdat")) {
        global->comdat = global->name;
        if (accept_mark(p, '(')) {
            if (p->token.kind != TOKEN_COMDAT)
                fail_expected(p, "the name of a comdat");
            global->comdat = token_string(&p->module->arena, &p->token, NULL);
            advance(p);
            expect_mark(p, ')');
        }
    } else if (accept_word(p, "partition") || accept_word(p, "code_model")) {
        parse_string(p);
        keep_property(p, global, start);
    } else {
        return false;
    }
    return true;
}

typedef struct {
    VEC(const IrType *) types;
    VEC(IrAttrs) attrs;
    VEC(Token) names;
    bool variadic;
} Parameters;

static Parameters parse_parameters(Parser *p)
{
    Parameters list = {0};
    expect_mark(p, '(');
    if (accept_mark(p, ')'))
        return list;
    do {
        list.variadic = accept_word(p, "...");
        if (list.variadic)
            break;
        Token name = {.kind = TOKEN_END, .start = p->token.start};
        const IrType *type = parse_value_type(p);
        IrAttrs attrs = parse_attrs(p);
        if (p->token.kind == TOKEN_LOCAL) {
            name = p->token;
            advance(p);
        }
        VEC_PUSH_IN(&p->scratch, &list.types, type);
        VEC_PUSH_IN(&p->scratch, &list.attrs, attrs);
        VEC_PUSH_IN(&p->arena, &list.names, name);
    } while (accept_mark(p, ','));
    expect_mark(p, ')');
    return list;
}

static void parse_function_trailer(Parser *p, IrFunction *function)
{
    static const char *const refused[] = {"gc", "prefix", "prologue", "personality", NULL};
    function->attrs = parse_attrs(p);
    function->global->align = function->attrs.align;
    ir_remove_attr(p->module, &function->attrs, "align");
    while (parse_placement(p, function->global))
        continue;
    Loc loc = here(p);
    const char *word = accept_one_of(p, refused);
    if (word)
        fail_at(p, loc, "'%s' on a function is not supported", word);
}

void declare_function(Parser *p, Declared *declared)
{
    IrGlobal traits = {0};
    declared->has_body = at_word(p, "define");
    advance(p);
    while (!declared->has_body && p->token.kind == TOKEN_META)
        parse_attachment(p, &traits.attachments);
    parse_linkage(p, &traits);
    IrConvention convention = parse_convention(p);
    IrAttrs result_attrs = parse_attrs(p);
    const IrType *result = at_word(p, "void") ? parse_type(p) : parse_value_type(p);
    const char *name = parse_new_name(p, &traits);
    if (result->kind == IR_TYPE_FUNCTION)
        fail_at(p, traits.loc, "a function cannot return a function");
    Parameters list = parse_parameters(p);
    if (lacks_zero_flag(name, list.types.count)) {
        VEC_PUSH_IN(&p->scratch, &list.types, ir_int_type(p->module, 1));
        VEC_PUSH_IN(&p->scratch, &list.attrs, (IrAttrs){0});
        VEC_PUSH_IN(&p->arena, &list.names, (Token){.kind = TOKEN_END, .start = p->token.start});
    }
    traits.unnamed_addr = parse_unnamed_addr(p);
    const IrType *type =
        ir_function_type(p->module, result, list.types.items, list.types.count, list.variadic);
    IrFunction *function = ir_new_function(p->module, name, type, parse_optional_space(p));
    declared->global = function->global;
    take_traits(function->global, &traits);
    function->convention = convention;
    function->result_attrs = result_attrs;
    for (size_t i = 0; i < list.types.count; i++) {
        function->argument_attrs[i] = list.attrs.items[i];
        function->arguments[i]->loc = (Loc){p->source, list.names.items[i].start};
    }
    parse_function_trailer(p, function);
    declared->argument_names = list.names.items;
    declared->rest = p->previous_end;
}

/* An alias lies where its target does, which is told by a type unless an expression follows. */
static uint32_t alias_space(Parser *p)
{
    uint32_t start = p->previous_end;
    Loc loc = here(p);
    const IrType *type =
        current_opcode(p) == IR_OP_COUNT ? parse_type(p) : parse_constant(p, NULL)->type;
    if (!ir_is_pointer(type))
        fail_at(p, loc, "the target of an alias must be a pointer");
    seek(p, start);
    return type->space;
}

void declare_variable(Parser *p, Declared *declared)
{
    IrGlobal traits = {0};
    const char *name = parse_new_name(p, &traits);
    expect_mark(p, '=');
    parse_linkage(p, &traits);
    traits.unnamed_addr = parse_unnamed_addr(p);
    uint32_t space = parse_optional_space(p);
    bool externally_initialized = accept_word(p, "externally_initialized");
    bool is_alias = at_word(p, "alias"), is_constant = at_word(p, "constant");
    if (!is_alias && !is_constant && !at_word(p, "global"))
        fail_expected(p, "'global', 'constant' or 'alias'");
    advance(p);
    declared->has_body = !traits.linkage || !starts_with(traits.linkage, "extern");
    const IrType *type = declared->has_body && !is_alias ? parse_sized_type(p) : parse_type(p);
    if (is_alias) {
        expect_mark(p, ',');
        space = alias_space(p);
    }
    IrGlobal *global = declared->global = ir_new_global(
        p->module, is_alias ? IR_GLOBAL_ALIAS : IR_GLOBAL_VARIABLE, name, type, space);
    take_traits(global, &traits);
    global->is_constant = is_constant;
    global->externally_initialized = externally_initialized;
    declared->rest = p->previous_end;
}

void check_alias(Parser *p, const IrGlobal *alias)
{
    const IrValue *value = alias->initializer;
    for (unsigned steps = 0; value; steps++) {
        if (steps > IR_LIMIT_NESTING)
            fail_at(p, alias->loc, "this alias leads back to itself, or through too many others");
        for (uint32_t i = 1; i < value->operand_count; i++)
            if (value->operands[i]->kind != IR_VALUE_INT)
                fail_at(p, alias->loc, "an alias must lie at a fixed offset from one global");
        if (value->kind != IR_VALUE_GLOBAL)
            value = value->operand_count ? value->operands[0] : NULL;
        else
            value = value->global->kind == IR_GLOBAL_ALIAS ? value->global->initializer : NULL;
    }
}

void define_global(Parser *p, const Declared *declared)
{
    static const char *const sanitizers[] = {"no_sanitize_address", "no_sanitize_hwaddress",
                                             "sanitize_address_dyninit", "sanitize_memtag", NULL};
    IrGlobal *global = declared->global;
    seek(p, declared->rest);
    if (global->function) {
        if (!declared->has_body)
            return;
        while (p->token.kind == TOKEN_META)
            parse_attachment(p, &global->attachments);
        parse_body(p, global->function, declared->argument_names);
        return;
    }
    if (global->kind == IR_GLOBAL_ALIAS)
        global->initializer =
            current_opcode(p) == IR_OP_COUNT ? parse_typed_constant(p) : parse_constant(p, NULL);
    else if (declared->has_body)
        global->initializer = parse_constant(p, global->type);
    while (accept_mark(p, ',')) {
        uint32_t start = p->token.start;
        if (accept_one_of(p, sanitizers))
            keep_property(p, global, start);
        else if (!parse_placement(p, global))
            parse_attachment(p, &global->attachments);
    }
    global->attrs = parse_attrs(p);
}
