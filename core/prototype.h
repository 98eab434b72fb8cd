/* The types of a function's parameters, as its C++ name gives them. */
#ifndef CORE_PROTOTYPE_H
#define CORE_PROTOTYPE_H

#include "core/launch.h"

typedef struct {
    const char *spelling;
    ParamKind kind;
    ScalarType type; /* as in a Param. Unknown for a struct, whose members no name tells. */
    unsigned count;  /* of a vector's elements; else 1 */
    bool is_bool, is_struct_vector;
} NamedType;

typedef struct {
    bool is_known;
    VEC(NamedType) params;
    NamedType result; /* only a template's name has it; else its `spelling` is NULL */
} Prototype;

/* `name` may be mangled, or not, as in "scale(float*, int)". */
Prototype prototype_of(const char *name, Arena *arena);

#endif
