/* A source or result: a register or a constant, inside any of neg, abs and sext. */
#include "isa/syntax/grammar.h"

static bool name_half(Parser *p, int index, Half half)
{
    const Target *target = p->target;
    if (!target_has(target, FEATURE_TRUE16))
        return cursor_fail(p->cursor, p->item_at[index], "%s cannot name half a register",
                           target->name);
    if (!is_half_operand(target, p->inst, index))
        return cursor_fail(p->cursor, p->item_at[index], "%s needs a whole register here",
                           isa_mnemonic(target, p->inst->op));
    bool is_short_compare = isa_row(p->inst)->format == FORMAT_VOPC && p->inst->form == FORM_PLAIN;
    if (p->syntax->halves_only_by_default && !target_has(target, FEATURE_TRUE16_SYNTAX) &&
        !is_short_compare)
        return cursor_fail(p->cursor, p->item_at[index],
                           "on %s, .l and .h are taken only in a file with a function or a kernel",
                           target->name);
    p->halves |= (uint8_t)half_bit(index);
    p->high_halves |= (uint8_t)(half == HALF_HIGH ? half_bit(index) : 0);
    return true;
}

bool syntax_settle_halves(Parser *p)
{
    Inst *inst = p->inst;
    if (!p->halves)
        return true;
    for (int i = 0; i <= SRC(2); i++)
        if (p->item_at[i] && code_is_vgpr(isa_operand(inst, i)->code) &&
            is_half_operand(p->target, inst, i) && !(p->halves & half_bit(i)))
            return cursor_fail(p->cursor, p->item_at[i],
                               "this needs .l or .h, since another operand has one");
    if (inst->op_sel & p->halves & ~p->high_halves)
        return cursor_fail(p->cursor, p->modifiers_at, "op_sel selects the high half of a .l");
    inst->op_sel |= p->high_halves;
    inst->names_halves = true;
    return true;
}

static bool parse_value(Parser *p, int index, bool between_bars)
{
    Cursor *cursor = p->cursor;
    Operand *operand = operand_at(p->inst, index), found = {0};
    Half half;
    RegisterMatch match = syntax_parse_register_or_half(p->syntax, cursor, &found, &half);
    if (match != REGISTER_ABSENT) {
        operand->code = found.code;
        /* null and the read-only values fit an operand of any width. */
        if (code_is_vgpr(found.code) ||
            (code_is_scalar_register(found.code) && found.code != REG_NULL))
            operand->dwords = found.dwords;
        return match == REGISTER_FOUND && (!half || name_half(p, index, half));
    }
    return syntax_parse_constant(p, index, between_bars);
}

/* A minus is a modifier before a register or abs; before a number it is part of the number. */
static bool accept_negation(Parser *p)
{
    if (cursor_peek(p->cursor) != '-')
        return false;
    Cursor ahead = {.at = p->cursor->at + 1, .end = p->cursor->end};
    Operand ignored;
    Half half;
    if (cursor_peek(&ahead) != '|' && !syntax_accept_call(&ahead, "abs") &&
        syntax_parse_register_or_half(p->syntax, &ahead, &ignored, &half) == REGISTER_ABSENT)
        return false;
    return cursor_accept(p->cursor, '-');
}

static bool is_double_minus(const Cursor *cursor)
{
    Cursor ahead = {.at = cursor->at, .end = cursor->end};
    bool first = cursor_accept(&ahead, '-');
    return first && cursor_accept(&ahead, '-');
}

bool syntax_parse_operand(Parser *p, int index)
{
    Cursor *cursor = p->cursor;
    Operand *operand = operand_at(p->inst, index);
    const char *at = cursor->at;
    bool is_vector_source = index >= MAX_DSTS && format_is_vector_alu(isa_row(p->inst)->format);
    if (p->inst->op == OP_v_interp_mov_f32 && index == SRC(0))
        return syntax_parse_parameter(p, operand);
    if (is_vector_source && is_double_minus(cursor))
        return cursor_fail(cursor, at, "'--' is ambiguous here; write neg(-1) for the modifier");
    operand->sext = syntax_accept_call(cursor, "sext");
    bool neg_call = syntax_accept_call(cursor, "neg");
    operand->neg = neg_call || accept_negation(p);
    bool abs_call = syntax_accept_call(cursor, "abs"),
         bars = !abs_call && cursor_accept(cursor, '|');
    operand->abs = abs_call || bars;
    p->names_form |= operand->sext && p->inst->form == FORM_SDWA;
    bool packed = takes_packed_neg(p->inst);
    if ((operand->sext || operand->neg || operand->abs) && (!is_vector_source || packed))
        return cursor_fail(cursor, at, "this operand cannot have neg, abs or sext%s",
                           packed ? "; use neg_lo and neg_hi" : "");
    if (!parse_value(p, index, bars) || (bars && !cursor_expect(cursor, '|')))
        return false;
    for (int open = operand->sext + neg_call + abs_call; open; open--)
        if (!cursor_expect(cursor, ')'))
            return false;
    return true;
}

void syntax_print_operand(const Target *target, const Inst *inst, int index, const char *symbol,
                          Text *out)
{
    const Operand *operand = isa_operand(inst, index);
    bool packed = takes_packed_neg(inst);
    bool neg = operand->neg && !packed;
    bool neg_call = neg && !operand->abs && code_is_constant(operand->code);
    text_add(out, operand->sext ? "sext(" : neg_call ? "neg(" : neg ? "-" : "");
    text_add(out, operand->abs ? "|" : "");
    if (inst->op == OP_v_interp_mov_f32 && index == SRC(0))
        syntax_print_parameter(operand, out);
    else if (operand->code == CODE_LITERAL && symbol)
        text_add(out, symbol);
    else if (code_is_constant(operand->code))
        syntax_print_constant(target, inst, index, out);
    else
        isa_print_register(target, operand->code, operand->dwords, out);
    if (inst->names_halves && code_is_vgpr(operand->code) && is_half_operand(target, inst, index))
        text_add(out, inst->op_sel & half_bit(index) ? ".h" : ".l");
    text_add(out, operand->abs ? "|" : "");
    text_add(out, operand->sext || neg_call ? ")" : "");
}
