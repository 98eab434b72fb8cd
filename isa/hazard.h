/* The wait states that the hardware needs and does not enforce, and a tracker of them. */
#ifndef ISA_HAZARD_H
#define ISA_HAZARD_H

#include "isa/effects.h"

typedef struct {
    const char *first, *then; /* "a VALU write of an SGPR", "a vector memory read of it" */
    /* The manuals ask for it but LLVM does not wait, or the reverse: no proof of a wrong result. */
    bool disputed;
} HazardRule;

/* One side of a rule, and the registers (or the hardware register) that it concerns. */
typedef struct {
    uint8_t rule, count;
    uint16_t first;
} HazardPoint;

/* All that the tracker needs of an instruction. Work it out once for each instruction. */
typedef struct {
    HazardPoint opens[12], meets[16];
    uint8_t open_count, meet_count;
    uint8_t wait_states; /* that it supplies itself: 1, or more for s_nop */
    const Family *family;
} HazardFacts;

void hazard_facts(const Target *target, const Inst *inst, HazardFacts *facts);

/* Ready when zeroed, and may be copied. */
typedef struct {
    uint32_t rules; /* a bit for each rule that is pending */
    uint32_t count;
    struct PendingHazard {
        HazardPoint point;
        uint8_t remaining;
        uint64_t tag;
    } pending[48];
} HazardTracker;

typedef struct {
    unsigned missing; /* wait states; 0 if the instruction may issue, and the rest is then unset */
    unsigned needed;
    const HazardRule *rule;
    uint64_t tag; /* of the first instruction */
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
