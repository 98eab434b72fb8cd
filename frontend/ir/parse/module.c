/* Splits a file into its top-level entities, and reads them in the order that they need. */
#include "frontend/ir/parse/parser.h"

#include <string.h>

typedef enum {
    ENTITY_NONE,
    ENTITY_DIRECTIVE,
    ENTITY_TYPE,
    ENTITY_GROUP,
    ENTITY_METADATA,
    ENTITY_FUNCTION,
    ENTITY_VARIABLE,
    ENTITY_ALIAS,
} EntityKind;

typedef struct {
    EntityKind kind;
    uint32_t start, end;
    Declared declared;
} Entity;

typedef struct {
    Parser parser;
    VEC(Entity) entities;
} Reader;

typedef void Step(Parser *p, Entity *entity);

/* No entity starts as anything inside another does, so a bad one cannot swallow the next. */
static EntityKind entity_starting(const Token token[3])
{
    bool assigned = token_is_mark(&token[1], '=');
    switch (token[0].kind) {
    case TOKEN_LOCAL: return assigned && token_is_word(&token[2], "type") ? ENTITY_TYPE : 0;
    case TOKEN_GLOBAL: return assigned ? ENTITY_VARIABLE : ENTITY_NONE;
    case TOKEN_META: return assigned ? ENTITY_METADATA : ENTITY_NONE;
    case TOKEN_COMDAT: return assigned ? ENTITY_DIRECTIVE : ENTITY_NONE;
    case TOKEN_WORD: break;
    default: return ENTITY_NONE;
    }
    if (token_is_word(token, "define") || token_is_word(token, "declare"))
        return ENTITY_FUNCTION;
    if (token_is_word(token, "attributes"))
        return ENTITY_GROUP;
    bool directive = token_is_word(token, "source_filename") || token_is_word(token, "module") ||
                     (token_is_word(token, "target") && token[1].kind == TOKEN_WORD);
    return directive ? ENTITY_DIRECTIVE : ENTITY_NONE;
}

static void find_entities(Reader *r)
{
    const Source *source = r->parser.source;
    Token window[3] = {lex(source, 0)};
    window[1] = lex(source, window[0].end);
    bool saw_star = false, saw_ptr = false;
    while (window[0].kind != TOKEN_END) {
        window[2] = lex(source, window[1].end);
        EntityKind kind = entity_starting(window);
        if (kind || !r->entities.count) {
            if (r->entities.count)
                VEC_LAST(&r->entities).end = window[0].start;
            VEC_PUSH(&r->entities, (Entity){.kind = kind ? kind : ENTITY_DIRECTIVE,
                                            .start = window[0].start,
                                            .end = source->size});
        }
        if (VEC_LAST(&r->entities).kind == ENTITY_VARIABLE && token_is_word(window, "alias"))
            VEC_LAST(&r->entities).kind = ENTITY_ALIAS;
        saw_star |= token_is_mark(window, '*');
        saw_ptr |= token_is_word(window, "ptr");
        window[0] = window[1];
        window[1] = window[2];
    }
    r->parser.module->typed_pointers = saw_star && !saw_ptr;
}

static void expect_end(Parser *p, const Entity *entity)
{
    if (p->token.start != entity->end)
        fail_expected(p, "a definition or a declaration");
}

static void read_directive(Parser *p, Entity *entity)
{
    IrModule *module = p->module;
    const char **setting = NULL;
    if (accept_word(p, "source_filename")) {
        setting = &module->source_filename;
    } else if (accept_word(p, "target")) {
        setting = at_word(p, "triple") ? &module->triple : &module->data_layout;
        expect_word(p, at_word(p, "triple") ? "triple" : "datalayout");
    } else if (accept_word(p, "module")) {
        expect_word(p, "asm");
        parse_string(p);
    } else if (p->token.kind == TOKEN_COMDAT) {
        advance(p);
        expect_mark(p, '=');
        expect_word(p, "comdat");
        advance(p);
    } else {
        fail_expected(p, "a definition or a declaration");
    }
    if (setting) {
        expect_mark(p, '=');
        *setting = parse_string(p);
    } else {
        VEC_PUSH(&module->directives, text_since(p, entity->start));
    }
    expect_end(p, entity);
}

