/* The part of a compiler's assembly that a reader of a mismatch needs. */
#ifndef FRONTEND_VERIFY_BLAME_EXCERPT_H
#define FRONTEND_VERIFY_BLAME_EXCERPT_H

#include "frontend/verify/verify.h"

/* Appends the function that holds the guilty instructions, with a comment on each of them. Of a
 * long one it gives only what is near them. */
void excerpt_assembly(const char *assembly, const Mismatch *mismatch, Text *out);

#endif
