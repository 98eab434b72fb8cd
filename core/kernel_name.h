/* Kernels by the names that their authors gave them, and not the linker's. */
#ifndef CORE_KERNEL_NAME_H
#define CORE_KERNEL_NAME_H

#include "core/diag.h"

/* "ns::scale<float>" for a C++ symbol; any other as it is. */
const char *kernel_display_name(Arena *arena, const char *symbol);
/* The same without namespaces and template arguments: "scale". */
const char *kernel_bare_name(Arena *arena, const char *symbol);
/* With its parameters, and a template's result: "void scale<float>(float*, int)". */
const char *kernel_declaration(Arena *arena, const char *symbol);
/* Whether `name` is the symbol, either of those, or "ns::scale". */
bool kernel_is_named(const char *symbol, const char *name);

/*
 * Picks one of `symbols`: that of `name`, or for NULL the only one of the first `kernel_count`,
 * which are kernels, or without kernels the only one of all. `name` may be as for kernel_is_named,
 * or be followed by the parameters' types. Returns `count` after an error that lists the choices.
 */
size_t kernel_choose(const char *file, const char *const *symbols, size_t count,
                     size_t kernel_count, const char *name, Diag *diag);

#endif
