/* What a pass did to a listing. */
#ifndef FRONTEND_VERIFY_BLAME_CHANGE_H
#define FRONTEND_VERIFY_BLAME_CHANGE_H

#include "core/alloc.h"

/* The lines that went, after `-`, and those that came, after `+`. NULL if there are none, or too
 * many to read. */
const char *describe_change(Arena *arena, const char *before, const char *after);

#endif
