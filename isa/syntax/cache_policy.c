/* gfx12's th: and scope: modifiers. */
#include "isa/syntax/memory.h"

#include <ctype.h>

enum { HINTS = 8, BYPASS = 3 };

static const char *const scopes[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};

/* By value; and then a second name, of BYPASS for a load or a store. */
typedef struct {
    const char *kind;
    const char *names[HINTS + 1];
    unsigned second_value;
} Hints;

static const Hints *hints_of(const Inst *inst)
{
    static const Hints loads = {"a load",
                                {"TH_LOAD_RT", "TH_LOAD_NT", "TH_LOAD_HT", "TH_LOAD_LU",
                                 "TH_LOAD_NT_RT", "TH_LOAD_RT_NT", "TH_LOAD_NT_HT", NULL,
                                 "TH_LOAD_BYPASS"},
                                BYPASS};
    static const Hints stores = {"a store",
                                 {"TH_STORE_RT", "TH_STORE_NT", "TH_STORE_HT", "TH_STORE_WB",
                                  "TH_STORE_NT_RT", "TH_STORE_RT_NT", "TH_STORE_NT_HT",
                                  "TH_STORE_NT_WB", "TH_STORE_BYPASS"},
                                 BYPASS};
    static const Hints atomics = {"an atomic",
                                  {"TH_ATOMIC_RT", "TH_ATOMIC_RETURN", "TH_ATOMIC_NT",
                                   "TH_ATOMIC_NT_RETURN", "TH_ATOMIC_CASCADE_RT", NULL,
                                   "TH_ATOMIC_CASCADE_NT", NULL, "TH_ATOMIC_RT_RETURN"},
                                  TH_ATOMIC_RETURN};
    return isa_is(inst, ATOMIC) ? &atomics : isa_is(inst, STORES) ? &stores : &loads;
}

/* One value is called BYPASS in the widest scope, and something else in the others. */
static bool bypasses(const Inst *inst)
{
    return !isa_is(inst, ATOMIC) && inst->th == BYPASS && inst->scope == SCOPE_SYS;
}

bool syntax_parse_scope(Parser *p)
{
    unsigned scope = 0;
    bool ok = isdigit((unsigned char)cursor_peek(p->cursor))
                  ? syntax_parse_unsigned(p, "the scope", 0, SCOPE_SYS, &scope)
                  : syntax_expect_name(p->cursor, "a scope", scopes, COUNT_OF(scopes), &scope);
    p->inst->scope = (uint8_t)scope;
    return ok;
}

void syntax_print_scope(const Inst *inst, Text *out)
{
    if (inst->scope)
        text_printf(out, " scope:%s", scopes[inst->scope]);
}

/* The instruction as it will be once a scope that follows has been read. */
static Inst with_later_scope(const Parser *p)
{
    Inst inst = *p->inst;
    Cursor ahead = {.at = p->cursor->at, .end = p->cursor->end};
    Parser later = *p;
    later.cursor = &ahead;
    later.inst = &inst;
    while (cursor_peek(&ahead)) {
        Lexeme word = cursor_word(&ahead);
        if (!word.length)
            ahead.at++;
        else if (word_is(word, "scope") && cursor_accept(&ahead, ':'))
            syntax_parse_scope(&later);
    }
    return inst;
}

static void set_hint(Inst *inst, unsigned th)
{
    inst->th = (uint8_t)th;
    inst->glc = isa_is(inst, ATOMIC) && th & TH_ATOMIC_RETURN;
}

bool syntax_parse_temporal_hint(Parser *p)
{
    const Hints *hints = hints_of(p->inst);
    unsigned index = 0;
    if (isdigit((unsigned char)cursor_peek(p->cursor))) { /* for the values without a name */
        bool ok = syntax_parse_unsigned(p, "th", 0, HINTS - 1, &index);
        set_hint(p->inst, index);
        return ok;
    }
    const char *at = p->cursor->at;
    if (!cursor_accept_word(p->cursor, "TH_DEFAULT") &&
        !syntax_accept_name(p->cursor, hints->names, COUNT_OF(hints->names), &index))
        return cursor_fail(p->cursor, at, "expected a hint for %s, such as %s", hints->kind,
                           hints->names[1]);
    set_hint(p->inst, index < HINTS ? index : hints->second_value);
    Inst whole = with_later_scope(p);
    return isa_is(&whole, ATOMIC) || bypasses(&whole) == (index == HINTS) ||
           cursor_fail(p->cursor, at, "%s %s scope:SCOPE_SYS", hints->names[index],
                       index == HINTS ? "needs" : "cannot go with");
}

void syntax_print_temporal_hint(const Inst *inst, Text *out)
{
    const char *name = hints_of(inst)->names[bypasses(inst) ? HINTS : inst->th];
    if (!name)
        text_printf(out, " th:0x%x", inst->th);
    else if (inst->th)
        text_printf(out, " th:%s", name);
}
