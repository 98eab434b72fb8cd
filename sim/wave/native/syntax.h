/* Parses the part of C in which rows and their helpers are written. */
#ifndef SIM_WAVE_NATIVE_SYNTAX_H
#define SIM_WAVE_NATIVE_SYNTAX_H

#include "core/alloc.h"

#include <string.h>

/* With no bits, it is a pointer or a struct, which is only passed along. */
typedef struct {
    uint8_t bits;
    bool is_signed, is_float, is_vector;
} CType;

typedef struct {
    const char *text;
    size_t length;
} Token;

/* An operator is its character, or one of these. */
enum {
    SHIFT_LEFT = 256,
    SHIFT_RIGHT,
    AT_MOST,
    AT_LEAST,
    EQUALS,
    DIFFERS,
    AND_THEN,
    OR_ELSE,
};

typedef enum {
    TERM_UNKNOWN, /* what could not be parsed; it ends its list of statements */
    TERM_NUMBER,
    TERM_ZERO, /* (Type){0}, or a type as an argument */
    TERM_NAME, /* with any member; whatever is reached through a pointer is named "*" */
    TERM_UNARY,
    TERM_BINARY,
    TERM_CONDITIONAL,
    TERM_CAST,
    TERM_CALL, /* the arguments start at part[0] */
    TERM_ASSIGN,
    TERM_DECLARE,
    TERM_BLOCK,
    TERM_IF,
    TERM_WHILE, /* condition, body, step */
    TERM_RETURN,
    TERM_FUNCTION, /* parameters, body */
} TermKind;

typedef struct Term {
    TermKind kind;
    int symbol;
    CType type;
    Token name;
    uint64_t integer;
    double real;
    struct Term *part[3], *next;
} Term;

static inline bool token_is(Token token, const char *text)
{
    return token.length && *token.text == *text && !strncmp(token.text, text, token.length) &&
           !text[token.length];
}

static inline bool is_comparison(int symbol)
{
    return symbol == '<' || symbol == '>' || (symbol >= AT_MOST && symbol <= DIFFERS);
}

/* The text has been through the preprocessor, and outlives the result. */
const Term *parse_formula(Arena *arena, const char *text);
const Term *parse_function(Arena *arena, const char *text);

#endif
