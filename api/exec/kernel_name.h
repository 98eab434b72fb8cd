/* Kernels by the names that their authors gave them, and not the linker's. */
#ifndef API_EXEC_KERNEL_NAME_H
#define API_EXEC_KERNEL_NAME_H

#include "core/alloc.h"

/* "ns::scale<float>" for a C++ symbol; any other as it is. */
const char *kernel_display_name(Arena *arena, const char *symbol);
/* The same without namespaces and template arguments: "scale". */
const char *kernel_bare_name(Arena *arena, const char *symbol);
/* Whether `name` is the symbol, either of those, or "ns::scale". */
bool kernel_is_named(const char *symbol, const char *name);

#endif