static void enter_name(Parser *p, NameMap *map, const char *name, void *item)
{
    if (name_map_get(map, name, strlen(name)))
        fail_at(p, here(p), "%c%s is defined twice", p->source->text[p->token.start], name);
    name_map_put(map, name, strlen(name), item);
    advance(p);
    expect_mark(p, '=');
}

static void name_type(Parser *p, Entity *entity UNUSED)
{
    Definition *definition = ARENA_NEW(&p->arena, Definition, 1);
    enter_name(p, &p->types, token_string(&p->arena, &p->token, NULL), definition);
    definition->offset = p->token.end;
}

/* Of two groups with one number, the last counts. */
static void name_group(Parser *p, Entity *entity UNUSED)
{
    Definition *definition = ARENA_NEW(&p->arena, Definition, 1);
    advance(p);
    if (p->token.kind != TOKEN_HASH)
        fail_expected(p, "a number such as #0");
    name_map_put(&p->groups, p->token.text, p->token.length, definition);
    advance(p);
    expect_mark(p, '=');
    definition->offset = p->token.start;
}

static void name_metadata(Parser *p, Entity *entity UNUSED)
{
    IrMetadata *node = ARENA_NEW(&p->module->arena, IrMetadata, 1);
    node->name = arena_substring(&p->module->arena, p->token.text, p->token.length);
    enter_name(p, &p->nodes, node->name, node);
    VEC_PUSH(&p->module->metadata, node);
}

static void read_type(Parser *p, Entity *entity)
{
    parse_type_definition(p);
    expect_end(p, entity);
}

static void read_metadata(Parser *p, Entity *entity)
{
    parse_metadata_definition(p);
    expect_end(p, entity);
}

static void declare(Parser *p, Entity *entity)
{
    if (entity->kind == ENTITY_FUNCTION)
        declare_function(p, &entity->declared);
    else
        declare_variable(p, &entity->declared);
}

static void define(Parser *p, Entity *entity)
{
    IrGlobal *global = entity->declared.global;
    if (global->broken)
        return;
    define_global(p, &entity->declared);
    expect_end(p, entity);
    if (global->function && !ir_verify_function(global->function, &p->error))
        longjmp(p->escape, 1);
}

static void check(Parser *p, Entity *entity)
{
    check_alias(p, entity->declared.global);
}

static bool attempt(Parser *p, Step *step, Entity *entity)
{
    arena_free(&p->scratch);
    p->depth = 0;
    seek(p, entity->start);
    if (setjmp(p->escape))
        return false;
    step(p, entity);
    return true;
}

/* A stand-in for a global whose very type could not be read. NULL if it has no name to go by. */
static IrGlobal *salvage_name(Parser *p, const Entity *entity)
{
    for (seek(p, entity->start); p->token.kind != TOKEN_GLOBAL; advance(p))
        if (p->token.start >= entity->end)
            return NULL;
    const char *name = global_name(p, &p->token);
    if (p->token.start >= entity->end || ir_find_global(p->module, name))
        return NULL;
    const IrType *type = ir_int_type(p->module, 8);
    IrGlobal *global;
    if (entity->kind == ENTITY_FUNCTION) {
        type = ir_function_type(p->module, ir_type(p->module, IR_TYPE_VOID), NULL, 0, false);
        global = ir_add_function(p->module, name, type)->global;
    } else {
        global = ir_add_variable(p->module, name, type, IR_SPACE_FLAT);
    }
    global->loc = here(p);
    return global;
}

