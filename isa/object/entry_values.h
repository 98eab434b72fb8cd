/* Follows the first values of registers through one instruction, for entry_reads.c. */
#ifndef ISA_OBJECT_ENTRY_VALUES_H
#define ISA_OBJECT_ENTRY_VALUES_H

#include "isa/effects.h"
#include "isa/object/entry_reads.h"

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_CONSTANT, /* `number` */
    HOLDS_PC,       /* the program's base plus `number` */
    /* These depend on how the wave starts. */
    HOLDS_ENTRY,  /* the first value of register `code`, plus `number` */
    HOLDS_SUM,    /* of the first values of `code` and of `number` */
    HOLDS_LOADED, /* the dword `number` bytes into what `code` pointed at, or an address from it */
} HeldKind;

typedef struct {
    uint8_t kind;
    bool on_some_paths;
    uint16_t code;
    uint32_t number;
} Held;

/* The registers, and then a table of the lanes of VGPRs into which SGPRs were spilled. */
enum { SPILL_SLOTS = 128, FIRST_SPILL_SLOT = REG_AGPR, HELD_COUNT = REG_AGPR + SPILL_SLOTS };

typedef struct {
    Held held[HELD_COUNT];
    bool in_callee, has_branched;
} Holdings;

typedef struct {
    const Program *program;
    const Target *target;
    Holdings now;
    EntryReads *reads;
    IntMap loads; /* the uses, by base and offset */
} Follower;

void follow_instruction(Follower *follower, const Inst *inst, uint64_t address);

#endif
