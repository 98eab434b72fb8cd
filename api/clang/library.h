/*
 * Links ROCm's device library into a program. Reading its 13,000 functions takes longer than
 * compiling a small kernel, so those that a program calls are first taken out in a step of their
 * own. Programs that call the same functions then share that through the cache.
 */
#ifndef API_CLANG_LIBRARY_H
#define API_CLANG_LIBRARY_H

#include "api/clang/clang.h"

/* Adds the words that link what this IR needs, for these OptionEffects. */
bool step_link_library(ClangStep *step, const char *ir, unsigned effects);

#endif
