/* What printing and parsing share. Each piece of syntax has its two directions side by side. */
#ifndef ISA_SYNTAX_GRAMMAR_H
#define ISA_SYNTAX_GRAMMAR_H

#include "isa/syntax/parse.h"
#include "isa/table.h"

/* What stands between commas: an operand by its number, or one of these. */
enum { ITEM_IMMEDIATE = MAX_OPERANDS, ITEM_SCALAR_OFFSET, ITEM_KINDS };

typedef struct {
    int items[ITEM_KINDS];
    unsigned count;
} ItemOrder;

ItemOrder item_order(const Target *target, const Inst *inst);
/* Whether `off` stands for the operand when it is absent. */
bool may_be_off(const Inst *inst, int item);

static inline void order_add(ItemOrder *order, int item)
{
    order->items[order->count++] = item;
}

static inline void order_add_present(ItemOrder *order, const Inst *inst, int operand)
{
    if (isa_operand(inst, operand)->dwords || may_be_off(inst, operand))
        order_add(order, operand);
}

/* One attempt to read an instruction in one form. */
typedef struct {
    const Syntax *syntax;
    const Target *target;
    Cursor *cursor;
    ParsedInst *parsed;
    Inst *inst;
    const char *item_at[ITEM_KINDS];
    const char *modifiers_at;
    bool has_literal, has_format;
    bool names_form;             /* something was read that only SDWA or only DPP has */
    uint8_t halves, high_halves; /* the operands written as v0.l or v0.h, as bits of op_sel */
} Parser;

/* numbers.c */

bool syntax_parse_expression(const Syntax *syntax, Cursor *cursor, bool primary, ExprValue *value);
/* An expression that is known now and lies in a range; `what` names it in errors. */
bool syntax_parse_integer(const Parser *p, const char *what, int64_t low, int64_t high,
                          int64_t *value);
bool syntax_parse_unsigned(const Parser *p, const char *what, unsigned low, unsigned high,
                           unsigned *value);
/* Takes `name(`. */
bool syntax_accept_call(Cursor *cursor, const char *name);
/* Takes one of the names, of which some may be NULL. */
bool syntax_accept_name(Cursor *cursor, const char *const *names, size_t count, unsigned *index);
bool syntax_expect_name(Cursor *cursor, const char *what, const char *const *names, size_t count,
                        unsigned *index);

/* registers.c */

typedef enum { HALF_NONE, HALF_LOW, HALF_HIGH } Half;

/* As isa_parse_register(), but also v0.l and v0.h. */
RegisterMatch syntax_parse_register_or_half(const Syntax *syntax, Cursor *cursor, Operand *operand,
                                            Half *half);

/* parse.c */

/* Reads the operands of a plain instruction, without VCC, and checks only their widths. */
bool syntax_parse_dual_operands(Parser *p);

/* dual.c */

bool syntax_is_dual(const Cursor *cursor);
bool syntax_parse_dual(const Syntax *syntax, Cursor *cursor, ParsedInst *parsed);
void syntax_print_dual(const Target *target, const Inst *inst, const char *symbol, Text *out);

/* constants.c */

bool syntax_parse_constant(Parser *p, int index, bool between_bars);
void syntax_print_constant(const Target *target, const Inst *inst, int index, Text *out);

/* operands.c */

bool syntax_parse_operand(Parser *p, int index);
/* Once op_sel is read too, adds to it the halves that were named. */
bool syntax_settle_halves(Parser *p);
void syntax_print_operand(const Target *target, const Inst *inst, int index, const char *symbol,
                          Text *out);

/* immediates.c */

bool syntax_parse_immediate(Parser *p);
void syntax_print_immediate(const Target *target, const Inst *inst, Text *out);
bool syntax_parse_parameter(Parser *p, Operand *operand);
void syntax_print_parameter(const Operand *operand, Text *out);

/* swizzle.c; the parser starts after `swizzle(` */

bool syntax_parse_swizzle(const Parser *p, unsigned *pattern);
void syntax_print_swizzle(const Target *target, unsigned pattern, Text *out);

/* parse_modifiers.c and print_modifiers.c */

bool syntax_parse_modifiers(Parser *p);
void syntax_print_modifiers(const Target *target, const Inst *inst, Text *out);

/* buffer_format.c */

bool syntax_parse_buffer_format(Parser *p);       /* after `format:` */
bool syntax_parse_split_buffer_format(Parser *p); /* an optional `dfmt:4, nfmt:7,` */
void syntax_print_buffer_format(const Target *target, const Inst *inst, Text *out);

/* mnemonic.c */

/* The Forms as suffixes name them, which tell FORM_DPP with Inst.dpp.is_long apart. */
enum { FORM_E64_DPP = FORM_COUNT, WRITTEN_FORMS };

typedef struct {
    Opcode op;
    unsigned forms; /* a bit for each of those that the suffix allows */
    bool has_suffix;
} Mnemonic;

bool syntax_parse_mnemonic(const Target *target, Cursor *cursor, Mnemonic *mnemonic);
void syntax_print_mnemonic(const Target *target, const Inst *inst, Text *out);

#endif
