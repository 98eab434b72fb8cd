/* VOPD: two operations, each written v_dual_ and the rest of its name, with :: between them. */
#include "isa/syntax/grammar.h"

#include <string.h>
#include <strings.h>

#define PREFIX "v_dual_"

bool syntax_is_dual(const Cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at) > strlen(PREFIX) &&
           !strncasecmp(cursor->at, PREFIX, strlen(PREFIX));
}

/* What follows the prefix. The dot products may exist only here, and so not in the opcode map. */
static const char *stem(const Target *target, Opcode op)
{
    switch (op) {
    case OP_v_dot2c_f32_f16: return "dot2acc_f32_f16";
    case OP_v_dot2c_f32_bf16: return "dot2acc_f32_bf16";
    default: return isa_mnemonic(target, op) + strlen("v_");
    }
}

static bool parse_operation(const Target *target, Cursor *cursor, Opcode *op)
{
    cursor_peek(cursor);
    bool has_prefix = syntax_is_dual(cursor);
    Lexeme word = cursor_word(cursor);
    if (!has_prefix)
        return cursor_fail(cursor, word.text, "expected a second v_dual_ instruction");
    Lexeme rest = {word.text + strlen(PREFIX), word.length - strlen(PREFIX)};
    for (unsigned value = 0; value < DUAL_OPCODES; value++) {
        *op = dual_operation(value);
        if (*op != OP_COUNT && word_is(rest, stem(target, *op)))
            return true;
    }
    return cursor_fail(cursor, word.text, "%s has no %.*s", target->name, (int)word.length,
                       word.text);
}

bool syntax_parse_dual(const Syntax *syntax, Cursor *cursor, ParsedInst *parsed)
{
    const char *start = cursor->at, *end = cursor->end, *operand_starts[MAX_OPERANDS] = {0};
    const char *middle = memmem(start, (size_t)(end - start), "::", 2);
    if (!isa_available(syntax->target, OP_v_dual))
        return cursor_fail(cursor, start, "%s has no v_dual instructions; they are on %s and later",
                           syntax->target->name, target_first_with(FEATURE_VOPD)->family->name);
    if (!middle)
        return cursor_fail(cursor, end, "expected '::' and a second v_dual_ instruction");
    *parsed = (ParsedInst){.inst = isa_make(OP_v_dual, FORM_PLAIN)};
    Inst *inst = &parsed->inst;
    bool has_literal = false;
    for (unsigned which = 0; which < COUNT_OF(inst->dual); which++) {
        Opcode op = OP_COUNT;
        cursor->at = which ? middle + strlen("::") : start;
        cursor->end = which ? end : middle;
        bool ok = parse_operation(syntax->target, cursor, &op);
        Inst part = isa_make(ok ? op : OP_v_nop, FORM_PLAIN);
        part.literal = inst->literal;
        Parser p = {.syntax = syntax,
                    .target = syntax->target,
                    .cursor = cursor,
                    .parsed = parsed,
                    .inst = &part,
                    .modifiers_at = cursor->at,
                    .has_literal = has_literal};
        ok = ok && syntax_parse_dual_operands(&p);
        cursor->end = end;
        if (!ok)
            return false;
        dual_set_part(inst, which, &part);
        inst->literal = part.literal;
        has_literal = p.has_literal;
        operand_starts[DST(which)] = p.item_at[DST(0)];
        for (int i = 0; i < DUAL_SOURCES; i++)
            operand_starts[dual_operand(which, SRC(i))] = p.item_at[SRC(i)];
    }
    Problem problem;
    isa_complete(syntax->target, inst);
    if (isa_check(syntax->target, inst, &problem) &&
        check_dual_banks(syntax->target, inst, false, &problem))
        return true;
    const char *at = problem.operand == NO_OPERAND ? NULL : operand_starts[problem.operand];
    return cursor_fail(cursor, at ? at : start, "%s", problem.message);
}

void syntax_print_dual(const Target *target, const Inst *inst, const char *symbol, Text *out)
{
    for (unsigned which = 0; which < COUNT_OF(inst->dual); which++) {
        Inst part = isa_dual_part(inst, which);
        ItemOrder order = item_order(target, &part);
        text_printf(out, "%s" PREFIX "%s", which ? " :: " : "", stem(target, part.op));
        for (unsigned i = 0; i < order.count; i++) {
            if (isa_operand(&part, order.items[i])->type == TYPE_MASK)
                continue;
            text_add(out, i ? ", " : " ");
            syntax_print_operand(target, &part, order.items[i], symbol, out);
        }
    }
}
