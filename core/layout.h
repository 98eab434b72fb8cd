/* The parameters of a kernel without metadata, worked out from the arguments that it is given. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "core/request.h"

enum { LDS_POINTER_BYTES = 4 };

/* The room that `given` bytes of values take: three of them take that of four. */
uint32_t layout_value_bytes(ScalarType type, size_t given);
/* Gives a parameter the first offset from `*end` that suits it, and moves `*end` past it. */
bool layout_append(Param *param, uint64_t *end, Diag *diag);
/* Replaces the parameters of `signature`, which is undescribed. */
bool layout_arguments(Arena *arena, const LaunchRequest *request, Signature *signature, Diag *diag);

#endif
