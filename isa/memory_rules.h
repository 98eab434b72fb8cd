/* What building and checking do for memory, image and export instructions. */
#ifndef ISA_MEMORY_RULES_H
#define ISA_MEMORY_RULES_H

#include "isa/table.h"

/* The bytes that an instruction's own offset can add, from `low` to `high`; both 0 if none. */
typedef struct {
    int64_t low, high;
} OffsetRange;

OffsetRange isa_offset_range(const Target *target, Opcode op);
/* Whether a scratch instruction may have neither a VGPR nor an SGPR for its address. */
bool scratch_may_lack_address(const Target *target, const Inst *inst);

/* Their parts of isa_make(), isa_complete(), isa_accepts() and isa_check(). */
void make_memory(Inst *inst);
void complete_memory(const Target *target, Inst *inst);
unsigned memory_accepts(const Target *target, const Inst *inst, int operand);
bool check_memory(const Target *target, const Inst *inst, Problem *problem);
bool check_memory_modifiers(const Target *target, const Inst *inst, Problem *problem);

#endif