static bool mark_broken(Parser *p, Entity *entity)
{
    if (!entity->declared.global)
        entity->declared.global = salvage_name(p, entity);
    IrGlobal *global = entity->declared.global;
    if (!global)
        return false;
    const Diagnostic *error = diag_first_error(&p->error);
    global->broken = arena_printf(&p->module->arena, "%s:%u:%u: %.400s", error->file, error->line,
                                  error->column, error->message);
    global->initializer = NULL;
    global->linkage = global->comdat = NULL;
    if (global->function)
        ir_remove_body(global->function);
    diag_free(&p->error);
    return true;
}

/* Applies `step` to the entities of kinds `first` to `last`. */
static bool read_all(Reader *r, EntityKind first, EntityKind last, Step *step)
{
    FOR_EACH(entity, &r->entities) {
        if (entity->kind < first || entity->kind > last || attempt(&r->parser, step, entity))
            continue;
        if (!r->parser.tolerant || entity->kind < ENTITY_FUNCTION ||
            !mark_broken(&r->parser, entity))
            return false;
    }
    return true;
}

/* A name that starts with byte 1 asks for the rest as its symbol, with no prefix added. This target
 * adds none to a symbol that can be seen, so the two are one name. */
static void drop_label_prefixes(IrModule *module)
{
    FOR_EACH(entry, &module->globals) {
        IrGlobal *global = *entry;
        const char *rest = global->name + 1;
        if (*global->name != '\1' || !*rest || *rest == '\1' || starts_with(rest, "llvm.") ||
            ir_find_global(module, rest))
            continue;
        global->name = rest;
        if (global->function)
            global->function->name = rest;
        name_map_put(&module->global_names, rest, strlen(rest), global);
    }
}

static bool read_module(Reader *r)
{
    find_entities(r);
    if (!read_all(r, ENTITY_DIRECTIVE, ENTITY_DIRECTIVE, read_directive) ||
        !read_all(r, ENTITY_GROUP, ENTITY_GROUP, name_group) ||
        !read_all(r, ENTITY_METADATA, ENTITY_METADATA, name_metadata) ||
        !read_all(r, ENTITY_TYPE, ENTITY_TYPE, name_type) ||
        !read_all(r, ENTITY_TYPE, ENTITY_TYPE, read_type))
        return false;
    ir_complete_types(r->parser.module);
    return read_all(r, ENTITY_FUNCTION, ENTITY_VARIABLE, declare) &&
           read_all(r, ENTITY_ALIAS, ENTITY_ALIAS, declare) &&
           read_all(r, ENTITY_METADATA, ENTITY_METADATA, read_metadata) &&
           read_all(r, ENTITY_VARIABLE, ENTITY_ALIAS, define) &&
           read_all(r, ENTITY_ALIAS, ENTITY_ALIAS, check) &&
           read_all(r, ENTITY_FUNCTION, ENTITY_FUNCTION, define);
}

static void free_reader(Reader *r)
{
    Parser *p = &r->parser;
    NameMap *maps[] = {&p->opcodes, &p->attribute_words,    &p->types, &p->groups,
                       &p->nodes,   &p->implicit_functions, &p->locals};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        name_map_free(maps[i]);
    arena_free(&p->arena);
    arena_free(&p->scratch);
    text_free(&p->buffer);
    diag_free(&p->error);
    VEC_FREE(&r->entities);
}

static IrModule *parse(const Source *source, bool tolerant, Diag *diag)
{
    IrModule *module = ir_module_new();
    Reader r = {.parser = {.source = source, .module = module, .tolerant = tolerant}};
    module->source = source;
    learn_opcodes(&r.parser);
    learn_attribute_words(&r.parser);
    if (!read_module(&r)) {
        const Diagnostic *error = diag_first_error(&r.parser.error);
        Loc loc = {source, source->line_starts[error->line - 1] + error->column - 1};
        diag_error(diag, loc, "%s", error->message);
        ir_module_free(module);
        module = NULL;
    } else {
        drop_label_prefixes(module);
    }
    free_reader(&r);
    return module;
}

IrModule *ir_parse(const Source *source, Diag *diag)
{
    return parse(source, false, diag);
}

IrModule *ir_parse_tolerant(const Source *source, Diag *diag)
{
    return parse(source, true, diag);
}
