/* The wait states that the hardware needs and does not enforce, and a tracker of them. */
#ifndef ISA_HAZARD_H
#define ISA_HAZARD_H

#include "isa/effects.h"

typedef struct {
    const char *first, *then; /* "a VALU write of an SGPR", "a vector memory read of it" */
    /* The manuals ask for it but LLVM does not wait, or the reverse: no proof of a wrong result. */
    bool disputed;
    bool needs_arming;
    bool supersedes;    /* of several first instructions, only the last counts for each register */
    bool ends_at_calls; /* as LLVM has it: it waits for none across a call or a return */
} HazardRule;

/* What the second instruction does with the registers, for rules whose waits depend on that. */
typedef enum {
    USE_ANY,
    USE_XDL_C, /* as the C of a matrix instruction with narrow inputs, f32 ones, or f64 ones */
    USE_SGEMM_C,
    USE_DGEMM_C,
    USE_SAME_C, /* any of those three, if C is exactly the registers concerned */
    USE_FACTOR, /* as another source of a matrix instruction */
    USE_VALU_READ,
    USE_MEMORY_READ,
    USE_WRITE,
    USE_COUNT
} HazardUse;

/* One side of a rule, and the registers (or the hardware register) that it concerns. */
typedef struct {
    uint8_t rule, use;
    bool inexact; /* the tracker has cut or widened it, so that nothing is USE_SAME_C */
    uint16_t first, count;
    uint16_t spared; /* an Opcode or 0; two points that have the same one do not meet */
} HazardPoint;

/* The first side, with the wait states for each use. */
typedef struct {
    HazardPoint point;
    uint8_t waits[USE_COUNT], longest;
} HazardOpening;

enum { HAZARD_LONGEST = 20 }; /* wait states, of any rule */

/* All that the tracker needs of an instruction. Work it out once for each instruction. */
typedef struct {
    HazardOpening opens[24];
    HazardPoint meets[32];
    uint8_t open_count, meet_count;
    uint8_t wait_states; /* that it supplies itself: 1, or more for s_nop */
    /* A bit for each rule. Some hold only across a third instruction, which `arms` them. */
    uint64_t opened, met, arms;
    const Family *family;
} HazardFacts;

void hazard_facts(const Target *target, const Inst *inst, HazardFacts *facts);
const HazardRule *hazard_rule(HazardKind kind);

/* Ready when zeroed, and may be copied. */
typedef struct {
    uint64_t rules; /* a bit for each rule that is pending */
    uint32_t count;
    struct PendingHazard {
        HazardOpening opening;
        uint8_t remaining; /* of its longest wait */
        bool armed;
        uint64_t tag;
    } pending[96];
} HazardTracker;

typedef struct {
    unsigned missing; /* wait states; 0 if the instruction may issue, and the rest is then unset */
    unsigned needed;
    const HazardRule *rule;
    const char *then; /* the rule's, or the use's */
    uint64_t tag;     /* of the first instruction */
} Hazard;

/* The longest wait that the instruction would still need if it came next. */
Hazard hazard_check(const HazardTracker *tracker, const HazardFacts *next);
/* Records an instruction as issued. `tag` is the caller's, such as its address. */
void hazard_issue(HazardTracker *tracker, const HazardFacts *facts, uint64_t tag);
/* Records wait states that were inserted. */
void hazard_wait(HazardTracker *tracker, unsigned wait_states);
/* Joins two paths of control flow, keeping the worse of each. True if `into` changed. */
bool hazard_merge(HazardTracker *into, const HazardTracker *from);

#endif
