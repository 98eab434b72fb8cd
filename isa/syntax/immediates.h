/* The kinds of symbolic immediate that have a file of their own. */
#ifndef ISA_SYNTAX_IMMEDIATES_H
#define ISA_SYNTAX_IMMEDIATES_H

#include "isa/syntax/grammar.h"

/* A plain number of 16 bits, which may stand for any of them. */
bool syntax_parse_raw(const Parser *p, int64_t low, unsigned *imm);

/* waits.c */

bool syntax_parse_waitcnt(const Parser *p, unsigned *imm);
void syntax_print_waitcnt(const Target *target, unsigned imm, Text *out);
bool syntax_parse_depctr(const Parser *p, unsigned *imm);
void syntax_print_depctr(const Target *target, unsigned imm, Text *out);
bool syntax_parse_delay(const Parser *p, unsigned *imm);
void syntax_print_delay(unsigned imm, Text *out);

/* hwreg.c */

bool syntax_parse_hwreg(const Parser *p, unsigned *imm);
void syntax_print_hwreg(const Target *target, unsigned imm, Text *out);

/* message.c */

bool syntax_parse_message(const Parser *p, unsigned *imm);
void syntax_print_message(const Target *target, unsigned imm, Text *out);

#endif
