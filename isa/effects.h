/* What an instruction reads, writes, occupies and waits for. */
#ifndef ISA_EFFECTS_H
#define ISA_EFFECTS_H

#include "core/enum_order.h"
#include "isa/counters.h"
#include "isa/hwreg.h"

typedef enum {
    UNIT_SALU,
    UNIT_SMEM,
    UNIT_VALU,
    UNIT_VMEM, /* buffer, image, flat, global and scratch */
    UNIT_LDS,
    UNIT_EXPORT,   /* and GDS */
    UNIT_BRANCH,   /* and messages */
    UNIT_INTERNAL, /* s_nop, s_waitcnt, s_barrier and the like, which need no unit */
    UNIT_COUNT
} Unit;

Unit isa_unit(const Inst *inst);
/* How long the instruction holds its ALU: 4 at full rate. */
unsigned isa_issue_cycles(const Target *target, const Inst *inst);

/* The wait states that it supplies: 1, or more for s_nop. */
unsigned isa_wait_states(const Target *target, const Inst *inst);

/* Registers by operand code: scalar registers, REG_SCC and VGPRs. */
typedef struct {
    uint16_t first;
    uint8_t count;
    int8_t operand; /* numbered as in Problem; NO_OPERAND if it is implicit */
} RegRange;

static inline bool ranges_overlap(RegRange a, RegRange b)
{
    return a.first < b.first + b.count && b.first < a.first + a.count;
}

/*
 * VCCZ and EXECZ count as reads of VCC and EXEC, and null as nothing. Relative moves and GPR
 * indexing list the register that is named; the one that is reached depends on M0.
 */
typedef struct {
    RegRange reads[10], writes[4];
    uint8_t read_count, write_count;
    /* Part of dst[0] keeps its value (a d16 load, UNUSED_PRESERVE); it is not among `reads`. */
    bool merges;
} Effects;

void isa_effects(const Target *target, const Inst *inst, Effects *effects);

/* What an ALU instruction uses of an operand's VGPR, on the chips that can name the halves. */
typedef enum { USES_BOTH_HALVES, USES_LOW_HALF, USES_HIGH_HALF } VgprHalf;
VgprHalf isa_half_used(const Target *target, const Inst *inst, int operand);

/* Control flow */

typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_CONDITIONAL,
    FLOW_CALL,          /* s_call_b64 */
    FLOW_INDIRECT,      /* s_setpc_b64, s_rfe_b64, and the fork and join through registers */
    FLOW_INDIRECT_CALL, /* s_swappc_b64 */
    FLOW_END,
} Flow;
ASSERT_CONSECUTIVE(FLOW_NEXT, FLOW_JUMP, FLOW_CONDITIONAL, FLOW_CALL, FLOW_INDIRECT,
                   FLOW_INDIRECT_CALL, FLOW_END);

Flow isa_flow(const Inst *inst);
/* For FLOW_JUMP, FLOW_CONDITIONAL and FLOW_CALL, of an instruction at `address`. */
uint64_t isa_branch_target(const Inst *inst, uint64_t address);

#endif
