/* The assembler: LLVM's syntax for GCN, with its directives, macros and expressions. */
#ifndef ISA_ASM_ASSEMBLE_H
#define ISA_ASM_ASSEMBLE_H

#include "isa/object/object.h"

typedef struct {
    const Target *target; /* NULL: what the file says, else gfx900 */
    /* Searched by .include and .incbin after the folder of the file that names them. */
    const char *const *include_folders;
    size_t include_folder_count;
    bool no_files;   /* refuse .include and .incbin */
    Text *encodings; /* if not NULL, receives "TEXT ; encoding: [0x..]" for each instruction */
} AssemblyOptions;

/* Fills the empty `object`, which must be freed either way. Every bad line gets its error. */
bool assemble(const Source *source, const AssemblyOptions *options, Object *object, Diag *diag);

#endif
