/*
 * Listings as other tools print them. Their lines are rewritten as assembly before any is read, and
 * keep their numbers, so that messages and the debugger show what was pasted.
 */
#ifndef ISA_ASM_PASTE_H
#define ISA_ASM_PASTE_H

#include "isa/asm/assembler.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

typedef struct {
    Assembler *as;
    Arena *arena;
    const Source *source;
    ListingFacts *facts;
    LineList lines; /* what a step reads */
    VEC(Line) out;  /* and what it leaves for the next */
} Paste;

/* Each step returns false, and leaves `out` empty, if the listing is not of its kind. */
bool paste_read_shader(Paste *paste);
bool paste_read_objdump(Paste *paste);
bool paste_quote_names(Paste *paste);
bool paste_read_filtered(Paste *paste);
bool paste_restore_keys(Paste *paste);

void paste_keep(Paste *paste, const Line *line);
/* Adds a statement that stands for `line`, or for a part of it. */
void paste_add(Paste *paste, const Line *line, const char *format, ...) PRINTF_LIKE(3, 4);
void paste_add_function(Paste *paste, const Line *line, const char *name);

const char *paste_trimmed(Paste *paste, const Line *line);
const char *paste_comment(Paste *paste, const Line *line); /* with its `;` or `//`; or "" */
const char *paste_quoted(Paste *paste, const char *name);
/* The name of the label that is alone on the line, without quotes; or NULL. */
const char *paste_label(Paste *paste, const Line *line);
/* The last operand of an instruction, up to its `@rel32` or the like; empty if it has none. */
Lexeme paste_relocated_name(const Line *line);

#endif
