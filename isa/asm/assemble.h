/* The assembler: LLVM's syntax for GCN, with its directives, macros and expressions. */
#ifndef ISA_ASM_ASSEMBLE_H
#define ISA_ASM_ASSEMBLE_H

#include "core/assembly_inputs.h"
#include "isa/object/object.h"

typedef struct {
    const Target *target; /* NULL: what the file says, else gfx900 */
    unsigned wave_lanes;  /* --wave, for code that does not state its own; or 0 */
    AssemblyInputs inputs;
    bool strict;         /* refuse what llc prints but llvm-mc refuses */
    bool no_files;       /* refuse .include and .incbin */
    bool may_guess_chip; /* the caller will try others, unless the file names one */
    size_t most_errors;  /* if not 0, this is such a try, which stops after so many */
    Text *encodings;     /* if not NULL, receives "TEXT ; encoding: [0x..]" for each instruction */
} AssemblyOptions;

/* Fills the empty `object`, which must be freed either way. Every bad line gets its error. */
bool assemble(const Source *source, const AssemblyOptions *options, Object *object, Diag *diag);
/* Replaces assembly by its relocatable code object. */
bool assemble_in_place(const char *name, const AssemblyOptions *options, Text *text, Diag *diag);

#endif
