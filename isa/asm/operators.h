/* Between the expression parser and the evaluator. */
#ifndef ISA_ASM_OPERATORS_H
#define ISA_ASM_OPERATORS_H

#include "isa/asm/assembler.h"

typedef enum {
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_REMAINDER,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_AND,
    DO_OR,
    DO_XOR,
    DO_OR_NOT,
    DO_BOTH,
    DO_EITHER,
    DO_EQUAL,
    DO_UNEQUAL,
    DO_LESS,
    DO_AT_MOST,
    DO_GREATER,
    DO_AT_LEAST,
    DO_MAX,
    DO_ALIGN,
    DO_SPECIFY, /* the right operand is a RelocationType */
    DO_NAME,    /* stands for a symbol that was used before its definition */
} Operator;

/* Replaces `left` with the result, which is pending if an operand is. Returns an error or NULL. */
const char *value_apply(Assembler *as, Operator op, Value *left, const Value *right, Loc loc);

/* A symbol for which the value waits, or NULL. */
const char *value_awaited_name(const Value *value);

#endif
