/*
 * The author's functions as the source declares them. IR does not say whether an integer is signed
 * or what a pointer points to, and renames the arguments that the ABI converts.
 */
#ifndef API_CLANG_DECLARATIONS_H
#define API_CLANG_DECLARATIONS_H

#include "api/clang/listing.h"
#include "core/launch.h"

typedef struct {
    const char *name; /* NULL if it is not known */
    ScalarType type;  /* as in a Param */
} DeclaredParam;

typedef struct {
    const char *symbol;
    bool is_kernel;
    ScalarType result;
    VEC(DeclaredParam) params; /* one for each argument in the IR */
} Declaration;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    VEC(Declaration) list;
} Declarations;

/* Reads them from the debug information, and gives the listing's arguments the source's names. */
void declarations_read(Declarations *declarations, Listing *listing);
const Declaration *declarations_find(const Declarations *declarations, const char *symbol);
/* The signature with the names and types of the source. */
Signature declaration_apply(const Declaration *declaration, Signature signature, Arena *arena);

#endif
