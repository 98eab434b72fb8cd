/* What a pass did to a listing. */
#ifndef FRONTEND_VERIFY_BLAME_CHANGE_H
#define FRONTEND_VERIFY_BLAME_CHANGE_H

#include "core/alloc.h"

/* The lines that went, after `-`, and those that came, after `+`. NULL if there are none, or too
 * many to read. */
const char *describe_change(Arena *arena, const char *before, const char *after);
/* Whether there are more instructions with that opcode, or with one that starts so, in any case. */
bool adds_opcode(const char *before, const char *after, const char *opcode);
/* Whether machine IR has gained an ALU instruction, and not just had some moved or removed. */
bool adds_arithmetic(const char *before, const char *after);

#endif
