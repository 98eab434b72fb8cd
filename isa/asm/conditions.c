/* Conditional assembly. These directives are read even where the others are skipped. */
#include "isa/asm/assembler.h"

#include <string.h>

/* Which signs of the expression make the condition hold; or which other test it is. */
enum { IF_NEGATIVE = 1, IF_ZERO = 2, IF_POSITIVE = 4, IF_NONZERO = IF_NEGATIVE | IF_POSITIVE };
enum { IF_DEFINED = 8, IF_BLANK = 16, IF_SAME_TEXT = 32, IF_SAME_STRING = 64, IF_NOT = 128 };

bool conditions_hold(const Assembler *as)
{
    return !as->conditions.count || VEC_LAST(&as->conditions).active;
}

static bool compare_texts(Cursor *cursor, bool *same)
{
    Lexeme first = asm_take_until(cursor, ",");
    if (!cursor_expect(cursor, ','))
        return false;
    Lexeme second = asm_take_until(cursor, "");
    *same = first.length == second.length && memcmp(first.text, second.text, first.length) == 0;
    return true;
}

static bool compare_strings(Assembler *as, Cursor *cursor, bool *same)
{
    const char *first = take_arena_string(&as->arena, cursor);
    const char *second =
        first && cursor_expect(cursor, ',') ? take_arena_string(&as->arena, cursor) : NULL;
    *same = second && string_equal(first, second);
    return second != NULL;
}

static bool evaluate(Assembler *as, Cursor *cursor, int test, bool *holds)
{
    if (test & IF_SAME_TEXT)
        return compare_texts(cursor, holds);
    if (test & IF_SAME_STRING)
        return compare_strings(as, cursor, holds);
    if (test & IF_BLANK) {
        *holds = !asm_take_until(cursor, "").length;
        return true;
    }
    if (test & IF_DEFINED) {
        const AsmSymbol *symbol = asm_take_symbol(as, cursor);
        *holds = symbol && symbol_is_defined(as, symbol);
        return symbol != NULL;
    }
    int64_t number = 0;
    bool parsed = asm_parse_constant(as, cursor, &number);
    *holds = test & (number < 0 ? IF_NEGATIVE : number == 0 ? IF_ZERO : IF_POSITIVE);
    return parsed;
}

/* A condition that cannot be evaluated skips all of its branches. */
static bool enter_branch(Assembler *as, Cursor *cursor, Condition *condition, int test)
{
    condition->active = false;
    if (condition->taken) {
        cursor->at = cursor->end;
        return true;
    }
    bool holds = false;
    bool evaluated = evaluate(as, cursor, test, &holds);
    condition->active = evaluated && holds != ((test & IF_NOT) != 0);
    condition->taken = condition->active || !evaluated;
    return evaluated;
}

static bool handle_if(Assembler *as, Cursor *cursor, int test)
{
    Condition condition = {.loc = asm_loc(as, NULL), .taken = !conditions_hold(as)};
    VEC_PUSH(&as->conditions, condition);
    return enter_branch(as, cursor, &VEC_LAST(&as->conditions), test);
}

static bool is_open(Assembler *as, Cursor *cursor, bool needs_branch)
{
    const char *at = as->line.text + strspn(as->line.text, " \t");
    if (as->conditions.count == as->frames[as->depth - 1].conditions)
        return cursor_fail(cursor, at, "no .if is open here");
    return !needs_branch || !VEC_LAST(&as->conditions).in_else ||
           cursor_fail(cursor, at, "this .if has already had its .else");
}

static bool handle_elseif(Assembler *as, Cursor *cursor, int test)
{
    return is_open(as, cursor, true) && enter_branch(as, cursor, &VEC_LAST(&as->conditions), test);
}

static bool handle_else(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    if (!is_open(as, cursor, true))
        return false;
    Condition *condition = &VEC_LAST(&as->conditions);
    condition->active = !condition->taken;
    condition->in_else = true;
    return true;
}

static bool handle_endif(Assembler *as, Cursor *cursor, int variant UNUSED)
{
    if (!is_open(as, cursor, false))
        return false;
    as->conditions.count--;
    return true;
}

const Directive condition_directives[] = {
    {".if", handle_if, IF_NONZERO},
    {".ifne", handle_if, IF_NONZERO},
    {".ifeq", handle_if, IF_ZERO},
    {".ifgt", handle_if, IF_POSITIVE},
    {".ifge", handle_if, IF_POSITIVE | IF_ZERO},
    {".iflt", handle_if, IF_NEGATIVE},
    {".ifle", handle_if, IF_NEGATIVE | IF_ZERO},
    {".ifdef", handle_if, IF_DEFINED},
    {".ifndef", handle_if, IF_DEFINED | IF_NOT},
    {".ifnotdef", handle_if, IF_DEFINED | IF_NOT},
    {".ifb", handle_if, IF_BLANK},
    {".ifnb", handle_if, IF_BLANK | IF_NOT},
    {".ifc", handle_if, IF_SAME_TEXT},
    {".ifnc", handle_if, IF_SAME_TEXT | IF_NOT},
    {".ifeqs", handle_if, IF_SAME_STRING},
    {".ifnes", handle_if, IF_SAME_STRING | IF_NOT},
    {".elseif", handle_elseif, IF_NONZERO},
    {".else", handle_else, 0},
    {".endif", handle_endif, 0},
    {0},
};
