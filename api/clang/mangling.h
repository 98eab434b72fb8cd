/*
 * Device libraries before LLVM 22 spell a generic pointer PU3AS0 in their symbols, where later
 * clangs write P, which also renumbers the substitutions. So clang is asked to spell address spaces
 * by name, and the names are then replaced with the library's numbers.
 */
#ifndef API_CLANG_MANGLING_H
#define API_CLANG_MANGLING_H

#include "api/clang/clang.h"

/* For a run of the front end. It adds nothing if the library is a later one. */
void step_add_mangling(ClangStep *step);
/* Appends the IR, with its symbols renamed. */
void number_address_spaces(const char *ir, Text *out);

#endif
