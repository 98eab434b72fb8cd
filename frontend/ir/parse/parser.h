/*
 * Shared by the files of the parser. A module is split into its top-level entities, which are read
 * in the order that they depend on each other. An error abandons the entity by a long jump, so
 * whatever the parser allocates is in an arena or in the Parser.
 */
#ifndef FRONTEND_IR_PARSE_PARSER_H
#define FRONTEND_IR_PARSE_PARSER_H

#include "frontend/ir/internal.h"

#include <setjmp.h>

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_LABEL,  /* name: */
    TOKEN_LOCAL,  /* %name */
    TOKEN_GLOBAL, /* @name */
    TOKEN_COMDAT, /* $name */
    TOKEN_META,   /* !name */
    TOKEN_HASH,   /* #name */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_MARK, /* one character of punctuation, or one that has no place in IR */
} TokenKind;

typedef struct {
    TokenKind kind;
    uint32_t start, end;
    const char *text; /* without sigil, quotes or colon; escapes are not yet undone */
    uint32_t length;
    bool quoted;
} Token;

/* A named type or an attribute group, which is read when first needed. */
typedef struct {
    uint32_t offset;
    const IrType *type;
    const IrAttrs *attrs;
} Definition;

typedef struct Local Local;

typedef struct {
    const Source *source;
    IrModule *module;
    Token token;
    uint32_t previous_end;
    unsigned depth;
    bool tolerant;
    Diag error;
    jmp_buf escape;
    Arena arena;   /* lasts for the module */
    Arena scratch; /* lasts for one entity */
    Text buffer;
    NameMap opcodes, attribute_words, types, groups, nodes, implicit_functions;

    IrFunction *function;
    NameMap locals;
    VEC(Local *) forward_uses;
    uint64_t next_number;
} Parser;

/* Tests still count zeros as early releases did, with no flag for a zero. LLVM then adds a false.
 */
static inline bool lacks_zero_flag(const char *name, size_t arguments)
{
    return arguments == 1 && (starts_with(name, "llvm.ctlz.") || starts_with(name, "llvm.cttz."));
}

/* lexer.c */
Token lex(const Source *source, uint32_t offset);
void advance(Parser *p);
void seek(Parser *p, uint32_t offset);
Token peek(const Parser *p);
Loc here(const Parser *p);
bool token_is_word(const Token *token, const char *word);
bool token_is_mark(const Token *token, char mark);
bool token_is_numbered(const Token *token); /* %7, but not %"7" */
bool at_word(const Parser *p, const char *word);
bool at_mark(const Parser *p, char mark);
bool accept_word(Parser *p, const char *word);
bool accept_mark(Parser *p, char mark);
const char *accept_one_of(Parser *p, const char *const *words); /* `words` ends with NULL */
void expect_word(Parser *p, const char *word);
void expect_mark(Parser *p, char mark);
uint64_t parse_unsigned(Parser *p, uint64_t limit);
uint64_t parse_alignment(Parser *p);
const char *parse_string(Parser *p);
/* Undoes escapes. `length` may be NULL. */
char *token_string(Arena *arena, const Token *token, size_t *length);
void skip_parentheses(Parser *p);
const char *text_since(Parser *p, uint32_t start); /* up to the last token taken */
void descend(Parser *p);                           /* undo with p->depth-- */
_Noreturn void fail_at(Parser *p, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void fail_expected(Parser *p, const char *what);

/* types.c */
const IrType *parse_type(Parser *p);       /* any, even void or a function type */
const IrType *parse_value_type(Parser *p); /* one that a value may have */
const IrType *parse_sized_type(Parser *p);
uint32_t parse_optional_space(Parser *p);
void parse_type_definition(Parser *p);

/* constants.c */
const char *global_name(Parser *p, const Token *token);
IrValue *parse_constant(Parser *p, const IrType *type); /* NULL takes an expression's own type */
IrValue *parse_typed_constant(Parser *p);
void expect_type(Parser *p, Loc loc, const IrValue *value, const IrType *type);

/* attributes.c */
void learn_attribute_words(Parser *p);
IrAttrs parse_attrs(Parser *p);
IrConvention parse_convention(Parser *p);

/* metadata.c */
IrMetadata *parse_metadata(Parser *p);
void parse_metadata_definition(Parser *p);
void parse_attachment(Parser *p, const IrAttachment **list);

/* operations.c: what instructions and constant expressions have in common */
void learn_opcodes(Parser *p);
IrOp current_opcode(const Parser *p); /* IR_OP_COUNT if it is none */
void parse_flags(Parser *p, IrValue *value);
void add_operand(Parser *p, IrValue *value, IrValue *operand);
void parse_operation(Parser *p, IrValue *value);
bool accept_operand_comma(Parser *p); /* not the one before an attachment */

/* instructions.c */
void parse_instruction(Parser *p, IrInst *inst);

/* body.c */
IrValue *parse_value(Parser *p, const IrType *type);
IrValue *parse_typed_value(Parser *p);
IrBlock *parse_block_name(Parser *p);
void parse_body(Parser *p, IrFunction *function, const Token *argument_names);

/* globals.c: a global is declared first, and the rest is read once all have been. */
typedef struct {
    IrGlobal *global;
    uint32_t rest; /* the offset of what is left to read */
    bool has_body;
    const Token *argument_names;
} Declared;

void declare_function(Parser *p, Declared *declared);
void declare_variable(Parser *p, Declared *declared);
void define_global(Parser *p, const Declared *declared);
void check_alias(Parser *p, const IrGlobal *alias); /* once all are defined */

#endif
