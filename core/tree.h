/* The files under a folder. */
#ifndef CORE_TREE_H
#define CORE_TREE_H

#include "core/diag.h"

typedef VEC(const char *) Paths;

bool path_is_folder(const char *path);
/* Appends those whose names end with `extension`, at any depth, in the order of their names. */
bool tree_list(const char *folder, const char *extension, Arena *arena, Paths *paths, Diag *diag);

#endif
