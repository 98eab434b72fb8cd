/* The parameters of a kernel without metadata, worked out from the arguments that it is given. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "core/limits.h"
#include "core/request.h"

enum { LDS_POINTER_BYTES = 4 };

typedef const ArgumentRequest *ArgumentSlots[LIMIT_UNDESCRIBED_ARGUMENTS];

/* A number is its own position; names take the free positions in the order given. */
bool layout_assign_positions(const LaunchRequest *request, ArgumentSlots slots, size_t *count,
                             Diag *diag);

/* The room that `given` bytes of values take: three of them take that of four. */
uint32_t layout_value_bytes(ScalarType type, size_t given);
/* Gives a parameter the first offset from `*end` that suits it, and moves `*end` past it. */
bool layout_append(Param *param, uint64_t *end, Diag *diag);
/* Replaces the parameters of `signature`, which is undescribed. */
bool layout_arguments(Arena *arena, const LaunchRequest *request, Signature *signature, Diag *diag);

#endif
