/* Tells a compiler's crash from its other errors, and one crash from another. */
#ifndef FRONTEND_VERIFY_BLAME_CRASH_H
#define FRONTEND_VERIFY_BLAME_CRASH_H

#include "core/alloc.h"

/* The reason for a command's failure without the program's name, and without the names and numbers
 * that hang on its input. NULL if the compiler only refused the input, or ran out of time. */
const char *crash_signature(Arena *arena, const char *reason);

#endif
