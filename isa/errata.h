/*
 * RDNA's hazards, as LLVM works round them, and a tracker of them. Unlike those of isa/hazard.h,
 * most do not pass with time: each lasts until an instruction of a certain kind ends it.
 */
#ifndef ISA_ERRATA_H
#define ISA_ERRATA_H

#include "isa/effects.h"

typedef enum {
    ERRATUM_NONE,
    ERRATUM_VMEM_TO_SCALAR_WRITE,
    ERRATUM_SMEM_TO_VECTOR_WRITE,
    ERRATUM_VCMPX_EXEC_WAR,
    ERRATUM_LDS_BRANCH_VMEM,
    ERRATUM_VCMPX_PERMLANE,
    ERRATUM_ATOMIC_DENORM_MODE,
    ERRATUM_TRANS_USE,
    ERRATUM_PARTIAL_FORWARDING,
    ERRATUM_MASK_WRITE,
    ERRATUM_VALU_READ_SGPR,
    ERRATUM_WMMA,
    ERRATUM_DEALLOCATION,
    ERRATUM_COUNT
} ErratumKind;

/* A bit for each ErratumKind that the chip has at its wave size; 0 before RDNA. */
unsigned errata_of(const Target *target);

/* The fields of s_waitcnt_depctr, which gfx12 calls s_wait_alu. One that is 0 waits for: */
enum {
    DEPCTR_SA_SDST = 0x0001, /* the scalar unit's writes of SGPRs */
    DEPCTR_VA_VCC = 0x0002,  /* the vector unit's writes of VCC */
    DEPCTR_VM_VSRC = 0x001c, /* memory instructions' reads of their operands */
    DEPCTR_VA_SDST = 0x0e00, /* the vector unit's writes of SGPRs */
    DEPCTR_VA_VDST = 0xf000, /* and of VGPRs */
};

/* Scalar registers, with a bit for each. */
typedef unsigned __int128 ScalarSet;
enum { SCALAR_NUMBERS = 128 };

/* VGPRs, counted in halves. */
typedef struct {
    uint16_t first, end;
} Halves;

/* All that the tracker needs of an instruction. Work it out once for each instruction. */
typedef struct {
    ScalarSet reads, writes;
    ScalarSet named_writes, masks_read; /* of those */
    Halves sources[MAX_SRCS], results[MAX_DSTS];
    uint16_t errata; /* errata_of() its target */
    uint16_t traits; /* see isa/errata_facts.h */
    uint16_t op;
    uint16_t drains;           /* the DEPCTR fields that it waits for */
    uint8_t counters, emptied; /* a bit for each Counter that it raises, and waits to be 0 */
    uint8_t unit, wait_states;
    uint8_t factors;       /* of a matrix instruction: its sources before C */
    uint8_t clearing_nops; /* so many ds_nop in a row make the chip forget the VALU's reads */
} ErrataFacts;

void errata_facts(const Target *target, const Inst *inst, ErrataFacts *facts);

enum { RECENT_VALUS = 8 };

/* Ready when zeroed, and may be copied. Each tag is that of the instruction behind the state. */
typedef struct {
    /* Registers that memory instructions may have yet to read */
    ScalarSet vmem_reads, smem_reads;
    uint8_t vmem_counters; /* of those instructions, that no wait has since emptied */
    bool exec_is_read, follows_vcmpx, follows_nop;
    uint8_t last_access, branched_access; /* a bit for the LDS, and one for vector memory */
    uint8_t atomic_wait_states;

    /* Registers that the VALU has read, so that a write must be waited for; and those writes */
    ScalarSet exposed, freshly_exposed;
    ScalarSet salu_writes, valu_writes, disputed_writes;
    uint8_t ds_nops;

    Halves matrix_result;
    struct RecentValu {
        Halves results[MAX_DSTS], transcendental;
        uint8_t later_transcendentals;
        bool exec_changes; /* between it and the next */
        bool inexact;      /* it stands for several */
        uint32_t tag;
    } recent[RECENT_VALUS]; /* from the last one back */

    uint32_t tags[ERRATUM_COUNT];
    uint32_t vmem_tags[SCALAR_NUMBERS], smem_tags[SCALAR_NUMBERS], write_tags[SCALAR_NUMBERS];
} ErrataTracker;

typedef struct {
    ErratumKind kind; /* ERRATUM_NONE if the instruction may issue, and the rest is then unset */
    unsigned code;    /* the register concerned, or NO_REGISTER */
    unsigned depctr;  /* the field to wait for, if that is the remedy */
    unsigned wait_states;
    bool disputed; /* LLVM's releases disagree, or a wait seems to have ended it */
    uint32_t tag;  /* of the first instruction */
} Erratum;

/* One erratum that the instruction would meet if it came next. */
Erratum errata_check(const ErrataTracker *tracker, const ErrataFacts *next);
/* Records an instruction as issued. `tag` is the caller's, such as its address. */
void errata_issue(ErrataTracker *tracker, const ErrataFacts *facts, uint32_t tag);
/* The instruction that ends the erratum, if it comes just before `next`. */
Inst erratum_remedy(const Target *target, Erratum erratum, const Inst *next);

/* For compilers */

/* Where other code has run, the VALU may have read any SGPR. */
void errata_follow_unknown_code(ErrataTracker *tracker, const Target *target);
/* The DEPCTR fields to wait for before code that cannot know what is pending. */
unsigned errata_pending_fields(const ErrataTracker *tracker);
/* An s_waitcnt_depctr for some DEPCTR fields. */
Inst depctr_instruction(const Target *target, unsigned fields);
/* Joins two paths of control flow, keeping the worse of each. True if `into` changed. */
bool errata_merge(ErrataTracker *into, const ErrataTracker *from);

#endif
