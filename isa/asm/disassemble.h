/* A whole code object as assembly, from which the assembler makes the same sections again. */
#ifndef ISA_ASM_DISASSEMBLE_H
#define ISA_ASM_DISASSEMBLE_H

#include "isa/object/object.h"

/* Adds to the object the labels, and for a linked one the relocations, that the text needs. */
void disassemble(Object *object, Text *out);

#endif
