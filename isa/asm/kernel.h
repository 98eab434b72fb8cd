/* A block that describes a kernel, between being read and being turned into bytes. */
#ifndef ISA_ASM_KERNEL_H
#define ISA_ASM_KERNEL_H

#include "isa/asm/assembler.h"
#include "isa/object/descriptor.h"

/* The directives from which the descriptor's register counts are worked out. */
enum {
    NEXT_FREE_VGPR,
    NEXT_FREE_SGPR,
    RESERVE_VCC,
    RESERVE_FLAT_SCRATCH,
    RESERVE_XNACK,
    RESERVE_XNACK_APART, /* where it takes no SGPRs */
    ACCUM_OFFSET,
    COUNTS
};

extern const NamedField count_fields[COUNTS];

typedef struct {
    const NamedField *field;
    Value value;
    Loc loc;
} Assignment;

/* LLVM defines a kernel's register counts after its block, so all fields are set at the end. */
typedef struct KernelBlock {
    bool is_code_header;
    const AsmSymbol *kernel; /* NULL for a header, whose code follows it */
    uint32_t section;
    uint64_t offset;
    Loc loc;
    VEC(Assignment) assignments;
} KernelBlock;

const Assignment *find_assignment(const KernelBlock *block, const char *name); /* or NULL */

#endif
