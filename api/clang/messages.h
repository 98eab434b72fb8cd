/* What clang and llvm-dis print, as diagnostics of ours. */
#ifndef API_CLANG_MESSAGES_H
#define API_CLANG_MESSAGES_H

#include "core/diag.h"

/* Each keeps its file, line and excerpt. One that names no place is said of `file`. If the tool
 * `failed`, there is at least one error; otherwise there is none. */
void diag_take_tool_log(Diag *diag, const char *log, const char *file, bool failed);

#endif
