/* The parameters of a kernel without metadata, worked out from the arguments that it is given. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "core/request.h"

/* Replaces the parameters of `signature`, which is undescribed. */
bool layout_arguments(Arena *arena, const LaunchRequest *request, Signature *signature, Diag *diag);

#endif
