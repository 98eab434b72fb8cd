/*
 * Device libraries before LLVM 22 spell a generic pointer PU3AS0 in their symbols, where later
 * clangs write P, which also renumbers the substitutions. So clang is asked to spell address spaces
 * by name, and the names are then replaced with the library's numbers.
 */
#ifndef API_OPENCL_COMPILER_MANGLING_H
#define API_OPENCL_COMPILER_MANGLING_H

#include "core/text.h"

#define MANGLE_BY_NAME "-faddress-space-map-mangling=no"

/* Whether the library in this folder is one of those. */
bool library_numbers_generic_space(const char *folder);
/* Appends the IR, with its symbols renamed. */
void number_address_spaces(const char *ir, Text *out);

#endif
