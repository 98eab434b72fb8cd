/* What the user gives the assembler besides its source: -I and --defsym. */
#ifndef CORE_ASSEMBLY_INPUTS_H
#define CORE_ASSEMBLY_INPUTS_H

#include "core/source.h"
#include "core/vec.h"

typedef struct {
    const char *name, *value; /* as they were typed */
    Loc loc;
} SymbolDefinition;

/* Ready when zeroed. */
typedef struct {
    /* Searched by .include and .incbin after the folder of the file that names them. */
    VEC(const char *) folders;
    VEC(SymbolDefinition) symbols; /* set in this order, before the first line */
} AssemblyInputs;

#endif
