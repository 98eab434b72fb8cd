/* Reads one instruction in LLVM's syntax. */
#ifndef ISA_SYNTAX_PARSE_H
#define ISA_SYNTAX_PARSE_H

#include "isa/inst.h"
#include "isa/syntax/cursor.h"

typedef struct {
    int64_t number;
    void *symbolic; /* the caller's, for a value that is not yet a constant; else NULL */
} ExprValue;

typedef struct {
    const Target *target;
    /*
     * Reads an integer expression and stops after it, or fails through cursor_fail(). With
     * `primary`, as between the bars of |x|, it takes no binary operator outside parentheses.
     * Float literals and registers never reach it. If NULL, only plain integers are understood.
     */
    bool (*expression)(void *self, Cursor *cursor, bool primary, ExprValue *value);
    void *self;
    /* llc may print more registers for A and B than their formats fill; llvm-mc refuses that. */
    bool takes_wide_matrices;
    /* llvm-mc takes v0.l and v0.h only with FEATURE_TRUE16_SYNTAX, unless it is asked to. */
    bool halves_only_by_default;
} Syntax;

typedef enum {
    FIXUP_NONE,
    FIXUP_LITERAL, /* the dword at isa_literal_offset() */
    FIXUP_BRANCH,  /* the 16 bits at byte 0: signed dwords from the next instruction */
} FixupKind;

typedef struct {
    Inst inst; /* complete and checked; a field that awaits a fixup is 0 */
    FixupKind fixup;
    void *symbolic;
    const char *symbolic_at;
    const char *warning, *warning_at; /* a constant string and its place, or NULL */
} ParsedInst;

/* Reads from the mnemonic to the cursor's end. On failure the cursor has the error. */
bool isa_parse(const Syntax *syntax, Cursor *cursor, ParsedInst *parsed);

typedef enum { REGISTER_ABSENT, REGISTER_FOUND, REGISTER_BAD } RegisterMatch;

/*
 * Reads "v3", "s[4:7]", "vcc_lo", "[s0,s1]" and so on into `code` and `dwords`. The cursor stays if
 * no register is next, and has an error for one that the target lacks.
 */
RegisterMatch isa_parse_register(const Syntax *syntax, Cursor *cursor, Operand *operand);

#endif
