/*
 * The author's functions as the source declares them. IR does not say whether an integer is signed
 * or what a pointer points to, and renames or splits the arguments that the ABI converts.
 */
#ifndef API_CLANG_DECLARATIONS_H
#define API_CLANG_DECLARATIONS_H

#include "api/clang/listing.h"
#include "core/fields.h"
#include "core/launch.h"

typedef struct {
    const char *name; /* NULL if it is not known */
    ScalarType type;  /* as in a Param */
    Fields fields;    /* empty if they are not known */
    uint32_t pieces;  /* how many arguments of the IR it takes */
} DeclaredParam;

typedef struct {
    const char *symbol;
    const char *name; /* as in C++ unless it is overloaded; else the symbol */
    bool is_kernel;
    Fields result;
    VEC(DeclaredParam) params; /* without the argument that points to room for the result */
} Declaration;

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    VEC(Declaration) list;
    WordList variables; /* those that the host may set */
} Declarations;

/* Reads them from the debug information, and gives the listing's arguments the source's names.
 * Naming one that has only a number leaves a gap in the numbers, which older LLVMs refuse. */
void declarations_read(Declarations *declarations, Listing *listing, bool may_skip_numbers);
const Declaration *declarations_find(const Declarations *declarations, const char *symbol);
bool declarations_let_host_set(const Declarations *declarations, const char *variable);
/* A kernel's signature, with the names and types of the source. */
Signature declaration_apply(const Declaration *declaration, Signature signature, Arena *arena);

#endif
