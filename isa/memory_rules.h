/* What building and checking do for memory, image and export instructions. */
#ifndef ISA_MEMORY_RULES_H
#define ISA_MEMORY_RULES_H

#include "isa/table.h"

/* Their parts of isa_make(), isa_complete(), isa_accepts() and isa_check(). */
void make_memory(Inst *inst);
void complete_memory(const Target *target, Inst *inst);
unsigned memory_accepts(const Target *target, const Inst *inst, int operand);
bool check_memory(const Target *target, const Inst *inst, Problem *problem);
bool check_memory_modifiers(const Target *target, const Inst *inst, Problem *problem);

#endif
